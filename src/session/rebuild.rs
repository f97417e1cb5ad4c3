//! What happens on events and never for a frame alone: opening volumes, running providers, allocating.

use std::collections::HashMap;
use std::sync::Arc;

use super::restart::OPENED;
use super::settings::Settings;
use super::stock::{Arrival, Stock};
use super::viewport::ViewportState;
use super::volumes::Opened;
use super::{Session, Setup};
use crate::Result;
use crate::plugin::Request;
use crate::scene::Bytes;
use crate::strategy::{Demand, Event, EventKind, Load, Planner, Provide, Source};

/// Edits can make new variants of a shader without end. So many pipelines are kept, and so many more for
/// each viewport, which is well above what its frames use.
const KEPT_PIPELINES: usize = 32;
const KEPT_PIPELINES_PER_VIEWPORT: usize = 8;

/// Makes the volumes in host memory those of the scene, and starts reading the ones that are shown.
pub(super) fn restock(stocks: &mut HashMap<String, Stock>, setup: &Setup, planner: &mut Planner) {
    let is_current = |name: &String, stock: &Stock| {
        let same_file =
            setup.volumes.get(name).is_some_and(|opened| Arc::ptr_eq(&opened.reader, &stock.reader));
        same_file && (!stock.piecewise || setup.is_piecewise(name))
    };
    let outdated = stocks.extract_if(|name, stock| !is_current(name, stock));
    let mut closed: Vec<_> = outdated.flat_map(|(_, stock)| stock.source_ids().collect::<Vec<_>>()).collect();
    let mut bytes = 0;
    for (name, Opened { spec, reader, .. }) in setup.volumes.iter().filter(|(name, _)| setup.is_shown(name)) {
        let new = || Stock::new(reader.clone(), setup.is_piecewise(name), spec.time);
        let stock = stocks.entry(name.clone()).or_insert_with(new);
        stock.bytes_before = bytes;
        closed.extend(stock.show(name, spec));
        bytes = bytes.saturating_add(if stock.piecewise { 0 } else { reader.header().frame_bytes() });
    }
    closed.into_iter().for_each(|source| planner.ledger.forget_source(source));
    let pinned = stocks.iter().filter(|(name, _)| setup.volumes[*name].spec.pin);
    let pinned: Vec<_> = pinned.filter_map(|(_, stock)| Some(stock.source()?.id)).collect();
    planner.keep_pins(|source| pinned.contains(&source));
}

/// The time steps that some volumes show.
pub(super) fn shown<'a>(stocks: &'a HashMap<String, Stock>, volumes: &[String]) -> Vec<&'a Source> {
    volumes.iter().map(|volume| stocks[volume].source().expect("restocking shows it")).collect()
}

/// The time steps that they are expected to show next, once all are in host memory and if any differs.
pub(super) fn upcoming<'a>(
    stocks: &'a HashMap<String, Stock>,
    volumes: &[String],
) -> Option<Vec<&'a Source>> {
    let stocks = || volumes.iter().map(|volume| &stocks[volume]);
    let next = |stock: &'a Stock| if stock.is_moving() { stock.upcoming() } else { stock.source() };
    stocks().any(Stock::is_moving).then(|| stocks().map(next).collect()).flatten()
}

impl Session {
    pub(super) fn receive(&mut self, arrival: Arrival) {
        for name in self.setup.volumes.keys() {
            let stock = self.stocks.get_mut(name);
            self.rebuild_reasons
                .extend(stock.and_then(|stock| stock.receive(arrival, self.options.on_progress.as_ref())));
        }
    }

