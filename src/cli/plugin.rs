//! `voxbench plugin new` and `schema`.

use std::path::{Path, PathBuf};

use super::{Context, console};
use crate::plugin::{Language, Registry, scene_schema, write_template};
use crate::{Error, Result};

const EXAMPLES: &str = "\
Examples:
  voxbench plugin new x-ray           needs nothing but this program
  voxbench plugin new x-ray --rust    needs cargo and the source tree of voxbench";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct NewArguments {
    /// A new or empty folder; its last part names the type
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Write a crate with the provider and selection in Rust, in place of a script
    #[arg(long)]
    rust: bool,
}

/// Returns the command that opens the new type.
pub fn new(NewArguments { folder, rust }: &NewArguments, context: &Context) -> Result<String> {
    let locations = &context.options.locations;
    let quoted = |file: &str| {
        // A leading `-` would be read as an option.
        let start = if folder.to_string_lossy().starts_with('-') { "." } else { "" };
        let path = Path::new(start).join(folder).join(file);
        shlex::try_quote(&path.to_string_lossy())
            .map(String::from)
            .map_err(|cause| Error::in_file(&path, cause))
    };
    let (scene, cargo_manifest) = (quoted("scene.yaml")?, quoted("Cargo.toml")?);
    let command = if *rust {
        let voxbench = source_tree(locations.source.as_deref())?;
        write_template(folder, Language::Rust { voxbench: &voxbench }, locations)?;
        console::say(format!(
            "voxbench is not on crates.io, so the crate depends on {}.",
            voxbench.display()
        ));
        format!("cargo run --release --manifest-path {cargo_manifest} -- {scene}\n")
    } else {
        write_template(folder, Language::Script, locations)?;
        format!("voxbench {scene}\n")
    };
    console::say(format!("Wrote {}. Open it with this, then edit main.wgsl and save:", folder.display()));
    Ok(command)
}

/// The one that `--source` names, or else the one that this program was built from.
fn source_tree(named: Option<&Path>) -> Result<PathBuf> {
    let tree = named.unwrap_or(Path::new(env!("CARGO_MANIFEST_DIR")));
    let advice =
        "a compiled type needs the source tree of voxbench, and this is none; name it with --source DIR";
    let found = std::path::absolute(tree).ok().filter(|tree| tree.join("src/plugin").is_dir());
    found.ok_or_else(|| Error::in_file(tree, advice))
}

pub fn schema(context: &Context) -> Result<String> {
    Ok(format!("{:#}\n", scene_schema(&Registry::load(&context.options.locations)?)))
}
