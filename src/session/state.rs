//! The session: what it holds, and how it is changed and asked.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use glam::UVec2;
use indexmap::{IndexMap, IndexSet};

use super::reload::SetAside;
use super::resolved::Resolved;
use super::restart::{AdapterDefaults, OPENED};
use super::settings::Settings;
use super::stock::{Arrival, Stock};
use super::viewport::ViewportState;
use super::volumes::ChangedFiles;
use super::{SetStatus, Setup, Status, ViewportStatus};
use crate::gpu::{AdapterReport, Canvas, Gpu, GpuOptions, Shaders, Store};
use crate::plugin::{Locations, Registry};
use crate::scene::{Command, Document, Scene, TransferSpec};
use crate::strategy::{Abilities, Event, EventKind, Load, Planner, Profile, Source, View};
use crate::{Error, Picture, Result, suggest};

/// Hears a volume's name, how many of its slices have been read, and how many it has.
pub type OnProgress = Arc<dyn Fn(&str, u32, u32) + Send + Sync>;

/// How a session runs.
#[derive(Clone, Default)]
pub struct Options {
    /// The device.
    pub gpu: GpuOptions,
    /// Where render types and shaders come from.
    pub locations: Locations,
    /// Whether frames are drawn while files load. Otherwise a frame waits for them, so that runs repeat.
    pub interactive: bool,
    /// Whether each viewport is drawn just once, so that it goes without helpers which that would not repay.
    pub once: bool,
    /// Whether a live session runs at a low priority, with the threads that it and its driver start.
    pub in_background: bool,
    /// While this is set, a frame ends at its next submission with [`Error::Cancelled`].
    pub cancel: Arc<AtomicBool>,
    /// Hears of reading.
    pub on_progress: Option<OnProgress>,
}

/// The device and what lives on it for all viewports.
pub(super) struct Device {
    pub gpu: Gpu,
    pub shaders: Shaders,
    pub store: Store,
}

impl Device {
    pub fn all(gpus: Vec<Gpu>, registry: &Registry) -> Vec<Self> {
        let device =
            |gpu| Self { gpu, shaders: Shaders::new(registry.shaders().clone()), store: Store::default() };
        gpus.into_iter().map(device).collect()
    }
}

/// A scene on a device.
pub struct Session {
    pub(super) options: Options,
    /// The first holds the pictures.
    pub(super) devices: Vec<Device>,
    pub(super) adapter: AdapterReport,
    pub(super) registry: Registry,
    pub(super) setup: Setup,
    pub(super) stocks: HashMap<String, Stock>,
    pub(super) planner: Planner,
    pub(super) viewports: IndexMap<String, ViewportState>,
    /// Why the providers must run before the next frame.
    pub(super) rebuild_reasons: IndexSet<&'static str>,
    /// What the device turned out to hold, after an allocation failed.
    pub(super) memory_limit: u64,
    /// What was wrong when the plug-in folders were last read.
    pub(super) reload_problem: Option<Error>,
    pub(super) set_aside: Vec<SetAside>,
    pub(super) reported_problems: Vec<String>,
    pub(super) frame: u64,
    pub(super) last_frame_end: Option<Instant>,
    /// Whether the next frame is drawn at full quality.
    pub(super) refines: bool,
    pub(super) imitated: Option<AdapterDefaults>,
}

impl Session {
    /// Checks a scene, starts reading its volumes and opens the device.
    pub fn open(document: &Document, options: Options) -> Result<Self> {
        Self::open_beside(None, document, options)
    }

    /// The same, but volumes that another session holds unchanged are shared with it, and not read again.
    pub fn open_beside(other: Option<&mut Self>, document: &Document, options: Options) -> Result<Self> {
        Self::open_on(other, document, options, |options| {
            let gpus = Gpu::open(options)?;
            let adapter = gpus[0].report().clone();
            Ok((gpus, adapter))
        })
    }

