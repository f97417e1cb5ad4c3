//! Few, wide writes for many slots. Each write is a copy command whose rows are padded to 256 bytes, so a
//! write per brick would stage several times the brick.

use rayon::prelude::*;
use voxbench::glam::UVec3;
use voxbench::plugin::Write;

use super::layout::Layout;

/// Less than this is not worth handing to another core.
const MIN_TASK_BYTES: usize = 1 << 16;

/// Writes the cubes of `edge` texels that some slots, in order, have in a set. Neighbours share a write.
pub fn of_slots(layout: &Layout, binding: &str, edge: u32, cubes: &[(usize, &[u8])]) -> Vec<Write> {
    let runs = cubes.par_chunk_by(|a, b| b.0 == a.0 + 1 && layout.row_of(a.0) == layout.row_of(b.0));
    let write = |run: &[(usize, &[u8])]| {
        let cube_row = run[0].1.len() / (edge * edge) as usize;
        let mut bytes = vec![0; run[0].1.len() * run.len()];
        let rows = bytes.par_chunks_mut(cube_row * run.len());
        rows.with_min_len(MIN_TASK_BYTES / (cube_row * run.len())).enumerate().for_each(|(index, row)| {
            for (part, (_, cube)) in row.chunks_mut(cube_row).zip(run) {
                part.copy_from_slice(&cube[index * cube_row..][..cube_row]);
            }
        });
        let size = UVec3::new(run.len() as u32, 1, 1) * edge;
        Write { binding: binding.into(), origin: layout.places().point(run[0].0) * edge, size, bytes }
    };
    runs.map(write).collect()
}
