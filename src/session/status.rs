//! What a session says of itself: its problems, its state, and what a run must record.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexSet;

use super::resolved::Resolved;
use super::settings::Settings;
use super::{Session, SetStatus, Status, ViewportStatus};
use crate::Error;
use crate::scene::{Scene, TransferSpec};
use crate::strategy::{Load, Source};

impl Session {
    /// Why volumes that are shown could not be read to their end.
    pub(super) fn load_failures(&self) -> impl Iterator<Item = String> {
        let shown = self.setup.volumes.keys().filter(|name| self.setup.is_shown(name));
        let sources = shown.filter_map(|name| self.source(name));
        sources.filter_map(
            |source| if let Load::Failed(cause) = &source.load { Some(cause.clone()) } else { None },
        )
    }

    /// Everything that is wrong now, each thing once.
    pub fn problems(&self) -> Vec<String> {
        let broken_types = self.registry.plugins().values().filter_map(|plugin| plugin.as_ref().err());
        let stopped: Vec<_> =
            self.setup.viewports.values().flat_map(|resolved| resolved.plugin.problems()).collect();
        let errors = self
            .reload_problem
            .iter()
            .chain(self.viewports.values().filter_map(|state| state.problem.as_ref()))
            .chain(&stopped);
        let problems = self
            .load_failures()
            .chain(errors.chain(broken_types.filter(|_| self.options.interactive)).map(Error::to_string));
        problems.collect::<IndexSet<_>>().into_iter().collect()
    }

    /// Why a viewport's picture is stale or incomplete, if it is.
    pub(super) fn viewport_problem(&self, name: &str) -> Option<Error> {
        let own = self.viewports.get(name).and_then(|state| state.problem.as_ref());
        let stopped = || self.setup.viewports[name].plugin.problems().into_iter().next();
        own.or(self.reload_problem.as_ref()).cloned().or_else(stopped)
    }

    /// A warning, if the scene names a strategy for a viewport and another drew its last picture.
    pub fn substitution(&self, viewport: &str) -> Option<String> {
        let named = self.setup.scene.viewports.get(viewport)?.strategy.as_ref()?;
        let (drawn, plan) = (self.viewports.get(viewport)?.strategy.as_ref()?, self.planner.plan(viewport)?);
        let is_held = plan.held.iter().any(|held| held.strategy.name == *named);
        (!is_held).then(|| {
            let why = match plan.refusals.first().filter(|_| plan.offered.contains(named)) {
                Some(refusal) => &refusal.reason,
                None => "it is not on offer for this scene",
            };
            format!("`{named}` was refused, and `{drawn}` drew in its place: {why}")
        })
    }

