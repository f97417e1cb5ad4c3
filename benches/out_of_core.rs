//! Measures `bricked`: how soon it shows a file far larger than its budget, and what it costs against
//! `dvr` once its bricks are resident.

mod cases;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, bail};
use cases::CASES;
use clap::{Args, Parser, Subcommand};
use serde_json::{Value, json};
use voxbench::formats::{self, Generator, Recipe};
use voxbench::glam::{DVec3, UVec3};
use voxbench::plugin::Locations;
use voxbench::scene::{Bytes, Command, Document, VolumeSpec};
use voxbench::session::{Draw, Options, Row, Session};
use voxbench::strategy::State;
use voxbench::volume::{Grid, Lattice, Scalar};

/// The large file is a generated volume of at most this edge, enlarged: generating it all takes far longer.
const GENERATED_EDGE: u32 = 256;

#[derive(Parser)]
struct Arguments {
    #[command(subcommand)]
    measure: Option<Measure>,
    /// Pixels along the edge of the picture.
    #[arg(long, global = true, default_value_t = 1024)]
    size: u32,
    /// A folder whose `shaders` and `plugins` are read in place of the built-in ones.
    #[arg(long, global = true)]
    source: Option<PathBuf>,
    /// Passed by `cargo bench`.
    #[arg(long, global = true, hide = true)]
    bench: bool,
}

#[derive(Subcommand)]
enum Measure {
    /// Times a large raw file from opening to the first and the settled picture.
    Open(Open),
    /// Times `bricked` against `dvr` over an orbit, for four transfer functions on 8-bit values.
    Orbit(Orbit),
}

#[derive(Args)]
struct Open {
    /// The file of bare 8-bit voxels. It is written first if it does not exist.
    file: PathBuf,
    /// Voxels along each edge of the volume.
    #[arg(long, default_value_t = 2048)]
    edge: u32,
    #[arg(long, default_value = "256 MiB")]
    budget: String,
    /// Parameters of `bricked` as YAML, such as `brick: 64`.
    #[arg(long, default_value = "")]
    params: String,
    /// Where to save the settled picture.
    #[arg(long)]
    picture: Option<PathBuf>,
}

#[derive(Args)]
struct Orbit {
    /// A volume file.
    volume: PathBuf,
    /// Multiplies its voxels per axis.
    #[arg(long, default_value_t = 1.0)]
    enlarge: f64,
    #[arg(long, default_value = "16 GiB")]
    budget: String,
    /// Parameters of `bricked` as YAML, such as `brick: 64`. Repeat it to compare several.
    #[arg(long, default_value = "")]
    params: Vec<String>,
    /// Compares without stored gradients on both sides.
    #[arg(long)]
    no_gradients: bool,
    #[arg(long, default_value_t = 24)]
    poses: u32,
    #[arg(long, default_value_t = 5)]
    repeats: u32,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    match &arguments.measure {
        Some(Measure::Open(open)) => open.run(&arguments),
        Some(Measure::Orbit(orbit)) => orbit.run(&arguments),
        None => {
            println!("out_of_core needs a file: see `cargo bench --bench out_of_core -- --help`");
            Ok(())
        }
    }
}

impl Arguments {
    fn session(&self, volume: &Value, budget: &str, mut viewport: Value, params: &str) -> Result<Session> {
        let parse = |text: &str| Document::parse(text, Path::new("benchmark.yaml"));
        viewport["params"] = parse(&format!("{{{params}}}"))?.tree().clone();
        viewport["size"] = json!([self.size, self.size]);
        let scene = json!({"device": {"budget": budget}, "volumes": {"data": volume}, "viewports": {"main": viewport}});
        let locations = Locations { source: self.source.clone(), ..Locations::default() };
        Ok(Session::open(&parse(&scene.to_string())?, Options { locations, ..Options::default() })?)
    }
}

