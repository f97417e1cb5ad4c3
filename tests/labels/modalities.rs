//! VRDF files, found by their code.

use voxbench::session::{Draw, Options, Session};
use voxbench::strategy::State;

use crate::fixtures::{assert_near, write_vrdf};
use crate::support::{Bench, Drive};

const SCENE: &str = "
viewports:
  main:
    type: labels
    size: [1, 1]
    camera: {position: [1, 1, -9], target: [1, 1, 0], up: [0, 1, 0], height: 1}
    params: {modality: t1c, cache: cache, data: data, lighting: false}";

/// Four voxels at the files' opacity of 0.5, times a weight of 0.5.
const ALPHA: f32 = 1.0 - 0.75 * 0.75 * 0.75 * 0.75;

fn study() -> Bench {
    let bench = Bench::new();
    write_vrdf(&bench, "data/t1c_lw.vrdf", &[1.0, 0.5]);
    write_vrdf(&bench, "data/case7_flair_lw.vrdf", &[3.0, 0.5]);
    write_vrdf(&bench, "data/pet.vrdf", &[0.25]);
    bench
}

fn switch<'a>(session: &'a mut Session, code: &str) -> &'a mut Session {
    session.set("viewports.main.params.modality", code)
}

#[test]
fn a_code_finds_its_file_in_the_cache_then_among_the_data_then_by_substring() {
    let bench = study();
    write_vrdf(&bench, "cache/old_t1c_lw.vrdf", &[3.0, 0.5]);
    assert_near(bench.open(SCENE).main().pixels[0], [ALPHA, 0.0, 0.0, ALPHA]);
    write_vrdf(&bench, "cache/t1c_lw.vrdf", &[2.0, 0.5]);
    let mut session = bench.open(SCENE);
    assert_near(session.main().pixels[0], [0.0, ALPHA, 0.0, ALPHA]);
    assert_near(switch(&mut session, "FLAIR").main().pixels[0], [0.0, 0.0, ALPHA, ALPHA]);
    assert_near(switch(&mut session, "pet").main().pixels[0], [ALPHA, ALPHA, 0.0, ALPHA]);
}

#[test]
fn switching_back_uploads_nothing() {
    let bench = study();
    let mut session = bench.open(SCENE);
    let uploads = ["t1c", "flair", "pet", "t1c", "flair", "pet"]
        .map(|code| switch(&mut session, code).frame().rows[0].uploaded_bytes);
    assert_eq!(uploads, [64 * (2 + 4), 64 * (2 + 4), 64 * 4, 0, 0, 0]);
}

#[test]
fn a_switch_in_the_window_does_not_wait_for_the_file() {
    let bench = study();
    let mut session = bench.open_with(SCENE, Options { interactive: true, ..Options::default() });
    session.main();
    // A session takes in slices only when it draws, unless a command has waited for them.
    assert!(switch(&mut session, "flair").is_loading());
    while session.is_loading() {
        session.draw(Draw::Changed).unwrap();
    }
    assert_near(session.main().pixels[0], [0.0, 0.0, ALPHA, ALPHA]);
}

#[test]
fn an_unknown_or_ambiguous_code_lists_what_was_found() {
    let bench = study();
    for (code, cause) in [
        ("dwi", "unknown modality `dwi`; those found are `case7_flair`, `pet`, `t1c`"),
        ("_lw", "`case7_flair`, `t1c`"),
    ] {
        bench.write("scene.yaml", SCENE.replace("t1c", code));
        bench.run("check scene.yaml").fails(2, &["scene.yaml:7", "viewports.main.params.modality", cause]);
    }
}

#[test]
fn rounded_weights_and_boundaries_that_should_be_smooth_are_not_lossless() {
    let bench = study();
    let causes = |key, value| {
        let mut session = bench.open(SCENE);
        session.set(key, value).main();
        let verdict = session.status().viewports["main"].verdict.clone().unwrap();
        if verdict.state == State::Lossless { String::new() } else { verdict.causes.join("; ") }
    };
    assert_eq!(causes("viewports.main.params.smooth", "false"), "");
    assert_eq!(causes("viewports.main.strategy", "blocky"), "boundaries not smoothed");
    assert!(causes("viewports.main.type", "labels-mobile").contains("weights rounded to 8 bits"));
}
