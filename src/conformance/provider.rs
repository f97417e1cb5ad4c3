//! The host asks a provider many times while it divides the budget, and relies on equal answers.

use super::trial::{Trial, VIEWPORT, require};
use crate::Result;
use crate::plugin::{Request, Strategy, View};

const SHARES: [u64; 5] = [1 << 30, 1 << 18, 1 << 16, 1 << 12, 0];

pub fn repeats(trial: &mut Trial) -> Result<String> {
    trial.picture()?;
    let provide = |view: View, share| trial.plugin.code.provide(&Request { view, share });
    let ask = |share| trial.session.with_view(VIEWPORT, |view| provide(view, share)).unwrap_or_default();
    let first = SHARES.map(ask);
    // In the other order, so that an answer that depends on the question before shows too.
    for (share, first) in SHARES.into_iter().zip(first).rev() {
        let again = ask(share);
        trial.require_running_script()?;
        let differing = first.iter().zip(&again).find(|(first, again)| content(first) != content(again));
        let what =
            differing.map_or("the number of strategies".into(), |(first, _)| format!("`{}`", first.name));
        require(
            differing.is_none() && first.len() == again.len(),
            format!("asked twice with a share of {share} bytes, it changed {what}"),
        )?;
    }
    Ok(format!("at {} shares of the budget", SHARES.len()))
}

/// All of a strategy but its driver's code.
fn content(strategy: &Strategy) -> impl PartialEq {
    let bindings: Vec<_> =
        strategy.bindings.iter().map(|bound| (&bound.name, bound.role, bound.set.key())).collect();
    let switches = (strategy.on_request, strategy.forecast, strategy.driver.is_some());
    let numbers = (strategy.grid, strategy.step_factor, strategy.feedback_words);
    (
        strategy.label(),
        bindings,
        (&strategy.defines, &strategy.buffers, &strategy.generated),
        switches,
        numbers,
    )
}
