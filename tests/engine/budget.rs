//! Volumes that do not fit, on a real device.

use std::sync::Arc;

use voxbench::glam::UVec3;
use voxbench::plugin::{
    Candidate, Driver, Fill, FrameRecord, Grids, Locations, Outcome, RenderType, Request, Role, SetSpec,
    Skipping, Strategy, TextureFormat, Update, View,
};
use voxbench::scene::Command;
use voxbench::session::{Options, Session};
use voxbench::strategy::{EventKind, State};

use crate::slab::*;
use crate::support::{Bench, Drive};

#[test]
fn an_axis_over_the_edge_limit_is_reduced_alone_and_keeps_its_bounds_and_last_slice() {
    for (length, limit, factors) in [(2049, 2048, "2x1x1"), (65, 64, "1.016x1x1")] {
        let bench = Bench::new();
        let mut session = bench
            .volume("v.npy", [length, 4, 4], |at| if at.x == length - 1 { 255_u8 } else { 0 })
            .open(SCENE);
        session.set("device.max_edge", &limit.to_string()).set("viewports.main.size", "[2, 1]");
        // Two pixels, just inside and just outside the far face.
        session.set(
            "viewports.main.camera",
            &format!("{{target: [{}, 1.5, 1.5], height: 0.1}}", f64::from(length) - 0.5),
        );
        let row = session
            .set("viewports.main.transfer", "{points: [{value: 0, opacity: 0}, {value: 255, opacity: 0.9}]}")
            .frame()
            .rows
            .remove(0);
        assert_eq!((row.strategy, row.quality), (format!("reduced-{factors}"), Some(State::Reduced)));
        let picture = session.picture("main").unwrap();
        assert!(picture.pixels[0][3] > 0.8 && picture.pixels[1][3] == 0.0, "{picture:?}");
    }
}

#[test]
fn two_volumes_over_the_budget_both_draw_and_settle() {
    let scene = "{device: {budget: 48 KiB}, volumes: {a: {path: v.npy}, b: {path: v.npy}}, viewports: {main: {volume: a, size: [8, 8]}, other: {volume: b, size: [8, 8]}}}";
    let mut session = slab().open(scene);
    let first = session.frame();
    assert!(first.rows.iter().any(|row| row.strategy.starts_with("reduced")));
    assert!(
        of_kind(&first.events, EventKind::Refuse)
            .iter()
            .any(|event| event.reason.contains("its share of the 48.0 KiB budget"))
    );
    for frame in (0..200).map(|_| session.frame()) {
        assert_eq!(frame.events, []);
        assert!(
            frame
                .rows
                .iter()
                .all(|row| row.uploaded_bytes == 0 && row.resident_bytes <= 48 << 10 && row.shaded > Some(0))
        );
    }
}

#[test]
fn a_moving_camera_allocates_and_uploads_nothing() {
    let (_bench, mut session) = open_slab();
    assert_eq!(session.frame().rows[0].uploaded_bytes, 32 * 32 * 32);
    for _ in 0..5 {
        session.apply(&Command::Orbit(50.0)).unwrap();
        let frame = session.frame();
        assert_eq!((frame.events, frame.rows[0].uploaded_bytes, frame.rows[0].fill_ms), (vec![], 0, 0.0));
    }
}

#[test]
fn a_lowered_budget_holds_on_the_next_frame_and_a_raised_one_brings_the_picture_back() {
    let (_bench, mut session) = open_slab();
    let before = session.main();
    let squeezed = session.set("device.budget", "8 KiB").frame();
    assert!(squeezed.rows[0].resident_bytes <= 8192 && squeezed.rows[0].strategy.starts_with("reduced"));
    assert!(
        of_kind(&squeezed.events, EventKind::Evict)
            .iter()
            .any(|event| event.set == "v/full" && event.reason.contains("fell to 8.0 KiB"))
    );
    assert!(of_kind(&squeezed.events, EventKind::Select)[0].reason.starts_with("full to reduced"));
    assert_alpha_everywhere(&session.picture("main").unwrap(), ALPHA);
    assert_eq!(session.set("device.budget", "null").main(), before);
}

