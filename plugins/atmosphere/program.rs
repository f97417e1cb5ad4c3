//! The WGSL that follows from a scene: which textures there are, and which function reads each.
//! Its numbers go into a uniform, so that changing one compiles nothing. `lookups` and `extinction` add their parts.

use std::sync::Arc;

use voxbench::glam::{DVec2, UVec3};
use voxbench::plugin::{Compute, Encoding, Fill, Request, SetSpec, TextureFormat, block_ranges};

use super::mesh::Mesh;
use super::optics::Warmth;
use super::staging::Atmosphere;

/// The functions of a field's number, which `fields.wgsl` explains.
const BY_FIELD: [&str; 6] = [
    "across(index: u32, position: vec3f) -> vec3f",
    "level(index: u32, place: vec3f) -> f32",
    "stored(index: u32, own: vec3f) -> f32",
    "size_of(index: u32) -> vec3f",
    "wraps(index: u32) -> bool",
    "follows_ground(index: u32) -> bool",
];

/// One variable on its grid, as the bodies of the functions in `BY_FIELD`.
type Field = [String; 6];

/// A shader's view of the atmosphere. Its first fields are the layers.
#[derive(Clone)]
pub struct Program<'a> {
    pub request: Request<'a>,
    pub air: &'a Atmosphere,
    /// How many columns and rows become one.
    reduction: u32,
    is_resampled: bool,
    pub textures: Vec<(String, Arc<SetSpec>)>,
    /// The set of each field.
    pub voxels: Vec<Arc<SetSpec>>,
    fields: Vec<Field>,
    /// For each layer, the field of its temperature.
    pub warmths: Vec<Option<usize>>,
    numbers: Vec<[f32; 4]>,
    pub text: String,
}

impl<'a> Program<'a> {
    fn empty(request: Request<'a>, air: &'a Atmosphere, reduction: u32) -> Self {
        let (textures, voxels, fields, warmths, numbers, text) = Default::default();
        Self {
            request,
            air,
            reduction,
            is_resampled: false,
            textures,
            voxels,
            fields,
            warmths,
            numbers,
            text,
        }
    }

    /// Every field on its own grid.
    pub fn native(request: Request<'a>, air: &'a Atmosphere, reduction: u32) -> Self {
        let mut program = Self::empty(request, air, reduction);
        let layers = request.view.layers.iter().zip(&air.meshes);
        layers.for_each(|(layer, mesh)| program.add_field(&layer.volume, mesh, 0.0));
        let mut known = Vec::new();
        for optics in &air.optics {
            let Some(Warmth::Field { volume, mesh, offset }) = optics.warmth() else {
                program.warmths.push(None);
                continue;
            };
            let place = known.iter().position(|known| *known == (volume, mesh)).unwrap_or_else(|| {
                program.add_field(volume, mesh, *offset);
                known.push((volume, mesh));
                known.len() - 1
            });
            program.warmths.push(Some(air.meshes.len() + place));
        }
        program
    }

    /// The same fields on the regular grid of the viewport's box.
    pub fn resampled(&self) -> Self {
        let mut program = Self {
            warmths: self.warmths.clone(),
            is_resampled: true,
            ..Self::empty(self.request, self.air, self.reduction)
        };
        for (index, native) in self.voxels.iter().enumerate() {
            let mut fill = self.compute("atmosphere::fill_resampled");
            fill.buffers.retain(|(name, _)| *name == "numbers");
            fill.passes[0].defines.insert("FIELD".into(), index as i32);
            let set = floats(format!("{}/resampled", native.name), self.grid(), fill);
            let texture = program.texture(&set);
            program.voxels.push(set);
            program.fields.push([
                "position".into(),
                format!("even_level({texture}, place.z)"),
                format!("texel_at({texture}, own, false)"),
                format!("vec3f(textureDimensions({texture}))"),
                "false".into(),
                "false".into(),
            ]);
        }
        program
    }

    /// The viewport's box, cut as finely as the fields are.
    pub fn grid(&self) -> UVec3 {
        self.fitted(self.reduced(self.air.space.grid.dims))
    }

    /// How the set of a request's only layer holds its values.
    pub fn encoding_of(&self, layer: &Request) -> Encoding {
        if self.is_resampled { Encoding::floats(&layer.view.profile.abilities) } else { layer.encoding() }
    }

    /// Cut to the longest edge that a texture may have.
    pub fn fitted(&self, dims: UVec3) -> UVec3 {
        dims.min(UVec3::splat(self.request.view.profile.max_edge))
    }

    fn reduced(&self, dims: UVec3) -> UVec3 {
        dims.map(|edge| edge.div_ceil(self.reduction).max(edge.min(2))).with_z(dims.z)
    }

    /// The WGSL for four numbers.
    pub fn number(&mut self, values: [f64; 4]) -> String {
        let values = values.map(|value| value as f32);
        self.numbers.push(values);
        format!("numbers[{}]", self.numbers.len() - 1)
    }

