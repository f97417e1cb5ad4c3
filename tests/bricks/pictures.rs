//! What `bricked` draws, against `dvr`.

use voxbench::glam::{UVec3, Vec3};
use voxbench::scene::{Command, Paint};
use voxbench::session::{Draw, Options, Row, Session};
use voxbench::strategy::State;

use crate::support::{Bench, Drive, max_difference};

/// Falls from 1 in the middle of a grid to 0 at `reach` times its half edges.
pub fn ball(dims: [u32; 3], reach: f32) -> impl Fn(UVec3) -> f32 {
    move |at| {
        (1.0 - ((at.as_vec3() + 0.5) / UVec3::from(dims).as_vec3() * 2.0 - Vec3::ONE).length() / reach)
            .max(0.0)
    }
}

fn scene(kind: &str, volume: &str) -> String {
    format!(
        "
volumes: {{data: {{path: data.npy, {volume}}}}}
viewports:
  main:
    type: {kind}
    size: [48, 48]
    camera: {{position: [70, -55, 60]}}
    transfer: {{points: [{{value: 60, color: [1, 0.3, 0.1], opacity: 0}}, {{value: 200, opacity: 0.4}}]}}
"
    )
}

/// `bricked` with bricks of 8, and `dvr`.
fn pair(bench: &Bench, volume: &str, options: Options) -> [Session; 2] {
    let mut pair = ["bricked", "dvr"].map(|kind| bench.open_with(&scene(kind, volume), options.clone()));
    pair[0].set("viewports.main.params.brick", "8");
    pair
}

fn sphere(volume: &str) -> (Bench, [Session; 2]) {
    let bench = Bench::new();
    bench.volume("data.npy", [33; 3], |at| (255.0 * ball([33; 3], 1.0)(at)) as u8);
    let pair = pair(&bench, volume, Options::default());
    (bench, pair)
}

fn last_row(session: &mut Session) -> Row {
    session.main();
    session.frame().rows.remove(0)
}

#[track_caller]
fn assert_alike([bricked, dvr]: &mut [Session; 2]) {
    let expected = dvr.main();
    assert!(expected.pixels.iter().filter(|pixel| pixel[3] > 0.2).count() > 20, "the picture is empty");
    let difference = max_difference(&bricked.main(), &expected);
    assert!(difference <= 1.0 / 255.0, "they differ by {}/255", difference * 255.0);
    let row = last_row(bricked);
    assert_eq!((row.quality, row.uploaded_bytes), (Some(State::Lossless), 0));
}

#[track_caller]
fn assert_alike_with_and_without_gradients(mut pair: [Session; 2]) {
    assert_alike(&mut pair);
    assert_eq!(last_row(&mut pair[0]).strategy, "pool+gradients");
    pair[0].set("viewports.main.strategy", "pool");
    pair[1].set("viewports.main.strategy", "full");
    assert_alike(&mut pair);
}

#[test]
fn a_lit_sphere_has_no_seams() {
    assert_alike_with_and_without_gradients(sphere("").1);
}

#[test]
fn wide_voxels_that_reach_the_faces_of_an_uneven_grid_have_no_seams() {
    let (bench, dims) = (Bench::new(), [29, 18, 11]);
    bench.volume("data.npy", dims, |at| (400.0 * ball(dims, 1.8)(at) - 100.0) as i16);
    assert_alike_with_and_without_gradients(pair(&bench, "spacing: [1, 1.5, 3]", Options::default()));
}

#[test]
fn floats_with_missing_values_have_no_seams_whoever_filters_them() {
    let (bench, dims) = (Bench::new(), [26, 31, 17]);
    bench.volume("data.npy", dims, |at| {
        if at.x == 8 && at.y < 16 { f32::NAN } else { 255.0 * ball(dims, 1.4)(at) }
    });
    for no_optional_features in [false, true] {
        let mut options = Options::default();
        options.gpu.no_optional_features = no_optional_features;
        assert_alike(&mut pair(&bench, "", options));
    }
}

#[test]
fn long_jittered_steps_and_a_clip_change_nothing() {
    let (_bench, mut pair) = sphere("");
    for session in &mut pair {
        session.set("viewports.main.params.step", "2.7").set("viewports.main.params.jitter", "true");
        session.set("viewports.main.clip.planes", "[{point: [16, 16, 16], normal: [-1, 0.3, 0]}]");
    }
    assert_alike(&mut pair);
}

