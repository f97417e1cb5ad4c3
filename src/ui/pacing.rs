//! The rows that say how a viewport holds its frame time.

use eframe::egui::{Checkbox, ComboBox, Response, Ui};
use serde::Deserialize;
use serde_json::{Value, json};

use super::fields::{AUTOMATIC, CHOICE_WIDTH, Field, choice, typed, words_of};
use super::params::drag;
use super::remote::{Remote, viewport_key};
use crate::scene::{Adapt, Balance, Milliseconds, Pacing, Target};
use crate::session::Snapshot;

const FIRST_SHARE: f64 = 0.5;

pub fn show(ui: &mut Ui, remote: &mut Remote, snapshot: &Snapshot, name: &str) {
    let (status, pacing) = (&snapshot.status, &snapshot.status.scene.viewports[name].pacing);
    let field = |label, key, help| Field::new(label, viewport_key(name, &format!("pacing.{key}")), help);
    let controller = field("Controller", "controller", "What trades quality for time while things move");
    controller.edit(ui, remote, &pacing.controller, choice(&status.controllers));
    let usual = Target::Time(Milliseconds(Pacing::default().target_ms(snapshot.adapter.is_software())));
    let help = "The GPU time to hold, or a share of what the first frames took at full quality";
    field("Target", "target", help)
        .edit(ui, remote, pacing.target.unwrap_or(usual), |ui, value| target(ui, value, usual));
    let adapt = field("Adapt", "adapt", "What the controller may change");
    adapt.edit(ui, remote, pacing.adapt, choice(words_of::<Adapt>()));
    let predictors = [AUTOMATIC].into_iter().chain(status.predictors.iter().map(String::as_str));
    let predictor = field("Predictor", "predictor", "What the controller steers by, in place of its own");
    predictor.edit(ui, remote, &pacing.predictor, choice(predictors));
    let watch = field("Watch", "watch", "Predictors that forecast the same frames without steering");
    watch.edit(ui, remote, &pacing.watch, |ui, value| {
        typed(value, |watched| several_of(ui, watched, &status.predictors))
    });
    if status.devices > 1 {
        let balance = field("Balance", "balance", "How the picture is divided among the devices");
        balance.edit(ui, remote, pacing.balance, choice(words_of::<Balance>()));
        field("Tint", "tint", "Each device colours its part")
            .edit(ui, remote, pacing.tint, |ui, value| typed(value, |on| ui.add(Checkbox::without_text(on))));
    }
}

/// A number and its unit. Changing the unit starts from a usual value, since neither converts to the other.
fn target(ui: &mut Ui, value: &mut Value, usual_time: Target) -> Response {
    let (mut number, is_share) = match Target::deserialize(&*value).unwrap_or(usual_time) {
        Target::Time(time) => (time.0, false),
        Target::Share(share) => (share * 100.0, true),
    };
    let mut response = ui.add(drag(&mut number, 0.1, 60_000.0));
    *value = json!(if is_share { Target::Share(number / 100.0) } else { Target::Time(Milliseconds(number)) });
    for (unit, current, first) in [("ms", !is_share, usual_time), ("%", is_share, Target::Share(FIRST_SHARE))]
    {
        if ui.selectable_label(current, unit).clicked() && !current {
            *value = json!(first);
            response.mark_changed();
        }
    }
    response
}

fn several_of(ui: &mut Ui, chosen: &mut Vec<String>, words: &[String]) -> Response {
    let before = chosen.len();
    let text = if chosen.is_empty() { "none".into() } else { chosen.join(", ") };
    let list = ComboBox::from_id_salt("several").selected_text(text).width(CHOICE_WIDTH).truncate();
    let shown = list.show_ui(ui, |ui| {
        for word in words {
            let mut on = chosen.contains(word);
            if ui.checkbox(&mut on, word).changed() {
                chosen.retain(|other| other != word);
                chosen.extend(on.then(|| word.clone()));
            }
        }
    });
    let mut response = shown.response;
    if chosen.len() != before {
        response.mark_changed();
    }
    response
}
