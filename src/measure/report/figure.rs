//! A report's files: the page, and each of its figures as an SVG beside a CSV of what it shows.

use std::path::{Path, PathBuf};

use super::html::element;
use crate::Result;
use crate::files::{write_atomically, write_once};
use crate::measure::output::{make_folder, remove_earlier};
use crate::measure::run_folder::REPORT;

const STYLE: &str = include_str!("style.css");
/// The table of a sweep or a what-if.
pub const RESULTS: &str = "results.csv";
pub const FIGURES: &str = "figures";
/// Starts each SVG, so that a later report can tell its own figures from a user's files.
const SIGNATURE: &str = "<!-- voxbench figure, format 1 -->\n";

/// A plot and its numbers.
pub struct Figure {
    pub svg: String,
    pub csv: String,
}

/// A page while it is written.
pub struct Report {
    title: String,
    body: String,
    figures: Vec<(String, Figure)>,
}

/// The figures that an earlier report left in a folder, and no other file.
pub fn figures_in(folder: &Path) -> Vec<PathBuf> {
    let files =
        std::fs::read_dir(folder.join(FIGURES)).into_iter().flatten().flatten().map(|file| file.path());
    let is_signed =
        |svg: &PathBuf| std::fs::read_to_string(svg).is_ok_and(|text| text.starts_with(SIGNATURE));
    let svgs = files.filter(|file| file.extension() == Some("svg".as_ref())).filter(is_signed);
    svgs.flat_map(|svg| [svg.with_extension("csv"), svg]).filter(|file| file.exists()).collect()
}

impl Report {
    pub fn new(title: String) -> Self {
        Self { body: element("h1", &title), title, figures: Vec::new() }
    }

    /// Adds HTML.
    pub fn add(&mut self, html: &str) {
        self.body += html;
    }

    /// Adds a heading and a paragraph.
    pub fn section(&mut self, heading: &str, text: &str) {
        self.headed("h2", heading, text);
    }

    /// The same one level down.
    pub fn subsection(&mut self, heading: &str, text: &str) {
        self.headed("h3", heading, text);
    }

    fn headed(&mut self, tag: &str, heading: &str, text: &str) {
        self.body += &element(tag, heading);
        self.body.extend((!text.is_empty()).then(|| element("p", text)));
    }

    /// Adds a figure. `name` becomes that of its files, so it never comes from a scene.
    pub fn figure(&mut self, name: &str, figure: Figure) {
        self.body += &figure.svg;
        self.body += &element("small", &format!("{FIGURES}/{name}.svg, {FIGURES}/{name}.csv"));
        self.figures.push((name.into(), figure));
    }

    /// Writes the page and its figures, in place of an earlier report's. A figure never replaces a user's file.
    pub fn save(&self, folder: &Path) -> Result<()> {
        remove_earlier(figures_in(folder))?;
        make_folder(&folder.join(FIGURES))?;
        for (name, Figure { svg, csv }) in &self.figures {
            let path = folder.join(FIGURES).join(name);
            let [svg_file, csv_file] = ["svg", "csv"].map(|extension| path.with_extension(extension));
            if !svg_file.exists() && !csv_file.exists() {
                write_once(&svg_file, format!("{SIGNATURE}{svg}").as_bytes())?;
                write_once(&csv_file, csv.as_bytes())?;
            }
        }
        let page = format!(
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width\">\n{}<style>\n{STYLE}</style>\n</head>\n\
             <body>\n{}</body>\n</html>\n",
            element("title", &self.title),
            self.body
        );
        write_atomically(&folder.join(REPORT), page.as_bytes())
    }
}
