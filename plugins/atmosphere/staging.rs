//! From a viewport's layers to everything that drawing them needs.

use voxbench::glam::DVec3;
use voxbench::plugin::Stage;
use voxbench::scene::{CameraSpec, Flaw, LayerSpec, require};
use voxbench::volume::weather::Quantity;

use super::mesh::Mesh;
use super::optics::{Optics, Warmth};
use super::space::Space;
use super::volumes::Found;

/// The metres over which pressure falls by a factor of e in air of 255 K.
const USUAL_SCALE_HEIGHT: f64 = 7_460.0;
/// A transfer function's unit is by default about this part of the map's width.
const UNITS_ACROSS: f64 = 16.0;

/// What staging keeps for the provider.
pub struct Atmosphere {
    pub space: Space,
    /// For each layer.
    pub meshes: Vec<Mesh>,
    pub optics: Vec<Optics>,
    /// On a projection, the volumes with each column's longitude and latitude, if the file has them.
    pub chart: Option<[String; 2]>,
}

pub fn stage(stage: &mut Stage) -> Result<(), Flaw> {
    let listed = stage.layers.iter().map(|layer| Found::listed(stage, &layer.volume));
    // The host reports a volume that is not there.
    let Some(mut volumes) = listed.collect::<Option<Vec<_>>>() else { return Ok(()) };
    let needs_metres = |layer: &LayerSpec| {
        layer.params.get("extinction").is_some_and(|it| it != "auto" && it != "physical")
            || layer.params.get("scale").is_some_and(|it| *it != 1.0)
    };
    let has_region = stage.params.get("region").as_object().is_none_or(|region| !region.is_empty());
    if volumes.iter().all(Found::is_plain) && !stage.layers.iter().any(needs_metres) && !has_region {
        return Ok(());
    }
    let has_layers = !stage.viewport.layers.is_empty();
    let at = |index: usize| {
        move |cause| (if has_layers { format!("layers.{index}.volume") } else { "volume".into() }, cause)
    };
    if !has_layers && volumes[0].is_whole_file() && volumes[0].quantity() == Some(Quantity::Liquid) {
        let ice = volumes[0].measuring(stage, Quantity::Ice).map_err(at(0))?;
        stage.layers.extend(ice.iter().map(|ice| LayerSpec::of(&ice.name)));
        volumes.extend(ice);
    }

    let (mut meshes, mut optics) = (Vec::<Mesh>::new(), Vec::new());
    for (index, (found, layer)) in volumes.iter().zip(stage.layers.clone()).enumerate() {
        let mesh = Mesh::of(stage, found).map_err(at(index))?;
        let own = Optics::of(stage, &layer, found, &mesh).map_err(at(index))?;
        let mut parts = vec![(&found.name, &mesh)];
        if let Some(Warmth::Field { volume, mesh, .. }) = own.warmth() {
            parts.push((volume, mesh));
        }
        let first = meshes.first().unwrap_or(&mesh);
        for (name, part) in parts {
            let fits =
                part.is_projected == first.is_projected && (!part.is_projected || part.axes == first.axes);
            let (key, cause) = at(index)(format!(
                "the grids of `{name}` and `{}` differ, and a projected grid mixes only with itself; {} and {} place \
                 a volume in degrees",
                volumes[0].name,
                found.key("longitude"),
                found.key("latitude")
            ));
            require(fits, key, cause)?;
            stage.needs.extend([name].into_iter().chain(part.pressures().map(|it| &it.volume)).cloned());
        }
        meshes.push(mesh);
        optics.push(own);
    }
    let levels = volumes.iter().map(|found| found.header.grid.dims.z).max().unwrap_or(1);
    let space = Space::new(stage, &meshes.iter().collect::<Vec<_>>(), levels)?;
    let chart = if space.is_projected { chart(stage, &volumes[0]).map_err(at(0))? } else { None };
    stage.needs.extend(chart.iter().flatten().cloned());

    let unit = usual_unit(&space, stage.params.get("paths") == "upright");
    stage
        .layers
        .iter_mut()
        .zip(&optics)
        .for_each(|(layer, optics)| optics.complete(&mut layer.transfer, unit));
    let [width, height] = stage.viewport.size.map(f64::from);
    let level =
        CameraSpec { up: Some(DVec3::Z), ..CameraSpec::default() }.resolve(&space.grid, width / height)?;
    // A flat box fills a wide picture only from nearer than its sphere allows.
    stage.camera = Some(level.raised(42.0).zoomed(0.76 * (width / height).clamp(1.0, 1.4)));
    stage.space = Some(space.grid);
    stage.unit = Some(if space.is_projected { "km" } else { "degrees" });
    stage.keep(Atmosphere { space, meshes, optics, chart });
    Ok(())
}

fn chart(stage: &mut Stage, found: &Found) -> Result<Option<[String; 2]>, String> {
    let columns = found.header.grid.dims.with_z(1);
    let mut named = |quantity| {
        let variable = found.measuring(stage, quantity)?.filter(|it| it.header.grid.dims == columns);
        Ok::<_, String>(variable.map(|it| it.name))
    };
    Ok(named(Quantity::Longitude)?.zip(named(Quantity::Latitude)?).map(Into::into))
}

/// In metres, to one digit.
fn usual_unit(space: &Space, is_upright: bool) -> f64 {
    let height = space.grid.spacing().z * f64::from(space.grid.dims.z);
    let width = match is_upright {
        true => space.size().max_element() / height * -space.log_pressure()[1] * USUAL_SCALE_HEIGHT,
        false => space.kilometres().max_element() * 1000.0,
    };
    let power = 10_f64.powf((width / UNITS_ACROSS).log10().floor());
    (width / UNITS_ACROSS / power).round() * power
}
