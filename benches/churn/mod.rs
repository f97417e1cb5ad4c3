//! Seeded random use of a live session, and readings of the memory that it holds.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};
use voxbench::files::write_atomically;
use voxbench::plugin::Locations;
use voxbench::scene::{Command, Document};
use voxbench::session::{Choice, Live, Options, Request, Snapshot};

#[global_allocator]
static HEAP: cap::Cap<mimalloc::MiMalloc> = cap::Cap::new(mimalloc::MiMalloc, usize::MAX);

/// It only keeps a failure from hanging.
const PATIENCE: Duration = Duration::from_secs(300);
const VOLUMES: u32 = 4;
const TINT: &str = "flat/tint.wgsl";
/// A type that paints one colour, and so compiles quickly. Each of its `form`s is another pipeline.
const FLAT: &str = "\
#import voxbench::tiles::{Invocation, is_drawn, pixel_of, report_work, store}
#import flat::tint::red

@compute @workgroup_size(64)
fn main(at: Invocation) {
    if is_drawn(pixel_of(at)) {
        store(pixel_of(at), vec4f(red() / 255.0, 0.0, 0.0, 1.0), 1.0);
    }
    report_work(at);
}
";
pub const FORMS: u32 = 200;

/// What a session holds.
#[derive(Clone, Debug)]
pub struct Reading {
    /// The bytes that Rust code has allocated and not freed, in the whole process.
    pub heap: usize,
    /// The bytes of the texture sets in the ledger.
    pub sets: u64,
    /// wgpu's counts of the devices, textures, texture views, buffers and bind groups.
    pub objects: [usize; 5],
    /// Its count of pipelines, which are kept for later use.
    pub pipelines: usize,
}

pub struct Churn {
    live: Live,
    pub snapshot: Snapshot,
    woken: Receiver<()>,
    instance: wgpu::Instance,
    /// Decides what is done.
    pub random: fastrand::Rng,
    /// The red of the viewport `flat`.
    red: u8,
    /// The number of the last save, which makes each text a new one.
    saves: u32,
    /// How many frames have been drawn.
    pub frames: usize,
    /// How often each thing was done.
    pub actions: BTreeMap<&'static str, u32>,
    folder: tempfile::TempDir,
}

/// The last viewport has a new name in each save.
fn scene_text(save: u32, volume: u32, threshold: u8) -> String {
    let points = json!([{"value": threshold, "opacity": 0}, {"value": 255, "opacity": 0.5}]);
    format!(
        "volumes: {{data: {{path: {volume}.nrrd}}}}\nviewports:\n  \
         main: {{size: [16, 16], transfer: {{points: {points}}}}}\n  \
         flat: {{type: flat, size: [8, 8]}}\n  extra{save}: {{type: flat, size: [8, 8]}}\n"
    )
}

fn tint_text(red: impl std::fmt::Display) -> String {
    format!("fn red() -> f32 {{ return f32({red}); }}\n")
}

impl Churn {
    /// Writes a scene with its volumes and a render type, and waits for its first pictures.
    pub fn start(seed: u64) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let write = |name: &str, content: &[u8]| std::fs::write(folder.path().join(name), content).unwrap();
        for volume in 0..VOLUMES {
            let edge = 14 + 2 * volume;
            let header = format!(
                "NRRD0004\ntype: uint8\ndimension: 3\nsizes: {edge} {edge} {edge}\nencoding: raw\n\n"
            );
            let voxels = (0..edge.pow(3)).map(|index| (index % 251) as u8);
            write(&format!("{volume}.nrrd"), &Vec::from_iter(header.bytes().chain(voxels)));
        }
        std::fs::create_dir(folder.path().join("flat")).unwrap();
        let forms: Vec<_> = (0..FORMS).map(|form| format!("f{form}")).collect();
        let form = json!({"type": "choice", "default": "f0", "options": forms});
        write("flat/plugin.yaml", json!({"version": 1, "params": {"form": form}}).to_string().as_bytes());
        write("flat/main.wgsl", FLAT.as_bytes());
        write(TINT, tint_text(0).as_bytes());
        write("a.yaml", scene_text(0, 0, 40).as_bytes());

