//! The `voxbench` program, with the built-in render types.

/// It asks for huge pages. With small ones, page faults take most of the time of reading a plain file.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    voxbench::cli::main(voxbench::plugin::Locations::default())
}
