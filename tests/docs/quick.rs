//! Settings that make a command quick: small pictures and volumes, and a short timeline.

use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};
use voxbench::scene::{Document, Timeline, built_in_scenes};

use crate::support::Bench;

const FRAMES: u64 = 4;

/// The `--set` options for the scene that a command draws. One that is broken is left for the command to report.
pub fn settings(bench: &Bench, words: &[String]) -> Result<Vec<String>> {
    let words: Vec<_> = words.iter().map(String::as_str).collect();
    let (command, name) = match words[..] {
        ["voxbench", command @ ("render" | "replay" | "compare" | "sweep"), name, ..] => (command, name),
        ["voxbench", name] if is_built_in(name) => ("window", name),
        _ => return Ok(Vec::new()),
    };
    let is_picture = command == "compare" && (name.ends_with(".png") || name.ends_with(".npy"));
    let Some(scene) = open(&bench.path(""), name).filter(|_| !is_picture) else { return Ok(Vec::new()) };

    let entries = |key| scene.value(key).as_object().into_iter().flatten();
    let mut settings: Vec<_> =
        entries("viewports").map(|(name, _)| format!("viewports.{name}.size=[16, 16]")).collect();
    for (name, _) in entries("volumes").filter(|(_, volume)| volume["generate"].is_string()) {
        settings.push(format!("volumes.{name}.dims=[16, 16, 16]"));
    }
    if scene.value("timeline").is_object() && command != "render" && !words.contains(&"--frame") {
        settings.push(format!("timeline={}", shortened_timeline(&scene)?));
    }
    Ok(settings.into_iter().flat_map(|setting| ["--set".into(), setting]).collect())
}

fn is_built_in(name: &str) -> bool {
    built_in_scenes().any(|(known, _)| known == name)
}

/// A scene, or an experiment's scene after the edits that all its runs share.
fn open(folder: &Path, name: &str) -> Option<Document> {
    let document = Document::open(&if is_built_in(name) { name.into() } else { folder.join(name) }).ok()?;
    let Some(name) = document.value("scene").as_str() else { return Some(document) };
    let mut scene = open(document.folder(), name)?;
    for (key, value) in document.value("set").as_object().into_iter().flatten() {
        scene.set(key, value.clone(), None).ok()?;
    }
    Some(scene)
}

/// Every event stays, and so does their order.
fn shortened_timeline(scene: &Document) -> Result<Value> {
    let frames = u64::from(Timeline::read(scene)?.frames());
    let mut events = scene.value("timeline.events").as_array().cloned().unwrap_or_default();
    for event in &mut events {
        let at = event["at"].as_u64().unwrap_or(0) * FRAMES / frames;
        event["at"] = at.into();
        if let Some(until) = event["until"].as_u64() {
            event["until"] = (until * FRAMES / frames).max(at + 1).into();
        }
    }
    Ok(json!({"frames": FRAMES, "events": events}))
}
