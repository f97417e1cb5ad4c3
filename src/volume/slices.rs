//! One frame of a volume in host memory, as slices that arrive one by one.

use std::borrow::Cow;
use std::sync::{Arc, Mutex, OnceLock};

use glam::{UVec2, UVec3};
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Header, Landmarks, Reader, Statistics, Voxel, Voxels, census};
use crate::{Result, with_voxels};

/// With fewer values than this besides 0, a volume is a label map only if its file says so.
const MIN_UNDECLARED_LABELS: usize = 4;

/// How close a delivered slice is to the true one, worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Quality {
    /// A copy of a distant slice.
    FarReplicate,
    /// A copy of the slice next to it.
    AdjacentReplicate,
    /// The right slice with fewer pixels.
    Subresolution,
    /// The right slice with altered values.
    Lossy,
    /// The true slice.
    Full,
}

impl Quality {
    /// Whether the data belongs to another slice.
    pub fn is_replicate(self) -> bool {
        self <= Self::AdjacentReplicate
    }
}

/// One delivered slice. It keeps the size at which it was decoded.
#[derive(Clone, Debug)]
pub struct Slice {
    voxels: Arc<Voxels>,
    size: UVec2,
    statistics: Statistics,
    /// Its label numbers, once someone has asked.
    numbers: Arc<OnceLock<Vec<u16>>>,
    /// The same for its hash.
    hash: Arc<OnceLock<blake3::Hash>>,
    /// How close it is to the true slice.
    pub quality: Quality,
}

impl Slice {
    /// A slice of `size` voxels.
    pub fn new(voxels: Voxels, size: UVec2, quality: Quality) -> Self {
        assert_eq!(voxels.len() as u64, size.as_u64vec2().element_product(), "slice size");
        let (statistics, numbers) = (Statistics::of(&voxels), Arc::default());
        Self { statistics, numbers, hash: Arc::default(), voxels: Arc::new(voxels), size, quality }
    }

    /// The same voxels, not copied, under another quality.
    pub fn with_quality(&self, quality: Quality) -> Self {
        Self { quality, ..self.clone() }
    }

    /// The voxels at `size`; a slice of another size is scaled by taking the nearest voxel.
    pub fn at_size(&self, size: UVec2) -> Cow<'_, Voxels> {
        if size == self.size {
            return Cow::Borrowed(&self.voxels);
        }
        let pixels = (0..size.y).flat_map(|y| (0..size.x).map(move |x| UVec2::new(x, y)));
        let offsets = pixels.map(|pixel| self.offset(pixel, size));
        Cow::Owned(with_voxels!(&*self.voxels, values => Voxel::wrap(offsets.map(|at| values[at]).collect())))
    }

    /// The voxels as they were decoded.
    pub fn voxels(&self) -> &Voxels {
        &self.voxels
    }

    /// Where in those the voxel nearest to a pixel of a slice of `size` is.
    pub fn offset(&self, pixel: UVec2, size: UVec2) -> usize {
        let own = match size == self.size {
            true => pixel.as_u64vec2(),
            false => (pixel.as_u64vec2() * 2 + 1) * self.size.as_u64vec2() / (size.as_u64vec2() * 2),
        };
        (own.y * u64::from(self.size.x) + own.x) as usize
    }
}

/// One frame of a volume. Clones share the voxels.
#[derive(Clone, Debug)]
pub struct Volume {
    header: Header,
    slices: Vec<Option<Slice>>,
    /// When each slice last changed, counted in changes to the volume; 0 for never.
    stamps: Vec<u64>,
    revision: u64,
}

impl Volume {
    /// A volume of which nothing has arrived.
    pub fn empty(header: Header) -> Self {
        let count = header.grid.dims.z as usize;
        Self { header, slices: vec![None; count], stamps: vec![0; count], revision: 0 }
    }

    /// Reads a whole frame. `on_slice` hears of each slice, and its error ends the read.
    pub fn read(reader: &dyn Reader, frame: u32, on_slice: &(dyn Fn() -> Result<()> + Sync)) -> Result<Self> {
        let size = reader.header().grid.dims.truncate();
        let volume = Mutex::new(Self::empty(reader.header().clone()));
        reader.read(frame, &|z, voxels| {
            let slice = Slice::new(voxels, size, Quality::Full);
            volume.lock().expect("no delivery panics").deliver(z, slice);
            on_slice()
        })?;
        Ok(volume.into_inner().expect("no delivery panics"))
    }

    /// A complete volume whose stored values come from a function of the voxel index.
    pub fn from_fn(header: Header, stored: impl Fn(UVec3) -> f64 + Sync) -> Self {
        let dims = header.grid.dims;
        let slice = |z| {
            let mut voxels = Voxels::zeroed(header.scalar, dims.x as usize * dims.y as usize);
            for at in 0..voxels.len() {
                let (x, y) = (at % dims.x as usize, at / dims.x as usize);
                voxels.set(at, stored(UVec3::new(x as u32, y as u32, z)));
            }
            Some(Slice::new(voxels, dims.truncate(), Quality::Full))
        };
        let slices: Vec<_> = (0..dims.z).into_par_iter().map(slice).collect();
        Self { stamps: vec![1; slices.len()], slices, header, revision: 1 }
    }

