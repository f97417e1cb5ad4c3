version: 1
description: Maximum intensity projection
marches: true
look: glow
