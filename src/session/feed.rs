//! How a source's slices arrive: from a thread that reads them, or by a scene's script.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError, channel};

use crate::scene::{Order, Stream};
use crate::volume::{Quality, Reader, Slice, Volume};
use crate::{Error, Result};

/// A read in the background. Dropping it ends the read.
pub(super) struct Loader {
    messages: Receiver<Result<Option<(u32, Slice)>>>,
    /// Slices received.
    pub arrived: u32,
}

fn no_thread(cause: impl std::fmt::Display) -> Error {
    Error::input(format!("cannot start a thread to read a volume: {cause}"))
}

impl Loader {
    pub fn start(reader: Arc<dyn Reader>, time: u32) -> Self {
        let (sender, messages) = channel();
        let failures = sender.clone();
        let started = std::thread::Builder::new().spawn(move || {
            let size = reader.header().grid.dims.truncate();
            let deliver = |z, voxels| {
                sender
                    .send(Ok(Some((z, Slice::new(voxels, size, Quality::Full)))))
                    .map_err(|_| Error::Cancelled)
            };
            // Threads of its own, or the frame's parallel work would queue behind the whole read.
            let threads = rayon::ThreadPoolBuilder::new().build().map_err(no_thread);
            _ = sender.send(
                threads.and_then(|threads| threads.install(|| reader.read(time, &deliver))).map(|()| None),
            );
        });
        _ = started.map_err(|cause| failures.send(Err(no_thread(cause))));
        Self { messages, arrived: 0 }
    }

    /// Moves what has been read into a volume; with `wait`, at least one message. Returns the read's
    /// result once it has ended.
    pub fn receive(&mut self, volume: &mut Volume, wait: bool) -> Option<Result<()>> {
        let mut next = if wait {
            self.messages.recv().map_err(|_| TryRecvError::Disconnected)
        } else {
            self.messages.try_recv()
        };
        loop {
            match next {
                Ok(Ok(Some((z, slice)))) => _ = volume.deliver(z, slice),
                Ok(ended) => return Some(ended.map(drop)),
                Err(TryRecvError::Empty) => return None,
                Err(TryRecvError::Disconnected) => {
                    return Some(Err(Error::input("the reader stopped without a reason")));
                }
            }
            self.arrived += 1;
            next = self.messages.try_recv();
        }
    }
}

/// A simulated load: hands over slices of a volume that is already in memory, so many a frame.
pub(super) struct Script {
    pub whole: Volume,
    stream: Stream,
    queue: VecDeque<(u32, Quality)>,
    /// Slices that are due but not whole yet.
    credit: f64,
}

fn slice_order(stream: &Stream, count: u32) -> Vec<u32> {
    let mut order: Vec<u32> = (0..count).collect();
    match stream.order {
        Order::Forward => {}
        Order::Reverse => order.reverse(),
        Order::Center => order.sort_by_key(|z| z.abs_diff(count / 2)),
        Order::Interleaved => order.sort_by_key(|z| z.reverse_bits()),
        Order::Random => fastrand::Rng::with_seed(stream.seed).shuffle(&mut order),
    }
    order
}

impl Script {
    pub fn new(stream: &Stream, whole: Volume) -> Self {
        let order = slice_order(stream, whole.header().grid.dims.z);
        let queue =
            stream.passes.iter().flat_map(|&quality| order.iter().map(move |&z| (z, quality))).collect();
        Self { whole, stream: stream.clone(), queue, credit: 0.0 }
    }

    /// Delivers one frame's slices, or with `all` every one that is left. Returns whether it has ended.
    pub fn advance(&mut self, volume: &mut Volume, all: bool) -> bool {
        self.credit += if all { self.queue.len() as f64 } else { self.stream.rate };
        let due = ((self.credit + 1e-9) as usize).min(self.queue.len());
        self.credit -= due as f64;
        let due: Vec<_> = self.queue.drain(..due).collect();
        for &(z, quality) in &due {
            if let Some(slice) = self.degraded(z, quality) {
                volume.deliver(z, slice);
            }
        }
        if self.stream.replicate {
            due.iter().for_each(|&(z, _)| replicate(volume, z));
        }
        self.queue.is_empty()
    }

    /// A slice as a progressive codec might first give it: at a quarter of its width, or in 32 levels.
    fn degraded(&self, z: u32, quality: Quality) -> Option<Slice> {
        let (slice, header) = (self.whole.slice(z)?, self.whole.header());
        let size = header.grid.dims.truncate();
        Some(match quality {
            Quality::Subresolution => {
                let small = size.map(|edge| edge.div_ceil(4));
                Slice::new(slice.at_size(small).into_owned(), small, quality)
            }
            Quality::Lossy => {
                let mut voxels = slice.at_size(size).into_owned();
                let [low, high] = crate::volume::Statistics::of(&voxels).range().unwrap_or_default();
                let level = ((high - low) / 31.0).max(f64::MIN_POSITIVE);
                (0..voxels.len())
                    .for_each(|at| voxels.set(at, low + ((voxels.get(at) - low) / level).round() * level));
                Slice::new(voxels, size, quality)
            }
            _ => slice.with_quality(quality),
        })
    }
}

/// Copies slice `z` to the slices that have not arrived and are nearest to it.
fn replicate(volume: &mut Volume, z: u32) {
    let Some(slice) = volume.slice(z).cloned() else { return };
    let count = volume.header().grid.dims.z;
    let sides: [(&mut dyn Iterator<Item = u32>, u32); 2] =
        [(&mut (0..z).rev(), z), (&mut (z + 1..count), count - z - 1)];
    for (side, length) in sides {
        let gap: Vec<u32> = side
            .take_while(|&other| volume.slice(other).is_none_or(|held| held.quality.is_replicate()))
            .collect();
        let nearest = if gap.len() == length as usize { gap.len() } else { gap.len().div_ceil(2) };
        for &other in &gap[..nearest] {
            volume.deliver(
                other,
                slice.with_quality(if other.abs_diff(z) == 1 {
                    Quality::AdjacentReplicate
                } else {
                    Quality::FarReplicate
                }),
            );
        }
    }
}
