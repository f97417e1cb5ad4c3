//! Checks of how a type lives under a budget.

use std::collections::BTreeSet;

use super::trial::{Trial, during, require};
use crate::Result;
use crate::scene::{Bytes, Command};
use crate::session::Draw;
use crate::strategy::EventKind;

/// Under a seventh of the volume that is drawn with it.
const TINY_BUDGET: Bytes = Bytes(256 << 10);

/// Leaves room for nothing for one frame, and returns how many sets that evicted.
fn evict_all(trial: &mut Trial) -> Result<usize> {
    let frame = trial.set("device.budget", 1)?.session.draw(Draw::All)?;
    trial.set("device.budget", ())?;
    Ok(frame.events.iter().filter(|event| event.kind == EventKind::Evict).count())
}

pub fn survives_eviction(trial: &mut Trial) -> Result<String> {
    let before = trial.picture()?;
    let evicted = evict_all(trial)?;
    let same = trial.picture().and_then(|after| trial.require_same(&before, &after));
    same.map_err(during("after its sets were evicted and made again"))?;
    Ok(format!("the same picture after {evicted} sets were evicted"))
}

pub fn survives_tiny_budget(trial: &mut Trial) -> Result<String> {
    trial.set("volumes.trial.dims", [96; 3])?.set("device.budget", TINY_BUDGET)?;
    let circumstances = format!("96 x 96 x 96 voxels of 16 bits in {TINY_BUDGET}");
    trial.visible_picture().map_err(during(&circumstances))?;
    Ok(format!("{circumstances}, by `{}`", trial.status().strategy.unwrap_or_default()))
}

/// Claims end with the plan that made them, so what is left to go wrong is a type that keeps
/// asking for what an earlier scene needed.
pub fn claims_balance(trial: &mut Trial) -> Result<String> {
    let before = claimed(trial)?;
    let edits = [
        Command::set("viewports.main.size", [80, 72]),
        Command::Zoom(2.0),
        Command::set("volumes.trial.seed", 1),
    ];
    for edit in &edits {
        trial.session.apply(edit)?;
        trial.picture()?;
    }
    trial.reset()?;
    let after = claimed(trial)?;
    let unbalanced: Vec<_> = before.symmetric_difference(&after).map(String::as_str).collect();
    let cause = format!("after edits that were undone, its claims differ in {}", unbalanced.join(", "));
    require(unbalanced.is_empty(), cause)?;
    Ok(format!("the same {} sets after edits that were undone", after.len()))
}

fn claimed(trial: &mut Trial) -> Result<BTreeSet<String>> {
    trial.picture()?;
    let claimed = trial.session.status().sets.into_iter().filter(|set| set.claimed);
    Ok(claimed.map(|set| format!("{} ({} bytes)", set.name, set.bytes)).collect())
}
