version: 1
description: Direct volume rendering with empty-space skipping and stored gradients
marches: true
exact: [skip]
