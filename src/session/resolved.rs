//! A viewport checked against its render type and its volumes' headers.

use std::sync::Arc;

use glam::{DVec3, UVec2};
use indexmap::{IndexMap, IndexSet};

use super::settings::Settings;
use super::volumes::{Opened, Opener};
use crate::plugin::{Expectation, Plugin, Registry, Request, Stage};
use crate::scene::{
    Camera, CameraSpec, Flaw, LayerSpec, LoadedPreset, Params, Scene, TransferSpec, Viewport, below, require,
};
use crate::strategy::{Abilities, Load, Profile, Source, Staged};
use crate::suggest;
use crate::volume::{Grid, Header, Landmarks, Scalar};

/// Sample indices are floats in the shader, and counts are 32 bits.
const MAX_STEPS_PER_RAY: f64 = 500_000.0;

/// What a viewport leaves to defaults, filled in as far as headers allow. A camera move changes none of it.
#[derive(Clone)]
pub(super) struct Resolved {
    pub plugin: Arc<Plugin>,
    pub params: Params,
    pub layers: Vec<ResolvedLayer>,
    /// Every volume that it reads, those of the layers first.
    pub volumes: Vec<String>,
    pub staged: Staged,
    /// The camera that its type suggests.
    camera: Option<Camera>,
    pub expects: Vec<Expectation>,
}

#[derive(Clone, PartialEq)]
pub(super) struct ResolvedLayer {
    pub spec: LayerSpec,
    pub params: Params,
    pub preset: Option<Arc<LoadedPreset>>,
}

impl Resolved {
    pub fn new(
        name: &str,
        scene: &Scene,
        opener: &mut Opener,
        earlier: Option<&Self>,
        registry: &Registry,
    ) -> Result<Self, Flaw> {
        let viewport = &scene.viewports[name];
        let plugin = registry
            .for_profile(&viewport.render_type, scene.device.profile)
            .map_err(|cause| ("type".to_owned(), cause.to_string()))?;
        let params = Params::resolve(&plugin.manifest.params, &viewport.params).map_err(below("params"))?;
        let most = plugin.manifest.layers;
        let too_many = || match most {
            1 => {
                let mixers = registry.plugins().values().flatten().filter(|other| other.manifest.layers > 1);
                let names: Vec<_> = mixers.map(|other| other.name.as_str()).collect();
                format!("`{}` draws one volume; for several use `{}`", plugin.name, names.join("`, `"))
            }
            _ => format!("`{}` draws at most {most}", plugin.name),
        };
        require(viewport.layers.len() <= most, "layers", too_many())?;

        let folder = opener.folder.clone();
        let mut stage = Stage {
            scene,
            viewport,
            folder: &folder,
            params: &params,
            layers: viewport.stated_layers(),
            needs: Vec::new(),
            expects: Vec::new(),
            space: None,
            unit: None,
            camera: None,
            kept: Arc::new(()),
            volumes: opener,
        };
        plugin.code.stage(&mut stage)?;
        let Stage { layers, needs, expects, space, unit, camera, kept, .. } = stage;

        let volumes: IndexSet<_> = layers.iter().map(|layer| layer.volume.clone()).chain(needs).collect();
        let unknown = volumes.iter().find(|volume| !opener.opened.contains_key(*volume));
        unknown.map_or(Ok(()), |volume| scene.check_volume_name(volume))?;
        let grids = layers.iter().map(|layer| opener.opened[&layer.volume].reader.header().grid);
        let Some(space) = space.or_else(|| Grid::enclosing(&grids.collect::<Vec<_>>())) else {
            let advice = match scene.volumes.is_empty() {
                true => "add one under `volumes`".into(),
                false => suggest("", scene.volumes.keys()),
            };
            return Err(("volume".into(), format!("the viewport names no volume; {advice}")));
        };
        let layers = layers.into_iter().enumerate().map(|(index, spec)| {
            let place = if viewport.layers.is_empty() { String::new() } else { format!("layers.{index}") };
            let kept = earlier.and_then(|earlier| earlier.layers.get(index)?.preset.as_ref());
            ResolvedLayer::new(spec, &plugin, &folder, kept).map_err(below(&place))
        });
        let layers = layers.collect::<Result<_, _>>()?;
        let (volumes, staged) = (volumes.into_iter().collect(), Staged { space, unit, kept });
        let resolved = Self { plugin, params, layers, volumes, staged, camera, expects };
        resolved.check_step()?;
        registry.pacing().check(&viewport.pacing).map_err(below("pacing"))?;
        resolved.check_strategy(name, scene, opener)?;
        Ok(resolved)
    }

