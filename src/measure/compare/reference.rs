//! The pictures that count as true, and the evidence that they have converged.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use serde::Serialize;
use serde_json::Value;

use super::metrics::{check_comparable, rmse};
use super::{Contender, ImageError, Poses};
use crate::scene::Bytes;
use crate::session::ViewportStatus;
use crate::{Error, Picture, Result};

/// The PSNR between two steps at which a reference counts as converged, unless another is asked for.
pub const CONVERGED_PSNR: f64 = 60.0;
const FIRST_STEP: f64 = 0.25;
const MAX_HALVINGS: usize = 5;
const MAX_BYTES: u64 = 2 << 30;
/// Parameters that the quality record lists, but that say what is drawn and not how well.
const PART_OF_THE_SUBJECT: [&str; 1] = ["tricubic"];

/// A scene drawn with nothing given up for time or memory.
pub struct Reference {
    pictures: BTreeMap<u32, Picture>,
    /// How it was made.
    pub convergence: Convergence,
}

/// The evidence for a reference.
#[derive(Clone, Debug, Serialize)]
pub struct Convergence {
    /// Its render type.
    #[serde(rename = "type")]
    pub render_type: String,
    /// The strategy that drew it.
    pub strategy: String,
    /// What each halving of the step changed. The last step is the reference's. Empty for a type without a step.
    pub halvings: Vec<Halving>,
    /// Whether the last one changed as little as was asked.
    pub converged: bool,
    /// Why it is not lossless, if any of its pictures is not.
    pub losses: IndexSet<String>,
}

/// The difference between the pictures at a step and at twice that step.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Halving {
    /// The finer step.
    pub step: f64,
    /// The difference, pooled over the poses.
    #[serde(flatten)]
    pub change: ImageError,
}

impl Reference {
    /// Lifts a contender's limits, and halves its step until two in a row agree to `psnr` dB, five times at most.
    pub fn converge(mut contender: Contender, poses: &Poses, psnr: f64) -> Result<Self> {
        check_size(&contender, poses)?;
        lift_limits(&mut contender)?;
        let step_key = contender.key("params.step");
        let first_step = contender.status().params.number("step").map(|step| step.min(FIRST_STEP));
        let (mut strategy, mut losses) = (String::new(), IndexSet::new());
        let mut draw = |step: Option<f64>, frames: &mut dyn Iterator<Item = u32>| -> Result<BTreeMap<_, _>> {
            step.map_or(Ok(()), |step| contender.hold(&step_key, step))?;
            let shoot = |frame| {
                let shot = contender.shoot(frame)?;
                strategy = shot.strategy;
                losses.extend(shot.losses);
                Ok((frame, shot.picture))
            };
            frames.map(shoot).collect()
        };
        let mut pictures = draw(first_step, &mut poses.frames())?;

        let (mut halvings, mut converged) = (Vec::new(), first_step.is_none());
        let mut steps = std::iter::successors(first_step, |step| Some(step / 2.0)).skip(1).take(MAX_HALVINGS);
        while let Some(step) = steps.next().filter(|_| !converged) {
            let coarser = match draw(Some(step), &mut poses.frames()) {
                Ok(finer) => std::mem::replace(&mut pictures, finer),
                // Its rays are too long for the device, so the last step is the finest that there is.
                Err(Error::Input(_)) if !halvings.is_empty() => break,
                Err(error) => return Err(error),
            };
            let changes = coarser.values().zip(pictures.values()).map(|(a, b)| ImageError::between(a, b));
            let change = ImageError::pooled(&changes.collect::<Result<Vec<_>>>()?).expect("there is a pose");
            converged = change.psnr >= psnr;
            halvings.push(Halving { step, change });
        }
        let last_step = halvings.last().map(|halving| halving.step);
        pictures.extend(draw(last_step, &mut poses.drawn().filter(|&frame| !poses.is_judged(frame)))?);
        let render_type = contender.status().plugin.name.clone();
        Ok(Self { pictures, convergence: Convergence { render_type, strategy, halvings, converged, losses } })
    }

    /// Its picture of a frame.
    pub fn picture(&self, frame: u32) -> Result<&Picture> {
        self.pictures.get(&frame).ok_or_else(|| Error::input(format!("the reference has no frame {frame}")))
    }

    /// The root of a contender's mean squared error over the poses.
    pub fn rmse_of(&self, contender: &mut Contender, poses: &Poses) -> Result<f64> {
        let squared = poses.frames().map(|frame| {
            let (picture, truth) = (contender.shoot(frame)?.picture, self.picture(frame)?);
            check_comparable(&picture, truth).map(|()| rmse(picture.psnr(truth)).powi(2))
        });
        Ok((squared.sum::<Result<f64>>()? / poses.frames().len() as f64).sqrt())
    }
}

fn check_size(contender: &Contender, poses: &Poses) -> Result<()> {
    let [width, height] = contender.size().map(u64::from);
    let bytes = poses.drawn().count() as u64 * width * height * size_of::<[f32; 4]>() as u64;
    match bytes <= MAX_BYTES {
        true => Ok(()),
        false => Err(Error::input(format!(
            "the reference's pictures would take {}, and the limit is {}; use fewer poses or pixels",
            Bytes(bytes),
            Bytes(MAX_BYTES)
        ))),
    }
}

fn lift_limits(contender: &mut Contender) -> Result<()> {
    contender.hold("device", Value::Null)?;
    let ViewportStatus { plugin, params, .. } = contender.status();
    // A type that does not have the strategy refuses the name, and then selects its best.
    let (strategy, exact) = (contender.key("strategy"), &plugin.manifest.reference_strategy);
    contender.hold(&strategy, exact).or_else(|_| contender.hold(&strategy, Value::Null))?;
    let recorded = (plugin.manifest.params.iter())
        .filter(|(name, param)| param.record.is_some() && !PART_OF_THE_SUBJECT.contains(&name.as_str()));
    let plain = recorded.map(|(name, param)| {
        // Removing the key also suits any other type that the timeline goes over to.
        let is_removed = param.is_declared_default(&param.default);
        (name.as_str(), if is_removed { Value::Null } else { param.declared_default().clone() })
    });
    let whole_rays = params.number("stop_alpha").map(|_| ("stop_alpha", Value::from(1.0)));
    plain
        .chain(whole_rays)
        .try_for_each(|(name, value)| contender.hold(&contender.key(&format!("params.{name}")), value))
}
