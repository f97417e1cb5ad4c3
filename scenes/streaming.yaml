# One volume arriving in three ways: in order; spread out, under a ladder of grids; and first as thumbnails.
version: 1
volumes:
  forward: {generate: phantom, dims: [128, 128, 128], stream: {rate: 2}}
  spread: {generate: phantom, dims: [128, 128, 128], stream: {rate: 2, order: interleaved}}
  progressive:
    generate: phantom
    dims: [128, 128, 128]
    stream: {rate: 4, order: interleaved, passes: [subresolution, full], replicate: true}
viewports:
  forward: {volume: forward, size: [256, 256]}
  ladder: {volume: spread, size: [256, 256], params: {selection: ladder}}
  progressive: {volume: progressive, size: [256, 256]}
timeline:
  events:
    - {at: 0, until: 80, orbit: 90}
