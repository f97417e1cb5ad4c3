//! The light volume: how much of each light reaches each place, as sets that the GPU fills.

use std::sync::Arc;

use glam::{DVec3, UVec3};
use serde::Deserialize;
use wgpu::TextureFormat;

use super::{Request, Stage};
use crate::gpu::uniforms::{self, row};
use crate::scene::{Flaw, Params, check_color, read_value, require};
use crate::strategy::{Compute, Fill, Pass, Role, SetSpec, Strategy};

/// Each takes a channel of the light volume.
const MAX_LIGHTS: usize = 4;
/// The light volume takes at most this part of a viewport's share.
const MOST_OF_SHARE: u64 = 3;
const COARSEST_EDGE: u32 = 4;

/// One entry of the parameter `lights`.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Light {
    /// Towards a light that is infinitely far.
    pub direction: Option<DVec3>,
    /// Of a point light, which does not weaken with distance.
    pub position: Option<DVec3>,
    /// Red, green and blue, 0 to 1.
    #[serde(default = "white")]
    pub color: [f32; 3],
    /// Multiplies the colour.
    #[serde(default = "one")]
    pub intensity: f64,
}

fn white() -> [f32; 3] {
    [1.0; 3]
}

fn one() -> f64 {
    1.0
}

#[derive(Clone, Copy, Deserialize)]
#[serde(untagged, expecting = "expected the texels along the longest edge, or [x, y, z]")]
enum Resolution {
    LongestEdge(u32),
    Texels(UVec3),
}

/// The shaders that fill a light volume. A type that overrides hooks of `voxbench::layers` names its own.
#[derive(Clone, Copy, Debug)]
pub struct LightShaders<'a> {
    /// It calls `store_extinction`.
    pub extinction: &'a str,
    /// It calls `store_light`.
    pub light: &'a str,
}

impl Default for LightShaders<'_> {
    fn default() -> Self {
        Self { extinction: "voxbench::fill_extinction", light: "voxbench::fill_light" }
    }
}

/// The light volume that a viewport's parameters `lights`, `light_resolution` and `light_step` ask for.
pub struct LightVolume {
    lights: Vec<Light>,
    asked: UVec3,
    dims: UVec3,
    /// Of the extinctions, and of the two sets with a channel per light.
    formats: [TextureFormat; 2],
}

fn read(params: &Params) -> Result<(Vec<Light>, Resolution), Flaw> {
    let lights: Vec<Light> = read_value("params.lights", params.get("lights"))?;
    require(lights.len() <= MAX_LIGHTS, "params.lights", format!("there may be at most {MAX_LIGHTS}"))?;
    for (index, light) in lights.iter().enumerate() {
        let key = |name: &str| format!("params.lights.{index}{name}");
        let has_one_place = light.direction.is_some() != light.position.is_some();
        require(has_one_place, key(""), "state either `direction`, towards the light, or `position`")?;
        let points = light.direction.is_none_or(|direction| direction.try_normalize().is_some());
        require(points, key(".direction"), "it has no length")?;
        require((0.0..=1e3).contains(&light.intensity), key(".intensity"), "it runs from 0 to 1000")?;
        check_color(light.color, &key(".color"))?;
    }
    let resolution = read_value("params.light_resolution", params.get("light_resolution"))?;
    let texels = match resolution {
        Resolution::LongestEdge(edge) => UVec3::splat(edge),
        Resolution::Texels(texels) => texels,
    };
    let is_sound = texels.min_element() >= 2 && texels.max_element() <= 1024;
    require(is_sound, "params.light_resolution", "it runs from 2 to 1024")?;
    Ok((lights, resolution))
}

impl LightVolume {
    /// Checks the parameters.
    pub fn check(stage: &Stage) -> Result<(), Flaw> {
        read(stage.params).map(drop)
    }

    /// The finest that the request has room for, unless there are no lights.
    pub fn new(request: &Request) -> Option<Self> {
        let (lights, resolution) = read(request.view.params).ok().filter(|(lights, _)| !lights.is_empty())?;
        let space = request.view.staged.space;
        let extent = space.spacing() * space.dims.as_dvec3();
        let asked = match resolution {
            Resolution::LongestEdge(edge) => {
                (extent / extent.max_element() * f64::from(edge)).round().as_uvec3()
            }
            Resolution::Texels(texels) => texels,
        };
        let filters_f32 = request.view.profile.abilities.filters_f32;
        let format = |narrow| if narrow { TextureFormat::R32Float } else { TextureFormat::Rgba16Float };
        let (asked, formats) =
            (asked.max(UVec3::splat(2)), [filters_f32, filters_f32 && lights.len() == 1].map(format));
        let mut volume =
            Self { lights, asked, dims: asked.min(UVec3::splat(request.view.profile.max_edge)), formats };
        while volume.bytes() > request.share / MOST_OF_SHARE && volume.dims.max_element() > COARSEST_EDGE {
            volume.dims = (volume.dims * 7 / 8).max(UVec3::splat(2));
        }
        Some(volume)
    }

