//! A run's pictures: a numbered PNG sequence for each viewport.

use std::path::{Path, PathBuf};

use glam::{UVec2, Vec2, Vec4};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use rayon::prelude::*;

use crate::session::{Row, Session};
use crate::{Picture, Result};

const FOLDER: &str = "pictures";
const BEFORE_NUMBER: &str = ".frame-";
/// A viewport may have any name, and a file may not.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');

/// A picture's path within its run's folder.
pub(super) fn name(frame: u64, viewport: &str) -> String {
    format!("{FOLDER}/{}{BEFORE_NUMBER}{frame:06}.png", utf8_percent_encode(viewport, ESCAPED))
}

/// The files in a run's folder that are named like its pictures.
pub(super) fn all_in(run: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let is_picture = |name: &str| {
        let number = name.strip_suffix(".png").and_then(|stem| Some(stem.rsplit_once(BEFORE_NUMBER)?.1));
        number.is_some_and(|number| number.len() >= 6 && number.bytes().all(|byte| byte.is_ascii_digit()))
    };
    let entries = run.join(FOLDER).read_dir().into_iter().flatten().flatten();
    entries.filter(move |entry| entry.file_name().to_str().is_some_and(is_picture)).map(|entry| entry.path())
}

/// The picture of a row that was just drawn, as the window would show it: at the viewport's size even
/// if it was drawn smaller, and clear if nothing drew it.
pub(super) fn shown(session: &mut Session, row: &Row) -> Result<Picture> {
    let size = UVec2::from(session.scene().viewports[&row.viewport].size);
    if row.strategy.is_empty() {
        return Ok(Picture { size, pixels: vec![[0.0; 4]; size.element_product() as usize] });
    }
    Ok(enlarged(session.picture(&row.viewport)?, size))
}

/// That picture's file.
pub(super) fn png(session: &mut Session, row: &Row) -> Result<Vec<u8>> {
    let (mut bytes, background) = (Vec::new(), session.scene().viewports[&row.viewport].background);
    shown(session, row)?.write_png(&mut bytes, background).expect("memory takes any picture");
    Ok(bytes)
}

/// The BLAKE3 hash of a picture's floats.
pub(super) fn hash(picture: &Picture) -> String {
    blake3::Hasher::new().update_rayon(bytemuck::cast_slice(&picture.pixels)).finalize().to_string()
}

/// Bilinear, with the outer pixels held.
pub(super) fn enlarged(picture: Picture, size: UVec2) -> Picture {
    if picture.size == size {
        return picture;
    }
    let (last, ratio) = (picture.size - 1, picture.size.as_vec2() / size.as_vec2());
    let pixel = |index: u32| {
        let at = ((UVec2::new(index % size.x, index / size.x).as_vec2() + 0.5) * ratio - 0.5)
            .clamp(Vec2::ZERO, last.as_vec2());
        let (low, high, share) = (at.as_uvec2(), (at.as_uvec2() + 1).min(last), at.fract());
        let row = |y| Vec4::from(picture.pixel(low.x, y)).lerp(picture.pixel(high.x, y).into(), share.x);
        row(low.y).lerp(row(high.y), share.y).to_array()
    };
    Picture { size, pixels: (0..size.element_product()).into_par_iter().map(pixel).collect() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_enlarged_picture_is_linear_between_the_centres_of_its_pixels() {
        let small = Picture { size: UVec2::new(2, 1), pixels: vec![[0.0; 4], [1.0; 4]] };
        let large = enlarged(small, UVec2::new(4, 2));
        assert_eq!(large.pixels, [0.0, 0.25, 0.75, 1.0].map(|value| [value; 4]).repeat(2));
    }
}
