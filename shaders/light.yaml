# The parameters of every type that can use the light volume.
lights: {type: data, default: [], help: "Up to four lights that cast shadows, each with a direction or a position"}
light_resolution: {type: data, default: 128, help: "Texels of the light volume along its longest edge, or [x, y, z]"}
light_step: {type: number, default: 1, min: 0.1, max: 16, help: "Distance between samples towards a light, in texels of the light volume"}
