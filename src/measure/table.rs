//! CSV: its text, files that grow while a run goes on, and reading them back.

use std::fs::File;
use std::io::Write;
use std::marker::PhantomData;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::output::unwritable;
use crate::{Error, Result};

/// A spreadsheet takes a cell that starts with one of these for a formula.
const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

/// A file that holds only whole lines.
pub(super) struct Lines {
    path: PathBuf,
    file: File,
    length: u64,
}

impl Lines {
    /// Goes on at the end of a file.
    pub fn open(path: PathBuf) -> Result<Self> {
        let opened =
            File::options().append(true).open(&path).and_then(|file| Ok((file.metadata()?.len(), file)));
        let (length, file) = opened.map_err(|cause| unwritable(&path, cause))?;
        Ok(Self { path, file, length })
    }

    /// Adds lines, all or none, and hands them to the operating system so that they outlive the process.
    pub fn append(&mut self, lines: &str) -> Result<()> {
        self.file.write_all(lines.as_bytes()).map_err(|cause| {
            // A full disk takes part of a row, and a number that is cut short would pass for a whole one.
            _ = self.file.set_len(self.length);
            unwritable(&self.path, cause)
        })?;
        self.length += lines.len() as u64;
        Ok(())
    }
}

/// A file with a row per record and a column per field.
pub struct Table<T> {
    lines: Lines,
    records: PhantomData<T>,
}

/// An enum's name in the files of a run.
pub fn word(variant: impl Serialize) -> String {
    serde_json::json!(variant).as_str().unwrap_or_default().into()
}

pub(super) fn fields(record: &impl Serialize) -> Map<String, Value> {
    match serde_json::json!(record) {
        Value::Object(fields) => fields,
        _ => unreachable!("records are structs"),
    }
}

/// Text that already starts with the mark gets another, so that reading can take one off.
fn needs_mark(text: &str) -> bool {
    text.trim_start_matches('\'').starts_with(FORMULA_STARTS)
}

fn cell(value: Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) if needs_mark(&text) => format!("'{text}"),
        Value::String(text) => text,
        other => other.to_string(),
    }
}

/// Lines of a CSV file.
pub fn csv_rows(rows: impl IntoIterator<Item = impl IntoIterator<Item = Value>>) -> String {
    let mut writer = csv::WriterBuilder::new().buffer_capacity(512).from_writer(Vec::new());
    for row in rows {
        writer.write_record(row.into_iter().map(cell)).expect("rows are equally long");
    }
    String::from_utf8(writer.into_inner().expect("memory takes any text")).expect("cells are text")
}

/// The text of a CSV file.
pub fn csv_text<S: AsRef<str>>(header: &[S], rows: impl IntoIterator<Item = Vec<Value>>) -> String {
    csv_rows([header.iter().map(|name| name.as_ref().into()).collect()].into_iter().chain(rows))
}

impl<T: Serialize> Table<T> {
    /// Writes the header into an empty file, with the field names of `example`.
    pub fn new(path: PathBuf, file: File, example: &T) -> Result<Self> {
        let mut lines = Lines { path, file, length: 0 };
        lines.append(&csv_rows([fields(example).into_iter().map(|(name, _)| name.into())]))?;
        Ok(Self { lines, records: PhantomData })
    }

    /// Adds rows, all or none.
    pub fn append(&mut self, records: &[T]) -> Result<()> {
        self.lines.append(&csv_rows(records.iter().map(|record| fields(record).into_values())))
    }
}

/// The records of a [`Table`]'s file, one at a time.
pub fn read<T: DeserializeOwned>(path: &Path) -> Result<impl Iterator<Item = Result<T>> + Send + use<T>> {
    let path = path.to_owned();
    let mut file = csv::Reader::from_path(&path).map_err(|cause| Error::in_file(&path, cause))?;
    let header = file.headers().map_err(|cause| Error::in_file(&path, cause))?.clone();
    let record = move |row: csv::StringRecord| {
        let cells =
            row.iter().map(|cell| cell.strip_prefix('\'').filter(|text| needs_mark(text)).unwrap_or(cell));
        let mut plain: csv::StringRecord = cells.collect();
        plain.set_position(row.position().cloned());
        plain.deserialize(Some(&header))
    };
    Ok(file
        .into_records()
        .map(move |row| row.and_then(&record).map_err(|cause| Error::in_file(&path, cause))))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[derive(Debug, PartialEq, Serialize, serde::Deserialize)]
    struct Record {
        text: String,
        number: f64,
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn every_text_and_every_bit_of_a_number_is_read_back(text in "['=+a,\"\r\n -]{0,5}", number in prop::num::f64::NORMAL) {
            let (file, path) = tempfile::NamedTempFile::new().unwrap().into_parts();
            let records = [Record { text, number }];
            Table::new(path.to_path_buf(), file, &records[0]).unwrap().append(&records).unwrap();
            prop_assert_eq!(read(&path).unwrap().collect::<Result<Vec<Record>>>().unwrap(), records);
        }
    }
}
