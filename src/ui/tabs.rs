//! The pages below the viewports. They share one height, so turning to another resizes no picture.

use eframe::egui::{RichText, Ui, UiBuilder};

use super::colors::Colors;
use super::depths::Depths;
use super::edits;
use super::history::History;
use super::panes::Panes;
use super::plots::{PlotKind, Plots, ray};
use super::remote::Remote;
use super::transfer::TransferEditor;
use crate::session::Interest;

#[derive(Clone, Copy, Default, PartialEq)]
enum Page {
    #[default]
    Plots,
    Transfer,
    Forecast,
    Depths,
    Ray,
    Edits,
}

const PAGES: [(Page, &str); 6] = [
    (Page::Plots, "Plots"),
    (Page::Transfer, "Transfer function"),
    (Page::Forecast, "Forecast"),
    (Page::Depths, "Ray depth"),
    (Page::Ray, "Ray"),
    (Page::Edits, "Edits"),
];

#[derive(Default)]
pub struct Tabs {
    page: Page,
    plots: Plots,
    depths: Depths,
    transfer: TransferEditor,
}

impl Tabs {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        remote: &mut Remote,
        panes: &mut Panes,
        history: &History,
        colors: &Colors,
    ) {
        let selected = panes.selected.clone();
        ui.horizontal(|ui| {
            PAGES.iter().for_each(|&(page, title)| _ = ui.selectable_value(&mut self.page, page, title));
            if self.page != Page::Plots {
                ui.separator();
                ui.label(RichText::new(format!("of {selected}")).color(colors.of(&selected)));
            }
        });
        let area = ui.available_rect_before_wrap();
        let page = &mut ui.new_child(UiBuilder::new().id_salt(self.page as u8).max_rect(area));
        page.shrink_clip_rect(area);
        match self.page {
            Page::Plots => self.plots.show(page, history, colors),
            Page::Forecast => self.plots.show_plot(page, PlotKind::Forecast, history, colors, &selected),
            Page::Transfer => self.transfer.show(page, remote, &selected),
            Page::Depths => self.depths.show(page, remote, &selected),
            Page::Ray => ray::show(page, &remote.snapshot.findings, colors.of(&selected)),
            Page::Edits => edits::show(page, &remote.snapshot, &mut panes.overlays, &selected),
        }
        ui.advance_cursor_after_rect(area);
        let overlays = &mut panes.overlays;
        overlays.picking = self.page == Page::Ray;
        remote.look_at(Interest {
            ray: overlays.picked.clone().filter(|(viewport, _)| overlays.picking && *viewport == selected),
            debugged: overlays.debugged().cloned().collect(),
            depths: (self.page == Page::Depths).then_some(selected),
        });
    }
}
