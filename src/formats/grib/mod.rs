//! GRIB 1 and 2: a file of two-dimensional fields, stacked by level and time.

mod weather;

use std::fs::File;
use std::io::{BufRead, BufReader, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use grib_reader::{GribFile, Message, Parameter};
use indexmap::{IndexMap, IndexSet};

use super::Options;
use super::binary::bytes_at;
use super::coordinates::{Coordinates, index_to_world};
use super::source::{Opened, Source, deliver_in_parallel, dims};
use crate::volume::weather::{Quantity, Variable, Weather};
use crate::volume::{Deliver, Grid, Header, Scalar, Voxels};

/// The short names that ecCodes uses: GRIB 2's category and number in the meteorological discipline,
/// then the numbers in GRIB 1's international table and in ECMWF's table 128, with 0 for none.
const NAMES: &[(&str, (u8, u8), u8, u8)] = &[
    ("t", (0, 0), 11, 130),
    ("pt", (0, 2), 13, 3),
    ("q", (1, 0), 51, 133),
    ("r", (1, 1), 52, 157),
    ("clwmr", (1, 22), 0, 0),
    ("icmr", (1, 23), 0, 0),
    ("rwmr", (1, 24), 0, 0),
    ("snmr", (1, 25), 0, 0),
    ("grle", (1, 32), 0, 0),
    ("clwc", (1, 83), 0, 246),
    ("ciwc", (1, 84), 0, 247),
    ("crwc", (1, 85), 0, 75),
    ("cswc", (1, 86), 0, 76),
    ("u", (2, 2), 33, 131),
    ("v", (2, 3), 34, 132),
    ("w", (2, 8), 39, 135),
    ("wz", (2, 9), 40, 0),
    ("absv", (2, 10), 41, 0),
    ("vo", (2, 12), 43, 138),
    ("d", (2, 13), 44, 155),
    ("pv", (2, 14), 4, 60),
    ("pres", (3, 0), 1, 54),
    ("sp", (255, 255), 0, 134),
    ("z", (3, 4), 6, 129),
    ("gh", (3, 5), 7, 156),
    ("lnsp", (3, 25), 0, 152),
    ("tcc", (6, 1), 71, 164),
    ("cc", (6, 32), 0, 248),
    ("o3mr", (14, 192), 0, 0),
];

const ISOBARIC: u8 = 100;

/// One field, and where to find it again.
#[derive(Clone, Copy)]
struct Field {
    offset: u64,
    length: u64,
    /// Its place within its message.
    index: usize,
    level: f64,
    /// The year, then month to second.
    time: (u16, [u8; 5]),
}

/// The fields of each short name and type of level, in file order.
type Groups = IndexMap<(String, u8), Vec<Field>>;

pub fn open(path: &Path, options: &Options) -> Result<Opened> {
    let groups = scan(path)?;
    let mut choices = choices(&groups);
    // Single levels are offered only when asked for by name or when there is nothing else.
    let has_volumes = choices.iter().any(|choice| choice.depth > 1);
    let is_offered = |choice: &&Choice| {
        choice.depth > 1 || !has_volumes || options.variable.as_ref() == Some(&choice.variable.name)
    };
    let offered: Vec<_> = choices.iter().filter(is_offered).collect();
    let variables: Vec<_> = offered.iter().map(|choice| &choice.variable).collect();
    let Choice { variable, level_type, fields, .. } =
        offered[options.weather_variable_of(&variables)?].clone();
    choices.sort_by_key(|other| other.level_type != level_type);
    let has_pressure = choices
        .iter()
        .any(|other| other.level_type == level_type && other.variable.quantity == Some(Quantity::Pressure));
    let companions = choices.into_iter().map(|choice| choice.variable).collect();
    let levels = levels(fields);
    let mut times: Vec<_> = fields.iter().map(|field| field.time).collect();
    times.sort_unstable();
    times.dedup();

    // Fields that share level and time, such as the members of an ensemble, are channels.
    let mut places: IndexMap<_, Vec<Field>> = IndexMap::new();
    fields
        .iter()
        .for_each(|field| places.entry((field.time, field.level.to_bits())).or_default().push(*field));
    let (count, needed) = (places.len(), levels.len() * times.len());
    ensure!(count == needed, "its levels and times need {needed} fields, but it has {count}");
    let channels = places.values().map(Vec::len).min().unwrap_or(0) as u64;
    let channel = options.channel_of(channels)? as usize;
    let stacked = times.iter().flat_map(|time| levels.iter().map(|level| places[&(*time, *level)][channel]));
    let source = Stack { path: path.into(), fields: stacked.collect() };

    let (grid, weather) = source.with_message(source.fields[0], |message| {
        if let Some(template) = message.grid_definition().unsupported_template() {
            bail!("its grid (template {template}) is not supported");
        }
        let (width, height) = message.grid_shape();
        let across =
            |values: Option<Vec<f64>>| Coordinates { values: values.unwrap_or_default(), downward: false };
        let values: Vec<_> = levels.iter().map(|&bits| f64::from_bits(bits)).collect();
        let (map, in_air) = (weather::map(message)?, weather::levels(message, values.clone(), has_pressure));
        let up = Coordinates { values, downward: counts_downward(message) };
        let index_to_world =
            index_to_world([across(message.longitudes()?), across(message.latitudes()?), up]);
        let dims = dims([width, height, levels.len()].map(|size| size as u64))?;
        Ok((Grid { dims, index_to_world }, Weather { variable, companions, map, levels: in_air }))
    })?;
    let (frames, weather) = (times.len() as u32, Some(weather.into()));
    Ok(Opened::new(Header { frames, channels, weather, ..Header::new("GRIB", grid, Scalar::F32) }, source))
}

/// The bits of each level's value, falling if the file lists them so, and else rising.
fn levels(fields: &[Field]) -> IndexSet<u64> {
    let mut levels: IndexSet<u64> = fields.iter().map(|field| field.level.to_bits()).collect();
    if !levels.iter().rev().is_sorted_by_key(|&bits| f64::from_bits(bits)) {
        levels.sort_by(|&a, &b| f64::from_bits(a).total_cmp(&f64::from_bits(b)));
    }
    levels
}

#[derive(Clone)]
struct Choice<'a> {
    variable: Variable,
    level_type: u8,
    /// How many levels it has.
    depth: usize,
    fields: &'a [Field],
}