    /// Size, place and type.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// Slice `z`, if it has arrived.
    pub fn slice(&self, z: u32) -> Option<&Slice> {
        self.slices.get(z as usize)?.as_ref()
    }

    /// Takes a slice, unless a better one is there. Returns whether it was taken.
    pub fn deliver(&mut self, z: u32, slice: Slice) -> bool {
        assert_eq!(slice.voxels.scalar(), self.header.scalar, "slice type");
        let held = &mut self.slices[z as usize];
        let taken = held.as_ref().is_none_or(|held| held.quality <= slice.quality);
        if taken {
            *held = Some(slice);
            self.revision += 1;
            self.stamps[z as usize] = self.revision;
        }
        taken
    }

    /// Writes a physical value into the part of a box that is inside the grid and has arrived.
    /// The slices keep their quality.
    pub fn paint(&mut self, origin: UVec3, size: UVec3, value: f64) {
        let Header { grid, rescale, .. } = self.header;
        let end = origin.saturating_add(size).min(grid.dims);
        let stored = (value - rescale.intercept) / rescale.slope;
        for z in (origin.z..end.z).filter(|_| origin.cmplt(end).all()) {
            let Some(slice) = self.slice(z) else { continue };
            let mut voxels = slice.at_size(grid.dims.truncate()).into_owned();
            for row in (origin.y..end.y).map(|y| y as usize * grid.dims.x as usize) {
                (origin.x..end.x).for_each(|x| voxels.set(row + x as usize, stored));
            }
            self.deliver(z, Slice::new(voxels, grid.dims.truncate(), slice.quality));
        }
    }

    /// Counts the changes to the volume.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The revision in which any of these slices last changed; 0 if none has arrived.
    pub fn last_change(&self, slices: std::ops::Range<usize>) -> u64 {
        self.stamps[slices].iter().copied().max().unwrap_or(0)
    }

    /// The landmarks of a repeatable random sample, and of both ends of the range.
    pub fn landmarks(&self) -> Landmarks {
        let (dims, mut random) = (self.header.grid.dims, fastrand::Rng::with_seed(0));
        let places: Vec<UVec3> =
            (0..1 << 15).map(|_| dims.to_array().map(|count| random.u32(..count)).into()).collect();
        let picks = places.iter().filter_map(|&place| self.value(place));
        let mut sample: Vec<f64> = picks.chain(self.statistics().range().into_iter().flatten()).collect();
        sample.retain(|value| value.is_finite());
        sample.sort_unstable_by(f64::total_cmp);
        let landmarks = Landmarks::of(&sample);
        let counts_from_zero = landmarks.low == 0.0 && sample.iter().all(|value| value.fract() == 0.0);
        let has_several = sample.chunk_by(|a, b| a == b).nth(MIN_UNDECLARED_LABELS).is_some();
        let labels = self.header.labels || counts_from_zero && has_several && self.is_patchy(&places);
        Landmarks { labels, ..landmarks }
    }

    /// Whether most voxels that are not 0 equal their diagonal neighbour, which noise prevents in a scan.
    fn is_patchy(&self, places: &[UVec3]) -> bool {
        let pairs = places.iter().filter_map(|&place| self.value(place).zip(self.value(place + 1)));
        let votes = pairs.filter(|&(own, _)| own != 0.0).map(|(own, next)| if own == next { 1 } else { -1 });
        votes.sum::<i32>() > 0
    }

    /// The label numbers in what has arrived, rising. Each slice is searched only once.
    pub fn label_numbers(&self) -> Vec<u16> {
        let each = self.slices.par_iter().flatten().map(|slice| {
            slice.numbers.get_or_init(|| census::numbers_in(&slice.voxels, self.header.rescale))
        });
        census::distinct(each.collect::<Vec<_>>().into_iter().flatten().copied())
    }

    /// A hash of the stored voxels.
    pub fn hash(&self) -> String {
        let hash = |slice: &Slice| *slice.hash.get_or_init(|| blake3::hash(slice.voxels.bytes())).as_bytes();
        let slices = self.slices.par_iter().flatten().map(hash);
        blake3::hash(slices.collect::<Vec<_>>().as_flattened()).to_string()
    }

    /// The physical value of a voxel, if it is inside the grid and has arrived.
    pub fn value(&self, index: UVec3) -> Option<f64> {
        let dims = self.header.grid.dims;
        let slice = self.slice(index.z).filter(|_| index.cmplt(dims).all())?;
        let stored = slice.voxels.get(slice.offset(index.truncate(), dims.truncate()));
        Some(self.header.rescale.apply(stored))
    }

    /// Range and mean of what has arrived, in physical units.
    pub fn statistics(&self) -> Statistics {
        let slices = self.slices.iter().flatten().map(|slice| slice.statistics);
        slices.fold(Statistics::EMPTY, Statistics::merge).rescaled(self.header.rescale)
    }
}
