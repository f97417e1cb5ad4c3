version: 1
description: A plane through the camera's target, in the transfer function's colours
look: grey
params:
  normal: {type: choice, default: view, options: [view, x, y, z], help: "The plane faces the camera or a world axis"}
  offset: {type: number, default: 0, help: "Moves the plane along its normal, in world units"}
  interpolate: {type: bool, default: true, help: "Blend between voxels, or show each as a flat patch"}
  thickness: {type: integer, default: 12, min: 8, max: 256, help: "Voxels across the `slab`; a thicker one is refilled less often as the plane moves"}
  refill_limit: {type: number, default: 4, min: 0, help: "MiB written to the back `slab` per frame; one layer always is"}
