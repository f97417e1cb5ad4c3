//! Arranging tiles, and what the window remembers.

use eframe::egui::{Key, Rect, Role, Theme, vec2};
use egui_kittest::kittest::Queryable;
use voxbench::session::Options;

use crate::fixtures::{eventually, scene};
use crate::support::Bench;
use crate::user::User;

fn pane(user: &User, viewport: &str) -> Rect {
    user.0.get_by_label(&format!("Viewport {viewport}")).rect()
}

#[test]
fn a_docked_tile_the_theme_and_recent_files_are_there_at_the_next_start() {
    let bench = Bench::new();
    let (path, home) = (scene(&bench, ""), bench.path("home"));
    let mut user = User::starts(&path, Options::default(), Some(&home));
    let whole = pane(&user, "main");
    let (tab, edge) = (user.0.get_by_label("Edits").rect().center(), whole.left_center() + vec2(30.0, 0.0));
    user.0.hover_at(tab);
    user.0.drag_at(tab);
    user.0.hover_at(edge);
    user.waits().0.drop_at(edge);
    let split = pane(user.waits(), "main");
    assert!(split.width() < 0.6 * whole.width() && user.sees("its effect is listed here"));
    user.clicks("View").clicks("Light");
    drop(user);

    let other = bench.write("other.yaml", std::fs::read_to_string(&path).unwrap().replace("main:", "other:"));
    let mut user = User::starts(&other, Options::default(), Some(&home));
    assert_eq!((pane(&user, "other"), user.0.ctx.theme()), (split, Theme::Light));
    assert_eq!(pane(user.clicks("View").clicks("Reset the layout"), "other"), whole);
    assert!(user.presses(Key::O).clicks("Open scene.yaml").sees("Viewport main"));
}

#[test]
fn a_broken_file_of_preferences_is_named_and_the_window_opens() {
    let bench = Bench::new();
    bench.write("home/window.json", "{");
    let user = User::starts(&scene(&bench, ""), Options::default(), Some(&bench.path("home")));
    assert!(user.sees("window.json") && user.sees("Viewport main"));
}

#[test]
fn viewports_are_added_in_two_clicks_at_one_size_and_can_be_enlarged() {
    let bench = Bench::new();
    let mut user = User::opens(&scene(&bench, ""), Options::default());
    user.clicks("Add").0.get_by_role_and_label(Role::Button, "mip").click();
    let viewports = &user.waits().status().scene.viewports;
    assert_eq!(
        (viewports["mip"].render_type.as_str(), viewports["mip"].size),
        ("mip", viewports["main"].size)
    );
    let small = pane(&user, "mip");
    assert!(pane(user.presses(Key::E), "mip").area() > 4.0 * small.area() && !user.sees("Viewport main"));
    assert_eq!(pane(user.clicks("Back to the layout"), "mip"), small);
}

#[test]
fn a_wider_window_gives_its_room_to_the_viewports() {
    let bench = Bench::new();
    let mut user = User::opens(&scene(&bench, ""), Options::default());
    let narrow = pane(&user, "main").width();
    user.0.set_size(vec2(1300.0, 700.0));
    assert!((pane(user.waits(), "main").width() - narrow - 400.0).abs() < 2.0);
}

#[test]
fn a_closed_tile_comes_back_from_the_menu_and_problems_have_one() {
    let bench = Bench::new();
    let mut user = User::opens(&scene(&bench, ""), Options::default());
    user.0.set_size(vec2(1280.0, 720.0));
    let tab = user.waits().clicks("Problems").0.get_by_label("Problems").rect();
    assert!(user.sees("Nothing is wrong"));
    user.0.get_all_by_label("Close").find(|button| tab.contains_rect(button.rect())).unwrap().click();
    assert!(!user.waits().sees("Problems"));
    user.clicks("View").clicks("Show Problems");
    scene(&bench, "typ: mip");
    assert!(eventually(|| user.waits().sees("scene.yaml:5") && user.sees("Problems (1)")));
}

#[test]
fn an_idle_window_asks_for_no_repaint_even_with_a_text_cursor() {
    let bench = Bench::new();
    let mut user = User::opens(&scene(&bench, ""), Options::default());
    user.presses(Key::O).0.run_steps(10);
    assert!(user.0.ctx.text_edit_focused() && !user.0.ctx.has_requested_repaint());
}
