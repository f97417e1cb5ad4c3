//! A type's legend in the inspector and under the pointer.

use eframe::egui::Role;
use egui_kittest::kittest::Queryable;
use serde_json::{Value, json};
use voxbench::session::Options;

use crate::support::Bench;
use crate::user::User;

fn at_two_slabs(bench: &Bench) -> User {
    bench.volume("map.npy", [8; 3], |at| 1 + at.y as u8 / 4).write("names.txt", "1 Skin\n2 Liver\n");
    let scene = "volumes: {map: {path: map.npy}}
viewports: {main: {type: labels, camera: {position: [3.5, -40, 3.5], up: [0, 0, 1]}, params: {table: names.txt}}}";
    User::opens(&bench.write("scene.yaml", scene), Options::default())
}

fn param(user: &User, name: &str) -> Value {
    user.status().viewports["main"].params.get(name).clone()
}

#[test]
fn the_list_is_searched_and_writes_scene_keys() {
    let bench = Bench::new();
    let mut user = at_two_slabs(&bench);
    user.enters(Role::SpinButton, "Opacity of 1 Skin", "0.25").clicks("Solo 1 Skin").clicks("Solo 2 Liver");
    assert_eq!(param(&user, "solo"), json!([1, 2]));
    user.clicks("End solo").enters(Role::TextInput, "Search Labels", "liv");
    assert!(user.sees("2 Liver") && !user.sees("1 Skin"));
    user.clicks("Hide the listed");
    assert_eq!(param(&user, "labels"), json!({"1": {"opacity": 0.25}, "2": {"visible": false}}));
    assert_eq!(param(&user, "solo"), json!([]));
}

#[test]
fn the_pointer_names_the_label_that_shows() {
    let bench = Bench::new();
    let mut user = at_two_slabs(&bench);
    for expected in ["1 Skin", "2 Liver"] {
        user.0.hover_at(user.0.get_by_label("Viewport main").rect().center());
        assert!(user.waits().sees(&format!("Under the pointer: {expected}")));
        user.clicks(&format!("Show {expected}"));
    }
}
