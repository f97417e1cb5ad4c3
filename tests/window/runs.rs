//! A finished run in the window.

use eframe::egui::{Key, Role};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use voxbench::measure::{Method, Replay, RunFolder, StoredRun};
use voxbench::session::Options;
use voxbench::ui::RunWindow;

use crate::fixtures::{eventually, scene};
use crate::support::Bench;
use crate::user::User;

/// A slab whose optical depth is 1 on frames 0 and 1, 2 on frames 2 and 3, and 4 after.
const SCENE: &str = "
volumes: {slab: {path: slab.npy}}
viewports:
  main:
    size: [12, 8]
    camera: {position: [15.5, -50, 15.5], target: [15.5, 15.5, 15.5], height: 10}
    transfer: {unit: 32, points: [{value: 0, color: [1, 0, 0], opacity: 0.6321206}]}
    params: {step: 0.5, lighting: false}
timeline:
  frames: 7
  events: [{at: 2, set: {viewports.main.transfer.unit: 16}}, {at: 4, set: {viewports.main.transfer.unit: 8}}]
";

fn replayed(pictures: bool) -> Bench {
    let bench = Bench::new();
    bench.volume("slab.npy", [32; 3], |_| 100_u8);
    let replay = Replay::open(&bench.document(SCENE).unwrap(), Options::default()).unwrap();
    let folder = RunFolder::new(&bench.path("run"), false).unwrap();
    replay.with(Method { pictures, ..Method::default() }).run(&folder, None, |_| ()).unwrap();
    bench
}

struct Viewer(Harness<'static, RunWindow>);

impl Viewer {
    fn opens(bench: &Bench) -> Self {
        let run = StoredRun::open(&bench.path("run")).unwrap();
        let document = run.document().unwrap();
        let harness = (Harness::builder().with_size([900.0, 700.0])).build_eframe(|creation| {
            RunWindow::new(run, document, Options::default(), &creation.egui_ctx).unwrap()
        });
        Self(harness)
    }

    /// Waits for the chosen frame. Returns its number and the alpha of its picture, if it has one.
    fn finds(&mut self) -> (u32, Option<u8>) {
        assert!(eventually(|| {
            self.0.run_steps(3);
            self.0.state().settled().is_some()
        }));
        self.0.run_steps(1);
        let (frame, mut pictures) = self.0.state().settled().unwrap();
        (frame, pictures.next().map(|(_, image)| image.pixels[0].a()))
    }

    #[track_caller]
    fn is_at(&mut self, frame: u32) {
        let alpha = 1.0 - (-f64::from(1 << (frame / 2).min(2))).exp();
        assert_eq!(self.finds(), (frame, Some((255.0 * alpha).round() as u8)));
    }

    fn clicks(&mut self, label: &str) -> &mut Self {
        self.0.get_by_label(label).click();
        self
    }

    fn sees(&self, text: &str) -> bool {
        self.0.query_all_by_label_contains(text).next().is_some()
    }
}

#[test]
fn every_control_leads_to_its_frames_picture_and_recorded_time() {
    let bench = replayed(false);
    let mut viewer = Viewer::opens(&bench);
    viewer.is_at(0);
    assert!(viewer.sees("provision · slab/full") && !viewer.sees("Warning"));
    for (control, frame) in
        [("Last", 6), ("Previous event", 4), ("Previous", 3), ("First", 0), ("Next", 1), ("Next event", 2)]
    {
        viewer.clicks(control).is_at(frame);
    }
    viewer.clicks("Play").is_at(6);
    viewer.0.key_press(Key::ArrowLeft);
    viewer.is_at(5);
    viewer.clicks("GPU time of all frames").is_at(3);
    let stored = StoredRun::open(&bench.path("run")).unwrap().frames().unwrap().nth(3).unwrap().unwrap();
    assert!(viewer.sees(&format!("{:.2} ms", stored.rows[0].gpu_ms)) && viewer.sees("No events"));
    viewer.0.get_by_role_and_label(Role::SpinButton, "Frame").focus();
    viewer.0.run_steps(2);
    viewer.0.key_press(Key::ArrowUp);
    viewer.is_at(4);
}

#[test]
fn changed_or_missing_data_is_said_and_stored_pictures_need_none() {
    let bench = replayed(false);
    bench.volume("slab.npy", [32; 3], |_| 101_u8);
    let mut viewer = Viewer::opens(&bench);
    viewer.is_at(0);
    assert!(viewer.sees("`slab` (time step 0) no longer matches"));

    std::fs::remove_file(bench.path("slab.npy")).unwrap();
    let mut viewer = Viewer::opens(&bench);
    assert_eq!(viewer.finds(), (0, None));
    assert!(viewer.sees("its scene no longer opens") && viewer.sees("GPU time"));

    let bench = replayed(true);
    std::fs::remove_file(bench.path("slab.npy")).unwrap();
    Viewer::opens(&bench).clicks("Last").is_at(6);
}

#[test]
fn a_run_opens_over_a_scene_which_keeps_its_edits() {
    let bench = replayed(false);
    let mut user = User::opens(&scene(&bench, ""), Options::default());
    user.chooses("Controller", "last-frame").clicks("Open…");
    user.enters(Role::TextInput, "Path", bench.path("run").to_str().unwrap());
    assert!(eventually(|| user.waits().sees("12 × 8")));
    assert!(user.clicks("Back to scene.yaml").0.state().snapshot().editing.unsaved);
    assert!(!user.chooses("Controller", "fixed").sees("12 × 8"));
}
