# A generated head under two strategies: the full grid, and one of half the resolution.
# Halfway through the orbit the budget falls, and later it returns.
version: 1
device: {budget: 96 MiB}
volumes:
  head: {generate: phantom, dims: [160, 160, 160]}
viewports:
  full:
    type: dvr
    camera: &camera {position: [270, -240, 150], target: [80, 80, 80], up: [0, 0, 1], fov: 30}
    transfer: &skin_and_bone
      points:
        - {value: -700, color: [0.85, 0.55, 0.4], opacity: 0}
        - {value: -400, color: [0.9, 0.65, 0.5], opacity: 0.1}
        - {value: -100, color: [0.9, 0.65, 0.5], opacity: 0}
        - {value: 130, color: [0.9, 0.2, 0.15], opacity: 0}
        - {value: 260, color: [0.95, 0.7, 0.55], opacity: 0.15}
        - {value: 800, color: [1, 0.97, 0.88], opacity: 0.9}
    params: &params {jitter: true}
    pacing: &pacing {controller: predictive}
  reduced:
    type: dvr
    strategy: reduced
    camera: *camera
    transfer: *skin_and_bone
    params: *params
    pacing: *pacing
timeline:
  frames: 120
  events:
    - {at: 0, until: 120, orbit: 360}
    - {at: 60, set: {device.budget: 16 MiB}}
    - {at: 90, set: {device.budget: 96 MiB}}
