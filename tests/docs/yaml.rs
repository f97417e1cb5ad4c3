//! YAML blocks: scenes, experiments, and parts of scenes, which get the least that makes them whole.

use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};
use voxbench::scene::Document;

use crate::support::Bench;
use crate::{shell, stand_ins};

pub fn try_block(bench: &Bench, text: &str) -> Result<()> {
    let keys: Vec<_> = text.lines().map(|line| line.split(':').next()).collect();
    let are_alternatives = keys.iter().all(|key| *key == keys[0]);
    let examples = if are_alternatives { text.lines().collect() } else { vec![text] };
    examples.into_iter().try_for_each(|example| {
        let tree = Document::parse(example, Path::new("block"))?.tree().clone();
        bench.write("block.yaml", format!("{:#}", made_whole(tree)));
        try_file(bench, "block.yaml")
    })
}

/// Checks a file as it is written, and then plays it at a small size if it is a scene.
pub fn try_file(bench: &Bench, name: &str) -> Result<()> {
    let tree = Document::read(&bench.path(name))?.tree().clone();
    for key in ["path", "scene", "data"] {
        texts_under(key, &tree).into_iter().try_for_each(|file| stand_ins::provide(bench, file))?;
    }
    shell::run(bench, &format!("voxbench check {name}"))?;
    match is_experiment(&tree) {
        true => Ok(()),
        false => shell::run(bench, &format!("voxbench replay {name} -o played --force --warmup 0")),
    }
}

fn is_experiment(tree: &Value) -> bool {
    tree.get("factors").is_some()
}

/// What is no part of a scene's top level is taken for keys of a viewport, so `check` refuses the rest.
fn made_whole(part: Value) -> Value {
    if is_experiment(&part) {
        return part;
    }
    let is_top_level =
        ["device", "volumes", "viewports", "timeline"].iter().any(|key| part.get(key).is_some());
    let mut scene = if is_top_level { part } else { json!({"viewports": {"main": part}}) };
    let is_complete = scene.get("viewports").is_some() && is_top_level;
    if scene.get("viewports").is_none() {
        scene["viewports"] = json!({"main": {}});
    }
    if scene.get("volumes").is_none() {
        // A `.npy` stand-in holds 0 and 1, which suits labels and weights too.
        let named = texts_under("volume", &scene).into_iter().map(|name| (name, format!("{name}.npy")));
        let mut files: Vec<_> = named.collect();
        files.extend((files.is_empty() && !is_complete).then(|| ("scan", "scan.nrrd".into())));
        scene["volumes"] = files.into_iter().map(|(name, file)| (name, json!({"path": file}))).collect();
    }
    scene
}

/// The texts that stand under a key, at any depth.
fn texts_under<'a>(key: &str, tree: &'a Value) -> Vec<&'a str> {
    let children = tree
        .as_array()
        .into_iter()
        .flatten()
        .chain(tree.as_object().into_iter().flat_map(|map| map.values()));
    tree[key].as_str().into_iter().chain(children.flat_map(|child| texts_under(key, child))).collect()
}
