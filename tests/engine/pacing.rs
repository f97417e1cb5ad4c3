//! Forecasts and controllers, on a simulated clock.

use voxbench::gpu::GpuOptions;
use voxbench::pacing::{
    Change, Clock, Controller, Drawn, Forecaster, Goal, Paced, Part, Parts, Predictors, Rig, Setting,
    Steering, Timing, Work,
};
use voxbench::scene::{Adapt, Command};
use voxbench::session::{Draw, Need, Options};
use voxbench::strategy::State;

use crate::support::{Bench, Drive};

const TARGET_MS: f64 = 16.0;
const PROBE_SHARE: f64 = 1.0 / 32.0;

/// A GPU whose time is linear in its work, with costs that are not the model's prior.
struct Simulated {
    /// Samples per ray at full quality, and the share of them that is shaded.
    view: (f64, f64),
    clock: Clock,
    noise: fastrand::Rng,
}

impl Rig for Simulated {
    fn probe_share(&mut self, _: Setting) -> Option<f64> {
        Some(PROBE_SHARE)
    }

    fn draw(&mut self, setting: Setting, part: Part, _: Option<f64>) -> voxbench::Result<Drawn> {
        let rays = 1e6 * setting.scale.powi(2);
        let samples = rays * self.view.0 / setting.step_factor;
        let shaded = samples * self.view.1;
        let whole = Work { rays, samples, shaded, skips: 0.0, longest: (samples + shaded) / 50.0 };
        let share = [(Part::Probe, PROBE_SHARE), (Part::Rest, 1.0 - PROBE_SHARE)]
            .iter()
            .find(|(known, _)| *known == part)
            .map_or(1.0, |known| known.1);
        let ms = (0.02 + share * (rays * 2e-7 + samples * 5e-8 + shaded * 1e-7))
            * (0.99 + 0.02 * self.noise.f64());
        let timing =
            Timing { ms: if self.clock == Clock::WallFallback { 1e3 } else { ms }, clock: self.clock };
        Ok(Drawn {
            probe: whole * PROBE_SHARE,
            rest: whole * if part == Part::Probe { 0.0 } else { 1.0 - PROBE_SHARE },
            timing,
            submissions: 1,
        })
    }
}

struct Run {
    rig: Simulated,
    predictors: Predictors,
    controller: Box<dyn Controller>,
    adapt: Adapt,
}

impl Run {
    fn new(name: &str, adapt: Adapt) -> Self {
        let rig =
            Simulated { view: (0.0, 0.0), clock: Clock::Timestamps, noise: fastrand::Rng::with_seed(1) };
        let (parts, mut predictors) = (Parts::default(), Predictors::default());
        predictors.keep(&["last-frame"], &parts);
        Self { rig, predictors, controller: parts.controllers[name](), adapt }
    }

    fn frame(&mut self, view: (f64, f64)) -> Paced {
        self.predictors.counted.expect(if view.1 == self.rig.view.1 {
            Change::Gradual
        } else {
            Change::Jump
        });
        self.rig.view = view;
        let watched = &["last-frame".into()];
        let goal = Goal {
            target_ms: TARGET_MS,
            trade: self.controller.trade(self.adapt),
            predictor: self.controller.predictor(),
            watched,
        };
        Steering::new(&mut self.rig, &mut self.predictors, goal, Timing::ZERO)
            .finish(Some(self.controller.as_mut()))
            .unwrap()
    }

    /// An orbit with a jump every 20 frames, after 10 frames of learning.
    fn recording(&mut self) -> Vec<Paced> {
        let views = [(600.0, 0.5), (100.0, 0.1), (1500.0, 0.9), (400.0, 0.3), (2000.0, 0.6)];
        let view = |frame: usize| {
            (views[frame / 20].0 * (1.0 + 0.2 * (frame as f64 / 5.0).sin()), views[frame / 20].1)
        };
        (0..100).map(|frame| self.frame(view(frame))).collect::<Vec<_>>().split_off(10)
    }
}

fn worst_ms(frames: &[Paced]) -> f64 {
    frames.iter().map(|frame| frame.timing.ms).fold(0.0, f64::max)
}

#[test]
fn the_forecast_follows_jumps_on_the_frame_where_they_happen() {
    for frame in Run::new("fixed", Adapt::Both).recording() {
        assert_eq!(frame.setting, Setting::FULL);
        assert!((frame.forecast.unwrap().ms / frame.timing.ms - 1.0).abs() < 0.25, "{frame:?}");
    }
}

#[test]
fn the_predictive_controller_holds_the_target_through_jumps_where_last_frame_does_not() {
    for adapt in [Adapt::Step, Adapt::Scale, Adapt::Both] {
        let frames = Run::new("predictive", adapt).recording();
        assert!(
            frames.iter().filter(|frame| !frame.unreachable).all(|frame| frame.timing.ms < 1.25 * TARGET_MS),
            "{adapt:?}: {}",
            worst_ms(&frames)
        );
        let adapted: Vec<_> = frames.iter().filter(|frame| frame.setting != Setting::FULL).collect();
        assert!(
            adapted.iter().map(|frame| frame.timing.ms).sum::<f64>() > 0.9 * TARGET_MS * adapted.len() as f64,
            "it uses the time that it has"
        );
        assert!(
            frames[15..30].iter().all(|frame| frame.setting == Setting::FULL),
            "a cheap view is drawn in full"
        );
        assert!(adapted.iter().all(|frame| (adapt != Adapt::Step || frame.setting.scale == 1.0)
            && (adapt != Adapt::Scale || frame.setting.step_factor == 1.0)));
        assert!(worst_ms(&Run::new("last-frame", adapt).recording()) > 5.0 * TARGET_MS);
    }
}

