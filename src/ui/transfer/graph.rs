//! The curves over their histogram, with a handle on each knot.

use eframe::egui::{
    Align2, Color32, CursorIcon, FontId, Key, Mesh, Pos2, Rect, Response, Role, Sense, Shape, Stroke, Ui,
    UiBuilder, Vec2, WidgetInfo, pos2, vec2,
};
use egui_plot::{AxisHints, PlotBounds, PlotTransform};

use super::curves::{Curve, Curves, Knot};
use super::histogram::Histogram;
use crate::ui::colors::color_of;
use crate::ui::controls::{digits, rounded};
use crate::ui::heatmap::paint_ramp;
use crate::ui::plots::{fixed_plot, plain_axis};

const STRIP_HEIGHT: f32 = 24.0;
/// In less room than this, nothing is drawn.
const SMALLEST: f32 = 60.0;
const HANDLE: f32 = 13.0;
const BIN_WIDTH: f32 = 3.0;
/// Above and below the opacities, so that handles at 0 and 1 are whole.
const MARGIN: f64 = 0.07;
const SCROLL_PER_DOUBLING: f64 = 200.0;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Part {
    #[default]
    Opacity,
    Color,
    Gradient,
}

impl Part {
    pub fn name(self) -> &'static str {
        match self {
            Self::Opacity => "Opacity point",
            Self::Color => "Colour point",
            Self::Gradient => "Gradient point",
        }
    }

    pub fn of(self, curves: &mut Curves) -> &mut Curve {
        match self {
            Self::Opacity => &mut curves.opacity,
            Self::Color => &mut curves.color,
            Self::Gradient => &mut curves.gradient,
        }
    }

    /// The lowest place of a knot.
    pub fn floor(self) -> f64 {
        if self == Self::Gradient { 0.0 } else { f64::MIN }
    }
}

#[derive(Default)]
pub struct Graph {
    /// The selected knot. Gradient opacity is on show while it is one of that curve's.
    pub part: Part,
    pub index: usize,
    /// The range on show.
    pub range: [f64; 2],
    /// Whether the user has chosen that range.
    pub is_zoomed: bool,
    /// Whether a click would only close a menu.
    pub is_under_menu: bool,
}

impl Graph {
    /// `extent` is the range that holds the data and all knots.
    pub fn show(&mut self, ui: &mut Ui, curves: &mut Curves, histogram: &Histogram, extent: [f64; 2]) {
        // An axis that followed a dragged knot would run away.
        if !self.is_zoomed && (ui.ctx().dragged_id().is_none() || self.range[0] == self.range[1]) {
            let margin =
                0.025 * if extent[0] < extent[1] { extent[1] - extent[0] } else { extent[0].abs().max(1.0) };
            self.range = [extent[0] - margin, extent[1] + margin];
        }
        let part = if self.part == Part::Gradient { Part::Gradient } else { Part::Opacity };
        let whole = ui.available_rect_before_wrap();
        if whole.size().min_elem() < SMALLEST {
            return;
        }
        let strip_height = if part == Part::Opacity { STRIP_HEIGHT } else { 0.0 };
        let (above, below) = whole.split_top_bottom_at_y(whole.bottom() - strip_height);
        let axes = self.show_axes(&mut ui.new_child(UiBuilder::new().id_salt("axes").max_rect(above)));
        let frame = *axes.frame();
        let background = area(ui, frame, "Opacity graph");
        paint_histogram(ui, &axes, histogram, background.hover_pos());
        paint_curve(ui, &axes, part.of(curves));
        self.follow_zoom(&background, &axes);
        self.edit(ui, &background, &axes, part, curves);
        if part == Part::Opacity {
            let strip = Rect::from_x_y_ranges(frame.x_range(), below.shrink(3.0).y_range());
            let [low, high] = self.range;
            paint_ramp(ui.painter(), strip, |share| color_of(curves.color.at(low + share * (high - low))));
            let background = area(ui, strip, "Colour strip");
            self.edit(ui, &background, &axes, Part::Color, curves);
        }
        ui.advance_cursor_after_rect(whole);
    }

    fn show_axes(&self, ui: &mut Ui) -> PlotTransform {
        let axis =
            |hints: AxisHints<'static>| vec![plain_axis(hints).formatter(|mark, _| digits(mark.value, 7))];
        let bounds = PlotBounds::from_min_max([self.range[0], -MARGIN], [self.range[1], 1.0 + MARGIN]);
        let plot = fixed_plot(ui, 56.0).show_x(false).show_y(false).custom_x_axes(axis(AxisHints::new_x()));
        let plot = plot.custom_y_axes(axis(AxisHints::new_y().min_thickness(26.0)));
        plot.show(ui, |plot| plot.set_plot_bounds(bounds)).transform
    }

    fn follow_zoom(&mut self, background: &Response, axes: &PlotTransform) {
        let scroll = f64::from(background.ctx.input(|input| input.smooth_scroll_delta().y));
        let before = self.range;
        self.range = before.map(|end| end - f64::from(background.drag_delta().x) / axes.dpos_dvalue_x());
        if let Some(pointer) = background.hover_pos().filter(|_| scroll != 0.0) {
            let pivot = axes.value_from_position(pointer).x;
            let [low, high] = before.map(|end| pivot + (end - pivot) / (scroll / SCROLL_PER_DOUBLING).exp2());
            if (1e-6 * pivot.abs() + 1e-30..1e37).contains(&(high - low)) {
                self.range = [low, high];
            }
        }
        self.is_zoomed |= self.range != before;
    }

