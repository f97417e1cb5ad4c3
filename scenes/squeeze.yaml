# A budget that falls in steps and returns, under a still volume and a time series.
# First gradients go, then resolution; the series' old steps are evicted to make room for new ones.
version: 1
device: {budget: 48 MiB, eviction: least-recently-used}
volumes:
  head: {generate: phantom, dims: [128, 128, 128]}
  clouds: {generate: clouds, dims: [96, 96, 96], type: uint8, frames: 8}
viewports:
  head: {volume: head, size: [256, 256]}
  clouds: {volume: clouds, size: [256, 256], params: {lighting: false}}
timeline:
  frames: 100
  events:
    - {at: 0, until: 100, orbit: 180, play: 25}
    - {at: 20, set: {device.budget: 12 MiB}}
    - {at: 40, set: {device.budget: 4 MiB}}
    - {at: 60, set: {device.budget: 1 MiB}}
    - {at: 80, set: {device.budget: 48 MiB}}
