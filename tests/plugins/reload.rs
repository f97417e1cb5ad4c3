//! Saving a plug-in's files while its scene is open.

use voxbench::scene::Command;
use voxbench::session::Need;
use voxbench::strategy::EventKind;

use crate::fixtures::{MANIFEST, assert_has, flat, mine};
use crate::support::Drive;

#[test]
fn a_saved_script_takes_effect_and_the_camera_and_textures_stay() {
    let named =
        |name| format!("fn provide(request) {{ let all = request.grids(); all[1].name = {name:?}; all }}");
    let bench = mine(&[("script.rhai", &named("first"))]);
    let mut session = bench.session();
    session.apply(&Command::Orbit(40.0)).unwrap();
    let before = session.main();
    session.reload_plugins();
    assert_eq!(session.need(), Need::Nothing);

    bench.save("script.rhai", &named("second"));
    session.reload_plugins();
    assert_eq!(session.need(), Need::Change);
    let frame = session.frame();
    assert_eq!((frame.rows[0].strategy.as_str(), frame.rows[0].uploaded_bytes), ("second", 0));
    let is_noted = |event: &voxbench::strategy::Event| {
        event.kind == EventKind::Reload && event.reason.ends_with("script.rhai")
    };
    assert!(frame.events.iter().any(is_noted));
    assert_eq!(session.main(), before);

    bench.save("script.rhai", "fn provide(request) {");
    session.reload_plugins();
    assert_eq!(session.frame().rows[0].strategy, "second", "the last working script stays");
    assert_has(&session.problems().concat(), &["script.rhai:1:"]);
}

#[test]
fn a_value_outlasts_a_manifest_that_renames_its_parameter_and_back() {
    let bench = mine(&[]);
    let declare = |name: &str| {
        let number = "{type: number, default: 0}";
        bench.save("plugin.yaml", &format!("{MANIFEST}params: {{kept: {number}, {name}: {number}}}"));
        bench.save("main.wgsl", &flat("", &format!("vec4f(params.kept, params.{name}, 0.0, 1.0)")));
    };
    declare("old");
    let mut session = bench.session();
    session.set("viewports.main.params.kept", "1").set("viewports.main.params.old", "2").frame();
    for (name, expected) in [("fresh", 0.0), ("old", 2.0)] {
        declare(name);
        session.reload_plugins();
        assert_eq!(session.main().pixel(0, 0), [1.0, expected, 0.0, 1.0]);
        assert_eq!(session.problems(), [""; 0]);
    }
}
