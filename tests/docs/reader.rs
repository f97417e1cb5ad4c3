//! Tries the items of a page in order.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, bail, ensure};

use crate::page::{Item, Page};
use crate::support::Bench;
use crate::{links, shell, yaml};

/// The error lists every item that failed.
pub fn follow(page: &Page) -> Result<()> {
    let mut reader = Reader { page, bench: Bench::new(), edited_plugins: BTreeSet::new() };
    let mut failures = Vec::new();
    let mut note = |place: String, outcome: Result<()>| {
        failures.extend(outcome.err().map(|error| format!("{}:{place}: {error:#}", page.path.display())));
    };
    for (line, item) in &page.items {
        note(line.to_string(), reader.try_item(item));
    }
    for folder in &reader.edited_plugins {
        note(folder.clone(), draw_plugin(&reader.bench, folder));
    }
    ensure!(failures.is_empty(), failures.join("\n"));
    Ok(())
}

struct Reader<'a> {
    page: &'a Page,
    bench: Bench,
    edited_plugins: BTreeSet<String>,
}

impl Reader<'_> {
    fn try_item(&mut self, item: &Item) -> Result<()> {
        match item {
            Item::Link(link) => links::check(self.page, link),
            Item::Span(code) => shell::try_span(&self.bench, code),
            Item::Block { info, text } => self.try_block(info, text),
        }
    }

    fn try_block(&mut self, info: &str, text: &str) -> Result<()> {
        match info.split([' ', '=']).collect::<Vec<_>>()[..] {
            ["sh"] => shell::try_block(&self.bench, text),
            ["yaml"] => yaml::try_block(&self.bench, text),
            ["text"] => {
                let is_command =
                    |line: &str| ["voxbench ", "cargo ", "$ "].iter().any(|start| line.starts_with(start));
                ensure!(!text.lines().any(is_command), "a command belongs in an `sh` block");
                Ok(())
            }
            [_, "file", path] => self.write(path, text),
            [_, "append", path] => {
                self.write(path, &(std::fs::read_to_string(self.bench.path(path))? + text))
            }
            _ => bail!("a block marked `{info}` is not understood; tests/docs/main.rs lists the kinds"),
        }
    }

    fn write(&mut self, path: &str, text: &str) -> Result<()> {
        shell::ensure_stays_inside(path)?;
        self.bench.write(path, text);
        match path.rsplit_once('/') {
            Some((folder, _)) if self.bench.path(folder).join("plugin.yaml").exists() => {
                self.edited_plugins.insert(folder.into());
                Ok(())
            }
            _ => yaml::try_file(&self.bench, path),
        }
    }
}

fn draw_plugin(bench: &Bench, folder: &str) -> Result<()> {
    let name = Path::new(folder).file_name().unwrap().display();
    shell::run(
        bench,
        &format!(
            "voxbench render atlas.npy -o drawn.png --plugins {folder} --set viewports.main.type={name}"
        ),
    )
}