#[test]
fn bricks_come_back_when_the_transfer_function_shows_them() {
    let (_bench, mut pair) = sphere("");
    for low in ["170", "5", "120"] {
        pair.iter_mut().for_each(|session| _ = session.set("viewports.main.transfer.points.0.value", low));
        assert_alike(&mut pair);
    }
    let skipping = last_row(&mut pair[0]).samples.unwrap();
    pair[0].set("viewports.main.params.skip", "false");
    assert!(last_row(&mut pair[0]).samples.unwrap() > 2 * skipping);
}

#[test]
fn a_small_budget_draws_coarser_with_no_hole_and_says_so() {
    let (_bench, [mut bricked, mut dvr]) = sphere("");
    bricked.set("device.budget", "30 KiB");
    let (expected, first) = (dvr.main(), bricked.frame().rows.remove(0));
    assert_eq!(first.quality, Some(State::Loading));
    for picture in [bricked.picture("main").unwrap(), bricked.main()] {
        let mut opaque =
            expected.pixels.iter().zip(&picture.pixels).filter(|(expected, _)| expected[3] > 0.95);
        assert!(opaque.clone().count() > 20 && opaque.all(|(_, pixel)| pixel[3] > 0.5));
    }
    let row = last_row(&mut bricked);
    assert_eq!((row.quality, row.uploaded_bytes), (Some(State::Reduced), 0));
    assert!(row.quality_causes.contains("decimation") && row.resident_bytes <= 30 << 10, "{row:?}");
    assert!(bricked.main().psnr(&expected) > 25.0);
}

#[test]
fn the_longer_steps_of_coarse_bricks_gather_the_same_opacity() {
    let bench = Bench::new();
    bench.volume("data.npy", [33; 3], |_| 70_u8);
    let [mut bricked, mut dvr] = pair(&bench, "", Options::default());
    // Uniform fog is the same at every level, and these budgets mix the levels in different ways.
    for budget in ["3 KiB", "40 KiB", "120 KiB"] {
        let row = last_row(bricked.set("device.budget", budget));
        assert!(row.quality == Some(State::Reduced) && row.samples < last_row(&mut dvr).samples, "{row:?}");
        assert!(max_difference(&bricked.main(), &dvr.main()) < 1e-4, "{budget}");
    }
}

#[test]
fn a_stream_and_an_edit_are_followed() {
    let (_bench, mut pair) = sphere("stream: {rate: 6}");
    for _ in 0..3 {
        let row = pair[0].frame().rows.remove(0);
        assert!(row.quality == Some(State::Loading) && row.quality_causes.contains("missing"), "{row:?}");
    }
    assert_alike(&mut pair);
    let paint =
        Paint { volume: "data".into(), origin: UVec3::new(26, 1, 26), size: UVec3::splat(5), value: 255.0 };
    let before = pair[0].main();
    pair.iter_mut().for_each(|session| session.apply(&Command::Paint(paint.clone())).unwrap());
    assert_alike(&mut pair);
    assert!(max_difference(&before, &pair[0].main()) > 0.2);
}

#[test]
fn a_budget_below_one_brick_is_refused_with_the_numbers() {
    let (_bench, [mut bricked, _]) = sphere("");
    let message = bricked.set("device.budget", "1 KiB").render("main").unwrap_err().to_string();
    assert!(message.contains("needs 2.2") && message.contains("the budget is 1"), "{message}");
}

#[test]
fn a_file_that_is_cut_short_gives_a_message_and_keeps_the_picture() {
    let (bench, [mut bricked, _]) = sphere("");
    bricked.frame();
    let drawn = bricked.picture("main").unwrap();
    std::fs::File::options().write(true).open(bench.path("data.npy")).unwrap().set_len(9000).unwrap();
    bricked.draw(Draw::All).unwrap();
    let problems = bricked.problems().join("\n");
    assert!(problems.contains("data.npy") && problems.contains("truncated"), "{problems}");
    assert_eq!(bricked.picture("main").unwrap(), drawn);
}
