//! Skipping never changes a picture.

use proptest::prelude::*;
use voxbench::Picture;
use voxbench::glam::UVec3;
use voxbench::session::Session;

use crate::slab::*;
use crate::support::{Bench, Drive, max_difference};

/// Draws one frame with skipping and one without, and returns the first.
#[track_caller]
fn same_with_and_without(session: &mut Session) -> Picture {
    let [with, without] = ["true", "false"].map(|skip| {
        let skips = session.set("viewports.main.params.skip", skip).frame().rows[0].skips;
        assert_eq!(skips.is_some_and(|skips| skips > 0), skip == "true", "{:?}", session.problems());
        session.picture("main").unwrap()
    });
    assert!(max_difference(&with, &without) < 1e-6, "{}", max_difference(&with, &without));
    session.set("viewports.main.params.skip", "true");
    with
}

fn most_opaque(picture: &Picture) -> f32 {
    picture.pixels.iter().map(|pixel| pixel[3]).fold(0.0, f32::max)
}

#[test]
fn values_beyond_the_transfer_function_take_its_ends_on_the_first_frame_after_an_edit() {
    let bench = Bench::new();
    let mut session = bench.volume("v.npy", [32; 3], |at| at.x as f32 * 20.0 / 31.0 - 10.0).open(SCENE);
    session.set("viewports.main.camera.height", "32");
    let mut left_edge_alpha =
        |points| same_with_and_without(session.set("viewports.main.transfer.points", points)).pixel(0, 8)[3];
    assert_near(
        left_edge_alpha("[{value: 0, opacity: 0.5}, {value: 5, opacity: 0}, {value: 10, opacity: 0.5}]"),
        0.5,
        1e-3,
    );
    assert_eq!(left_edge_alpha("[{value: 0, opacity: 0}, {value: 10, opacity: 0.5}]"), 0.0);
    assert_near(left_edge_alpha("[{value: -20, opacity: 0.25}, {value: 20, opacity: 0.25}]"), 0.25, 1e-3);
}

#[test]
fn a_lone_voxel_is_drawn_wherever_it_lies_in_its_block() {
    for index in [7, 8, 16] {
        let bench = Bench::new();
        let mut session = bench
            .volume("v.npy", [17; 3], |at| if at == UVec3::splat(index) { 255_u8 } else { 0 })
            .open(SCENE);
        session
            .set("viewports.main.size", "[48, 48]")
            .set("viewports.main.camera", "{position: [30, -50, 20], height: 28}");
        session
            .set("viewports.main.transfer", "{points: [{value: 1, opacity: 0}, {value: 255, opacity: 1}]}");
        assert!(most_opaque(&same_with_and_without(&mut session)) > 0.1);
    }
}

#[test]
fn a_sheet_that_only_interpolation_makes_is_drawn_on_a_block_border() {
    let bench = Bench::new();
    let mut session = bench.volume("v.npy", [32; 3], |at| if at.y < 16 { 0_u8 } else { 255 }).open(SCENE);
    let band = "[{value: 100, opacity: 0}, {value: 100, opacity: 0.9}, {value: 150, opacity: 0.9}, {value: 150, opacity: 0}]";
    session
        .set("viewports.main.transfer", &format!("{{points: {band}}}"))
        .set("viewports.main.params.step", "0.01");
    // The band is 50/255 of a voxel thick.
    assert_near(middle(&same_with_and_without(&mut session))[3], 1.0 - 0.1_f32.powf(50.0 / 255.0), 0.02);
}

#[test]
fn a_background_that_lies_exactly_on_a_clear_point_is_skipped() {
    let bench = Bench::new();
    let mut session = bench.volume("v.npy", [32; 3], |_| -1000_i16).open(SCENE);
    let row = session
        .set("viewports.main.transfer.points", "[{value: -1000, opacity: 0}, {value: 0, opacity: 1}]")
        .frame()
        .rows
        .remove(0);
    assert_eq!(row.shaded, Some(0));
    assert!(row.samples.unwrap() <= 4 * 16 * 16, "{row:?}");
}

#[test]
fn skipping_is_exact_for_random_views_steps_and_transfer_functions() {
    let bench = Bench::new();
    let scene = "{volumes: {v: {generate: clouds, dims: [45, 38, 30], type: float32, spacing: [1, 0.7, 2]}}, viewports: {main: {size: [24, 24]}}}";
    let session = std::cell::RefCell::new(bench.open(scene));
    session.borrow_mut().wait_for_files().unwrap();
    let top = session.borrow().source("v").unwrap().range[1];
    let types = prop::sample::select(&["dvr", "mip", "isosurface"][..]);
    proptest!(crate::seeded(30), |(render_type in types, eye in [-60.0..90.0, -60.0..90.0, -60.0..90.0], step in 0.2..7.0, low in 0.0..0.8, width in 0.01..0.4)| {
        let (mut session, [low, high]) = (session.borrow_mut(), [low * top, (low + width) * top]);
        let own = if render_type == "isosurface" { format!("iso: {low}") } else { "lighting: false".into() };
        let points = format!("[{{value: {low}, opacity: 0}}, {{value: {high}, opacity: 0.4}}, {{value: {high}, opacity: 0}}]");
        let viewport = format!("{{type: {render_type}, size: [24, 24], camera: {{position: {eye:?}}}, transfer: {{points: {points}}}, params: {{step: {step}, jitter: true, {own}}}}}");
        same_with_and_without(session.set("viewports.main", &viewport));
    });
}
