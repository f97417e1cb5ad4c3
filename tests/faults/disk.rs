//! Pictures on a disk that is full, or in a folder that cannot be written.

use std::process::Command;

use crate::program::{Outcome, slab};

/// A limit on the size of files fails a write part of the way, as a full disk does.
#[test]
fn a_full_disk_leaves_the_earlier_picture_and_no_half_of_the_new_one() {
    let bench = slab("");
    bench.write("out/picture.npy", "earlier");
    let limited = "trap '' XFSZ; ulimit -f 64; \
                   exec \"$0\" render scene.yaml -o out/picture.npy --set 'viewports.main.size=[96, 96]'";
    let mut shell = Command::new("sh");
    shell.args(["-c", limited, env!("CARGO_BIN_EXE_voxbench")]).current_dir(bench.path(""));
    Outcome::of(shell.env("MESA_SHADER_CACHE_DISABLE", "true")).fails(2, &["out/picture.npy: "]);
    assert_eq!(bench.text("out/picture.npy"), "earlier");
    assert_eq!(std::fs::read_dir(bench.path("out")).unwrap().count(), 1);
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
