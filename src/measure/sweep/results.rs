//! The finished runs of a sweep, and their table.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::design::Design;
use super::record::{Adapter, Inputs, Measures, Record};
use crate::measure::table::{csv_rows, csv_text, fields};

const BEFORE_FACTORS: [&str; 2] = ["run", "combination"];
const AFTER_FACTORS: [&str; 3] = ["repeat", "viewport", "status"];
const AFTER_MEASURES: [&str; 6] = ["adapter", "backend", "driver", "gpus", "host", "error"];

fn header(factors: impl Iterator<Item = String>) -> Vec<String> {
    let measures = fields(&Measures::default()).into_iter().map(|(name, _)| name);
    let first = BEFORE_FACTORS.map(String::from).into_iter().chain(factors);
    first
        .chain(AFTER_FACTORS.map(String::from))
        .chain(measures)
        .chain(AFTER_MEASURES.map(String::from))
        .collect()
}

/// Whether the table has a column of this name whatever the factors.
pub fn is_column(name: &str) -> bool {
    header(std::iter::empty()).iter().any(|column| column == name)
}

pub struct Results {
    pub design: Design,
    /// Without their inputs, which would be most of their size.
    pub records: Vec<Record>,
    /// The inputs, each as the first run found it.
    pub inputs: Inputs,
    /// Those that another run found to be different.
    pub changed: BTreeSet<String>,
}

impl Results {
    pub fn new(design: Design) -> Self {
        Self { design, records: Vec::new(), inputs: Inputs::new(), changed: BTreeSet::new() }
    }

    pub fn add(&mut self, mut record: Record) {
        for (name, hash) in std::mem::take(&mut record.inputs) {
            if *self.inputs.entry(name.clone()).or_insert_with(|| hash.clone()) != hash {
                self.changed.insert(name);
            }
        }
        self.records.push(record);
    }

    pub fn sort(&mut self) {
        self.records
            .sort_by_cached_key(|record| (record.adapter.name.clone(), record.adapter.id(), record.run));
    }

    /// The records of each adapter, once they are sorted.
    pub fn by_adapter(&self) -> impl Iterator<Item = (&Adapter, &[Record])> {
        self.records.chunk_by(|a, b| a.adapter == b.adapter).map(|records| (&records[0].adapter, records))
    }

    /// How many runs no adapter has finished.
    pub fn missing(&self) -> usize {
        self.design.runs() as usize
            - self.records.iter().map(|record| record.run).collect::<BTreeSet<_>>().len()
    }

    /// A row per run and viewport.
    pub fn table(&self) -> String {
        let header = header(self.design.factors.iter().map(|factor| factor.name.clone()));
        csv_text(&header, self.records.iter().flat_map(|record| self.rows(record)))
    }

    /// The lines that a record adds to the table.
    pub fn lines(&self, record: &Record) -> String {
        csv_rows(self.rows(record))
    }

    fn rows(&self, record: &Record) -> Vec<Vec<Value>> {
        let Record { run, adapter, host, error, viewports, .. } = record;
        let (combination, repeat) = self.design.split(*run);
        let row = |viewport: &str, measures: Vec<Value>| {
            [
                vec![json!(run), json!(combination)],
                self.design.levels(combination).map(|level| level.label.clone()).collect(),
                vec![json!(repeat), json!(viewport), json!(if error.is_some() { "failed" } else { "ok" })],
                measures,
                vec![json!(adapter.name), json!(adapter.backend), json!(adapter.driver), json!(adapter.gpus)],
                vec![json!(host), json!(error)],
            ]
            .concat()
        };
        if viewports.is_empty() {
            return vec![row("", vec![Value::Null; fields(&Measures::default()).len()])];
        }
        viewports.iter().map(|(name, measures)| row(name, fields(measures).into_values().collect())).collect()
    }
}
