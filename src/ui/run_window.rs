//! The window of a stored run: any frame's pictures, beside the numbers that were recorded for it.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use eframe::egui::{
    self, CentralPanel, Context, Label, Panel, Rect, RichText, Role, Sense, TextureHandle, TextureOptions,
    Ui, UiBuilder, WidgetInfo, vec2,
};

use super::colors::{ALARM, Colors};
use super::history::History;
use super::plots::{PlotKind, Plots};
use super::preferences::Preferences;
use super::run_scrubber::Scrubber;
use super::run_seeker::{Seeker, Still};
use super::series::MAX_FRAMES;
use super::{heatmap, run_facts, theme};
use crate::measure::StoredRun;
use crate::scene::Document;
use crate::session::{Frame, Options};
use crate::{Error, Result};

/// Pictures that were shown are kept up to this, since going back means playing from the start.
const KEPT_BYTES: usize = 512 << 20;
/// A run plays at 30 frames a second at most.
const PLAYING_PAUSE: Duration = Duration::from_millis(33);
const HEADING_HEIGHT: f32 = 22.0;

/// A finished run that can be scrubbed frame by frame, as an [`eframe::App`].
pub struct RunWindow {
    frames: Vec<Frame>,
    scrubber: Scrubber,
    seeker: Seeker,
    /// The frame that the seeker was last asked for, until it has come.
    awaited: Option<u32>,
    /// Oldest first.
    kept: VecDeque<Still>,
    /// Pictures, numbers and plots are always of this one frame, even while another is awaited.
    shown: Option<(Still, Vec<TextureHandle>)>,
    shown_at: Instant,
    history: History,
    plots: Plots,
    colors: Colors,
    /// The adapter that measured it, and why it ended early if it did.
    origin: String,
    /// Gives the theme and the size of text.
    pub(super) preferences: Preferences,
}

impl RunWindow {
    /// Reads a run's rows, and starts to load `document`, which is [its scene](StoredRun::document).
    pub fn new(run: StoredRun, document: Document, options: Options, context: &Context) -> Result<Self> {
        if !(1..=MAX_FRAMES).contains(&(run.frame_count() as usize)) {
            let cause = format!(
                "the window shows runs of 1 to {MAX_FRAMES} frames, and it has {}",
                run.frame_count()
            );
            return Err(Error::in_file(run.path(), cause));
        }
        let frames = run.frames()?.collect::<Result<Vec<_>>>()?;
        theme::install(context);
        let (kept, history, plots, colors, preferences) = Default::default();
        Ok(Self {
            scrubber: Scrubber::new(&frames),
            origin: run.origin(),
            seeker: Seeker::start(run, document, options, context.clone()),
            awaited: None,
            shown: None,
            shown_at: Instant::now(),
            frames,
            kept,
            history,
            plots,
            colors,
            preferences,
        })
    }

    /// The frame on show with each viewport's picture, once it is the chosen one and nothing plays.
    pub fn settled(&self) -> Option<(u32, impl Iterator<Item = (&str, &egui::ColorImage)>)> {
        let (still, _) = self.shown.as_ref().filter(|_| self.is_up_to_date() && !self.scrubber.playing)?;
        Some((still.frame, still.pictures.iter().map(|(name, image, _)| (name.as_str(), &**image))))
    }

    fn is_up_to_date(&self) -> bool {
        self.shown.as_ref().is_some_and(|(still, _)| still.frame == self.scrubber.frame)
    }

    fn keep(&mut self, still: Still) {
        self.kept.push_back(still);
        let bytes = |still: &Still| {
            1024 + still.pictures.iter().map(|(_, image, _)| 4 * image.pixels.len()).sum::<usize>()
        };
        while self.kept.len() > 1 && self.kept.iter().map(bytes).sum::<usize>() > KEPT_BYTES {
            self.kept.pop_front();
        }
    }

    fn present(&mut self, still: Still, context: &Context) {
        if self.history.frames > still.frame.into() {
            self.history = History::default();
        }
        self.frames[self.history.frames as usize..=still.frame as usize]
            .iter()
            .for_each(|frame| self.history.record(frame));
        let textures = still
            .pictures
            .iter()
            .map(|(name, image, _)| context.load_texture(name, image.clone(), TextureOptions::LINEAR));
        let textures = textures.collect();
        (self.shown, self.shown_at) = (Some((still, textures)), Instant::now());
    }

    /// Brings what is shown nearer to the chosen frame.
    fn follow(&mut self, context: &Context) {
        if self.scrubber.playing && self.is_up_to_date() {
            match PLAYING_PAUSE.checked_sub(self.shown_at.elapsed()) {
                Some(left) => context.request_repaint_after(left),
                None => self.scrubber.advance(),
            }
        }
        while let Ok(still) = self.seeker.stills.try_recv() {
            self.awaited.take_if(|frame| *frame == still.frame);
            // During a drag, frames on the way are better than none.
            if !self.is_up_to_date() {
                self.present(still.clone(), context);
            }
            self.keep(still);
            context.request_repaint();
        }
        let wanted = self.scrubber.frame;
        match self.kept.iter().find(|still| still.frame == wanted) {
            _ if self.is_up_to_date() => {}
            Some(still) => {
                self.present(still.clone(), context);
                context.request_repaint();
            }
            None if self.awaited.replace(wanted) != Some(wanted) => {
                self.seeker.wish(&self.frames[wanted as usize])
            }
            None => {}
        }
    }

