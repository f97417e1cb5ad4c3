# What do longer steps and smaller budgets save, and what do they cost in error?
version: 1
scene: scene.yaml
factors:
  method:
    grid: {viewports.main.type: dvr}
    bricks: {viewports.main.type: bricked}
  device.budget: [1 MiB, 16 MiB]
  viewports.main.params.step: [0.5, 1, 2]
repeats: 3
reference: {set: {viewports.main.type: dvr}}
