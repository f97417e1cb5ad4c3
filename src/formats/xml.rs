//! Small XML documents.

use std::str::FromStr;

use anyhow::{Context, Result};
use roxmltree::Node;

use super::text::number;

/// The elements of one name at any depth below a node.
pub fn elements<'a, 'text>(node: Node<'a, 'text>, name: &'a str) -> impl Iterator<Item = Node<'a, 'text>> {
    node.descendants().filter(move |node| node.tag_name().name() == name)
}

/// A numeric attribute that may be absent.
pub fn optional<T: FromStr>(node: Node, name: &str) -> Result<Option<T>> {
    node.attribute(name).map(number).transpose().with_context(|| format!("in `{name}`"))
}

/// A numeric attribute.
pub fn required<T: FromStr>(node: Node, name: &str) -> Result<T> {
    optional(node, name)?.with_context(|| format!("`{}` has no `{name}`", node.tag_name().name()))
}
