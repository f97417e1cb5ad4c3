//! The real program on a virtual display.

#![cfg(target_os = "linux")]

use std::process::{Command, Stdio};

use crate::fixtures::{eventually, flat_plugin, scene, tint};
use crate::support::Bench;

const VOXBENCH: &str = env!("CARGO_BIN_EXE_voxbench");

#[test]
fn the_window_shows_a_picture_and_follows_a_saved_shader() {
    let bench = Bench::new();
    flat_plugin(&bench, [255, 0, 255]);
    // Xvfb keeps its screen in a file, and the shell ends the program when its input closes.
    let mut display = Command::new("xvfb-run")
        .args(["-a", "-s", "-screen 0 1280x720x24 -fbdir .", "sh", "-c", r#""$@" & read _; kill $!"#, "sh"])
        .args([VOXBENCH, "--plugins", "plugins"])
        .arg(scene(&bench, "type: flat"))
        .current_dir(bench.path(""))
        .env("XDG_RUNTIME_DIR", bench.path(""))
        .env("VOXBENCH_HOME", bench.path("home"))
        .env_remove("WAYLAND_DISPLAY")
        .stdin(Stdio::piped())
        .spawn()
        .expect("xvfb-run is needed (on Debian, the packages xvfb and xauth)");
    let fills_the_viewport = |color: [u8; 3]| {
        let screen = std::fs::read(bench.path("Xvfb_screen0")).unwrap_or_default();
        screen.windows(3).filter(|bytes| **bytes == color).count() > 200_000
    };
    let first = eventually(|| fills_the_viewport([255, 0, 255]));
    bench.write("plugins/flat/tint.wgsl", tint([7, 200, 7]));
    let second = first && eventually(|| fills_the_viewport([7, 200, 7]));
    assert!(display.wait().unwrap().success(), "the program was still running");
    assert_eq!((first, second), (true, true));
}

#[test]
fn without_a_display_a_bad_scene_is_still_named_and_a_good_one_says_what_is_missing() {
    let bench = Bench::new();
    for (keys, status, message) in [("typ: mip", 2, "scene.yaml:5"), ("", 3, "cannot open a window")] {
        let mut command = Command::new(VOXBENCH);
        command.env("VOXBENCH_HOME", bench.path("home"));
        let output = command.arg(scene(&bench, keys)).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        let output = output.output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(status) && said.contains(message), "{said}");
    }
}

#[test]
fn missing_libraries_are_named_by_their_packages() {
    let bench = Bench::new();
    // The loader stops at the first file of a name, and these are no libraries.
    for file in ["libXi.so", "libXi.so.6", "libxkbcommon-x11.so", "libxkbcommon-x11.so.0"] {
        bench.write(&format!("libraries/{file}"), "");
    }
    let mut command = Command::new(VOXBENCH);
    command.env("VOXBENCH_HOME", bench.path("home")).env("LD_LIBRARY_PATH", bench.path("libraries"));
    command.env("DISPLAY", "none").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
    let output = command.arg(scene(&bench, "")).output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.code() == Some(3) && said.contains("install libxi6 libxkbcommon-x11-0\n"),
        "{said}"
    );
}
