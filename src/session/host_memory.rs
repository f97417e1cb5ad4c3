//! Refuses a volume that cannot be held whole, before reading it gets the process killed.

use std::sync::LazyLock;

use sysinfo::{MemoryRefreshKind, RefreshKind, System};

use crate::scene::Bytes;
use crate::strategy::Source;
use crate::{Error, Result};

/// All memory and swap. What is free at the moment would make runs differ.
static CAPACITY: LazyLock<u64> = LazyLock::new(|| {
    let system =
        System::new_with_specifics(RefreshKind::nothing().with_memory(MemoryRefreshKind::everything()));
    system.map_or(u64::MAX, |system| system.total_memory() + system.total_swap())
});

pub(super) fn check_fits(source: &Source) -> Result<()> {
    let header = source.header();
    let bytes = header.grid.voxel_count().saturating_mul(header.scalar.size() as u64);
    if bytes <= *CAPACITY {
        return Ok(());
    }
    let advice = match source.reader.pieces() {
        Some(_) => "show it only with a type that reads in pieces",
        None => "store it uncompressed or as Zarr, and show it with a type that reads in pieces",
    };
    Err(Error::input(format!(
        "`{}` needs {} of host memory, and this machine has {}; {advice}",
        source.name,
        Bytes(bytes),
        Bytes(*CAPACITY)
    )))
}
