//! The experiment file, and the scene of each of its combinations.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::{Value, json};

use super::design::{Design, Factor, Level};
use super::reference::ReferenceSpec;
use super::results::is_column;
use crate::measure::held::{Edits, edited, overlap};
use crate::measure::{Method, WholeVolumes};
use crate::plugin::{Locations, Registry};
use crate::scene::{Document, Flaw, Timeline, below, built_in_scenes, read_value, require};
use crate::session::Setup;
use crate::{Error, Result};

const VERSION: u32 = 1;
pub(super) const MAX_RUNS: u32 = 100_000;
const MAX_WARMUP: u32 = 10_000;
const MAX_FACTORS: usize = 32;
/// What a scene with no timeline is measured over. One frame alone would time the upload.
const STILL_FRAMES: u32 = 21;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    #[serde(rename = "version")]
    _version: Option<u32>,
    scene: PathBuf,
    #[serde(default)]
    set: Edits,
    factors: IndexMap<String, Value>,
    repeats: Option<u32>,
    warmup: Option<u32>,
    reference: Option<ReferenceSpec>,
}

/// A scene, and the values to try for its keys.
pub struct Experiment {
    file: Document,
    pub(super) scene: Document,
    pub(super) design: Design,
    /// Frames that are drawn and forgotten before each run.
    pub(super) warmup: u32,
    pub(super) reference: Option<ReferenceSpec>,
    /// Those that any combination or reference holds, once it is checked.
    whole: WholeVolumes,
    /// The first warning of events after a combination's last frame, once it is checked.
    unreached: Option<String>,
}

impl Experiment {
    /// Whether a YAML file is meant as an experiment and not as a scene.
    pub fn is_one(file: &Document) -> bool {
        ["factors", "scene"].iter().any(|key| file.tree().get(key).is_some())
            && file.tree().get("viewports").is_none()
    }

    /// Reads an experiment and opens its scene. `edit` may change that before the factors do.
    pub fn read(file: Document, edit: impl FnOnce(Document) -> Result<Document>) -> Result<Self> {
        if file.tree().get("viewports").is_some() {
            let cause =
                "it is a scene; an experiment names one under `scene`, and lists values under `factors`";
            return Err(Error::in_file(file.path(), cause));
        }
        if file.tree().get("version").is_some_and(|version| *version != VERSION) {
            return Err(
                file.error("version", format!("this voxbench reads experiments of version {VERSION}"))
            );
        }
        let Written { scene, set, factors, repeats, warmup, reference, .. } = file.section("")?;
        let design = design(factors, repeats.unwrap_or(1)).map_err(|flaw| file.locate(flaw))?;
        reference
            .iter()
            .try_for_each(ReferenceSpec::check)
            .map_err(|flaw| file.locate(below("reference")(flaw)))?;

        require(
            warmup.is_none_or(|frames| frames <= MAX_WARMUP),
            "warmup",
            format!("it must be at most {MAX_WARMUP}"),
        )
        .map_err(|flaw| file.locate(flaw))?;

        let path = file.folder().join(&scene);
        let is_built_in = !path.exists() && built_in_scenes().any(|(name, _)| scene == Path::new(name));
        let scene = Document::open(if is_built_in { &scene } else { &path })
            .map_err(|cause| file.error("scene", cause))?;
        let mut scene = edit(edited(&scene, &set).map_err(|cause| file.error("set", cause))?)?;
        if scene.tree().get("timeline").is_none() {
            scene.set("timeline.frames", STILL_FRAMES.into(), None)?;
        }
        Ok(Self {
            file,
            scene,
            design,
            warmup: warmup.unwrap_or(Method::default().warmup),
            reference,
            whole: WholeVolumes::default(),
            unreached: None,
        })
    }

    /// How many combinations it has.
    pub fn combinations(&self) -> u32 {
        self.design.combinations()
    }

    /// How many runs it has, repeats included.
    pub fn runs(&self) -> u32 {
        self.design.runs()
    }

