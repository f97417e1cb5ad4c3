//! A device with no optional features: no timestamps, no 16-bit normalised textures, no filtering of floats.

use std::collections::BTreeSet;

use serde_json::json;
use voxbench::gpu::GpuOptions;
use voxbench::measure::{Replay, RunFolder};
use voxbench::scene::{Document, built_in_scenes};
use voxbench::session::{Options, Session};

use crate::fixtures::Watched;
use crate::program::slab;

/// A built-in scene with small volumes and pictures.
fn small(name: &str) -> Document {
    let (_, text) = built_in_scenes().find(|(known, _)| *known == name).unwrap();
    let mut document = Document::parse(text, name.as_ref()).unwrap();
    for (section, key, value) in
        [("volumes", "dims", json!([24, 24, 24])), ("viewports", "size", json!([16, 16]))]
    {
        let names: Vec<_> = document.tree()[section]
            .as_object()
            .into_iter()
            .flatten()
            .map(|(name, _)| name.clone())
            .collect();
        for name in names {
            document.set(&format!("{section}.{name}.{key}"), value.clone(), None).unwrap();
        }
    }
    document
}

fn assert_draws_alike(document: &Document) {
    let [mut usual, mut bare] = [false, true].map(|no_optional_features| {
        let gpu = GpuOptions { no_optional_features, ..GpuOptions::default() };
        Session::open(document, Options { gpu, ..Options::default() }).unwrap()
    });
    for name in usual.scene().viewports.clone().keys() {
        let [expected, found] = [&mut usual, &mut bare].map(|session| session.render(name).unwrap());
        let colors: BTreeSet<_> = found.pixels.iter().map(|pixel| pixel.map(f32::to_bits)).collect();
        assert!(colors.len() > 4, "{name} shows next to nothing");
        // A GPU's filter has weights of 8 bits, which can decide whether a grazing ray hits.
        let differs =
            |(a, b): &(&[f32; 4], &[f32; 4])| (0..4).any(|at| !(0.0..0.02).contains(&(a[at] - b[at]).abs()));
        let count = expected.pixels.iter().zip(&found.pixels).filter(differs).count();
        assert!(count <= found.pixels.len() / 100, "{name} differs in {count} pixels");
    }
}

#[test]
fn the_general_types_draw_what_they_draw_with_all_features() {
    let mut document = small("types");
    for name in ["mida", "plain", "bricked"] {
        document.set(&format!("viewports.{name}"), json!({"type": name, "size": [16, 16]}), None).unwrap();
    }
    assert_draws_alike(&document);
}

#[test]
fn so_do_layers_and_the_light_volume() {
    let mut document = small("layers");
    document.set("viewports.shadows.params.light_resolution", json!(8), None).unwrap();
    assert_draws_alike(&document);
}

#[test]
fn so_do_label_maps() {
    let mut document = small("labels");
    document.set("viewports.main.camera", json!(null), None).unwrap();
    let mobile = json!({"type": "labels-mobile", "volume": "parts", "size": [16, 16]});
    document.set("viewports.mobile", mobile, None).unwrap();
    assert_draws_alike(&document);
}

#[test]
fn so_does_the_atmosphere() {
    assert_draws_alike(&small("storm"));
}

#[test]
fn so_do_distance_fields() {
    assert_draws_alike(&small("fields"));
}

#[test]
fn the_window_names_the_fallback_and_a_replay_the_clock() {
    let bench = slab("timeline: {frames: 2}\n");
    bench.volume("slab.npy", [32; 3], |_| 100_f32);
    let gpu = GpuOptions { no_optional_features: true, ..GpuOptions::default() };
    let options = Options { gpu, ..Options::default() };
    let watched = Watched::start(&bench.path("scene.yaml"), options.clone());
    // 255 (1 - 1/e)
    assert!(watched.picture().pixels.iter().all(|pixel| pixel[3] == 161));
    assert!(watched.snapshot.status.viewports["main"].notes.concat().contains("cannot filter"));

    let replay = Replay::open(&Document::read(&bench.path("scene.yaml")).unwrap(), options).unwrap();
    replay.run(&RunFolder::new(&bench.path("run"), false).unwrap(), None, |_| ()).unwrap();
    assert_eq!(bench.json("run/summary.json")["clock"], "wall");
}
