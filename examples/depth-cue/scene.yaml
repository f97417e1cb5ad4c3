# A scene finds the plug-in in whose folder it lies.
version: 1
volumes:
  head: {generate: phantom, dims: [96, 96, 96]}
viewports:
  main:
    type: "depth-cue"
    size: [256, 256]
    camera: {position: [150, -105, 80], target: [48, 48, 48], up: [0, 0, 1]}
    transfer:
      points:
        - {value: -500, color: [0.6, 0.3, 0.2], opacity: 0}
        - {value: 0, color: [0.85, 0.5, 0.35], opacity: 0.25}
        - {value: 1000, color: [1, 0.95, 0.85], opacity: 0.6}
        - {value: 2000, color: [1, 1, 1], opacity: 1}
