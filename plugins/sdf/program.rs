//! A field as WGSL and numbers. The text follows from the shape of the tree alone, so an edit of a
//! number compiles nothing, and like fields share a function.

use std::collections::BTreeSet;

use indexmap::IndexSet;
use voxbench::glam::{DAffine3, DMat4, DVec3, DVec4};

use super::part::{Operation, Part, Shape, steepness};

pub struct Program {
    /// The body of a function of `first`, where its numbers start, and of `point`.
    pub code: String,
    pub numbers: Vec<[f32; 4]>,
    /// The volumes that it samples, by their place among the viewport's.
    pub volumes: BTreeSet<usize>,
}

/// How a part lies in its field.
#[derive(Clone, Copy)]
struct Placement {
    to_part: DAffine3,
    stretch: f64,
}

pub fn texture_name(volume: usize) -> String {
    format!("sampled_{volume}_voxels")
}

/// A transform as `shapes::placed` reads it.
pub fn rows_of(transform: DAffine3) -> [DVec4; 3] {
    [0, 1, 2].map(|row| DMat4::from(transform).row(row))
}

impl Program {
    /// The field's distance, at points that are measured from `anchor`.
    pub fn new(part: &Part, anchor: DVec3, volumes: BTreeSet<usize>) -> Self {
        let mut program = Self { code: String::new(), numbers: Vec::new(), volumes };
        let result =
            program.add(part, Placement { to_part: DAffine3::from_translation(anchor), stretch: 1.0 });
        program.code += &format!("return {result};\n");
        program
    }

    /// Stores rows, and gives the WGSL for the place of the first.
    fn store(&mut self, rows: impl IntoIterator<Item = DVec4>) -> String {
        let place = format!("first + {}u", self.numbers.len());
        self.numbers.extend(rows.into_iter().map(|row| row.as_vec4().to_array()));
        place
    }

    /// Adds the code of a part, and gives the variable that then holds its distance.
    fn add(&mut self, part: &Part, placement: Placement) -> String {
        match part {
            Part::Shape(shape) => self.add_shape(shape, placement),
            Part::Placed { transform, stretch, part } => {
                let to_part = transform.inverse() * placement.to_part;
                self.add(part, Placement { to_part, stretch: placement.stretch * stretch })
            }
            Part::Raised { height, relief, part } => {
                let distance = self.add(part, placement);
                let unscaled = Placement { stretch: 1.0, ..placement };
                let share =
                    relief.as_ref().map_or("1.0".into(), |relief| self.add_shape(&relief.shape, unscaled));
                let at = self.store([DVec4::new(
                    height * placement.stretch,
                    steepness(*height, relief),
                    0.0,
                    0.0,
                )]);
                self.code += &format!("{distance} = shapes::raised({distance}, {share}, {at});\n");
                distance
            }
            Part::Combined { operation, blend, parts } => {
                let (own, other) = match operation {
                    Operation::Union => ("", ""),
                    Operation::Intersection => ("-", "-"),
                    Operation::Difference => ("-", ""),
                };
                let distance = self.add(&parts[0], placement);
                let at = self.store([DVec4::splat(blend * placement.stretch)]);
                for part in &parts[1..] {
                    let next = self.add(part, placement);
                    self.code += &format!(
                        "{distance} = {own}shapes::blended({own}{distance}, {other}{next}, {at});\n"
                    );
                }
                distance
            }
        }
    }

    fn add_shape(&mut self, shape: &Shape, Placement { to_part, stretch }: Placement) -> String {
        let variable = format!("part_{}_distance", self.numbers.len());
        let transform = self.store(rows_of(to_part));
        let (stretch, at) =
            (self.store([DVec4::splat(stretch)]), self.store(shape.arguments.iter().copied()));
        self.code += &format!(
            "var {variable} = shapes::number({stretch});\n\
             {{ let p = shapes::placed(point, {transform}); let at = {at}; {variable} *= {}; }}\n",
            shape.code
        );
        variable
    }
}

/// WGSL with `evaluate(kind, first, point)` for some programs, and the kind of each.
pub fn module<'a>(programs: impl Iterator<Item = &'a Program> + Clone) -> (String, Vec<u32>) {
    let mut text = "#import sdf::shapes\n".to_owned();
    for volume in programs.clone().flat_map(|program| &program.volumes).collect::<BTreeSet<_>>() {
        text += &format!("@group(0) @binding(auto) var {}: texture_3d<f32>;\n", texture_name(*volume));
    }
    let mut bodies = IndexSet::new();
    let kinds = programs.map(|program| bodies.insert_full(&program.code).0 as u32).collect();
    text += "fn evaluate(kind: u32, first: u32, point: vec3f) -> f32 {\nswitch kind {\n";
    for (kind, body) in bodies.iter().enumerate() {
        let label = if kind == 0 { "default".into() } else { format!("case {kind}u") };
        text += &format!("{label}: {{\n{body}}}\n");
    }
    (text + "}\n}\n", kinds)
}
