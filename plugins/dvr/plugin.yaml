version: 1
description: Direct volume rendering of one or several volumes, with empty-space skipping, stored gradients and shadows
marches: true
composites: true
layers: 6
surfaces: true
lights: true
exact: [skip]
