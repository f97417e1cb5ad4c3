//! Label tables.

use voxbench::formats::Options;
use voxbench::formats::labels::{self, Label};

use crate::mutation::survives_damage;
use crate::samples::{nifti, nrrd, put, ramp, vrdf};
use crate::support::{Folder, assert_mentions, load, test_data};

/// Each names label 7 "Große Vene" and colours it (1, 0.2, 0).
fn samples() -> Vec<(&'static str, Vec<u8>)> {
    let segment = "Segment0_ID:=a\nSegment0_Name:=Große Vene\nSegment0_LabelValue:=7\nSegment0_Layer:=0\n\
        Segment0_Color:=1 0.2 0\nSegment1_ID:=b\nSegment1_Layer:=1";
    let table = r#"<LabelTable><Label Key="7" Red="1" Green="0.2" Blue="0"><![CDATA[Große Vene]]></Label></LabelTable>"#;
    let header = put(put(nifti(), 108, &[512_f32]), 348, &[1]);
    let extension = put(put(vec![0; 160], 0, &[160, 30]), 8, table.as_bytes());
    vec![
        ("snap.label", "\u{feff}# ITK-SnAP\r\n  7  255  51  0  0.5  0  1  \"Große Vene\"\r\n".into()),
        ("freesurfer.txt", "#No. Name R G B A\n\n7\tGroße Vene\t255 51 0 0 # a remark\n".into()),
        ("mac.txt", "# name\r7 Große Vene 255 51 0 0\r".into()),
        ("a.seg.nrrd", nrrd(segment, &ramp())),
        ("a.nii", [&header[..352], &extension, &ramp()].concat()),
        ("a.vrdf", vrdf(r#"{"entries": [{"label": 7.0, "name": "Große Vene", "color": [1, 0.2, 0]}]}"#)),
    ]
}

fn summary(label: &Label) -> (i64, &str, Option<[f32; 3]>) {
    (label.value, &label.name, label.color)
}

#[test]
fn every_kind_of_table_gives_number_name_and_colour() {
    let folder = Folder::new();
    for (name, bytes) in samples() {
        let path = folder.write(name, bytes);
        let labels = labels::read(&path).unwrap();
        assert_eq!(
            labels.iter().map(summary).collect::<Vec<_>>(),
            [(7, "Große Vene", Some([1.0, 0.2, 0.0]))],
            "{name}"
        );
        match name {
            "snap.label" => assert_eq!((labels[0].opacity, labels[0].visible), (Some(0.5), false)),
            "freesurfer.txt" | "mac.txt" => assert_eq!((labels[0].opacity, labels[0].visible), (None, true)),
            _ => assert!(load(&path).header().labels, "{name}"),
        }
    }
}

#[test]
fn mricron_files_are_found_beside_their_volume() {
    let folder = Folder::new();
    let volume = folder.write("atlas.nii.gz", nifti());
    assert_eq!(labels::of_volume(&volume, &Options::default()).unwrap(), []);
    folder.write("atlas.nii.txt", "2 Insula_L 3001\r\n");
    folder.write("atlas.nii.lut", put(vec![0; 768], 256 + 2, &[255_u8]));
    let labels = labels::of_volume(&volume, &Options::default()).unwrap();
    assert_eq!(labels.iter().map(summary).collect::<Vec<_>>(), [(2, "Insula_L", Some([0.0, 1.0, 0.0]))]);
}

#[test]
fn a_wrong_row_is_refused_with_its_line() {
    let message =
        labels::read(&Folder::new().write("a.txt", "1 a 0 0 0 0\n2 b 0 300 0 0")).unwrap_err().to_string();
    assert_mentions(&message, "a.txt: line 2: `300`");
}

#[test]
fn real_volumes_come_with_their_tables() {
    let Some(data) = test_data("real label tables") else { return };
    for (file, value, name) in [
        ("volumes/atlas/aal.nii.gz", 116, "Vermis_10"),
        ("volumes/abdomen/labels.nii.gz", 5, "liver"),
        ("formats/nrrd/Segmentation.seg.nrrd", 5, "right lung"),
        ("formats/vrdf/aal_5mm.vrdf", 2, "Precentral_R"),
    ] {
        let labels = labels::of_volume(&data.join(file), &Options::default()).unwrap();
        assert!(
            labels.iter().any(|label| (label.value, &*label.name) == (value, name) && label.color.is_some()),
            "{file}"
        );
    }
}

#[test]
fn damaged_tables_cause_no_panic() {
    let folder = Folder::new();
    for (name, bytes) in samples() {
        let path = folder.write(name, &bytes);
        survives_damage(&path, &bytes, || labels::read(&path).map(drop));
    }
}
