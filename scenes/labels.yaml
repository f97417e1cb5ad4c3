# A label map over its anatomy, which lies on another grid.
version: 1
volumes:
  scan: {generate: phantom, dims: [96, 96, 96], spacing: [2.5, 2.5, 2.5]}
  parts: {generate: phantom-labels, dims: [160, 160, 160], spacing: [1.5, 1.5, 1.5]}
viewports:
  main:
    type: labels
    camera: {position: [560, -200, 250], target: [119, 119, 119]}
    layers:
      - volume: scan
        transfer:
          points:
            - {value: 400, color: [0.9, 0.85, 0.75], opacity: 0}
            - {value: 1100, color: [1, 1, 0.95], opacity: 0.05}
      - volume: parts
    params:
      labels:
        2: {visible: false}  # the skull, which the scan shows
timeline:
  events:
    - {at: 0, until: 60, orbit: 360}
    - {at: 20, set: {viewports.main.params.labels.10.visible: false}}
    - {at: 40, set: {viewports.main.params.solo: [6, 7, 9]}}
