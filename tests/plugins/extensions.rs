//! Types that are another type with other defaults.

use crate::support::{Bench, Drive};
use voxbench::plugin::Locations;
use voxbench::session::Options;

const SCENE: &str = "volumes: {head: {generate: phantom, dims: [16, 16, 16]}}\nviewports: {main: {type: isosurface, size: [16, 16]}}";

#[test]
fn an_extension_draws_as_its_base_does_with_its_defaults_and_stands_in_under_its_profiles() {
    let bench = Bench::new();
    bench.write(
        "types/bones/plugin.yaml",
        "version: 1\nextends: isosurface\ndefaults: {iso: 400}\nprofiles: [low]\n",
    );
    let locations = Locations { plugin_folders: vec![bench.path("types")], ..Locations::default() };
    let mut session = bench.open_with(SCENE, Options { locations, ..Options::default() });
    let skin = session.main().pixels;
    let bones = session.set("viewports.main.params.iso", "400").main().pixels;
    assert_ne!(skin, bones);
    assert_eq!(
        session.set("viewports.main.params.iso", "null").set("device.profile", "low").main().pixels,
        bones
    );
    assert_eq!(session.set("device.profile", "high").main().pixels, skin);
    assert_eq!(session.set("viewports.main.type", "bones").main().pixels, bones);
}

#[test]
fn a_mistake_in_an_extension_is_reported_at_its_line() {
    let bench = Bench::new();
    for (text, place, cause) in [
        ("extends: dvt", "plugin.yaml:2", "did you mean `dvr`"),
        ("extends: dvr\ndefaults: {stp: 1}", "plugin.yaml:3", "did you mean `step`"),
    ] {
        bench.write("mine/plugin.yaml", format!("version: 1\n{text}\n"));
        bench.run("check mine").fails(2, &[place, cause]);
    }
    bench.write("mine/main.wgsl", "");
    bench.run("check mine").fails(2, &["main.wgsl would never run"]);
}

#[test]
fn a_default_of_an_extension_reaches_the_shader_and_the_verdict_as_a_stated_value_does() {
    let bench = Bench::new();
    bench.write("types/hasty/plugin.yaml", "version: 1\nextends: dvr\ndefaults: {tolerance: 0.1}\n");
    let locations = Locations { plugin_folders: vec![bench.path("types")], ..Locations::default() };
    let mut session = bench.open_with(SCENE, Options { locations, ..Options::default() });
    let mut drawn = |key, value| {
        let pixels = session.set(key, value).main().pixels;
        (pixels, session.status().viewports["main"].verdict.clone().unwrap().causes)
    };
    let (by_default, plain) = (drawn("viewports.main.type", "hasty"), drawn("viewports.main.type", "dvr"));
    assert!(by_default.0 != plain.0 && by_default.1 == ["tolerance: 0.1"]);
    assert!(by_default == drawn("viewports.main.params.tolerance", "0.1"));
}
