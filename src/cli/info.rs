//! `voxbench info`.

use std::path::PathBuf;

use glam::{DMat4, UVec3};
use serde_json::{Value, json};

use super::scan::{Scan, scan};
use super::{Context, console};
use crate::formats::labels::{self, Label};
use crate::scene::{Document, Scene, VolumeSpec};
use crate::volume::Header;
use crate::volume::weather::Levels;
use crate::{Error, Result};

const EXAMPLES: &str = "\
Examples:
  voxbench info scan.nii.gz
  voxbench info scan.nii.gz --json --probe 10,20,30
  voxbench info voxels.bin --set 'volumes.volume.raw={dims: [64, 64, 64], type: uint8}'";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A volume file or a label table
    volume: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Add the value of this voxel, counted from 0 in the file's own axis order
    #[arg(long, value_name = "I,J,K", value_parser = voxel_index)]
    probe: Option<UVec3>,
    /// Which variable, array or series of a file that holds several
    #[arg(long, value_name = "NAME")]
    variable: Option<String>,
    /// Which channel, counted from 0
    #[arg(long, value_name = "N")]
    channel: Option<u32>,
}

fn voxel_index(text: &str) -> Result<UVec3, &'static str> {
    let numbers: Option<Vec<u32>> = text.split(',').map(|number| number.trim().parse().ok()).collect();
    let index = numbers.and_then(|numbers| <[u32; 3]>::try_from(numbers).ok());
    index.map(UVec3::from).ok_or("write three whole numbers from 0, such as 10,20,30")
}

pub fn run(arguments: &Arguments, context: &Context) -> Result<String> {
    let (mut facts, table) = if labels::is_table_file(&arguments.volume) && arguments.volume.is_file() {
        if arguments.probe.is_some() || arguments.variable.is_some() || arguments.channel.is_some() {
            let cause = "it is a label table; --probe, --variable and --channel are for volumes";
            return Err(Error::in_file(&arguments.volume, cause));
        }
        (json!({"format": "label table"}), labels::read(&arguments.volume)?)
    } else {
        describe_volume(arguments, context)?
    };
    if !arguments.json {
        return Ok(for_people(&facts) + &console::labelled(table.iter().map(label_in_words)));
    }
    facts["label_table"] = json!(table);
    Ok(format!("{facts:#}\n"))
}

fn describe_volume(arguments: &Arguments, context: &Context) -> Result<(Value, Vec<Label>)> {
    let document = context.edit(Document::for_volume(&arguments.volume)?)?;
    let stated = Scene::read(&document)?.volumes.into_values().next();
    let stated = stated.ok_or_else(|| Error::input("--set has removed the volume"))?;
    let spec = VolumeSpec {
        variable: arguments.variable.clone().or(stated.variable),
        channel: arguments.channel.or(stated.channel),
        // The file's own grid is reported, not the one that is drawn.
        resample: stated.resample.or(Some(false)),
        ..stated
    };
    let reader = spec.open(document.folder())?;
    let dims = reader.header().grid.dims;
    if let Some(index) = arguments.probe.filter(|index| index.cmpge(dims).any()) {
        let cause = format!("the probe {index} lies outside its {dims} voxels, which are counted from 0");
        return Err(Error::in_file(&arguments.volume, cause));
    }
    let found = scan("reading", &*reader, spec.time, arguments.probe)?;
    let mut facts = facts(reader.header(), spec.channel.unwrap_or(0), &found);
    if let Some(lacks) = &reader.header().lacks {
        facts["incomplete"] = json!(**lacks);
    }
    if let Some(weather) = &reader.header().weather {
        facts["variable"] = json!(weather.variable.name);
        facts["units"] = json!(Some(&weather.variable.units).filter(|units| !units.is_empty()));
        facts["levels"] = json!(match weather.levels {
            Levels::Pressure(_) => "pressure",
            Levels::Hybrid { .. } => "hybrid",
            Levels::Auxiliary { .. } => "auxiliary",
            Levels::Other => "other",
        });
        facts["variables"] = weather.companions.iter().map(|variable| json!(variable.name)).collect();
    }
    if let Some(index) = arguments.probe {
        facts["probe"] = json!({"index": index, "value": found.probed});
    }
    // A broken table does not spoil the voxels.
    let table = labels::of_volume(&arguments.volume, &spec.options())
        .inspect_err(|cause| console::say(format!("warning: the label table is not readable: {cause}")));
    Ok((facts, table.unwrap_or_default()))
}

fn label_in_words(Label { value, name, color, visible, .. }: &Label) -> (String, String) {
    let bytes = color.map(|color| color.map(|part| (part * 255.0).round() as u8));
    let color = bytes.map(|[red, green, blue]| format!("#{red:02x}{green:02x}{blue:02x} "));
    let hidden = if *visible { "" } else { " (hidden)" };
    (format!("label {value}"), format!("{}{name}{hidden}", color.unwrap_or_default()))
}

fn facts(header: &Header, channel: u32, Scan { statistics, .. }: &Scan) -> Value {
    let range = statistics.range();
    json!({
        "format": header.format,
        "dims": header.grid.dims,
        "frames": header.frames,
        "channels": header.channels,
        "channel": channel,
        "dtype": header.scalar,
        "rescale": {"slope": header.rescale.slope, "intercept": header.rescale.intercept},
        "labels": header.labels,
        "spacing": header.grid.spacing(),
        "min": range.map(|[min, _]| min),
        "max": range.map(|[_, max]| max),
        "mean": statistics.mean(),
        "missing_voxels": statistics.missing,
        // Adding zero turns the -0 of a flipped axis into 0.
        "index_to_world": (DMat4::from(header.grid.index_to_world).transpose() + DMat4::ZERO).to_cols_array_2d(),
    })
}

fn for_people(facts: &Value) -> String {
    let lines = facts.as_object().into_iter().flatten().flat_map(|(key, value)| {
        let rows = value.as_array().filter(|rows| rows.first().is_some_and(Value::is_array));
        let labels = [key.as_str()].into_iter().chain(std::iter::repeat(""));
        labels.zip(rows.map_or(std::slice::from_ref(value), Vec::as_slice).iter().map(in_words))
    });
    console::labelled(lines)
}

fn in_words(value: &Value) -> String {
    match value {
        Value::Null => "none".into(),
        Value::String(text) => text.clone(),
        // Seven digits hide the noise of headers that hold 32-bit floats.
        Value::Number(number) => match number.as_f64().filter(|number| (*number as f32).fract() != 0.0) {
            Some(fraction) if (1e-6..1e6).contains(&fraction.abs()) => (fraction as f32).to_string(),
            _ => number.to_string().trim_end_matches(".0").into(),
        },
        Value::Array(items) => items.iter().map(in_words).collect::<Vec<_>>().join(" "),
        Value::Object(parts) => {
            parts.iter().map(|(key, part)| format!("{key} {}", in_words(part))).collect::<Vec<_>>().join(", ")
        }
        Value::Bool(flag) => flag.to_string(),
    }
}
