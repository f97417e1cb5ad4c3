//! Every controller on the same random recording of orbits, zooms and transfer-function jumps, per volume.
//!
//! The recording is first drawn at fixed quality. The frames that then miss the target are the ones
//! that need adapting, and its pictures are the reference for image error.

use std::path::{Path, PathBuf};

use clap::Parser;
use rayon::prelude::*;
use serde_json::{Value, json};
use voxbench::formats;
use voxbench::glam::{Vec2, Vec4};
use voxbench::scene::{Command, Document};
use voxbench::session::{Draw, Options, Row, Session};
use voxbench::volume::Landmarks;
use voxbench::{Picture, Result};

const LEARNING_FRAMES: usize = 10;
const FRAMES_PER_JUMP: usize = 25;
const FRAMES_PER_PICTURE: usize = 13;

#[derive(Parser)]
struct Arguments {
    /// Volume files.
    #[arg(required = true)]
    volumes: Vec<PathBuf>,
    /// Each volume is enlarged to about this many voxels per edge.
    #[arg(long, default_value_t = 800.0)]
    edge: f64,
    /// The picture's width and height.
    #[arg(long, default_value_t = 2048)]
    size: u32,
    /// The step at full quality.
    #[arg(long, default_value_t = 0.125)]
    step: f64,
    /// The target, in milliseconds.
    #[arg(long, default_value_t = 16.0)]
    target: f64,
    /// What the controllers may change.
    #[arg(long, default_value = "both")]
    adapt: String,
    /// The length of a recording.
    #[arg(long, default_value_t = 200)]
    frames: usize,
    /// Selects the recordings.
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The controllers.
    #[arg(long, value_delimiter = ',', default_value = "last-frame,two-pass,krls,predictive")]
    controllers: Vec<String>,
    /// Writes every frame's row to this CSV file.
    #[arg(long)]
    rows: Option<PathBuf>,
    /// Passed by `cargo bench`.
    #[arg(long, hide = true)]
    bench: bool,
}

/// A transfer function from fog to a hard surface, at a random place in the data's range.
fn random_transfer(
    random: &mut fastrand::Rng,
    Landmarks { low, threshold, high, .. }: Landmarks,
    edge: f64,
) -> Value {
    let start =
        threshold + (random.f64() - 0.6) * 0.8 * (high - threshold).min(threshold - low + 0.3 * (high - low));
    let start = start.max(low);
    let optical_depth = 3.0 * 100_f64.powf(random.f64().powi(2));
    json!([
        {"value": start, "color": [0.9, 0.3, 0.1], "opacity": 0},
        {"value": start + (high - start) * (0.3 + 0.7 * random.f64()), "color": [1, 1, 0.9], "opacity": 1.0 - (-optical_depth / edge).exp()},
    ])
}

/// Each frame's commands for a viewport.
fn recording(viewport: &str, arguments: &Arguments, seed: u64, landmarks: Landmarks) -> Vec<Vec<Command>> {
    let mut random = fastrand::Rng::with_seed(seed);
    let (turn, zoom_period) = (1.0 + 3.0 * random.f64(), 60.0 + 60.0 * random.f64());
    let zoom =
        |frame: usize| (0.45 * (1.0 - (frame as f64 * std::f64::consts::TAU / zoom_period).cos())).exp();
    let frame = |frame: usize| {
        let key = format!("viewports.{viewport}.transfer.points");
        let jump = frame
            .is_multiple_of(FRAMES_PER_JUMP)
            .then(|| Command::set(key, random_transfer(&mut random, landmarks, arguments.edge)));
        [Command::Orbit(turn), Command::Zoom(zoom(frame + 1) / zoom(frame))].into_iter().chain(jump).collect()
    };
    (0..arguments.frames).map(frame).collect()
}

/// The mean squared error of a picture, stretched bilinearly as a window would, over RGB.
fn squared_error(picture: &Picture, reference: &Picture) -> f64 {
    let (size, width) = (picture.size.as_vec2(), reference.size.x as usize);
    let error = |(at, expected): (usize, &[f32; 4])| {
        let center = Vec2::new((at % width) as f32, (at / width) as f32) + 0.5;
        let place = (center / reference.size.as_vec2() * size - 0.5).clamp(Vec2::ZERO, size - 1.0);
        let (low, high, share) = (place.floor().as_uvec2(), place.ceil().as_uvec2(), place.fract());
        let row = |y| Vec4::from(picture.pixel(low.x, y)).lerp(picture.pixel(high.x, y).into(), share.x);
        f64::from((row(low.y).lerp(row(high.y), share.y) - Vec4::from(*expected)).truncate().length_squared())
    };
    reference.pixels.par_iter().enumerate().map(error).sum::<f64>() / (3 * reference.pixels.len()) as f64
}

/// One controller's frames after learning, over any number of recordings.
#[derive(Default)]
struct Tally {
    /// Each row, and whether the frame needs adapting.
    rows: Vec<(Row, bool)>,
    squared_errors: Vec<f64>,
}

