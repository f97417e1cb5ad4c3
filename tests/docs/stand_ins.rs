//! Tiny files in place of those that a page names, and that its reader would bring.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use anyhow::Result;
use flate2::write::GzEncoder;
use tiff::encoder::{TiffEncoder, colortype};
use voxbench::Picture;
use voxbench::glam::{UVec2, Vec3, uvec3};

use crate::support::Bench;
use crate::{in_repository, links, shell, weather_files};

const EDGE: u32 = 12;

const SCENE: &str = "\
volumes: {head: {generate: phantom, dims: [16, 16, 16]}}
viewports: {main: {size: [16, 16]}}
timeline: {events: [{until: 4, orbit: 90}]}";

const PRESETS: &str = r#"<MRML><VolumeProperty name="CT-AAA" scalarOpacity="4 0 0 9 1"
    colorTransfer="8 0 0 0 0 9 1 1 1"/></MRML>"#;

/// Provides what a command reads. What it writes is left to it.
pub fn provide_for_command(bench: &Bench, words: &[String]) -> Result<()> {
    for pair in words.windows(2) {
        let (before, name) = (pair[0].as_str(), pair[1].as_str());
        match before {
            "-o" | ">" | "new" => {}
            _ if before.starts_with("--source") => {
                for folder in ["shaders", "plugins"] {
                    copy_folder(&in_repository(folder), &bench.path(name).join(folder))?;
                }
            }
            _ if bench.path(name).exists() => {}
            _ if before.starts_with("--plugins") => {
                shell::run(bench, &format!("voxbench plugin new {name}"))?
            }
            // Another machine's part of the same sweep.
            _ if words[1] == "merge" && before != "merge" && before != "voxbench" => {
                copy_folder(&bench.path(&words[2]), &bench.path(name))?;
            }
            _ => provide(bench, name)?,
        }
    }
    Ok(())
}

/// Does nothing for a name that it does not know, and the command that needs it then fails.
pub fn provide(bench: &Bench, name: &str) -> Result<()> {
    shell::ensure_stays_inside(name)?;
    let path = bench.path(name);
    if path.exists() || name.contains('=') {
        return Ok(());
    }
    let write = |content: &[u8]| _ = bench.write(name, content);
    match (name, name.split_once('.').unwrap_or_default().1) {
        _ if links::is_in_sources(name) && name.contains('/') => {
            copy_folder(in_repository(name).parent().unwrap(), path.parent().unwrap())?;
        }
        ("study", _) => {
            ["t1c", "flair"].iter().for_each(|code| _ = bench.write(&format!("study/{code}.vrdf"), vrdf()))
        }
        // A scan's folder holds DICOM files. To a command, one of TIFF slices is the same.
        ("head_phantom_ct", _) => {
            fs::create_dir(&path)?;
            for (z, slice) in ball().chunks((EDGE * EDGE) as usize).enumerate() {
                TiffEncoder::new(File::create(path.join(format!("{z}.tif")))?)?
                    .write_image::<colortype::Gray8>(EDGE, EDGE, slice)?;
            }
        }
        (_, "tif") => {
            let mut file = TiffEncoder::new(File::create(path)?)?;
            for slice in ball().chunks((EDGE * EDGE) as usize) {
                let channels: Vec<_> = slice.iter().flat_map(|&value| [value; 3]).collect();
                file.write_image::<colortype::RGB8>(EDGE, EDGE, &channels)?;
            }
        }
        (_, "yaml") => write(SCENE.as_bytes()),
        (_, "xml") => write(PRESETS.as_bytes()),
        (_, "png") => Picture { size: UVec2::splat(16), pixels: vec![[0.5; 4]; 256] }.save(&path, None)?,
        (_, "npy") => _ = bench.volume(name, [EDGE, EDGE, 3], |voxel| u8::from(voxel.x > voxel.y)),
        (_, "nrrd") => {
            let header = format!(
                "NRRD0004\ntype: uchar\ndimension: 3\nsizes: {EDGE} {EDGE} {EDGE}\nencoding: raw\n\n"
            );
            write(&[header.into_bytes(), ball()].concat());
        }
        (_, "nii.gz") => write(&nifti()?),
        (_, "nc") => write(&weather_files::netcdf()),
        (_, "grib") => write(&weather_files::grib()),
        _ => {}
    }
    Ok(())
}

fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to)?;
    for entry in from.read_dir()? {
        let entry = entry?;
        match entry.path().is_dir() {
            true => copy_folder(&entry.path(), &to.join(entry.file_name()))?,
            false => _ = fs::copy(entry.path(), to.join(entry.file_name()))?,
        }
    }
    Ok(())
}

/// Bytes that fall from the middle of a cube.
fn ball() -> Vec<u8> {
    let place =
        |index: u32| uvec3(index % EDGE, index / EDGE % EDGE, index / EDGE / EDGE).as_vec3() / EDGE as f32;
    (0..EDGE.pow(3)).map(|index| (250.0 - 500.0 * place(index).distance(Vec3::splat(0.5))) as u8).collect()
}

fn nifti() -> Result<Vec<u8>> {
    let mut header = [0; 352];
    let mut put = |offset: usize, bytes: &[u8]| header[offset..][..bytes.len()].copy_from_slice(bytes);
    put(0, &348_i32.to_le_bytes());
    put(40, [3, EDGE, EDGE, EDGE].map(|length| (length as i16).to_le_bytes()).as_flattened());
    // The type's code for bytes, and their bits.
    put(70, &[2, 0, 8, 0]);
    put(76, [1_f32.to_le_bytes(); 4].as_flattened());
    put(108, &352_f32.to_le_bytes());
    put(344, b"n+1\0");
    let mut file = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    file.write_all(&[&header[..], &ball()].concat())?;
    Ok(file.finish()?)
}

fn vrdf() -> Vec<u8> {
    let blocks = [
        br#"{"dim": [2, 2, 2], "mode": "anatomy_label_weighted", "channels": 2}"#.to_vec(),
        br#"{"entries": []}"#.to_vec(),
        1_f32.to_le_bytes().repeat(16),
    ];
    let body = blocks.map(|block| [&(block.len() as u64).to_le_bytes(), &block[..]].concat()).concat();
    [b"VRDF0001", &(body.len() as u64 + 16).to_le_bytes(), &body[..]].concat()
}
