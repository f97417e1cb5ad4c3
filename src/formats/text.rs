//! Text headers and file names.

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
        ensure!(self.0.limit() > 0, "its header does not end");
        Ok((length > 0)
            .then(|| String::from_utf8_lossy(&line).trim_start_matches('\u{feff}').trim().to_owned()))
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
    let words = text.split_whitespace();
    words.map(number).collect()
}

/// One number.
pub fn number<T: FromStr>(word: &str) -> Result<T> {
    word.trim().parse().map_err(|_| anyhow!("`{word:.40}` is not a valid number here"))
}

/// A header's named values. Case and spaces in names do not count.
#[derive(Default)]
pub struct Fields(Vec<(String, String)>);

impl Fields {
    fn key(name: &str) -> String {
        name.replace(' ', "").to_lowercase()
    }

    pub fn insert(&mut self, name: &str, value: &str) {
        self.0.push((Self::key(name.trim()), value.trim().to_owned()));
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        let key = Self::key(name);
        self.0.iter().rfind(|(name, _)| *name == key).map(|(_, value)| value.as_str())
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
