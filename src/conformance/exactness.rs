//! A switch that a manifest lists under `exact` must not change the picture.

use serde_json::{Value, json};

use super::trial::{Trial, during};
use crate::Result;
use crate::plugin::Reads;
use crate::scene::Command;

/// Large empty parts, thin features, and both integer and float voxels.
fn volumes(reads: Reads) -> [Value; 2] {
    let [first, second] = match reads {
        Reads::Intensities => ["phantom", "clouds"],
        Reads::Labels => ["phantom-labels"; 2],
    };
    [
        json!({"generate": first, "dims": [61, 67, 58]}),
        json!({"generate": second, "dims": [45, 50, 39], "type": "float32"}),
    ]
}

pub fn holds(trial: &mut Trial) -> Result<String> {
    let plugin = trial.plugin.clone();
    let (exact, switches) = (&plugin.manifest.exact, plugin.manifest.switches());
    if exact.is_empty() {
        return Ok("nothing is declared exact".into());
    }
    for volume in volumes(plugin.manifest.reads) {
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
    trial.set_param(name, trial.first_value(name).clone()).map(drop)
}
