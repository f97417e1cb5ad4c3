//! Strategies and sets as a script builds and reads them.

use std::sync::Arc;

use rhai::{Dynamic, Engine, ImmutableString};

use super::Answer;
use super::engine::MAX_LIST_ITEMS;
use super::values::{dims_to_script, ensure, read, to_int};
use crate::plugin::block_ranges;
use crate::strategy::{Role, SetSpec, Strategy};
use crate::suggest;

type Set = Arc<SetSpec>;

const ROLES: [(&str, Role); 3] =
    [("base", Role::Base), ("refinement", Role::Refinement), ("guide", Role::Guide)];

fn bind(mut strategy: Strategy, name: &str, role: &str, set: Set) -> Answer<Strategy> {
    let unknown = || format!("unknown role `{role}`; {}", suggest(role, ROLES.map(|(name, _)| name)));
    let (_, role) = ROLES.into_iter().find(|(known, _)| *known == role).ok_or_else(unknown)?;
    strategy.bindings.retain(|binding| binding.name != name);
    Ok(strategy.bind(name, role, set))
}

fn bound(strategy: Strategy, name: &str) -> Dynamic {
    let binding = strategy.bindings.into_iter().find(|binding| binding.name == name);
    binding.map_or(Dynamic::UNIT, |binding| Dynamic::from(binding.set))
}

fn define(mut strategy: Strategy, name: &str, value: i64) -> Answer<Strategy> {
    strategy.defines.insert(name.into(), read(name, value)?);
    Ok(strategy)
}

fn set_step_factor(strategy: &mut Strategy, factor: Dynamic) -> Answer<()> {
    strategy.step_factor = read("step_factor", factor)?;
    ensure((0.125..=1000.0).contains(&strategy.step_factor), || "step_factor must be 0.125 to 1000".into())
}

fn set_feedback_words(strategy: &mut Strategy, words: i64) -> Answer<()> {
    strategy.feedback_words = read("feedback_words", words)?;
    ensure(strategy.feedback_words as usize <= MAX_LIST_ITEMS, || {
        format!("feedback_words must be at most {MAX_LIST_ITEMS}")
    })
}

pub fn register(engine: &mut Engine) {
    engine
        .register_type_with_name::<Set>("Set")
        .register_get("name", |set: &mut Set| set.name.clone())
        .register_get("dims", |set: &mut Set| dims_to_script(set.dims))
        .register_get("bytes", |set: &mut Set| to_int(set.bytes()))
        .register_fn("block_ranges", |voxels: Set| Arc::new(block_ranges(&voxels)));
    engine
        .register_type_with_name::<Strategy>("Strategy")
        .register_fn("strategy", |name: &str| Strategy::new(name))
        .register_fn("bind", bind)
        .register_fn("bound", bound)
        .register_fn("define", define)
        .register_fn("define", |strategy: Strategy, name: &str| strategy.define(name))
        .register_get("bytes", |strategy: &mut Strategy| to_int(SetSpec::total_bytes(strategy.sets())))
        .register_get("name", |strategy: &mut Strategy| strategy.name.clone())
        .register_set("name", |strategy: &mut Strategy, name: ImmutableString| strategy.name = name.into())
        .register_get("on_request", |strategy: &mut Strategy| strategy.on_request)
        .register_set("on_request", |strategy: &mut Strategy, on: bool| strategy.on_request = on)
        .register_get("forecast", |strategy: &mut Strategy| strategy.forecast)
        .register_set("forecast", |strategy: &mut Strategy, on: bool| strategy.forecast = on)
        .register_get("step_factor", |strategy: &mut Strategy| strategy.step_factor)
        .register_set("step_factor", set_step_factor)
        .register_set("feedback_words", set_feedback_words);
}
