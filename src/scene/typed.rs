//! A tree of values as a Rust type, with failures in the words of the file.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_path_to_error::Segment;

use super::Flaw;
use super::dotted::join;
use crate::suggest;

/// Reads the value that stands under `key`. A flaw names the key within it that is wrong.
pub fn read_value<T: DeserializeOwned>(key: &str, value: &Value) -> Result<T, Flaw> {
    serde_path_to_error::deserialize(value).map_err(|error| {
        let key = error.path().iter().fold(key.to_owned(), |key, segment| match segment {
            Segment::Seq { index } => join(&key, &index.to_string()),
            Segment::Map { key: name } => join(&key, name),
            Segment::Enum { .. } | Segment::Unknown => key,
        });
        (key, in_plain_words(&error.inner().to_string()))
    })
}

/// Reads a section, which is null once all its lines have been commented out.
pub fn or_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    section: D,
) -> Result<T, D::Error> {
    Option::deserialize(section).map(Option::unwrap_or_default)
}

/// Serde speaks of fields, variants and Rust types; users wrote keys, words and numbers.
pub(crate) fn in_plain_words(message: &str) -> String {
    let quoted: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
    for (serde_term, term) in [("unknown field", "unknown key"), ("unknown variant", "unknown value")] {
        if let (true, [unknown, known @ ..]) = (message.starts_with(serde_term), quoted.as_slice()) {
            return format!("{term} `{unknown}`; {}", suggest(unknown, known));
        }
    }
    let Some((found, expected)) = message.rsplit_once(", expected ") else {
        return message.replace("missing field", "missing key");
    };
    // What was found quotes the user's own text.
    let expected = match expected {
        "u32" | "u64" | "usize" => "a whole number",
        "f32" | "f64" => "a number",
        "a sequence" => "a list",
        _ if expected.starts_with("struct") => "keys with values",
        _ if expected.starts_with("a sequence of 3") => "three numbers",
        other => other,
    };
    format!("{found}, expected {expected}")
}
