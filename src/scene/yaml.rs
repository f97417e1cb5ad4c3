//! YAML text to a tree of values, with the line on which each key stands.

use std::collections::HashMap;
use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;
use serde_saphyr::{Spanned, UserMessageFormatter};

/// The line, from 1, of each dotted key.
pub type Lines = HashMap<String, u64>;

/// Joins two parts of a dotted key, either of which may be empty.
pub fn join(parent: &str, child: &str) -> String {
    let dot = if parent.is_empty() || child.is_empty() { "" } else { "." };
    format!("{parent}{dot}{child}")
}

/// Parses one YAML document. A failure gives its line, if known, and its cause.
pub fn parse(text: &str) -> Result<(Value, Lines), (Option<u64>, String)> {
    let options = serde_saphyr::options! { strict_booleans: true, with_snippet: false };
    let node: Node = serde_saphyr::from_str_with_options(text, options).map_err(|error| {
        (error.location().map(|at| at.line()), error.render_with_formatter(&UserMessageFormatter))
    })?;
    let mut lines = Lines::new();
    Ok((node.into_value("", &mut lines), lines))
}

enum Node {
    Scalar(Value),
    List(Vec<Spanned<Node>>),
    Map(Vec<(Spanned<String>, Node)>),
}

impl Node {
    fn into_value(self, key: &str, lines: &mut Lines) -> Value {
        let mut child = |name: &str, line: u64, node: Node| {
            let key = join(key, name);
            let value = node.into_value(&key, lines);
            lines.insert(key, line);
            value
        };
        match self {
            Self::Scalar(value) => value,
            Self::List(items) => (items.into_iter().enumerate())
                .map(|(index, item)| child(&index.to_string(), item.referenced.line(), item.value))
                .collect(),
            Self::Map(entries) => (entries.into_iter())
                .map(|(name, node)| (name.value.clone(), child(&name.value, name.referenced.line(), node)))
                .collect(),
        }
    }
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NodeVisitor)
    }
}

struct NodeVisitor;

macro_rules! visit_scalars {
    ($($method:ident $type:ty),*) => {
        $(fn $method<E>(self, value: $type) -> Result<Node, E> { Ok(Node::Scalar(value.into())) })*
    };
}

impl<'de> Visitor<'de> for NodeVisitor {
    type Value = Node;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a number, text, list or map")
    }

    visit_scalars!(visit_bool bool, visit_i64 i64, visit_u64 u64, visit_f64 f64, visit_str &str);

    fn visit_unit<E>(self) -> Result<Node, E> {
        Ok(Node::Scalar(Value::Null))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Node, A::Error> {
        std::iter::from_fn(|| list.next_element().transpose()).collect::<Result<_, _>>().map(Node::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Node, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect::<Result<_, _>>().map(Node::Map)
    }
}