/// From 2.2 times the longest edge, a little above the equator.
fn camera(grid: &Grid, turns: f64) -> Value {
    let distance = 2.2 * (grid.dims.as_dvec3() * grid.spacing()).max_element();
    let ((y, x), (up, out)) = ((turns * std::f64::consts::TAU).sin_cos(), 0.3_f64.sin_cos());
    let position = grid.center() + distance * DVec3::new(x * out, y * out, up);
    json!({"position": position, "target": grid.center(), "up": [0, 0, 1], "fov": 30})
}

fn draw(session: &mut Session) -> Result<Row> {
    let row = session.draw(Draw::Final("main"))?.rows.remove(0);
    match session.problems().first() {
        Some(problem) => bail!("{problem}"),
        None => Ok(row),
    }
}

fn peak_resident_memory() -> Option<Bytes> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.split_whitespace().next()?;
    Some(Bytes(kibibytes.parse::<u64>().ok()? << 10))
}

impl Open {
    fn write_file(&self) -> Result<()> {
        let small = self.edge.min(GENERATED_EDGE);
        let (generator, scalar) = (Generator::Phantom, Some(Scalar::U8));
        let recipe =
            Recipe { generator, dims: [small; 3], spacing: None, scalar, seed: 0, frames: 1, variable: None };
        let reader =
            formats::enlarge(formats::generate(&recipe)?, [f64::from(self.edge) / f64::from(small); 3])?;
        let pieces = reader.pieces().context("an enlarged volume has pieces")?;
        let mut file = std::fs::File::create(&self.file)?;
        for z in (0..self.edge).step_by(8) {
            let slab = Lattice::solid(UVec3::Z * z, UVec3::splat(self.edge).with_z((self.edge - z).min(8)));
            file.write_all(pieces.read_lattice(0, 0, slab)?.bytes())?;
        }
        Ok(file.sync_all()?)
    }

    fn run(&self, arguments: &Arguments) -> Result<()> {
        if !self.file.exists() {
            println!("writing {}", self.file.display());
            self.write_file().with_context(|| self.file.display().to_string())?;
        }
        let grid = Grid::with_spacing(UVec3::splat(self.edge), DVec3::ONE);
        let volume =
            json!({"path": std::path::absolute(&self.file)?, "raw": {"dims": grid.dims, "type": "uint8"}});
        let viewport = json!({"type": "bricked", "camera": camera(&grid, -0.15)});

        let start = Instant::now();
        let mut session = arguments.session(&volume, &self.budget, viewport, &self.params)?;
        let mut row = draw(&mut session)?;
        session.display_picture("main")?;
        let (first, mut uploaded) = (start.elapsed(), row.uploaded_bytes);
        println!("{}, {} under {}", session.adapter().name, Bytes(grid.voxel_count()), self.budget);
        println!(
            "first picture  {first:.2?}, of which {:.0} ms on the GPU ({})",
            row.gpu_ms, row.quality_causes
        );
        while row.quality == Some(State::Loading) {
            row = draw(&mut session)?;
            uploaded += row.uploaded_bytes;
        }
        let (frames, causes) = (row.frame + 1, &row.quality_causes);
        println!(
            "settled        {:.2?}, {frames} frames, {} uploaded ({causes})",
            start.elapsed(),
            Bytes(uploaded)
        );
        let row = draw(&mut session)?;
        let Row { gpu_ms, wall_ms, uploaded_bytes, .. } = row;
        println!("at rest        {gpu_ms:.2} ms GPU, {wall_ms:.2} ms wall, {uploaded_bytes} bytes uploaded");
        println!("textures       {}", Bytes(row.resident_bytes));
        println!(
            "peak host      {}",
            peak_resident_memory().map_or("not known".into(), |peak| peak.to_string())
        );
        self.picture.iter().try_for_each(|path| Ok(session.picture("main")?.save(path, Some([0.0; 3]))?))
    }
}

/// One side of the comparison.
struct Side {
    name: String,
    session: Session,
    /// The logarithms of its time over `dvr`'s, summed over the cases.
    log_ratios: f64,
}

