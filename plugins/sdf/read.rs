//! Checks what a scene states of a field, and makes its tree.

use std::collections::BTreeSet;

use indexmap::IndexSet;
use voxbench::glam::{DAffine3, DMat3, DQuat, DVec2, DVec3, DVec4, EulerRot};
use voxbench::plugin::Stage;
use voxbench::scene::{ClipBox, Flaw, below, require};

use super::bounds::Bounds;
use super::expression;
use super::part::{Operation, Part, Relief, Shape};
use super::program::{rows_of, texture_name};
use super::spec::{Extrusion, Node, Noise, Revolution, Sampled, Scale};

/// Each is code in a shader, and a driver's compiler slows down beyond this.
const MAX_PARTS: usize = 1024;
const MAX_POINTS: usize = 256;
const MAX_OCTAVES: u32 = 8;
pub const MAX_VOLUMES: usize = 8;
/// The steepest that one octave of `shapes::noise` gets, per lattice cell: the root of 12.
const NOISE_SLOPE: f64 = 3.47;
const SHAPES: &str = "`sphere`, `box`, `cylinder`, `torus`, `plane`, `extrusion`, `revolution`, `noise`, `wgsl`, \
                      `volume`, `union`, `intersection` or `difference`";

/// Reads the fields of one viewport.
pub struct Reader<'a, 'b> {
    stage: &'a Stage<'b>,
    parts: usize,
    /// The volumes that are sampled.
    pub volumes: IndexSet<String>,
    /// Those of them that were met since this was last emptied.
    pub sampled: BTreeSet<usize>,
}

fn positive(value: f64, key: &str) -> Result<f64, Flaw> {
    require(value > 0.0, key, format!("it must be above 0, not {value}")).map(|()| value)
}

fn row(x: f64, y: f64) -> DVec4 {
    DVec4::new(x, y, 0.0, 0.0)
}

fn round_shape(function: &str, arguments: DVec4, radius: f64, half_height: f64) -> Part {
    let bounds = Bounds::centered(DVec3::new(radius, radius, half_height));
    Part::Shape(Shape::named(function, vec![arguments], Some(bounds)))
}

impl<'a, 'b> Reader<'a, 'b> {
    pub fn new(stage: &'a Stage<'b>) -> Self {
        Self { stage, parts: 0, volumes: IndexSet::new(), sampled: BTreeSet::new() }
    }

    pub fn field(&mut self, node: &Node) -> Result<Part, Flaw> {
        self.parts += 1;
        require(
            self.parts <= MAX_PARTS,
            "",
            format!("a viewport's fields may have {MAX_PARTS} parts in all"),
        )?;
        let mut part = placed(node, self.shape(node)?)?;
        if let Some(height) = node.offset {
            part = Part::Raised { height, relief: None, part: part.into() };
        }
        let Some(ClipBox { min, max }) = node.clip else { return Ok(part) };
        require(min.cmplt(max).all(), "clip", "`min` must be below `max` on every axis")?;
        let clip = Part::Shape(Shape::cuboid(max - min)).moved(min.midpoint(max));
        Ok(Part::Combined { operation: Operation::Intersection, blend: 0.0, parts: vec![part, clip] })
    }

    fn part(&mut self, node: &Node) -> Result<Part, Flaw> {
        let whole_only = [
            ("color", node.color.is_some()),
            ("visible", node.visible.is_some()),
            ("subtract", node.subtract.is_some()),
        ];
        for (key, is_stated) in whole_only {
            require(!is_stated, key, "only a whole field has this, not a part of one")?;
        }
        self.field(node)
    }

