//! Runs the program in a test's folder, and reads the files that it writes.

use std::collections::HashMap;
use std::fs::File;
use std::io::BufReader;
use std::process::Command;

use serde_json::Value;

use crate::support::Bench;

/// A red cube of optical depth 1 that fills the picture, so that alpha is 1 - 1/e.
pub const SLAB: &str = "\
volumes:
  slab: {path: slab.npy}
viewports:
  main:
    type: dvr
    size: [12, 8]
    camera: {position: [15.5, -50, 15.5], target: [15.5, 15.5, 15.5], height: 10}
    transfer: {unit: 32, points: [{value: 0, color: [1, 0, 0], opacity: 0.6321206}]}
    params: {step: 0.5, lighting: false}
";

/// A folder with [`SLAB`] and then `more` as `scene.yaml`, and its volume.
pub fn slab(more: &str) -> Bench {
    let bench = Bench::new();
    bench.volume("slab.npy", [32; 3], |_| 100_u8).write("scene.yaml", format!("{SLAB}{more}"));
    bench
}

/// What a run of the program left.
#[derive(Debug)]
pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code(), stdout, stderr }
    }

    #[track_caller]
    pub fn succeeds(self) -> Self {
        assert_eq!(self.status, Some(0), "{self:?}");
        self
    }

    /// Asserts an exit status, and that the message has every part.
    #[track_caller]
    pub fn fails(self, status: i32, parts: &[&str]) {
        assert_eq!(self.status, Some(status), "{self:?}");
        assert!(parts.iter().all(|part| self.stderr.contains(part)), "{parts:?} in {self:?}");
        assert!(!self.stderr.contains("panicked"), "{self:?}");
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.succeeds().stdout).unwrap()
    }
}

pub type Record = HashMap<String, String>;

impl Bench {
    /// The program with arguments that are parted by spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_voxbench"));
        command.current_dir(self.path("")).args(arguments.split_whitespace());
        command
    }

    pub fn run(&self, arguments: &str) -> Outcome {
        Outcome::of(&mut self.command(arguments))
    }

    /// Runs the program where Vulkan finds no driver.
    #[cfg(target_os = "linux")]
    pub fn run_without_gpu(&self, arguments: &str) -> Outcome {
        let hidden = ["VK_DRIVER_FILES", "VK_ICD_FILENAMES"].map(|name| (name, self.path("none.json")));
        Outcome::of(self.command(arguments).envs(hidden))
    }

    pub fn text(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.text(name)).unwrap()
    }

    pub fn csv(&self, name: &str) -> Vec<Record> {
        csv::Reader::from_path(self.path(name)).unwrap().deserialize().map(Result::unwrap).collect()
    }

    /// The shape and the values.
    pub fn npy(&self, name: &str) -> (Vec<u64>, Vec<f32>) {
        let file = npyz::NpyFile::new(File::open(self.path(name)).unwrap()).unwrap();
        (file.shape().to_vec(), file.into_vec().unwrap())
    }

    /// The RGBA pixels.
    pub fn png(&self, name: &str) -> Vec<[u8; 4]> {
        let mut reader =
            png::Decoder::new(BufReader::new(File::open(self.path(name)).unwrap())).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut bytes).unwrap();
        bytes.as_chunks().0.to_vec()
    }

    /// Removes the second half of a file.
    pub fn truncate(&self, name: &str) {
        let bytes = std::fs::read(self.path(name)).unwrap();
        self.write(name, &bytes[..bytes.len() / 2]);
    }
}