    /// What its sets take from the budget.
    pub fn bytes(&self) -> u64 {
        let [extinction, per_light] =
            self.formats.map(|format| u64::from(format.block_copy_size(None).unwrap_or(8)));
        self.dims.as_u64vec3().element_product() * (extinction + 2 * per_light)
    }

    /// The request, less the room that the light volume takes.
    pub fn beside<'a>(&self, request: &Request<'a>) -> Request<'a> {
        Request { share: request.share.saturating_sub(self.bytes()), ..*request }
    }

    /// Binds it to a strategy, and defines `LIGHTS`. `medium` has the inputs, buffers and defines that
    /// the layers are read with, as from [`Request::compute`]; its one pass gives the defines.
    pub fn bind(
        &self,
        mut strategy: Strategy,
        request: &Request,
        medium: Compute,
        shaders: LightShaders,
    ) -> Strategy {
        let (space, count) = (request.view.staged.space, ("LIGHTS".to_owned(), self.lights.len() as i32));
        let defines = medium.passes.first().map(|pass| pass.defines.clone()).unwrap_or_default();
        let set = |name: &str, format, shader: &str, more: &[(String, i32)], fill: Compute| {
            let narrow = (format == TextureFormat::R32Float).then(|| ("NARROW_NODES".to_owned(), 1));
            let defines = defines.clone().into_iter().chain(narrow).chain(more.iter().cloned()).collect();
            let fill = Compute { passes: vec![Pass { shader: shader.into(), defines }], ..fill };
            let name = format!("{}/{name}", request.view.name);
            Arc::new(SetSpec::new(name, self.dims, format, Fill::Compute(fill)))
        };
        let step = request.view.params.number("light_step").unwrap_or(1.0);
        // The mean way to a face is about half an edge, and a leap's steps are taken one and a half times.
        let per_leap = (f64::from(self.dims.max_element()) / step / 3.0).sqrt().ceil();
        let towards_lights = |inputs: &[(&str, &Arc<SetSpec>)]| Compute {
            inputs: inputs
                .iter()
                .map(|&(name, set)| (name.into(), set.clone()))
                .chain(medium.inputs.clone())
                .collect(),
            data: bytemuck::bytes_of(&[step as f32, per_leap as f32]).into(),
            buffers: [&medium.buffers[..], &[("lights", self.uniform(request, false))]].concat(),
            params_module: medium.params_module.clone(),
            ..Compute::default()
        };
        let scene_per_world = space.spacing().min_element().recip() as f32;
        let data = scene_per_world.to_ne_bytes().into();
        let fill = Compute { data, buffers: medium.buffers.clone(), ..towards_lights(&[]) };
        let extinctions = set("extinction", self.formats[0], shaders.extinction, &[], fill);
        let fill = towards_lights(&[("extinctions", &extinctions)]);
        let leaps = set("light-leaps", self.formats[1], shaders.light, std::slice::from_ref(&count), fill);
        let fill = towards_lights(&[("extinctions", &extinctions), ("leaps", &leaps)]);
        let light =
            set("light", self.formats[1], shaders.light, &[count.clone(), ("ALL_THE_WAY".into(), 1)], fill);

        strategy.defines.extend([count]);
        strategy.buffers.push(("lights", self.uniform(request, true)));
        let [x, y, z] = self.dims.to_array();
        strategy
            .compromises
            .extend((self.dims != self.asked).then(|| format!("light volume reduced to {x}x{y}x{z}")));
        strategy.bind("light_volume", Role::Guide, light)
    }

    /// Like [`Self::bind`], for a strategy whose layers lie on regular grids.
    pub fn bind_over_voxels(&self, strategy: Strategy, request: &Request) -> Strategy {
        let voxels = strategy.bindings.iter().filter(|binding| binding.role == Role::Base);
        let inputs = voxels.map(|binding| (binding.name.clone(), binding.set.clone())).collect();
        let medium = Compute { inputs, ..request.compute("", request.view.staged.space.dims) };
        self.bind(strategy, request, medium, LightShaders::default())
    }

    /// `Lights` of `shaders/light_nodes.wgsl`. Fills go without the colours, so that a new one recomputes nothing.
    fn uniform(&self, request: &Request, in_color: bool) -> Vec<u8> {
        let space = request.view.staged.space;
        let to_scene = uniforms::scene_to_world(&space).inverse();
        let columns =
            (to_scene * space.unit_to_world()).to_cols_array_2d().map(|column| row(column.into(), 0.0));
        let rows = |light: &Light| {
            let place = match light.position {
                Some(position) => row(to_scene.transform_point3(position), 1.0),
                None => row(light.direction.unwrap_or_default().normalize_or_zero(), 0.0),
            };
            let color = glam::Vec3::from(light.color).as_dvec3() * light.intensity;
            [place, row(if in_color { color } else { DVec3::ZERO }, 0.0)]
        };
        let lights = self.lights.iter().flat_map(rows).chain(std::iter::repeat([0; 4])).take(2 * MAX_LIGHTS);
        uniforms::bytes(columns.into_iter().chain([row((self.dims - 1).as_dvec3(), 0.0)]).chain(lights))
    }
}
