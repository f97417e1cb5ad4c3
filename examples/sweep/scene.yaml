# A generated head, circled once.
version: 1
volumes:
  head: {generate: phantom, dims: [96, 96, 96]}
viewports:
  main: {size: [256, 256]}
timeline:
  frames: 24
  events:
    - {at: 0, until: 24, orbit: 360}
