//! A finished run, read back from its folder.

use std::collections::BTreeMap;
use std::iter::Peekable;
use std::path::{Path, PathBuf};

use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::run_folder::{EVENTS, FRAMES, SCENE, SUMMARY, TIMINGS};
use super::summary::FORMAT_VERSION;
use super::timings::TimingRow;
use super::{DataHash, pictures, table};
use crate::pacing::Reading;
use crate::scene::{Document, read_value};
use crate::session::{Frame, Row};
use crate::strategy::{Abilities, Event};
use crate::{Error, Result};

/// Where a run's scene lay, which is where its relative paths start.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SceneFile {
    /// From the run's folder, for a project that has moved as a whole.
    pub relative: String,
    /// For a run that has moved alone.
    pub absolute: String,
}

impl SceneFile {
    pub(super) fn new(scene: &Path, run: &Path) -> Result<Self> {
        // Links are resolved, since `..` in a linked folder leads elsewhere than its name suggests.
        let real = |folder: &Path| {
            let folder = Path::new(".").join(folder);
            (folder.canonicalize().or_else(|_| std::path::absolute(&folder)))
                .map_err(|cause| Error::in_file(&folder, cause))
        };
        let absolute = real(scene.parent().unwrap_or(scene))?.join(scene.file_name().unwrap_or_default());
        let relative = pathdiff::diff_paths(&absolute, real(run)?).unwrap_or(absolute.clone());
        Ok(Self { relative: relative.display().to_string(), absolute: absolute.display().to_string() })
    }

    fn seen_from(&self, run: &Path) -> PathBuf {
        Some(run.join(&self.relative)).filter(|path| path.exists()).unwrap_or(self.absolute.clone().into())
    }
}

#[derive(Clone, Deserialize)]
pub(super) struct StoredAdapter {
    pub name: String,
    pub backend: String,
    pub driver: String,
    pub class: String,
    #[serde(flatten)]
    pub abilities: Abilities,
}

/// What is read back of `summary.json`.
#[derive(Clone, Deserialize)]
pub(super) struct StoredSummary {
    pub frames: u32,
    stopped: Option<String>,
    reproduces: Option<String>,
    pub interval_ms: Option<f64>,
    pub pictures: bool,
    pub last_pictures: IndexMap<String, String>,
    pub scene_file: SceneFile,
    pub version: String,
    pub adapter: StoredAdapter,
    pub devices: Vec<String>,
    pub data: IndexSet<DataHash>,
    pub shaders: BTreeMap<String, String>,
}

/// The folder of a run that has ended, even if early.
#[derive(Clone)]
pub struct StoredRun {
    path: PathBuf,
    pub(super) summary: StoredSummary,
}

impl StoredRun {
    /// Whether a folder looks like a run's, finished or not.
    pub fn is_at(path: &Path) -> bool {
        [FRAMES, SUMMARY].iter().any(|name| path.join(name).is_file())
    }

    /// Reads its summary.
    pub fn open(path: &Path) -> Result<Self> {
        let file = path.join(SUMMARY);
        if !file.exists() {
            let cause = match Self::is_at(path) {
                true => format!("the run has no {SUMMARY}: it is still going, or it was killed"),
                false => "it is not the folder of a run; `voxbench replay SCENE -o DIR` makes one".into(),
            };
            return Err(Error::in_file(path, cause));
        }
        let tree: Value =
            serde_json::from_str(&text_of(&file)?).map_err(|cause| Error::in_file(&file, cause))?;
        let version = &tree["format_version"];
        if version != FORMAT_VERSION {
            let cause = format!("this voxbench reads runs of version {FORMAT_VERSION}, not {version}");
            return Err(Error::in_file(&file, cause));
        }
        let located = |(key, cause): (String, String)| Error::in_file(&file, format!("{key} {cause}").trim());
        Ok(Self { path: path.into(), summary: read_value("", &tree).map_err(located)? })
    }

    /// Its folder.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What its adapter could do.
    pub fn abilities(&self) -> Abilities {
        self.summary.adapter.abilities
    }

    /// How many frames it finished.
    pub fn frame_count(&self) -> u32 {
        self.summary.frames
    }

    /// Where its times come from, and why it ended early if it did.
    pub fn origin(&self) -> String {
        let StoredSummary { adapter, reproduces, stopped, .. } = &self.summary;
        let measured = match reproduces {
            Some(other) => format!("with the times of the run {other}"),
            None => format!("measured on {}", adapter.name),
        };
        measured + &stopped.as_ref().map(|cause| format!("; it ended early: {cause}")).unwrap_or_default()
    }

    /// The scene that it played, with every `--set` and whatever has since become of the scene's file.
    pub fn document(&self) -> Result<Document> {
        let (file, origin) = (self.path.join(SCENE), self.summary.scene_file.seen_from(&self.path));
        let text = text_of(&file)?;
        // Parsed under its own name first, so that damage is reported where it is.
        Document::parse(&text, &file).and_then(|_| Document::parse(&text, &origin))
    }

    /// The PNG file of a viewport in a frame, if the run kept its pictures.
    pub fn picture_file(&self, frame: u64, viewport: &str) -> Option<PathBuf> {
        self.summary.pictures.then(|| self.path.join(pictures::name(frame, viewport)))
    }

    /// Its frames with their rows and events, read as they are asked for.
    pub fn frames(&self) -> Result<impl Iterator<Item = Result<Frame>> + Send + use<>> {
        let path = self.path.join(FRAMES);
        let mut rows = table::read::<Row>(&path)?.peekable();
        let mut events = table::read::<Event>(&self.path.join(EVENTS))?.peekable();
        Ok((0..u64::from(self.frame_count())).map(move |index| {
            let rows = of_frame(&mut rows, |row| row.frame == index)?;
            if rows.is_empty() {
                return Err(Error::in_file(&path, format!("the rows of frame {index} are missing")));
            }
            Ok(Frame { index, rows, events: of_frame(&mut events, |event| event.frame == index)? })
        }))
    }

    /// The clock readings of each frame.
    pub(super) fn readings(&self) -> Result<impl Iterator<Item = Result<Vec<Reading>>> + Send + use<>> {
        let path = self.path.join(TIMINGS);
        let mut rows = table::read::<TimingRow>(&path)?.peekable();
        Ok((0..u64::from(self.frame_count())).map(move |index| {
            let readings = of_frame(&mut rows, |row| row.frame == index)?
                .iter()
                .map(TimingRow::reading)
                .collect::<Option<_>>();
            readings.ok_or_else(|| Error::in_file(&path, format!("a row of frame {index} is damaged")))
        }))
    }
}

fn text_of(file: &Path) -> Result<String> {
    std::fs::read_to_string(file).map_err(|cause| Error::in_file(file, cause))
}

/// Takes records while they belong to a frame.
fn of_frame<T>(
    records: &mut Peekable<impl Iterator<Item = Result<T>>>,
    belongs: impl Fn(&T) -> bool,
) -> Result<Vec<T>> {
    std::iter::from_fn(|| records.next_if(|record| record.as_ref().map_or(true, &belongs))).collect()
}
