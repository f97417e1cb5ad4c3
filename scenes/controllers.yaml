# The experiment of Bruder, Frey and Ertl (2017): one recording under five controllers that adapt the step.
# It has an orbit, a zoom and jumps of the transfer function. The target is a share of the first
# frames' time, so it bites on any device. Each viewport has its own copy of the volume, so each pays
# for its own skipping map after a jump.
version: 1
volumes:
  a: &head {generate: phantom, dims: [96, 96, 96]}
  b: *head
  c: *head
  d: *head
  e: *head
viewports:
  fixed: &view
    volume: a
    size: [256, 256]
    params: {step: 0.25}
    transfer: &soft_tissue
      points:
        - {value: -500, color: [0.9, 0.5, 0.35], opacity: 0}
        - {value: 100, color: [0.9, 0.6, 0.45], opacity: 0.02}
        - {value: 900, color: [1, 1, 0.9], opacity: 0.1}
    pacing: {controller: fixed, target: 50%, watch: [counted, krls, last-frame]}
  last-frame: {<<: *view, volume: b, pacing: {controller: last-frame, target: 50%, adapt: step}}
  two-pass: {<<: *view, volume: c, pacing: {controller: two-pass, target: 50%, adapt: step}}
  krls: {<<: *view, volume: d, pacing: {controller: krls, target: 50%, adapt: step}}
  predictive: {<<: *view, volume: e, pacing: {controller: predictive, target: 50%, adapt: step}}
timeline:
  frames: 150
  events:
    - {at: 0, until: 150, orbit: 360}
    - {at: 20, until: 70, zoom: 1.8}
    - {at: 100, until: 150, zoom: 0.6}
    - at: 40
      set:
        viewports.fixed.transfer: &bone
          points:
            - {value: 200, color: [0.9, 0.7, 0.55], opacity: 0}
            - {value: 700, color: [1, 0.97, 0.88], opacity: 0.9}
        viewports.last-frame.transfer: *bone
        viewports.two-pass.transfer: *bone
        viewports.krls.transfer: *bone
        viewports.predictive.transfer: *bone
    - at: 80
      set:
        viewports.fixed.transfer: &fog
          points:
            - {value: -1100, color: [0.4, 0.6, 0.9], opacity: 0.001}
            - {value: 900, color: [1, 1, 0.9], opacity: 0.03}
        viewports.last-frame.transfer: *fog
        viewports.two-pass.transfer: *fog
        viewports.krls.transfer: *fog
        viewports.predictive.transfer: *fog
    - at: 120
      set:
        viewports.fixed.transfer: *soft_tissue
        viewports.last-frame.transfer: *soft_tissue
        viewports.two-pass.transfer: *soft_tissue
        viewports.krls.transfer: *soft_tissue
        viewports.predictive.transfer: *soft_tissue
