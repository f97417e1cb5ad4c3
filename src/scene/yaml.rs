//! YAML text to a tree of values, with the line on which each key stands.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;
use serde_saphyr::budget::BudgetBreach;
use serde_saphyr::granit_parser::ErrorKind;
use serde_saphyr::{Error, ExternalMessageSource, Spanned, UserMessageFormatter};

use super::dotted::within;

/// Keys and values, with aliases written out. A list or a map counts twice, for its start and its end.
const MAX_PARTS: usize = 1_000_000;
const MAX_DEPTH: usize = 64;
/// Of all keys and values, with aliases written out.
const MAX_TEXT_MIB: usize = 64;

/// Each child's name, its line from 1, and the same for its own children.
#[derive(Debug, Default)]
pub struct Lines(Vec<(String, u64, Lines)>);

impl Lines {
    /// The line of a dotted key, or else of the nearest key above it that is written.
    pub fn nearest(&self, key: &str) -> Option<u64> {
        let above = self.0.iter().filter_map(|(name, line, inner)| Some((within(key, name)?, line, inner)));
        let (rest, line, inner) = above.min_by_key(|(rest, ..)| rest.len())?;
        inner.nearest(rest).or(Some(*line))
    }
}

/// Parses one YAML document. A failure gives its line, if known, and its cause.
pub fn parse(text: &str) -> Result<(Value, Lines), (Option<u64>, String)> {
    let options = serde_saphyr::options! {
        strict_booleans: true,
        with_snippet: false,
        emit_comments: false,
        // The limit on parts bounds aliases too. The library's own would refuse one anchor in 100 events.
        budget: serde_saphyr::budget! {
            max_events: MAX_PARTS,
            max_depth: MAX_DEPTH,
            max_total_scalar_bytes: MAX_TEXT_MIB << 20,
            max_aliases: MAX_PARTS,
            max_anchors: MAX_PARTS,
            max_merge_keys: MAX_PARTS,
            enforce_alias_anchor_ratio: false,
        },
    };
    let node: Node = serde_saphyr::from_str_with_options(text, options)
        .map_err(|error| (error.location().map(|at| at.line()), explain(&error)))?;
    Ok(node.split())
}

fn explain(error: &Error) -> String {
    let too_deep = || format!("lists and maps are nested deeper than the limit of {MAX_DEPTH}");
    let too_large =
        |limit| format!("with its aliases written out, the YAML has more than the limit of {limit}");
    match error.original_error() {
        Error::Budget { breach: BudgetBreach::Depth { .. }, .. } => too_deep(),
        Error::ExternalMessage { source, .. } if matches!(&**source, ExternalMessageSource::Parser(cause) if *cause.kind() == ErrorKind::RecursionLimitExceeded) => {
            too_deep()
        }
        Error::Budget {
            breach: BudgetBreach::ScalarBytes { .. } | BudgetBreach::RecordedAnchorBytes { .. },
            ..
        } => too_large(format!("{MAX_TEXT_MIB} MiB of text")),
        Error::Budget { .. } | Error::AliasReplayLimitExceeded { .. } => {
            too_large(format!("{MAX_PARTS} parts"))
        }
        _ => error.render_with_formatter(&UserMessageFormatter),
    }
}

enum Node {
    Scalar(Value),
    List(Vec<Spanned<Node>>),
    Map(Vec<(Spanned<String>, Node)>),
}

impl Node {
    fn split(self) -> (Value, Lines) {
        let mut lines = Vec::new();
        let mut child = |name: String, line: u64, node: Node| {
            let (value, inner) = node.split();
            lines.push((name, line, inner));
            value
        };
        let value = match self {
            Self::Scalar(value) => value,
            Self::List(items) => (items.into_iter().enumerate())
                .map(|(index, item)| child(index.to_string(), item.referenced.line(), item.value))
                .collect(),
            Self::Map(entries) => (entries.into_iter())
                .map(|(name, node)| (name.value.clone(), child(name.value, name.referenced.line(), node)))
                .collect(),
        };
        (value, Lines(lines))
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
