//! A render type's parameters: how they are declared, and a viewport's checked values.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Flaw;
use crate::suggest;

/// The declaration of one parameter. Its scene key, check, widget and shader input follow from it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Param {
    /// What kind of value it takes.
    #[serde(rename = "type")]
    pub kind: ParamKind,
    /// Its value where a scene gives none. Only a `value` parameter may leave it to the data.
    #[serde(default)]
    pub default: Value,
    /// The default as it was declared, where a type that extends the declaring one has replaced it.
    #[serde(skip)]
    replaced_default: Option<Value>,
    /// The lowest number allowed.
    pub min: Option<f64>,
    /// The highest number allowed.
    pub max: Option<f64>,
    /// The words that a `choice` allows.
    #[serde(default)]
    pub options: Vec<String>,
    /// One line for users.
    #[serde(default)]
    pub help: String,
    /// What the shader has defined while the value is not the declared default.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub defines: Vec<String>,
    /// How the quality record lists a value that is not the declared default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub record: Option<Record>,
}

/// What a parameter does to a picture's quality.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Record {
    /// It samples in another way.
    Method,
    /// It gives up accuracy, so the verdict is `reduced`.
    Loss,
}

/// The kinds of parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ParamKind {
    /// `true` or `false`.
    Bool,
    /// A whole number.
    Integer,
    /// Any number.
    Number,
    /// A number in the data's physical units; by default the one that best parts matter from background.
    Value,
    /// Red, green and blue.
    Color,
    /// Three numbers.
    Vector,
    /// One of several words.
    Choice,
    /// Any text.
    Text,
    /// Any YAML, such as a list or a table, which the type reads and checks while it stages.
    Data,
}

impl Param {
    /// Gives it another default. Its `defines` and `record` still go by the declared one.
    pub fn replace_default(&mut self, value: Value) {
        let earlier = std::mem::replace(&mut self.default, value);
        self.replaced_default.get_or_insert(earlier);
    }

    /// The value at which it defines and records nothing.
    pub fn declared_default(&self) -> &Value {
        self.replaced_default.as_ref().unwrap_or(&self.default)
    }

    /// Whether a value is the declared default, however its numbers are written.
    pub fn is_declared_default(&self, value: &Value) -> bool {
        fn equal(a: &Value, b: &Value) -> bool {
            match (a, b) {
                (Value::Array(a), Value::Array(b)) => {
                    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| equal(a, b))
                }
                (Value::Number(a), Value::Number(b)) => a.as_f64() == b.as_f64(),
                _ => a == b,
            }
        }
        equal(value, self.declared_default())
    }

    /// Says what is wrong with a value, if anything.
    pub fn check(&self, value: &Value) -> Result<(), String> {
        let numbers: Option<Vec<f64>> =
            value.as_array().and_then(|items| items.iter().map(Value::as_f64).collect());
        let triple = numbers.filter(|numbers| numbers.len() == 3);
        let (fits, expected) = match self.kind {
            ParamKind::Bool => (value.is_boolean(), "true or false"),
            ParamKind::Integer => (
                value.as_i64().is_some_and(|n| i32::try_from(n).is_ok()),
                "a whole number of at most 31 bits",
            ),
            ParamKind::Text => (value.is_string(), "text"),
            ParamKind::Data => return Ok(()),
            ParamKind::Number => (value.is_number(), "a number"),
            ParamKind::Value => (value.is_number() || value.is_null(), "a number"),
            ParamKind::Vector => (triple.is_some(), "three numbers"),
            ParamKind::Color => (
                triple.is_some_and(|rgb| rgb.iter().all(|c| (0.0..=1.0).contains(c))),
                "red, green and blue from 0 to 1",
            ),
            ParamKind::Choice => {
                let word = value.as_str().map_or_else(|| value.to_string(), Into::into);
                let known = value.is_string() && self.options.contains(&word);
                return known
                    .then_some(())
                    .ok_or_else(|| format!("unknown value `{word}`; {}", suggest(&word, &self.options)));
            }
        };
        let default =
            if self.default.is_null() { String::new() } else { format!("; the default is {}", self.default) };
        match (value.as_f64(), self.min, self.max) {
            _ if !fits => Err(format!("expected {expected}, not {value}")),
            (Some(number), Some(min), _) if number < min => {
                Err(format!("it must be at least {min}, not {value}{default}"))
            }
            (Some(number), _, Some(max)) if number > max => {
                Err(format!("it must be at most {max}, not {value}{default}"))
            }
            _ => Ok(()),
        }
    }
}

/// A value for every declared parameter, in the order declared.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Params(IndexMap<String, Value>);

impl Params {
    /// Checks what a scene states and adds the defaults.
    pub fn resolve(
        declared: &IndexMap<String, Param>,
        stated: &IndexMap<String, Value>,
    ) -> Result<Self, Flaw> {
        if let Some(name) = stated.keys().find(|name| !declared.contains_key(*name)) {
            return Err((name.clone(), format!("unknown parameter; {}", suggest(name, declared.keys()))));
        }
        let values = declared.iter().map(|(name, param)| {
            let value = stated.get(name).unwrap_or(&param.default);
            param.check(value).map(|()| (name.clone(), value.clone())).map_err(|cause| (name.clone(), cause))
        });
        values.collect::<Result<_, _>>().map(Self)
    }

    /// The same values, with `data_value` for those that are left to the data.
    pub fn completed(mut self, data_value: impl Fn() -> f64) -> Self {
        self.0.values_mut().filter(|value| value.is_null()).for_each(|value| *value = data_value().into());
        self
    }

    /// A parameter's value; null if it is not declared.
    pub fn get(&self, name: &str) -> &Value {
        self.0.get(name).unwrap_or(&Value::Null)
    }

    /// Whether a `bool` parameter is declared and on.
    pub fn is_on(&self, name: &str) -> bool {
        self.get(name) == true
    }

    /// A numeric parameter, if it is declared.
    pub fn number(&self, name: &str) -> Option<f64> {
        self.get(name).as_f64()
    }

    /// Every name and value.
    pub fn iter(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.0.iter()
    }
}
