# A generated head under two strategies: the full grid, and one of half the resolution.
version: 1
device: {budget: 96 MiB}
volumes:
  head: {generate: phantom, dims: [160, 160, 160]}
viewports:
  full:
    type: dvr
    camera: &camera {position: [270, -270, 150], target: [80, 80, 80], up: [0, 0, 1], fov: 30}
    transfer: &skin_and_bone
      points:
        - {value: -600, color: [0.85, 0.5, 0.35], opacity: 0}
        - {value: -300, color: [0.9, 0.6, 0.45], opacity: 0.12}
        - {value: -100, color: [0.9, 0.6, 0.45], opacity: 0}
        - {value: 150, color: [0.8, 0.1, 0.1], opacity: 0}
        - {value: 300, color: [0.9, 0.3, 0.2], opacity: 0.5}
        - {value: 600, color: [1, 0.97, 0.88], opacity: 0.9}
    pacing: {controller: predictive}
  reduced:
    type: dvr
    strategy: reduced
    camera: *camera
    transfer: *skin_and_bone
    pacing: {controller: predictive}
timeline:
  frames: 120
  events:
    - {at: 0, until: 120, orbit: 360}
    - {at: 60, set: {device.budget: 16 MiB}}
    - {at: 90, set: {device.budget: 96 MiB}}
