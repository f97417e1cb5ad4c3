# One label map as a desktop and as a headset draw it.
version: 1
volumes:
  parts: {generate: phantom-labels, dims: [160, 160, 160]}
viewports:
  desktop: &view
    type: labels
    size: [384, 384]
    camera: {position: [375, -135, 165], target: [79.5, 79.5, 79.5]}
  headset: {<<: *view, type: labels-mobile}
timeline:
  events:
    - {at: 0, until: 60, orbit: 360}
