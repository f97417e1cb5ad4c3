//! Several volumes in one viewport.

use voxbench::glam::UVec3;
use voxbench::session::{Session, Setup};
use voxbench::strategy::State;

use crate::slab::{ALPHA, SCENE, assert_alpha_everywhere, assert_near, middle, slab};
use crate::support::{Bench, Drive, max_difference};

fn tinted(volume: &str, color: [u8; 3]) -> String {
    format!(
        "{{volume: {volume}, transfer: {{unit: 32, points: [{{value: 0, color: {color:?}, opacity: {ALPHA}}}]}}}}"
    )
}

fn layered(volumes: &str, layers: &[String]) -> String {
    let transfer = SCENE.lines().find(|line| line.contains("transfer")).unwrap();
    let scene = SCENE.replace(transfer, &format!("    layers: [{}]", layers.join(", ")));
    scene.replace("{v: {path: v.npy}}", &format!("{{v: {{path: v.npy}}, {volumes}}}"))
}

fn open(bench: &Bench, volumes: &str, layers: &[String]) -> Session {
    bench.open(&layered(volumes, layers))
}

#[test]
fn coincident_volumes_mix_by_extinction_in_either_order() {
    let bench = slab();
    bench.volume("w.npy", [16, 32, 32], |_| 0.5_f32);
    let mut layers = [tinted("v", [1, 0, 0]), tinted("w", [0, 0, 1])];
    for _ in 0..2 {
        let pixel = middle(&open(&bench, "w: {path: w.npy, spacing: [2, 1, 1]}", &layers).main());
        let expected = [0.43233, 0.0, 0.43233, 0.86466];
        pixel.into_iter().zip(expected).for_each(|(found, expected)| assert_near(found, expected, 1e-3));
        layers.reverse();
    }
}

#[test]
fn six_layers_add_their_depths_and_a_seventh_is_refused() {
    let (bench, layers) = (slab(), vec![tinted("v", [1, 1, 1]); 7]);
    let picture = open(&bench, "", &layers[..6]).set("viewports.main.params.stop_alpha", "1").main();
    assert_alpha_everywhere(&picture, 1.0 - (-6_f32).exp());
    let refused = Session::open(&bench.document(&layered("", &layers)).unwrap(), Default::default());
    assert!(refused.err().unwrap().to_string().contains("viewports.main.layers: `dvr` draws at most 6"));
}

#[test]
fn a_smaller_volume_counts_only_inside_its_own_box() {
    let bench = slab();
    bench.volume("w.npy", [32, 8, 32], |_| 7_u16);
    let picture = open(&bench, "w: {path: w.npy}", &[tinted("w", [0, 0, 1]), tinted("v", [1, 0, 0])]).main();
    assert_alpha_everywhere(&picture, 1.0 - (-1.25_f32).exp());
    // Blue has half the extinction of the first quarter, whose depth is 0.5.
    assert_near(middle(&picture)[2], 0.5 * (1.0 - (-0.5_f32).exp()), 1e-3);
}

#[test]
fn a_surface_hides_what_is_behind_it_and_is_dimmed_by_what_is_before_it() {
    let bench = slab();
    bench.volume("y.npy", [32; 3], |index| index.y as f32);
    let surface =
        |value, color: [u8; 3]| format!("{{volume: y, isosurface: {{value: {value}, color: {color:?}}}}}");
    let layers = [surface(20.0, [0, 0, 1]), tinted("v", [1, 0, 0]), surface(11.8, [0, 1, 0])];
    let mut session = open(&bench, "y: {path: y.npy}", &layers);
    session.set("viewports.main.params", "{lighting: false, ambient: 1, diffuse: 0, specular: 0}");
    for step in ["0.5", "3", "25"] {
        let [red, green, blue, alpha] = middle(&session.set("viewports.main.params.step", step).main());
        let through = (-12.3_f32 / 32.0).exp();
        assert_near(red, 1.0 - through, 1e-3);
        assert_near(green, through, 1e-3);
        assert_eq!((blue, alpha), (0.0, 1.0));
    }
}

#[test]
fn skipping_over_layers_changes_nothing_and_a_tight_budget_reduces_them() {
    let scene = "
volumes:
  head: {generate: phantom, dims: [41, 37, 34]}
  clouds: {generate: clouds, dims: [19, 30, 23], spacing: [5, 4, 7], type: float32}
viewports:
  main:
    size: [40, 40]
    layers: [{volume: clouds}, {volume: head, isosurface: {value: 300}}, {volume: head}]";
    let mut session = Bench::new().open(scene);
    let mut random = fastrand::Rng::with_seed(8);
    for _ in 0..4 {
        let position = [(); 3].map(|()| random.f64() * 1000.0 - 500.0);
        session.set("viewports.main.camera.position", &format!("{position:?}"));
        let [(all, every), (few, skipped)] = ["false", "true"].map(|skip| {
            session.set("viewports.main.params.skip", skip);
            (session.frame().rows[0].samples.unwrap(), session.main())
        });
        assert!(max_difference(&every, &skipped) < 1e-5 && few < all && middle(&every)[3] > 0.0);
    }
    let row = &session.set("device.budget", "64 KiB").frame().rows[0];
    assert!(row.strategy.starts_with("reduced") && row.resident_bytes <= 64 << 10);
    assert_eq!(row.quality, Some(State::Reduced));
}

#[test]
fn gradient_opacity_multiplies_opacity_by_the_gradient_in_physical_units() {
    let bench = Bench::new();
    let factors = "[{magnitude: 0, opacity: 0}, {magnitude: 8, opacity: 1}]";
    bench.volume("v.npy", [32; 3], |index: UVec3| index.x as u8 * 4);
    let mut session = bench.open(SCENE);
    assert_alpha_everywhere(
        &session.set("viewports.main.transfer.gradient_opacity", factors).main(),
        ALPHA / 2.0,
    );
    let mut session = open(&bench, "", &[tinted("v", [1, 0, 0]), tinted("v", [0, 1, 0])]);
    let picture = session.set("viewports.main.layers.1.transfer.gradient_opacity", factors).main();
    assert_alpha_everywhere(&picture, 1.0 - (1.0 - ALPHA) * (1.0 - ALPHA / 2.0));
}

#[test]
fn a_wrong_layer_is_named_with_its_place() {
    let bench = slab();
    let registry = bench.open(SCENE).registry().clone();
    for (scene, message) in [
        (layered("", &[tinted("w", [0; 3])]), "layers.0.volume: there is no volume `w`"),
        (layered("", &[tinted("v", [0; 3])]) + "    volume: v", "each layer names its own"),
        (
            layered("", &[tinted("v", [0; 3]), tinted("v", [0; 3])]) + "    type: mip",
            "`mip` draws one volume",
        ),
    ] {
        let error = Setup::new(&bench.document(&scene).unwrap(), &registry).err().unwrap().to_string();
        assert!(error.contains(message), "{error}");
    }
}
