//! `dvr` against `plain` on the reference cases: four transfer functions, at each enlargement of a volume.
//!
//! Each frame draws every side once, so the sides are interleaved. A pose's time is its median over
//! the repeats, and a case's time is the mean over its poses.

#[path = "../cases/mod.rs"]
mod cases;
mod front;

use std::path::PathBuf;

use cases::CASES;
use clap::Parser;
use serde_json::{Value, json};
use voxbench::Result;
use voxbench::glam::DVec3;
use voxbench::measure::Distribution;
use voxbench::plugin::Locations;
use voxbench::scene::{Command, Document};
use voxbench::session::{Draw, Options, Session};

const POSES: usize = 24;

#[derive(Parser)]
struct Arguments {
    /// An 8-bit volume; the reference figures use ch2better.nii.gz.
    volume: PathBuf,
    /// The factors by which it is enlarged per axis.
    #[arg(long, value_delimiter = ',', default_value = "1,3")]
    enlarge: Vec<f64>,
    /// The picture's width and height.
    #[arg(long, default_value_t = 1024)]
    size: u32,
    /// Timed orbits, after one that warms up.
    #[arg(long, default_value_t = 5)]
    repeats: usize,
    /// The sides, as TYPE or TYPE:STRATEGY. The first is the baseline.
    #[arg(long, value_delimiter = ',', default_value = "plain,dvr:full,dvr")]
    sides: Vec<String>,
    /// A folder whose `shaders` and `plugins` replace the built-in ones.
    #[arg(long)]
    source: Option<PathBuf>,
    /// Finds how fast the last side is at the error of the first, in place of the same step.
    #[arg(long)]
    equal_error: bool,
    /// Passed by `cargo bench`.
    #[arg(long, hide = true)]
    bench: bool,
}

/// One side's figures in one case.
struct Measured {
    ms: f64,
    /// The lowest and highest ratio to the baseline among the repeats.
    ratio_range: [f64; 2],
    samples: f64,
    psnr: f64,
}

fn open(arguments: &Arguments, enlarge: f64) -> Result<Session> {
    let side = |side: &String| {
        let (render_type, strategy) =
            side.split_once(':').map_or((side.as_str(), None), |(name, strategy)| (name, Some(strategy)));
        (
            side.clone(),
            json!({"type": render_type, "strategy": strategy, "size": [arguments.size, arguments.size]}),
        )
    };
    let scene = json!({
        "volumes": {"volume": {"path": arguments.volume, "enlarge": enlarge}},
        "viewports": arguments.sides.iter().map(side).collect::<Value>(),
    });
    let locations = Locations { source: arguments.source.clone(), ..Locations::default() };
    let mut session = Session::open(
        &Document::parse(&scene.to_string(), "march".as_ref())?,
        Options { locations, ..Options::default() },
    )?;
    session.wait_for_files()?;
    let grid = session.source("volume").expect("the viewports show it").header().grid;
    let distance = 2.2 * (grid.spacing() * grid.dims.as_dvec3()).max_element();
    let position = grid.center() + distance * DVec3::new(0.3_f64.cos(), 0.0, 0.3_f64.sin());
    set_everywhere(
        &mut session,
        arguments,
        "camera",
        &json!({"position": position, "target": grid.center(), "up": [0, 0, 1], "fov": 30}),
    )?;
    Ok(session)
}

fn set_everywhere(session: &mut Session, arguments: &Arguments, key: &str, value: &Value) -> Result<()> {
    arguments
        .sides
        .iter()
        .try_for_each(|side| session.apply(&Command::set(format!("viewports.{side}.{key}"), value)))
}

fn median(values: Vec<f64>) -> f64 {
    Distribution::of(values).map_or(f64::NAN, |spread| spread.p50)
}

