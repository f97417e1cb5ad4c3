//! Draws the layout: each tile under a tab by which it is dragged, enlarged and closed.

use eframe::egui::{
    Color32, Id, Rect, Response, RichText, Stroke, Style, Ui, UiBuilder, Visuals, WidgetText, vec2,
};
use egui_tiles::{Behavior, SimplificationOptions, TabState, TileId, Tiles, UiResponse};
use serde_json::Value;

use super::layout::{Layout, Pane};
use super::tiles::{Home, PROBLEMS, Parts, RAY, Tool, tools};
use super::{problems, viewports};

const TAB_HEIGHT: f32 = 22.0;

pub fn simplification() -> SimplificationOptions {
    SimplificationOptions { all_panes_must_have_tabs: true, ..SimplificationOptions::default() }
}

pub struct Dock {
    pub tools: Vec<Tool>,
    /// `None` stands for the standard one, which depends on the window's width.
    pub layout: Option<Layout>,
    /// The tile that has the window to itself.
    enlarged: Option<Pane>,
}

impl Dock {
    pub fn new(layout: Option<Layout>) -> Self {
        Self { tools: tools(), layout, enlarged: None }
    }

    pub fn reset(&mut self) {
        (self.layout, self.enlarged) = (None, None);
    }

    /// Whether a tool can be seen.
    pub fn shows(&self, title: &str) -> bool {
        match &self.enlarged {
            Some(pane) => *pane == Pane::Tool(title.into()),
            None => self.layout.as_ref().is_some_and(|layout| layout.shows(title)),
        }
    }

    /// Opens a tool, or brings it to the front.
    pub fn reveal(&mut self, title: &str) {
        self.enlarged = None;
        self.layout.iter_mut().for_each(|layout| layout.reveal(title, &self.tools));
    }

    /// Gives a tile the whole window, or goes back to the layout.
    pub fn toggle_enlarged(&mut self, pane: Pane) {
        self.enlarged = self.enlarged.is_none().then_some(pane);
    }

    /// Returns the area of the viewports, or all of it if none is on show.
    pub fn show(&mut self, ui: &mut Ui, parts: &mut Parts) -> Rect {
        let (area, snapshot) = (ui.max_rect(), parts.remote.snapshot.clone());
        let viewports = &snapshot.status.viewports;
        parts.panes.overlays.picking = self.shows(RAY);
        self.enlarged.take_if(|pane| matches!(pane, Pane::Viewport(name) if !viewports.contains_key(name)));
        let layout = self.layout.get_or_insert_with(|| Layout::standard(&self.tools, area.width()));
        layout.fit(area.width(), &self.tools);
        layout.follow(&viewports.keys().collect::<Vec<_>>());

        let mut alone =
            self.enlarged.clone().map(|pane| egui_tiles::Tree::new_tabs(Id::unique("enlarged"), vec![pane]));
        let mut tabs =
            Tabs { tools: &self.tools, parts, is_enlarged: alone.is_some(), toggled: None, pictures: None };
        alone.as_mut().unwrap_or(&mut layout.tree).ui(&mut tabs, ui);
        let Tabs { toggled, pictures, .. } = tabs;
        toggled.into_iter().for_each(|pane| self.toggle_enlarged(pane));

        let mut interest = std::mem::take(&mut parts.interest);
        interest.debugged = parts.panes.overlays.debugged().cloned().collect();
        parts.remote.look_at(interest);
        pictures.unwrap_or(area)
    }
}

struct Tabs<'a> {
    tools: &'a [Tool],
    parts: &'a mut Parts,
    is_enlarged: bool,
    /// The tile that the user wants enlarged, or back in its place.
    toggled: Option<Pane>,
    /// What the viewports cover.
    pictures: Option<Rect>,
}

impl Tabs<'_> {
    fn tool(&self, title: &str) -> Option<&Tool> {
        self.tools.iter().find(|tool| tool.title == title)
    }
}

