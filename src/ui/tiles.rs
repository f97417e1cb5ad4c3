//! The kinds of tile other than viewports. To add one, add a row to [`tools`], and its state to [`Parts`].

use eframe::egui::Ui;

use super::colors::Colors;
use super::compare::Compare;
use super::contents::Contents;
use super::delay::Delay;
use super::depths::Depths;
use super::history::History;
use super::panes::Panes;
use super::plots::{PlotKind, Plots, ray};
use super::remote::Remote;
use super::transfer::TransferEditor;
use super::yaml::Source;
use super::{edits, inspector, problems};
use crate::session::Interest;

pub const PROBLEMS: &str = "Problems";
pub const RAY: &str = "Ray";

/// What tiles show and change.
pub struct Parts {
    pub remote: Remote,
    pub panes: Panes,
    pub history: History,
    pub colors: Colors,
    /// What the tiles on show want to know. It starts empty on each pass.
    pub interest: Interest,
    pub delay: Delay,
    compare: Compare,
    contents: Contents,
    source: Source,
    plots: Plots,
    depths: Depths,
    transfer: TransferEditor,
}

impl Parts {
    pub fn new(remote: Remote) -> Self {
        Self {
            remote,
            panes: Panes::default(),
            history: History::default(),
            colors: Colors::default(),
            interest: Interest::default(),
            delay: Delay::default(),
            compare: Compare::default(),
            contents: Contents::default(),
            source: Source::default(),
            plots: Plots::default(),
            depths: Depths::default(),
            transfer: TransferEditor::default(),
        }
    }

    /// Forgets the pictures, plots and choices of the scene before.
    pub fn start_afresh(&mut self) {
        (self.panes, self.history, self.colors, self.compare, self.contents) = Default::default();
        (self.source, self.plots, self.depths, self.transfer) = Default::default();
    }
}

/// Where a tile stands in the standard layout.
#[derive(Clone, Copy, PartialEq)]
pub enum Home {
    /// Among the four plots that are seen together.
    Plots,
    /// In a tab below the viewports.
    Below,
    /// In a tab on the right.
    Side,
}

type Show = Box<dyn Fn(&mut Ui, &mut Parts)>;

/// A kind of tile. Stored layouts know it by its title.
pub struct Tool {
    pub title: &'static str,
    pub home: Home,
    pub show: Show,
}

fn tool(title: &'static str, home: Home, show: impl Fn(&mut Ui, &mut Parts) + 'static) -> Tool {
    Tool { title, home, show: Box::new(show) }
}

pub fn tools() -> Vec<Tool> {
    let plots = PlotKind::ALL.iter().enumerate().map(|(index, &kind)| {
        tool(kind.title(), if index < 4 { Home::Plots } else { Home::Below }, move |ui, parts| {
            parts.plots.show_plot(ui, kind, &parts.history, &parts.colors, &parts.panes.selected);
        })
    });
    let first = [tool("Transfer function", Home::Below, |ui, parts| {
        parts.transfer.show(ui, &mut parts.remote, &parts.panes.selected);
    })];
    let others = [
        tool("Ray depth", Home::Below, |ui, parts| {
            parts.interest.depths = Some(parts.panes.selected.clone());
            parts.depths.show(ui, &mut parts.remote, &parts.panes.selected);
        }),
        tool(RAY, Home::Below, |ui, Parts { remote, panes, colors, interest, .. }| {
            interest.ray = panes.overlays.picked.clone().filter(|(viewport, _)| *viewport == panes.selected);
            ray::show(ui, &remote.snapshot.findings, colors.of(&panes.selected));
        }),
        tool("Edits", Home::Below, |ui, Parts { remote, panes, .. }| {
            edits::show(ui, &remote.snapshot, &mut panes.overlays, &panes.selected);
        }),
        tool("Compare", Home::Below, |ui, parts| parts.compare.show(ui, &mut parts.remote, &mut parts.panes)),
        tool(PROBLEMS, Home::Below, |ui, parts| problems::show(ui, &mut parts.remote)),
        tool("Inspector", Home::Side, |ui, parts| {
            inspector::show(ui, &mut parts.remote, &mut parts.panes.selected, &parts.colors);
        }),
        tool("Scene", Home::Side, |ui, parts| parts.contents.show(ui, &mut parts.remote)),
        tool("YAML", Home::Side, |ui, parts| parts.source.show(ui, &mut parts.remote)),
    ];
    first.into_iter().chain(plots).chain(others).collect()
}
