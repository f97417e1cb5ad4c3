//! Changes YAML text to say something else, and leaves the rest as its author wrote it.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use serde_json::{Map, Value};
use serde_saphyr::granit_parser::{self, Event, Parser, Span, StructureStyle};

use super::{emit, yaml};

const DISPLACED: &str = "# Comments on lines that have since been rewritten:";

/// `text`, changed to say `wanted`. A comment that loses its place goes to the end, with its line.
pub fn patched(text: &str, wanted: &Value) -> String {
    let (mark, text) = text.split_at(if text.starts_with('\u{feff}') { 3 } else { 0 });
    let has_returns = text.contains("\r\n");
    let text = &text.replace("\r\n", "\n");
    let (root, comments) = outline(text);
    let says_it = |text: &String| yaml::parse(text).is_ok_and(|(read, _)| read == *wanted);
    // Some ways of writing YAML cannot be changed in place, so only what reads back is trusted.
    let in_place = root.and_then(|root| Patch::apply(text, &root, wanted)).filter(says_it);
    let mut new = in_place.unwrap_or_else(|| emit::to_yaml(wanted));

    let mut kept = HashMap::<&str, u32>::new();
    outline(&new).1.into_iter().for_each(|comment| *kept.entry(new[comment].trim_end()).or_default() += 1);
    let mut displaced = String::new();
    for comment in comments {
        match kept.get_mut(text[comment.clone()].trim_end()).filter(|count| **count > 0) {
            Some(count) => *count -= 1,
            None => {
                let line = text[line_start(text, comment.start)..comment.end].trim();
                displaced += &format!("{}{line}\n", if line.starts_with('#') { "" } else { "# " });
            }
        }
    }
    if !displaced.is_empty() {
        new = format!("{new}\n{DISPLACED}\n{displaced}");
    }
    format!("{mark}{}", if has_returns { new.replace('\n', "\r\n") } else { new })
}

/// A value and the bytes in which it is written.
struct Node {
    bytes: Range<usize>,
    /// 0 for none.
    anchor: usize,
    is_flow: bool,
    shape: Shape,
}

enum Shape {
    Scalar(String),
    Alias(usize),
    List(Vec<Node>),
    /// Keys and values in turn.
    Map(Vec<Node>),
}

/// The root, and where the comments are.
fn outline(text: &str) -> (Option<Node>, Vec<Range<usize>>) {
    let (mut open, mut root, mut comments) = (Vec::<Node>::new(), None, Vec::new());
    let options = granit_parser::options! { max_buffered_comment_events: usize::MAX };
    for (event, span) in Parser::new_from_str_with_options(text, options).map_while(Result::ok) {
        let bytes = Span::byte_range(&span).unwrap_or_default();
        let node = |anchor, style, shape| Node {
            bytes: bytes.clone(),
            anchor,
            is_flow: style == Some(StructureStyle::Flow),
            shape,
        };
        let finished = match event {
            Event::Scalar { value, anchor_id, .. } => {
                Some(node(anchor_id, None, Shape::Scalar(value.into())))
            }
            Event::Alias { anchor_id, .. } => Some(node(0, None, Shape::Alias(anchor_id))),
            Event::SequenceStart { style, anchor_id, .. } => {
                open.push(node(anchor_id, Some(style), Shape::List(Vec::new())));
                None
            }
            Event::MappingStart { style, anchor_id, .. } => {
                open.push(node(anchor_id, Some(style), Shape::Map(Vec::new())));
                None
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => open.pop().map(|mut node| {
                node.bytes.end = if node.is_flow { bytes.start + 1 } else { node.bytes.end };
                node
            }),
            Event::Comment { .. } => {
                comments.push(bytes);
                None
            }
            _ => None,
        };
        match (finished, open.last_mut()) {
            (Some(child), Some(Node { shape: Shape::List(children) | Shape::Map(children), bytes, .. })) => {
                bytes.end = if child.bytes.is_empty() { bytes.end } else { child.bytes.end };
                children.push(child);
            }
            (finished, _) => root = finished.or(root),
        }
    }
    (root, comments)
}

fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |end| end + 1)
}

fn line_end(text: &str, at: usize) -> usize {
    text[at..].find('\n').map_or(text.len(), |length| at + length)
}

struct Patch<'a> {
    text: &'a str,
    /// In the order of the text.
    replacements: Vec<(Range<usize>, String)>,
    /// What each anchor that is still there will stand for.
    anchors: HashMap<usize, &'a Value>,
}

