version: 1
description: Maximum intensity projection
marches: true
exact: [skip]
look: glow
