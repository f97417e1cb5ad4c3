//! What makes a run repeatable.

use std::collections::{BTreeMap, HashSet};

use glam::UVec3;
use indexmap::IndexSet;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::playthrough::Playthrough;
use crate::Result;
use crate::gpu::AdapterReport;
use crate::session::{Frame, Session};
use crate::strategy::{EventKind, Load, Source, SourceId};
use crate::volume::{Lattice, Volume};

/// Voxels per axis that stand for a volume which may be larger than memory.
const SAMPLE_EDGE: u32 = 32;

/// The program, device, scene, data and shaders of a run.
#[derive(Clone, Debug, Serialize)]
pub struct Provenance {
    /// The version of voxbench.
    pub version: &'static str,
    /// The adapter.
    pub adapter: AdapterReport,
    /// Its driver.
    pub driver: String,
    /// The adapter of each device that shared the frames, led by a number that is the same for the same one.
    pub devices: Vec<String>,
    /// The scene's file or name, as it was given. Relative paths in the scene start from its folder.
    pub scene_path: String,
    /// The scene as frame 0 finds it, with what was automatic written out, and its timeline.
    pub scene: Value,
    /// Each time step of each volume that was shown.
    pub data: IndexSet<DataHash>,
    /// The BLAKE3 hash of the text of each shader module.
    pub shaders: BTreeMap<String, String>,
    #[serde(skip)]
    hashed: HashSet<SourceId>,
}

/// The identity of one time step of a volume.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct DataHash {
    /// The volume's name in the scene.
    pub volume: String,
    /// The time step.
    pub time: u32,
    /// Which voxels were hashed.
    pub covers: String,
    /// The BLAKE3 hash of their stored values; none if they could not be read.
    pub hash: Option<String>,
}

impl Provenance {
    /// Describes a session that has read its files and drawn nothing.
    pub(super) fn new(Playthrough { document, timeline, session, .. }: &Playthrough) -> Self {
        let mut scene = json!(session.resolved_scene());
        scene["timeline"] = json!(timeline);
        scene["timeline"]["frames"] = timeline.frames().into();
        let mut provenance = Self {
            version: env!("CARGO_PKG_VERSION"),
            adapter: session.adapter().clone(),
            driver: session.adapter().driver.clone(),
            devices: session
                .devices()
                .map(|(number, adapter)| format!("{number}: {}", adapter.name))
                .collect(),
            scene_path: document.path().display().to_string(),
            scene,
            data: IndexSet::new(),
            shaders: BTreeMap::new(),
            hashed: HashSet::new(),
        };
        provenance.extend(session);
        provenance
    }

    /// Adds the data and shaders that the session has come to use in a frame.
    pub(super) fn follow(&mut self, frame: &Frame, session: &Session) {
        // New data or another render type always makes the providers run.
        if frame.events.iter().any(|event| event.kind == EventKind::Rebuild) {
            self.extend(session);
        }
    }

    fn extend(&mut self, session: &Session) {
        self.shaders.extend(session.shader_hashes());
        for name in session.document().tree()["volumes"].as_object().into_iter().flat_map(|all| all.keys()) {
            let Some(source) = session.source(name).filter(|source| self.hashed.insert(source.id)) else {
                continue;
            };
            let (covers, hash) = match hash(source) {
                Ok((covers, hash)) => (covers, Some(hash)),
                Err(cause) => (format!("nothing: {cause}"), None),
            };
            self.data.insert(DataHash { volume: name.clone(), time: source.time, covers, hash });
        }
    }
}

/// What was hashed, and the hash.
fn hash(source: &Source) -> Result<(String, String)> {
    let whole = match (&source.load, source.reader.pieces()) {
        (Load::Piecewise, Some(pieces)) => {
            let levels = pieces.levels();
            let (level, dims) = (levels.len() - 1, levels[levels.len() - 1]);
            let size = dims.min(UVec3::splat(SAMPLE_EDGE));
            let lattice = Lattice { origin: UVec3::ZERO, size, stride: dims / size };
            let hash = blake3::hash(pieces.read_lattice(source.time, level, lattice)?.bytes());
            return Ok((format!("{size} evenly spaced voxels of level {level}"), hash.to_string()));
        }
        (Load::Complete, _) => source.volume.hash(),
        // A scripted stream has not handed over all its slices yet.
        _ => Volume::read(&*source.reader, source.time, &|| Ok(()))?.hash(),
    };
    Ok(("all voxels".into(), whole))
}
