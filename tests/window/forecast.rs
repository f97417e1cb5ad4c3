//! The pacing settings, and the views of forecasts.

use eframe::egui::Role;
use egui_kittest::kittest::Queryable;
use voxbench::gpu::GpuOptions;
use voxbench::scene::{Balance, Milliseconds, Pacing, Target};
use voxbench::session::Options;

use crate::fixtures::scene;
use crate::support::Bench;
use crate::user::User;

fn pacing(user: &User) -> &Pacing {
    &user.status().scene.viewports["main"].pacing
}

#[test]
fn a_target_keeps_its_unit_until_the_other_is_chosen() {
    let bench = Bench::new();
    let mut user = User::opens(&scene(&bench, "pacing: {target: 40%}"), Options::default());
    assert_eq!(user.0.get_by_role_and_label(Role::SpinButton, "Target").value().unwrap().parse(), Ok(40.0));
    assert_eq!(pacing(user.enters(Role::SpinButton, "Target", "25")).target, Some(Target::Share(0.25)));
    user.0.get_by_role_and_label(Role::Button, "ms").click();
    user.waits().enters(Role::SpinButton, "Target", "30");
    assert_eq!(pacing(&user).target, Some(Target::Time(Milliseconds(30.0))));
}

#[test]
fn a_watched_predictor_joins_the_scatter_beside_the_one_that_steers() {
    let bench = Bench::new();
    let mut user = User::opens(&scene(&bench, ""), Options::default());
    user.chooses("Predictor", "counted").0.get_by_role_and_label(Role::ComboBox, "Watch").click();
    user.waits().clicks("last-frame").drags("main").clicks("Forecast");
    assert_eq!(pacing(&user).predictor.as_deref(), Some("counted"));
    assert_eq!(pacing(&user).watch, ["last-frame"]);
    assert!(user.sees("Scatter") && user.sees("steering ") && user.sees("last-frame "));
    assert!(!user.sees("Balance"), "one device has nothing to balance");
}

#[test]
fn ray_depths_are_offered_then_shown_and_read_only_while_on_show() {
    let bench = Bench::new();
    let mut user = User::opens(&scene(&bench, ""), Options::default());
    assert!(!user.clicks("Ray depth").sees("Real depth"));
    assert!(user.clicks("Watch krls").sees("Estimated less real image") && user.sees("mean error"));
    let size = user.0.state().snapshot().findings.depths.as_ref().unwrap().real.size;
    assert_eq!(size.to_array(), user.status().scene.viewports["main"].size);
    assert!(user.clicks("Plots").drags("main").0.state().snapshot().findings.depths.is_none());
}

#[test]
fn several_devices_can_be_balanced_and_tinted() {
    let bench = Bench::new();
    let options = Options { gpu: GpuOptions { count: 2, ..GpuOptions::default() }, ..Options::default() };
    let mut user = User::opens(&scene(&bench, ""), options);
    user.chooses("Balance", "static").0.get_by_role_and_label(Role::CheckBox, "Tint").click();
    assert!(pacing(user.waits()).tint && pacing(&user).balance == Balance::Static);
}
