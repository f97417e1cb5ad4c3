//! The strategies: the grids as they are, thinned out, or resampled, each also with the interaction step.

use voxbench::plugin::{
    Compute, LightShaders, LightVolume, Request, Role, SetSpec, Strategy, distance_map_from, layer_intervals,
    mixing, mixtures,
};

use super::axes;
use super::program::Program;
use super::staging::Atmosphere;

/// How many columns and rows may become one. Levels are never merged.
const REDUCTIONS: [u32; 13] = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 64, 128, 256];
const LIGHT_SHADERS: LightShaders =
    LightShaders { extinction: "atmosphere::fill_extinction", light: "atmosphere::fill_light" };

pub fn provide(request: &Request) -> Vec<Strategy> {
    let light = LightVolume::new(request);
    let offers = match request.view.kept::<Atmosphere>() {
        Some(air) => on_weather_grids(request, air, light.as_ref()),
        None => on_regular_grids(request, light.as_ref()),
    };
    let step_factor = request.view.params.number("interaction_step").unwrap_or(1.0);
    let with_coarse = |offer: Strategy| {
        let coarse = Strategy { name: format!("{}-coarse", offer.name), step_factor, ..offer.clone() };
        [offer, coarse]
    };
    offers.into_iter().flat_map(with_coarse).collect()
}

/// Volumes that know nothing of the weather are drawn as they lie.
fn on_regular_grids(request: &Request, light: Option<&LightVolume>) -> Vec<Strategy> {
    let Some(light) = light else { return mixtures(request) };
    mixtures(&light.beside(request)).into_iter().map(|offer| light.bind_over_voxels(offer, request)).collect()
}

fn on_weather_grids(request: &Request, air: &Atmosphere, light: Option<&LightVolume>) -> Vec<Strategy> {
    let offer = |name: &str, reduction: u32| {
        let native = Program::native(*request, air, reduction);
        let program = if name == "resampled" { native.resampled() } else { native };
        let detail = (reduction > 1).then(|| format!("{reduction}x{reduction}x1"));
        let mut offer = Strategy { detail, ..strategy(name, request, air, program, light) };
        offer.compromises.extend((name == "resampled").then(|| "resampled to a regular grid".into()));
        offer
    };
    let fits = |offer: &Strategy| request.fits(offer);
    let finest = |name: &str, reductions: &[u32]| {
        let (coarsest, finer) = reductions.split_last().expect("the list is not empty");
        finer
            .iter()
            .map(|&reduction| offer(name, reduction))
            .find(fits)
            .unwrap_or_else(|| offer(name, *coarsest))
    };
    let native = offer("native", 1);
    let reduced = Strategy { on_request: fits(&native), ..finest("reduced", &REDUCTIONS[1..]) };
    vec![native, reduced, Strategy { on_request: true, ..finest("resampled", &REDUCTIONS) }]
}

fn strategy(
    name: &str,
    request: &Request,
    air: &Atmosphere,
    fields: Program,
    light: Option<&LightVolume>,
) -> Strategy {
    let program = fields.clone().with_optics();
    let mut strategy =
        Strategy { grid: Some(program.grid()), generated: program.wgsl(), ..mixing(name, request, &[]) };
    strategy.defines.extend(program.defines().map(|(name, value)| (name.into(), value)));
    strategy.buffers.extend([program.uniform(), ("legend", axes::legend(air))]);
    for (name, set) in &program.textures {
        let is_drawn = program.voxels.iter().any(|voxels| voxels.key() == set.key());
        strategy = strategy.bind(name, if is_drawn { Role::Base } else { Role::Guide }, set.clone());
    }
    if request.view.params.is_on("skip") {
        strategy = strategy.bind("distances", Role::Guide, distances(request, fields)).define("DISTANCE_MAP");
    }
    let Some(light) = light else { return strategy };
    let mut medium = program.compute("");
    medium.passes[0].defines.extend(air.space.wraps().then(|| ("WRAPS_IN_X".into(), 1)));
    light.bind(strategy, request, medium, LIGHT_SHADERS)
}

/// The distance map over the blocks of the viewport's box.
fn distances(request: &Request, fields: Program) -> SetSpec {
    let (intervals, spans) = layer_intervals(request, |layer| fields.encoding_of(layer));
    let program = fields.with_ranges();
    let mut marks = program.compute("atmosphere::fill_marks");
    // Colours do not decide what is skipped.
    marks.buffers.retain(|(name, _)| ["volume", "numbers"].contains(name));
    marks.buffers.push(("spans", bytemuck::cast_slice(&spans).into()));
    let marks = Compute { data: bytemuck::cast_slice(&intervals).into(), ..marks };
    distance_map_from(format!("{}/distances", request.view.name), program.grid(), marks)
}
