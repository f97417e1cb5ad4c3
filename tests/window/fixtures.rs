//! A plug-in that paints one colour, small scenes, and a live session that tests can wait on.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::Serialize;
use voxbench::plugin::Locations;
use voxbench::scene::{Command, Document};
use voxbench::session::{DisplayPicture, Frame, Live, Options, Request, Snapshot};
use voxbench::strategy::EventKind;

use crate::support::Bench;

pub const FLAT_MAIN: &str = "\
#import voxbench::tiles::{Invocation, is_drawn, pixel_of, report_work, store}
#import flat::tint::tint

@compute @workgroup_size(64)
fn main(at: Invocation) {
    let pixel = pixel_of(at);
    if is_drawn(pixel) {
        store(pixel, tint(), 1.0);
    }
    report_work(at);
}
";

/// The include that makes the type `flat` paint a colour.
pub fn tint([red, green, blue]: [u8; 3]) -> String {
    format!("fn tint() -> vec4f {{\n    return vec4f({red}.0, {green}.0, {blue}.0, 255.0) / 255.0;\n}}\n")
}

/// Writes the type `flat` into the folder `plugins`, and options that find it.
pub fn flat_plugin(bench: &Bench, color: [u8; 3]) -> Options {
    bench.write("plugins/flat/plugin.yaml", "version: 1\n");
    bench.write("plugins/flat/main.wgsl", FLAT_MAIN);
    bench.write("plugins/flat/tint.wgsl", tint(color));
    let locations = Locations { plugin_folders: vec![bench.path("plugins")], ..Locations::default() };
    Options { locations, ..Options::default() }
}

/// Writes `scene.yaml`: a small head in the viewport `main`, whose further keys are on line 5.
pub fn scene(bench: &Bench, keys: &str) -> PathBuf {
    bench.write("scene.yaml", scene_text(keys))
}

pub fn scene_text(keys: &str) -> String {
    let volumes = "volumes: {head: {generate: phantom, dims: [32, 32, 32], frames: 3}}";
    format!("{volumes}\nviewports:\n  main:\n    size: [48, 48]\n    {keys}\n")
}

/// Polls until something holds. The limit only keeps a failing test from hanging.
pub fn eventually(mut holds: impl FnMut() -> bool) -> bool {
    let start = Instant::now();
    while start.elapsed() < Duration::from_secs(90) {
        if holds() {
            return true;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    false
}

/// A live session with everything that it has published.
pub struct Watched {
    pub live: Live,
    pub snapshot: Snapshot,
    pub frames: Vec<Frame>,
    pub pictures: HashMap<String, DisplayPicture>,
    pub errors: Vec<String>,
    pub notes: Vec<String>,
}

impl Watched {
    pub fn start(path: &Path, options: Options) -> Self {
        let (live, snapshot) =
            Live::start(Document::open(path).unwrap().for_window(), options, || ()).unwrap();
        let mut watched =
            Self { live, snapshot, frames: vec![], pictures: HashMap::new(), errors: vec![], notes: vec![] };
        watched.settle();
        watched
    }

    pub fn receive(&mut self) {
        let updates = self.live.take_updates();
        updates.snapshot.into_iter().for_each(|snapshot| self.snapshot = snapshot);
        self.frames.extend(updates.frames);
        self.notes.extend(updates.notes);
        self.pictures.extend(updates.pictures);
        self.errors.extend(updates.errors.iter().map(ToString::to_string));
    }

    /// Waits until the session is at rest in a state in which something holds.
    #[track_caller]
    pub fn until(&mut self, holds: impl Fn(&Self) -> bool) {
        let reached = eventually(|| {
            self.receive();
            self.live.is_settled(&self.snapshot) && holds(self)
        });
        assert!(reached, "errors: {:?}; problems: {}", self.errors, self.problems());
    }

    #[track_caller]
    pub fn settle(&mut self) {
        self.until(|_| true);
    }

    pub fn set(&mut self, key: &str, value: impl Serialize) -> &mut Self {
        self.send(Request::Apply(Command::set(key, value)))
    }

    pub fn send(&mut self, request: Request) -> &mut Self {
        self.live.send(request);
        self
    }

    /// Everything that is wrong now.
    pub fn problems(&self) -> String {
        let stale = self.snapshot.stale.iter().map(ToString::to_string);
        stale.chain(self.snapshot.status.problems.iter().cloned()).collect::<Vec<_>>().join("\n")
    }

    pub fn picture(&self) -> DisplayPicture {
        self.pictures["main"].clone()
    }

    /// Whether all of `main` has one colour.
    pub fn shows(&self, [red, green, blue]: [u8; 3]) -> bool {
        self.pictures["main"].pixels.iter().all(|pixel| *pixel == [red, green, blue, 255])
    }

    pub fn count(&self, kind: EventKind) -> usize {
        self.frames.iter().flat_map(|frame| &frame.events).filter(|event| event.kind == kind).count()
    }
}
