//! The attributes of a file that bear on its voxels. All others, the patient's among them, are passed over.

use std::collections::HashMap;
use std::io::{Read, Seek};

use anyhow::{Context, Result, anyhow, ensure};
use dicom_core::{PrimitiveValue, Tag};
use dicom_dictionary_std::tags;
use dicom_parser::dataset::LazyDataToken;
use dicom_parser::dataset::lazy_read::LazyDataSetReader;
use dicom_transfer_syntax_registry::entries;

/// File meta information, acquisition, position, pixel format, segments and dose.
const KEPT_GROUPS: [u16; 6] = [0x0002, 0x0018, 0x0020, 0x0028, 0x0062, 0x3004];
const KEPT_TAGS: [Tag; 2] = [tags::SPECIFIC_CHARACTER_SET, tags::MODALITY];

/// The parser allocates whatever length a value claims, so longer ones are never given to it.
const MAX_VALUE: u32 = 1 << 20;
const MAX_NESTING: usize = 64;

#[derive(Clone, Copy)]
pub enum Syntax {
    Implicit,
    Explicit,
    ExplicitBigEndian,
}

#[derive(Default)]
pub struct DataSet {
    pub values: HashMap<Tag, PrimitiveValue>,
    sequences: HashMap<Tag, Vec<DataSet>>,
}

/// The element that holds the pixels.
#[derive(Clone, Copy)]
pub struct PixelElement {
    pub tag: Tag,
    /// None if it holds compressed fragments.
    pub length: Option<u64>,
}

impl DataSet {
    pub fn items(&self, sequence: Tag) -> &[Self] {
        self.sequences.get(&sequence).map_or(&[], Vec::as_slice)
    }

    /// Reads up to the first byte of the pixels, or to the end if there are none.
    pub fn read(
        source: impl Read + Seek,
        syntax: Syntax,
        file_length: u64,
    ) -> Result<(Self, Option<PixelElement>)> {
        let syntax = match syntax {
            Syntax::Implicit => entries::IMPLICIT_VR_LITTLE_ENDIAN,
            Syntax::Explicit => entries::EXPLICIT_VR_LITTLE_ENDIAN,
            Syntax::ExplicitBigEndian => entries::EXPLICIT_VR_BIG_ENDIAN,
        };
        let mut reader = LazyDataSetReader::new_with_ts(source, &syntax.erased())?;
        // The data sets that are open, and the sequences between them.
        let (mut current, mut outer, mut sequences) = (Self::default(), Vec::new(), Vec::new());
        while let Some(token) = reader.advance() {
            ensure!(outer.len() <= MAX_NESTING, "its sequences are nested too deeply");
            // Only the outermost cause is kept, because inner ones may quote a value.
            match token.map_err(|cause| anyhow!("{cause}"))? {
                LazyDataToken::PixelSequenceStart if sequences.is_empty() => {
                    return Ok((current, Some(PixelElement { tag: tags::PIXEL_DATA, length: None })));
                }
                LazyDataToken::ElementHeader(header)
                    if sequences.is_empty()
                        && (tags::FLOAT_PIXEL_DATA..=tags::PIXEL_DATA).contains(&header.tag) =>
                {
                    return Ok((
                        current,
                        Some(PixelElement { tag: header.tag, length: Some(header.len.0.into()) }),
                    ));
                }
                LazyDataToken::ElementHeader(header) => {
                    let (tag, length) = (header.tag, header.len.0);
                    ensure!(u64::from(length) <= file_length, "the attribute {tag} claims {length} bytes");
                }
                LazyDataToken::PixelSequenceStart => sequences.push(tags::PIXEL_DATA),
                LazyDataToken::SequenceStart { tag, .. } => sequences.push(tag),
                LazyDataToken::SequenceEnd => drop(sequences.pop()),
                LazyDataToken::ItemStart { .. } => outer.push(std::mem::take(&mut current)),
                LazyDataToken::ItemEnd => {
                    let (parent, &sequence) =
                        outer.pop().zip(sequences.last()).context("an item is in no sequence")?;
                    let item = std::mem::replace(&mut current, parent);
                    current.sequences.entry(sequence).or_default().push(item);
                }
                token @ LazyDataToken::LazyValue { header, .. }
                    if is_kept(header.tag) && header.len.0 <= MAX_VALUE =>
                {
                    let value = token
                        .into_value()
                        .map_err(|_| anyhow!("cannot read the attribute {}", header.tag))?;
                    current.values.insert(header.tag, value);
                }
                token => token.skip()?,
            }
        }
        ensure!(outer.is_empty(), "it ends inside a sequence");
        Ok((current, None))
    }
}

fn is_kept(tag: Tag) -> bool {
    KEPT_GROUPS.contains(&tag.group()) || KEPT_TAGS.contains(&tag)
}
