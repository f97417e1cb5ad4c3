//! `labels` and `labels-mobile` against `dvr` on one label map.
//!
//! Each frame draws every side once, so the sides are interleaved. A pose's time is its median over the
//! repeats, and a case's time is the mean over its poses.

use std::path::PathBuf;

use clap::Parser;
use serde_json::{Map, Value, json};
use voxbench::Result;
use voxbench::scene::{Command, Document};
use voxbench::session::{Draw, Options, Row, Session};

const POSES: usize = 24;
const SIDES: [&str; 3] = ["dvr", "labels", "labels-mobile"];
/// The opacity of every label on all sides; with none, each side has its defaults.
const CASES: [Option<f64>; 4] = [None, Some(0.9), Some(0.15), Some(0.01)];

#[derive(Parser)]
struct Arguments {
    /// A label map; the reference figures use aal.nii.gz.
    volume: PathBuf,
    /// The picture's width and height.
    #[arg(long, default_value_t = 1024)]
    size: u32,
    /// Timed orbits, after one that warms up.
    #[arg(long, default_value_t = 5)]
    repeats: usize,
    /// Passed by `cargo bench`.
    #[arg(long, hide = true)]
    bench: bool,
}

fn set_opacity(session: &mut Session, opacity: f64) -> Result<()> {
    let numbers = session.source("volume").expect("the viewports show it").volume.label_numbers();
    let labels: Map<_, _> = (numbers.iter().filter(|&&number| number > 0))
        .map(|number| (number.to_string(), json!({"opacity": opacity})))
        .collect();
    let points = json!([{"value": 0, "opacity": 0}, {"value": 1, "opacity": opacity}]);
    session.apply(&Command::set("viewports.dvr.transfer.points", points))?;
    (SIDES[1..].iter())
        .try_for_each(|side| session.apply(&Command::set(format!("viewports.{side}.params.labels"), &labels)))
}

/// Each side's time in milliseconds, and its samples.
fn measure(session: &mut Session, repeats: usize) -> Result<[(f64, f64); 3]> {
    let pose =
        |_| session.apply(&Command::Orbit(360.0 / POSES as f64)).and_then(|()| session.draw(Draw::All));
    let frames = (0..(repeats + 1) * POSES).map(pose).collect::<Result<Vec<_>>>()?;
    let mean = |side: usize, figure: fn(&Row) -> f64| {
        let median = |pose: usize| {
            let mut figures: Vec<_> =
                frames[POSES + pose..].iter().step_by(POSES).map(|frame| figure(&frame.rows[side])).collect();
            figures.sort_by(f64::total_cmp);
            figures[figures.len() / 2]
        };
        (0..POSES).map(median).sum::<f64>() / POSES as f64
    };
    Ok([0, 1, 2]
        .map(|side| (mean(side, |row| row.gpu_ms), mean(side, |row| row.samples.unwrap_or(0) as f64))))
}

fn main() -> Result<()> {
    let Arguments { volume, size, repeats, .. } = Arguments::parse();
    let viewports: Value =
        SIDES.into_iter().map(|side| (side, json!({"type": side, "size": [size, size]}))).collect();
    let scene = json!({"volumes": {"volume": {"path": volume}}, "viewports": viewports});
    let mut session =
        Session::open(&Document::parse(&scene.to_string(), "labels".as_ref())?, Options::default())?;
    session.wait_for_files()?;
    println!("{}, {}", session.adapter().name, session.adapter().driver);
    println!("opacity  side                 ms  over dvr  Msamples");
    for opacity in CASES {
        opacity.map_or(Ok(()), |opacity| set_opacity(&mut session, opacity))?;
        let (case, sides) = (
            opacity.map_or("default".into(), |opacity| opacity.to_string()),
            measure(&mut session, repeats)?,
        );
        for (side, (ms, samples)) in SIDES.iter().zip(sides) {
            println!("{case:8} {side:14} {ms:8.3} {:9.2} {:9.1}", ms / sides[0].0, samples / 1e6);
        }
    }
    Ok(())
}
