//! Faults of devices, files and disks, each injected on purpose.

mod bare_device;
#[cfg(unix)]
#[allow(dead_code, reason = "the full soak uses the rest")]
#[path = "../../benches/churn/mod.rs"]
mod churn;
#[cfg(unix)]
mod disk;
#[allow(dead_code, reason = "the window's tests use the rest")]
#[path = "../window/fixtures.rs"]
mod fixtures;
mod lost_device;
mod memory;
#[cfg(target_os = "linux")]
mod no_adapter;
#[allow(dead_code, reason = "the command line's tests use the rest")]
#[path = "../cli/program.rs"]
mod program;
#[cfg(unix)]
mod soak;
#[path = "../support/mod.rs"]
mod support;
mod vanishing_volumes;

/// The command that runs a program after some shell commands, such as `ulimit -f 64;`.
#[cfg(unix)]
fn after(commands: &str, program: impl AsRef<std::ffi::OsStr>) -> std::process::Command {
    let mut shell = std::process::Command::new("sh");
    shell.arg("-c").arg(format!("{commands} exec \"$0\" \"$@\"")).arg(program);
    shell
}

/// Runs the calling test in a process of its own, after some shell commands.
#[cfg(unix)]
fn alone(commands: &str, test: impl FnOnce()) {
    if std::env::var_os("VOXBENCH_TEST_ALONE").is_some() {
        return test();
    }
    let mut process = after(commands, std::env::current_exe().unwrap());
    process.args(["--exact", std::thread::current().name().unwrap()]).env("VOXBENCH_TEST_ALONE", "1");
    let outcome = program::Outcome::of(&mut process);
    assert!(outcome.stdout.contains(" 1 passed"), "{}{}", outcome.stdout, outcome.stderr);
}
