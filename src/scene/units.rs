//! Sizes and times, as people write them.

use std::fmt;

use schemars::JsonSchema;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

/// A size: a number of bytes, or text such as `512 MiB`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[schemars(extend("type" = ["integer", "string"]))]
pub struct Bytes(pub u64);

/// A positive time: a number of milliseconds, or text such as `16 ms`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[schemars(extend("type" = ["number", "string"]))]
pub struct Milliseconds(pub f64);

fn as_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    Ok(match Value::deserialize(deserializer)? {
        Value::String(text) => text,
        other => other.to_string(),
    })
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = as_text(deserializer)?;
        let size = text.parse::<bytesize::ByteSize>().map(|size| Self(size.0));
        size.map_err(|_| D::Error::custom(format!("`{text}` is no size; write it like 512 MiB")))
    }
}

impl fmt::Display for Bytes {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        bytesize::ByteSize(self.0).display().iec().fmt(formatter)
    }
}

impl<'de> Deserialize<'de> for Milliseconds {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = as_text(deserializer)?;
        let (number, factor) = [("ms", 1.0), ("us", 1e-3), ("µs", 1e-3), ("s", 1e3)]
            .iter()
            .find_map(|(unit, factor)| Some((text.strip_suffix(unit)?, *factor)))
            .unwrap_or((&text, 1.0));
        let time = number.trim().parse().ok().map(|number: f64| Self(number * factor));
        time.filter(|time| time.0.is_finite() && time.0 > 0.0)
            .ok_or_else(|| D::Error::custom(format!("`{text}` is no time above 0; write it like 16 ms")))
    }
}