    /// Why its results may mislead.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.design.overridden_in(self.scene.tree()).into_iter().chain(self.unreached.clone())
    }

    pub(super) fn path(&self) -> &Path {
        self.file.path()
    }

    /// Covers everything in it that decides a result, and no path of one machine.
    pub(super) fn fingerprint(&self) -> String {
        let content = json!([self.scene.tree(), self.design.factors, self.warmup, self.reference]);
        blake3::hash(content.to_string().as_bytes()).to_string()
    }

    /// The scene that a combination's runs play.
    pub(super) fn document(&self, combination: u32) -> Result<Document> {
        let mut document = self.with_levels(combination)?;
        self.whole.apply(&mut document).map(|()| document)
    }

    fn with_levels(&self, combination: u32) -> Result<Document> {
        edited(&self.scene, self.design.levels(combination).flat_map(|level| &level.set))
    }

    /// Checks the scene of every combination, and its reference, and hands each to `then`. It needs no GPU.
    pub fn check(&mut self, locations: &Locations, mut then: impl FnMut(&Setup) -> Result<()>) -> Result<()> {
        let registry = Registry::load(&locations.clone().for_scene(&self.scene))?;
        let (mut earlier, mut whole, mut unreached) = (None, WholeVolumes::default(), None);
        for combination in 1..=self.combinations() {
            let blame = |cause| self.blame(combination, cause);
            let document = self.with_levels(combination).map_err(blame)?;
            let setup = Setup::succeeding(earlier.as_ref(), &document, &registry).map_err(blame)?;
            then(&setup).map_err(blame)?;
            whole.add(&setup);
            unreached = unreached.or(Timeline::read(&document).map_err(blame)?.unreached());
            if let Some(reference) = &self.reference {
                let checked = reference
                    .document(&document)
                    .and_then(|document| Setup::succeeding(Some(&setup), &document, &registry))
                    .map(|setup| whole.add(&setup));
                let place = self.design.describe(combination);
                checked.map_err(|cause| self.file.error("reference", format!("for {place}: {cause}")))?;
            }
            earlier = Some(setup);
        }
        (self.whole, self.unreached) = (whole, unreached);
        Ok(())
    }

    /// Points at the line of the level whose key the cause names, if there is one.
    fn blame(&self, combination: u32, cause: Error) -> Error {
        let cause = cause.to_string();
        let names = |key: &String| cause.split([' ', ':']).any(|word| overlap(word, key));
        let mut levels = self.design.factors.iter().zip(self.design.indices(combination));
        let key = match levels.rfind(|(factor, index)| factor.levels[*index].set.keys().any(names)) {
            Some((factor, _)) => format!("factors.{}", factor.name),
            None if self.file.tree()["set"].as_object().is_some_and(|set| set.keys().any(names)) => {
                "set".into()
            }
            None => "scene".into(),
        };
        self.file.error(&key, format!("{} is not valid\n{cause}", self.design.describe(combination)))
    }
}

fn design(written: IndexMap<String, Value>, repeats: u32) -> Result<Design, Flaw> {
    require(repeats > 0, "repeats", "it must be 1 or more")?;
    require(
        (1..=MAX_FACTORS).contains(&written.len()),
        "factors",
        format!("there must be 1 to {MAX_FACTORS}"),
    )?;
    let mut factors: Vec<Factor> = Vec::new();
    for (name, values) in written {
        let key = format!("factors.{name}");
        let factor = factor(name, values).map_err(below(&key))?;
        let keys = |factor: &Factor| -> HashSet<String> {
            factor.levels.iter().flat_map(|level| level.set.keys().cloned()).collect()
        };
        let own = keys(&factor);
        for earlier in &factors {
            let undone = keys(earlier)
                .into_iter()
                .filter(|set| own.iter().any(|own| overlap(own, set) && own.len() <= set.len()));
            if let Some(undone) = undone.min() {
                return Err((
                    key,
                    format!("it would undo `{undone}`, which the factor `{}` sets", earlier.name),
                ));
            }
        }
        factors.push(factor);
    }
    let design = Design { factors, repeats };
    let sizes: Vec<String> = design.factors.iter().map(|factor| factor.levels.len().to_string()).collect();
    let too_many = format!(
        "{} combinations, {repeats} time(s) each, are more than the limit of {MAX_RUNS} runs",
        sizes.join(" x ")
    );
    require(design.runs() <= MAX_RUNS, "factors", too_many)?;
    Ok(design)
}

fn factor(name: String, values: Value) -> Result<Factor, Flaw> {
    require(!is_column(&name), "", "results.csv has a column of this name; choose another")?;
    let levels: Vec<Level> = match values {
        Value::Array(values) => values
            .into_iter()
            .map(|value| Level { set: [(name.clone(), value.clone())].into(), label: value })
            .collect(),
        Value::Object(_) => {
            let named: IndexMap<String, Edits> = read_value("", &values)?;
            named.into_iter().map(|(label, set)| Level { label: label.into(), set }).collect()
        }
        _ => {
            return Err((
                String::new(),
                "write a list of values, or names that each have keys to set".into(),
            ));
        }
    };
    require(!levels.is_empty(), "", "it has no values")?;
    let mut seen = HashSet::new();
    match levels.iter().find(|level| !seen.insert(level.text())) {
        Some(level) => {
            Err((String::new(), format!("`{}` is listed twice; `repeats` repeats runs", level.text())))
        }
        None => Ok(Factor { name, levels }),
    }
}
