//! The plots, over frames whose numbers are known.

use eframe::egui::vec2;
use voxbench::session::{Frame, Options, Row};
use voxbench::strategy::{Event, EventKind};

use crate::fixtures::scene;
use crate::support::Bench;
use crate::user::User;

/// Frame n takes n ms, a quarter of which goes into filling. The set `=old` is evicted in frame 50.
fn frame(index: u64) -> Frame {
    let event = |kind, set: &str, texture, reason| Event {
        frame: index,
        set: set.into(),
        bytes: Some(texture << 20),
        texture: Some(texture),
        ..Event::new(kind, "main", reason)
    };
    let events = match index {
        0 => vec![event(EventKind::Provision, "=old", 1, ""), event(EventKind::Provision, "kept", 2, "")],
        50 => vec![event(EventKind::Evict, "=old", 1, "to make room")],
        _ => Vec::new(),
    };
    let row = Row {
        viewport: "main".into(),
        strategy: "full".into(),
        gpu_ms: index as f64,
        fill_ms: index as f64 / 4.0,
        resident_bytes: if index < 50 { 3 << 20 } else { 2 << 20 },
        budget_bytes: 4 << 20,
        ..Row::default()
    };
    Frame { index, rows: vec![row], events }
}

fn after_101_frames(bench: &Bench) -> User {
    let mut user = User::opens(&scene(bench, ""), Options::default());
    (0..=100).for_each(|index| user.0.state_mut().record(&frame(index)));
    user.waits();
    user
}

fn exported(user: &mut User, bench: &Bench, plot: &str, name: &str) -> String {
    user.clicks(&format!("Export {plot}")).keys_in(bench.path(name).to_str().unwrap()).closes_panel();
    std::fs::read_to_string(bench.path(name)).unwrap()
}

#[test]
fn all_keys_follow_one_cursor_and_an_eviction_gives_its_reason() {
    let bench = Bench::new();
    let mut user = after_101_frames(&bench);
    assert!(user.sees("main 100.0") && user.sees("resident 2.0 MiB"));
    let lanes = user.finds("Lanes of texture sets");
    // The axis runs from -1.01 to 101, and the first of six lanes is `=old`.
    let at = |frame: f32| lanes.min + lanes.size() * vec2((frame + 1.01) / 102.01, 1.0 / 12.0);
    assert!(user.points_at(at(20.0)).sees("main 20.0") && user.sees("resident 3.0 MiB"));
    assert!(user.points_at(at(50.0)).comes_to_see("to make room"));
}

#[test]
fn held_plots_stand_still_and_lose_nothing() {
    let bench = Bench::new();
    let mut user = after_101_frames(&bench);
    user.clicks("Hold Frame time").0.remove_cursor();
    (101..=400).for_each(|index| user.0.state_mut().record(&frame(index)));
    assert!(user.waits().sees("main 100.0"));
    assert!(user.clicks("Hold Budget usage").sees("main 400.0"));
    assert!(user.opens_tile("Time by pass").sees("march 300.00") && user.sees("filling sets 100.00"));
    assert!(user.opens_tile("Percentiles").sees("over frames 98 to 400"));
}

#[test]
fn plots_are_exported_with_all_their_numbers() {
    let bench = Bench::new();
    let user = &mut after_101_frames(&bench);
    let times = exported(user, &bench, "Frame time", "times.csv");
    assert_eq!((times.lines().count(), times.lines().nth(8)), (102, Some("main,7,7.0")));
    assert_eq!(exported(user, &bench, "Frame time", "again.csv"), times);
    let memory = exported(user, &bench, "Budget usage", "memory.csv");
    assert!(memory.contains("set =old,49,1048576\n") && !memory.contains("set =old,50,"), "{memory}");
    let events = exported(user, &bench, "Eviction events", "events.csv");
    assert!(events.ends_with("50,evict,'=old,1048576,main,to make room\n"), "{events}");
    for (plot, word) in [("Budget usage", "set kept"), ("Eviction events", "to make room")] {
        let svg = exported(user, &bench, plot, &format!("{plot}.svg"));
        assert!(roxmltree::Document::parse(&svg).is_ok() && svg.contains(word), "{svg}");
    }
    assert!(
        user.clicks("Export Frame time")
            .names_file(&bench.path("times.png"))
            .sees("must end in .csv or .svg")
    );

    assert!(user.closes_panel().opens_tile("Percentiles").sees("99.00"));
    let table = exported(user, &bench, "Percentiles", "table.csv");
    assert_eq!(table.lines().nth(1), Some("main,GPU,101,50.0,0.0,50.0,90.0,95.0,99.0,100.0"));
}