fn measure(session: &mut Session, arguments: &Arguments) -> Result<Vec<Measured>> {
    let mut orbits = Vec::new();
    for _ in 0..=arguments.repeats {
        let pose =
            |_| session.apply(&Command::Orbit(360.0 / POSES as f64)).and_then(|()| session.draw(Draw::All));
        orbits.push((0..POSES).map(pose).collect::<Result<Vec<_>>>()?);
    }
    let timed = &orbits[1..];
    let baseline = session.render(&arguments.sides[0])?;
    let side = |(side, name): (usize, &String)| {
        let pose_ms = |pose: usize| median(timed.iter().map(|orbit| orbit[pose].rows[side].gpu_ms).collect());
        let ratios = timed.iter().map(|orbit| {
            let total = |side: usize| orbit.iter().map(|frame| frame.rows[side].gpu_ms).sum::<f64>();
            total(0) / total(side)
        });
        Ok(Measured {
            ms: (0..POSES).map(pose_ms).sum::<f64>() / POSES as f64,
            ratio_range: [ratios.clone().fold(f64::INFINITY, f64::min), ratios.fold(0.0, f64::max)],
            samples: timed[0].iter().filter_map(|frame| frame.rows[side].samples).sum::<u64>() as f64
                / POSES as f64,
            psnr: session.render(name)?.psnr(&baseline),
        })
    };
    arguments.sides.iter().enumerate().map(side).collect()
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let mut times: Vec<Vec<f64>> = Vec::new();
    let mut speed_ups = Vec::new();
    for &enlarge in &arguments.enlarge {
        let mut session = open(&arguments, enlarge)?;
        if times.is_empty() && !arguments.equal_error {
            println!("{}, {}", session.adapter().name, session.adapter().driver);
            println!("case             side               ms  speed-up (range)      Msamples  dB to first");
        }
        for (case, [low, high], opacity, lighting) in CASES {
            let points = json!([
                {"value": low, "color": [0.9, 0.3, 0.1], "opacity": 0},
                {"value": high, "color": [1, 1, 0.9], "opacity": opacity},
            ]);
            set_everywhere(&mut session, &arguments, "transfer.points", &points)?;
            set_everywhere(&mut session, &arguments, "params", &json!({"step": 0.5, "lighting": lighting}))?;
            if arguments.equal_error {
                let case = format!("{case} x{enlarge}");
                speed_ups.push(front::best_speed_up(&mut session, &arguments, &case, lighting)?);
                continue;
            }
            let sides = measure(&mut session, &arguments)?;
            for (name, Measured { ms, ratio_range: [lowest, highest], samples, psnr }) in
                arguments.sides.iter().zip(&sides)
            {
                let (case, ratio, samples) = (format!("{case} x{enlarge}"), sides[0].ms / ms, samples / 1e6);
                println!(
                    "{case:16} {name:12} {ms:8.3} {ratio:6.2} ({lowest:5.2} to {highest:5.2}) {samples:9.1} {psnr:8.1}"
                );
            }
            times.push(sides.iter().map(|side| side.ms).collect());
        }
        if arguments.equal_error {
            let band = [(69.0, 0.0), (70.0, 0.8), (71.0, 0.0)];
            let points = band.map(|(value, opacity)| json!({"value": value, "opacity": opacity}));
            set_everywhere(&mut session, &arguments, "transfer.points", &json!(points))?;
            front::best_speed_up(&mut session, &arguments, &format!("thin band x{enlarge}"), true)?;
        }
    }
    if arguments.equal_error {
        let mean = speed_ups.iter().map(|ratio| ratio.ln()).sum::<f64>() / speed_ups.len() as f64;
        println!("geometric mean of the best, without the band: {:.2}", mean.exp());
        return Ok(());
    }
    let geometric_mean =
        |side: usize| (times.iter().map(|case| case[side].ln()).sum::<f64>() / times.len() as f64).exp();
    for (side, name) in arguments.sides.iter().enumerate() {
        println!(
            "geometric mean   {name:12} {:8.3} {:6.2}",
            geometric_mean(side),
            geometric_mean(0) / geometric_mean(side)
        );
    }
    Ok(())
}
