//! Sets that a plug-in declares and fills with its own compute shaders.

use voxbench::glam::DVec3;
use voxbench::plugin::{RenderType, Request, Strategy};
use voxbench::scene::{Camera, ClipPlane, Params};
use voxbench::strategy::EventKind;

use crate::fixtures::{MANIFEST, assert_has, flat, mine};
use crate::support::{Bench, Drive};

const PARAMS: &str = "params:
  gain: {type: number, default: 2}
  other: {type: number, default: 0}
";
const SET: &str = "sets:
  baked:
    format: rgba32float
    inputs: [voxels]
    params: [gain]
    transfer: true
    passes: [{shader: bake.wgsl, defines: {MARK: 7}}]
";
const BAKE: &str = "
#import voxbench::fill::{is_filled, texel_of}
#import voxbench::transfer::color_and_opacity
#import voxbench::volume::physical
#import params::params
@group(0) @binding(auto) var voxels: texture_3d<f32>;
@group(0) @binding(auto) var output: texture_storage_3d<rgba32float, write>;
@compute @workgroup_size(4, 4, 4)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
    let texel = texel_of(invocation);
    if is_filled(texel) {
        let value = physical(textureLoad(voxels, texel, 0).r);
        textureStore(output, texel, vec4f(params.gain * value, color_and_opacity(value).a, f32(#{MARK}), 1.0));
    }
}";
const SCENE: &str = "
volumes: {block: {path: block.npy}}
viewports: {main: {type: mine, size: [8, 8], transfer: {points: [{value: 0, opacity: 0.5}]}}}";

fn baking(manifest: &str, script: &str) -> Bench {
    let shader =
        flat("@group(0) @binding(auto) var baked: texture_3d<f32>;", "textureLoad(baked, vec3i(1), 0)");
    let bench = mine(&[
        ("plugin.yaml", manifest),
        ("bake.wgsl", BAKE),
        ("main.wgsl", &shader),
        ("script.rhai", script),
    ]);
    bench.volume("block.npy", [32; 3], |_| 10.0_f32);
    bench
}

#[test]
fn a_set_is_filled_again_only_when_something_that_it_reads_changes() {
    let bench = baking(&format!("{MANIFEST}{PARAMS}{SET}"), "");
    let mut session = bench.open_with(SCENE, bench.options());
    assert_eq!(session.main().pixel(0, 0), [20.0, 0.5, 7.0, 1.0]);
    assert_eq!(session.set("viewports.main.params.gain", "3").main().pixel(0, 0), [30.0, 0.5, 7.0, 1.0]);
    session.set("viewports.main.transfer.points.0.opacity", "0.25");
    assert_eq!(session.main().pixel(0, 0), [30.0, 0.25, 7.0, 1.0]);
    assert_eq!(session.set("viewports.main.params.other", "1").frame().rows[0].fill_ms, 0.0);

    bench.save("bake.wgsl", &BAKE.replace("gain * value", "gain + value"));
    session.reload_plugins();
    assert!(session.frame().events.iter().all(|event| event.kind != EventKind::Provision));
    assert_eq!(session.main().pixel(0, 0)[0], 13.0);
}

#[test]
fn the_voxels_are_reduced_until_the_declared_sets_fit_too() {
    let bench = baking(&format!("{MANIFEST}{PARAMS}{SET}"), "");
    let mut session = bench.open_with(SCENE, bench.options());
    // The voxels alone take 128 KiB, and the set four times that.
    let row = session.set("device.budget", "256 KiB").frame().rows.remove(0);
    assert!(row.strategy.starts_with("reduced") && row.resident_bytes > 128 << 10, "{row:?}");
    assert!((session.main().pixel(0, 0)[0] - 20.0).abs() < 1e-3);
}

#[test]
fn a_script_describes_a_set_with_the_same_keys() {
    let script = r#"fn provide(request) {
        let baked = request.computed("baked", #{voxels: request.voxels([4, 4, 4])}, #{
            format: "rgba32float", inputs: ["voxels"], params: ["gain"], transfer: true,
            passes: [#{shader: "bake.wgsl", defines: #{MARK: 9}}],
        });
        [strategy("own").bind("baked", "base", baked)]
    }"#;
    let bench = baking(&format!("{MANIFEST}{PARAMS}"), script);
    assert_eq!(bench.open_with(SCENE, bench.options()).main().pixel(0, 0), [20.0, 0.5, 9.0, 1.0]);
}

#[test]
fn a_type_with_declared_sets_keeps_its_plane() {
    struct Flat;
    impl RenderType for Flat {
        fn provide(&self, _: &Request) -> Vec<Strategy> {
            vec![Strategy::new("none")]
        }

        fn plane(&self, camera: &Camera, _: &Params) -> Option<ClipPlane> {
            Some(ClipPlane { point: camera.target, normal: DVec3::Y })
        }
    }
    let bench = baking(&format!("{MANIFEST}{PARAMS}{SET}"), "");
    let mut options = bench.options();
    options.locations.compiled.push(("mine".into(), &Flat));
    let status = bench.open_with(SCENE, options).status();
    assert_eq!(status.viewports["main"].plane().map(|plane| plane.normal), Some(DVec3::Y));
}

#[test]
fn a_wrong_declaration_is_refused_with_its_line() {
    for (right, wrong, line, cause) in [
        ("rgba32float", "rgba32flaot", 8, "did you mean `rgba32float`?"),
        ("[voxels]", "[baked]", 9, "there is no `baked`"),
        ("[gain]", "[gian]", 10, "did you mean `gain`?"),
        ("transfer: true", "divide: 0", 11, "at least 1"),
        ("transfer: true", "when: gain", 11, "there is no `gain`"),
        ("bake.wgsl", "../bake.wgsl", 12, "there is no `../bake.wgsl`"),
    ] {
        let bench = baking(&format!("{MANIFEST}{PARAMS}{}", SET.replace(right, wrong)), "");
        assert_has(&bench.refusal(), &[&format!("plugin.yaml:{line}:"), cause]);
    }
}