#[test]
fn a_budget_below_the_coarsest_grid_gives_the_numbers_and_keeps_the_picture() {
    let (_bench, mut session) = open_slab();
    let before = session.main();
    assert_eq!(session.set("device.budget", "100 B").frame().rows[0].resident_bytes, 0);
    assert!(
        session.problems()[0].contains("needs 608 B, and the budget is 100 B"),
        "{:?}",
        session.problems()
    );
    assert_eq!(session.picture("main").unwrap(), before);
    session.set("device.budget", "1 MiB").frame();
    assert!(session.problems().is_empty());
}

#[test]
fn a_long_time_series_stays_within_the_budget_and_is_fetched_ahead() {
    let scene = "{device: {budget: 96 KiB}, volumes: {v: {generate: clouds, dims: [32, 32, 32], type: uint8, frames: 20}}, viewports: {main: {type: plain, size: [8, 8]}}}";
    let mut session = Bench::new().open(scene);
    let mut thrashing = Vec::new();
    for step in 0..45 {
        let frame = session.frame();
        let (row, provisions) = (&frame.rows[0], of_kind(&frame.events, EventKind::Provision));
        assert!(row.resident_bytes <= 96 << 10 && row.quality == Some(State::Lossless), "{row:?}");
        if step > 1 {
            assert_eq!(
                provisions.iter().map(|event| event.set.clone()).collect::<Vec<_>>(),
                [format!("v@{}/full", (step + 1) % 20)]
            );
        }
        thrashing.extend(of_kind(&frame.events, EventKind::Thrash).iter().map(|event| event.bytes));
        session.apply(&Command::Play(1)).unwrap();
    }
    assert_eq!(thrashing, [Some(20 * 32768)]);
}

#[test]
fn the_coarse_stand_ins_of_past_time_steps_are_evicted_too() {
    let scene = "{device: {budget: 96 KiB}, volumes: {v: {generate: clouds, dims: [32, 32, 32], type: uint8, frames: 20}}, viewports: {main: {params: {selection: phased}, size: [8, 8]}}}";
    let mut session = Bench::new().open(scene);
    let names = |session: &Session| Vec::from_iter(session.status().sets.into_iter().map(|set| set.name));
    session.frame();
    let of_first_step = names(&session);
    assert!(of_first_step.iter().any(|name| name.contains("reduced")), "{of_first_step:?}");
    for _ in 1..19 {
        session.apply(&Command::Play(1)).unwrap();
        let row = session.frame().rows.remove(0);
        assert!(row.resident_bytes <= 96 << 10 && row.shaded > Some(0), "{row:?}");
    }
    let left = names(&session);
    assert!(of_first_step.iter().all(|name| !left.contains(name)), "{left:?}");
}

#[test]
fn memory_returns_to_its_start_after_many_reloads_and_resizes() {
    let (bench, mut session) = open_slab();
    let bytes =
        |session: &mut Session| session.frame().rows.pop().map(|row| (row.resident_bytes, row.other_bytes));
    let start = bytes(&mut session);
    for turn in 1..=100 {
        let resized = SCENE
            .replace("[16, 16]", &format!("[{turn}, 9]"))
            .replace("v.npy}", &format!("v.npy, spacing: [1, 1, {turn}]}}"));
        session.replace(&bench.document(&resized).unwrap()).unwrap();
        session.frame();
    }
    session.replace(&bench.document(SCENE).unwrap()).unwrap();
    assert_eq!(bytes(&mut session), start);
}

