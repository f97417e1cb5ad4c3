# A generated cyclone on hybrid levels: cloud water and ice, the surface of 62 m/s wind, and their shadows.
version: 1
volumes:
  water: {generate: storm-hybrid, variable: clwc, dims: &grid [192, 128, 40], frames: 12}
  ice: {generate: storm-hybrid, variable: ciwc, dims: *grid, frames: 12}
  wind: {generate: storm-hybrid, variable: wind, dims: *grid, frames: 12}
viewports:
  main:
    type: atmosphere
    layers:
      - {volume: water}
      - {volume: ice}
      - {volume: wind, isosurface: {value: 62, color: [1, 0.6, 0.2]}}
    params: {paths: upright}
    pacing: {controller: predictive}
timeline:
  frames: 120
  events:
    - {at: 0, until: 120, orbit: 360, play: 24}
