# The parameters of every type that marches a volume.
step: {type: number, default: 0.5, min: 0.0001, max: 1000, help: "Distance between samples, in smallest voxel spacings"}
lighting: {type: bool, default: true, help: "Shade by the gradient"}
skip: {type: bool, default: true, help: "Pass over space that cannot change the picture"}
jitter: {type: bool, default: false, record: method, help: "Shift each ray's samples by a part of a step, from blue noise"}
seed: {type: integer, default: 0, min: 0, help: "Selects the jitter pattern"}
stop_alpha: {type: number, default: 0.996, min: 0.5, max: 1, help: "A ray ends once it has gathered this alpha"}
light_direction: {type: vector, default: [0, 0, 0], defines: [FIXED_LIGHT], help: "Towards the light, in world space; zero for a headlight"}
ambient: {type: number, default: 0.25, min: 0, max: 2, help: "Share of the colour that needs no light"}
diffuse: {type: number, default: 0.75, min: 0, max: 2, help: "Share of the colour that depends on the slope"}
specular: {type: number, default: 0.2, min: 0, max: 2, help: "Strength of highlights"}
selection:
  type: choice
  default: best
  options: [best, phased, ladder, timed]
  help: "The finest grid; a coarser one while moving; the finest that has loaded; or the finest that meets the target time"