        let (instance, (wake, woken)) = (voxbench::gpu::new_instance(), channel());
        let locations =
            Locations { plugin_folders: vec![folder.path().join("flat")], ..Locations::default() };
        let mut options = Options { locations, ..Options::default() };
        options.gpu.instance = Some(instance.clone());
        let document = Document::read(&folder.path().join("a.yaml")).unwrap();
        let (live, snapshot) = Live::start(document, options, move || _ = wake.send(())).unwrap();
        let (random, actions) = (fastrand::Rng::with_seed(seed), BTreeMap::new());
        let mut churn =
            Self { live, snapshot, woken, instance, random, red: 0, saves: 0, frames: 0, actions, folder };
        churn.until(|_| true);
        churn
    }

    /// Waits until the session is at rest in a state in which something holds.
    fn until(&mut self, holds: impl Fn(&Self) -> bool) {
        while !(self.live.is_settled(&self.snapshot) && holds(self)) {
            let woken = self.woken.recv_timeout(PATIENCE);
            assert!(
                woken.is_ok(),
                "no answer; {:?}; {:?}",
                self.snapshot.stale,
                self.snapshot.status.problems
            );
            let updates = self.live.take_updates();
            assert_eq!(updates.errors, []);
            self.frames += updates.frames.iter().filter(|frame| !frame.rows.is_empty()).count();
            self.red = updates.pictures.get("flat").map_or(self.red, |picture| picture.pixels[0][0]);
            updates.snapshot.into_iter().for_each(|snapshot| self.snapshot = snapshot);
        }
    }

    fn ask(&mut self, request: Request) {
        self.live.send(request);
        self.until(|_| true);
    }

    fn set(&mut self, key: &str, value: Value) {
        self.ask(Request::Apply(Command::set(key, value)));
    }

    fn write(&self, name: impl Into<PathBuf>, text: &str) -> PathBuf {
        let path = self.folder.path().join(name.into());
        write_atomically(&path, text.as_bytes()).unwrap();
        path
    }

    fn save_shader(&mut self) {
        let red = self.red.wrapping_add(1);
        self.write(TINT, &tint_text(red));
        self.until(|churn| churn.red == red);
    }

    fn save_broken_shader(&mut self) {
        self.saves += 1;
        let unknown = format!("unknown{}x", self.saves);
        self.write(TINT, &tint_text(&unknown));
        self.until(|churn| churn.snapshot.status.problems.iter().any(|problem| problem.contains(&unknown)));
    }

    fn next_scene(&mut self, volume: u32, threshold: u8) -> String {
        self.saves += 1;
        scene_text(self.saves, volume, threshold)
    }

    fn save_scene(&mut self, text: &str, choice: Choice) {
        self.write(self.snapshot.document.path(), text);
        self.until(|churn| churn.snapshot.editing.conflict || churn.snapshot.on_disk.text() == text);
        if self.snapshot.editing.conflict {
            self.ask(Request::Resolve(choice));
        }
    }

    fn open(&mut self, text: &str) {
        let other = if self.snapshot.document.path().ends_with("a.yaml") { "b.yaml" } else { "a.yaml" };
        self.ask(Request::Open(self.write(other, text)));
    }

    /// Makes the viewport `flat` need another pipeline.
    pub fn take_form(&mut self, form: u32) {
        self.set("viewports.flat.params.form", json!(format!("f{form}")));
    }

    /// Does one random thing. Opening a scene starts a new session, which would hide what the old one has gathered.
    pub fn act(&mut self, may_open: bool) {
        let (volume, threshold) = (self.random.u32(..VOLUMES), self.random.u8(..200));
        let action = match self.random.u32(..1000) {
            0..4 if may_open => {
                let text = self.next_scene(volume, threshold);
                self.open(&text);
                "scenes opened"
            }
            0..20 => {
                self.save_shader();
                "shader saves"
            }
            20..35 => {
                self.save_broken_shader();
                "broken shader saves"
            }
            35..70 => {
                let choice = self.random.choice([Choice::File, Choice::Edits, Choice::Both]).unwrap();
                let text = self.next_scene(volume, threshold);
                self.save_scene(&text, choice);
                "scene saves"
            }
            70..80 => {
                self.write(self.snapshot.document.path(), "viewports: [");
                self.until(|churn| churn.snapshot.stale.is_some());
                "broken scene saves"
            }
            80..100 => {
                let form = self.random.u32(..FORMS);
                self.take_form(form);
                "shader variants"
            }
            100..300 => {
                self.set("volumes.data.path", json!(format!("{volume}.nrrd")));
                "volume files"
            }
            300..600 => {
                let budget = self.random.u32(2..64);
                self.set("device.budget", json!(format!("{budget} KiB")));
                "budgets"
            }
            _ => {
                let viewport = self.random.choice(["main", "flat"]).unwrap();
                let size = [(); 2].map(|()| self.random.u32(1..32));
                self.set(&format!("viewports.{viewport}.size"), json!(size));
                "resizes"
            }
        };
        *self.actions.entry(action).or_default() += 1;
    }

    /// Brings back the first scene, in the session that is running.
    pub fn go_back(&mut self) {
        self.save_shader();
        // Sets that nobody claims stay within the budget until their volume is closed.
        self.set("volumes.data.path", json!("1.nrrd"));
        let text = self.next_scene(0, 40);
        self.save_scene(&text, Choice::File);
        self.set("viewports.main.size", json!([16, 16]));
        self.set("viewports.flat.size", json!([8, 8]));
    }

    /// Opens the first scene anew, which also ends the undo history and the list of saves.
    pub fn open_first(&mut self) {
        self.open(&scene_text(0, 0, 40));
    }

    pub fn read(&self) -> Reading {
        let hub = self.instance.generate_report().expect("the backend is native").hub;
        let objects = [hub.devices, hub.textures, hub.texture_views, hub.buffers, hub.bind_groups];
        Reading {
            heap: HEAP.allocated(),
            sets: self.snapshot.status.sets.iter().map(|set| set.bytes).sum(),
            objects: objects.map(|kind| kind.num_allocated),
            pipelines: hub.compute_pipelines.num_allocated,
        }
    }
}