    /// The state of everything, for a window to show.
    pub fn status(&self) -> Status {
        let viewport = |(name, resolved): (&String, &Arc<Resolved>)| {
            let (state, plan, sources) =
                (self.viewports.get(name), self.planner.plan(name), self.sources(name));
            let (settings, profile) = (self.settings(name), self.profile());
            let (stated, camera) = (&self.setup.scene.viewports[name], &self.setup.cameras[name]);
            let view = settings.view(name, stated, camera, &sources, &profile);
            let mut warnings =
                resolved.plugin.why_empty(&view, state.and_then(|state| state.legend.as_deref()));
            warnings.extend(resolved.unused_transfers(stated));
            let Settings { params, transfer, layers, staged } = settings;
            let refusals = plan.iter().flat_map(|plan| &plan.refusals).map(|refusal| refusal.reason.clone());
            let preset = resolved.layers.first().and_then(|layer| layer.preset.as_ref());
            let spec = |source: &Source| &self.setup.volumes[&source.volume_name].spec;
            let channel_note = |source: &&Source| {
                let is_read_further =
                    |other: &&Source| spec(other).channel.is_some() && spec(other).path == spec(source).path;
                spec(source).channel_note(source.header()).filter(|_| !sources.iter().any(is_read_further))
            };
            let status = ViewportStatus {
                plugin: resolved.plugin.clone(),
                params,
                camera: self.setup.cameras[name],
                transfer,
                layers,
                staged,
                legend: state.and_then(|state| state.legend.clone()),
                range: sources.first().map_or([0.0; 2], |source| source.range),
                presets_in_file: preset.map(|preset| preset.names_in_file.clone()).unwrap_or_default(),
                channel_note: sources.iter().find_map(channel_note),
                volumes: resolved.volumes.clone(),
                series: self.series(name),
                bytes: plan.map_or(0, |plan| plan.bytes()),
                offered: plan.map(|plan| plan.offered.clone()).unwrap_or_default(),
                strategy: state.and_then(|state| state.strategy.clone()),
                verdict: state.and_then(|state| state.verdict.clone()),
                notes: refusals.chain(state.iter().flat_map(|state| state.notes.clone())).collect(),
                warnings,
                problem: self.viewport_problem(name).as_ref().map(Error::to_string),
            };
            (name.clone(), status)
        };
        let sets = self.planner.ledger.residents().iter().map(|resident| SetStatus {
            texture: resident.texture,
            name: resident.spec.name.clone(),
            bytes: resident.spec.bytes(),
            claimed: resident.is_claimed(),
        });
        Status {
            scene: self.setup.scene.clone(),
            profile: self.profile(),
            viewports: self.setup.viewports.iter().map(viewport).collect(),
            sources: self
                .stocks
                .keys()
                .filter_map(|name| Some((name.clone(), self.source(name)?.clone())))
                .collect(),
            sets: sets.collect(),
            problems: self.problems(),
            controllers: self.registry.pacing().controllers.keys().cloned().collect(),
            predictors: self.registry.pacing().predictor_names().map(Into::into).collect(),
            devices: self.devices.len(),
        }
    }

    /// The scene with every default written out, the automatic ones included.
    pub fn resolved_scene(&self) -> Scene {
        let Status { mut scene, profile, viewports, .. } = self.status();
        (scene.device.max_edge, scene.device.budget) =
            (Some(profile.max_edge), Some(crate::scene::Bytes(profile.budget)));
        for (viewport, status) in scene.viewports.values_mut().zip(viewports.into_values()) {
            viewport.camera = status.camera.into();
            let transfers = viewport.volume.iter().zip([&mut viewport.transfer]);
            let of_layers = viewport.layers.iter_mut().map(|layer| (&layer.volume, &mut layer.transfer));
            for (index, (volume, transfer)) in transfers.chain(of_layers).enumerate() {
                let drawn = status.place_of(index, volume).map(|place| status.layers[place].clone());
                if let Some(drawn) = drawn.filter(|drawn| drawn.isosurface.is_none()) {
                    let (unit, points) = (Some(drawn.transfer.unit), Some(drawn.transfer.points));
                    let gradient_opacity = drawn.transfer.gradient_opacity;
                    *transfer = TransferSpec { unit, points, gradient_opacity, ..TransferSpec::default() };
                }
            }
            viewport.params =
                status.params.iter().map(|(name, value)| (name.clone(), value.clone())).collect();
        }
        scene
    }

    /// A hash of the text of each shared shader, and of each shader and script of the types in use.
    pub fn shader_hashes(&self) -> BTreeMap<String, String> {
        let in_use: Vec<String> =
            self.setup.viewports.values().map(|resolved| resolved.plugin.shader()).collect();
        let folder = |module: &str| module.split("::").next().map(str::to_owned);
        let used = |module: &str| {
            module.starts_with("voxbench::") || in_use.iter().any(|shader| folder(shader) == folder(module))
        };
        let files = self.registry.shaders().iter().filter(|(module, _)| used(module));
        let scripts = self.setup.viewports.values().filter_map(|resolved| {
            Some((format!("{}::script", resolved.plugin.name), resolved.plugin.script_text()?))
        });
        let texts = files.map(|(module, file)| (module.clone(), file.text.as_str())).chain(scripts);
        texts.map(|(name, text)| (name, blake3::hash(text.as_bytes()).to_string())).collect()
    }
}
