//! Shader text behind an `#ifdef` is checked only when it is switched on, so each variant is drawn.

use indexmap::IndexSet;
use serde_json::{Value, json};

use super::trial::{Trial, during};
use crate::Result;
use crate::scene::Command;

/// Each costs a compilation. Where there are more, a random sample is drawn.
const MAX_COMBINATIONS: usize = 64;

/// Dotted keys with their values.
type Edits = Vec<(String, Value)>;

pub fn all_draw(trial: &mut Trial) -> Result<String> {
    let (combinations, possible) = combinations(trial);
    let left_out = possible - combinations.len();
    let mut variants: IndexSet<Edits> = single_edits(trial)?.into_iter().map(|edit| vec![edit]).collect();
    variants.extend(combinations.into_iter().filter(|edits| !edits.is_empty()));
    for edits in &variants {
        let described: Vec<_> = edits.iter().map(|(key, value)| format!("{key}={value}")).collect();
        draw(trial, edits).map_err(during(format!("with {}", described.join(", "))))?;
    }
    let rest = (left_out > 0).then(|| format!(", and {left_out} combinations of its switches left out"));
    Ok(format!("{} drawn{}", variants.len(), rest.unwrap_or_default()))
}

fn draw(trial: &mut Trial, edits: &Edits) -> Result<()> {
    trial.reset()?;
    trial.session.apply(&Command::Set { values: edits.iter().cloned().collect(), asked_by: None })?;
    trial.picture()?;
    trial.session.apply(&Command::Orbit(10.0))?;
    trial.hurried_frame()
}

/// Nothing for the value that the trial starts with.
fn param_edit(trial: &Trial, name: &str, value: &Value) -> Option<(String, Value)> {
    (value != trial.first_value(name)).then(|| (format!("viewports.main.params.{name}"), value.clone()))
}

/// Each other value of each switch, each strategy, and what else specialises the shared shaders.
fn single_edits(trial: &mut Trial) -> Result<Edits> {
    trial.picture()?;
    let mut edits = Edits::new();
    for (name, values) in trial.plugin.manifest.switches() {
        edits.extend(values.iter().filter_map(|value| param_edit(trial, name, value)));
    }
    let strategies = trial.status().offered.into_iter();
    edits.extend(strategies.map(|name| ("viewports.main.strategy".into(), name.into())));
    edits.extend([
        ("volumes.trial.type".into(), json!("uint8")),
        ("volumes.trial.type".into(), json!("float32")),
        ("viewports.main.clip.planes".into(), json!([{"point": [18, 20, 17], "normal": [1, 1, 0]}])),
    ]);
    Ok(edits)
}

/// Combinations of the switches that the type's own files name, and how many there are.
fn combinations(trial: &Trial) -> (Vec<Edits>, usize) {
    let own_text = trial.session.registry().own_text(&trial.plugin);
    let words = own_text.split(|c: char| !c.is_alphanumeric() && c != '_');
    let is_named = |name: &str| words.clone().any(|word| word == name.to_uppercase());
    let mut switches = trial.plugin.manifest.switches();
    switches.retain(|name, _| is_named(name) || own_text.contains(&format!("params.{name}")));

    let possible = switches.values().fold(1, |count: usize, values| count.saturating_mul(values.len()));
    let (mut random, mut numbers) = (fastrand::Rng::with_seed(0), IndexSet::new());
    while numbers.len() < possible.min(MAX_COMBINATIONS) {
        numbers.insert(if possible <= MAX_COMBINATIONS { numbers.len() } else { random.usize(..possible) });
    }
    let combination = |mut number: usize| {
        let digits = switches.iter().filter_map(|(name, values)| {
            let value = &values[number % values.len()];
            number /= values.len();
            param_edit(trial, name, value)
        });
        digits.collect()
    };
    (numbers.into_iter().map(combination).collect(), possible)
}
