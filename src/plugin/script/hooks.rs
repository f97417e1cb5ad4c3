//! A script as a render type. The default stands in for a hook that is missing or stopped.

use std::collections::HashSet;
use std::sync::Arc;

use rhai::{Array, Dynamic, Map};

use super::request::OwnedRequest;
use super::values::{cast, dims_to_script, ensure, to_map};
use super::{Answer, Script};
use crate::plugin::grids::Defaults;
use crate::plugin::{Candidate, FrameRecord, RenderType, Request};
use crate::strategy::Strategy;
use crate::suggest;

pub struct Scripted(pub(in crate::plugin) Arc<Script>);

impl RenderType for Scripted {
    fn provide(&self, request: &Request) -> Vec<Strategy> {
        let call = || {
            let request = OwnedRequest::new(request, &self.0);
            self.0.call("provide", &mut Dynamic::default(), (request,), read_offers).ok()
        };
        self.0.runs("provide").then(call).flatten().unwrap_or_else(|| Defaults.provide(request))
    }

    fn select(&self, ready: &[Candidate], frame: &FrameRecord) -> Option<usize> {
        let default = Defaults.select(ready, frame);
        if ready.is_empty() || !self.0.runs("select") {
            return default;
        }
        let arguments = (ready.iter().map(describe).collect::<Array>(), to_map(frame.iter()));
        let read = |choice| read_choice(choice, ready, default);
        self.0.call("select", &mut Dynamic::default(), arguments, read).unwrap_or(default)
    }
}

fn read_offers(offers: Dynamic) -> Answer<Vec<Strategy>> {
    let offers: Array = cast(offers, "a list of strategies as the result")?;
    let offers = offers.into_iter().map(|offer| cast(offer, "only strategies in the result"));
    let offers: Vec<Strategy> = offers.collect::<Answer<_>>()?;
    ensure(offers.iter().any(|offer| !offer.on_request), || "it offers no strategy to draw with".into())?;
    let mut names = HashSet::new();
    for Strategy { name, .. } in &offers {
        ensure(names.insert(name), || format!("it offers two strategies named `{name}`"))?;
    }
    Ok(offers)
}

fn describe(Candidate { strategy, quality, predicted_ms }: &Candidate) -> Dynamic {
    let fields: [(&str, Dynamic); 6] = [
        ("name", strategy.name.as_str().into()),
        ("step_factor", strategy.step_factor.into()),
        ("dims", strategy.base().map_or(Dynamic::UNIT, |base| dims_to_script(base.dims).into())),
        ("predicted_ms", predicted_ms.map_or(Dynamic::UNIT, Dynamic::from_float)),
        ("missing", quality.as_ref().map_or(0.0, |quality| quality.missing).into()),
        ("gaps", quality.as_ref().map_or(0.0, |quality| quality.gaps).into()),
    ];
    fields.into_iter().map(|(name, value)| (name.into(), value)).collect::<Map>().into()
}

fn read_choice(choice: Dynamic, ready: &[Candidate], default: Option<usize>) -> Answer<Option<usize>> {
    if choice.is_unit() {
        return Ok(default);
    }
    if choice.as_bool() == Ok(false) {
        return Ok(None);
    }
    if let Ok(index) = choice.as_int() {
        let last = ready.len() - 1;
        ensure((0..=last as i64).contains(&index), || {
            format!("it chose {index}, and 0 to {last} are ready")
        })?;
        return Ok(Some(index as usize));
    }
    let name: rhai::ImmutableString = cast(choice, "an index, a name or `false` as the result")?;
    let names = ready.iter().map(|candidate| candidate.strategy.name.as_str());
    let index = names.clone().position(|ready| ready == name.as_str());
    ensure(index.is_some(), || format!("`{name}` is not ready; {}", suggest(&name, names)))?;
    Ok(index)
}
