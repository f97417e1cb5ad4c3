version: 1
description: Solids from signed-distance fields, baked into an atlas or evaluated along each ray
reference_strategy: analytic
own_colors: true
params:
  fields: {type: data, default: {}, help: "The solids, by name"}
  cell: {type: number, default: 0, min: 0, help: "The finest cell of a bake, in world units; 0 is 1/128 of each field's longest edge"}
  cell_pixels: {type: number, default: 2, min: 0.1, max: 100, help: "Cells grow once the finest would be fewer pixels wide than this"}
  lod_exponent: {type: number, default: 0.5, min: 0, max: 1, help: "Cells grow by this power of the zoom-out; 0 keeps them fixed"}
  lod_cap: {type: number, default: 16, min: 1, max: 1000, help: "The zoom-out beyond which cells grow no more"}
  atlas: {type: number, default: 128, min: 0, max: 4096, help: "MiB that the atlas takes, if the budget allows"}
  debounce: {type: integer, default: 3, min: 0, max: 100, help: "Frames for which the camera must rest before fields are baked for it"}
  bake_limit: {type: number, default: 4, min: 0, max: 1000, help: "Millions of samples baked per frame"}
  relaxation: {type: number, default: 0.9, min: 0.05, max: 1, help: "The share of the distance that a step covers"}
  max_steps: {type: integer, default: 512, min: 16, max: 8192, help: "The most steps of a ray through one field"}
  occlusion: {type: number, default: 0.7, min: 0, max: 1, help: "How much nearby surfaces darken one another"}
  occlusion_reach: {type: number, default: 0.06, min: 0.001, max: 1, help: "How far that reaches, as a share of the scene's longest edge"}
  light_direction: {type: vector, default: [0, 0, 0], help: "Towards the light, in world space; zero for a headlight"}
  ambient: {type: number, default: 0.25, min: 0, max: 2, help: "Share of the colour that needs no light"}
  diffuse: {type: number, default: 0.75, min: 0, max: 2, help: "Share of the colour that depends on the slope"}
  specular: {type: number, default: 0.2, min: 0, max: 2, help: "Strength of highlights"}
trial:
  atlas: 2
  cell: 1.5
  fields:
    scan: {volume: {name: trial, level: 4, slope: -1000}}
    ball: {sphere: {radius: 9}, at: [30, 8, 8]}
    bore: {cylinder: {radius: 4, height: 60}, at: [28, 8, 17], subtract: true}
