//! A switch that a manifest lists under `exact` must not change the picture.

use serde_json::{Value, json};

use super::trial::{Trial, during};
use crate::Result;
use crate::scene::Command;

/// Large empty parts, thin features, and both integer and float voxels.
fn volumes() -> [Value; 2] {
    [
        json!({"generate": "phantom", "dims": [61, 67, 58]}),
        json!({"generate": "clouds", "dims": [45, 50, 39]}),
    ]
}

pub fn holds(trial: &mut Trial) -> Result<String> {
    let plugin = trial.plugin.clone();
    let (exact, switches) = (&plugin.manifest.exact, plugin.manifest.switches());
    if exact.is_empty() {
        return Ok("nothing is declared exact".into());
    }
    for volume in volumes() {
        trial.reset()?;
        trial.set("volumes.trial", &volume)?;
        for moved in [Command::Orbit(0.0), Command::Orbit(137.0), Command::Zoom(3.0)] {
            trial.session.apply(&moved)?;
            for name in exact {
                compare(trial, name, &switches[name.as_str()]).map_err(during(format!("on {volume}")))?;
            }
        }
    }
    Ok(format!("`{}`, on 2 volumes from 3 cameras", exact.join("`, `")))
}

fn compare(trial: &mut Trial, name: &str, values: &[Value]) -> Result<()> {
    let expected = trial.set_param(name, &values[0])?.picture()?;
    for value in &values[1..] {
        let found = trial.set_param(name, value)?.picture()?;
        let claim = format!("`{name}` is declared exact, but from {} to {value}", values[0]);
        trial.require_same(&expected, &found).map_err(during(claim))?;
    }
    trial.set_param(name, ()).map(drop)
}
