//! Values, axes and geometry of the formats that store plain arrays.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::UVec3;
use voxbench::Error;
use voxbench::formats::{self, Options, RawLayout};
use voxbench::volume::Scalar;

use crate::samples::{self, gzip, little_endian, metaimage, mrc, nifti, npy, nrrd, put, ramp, ramp_values};
use crate::support::{Folder, assert_lies_at, assert_pieces_match_whole, load, try_load, values, whole};

#[test]
fn every_sample_reads_as_the_ramp_whole_and_in_pieces() {
    for sample in samples::all() {
        let folder = Folder::new();
        let reader = formats::open(&samples::write(&folder, &sample), &Options::default()).unwrap();
        assert_eq!(reader.header().grid.dims, UVec3::new(4, 3, 2), "{}", sample[0].0);
        assert_eq!(values(&whole(&*reader, 0)), ramp_values(), "{}", sample[0].0);
        if reader.pieces().is_some() {
            assert_pieces_match_whole(&*reader);
        }
    }
}

#[test]
fn an_error_from_the_receiver_ends_the_read_unchanged() {
    for sample in samples::all() {
        let folder = Folder::new();
        let reader = formats::open(&samples::write(&folder, &sample), &Options::default()).unwrap();
        assert_eq!(reader.read(0, &|_, _| Err(Error::Cancelled)), Err(Error::Cancelled));
    }
}

#[test]
fn headers_saved_on_windows_read_like_clean_ones() {
    let is_text_header =
        |name: &str| [".nhdr", ".mhd", ".dat", "text.vti"].iter().any(|end| name.ends_with(end));
    for sample in samples::all().into_iter().filter(|sample| is_text_header(sample[0].0)) {
        let folder = Folder::new();
        samples::write(&folder, &sample);
        let (name, clean) = &sample[0];
        let saved = format!("\u{feff}{}", String::from_utf8_lossy(clean).replace('\n', " \r\n"));
        assert_eq!(values(&load(&folder.write(&name.to_uppercase(), saved))), ramp_values(), "{name}");
    }
}

#[test]
fn a_nifti_sform_wins_over_its_qform_and_both_become_lps_millimetres() {
    let folder = Folder::new();
    let lies_at = |file: &[u8], world| assert_lies_at(&load(&folder.write("a.nii", file)), [1.0; 3], world);
    lies_at(&nifti(), [2.0, 3.0, 4.0]);
    // A quarter turn about z takes the steps (2, 3, -4) to (-3, 2, -4).
    let qform = put(put(nifti(), 76, &[-1_f32]), 256, &[0.0, 0.0, FRAC_1_SQRT_2, 10.0, 20.0, 30.0]);
    let qform = put(qform, 252, &[1_i16]);
    lies_at(&qform, [-7.0, -22.0, 26.0]);
    let sform =
        put(put(qform, 254, &[1_i16]), 280, &[1_f32, 0.0, 0.0, 1.0, 0.0, 1.0, 0.0, 2.0, 0.0, 0.0, 1.0, 3.0]);
    lies_at(&sform, [-2.0, -3.0, 4.0]);
    lies_at(&put(sform, 123, &[1_u8]), [-2000.0, -3000.0, 4000.0]);
}

#[test]
fn nifti_scaling_applies_unless_its_slope_is_zero() {
    let folder = Folder::new();
    let last = |scaling: [f32; 2]| values(&load(&folder.write("a.nii", put(nifti(), 112, &scaling))))[23];
    assert_eq!([last([2.0, -5.0]), last([0.0, -5.0]), last([f32::NAN; 2])], [41.0, 23.0, 23.0]);
}

#[test]
fn the_frames_of_a_compressed_file_can_be_read_in_any_order() {
    let folder = Folder::new();
    let path = folder.write("a.nii.gz", gzip(&put(nifti(), 40, &[4_i16, 2, 2, 2, 3])));
    let reader = formats::open(&path, &Options::default()).unwrap();
    for frame in [0, 1, 1, 2, 0, 2, 1] {
        assert_eq!(values(&whole(&*reader, frame)), ramp_values()[frame as usize * 8..][..8]);
    }
    assert!(reader.read(3, &|_, _| Ok(())).is_err());
}

#[test]
fn nrrd_spaces_become_lps() {
    let folder = Folder::new();
    for (space, world) in
        [("RAS", [-3.0, -3.0, 7.0]), ("left-anterior-superior", [3.0, -3.0, 7.0]), ("LPS", [3.0, 3.0, 7.0])]
    {
        let fields =
            format!("space: {space}\nspace directions: (0,1,0) ( 2, 0, 0 ) (0,0,4)\nspace origin: (1,2,3)");
        assert_lies_at(&load(&folder.write("a.nrrd", nrrd(&fields, &ramp()))), [1.0; 3], world);
    }
}

