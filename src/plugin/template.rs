//! Starts a new plug-in as a copy of the example, so that what is written is known to work.

use std::fs;
use std::path::Path;

use super::{Folder, Locations, Registry};
use crate::{Error, Result};

const EXAMPLE: &str = "depth-cue";

macro_rules! example {
    ($file:literal) => {
        include_str!(concat!("../../examples/depth-cue/", $file))
    };
}

/// Where a new type keeps its provider and selection.
#[derive(Clone, Copy, Debug)]
pub enum Language<'a> {
    /// In `script.rhai`.
    Script,
    /// In a crate of its own.
    Rust {
        /// The source tree of voxbench, on which the crate depends.
        voxbench: &'a Path,
    },
}

/// Writes a working render type, named after the folder, with a `scene.yaml` that shows it.
/// The folder must be new or empty, and `locations` must have no type of that name.
pub fn write_template(folder: &Path, language: Language, locations: &Locations) -> Result<()> {
    let failed = |cause| Error::in_file(folder, cause);
    let name = Folder::Disk(folder.into()).name();
    let plain = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_');
    if !plain {
        let rule = "a type's name starts with a letter, and has only letters, digits, `-` and `_`";
        return Err(Error::in_file(folder, rule));
    }
    if folder.exists() && fs::read_dir(folder).map_err(failed)?.next().is_some() {
        return Err(Error::in_file(folder, "the folder is not empty, and nothing is overwritten"));
    }
    if Registry::load(locations)?.is_taken(&name) {
        return Err(Error::in_file(folder, format!("the name `{name}` is taken; try `my-{name}`")));
    }
    for (file, text) in files(&name, language) {
        let path = folder.join(file);
        fs::create_dir_all(path.parent().unwrap_or(folder)).map_err(failed)?;
        fs::write(&path, text).map_err(|cause| Error::in_file(&path, cause))?;
    }
    Ok(())
}

fn files(name: &str, language: Language) -> Vec<(&'static str, String)> {
    // In quotes, since YAML would read a name such as `null` as something else.
    let renamed = |text: &str| text.replace(&format!("\"{EXAMPLE}\""), &format!("\"{name}\""));
    let mut files = vec![
        ("plugin.yaml", example!("plugin.yaml").into()),
        ("main.wgsl", example!("main.wgsl").into()),
        ("scene.yaml", renamed(example!("scene.yaml"))),
    ];
    match language {
        Language::Script => files.push((super::script::FILE, example!("script.rhai").into())),
        Language::Rust { voxbench } => {
            let own_folder = "env!(\"CARGO_MANIFEST_DIR\")";
            let example_folder = format!("concat!({own_folder}, \"/examples/{EXAMPLE}\")");
            let main = renamed(&example!("main.rs").replace(&example_folder, own_folder));
            files.extend([("src/main.rs", main), ("Cargo.toml", cargo_manifest(name, voxbench))]);
            files.push((".gitignore", "/target/\n".into()));
            // The versions that are known to work together.
            files.extend(fs::read_to_string(voxbench.join("Cargo.lock")).map(|lock| ("Cargo.lock", lock)));
        }
    }
    files
}

fn cargo_manifest(name: &str, voxbench: &Path) -> String {
    // A JSON string is a TOML string too.
    let path = serde_json::json!(voxbench.to_string_lossy());
    format!(
        r#"[package]
name = "voxbench-{name}"
version = "0.1.0"
edition = "2024"

[dependencies]
# voxbench is not on crates.io, so this names its source tree.
voxbench = {{ path = {path} }}

# Belongs to no workspace in a folder above.
[workspace]
"#
    )
}
