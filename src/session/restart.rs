//! Starting a scene afresh on devices that stay open, and standing in for another adapter.

use super::state::Device;
use super::stock::Stock;
use super::{Session, Setup};
use crate::Result;
use crate::gpu::{Gpu, Store};
use crate::pacing::Tape;
use crate::plugin::Registry;
use crate::scene::Document;
use crate::strategy::Planner;

/// The first frame's only reason to run the providers, however its data got there.
pub(super) const OPENED: &str = "opened";

/// What decides a frame of an adapter's own accord, where the scene is silent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AdapterDefaults {
    /// The most texels along an edge of a 3D texture.
    pub max_edge: u32,
    /// The texture memory assumed for its class.
    pub memory: u64,
    /// Whether it runs on the CPU, which has a longer default target.
    pub is_software: bool,
}

/// Whether a stock holds just what opening a scene would give for one of its volumes.
pub(super) fn is_as_opened(stock: &Stock, volume: &str, setup: &Setup) -> bool {
    setup.volumes.get(volume).is_some_and(|opened| stock.is_fresh(&opened.spec))
        && stock.piecewise == setup.is_piecewise(volume)
}

impl Session {
    /// Goes to frame 0 of a scene as if it had just been opened: no set is resident, and nothing is known
    /// of time. Pipelines are kept, and so are volumes that reading again would not change.
    pub fn restart(&mut self, document: &Document) -> Result<()> {
        // A script that has failed stays stopped, and in a replay it must fail on its own frame.
        let has_stopped =
            self.setup.viewports.values().any(|resolved| !resolved.plugin.problems().is_empty());
        if has_stopped && !self.options.interactive {
            self.registry = Registry::load(&self.options.locations)?;
        }
        self.setup = Setup::succeeding(Some(&self.setup), document, &self.registry)?;
        self.devices.iter_mut().for_each(|device| device.store = Store::default());
        self.stocks.retain(|name, stock| is_as_opened(stock, name, &self.setup));
        self.plan_afresh(OPENED);
        (self.memory_limit, self.frame, self.last_frame_end, self.refines) = (u64::MAX, 0, None, false);
        self.reported_problems.clear();
        Ok(())
    }

    /// Goes on with new devices after a loss. The scene and the voxels in host memory stay, so no file is needed.
    pub fn reopen_devices(&mut self) -> Result<()> {
        self.devices = Device::all(Gpu::open(&self.options.gpu)?, &self.registry);
        self.adapter = self.devices[0].gpu.report().clone();
        self.plan_afresh("the device was opened again");
        Ok(())
    }

    /// Makes the books those of empty devices.
    fn plan_afresh(&mut self, reason: &'static str) {
        self.viewports.clear();
        self.planner = Planner::default();
        super::rebuild::restock(&mut self.stocks, &self.setup, &mut self.planner);
        self.rebuild_reasons = [reason].into();
    }

    /// What passes between the clocks and the decisions.
    pub fn tape(&self) -> &Tape {
        &self.devices[0].gpu.tape
    }

    /// Decides as another adapter would, as far as this one's texture edge reaches. Call it before frame 0.
    pub fn imitate(&mut self, adapter: AdapterDefaults) {
        self.imitated = Some(adapter);
    }

    /// The defaults in force.
    pub(super) fn adapter_defaults(&self) -> AdapterDefaults {
        let own = AdapterDefaults {
            max_edge: u32::MAX,
            memory: self.adapter().abilities.memory,
            is_software: self.adapter().is_software(),
        };
        let defaults = self.imitated.unwrap_or(own);
        let edges = self.devices().map(|(_, adapter)| adapter.abilities.max_edge);
        AdapterDefaults { max_edge: edges.fold(defaults.max_edge, u32::min), ..defaults }
    }
}
