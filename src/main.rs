//! The `voxbench` program, with the built-in render types.

fn main() -> std::process::ExitCode {
    voxbench::cli::main(voxbench::plugin::Locations::default())
}
