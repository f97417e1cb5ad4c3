//! What happens on events and never for a frame alone: opening volumes, running providers, allocating.

use std::collections::HashMap;
use std::sync::Arc;

use super::setup::Resolved;
use super::stock::{Arrival, Stock};
use super::viewport::ViewportState;
use super::{Session, Setup};
use crate::Result;
use crate::plugin::Request;
use crate::scene::{Bytes, Params, Transfer, Viewport};
use crate::strategy::{Demand, Event, EventKind, Planner, Provide, Source};

/// Makes the volumes in host memory those of the scene, and starts reading the ones that are shown.
pub(super) fn restock(stocks: &mut HashMap<String, Stock>, setup: &Setup, planner: &mut Planner) {
    let is_shown = |name: &str| setup.viewports.values().any(|resolved| resolved.volume == name);
    let is_current = |name: &String, stock: &Stock| {
        let same_file =
            setup.volumes.get(name).is_some_and(|opened| Arc::ptr_eq(&opened.reader, &stock.reader));
        same_file && (!stock.piecewise || setup.is_piecewise(name))
    };
    let outdated = stocks.extract_if(|name, stock| !is_current(name, stock));
    let mut closed: Vec<_> = outdated.flat_map(|(_, stock)| stock.source_ids().collect::<Vec<_>>()).collect();
    for (name, spec) in setup.scene.volumes.iter().filter(|(name, _)| is_shown(name)) {
        let new = || Stock::new(setup.volumes[name].reader.clone(), setup.is_piecewise(name), spec.time);
        closed.extend(stocks.entry(name.clone()).or_insert_with(new).show(name, spec));
    }
    closed.into_iter().for_each(|source| planner.ledger.forget_source(source));
    let pinned = stocks.iter().filter(|(name, _)| setup.scene.volumes[*name].pin);
    let pinned: Vec<_> = pinned.filter_map(|(_, stock)| Some(stock.source()?.id)).collect();
    planner.keep_pins(|source| pinned.contains(&source));
}

/// A viewport's parameters and transfer function, with what it leaves to the data.
pub(super) fn complete(viewport: &Viewport, resolved: &Resolved, stock: &Stock) -> (Params, Transfer) {
    let (grid, look) = (&stock.reader.header().grid, resolved.plugin.manifest.look);
    let params = resolved.params.clone().completed(|| stock.landmarks.surface);
    (params, viewport.transfer.complete(resolved.preset.as_deref(), look, grid, stock.landmarks))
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
            let reasons: Vec<_> = self.rebuild_reasons.drain(..).collect();
            self.planner.ledger.note(Event::new(EventKind::Rebuild, "", reasons.join(", ")));
            self.plan();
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

    fn plan(&mut self) {
        let (setup, profile) = (&self.setup, self.profile());
        let mut states = std::mem::take(&mut self.viewports);
        for (name, resolved) in &setup.viewports {
            let (params, transfer) =
                complete(&setup.scene.viewports[name], resolved, &self.stocks[&resolved.volume]);
            let state = states.swap_remove(name).unwrap_or_else(|| ViewportState::new(transfer.clone()));
            self.viewports.insert(name.clone(), ViewportState { params, transfer, ..state });
        }
        let demands = setup.viewports.iter().filter_map(|(name, resolved)| {
            let (viewport, stock, state) =
                (&setup.scene.viewports[name], &self.stocks[&resolved.volume], &self.viewports[name]);
            let provider = |source: &Source| -> Provide {
                let (source, profile) = (source.clone(), &profile);
                Box::new(move |share| {
                    let sources = [&source];
                    let view = crate::strategy::View {
                        name,
                        sources: &sources,
                        params: &state.params,
                        transfer: &state.transfer,
                        camera: &resolved.camera,
                        clip: &viewport.clip,
                        size: viewport.size.into(),
                        profile,
                    };
                    resolved.plugin.code.provide(&Request { view, share })
                })
            };
            let source = stock.source()?;
            Some(Demand {
                viewport: name,
                wanted: viewport.strategy.as_deref(),
                provide: provider(source),
                upcoming: stock.upcoming().map(provider),
                pin: setup.scene.volumes[&resolved.volume].pin.then_some(source.id),
            })
        });
        self.planner.rebuild(&demands.collect::<Vec<_>>(), &profile, setup.scene.device.eviction);
    }
}