    /// The same on the devices that `open` gives, with the adapter whose limits count.
    pub(super) fn open_on(
        other: Option<&mut Self>,
        document: &Document,
        mut options: Options,
        open: impl FnOnce(&GpuOptions) -> Result<(Vec<Gpu>, AdapterReport)>,
    ) -> Result<Self> {
        options.locations = options.locations.for_scene(document);
        let registry = Registry::load(&options.locations)?;
        let setup = Setup::succeeding(other.as_ref().map(|other| &other.setup), document, &registry)?;
        let (mut stocks, mut planner) =
            (other.map(|other| other.stocks_for(&setup)).unwrap_or_default(), Planner::default());
        super::rebuild::restock(&mut stocks, &setup, &mut planner);
        let (gpus, adapter) = open(&options.gpu)?;
        let devices = Device::all(gpus, &registry);
        Ok(Self {
            options,
            devices,
            adapter,
            registry,
            setup,
            stocks,
            planner,
            viewports: IndexMap::new(),
            rebuild_reasons: [OPENED].into(),
            memory_limit: u64::MAX,
            reload_problem: None,
            set_aside: Vec::new(),
            reported_problems: Vec::new(),
            frame: 0,
            last_frame_end: None,
            refines: false,
            imitated: None,
        })
    }

    /// Carries out a command, or refuses it and changes nothing.
    pub fn apply(&mut self, command: &Command) -> Result<()> {
        let setup = self.setup.after(command, &self.registry)?;
        let paints = matches!(command, Command::Paint(_));
        if paints || !self.options.interactive {
            // The first time step gives the automatic transfer function, whether it is ever drawn or not.
            self.receive(Arrival::Files);
        }
        self.adopt(setup);
        self.refines |= *command == Command::Refine;
        if let Command::Paint(paint) = command {
            self.stocks.get_mut(&paint.volume).into_iter().for_each(|stock| stock.paint(paint));
            self.rebuild_reasons.insert("voxels were edited");
        }
        Ok(())
    }

    /// Switches to another scene or another version of this one, or refuses it and changes nothing.
    /// Volumes and textures that both use are kept.
    pub fn replace(&mut self, document: &Document) -> Result<()> {
        self.replace_with(document, ChangedFiles::Reopen)
    }

    pub(super) fn replace_with(&mut self, document: &Document, changed: ChangedFiles) -> Result<()> {
        let setup = Setup::succeeding_with(Some(&self.setup), document, &self.registry, changed)?;
        self.planner.ledger.note(Event::new(EventKind::Reload, "", document.path().display().to_string()));
        self.adopt(setup);
        Ok(())
    }

    fn adopt(&mut self, setup: Setup) {
        self.rebuild_reasons.extend(setup.rebuild_reasons(&self.setup));
        self.setup = setup;
        super::rebuild::restock(&mut self.stocks, &self.setup, &mut self.planner);
    }

    /// The scene with all edits, without its timeline.
    pub fn document(&self) -> &Document {
        &self.setup.document
    }

    /// Its content.
    pub fn scene(&self) -> &Scene {
        &self.setup.scene
    }

    /// The render types.
    pub fn registry(&self) -> &Registry {
        &self.registry
    }

    /// The adapter.
    pub fn adapter(&self) -> &AdapterReport {
        &self.adapter
    }

    /// Every device's adapter, with a number that is the same for devices that share one.
    pub fn devices(&self) -> impl Iterator<Item = (usize, &AdapterReport)> {
        self.devices.iter().map(|device| (device.gpu.adapter_number, device.gpu.report()))
    }

    /// The limits in force.
    pub fn profile(&self) -> Profile {
        let AdapterDefaults { max_edge, memory, .. } = self.adapter_defaults();
        let profile = Profile::new(
            &self.setup.scene.device,
            Abilities { max_edge, memory, ..self.adapter().abilities },
        );
        Profile { budget: profile.budget.min(self.memory_limit), ..profile }
    }

    /// The time step of a volume that is shown, if a viewport shows it.
    pub fn source(&self, volume: &str) -> Option<&Source> {
        self.stocks.get(volume)?.source()
    }

    /// The time steps that a viewport shows, those of its layers first.
    pub fn sources(&self, viewport: &str) -> Vec<&Source> {
        let volumes = self.setup.viewports.get(viewport).map_or(&[][..], |resolved| &resolved.volumes);
        super::rebuild::shown(&self.stocks, volumes)
    }

