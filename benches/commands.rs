//! The commands as a user runs them: wall time and peak host memory of the program, each for a job and for four times that job.

use std::fs::File;
use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use serde_json::json;
use voxbench::Error;
use voxbench::measure::Distribution;
use voxbench::scene::VolumeSpec;
use wait4::Wait4;

/// A command, its job and its arguments. `HALF` stands for half the width and height.
const CASES: [(&str, &str, &str); 10] = [
    ("`render`", "a quarter of the pixels", "render scene.yaml -o quarter.png --set HALF"),
    ("`render`", "all pixels", "render scene.yaml -o whole.png"),
    ("`replay`", "25 frames", "replay scene.yaml -o out --set timeline.frames=25"),
    ("`replay`", "100 frames", "replay scene.yaml -o out"),
    ("`compare`, images", "a quarter of the pixels", "compare quarter.png quarter-coarse.png"),
    ("`compare`, images", "all pixels", "compare whole.png whole-coarse.png"),
    ("`compare`, scenes", "1 pose", "compare scene.yaml --set-b COARSE --poses 1"),
    ("`compare`, scenes", "4 poses", "compare scene.yaml --set-b COARSE --poses 4"),
    ("`sweep`", "1 run of 25 frames", "sweep one.yaml -o out --set timeline.frames=25"),
    ("`sweep`", "4 runs of 25 frames", "sweep four.yaml -o out --set timeline.frames=25"),
];
const STEP: &str = "viewports.main.params.step";

#[derive(Parser)]
struct Arguments {
    /// The program to run.
    #[arg(default_value = env!("CARGO_BIN_EXE_voxbench"))]
    program: PathBuf,
    /// 1024³ voxels at 3840 x 2160, in place of 64³ at 256 x 256. It writes 2 GiB into the temporary folder.
    #[arg(long)]
    large: bool,
    /// How often each command runs.
    #[arg(long, default_value_t = 3)]
    repeats: usize,
    /// Passed by `cargo bench`.
    #[arg(long, hide = true)]
    bench: bool,
}

/// A generated head, slice by slice: on Linux, a child's peak memory starts from its parent's.
fn write_volume(path: &Path, edge: u32) -> Result<()> {
    let spec = json!({"generate": "phantom", "dims": [edge, edge, edge], "type": "uint16"});
    let file = Mutex::new(File::create(path)?);
    serde_json::from_value::<VolumeSpec>(spec)?.open(path)?.read(0, &|z, voxels| {
        let (mut file, bytes) = (file.lock().expect("writing does not panic"), voxels.bytes());
        let placed = file.seek(SeekFrom::Start(u64::from(z) * bytes.len() as u64));
        placed.and_then(|_| file.write_all(bytes)).map_err(|cause| Error::in_file(path, cause))
    })?;
    // Or the commands that wait for their own files would wait for this one.
    Ok(file.into_inner()?.sync_all()?)
}

fn write_inputs(folder: &Path, edge: u32, size: [u32; 2]) -> Result<()> {
    let volume = format!("head_{edge}x{edge}x{edge}_uint16.raw");
    write_volume(&folder.join(&volume), edge)?;
    let scene = json!({
        "volumes": {"head": {"path": volume}},
        "viewports": {"main": {"size": size}},
        "timeline": {"frames": 100, "events": [{"until": 100, "orbit": 360}]},
    });
    let sweep = |steps: &[f64]| json!({"scene": "scene.yaml", "factors": {STEP: steps}});
    for (name, content) in [("scene", scene), ("one", sweep(&[1.0])), ("four", sweep(&[0.9, 1.0, 1.1, 1.2]))]
    {
        std::fs::write(folder.join(name).with_extension("yaml"), content.to_string())?;
    }
    Ok(())
}

fn main() -> Result<()> {
    let Arguments { program, large, repeats, .. } = Arguments::parse();
    let (edge, [width, height]) = if large { (1024, [3840, 2160]) } else { (64, [256, 256]) };
    let (program, folder) =
        (program.canonicalize().context("there is no such program")?, tempfile::tempdir()?);
    write_inputs(folder.path(), edge, [width, height])?;

    // Seconds and MiB.
    let run = |arguments: &str| -> Result<(f64, f64)> {
        let half = format!("viewports.main.size=[{},{}]", width / 2, height / 2);
        let arguments = arguments.replace("HALF", &half).replace("COARSE", &format!("{STEP}=2"));
        _ = std::fs::remove_dir_all(folder.path().join("out"));
        let (mut command, log) = (Command::new(&program), folder.path().join("log"));
        command
            .args(arguments.split(' '))
            .current_dir(&folder)
            .stdout(Stdio::null())
            .stderr(File::create(&log)?);
        let start = Instant::now();
        let used = command.spawn()?.wait4()?;
        ensure!(used.status.success(), "`{arguments}`: {}\n{}", used.status, std::fs::read_to_string(log)?);
        Ok((start.elapsed().as_secs_f64(), used.rusage.maxrss as f64 / f64::from(1 << 20)))
    };
    // These also fill the driver's cache of shaders.
    run("render scene.yaml -o quarter-coarse.png --set COARSE --set HALF")?;
    run("render scene.yaml -o whole-coarse.png --set COARSE")?;

    println!("{edge}³ voxels of 16 bits at {width} × {height}; {repeats} repeats\n");
    println!("| Command | Job | Median s | Range s | Peak MiB |\n|---|---|--:|--:|--:|");
    for (command, job, arguments) in CASES {
        let (seconds, peaks): (_, Vec<_>) = (0..repeats).map(|_| run(arguments)).collect::<Result<_>>()?;
        let Distribution { p50, min, max, .. } = Distribution::of(seconds).context("there are no repeats")?;
        let peak = peaks.into_iter().fold(0.0, f64::max);
        println!("| {command} | {job} | {p50:.2} | {min:.2} to {max:.2} | {peak:.0} |");
    }
    Ok(())
}
