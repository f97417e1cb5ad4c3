//! Small files in each format, written here from the specifications.
//!
//! Each holds the ramp: 4 x 3 x 2 voxels of 16 bits that count up from 0.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;

pub fn ramp_values() -> Vec<f64> {
    (0..24).map(f64::from).collect()
}

pub fn little_endian(values: impl IntoIterator<Item = u16>) -> Vec<u8> {
    values.into_iter().flat_map(u16::to_le_bytes).collect()
}

pub fn ramp() -> Vec<u8> {
    little_endian(0..24)
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn bzip2(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// Overwrites part of a header.
pub fn put<T: bytemuck::Pod>(mut file: Vec<u8>, offset: usize, values: &[T]) -> Vec<u8> {
    let bytes: &[u8] = bytemuck::cast_slice(values);
    file[offset..][..bytes.len()].copy_from_slice(bytes);
    file
}

pub fn nifti() -> Vec<u8> {
    let file = put([vec![0; 352], ramp()].concat(), 0, &[348]);
    let file = put(put(file, 40, &[3_i16, 4, 3, 2, 1, 1, 1, 1]), 70, &[512_i16, 16]);
    put(put(put(file, 76, &[1_f32, 2.0, 3.0, 4.0]), 108, &[352_f32]), 344, b"n+1\0")
}

/// `fields` come after the usual ones, and so replace them.
pub fn nrrd(fields: &str, data: &[u8]) -> Vec<u8> {
    let usual =
        "NRRD0005\n# a comment\ntype: ushort\ndimension: 3\nsizes: 4 3 2\nendian: little\nencoding: raw\n";
    [format!("{usual}{fields}\n\n").as_bytes(), data].concat()
}

pub fn metaimage(fields: &str, data: &[u8]) -> Vec<u8> {
    [format!("NDims = 3\nDimSize = 4 3 2\nElementType = MET_USHORT\n{fields}\n").as_bytes(), data].concat()
}

pub fn npy(type_code: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': '{type_code}', 'fortran_order': False, 'shape': ({shape}), }}");
    [&b"\x93NUMPY\x01\x00\x76\x00"[..], format!("{header:117}\n").as_bytes(), data].concat()
}

pub fn npz(names: &[&str]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let volumes = names.iter().map(|name| (*name, npy("<u2", "2, 3, 4", &ramp())));
    for (name, file) in volumes.chain([("spacing", npy("|u1", "3,", &[1, 1, 2]))]) {
        archive.start_file(format!("{name}.npy"), zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(&file).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub fn mrc() -> Vec<u8> {
    let file = put([vec![0; 1024], ramp()].concat(), 0, &[4, 3, 2, 6, 0, 0, 0, 4, 3, 2]);
    put(put(put(file, 40, &[4_f32, 6.0, 6.0, 90.0, 90.0, 90.0]), 64, &[1, 2, 3]), 208, b"MAP DD\0\0")
}

fn vti(attributes: &str, array: &str, appended: &[u8]) -> Vec<u8> {
    let xml = format!(
        r#"<VTKFile type="ImageData" byte_order="LittleEndian" {attributes}>
<ImageData WholeExtent="1 4 0 2 0 1" Origin="0 0 0" Spacing="2 1 1"><Piece Extent="1 4 0 2 0 1">
<PointData><DataArray type="UInt16" Name="ramp" {array}</DataArray></PointData>
</Piece></ImageData><AppendedData encoding="raw">_"#
    );
    [xml.as_bytes(), appended, b"</AppendedData></VTKFile>"].concat()
}

pub fn vrdf(transfer_function: &str) -> Vec<u8> {
    let voxels: Vec<u8> = (0..24_u8).flat_map(|value| f32::from(value).to_le_bytes()).collect();
    let blocks =
        [br#"{"dim":[4,3,2],"dtype":"float32","mode":"labelmap"}"#, transfer_function.as_bytes(), &voxels];
    let body = blocks.map(|block| [&(block.len() as u64).to_le_bytes(), block].concat()).concat();
    [&b"VRDF0001"[..], &(body.len() as u64 + 16).to_le_bytes(), &body].concat()
}

/// A page for each strip, with further tags that hold one number.
pub fn tiff(description: &str, tags: &[(u16, u32)], strips: &[Vec<u8>]) -> Vec<u8> {
    let mut file = [b"II*\0\0\0\0\0", description.as_bytes(), b"\0\0\0\0\0"].concat();
    let mut pointer = 4;
    for strip in strips {
        let sizes =
            [(256, 4), (257, 3), (258, 16), (262, 1), (273, file.len() as u32), (279, strip.len() as u32)];
        let mut entries: Vec<_> = sizes.iter().chain(tags).map(|&(tag, value)| (tag, 4, 1, value)).collect();
        entries.push((270, 2, description.len() as u32 + 5, 8));
        entries.sort_unstable();
        file.extend(strip);
        let directory = file.len() as u32;
        file = put(file, pointer, &[directory]);
        file.extend(little_endian([entries.len() as u16]));
        for (tag, kind, count, value) in entries {
            file.extend([little_endian([tag, kind]), [count, value].map(u32::to_le_bytes).concat()].concat());
        }
        pointer = file.len();
        file.extend([0; 4]);
    }
    file
}

/// The name of a file that opens as the ramp, and every file that it needs; that one comes first.
pub type Sample = Vec<(&'static str, Vec<u8>)>;

pub fn all() -> Vec<Sample> {
    let slices = [little_endian(0..12), little_endian(12..24)];
    let printed = (0..24).map(|value| format!("{value} ")).collect::<String>();
    let hex: String = ramp().iter().map(|byte| format!("{byte:02X}")).collect();
    let counts = |counts: &[u32]| counts.iter().flat_map(|count| count.to_le_bytes()).collect::<Vec<u8>>();
    let blocks = [zlib(&ramp()[..32]), zlib(&ramp()[32..])];
    let table = counts(&[2, 32, 16, blocks[0].len() as u32, blocks[1].len() as u32]);
    let in_base64 = [table, blocks.concat()].map(|part| BASE64_STANDARD.encode(part)).concat();
    let pair = put(put(nifti(), 108, &[0_f32]), 344, b"ni1\0")[..348].to_vec();
    let numbered = |header| vec![header, ("s 08.raw", slices[0].clone()), ("s10.raw", slices[1].clone())];

    let alone = [
        ("a.nii", nifti()),
        ("a.nii.gz", gzip(&nifti())),
        ("unpacked.nii.gz", nifti()),
        ("raw.nrrd", nrrd("spacings: 1 2 nan", &ramp())),
        ("big.nrrd", nrrd("endian: big", &(0..24).flat_map(u16::to_be_bytes).collect::<Vec<_>>())),
        ("gzip.nrrd", nrrd("encoding: gz\nbyte skip: 2", &gzip(&[vec![9, 9], ramp()].concat()))),
        ("bzip2.nrrd", nrrd("encoding: bzip2", &bzip2(&ramp()))),
        ("text.nrrd", nrrd("encoding: ASCII\nline skip: 1", format!("title\n{printed}").as_bytes())),
        ("hex.nrrd", nrrd("encoding: hex\nspace directions: (1,0,0) (0,1,0) (0,0,1)", hex.as_bytes())),
        ("a.mha", metaimage("CompressedData = True\nElementDataFile = LOCAL", &zlib(&ramp()))),
        ("text.mha", metaimage("BinaryData = False\nElementDataFile = LOCAL", printed.as_bytes())),
        ("ramp_4x3x2_uint16.raw", ramp()),
        ("a.npy", npy("<u2", "2, 3, 4", &ramp())),
        ("a.npz", npz(&["ramp"])),
        ("a.mrc", mrc()),
        ("a.map.gz", gzip(&mrc())),
        ("text.vti", vti("", &format!(r#"format="ascii">{printed}"#), &[])),
        ("raw.vti", vti("", r#"format="appended" offset="0">"#, &[counts(&[48]), ramp()].concat())),
        (
            "zlib.vti",
            vti(r#"compressor="vtkZLibDataCompressor""#, &format!(r#"format="binary">{in_base64}"#), &[]),
        ),
        ("a.vrdf", vrdf("{}")),
    ];
    let mut samples: Vec<Sample> = alone.into_iter().map(|file| vec![file]).collect();
    samples.extend([
        vec![("pair.hdr", pair.clone()), ("pair.img.gz", gzip(&ramp()))],
        vec![("PAIR.IMG", ramp()), ("PAIR.HDR", pair)],
        vec![
            ("end.nhdr", nrrd("byte skip: -1\ndata file: é.raw", &[])),
            ("é.raw", [vec![7; 5], ramp()].concat()),
        ],
        numbered(("list.nhdr", nrrd("data file: LIST\ns 08.raw\ns10.raw", &[]))),
        numbered(("list.mhd", metaimage("ElementDataFile = LIST\ns 08.raw\ns10.raw", &[]))),
        vec![
            ("pattern.nhdr", nrrd("encoding: gzip\ndata file: s%02d.gz 10 8 -2", &[])),
            ("s10.gz", gzip(&slices[0])),
            ("s08.gz", gzip(&slices[1])),
        ],
        vec![
            ("a.dat", b"ObjectFileName: my scan.raw\nResolution: 4 3 2\nFormat: USHORT\n".into()),
            ("my scan.raw", ramp()),
        ],
    ]);
    if cfg!(feature = "tiff") {
        let differences = [0, 12]
            .map(|first| zlib(&little_endian((0..12).map(|at| if at % 4 == 0 { first + at } else { 1 }))));
        let ome = r#"<OME UUID="a"><Image><Pixels DimensionOrder="XYZCT" SizeZ="2" SizeC="1" SizeT="1">
            <TiffData IFD="0"/><TiffData FirstZ="1" IFD="0"><UUID FileName="b.ome.tif">b</UUID></TiffData>
            </Pixels></Image></OME>"#;
        samples.extend([
            vec![("plain.tif", tiff("", &[], &slices))],
            vec![("deflate.tif", tiff("", &[(259, 8), (317, 2)], &differences))],
            vec![("imagej.tif", tiff("ImageJ=1.54\nimages=2\nslices=2\nspacing=2", &[], &slices))],
            vec![("a.ome.tif", tiff(ome, &[], &slices[..1])), ("b.ome.tif", tiff("", &[], &slices[1..]))],
        ]);
    }
    if cfg!(feature = "zarr") {
        let image = r#"{"multiscales": [{"axes": [{"name": "z", "type": "space"}, "y", "x"], "datasets":
            [{"path": "0", "coordinateTransformations": [{"type": "scale", "scale": [3, 2, 1]}]}]}]}"#;
        let array = r#"{"zarr_format": 2, "shape": [2, 3, 4], "chunks": [1, 3, 4], "dtype": "<u2", "order": "C",
            "fill_value": 0, "filters": null, "compressor": null}"#;
        let chunks = [("z/0/0.0.0", slices[0].clone()), ("z/0/1.0.0", slices[1].clone())];
        samples.push(
            [("z/.zattrs", image.into()), ("z/0/.zarray", array.into())].into_iter().chain(chunks).collect(),
        );
    }
    samples
}

/// Writes a sample, and returns the file to open.
pub fn write(folder: &crate::support::Folder, sample: &Sample) -> std::path::PathBuf {
    sample.iter().map(|(name, bytes)| folder.write(name, bytes)).collect::<Vec<_>>().remove(0)
}
