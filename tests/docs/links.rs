//! Links, and paths of the source tree.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::in_repository;
use crate::page::{Item, Page};

/// Addresses on the web are not fetched.
pub fn check(page: &Page, link: &str) -> Result<()> {
    if link.starts_with("https://") {
        return Ok(());
    }
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let path = page.path.with_file_name(file);
    ensure!(file.is_empty() || path.exists(), "the link {link} leads to no file");
    if !anchor.is_empty() {
        let anchors = if file.is_empty() { &page.anchors } else { &Page::read(&path)?.anchors };
        ensure!(anchors.iter().any(|known| known == anchor), "the link {link} leads to no heading");
    }
    Ok(())
}

/// A word that starts with a folder of the source tree must name something in it, unless it has a placeholder.
pub fn check_path(word: &str) -> Result<()> {
    let is_path = word.split_once('/').is_some_and(|(top, _)| is_in_sources(top));
    let is_pattern = word.contains(['*', ' ']) || word.contains("NAME");
    ensure!(!is_path || is_pattern || in_repository(word).exists(), "{word} does not exist");
    Ok(())
}

pub fn is_in_sources(path: &str) -> bool {
    let folders = [
        ".ci", "benches", "docs", "examples", "fuzz", "plugins", "scenes", "scripts", "shaders", "src",
        "tests",
    ];
    path.split('/').next().is_some_and(|top| folders.contains(&top))
}

pub fn check_contents(pages: &[PathBuf]) -> Result<()> {
    let readme = Page::read(&in_repository("README.md"))?;
    for page in pages.iter().filter(|page| **page != readme.path) {
        let leads_there =
            |(_, item): &(_, _)| matches!(item, Item::Link(link) if in_repository(link) == *page);
        ensure!(readme.items.iter().any(leads_there), "README.md has no link to {}", page.display());
    }
    Ok(())
}
