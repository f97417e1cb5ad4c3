//! Each check of the kit fails for a type that is broken in its way.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use voxbench::conformance;
use voxbench::glam::UVec3;
use voxbench::plugin::{
    Driver, Fill, Outcome, RenderType, Request, Role, SetSpec, Strategy, TextureFormat, Update, View, Write,
};

use crate::fixtures::{MANIFEST, assert_has, flat, mine};
use crate::support::Bench;

/// Few strategies make few variants.
const ONE_STRATEGY: (&str, &str) = ("script.rhai", "fn provide(request) { [strategy(\"only\")] }");
const NO_MARCH: (&str, &str) = ("plugin.yaml", "version: 1");

/// Asserts that this check, and no other, fails, with a message that has every part.
#[track_caller]
fn assert_fails(bench: &Bench, code: Option<&'static dyn RenderType>, check: &str, parts: &[&str]) {
    let mut options = bench.options();
    options.locations.compiled.extend(code.map(|code| ("mine".into(), code)));
    let findings = conformance::check(&bench.path("types/mine"), options, |_| {}).unwrap();
    let failed: Vec<_> = findings.iter().filter(|finding| finding.outcome.is_err()).collect();
    assert_eq!(failed.iter().map(|finding| finding.check).collect::<Vec<_>>(), [check], "{failed:#?}");
    assert_has(failed[0].outcome.as_ref().unwrap_err(), parts);
}

fn white_with(files: &[(&str, &str)]) -> Bench {
    mine(&[&[NO_MARCH, ONE_STRATEGY, ("main.wgsl", &flat("", "vec4f(1.0)"))], files].concat())
}

#[test]
fn an_empty_picture() {
    assert_fails(&white_with(&[("main.wgsl", &flat("", "vec4f(0.0)"))]), None, "draws", &["empty"]);
}

#[test]
fn a_selection_that_fails_only_while_moving() {
    let script = "fn select(ready, frame) {\n if frame.moving { ready[99].name } }";
    assert_fails(&white_with(&[("script.rhai", script)]), None, "draws", &["script.rhai:2:"]);
}

#[test]
fn shader_text_that_only_two_switches_together_reach() {
    let manifest = "version: 1\nparams: {a: {type: bool, default: false}, b: {type: bool, default: false}}";
    let shader = flat("#ifdef A\n#ifdef B\nconst X: f32 = missing;\n#endif\n#endif", "vec4f(1.0)");
    let bench = white_with(&[("plugin.yaml", manifest), ("main.wgsl", &shader)]);
    assert_fails(&bench, None, "variants", &["params.a=true", "params.b=true", "main.wgsl:5:"]);
}

#[test]
fn a_default_that_the_trial_replaces() {
    let manifest = "version: 1\nparams: {a: {type: bool, default: false}}\ntrial: {a: true}";
    let shader = flat("#ifndef A\nconst X: f32 = missing;\n#endif", "vec4f(1.0)");
    let bench = white_with(&[("plugin.yaml", manifest), ("main.wgsl", &shader)]);
    assert_fails(&bench, None, "variants", &["params.a=false"]);
}

#[test]
fn a_provider_that_counts_its_calls() {
    struct Counting(AtomicU32);
    impl RenderType for Counting {
        fn provide(&self, _: &Request) -> Vec<Strategy> {
            vec![Strategy { detail: Some(self.0.fetch_add(1, Relaxed).to_string()), ..Strategy::new("only") }]
        }
    }
    static TYPE: Counting = Counting(AtomicU32::new(0));
    assert_fails(&white_with(&[]), Some(&TYPE), "repeatable", &["it changed `only`"]);
}

#[test]
fn a_driver_that_takes_an_evicted_set_to_be_filled_still() {
    static FILLED: AtomicBool = AtomicBool::new(false);
    struct Forgetful;
    impl RenderType for Forgetful {
        fn provide(&self, request: &Request) -> Vec<Strategy> {
            let fill = Fill::Driven { owner: request.view.name.into(), source: None };
            let set = SetSpec::new("table".into(), UVec3::ONE, TextureFormat::Rgba8Unorm, fill);
            let strategy = Strategy { driver: Some(Arc::new(|| Box::new(Self))), ..Strategy::new("only") };
            vec![strategy.bind("table", Role::Guide, set)]
        }
    }
    impl Driver for Forgetful {
        fn prepare(&mut self, _: &View) -> voxbench::Result<Update> {
            let write =
                Write { binding: "table".into(), origin: UVec3::ZERO, size: UVec3::ONE, bytes: vec![255; 4] };
            let writes = (!FILLED.swap(true, Relaxed)).then_some(write).into_iter().collect();
            Ok(Update { writes, ..Update::default() })
        }

        fn finish(&mut self, _: &View, _: &[u32]) -> Outcome {
            Outcome::default()
        }
    }
    let table = "@group(0) @binding(auto) var table: texture_3d<f32>;";
    let bench = white_with(&[("main.wgsl", &flat(table, "vec4f(textureLoad(table, vec3i(0), 0).rgb, 1.0)"))]);
    assert_fails(&bench, Some(&Forgetful), "eviction", &["evicted", "pixel [0, 0]"]);
}

#[test]
fn a_provider_that_offers_only_the_full_grid() {
    let script =
        r#"fn provide(request) { [strategy("full").bind("voxels", "base", request.voxels(request.dims))] }"#;
    assert_fails(
        &white_with(&[("script.rhai", script)]),
        None,
        "tiny budget",
        &["256.0 KiB", "cannot be drawn"],
    );
}

#[test]
fn a_provider_that_never_gives_back_what_a_larger_picture_needed() {
    struct Hoarding(AtomicU32);
    impl RenderType for Hoarding {
        fn provide(&self, request: &Request) -> Vec<Strategy> {
            self.0.fetch_max(request.view.size.x, Relaxed);
            let dims = UVec3::ONE.with_x(self.0.load(Relaxed));
            let set = SetSpec::driven(&request.view, "columns", dims, TextureFormat::R32Float);
            vec![Strategy::new("only").bind("columns", Role::Guide, set)]
        }
    }
    static TYPE: Hoarding = Hoarding(AtomicU32::new(0));
    assert_fails(&white_with(&[]), Some(&TYPE), "claims", &["main/columns (320 bytes)"]);
}

#[test]
fn a_division_by_the_distance_between_the_outer_voxels() {
    let script = "fn provide(request) {\n [strategy(\"only\").define(\"N\", 1 / (request.dims[0] - 1))] }";
    assert_fails(&white_with(&[("script.rhai", script)]), None, "one voxel", &["script.rhai:2:", "zero"]);
}

#[test]
fn a_shader_that_lets_nan_into_the_picture() {
    let shader =
        flat("#import voxbench::sampling::nearest_texel", "vec4f(nearest_texel(vec3f(0.5)), 0.0, 0.0, 1.0)");
    let script = "fn provide(request) { request.grids(#{gradients: false}) }";
    assert_fails(&white_with(&[("main.wgsl", &shader), ("script.rhai", script)]), None, "NaN", &["is [NaN"]);
}

#[test]
fn skipping_what_can_be_seen() {
    let script = "fn provide(request) { request.grids(#{skip: [[500, 9000]], gradients: false}) }";
    let bench = mine(&[("plugin.yaml", &format!("{MANIFEST}exact: [skip]")), ("script.rhai", script)]);
    assert_fails(&bench, None, "exact", &["`skip` is declared exact", "the first is the ray of pixel ["]);
}
