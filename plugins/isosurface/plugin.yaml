version: 1
description: The first place on each ray where the data crosses a value
marches: true
own_colors: true
exact: [skip]
params:
  iso: {type: value, help: "The value whose surface is drawn"}
  color: {type: color, default: [0.93, 0.87, 0.78], help: "The surface's colour"}
