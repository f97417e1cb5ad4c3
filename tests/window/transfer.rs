//! The transfer-function editor.

use eframe::egui::{Role, vec2};
use egui_kittest::kittest::Queryable;
use voxbench::scene::Transfer;
use voxbench::session::Options;

use crate::fixtures::scene;
use crate::support::Bench;
use crate::user::User;

const RAMP: &str =
    "{points: [{value: 0, color: [1, 0, 0], opacity: 0}, {value: 200, color: [0, 0, 1], opacity: 1}]}";

fn editor(bench: &Bench, keys: &str) -> User {
    let mut user = User::opens(&scene(bench, keys), Options::default());
    // The graph's scale follows the histogram, which is counted on another thread.
    assert!(user.opens_tile("Transfer function").comes_to_see("log histogram of 32768 voxels"));
    user
}

fn drawn(user: &User) -> Transfer {
    user.status().viewports["main"].transfer.clone()
}

fn opacities(user: &User) -> Vec<(f64, f32)> {
    drawn(user).points.iter().map(|point| (point.value, point.opacity)).collect()
}

#[test]
fn points_are_added_typed_dragged_and_deleted() {
    let bench = Bench::new();
    let mut user = editor(&bench, &format!("transfer: {RAMP}"));
    user.0.check_accessibility();
    let [first, last] = ["Opacity point 1", "Opacity point 2"].map(|label| user.finds(label).center());
    let quarter = first + (last - first) * vec2(0.25, 0.75);
    let (value, opacity) = opacities(user.clicks_at(quarter))[1];
    assert!((value - 50.0).abs() < 3.0 && (opacity - 0.75).abs() < 0.02, "{value} {opacity}");

    user.enters(Role::SpinButton, "Value", "100").enters(Role::SpinButton, "Opacity", "0.125");
    assert_eq!(opacities(&user), [(0.0, 0.0), (100.0, 0.125), (200.0, 1.0)]);
    assert_eq!(drawn(&user).points[1].color, [0.5, 0.0, 0.5], "the colours stay as they were");

    // A point stops at its neighbour, and at full opacity.
    user.pulls("Opacity point 2", (last - first) * vec2(0.7, 1.2));
    assert_eq!(opacities(&user), [(0.0, 0.0), (200.0, 1.0)]);
    user.enters(Role::SpinButton, "Value", "-20");
    assert_eq!(opacities(&user), [(-20.0, 1.0), (0.0, 0.0), (200.0, 1.0)]);
    assert_eq!(opacities(user.clicks("Delete point")), [(0.0, 0.0), (200.0, 1.0)]);
    user.0.get_by_label("Opacity point 1").click_secondary();
    assert_eq!(drawn(user.waits()).opacity(0.0), 1.0);
}

#[test]
fn window_level_colours_and_presets_change_only_their_own_part() {
    let bench = Bench::new();
    let mut user = editor(&bench, &format!("transfer: {RAMP}"));
    user.enters(Role::SpinButton, "Level", "40").enters(Role::SpinButton, "Window", "400");
    assert_eq!(opacities(&user), [(-160.0, 0.0), (240.0, 1.0)]);
    user.clicks("Colour point 2").enters(Role::SpinButton, "Green", "0.25");
    assert_eq!(drawn(&user).points[1].color, [0.0, 0.25, 1.0]);

    let viridis = drawn(user.clicks("Colour maps").clicks("viridis"));
    assert_eq!(viridis.points[0].color.map(|part| (255.0 * part).round()), [68.0, 1.0, 84.0]);
    assert!((viridis.opacity(140.0) - 0.75).abs() < 1e-6 && !user.sees("Opacity point 3"));

    let stated = &user.clicks("Presets").clicks("ct-bone").status().scene.viewports["main"].transfer;
    assert_eq!((stated.preset.as_deref(), &stated.points), (Some("ct-bone"), &None));
}

