//! Values as YAML that a person would write: on one line where they fit, and in blocks where they do not.

use serde_json::Value;

use super::yaml;

const WIDTH: usize = 110;

/// A value as a document of its own.
pub fn to_yaml(value: &Value) -> String {
    block(value, 0).unwrap_or_else(|| flow(value)) + "\n"
}

/// A value on one line.
pub fn flow(value: &Value) -> String {
    let listed = |parts: Vec<String>| parts.join(", ");
    match value {
        Value::Array(items) => format!("[{}]", listed(items.iter().map(flow).collect())),
        Value::Object(map) => {
            let entry = |(name, value): (&String, &Value)| format!("{}: {}", key(name), flow(value));
            format!("{{{}}}", listed(map.iter().map(entry).collect()))
        }
        Value::String(text) if is_plain(text) => text.clone(),
        Value::String(text) => quoted(text),
        scalar => scalar.to_string(),
    }
}

fn is_plain(text: &str) -> bool {
    let is_harmless = |c: char| c.is_alphanumeric() || " _-./+%".contains(c);
    text.chars().all(is_harmless)
        && !text.ends_with(" -")
        && yaml::parse(&format!("[{text}]")).is_ok_and(|(read, _)| read[0] == text)
}

fn quoted(text: &str) -> String {
    let escaped = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if c.is_control() || "\u{2028}\u{2029}\u{feff}\u{fffe}\u{ffff}".contains(c) => {
            format!("\\u{:04x}", c as u32)
        }
        _ => c.into(),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}

pub fn key(name: &str) -> String {
    let is_number = name.parse::<u32>().is_ok_and(|number| number.to_string() == name);
    if is_number || is_plain(name) { name.into() } else { quoted(name) }
}

/// `name: value` for a map whose keys stand in this column, without the first line's indentation.
pub fn entry(name: &str, value: &Value, column: usize) -> String {
    format!("{}{}", key(name), after_key(name, value, column))
}

/// The same from the colon on.
pub fn after_key(name: &str, value: &Value, column: usize) -> String {
    let line = flow(value);
    let has_maps = value.as_object().is_some_and(|map| map.values().any(Value::is_object));
    match block(value, column + 2).filter(|_| has_maps || column + name.len() + line.len() + 2 > WIDTH) {
        Some(lines) => format!(":\n{:1$}{lines}", "", column + 2),
        None => format!(": {line}"),
    }
}

/// A line for each child, if there are any. The first is not indented.
fn block(value: &Value, column: usize) -> Option<String> {
    let item = |item: &Value| {
        let line = flow(item);
        format!("- {}", block(item, column + 2).filter(|_| column + line.len() + 2 > WIDTH).unwrap_or(line))
    };
    let lines: Vec<_> = match value {
        Value::Array(items) => items.iter().map(item).collect(),
        Value::Object(map) => map.iter().map(|(name, value)| entry(name, value, column)).collect(),
        _ => Vec::new(),
    };
    (!lines.is_empty()).then(|| lines.join(&format!("\n{:column$}", "")))
}
