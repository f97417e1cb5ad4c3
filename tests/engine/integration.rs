//! Opacity depends on the length of matter that a ray passes, and on nothing else.

use voxbench::gpu::GpuOptions;
use voxbench::session::Options;

use crate::slab::*;
use crate::support::{Bench, Drive, max_difference};

#[test]
fn opacity_does_not_change_with_the_step() {
    let (_bench, mut session) = open_slab();
    for render_type in ["dvr", "plain"] {
        session.set("viewports.main.type", render_type);
        for step in ["0.1", "0.5", "1", "3", "7", "100"] {
            assert_alpha_everywhere(&session.set("viewports.main.params.step", step).main(), ALPHA);
        }
    }
}

#[test]
fn opacity_does_not_change_with_the_direction_through_unequal_voxels() {
    let bench = Bench::new();
    let mut session = bench.volume("v.npy", [32, 32, 8], |_| 1_u8).open(SCENE);
    session.set("volumes.v.spacing", "[1, 1, 4]");
    for position in ["[-99, 15.5, 14]", "[15.5, -99, 14]", "[15.5, 15.5, -99]"] {
        let camera = format!("{{position: {position}, target: [15.5, 15.5, 14], height: 16}}");
        assert_alpha_everywhere(&session.set("viewports.main.camera", &camera).main(), ALPHA);
    }
}

#[test]
fn tiny_and_huge_coordinates_give_the_same_picture() {
    let (_bench, mut session) = open_slab();
    let mut at_scale = |s: f64| {
        session
            .set("volumes.v.spacing", &format!("[{s:e}, {s:e}, {s:e}]"))
            .set("viewports.main.transfer.unit", &format!("{:e}", 32.0 * s));
        let camera = format!("{{position: [{:e}, {:e}, {:e}], fov: 30}}", 70.0 * s, -80.0 * s, 40.0 * s);
        session.set("viewports.main.camera", &camera).main()
    };
    let plain = at_scale(1.0);
    assert!(middle(&plain)[3] > ALPHA);
    assert!(max_difference(&plain, &at_scale(1e-6)) < 1e-5 && max_difference(&plain, &at_scale(1e6)) < 1e-5);
}

#[test]
fn jitter_keeps_all_of_a_slab_that_is_thinner_than_a_step() {
    let bench = Bench::new();
    let mut session = bench.volume("v.npy", [16, 16, 1], |_| 1_u8).open(SCENE);
    session
        .set("viewports.main.camera", "{position: [7.5, 7.5, 50], height: 16}")
        .set("viewports.main.transfer.unit", "1");
    assert_alpha_everywhere(
        &session.set("viewports.main.params", "{step: 4, jitter: true, lighting: false}").main(),
        ALPHA,
    );
}

#[test]
fn a_camera_inside_the_volume_sees_what_is_ahead_of_it() {
    let (_bench, mut session) = open_slab();
    session.set("viewports.main.size", "[15, 15]");
    let mut from = |y: f32| {
        let camera = format!("{{position: [15.5, {y}, 15.5], target: [15.5, 99, 15.5], fov: 30}}");
        middle(&session.set("viewports.main.camera", &camera).main())[3]
    };
    assert_near(from(15.5), 1.0 - (-0.5_f32).exp(), 1e-3);
    [-0.501, -0.5, -0.499].into_iter().for_each(|at_the_face| assert_near(from(at_the_face), ALPHA, 1e-3));
}

#[test]
fn clipping_shortens_the_rays() {
    let (_bench, mut session) = open_slab();
    session.set("viewports.main.clip", "{planes: [{point: [0, 15.5, 0], normal: [0, 2, 0]}]}");
    assert_alpha_everywhere(&session.main(), 1.0 - (-0.5_f32).exp());
    let boxed = session.set("viewports.main.clip", "{box: {min: [15.5, 4, -9], max: [99, 12, 99]}}").main();
    assert_eq!(boxed.pixel(7, 8)[3], 0.0);
    assert_near(boxed.pixel(8, 8)[3], 1.0 - (-0.25_f32).exp(), 1e-3);
}

#[test]
fn very_long_rays_are_right_or_reported_and_never_quietly_paler() {
    let (_bench, mut session) = open_slab();
    session.set("viewports.main.size", "[2, 2]").set("viewports.main.params.step", "0.0004");
    assert_alpha_everywhere(&session.main(), ALPHA);
    // One sample a turn is 80,000 turns, which is past what Mesa's software driver runs.
    match session.set("viewports.main.type", "plain").render("main") {
        Ok(picture) => assert_alpha_everywhere(&picture, ALPHA),
        Err(error) => assert!(error.to_string().contains("cut rays short"), "{error}"),
    }
}

#[test]
fn a_frame_split_into_short_submissions_has_the_same_pixels() {
    let bench = slab();
    let [whole, split] = [1e9, 1e-9].map(|submission_ms| {
        let gpu = GpuOptions { submission_ms: Some(submission_ms), ..GpuOptions::default() };
        let mut session = bench.open_with(SCENE, Options { gpu, ..Options::default() });
        session
            .set("viewports.main.size", "[130, 70]")
            .set("viewports.main.camera", "{position: [70, -80, 40]}");
        (session.frame().rows[0].submissions, session.picture("main").unwrap())
    });
    assert_eq!((whole.0, split.0), (Some(1), Some(9)));
    assert_eq!(whole.1, split.1);
}

#[test]
fn a_png_has_straight_alpha() {
    let mut bytes = Vec::new();
    open_slab().1.main().write_png(&mut bytes, None).unwrap();
    let mut pixels = [0; 16 * 16 * 4];
    png::Decoder::new(std::io::Cursor::new(bytes)).read_info().unwrap().next_frame(&mut pixels).unwrap();
    assert!(pixels.chunks(4).all(|pixel| pixel == [255, 0, 0, 161]), "{:?}", &pixels[..4]);
}
