# Each frame after the first edits one field, which is then baked on 256 cells per edge, with its backstop.
# `fill_ms` in frames.csv is the time of both, and `dispatched_texels` their size.
version: 1
viewports:
  main:
    type: sdf
    strategy: baked
    size: [1024, 1024]
    camera: {position: [400, -600, 350], target: [0, 0, 0], fov: 36}
    params:
      cell: 1
      lod_exponent: 0
      bake_limit: 100
      fields:
        part:
          blend: 8
          difference:
            - intersection: [{box: {size: [248, 248, 248]}}, {sphere: {radius: 165}}]
            - torus: {radius: 130, tube: 30}
            - cylinder: {radius: 60, height: 300}
timeline:
  frames: 13
  events:
    - {at: 1, set: {viewports.main.params.fields.part.blend: 9}}
    - {at: 2, set: {viewports.main.params.fields.part.blend: 10}}
    - {at: 3, set: {viewports.main.params.fields.part.blend: 11}}
    - {at: 4, set: {viewports.main.params.fields.part.blend: 12}}
    - {at: 5, set: {viewports.main.params.fields.part.blend: 13}}
    - {at: 6, set: {viewports.main.params.fields.part.blend: 14}}
    - {at: 7, set: {viewports.main.params.fields.part.blend: 15}}
    - {at: 8, set: {viewports.main.params.fields.part.blend: 16}}
    - {at: 9, set: {viewports.main.params.fields.part.blend: 17}}
    - {at: 10, set: {viewports.main.params.fields.part.blend: 18}}
    - {at: 11, set: {viewports.main.params.fields.part.blend: 19}}
    - {at: 12, set: {viewports.main.params.fields.part.blend: 20}}
