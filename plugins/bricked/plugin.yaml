version: 1
description: Direct volume rendering of volumes larger than memory, from a pool of bricks that the rays ask for
marches: true
exact: [skip]
piecewise: true
params:
  brick: {type: integer, default: 32, min: 4, max: 128, help: "Voxels along the edge of a brick, rounded up to a multiple of 4"}
  read_limit: {type: number, default: 16, min: 0, max: 256, help: "MiB of bricks read per frame; one brick always is"}
  selection: {type: choice, default: best, options: [best], help: "The pool chooses a resolution per brick, so there is no grid to select"}
