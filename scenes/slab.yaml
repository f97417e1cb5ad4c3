# Three ways to slice a volume whose grid the device cannot hold.
# A slab of full-resolution voxels that follows the camera, a reduced grid, and the CPU.
version: 1
device: {max_edge: 96}
volumes:
  head: {generate: phantom, dims: [192, 192, 192]}
viewports:
  slab:
    type: slice
    size: &size [384, 384]
    params: {refill_limit: 0.25}
    camera: &camera {position: [200, -320, 220], target: [96, 96, 96], up: [0, 0, 1], fov: 25}
    transfer: &window
      points:
        - {value: -150, color: [0, 0, 0], opacity: 1}
        - {value: 350, color: [1, 1, 1], opacity: 1}
  reduced: {type: slice, strategy: reduced, size: *size, camera: *camera, transfer: *window}
  host: {type: slice, strategy: host, size: *size, camera: *camera, transfer: *window}
timeline:
  frames: 90
  events:
    - {at: 10, until: 40, orbit: 10}
    - {at: 50, until: 70, orbit: 90}
