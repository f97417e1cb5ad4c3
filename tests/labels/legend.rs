//! The list of labels, and the one under a pixel.

use voxbench::glam::DVec2;
use voxbench::scene::Document;
use voxbench::session::{Options, Session};

use crate::fixtures::{PRIMARIES, along_z};
use crate::support::{Bench, Drive, test_data};

fn pointed(session: &mut Session, point: [f64; 2]) -> Option<String> {
    session.frame();
    let status = session.status();
    let (viewport, clip) = (&status.viewports["main"], &status.scene.viewports["main"].clip);
    Some(viewport.legend.as_ref()?.entry_at(&viewport.camera, clip, DVec2::from(point))?.caption())
}

#[test]
fn the_pointer_names_the_label_that_adds_most_of_those_that_are_drawn() {
    let bench = Bench::new();
    bench.volume("map.npy", [8, 8, 12], |at| if at.x < 4 { 1 + at.z as u8 / 4 } else { 0 });
    bench.write("names.txt", "1 Skin\n2 Liver\n9 Absent\n");
    let mut session = along_z(&bench, 8, 8, PRIMARIES);
    session.set("viewports.main.params.table", "names.txt");
    assert_eq!(pointed(&mut session, [0.25, 0.0]), None);
    assert_eq!(pointed(&mut session, [-0.25, 0.0]).unwrap(), "1 Skin");
    for (key, value, expected) in [
        ("params.labels.1.opacity", "0.01", "2 Liver"),
        ("clip.planes", "[{point: [0, 0, 7.5], normal: [0, 0, 1]}]", "3"),
        ("clip", "null", "2 Liver"),
        ("params.labels.2.visible", "false", "3"),
        ("params.solo", "[1]", "1 Skin"),
    ] {
        session.set(&format!("viewports.main.{key}"), value);
        assert_eq!(pointed(&mut session, [-0.25, 0.0]).unwrap(), expected, "{key}");
    }
}

#[test]
fn a_bare_label_file_opens_as_labels_with_its_names() {
    for (file, count, first) in
        [("formats/vrdf/aal_5mm.vrdf", 116, "1 Precentral_L"), ("formats/vrdf/t1_lw.vrdf", 3, "1 label_1")]
    {
        let Some(path) = test_data(file) else { return };
        let mut session = Session::open(&Document::open(&path).unwrap(), Options::default()).unwrap();
        assert!(
            session.set("viewports.main.size", "[16, 16]").main().pixels.iter().any(|pixel| pixel[3] > 0.9)
        );
        let viewport = &session.status().viewports["main"];
        let entries = &viewport.legend.as_ref().unwrap().entries;
        assert_eq!((&*viewport.plugin.name, entries.len(), &*entries[0].caption()), ("labels", count, first));
        assert_eq!(viewport.channel_note, None);
    }
}

#[test]
fn an_inspected_ray_has_label_numbers_as_its_values() {
    let bench = Bench::new();
    let mut session =
        along_z(bench.volume("map.npy", [2, 2, 2], |at| [1, 40_000_u16][at.z as usize]), 2, 2, PRIMARIES);
    session.main();
    let ray = session.inspect_ray("main", voxbench::glam::UVec2::ZERO).unwrap();
    let values: Vec<_> = ray.samples.iter().map(|sample| sample.value.round()).collect();
    assert_eq!(values, [1.0, 1.0, 40_000.0, 40_000.0]);
}
