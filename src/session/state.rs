//! The session: what it holds, and how its scene is changed.

use std::collections::HashMap;
use std::time::Instant;

use indexmap::{IndexMap, IndexSet};

use super::reload::SetAside;
use super::restart::{AdapterDefaults, OPENED, is_as_opened};
use super::stock::{Arrival, Stock};
use super::viewport::ViewportState;
use super::volumes::ChangedFiles;
use super::{Options, Setup};
use crate::gpu::{AdapterReport, Gpu, GpuOptions, Shaders, Store};
use crate::plugin::Registry;
use crate::scene::{Command, Document, Scene};
use crate::strategy::{Abilities, Event, EventKind, Planner, Profile, Source, View};
use crate::{Error, Result, suggest};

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
    /// What the device turned out to hold, after an allocation failed. A new budget tries again.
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

/// The open volumes of one session and its voxels, for another to show without reading a file.
pub(super) struct Loan {
    setup: Setup,
    stocks: HashMap<String, Stock>,
    /// Whether the borrower shows all as the lender does. Otherwise it takes only what reading would give again.
    is_as_shown: bool,
}

impl Session {
    /// Checks a scene, starts reading its volumes and opens the device.
    pub fn open(document: &Document, options: Options) -> Result<Self> {
        Self::open_with(document, options, None)
    }

    /// The same, but volumes that another session holds unchanged are shared with it, and not read again.
    pub fn open_beside(other: Option<&mut Self>, document: &Document, options: Options) -> Result<Self> {
        let loan = other.map(|other| {
            other.receive(Arrival::Files);
            Loan { is_as_shown: false, ..other.lend() }
        });
        Self::open_with(document, options, loan)
    }

    pub(super) fn open_with(document: &Document, options: Options, loan: Option<Loan>) -> Result<Self> {
        Self::open_on(document, options, loan, |options| {
            let gpus = Gpu::open(options)?;
            let adapter = gpus[0].report().clone();
            Ok((gpus, adapter))
        })
    }

    /// The same on the devices that `open` gives, with the adapter whose limits count.
    pub(super) fn open_on(
        document: &Document,
        mut options: Options,
        loan: Option<Loan>,
        open: impl FnOnce(&GpuOptions) -> Result<(Vec<Gpu>, AdapterReport)>,
    ) -> Result<Self> {
        options.locations = options.locations.for_scene(document);
        let registry = Registry::load(&options.locations)?;
        let is_as_shown = loan.as_ref().is_some_and(|loan| loan.is_as_shown);
        let changed = if is_as_shown { ChangedFiles::Keep } else { ChangedFiles::Reopen };
        let (earlier, stocks) = loan.map(|loan| (loan.setup, loan.stocks)).unzip();
        let setup = Setup::succeeding_with(earlier.as_ref(), document, &registry, changed)?;
        let (mut stocks, mut planner) = (stocks.unwrap_or_default(), Planner::default());
        stocks.retain(|name, stock| is_as_shown || is_as_opened(stock, name, &setup));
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

    pub(super) fn lend(&self) -> Loan {
        let stocks = self.stocks.iter().map(|(name, stock)| (name.clone(), stock.shared()));
        Loan { setup: self.setup.clone(), stocks: stocks.collect(), is_as_shown: true }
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
        if setup.scene.device.budget != self.setup.scene.device.budget {
            self.memory_limit = u64::MAX;
        }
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
        let is_exhausted = self.memory_limit < profile.budget;
        Profile { budget: profile.budget.min(self.memory_limit), is_exhausted, ..profile }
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

    pub(super) fn check_viewport(&self, name: &str) -> Result<()> {
        let unknown = || {
            Error::input(format!(
                "there is no viewport `{name}`; {}",
                suggest(name, self.setup.viewports.keys())
            ))
        };
        self.setup.viewports.get(name).map(drop).ok_or_else(unknown)
    }
}