/// A bare name means the type of level with the most levels; the others are `name@type`.
fn choices(groups: &Groups) -> Vec<Choice<'_>> {
    let mut by_depth: Vec<_> =
        groups.iter().map(|(key, fields)| (levels(fields).len(), key, fields)).collect();
    by_depth.sort_by_key(|(depth, ..)| std::cmp::Reverse(*depth));
    let mut taken = IndexSet::new();
    let named = by_depth.into_iter().map(|(depth, (name, level_type), fields)| {
        let name = if taken.insert(name) { name.clone() } else { format!("{name}@{level_type}") };
        Choice {
            variable: weather::variable(&name, *level_type, depth),
            level_type: *level_type,
            depth,
            fields,
        }
    });
    named.collect()
}

/// Holds one message at a time, so that neither the file's size nor a memory map matters.
fn scan(path: &Path) -> Result<Groups> {
    let (file, mut text) = (File::open(path)?, BufReader::new(File::open(path)?));
    let mut groups = Groups::new();
    // Bulletin headers and padding may lie between messages.
    while text.skip_until(b'G')? > 0 {
        let offset = text.stream_position()? - 1;
        let Ok(start) = bytes_at(&file, offset, 16) else { break };
        let length = match start[..] {
            [b'G', b'R', b'I', b'B', a, b, c, 1, ..] => u32::from_be_bytes([0, a, b, c]).into(),
            [b'G', b'R', b'I', b'B', _, _, _, 2, ref length @ ..] => u64::from_be_bytes(length.try_into()?),
            _ => continue,
        };
        let parsed = GribFile::from_bytes(bytes_at(&file, offset, length)?);
        let parsed = parsed.with_context(|| format!("in the message at byte {offset}"))?;
        for (index, message) in parsed.messages().enumerate() {
            let (level_type, level) = level(&message);
            let at = message.valid_time().unwrap_or(*message.reference_time());
            let time = (at.year, [at.month, at.day, at.hour, at.minute, at.second]);
            let field = Field { offset, length, index, level, time };
            groups.entry((short_name(message.parameter()), level_type)).or_default().push(field);
        }
        text.seek(SeekFrom::Start(offset + length.max(1)))?;
    }
    Ok(groups)
}

fn short_name(parameter: &Parameter) -> String {
    let Parameter { discipline, category, table_version, number, .. } = *parameter;
    let known = NAMES.iter().find(|&&(_, in_grib2, international, ecmwf)| match (category, table_version) {
        (Some(category), _) => discipline == Some(0) && (category, number) == in_grib2,
        (_, Some(128)) => number > 0 && number == ecmwf,
        (_, table) => number > 0 && table < Some(128) && number == international,
    });
    let numbers = [discipline, category.or(table_version), Some(number)].into_iter().flatten();
    known.map_or_else(
        || numbers.map(|number| number.to_string()).collect::<Vec<_>>().join("."),
        |row| row.0.into(),
    )
}

/// The type of level and its value, with pressures in hectopascals.
fn level(message: &Message) -> (u8, f64) {
    if let Some(product) = message.grib1_product_definition() {
        return (product.level_type, product.level_value.into());
    }
    let Some(surface) = message.product_definition().and_then(|product| product.first_surface()) else {
        return (0, 0.0);
    };
    let unit = if surface.surface_type == ISOBARIC { 100.0 } else { 1.0 };
    (surface.surface_type, surface.scaled_value_f64().unwrap_or(0.0) / unit)
}

/// Pressure, sigma and hybrid levels and depths, in each edition's numbering.
fn counts_downward(message: &Message) -> bool {
    matches!(
        (message.edition(), level(message).0),
        (_, ISOBARIC | 160) | (1, 107 | 109 | 111) | (2, 104 | 105 | 106 | 150)
    )
}

/// The fields of each frame in turn.
struct Stack {
    path: PathBuf,
    fields: Vec<Field>,
}

impl Stack {
    fn with_message<T>(&self, field: Field, work: impl FnOnce(&Message) -> Result<T>) -> Result<T> {
        let parsed = GribFile::from_bytes(bytes_at(&File::open(&self.path)?, field.offset, field.length)?)?;
        work(&parsed.message(field.index)?)
    }
}

impl Source for Stack {
    fn read(&self, header: &Header, frame: u32, deliver: &Deliver) -> Result<()> {
        let dims = header.grid.dims;
        deliver_in_parallel(dims.z, deliver, |z| {
            self.with_message(self.fields[frame as usize * dims.z as usize + z as usize], |message| {
                ensure!(
                    message.grid_shape() == (dims.x as usize, dims.y as usize),
                    "its levels differ in size"
                );
                let values = message.read_flat_data_as_f32()?;
                ensure!(values.len() == dims.x as usize * dims.y as usize, "a level does not fill its grid");
                Ok(Voxels::F32(values))
            })
        })
    }
}
