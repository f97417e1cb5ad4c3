version: 1
description: Label maps with a colour, opacity and switch per label, alone or over their anatomy
marches: true
reads: labels
layers: 3
exact: [skip]
params:
  labels: {type: data, default: {}, help: "By label number: color, opacity, visible and name"}
  solo: {type: data, default: [], help: "While this lists label numbers, only those are drawn"}
  table: {type: text, default: "", help: "A file of names and colours, in place of the volume's own"}
  smooth: {type: bool, default: true, help: "Round off the voxels' corners"}
  modality: {type: text, default: "", help: "The code of a VRDF file to draw, such as t1c"}
  cache: {type: text, default: "", help: "The folder in which a modality is looked for first"}
  data: {type: text, default: ".", help: "The folder in which it is looked for next"}
  precision: {type: choice, default: high, options: [high, low], record: method, help: "Low holds weights in 8 bits, and label numbers too if they fit"}
  block: {type: integer, default: 4, min: 4, max: 16, help: "Voxels along the edge of a block that is skipped as one"}
  selection: {type: choice, default: best, options: [best], help: "The finest strategy that fits"}
layer_params:
  content: {type: choice, default: auto, options: [auto, labels, weights, continuous], help: "What the volume's values are"}
