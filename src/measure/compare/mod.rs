//! Comparisons of pictures and of scenes.
//!
//! Open a [`Contender`] for each side and choose the [`Poses`]. Then, as far as needed and in this order:
//! [`Reference::converge`], [`Tuning::equalise`], [`Comparison::draw`] and [`Timing::measure`].

mod comparison;
mod contender;
mod deviation;
mod gate;
mod interval;
mod limits;
mod metrics;
mod poses;
mod reference;
mod search;
mod stored;
mod timing;
mod tuning;

pub use comparison::{Comparison, Side, WorstPose};
pub use contender::{Contender, Shot};
pub use deviation::Deviation;
pub use gate::{Counter, Divergence, Gate, Passage};
pub use interval::Interval;
pub use limits::{Limits, not_negative};
pub use metrics::{ErrorMap, ImageError, flip, ssim};
pub use poses::Poses;
pub use reference::{CONVERGED_PSNR, Convergence, Halving, Reference};
pub use stored::{as_in_png, read_picture};
pub use timing::{Speed, Timing, interleave};
pub use tuning::{Knob, Quantity, Trial, Tuning};