    /// Adds a knot where the background is clicked, and lets the others be moved and deleted.
    fn edit(
        &mut self,
        ui: &Ui,
        background: &Response,
        axes: &PlotTransform,
        part: Part,
        curves: &mut Curves,
    ) {
        let (colors, frame) = (curves.color.clone(), background.rect);
        let curve = part.of(curves);
        let knot_at = |place: Pos2, color| {
            let point = axes.value_from_position(frame.clamp(place));
            let x = rounded(point.x, axes.dpos_dvalue_x().recip()).max(part.floor());
            let opacity = Knot::of_opacity(x, rounded(point.y, 0.001).clamp(0.0, 1.0));
            if part == Part::Color { Knot { x, y: color } } else { opacity }
        };
        if let Some(place) =
            background.interact_pointer_pos().filter(|_| background.clicked() && !self.is_under_menu)
        {
            let color = colors.at(axes.value_from_position(place).x);
            (self.part, self.index) = (part, curve.insert(knot_at(place, color)));
        }
        let mut deleted = None;
        for index in 0..curve.0.len() {
            let knot = curve.0[index];
            let y = if part == Part::Color { frame.center().y } else { axes.position_from_point_y(knot.y.x) };
            let center = pos2(axes.position_from_point_x(knot.x), y);
            if !frame.x_range().expand(1.0).contains(center.x) {
                continue;
            }
            let size =
                if part == Part::Color { vec2(HANDLE, frame.height() + 2.0) } else { Vec2::splat(HANDLE) };
            let id = background.id.with((part.name(), index));
            let handle = ui.interact(Rect::from_center_size(center, size), id, Sense::click_and_drag());
            let handle = handle.on_hover_cursor(CursorIcon::Grab);
            handle.widget_info(|| {
                WidgetInfo::labeled(Role::Button, true, format!("{} {}", part.name(), index + 1))
            });
            if handle.clicked() || handle.drag_started() {
                (self.part, self.index) = (part, index);
                handle.request_focus();
            }
            if let Some(place) = handle.interact_pointer_pos().filter(|_| handle.dragged()) {
                let (moved, [low, high]) = (knot_at(place, knot.y), curve.room(index));
                curve.0[index] = Knot { x: moved.x.clamp(low, high), ..moved };
            }
            if handle.secondary_clicked()
                || handle.has_focus() && ui.input(|input| input.key_pressed(Key::Delete))
            {
                deleted = Some(index);
            }
            let fill = match part {
                Part::Opacity => color_of(colors.at(knot.x)),
                Part::Color => color_of(knot.y),
                Part::Gradient => Color32::GRAY,
            };
            paint_handle(ui, &handle, fill, (self.part, self.index) == (part, index));
        }
        if let Some(index) = deleted.filter(|_| curve.0.len() > 1) {
            curve.0.remove(index);
        }
    }
}

fn area(ui: &Ui, rect: Rect, name: &str) -> Response {
    let response = ui.interact(rect, ui.scope_id().with(name), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, name));
    response.on_hover_cursor(CursorIcon::Crosshair)
}

fn paint_handle(ui: &Ui, handle: &Response, fill: Color32, is_selected: bool) {
    let (radius, width) = if is_selected || handle.hovered() { (6.0, 2.0) } else { (4.0, 1.0) };
    let (center, visuals) = (handle.rect.center(), ui.visuals());
    // Two rings, so that it stands out from any colour.
    ui.painter().circle_filled(center, radius + width + 1.0, visuals.extreme_bg_color);
    ui.painter().circle(center, radius, fill, Stroke::new(width, visuals.strong_text_color()));
}

fn paint_curve(ui: &Ui, axes: &PlotTransform, curve: &Curve) {
    if curve.0.is_empty() {
        return;
    }
    let [low, high] = [axes.bounds().min()[0], axes.bounds().max()[0]].map(|x| Knot { x, y: curve.at(x) });
    let inside = curve.0.iter().copied().filter(|knot| low.x < knot.x && knot.x <= high.x);
    let place = |knot: Knot| pos2(axes.position_from_point_x(knot.x), axes.position_from_point_y(knot.y.x));
    let line = [low].into_iter().chain(inside).chain([high]).map(place).collect();
    ui.painter_at(*axes.frame()).add(Shape::line(line, Stroke::new(1.5, ui.visuals().strong_text_color())));
}

fn paint_histogram(ui: &Ui, axes: &PlotTransform, histogram: &Histogram, pointer: Option<Pos2>) {
    let (frame, painter, ink) = (*axes.frame(), ui.painter_at(*axes.frame()), ui.visuals().weak_text_color());
    let range = [axes.bounds().min()[0], axes.bounds().max()[0]];
    let bins = histogram.bins(range, (frame.width() / BIN_WIDTH).max(1.0) as usize);
    let most = bins.iter().map(|(_, count)| *count).max().unwrap_or_default().max(1) as f64;
    let mut bars = Mesh::default();
    for (ends, count) in bins {
        let [left, right] = ends.map(|end| axes.position_from_point_x(end));
        let [top, bottom] =
            [(count as f64).ln_1p() / most.ln_1p(), 0.0].map(|y| axes.position_from_point_y(y));
        bars.add_colored_rect(Rect::from_x_y_ranges(left..=right, top..=bottom), ink.gamma_multiply(0.35));
        if pointer.is_some_and(|pointer| (left..right).contains(&pointer.x)) {
            let [low, high] = ends.map(|end| digits(end, 5));
            let share = digits(100.0 * count as f64 / histogram.len() as f64, 2);
            let (corner, text) =
                (frame.right_top() + vec2(-5.0, 3.0), format!("{low} to {high}: {share}% of voxels"));
            painter.text(
                corner,
                Align2::RIGHT_TOP,
                text,
                FontId::proportional(11.0),
                ui.visuals().text_color(),
            );
        }
    }
    painter.add(bars);
}
