//! Text headers and file names.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Take};
use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Result, anyhow, ensure};

/// No real header is longer, and a file that is not text should fail early.
const MAX_HEADER: u64 = 16 << 20;

/// The last part of a path, for matching without regard to case.
pub fn lowercase_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Whether a file's name ends in a dot and one of `endings`, in any case.
pub fn has_ending(path: &Path, endings: &[&str]) -> bool {
    let name = lowercase_name(path);
    endings.iter().any(|ending| name.strip_suffix(ending).is_some_and(|stem| stem.ends_with('.')))
}

/// A whole text file.
pub fn read_text(path: &Path) -> Result<String> {
    ensure!(path.metadata()?.len() <= MAX_HEADER, "it is larger than the limit of {} MiB", MAX_HEADER >> 20);
    Ok(decode(&std::fs::read(path)?))
}

/// UTF-8, without its byte-order mark.
pub fn decode(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}').to_owned()
}

/// The lines at the start of a file, which may go on in binary.
pub struct Lines(Take<BufReader<File>>);

impl Lines {
    pub fn open(path: &Path) -> Result<Self> {
        Ok(Self(BufReader::new(File::open(path)?).take(MAX_HEADER)))
    }

    /// The next line, trimmed.
    pub fn next(&mut self) -> Result<Option<String>> {
        let mut line = Vec::new();
        let length = self.0.read_until(b'\n', &mut line)?;
        ensure!(self.0.limit() > 0, "its header does not end within the limit of {} MiB", MAX_HEADER >> 20);
        Ok((length > 0).then(|| decode(&line).trim().to_owned()))
    }

    /// The lines that remain and are not empty.
    pub fn rest(&mut self) -> Result<Vec<String>> {
        let lines = std::iter::from_fn(|| self.next().transpose());
        lines.filter(|line| !line.as_ref().is_ok_and(String::is_empty)).collect()
    }

    /// How many bytes have been read.
    pub fn offset(&self) -> u64 {
        MAX_HEADER - self.0.limit()
    }
}

/// Numbers with white space between them.
pub fn numbers<T: FromStr>(text: &str) -> Result<Vec<T>> {
    text.split_whitespace().map(number).collect()
}

/// One number.
pub fn number<T: FromStr>(word: &str) -> Result<T> {
    word.trim().parse().map_err(|_| anyhow!("`{word:.40}` is not a valid number here"))
}

/// A header's named values. Case and spaces in names do not count, and the last of a name wins.
#[derive(Default)]
pub struct Fields(HashMap<String, String>);

impl Fields {
    fn key(name: &str) -> String {
        name.replace(' ', "").to_lowercase()
    }

    pub fn insert(&mut self, name: &str, value: &str) {
        self.0.insert(Self::key(name.trim()), value.trim().to_owned());
    }

    /// Takes lines such as `name = value`, and passes over others.
    pub fn from_lines<'a>(lines: impl Iterator<Item = &'a str>, separator: char) -> Self {
        let mut fields = Self::default();
        lines
            .filter_map(|line| line.split_once(separator))
            .for_each(|(name, value)| fields.insert(name, value));
        fields
    }

    /// The first of several spellings that the header uses, or else the first.
    pub fn spelling<'a>(&self, names: &[&'a str]) -> &'a str {
        names.iter().find(|name| self.get(name).is_some()).unwrap_or(&names[0])
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(&Self::key(name)).map(String::as_str)
    }

    pub fn require(&self, name: &str) -> Result<&str> {
        self.get(name).with_context(|| format!("its header has no `{name}`"))
    }

    /// A list that must be there.
    pub fn list<T: FromStr>(&self, name: &str) -> Result<Vec<T>> {
        numbers(self.require(name)?).with_context(|| format!("in `{name}`"))
    }

    /// A list that, if it is there, has `count` numbers.
    pub fn counted<T: FromStr>(&self, name: &str, count: usize) -> Result<Option<Vec<T>>> {
        let Some(list) = self.get(name).map(|_| self.list(name)).transpose()? else { return Ok(None) };
        ensure!(list.len() == count, "`{name}` has {} numbers and needs {count}", list.len());
        Ok(Some(list))
    }

    pub fn number<T: FromStr>(&self, name: &str) -> Result<Option<T>> {
        Ok(self.counted(name, 1)?.and_then(|mut list| list.pop()))
    }
}

/// Sorts paths as people count: `slice2` before `slice10`.
#[cfg(any(feature = "dicom", feature = "tiff"))]
pub fn in_natural_order(paths: &mut [std::path::PathBuf]) {
    paths.sort_by_cached_key(|path| {
        let name = path.to_string_lossy().to_lowercase();
        let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
        let widened =
            |run: &[u8]| format!("{:0>1$}", decode(run), if run[0].is_ascii_digit() { 20 } else { 0 });
        runs.map(widened).collect::<String>()
    });
}
