//! What a script can do, and what happens when it goes wrong.

use voxbench::scene::Command;
use voxbench::strategy::EventKind;

use crate::fixtures::{SCENE, assert_has, flat, mine};
use crate::support::{Drive, max_difference};

#[test]
fn a_script_builds_from_parts_what_the_compiled_type_draws() {
    let script = r#"
        fn provide(request) {
            let voxels = request.voxels(request.finest_dims(request.share));
            let gradients = request.stored_gradients(voxels);
            [strategy("own").bind("voxels", "base", voxels)
                .bind("ranges", "guide", block_ranges(voxels))
                .bind("distances", "guide", request.distance_map(voxels, request.visible)).define("DISTANCE_MAP")
                .bind("gradients", "guide", gradients.set).define(gradients.define)]
        }"#;
    let mut session = mine(&[("script.rhai", script)]).session();
    let row = session.set("viewports.main.params.lighting", "true").frame().rows.remove(0);
    assert_eq!((row.strategy.as_str(), session.problems()), ("own", vec![]));
    assert!(row.skips > Some(0));
    let scripted = session.main();
    let frame = session.set("viewports.main.type", "dvr").frame();
    assert_eq!(frame.rows[0].uploaded_bytes, 0, "the two share their sets");
    assert_eq!(max_difference(&scripted, &session.main()), 0.0);
}

#[test]
fn a_selection_answers_with_a_name_an_index_false_or_nothing() {
    let script = r#"
        fn provide(request) {
            let offers = request.grids();
            for index in 0..offers.len() {
                if offers[index].name == "half" { offers[index].on_request = false; }
            }
            offers
        }
        fn select(ready, frame) {
            switch frame.frame { 0 => "half", 1 => 0, 2 => false, 3 => ready.len() - 1 }
        }"#;
    let mut session = mine(&[("script.rhai", script)]).session();
    let chosen = [(); 5].map(|()| session.frame().rows.remove(0).strategy);
    assert_eq!(chosen, ["half-2x2x2", "full", "", "half-2x2x2", "full"]);
    assert_eq!(session.problems(), [""; 0]);
}

#[test]
fn a_failing_script_is_stopped_and_reported_once_with_its_line_and_the_default_draws() {
    let select =
        |body: &str| format!("\nfn select(ready, frame) {{\n    {body}\n}}\nfn deeper() {{ deeper() }}");
    let provide = |body: &str| format!("\nfn provide(request) {{\n    {body}\n}}");
    let bench = mine(&[]);
    let mut session = bench.session();
    let expected = session.main();
    for (script, line, cause) in [
        (select("loop {}"), 2, "had not ended"),
        (select("frame.movng"), 3, "movng"),
        (select("sleep(1000)"), 3, "cannot sleep"),
        (select("deeper()"), 2, "more than 16 calls"),
        (select("let text = \"x\"; loop { text += text; }"), 2, "too large"),
        (select("let list = []; loop { list = [#{inner: list}]; }"), 2, "too large"),
        (select("7"), 2, "it chose 7"),
        (select("\"ful\""), 2, "did you mean `full`?"),
        (provide("throw \"not yet\""), 3, "not yet"),
        (provide("request.shar"), 3, "did you mean `share`?"),
        (provide("request.grids(#{gradient: true})"), 3, "did you mean `gradients`?"),
        (provide("request.voxels([0, 1, 1])"), 3, "must be 1 to"),
        (provide("request.voxels([33, 1, 1])"), 3, "finer than the volume"),
        (provide("request.grids()[0]"), 2, "a list of strategies"),
        (provide("[strategy(\"a\"), strategy(\"a\")]"), 2, "two strategies"),
        (provide("[]"), 2, "no strategy"),
    ] {
        bench.save("script.rhai", &script);
        session.reload_plugins();
        let events = [(); 3].map(|()| session.frame().events).concat();
        let reports: Vec<_> = events.iter().filter(|event| event.kind == EventKind::Problem).collect();
        assert_eq!((reports.len(), session.problems().len()), (1, 1), "{script}\n{reports:?}");
        assert_has(&reports[0].reason, &[&format!("script.rhai:{line}:"), cause]);
        assert_eq!(session.main(), expected);
    }
    bench.save("script.rhai", &select("0"));
    session.reload_plugins();
    session.frame();
    assert_eq!(session.problems(), [""; 0]);
}

