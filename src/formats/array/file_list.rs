//! Data files named by a pattern or a list, as NRRD and MetaImage headers do.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::formats::text::number;

const MAX_FILES: u64 = 1 << 20;

/// Whether the names follow on the header's remaining lines.
pub fn is_list(value: &str) -> bool {
    value.split_whitespace().next() == Some("LIST")
}

/// The files that a header's entry names. `listed` is the lines after it.
pub fn data_files(header: &Path, value: &str, listed: &[String]) -> Result<Vec<PathBuf>> {
    let names = match value.split_whitespace().collect::<Vec<_>>()[..] {
        _ if is_list(value) => listed.to_vec(),
        [pattern, first, last, ref rest @ ..] if pattern.contains('%') => {
            numbered_files(pattern, number(first)?, number(last)?, number(rest.first().unwrap_or(&"1"))?)?
        }
        _ => vec![value.into()],
    };
    Ok(names.iter().map(|name| header.with_file_name(name)).collect())
}

/// The names that a pattern such as `slice%03d.raw` gives from `first` to `last`.
fn numbered_files(pattern: &str, first: i32, last: i32, step: i32) -> Result<Vec<String>> {
    let pieces = pattern.split_once('%').and_then(|(before, rest)| {
        let (flags, after) = rest.split_once(['d', 'i', 'u'])?;
        let width: u8 = if flags.is_empty() { 0 } else { flags.trim_start_matches('.').parse().ok()? };
        Some((before, flags.starts_with(['0', '.']), usize::from(width), after))
    });
    let (before, zeros, width, after) =
        pieces.with_context(|| format!("the file pattern `{pattern}` needs a number such as %03d"))?;
    let [first, last, step] = [first, last, step].map(i64::from);
    let steps = (last - first).checked_div(step).unwrap_or(-1);
    ensure!(
        (0..MAX_FILES as i64).contains(&steps),
        "files cannot be counted from {first} to {last} by {step}"
    );
    let name = |number: i64| match zeros {
        true => format!("{before}{number:0width$}{after}"),
        false => format!("{before}{number:width$}{after}"),
    };
    Ok((0..=steps).map(|count| name(first + count * step)).collect())
}
