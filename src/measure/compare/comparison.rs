//! Two sides on the same poses: their pictures, memory and time.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use serde::Serialize;

use super::deviation::Deviations;
use super::{Contender, Convergence, Deviation, Poses, Quantity, Reference, Shot, Timing, Tuning};
use crate::pacing::Clock;
use crate::scene::Scene;
use crate::{Picture, Result};

/// An error must be this many dB above what the reference's last halving changed, or it is partly the reference's.
const REFERENCE_MARGIN: f64 = 10.0;

/// What one side drew, and with what.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Side {
    /// The scene's file or name.
    pub scene: String,
    /// The viewport.
    pub viewport: String,
    /// Its render type.
    #[serde(rename = "type")]
    pub render_type: String,
    /// The strategies that drew the poses.
    pub strategies: IndexSet<String>,
    /// Its step on the last pose.
    pub step: Option<f64>,
    /// The most bytes in its texture sets.
    pub resident_bytes: u64,
    /// The bytes that it uploaded after its first picture.
    pub uploaded_bytes: u64,
    /// What its pictures gave up.
    pub losses: IndexSet<String>,
    /// Its error against the reference.
    pub error: Option<Deviation>,
    /// Its adapter.
    pub adapter: String,
    /// That adapter's driver.
    pub driver: String,
    /// The worst clock that timed one of its pictures.
    pub clock: Clock,
    /// Its scene as the last frame had it, with what was automatic or tuned written out.
    pub resolved_scene: Option<Scene>,
    /// The BLAKE3 hash of each of its shader modules.
    pub shaders: BTreeMap<String, String>,
}

impl Side {
    fn add(&mut self, contender: &Contender, shot: &Shot, warnings: &mut IndexSet<String>) {
        let (session, status) = (contender.session(), contender.status());
        if !self.strategies.is_empty() {
            self.uploaded_bytes += shot.uploaded_bytes;
        }
        warnings.extend(session.substitution(contender.viewport()));
        self.strategies.insert(shot.strategy.clone());
        self.losses.extend(shot.losses.iter().cloned());
        self.clock = self.clock.max(shot.clock);
        self.resident_bytes = self.resident_bytes.max(shot.resident_bytes);
        (self.render_type, self.step) = (status.plugin.name.clone(), shot.step);
        (self.scene, self.viewport) =
            (session.document().path().display().to_string(), contender.viewport().into());
        (self.adapter, self.driver) = (session.adapter().name.clone(), session.adapter().driver.clone());
        (self.resolved_scene, self.shaders) = (Some(session.resolved_scene()), session.shader_hashes());
    }
}

/// The pose on which two sides differ most, by FLIP.
pub struct WorstPose {
    /// Its frame.
    pub frame: u32,
    /// The pictures of A and B.
    pub pictures: [Picture; 2],
}

/// Everything that is known of two sides.
#[derive(Serialize)]
pub struct Comparison {
    /// How B differs from A.
    #[serde(flatten)]
    pub difference: Deviation,
    /// The frames that were compared.
    pub poses: Poses,
    /// The first side.
    pub a: Side,
    /// The second side.
    pub b: Side,
    /// The evidence for the reference, if there is one.
    pub reference: Option<Convergence>,
    /// How B was tuned beforehand, if it was.
    pub tuning: Option<Tuning>,
    /// Their times, if they were taken.
    pub timing: Option<Timing>,
    /// Why a figure may mislead.
    pub warnings: IndexSet<String>,
    /// Where they differ most.
    #[serde(skip)]
    pub worst: WorstPose,
}

impl Comparison {
    /// Draws both sides on every pose, and compares them with each other and with a reference.
    pub fn draw(
        mut contenders: [&mut Contender; 2],
        reference: Option<&Reference>,
        poses: &Poses,
    ) -> Result<Self> {
        let (mut sides, mut warnings) = <([Side; 2], IndexSet<String>)>::default();
        let (mut between, mut errors) = (Deviations::new(poses), [(); 2].map(|()| Deviations::new(poses)));
        let mut worst: Option<(f64, WorstPose)> = None;
        for frame in poses.drawn() {
            let mut shoot = |index: usize| -> Result<Picture> {
                let shot = contenders[index].shoot(frame)?;
                sides[index].add(contenders[index], &shot, &mut warnings);
                if let Some(reference) = reference {
                    errors[index].add(frame, &shot.picture, reference.picture(frame)?)?;
                }
                Ok(shot.picture)
            };
            let pictures = [shoot(0)?, shoot(1)?];
            let flip = between.add(frame, &pictures[0], &pictures[1])?.map(|error| error.flip);
            if let Some(flip) = flip.filter(|flip| worst.as_ref().is_none_or(|(most, _)| flip > most)) {
                worst = Some((flip, WorstPose { frame, pictures }));
            }
        }
        sides.iter_mut().zip(errors).for_each(|(side, errors)| side.error = errors.finish());
        let reference = reference.map(|reference| reference.convergence.clone());
        warnings.extend(reference.iter().flat_map(|reference| doubts(reference, &sides)));
        let ((difference, (_, worst)), [a, b]) =
            (between.finish().zip(worst).expect("there is a pose"), sides);
        if worst.pictures.iter().all(|picture| picture.pixels.iter().all(|pixel| *pixel == [0.0; 4])) {
            warnings.insert("both pictures are empty".into());
        }
        Ok(Self {
            difference,
            poses: poses.clone(),
            a,
            b,
            reference,
            tuning: None,
            timing: None,
            warnings,
            worst,
        })
    }

    /// Adds how B was tuned and how long both took.
    pub fn with(mut self, tuning: Option<Tuning>, timing: Option<Timing>) -> Self {
        // A search among noisy times can end on a lucky one.
        let at_equal_time =
            tuning.as_ref().is_some_and(|tuning| tuning.matched && tuning.equal == Quantity::Time);
        let ratio = timing.as_ref().map(|timing| timing.ratio.median).filter(|_| at_equal_time);
        if let Some(ratio) = ratio.filter(|ratio| ratio.ln().abs() > 2.0 * Quantity::Time.tolerance()) {
            self.warnings
                .insert(format!("timed afresh, B takes {ratio:.2} times as long as A: the match was noise"));
        }
        if timing.is_some() {
            self.warnings.extend(self.a.clock.max(self.b.clock).caveat().map(Into::into));
        }
        Self { tuning, timing, ..self }
    }
}

fn doubts(reference: &Convergence, sides: &[Side; 2]) -> Vec<String> {
    let lossy = reference.losses.iter().map(|loss| format!("the reference is not lossless: {loss}"));
    let change = reference.halvings.last().map_or(f64::INFINITY, |halving| halving.change.psnr);
    let too_close = ["A", "B"].into_iter().zip(sides).filter_map(|(name, side)| {
        let psnr = side.error.as_ref()?.error.psnr;
        (psnr + REFERENCE_MARGIN > change).then(|| {
            format!("the error of {name} is within {REFERENCE_MARGIN} dB of what the reference's last halving changed; raise --converged")
        })
    });
    let unconverged = (!reference.converged).then(|| "the reference has not converged".to_owned());
    lossy.chain(unconverged).chain(too_close).collect()
}