#[test]
fn an_axis_that_comes_first_can_be_channels_or_time() {
    let folder = Folder::new();
    let odd: Vec<f64> = ramp_values().into_iter().skip(1).step_by(2).collect();
    for (kind, channel, frame) in [("vector", Some(1), 0), ("list", None, 1)] {
        let fields = format!("dimension: 4\nsizes: 2 2 3 2\nkinds: {kind} domain domain domain");
        let path = folder.write("a.nrrd", nrrd(&fields, &ramp()));
        assert_eq!(values(&try_load(&path, &Options { channel, ..Options::default() }, frame).unwrap()), odd);
    }
}

#[test]
fn a_metaimage_matrix_lists_one_axis_after_another() {
    let fields = "TransformMatrix = 0 1 0 0 0 1 1 0 0\nElementSpacing = 2 3 4\nOffset = 1 1 1\nElementDataFile = LOCAL";
    assert_lies_at(
        &load(&Folder::new().write("a.mha", metaimage(fields, &ramp()))),
        [1.0; 3],
        [5.0, 3.0, 4.0],
    );
}

#[test]
fn mrc_axes_follow_their_order_and_start() {
    // Columns run along z, rows along x and sections along y, with spacings (1, 2, 3).
    let file = put(put(mrc(), 64, &[3, 1, 2]), 16, &[10, 0, 0]);
    assert_lies_at(&load(&Folder::new().write("a.mrc", file)), [1.0, 2.0, 1.0], [2.0, 2.0, 33.0]);
}

#[test]
fn half_floats_arrive_as_floats() {
    let file = npy("<f2", "1, 1, 3", &little_endian([0x3c00, 0xc000, 0x3555]));
    assert_eq!(values(&load(&Folder::new().write("a.npy", file))), [1.0, -2.0, 1365.0 / 4096.0]);
}

#[test]
fn a_stated_spacing_keeps_origin_and_directions() {
    let folder = Folder::new();
    let path = folder
        .write("a.nrrd", nrrd("space directions: (0,5,0) (-5,0,0) (0,0,0)\nspace origin: (1,2,3)", &ramp()));
    let options = Options { spacing: Some([1.0, 2.0, 3.0]), ..Options::default() };
    assert_lies_at(&try_load(&path, &options, 0).unwrap(), [1.0; 3], [-1.0, 3.0, 6.0]);
}

#[test]
fn a_stated_layout_reads_any_file_and_lattices_skip_wide_rows() {
    let folder = Folder::new();
    let path = folder
        .write("scan.bin", [7].into_iter().chain((0..60_000).flat_map(u16::to_be_bytes)).collect::<Vec<_>>());
    let raw = Some(RawLayout { dims: [3000, 5, 4], scalar: Scalar::U16, big_endian: true, offset: 1 });
    let reader = formats::open(&path, &Options { raw, ..Options::default() }).unwrap();
    assert!(values(&whole(&*reader, 0)).into_iter().eq((0..60_000).map(f64::from)));
    assert_pieces_match_whole(&*reader);
}

#[test]
#[cfg(feature = "tiff")]
fn a_folder_of_tiff_slices_is_sorted_as_people_count() {
    let folder = Folder::new();
    folder.write("z10.TIF", samples::tiff("", &[], &[little_endian(12..24)]));
    folder.write("z9.tif", samples::tiff("", &[], &[little_endian(0..12)]));
    folder.write("._z9.tif", "what macOS leaves on other file systems");
    assert_eq!(values(&load(folder.path())), ramp_values());
}

#[test]
fn a_volume_is_anatomical_only_if_its_file_says_how_it_lies_in_a_patient() {
    let directions = "space directions: (1,0,0) (0,1,0) (0,0,1)";
    let turned = |sides: &str| {
        metaimage(&format!("TransformMatrix = 0 -1 0 1 0 0 0 0 1\n{sides}\nElementDataFile = LOCAL"), &ramp())
    };
    let cases = [
        ("a.nii", nifti(), false),
        ("a.nii", put(nifti(), 252, &[1_i16]), true),
        ("a.nrrd", nrrd(&format!("space: RAS\n{directions}"), &ramp()), true),
        ("a.nrrd", nrrd(&format!("space: 3D-right-handed\n{directions}"), &ramp()), false),
        ("a.nrrd", nrrd("space: RAS", &ramp()), false),
        ("a.mha", turned("AnatomicalOrientation = PRI"), true),
        ("a.mha", turned("AnatomicalOrientation = RAI"), false),
        ("a.mha", turned(""), false),
        ("a.mrc", mrc(), false),
    ];
    for (number, (name, bytes, expected)) in cases.into_iter().enumerate() {
        assert_eq!(load(&Folder::new().write(name, bytes)).header().anatomical, expected, "case {number}");
    }
}

#[test]
fn headers_with_very_many_fields_are_read() {
    let fields =
        |separator| (0..100_000).map(|number| format!("k{number}{separator} 1\n")).collect::<String>();
    for (name, bytes) in [
        ("a.nrrd", nrrd(fields(':').trim_end(), &ramp())),
        ("a.mha", metaimage(&(fields('=') + "ElementDataFile = LOCAL"), &ramp())),
    ] {
        assert_eq!(values(&load(&Folder::new().write(name, bytes))), ramp_values());
    }
}
