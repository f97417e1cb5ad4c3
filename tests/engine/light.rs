//! The light volume.

use voxbench::session::Session;

use crate::slab::{SCENE, assert_near, middle, slab};
use crate::support::{Bench, Drive, fills_in_orbit};

/// The slab, whose samples have exactly the colour of the light that reaches them.
fn lit_slab(lights: &str) -> (Bench, Session) {
    let bench = slab();
    let mut session = bench.open(&SCENE.replace("[1, 0, 0]", "[1, 1, 1]"));
    let params =
        format!("{{lighting: false, ambient: 0, diffuse: 1, light_resolution: 24, lights: {lights}}}");
    session.set("viewports.main.params", &params);
    (bench, session)
}

#[test]
fn the_shadow_in_a_uniform_slab_follows_beers_law_for_each_light() {
    let lights = "[{direction: [0, 0, 1], color: [1, 0, 0]}, {direction: [-1, 0, 1], color: [0, 1, 0], intensity: 2}, \
                  {direction: [0, 0, -1], color: [0, 0, 1]}]";
    let picture = lit_slab(lights).1.main();
    for (column, row) in [(12, 0), (14, 7), (15, 3)] {
        let [red, green, blue, alpha] = picture.pixel(column, row);
        let below_top = 8.5 + row as f32;
        let lengths = [below_top, below_top * 2_f32.sqrt(), 32.0 - below_top];
        for (found, length) in [red, green / 2.0, blue].into_iter().zip(lengths) {
            assert_near(found / alpha / (-length / 32.0).exp(), 1.0, 0.005);
        }
    }
}

#[test]
fn a_point_light_is_dimmed_only_on_the_way_to_it() {
    let (_bench, mut session) = lit_slab("[{position: [16, 10, 5]}]");
    let [red, ..] = middle(&session.main());
    let gathered = (0..3200).map(|index| {
        let depth = (index as f32 + 0.5) / 100.0;
        (-(depth + (depth - 10.5).hypot(10.0)) / 32.0).exp() / 3200.0
    });
    assert_near(red / gathered.sum::<f32>(), 1.0, 0.005);
}

#[test]
fn orbiting_and_recolouring_recompute_nothing_and_moving_a_light_does_once() {
    let (_bench, mut session) = lit_slab("[{direction: [0, 0, 1]}]");
    session.frame();
    assert_eq!(fills_in_orbit(&mut session, 100), 0);
    assert_eq!(fills_in_orbit(session.set("viewports.main.params.lights.0.color", "[1, 0, 0]"), 3), 0);
    assert_eq!(fills_in_orbit(session.set("viewports.main.params.lights.0.direction", "[1, 0, 1]"), 5), 1);
    assert_eq!(fills_in_orbit(session.set("viewports.main.transfer.unit", "20"), 5), 1);
}

#[test]
fn a_surface_casts_a_shadow_on_another_and_none_on_itself() {
    let bench = Bench::new();
    bench.volume("floor.npy", [32; 3], |index| index.z as f32);
    bench.volume("ball.npy", [32; 3], |index| index.as_vec3().distance([22.0, 16.0, 16.0].into()));
    let mut session = bench.open(
        "
volumes: {floor: {path: floor.npy}, ball: {path: ball.npy}}
viewports:
  main:
    size: [32, 32]
    camera: {position: [15.5, 15.5, 99], target: [15.5, 15.5, 0], up: [0, 1, 0], height: 32}
    layers: [{volume: floor, isosurface: {value: 4, color: [1, 1, 1]}}, {volume: ball, isosurface: {value: 5}}]
    params: {ambient: 0, diffuse: 1, specular: 0, light_resolution: 48, lights: [{direction: [1, 0, 1]}]}",
    );
    let picture = session.main();
    assert_near(picture.pixel(10, 15)[0], 0.0, 0.01);
    assert_near(picture.pixel(10, 3)[0], 0.5_f32.sqrt(), 0.01);
    assert!(picture.pixel(25, 15)[0] > 0.85, "the side of the ball that faces the light");
}

#[test]
fn a_light_volume_that_does_not_fit_is_reduced_and_says_so() {
    let (_bench, mut session) = lit_slab("[{direction: [0, 0, 1]}]");
    let row = &session.set("device.budget", "96 KiB").frame().rows[0];
    assert!(row.quality_causes.contains("light volume reduced to"), "{row:?}");
    assert!(row.resident_bytes <= 96 << 10);
}

#[test]
fn a_fixed_light_shades_by_the_cosine_and_leaves_the_far_side_dark() {
    let bench = Bench::new();
    bench.volume("v.npy", [32; 3], |index| index.y as u8 * 4);
    let mut session = bench.open(SCENE);
    session.set("viewports.main.params", "{ambient: 0, diffuse: 1, specular: 0}");
    for (direction, cosine) in [("[3, -4, 0]", 0.8), ("[0, 1, 1]", 0.0)] {
        let [red, _, _, alpha] =
            middle(&session.set("viewports.main.params.light_direction", direction).main());
        assert_near(red / alpha, cosine, 1e-3);
    }
}
