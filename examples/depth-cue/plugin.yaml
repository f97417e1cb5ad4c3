version: 1
description: Volume rendering that fades into haze behind the camera's target
# Adds step, lighting, skip and the other parameters of the shared march.
marches: true
# `voxbench check` verifies that these switches leave the picture unchanged.
exact: [skip]
# Each becomes a widget, a scene key and a field of `params` in the shader.
params:
  haze: {type: color, default: [0.1, 0.25, 0.6], help: "The colour of what is far away"}
  depth: {type: number, default: 30, min: 1, max: 100, help: "The distance over which it thickens, in world units"}
