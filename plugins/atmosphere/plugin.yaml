version: 1
description: Weather on its own grids, with physical clouds, isosurfaces and shadows over a map
marches: true
layers: 6
surfaces: true
lights: true
exact: [skip]
params:
  lights: {type: data, default: [{direction: [-0.5, -0.4, 0.8]}], help: "Up to four lights that cast shadows, each with a direction or a position"}
  ambient: {type: number, default: 0.4, min: 0, max: 2, help: "Share of the colour that needs no light"}
  diffuse: {type: number, default: 0.65, min: 0, max: 2, help: "Share of the colour that depends on the light"}
  specular: {type: number, default: 0, min: 0, max: 2, help: "Strength of highlights"}
  selection: {type: choice, default: window, options: [window, always, never], help: "Where a change is drawn with the interaction step"}
  interaction_step: {type: number, default: 3, min: 1, max: 16, help: "Multiplies the step while anything is dragged"}
  region: {type: data, default: {}, help: "The part that is drawn: longitude and latitude in degrees, and pressure in hPa, each as two ends"}
  height: {type: number, default: 0, min: 0, max: 100000, help: "World units from 1050 to 20 hPa; 0 suits the map"}
  paths: {type: choice, default: real, options: [real, upright], help: "Measure paths in real metres, or all of them on the vertical scale"}
  interpolation: {type: choice, default: levels, options: [levels, columns], help: "Between columns, follow the model's levels or keep the pressure"}
  droplets: {type: choice, default: fixed, options: [fixed, sea, land], help: "Droplets have a fixed radius, or the one of Martin (1994)"}
  droplet_radius: {type: number, default: 10, min: 2.5, max: 60, help: "The fixed effective radius, in micrometres"}
  crystals: {type: choice, default: fixed, options: [fixed, sun-rikus], help: "Ice has a fixed size, or the one of Sun and Rikus"}
  crystal_size: {type: number, default: 60, min: 10, max: 155, help: "The fixed generalised effective size, in micrometres"}
  ground: {type: bool, default: true, help: "Draw the ground with its graticule"}
  ground_color: {type: color, default: [0.16, 0.32, 0.5], help: "The ground's colour"}
  axes: {type: bool, default: true, help: "Draw the pressure axis and label the graticule"}
layer_params:
  extinction:
    type: choice
    default: auto
    options: [auto, liquid, ice, physical, visual]
    help: "From cloud water or ice, or from the opacity by the inverse of Beer's law or in proportion"
  scale: {type: number, default: 1, min: 0, max: 1000000, help: "Multiplies the extinction"}
