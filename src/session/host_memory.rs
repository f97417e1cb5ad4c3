//! Refuses a volume that cannot be held whole, before reading it gets the process killed.

use std::sync::LazyLock;

use bytesize::GIB;
use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, RefreshKind, System};

use crate::scene::Bytes;
use crate::strategy::Source;
use crate::{Error, Result};

/// The memory of the machine, or of the process's control group, and the swap. What is free at the
/// moment would make runs differ.
static CAPACITY: LazyLock<u64> = LazyLock::new(|| capacity().unwrap_or(u64::MAX));

fn capacity() -> Option<u64> {
    let memory = RefreshKind::nothing().with_memory(MemoryRefreshKind::everything());
    let (mut system, pid) = (System::new_with_specifics(memory).ok()?, sysinfo::get_current_pid().ok()?);
    // Not `System::cgroup_limits`: that is the root group's, and a batch job has a group of its own.
    let nothing = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, nothing);
    let group = system.process(pid).and_then(|process| process.cgroup_limits());
    Some(group.map_or(system.total_memory(), |group| group.total_memory) + system.total_swap())
}

/// How much of what is no longer shown may stay in host memory, so that a loop reads its file once.
pub(super) fn cache_bytes() -> u64 {
    (*CAPACITY / 2).min(2 * GIB)
}

/// Whether a source can be held beside so many bytes of others.
pub(super) fn check_fits(source: &Source, others: u64) -> Result<()> {
    let bytes = source.header().frame_bytes();
    let Some(shortage) = shortage(bytes, others, *CAPACITY) else { return Ok(()) };
    let advice = match source.reader.pieces() {
        Some(_) => "show it only with a type that reads in pieces",
        None => "store it uncompressed or as Zarr, and show it with a type that reads in pieces",
    };
    Err(Error::input(format!("`{}` needs {} of host memory{shortage}; {advice}", source.name, Bytes(bytes))))
}

fn shortage(bytes: u64, others: u64, capacity: u64) -> Option<String> {
    let limit = Bytes(capacity);
    if bytes > capacity {
        Some(format!(", and this process may use {limit}"))
    } else if others > capacity - bytes {
        Some(format!(" beside {} of other volumes, and this process may use {limit}", Bytes(others)))
    } else {
        (!is_granted(bytes)).then(|| ", and the system refuses that much, as under `ulimit -v`".into())
    }
}

/// Asks for memory and touches none of it. Any other allocation that fails ends the process.
fn is_granted(bytes: u64) -> bool {
    let mut trial = Vec::<u8>::new();
    let is_granted = usize::try_from(bytes).is_ok_and(|bytes| trial.try_reserve_exact(bytes).is_ok());
    std::hint::black_box(trial);
    is_granted
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn volumes_that_each_fit_are_refused_if_they_do_not_fit_together() {
        assert_eq!(shortage(600, 400, 1000), None);
        assert!(shortage(600, 401, 1000).unwrap().contains("beside 401 B of other volumes"));
    }
}