    /// A viewport's time steps, if it has several.
    pub fn series(&self, viewport: &str) -> Option<super::TimeSeries> {
        super::TimeSeries::of(&self.setup, viewport)
    }

    /// Lends a viewport as its render type sees it.
    pub fn with_view<T>(&self, viewport: &str, then: impl FnOnce(View) -> T) -> Result<T> {
        self.check_viewport(viewport)?;
        let (stated, camera) = (&self.setup.scene.viewports[viewport], &self.setup.cameras[viewport]);
        Ok(then(self.settings(viewport).view(
            viewport,
            stated,
            camera,
            &self.sources(viewport),
            &self.profile(),
        )))
    }

    /// Waits until the files have been read. Scripted arrivals are left to the frames.
    pub fn wait_for_files(&mut self) -> Result<()> {
        self.receive(Arrival::Files);
        self.load_failures().next().map_or(Ok(()), |cause| Err(Error::input(cause)))
    }

    /// Why volumes that are shown could not be read to their end.
    pub fn load_failures(&self) -> impl Iterator<Item = String> {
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

    /// The state of everything, for a window to show.
    pub fn status(&self) -> Status {
        let viewport = |(name, resolved): (&String, &Arc<Resolved>)| {
            let (state, plan, sources) =
                (self.viewports.get(name), self.planner.plan(name), self.sources(name));
            let (settings, profile) = (self.settings(name), self.profile());
            let (stated, camera) = (&self.setup.scene.viewports[name], &self.setup.cameras[name]);
            let view = settings.view(name, stated, camera, &sources, &profile);
            let warnings = resolved.plugin.why_empty(&view, state.and_then(|state| state.legend.as_deref()));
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
                problem: state
                    .and_then(|state| state.problem.as_ref())
                    .or(self.reload_problem.as_ref())
                    .or(resolved.plugin.problems().first())
                    .map(Error::to_string),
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

    pub(super) fn check_viewport(&self, name: &str) -> Result<()> {
        let unknown = || {
            Error::input(format!(
                "there is no viewport `{name}`; {}",
                suggest(name, self.setup.viewports.keys())
            ))
        };
        self.setup.viewports.get(name).map(drop).ok_or_else(unknown)
    }

    fn with_canvas<T>(
        &mut self,
        viewport: &str,
        read: impl FnOnce(&mut Canvas, &mut Device) -> Result<T>,
    ) -> Result<(UVec2, T)> {
        self.check_viewport(viewport)?;
        let canvas = self.viewports.get_mut(viewport).and_then(|state| state.canvases.first_mut());
        let canvas =
            canvas.ok_or_else(|| Error::input(format!("the viewport `{viewport}` has not been drawn")))?;
        Ok((canvas.drawn_size(), read(canvas, &mut self.devices[0])?))
    }

    /// A viewport's last picture, at the size at which it was drawn.
    pub fn picture(&mut self, viewport: &str) -> Result<Picture> {
        let (size, pixels) =
            self.with_canvas(viewport, |canvas, device| canvas.read_color(&mut device.gpu))?;
        Ok(Picture { size, pixels })
    }

    /// The same in 8 bits, premultiplied, with its size.
    pub fn display_picture(&mut self, viewport: &str) -> Result<(UVec2, Vec<[u8; 4]>)> {
        self.with_canvas(viewport, |canvas, device| canvas.read_display(&mut device.gpu, &mut device.shaders))
    }

    /// Where a predictor of the viewport expected that picture's rays to end, if one works that out.
    pub fn predicted_depth(&self, viewport: &str) -> Option<crate::pacing::RayDepths> {
        self.viewports.get(viewport)?.pace.ray_depths()
    }

    /// Where they did end: [`Self::depth`] with its size.
    pub fn real_depth(&mut self, viewport: &str) -> Result<crate::pacing::RayDepths> {
        let (size, depths) =
            self.with_canvas(viewport, |canvas, device| canvas.read_depth(&mut device.gpu))?;
        Ok(crate::pacing::RayDepths { size, depths })
    }

    /// Per pixel of that picture, the distance along its ray to the last sample that counted; 0 if none did.
    pub fn depth(&mut self, viewport: &str) -> Result<Vec<f32>> {
        Ok(self.real_depth(viewport)?.depths)
    }
}