fn mean(values: impl Iterator<Item = f64> + Clone) -> f64 {
    values.clone().sum::<f64>() / values.count() as f64
}

impl Tally {
    fn print(&self, volume: &str, controller: &str, target: f64) {
        let (all, adapted) = (
            self.rows.iter().map(|(row, _)| row),
            self.rows.iter().filter(|(_, needs)| *needs).map(|(row, _)| row),
        );
        let mut errors: Vec<f64> =
            all.clone().filter_map(|row| Some((row.predicted_ms? / row.gpu_ms - 1.0).abs())).collect();
        errors.sort_by(f64::total_cmp);
        let shares = [
            adapted.clone().count() as f64 / self.rows.len() as f64,
            mean(adapted.clone().map(|row| (row.gpu_ms / target - 1.0).powi(2))).sqrt(),
            all.clone().map(|row| row.gpu_ms / target - 1.0).fold(0.0, f64::max),
            mean(adapted.map(|row| row.gpu_ms / target)),
            errors[errors.len() / 2],
            errors[errors.len() * 95 / 100],
        ];
        let [probe, host] =
            [mean(all.clone().map(|row| row.probe_ms)), mean(all.map(|row| row.forecast_host_ms))];
        let psnr = -10.0 * mean(self.squared_errors.iter().copied()).log10();
        println!(
            "{volume:18.18} {controller:11}{} {psnr:6.1} {probe:8.2} {host:8.2}",
            shares.map(|share| format!(" {:8.1}%", 100.0 * share)).concat()
        );
    }
}

fn scene(volume: &Path, arguments: &Arguments, controller: &str) -> Result<Document> {
    let voxels = formats::open(volume, &Default::default())?.header().grid.voxel_count() as f64;
    let pacing = json!({"controller": controller, "target": arguments.target, "adapt": arguments.adapt});
    let scene = json!({
        "volumes": {"volume": {"path": volume, "enlarge": (arguments.edge / voxels.cbrt()).max(1.0)}},
        "viewports": {controller: {"size": [arguments.size, arguments.size], "params": {"step": arguments.step}, "pacing": pacing}},
    });
    Document::parse(&scene.to_string(), "pacing".as_ref())
}

/// Plays a recording. Returns its rows, and what `look` makes of every few pictures.
fn play<T>(
    session: &mut Session,
    viewport: &str,
    recording: Vec<Vec<Command>>,
    look: impl Fn(usize, Picture) -> T,
) -> Result<(Vec<Row>, Vec<T>)> {
    let (mut rows, mut looks) = (Vec::new(), Vec::new());
    for (frame, commands) in recording.iter().enumerate() {
        commands.iter().try_for_each(|command| session.apply(command))?;
        rows.extend(session.draw(Draw::All)?.rows);
        if frame > 0 && frame.is_multiple_of(FRAMES_PER_PICTURE) {
            looks.push(look(looks.len(), session.picture(viewport)?));
        }
    }
    Ok((rows.split_off(LEARNING_FRAMES), looks))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments = Arguments::parse();
    let mut file = arguments.rows.as_ref().map(csv::Writer::from_path).transpose()?;
    let mut totals: Vec<Tally> = arguments.controllers.iter().map(|_| Tally::default()).collect();
    for (index, volume) in arguments.volumes.iter().enumerate() {
        let options = Options::default();
        let mut session = Session::open(&scene(volume, &arguments, "fixed")?, options)?;
        session.wait_for_files()?;
        if index == 0 {
            println!("{}, {}", session.adapter().name, session.adapter().driver);
            println!(
                "volume             controller   adapting      RMSE overshoot      used  error 50  error 95     dB probe ms  host ms"
            );
        }
        let landmarks = session.source("volume").expect("the viewport shows it").volume.landmarks();
        let recording =
            |viewport| recording(viewport, &arguments, arguments.seed * 1000 + index as u64, landmarks);
        let (fixed, references) = play(&mut session, "fixed", recording("fixed"), |_, picture| picture)?;
        for (controller, total) in arguments.controllers.iter().zip(&mut totals) {
            session.replace(&scene(volume, &arguments, controller)?)?;
            let error = |index: usize, picture| squared_error(&picture, &references[index]);
            let (rows, squared_errors) = play(&mut session, controller, recording(controller), error)?;
            if let Some(file) = &mut file {
                rows.iter().try_for_each(|row| file.serialize(row))?;
            }
            let tally = Tally {
                rows: rows.into_iter().zip(fixed.iter().map(|row| row.gpu_ms > arguments.target)).collect(),
                squared_errors,
            };
            tally.print(
                &volume.file_name().unwrap_or_default().to_string_lossy(),
                controller,
                arguments.target,
            );
            total.rows.extend(tally.rows);
            total.squared_errors.extend(tally.squared_errors);
        }
    }
    arguments
        .controllers
        .iter()
        .zip(totals)
        .for_each(|(controller, total)| total.print("all", controller, arguments.target));
    Ok(())
}
