//! What each layer of a set of voxels holds, and which layers are out of date.

use glam::UVec3;

use super::{Load, QualityRecord, Source};
use crate::volume::{Provenance, Reducer, Statistic, Volume};

/// The state of one set that is filled from a source's voxels.
#[derive(Clone, Debug)]
pub struct Layers {
    /// Makes the layers.
    pub reducer: Reducer,
    dims: UVec3,
    statistic: Statistic,
    /// Per layer: the volume's revision when it was filled, and what from.
    filled: Vec<(u64, Provenance)>,
    /// Where the next refill starts, so that layers that keep changing cannot starve the others.
    cursor: u32,
    /// A revision of the volume at which no layer is stale, and the record then. It spares a frame at rest
    /// from going through the layers.
    at_rest: Option<(u64, QualityRecord)>,
}

impl Layers {
    /// A set of `dims` with nothing in it.
    pub fn new(source: &Source, dims: UVec3, statistic: Statistic) -> Self {
        let reducer = Reducer::new(source.header().grid.dims, dims, statistic);
        Self {
            reducer,
            dims,
            statistic,
            filled: vec![(0, Provenance::NOTHING); dims.z as usize],
            cursor: 0,
            at_rest: None,
        }
    }

    /// The layers whose slices have changed since they were filled, in the order of refilling.
    fn stale(&self, volume: &Volume) -> impl Iterator<Item = u32> {
        let layers = (self.cursor..self.dims.z).chain(0..self.cursor);
        layers.filter(move |&z| volume.last_change(self.reducer.sources(z)) > self.filled[z as usize].0)
    }

    /// A new set of a loaded volume is part of a rebuild: shown half filled, it would look like lost data.
    pub fn are_filled_at_once(source: &Source, is_new: bool) -> bool {
        is_new && source.load != Load::Arriving
    }

    /// Up to `limit` layers to refill now, and the layers of a new set that are to be blanked.
    pub fn due(
        &mut self,
        source: &Source,
        holds_nan: bool,
        is_new: bool,
        limit: usize,
    ) -> (Vec<u32>, Vec<u32>) {
        if self.record_at_rest(source).is_none() && self.stale(&source.volume).next().is_none() {
            self.at_rest = Some((source.volume.revision(), self.quality(source)));
        }
        let stale: Vec<u32> = match self.record_at_rest(source) {
            Some(_) => Vec::new(),
            None => self.stale(&source.volume).take(limit).collect(),
        };
        // Floats can say "nothing here", so what has not arrived is clear whatever the transfer function.
        let blanks = is_new && holds_nan && source.load != Load::Complete;
        let blank = (0..self.dims.z).filter(|z| blanks && !stale.contains(z)).collect();
        (stale, blank)
    }

    fn record_at_rest(&self, source: &Source) -> Option<&QualityRecord> {
        let (revision, record) = self.at_rest.as_ref()?;
        (*revision == source.volume.revision()).then_some(record)
    }

    /// Notes that a layer was filled.
    pub fn mark_filled(&mut self, z: u32, volume: &Volume, provenance: Provenance) {
        self.filled[z as usize] = (volume.revision(), provenance);
        self.cursor = z + 1;
    }

    /// What the set holds now.
    pub fn quality(&self, source: &Source) -> QualityRecord {
        if let Some(record) = self.record_at_rest(source) {
            return QualityRecord { loading: source.load == Load::Arriving, ..record.clone() };
        }
        let layers = || self.filled.iter().map(|(_, provenance)| provenance);
        let qualities = || layers().filter_map(|layer| layer.qualities).flatten();
        let count = f64::from(self.dims.z);
        QualityRecord {
            lowest: qualities().min(),
            highest: qualities().max(),
            missing: layers().map(|layer| layer.missing).sum::<f64>() / count,
            gaps: layers().filter(|layer| layer.qualities.is_none()).count() as f64 / count,
            loading: source.load == Load::Arriving || self.stale(&source.volume).next().is_some(),
            ..QualityRecord::complete(source, self.dims, self.statistic.name())
        }
    }
}