/// The mean over poses of the median over repeats.
fn typical(poses: &[Vec<Row>], figure: impl Fn(&Row) -> f64) -> f64 {
    let median = |rows: &Vec<Row>| {
        let mut figures: Vec<f64> = rows.iter().map(&figure).collect();
        figures.sort_by(f64::total_cmp);
        figures[figures.len() / 2]
    };
    poses.iter().map(median).sum::<f64>() / poses.len() as f64
}

impl Orbit {
    fn run(&self, arguments: &Arguments) -> Result<()> {
        let volume = json!({"path": std::path::absolute(&self.volume)?, "enlarge": self.enlarge});
        let grid = serde_json::from_value::<VolumeSpec>(volume.clone())?.open(Path::new(""))?.header().grid;
        let bricked = self.params.iter().map(|params| ("bricked", "pool", params.as_str()));
        let side = |(kind, bare, params): (&str, &str, &str)| {
            let viewport = json!({"type": kind, "strategy": self.no_gradients.then_some(bare)});
            let session = arguments.session(&volume, &self.budget, viewport, params)?;
            Ok(Side { name: format!("{kind} {params}"), session, log_ratios: 0.0 })
        };
        let mut sides =
            [("dvr", "full", "")].into_iter().chain(bricked).map(side).collect::<Result<Vec<_>>>()?;
        println!(
            "{}, {} voxels, {} pixels square",
            sides[0].session.adapter().name,
            grid.dims,
            arguments.size
        );
        println!("case         GPU ms  ratio  wall ms  worst dB  M samples  M skips  strategy        side");
        for (case, [low, high], opacity, lit) in CASES {
            let points = json!([{"value": low, "opacity": 0}, {"value": high, "opacity": opacity}]);
            for Side { session, .. } in &mut sides {
                session.apply(&Command::set("viewports.main.transfer.points", &points))?;
                session.apply(&Command::set("viewports.main.params.lighting", lit))?;
            }
            self.compare(case, &grid, &mut sides)?;
        }
        for Side { name, log_ratios, .. } in &sides[1..] {
            println!("geometric mean {:.2}x dvr's GPU time: {name}", (log_ratios / CASES.len() as f64).exp());
        }
        Ok(())
    }

    fn compare(&self, case: &str, grid: &Grid, sides: &mut [Side]) -> Result<()> {
        let mut rows = vec![vec![Vec::new(); self.poses.max(1) as usize]; sides.len()];
        let mut worst_psnr = vec![f64::INFINITY; sides.len()];
        for pose in 0..rows[0].len() {
            let turn =
                Command::set("viewports.main.camera", camera(grid, pose as f64 / rows[0].len() as f64));
            let settle =
                |side: &mut Side| side.session.apply(&turn).and_then(|()| side.session.render("main"));
            let pictures = sides.iter_mut().map(settle).collect::<Result<Vec<_>, _>>()?;
            worst_psnr
                .iter_mut()
                .zip(&pictures)
                .for_each(|(worst, own)| *worst = worst.min(own.psnr(&pictures[0])));
            for _ in 0..self.repeats.max(1) {
                for (side, rows) in sides.iter_mut().zip(&mut rows) {
                    rows[pose].push(draw(&mut side.session)?);
                }
            }
        }
        let dvr_ms = typical(&rows[0], |row| row.gpu_ms);
        for ((side, rows), psnr) in sides.iter_mut().zip(&rows).zip(worst_psnr) {
            let (gpu_ms, wall_ms) = (typical(rows, |row| row.gpu_ms), typical(rows, |row| row.wall_ms));
            let samples = typical(rows, |row| row.samples.unwrap_or(0) as f64 / 1e6);
            let skips = typical(rows, |row| row.skips.unwrap_or(0) as f64 / 1e6);
            let (ratio, Row { strategy, quality_causes, .. }) = (gpu_ms / dvr_ms, &rows[0][0]);
            side.log_ratios += ratio.ln();
            print!(
                "{case:<11}{gpu_ms:>8.3}{ratio:>7.2}{wall_ms:>9.2}{psnr:>10.1}{samples:>11.1}{skips:>9.1}"
            );
            println!("  {strategy:<16}{} {quality_causes}", side.name);
        }
        Ok(())
    }
}
