//! A disk that is full, and a folder that cannot be written.

use voxbench::scene::Document;
use voxbench::session::{Options, Request, Screenshot};

use crate::fixtures::Watched;
use crate::program::{Outcome, slab};
use crate::support::Bench;
use crate::{after, alone};

/// A limit on the size of files fails a write part of the way, as a full disk does. This one is 64 KiB.
const FULL_DISK: &str = "trap '' XFSZ; ulimit -f 128; export MESA_SHADER_CACHE_DISABLE=true;";

fn run_on_full_disk(bench: &Bench, arguments: &str) -> Outcome {
    let mut program = after(FULL_DISK, env!("CARGO_BIN_EXE_voxbench"));
    Outcome::of(program.args(arguments.split_whitespace()).current_dir(bench.path("")))
}

#[test]
fn a_full_disk_leaves_the_earlier_picture_and_no_half_of_the_new_one() {
    let bench = slab("");
    bench.write("out/picture.npy", "earlier");
    run_on_full_disk(&bench, "render scene.yaml -o out/picture.npy --set viewports.main.size=[128,128]")
        .fails(2, &["out/picture.npy: "]);
    assert_eq!(bench.text("out/picture.npy"), "earlier");
    assert_eq!(std::fs::read_dir(bench.path("out")).unwrap().count(), 1);
}

#[test]
fn a_sweep_that_fills_the_disk_keeps_its_finished_runs() {
    let bench = slab("");
    bench.write("experiment.yaml", "version: 1\nscene: scene.yaml\nfactors: {timeline.frames: [1, 2000]}");
    run_on_full_disk(&bench, "sweep experiment.yaml -o out").fails(1, &[".csv: cannot write", "--retry"]);
    let is_sound: Vec<_> = bench.csv("out/results.csv").iter().map(|row| row["error"].is_empty()).collect();
    assert_eq!(is_sound, [true, false]);
}

#[test]
fn the_window_names_what_it_cannot_write_and_keeps_the_files_and_its_edits() {
    alone(FULL_DISK, || {
        let bench = slab("");
        let (scene, picture) = (bench.path("scene.yaml"), bench.write("shot.npy", "earlier"));
        let text = bench.text("scene.yaml");
        let mut watched = Watched::start(&scene, Options::default());
        watched.send(Request::Rewrite(format!("{text}# {}\n", "long ".repeat(40_000))));
        watched.set("viewports.main.params.seed", 5);
        for folder in ["", "slab.npy/"] {
            let path = bench.path(&format!("{folder}shot.npy"));
            let shot = Screenshot { viewport: "main".into(), size: [128, 128], transparent: true, path };
            watched.errors.clear();
            watched
                .send(Request::Save(bench.path(&format!("{folder}scene.yaml"))))
                .send(Request::Screenshot(shot));
            watched.until(|watched| watched.errors.len() == 2);
            for (error, name) in watched.errors.iter().zip(["scene.yaml", "shot.npy"]) {
                assert!(
                    error.contains("was not saved") && error.contains(&format!("{folder}{name}")),
                    "{error}"
                );
            }
        }
        assert_eq!(
            (bench.text("scene.yaml"), std::fs::read(picture).unwrap()),
            (text.clone(), b"earlier".into())
        );
        assert!(watched.snapshot.editing.unsaved);

        watched.send(Request::Rewrite(text)).set("viewports.main.params.seed", 6);
        watched.send(Request::Save(scene.clone())).settle();
        assert_eq!(Document::read(&scene).unwrap().value("viewports.main.params.seed"), 6);
    });
}

/// Permissions would not stop a superuser, but a file in the place of the folder does.
#[test]
fn every_command_names_a_folder_that_cannot_be_written() {
    let bench = slab("timeline: {frames: 1}\n");
    bench.write("taken", "");
    bench.write(
        "experiment.yaml",
        "version: 1\nscene: scene.yaml\nfactors: {viewports.main.params.step: [1]}",
    );
    for command in [
        "render scene.yaml -o taken/out.png",
        "sweep experiment.yaml -o taken/out",
        "compare scene.yaml scene.yaml -o taken/out",
        "plugin new taken/out",
    ] {
        bench.run(command).fails(2, &["taken"]);
    }
}