#[test]
fn a_probe_that_meets_what_the_last_one_missed_does_not_multiply_the_forecast() {
    let work = |rays, samples| Work { rays, samples, ..Work::default() };
    let drawn = |probe: Work, rest: Work| {
        let ms = (probe.rays + rest.rays) * 1e-5 + (probe.samples + rest.samples) * 1e-4;
        Drawn { probe, rest, timing: Timing { ms, clock: Clock::Timestamps }, submissions: 1 }
    };
    let (mut forecaster, frame) = (Forecaster::default(), drawn(work(256.0, 0.0), work(7936.0, 64e4)));
    forecaster.observe(Setting::FULL, Part::All, &frame, Some(PROBE_SHARE));
    forecaster.expect(Change::Gradual);
    forecaster.observe(
        Setting::FULL,
        Part::Probe,
        &drawn(work(256.0, 2e4), Work::default()),
        Some(PROBE_SHARE),
    );
    let forecast = forecaster.forecast(Setting::FULL, 1.0).unwrap();
    assert!((forecast.ms / frame.timing.ms - 1.0).abs() < 0.05, "{forecast:?}");
    assert!(!forecaster.could_use_probe());
}

#[test]
fn a_target_out_of_reach_is_reported_and_the_frame_is_drawn() {
    let mut run = Run::new("predictive", Adapt::Step);
    let frame = (0..5).map(|_| run.frame((1e5, 0.5))).last().unwrap();
    assert!(frame.unreachable && frame.setting.step_factor == 16.0);
}

#[test]
fn zero_reversed_and_missing_timestamps_fall_back_to_a_named_clock() {
    for stamps in [Some([0, 0]), Some([10, 5]), None] {
        assert_eq!(Timing::from_stamps(stamps, 1.0, 7.0), Timing { ms: 7.0, clock: Clock::WallFallback });
    }
    assert_eq!(
        Timing::from_stamps(Some([5, 1_000_005]), 2.0, 7.0),
        Timing { ms: 2.0, clock: Clock::Timestamps }
    );
}

#[test]
fn invalid_times_train_neither_the_model_nor_a_controller() {
    for name in ["predictive", "last-frame"] {
        let mut run = Run::new(name, Adapt::Both);
        (0..10).for_each(|_| _ = run.frame((100.0, 0.1)));
        run.rig.clock = Clock::WallFallback;
        (0..10).for_each(|_| _ = run.frame((100.0, 0.1)));
        run.rig.clock = Clock::Timestamps;
        let frame = run.frame((100.0, 0.1));
        assert!(
            frame.setting == Setting::FULL
                && (frame.forecast.unwrap().ms / frame.timing.ms - 1.0).abs() < 0.1,
            "{name}: {frame:?}"
        );
    }
}

#[test]
fn a_hurried_picture_says_so_and_settles_on_the_fixed_quality_one() {
    let scene =
        "{volumes: {v: {generate: phantom, dims: [24, 24, 24]}}, viewports: {main: {size: [128, 128]}}}";
    let mut session = Bench::new().open(scene);
    session.apply(&Command::Orbit(20.0)).unwrap();
    let fixed = session.main();
    let row = session
        .set("viewports.main.pacing", "{controller: predictive, target: 0.001 us}")
        .frame()
        .rows
        .remove(0);
    assert_eq!(
        (row.quality, row.step, row.scale, session.need()),
        (Some(State::Reduced), Some(10.0), Some(0.125), Need::Refine)
    );
    assert!(
        row.predicted_ms.is_some()
            && session.status().viewports["main"].notes[0].contains("misses the target")
    );
    assert_eq!(session.draw(Draw::Refine).unwrap().rows[0].quality, Some(State::Lossless));
    assert_eq!((session.picture("main").unwrap(), session.need()), (fixed, Need::Nothing));
}

#[test]
fn waiting_between_frames_is_recorded_apart_from_their_time() {
    let (_bench, mut session) = crate::slab::open_slab();
    session.frame();
    let start = std::time::Instant::now();
    std::thread::sleep(std::time::Duration::from_millis(16));
    let row = session.frame().rows.remove(0);
    assert!(
        row.wait_ms >= 16.0
            && row.gpu_ms <= row.wall_ms
            && row.wall_ms <= start.elapsed().as_secs_f64() * 1e3 - 16.0,
        "{row:?}"
    );
}

#[test]
fn a_device_without_timestamps_is_timed_by_the_host_and_says_so() {
    let gpu = GpuOptions { no_optional_features: true, ..GpuOptions::default() };
    let mut session =
        crate::slab::slab().open_with(crate::slab::SCENE, Options { gpu, ..Options::default() });
    let row = session.frame().rows.remove(0);
    assert!(row.clock == Clock::Wall && row.gpu_ms > 0.0, "{row:?}");
}

#[test]
fn two_pass_never_overshoots_a_gradual_change_and_pays_in_quality() {
    let [two_pass, predictive] = ["two-pass", "predictive"].map(|name| {
        let mut run = Run::new(name, Adapt::Both);
        (0..20).map(|frame| run.frame((600.0 + f64::from(frame), 0.5))).last().unwrap()
    });
    assert!((0.9..1.02).contains(&(two_pass.timing.ms / TARGET_MS)), "{two_pass:?}");
    // The first pass takes a quarter of the second's time, so the second gets four fifths of the target.
    assert!(
        (1.2..1.35).contains(&(two_pass.setting.coarseness() / predictive.setting.coarseness())),
        "{two_pass:?} {predictive:?}"
    );
}
