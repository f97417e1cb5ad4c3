//! Tunes one side until its time, error or memory is that of the other.

use serde::Serialize;

use super::interval::MIN_REPEATS;
use super::search::search;
use super::timing::{ratio, ratios};
use super::{Contender, Poses, Reference, interleave};
use crate::{Error, Result};

/// What is to be equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Quantity {
    /// GPU time, within 3%
    Time,
    /// PSNR against the reference, within 0.1 dB
    Error,
    /// Bytes in texture sets, within 5%
    Memory,
}

impl Quantity {
    /// As the logarithm of a ratio.
    pub(super) fn tolerance(self) -> f64 {
        match self {
            Self::Time => 1.03f64.ln(),
            Self::Error => 0.1 / 20.0 * 10f64.ln(),
            Self::Memory => 1.05f64.ln(),
        }
    }

    /// The knob that is turned unless another is asked for.
    pub fn usual_knob(self) -> Knob {
        if self == Self::Memory { Knob::Budget } else { Knob::Step }
    }
}

/// What is tuned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Knob {
    /// `params.step`
    Step,
    /// `device.max_edge`, and so the voxels along the grid's longest edge
    Grid,
    /// `device.budget`, and so the grid or the pool that fits
    Budget,
}

impl Knob {
    /// Refuses a quantity on which it has no effect.
    pub fn check(self, quantity: Quantity) -> Result<()> {
        match (self, quantity) {
            (Self::Step, Quantity::Memory) => {
                Err(Error::input("the step changes no memory; tune the grid or budget"))
            }
            _ => Ok(()),
        }
    }

    /// Its key, its value now, and the lowest and highest that are tried.
    fn span(self, contender: &mut Contender, poses: &Poses) -> Result<(String, [f64; 3])> {
        Ok(match self {
            Self::Step => {
                let status = contender.status();
                let lacking = || Error::input(format!("`{}` has no step to tune", status.plugin.name));
                (
                    contender.key("params.step"),
                    [status.params.number("step").ok_or_else(lacking)?, 1.0 / 64.0, 32.0],
                )
            }
            Self::Grid => {
                let session = contender.session();
                let sources = session.sources(contender.viewport());
                let edge =
                    sources.iter().map(|source| source.header().grid.dims.max_element()).max().unwrap_or(1);
                ("device.max_edge".into(), [edge.min(session.profile().max_edge), 8, edge].map(f64::from))
            }
            Self::Budget => {
                let bytes = most_bytes(contender, poses)? as f64;
                ("device.budget".into(), [bytes.max(1.0), 1024.0, 256.0 * bytes])
            }
        })
    }

    /// To a value that a user can type into a scene, and so repeat.
    fn rounded(self, value: f64) -> f64 {
        match self {
            Self::Step => format!("{value:.2e}").parse().expect("a number was printed"),
            Self::Grid | Self::Budget => value.round(),
        }
    }

    fn turn(self, contender: &mut Contender, key: &str, value: f64) -> Result<()> {
        if self == Self::Step { contender.hold(key, value) } else { contender.hold(key, value as u64) }
    }
}

/// One value that was tried.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Trial {
    /// The knob's value.
    pub value: f64,
    /// The quantity over its target. An error counts as the root of its mean square.
    pub ratio: f64,
}

/// How a side was tuned. It is left at the closest value.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Tuning {
    /// What was to be equal.
    pub equal: Quantity,
    /// The key of the scene that was changed.
    pub key: String,
    /// The closest trial.
    #[serde(flatten)]
    pub closest: Trial,
    /// Whether that is within the quantity's tolerance.
    pub matched: bool,
    /// All trials, in order.
    pub trials: Vec<Trial>,
}

impl Tuning {
    /// Tunes `b` until its quantity is that of `a`. Equal error needs a reference.
    pub fn equalise(
        [a, b]: [&mut Contender; 2],
        reference: Option<&Reference>,
        poses: &Poses,
        quantity: Quantity,
        knob: Knob,
    ) -> Result<Self> {
        match quantity {
            Quantity::Time => Self::towards(b, poses, quantity, knob, |b| {
                let [of_a, of_b] = interleave([a, b], poses, MIN_REPEATS)?;
                Ok(ratios(&of_b, &of_a).expect("there are enough repeats").median)
            }),
            Quantity::Error => {
                let reference = reference.ok_or_else(|| Error::input("equal error needs a reference"))?;
                let target = reference.rmse_of(a, poses)?;
                Self::towards(b, poses, quantity, knob, |b| Ok(ratio(reference.rmse_of(b, poses)?, target)))
            }
            Quantity::Memory => {
                let target = most_bytes(a, poses)? as f64;
                Self::towards(b, poses, quantity, knob, |b| Ok(ratio(most_bytes(b, poses)? as f64, target)))
            }
        }
    }

    /// `measure` gives the side's quantity over its target.
    fn towards(
        side: &mut Contender,
        poses: &Poses,
        equal: Quantity,
        knob: Knob,
        mut measure: impl FnMut(&mut Contender) -> Result<f64>,
    ) -> Result<Self> {
        knob.check(equal)?;
        let (key, [start, lowest, highest]) = knob.span(side, poses)?;
        let sign = if (knob == Knob::Step) == (equal == Quantity::Error) { 1.0 } else { -1.0 };
        let mut refusal = None;
        let excess = |value| match knob.turn(side, &key, value).and_then(|()| measure(side)) {
            Ok(ratio) => Ok(Some(sign * ratio.ln())),
            // Such as a budget in which nothing fits.
            Err(error @ Error::Input(_)) => {
                refusal = Some(error);
                Ok(None)
            }
            Err(error) => Err(error),
        };
        let tried = search(start, lowest..=highest, equal.tolerance(), |value| knob.rounded(value), excess)?;
        let trial = |&(value, excess): &(f64, f64)| Trial { value, ratio: (sign * excess).exp() };
        let Some(closest) = tried.iter().min_by(|a, b| a.1.abs().total_cmp(&b.1.abs())) else {
            return Err(refusal.expect("only a refusal leaves no trial"));
        };
        knob.turn(side, &key, closest.0)?;
        let (matched, trials) = (closest.1.abs() <= equal.tolerance(), tried.iter().map(trial).collect());
        Ok(Self { equal, key, closest: trial(closest), matched, trials })
    }
}

fn most_bytes(side: &mut Contender, poses: &Poses) -> Result<u64> {
    poses.frames().try_fold(0, |most, frame| side.settle(frame).map(|_| side.resident_bytes().max(most)))
}
