# One generated head under four render types, which share its voxels.
version: 1
volumes:
  head: {generate: phantom, dims: [128, 128, 128]}
viewports:
  dvr: {type: dvr, size: [256, 256]}
  mip: {type: mip, size: [256, 256]}
  isosurface: {type: isosurface, size: [256, 256], params: {iso: 400}}
  slice: {type: slice, size: [256, 256]}
timeline:
  events:
    - {at: 0, until: 60, orbit: 360}