impl<'a> Patch<'a> {
    fn apply(text: &'a str, root: &Node, wanted: &'a Value) -> Option<String> {
        let mut patch = Self { text, replacements: Vec::new(), anchors: HashMap::new() };
        patch.amend(root, &yaml::parse(text).ok()?.0, wanted)?;
        let (mut new, mut done) = (String::new(), 0);
        for (bytes, replacement) in patch.replacements {
            new += text.get(done..bytes.start)?;
            new += &replacement;
            done = bytes.end;
        }
        new += text.get(done..)?;
        Some(if new.ends_with('\n') { new } else { new + "\n" })
    }

    /// Makes a node that says `old` say `wanted`. `None` means that it must be written anew.
    fn amend(&mut self, node: &Node, old: &Value, wanted: &'a Value) -> Option<()> {
        match (&node.shape, wanted) {
            (Shape::Scalar(_), _) if old == wanted => {}
            (Shape::Alias(anchor), _) if self.anchors.get(anchor) == Some(&wanted) => {}
            (Shape::List(items), Value::Array(wanted)) if items.len() == wanted.len() => {
                for (index, (item, wanted)) in items.iter().zip(wanted).enumerate() {
                    if self.amend(item, &old[index], wanted).is_none() {
                        self.replacements.push((item.bytes.clone(), emit::flow(wanted)));
                    }
                }
            }
            (Shape::Map(children), Value::Object(wanted)) => self.amend_map(node, children, old, wanted)?,
            _ => return None,
        }
        self.anchors.insert(node.anchor, wanted);
        Some(())
    }

    fn amend_map(
        &mut self,
        map: &Node,
        children: &[Node],
        old: &Value,
        wanted: &'a Map<String, Value>,
    ) -> Option<()> {
        let text = self.text;
        let named = |[key, value]: &'_ [Node; 2]| match &key.shape {
            Shape::Scalar(name) => {
                Some((name.clone(), key.bytes.clone(), key.bytes.end.max(value.bytes.end)))
            }
            _ => None,
        };
        let pairs = children.as_chunks().0;
        let entries: Vec<_> = pairs.iter().map(named).collect::<Option<_>>()?;
        let written: HashSet<_> = entries.iter().map(|(name, ..)| name).collect();
        let first = entries.first().map_or(map.bytes.start, |(_, key, _)| key.start);
        // A whole scene may stand on one line, which must not be searched for each map in it.
        let indentation = if map.is_flow { "" } else { &text[line_start(text, first)..first] };
        let added: Vec<_> = wanted.iter().filter(|(name, _)| !written.contains(name)).collect();
        let removed: Vec<_> = entries.iter().map(|(name, ..)| !wanted.contains_key(name)).collect();
        let loses_first = removed.first() == Some(&true) && (map.is_flow || !indentation.trim().is_empty());
        if loses_first
            || removed.iter().all(|&is_removed| is_removed) && !(wanted.is_empty() && entries.is_empty())
        {
            return None;
        }