    /// Runs the providers if an event asks for it, and allocates what they plan. Where the device
    /// turns out to have less memory than the budget, the limit falls and they run again.
    pub(super) fn rebuild(&mut self) -> Result<()> {
        while !self.rebuild_reasons.is_empty() {
            let mut reasons: Vec<_> = self.rebuild_reasons.drain(..).collect();
            if reasons[0] == OPENED {
                reasons.truncate(1);
            }
            self.planner.ledger.note(Event::new(EventKind::Rebuild, "", reasons.join(", ")));
            self.plan();
            let pipelines = KEPT_PIPELINES + KEPT_PIPELINES_PER_VIEWPORT * self.viewports.len();
            self.devices.iter_mut().for_each(|device| device.shaders.keep_recent(pipelines));
            let ledger = &mut self.planner.ledger;
            let failures = self.devices.iter_mut().map(|device| device.store.follow(&device.gpu, ledger));
            let Some(failed) = failures.collect::<Result<Vec<_>>>()?.into_iter().flatten().next() else {
                break;
            };
            let everywhere = |key| self.devices.iter().all(|device| device.store.holds(key));
            ledger.remove(|resident| !everywhere(resident.spec.key()), "it was never allocated");
            self.memory_limit = (ledger.resident_bytes() + failed.bytes()) / 4 * 3;
            let reason =
                format!("the device is out of memory; the limit falls to {}", Bytes(self.memory_limit));
            ledger.note(Event {
                set: failed.name.clone(),
                bytes: Some(failed.bytes()),
                ..Event::new(EventKind::Refuse, "", reason)
            });
            self.rebuild_reasons.insert("memory");
        }
        Ok(())
    }

    /// A viewport's settings, for its data as that is now.
    pub(super) fn settings(&self, viewport: &str) -> Settings {
        Settings::new(&self.setup.scene.viewports[viewport], &self.setup.viewports[viewport], |volume| {
            (self.stocks[volume].reader.header().grid, self.stocks[volume].landmarks)
        })
    }

    fn plan(&mut self) {
        let (setup, profile) = (&self.setup, self.profile());
        let mut states = std::mem::take(&mut self.viewports);
        for name in setup.viewports.keys() {
            let settings = self.settings(name);
            let state = match states.swap_remove(name) {
                Some(state) => ViewportState { settings, ..state },
                None => ViewportState::new(settings),
            };
            let (viewport, resolved) = (&setup.scene.viewports[name], &setup.viewports[name]);
            let sources = shown(&self.stocks, &resolved.volumes);
            let view = state.settings.view(name, viewport, &setup.cameras[name], &sources, &profile);
            let legend = resolved.plugin.code.legend(&view).map(Arc::new);
            let loaded = |volume: &str| view.source(volume).filter(|source| source.load == Load::Complete);
            let refusal = setup.check_values(name, |volume| Some(loaded(volume)?.volume.statistics())).err();
            let subject = state.subject.filter(|_| refusal == state.refusal);
            self.viewports.insert(name.clone(), ViewportState { legend, refusal, subject, ..state });
        }
        let demands = setup.viewports.iter().map(|(name, resolved)| {
            let (viewport, settings) = (&setup.scene.viewports[name], &self.viewports[name].settings);
            let provider = |sources: &[&Source]| -> Provide {
                let (sources, profile): (Vec<Source>, _) =
                    (sources.iter().copied().cloned().collect(), &profile);
                Box::new(move |share| {
                    let sources: Vec<_> = sources.iter().collect();
                    let view = settings.view(name, viewport, &setup.cameras[name], &sources, profile);
                    resolved.plugin.code.provide(&Request { view, share })
                })
            };
            let sources = shown(&self.stocks, &resolved.volumes);
            let pinned = sources.first().filter(|source| setup.volumes[&source.volume_name].spec.pin);
            Demand {
                viewport: name,
                wanted: viewport.strategy.as_deref(),
                provide: provider(&sources),
                upcoming: upcoming(&self.stocks, &resolved.volumes).as_deref().map(provider),
                pin: pinned.map(|source| source.id),
            }
        });
        self.planner.rebuild(&demands.collect::<Vec<_>>(), &profile, setup.scene.device.eviction);
    }
}
