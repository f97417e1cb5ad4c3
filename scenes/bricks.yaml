# A generated head that is never held whole, in bricks of two sizes.
# Each pool holds every brick that its rays reach until the budget falls, and then draws the far ones coarser.
version: 1
device: {budget: 48 MiB}
volumes:
  head: {generate: phantom, dims: [192, 192, 192]}
viewports:
  small_bricks:
    type: bricked
    size: [384, 384]
    params: {brick: 16, read_limit: 4}
    camera: &camera {position: [325, -325, 180], target: [96, 96, 96], up: [0, 0, 1], fov: 30}
    transfer: &bone
      points:
        - {value: 150, color: [0.8, 0.1, 0.1], opacity: 0}
        - {value: 300, color: [0.9, 0.3, 0.2], opacity: 0.5}
        - {value: 600, color: [1, 0.97, 0.88], opacity: 0.9}
  large_bricks:
    type: bricked
    size: [384, 384]
    params: {brick: 32, read_limit: 4}
    camera: *camera
    transfer: *bone
timeline:
  frames: 90
  events:
    - {at: 15, until: 55, orbit: 120}
    - {at: 60, set: {device.budget: 6 MiB}}
