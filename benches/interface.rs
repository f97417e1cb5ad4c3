//! What the interface costs the host in a frame, with a full history: building the widgets and tessellating them.
//! The history is made up, and grows by a frame in each timed one.

use std::time::{Duration, Instant};

use anyhow::Result;
use clap::Parser;
use eframe::App;
use eframe::egui::{
    Event, Modifiers, MouseWheelSource, MouseWheelUnit, RawInput, Rect, Role, TouchPhase, pos2, vec2,
};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use voxbench::measure::Distribution;
use voxbench::scene::Document;
use voxbench::session::{Frame, Options, Row};
use voxbench::strategy::{self, EventKind};
use voxbench::ui::Window;

const SCENE: &str =
    "volumes: {head: {generate: phantom, dims: [32, 32, 32]}}\nviewports: {left: {}, right: {}}\n";
const VIEWPORTS: [&str; 2] = ["left", "right"];
/// One of the resident sets is replaced this often.
const FRAMES_PER_EVICTION: u64 = 50;
const RESIDENT_SETS: u64 = 6;

#[derive(Parser)]
struct Arguments {
    /// Frames of history.
    #[arg(long, default_value_t = 100_000)]
    history: u64,
    /// Timed frames of each case.
    #[arg(long, default_value_t = 500)]
    frames: u32,
    /// Passed by `cargo bench`.
    #[arg(long, hide = true)]
    bench: bool,
}

fn made_up(index: u64) -> Frame {
    let mut random = fastrand::Rng::with_seed(index);
    let row = |viewport: &str| Row {
        viewport: viewport.into(),
        strategy: "full".into(),
        gpu_ms: 10.0 + 5.0 * random.f64(),
        wall_ms: 16.0 + random.f64(),
        fill_ms: random.f64(),
        probe_ms: 0.3,
        predicted_ms: Some(12.0 + random.f64()),
        predicted_sigma_ms: Some(1.0),
        target_ms: Some(16.0),
        resident_bytes: RESIDENT_SETS << 20,
        budget_bytes: 8 << 20,
        ..Row::default()
    };
    let event = |kind, texture: u64| strategy::Event {
        frame: index,
        set: format!("set {}", texture % (2 * RESIDENT_SETS)),
        bytes: Some(1 << 20),
        texture: Some(texture),
        ..strategy::Event::new(kind, VIEWPORTS[texture as usize % 2], "made up")
    };
    let newest = index.is_multiple_of(FRAMES_PER_EVICTION).then_some(index / FRAMES_PER_EVICTION);
    let evicted =
        newest.and_then(|newest| newest.checked_sub(RESIDENT_SETS)).map(|it| event(EventKind::Evict, it));
    let events = evicted.into_iter().chain(newest.map(|it| event(EventKind::Provision, it))).collect();
    Frame { index, rows: VIEWPORTS.map(row).into(), events }
}

fn settle(harness: &mut Harness<Window>) {
    harness.run_steps(5);
    while !harness.state().is_settled() {
        std::thread::sleep(Duration::from_millis(20));
        harness.run_steps(3);
    }
}

/// Without the tree for screen readers, which a window builds only while one listens.
fn time(harness: &mut Harness<Window>, case: &str, next: &mut u64, frames: u32) {
    let (context, mut host) = (harness.ctx.clone(), eframe::Frame::_new_kittest());
    let screen_rect = Some(Rect::from_min_size(pos2(0.0, 0.0), context.content_rect().size()));
    context.disable_accesskit();
    let one = |_| {
        let (frame, window, start) = (made_up(*next), harness.state_mut(), Instant::now());
        *next += 1;
        window.record(&frame);
        let mut output = context.run_ui(RawInput { screen_rect, ..RawInput::default() }, |ui| {
            window.logic(&context, &mut host);
            window.ui(ui, &mut host);
        });
        std::hint::black_box(context.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point));
        output.drop_without_applying_deltas();
        start.elapsed().as_secs_f64() * 1e3
    };
    if let Some(Distribution { mean, p50, p99, max, .. }) = Distribution::of((0..frames).map(one).collect()) {
        println!("| {case} | {mean:.2} | {p50:.2} | {p99:.2} | {max:.2} |");
    }
    context.enable_accesskit();
}

fn main() -> Result<()> {
    let Arguments { history, frames, .. } = Arguments::parse();
    let folder = tempfile::tempdir()?;
    let scene = folder.path().join("scene.yaml");
    std::fs::write(&scene, SCENE)?;
    let document = Document::open(&scene)?;
    let harness = &mut Harness::builder().with_size([1280.0, 720.0]).build_eframe(|creation| {
        Window::new(document, Options::default(), &creation.egui_ctx).expect("the scene opens")
    });
    settle(harness);
    (0..history).for_each(|index| harness.state_mut().record(&made_up(index)));
    let mut next = history;
    println!("| {history} frames of two viewports, ms | mean | p50 | p99 | max |\n|---|---|---|---|---|");
    time(harness, "four plots, the newest 300 frames", &mut next, frames);

    harness.hover_at(harness.get_by_label("Lanes of texture sets").rect().center());
    let (unit, phase, modifiers) = (MouseWheelUnit::Point, TouchPhase::Move, Modifiers::NONE);
    harness.event(Event::MouseWheel {
        unit,
        delta: vec2(0.0, -5000.0),
        phase,
        source: MouseWheelSource::Trackpad,
        modifiers,
    });
    harness.run_steps(30);
    harness.remove_cursor();
    settle(harness);
    time(harness, "four plots, all frames", &mut next, frames);
    for tile in ["Time by pass", "Forecast", "Transfer function", "Percentiles"] {
        harness.get_by_role_and_label(Role::Button, tile).click();
        settle(harness);
        time(harness, tile, &mut next, frames);
    }
    harness.step();
    let covered = harness.get_by_label_contains("over frames").value().unwrap_or_default();
    println!("\nThe table of percentiles says: {covered}");
    Ok(())
}
