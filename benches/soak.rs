//! Uses a live session at random for many frames, and prints its memory at the start, on the way and at the end.

mod churn;

use anyhow::{Context, Result};
use churn::{Churn, Reading};
use clap::Parser;
use sysinfo::{ProcessesToUpdate, System};

const READINGS: usize = 10;

#[derive(Parser)]
struct Arguments {
    /// How many frames to draw. Other scenes are opened in the first half; the second is all one session.
    #[arg(long, default_value_t = 10_000)]
    frames: usize,
    /// Decides what is done, and in which order.
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Passed by `cargo bench`.
    #[arg(long, hide = true)]
    bench: bool,
}

fn resident_bytes() -> Result<u64> {
    let (mut system, pid) = (System::new()?, sysinfo::get_current_pid()?);
    system.refresh_processes(ProcessesToUpdate::Some(&[pid]), false);
    Ok(system.process(pid).context("this process is not listed")?.memory())
}

fn print(when: &str, churn: &Churn) -> Result<()> {
    let Reading { heap, sets, objects, pipelines } = churn.read();
    let objects = objects.map(|count| format!("{count:>8}")).concat();
    let (frames, resident) = (churn.frames, resident_bytes()? >> 20);
    println!("{when:<10}{frames:>7}{heap:>12}{resident:>14}{sets:>11}{objects}{pipelines:>11}");
    Ok(())
}

fn main() -> Result<()> {
    let Arguments { frames, seed, .. } = Arguments::parse();
    println!("Each reading is of the first scene, brought back by edits and saves.");
    println!(
        "           frames  heap bytes  resident MiB  set bytes devices textures  views buffers  groups  pipelines"
    );
    let mut churn = Churn::start(seed);
    print("start", &churn)?;
    for reading in 1..=READINGS {
        while churn.frames < frames * reading / READINGS {
            churn.act(2 * reading <= READINGS);
        }
        churn.go_back();
        print(if reading == READINGS { "end" } else { "" }, &churn)?;
    }
    churn.open_first();
    print("reopened", &churn)?;
    churn.actions.iter().for_each(|(action, count)| println!("{count:>6} {action}"));
    Ok(())
}
