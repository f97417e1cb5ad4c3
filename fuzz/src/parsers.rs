//! What is done with an input's files. An error is a right answer; a panic is not.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use voxbench::formats::{self, Options, labels, presets};
use voxbench::measure::{Experiment, StoredRun};
use voxbench::plugin::{Locations, Registry};
use voxbench::scene::{Document, Timeline};
use voxbench::session::Setup;
use voxbench::volume::{Lattice, Reader, Volume};
use voxbench::{Error, Result};

use crate::FOLDER;

/// Larger volumes are only opened. Sparse formats can describe them truthfully in a few bytes.
const MAX_VOXELS: u64 = 1 << 18;

static REGISTRY: LazyLock<Registry> = LazyLock::new(|| Registry::load(&Locations::default()).unwrap());

/// Takes the text before an input's first file, and the files.
pub type Parser = fn(&str, &[PathBuf]) -> Result<()>;

pub fn named(name: &str) -> Parser {
    match name {
        "volume" => volume,
        "table" => table,
        "scene" => scene,
        "plugin" => plugin,
        "run" => run,
        _ => panic!("there is no parser `{name}`"),
    }
}

fn volume(_: &str, files: &[PathBuf]) -> Result<()> {
    let is_series =
        files.len() > 1 && files[0].extension().is_none_or(|ending| ending == "dcm" || ending == "tif");
    for path in [&*files[0]].into_iter().chain(files[0].parent().filter(|_| is_series)) {
        let options = Options { resample: true, ..Options::default() };
        if let Err(refusal) = read_volume(path, options.clone()) {
            // A file with several variables is refused with their names.
            let refusal = refusal.to_string();
            let names = refusal.split_once("`variable`").map_or("", |(_, names)| names);
            for name in names.rsplit('`').skip(1).step_by(2).take(2) {
                let _ = read_volume(path, Options { variable: Some(name.into()), ..options.clone() });
            }
        }
    }
    Ok(())
}

fn read_volume(path: &Path, options: Options) -> Result<()> {
    let reader = formats::open(path, &options)?;
    let _ = labels::of_volume(path, &options);
    read_voxels(&*reader)?;
    match u32::try_from(reader.header().channels) {
        Ok(count @ 2..) => {
            read_voxels(&*formats::open(path, &Options { channel: Some(count - 1), ..options })?)
        }
        _ => Ok(()),
    }
}

fn read_voxels(reader: &dyn Reader) -> Result<()> {
    let header = reader.header();
    if header.grid.voxel_count() > MAX_VOXELS {
        return Ok(());
    }
    let frame = header.frames - 1;
    Volume::read(reader, frame, &|| Ok(()))?;
    let Some(pieces) = reader.pieces() else { return Ok(()) };
    pieces.levels().into_iter().enumerate().try_for_each(|(level, dims)| {
        let size = dims.map(|size| size.min(2));
        let lattice =
            Lattice { origin: dims / 3 * (size - 1), size, stride: dims.map(|size| (size / 2).max(1)) };
        pieces.read_lattice(frame, level, lattice).map(drop)
    })
}

fn table(_: &str, files: &[PathBuf]) -> Result<()> {
    if labels::is_table_file(&files[0]) {
        labels::read(&files[0]).map(drop)
    } else {
        presets::all_in(&files[0]).map(drop)
    }
}

/// Each line of the preamble is the argument of a `--set`.
fn scene(preamble: &str, files: &[PathBuf]) -> Result<()> {
    let edit = |mut document: Document| {
        preamble.lines().try_for_each(|line| document.assign(line))?;
        confined(document)
    };
    let document = confined(Document::read(&files[0])?)?;
    if Experiment::is_one(&document) {
        let mut experiment = Experiment::read(document, edit)?;
        return if experiment.combinations() > 16 {
            Ok(())
        } else {
            experiment.check(&Locations::default(), |_| Ok(()))
        };
    }
    let document = edit(document)?;
    let saved = document.with_text(&document.draft_text()?);
    Timeline::read(&document)?.commands().take(20).for_each(drop);
    Setup::new(&document, &REGISTRY)?;
    saved.expect("a sound scene is saved as sound YAML");
    Ok(())
}

/// Refuses a scene that could name a file outside the input, since a folder would be searched for volumes.
fn confined(document: Document) -> Result<Document> {
    let text = document.tree().to_string();
    if text.contains("\"/") || text.contains("..") {
        Err(Error::input("it leaves the folder"))
    } else {
        Ok(document)
    }
}

fn plugin(_: &str, _: &[PathBuf]) -> Result<()> {
    let registry = Registry::load(&Locations { plugin_folders: vec![".".into()], ..Locations::default() })?;
    registry.get(FOLDER)?.manifest.switches();
    let mut document = Document::parse(
        "{volumes: {head: {generate: phantom, dims: [8, 8, 8]}}, viewports: {main: {}}}",
        Path::new("scene.yaml"),
    )
    .unwrap();
    document.set("viewports.main.type", FOLDER.into(), None)?;
    Setup::new(&document, &registry).map(drop)
}

fn run(_: &str, _: &[PathBuf]) -> Result<()> {
    let run = StoredRun::open(Path::new(FOLDER))?;
    run.origin();
    let _ = run.document();
    run.frames()?.try_for_each(|frame| frame.map(drop))
}
