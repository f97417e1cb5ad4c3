version: 1
description: Maximum intensity difference accumulation, between volume rendering and MIP
marches: true
exact: [skip]
params:
  gamma: {type: number, default: 0, min: -1, max: 1, help: "-1 is volume rendering, 0 is MIDA, 1 is MIP"}
  selection: {type: choice, default: best, options: [best, phased], help: "Whether to coarsen while moving"}
