//! The reader behind every format that stores its voxels as one array, plain or encoded.

mod encoding;
mod file_list;
mod layout;
mod sample;
mod storage;

use std::sync::Mutex;

use anyhow::Result;
use glam::{DAffine3, U64Vec3};

pub use encoding::{Encoding, Stream, from_blocks};
pub use file_list::{data_files, is_list};
use layout::Layout;
pub use layout::{Axis, in_usual_order};
pub use sample::{Sample, scalar_named};
pub use storage::Part;
use storage::{Cursor, Storage};

use super::Options;
use super::binary::copy_every;
use super::source::{Opened, Planes, Source, whole_slice};
use crate::volume::{Deliver, Grid, Header, Lattice, Voxels};

/// Reading over a gap of this many bytes costs less than another system call.
const CHEAP_GAP: u64 = 4096;

/// An array as a header describes it.
pub struct Array {
    /// Each axis and its size, fastest first.
    pub axes: Vec<(Axis, u64)>,
    pub sample: Sample,
    /// The runs of bytes, all of one length, that hold the array.
    pub parts: Vec<Part>,
    pub index_to_world: DAffine3,
}

impl Array {
    /// Checks that the parts can hold the array.
    pub fn open(self, format: &'static str, options: &Options) -> Result<Opened> {
        options.check_no_variable()?;
        let layout = Layout::new(&self.axes, self.sample.size(), options)?;
        let storage = Storage::new(self.parts, layout.bytes)?;
        let grid = Grid { dims: layout.dims, index_to_world: self.index_to_world };
        let header = Header {
            frames: layout.frames,
            channels: layout.channels,
            ..Header::new(format, grid, self.sample.scalar)
        };
        let stored = Stored { layout, sample: self.sample, storage };
        Ok(if stored.storage.is_plain() {
            Opened::new(header, stored)
        } else {
            Opened::new(header, Streamed { stored, paused: Mutex::default() })
        })
    }
}

struct Stored {
    layout: Layout,
    sample: Sample,
    storage: Storage,
}

impl Stored {
    fn read_plane(&self, cursor: &mut Cursor, frame: u32, plane: Lattice) -> Result<Voxels> {
        let size = self.sample.size();
        let start = self.layout.index(frame, plane.origin);
        let steps = self.layout.strides * plane.stride.as_u64vec3();
        let U64Vec3 { x: width, y: height, .. } = plane.size.as_u64vec3();
        let row_span = (width - 1) * steps.x + 1;
        let rows_at_once = if (steps.y - row_span) * size <= CHEAP_GAP { height } else { 1 };
        let span = (rows_at_once - 1) * steps.y + row_span;
        let mut read_rows = |first_row: u64| {
            let offset = (start + first_row * steps.y) * size;
            self.sample.decode(span as usize, |bytes| self.storage.read_at(cursor, offset, bytes))
        };
        if span == width * height && rows_at_once == height {
            return read_rows(0);
        }
        let mut voxels = Voxels::zeroed(self.sample.scalar, (width * height) as usize);
        let size = self.sample.scalar.size();
        let row_bytes = width as usize * size;
        for (first_row, block) in (0..).zip(voxels.bytes_mut().chunks_mut(row_bytes * rows_at_once as usize))
        {
            let stored = read_rows(first_row)?;
            for (to, from) in block.chunks_mut(row_bytes).zip(stored.bytes().chunks(steps.y as usize * size))
            {
                copy_every(steps.x as usize, size, from, to);
            }
        }
        Ok(voxels)
    }
}

impl Planes for Stored {
    fn plane(&self, frame: u32, plane: Lattice) -> Result<Voxels> {
        self.read_plane(&mut Cursor::default(), frame, plane)
    }
}

/// An array that can only be decoded from the start of each part.
struct Streamed {
    stored: Stored,
    /// Where the last read ended, so that playing frames in order decodes the file once.
    paused: Mutex<Cursor>,
}

impl Source for Streamed {
    fn read(&self, header: &Header, frame: u32, deliver: &Deliver) -> Result<()> {
        let paused = || self.paused.lock().expect("nothing panics under this lock");
        let mut cursor = std::mem::take(&mut *paused());
        for z in 0..header.grid.dims.z {
            deliver(z, self.stored.read_plane(&mut cursor, frame, whole_slice(header.grid.dims, z))?)?;
        }
        if frame + 1 == header.frames {
            return self.stored.storage.finish(cursor);
        }
        *paused() = cursor;
        Ok(())
    }
}
