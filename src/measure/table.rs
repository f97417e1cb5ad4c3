//! CSV files that grow while a run goes on.

use std::fs::File;
use std::marker::PhantomData;
use std::path::PathBuf;

use serde::Serialize;
use serde_json::{Map, Value};

use crate::{Error, Result};

/// A spreadsheet takes a cell that starts with one of these for a formula.
const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

/// A file with a row per record and a column per field.
pub struct Table<T> {
    path: PathBuf,
    file: csv::Writer<File>,
    records: PhantomData<T>,
}

fn fields(record: &impl Serialize) -> Map<String, Value> {
    match serde_json::json!(record) {
        Value::Object(fields) => fields,
        _ => unreachable!("records are structs"),
    }
}

fn cell(value: Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) if text.starts_with(FORMULA_STARTS) => format!("'{text}"),
        Value::String(text) => text,
        other => other.to_string(),
    }
}

impl<T: Serialize> Table<T> {
    /// Writes the header, with the field names of `example`.
    pub fn new(path: PathBuf, file: File, example: &T) -> Result<Self> {
        let mut table = Self { path, file: csv::Writer::from_writer(file), records: PhantomData };
        table.write([fields(example).into_iter().map(|(name, _)| name)])?;
        Ok(table)
    }

    /// Adds rows, and hands them to the operating system so that they outlive the process.
    pub fn append(&mut self, records: &[T]) -> Result<()> {
        self.write(records.iter().map(|record| fields(record).into_values().map(cell)))
    }

    fn write(&mut self, rows: impl IntoIterator<Item = impl Iterator<Item = String>>) -> Result<()> {
        let written = rows.into_iter().try_for_each(|row| self.file.write_record(row));
        written.and_then(|()| Ok(self.file.flush()?)).map_err(|cause| Error::in_file(&self.path, cause))
    }
}