    fn shape(&mut self, node: &Node) -> Result<Part, Flaw> {
        let mut stated = Vec::new();
        let mut add = |key, part: Option<Result<Part, Flaw>>| stated.extend(part.map(|part| (key, part)));
        add(
            "sphere",
            node.sphere.as_ref().map(|sphere| {
                let radius = positive(sphere.radius, "radius")?;
                Ok(round_shape("sphere", row(radius, 0.0), radius, radius))
            }),
        );
        add(
            "box",
            node.cuboid.as_ref().map(|cuboid| {
                positive(cuboid.size.min_element(), "size").map(|_| Part::Shape(Shape::cuboid(cuboid.size)))
            }),
        );
        add(
            "cylinder",
            node.cylinder.as_ref().map(|cylinder| {
                let (radius, half) =
                    (positive(cylinder.radius, "radius")?, positive(cylinder.height, "height")? / 2.0);
                Ok(round_shape("cylinder", row(radius, half), radius, half))
            }),
        );
        add(
            "torus",
            node.torus.as_ref().map(|torus| {
                let (radius, tube) = (positive(torus.radius, "radius")?, positive(torus.tube, "tube")?);
                Ok(round_shape("torus", row(radius, tube), radius + tube, tube))
            }),
        );
        add(
            "plane",
            node.plane.as_ref().map(|plane| {
                let normal =
                    plane.normal.try_normalize().ok_or(("normal".into(), "it has no length".into()))?;
                Ok(Part::Shape(Shape::named("plane", vec![normal.extend(0.0)], None)))
            }),
        );
        add("extrusion", node.extrusion.as_ref().map(extrusion));
        add("revolution", node.revolution.as_ref().map(revolution));
        add("noise", node.noise.as_ref().map(|noise| self.noise(noise)));
        add(
            "wgsl",
            node.wgsl.as_ref().map(|text| {
                expression::check(text).map_err(|cause| (String::new(), cause))?;
                Ok(Part::Shape(Shape {
                    code: format!("shapes::defined({})", expression::as_float(text)),
                    arguments: Vec::new(),
                    bounds: None,
                }))
            }),
        );
        add("volume", node.volume.as_ref().map(|sampled| self.sampled(sampled)));
        let lists = [
            ("union", Operation::Union, &node.union),
            ("intersection", Operation::Intersection, &node.intersection),
            ("difference", Operation::Difference, &node.difference),
        ];
        let blend = node.blend.unwrap_or_default();
        require(blend >= 0.0, "blend", format!("it must be at least 0, not {blend}"))?;
        let blends = node.blend.is_none() || lists.iter().any(|(_, _, nodes)| nodes.is_some());
        require(blends, "blend", "only a `union`, `intersection` or `difference` has this")?;
        for (key, operation, nodes) in lists {
            add(key, nodes.as_ref().map(|nodes| self.combined(operation, blend, nodes)));
        }

        let mut stated = stated.into_iter();
        match (stated.next(), stated.next()) {
            (Some((key, part)), None) => part.map_err(below(key)),
            (Some((first, _)), Some((key, _))) => {
                Err((key.into(), format!("there is a `{first}` here already; list both under `union`")))
            }
            (None, _) => Err((String::new(), format!("it has no shape; state one of {SHAPES}"))),
        }
    }

    fn combined(&mut self, operation: Operation, blend: f64, nodes: &[Node]) -> Result<Part, Flaw> {
        require(!nodes.is_empty(), "", "the list is empty")?;
        let parts =
            nodes.iter().enumerate().map(|(index, node)| self.part(node).map_err(below(&index.to_string())));
        Ok(Part::Combined { operation, blend, parts: parts.collect::<Result<_, _>>()? })
    }

    fn noise(&mut self, noise: &Noise) -> Result<Part, Flaw> {
        let (size, octaves) = (positive(noise.size, "size")?, noise.octaves.unwrap_or(1));
        require(
            (1..=MAX_OCTAVES).contains(&octaves),
            "octaves",
            format!("there must be 1 to {MAX_OCTAVES}"),
        )?;
        // Each octave is half as high and half as wide as the one before, and so as steep.
        let total_height = 2.0 - 0.5_f64.powi(octaves as i32 - 1);
        let slope = NOISE_SLOPE * f64::from(octaves) / (size * total_height);
        let scaled_by = |gain: f64| {
            let arguments = DVec4::new(size.recip(), octaves.into(), noise.seed.into(), gain / total_height);
            Shape::named("noise", vec![arguments], None)
        };
        match (&noise.on, noise.height) {
            (None, None) => Ok(Part::Shape(scaled_by(slope.recip()))),
            (Some(node), Some(height)) => Ok(Part::Raised {
                height: positive(height, "height")?,
                relief: Some(Relief { shape: scaled_by(1.0), slope }),
                part: self.part(node).map_err(below("on"))?.into(),
            }),
            _ => Err((String::new(), "state both `on` and `height` to roughen a shape, or neither".into())),
        }
    }

