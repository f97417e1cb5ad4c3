# Four strategies side by side, on a signal whose fine ripples show what each grid loses.
version: 1
volumes:
  ripples: {generate: marschner-lobb, dims: [128, 128, 128], type: uint8}
viewports:
  stored-gradients: &view
    strategy: full+gradients
    size: [256, 256]
    camera: {position: [250, -170, 310], target: [63.5, 63.5, 50]}
    transfer:
      points:
        - {value: 0.45, color: [0.3, 0.55, 0.9], opacity: 0}
        - {value: 0.55, color: [0.75, 0.88, 1], opacity: 0.9}
  no-skipping: {<<: *view, strategy: full-bare}
  half: {<<: *view, strategy: half}
  quarter: {<<: *view, strategy: quarter}
timeline:
  events:
    - {at: 0, until: 60, orbit: 180}