    fn show_status(&self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            match &self.shown {
                Some((still, _)) if !self.is_up_to_date() && !self.scrubber.playing => {
                    ui.strong(format!(
                        "Frame {} is shown, while frame {} is drawn…",
                        still.frame, self.scrubber.frame
                    ));
                }
                Some((still, _)) => _ = ui.strong(format!("Frame {}", still.frame)),
                None => _ = ui.strong("Loading the run's data…"),
            }
            ui.add(Label::new(RichText::new(&self.origin).weak()).truncate());
        });
        for doubt in self.shown.iter().flat_map(|(still, _)| &still.doubts) {
            ui.add(Label::new(RichText::new(format!("Warning: {doubt}")).color(ALARM)).truncate());
        }
    }

    fn show_pictures(&self, ui: &mut Ui) {
        let Some((still, textures)) = &self.shown else { return };
        let cells = cells(ui.available_rect_before_wrap(), textures.len());
        for (((name, _, background), texture), cell) in still.pictures.iter().zip(textures).zip(cells) {
            let (heading, room) = cell.split_top_bottom_at_y(cell.top() + HEADING_HEIGHT);
            ui.new_child(UiBuilder::new().id_salt(name).max_rect(heading.shrink2(vec2(4.0, 0.0))))
                .horizontal(|ui| {
                    self.colors.dot(ui, name);
                    ui.add(Label::new(RichText::new(name).strong()).truncate());
                    ui.weak(format!("{} × {}", texture.size()[0], texture.size()[1]));
                });
            let area = Rect::from_center_size(
                room.center(),
                texture.size_vec2() * (room.size() / texture.size_vec2()).min_elem(),
            );
            let response = ui.interact(area, ui.scope_id().with(name), Sense::hover());
            response.widget_info(|| WidgetInfo::labeled(Role::Image, true, format!("Viewport {name}")));
            ui.painter().rect_filled(area, 0.0, *background);
            heatmap::paint(ui.painter(), texture, area);
        }
    }
}

/// Divides an area into the grid whose cells hold the largest squares.
fn cells(area: Rect, count: usize) -> impl Iterator<Item = Rect> {
    let size = |columns: usize| area.size() / vec2(columns as f32, count.div_ceil(columns) as f32);
    let columns = (1..=count).max_by(|&a, &b| size(a).min_elem().total_cmp(&size(b).min_elem())).unwrap_or(1);
    let size = size(columns);
    let corner =
        move |index: usize| area.min + size * vec2((index % columns) as f32, (index / columns) as f32);
    (0..count).map(move |index| Rect::from_min_size(corner(index), size).shrink(2.0))
}

impl eframe::App for RunWindow {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        if ui.cumulative_pass_nr() == 0 {
            ui.set_theme(self.preferences.theme);
            ui.set_zoom_factor(self.preferences.zoom);
        }
        Panel::top("scrubber").show(ui, |ui| {
            ui.add_space(3.0);
            self.scrubber.show(ui, &self.colors);
            ui.add_space(2.0);
        });
        self.follow(ui.ctx());
        let frame = &self.frames[self.shown.as_ref().map_or(0, |(still, _)| still.frame as usize)];
        self.colors.assign(frame.rows.iter().map(|row| &row.viewport), ui.theme());
        Panel::right("facts")
            .default_size(260.0)
            .size_range(200.0..=480.0)
            .show(ui, |ui| run_facts::show(ui, frame, &self.colors));
        let height = ui.available_height();
        let plots = Panel::bottom("plots")
            .resizable(true)
            .default_size(0.42 * height)
            .size_range(150.0..=(height - 120.0).max(150.0));
        plots.show(ui, |ui| {
            let (left, right) = ui.available_rect_before_wrap().split_left_right_at_fraction(0.5);
            let ((time, prediction), (budget, lanes)) =
                (left.split_top_bottom_at_fraction(0.47), right.split_top_bottom_at_fraction(0.36));
            for (kind, cell) in [
                (PlotKind::FrameTime, time),
                (PlotKind::Prediction, prediction),
                (PlotKind::Budget, budget),
                (PlotKind::Evictions, lanes),
            ] {
                let cell = &mut ui.new_child(UiBuilder::new().max_rect(cell));
                cell.strong(kind.title());
                self.plots.show_plot(cell, kind, &self.history, &self.colors, "");
            }
            ui.take_available_space();
        });
        CentralPanel::default().show(ui, |ui| {
            self.show_status(ui);
            self.show_pictures(ui);
        });
    }
}
