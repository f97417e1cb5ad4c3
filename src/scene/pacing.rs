//! What a scene says about holding a frame time.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use super::{Flaw, Milliseconds};

/// How a viewport holds its frame time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Pacing {
    /// The controller's name.
    pub controller: String,
    /// The GPU time to hold. Without it, 16 ms on a hardware GPU and 100 ms on a software driver.
    #[schemars(with = "Option<Milliseconds>")]
    pub target: Option<Target>,
    /// What the controller may change.
    pub adapt: Adapt,
    /// The predictor that the controller steers by, in place of its own.
    pub predictor: Option<String>,
    /// Predictors that forecast the same frames without steering.
    pub watch: Vec<String>,
    /// How the picture is divided among several devices.
    pub balance: Balance,
    /// Whether each of several devices colours its part.
    pub tint: bool,
}

impl Default for Pacing {
    fn default() -> Self {
        let (target, predictor, watch, balance, tint) = Default::default();
        Self { controller: "fixed".into(), target, adapt: Adapt::Both, predictor, watch, balance, tint }
    }
}

impl Pacing {
    pub(super) fn check(&self) -> Result<(), Flaw> {
        let mut seen = HashSet::new();
        let repeated = self.watch.iter().find(|name| !seen.insert(*name));
        repeated.map_or(Ok(()), |name| Err(("watch".into(), format!("`{name}` is listed twice"))))
    }

    /// The GPU time to hold if the target is a time, and otherwise the default one.
    pub fn target_ms(&self, on_software: bool) -> f64 {
        match self.target {
            Some(Target::Time(time)) => time.0,
            _ if on_software => 100.0,
            _ => 16.0,
        }
    }
}

/// A GPU time to hold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    /// Such as `16 ms`.
    Time(Milliseconds),
    /// A share of the time that the viewport's first frames take at full quality, such as `50%`.
    Share(f64),
}

impl<'de> Deserialize<'de> for Target {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = Value::deserialize(deserializer)?;
        let Some(percent) = value.as_str().and_then(|text| text.strip_suffix('%')) else {
            return Milliseconds::deserialize(value).map(Self::Time).map_err(D::Error::custom);
        };
        let share = percent.trim().parse().ok().filter(|percent: &f64| percent.is_finite() && *percent > 0.0);
        share
            .map(|percent| Self::Share(percent / 100.0))
            .ok_or_else(|| D::Error::custom(format!("{value} is no share above 0; write it like 50%")))
    }
}

impl Serialize for Target {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Time(time) => time.serialize(serializer),
            // Single precision hides the rounding that would turn 7% into 7.000000000000001%.
            Self::Share(share) => format!("{}%", (share * 100.0) as f32).serialize(serializer),
        }
    }
}

/// What a controller may change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Adapt {
    /// The distance between samples.
    Step,
    /// The number of pixels.
    Scale,
    /// Both.
    Both,
}

/// How a picture is divided among several devices.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Balance {
    /// By the predicted cost of its tiles and the learned speed of each device.
    #[default]
    Predicted,
    /// Into equal areas.
    Static,
}
