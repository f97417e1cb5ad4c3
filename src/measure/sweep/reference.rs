//! The references against which the runs' errors are taken.

use std::collections::{BTreeSet, VecDeque};
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::Result;
use crate::measure::compare::{CONVERGED_PSNR, Contender, Poses, Reference};
use crate::measure::held::{Edits, edited, overlap};
use crate::scene::{Document, Flaw, Scene, Timeline, require};
use crate::session::{Options, Session};

const MAX_FRAMES: u32 = 64;
/// References are kept for later combinations up to this size.
const KEPT_BYTES: u64 = 1 << 30;
/// What each counts as at least, which bounds their number.
const LEAST_BYTES: u64 = 1 << 20;

/// What an experiment says under `reference`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct ReferenceSpec {
    frames: u32,
    psnr: f64,
    set: Edits,
}

impl Default for ReferenceSpec {
    fn default() -> Self {
        Self { frames: 4, psnr: CONVERGED_PSNR, set: Edits::new() }
    }
}

impl ReferenceSpec {
    pub fn check(&self) -> Result<(), Flaw> {
        require(self.psnr > 0.0, "psnr", "it must be above 0")?;
        require((1..=MAX_FRAMES).contains(&self.frames), "frames", format!("there must be 1 to {MAX_FRAMES}"))
    }

    /// The frames that are compared. They end with the last and leave out frame 0, as times do.
    pub fn frames(&self, timeline: &Timeline) -> BTreeSet<u32> {
        let last = timeline.frames() - 1;
        (1..=self.frames).map(|part| (last * part).div_ceil(self.frames)).collect()
    }

    /// A scene without what a reference decides for itself, so that combinations which differ only in that share one.
    pub fn document(&self, document: &Document) -> Result<Document> {
        let names = Scene::read(document)?.viewports.into_keys();
        let keys = names.flat_map(|name| {
            ["strategy", "pacing", "params.step"].map(|key| format!("viewports.{name}.{key}"))
        });
        let removals: Edits = keys.chain(["device".into()]).map(|key| (key, Value::Null)).collect();
        edited(document, removals.iter().chain(&self.set))
    }
}

struct Kept {
    /// The viewport's name and the scene.
    subject: Value,
    bytes: u64,
    reference: Rc<Reference>,
}

/// The references drawn so far, oldest first.
#[derive(Default)]
pub struct References(VecDeque<Kept>);

impl References {
    /// The reference of a viewport of a combination's scene, whose voxels the session `beside` may hold.
    pub fn of(
        &mut self,
        spec: &ReferenceSpec,
        document: &Document,
        viewport: &str,
        beside: &mut Session,
        options: &Options,
    ) -> Result<Rc<Reference>> {
        let document = spec.document(document)?;
        let subject = json!([viewport, document.tree()]);
        if let Some(kept) = self.0.iter().find(|kept| kept.subject == subject) {
            return Ok(kept.reference.clone());
        }
        let mut contender = Contender::open_beside(Some(beside), &document, Some(viewport), options.clone())?;
        let own = format!("viewports.{viewport}");
        let mut held = spec.set.iter().filter(|(key, _)| !overlap(key, "viewports") || overlap(key, &own));
        held.try_for_each(
            |(key, value)| if overlap(key, "timeline") { Ok(()) } else { contender.hold(key, value) },
        )?;
        let poses = Poses::of(spec.frames(contender.timeline()));
        let pixels: u64 = contender.size().map(u64::from).iter().product();
        let bytes = LEAST_BYTES.max(pixels * (poses.frames().len() * size_of::<[f32; 4]>()) as u64);
        let reference = Rc::new(Reference::converge(contender, &poses, spec.psnr)?);
        self.0.push_back(Kept { subject, bytes, reference: reference.clone() });
        while self.0.len() > 1 && self.0.iter().map(|kept| kept.bytes).sum::<u64>() > KEPT_BYTES {
            self.0.pop_front();
        }
        Ok(reference)
    }
}
