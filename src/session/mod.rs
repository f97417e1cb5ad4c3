//! The one frame loop: commands in, pictures and records out. The window and the replay both drive it.

mod feed;
mod frame;
mod host_memory;
mod live;
mod options;
mod pace;
mod readback;
mod rebuild;
mod record;
mod rehearsal;
mod reload;
mod resolved;
mod restart;
mod retake;
mod series;
mod settings;
mod setup;
mod state;
mod status;
mod stock;
mod subject;
mod turn;
mod viewport;
mod volumes;
mod watch;

pub use frame::{Draw, Need};
pub use live::{
    Choice, DepthPair, DisplayPicture, Editing, Effect, Findings, Interest, Live, Playback, Request,
    Screenshot, Snapshot, Ticket, Travel, Updates, Version, Versions,
};
pub use options::{OnProgress, Options};
pub use record::{Frame, Row, SetStatus, Status, ViewportStatus};
pub use rehearsal::{Rehearsal, RehearsedFrame, RehearsedTurn};
pub use restart::AdapterDefaults;
pub use retake::DebugPicture;
pub use series::TimeSeries;
pub use setup::Setup;
pub use state::Session;
