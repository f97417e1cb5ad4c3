//! The controls that choose a frame of a stored run, over the GPU time of all its frames.

use eframe::egui::{
    Button, DragValue, Key, Modifiers, Role, Sense, Shape, Stroke, Ui, WidgetInfo, lerp, pos2, remap_clamp,
    vec2,
};

use super::colors::Colors;
use super::history::History;
use crate::session::Frame;

const STRIP_HEIGHT: f32 = 34.0;

pub struct Scrubber {
    pub frame: u32,
    pub playing: bool,
    last: u32,
    /// Each viewport's curve, as shares of the strip's width and height.
    curves: Vec<(String, Vec<[f32; 2]>)>,
    /// The frames that have events.
    eventful: Vec<u32>,
}

impl Scrubber {
    /// For at least one frame.
    pub fn new(frames: &[Frame]) -> Self {
        let (mut history, last) = (History::default(), frames.len() as u32 - 1);
        frames.iter().for_each(|frame| history.record(frame));
        let outlines =
            || history.times.iter().map(|(name, series)| (name, series.outline(&(0.0..=last.into()))));
        // Frame 0 uploads the data, and would flatten the rest.
        let later = outlines().flat_map(|(_, outline)| outline).filter(|(frame, _)| *frame > 0.0);
        let top = later.map(|(_, times)| times.actual).fold(f64::MIN_POSITIVE, f64::max);
        let curves = outlines().map(|(name, outline)| {
            let points = outline
                .iter()
                .map(|(frame, times)| [frame / f64::from(last.max(1)), (times.actual / top).min(1.0)]);
            (name.clone(), points.map(|point| point.map(|share| share as f32)).collect())
        });
        let eventful = frames.iter().filter(|frame| !frame.events.is_empty()).map(|frame| frame.index as u32);
        Self { frame: 0, playing: false, last, curves: curves.collect(), eventful: eventful.collect() }
    }

    /// Goes on by one frame, and pauses on the last.
    pub fn advance(&mut self) {
        self.frame = (self.frame + 1).min(self.last);
        self.playing = self.frame < self.last;
    }

    pub fn show(&mut self, ui: &mut Ui, colors: &Colors) {
        let before = self.frame;
        // A widget with the focus keeps its keys.
        let is_free = ui.memory(|memory| memory.focused().is_none());
        let pressed = |ui: &Ui, key| is_free && ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let row = ui.horizontal(|ui| {
            let play = Button::new(if self.playing { "Pause" } else { "Play" }).min_size(vec2(48.0, 0.0));
            let toggled = ui.add_enabled(self.last > 0, play).on_hover_text("Space").clicked()
                || pressed(ui, Key::Space);
            let next_event = self.eventful.partition_point(|&frame| frame <= before);
            for (title, key, frame) in [
                ("First", Key::Home, Some(0)),
                ("Previous", Key::ArrowLeft, before.checked_sub(1)),
                ("Next", Key::ArrowRight, Some(before + 1)),
                ("Last", Key::End, Some(self.last)),
                (
                    "Previous event",
                    Key::PageUp,
                    self.eventful[..next_event].iter().copied().rfind(|&frame| frame < before),
                ),
                ("Next event", Key::PageDown, self.eventful.get(next_event).copied()),
            ] {
                let frame = frame.filter(|&frame| frame != before && frame <= self.last);
                if ui.add_enabled(frame.is_some(), Button::new(title)).on_hover_text(key.name()).clicked()
                    || pressed(ui, key)
                {
                    self.frame = frame.unwrap_or(before);
                }
            }
            ui.separator();
            let label = ui.label("Frame");
            ui.add(DragValue::new(&mut self.frame).range(0..=self.last).speed(1.0)).labelled_by(label.id);
            ui.weak(format!("of 0 to {}", self.last));
            toggled
        });
        self.show_strip(ui, colors);
        self.playing = self.playing != row.inner && self.frame == before;
        if self.playing && self.frame == self.last {
            self.frame = 0;
        }
    }

    fn show_strip(&mut self, ui: &mut Ui, colors: &Colors) {
        let (strip, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), STRIP_HEIGHT), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "GPU time of all frames"));
        let (inner, last) = (strip.shrink(4.0), self.last.max(1) as f32);
        if let Some(pointer) = response.interact_pointer_pos() {
            self.frame = (remap_clamp(pointer.x, inner.x_range(), 0.0..=last).round() as u32).min(self.last);
        }
        let (painter, visuals) = (ui.painter_at(strip), ui.visuals());
        let x_of = |frame: u32| lerp(inner.x_range(), frame as f32 / last);
        painter.rect_filled(strip, 3.0, visuals.extreme_bg_color);
        let mut marks: Vec<_> = self.eventful.iter().map(|&frame| x_of(frame).round()).collect();
        marks.dedup();
        for x in marks {
            painter.vline(
                x,
                strip.bottom() - 5.0..=strip.bottom(),
                Stroke::new(1.5, visuals.weak_text_color()),
            );
        }
        for (name, curve) in &self.curves {
            let points = curve
                .iter()
                .map(|&[x, y]| pos2(lerp(inner.x_range(), x), lerp(inner.bottom()..=inner.top(), y)));
            painter.add(Shape::line(points.collect(), Stroke::new(1.0, colors.of(name))));
        }
        painter.vline(x_of(self.frame), strip.y_range(), Stroke::new(2.0, visuals.strong_text_color()));
        response
            .on_hover_text("GPU time of all frames, with a tick for those that have events. Drag to scrub.");
    }
}
