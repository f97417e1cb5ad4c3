//! A viewport's fields, checked and compiled.

use std::hash::{DefaultHasher, Hash, Hasher};

use indexmap::IndexMap;
use voxbench::glam::{DAffine3, DVec3};
use voxbench::plugin::{Stage, View};
use voxbench::scene::{ClipBox, Flaw, below, check_color, require};
use voxbench::volume::Grid;

use super::bounds::Bounds;
use super::program::Program;
use super::read::Reader;
use super::spec::Node;

pub const MAX_FIELDS: usize = 256;
/// The longest edge of the scene, in the units of its shader.
pub const SCENE_EDGE: u32 = 256;
/// Rays start this share of a field's size outside its solid.
const MARGIN: f64 = 0.01;
/// Squares of lengths must fit 32-bit floats.
const SIZES: std::ops::RangeInclusive<f64> = 1e-12..=1e12;
const SOLID_COLOR: [f32; 3] = [1.0, 0.5, 0.0];
const CUT_COLOR: [f32; 3] = [0.3, 0.5, 1.0];

pub struct Model {
    pub fields: Vec<Field>,
    /// The volumes that they sample.
    pub volumes: Vec<String>,
}

pub struct Field {
    pub name: String,
    pub color: [f32; 3],
    pub visible: bool,
    pub subtracts: bool,
    /// Holds its solid with a margin. Its program measures from the middle.
    pub bounds: Bounds,
    pub program: Program,
    /// Equal for fields with the same distances about their middles.
    pub identity: u64,
}

impl Model {
    pub fn read(stage: &Stage) -> Result<Self, Flaw> {
        let key = "params.fields";
        let advice = "name each field, as in `fields: {ball: {sphere: {radius: 10}}}`";
        let count = stage.params.get("fields").as_object().map_or(0, |fields| fields.len());
        require(count > 0, key, format!("`sdf` has nothing to draw; {advice}"))?;
        require(
            count <= MAX_FIELDS,
            key,
            format!("there are {count} fields, and the limit is {MAX_FIELDS}"),
        )?;
        let nodes: IndexMap<String, Node> = stage.read("fields")?;
        let mut reader = Reader::new(stage);
        let fields = nodes.iter().map(|(name, node)| {
            Field::read(name, node, &mut reader, stage.viewport.clip.inside)
                .map_err(below(&format!("{key}.{name}")))
        });
        let fields: Vec<_> = fields.collect::<Result<_, _>>()?;
        let has_solid = fields.iter().any(|field| !field.subtracts);
        require(has_solid, key, "every field subtracts, so there is nothing to cut")?;
        Ok(Self { fields, volumes: reader.volumes.into_iter().collect() })
    }

    pub fn of<'a>(view: &View<'a>) -> &'a Self {
        view.kept().expect("staging keeps it")
    }

    pub fn shown(&self) -> impl Iterator<Item = &Field> + Clone {
        self.fields.iter().filter(|field| field.visible)
    }

    /// The box around the solids, hidden ones too, so that hiding one does not move a guessed camera.
    pub fn space(&self) -> Grid {
        let solids = self.fields.iter().filter(|field| !field.subtracts);
        let all = solids.map(|field| field.bounds).reduce(Bounds::hull).expect("reading requires a solid");
        let spacing = all.size().max_element() / f64::from(SCENE_EDGE);
        let dims = (all.size() / spacing - 1e-6).ceil().max(DVec3::ONE);
        let first = all.center() - (dims - 1.0) * spacing / 2.0;
        let index_to_world = DAffine3::from_translation(first) * DAffine3::from_scale(DVec3::splat(spacing));
        Grid { dims: dims.as_uvec3(), index_to_world }
    }
}

impl Field {
    fn read(name: &str, node: &Node, reader: &mut Reader, clip: Option<ClipBox>) -> Result<Self, Flaw> {
        let part = reader.field(node)?;
        let Some(solid) = part.bounds(0.0).or(clip.map(|ClipBox { min, max }| Bounds { min, max })) else {
            let advice = "give it `clip: {min: [x, y, z], max: [x, y, z]}`, intersect it with a bounded shape, \
                          or give the viewport a `clip.box`";
            return Err((String::new(), format!("the field is unbounded; {advice}")));
        };
        require(!solid.is_empty(), "", "the field is empty: its parts, or it and its clip, do not overlap")?;
        let bounds = solid.grown(solid.size() * MARGIN);
        let program = Program::new(&part, bounds.center(), std::mem::take(&mut reader.sampled));
        let is_in_range = SIZES.contains(&bounds.size().max_element())
            && program.numbers.as_flattened().iter().all(|number| number.is_finite());
        require(
            is_in_range,
            "",
            format!("its lengths must lie between {:e} and {:e}", SIZES.start(), SIZES.end()),
        )?;

        let subtracts = node.subtract.unwrap_or(false);
        let color = node.color.unwrap_or(if subtracts { CUT_COLOR } else { SOLID_COLOR });
        check_color(color, "color")?;
        let mut hasher = DefaultHasher::new();
        (&program.code, bytemuck::cast_slice::<_, u8>(&program.numbers)).hash(&mut hasher);
        let visible = node.visible.unwrap_or(true);
        Ok(Self { name: name.into(), color, visible, subtracts, bounds, program, identity: hasher.finish() })
    }
}
