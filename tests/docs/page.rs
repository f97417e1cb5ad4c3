//! The parts of a Markdown page that can be tried.

use std::path::{Path, PathBuf};

use anyhow::Result;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

pub struct Page {
    pub path: PathBuf,
    /// In order, each with its line.
    pub items: Vec<(usize, Item)>,
    /// Of its headings, as GitHub makes them.
    pub anchors: Vec<String>,
}

pub enum Item {
    /// `info` is what follows the opening fence.
    Block {
        info: String,
        text: String,
    },
    /// Code within a sentence.
    Span(String),
    Link(String),
}

impl Page {
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self::parse(&std::fs::read_to_string(path)?, path))
    }

    pub fn parse(markdown: &str, path: &Path) -> Self {
        let mut page = Self { path: path.into(), items: Vec::new(), anchors: Vec::new() };
        // Since the start of the last heading or block.
        let (mut text, mut info) = (String::new(), String::new());
        for (event, range) in Parser::new_ext(markdown, Options::ENABLE_TABLES).into_offset_iter() {
            let mut add = |item| page.items.push((markdown[..range.start].matches('\n').count() + 1, item));
            match event {
                Event::Start(Tag::Heading { .. }) => text.clear(),
                Event::Start(Tag::CodeBlock(kind)) => {
                    text.clear();
                    info =
                        if let CodeBlockKind::Fenced(info) = kind { info.into_string() } else { "sh".into() };
                }
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    add(Item::Link(dest_url.into_string()));
                }
                Event::Text(more) => text.push_str(&more),
                Event::Code(code) => {
                    text.push_str(&code);
                    add(Item::Span(code.into_string()));
                }
                Event::End(TagEnd::CodeBlock) => add(Item::Block { info: info.clone(), text: text.clone() }),
                Event::End(TagEnd::Heading(_)) => page.add_anchor(&text),
                _ => {}
            }
        }
        page
    }

    fn add_anchor(&mut self, heading: &str) {
        let mut plain = heading.to_lowercase().replace(' ', "-");
        plain.retain(|c| c.is_alphanumeric() || "-_".contains(c));
        let numbered = (1..).map(|number| format!("{plain}-{number}"));
        let free =
            std::iter::once(plain.clone()).chain(numbered).find(|anchor| !self.anchors.contains(anchor));
        self.anchors.extend(free);
    }
}
