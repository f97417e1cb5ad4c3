# A volume and a surface in one picture, and a head that casts shadows on itself.
volumes:
  head: {generate: phantom, dims: [96, 96, 96]}
viewports:
  layers:
    size: [384, 384]
    layers:
      - {volume: head, isosurface: {value: 300}}
      - volume: head
        transfer:
          points:
            - {value: -500, color: [1, 0.5, 0.4], opacity: 0}
            - {value: -100, color: [1, 0.6, 0.5], opacity: 0.02}
    params: {step: 1, lighting: false}
    pacing: {controller: predictive}
  shadows:
    volume: head
    size: [384, 384]
    params:
      light_resolution: 64
      lights:
        - {direction: [1, -0.7, 1], color: [1, 0.95, 0.85]}
        - {direction: [-1, -0.4, 0], color: [0.3, 0.4, 0.8]}
    pacing: {controller: predictive}
timeline:
  frames: 120
  events:
    - {at: 0, until: 120, orbit: 360}
