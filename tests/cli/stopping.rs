//! Replays that Ctrl-C or the disk ends early.

use std::process::{Command, Stdio};
use std::time::Duration;

use crate::program::{Outcome, slab};

#[test]
fn ctrl_c_keeps_the_finished_frames_as_a_run_and_says_so() {
    let bench = slab("timeline: {frames: 2}\n");
    let mut replay = bench.command("replay scene.yaml -o run --interval 600s");
    let mut replay = replay.stderr(Stdio::piped()).spawn().unwrap();
    let lines = || std::fs::read_to_string(bench.path("run/frames.csv")).unwrap_or_default().lines().count();
    while lines() < 2 && replay.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(20));
    }
    Outcome::of(Command::new("sh").args(["-c", &format!("kill -INT {}", replay.id())])).succeeds();
    let output = replay.wait_with_output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(130), "{said}");
    assert!(said.contains("interrupted: the 1 finished frame(s) are kept in run"), "{said}");
    assert_eq!(bench.json("run/summary.json")["stopped"], "it was interrupted");
    assert!(bench.text("run/report.html").contains("interrupted"));
    bench.run("reproduce run").succeeds();
}

/// A limit on the size of files fails a write part of the way, as a full disk does.
#[test]
fn a_disk_that_fills_up_leaves_whole_rows_and_names_the_file() {
    let bench = slab("timeline: {frames: 5000}\n");
    let limited = "trap '' XFSZ; ulimit -f 64; exec \"$0\" replay scene.yaml -o run";
    let mut shell = Command::new("sh");
    shell.args(["-c", limited, env!("CARGO_BIN_EXE_voxbench")]).current_dir(bench.path(""));
    let outcome = Outcome::of(shell.env("MESA_SHADER_CACHE_DISABLE", "true"));
    let kept = format!("the {} finished frame(s) are kept", bench.csv("run/frames.csv").len());
    outcome.fails(2, &[".csv: cannot write: ", &kept]);
    assert!(["frames", "timings"].iter().all(|name| bench.text(&format!("run/{name}.csv")).ends_with('\n')));
}

#[test]
fn a_folder_that_cannot_be_made_is_named() {
    slab("").run("replay scene.yaml -o slab.npy/run").fails(2, &["slab.npy/run: cannot make the folder"]);
}
