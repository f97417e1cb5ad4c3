//! Error against time: the quickest setting of each way of sampling that is as accurate as the baseline.

use serde_json::{Value, json};
use voxbench::scene::Command;
use voxbench::session::Session;
use voxbench::{Picture, Result};

use super::{Arguments, measure, set_everywhere};

/// The error per pixel does not depend on how many there are.
const ERROR_SIZE: u32 = 192;
const ERROR_POSES: usize = 3;
const STEPS: [f64; 11] = [4.0, 2.8, 2.0, 1.4, 1.0, 0.7, 0.5, 0.35, 0.25, 0.18, 0.125];
const REFERENCE_STEP: f64 = 1.0 / 64.0;
const EQUAL_WITHIN_DB: f64 = 0.1;

/// Each way's name, with its parameter and value.
pub fn methods() -> [(&'static str, &'static str, Value); 4] {
    [
        ("fixed", "tolerance", json!(0)),
        ("pre-integrated", "preintegrate", json!(true)),
        ("adaptive 1e-3", "tolerance", json!(1e-3)),
        ("adaptive 1e-4", "tolerance", json!(1e-4)),
    ]
}

fn pictures(session: &mut Session, side: &str, params: &Value) -> Result<Vec<Picture>> {
    session.apply(&Command::set(format!("viewports.{side}.params"), params))?;
    let pose =
        |_| session.apply(&Command::Orbit(360.0 / ERROR_POSES as f64)).and_then(|()| session.render(side));
    (0..ERROR_POSES).map(pose).collect()
}

fn psnr(pictures: &[Picture], reference: &[Picture]) -> f64 {
    let squared = pictures.iter().zip(reference).map(|(a, b)| 10_f64.powf(-a.psnr(b) / 10.0));
    -10.0 * (squared.sum::<f64>() / pictures.len() as f64).log10()
}

/// Prints a line per way for the last side, and returns the best speed-up over the first.
pub fn best_speed_up(
    session: &mut Session,
    arguments: &Arguments,
    case: &str,
    lighting: bool,
) -> Result<f64> {
    let (baseline, side) = (&arguments.sides[0], &arguments.sides[arguments.sides.len() - 1]);
    set_everywhere(session, arguments, "size", &json!([ERROR_SIZE, ERROR_SIZE]))?;
    let converged = |step| json!({"lighting": lighting, "step": step, "stop_alpha": 1});
    let reference = pictures(session, side, &converged(REFERENCE_STEP))?;
    let convergence = psnr(&pictures(session, side, &converged(2.0 * REFERENCE_STEP))?, &reference);
    let wanted = psnr(&pictures(session, baseline, &json!({"lighting": lighting, "step": 0.5}))?, &reference);
    println!(
        "{case:16} {baseline} has {wanted:.1} dB; the reference's last halving gave {convergence:.1} dB"
    );

    let mut best = 0.0_f64;
    for (method, param, value) in methods() {
        set_everywhere(session, arguments, "size", &json!([ERROR_SIZE, ERROR_SIZE]))?;
        let mut found = None;
        for step in STEPS {
            let params = json!({"lighting": lighting, "step": step, param: value});
            let reached = psnr(&pictures(session, side, &params)?, &reference);
            if reached >= wanted - EQUAL_WITHIN_DB {
                found = Some((step, reached));
                break;
            }
        }
        let Some((step, reached)) = found else {
            println!("{case:16} {method:15} is less accurate at every step");
            continue;
        };
        set_everywhere(session, arguments, "size", &json!([arguments.size, arguments.size]))?;
        let sides = measure(session, arguments)?;
        let ms = sides[sides.len() - 1].ms;
        println!("{case:16} {method:15} step {step:5} {reached:5.1} dB {ms:8.3} ms {:6.2}", sides[0].ms / ms);
        best = best.max(sides[0].ms / ms);
    }
    Ok(best)
}
