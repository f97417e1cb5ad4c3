# Solids from signed-distance fields, baked beside analytic.
# The camera turns, rests and closes in, and one field is edited.
version: 1
viewports:
  baked:
    type: sdf
    strategy: baked
    size: [384, 384]
    camera: &camera {position: [140, -240, 200], target: [2, 0, 6], up: [0, 0, 1], fov: 30}
    params: &params
      atlas: 64
      light_direction: [0.1, -0.6, 0.8]
      ambient: 0.35
      diffuse: 0.65
      fields:
        bracket:
          color: [0.75, 0.78, 0.82]
          difference:
            - blend: 6
              union:
                - {box: {size: [126, 106, 4]}, offset: 2, at: [0, 0, -4]}
                - {cylinder: {radius: 17, height: 30}, at: [-28, 20, 13]}
            - {cylinder: {radius: 10, height: 80}, at: [-28, 20, 0]}
        vase:
          color: [0.2, 0.65, 0.6]
          at: [32, 24, 0]
          offset: 1
          revolution:
            points: [[0, 0], [11, 0], [19, 16], [17, 30], [8, 42], [12, 54], [10, 54], [6, 42], [15, 30], [17, 16], [10, 3], [0, 3]]
        gyroid:
          color: [0.95, 0.75, 0.25]
          at: [-36, -26, 18]
          blend: 1
          intersection:
            - sphere: {radius: 19}
            - wgsl: "(abs(dot(sin(0.35 * p), cos(0.35 * p.yzx))) - 0.45) / 0.6"
        stone:
          color: [0.85, 0.4, 0.3]
          at: [40, -26, 13]
          noise: {size: 9, octaves: 2, height: 2.5, on: {sphere: {radius: 14}}}
        ring: {torus: {radius: 11, tube: 3.5}, rotate: [90, 0, 20], at: [0, -8, 14], color: [0.6, 0.45, 0.85]}
        star:
          subtract: true
          at: [2, -36, 0]
          extrusion: {height: 20, points: [[0, 12], [3, 3], [12, 0], [3, -3], [0, -12], [-3, -3], [-12, 0], [-3, 3]]}
        notch: {box: {size: [20, 20, 20]}, at: [47, -33, 25], subtract: true}
  analytic:
    type: sdf
    strategy: analytic
    size: [384, 384]
    camera: *camera
    params: *params
timeline:
  frames: 90
  events:
    - {at: 5, until: 35, orbit: 60}
    - {at: 45, until: 60, zoom: 2.5}
    - {at: 80, set: {viewports.baked.params.fields.ring.torus.tube: 5, viewports.analytic.params.fields.ring.torus.tube: 5}}