#[test]
fn a_layer_is_edited_alone() {
    let bench = Bench::new();
    let mut user = editor(&bench, &format!("layers: [{{volume: head}}, {{volume: head, transfer: {RAMP}}}]"));
    user.chooses("Layer", "2: head").enters(Role::SpinButton, "Opacity", "0.5");
    let layers = &user.status().scene.viewports["main"].layers;
    assert_eq!(
        (&layers[0].transfer.points, layers[1].transfer.points.as_ref().unwrap()[0].opacity),
        (&None, 0.5)
    );
}

#[test]
fn a_function_with_gradient_opacity_comes_back_from_its_file() {
    let bench = Bench::new();
    let (mut user, file) =
        (editor(&bench, &format!("transfer: {RAMP}")), bench.write("mine.vp.json", "older"));
    user.enters(Role::SpinButton, "Unit", "2.5")
        .clicks("By gradient")
        .clicks("Weigh opacity by the gradient");
    let edited = drawn(user.clicks("Gradient point 2").enters(Role::SpinButton, "Magnitude", "12.5"));
    let factors: Vec<_> = edited.gradient_opacity.iter().map(|it| (it.magnitude, it.opacity)).collect();
    assert_eq!((edited.unit, factors), (2.5, vec![(0.0, 0.0), (12.5, 1.0)]));

    assert!(user.clicks("Export transfer function").names_file(&file).sees("exists"));
    assert_eq!(std::fs::read_to_string(&file).unwrap(), "older");
    user.clicks("Replace").closes_panel();
    assert_ne!(drawn(user.clicks("Presets").clicks("From the data")), edited);
    assert!(user.clicks("Import transfer function").names_file(&bench.path("absent.vp")).sees("absent.vp"));
    let mut imported = drawn(user.names_file(&file));
    assert!((imported.gradient_opacity[1].magnitude - 12.5).abs() < 1e-9);
    imported.gradient_opacity[1].magnitude = 12.5;
    assert_eq!(imported, edited);
}

#[test]
fn a_presets_gradients_are_per_mean_spacing_and_yield_to_the_scenes() {
    let bench = Bench::new();
    bench.volume("v.npy", [4; 3], |at| at.x as u8);
    bench.write("a.vp", "1\n1\n0.9\n0.1\n0.2\n10\n2 0 1\n4 0 0 30 1\n4 0 1 1 1\n");
    let stated = ", gradient_opacity: [{magnitude: 7, opacity: 0.5}]";
    for (keys, expected) in [("", vec![(0.0, 0.0), (10.0, 1.0)]), (stated, vec![(7.0, 0.5)])] {
        let volumes = "volumes: {v: {path: v.npy, spacing: [1, 2, 6]}}";
        let session =
            bench.open(&format!("{volumes}\nviewports: {{main: {{transfer: {{path: a.vp{keys}}}}}}}"));
        let factors = &session.status().viewports["main"].transfer.gradient_opacity;
        assert_eq!(factors.iter().map(|it| (it.magnitude, it.opacity)).collect::<Vec<_>>(), expected);
    }
}

#[test]
fn anatomy_is_edited_behind_its_labels_and_types_with_their_own_colours_have_no_editor() {
    let bench = Bench::new();
    bench.volume("map.npy", [8; 3], |at| at.y as u8 / 4).volume("scan.npy", [8; 3], |at| at.x as u8);
    let scene = format!(
        "volumes: {{map: {{path: map.npy}}, scan: {{path: scan.npy}}}}
viewports:
  main: {{type: labels, layers: [{{volume: map}}, {{volume: scan, transfer: {RAMP}}}]}}
  surface: {{type: isosurface, volume: scan}}"
    );
    let mut user = User::opens(&bench.write("scene.yaml", scene), Options::default());
    assert!(user.opens_tile("Transfer function").sees("2: scan"));
    assert_eq!(opacities(user.enters(Role::SpinButton, "Opacity", "0.5"))[0], (0.0, 0.5));
    assert!(user.clicks("Viewport surface").sees("no transfer function to edit"));
    assert!(!user.clicks("View of surface").sees("Colour bar"));
}
