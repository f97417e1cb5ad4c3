//! Label tables that are files of their own.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::Label;
use crate::formats::binary::first_bytes;
use crate::formats::text::{has_ending, number, read_text};

/// MRIcron's colours: 256 reds, then 256 greens, then 256 blues.
const LUT_LENGTH: usize = 768;

pub fn read(path: &Path) -> Result<Vec<Label>> {
    if has_ending(path, &["lut"]) && path.metadata()?.len() == LUT_LENGTH as u64 {
        let names = path.with_extension("txt");
        let unnamed = || Ok((1..256).map(|value| Label::new(value, "", None)).collect());
        let labels = if names.is_file() { rows(&names).context("in the names beside it") } else { unnamed() };
        return colored(labels?, path);
    }
    let (labels, colors) = (rows(path)?, path.with_extension("lut"));
    let needs_colors = labels.iter().all(|label| label.color.is_none()) && colors != path && colors.is_file();
    if needs_colors { colored(labels, &colors) } else { Ok(labels) }
}

fn colored(mut labels: Vec<Label>, lut: &Path) -> Result<Vec<Label>> {
    let bytes = first_bytes(lut, LUT_LENGTH as u64 + 1)?;
    ensure!(bytes.len() == LUT_LENGTH, "{} is not a colour table of {LUT_LENGTH} bytes", lut.display());
    for label in &mut labels {
        let color =
            |index: u8| [0, 256, 512].map(|start| f32::from(bytes[start + usize::from(index)]) / 255.0);
        label.color = u8::try_from(label.value).ok().map(color);
    }
    Ok(labels)
}

fn rows(path: &Path) -> Result<Vec<Label>> {
    // Spreadsheets on a Mac end lines with a bare CR.
    let text = read_text(path)?.replace("\r\n", "\n").replace('\r', "\n");
    let lines =
        (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
    lines.map(|(number, line)| row(line).with_context(|| format!("line {number}"))).collect()
}

fn row(line: &str) -> Result<Label> {
    let color = |parts: [&str; 3]| -> Result<_> {
        let [red, green, blue] = parts.map(|part| number::<u8>(part).map(|part| f32::from(part) / 255.0));
        Ok(Some([red?, green?, blue?]))
    };
    let is_number = |word: &&str| word.parse::<f64>().is_ok();
    let (columns, quoted) = line.split_once('"').unzip();
    let columns = columns.unwrap_or(line).split('#').next().unwrap_or_default();
    let words: Vec<&str> = columns.split_whitespace().collect();
    let value = number(words.first().unwrap_or(&""))?;
    Ok(match (&words[1..], quoted.map(|name| name.trim_end_matches('"'))) {
        // ITK-SNAP
        (&[red, green, blue, opacity, visible, _in_mesh], Some(name)) => Label {
            opacity: Some(number(opacity)?),
            visible: visible != "0",
            ..Label::new(value, name, color([red, green, blue])?)
        },
        // FreeSurfer and 3D Slicer. Their last columns mean opposite things, so that one is left out.
        (&[ref name @ .., red, green, blue, last], None)
            if !name.is_empty() && [red, green, blue, last].iter().all(is_number) =>
        {
            Label::new(value, &name.join(" "), color([red, green, blue])?)
        }
        // MRIcron, with or without a code after the name
        (&[name, code], None) if is_number(&code) => Label::new(value, name, None),
        (name, None) if !name.iter().all(is_number) => Label::new(value, &name.join(" "), None),
        _ => bail!("it is not a row of an ITK-SNAP, FreeSurfer or MRIcron table"),
    })
}
