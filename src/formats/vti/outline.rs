//! The XML of a VTK file, read without holding the data that lies within it.

use std::fs::File;
use std::io::{BufRead, BufReader, Seek};
use std::ops::Range;
use std::path::Path;

use anyhow::{Result, bail};
use quick_xml::events::{BytesStart, Event};

use crate::formats::text::{Fields, decode};

#[derive(Default)]
pub struct Outline {
    pub file: Fields,
    pub image: Fields,
    pub pieces: Vec<Fields>,
    pub arrays: Vec<DataArray>,
    /// The attributes of `AppendedData`, and the offset of its first byte.
    pub appended: Option<(Fields, u64)>,
}

pub struct DataArray {
    pub fields: Fields,
    pub on_cells: bool,
    /// Whether the file names it as its scalars.
    pub is_active: bool,
    /// Where the element's own text lies.
    pub inline: Range<u64>,
}

impl Outline {
    pub fn read(path: &Path) -> Result<Self> {
        let mut reader = quick_xml::Reader::from_reader(BufReader::new(File::open(path)?));
        let (mut outline, mut buffer) = (Self::default(), Vec::new());
        let mut open: Vec<(String, Fields)> = Vec::new();
        loop {
            buffer.clear();
            let event = reader.read_event_into(&mut buffer)?;
            match &event {
                Event::Start(tag) | Event::Empty(tag) if tag.name().as_ref() == b"AppendedData" => {
                    reader.get_mut().skip_until(b'_')?;
                    outline.appended = Some((attributes(tag)?, reader.get_mut().stream_position()?));
                    return Ok(outline);
                }
                Event::Start(tag) | Event::Empty(tag) => {
                    let name = decode(tag.name().as_ref());
                    outline.note(&name, attributes(tag)?, open.last());
                    if matches!(event, Event::Start(_)) {
                        open.push((name, attributes(tag)?));
                    }
                }
                Event::End(_) => drop(open.pop()),
                Event::Eof if open.is_empty() => return Ok(outline),
                Event::Eof => bail!("truncated: its XML ends early"),
                _ => {}
            }
            if let [.., (parent, _), (name, _)] = &open[..]
                && name == "DataArray"
                && let Some(text) = skip_text(reader.get_mut())?
                && let Some(array) = outline.arrays.last_mut().filter(|_| holds_voxels(parent))
            {
                array.inline = text;
            }
        }
    }

    fn note(&mut self, name: &str, fields: Fields, parent: Option<&(String, Fields)>) {
        match (name, parent) {
            ("VTKFile", _) => self.file = fields,
            ("ImageData", _) => self.image = fields,
            ("Piece", _) => self.pieces.push(fields),
            ("DataArray", Some((parent, roles))) if holds_voxels(parent) => {
                let is_active = roles.get("Scalars").is_some_and(|name| fields.get("Name") == Some(name));
                self.arrays.push(DataArray {
                    fields,
                    on_cells: parent == "CellData",
                    is_active,
                    inline: 0..0,
                });
            }
            _ => {}
        }
    }
}

fn holds_voxels(element: &str) -> bool {
    matches!(element, "PointData" | "CellData")
}

fn attributes(tag: &BytesStart) -> Result<Fields> {
    let mut fields = Fields::default();
    for attribute in tag.attributes() {
        let attribute = attribute?;
        fields.insert(
            &decode(attribute.key.as_ref()),
            &quick_xml::escape::unescape(&decode(&attribute.value))?,
        );
    }
    Ok(fields)
}

/// Moves to the next tag, and says where the text before it lies unless it is blank.
fn skip_text(file: &mut BufReader<File>) -> Result<Option<Range<u64>>> {
    let (start, mut is_blank) = (file.stream_position()?, true);
    loop {
        let buffer = file.fill_buf()?;
        let length = buffer.iter().position(|&byte| byte == b'<').unwrap_or(buffer.len());
        if length == 0 {
            return Ok((!is_blank).then_some(start..file.stream_position()?));
        }
        is_blank &= buffer[..length].trim_ascii().is_empty();
        file.consume(length);
    }
}
