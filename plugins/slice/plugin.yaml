version: 1
description: A plane through the camera's target, in the transfer function's colours
look: grey
params:
  normal: {type: choice, default: view, options: [view, x, y, z], help: "The plane faces the camera or a world axis"}
  offset: {type: number, default: 0, help: "Moves the plane along its normal, in world units"}
  interpolate: {type: bool, default: true, help: "Blend between voxels, or show each as a flat patch"}
