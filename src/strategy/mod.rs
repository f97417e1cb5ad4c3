//! Strategies as plain data, and the bookkeeping that fits them into a budget. Nothing here needs a GPU.

mod area;
mod encoding;
mod event;
mod layers;
mod ledger;
mod narrowing;
mod offer;
mod planner;
mod profile;
mod quality;
mod ramps;
mod set;
mod source;
mod thrash;
mod view;

pub use area::{AreaIndex, Region};
pub use encoding::Encoding;
pub use event::{Event, EventKind};
pub use layers::Layers;
pub use ledger::{Claim, Ledger, Resident, Shortfall};
pub use narrowing::Narrowing;
pub use offer::{Binding, Dispatch, Driver, Moment, Outcome, Role, Strategy, Update, Write};
pub use planner::{Demand, Held, Plan, Planner, Provide};
pub use profile::{Abilities, Profile};
pub use quality::{QualityRecord, State, Verdict, reduction_factors};
pub use ramps::{MAX_OPACITY, Ramp, Ramps};
pub use set::{Compute, Defines, Fill, Pass, SetKey, SetSpec};
pub use source::{Load, Source, SourceId};
pub use view::{Layer, Staged, View};
