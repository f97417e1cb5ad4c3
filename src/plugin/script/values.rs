//! Values on their way into and out of a script.

use glam::UVec3;
use rhai::{Array, Dynamic, Map};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::Answer;
use crate::scene::in_plain_words;

/// Longer than any device allows, and short enough for sizes not to overflow.
const MAX_EDGE: u32 = 1 << 20;

pub fn to_script(value: &Value) -> Dynamic {
    match value {
        Value::Null => Dynamic::UNIT,
        Value::Bool(on) => (*on).into(),
        Value::Number(number) => {
            number.as_i64().map_or_else(|| number.as_f64().unwrap_or_default().into(), Dynamic::from_int)
        }
        Value::String(text) => text.into(),
        Value::Array(items) => Dynamic::from_array(items.iter().map(to_script).collect()),
        Value::Object(fields) => to_map(fields).into(),
    }
}

pub fn to_map<'a>(fields: impl IntoIterator<Item = (&'a String, &'a Value)>) -> Map {
    fields.into_iter().map(|(name, value)| (name.as_str().into(), to_script(value))).collect()
}

/// Scripts count in signed integers.
pub fn to_int(count: u64) -> i64 {
    count.try_into().unwrap_or(i64::MAX)
}

fn to_json(value: &Dynamic) -> Value {
    if let Some(items) = value.read_lock::<Array>() {
        return items.iter().map(to_json).collect();
    }
    if let Some(fields) = value.read_lock::<Map>() {
        return fields.iter().map(|(name, value)| (name.to_string(), to_json(value))).collect();
    }
    let scalar = (value.as_bool().map(Value::from))
        .or_else(|_| value.as_int().map(Value::from))
        // JSON has no infinity, which ends an open interval.
        .or_else(|_| value.as_float().map(|number| number.clamp(f64::MIN, f64::MAX).into()))
        .or_else(|_| value.as_unit().map(Value::from));
    scalar.unwrap_or_else(|_| value.to_string().into())
}

/// Reads plain data as its YAML would be read. `what` names it in the message.
pub fn read<T: DeserializeOwned>(what: &str, value: impl Into<Dynamic>) -> Answer<T> {
    serde_json::from_value(to_json(&value.into()))
        .map_err(|cause| format!("{what}: {}", in_plain_words(&cause.to_string())).into())
}

pub fn read_dims(dims: Array) -> Answer<UVec3> {
    let dims = UVec3::from_array(read("the size", dims)?);
    ensure(dims.min_element() > 0 && dims.max_element() <= MAX_EDGE, || {
        format!("the size must be 1 to {MAX_EDGE} on each axis, not {dims}")
    })?;
    Ok(dims)
}

pub fn dims_to_script(dims: UVec3) -> Array {
    dims.to_array().map(|edge| Dynamic::from_int(edge.into())).into()
}

/// One of the host's own values, or an error that says what was `expected`.
pub fn cast<T: Clone + Send + Sync + 'static>(value: Dynamic, expected: &str) -> Answer<T> {
    let found = super::ENGINE.map_type_name(value.type_name());
    value.try_cast().ok_or_else(|| format!("expected {expected}, not a value of type {found}").into())
}

pub fn ensure(sound: bool, cause: impl FnOnce() -> String) -> Answer<()> {
    if sound { Ok(()) } else { Err(cause().into()) }
}