    /// The viewport's camera, with what it does not state guessed from what it shows.
    pub fn camera(&self, viewport: &Viewport, volumes: &IndexMap<String, Opened>) -> Result<Camera, Flaw> {
        if let Some(camera) = self.camera.filter(|_| viewport.camera == CameraSpec::default()) {
            return Ok(camera);
        }
        let (space, [width, height]) = (self.staged.space, viewport.size.map(f64::from));
        let first = self.volumes.first().map(|first| volumes[first].reader.header());
        let seen_from_above = first.is_some_and(|header| header.seen_from_above);
        let subject = Header { seen_from_above, ..Header::new("", space, Scalar::F32) };
        let resolve = |stated: CameraSpec| stated.resolve(&space, width / height).map_err(below("camera"));
        let camera = resolve(viewport.camera.suited_to(&subject))?;
        let is_free = viewport.camera.position.is_none() && viewport.camera.up.is_none();
        let Some(plane) = self.plugin.code.plane(&camera, &self.params).filter(|_| is_free) else {
            return Ok(camera);
        };
        // Radiology looks from the patient's left, front or feet. Other volumes are seen from above.
        let is_axial = plane.normal == DVec3::Z && first.is_some_and(|header| header.anatomical);
        let (z, up) = if is_axial { (-1.0, Some(DVec3::NEG_Y)) } else { (1.0, None) };
        let side = plane.normal * plane.normal.dot(DVec3::new(1.0, -1.0, z)).signum();
        let position = camera.target + side * camera.position.distance(camera.target);
        resolve(CameraSpec { position: Some(position), up, ..viewport.camera })
    }

    /// A warning for each transfer function that the viewport states and its type draws nothing with.
    pub fn unused_transfers(&self, viewport: &Viewport) -> Vec<String> {
        let mut stated = viewport.stated_layers();
        if stated.is_empty() {
            stated.push(LayerSpec { transfer: viewport.transfer.clone(), ..LayerSpec::default() });
        }
        let is_unused = |(_, layer): &(usize, &LayerSpec)| {
            let mut drawn = self.layers.iter().map(|drawn| &drawn.spec);
            layer.transfer != TransferSpec::default()
                && !drawn.any(|drawn| drawn.volume == layer.volume || drawn.transfer == layer.transfer)
        };
        let warn = |(index, _)| {
            let place = if viewport.layers.is_empty() { String::new() } else { format!("layers.{index}.") };
            format!("`{place}transfer` has no effect: `{}` colours this by its parameters", self.plugin.name)
        };
        stated.iter().enumerate().filter(is_unused).map(warn).collect()
    }

    fn check_step(&self) -> Result<(), Flaw> {
        let steps = self.params.number("step").map_or(0.0, |step| self.staged.space.steps_across() / step);
        let too_many = format!(
            "a ray would take {steps:.0} steps, and the limit is {MAX_STEPS_PER_RAY}; use a longer step"
        );
        require(steps <= MAX_STEPS_PER_RAY, "params.step", too_many)
    }

    /// A provider names all its strategies whatever the device, so any device will do.
    fn check_strategy(&self, name: &str, scene: &Scene, opener: &Opener) -> Result<(), Flaw> {
        let viewport = &scene.viewports[name];
        let Some(wanted) = &viewport.strategy else { return Ok(()) };
        let abilities =
            Abilities { max_edge: 2048, memory: u32::MAX.into(), filters_16_bit: true, filters_f32: true };
        let unread =
            |volume: &String| Source::new(volume, opener.opened[volume].reader.clone(), 0, Load::Arriving);
        let sources: Vec<_> = self.volumes.iter().map(unread).collect();
        let settings = Settings::new(viewport, self, |volume| {
            (opener.opened[volume].reader.header().grid, Landmarks::of(&[]))
        });
        let (camera, profile) =
            (CameraSpec::default().resolve(&self.staged.space, 1.0)?, Profile::new(&scene.device, abilities));
        let sources: Vec<_> = sources.iter().collect();
        let mut view = settings.view(name, viewport, &camera, &sources, &profile);
        view.size = UVec2::ONE;
        let offers = self.plugin.code.provide(&Request { view, share: abilities.memory });
        let offered: Vec<_> = offers.into_iter().map(|offer| offer.name).collect();
        let unknown =
            format!("`{}` has no strategy `{wanted}`; {}", self.plugin.name, suggest(wanted, &offered));
        let cause = self.plugin.problems().first().map_or(unknown, ToString::to_string);
        require(offered.contains(wanted), "strategy", cause)
    }
}

impl ResolvedLayer {
    fn new(
        spec: LayerSpec,
        plugin: &Plugin,
        folder: &std::path::Path,
        kept: Option<&Arc<LoadedPreset>>,
    ) -> Result<Self, Flaw> {
        let params = Params::resolve(&plugin.manifest.layer_params, &spec.params).map_err(below("params"))?;
        let is_drawable = spec.isosurface.is_none() || plugin.manifest.surfaces;
        require(is_drawable, "isosurface", format!("a layer of `{}` cannot be one", plugin.name))?;
        let preset = spec.transfer.load_preset(folder, kept).map_err(below("transfer"))?;
        Ok(Self { spec, params, preset })
    }
}
