# The parameters of every type that gathers a transfer function's colours front to back, and keeps no state of its own.
preintegrate:
  type: bool
  default: false
  defines: [LOOKS_BACK, SAMPLES_AT_ENDS]
  record: method
  help: "Integrate the transfer function over each step, so that thin bands are not missed"
tolerance:
  type: number
  default: 0
  min: 0
  max: 0.1
  defines: [ADAPTIVE]
  record: loss
  help: "Above 0, steps grow up to four times as long while each one's estimated error stays under this"
tricubic: {type: bool, default: false, record: method, help: "Filter with a cubic B-spline, which is smoother and takes eight fetches"}
passes:
  type: integer
  default: 1
  min: 1
  max: 64
  defines: [JITTER, ACCUMULATES]
  record: method
  help: "Jittered pictures that are averaged once the view is at rest"
