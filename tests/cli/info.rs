//! `voxbench info`.

use serde_json::{Value, json};

use crate::program::Outcome;
use crate::support::{Bench, test_data};

#[test]
fn a_ramp_with_a_missing_voxel_is_described() {
    let bench = Bench::new();
    let ramp = |index: u32| if index == 0 { f32::NAN } else { index as f32 };
    bench.volume("ramp.npy", [4, 3, 2], |at| ramp(at.x + 4 * at.y + 12 * at.z));
    let info = bench.run("info ramp.npy --json --probe 1,2,1 --set volumes.volume.spacing=[1,2,4]").json();
    let expected = json!({
        "dims": [4, 3, 2], "frames": 1, "dtype": "float32", "spacing": [1.0, 2.0, 4.0],
        "min": 1.0, "max": 23.0, "mean": 12.0, "missing_voxels": 1,
        "probe": {"index": [1, 2, 1], "value": 21.0},
    });
    expected.as_object().unwrap().iter().for_each(|(key, value)| assert_eq!(&info[key], value, "{key}"));

    let text = bench.run("info ramp.npy --probe 0,0,0").succeeds().stdout;
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(["dims 4 3 2", "mean 12 ", "value none"].iter().all(|part| words.contains(part)), "{text}");
    bench.run("info ramp.npy --probe 4,0,0").fails(2, &["ramp.npy", "outside"]);
    bench.run("info ramp.npy --probe 1,2").fails(2, &["three whole numbers"]);
    bench.run("info ramp.npy --channel 1").fails(2, &["no channel 1"]);
}

#[test]
fn a_label_table_is_shown_alone_and_with_its_volume() {
    let bench = Bench::new();
    bench.write("organs.txt", "7 liver 255 51 0 0\n");
    assert!(bench.run("info organs.txt").succeeds().stdout.contains("#ff3300 liver"));
    bench.run("info organs.txt --probe 0,0,0").fails(2, &["label table"]);
    let header = "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 1 1 1\nencoding: text\n\
        Segment0_ID:=a\nSegment0_Name:=liver\nSegment0_LabelValue:=7\nSegment0_Color:=1 0.5 0\n";
    bench.write("organs.seg.nrrd", format!("{header}\n7\n"));
    let liver =
        json!({"value": 7, "name": "liver", "color": [1.0, 0.5, 0.0], "opacity": null, "visible": true});
    assert_eq!(bench.run("info organs.seg.nrrd --json").json()["label_table"], json!([liver]));
}

#[test]
fn a_channel_that_nobody_chose_is_named() {
    let bench = Bench::new();
    let header = "NDims = 3\nDimSize = 1 1 1\nElementNumberOfChannels = 3\nElementType = MET_UCHAR\n";
    bench.write("colour.mha", format!("{header}ElementDataFile = LOCAL\nabc"));
    let info = bench.run("info colour.mha --json --channel 2").json();
    assert_eq!([&info["channels"], &info["channel"], &info["max"]], [&json!(3), &json!(2), &json!(99.0)]);
    let render = "render colour.mha -o out.png --set viewports.main.size=[4,4]";
    assert!(bench.run(render).succeeds().stderr.contains("channel 0 of 3"));
    assert!(
        !bench.run(&format!("{render} --set volumes.volume.channel=0")).succeeds().stderr.contains("channel")
    );
}

fn agree(found: &Value, expected: &Value) -> bool {
    match (found, expected) {
        (Value::Array(a), Value::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| agree(a, b)),
        _ => found
            .as_f64()
            .zip(expected.as_f64())
            .is_some_and(|(a, b)| (a - b).abs() <= 1e-5 * b.abs().max(1.0)),
    }
}

/// The readers' own tests cover every file; these have rescaling, oblique axes, frames and gaps.
#[test]
fn real_files_agree_with_the_reference_readers() {
    let Some(reference) = test_data("expected.json") else { return };
    let entries: Vec<Value> = serde_json::from_slice(&std::fs::read(reference).unwrap()).unwrap();
    for name in [
        "volumes/AVM.nii.gz",
        "formats/dicom/series_uneven_spacing",
        "formats/nifti/example4d.nii.gz",
        "formats/nifti/resampled_anat_moved.nii",
        "formats/nrrd/oblique_ras_bigendian.nrrd",
        "formats/npy/anatomical_fortran_bigendian.npy",
    ] {
        let expected = entries.iter().find(|entry| entry["path"] == name).unwrap();
        let index = &expected["probe"]["index"];
        let arguments = format!("info --json --probe {},{},{}", index[0], index[1], index[2]);
        let info = Outcome::of(Bench::new().command(&arguments).arg(test_data(name).unwrap())).json();
        for key in ["dims", "frames", "spacing", "min", "max", "mean", "missing_voxels", "index_to_world"] {
            assert!(expected[key].is_null() || agree(&info[key], &expected[key]), "{name}: {key} in {info}");
        }
        assert!(agree(&info["probe"]["value"], &expected["probe"]["value"]), "{name}: {info}");
        assert_eq!(info["dtype"], expected["dtype"], "{name}");
    }
}
