//! Small pictures of the viewports.

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::{UVec2, Vec4};
use html_escape::encode_double_quoted_attribute;
use serde::{Deserialize, Serialize};

use super::html::element;
use crate::Picture;
use crate::session::Session;

const MAX_EDGE: u32 = 256;

/// A viewport's last picture.
#[derive(Clone, Serialize, Deserialize)]
pub struct Thumbnail {
    pub viewport: String,
    pub caption: String,
    /// In Base64.
    png: String,
}

impl Thumbnail {
    /// Reads the last picture of each viewport whose last frame was drawn and can still be read, and shows it to `also`.
    pub fn of_all(session: &mut Session, mut also: impl FnMut(&str, &Picture)) -> Vec<Self> {
        let status = session.status();
        let thumbnails = status.viewports.into_iter().filter_map(|(viewport, state)| {
            let caption = format!("{}, {}", state.plugin.name, state.strategy?);
            let (picture, mut png) = (session.picture(&viewport).ok()?, Vec::new());
            also(&viewport, &picture);
            shrunk(&picture).write_png(&mut png, status.scene.viewports[&viewport].background).ok()?;
            Some(Self { viewport, caption, png: BASE64_STANDARD.encode(png) })
        });
        thumbnails.collect()
    }
}

/// The pictures side by side, as HTML.
pub fn gallery(thumbnails: &[Thumbnail]) -> String {
    let figures = thumbnails.iter().map(|Thumbnail { viewport, caption, png }| {
        let [alt, png] = [viewport, png].map(encode_double_quoted_attribute);
        let caption = element("b", viewport) + &element("span", caption);
        format!("<figure><img src=\"data:image/png;base64,{png}\" alt=\"The last frame of {alt}\"><figcaption>{caption}</figcaption></figure>")
    });
    format!("<div class=\"pictures\">{}</div>\n", figures.collect::<String>())
}

/// Averages squares of pixels.
fn shrunk(picture: &Picture) -> Picture {
    let factor = picture.size.max_element().div_ceil(MAX_EDGE);
    let size = picture.size.map(|edge| edge.div_ceil(factor));
    let area = |from: UVec2, to: UVec2| {
        (from.y..to.y).flat_map(move |y| (from.x..to.x).map(move |x| UVec2::new(x, y)))
    };
    let pixels = area(UVec2::ZERO, size).map(|small| {
        let (from, to) = (small * factor, ((small + 1) * factor).min(picture.size));
        let sum: Vec4 = area(from, to).map(|at| Vec4::from(picture.pixel(at.x, at.y))).sum();
        (sum / (to - from).element_product() as f32).to_array()
    });
    Picture { size, pixels: pixels.collect() }
}
