//! CSV files that grow while a run goes on, and reading them back.

use std::fs::File;
use std::io::Write;
use std::marker::PhantomData;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::{Error, Result};

/// A spreadsheet takes a cell that starts with one of these for a formula.
const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

/// A file with a row per record and a column per field.
pub struct Table<T> {
    path: PathBuf,
    file: File,
    /// The bytes of its whole rows.
    length: u64,
    records: PhantomData<T>,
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

pub(super) fn cell(value: Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) if needs_mark(&text) => format!("'{text}"),
        Value::String(text) => text,
        other => other.to_string(),
    }
}

impl<T: Serialize> Table<T> {
    /// Writes the header into an empty file, with the field names of `example`.
    pub fn new(path: PathBuf, file: File, example: &T) -> Result<Self> {
        let mut table = Self { path, file, length: 0, records: PhantomData };
        table.write([fields(example).into_iter().map(|(name, _)| name)])?;
        Ok(table)
    }

    /// Adds rows, all or none, and hands them to the operating system so that they outlive the process.
    pub fn append(&mut self, records: &[T]) -> Result<()> {
        if records.is_empty() {
            return Ok(());
        }
        self.write(records.iter().map(|record| fields(record).into_values().map(cell)))
    }

    fn write(&mut self, rows: impl IntoIterator<Item = impl Iterator<Item = String>>) -> Result<()> {
        let mut text = csv::WriterBuilder::new().buffer_capacity(512).from_writer(Vec::new());
        let made =
            rows.into_iter().try_for_each(|row| text.write_record(row)).and_then(|()| Ok(text.flush()?));
        made.and_then(|()| Ok(self.file.write_all(text.get_ref())?)).map_err(|cause| {
            // A full disk takes part of a row, and a number that is cut short would pass for a whole one.
            _ = self.file.set_len(self.length);
            Error::in_file(&self.path, format!("cannot write: {cause}"))
        })?;
        self.length += text.get_ref().len() as u64;
        Ok(())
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
