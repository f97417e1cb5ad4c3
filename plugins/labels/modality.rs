//! Finds a VRDF file by its modality code.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use voxbench::plugin::Stage;
use voxbench::scene::{Flaw, require};

const ENDING: &str = ".vrdf";

/// A VRDF file.
struct Found {
    /// Its name without the ending, in small letters.
    stem: String,
    /// Relative to the scene.
    path: PathBuf,
}

/// The file that `params.modality` names, if it names any: `CODE_lw.vrdf` in the cache and then in the
/// data folder, or else the one file there whose name holds the code.
pub fn find(stage: &Stage) -> Result<Option<PathBuf>, Flaw> {
    let text = |param: &str| stage.params.get(param).as_str().unwrap_or_default();
    let code = text("modality").trim().to_lowercase();
    if code.is_empty() {
        return Ok(None);
    }
    let [cache, data] = ["cache", "data"].map(|param| Path::new(text(param)));
    let unreadable = |param: &str, folder: &Path, cause| {
        (format!("params.{param}"), format!("the folder {} cannot be read: {cause}", folder.display()))
    };
    // A cache need not exist until something is put there.
    let cached = match text("cache").is_empty() || !stage.folder.join(cache).exists() {
        true => Vec::new(),
        false => list(stage.folder, cache).map_err(|cause| unreadable("cache", cache, cause))?,
    };
    let folders = [cached, list(stage.folder, data).map_err(|cause| unreadable("data", data, cause))?];

    for stem in [format!("{code}_lw"), code.clone()] {
        if let Some(file) = folders.iter().flatten().find(|file| file.stem == stem) {
            return Ok(Some(file.path.clone()));
        }
    }
    for files in &folders {
        let matches: Vec<_> = files.iter().filter(|file| file.stem.contains(&code)).collect();
        let several =
            format!("`{code}` fits several files: {}; write more of it", codes(matches.iter().copied()));
        require(matches.len() <= 1, "params.modality", several)?;
        if let Some(file) = matches.first() {
            return Ok(Some(file.path.clone()));
        }
    }
    let known = match codes(folders.iter().flatten()) {
        none if none.is_empty() => format!("there is no VRDF file in {}", data.display()),
        some => format!("those found are {some}"),
    };
    Err(("params.modality".into(), format!("unknown modality `{code}`; {known}")))
}

fn codes<'a>(files: impl Iterator<Item = &'a Found>) -> String {
    let code = |file: &Found| format!("`{}`", file.stem.strip_suffix("_lw").unwrap_or(&file.stem));
    files.map(code).collect::<BTreeSet<_>>().into_iter().collect::<Vec<_>>().join(", ")
}

/// The VRDF files of a folder that is relative to the scene's, by name.
fn list(scene_folder: &Path, folder: &Path) -> std::io::Result<Vec<Found>> {
    let mut files = Vec::new();
    for entry in Path::new(".").join(scene_folder).join(folder).read_dir()? {
        let name = entry?.file_name();
        let stem = name.to_string_lossy().to_lowercase().strip_suffix(ENDING).map(String::from);
        let path = folder.strip_prefix(".").unwrap_or(folder).join(name);
        // macOS leaves a hidden twin beside each file that it copies.
        files.extend(stem.filter(|stem| !stem.starts_with('.')).map(|stem| Found { stem, path }));
    }
    files.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(files)
}
