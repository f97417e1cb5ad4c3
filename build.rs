//! Finds the render types in `plugins/` that have Rust code, so that adding one changes no existing file.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    // These folders are embedded, and a new file in one must be noticed.
    for folder in ["plugins", "shaders", "scenes"] {
        println!("cargo::rerun-if-changed={folder}");
    }
    let folder = |variable| PathBuf::from(env::var_os(variable).expect("cargo sets it"));
    let mut plugins: Vec<_> =
        fs::read_dir(folder("CARGO_MANIFEST_DIR").join("plugins"))?.collect::<Result<_, _>>()?;
    plugins.retain(|plugin| plugin.path().join("mod.rs").exists());
    plugins.sort_by_key(fs::DirEntry::file_name);

    let (mut modules, mut entries) = (String::new(), String::new());
    for plugin in plugins {
        let name = plugin.file_name().to_string_lossy().into_owned();
        let module = format!("type_{}", name.replace('-', "_"));
        modules += &format!("#[path = {:?}] mod {module};\n", plugin.path().join("mod.rs"));
        entries += &format!("({name:?}, &{module}::Type),");
    }
    let list = format!("const COMPILED: &[(&str, &dyn crate::plugin::RenderType)] = &[{entries}];\n");
    fs::write(folder("OUT_DIR").join("plugins.rs"), modules + &list)
}