    fn sampled(&mut self, Sampled { name, level, slope }: &Sampled) -> Result<Part, Flaw> {
        self.stage.scene.check_volume_name(name).map_err(|(_, cause)| ("name".into(), cause))?;
        let slope = slope.unwrap_or(1.0);
        require(slope != 0.0, "slope", "it must not be 0")?;
        let index = self.volumes.insert_full(name.clone()).0;
        require(index < MAX_VOLUMES, "name", format!("a viewport may sample {MAX_VOLUMES} volumes"))?;
        self.sampled.insert(index);
        let grid = self.stage.volume(name).expect("the scene's volumes are open").1.header().grid;
        let to_unit = grid.unit_to_world().inverse() * DAffine3::from_translation(grid.center());
        let edges = (grid.spacing() * grid.dims.as_dvec3()).extend(grid.spacing().min_element());
        let shape = Shape {
            code: format!("shapes::sampled({}, {index}u, p, at)", texture_name(index)),
            arguments: rows_of(to_unit).into_iter().chain([edges, row(*level, slope.recip())]).collect(),
            bounds: Some(Bounds::around(grid.corners()).moved(-grid.center())),
        };
        Ok(Part::Shape(shape).moved(grid.center()))
    }
}

fn placed(node: &Node, part: Part) -> Result<Part, Flaw> {
    let scale = match node.scale {
        None => DVec3::ONE,
        Some(Scale::Uniform(scale)) => DVec3::splat(scale),
        Some(Scale::PerAxis(scale)) => scale,
    };
    let [x, y, z] = node.rotate.unwrap_or_default().to_array().map(f64::to_radians);
    let matrix = DMat3::from_quat(DQuat::from_euler(EulerRot::ZYX, z, y, x)) * DMat3::from_diagonal(scale);
    let transform = DAffine3::from_mat3_translation(matrix, node.at.unwrap_or_default());
    Ok(Part::Placed { transform, stretch: positive(scale.min_element(), "scale")?, part: part.into() })
}

/// A polygon as a row with its number of edges and `extra`, then a row per edge; and the box around it.
fn outline(points: &[DVec2], extra: f64) -> Result<(Vec<DVec4>, Bounds), Flaw> {
    require(points.len() <= MAX_POINTS, "points", format!("there may be at most {MAX_POINTS}"))?;
    let edges: Vec<_> =
        points.iter().zip(points.iter().cycle().skip(1)).filter(|(from, to)| from != to).collect();
    let is_flat = edges.iter().all(|(from, to)| (*from - points[0]).perp_dot(*to - points[0]) == 0.0);
    require(!is_flat, "points", "they enclose nothing; state at least three that are not in a line")?;
    let rows = edges.iter().map(|(from, to)| DVec4::new(from.x, from.y, to.x, to.y));
    let rows = [row(edges.len() as f64, extra)].into_iter().chain(rows).collect();
    Ok((rows, Bounds::around(points.iter().map(|point| point.extend(0.0)))))
}

fn extrusion(Extrusion { points, height }: &Extrusion) -> Result<Part, Flaw> {
    let half = positive(*height, "height")? / 2.0;
    let (rows, flat) = outline(points, half)?;
    Ok(Part::Shape(Shape::named("extrusion", rows, Some(flat.grown(DVec3::Z * half)))))
}

fn revolution(Revolution { points }: &Revolution) -> Result<Part, Flaw> {
    for (index, point) in points.iter().enumerate() {
        require(
            point.x >= 0.0,
            format!("points.{index}"),
            "a point is [radius, z], and its radius cannot be negative",
        )?;
    }
    let (rows, Bounds { min, max }) = outline(points, 0.0)?;
    let bounds = Bounds { min: DVec3::new(-max.x, -max.x, min.y), max: DVec3::new(max.x, max.x, max.y) };
    Ok(Part::Shape(Shape::named("revolution", rows, Some(bounds))))
}
