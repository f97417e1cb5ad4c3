//! A volume as providers and drivers see it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::volume::{Header, Reader, Statistic, Volume};

/// Tells one time step of one opened volume from every other, for as long as it is open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SourceId(u64);

impl SourceId {
    fn fresh() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// How far a source has been read into host memory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Load {
    /// Not at all: its viewports read it piece by piece.
    Piecewise,
    /// Slices are arriving.
    Arriving,
    /// Everything that will arrive has.
    Complete,
    /// Reading stopped early, for this reason.
    Failed(String),
}

/// One time step of one of the scene's volumes.
#[derive(Clone)]
pub struct Source {
    /// Its identity in set keys.
    pub id: SourceId,
    /// The volume's name.
    pub volume_name: String,
    /// The same with the time step if it has several.
    pub name: String,
    /// The time step.
    pub time: u32,
    /// How its boxes are reduced.
    pub statistic: Statistic,
    /// The opened file or generator.
    pub reader: Arc<dyn Reader>,
    /// The slices in host memory.
    pub volume: Volume,
    /// Whether more will arrive.
    pub load: Load,
    /// The lowest and highest physical value known so far.
    pub range: [f64; 2],
}

impl Source {
    /// A time step of which nothing has arrived.
    pub fn new(name: &str, reader: Arc<dyn Reader>, time: u32, load: Load) -> Self {
        let header = reader.header().clone();
        Self {
            id: SourceId::fresh(),
            volume_name: name.into(),
            name: if header.frames > 1 { format!("{name}@{time}") } else { name.into() },
            time,
            statistic: Statistic::suiting(&header),
            reader,
            volume: Volume::empty(header),
            load,
            range: [0.0; 2],
        }
    }

    /// Differs whenever the voxels do.
    pub fn version(&self) -> (SourceId, u64) {
        (self.id, self.volume.revision())
    }

    /// Size, place and type.
    pub fn header(&self) -> &Header {
        self.volume.header()
    }
}
