//! Each fault is refused with the file's name and the cause.

use voxbench::formats::{self, Options};

use crate::samples::{self, gzip, metaimage, mrc, nifti, npy, npz, nrrd, put, ramp};
use crate::support::{Folder, assert_mentions, refusal, try_load};

#[test]
fn a_wrong_header_is_refused_on_opening() {
    let huge = "sizes: 4000 4000 4000";
    let cases = [
        ("a.xyz", ramp(), "unknown format"),
        ("a.nii", Vec::new(), "truncated"),
        ("a.nii", vec![1; 400], "not a NIfTI file"),
        ("a.nii", put(nifti(), 42, &[3000_i16; 3]), "truncated"),
        ("a.nii.gz", gzip(&put(nifti(), 42, &[3000_i16; 3])), "truncated"),
        ("a.nii", put(nifti(), 42, &[-4_i16]), "dimensions"),
        ("a.nii", put(nifti(), 70, &[1536_i16]), "data type 1536"),
        ("a.nii", put(nifti(), 80, &[0_f32]), "spacing"),
        ("a.nii", put(nifti(), 80, &[f32::NAN]), "spacing"),
        ("a.hdr", put(nifti(), 344, b"ni1\0"), "a.img is missing"),
        ("a.nrrd", nrrd(huge, &ramp()), "truncated"),
        ("a.nrrd", nrrd("byte skip: -1", &ramp()[..40]), "truncated"),
        ("a.nrrd", nrrd("sizes: 4 0 2", &ramp()), "dimensions"),
        ("a.nrrd", nrrd("sizes: 4000000000 4000000000 4000000000", &ramp()), "dimensions"),
        ("a.nrrd", nrrd("sizes: 1000000 1000000 1", &ramp()), "one slice would take"),
        ("a.nrrd", nrrd("encoding: zstd", &ramp()), "encoding `zstd`"),
        ("a.nrrd", nrrd("spacings: 0,5 1 1", &ramp()), "`0,5`"),
        ("a.nrrd", nrrd("space directions: (1,0,0) (0,1,0) (1,1,0)", &ramp()), "singular"),
        ("a.nhdr", nrrd("data file: gone.raw", &[]), "gone.raw"),
        ("a.nhdr", nrrd("data file: s%d.raw 1 2000000000 1", &[]), "cannot be counted"),
        ("a.mhd", metaimage("ElementDataFile = gone.raw", &[]), "gone.raw"),
        ("a.mhd", metaimage("", &[]), "no `ElementDataFile`"),
        ("a.raw", ramp(), "need a layout"),
        ("a_4x3x2_uint8.raw", ramp(), "promises 24 bytes, but it has 48"),
        ("a.npy", npy("<c8", "1, 2, 3", &ramp()), "type `<c8`"),
        (
            "a.npy",
            put(npy("<u2", "2, 3, 4", &ramp()), 6, &[2_u8, 0, 255, 255, 255, 255]),
            "header is too long",
        ),
        ("a.npy", npy("<u2", &"{".repeat(50), &ramp()), "or it is damaged"),
        ("a.npz", npz(&["ct", "mask"]), "choose a `variable` from `ct`, `mask`"),
        ("a.mrc", put(mrc(), 12, &[101]), "mode 101"),
        #[cfg(feature = "tiff")]
        ("a.tif", samples::tiff("", &[(259, 34712)], &[ramp()]), "compression method 34712"),
        #[cfg(feature = "tiff")]
        ("a.tif", samples::tiff("ImageJ=1\nimages=4000000000", &[], &[ramp()[..24].into()]), "truncated"),
    ];
    for (name, bytes, cause) in cases {
        let folder = Folder::new();
        let path = folder.write(name, bytes);
        assert!(formats::open(&path, &Options::default()).is_err(), "{cause}");
        assert_mentions(&refusal(&path, &Options::default()), cause);
    }
}

#[test]
fn damaged_compressed_data_is_refused_on_reading() {
    let folder = Folder::new();
    let refused =
        |data: &[u8]| refusal(&folder.write("a.nrrd", nrrd("encoding: gzip", data)), &Options::default());
    let packed = gzip(&ramp());
    assert_mentions(&refused(&packed[..packed.len() / 2]), "truncated");
    assert_mentions(&refused(&put(packed.clone(), packed.len() - 8, &[0])), "checksum");
    assert_mentions(&refused(&gzip(&vec![0; 64 << 20])), "far more than its header describes");
}

#[test]
fn a_file_cut_short_never_reads_as_other_values() {
    for sample in samples::all() {
        let folder = Folder::new();
        let path = samples::write(&folder, &sample);
        let (name, bytes) = &sample[sample.len() - 1];
        // Data that is counted from the end of its file cannot show that it was cut.
        if sample[0].0 == "end.nhdr" {
            continue;
        }
        // A printed number that loses its last digit is still a number.
        for length in
            (0..bytes.len()).filter(|&length| !name.starts_with("text") || length + 2 != bytes.len())
        {
            folder.write(name, &bytes[..length]);
            if let Ok(volume) = try_load(&path, &Options::default(), 0) {
                assert_eq!(crate::support::values(&volume), samples::ramp_values(), "{name} cut to {length}");
            }
        }
    }
}

#[test]
fn a_wrong_choice_is_refused_with_the_right_ones() {
    let folder = Folder::new();
    let path = folder.write("a.npz", npz(&["density"]));
    let refused = |options| refusal(&path, &options);
    assert_mentions(&refused(Options { variable: Some("densty".into()), ..Options::default() }), "`density`");
    assert_mentions(&refused(Options { channel: Some(1), ..Options::default() }), "the file has 1");
    assert_mentions(&refused(Options { spacing: Some([1.0, 0.0, 1.0]), ..Options::default() }), "above 0");
}

#[test]
fn no_format_ignores_a_variable() {
    for sample in samples::all() {
        let folder = Folder::new();
        let options = Options { variable: Some("absent".into()), ..Options::default() };
        assert_mentions(&refusal(&samples::write(&folder, &sample), &options), "no variable `absent`");
    }
}

/// All slices of one layer of its chunks would take a petabyte.
#[cfg(feature = "zarr")]
#[test]
fn deep_chunks_are_reached_without_room_for_their_whole_layer() {
    let folder = Folder::new();
    let array = r#"{"zarr_format": 2, "shape": [1000000, 32768, 32768], "chunks": [1000000, 1, 1024],
        "dtype": "|u1", "order": "C", "fill_value": 0, "filters": null, "compressor": {"id": "zlib", "level": 1}}"#;
    folder.write("0.0.0", samples::zlib(&ramp()));
    assert_mentions(
        &refusal(&folder.write(".zarray", array), &Options::default()),
        "the chunk with voxel [0, 0, ",
    );
}

#[cfg(feature = "tiff")]
#[test]
fn a_jpeg_that_claims_more_pixels_than_it_can_hold_is_refused_undecoded() {
    let frame_header = vec![0xff, 0xd8, 0xff, 0xc0, 0, 11, 8, 0x50, 0, 0x50, 0, 1, 1, 0x11, 0];
    let file = samples::tiff("", &[(259, 7)], &[frame_header]);
    let message = refusal(&Folder::new().write("a.tif", file), &Options::default());
    assert_mentions(&message, "too short for 20480 x 20480 pixels");
}
