//! A plug-in named `mine` in a test's folder, and a small scene of it.

use voxbench::plugin::{Locations, Registry};
use voxbench::session::{Options, Session};

use crate::support::Bench;

pub const MANIFEST: &str = "version: 1\nmarches: true\n";
pub const MARCH: &str = include_str!("../../plugins/dvr/main.wgsl");

pub const SCENE: &str = "
volumes: {head: {generate: phantom, dims: [32, 32, 32]}}
viewports: {main: {type: mine, size: [24, 16], params: {lighting: false}}}";

/// A shader that gives every pixel the colour `expression`, with `declarations` before it.
pub fn flat(declarations: &str, expression: &str) -> String {
    format!(
        "#import voxbench::tiles::{{Invocation, is_drawn, pixel_of, report_work, store}}
#import params::params
{declarations}
@compute @workgroup_size(64)
fn main(at: Invocation) {{
    if is_drawn(pixel_of(at)) {{
        store(pixel_of(at), {expression}, 0.0);
    }}
    report_work(at);
}}"
    )
}

/// The shared march as the type `mine`, with these files added or replaced.
pub fn mine(files: &[(&str, &str)]) -> Bench {
    let bench = Bench::new();
    for (name, text) in [("plugin.yaml", MANIFEST), ("main.wgsl", MARCH)].iter().chain(files) {
        bench.save(name, text);
    }
    bench
}

impl Bench {
    /// Writes a file of `mine`.
    pub fn save(&self, name: &str, text: &str) {
        self.write(&format!("types/mine/{name}"), text);
    }

    pub fn options(&self) -> Options {
        let locations = Locations { plugin_folders: vec![self.path("types")], ..Locations::default() };
        Options { locations, ..Options::default() }
    }

    pub fn session(&self) -> Session {
        self.open_with(SCENE, self.options())
    }

    /// Why `mine` cannot be loaded.
    pub fn refusal(&self) -> String {
        let registry = Registry::load(&self.options().locations).unwrap();
        assert!(registry.get("dvr").is_ok(), "a broken type stops no other");
        registry.get("mine").err().expect("it is refused").to_string()
    }
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| text.contains(part)), "{parts:?} in {text}");
}