impl Behavior<Pane> for Tabs<'_> {
    fn pane_ui(&mut self, ui: &mut Ui, _: TileId, pane: &mut Pane) -> UiResponse {
        let area = ui.max_rect();
        ui.shrink_clip_rect(area);
        match pane {
            Pane::Viewport(name) => {
                let Parts { panes, remote, colors, .. } = self.parts;
                panes.show_pane(ui, remote, colors, name);
                self.pictures = Some(self.pictures.map_or(area, |others| others.union(area)));
            }
            Pane::Tool(title) => {
                if let Some(tool) = self.tools.iter().find(|tool| tool.title == title) {
                    let margin = if tool.home == Home::Plots { vec2(0.0, 0.0) } else { vec2(8.0, 4.0) };
                    (tool.show)(
                        &mut ui.new_child(UiBuilder::new().max_rect(area.shrink2(margin))),
                        self.parts,
                    );
                }
            }
        }
        UiResponse::None
    }

    fn tab_title_for_pane(&mut self, pane: &Pane) -> WidgetText {
        match (pane, problems::count(&self.parts.remote)) {
            (Pane::Viewport(name), _) => RichText::new(name).color(self.parts.colors.of(name)).into(),
            (Pane::Tool(title), count @ 1..) if title == PROBLEMS => {
                RichText::new(format!("{title} ({count})")).color(super::colors::ALARM).into()
            }
            (Pane::Tool(title), _) => title.into(),
        }
    }

    fn tab_title_for_tile(&mut self, tiles: &Tiles<Pane>, tile: TileId) -> WidgetText {
        let panes: Vec<_> = Layout::panes_in(tiles, tile).into_iter().map(|(_, pane)| pane).collect();
        let is_plot = |pane: &&Pane| match pane {
            Pane::Tool(title) => self.tool(title).is_some_and(|tool| tool.home == Home::Plots),
            Pane::Viewport(_) => false,
        };
        match panes.as_slice() {
            [only] => self.tab_title_for_pane(only),
            _ if panes.iter().all(is_plot) => "Plots".into(),
            _ if panes.iter().all(|pane| matches!(pane, Pane::Viewport(_))) => "Viewports".into(),
            _ => format!("{} and {} more", self.tab_title_for_pane(panes[0]).text(), panes.len() - 1).into(),
        }
    }

    fn is_tab_closable(&self, tiles: &Tiles<Pane>, tile: TileId) -> bool {
        let is_in_front = tiles.rect(tile).is_some() && !self.is_enlarged;
        match tiles.get_pane(&tile) {
            Some(Pane::Viewport(_)) => is_in_front && self.parts.remote.snapshot.status.viewports.len() > 1,
            Some(Pane::Tool(_)) => is_in_front,
            None => false,
        }
    }

    /// A viewport leaves the scene, and its tile follows once the session has agreed.
    fn on_tab_close(&mut self, tiles: &mut Tiles<Pane>, tile: TileId) -> bool {
        let Some(Pane::Viewport(name)) = tiles.get_pane(&tile) else { return true };
        self.parts.remote.set(&format!("viewports.{name}"), Value::Null);
        false
    }

    fn on_tab_button(&mut self, tiles: &mut Tiles<Pane>, tile: TileId, tab: Response) -> Response {
        let Some(pane) = tiles.get_pane(&tile) else { return tab };
        let mut toggles = tab.double_clicked();
        tab.context_menu(|ui| {
            toggles |= ui.button(if self.is_enlarged { "Back to the layout" } else { "Enlarge" }).clicked();
            if let Pane::Viewport(name) = pane {
                viewports::show_actions(ui, &mut self.parts.remote, name);
            }
        });
        if let (Pane::Viewport(name), true) = (pane, tab.clicked()) {
            self.parts.panes.selected.clone_from(name);
        }
        self.toggled = toggles.then(|| pane.clone()).or(self.toggled.take());
        tab
    }

    fn top_bar_right_ui(
        &mut self,
        tiles: &Tiles<Pane>,
        ui: &mut Ui,
        _: TileId,
        tabs: &egui_tiles::Tabs,
        _: &mut f32,
    ) {
        if self.is_enlarged && ui.small_button("Back to the layout").clicked() {
            self.toggled = tabs.active.and_then(|tile| tiles.get_pane(&tile)).cloned();
        }
    }

    fn retain_pane(&mut self, pane: &Pane) -> bool {
        !matches!(pane, Pane::Tool(title) if self.tool(title).is_none())
    }

    fn simplification_options(&self) -> SimplificationOptions {
        simplification()
    }

    fn tab_bar_height(&self, _: &Style) -> f32 {
        TAB_HEIGHT
    }

    fn gap_width(&self, _: &Style) -> f32 {
        2.0
    }

    fn close_button_inner_margin(&self) -> f32 {
        3.0
    }

    fn ideal_tile_aspect_ratio(&self) -> f32 {
        1.0
    }

    fn tab_bar_color(&self, visuals: &Visuals) -> Color32 {
        visuals.faint_bg_color
    }

    fn tab_outline_stroke(&self, _: &Visuals, _: &Tiles<Pane>, _: TileId, _: &TabState) -> Stroke {
        Stroke::NONE
    }

    fn tab_bar_hline_stroke(&self, _: &Visuals) -> Stroke {
        Stroke::NONE
    }
}