    /// The name of the variable that a set is bound to.
    pub fn texture(&mut self, set: &Arc<SetSpec>) -> String {
        if let Some((name, _)) = self.textures.iter().find(|(_, known)| known.key() == set.key()) {
            return name.clone();
        }
        let name = format!("set_{}_texels", self.textures.len());
        self.textures.push((name.clone(), set.clone()));
        name
    }

    /// A volume's set, and the slope and intercept from its texels to its values.
    pub fn voxels_of(&self, volume: &str) -> (Arc<SetSpec>, DVec2) {
        let view = self.request.view;
        let source = view.source(volume).expect("staging asked for it");
        let encoding = Encoding::new(source.header(), &view.profile.abilities);
        let set = SetSpec::voxels(source, self.reduced(source.header().grid.dims), view.profile);
        (set.into(), DVec2::new(encoding.scale, encoding.offset))
    }

    fn add_field(&mut self, volume: &str, mesh: &'a Mesh, offset: f64) {
        let (set, rescale) = self.voxels_of(volume);
        let (texture, wraps) = (self.texture(&set), mesh.wraps());
        let rescale = self.number([rescale.x, rescale.y + offset, 0.0, 0.0]);
        let twin = self.air.meshes.iter().take(self.fields.len()).position(|other| other == mesh);
        let [across, level] = match twin {
            Some(twin) => [0, 1].map(|part| self.fields[twin][part].clone()),
            None => [self.across(volume, mesh), self.level(volume, mesh)],
        };
        self.voxels.push(set);
        self.fields.push([
            across,
            level,
            format!("texel_at({texture}, own, {wraps}) * {rescale}.x + {rescale}.y"),
            format!("vec3f(textureDimensions({texture}))"),
            wraps.to_string(),
            mesh.pressures().is_some().to_string(),
        ]);
    }

    /// Adds a function that has a body for each index.
    pub fn switch(&mut self, signature: &str, bodies: &[String]) {
        self.text += &switch(signature, bodies);
    }

    /// Adds each layer's block ranges, for the distance map.
    pub fn with_ranges(mut self) -> Self {
        let bodies = (0..self.air.meshes.len()).map(|index| {
            let texture = self.texture(&block_ranges(&self.voxels[index]).into());
            format!("textureLoad({texture}, block, 0).xy")
        });
        let bodies: Vec<_> = bodies.collect();
        self.switch("range_of(index: u32, block: vec3i) -> vec2f", &bodies);
        self
    }

    pub fn defines(&self) -> impl Iterator<Item = (&'static str, i32)> + use<> {
        let view = self.request.view;
        let switches = [
            ("WEATHER", true),
            ("FLOAT_VOXELS", true),
            ("FILTER_IN_SHADER", !view.profile.abilities.filters_f32),
            ("BY_COLUMNS", view.params.get("interpolation") == "columns"),
        ];
        switches.into_iter().filter(|(_, on)| *on).map(|(name, _)| (name, 1))
    }

    pub fn uniform(&self) -> (&'static str, Vec<u8>) {
        (
            "numbers",
            self.numbers.iter().chain([&[0.0; 4]]).flatten().flat_map(|it| it.to_ne_bytes()).collect(),
        )
    }

    pub fn wgsl(&self) -> String {
        let mut text = format!(
            "#import atmosphere::clouds::{{Air, LAND, SEA, cloud_share, density, ice_extinction, liquid_extinction, martin_radius, sun_rikus_size}}\n\
             #import atmosphere::grids::{{Pressures, auxiliary, charted, even_level, hybrid, listed, log_pressure, texel_at, uneven}}\n\
             #import voxbench::transfer::extinction_of\n\
             @group(0) @binding(auto) var<uniform> numbers: array<vec4f, {}>;\n",
            self.numbers.len() + 1
        );
        text.extend(
            self.textures
                .iter()
                .map(|(name, _)| format!("@group(0) @binding(auto) var {name}: texture_3d<f32>;\n")),
        );
        for (part, signature) in BY_FIELD.iter().enumerate() {
            text +=
                &switch(signature, &self.fields.iter().map(|field| field[part].clone()).collect::<Vec<_>>());
        }
        text + &self.text
    }

    /// A fill whose shader reads the fields.
    pub fn compute(&self, shader: &str) -> Compute {
        let mut fill = self.request.compute(shader, self.grid());
        fill.passes[0].defines.extend(self.defines().map(|(name, value)| (name.into(), value)));
        fill.buffers.push(self.uniform());
        Compute { inputs: self.textures.clone(), params_module: self.wgsl(), ..fill }
    }
}

/// A computed set of single floats.
pub fn floats(name: String, dims: UVec3, fill: Compute) -> Arc<SetSpec> {
    SetSpec::new(name, dims, TextureFormat::R32Float, Fill::Compute(fill)).into()
}

/// A function that returns one of some expressions by its `index`, which callers keep constant.
fn switch(signature: &str, bodies: &[String]) -> String {
    let others = (0..).zip(bodies).skip(1).filter(|(_, body)| **body != bodies[0]);
    let cases: String =
        others.map(|(index, body)| format!("    if index == {index}u {{ return {body}; }}\n")).collect();
    format!("fn {signature} {{\n{cases}    return {};\n}}\n", bodies[0])
}
