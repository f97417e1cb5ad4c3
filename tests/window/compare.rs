//! The tile that compares two viewports.

use eframe::egui::{Role, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use voxbench::session::Options;

use crate::fixtures::{eventually, scene_text};
use crate::support::Bench;
use crate::user::User;

/// Planes that fill their pictures with greys 0.2 apart, which is a PSNR of 14 dB. `dark` and `same` are alike.
const GREYS: &str = "
volumes: {head: {generate: phantom, dims: [8, 8, 8]}}
viewports:
  dark: &dark
    type: slice
    camera: {position: [3.5, -20, 3.5], target: [3.5, 3.5, 3.5], height: 1}
    transfer: {points: [{value: 0, color: [0.2, 0.2, 0.2], opacity: 1}]}
  light: {<<: *dark, transfer: {points: [{value: 0, color: [0.4, 0.4, 0.4], opacity: 1}]}}
  same: *dark
";

fn comparing(bench: &Bench, text: &str) -> User {
    let mut user = User::opens(&bench.write("scene.yaml", text), Options::default());
    // Room for all tabs.
    user.0.set_size(vec2(1100.0, 700.0));
    user.waits().clicks("Compare");
    user
}

fn comes_to_see(user: &mut User, text: &str) -> bool {
    eventually(|| {
        user.0.step();
        user.sees(text)
    })
}

fn drag(user: &mut User, label: &str, right: f32) {
    let rect = user.0.get_by_label_contains(label).rect();
    let start = rect.center() - vec2(rect.width() / 4.0, 0.0);
    user.0.hover_at(start);
    user.0.drag_at(start);
    user.0.hover_at(start + vec2(right, 0.0));
    user.0.drop_at(start + vec2(right, 0.0));
    user.waits();
}

#[test]
fn two_viewports_are_measured_wiped_flickered_and_mapped() {
    let bench = Bench::new();
    let mut user = comparing(&bench, GREYS);
    assert!(comes_to_see(&mut user, "PSNR 14.0 dB") && user.sees("max error 0.200"));

    let picture = user.0.get_by_label("Comparison: dark beside light").rect();
    drag(&mut user, "Wipe divider", picture.width() / 4.0);
    let position = user.0.get_by_role_and_label(Role::Slider, "Position").accesskit_node().numeric_value();
    assert!((position.unwrap() - 0.75).abs() < 0.03, "{position:?}");

    user.clicks("Flicker");
    assert!(
        ["light", "dark", "light"].iter().all(|name| comes_to_see(&mut user, &format!("Comparison: {name}")))
    );
    assert!(user.clicks("Error map").sees("Comparison: error map"));
    user.0.get_by_role_and_label(Role::ComboBox, "B").click();
    // The name is also on the viewport's tab and in the inspector, both higher up.
    let namesakes = user.waits().0.get_all_by_role_and_label(Role::Button, "same");
    namesakes.max_by_key(|button| button.rect().top() as i32).unwrap().click();
    assert!(comes_to_see(&mut user, "The colours are identical.") && !user.sees("PSNR"));
}

#[test]
fn the_cameras_are_aligned_on_request_and_then_move_as_one() {
    let bench = Bench::new();
    let text = "
volumes: {head: {generate: phantom, dims: [8, 8, 8]}}
viewports: {front: {}, side: {camera: {position: [40, 4, 4]}}}";
    let mut user = comparing(&bench, text);
    let cameras = |user: &User| ["front", "side"].map(|name| user.status().viewports[name].camera);
    let [front, _] = cameras(&user);
    assert!(user.sees("The cameras differ."));
    assert_eq!(cameras(user.clicks("Give B the camera of A")), [front; 2]);
    drag(&mut user, "Comparison:", 30.0);
    let [a, b] = cameras(&user);
    assert!(a == b && a != front && !user.sees("The cameras differ."));
}

#[test]
fn enlarged_it_sizes_both_pictures_and_with_one_viewport_it_says_what_is_missing() {
    let bench = Bench::new();
    let mut user = comparing(&bench, GREYS);
    user.0.get_by_label("Compare").click_secondary();
    let picture = user.waits().clicks("Enlarge").waits().0.get_by_label_contains("Comparison:").rect();
    let sizes = ["dark", "light"].map(|name| user.status().scene.viewports[name].size);
    assert_eq!(sizes, [[picture.width() as u32, picture.height() as u32]; 2]);
    assert!(picture.width() > 800.0);

    assert!(comparing(&bench, &scene_text("")).sees("It takes two viewports"));
}