#[test]
fn a_script_that_cannot_run_is_refused_with_its_line() {
    for (script, cause) in [
        ("fn select(ready, frame) { 1 + }", "script.rhai:2:"),
        ("fn select(ready, frame) { redy }", "redy"),
        ("fn select(ready) { 0 }", "`fn select(ready, frame)`"),
        ("fn selct(ready, frame) { 0 }", "did you mean `select`?"),
        ("import \"../other\" as other;", "import"),
        ("fn select(ready, frame) { eval(\"0\") }", "eval"),
    ] {
        assert_has(&mine(&[("script.rhai", &format!("\n{script}"))]).refusal(), &["script.rhai:2:", cause]);
    }
    assert_has(&mine(&[("main.rhai", "")]).refusal(), &["main.rhai", "named script.rhai"]);
}

#[test]
#[cfg(unix)]
fn a_link_to_a_file_outside_the_folder_is_not_followed() {
    for name in ["script.rhai", "other.wgsl"] {
        let bench = mine(&[]);
        std::os::unix::fs::symlink(bench.write("outside.txt", ""), bench.path("types/mine").join(name))
            .unwrap();
        assert_has(&bench.refusal(), &[name, "outside the plug-in's folder"]);
    }
}

#[test]
fn two_types_of_one_name_report_both_folders_but_one_folder_may_be_named_twice() {
    let bench = mine(&[]);
    bench.write("scene.yaml", SCENE);
    bench.run("check scene.yaml --plugins types --plugins ./types/mine").succeeds();
    bench.write("more/mine/plugin.yaml", "version: 1");
    bench.run("check scene.yaml --plugins types --plugins more").fails(2, &["types/mine", "more/mine"]);
}

#[test]
fn render_writes_the_default_picture_and_reports_a_stopped_script() {
    let bench = mine(&[("script.rhai", "fn select(ready, frame) { loop {} }"), ("scene.yaml", SCENE)]);
    let outcome = bench.run("render types/mine/scene.yaml -o out.png");
    assert_eq!(outcome.stderr.matches("script.rhai:1:").count(), 1, "{outcome:?}");
    outcome.fails(2, &["`select` is stopped"]);
    assert!(bench.png("out.png").iter().any(|pixel| pixel[3] > 0));
}

#[test]
fn a_scripted_driver_keeps_state_writes_sets_and_hears_feedback() {
    let script = r#"
        fn provide(request) {
            let own = strategy("own").bind("table", "guide", request.driven_set("table", [1, 1, 1], "r32uint"));
            own.feedback_words = 1;
            [request.drive(own)]
        }
        fn prepare(view) {
            if !("heard" in this) { this.heard = 0; }
            #{ state: floats([0.25]), writes: [texels("table", [0, 0, 0], [1, 1, 1], words([this.heard]))] }
        }
        fn finish(view, feedback) {
            this.heard = feedback[0];
            this.heard < 3
        }"#;
    let declarations = "
        @group(0) @binding(auto) var table: texture_3d<u32>;
        @group(0) @binding(auto) var<uniform> state: f32;
        @group(0) @binding(auto) var<storage, read_write> feedback: array<u32>;
        fn counted() -> f32 {
            let count = textureLoad(table, vec3i(0), 0).r;
            feedback[0] = count + 1u;
            return f32(count);
        }";
    let bench = mine(&[
        ("script.rhai", script),
        ("main.wgsl", &flat(declarations, "vec4f(counted(), state, 0.0, 1.0)")),
    ]);
    let mut session = bench.session();
    assert_eq!(session.main().pixel(0, 0), [2.0, 0.25, 0.0, 1.0]);
    session.apply(&Command::Orbit(1.0)).unwrap();
    assert_eq!(session.main().pixel(0, 0), [3.0, 0.25, 0.0, 1.0]);

    bench.save("script.rhai", &script.replace("0.25", "0.5"));
    session.reload_plugins();
    assert_eq!(session.main().pixel(0, 0), [2.0, 0.5, 0.0, 1.0], "a new script makes a new driver");
}
