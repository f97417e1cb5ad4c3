//! Each mistake is named with its key and line, before any GPU is opened.

use voxbench::plugin::{Locations, Registry};
use voxbench::session::Setup;

use crate::support::Bench;

fn refusal(fields: &str) -> String {
    let text = format!("viewports:\n  main:\n    type: sdf\n    params:\n      fields:\n        {fields}\n");
    let registry = Registry::load(&Locations::default()).unwrap();
    Setup::new(&Bench::new().document(&text).unwrap(), &registry).err().expect(fields).to_string()
}

#[test]
fn a_bad_field_is_named_with_its_place() {
    let long = format!("wgsl: '1.0{}'", "+p.x".repeat(300));
    let cases = [
        ("sphere: {radius: 0}", ".sphere.radius: it must be above 0, not 0"),
        (
            "union: [{sphere: {radius: 1}}, {torus: {radius: 2, tube: -1}}]",
            ".union.1.torus.tube: it must be above 0",
        ),
        ("plane: {normal: [0, 0, 1]}", ": the field is unbounded; give it `clip"),
        ("union: [{sphere: {radius: 1}}, {noise: {size: 1}}]", ": the field is unbounded"),
        (
            "wgsl: 'p.x + lenght(p)'",
            ".wgsl: bad WGSL at character 7: no definition in scope for identifier: `lenght`",
        ),
        ("wgsl: 'p'", ".wgsl: bad WGSL"),
        ("wgsl: ''", ".wgsl: bad WGSL"),
        ("wgsl: 'dpdx(p.x)'", ".wgsl: it uses a function that compute shaders lack"),
        ("wgsl: '1.0; } fn other() -> f32 { return 1.0'", ".wgsl: it must be one WGSL expression"),
        (&long, ".wgsl: an expression may have 1000 characters"),
        ("spere: {radius: 1}", ".spere: unknown key `spere`; did you mean `sphere`?"),
        ("at: [0, 0, 0]", ": it has no shape"),
        ("sphere: {radius: 1}, box: {size: [1, 1, 1]}", ".box: there is a `sphere` here already"),
        ("sphere: {radius: 1}, scale: [1, 0, 1]", ".scale: it must be above 0"),
        ("sphere: {radius: 1}, blend: 1", ".blend: only a `union`"),
        ("sphere: {radius: 1e30}", ": its lengths must lie between"),
        ("sphere: {radius: 1}, color: [2, 0, 0]", ".color: red, green and blue"),
        ("union: [{sphere: {radius: 1}, subtract: true}]", ".union.0.subtract: only a whole field"),
        ("difference: []", ".difference: the list is empty"),
        (
            "intersection: [{sphere: {radius: 1}}, {sphere: {radius: 1}, at: [5, 0, 0]}]",
            ": the field is empty",
        ),
        (
            "extrusion: {height: 1, points: [[0, 0], [1, 1], [2, 2]]}",
            ".extrusion.points: they enclose nothing",
        ),
        ("revolution: {points: [[0, 0], [-1, 1], [2, 2]]}", ".revolution.points.1: a point is [radius, z]"),
        ("volume: {name: head}", ".volume.name: there is no volume `head`"),
    ];
    for (field, expected) in cases {
        let message = refusal(&format!("it: {{{field}}}"));
        assert!(
            message.contains(&format!("scene.yaml:6: viewports.main.params.fields.it{expected}")),
            "{message}"
        );
    }
}

#[test]
fn no_solid_and_too_many_fields_are_refused() {
    assert!(refusal("{}").contains("params.fields: `sdf` has nothing to draw"));
    assert!(refusal("it: {sphere: {radius: 1}, subtract: true}").contains("nothing to cut"));
    let many: Vec<_> = (0..257).map(|n| format!("f{n}: {{sphere: {{radius: 1}}}}")).collect();
    assert!(
        refusal(&format!("{{{}}}", many.join(", "))).contains("there are 257 fields, and the limit is 256")
    );
}
