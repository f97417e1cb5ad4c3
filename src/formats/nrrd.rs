//! NRRD, versions 1 to 5, with attached or detached data.

use std::fs::File;
use std::io::{BufRead, BufReader, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use glam::{DAffine3, DVec3};

use super::Options;
use super::array::{Array, Axis, Encoding, Part, Sample, data_files, is_list, scalar_named};
use super::source::Opened;
use super::space::{RAS_TO_LPS, millimetres_in, padded};
use super::text::{Fields, Lines, has_ending, number};
use crate::volume::Scalar;

pub const ENDINGS: &[&str] = &["nrrd", "nhdr"];

const MAX_AXES: usize = 16;

/// A parsed header.
pub struct Nrrd {
    fields: Fields,
    /// The `key:=value` lines.
    pub pairs: Fields,
    /// The names after `data file: LIST`.
    listed_files: Vec<String>,
    length: u64,
}

pub fn open(path: &Path, options: &Options) -> Result<Opened> {
    let nrrd = Nrrd::read(path)?;
    let sizes: Vec<u64> = nrrd.fields.list("sizes")?;
    let rank = nrrd.fields.number("dimension")?.unwrap_or(sizes.len());
    ensure!(sizes.len() == rank, "`sizes` has {} numbers, but `dimension` is {rank}", sizes.len());
    ensure!(rank <= MAX_AXES, "it claims {rank} dimensions; NRRD has at most {MAX_AXES}");
    let directions = nrrd.directions(rank)?;
    let axes = nrrd.axes(&sizes, directions.as_deref())?;
    let (sample, encoding) = nrrd.sample_and_encoding()?;
    let bytes = sizes.iter().copied().fold(sample.size(), u64::saturating_mul);
    let array = Array {
        index_to_world: nrrd.index_to_world(&axes, directions.as_deref())?,
        axes: axes.into_iter().zip(sizes).collect(),
        sample,
        parts: nrrd.parts(path, encoding, bytes)?,
    };
    let mut opened = array.open("NRRD", options)?;
    opened.header.labels = has_ending(path, &["seg.nrrd"]) || nrrd.pairs.get("Segment0_ID").is_some();
    opened.header.anatomical = directions.is_some() && nrrd.to_lps_millimetres().is_some();
    Ok(opened)
}

impl Nrrd {
    pub fn read(path: &Path) -> Result<Self> {
        let mut lines = Lines::open(path)?;
        ensure!(lines.next()?.is_some_and(|magic| magic.starts_with("NRRD00")), "it is not a NRRD file");
        let (mut fields, mut pairs, mut listed_files) = (Fields::default(), Fields::default(), Vec::new());
        while let Some(line) = lines.next()?.filter(|line| !line.is_empty()) {
            match line.split_once(':') {
                _ if line.starts_with('#') => {}
                Some((_, rest))
                    if let Some((key, value)) = line.split_once(":=")
                        && !rest.starts_with(' ') =>
                {
                    pairs.insert(key, value);
                }
                Some((name, value)) => fields.insert(name, value),
                None => bail!("the header line `{line:.40}` has no colon"),
            }
            if fields.get("data file").is_some_and(is_list) {
                listed_files = lines.rest()?;
            }
        }
        Ok(Self { fields, pairs, listed_files, length: lines.offset() })
    }

    fn sample_and_encoding(&self) -> Result<(Sample, Encoding)> {
        let scalar = scalar(self.fields.require("type")?)?;
        let encoding = match self.fields.require("encoding")?.to_lowercase().as_str() {
            "raw" => Encoding::Plain,
            "gzip" | "gz" => Encoding::Gzip,
            "bzip2" | "bz2" => Encoding::Bzip2,
            "hex" => Encoding::Hex,
            "ascii" | "text" | "txt" => return Ok((Sample::native(scalar), Encoding::Text(scalar))),
            other => bail!("the encoding `{other}` is not supported"),
        };
        let big_endian = scalar.size() > 1
            && match self.fields.require("endian")?.to_lowercase().as_str() {
                "big" => true,
                "little" => false,
                other => bail!("`endian` must be little or big, not `{other}`"),
            };
        Ok((Sample::new(scalar, big_endian), encoding))
    }

    fn directions(&self, rank: usize) -> Result<Option<Vec<Option<DVec3>>>> {
        let Some(text) = self.fields.get("space directions") else { return Ok(None) };
        let directions = vectors(text).context("in `space directions`")?;
        ensure!(
            directions.len() == rank,
            "`space directions` has {} entries and needs {rank}",
            directions.len()
        );
        Ok(Some(directions))
    }

    /// A `list` is time, as in Slicer's sequences, except in a segmentation, where it counts layers.
    fn axes(&self, sizes: &[u64], directions: Option<&[Option<DVec3>]>) -> Result<Vec<Axis>> {
        let kinds = self.fields.counted::<String>("kinds", sizes.len())?.unwrap_or_default();
        let has_layers = self.pairs.get("Segment0_ID").is_some();
        let mut axes: Vec<Axis> = Vec::new();
        for place in 0..sizes.len() {
            let kind = kinds.get(place).map_or("none".into(), |kind| kind.to_lowercase());
            let is_domain = matches!(kind.as_str(), "domain" | "space" | "none" | "???");
            let has_room = axes.iter().filter(|&&axis| axis == Axis::Space).count() < 3;
            let in_space = directions.map_or(is_domain, |all| all[place].is_some() && kind != "time");
            let may_be_time = kind == "time" || kind == "list" && !has_layers || is_domain && !has_room;
            axes.push(match () {
                () if in_space && has_room => Axis::Space,
                () if may_be_time && !axes.contains(&Axis::Time) => Axis::Time,
                () => Axis::Channel,
            });
        }
        Ok(axes)
    }

    fn index_to_world(&self, axes: &[Axis], directions: Option<&[Option<DVec3>]>) -> Result<DAffine3> {
        let spatial: Vec<usize> = (0..axes.len()).filter(|&place| axes[place] == Axis::Space).collect();
        let Some(directions) = directions else {
            let spacings = self.fields.counted::<f64>("spacings", axes.len())?;
            // The format writes NaN for a spacing that is not known.
            let spacing =
                |&place: &usize| spacings.as_ref().map(|all| all[place]).filter(|step| !step.is_nan());
            let spacing: Vec<f64> = spatial.iter().map(|place| spacing(place).unwrap_or(1.0)).collect();
            return Ok(DAffine3::from_scale(padded(&spacing, 1.0).into()));
        };
        let steps: Vec<DVec3> = spatial.iter().filter_map(|&place| directions[place]).collect();
        let [x, y, z] = padded(&steps, DVec3::ZERO);
        let z = if steps.len() == 2 { x.cross(y).normalize_or_zero() } else { z };
        let origin =
            vectors(self.fields.get("space origin").unwrap_or_default()).context("in `space origin`")?;
        let origin = origin.first().copied().flatten().filter(|origin| !origin.is_nan()).unwrap_or_default();
        let scale = self.to_lps_millimetres().unwrap_or(DVec3::ONE);
        Ok(DAffine3::from_scale(scale) * DAffine3::from_cols(x, y, z, origin))
    }

    /// None unless the space is a patient's.
    fn to_lps_millimetres(&self) -> Option<DVec3> {
        let space = self.fields.get("space").unwrap_or_default().to_lowercase();
        let signs = match space.trim_end_matches("-time") {
            "right-anterior-superior" | "ras" | "rast" => RAS_TO_LPS,
            "left-anterior-superior" | "las" | "last" => DVec3::new(1.0, -1.0, 1.0),
            "left-posterior-superior" | "lps" | "lpst" => DVec3::ONE,
            _ => return None,
        };
        let units = self.fields.get("space units").unwrap_or_default().split_whitespace();
        let millimetres = units.map(|unit| millimetres_in(unit.trim_matches('"')).unwrap_or(1.0));
        Some(signs * DVec3::from(padded(&millimetres.collect::<Vec<_>>(), 1.0)))
    }

    fn parts(&self, path: &Path, encoding: Encoding, bytes: u64) -> Result<Vec<Part>> {
        let files: Vec<(PathBuf, u64)> = match self.fields.get("data file") {
            None => vec![(path.into(), self.length)],
            Some(value) => {
                data_files(path, value, &self.listed_files)?.into_iter().map(|file| (file, 0)).collect()
            }
        };
        let line_skip = self.fields.number("line skip")?.unwrap_or(0);
        let byte_skip: i64 = self.fields.number("byte skip")?.unwrap_or(0);
        let part = |(file, start): &(PathBuf, u64)| {
            let start = after_lines(file, *start, line_skip).with_context(|| file.display().to_string())?;
            let part = match (u64::try_from(byte_skip), encoding) {
                (Ok(skip), Encoding::Gzip | Encoding::Bzip2) => {
                    Part::new(file, start, encoding).skipping(skip)
                }
                (Ok(skip), _) => Part::new(file, start + skip, encoding),
                (_, Encoding::Plain) if byte_skip == -1 => {
                    Part::at_end(file, start, bytes / files.len() as u64)
                }
                _ => bail!("`byte skip: {byte_skip}` is not possible with this encoding"),
            };
            Ok(part.described_in(path))
        };
        files.iter().map(part).collect()
    }
}

fn after_lines(path: &Path, start: u64, lines: u64) -> Result<u64> {
    if lines == 0 {
        return Ok(start);
    }
    let mut file = BufReader::new(File::open(path)?);
    file.seek(SeekFrom::Start(start))?;
    for _ in 0..lines {
        ensure!(file.skip_until(b'\n')? > 0, "truncated: it ends within the {lines} lines of `line skip`");
    }
    Ok(file.stream_position()?)
}

/// Entries such as `(1, 0, 0)` and `none`.
fn vectors(text: &str) -> Result<Vec<Option<DVec3>>> {
    let mut vectors = Vec::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let (vector, after) = if let Some(after) = rest.strip_prefix("none") {
            (None, after)
        } else {
            let bracketed = rest.strip_prefix('(').and_then(|rest| rest.split_once(')'));
            let (inside, after) = bracketed.with_context(|| format!("`{rest:.40}` is not a vector"))?;
            let components = inside.split(',').map(number).collect::<Result<Vec<f64>>>()?;
            ensure!(components.len() <= 4, "`({inside:.40})` has too many components");
            (Some(padded(&components, 0.0).into()), after)
        };
        vectors.push(vector);
        rest = after.trim_start();
    }
    Ok(vectors)
}

fn scalar(name: &str) -> Result<Scalar> {
    Ok(match name.to_lowercase().trim_end_matches("_t") {
        "signed char" => Scalar::I8,
        "uchar" | "unsigned char" => Scalar::U8,
        "short" | "short int" | "signed short" | "signed short int" => Scalar::I16,
        "ushort" | "unsigned short" | "unsigned short int" => Scalar::U16,
        "int" | "signed int" => Scalar::I32,
        "uint" | "unsigned int" => Scalar::U32,
        "longlong" | "long long" | "long long int" | "signed long long" | "signed long long int" => {
            Scalar::I64
        }
        "ulonglong" | "unsigned long long" | "unsigned long long int" => Scalar::U64,
        "float" => Scalar::F32,
        "double" => Scalar::F64,
        sized => scalar_named(sized).with_context(|| format!("the type `{name}` is not supported"))?,
    })
}
