//! What a scripted plug-in costs: from a save to the new picture, per selection, and against the
//! same type compiled in. The type is the one that `voxbench plugin new` writes.

use std::hint::black_box;
use std::path::Path;
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::Parser;
use serde_json::{Value, json};
use voxbench::measure::Distribution;
use voxbench::plugin::{Candidate, FrameRecord, Language, Locations, Strategy, write_template};
use voxbench::scene::{Command, Document};
use voxbench::session::{Draw, Options, Session};

#[path = "../examples/depth-cue/main.rs"]
#[allow(dead_code, reason = "its `main` is not wanted here")]
mod example;

const SIDES: [&str; 2] = ["scripted", "compiled"];

#[derive(Parser)]
struct Arguments {
    /// Timed saves of each file.
    #[arg(long, default_value_t = 20)]
    saves: u32,
    /// Timed frames of each side.
    #[arg(long, default_value_t = 120)]
    frames: u32,
    /// The picture's width and height where the two sides are compared.
    #[arg(long, default_value_t = 512)]
    size: u32,
    /// The voxels per axis there.
    #[arg(long, default_value_t = 192)]
    edge: u32,
    /// Passed by `cargo bench`.
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let (arguments, folder) = (Arguments::parse(), tempfile::tempdir()?);
    for side in SIDES {
        write_template(&folder.path().join(side), Language::Script, &Locations::default())?;
    }
    let locations = Locations {
        plugin_folders: vec![folder.path().into()],
        compiled: vec![("compiled".into(), &example::Type)],
        ..Locations::default()
    };
    let scripted = folder.path().join("scripted");
    let scene = Document::read(&scripted.join("scene.yaml"))?;
    let mut session = Session::open(&scene, Options { locations, ..Options::default() })?;
    println!("{}, {}", session.adapter().name, session.adapter().driver);
    saves(&mut session, &scripted, arguments.saves)?;
    selection(&session)?;
    against_compiled(&mut session, &arguments)
}

fn report(what: &str, milliseconds: Vec<f64>) {
    let spread = Distribution::of(milliseconds).expect("something was timed");
    println!("{what:<34} median {:>9.4} ms, p95 {:>9.4} ms (n = {})", spread.p50, spread.p95, spread.count);
}

fn elapsed_ms(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1e3
}

/// From before the file is written until the picture has been read back. The window's wait for a
/// save to end comes on top.
fn saves(session: &mut Session, folder: &Path, count: u32) -> Result<()> {
    session.render("main")?;
    // Every edit is new text with a new meaning, also from run to run, so no driver's cache can help.
    for (file, old, new) in [
        ("main.wgsl", "params.haze", "params.haze * NUMBER"),
        ("plugin.yaml", "default: 30", "default: NUMBER"),
        ("script.rhai", "ready.len() - 1", "ready.len() - NUMBER.to_int()"),
    ] {
        let (path, mut times) = (folder.join(file), Vec::new());
        let original = std::fs::read_to_string(&path)?;
        ensure!(original.contains(old), "{file} has no `{old}` to edit");
        for _ in 0..count {
            let number = format!("{:.6}", 1.0 + fastrand::f64());
            let start = Instant::now();
            std::fs::write(&path, original.replace(old, &new.replace("NUMBER", &number)))?;
            session.reload_plugins();
            let drawn = session.draw(Draw::Changed)?.rows.len();
            session.display_picture("main")?;
            times.push(elapsed_ms(start));
            ensure!(drawn == 1 && session.problems().is_empty(), "{:?}", session.problems());
        }
        report(&format!("save of {file} to picture"), times);
        std::fs::write(&path, original)?;
        session.reload_plugins();
        session.render("main")?;
    }
    Ok(())
}

fn selection(session: &Session) -> Result<()> {
    let strategies = ["full+gradients", "full", "full-bare", "half"].map(Strategy::new);
    let ready =
        strategies.each_ref().map(|strategy| Candidate { strategy, quality: None, predicted_ms: None });
    let host = json!({"frame": 1, "moving": true, "settled": false, "loading": false, "target_ms": 16.0,
        "previous": "full", "selection": "phased"});
    let (status, mut frame) = (session.status(), FrameRecord::default());
    let fields = status.viewports["main"].params.iter().chain(host.as_object().into_iter().flatten());
    fields.for_each(|(name, value): (_, &Value)| frame.insert(name, value.clone()));
    for side in SIDES {
        let (plugin, mut times) = (session.registry().get(side)?, Vec::new());
        for _ in 0..10_000 {
            let start = Instant::now();
            let chosen = plugin.code.select(black_box(&ready), black_box(&frame));
            times.push(elapsed_ms(start));
            ensure!(chosen == Some(3) && plugin.problems().is_empty(), "{side} did not select");
        }
        report(&format!("selection, {side}"), times);
    }
    Ok(())
}

/// Each frame of an orbit draws both sides, which take turns to go first.
fn against_compiled(session: &mut Session, arguments: &Arguments) -> Result<()> {
    let Arguments { size, edge, frames, .. } = *arguments;
    let mut viewport = session.document().tree()["viewports"]["main"].clone();
    (viewport["size"], viewport["camera"]) = (json!([size, size]), json!({}));
    let viewports = SIDES.map(|side| {
        viewport["type"] = side.into();
        (side.to_owned(), viewport.clone())
    });
    session.apply(&Command::set("viewports", Value::from_iter(viewports)))?;
    session.apply(&Command::set("volumes.head.dims", [edge; 3]))?;
    ensure!(session.render(SIDES[0])? == session.render(SIDES[1])?, "the two pictures differ");

    let mut times = [Vec::new(), Vec::new()];
    for frame in 0..frames as usize {
        session.apply(&Command::Orbit(360.0 / f64::from(frames)))?;
        for side in [frame % 2, 1 - frame % 2] {
            times[side].push(session.draw(Draw::Final(SIDES[side]))?.rows[0].wall_ms);
        }
    }
    let ratios = times[0].iter().zip(&times[1]).map(|(scripted, compiled)| scripted / compiled).collect();
    for (side, times) in SIDES.iter().zip(times) {
        report(&format!("frame wall time, {side}"), times);
    }
    let ratio = Distribution::of(ratios).expect("something was timed").p50;
    println!("scripted over compiled: {ratio:.3} (median over frames; {edge}^3 voxels, {size}^2 pixels)");
    Ok(())
}
