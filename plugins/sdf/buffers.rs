//! The bytes of the shaders' buffers.

use voxbench::glam::{DVec3, UVec3};
use voxbench::plugin::{Encoding, View};

use super::lattice::Lattice;
use super::model::{Field, MAX_FIELDS, Model};
use super::read::MAX_VOLUMES;

pub const MAX_LATTICES: usize = 2 * MAX_FIELDS;

type Buffer = (&'static str, Vec<u8>);
type Row = [u32; 4];

fn row(xyz: DVec3, w: u32) -> Row {
    let [x, y, z] = xyz.as_vec3().to_array().map(f32::to_bits);
    [x, y, z, w]
}

/// `numbers` of `shapes.wgsl`: how each volume is encoded, then the programs' own.
pub fn numbers<'a>(view: &View, fields: impl Iterator<Item = &'a Field>) -> Buffer {
    let mut rows = vec![[0.0; 4]; MAX_VOLUMES];
    for (row, source) in rows.iter_mut().zip(view.sources) {
        let Encoding { scale, offset, .. } = Encoding::new(source.header(), &view.profile.abilities);
        *row = [scale as f32, offset as f32, 0.0, 0.0];
    }
    rows.extend(fields.flat_map(|field| &field.program.numbers));
    ("numbers", bytemuck::cast_slice(&rows).into())
}

/// `fields` and `members` of `fields.wgsl`, for the fields that are shown. `kinds` and the numbers are of all.
pub fn fields(view: &View, kinds: &[u32]) -> [Buffer; 2] {
    let (model, space) = (Model::of(view), view.staged.space);
    let (mut rows, mut members, mut first_number) = (Vec::new(), Vec::new(), MAX_VOLUMES as u32);
    let mut count = 0;
    for (field, &kind) in model.fields.iter().zip(kinds) {
        if field.visible {
            let cuts = |other: &Field| other.subtracts && !other.bounds.overlap(field.bounds).is_empty();
            let cutters = (0..).zip(model.shown()).filter(|(_, other)| cuts(other)).map(|(index, _)| index);
            let start = members.len() as u32;
            members.extend([count].into_iter().chain(cutters).filter(|_| !field.subtracts));
            let [center, half] = [field.bounds.center() - space.center(), field.bounds.size() / 2.0]
                .map(|length| length / space.spacing().x);
            let color = DVec3::from_array(field.color.map(f64::from));
            rows.extend([
                row(center, start),
                row(half, members.len() as u32),
                row(color, kind),
                [first_number, 0, 0, 0],
            ]);
            count += 1;
        }
        first_number += field.program.numbers.len() as u32;
    }
    // A buffer must hold one item, even where there is no field.
    let rows = [vec![[count, 0, 0, 0]], rows, vec![[0; 4]; 4]].concat();
    [("fields", bytemuck::cast_slice(&rows).into()), ("members", bytemuck::cast_slice(&members).into())]
}

/// `Lattice` of `bricks.wgsl`.
fn lattice_rows(lattice: &Lattice, first_page: usize) -> [Row; 3] {
    let UVec3 { x, y, .. } = lattice.bricks();
    [row(lattice.origin, first_page as u32), row(lattice.cell, x), row(lattice.cells.as_dvec3(), x * y)]
}

/// `job` of `bake.wgsl`.
pub fn job(lattice: &Lattice, pages: &[u32]) -> Buffer {
    let words = [lattice_rows(lattice, 0).as_flattened(), pages, &[0; 4]].concat();
    ("job", bytemuck::cast_slice(&words).into())
}

/// `state` of `baked.wgsl`.
#[derive(Default)]
pub struct Lattices {
    rows: Vec<[Row; 3]>,
    pages: Vec<u32>,
}

impl Lattices {
    pub fn push(&mut self, bake: Option<(Lattice, &[u32])>) {
        self.rows.push(bake.map(|(lattice, _)| lattice_rows(&lattice, self.pages.len())).unwrap_or_default());
        self.pages.extend(bake.iter().flat_map(|(_, pages)| *pages));
    }

    pub fn bytes(mut self) -> Vec<u8> {
        self.rows.resize(MAX_LATTICES, Default::default());
        [bytemuck::cast_slice(&self.rows), bytemuck::cast_slice(&self.pages), &[0; 16]].concat()
    }
}
