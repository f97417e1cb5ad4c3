//! Assembling DICOM series, from files written here.

use std::collections::BTreeMap;

use voxbench::formats::{Options, labels};
use voxbench::scene::VolumeSpec;

use crate::mutation::{read_volume, survives_damage};
use crate::samples::{little_endian, put};
use crate::support::{Folder, assert_lies_at, assert_mentions, load, refusal, try_load, values};

const PATIENT: &str = "Surname^Given";
const SERIES_UID: u32 = 0x0020_000e;
const SERIES_NUMBER: u32 = 0x0020_0011;
const INSTANCE_NUMBER: u32 = 0x0020_0013;
const POSITION: u32 = 0x0020_0032;
const ORIENTATION: u32 = 0x0020_0037;
const FRAMES: u32 = 0x0028_0008;
const BITS_ALLOCATED: u32 = 0x0028_0100;
const BITS_STORED: u32 = 0x0028_0101;
const SIGNED: u32 = 0x0028_0103;
const SLOPE: u32 = 0x0028_1053;
const PIXELS: u32 = 0x7fe0_0010;

/// A data set in the implicit little-endian syntax.
#[derive(Clone, Default)]
struct DataSet(BTreeMap<u32, Vec<u8>>);

fn element(tag: u32, value: &[u8]) -> Vec<u8> {
    [&little_endian([(tag >> 16) as u16, tag as u16])[..], &(value.len() as u32).to_le_bytes(), value]
        .concat()
}

impl DataSet {
    fn with(mut self, tag: u32, value: impl AsRef<[u8]>) -> Self {
        let mut value = value.as_ref().to_vec();
        value.resize(value.len().next_multiple_of(2), b' ');
        self.0.insert(tag, value);
        self
    }

    fn with_short(self, tag: u32, value: u16) -> Self {
        self.with(tag, value.to_le_bytes())
    }

    fn with_items(self, tag: u32, items: impl IntoIterator<Item = Self>) -> Self {
        self.with(
            tag,
            items.into_iter().flat_map(|item| element(0xfffe_e000, &item.bytes())).collect::<Vec<_>>(),
        )
    }

    fn bytes(&self) -> Vec<u8> {
        self.0.iter().flat_map(|(tag, value)| element(*tag, value)).collect()
    }

    fn file(&self) -> Vec<u8> {
        let uid = |number: u16, text: &str| {
            [&little_endian([2, number])[..], b"UI", &[text.len() as u8, 0], text.as_bytes()].concat()
        };
        let meta =
            [uid(2, "1.22"), uid(3, "1.22"), uid(0x10, "1.2.840.10008.1.2\0"), uid(0x12, "1.22")].concat();
        [&[0; 128][..], b"DICM\x02\0\0\0UL\x04\0", &(meta.len() as u32).to_le_bytes(), &meta, &self.bytes()]
            .concat()
    }
}

/// Two pixels of one value, at a height.
fn slice(height: f64, value: u16) -> DataSet {
    DataSet::default()
        .with(0x0008_0060, "CT")
        .with(0x0010_0010, PATIENT)
        .with(SERIES_UID, "1.11")
        .with(SERIES_NUMBER, "1")
        .with(POSITION, format!("0\\0\\{height}"))
        .with(ORIENTATION, r"1\0\0\0\1\0")
        .with_short(0x0028_0010, 1)
        .with_short(0x0028_0011, 2)
        .with(0x0028_0030, r"3\2")
        .with_short(BITS_ALLOCATED, 16)
        .with(PIXELS, little_endian([value; 2]))
}

fn folder_of(slices: impl IntoIterator<Item = DataSet>) -> Folder {
    let folder = Folder::new();
    folder.write("README.txt", "not an image");
    for (number, slice) in slices.into_iter().enumerate() {
        folder.write(&format!("study/{number}"), slice.file());
    }
    folder
}

fn first_column(folder: &Folder, options: Options, frame: u32) -> Vec<f64> {
    values(&try_load(folder.path(), &options, frame).unwrap()).into_iter().step_by(2).collect()
}

#[test]
fn slices_are_sorted_by_position_and_tilt_is_a_shear() {
    let tilted = |height: u16| slice(0.0, height).with(POSITION, format!("0\\{height}\\{}", 2 * height));
    let folder = folder_of([2, 0, 1].map(tilted));
    assert_eq!(first_column(&folder, Options::default(), 0), [0.0, 1.0, 2.0]);
    assert_lies_at(&load(folder.path()), [1.0, 1.0, 2.0], [2.0, 5.0, 4.0]);
}

