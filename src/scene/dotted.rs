//! Dotted keys, such as `viewports.main.size.0`, and what they name in a tree of values.

use serde_json::{Map, Value};

use crate::suggest;

/// Joins two parts of a dotted key, either of which may be empty.
pub fn join(parent: &str, child: &str) -> String {
    let dot = if parent.is_empty() || child.is_empty() { "" } else { "." };
    format!("{parent}{dot}{child}")
}

/// What follows `parent` in a dotted key, if the key is that or lies below it.
pub fn within<'a>(key: &'a str, parent: &str) -> Option<&'a str> {
    key.strip_prefix(parent)
        .and_then(|rest| if rest.is_empty() { Some(rest) } else { rest.strip_prefix('.') })
}

/// The dotted keys to set, and their values, so that what stands under `key` turns from `old` into `new`.
pub fn changes(key: &str, old: &Value, new: &Value) -> Vec<(String, Value)> {
    let none = Map::new();
    let old_map = old.as_object().or(key.is_empty().then_some(&none));
    match old_map.zip(new.as_object()) {
        _ if old == new => Vec::new(),
        // A name with a dot cannot be told from two names.
        Some((before, after)) if !after.keys().any(|name| name.contains('.')) => {
            let names = before.keys().filter(|name| !after.contains_key(*name)).chain(after.keys());
            names.flat_map(|name| changes(&join(key, name), &old[name], &new[name])).collect()
        }
        _ => vec![(key.into(), new.clone())],
    }
}

/// Splits off the name of a child. A name may itself hold dots, so an existing one wins over the first dot.
fn split_first<'a>(node: &Value, key: &'a str) -> (&'a str, Option<&'a str>) {
    let ends = || key.match_indices('.').map(|(dot, _)| dot).chain([key.len()]);
    let end = ends().rfind(|&end| node.get(&key[..end]).is_some()).or(ends().next()).unwrap_or(key.len());
    (&key[..end], key.get(end + 1..))
}

pub fn value_below<'a>(node: &'a Value, key: &str) -> &'a Value {
    let (name, rest) = split_first(node, key);
    let child = name.parse().ok().and_then(|index: usize| node.get(index)).unwrap_or(&node[name]);
    rest.map_or(child, |rest| value_below(child, rest))
}

pub fn set_below(node: &mut Value, parent: &str, key: &str, value: Value) -> Result<(), String> {
    if node.is_null() {
        *node = Map::new().into();
    }
    let (name, rest) = split_first(node, key);
    let child = match node {
        Value::Object(map) if rest.is_none() && value.is_null() => {
            map.shift_remove(name);
            return Ok(());
        }
        // A mistyped name would otherwise add a viewport and leave the intended one as it was.
        Value::Object(map) if parent == "viewports" && rest.is_some() && !map.contains_key(name) => {
            return Err(format!("there is no viewport `{name}`; {}", suggest(name, map.keys())));
        }
        Value::Object(map) => map.entry(name).or_insert(Value::Null),
        Value::Array(items) => {
            let count = items.len();
            (name.parse().ok().and_then(|index: usize| items.get_mut(index))).ok_or_else(|| {
                format!("`{parent}` is a list of {count}, counted from 0, and has no `{name}`")
            })?
        }
        _ => return Err(format!("`{parent}` is a single value and has no `{name}`")),
    };
    match rest {
        Some(rest) => set_below(child, &join(parent, name), rest, value)?,
        None => *child = value,
    }
    Ok(())
}
