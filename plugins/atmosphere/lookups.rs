//! The part of a program that finds a position in a weather grid, and the tables that make that quick.

use voxbench::glam::{DVec2, UVec3};
use voxbench::plugin::{Compute, Pass};

use super::mesh::{Mesh, Pressures, Vertical};
use super::program::{Program, floats};
use super::space::turns_towards;

/// The sizes of the tables: along one axis, and of height over surface pressure.
const LIST_TABLE: UVec3 = UVec3::new(2048, 1, 1);
const HYBRID_TABLE: UVec3 = UVec3::new(1024, 256, 1);
/// An axis needs no table while each of its values is within this part of a step of the even place.
const UNEVENNESS: f64 = 0.02;

impl Program<'_> {
    /// From the unit space of the box to that of a mesh's columns and rows, and to the logarithm of pressure.
    pub fn across(&mut self, volume: &str, mesh: &Mesh) -> String {
        let space = &self.air.space;
        let turns = turns_towards(mesh, space.corners[0].x.midpoint(space.corners[1].x));
        let [x, y] = [0, 1].map(|axis| {
            let [first, last] = mesh.ends(axis);
            let start = space.corners[0][axis] - if axis == 0 { turns } else { 0.0 };
            let line = self.number([
                space.size()[axis] / (last - first),
                (start - first) / (last - first),
                0.0,
                0.0,
            ]);
            let even = format!("position[{axis}] * {line}.x + {line}.y");
            let shares: Vec<_> =
                mesh.axes[axis].iter().map(|value| (value - first) / (last - first)).collect();
            let count = shares.len() as f64;
            let is_even = (0..)
                .zip(&shares)
                .all(|(at, share)| (share * count - 0.5 - f64::from(at)).abs() < UNEVENNESS);
            if is_even || axis == 0 && mesh.wraps() {
                return even;
            }
            let list = shares.iter().map(|&share| [share, 0.0]);
            let table = self.table(format!("{volume}/axis-{axis}"), LIST_TABLE, [0.0, 1.0], list, "LISTED");
            format!("uneven({table}, {even}, {count:.1})")
        });
        let [bottom, change] = space.log_pressure();
        let line = self.number([change, bottom, 0.0, 0.0]);
        format!("vec3f({x}, {y}, position.z * {line}.x + {line}.y)")
    }

    /// From what `across` gives to the share of the way from the first level to the last.
    pub fn level(&mut self, volume: &str, mesh: &Mesh) -> String {
        let name = format!("{volume}/levels");
        match &mesh.vertical {
            Vertical::Pressure(levels) => {
                let (first, last) = (levels[0].ln(), levels[levels.len() - 1].ln());
                // A margin, so that the table's ends lie outside the levels.
                let span = [first - 0.01 * (last - first), 1.02 * (last - first)];
                let list = levels.iter().map(|pressure| [pressure.ln(), 0.0]);
                let (table, span) = (self.table(name, LIST_TABLE, span, list, "LISTED"), self.span(span));
                format!("listed({table}, {span}, place.z)")
            }
            Vertical::Hybrid { coefficients, surface } => {
                // From the highest surface pressure to beyond the highest level.
                let span = [0.0, (250_000.0 / mesh.top().unwrap_or(1.0)).ln()];
                let table = self.table(name, HYBRID_TABLE, span, coefficients.iter().copied(), "HYBRID");
                let ((texture, reading), span) = (self.pressures(surface, mesh), self.span(span));
                format!("hybrid({table}, {span}, log_pressure({texture}, {reading}, place.xy, 0.5), place.z)")
            }
            Vertical::Auxiliary { pressure, .. } => {
                let span = self.air.space.log_pressure();
                let (set, rescale) = self.voxels_of(&pressure.volume);
                let head = [[span[0], span[1]], pressure_line(pressure, rescale)];
                let mut fill = self.table_fill(head.into_iter(), "AUXILIARY");
                fill.passes[0].defines.insert("LOGARITHM".into(), pressure.unit.is_none().into());
                let name = format!("{}/levels", set.name);
                fill.inputs.push(("pressures".into(), set));
                let table = self.texture(&floats(name, self.fitted(LIST_TABLE), fill));
                let ((texture, reading), span) = (self.pressures(pressure, mesh), self.span(span));
                let memo = format!("memo_{}_level", self.voxels.len());
                self.text += &format!("var<private> {memo}: vec4f = vec4f(-1e30);\n");
                format!("auxiliary({texture}, {reading}, {table}, {span}, place, &{memo})")
            }
        }
    }

    /// The first value of a table, and the reciprocal of the change to its last.
    fn span(&mut self, [first, change]: [f64; 2]) -> String {
        self.number([first, change.recip(), 0.0, 0.0]) + ".xy"
    }

    /// The texture, and its `grids::Pressures`.
    fn pressures(&mut self, pressures: &Pressures, mesh: &Mesh) -> (String, String) {
        let (set, rescale) = self.voxels_of(&pressures.volume);
        let [slope, intercept] = pressure_line(pressures, rescale);
        let line = self.number([slope, intercept, 0.0, 0.0]);
        (self.texture(&set), format!("Pressures({line}.xy, {}, {})", pressures.unit.is_none(), mesh.wraps()))
    }

    fn table_fill(&self, pairs: impl Iterator<Item = [f64; 2]>, kind: &'static str) -> Compute {
        let data = pairs.flatten().flat_map(|value| (value as f32).to_ne_bytes()).collect();
        let defines = self.defines().chain([(kind, 1)]);
        Compute { passes: vec![Pass::new("atmosphere::fill_levels", defines)], data, ..Compute::default() }
    }

    fn table(
        &mut self,
        name: String,
        dims: UVec3,
        span: [f64; 2],
        list: impl Iterator<Item = [f64; 2]>,
        kind: &'static str,
    ) -> String {
        let fill = self.table_fill([span].into_iter().chain(list), kind);
        self.texture(&floats(name, self.fitted(dims), fill))
    }
}

/// The slope and intercept from texels to pascals, or to their logarithm.
fn pressure_line(pressures: &Pressures, rescale: DVec2) -> [f64; 2] {
    (rescale * pressures.unit.unwrap_or(1.0)).into()
}
