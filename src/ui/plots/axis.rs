//! The frames that all plots show, and what else the plots have in common.

use std::ops::RangeInclusive;

use eframe::egui::{FontId, Id, Ui, Vec2};
use egui_plot::{
    AxisHints, GridInput, GridMark, HoverPosition, Plot, PlotBounds, PlotResponse, PlotUi, format_number,
};

use crate::ui::series::MAX_FRAMES;

const FEWEST_FRAMES: f64 = 20.0;
const USUAL_FRAMES: f64 = 300.0;
const SCROLL_PER_DOUBLING: f64 = 200.0;
const VALUE_AXIS_WIDTH: f32 = 36.0;
/// The points that [`GridInput::base_step_size`] spans.
const GRID_UNIT: f32 = 1.0;

/// It follows the newest frames until the user pauses or drags it.
#[derive(Default)]
pub struct FrameAxis {
    newest: f64,
    /// How many frames the user has zoomed to.
    span: Option<f64>,
    /// The last frame shown, while it is paused.
    end: Option<f64>,
    /// The frame under the pointer, and the pass in which it was there.
    cursor: Option<(f64, u64)>,
}

/// A plot's vertical axis.
pub struct Scale {
    pub range: RangeInclusive<f64>,
    /// Without one, the axis has no numbers and no grid.
    pub unit: Option<&'static str>,
}

impl Scale {
    /// From 0 to a little above the highest of some values.
    pub fn up_to(values: impl Iterator<Item = f64>, unit: &'static str) -> Self {
        let top = values.reduce(f64::max).filter(|&top| top > 0.0).unwrap_or(1.0);
        Self { range: 0.0..=1.12 * top, unit: Some(unit) }
    }
}

/// Marks every 1, 2 or 5 times a power of ten, at least some points apart, and clear of the plot's ends.
fn round_marks(GridInput { bounds: (low, high), base_step_size }: GridInput, points: f64) -> Vec<GridMark> {
    let least = base_step_size / f64::from(GRID_UNIT) * points;
    let power = 10_f64.powf(least.log10().floor());
    let mut steps = [1.0, 2.0, 5.0, 10.0].into_iter().map(|factor| factor * power);
    let Some(step_size) = steps.find(|step| step.is_normal() && *step >= least) else { return Vec::new() };
    let (first, last) =
        (((low + 0.3 * least) / step_size).ceil(), ((high - 0.35 * least) / step_size).floor());
    (first as i64..=last as i64)
        .map(|count| GridMark { value: count as f64 * step_size, step_size })
        .collect()
}

pub fn plain_axis(axis: AxisHints<'_>) -> AxisHints<'_> {
    axis.tick_label_font(FontId::proportional(10.5)).label_spacing(0.0..=1.0)
}

/// A plot whose bounds the caller sets, with upright grid lines at least some points apart.
pub fn fixed_plot<'a>(ui: &Ui, points_apart: f64) -> Plot<'a> {
    Plot::new("plot")
        .min_size(Vec2::splat(16.0))
        .grid_spacing(GRID_UNIT..=60.0)
        .x_grid_spacer(move |input| round_marks(input, points_apart))
        .y_grid_spacer(|input| round_marks(input, 17.0))
        .grid_color(ui.visuals().weak_text_color().gamma_multiply(0.22))
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
        .allow_double_click_reset(false)
}

impl FrameAxis {
    pub fn update(&mut self, ui: &Ui, frames: u64) {
        self.newest = frames as f64;
        self.end.take_if(|end| *end > self.newest);
        self.cursor.take_if(|(_, pass)| *pass + 1 < ui.ctx().cumulative_pass_nr());
    }

    pub fn is_paused(&self) -> bool {
        self.end.is_some()
    }

    pub fn toggle_pause(&mut self) {
        self.end = self.end.xor(Some(self.newest));
    }

    /// The frame whose numbers the keys give: that under the pointer, or else the last on show.
    pub fn read_at(&self) -> f64 {
        self.cursor.map_or(self.end.map_or(self.newest, |end| end - 1.0), |(frame, _)| frame)
    }

    fn span(&self) -> f64 {
        self.span.unwrap_or(self.end.unwrap_or(self.newest).clamp(FEWEST_FRAMES, USUAL_FRAMES))
    }

    pub fn frames(&self) -> RangeInclusive<f64> {
        let end = self.end.unwrap_or(self.newest).max(self.span());
        // A little before the first frame, so that its marks are whole.
        end - 1.01 * self.span()..=end
    }

    /// Fills the rest of `ui` with a plot, through which the user can move this axis.
    pub fn plot<'a>(
        &mut self,
        ui: &mut Ui,
        Scale { range, unit }: Scale,
        items: impl FnOnce(&mut PlotUi<'a>) + 'a,
    ) -> PlotResponse<()> {
        let x_axis =
            AxisHints::new_x().formatter(|mark, _| format!("frame {}", format_number(mark.value, 1)));
        let y_axis = AxisHints::new_y().min_thickness(VALUE_AXIS_WIDTH);
        // As a 32-bit float, 3 times 0.1 prints as 0.3.
        let y_axis = y_axis
            .formatter(move |mark, _| unit.map(|_| (mark.value as f32).to_string()).unwrap_or_default());
        let describe = move |hovered: &HoverPosition| match (hovered, unit) {
            (HoverPosition::NearDataPoint { plot_name, position, .. }, Some(unit)) => {
                Some(format!("{plot_name}\nframe {:.0}: {:.2} {unit}", position.x, position.y))
            }
            _ => None,
        };
        let frames = self.frames();
        let bounds =
            PlotBounds::from_min_max([*frames.start(), *range.start()], [*frames.end(), *range.end()]);
        let shown = fixed_plot(ui, 66.0)
            .custom_x_axes(vec![plain_axis(x_axis)])
            .custom_y_axes(vec![plain_axis(y_axis)])
            .show_grid([true, unit.is_some()])
            .show_y(unit.is_some())
            .link_cursor(Id::unique("frame axis"), [true, false])
            .label_formatter(describe)
            .show(ui, move |plot| {
                plot.set_plot_bounds(bounds);
                items(plot);
            });
        self.follow(&shown);
        shown
    }

    fn follow(&mut self, PlotResponse { response, transform, .. }: &PlotResponse<()>) {
        let scroll = f64::from(response.ctx.input(|input| input.smooth_scroll_delta().y));
        if let Some(pointer) = response.hover_pos() {
            self.cursor =
                Some((transform.value_from_position(pointer).x.round(), response.ctx.cumulative_pass_nr()));
        }
        if response.double_clicked() {
            (self.span, self.end) = (None, None);
        } else if response.dragged() {
            let moved = f64::from(response.drag_delta().x) / transform.dpos_dvalue_x();
            self.span = Some(self.span());
            self.end = Some(self.frames().end() - moved).filter(|end| *end < self.newest);
        } else if response.hovered() && scroll != 0.0 {
            let span = self.span() / (scroll / SCROLL_PER_DOUBLING).exp2();
            self.span = Some(span.clamp(FEWEST_FRAMES, self.newest.clamp(USUAL_FRAMES, MAX_FRAMES as f64)));
        }
    }
}
