//! The controllers and predictors that scenes can name.

use indexmap::IndexMap;

use super::{Controller, Predictor, controllers, krls, predictors};
use crate::scene::{Flaw, Pacing};
use crate::suggest;

/// The name of the host's own forecast, which fits time to the work that the shader counts.
pub const COUNTED: &str = "counted";

/// Constructors by name. Insert one to add a part or to replace a built-in one.
#[derive(Clone)]
pub struct Parts {
    /// What `pacing.controller` may name.
    pub controllers: IndexMap<String, fn() -> Box<dyn Controller>>,
    /// What `pacing.predictor` and `pacing.watch` may name, beside [`COUNTED`].
    pub predictors: IndexMap<String, fn() -> Box<dyn Predictor>>,
}

impl Default for Parts {
    fn default() -> Self {
        let mut parts = Self { controllers: IndexMap::new(), predictors: IndexMap::new() };
        parts.add_controller::<controllers::Fixed>("fixed");
        parts.add_controller::<controllers::LastFrame>("last-frame");
        parts.add_controller::<controllers::TwoPass>("two-pass");
        parts.add_controller::<krls::Search>("krls");
        parts.add_controller::<controllers::Predictive>("predictive");
        parts.add_predictor::<predictors::LastFrame>("last-frame");
        parts.add_predictor::<krls::Hybrid>("krls");
        parts
    }
}

impl Parts {
    /// Adds or replaces a controller.
    pub fn add_controller<C: Controller + Default + 'static>(&mut self, name: &str) {
        self.controllers.insert(name.into(), || Box::new(C::default()));
    }

    /// Adds or replaces a predictor.
    pub fn add_predictor<P: Predictor + Default + 'static>(&mut self, name: &str) {
        self.predictors.insert(name.into(), || Box::new(P::default()));
    }

    /// Every predictor's name.
    pub fn predictor_names(&self) -> impl Iterator<Item = &str> {
        [COUNTED].into_iter().chain(self.predictors.keys().map(String::as_str))
    }

    /// Checks the names in a viewport's `pacing`.
    pub fn check(&self, pacing: &Pacing) -> Result<(), Flaw> {
        let name = &pacing.controller;
        if !self.controllers.contains_key(name) {
            return Err((
                "controller".into(),
                format!("unknown controller `{name}`; {}", suggest(name, self.controllers.keys())),
            ));
        }
        let named = pacing
            .predictor
            .iter()
            .map(|name| ("predictor", name))
            .chain(pacing.watch.iter().map(|name| ("watch", name)));
        match named.into_iter().find(|(_, name)| self.predictor_names().all(|known| known != *name)) {
            Some((key, name)) => Err((
                key.into(),
                format!("unknown predictor `{name}`; {}", suggest(name, self.predictor_names())),
            )),
            None => Ok(()),
        }
    }
}
