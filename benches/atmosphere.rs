//! `atmosphere` on the generated storm: each kind of level, unlit and lit, and the cost of the light volume.
//!
//! Each frame draws every side once, so the sides are interleaved. A time is the median over the frames.

use clap::Parser;
use serde_json::{Map, Value, json};
use voxbench::Result;
use voxbench::measure::Distribution;
use voxbench::scene::{Command, Document};
use voxbench::session::{Draw, Options, Row, Session};

const POSES: usize = 24;
const REFILLS: usize = 7;

#[derive(Parser)]
struct Arguments {
    /// Columns, rows and levels.
    #[arg(long, value_delimiter = ',', default_value = "1440,721,137")]
    dims: Vec<u32>,
    /// The picture's width and height.
    #[arg(long, default_value_t = 1024)]
    size: u32,
    /// Texels along each edge of the light volume.
    #[arg(long, default_value_t = 256)]
    light: u32,
    /// The sides, as GENERATOR or GENERATOR:STRATEGY. The first is the baseline.
    #[arg(
        long,
        value_delimiter = ',',
        default_value = "storm,storm-hybrid,storm-auxiliary,storm-hybrid:resampled"
    )]
    sides: Vec<String>,
    /// Parameters for every viewport, as JSON, such as '{"skip": false}'.
    #[arg(long, default_value = "{}", value_parser = |text: &str| serde_json::from_str::<Map<String, Value>>(text))]
    params: Map<String, Value>,
    /// Passed by `cargo bench`.
    #[arg(long, hide = true)]
    bench: bool,
}

/// Two viewports per side: unlit, then lit. Neither shades by the gradient.
fn open(arguments: &Arguments) -> Result<Session> {
    let (mut volumes, mut viewports) = (Map::new(), Map::new());
    for side in &arguments.sides {
        let (generator, strategy) = side.split_once(':').unwrap_or((side, "native"));
        volumes.insert(generator.into(), json!({"generate": generator, "dims": arguments.dims}));
        for (name, lights) in
            [(side.clone(), json!([])), (lit(side), json!([{"direction": [-0.5, -0.4, 0.8]}]))]
        {
            let mut params =
                json!({"lights": lights, "lighting": false, "light_resolution": vec![arguments.light; 3]});
            arguments.params.iter().for_each(|(key, value)| params[key] = value.clone());
            let size = [arguments.size; 2];
            viewports.insert(
                name,
                json!({"type": "atmosphere", "volume": generator, "strategy": strategy, "size": size, "params": params}),
            );
        }
    }
    let scene = json!({"device": {"budget": "32 GiB"}, "volumes": volumes, "viewports": viewports});
    Session::open(&Document::parse(&scene.to_string(), "atmosphere".as_ref())?, Options::default())
}

fn lit(side: &str) -> String {
    format!("{side}-lit")
}

/// The rows of the frame after each command.
fn frames(session: &mut Session, commands: impl Iterator<Item = Command>) -> Result<Vec<Vec<Row>>> {
    commands.map(|command| session.apply(&command).and_then(|()| Ok(session.draw(Draw::All)?.rows))).collect()
}

fn median(frames: &[Vec<Row>], viewport: usize, figure: fn(&Row) -> f64) -> f64 {
    let figures = frames.iter().map(|rows| figure(&rows[viewport]));
    Distribution::of(figures.collect()).expect("there are frames").p50
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let mut session = open(&arguments)?;
    let orbit = || std::iter::repeat_n(Command::Orbit(360.0 / POSES as f64), POSES);
    frames(&mut session, orbit())?;
    session.problems().iter().for_each(|problem| eprintln!("{problem}"));
    let orbited = frames(&mut session, orbit())?;

    println!(
        "| Side | Unlit ms | Over the first | Lit ms | Over unlit | Moved light ms | New optics ms | Samples |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    for (index, side) in arguments.sides.iter().enumerate() {
        let mut refill = |key: &str, value: &dyn Fn(f64) -> Value| -> Result<f64> {
            let key = format!("viewports.{}.params.{key}", lit(side));
            let edits = (1..=REFILLS).map(|turn| Command::set(&key, value(turn as f64 / 100.0)));
            Ok(median(&frames(&mut session, edits)?, 2 * index + 1, |row| row.fill_ms))
        };
        let moved = refill("lights.0.direction", &|change| json!([change - 0.5, -0.4, 0.8]))?;
        let optics = refill("droplet_radius", &|change| json!(10.0 + change))?;
        let [first, unlit, with_light] =
            [0, 2 * index, 2 * index + 1].map(|at| median(&orbited, at, |row| row.gpu_ms));
        let samples = median(&orbited, 2 * index, |row| row.samples.unwrap_or(0) as f64);
        println!(
            "| {side} | {unlit:.3} | {:.2} | {with_light:.3} | {:.2} | {moved:.3} | {optics:.3} | {samples} |",
            unlit / first,
            with_light / unlit
        );
    }
    Ok(())
}
