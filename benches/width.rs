//! Every render type that takes a volume, on one generated volume: what a first frame, a frame and an edit cost.
//!
//! Run it once per size and number type, since the peak of host memory is the whole process's.

use std::time::Instant;

use anyhow::Result;
use clap::Parser;
use serde_json::{Value, json};
use voxbench::measure::Distribution;
use voxbench::scene::{Command, Document};
use voxbench::session::{Draw, Frame, Options, Row, Session};

/// The program's own.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Parser)]
struct Arguments {
    /// Voxels along the edge of the volume.
    #[arg(long, default_value_t = 64)]
    edge: u32,
    /// Its number type.
    #[arg(long, default_value = "uint16")]
    scalar: String,
    /// The width and height of each viewport.
    #[arg(long, num_args = 2, default_values_t = [1024, 1024])]
    size: Vec<u32>,
    /// The cases, as TYPE or TYPE*VIEWPORTS.
    #[arg(
        long,
        value_delimiter = ',',
        default_value = "dvr,dvr*4,dvr*16,plain,mip,isosurface,slice,bricked,mida"
    )]
    cases: Vec<String>,
    /// Timed frames, and timed edits.
    #[arg(long, default_value_t = 15)]
    repeats: usize,
    /// Passed by `cargo bench`.
    #[arg(long, hide = true)]
    bench: bool,
}

fn scene(arguments: &Arguments, case: &str) -> Result<Document> {
    let (render_type, count) = case.split_once('*').unwrap_or((case, "1"));
    let viewport =
        |index: u32| (format!("view{index}"), json!({"type": render_type, "size": arguments.size}));
    let scene = json!({
        "device": {"profile": "high"},
        "volumes": {"volume": {"generate": "phantom", "dims": vec![arguments.edge; 3], "type": arguments.scalar}},
        "viewports": (0..count.parse()?).map(viewport).collect::<Value>(),
    });
    Ok(Document::parse(&scene.to_string(), "width".as_ref())?)
}

/// The wall time of a command with the frame after it, and that frame.
fn frame_after(session: &mut Session, command: &Command) -> Result<(f64, Frame)> {
    let start = Instant::now();
    session.apply(command)?;
    let frame = session.draw(Draw::All)?;
    Ok((start.elapsed().as_secs_f64() * 1e3, frame))
}

fn median(frames: &[(f64, Frame)], of: impl Fn(f64, &dyn Fn(fn(&Row) -> f64) -> f64) -> f64) -> f64 {
    let each = frames.iter().map(|(ms, frame)| of(*ms, &|column| frame.rows.iter().map(column).sum()));
    Distribution::of(each.collect()).map_or(f64::NAN, |spread| spread.p50)
}

fn peak_mebibytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.split_whitespace().next()?;
    Some(kibibytes.parse::<f64>().ok()? / 1024.0)
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let mut session = Session::open(&scene(&arguments, &arguments.cases[0])?, Options::default())?;
    session.wait_for_files()?;
    println!("{}: {}³ {} at {:?}", session.adapter().name, arguments.edge, arguments.scalar, arguments.size);
    println!("case          first picture   GPU   host   edit: GPU   host   peak MiB");
    for case in &arguments.cases {
        let start = Instant::now();
        session.replace(&scene(&arguments, case)?)?;
        session.render("view0")?;
        let first_ms = start.elapsed().as_secs_f64() * 1e3;

        let orbit = Command::Orbit(360.0 / arguments.repeats as f64);
        frame_after(&mut session, &orbit)?;
        let frames =
            (0..arguments.repeats).map(|_| frame_after(&mut session, &orbit)).collect::<Result<Vec<_>>>()?;
        let status = session.status().viewports.swap_remove("view0").expect("the scene has it");
        let edit = |index: usize| {
            let mut points = status.transfer.points.clone();
            points[0].value += (points[1].value - points[0].value) * (index + 1) as f64 / 1e3;
            frame_after(&mut session, &Command::set("viewports.view0.transfer.points", points))
        };
        let edits = (0..arguments.repeats).map(edit).collect::<Result<Vec<_>>>()?;
        let [host, edit_host] =
            [&frames, &edits].map(|each| median(each, |ms, sum| ms - sum(|row| row.gpu_ms)));
        println!(
            "{case:12} {first_ms:10.0} {:9.3} {host:6.3} {:11.3} {edit_host:6.3} {:9.0}",
            median(&frames, |_, sum| sum(|row| row.gpu_ms)),
            median(&edits, |_, sum| sum(|row| row.fill_ms)),
            peak_mebibytes().unwrap_or(f64::NAN),
        );
    }
    Ok(())
}