#[test]
fn a_slice_larger_than_the_staging_buffer_goes_up_in_pieces() {
    let bench = Bench::new();
    // 16-bit voxels become floats on a device without optional features, which doubles them.
    bench.volume("v.npy", [2048, 2048, 3], |at| (at.y + at.z) as u16);
    let gpu = voxbench::gpu::GpuOptions { no_optional_features: true, ..Default::default() };
    let viewport = "{type: slice, size: [1, 1], camera: {position: [5, 1022, 9], target: [5, 1022, 2]}, transfer: {points: [{value: 0, color: [0, 0, 0], opacity: 1}, {value: 2048, opacity: 1}]}}";
    let mut session = bench.open_with(
        &format!("{{volumes: {{v: {{path: v.npy}}}}, viewports: {{main: {viewport}}}}}"),
        Options { gpu, ..Options::default() },
    );
    let row = session.frame().rows.remove(0);
    assert!(row.uploaded_bytes == 48 << 20 && row.other_bytes < 33 << 20, "{row:?}");
    assert_near(session.main().pixels[0][0], 0.5, 1e-4);
}

/// First asks for a texture that no device has room for, and can also draw on the host, or nothing.
struct Greedy;

struct Grey;

impl Driver for Grey {
    fn prepare(&mut self, view: &View) -> voxbench::Result<Update> {
        Ok(Update {
            picture: Some(vec![[0.5; 4]; view.size.element_product() as usize]),
            ..Update::default()
        })
    }

    fn finish(&mut self, _: &View, _: &[u32]) -> Outcome {
        Outcome::default()
    }
}

impl RenderType for Greedy {
    fn provide(&self, request: &Request) -> Vec<Strategy> {
        let fill = Fill::Driven { owner: request.view.name.into(), source: None };
        let huge = SetSpec::new(
            "huge".into(),
            UVec3::splat(request.view.profile.max_edge.min(4096)),
            TextureFormat::Rgba32Float,
            fill,
        );
        let modest = Grids { skipping: Skipping::None, gradients: false }.provide(request).remove(0);
        let greedy = Strategy { name: "greedy".into(), ..modest.clone() }.bind("huge", Role::Guide, huge);
        vec![greedy, modest, Strategy { driver: Some(Arc::new(|| Box::new(Grey))), ..Strategy::new("host") }]
    }

    fn select(&self, ready: &[Candidate], frame: &FrameRecord) -> Option<usize> {
        [Some(0), Some(ready.len() - 1), None][frame.get("seed").as_u64()? as usize]
    }
}

fn open_greedy() -> Session {
    let bench = slab();
    bench.write("plugins/greedy/plugin.yaml", "{version: 1, marches: true}");
    bench.write("plugins/greedy/main.wgsl", include_str!("../../plugins/dvr/main.wgsl"));
    let locations = Locations {
        plugin_folders: vec![bench.path("plugins")],
        compiled: vec![("greedy".into(), &Greedy)],
        ..Locations::default()
    };
    let mut session = bench.open_with(SCENE, Options { locations, ..Options::default() });
    session.set("viewports.main.type", "greedy");
    session
}

#[test]
fn a_real_allocation_failure_lowers_the_limit_and_the_frame_is_still_drawn() {
    let mut session = open_greedy();
    let frame = session.set("device.budget", "4 TiB").frame();
    assert!(
        of_kind(&frame.events, EventKind::Refuse)
            .iter()
            .any(|event| event.set == "huge" && event.reason.contains("out of memory")),
        "{:?}",
        frame.events
    );
    assert!(frame.rows[0].budget_bytes < 1 << 40 && frame.rows[0].strategy == "full");
    assert_alpha_everywhere(&session.picture("main").unwrap(), ALPHA);
}

#[test]
fn a_selection_may_answer_with_bindings_with_none_or_with_nothing() {
    let mut session = open_greedy();
    for (seed, strategy, alpha) in [("0", "full", ALPHA), ("1", "host", 0.5), ("2", "", 0.0)] {
        assert_eq!(session.set("viewports.main.params.seed", seed).frame().rows[0].strategy, strategy);
        assert_alpha_everywhere(&session.main(), alpha);
    }
}