        let (column, mut end) = (indentation.len(), map.bytes.start);
        for (([_, value], (name, key, entry_end)), is_removed) in pairs.iter().zip(&entries).zip(removed) {
            let replacement = match is_removed {
                true if map.is_flow => Some((end..*entry_end, String::new())),
                true => Some((
                    line_start(text, key.start).checked_sub(1)?..line_end(text, *entry_end),
                    String::new(),
                )),
                false if self.amend(value, &old[name], &wanted[name]).is_some() => None,
                false if map.is_flow => {
                    Some((key.end..*entry_end, format!(": {}", emit::flow(&wanted[name]))))
                }
                false => Some((key.end..*entry_end, emit::after_key(name, &wanted[name], column))),
            };
            self.replacements.extend(replacement);
            end = *entry_end;
        }
        let end = if map.is_flow { end } else { line_end(text, end) };
        for (name, value) in added {
            let addition = match map.is_flow {
                true => format!(", {}: {}", emit::key(name), emit::flow(value)),
                false => format!("\n{:column$}{}", "", emit::entry(name, value, column)),
            };
            self.replacements.push((end..end, addition));
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;
    use crate::scene::{Document, built_in_scenes};

    const WRITTEN: &str = "\
# Über two views
device: {budget: 8 MiB, max_edge: 64}   # small
viewports:
  # the reference
  a:
    camera: &shared {fov: 30}
    type: 'dvr'
    points:
      - {value: 1}  # skin
      - {value: 2}
  b:
    camera: *shared
";

    fn after(text: &str, key: &str, value: Value) -> String {
        let mut document = Document::parse(text, "scene".as_ref()).unwrap();
        document.set(key, value, None).unwrap();
        patched(text, document.tree())
    }

    #[test]
    fn only_what_changed_is_rewritten() {
        for (key, value, old, new) in [
            ("device.budget", json!("2 GiB"), "8 MiB", "2 GiB"),
            ("device.max_edge", Value::Null, ", max_edge: 64", ""),
            ("device.profile", json!("low"), "64}", "64, profile: low}"),
            ("viewports.a.points.0.value", json!(1.5), "value: 1}", "value: 1.5}"),
            ("viewports.a.type", Value::Null, "    type: 'dvr'\n", ""),
            ("viewports.a.size", json!([2, 3]), "  b:", "    size: [2, 3]\n  b:"),
            ("viewports.b.camera.fov", json!(9), "*shared", "{fov: 9}"),
        ] {
            assert_eq!(after(WRITTEN, key, value.clone()), WRITTEN.replace(old, new), "{key}");
            let with_returns = |text: &str| text.replace('\n', "\r\n");
            assert_eq!(after(&with_returns(WRITTEN), key, value), with_returns(&WRITTEN.replace(old, new)));
        }
    }

    #[test]
    fn an_alias_keeps_its_value_when_its_anchor_changes() {
        let expected = WRITTEN.replace("fov: 30", "fov: 9").replace("*shared", "{fov: 30}");
        assert_eq!(after(WRITTEN, "viewports.a.camera.fov", json!(9)), expected);
    }

    #[test]
    fn a_comment_that_loses_its_place_goes_to_the_end() {
        let text = after(WRITTEN, "viewports.a.points", json!([]));
        assert!(text.ends_with(&format!("{DISPLACED}\n# - {{value: 1}}  # skin\n")), "{text}");
    }

    #[test]
    fn a_long_run_of_comments_stays_where_it_is() {
        let text = format!("events:\n  -\n{}    at: 1\n", "    # - {at: 0}\n".repeat(2000));
        assert_eq!(after(&text, "events.0.at", json!(2)), text.replace("at: 1", "at: 2"));
    }

    fn keys_in(key: &str, value: &Value) -> Vec<String> {
        let items =
            (0..).zip(value.as_array().into_iter().flatten()).map(|(at, item)| (at.to_string(), item));
        let entries = value.as_object().into_iter().flatten().map(|(name, value)| (name.clone(), value));
        let children =
            items.chain(entries).map(|(name, child)| (crate::scene::dotted::join(key, &name), child));
        children.flat_map(|(key, child)| [keys_in(&key, child), vec![key]].concat()).collect()
    }

    fn any_value() -> impl Strategy<Value = Value> {
        let text = prop_oneof!["\\PC{0,6}", "[ -~\\n\\t]{0,4}", "(null|true|no|1e3|0x1F|\\.inf|~|-|<<)"];
        let leaf = prop_oneof![
            any::<i32>().prop_map(Value::from),
            (-1e9..1e9).prop_map(Value::from),
            text.clone().prop_map(Value::from)
        ];
        leaf.prop_recursive(3, 40, 12, move |inner| {
            let map = prop::collection::vec((text.clone(), inner.clone()), 0..5).prop_map(Value::from_iter);
            prop_oneof![prop::collection::vec(inner, 0..12).prop_map(Value::from), map]
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), cases: 200, ..ProptestConfig::default() })]

        #[test]
        fn any_edit_reads_back_and_no_comment_is_lost(
            scene: prop::sample::Index,
            key: prop::sample::Index,
            value in prop::option::of(any_value()),
        ) {
            let texts: Vec<_> = built_in_scenes().map(|(_, text)| text).chain([WRITTEN, "a: &a {x: 1} # one\nb:\n  <<: *a\n  y:\n"]).collect();
            let text = *scene.get(&texts);
            let mut document = Document::parse(text, "scene".as_ref()).unwrap();
            let keys = keys_in("", document.tree());
            document.set(&keys[key.index(keys.len())], json!(value), None).unwrap();
            let new = patched(text, document.tree());
            prop_assert_eq!(&yaml::parse(&new).unwrap().0, document.tree(), "{}", new);
            for comment in text.lines().filter_map(|line| line.split_once("# ")) {
                prop_assert!(new.contains(comment.1), "{new}");
            }
        }
    }
}
