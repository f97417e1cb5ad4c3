//! Reads the plug-in folders again while a scene is open.

use serde_json::Value;

use super::viewport::ViewportState;
use super::{Session, Setup};
use crate::Result;
use crate::plugin::Registry;
use crate::scene::Document;
use crate::strategy::{Event, EventKind};

/// A value that a scene states, and that its type's manifest has ceased to accept.
#[derive(Clone, PartialEq)]
pub(super) struct SetAside {
    viewport: String,
    render_type: String,
    param: String,
    value: Value,
}

impl SetAside {
    fn key(&self) -> String {
        format!("viewports.{}.params.{}", self.viewport, self.param)
    }
}

impl Session {
    /// Reads the shaders, manifests and scripts again. What is broken keeps its last working version
    /// and is listed among the problems. A value that a manifest no longer accepts is set aside until it does.
    pub fn reload_plugins(&mut self) {
        self.reload_problem = self.try_reload().err();
    }

    fn try_reload(&mut self) -> Result<()> {
        let registry = Registry::load(&self.options.locations)?;
        let (document, set_aside) = self.accepted_by(&registry)?;
        let setup = Setup::resolve(Some(&self.setup), document, &registry)?;

        let changed = registry.changes_from(&self.registry);
        if !changed.is_empty() {
            self.devices.iter_mut().for_each(|device| device.shaders.reload(registry.shaders().clone()));
            self.viewports.values_mut().for_each(ViewportState::invalidate);
            self.rebuild_reasons.insert("reloaded");
        }
        // A driver holds the script from which it was made.
        for (name, resolved) in &setup.viewports {
            let plan =
                self.planner.plan_mut(name).filter(|_| changed.contains(&resolved.plugin.script_path()));
            plan.into_iter().flat_map(|plan| &mut plan.held).for_each(|held| held.driver = None);
        }
        let news = set_aside.iter().filter(|value| !self.set_aside.contains(value));
        let news = news.map(|value| format!("{} is set aside: the manifest does not accept it", value.key()));
        for reason in changed.into_iter().chain(news) {
            self.planner.ledger.note(Event::new(EventKind::Reload, "", reason));
        }
        (self.setup, self.registry, self.set_aside) = (setup, registry, set_aside);
        Ok(())
    }

    /// The scene with those parameter values that a registry's manifests accept, and the other values.
    fn accepted_by(&self, registry: &Registry) -> Result<(Document, Vec<SetAside>)> {
        let (mut document, mut refused) = (self.setup.document.clone(), Vec::new());
        for (name, viewport) in &self.setup.scene.viewports {
            let Ok(plugin) = registry.get(&viewport.render_type) else { continue };
            let stated = viewport.params.iter().map(|(param, value)| SetAside {
                viewport: name.clone(),
                render_type: plugin.name.clone(),
                param: param.clone(),
                value: value.clone(),
            });
            let is_stated = |value: &SetAside| viewport.params.contains_key(&value.param);
            let earlier = self.set_aside.iter().filter(|value| {
                value.viewport == *name && value.render_type == plugin.name && !is_stated(value)
            });
            for value in stated.chain(earlier.cloned()) {
                let declared = plugin.manifest.params.get(&value.param);
                if declared.is_none_or(|param| param.check(&value.value).is_err()) {
                    document.set(&value.key(), Value::Null, None)?;
                    refused.push(value);
                } else if !is_stated(&value) {
                    document.set(&value.key(), value.value, None)?;
                }
            }
        }
        Ok((document, refused))
    }
}
