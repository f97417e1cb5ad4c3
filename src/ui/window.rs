//! The parts of the window, and where each one goes.

use std::path::{Path, PathBuf};

use eframe::egui::{self, CentralPanel, Panel, Ui, ViewportCommand};

use super::colors::Colors;
use super::history::History;
use super::opener::Opener;
use super::panes::Panes;
use super::remote::Remote;
use super::tabs::Tabs;
use super::{inspector, problems, toolbar};
use crate::Result;
use crate::scene::{DEFAULT_SCENE, Document};
use crate::session::{Options, Request, Snapshot};

/// The whole interface, as an [`eframe::App`].
pub struct Window {
    remote: Remote,
    opener: Opener,
    panes: Panes,
    tabs: Tabs,
    history: History,
    colors: Colors,
    /// The scene that the title names.
    titled: Option<PathBuf>,
}

impl Window {
    /// Starts a session that repaints `context` whenever it has news.
    pub fn new(document: Document, options: Options, context: &egui::Context) -> Result<Self> {
        let is_default = document.path() == Path::new(DEFAULT_SCENE) && !document.is_bare_volume();
        let mut remote = Remote::start(document, options, context.clone())?;
        if is_default {
            remote.send(Request::Play(true));
        }
        context.set_theme(egui::Theme::Dark);
        let (opener, panes, tabs, history, colors) = Default::default();
        Ok(Self { remote, opener, panes, tabs, history, colors, titled: None })
    }

    /// The session as the window last heard of it.
    pub fn snapshot(&self) -> &Snapshot {
        &self.remote.snapshot
    }

    /// Whether every edit has been answered and every picture is final.
    pub fn is_settled(&self) -> bool {
        self.remote.is_settled()
    }
}

impl eframe::App for Window {
    fn logic(&mut self, context: &egui::Context, _: &mut eframe::Frame) {
        let (frames, pictures) = self.remote.receive();
        let Snapshot { status, document, .. } = &*self.remote.snapshot;
        frames.iter().for_each(|frame| self.history.record(frame));
        self.history.keep_viewports(|name| status.viewports.contains_key(name));
        self.colors.assign(status.viewports.keys());
        self.panes.receive(context, status, pictures);
        if self.titled.as_deref() != Some(document.path()) {
            let name = document.path().file_name().unwrap_or_default().display();
            context.send_viewport_cmd(ViewportCommand::Title(format!("{name} - voxbench")));
            self.panes.navigation.link_if_alike(status);
            self.titled = Some(document.path().into());
        }
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let Self { remote, opener, panes, tabs, history, colors, .. } = self;
        opener.receive(ui.ctx(), remote);
        Panel::top("toolbar").show(ui, |ui| toolbar::show(ui, remote, opener, panes));
        let inspector = Panel::right("inspector").default_size(296.0).size_range(296.0..=480.0);
        inspector.show(ui, |ui| inspector::show(ui, remote, &mut panes.selected, colors));
        let height = ui.available_height();
        let bottom = Panel::bottom("plots").resizable(true).default_size(0.48 * height);
        bottom
            .size_range(200.0..=(height - 120.0).max(200.0))
            .show(ui, |ui| tabs.show(ui, remote, panes, history, colors));
        CentralPanel::default().frame(egui::Frame::new().fill(ui.visuals().panel_fill)).show(ui, |ui| {
            let area = ui.max_rect();
            panes.show(ui, remote, colors);
            problems::show(ui.ctx(), area, remote);
        });
    }
}