#[test]
fn several_series_are_listed_without_the_patient() {
    let other = slice(0.0, 7).with(SERIES_UID, "1.22").with(SERIES_NUMBER, "4");
    let scout = slice(0.0, 9).with(ORIENTATION, r"0\1\0\0\0\-1");
    let folder = folder_of([slice(0.0, 1), slice(1.0, 2), other, scout]);
    let message = refusal(folder.path(), &Options::default());
    assert_mentions(&message, "`1`, `1-2`, `4` (series 1: 2 CT images;");
    assert!(!message.contains("Surname"));
    assert_eq!(first_column(&folder, Options { variable: Some("4".into()), ..Options::default() }, 0), [7.0]);
}

#[test]
fn only_slices_with_a_position_and_an_orientation_are_anatomical() {
    let is_anatomical = |slice| load(folder_of([slice]).path()).header().anatomical;
    assert!(is_anatomical(slice(0.0, 1)));
    assert!(!is_anatomical(slice(0.0, 1).with(ORIENTATION, "")));
    assert!(!is_anatomical(slice(0.0, 1).with(POSITION, "")));
}

#[test]
fn frames_that_are_parallel_to_none_are_refused_past_a_limit() {
    let frames = slice(0.0, 0).with(FRAMES, "5000").with(PIXELS, [0; 20_000]);
    let folder = folder_of([frames.with(ORIENTATION, r"nan\0\0\0\1\0")]);
    assert_mentions(&refusal(folder.path(), &Options::default()), "more than 4096 series");
}

#[test]
fn repeated_positions_are_frames_and_must_be_complete() {
    let numbered =
        |number: u16| slice(f64::from(number % 2), number).with(INSTANCE_NUMBER, number.to_string());
    assert_eq!(first_column(&folder_of([3, 0, 2, 1].map(numbered)), Options::default(), 1), [2.0, 3.0]);
    assert_mentions(&refusal(folder_of([0, 1, 2].map(numbered)).path(), &Options::default()), "missing");
}

#[test]
fn uneven_slices_are_flagged_and_can_be_resampled() {
    let folder = folder_of([0, 1, 4].map(|height| slice(height.into(), 10 * height)));
    assert_mentions(load(folder.path()).header().format, "uneven");
    let resampled = first_column(&folder, Options { resample: true, ..Options::default() }, 0);
    assert_eq!(
        resampled.iter().map(|value| value.round()).collect::<Vec<_>>(),
        [0.0, 10.0, 20.0, 30.0, 40.0]
    );
    let slices_in_scene = |resample| {
        let spec = VolumeSpec { path: Some("study".into()), resample, ..VolumeSpec::default() };
        spec.open(folder.path()).unwrap().header().grid.dims.z
    };
    assert_eq!([None, Some(false)].map(slices_in_scene), [5, 3]);
}

#[test]
fn missing_slices_are_told_from_uneven_ones() {
    let lacks = |heights: &[u8], numbers: &[u8]| {
        let numbered =
            |(&height, number): (&u8, &u8)| slice(height.into(), 1).with(INSTANCE_NUMBER, number.to_string());
        load(folder_of(heights.iter().zip(numbers).map(numbered)).path()).header().lacks.clone()
    };
    let unnumbered = lacks(&[0, 2, 8, 10], &[0; 4]).unwrap();
    assert_mentions(&unnumbered, "lacks 2 slices, in a gap of 6.00 mm after slice 2 of 4");
    assert_mentions(&lacks(&[0, 2, 7, 17], &[9, 8, 7, 5]).unwrap(), "1 slice, in a gap of 10.00 mm");
    assert_mentions(&lacks(&[0, 1, 3, 5], &[1, 2, 4, 6]).unwrap(), "2 slices, in 2 gaps");
    assert_eq!(lacks(&[0, 1, 2, 3, 4, 6, 8], &[1, 2, 3, 4, 5, 6, 7]), None, "thicker slices");
    assert_eq!(lacks(&[0, 1, 2, 3], &[1, 2, 7, 8]), None, "only numbers are skipped");
}

#[test]
fn no_picture_of_a_series_with_a_gap_is_lossless() {
    let folder = folder_of([0.0, 1.0, 3.0, 4.0].map(|height| slice(height, 1)));
    let said = |arguments: &str| {
        let mut program = std::process::Command::new(env!("CARGO_BIN_EXE_voxbench"));
        let output = program.current_dir(folder.path()).args(arguments.split(' ')).output().unwrap();
        String::from_utf8(output.stderr).unwrap()
    };
    assert_mentions(
        &said("render study -o a.png --set viewports.main.size=[8,8]"),
        "not lossless: the series lacks 1 slice",
    );
    assert_mentions(&said("check study"), "warning: `volume`: the series lacks 1 slice");
}

#[test]
fn an_empty_file_is_refused_if_it_is_named_like_the_slices() {
    let folder = folder_of([slice(0.0, 1), slice(1.0, 2)]);
    folder.write("study/.nomedia", "");
    assert_eq!(first_column(&folder, Options::default(), 0), [1.0, 2.0]);
    folder.write("study/2", "");
    assert_mentions(&refusal(folder.path(), &Options::default()), "2: it is named like the slices but empty");
}

#[test]
fn each_slice_keeps_its_own_scale_and_only_its_stored_bits() {
    let twelve_bits = slice(1.0, 0x5ffe).with_short(BITS_STORED, 12).with_short(SIGNED, 1);
    let folder = folder_of([slice(0.0, 3).with(SLOPE, "0.5"), twelve_bits]);
    assert_eq!(first_column(&folder, Options::default(), 0), [1.5, -2.0]);
}

#[test]
fn one_short_file_spoils_its_series() {
    let folder = folder_of([slice(0.0, 1), slice(1.0, 2)]);
    let whole = slice(2.0, 3).file();
    folder.write("last", &whole[..whole.len() - 2]);
    assert_mentions(&refusal(folder.path(), &Options::default()), "last: truncated");
}

#[test]
fn an_attribute_that_claims_gigabytes_is_refused_unread() {
    let file = slice(0.0, 1).file();
    let modality = file.windows(2).position(|pair| pair == b"CT").unwrap();
    let folder = Folder::new();
    let path = folder.write("a.dcm", put(file, modality - 4, &[0xf000_0000_u32]));
    assert_mentions(&refusal(&path, &Options::default()), "(0008,0060) claims 4026531840 bytes");
}

#[test]
fn jpeg_2000_that_claims_more_than_it_can_hold_is_refused_unread() {
    let explicit = |tag: [u16; 2], kind: &str, value: &[u8]| {
        [&little_endian(tag), kind.as_bytes(), &[value.len() as u8, 0], value].concat()
    };
    let short = |number, value: u16| explicit([0x28, number], "US", &value.to_le_bytes());
    let meta = explicit([2, 0x10], "UI", b"1.2.840.10008.1.2.4.90");
    for (tile_edge, components, cause) in [(1, 1, "its 65025 tiles"), (255, 60, "several components")] {
        let sizes = [255_u32, 255, 0, 0, tile_edge, tile_edge, 0, 0].map(u32::to_be_bytes).concat();
        let stream =
            [&[0xff, 0x4f, 0xff, 0x51, 0, 41, 0, 0][..], &sizes, &[0, components, 7, 1, 1, 0]].concat();
        let parts = [
            [&[0; 128][..], b"DICM"].concat(),
            explicit([2, 0], "UL", &(meta.len() as u32).to_le_bytes()),
            meta.clone(),
            [short(0x10, 255), short(0x11, 255), short(0x100, 8)].concat(),
            b"\xe0\x7f\x10\0OB\0\0\xff\xff\xff\xff".into(),
            [element(0xfffe_e000, &[]), element(0xfffe_e000, &stream), element(0xfffe_e0dd, &[])].concat(),
        ];
        assert_mentions(&refusal(&Folder::new().write("a.dcm", parts.concat()), &Options::default()), cause);
    }
}

/// Segment 1 at heights 0 and 3 and segment 2 at heights 0 and 1, in frames of two bits.
fn segmentation() -> DataSet {
    let frame = |(segment, height): (u16, u8)| {
        DataSet::default()
            .with_items(0x0020_9113, [DataSet::default().with(POSITION, format!("0\\0\\{height}"))])
            .with_items(0x0062_000a, [DataSet::default().with_short(0x0062_000b, segment)])
    };
    let white = little_endian([0xffff, 0x8080, 0x8080]);
    slice(0.0, 0)
        .with(FRAMES, "4")
        .with_short(BITS_ALLOCATED, 1)
        .with_items(
            0x0062_0002,
            [DataSet::default()
                .with_short(0x0062_0004, 1)
                .with(0x0062_0005, "liver")
                .with(0x0062_000d, white)],
        )
        .with_items(0x5200_9230, [(1, 0), (1, 3), (2, 0), (2, 1)].map(frame))
        .with(PIXELS, [0b01_10_10_11, 0])
}

#[test]
fn a_segmentation_becomes_a_label_map_with_its_empty_slices() {
    let folder = Folder::new();
    let path = folder.write("seg.dcm", segmentation().file());
    let volume = load(&path);
    assert!(volume.header().labels);
    assert_eq!(values(&volume), [1.0, 2.0, 2.0, 0.0, 0.0, 0.0, 0.0, 1.0]);
    let liver = &labels::read(&path).unwrap()[0];
    assert_eq!((liver.value, liver.name.as_str()), (1, "liver"));
    assert!(liver.color.unwrap().iter().all(|&part| part > 0.999));
}

#[test]
fn damaged_files_cause_no_panic() {
    for original in [slice(2.0, 3), segmentation()] {
        let folder = folder_of((!original.0.contains_key(&FRAMES)).then(|| slice(0.0, 1)));
        let (file, options) =
            (folder.write("damaged", original.file()), Options { resample: true, ..Options::default() });
        survives_damage(&file, &original.file(), || read_volume(folder.path(), &options));
    }
}
