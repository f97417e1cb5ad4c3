//! Value, opacity and transmittance along one ray, and the spans that it skipped.

use eframe::egui::{Color32, Id, Rect, Ui, vec2};
use egui_plot::{AxisHints, FilledArea, HoverPosition, Line, Points};
use glam::UVec2;

use super::axis::{fixed_plot, plain_axis};
use super::cell_of;
use crate::gpu::{RayRecord, RaySample};
use crate::session::Findings;
use crate::ui::heatmap::short;

const SKIPPED: Color32 = Color32::from_rgba_premultiplied(30, 30, 30, 55);
const AXIS_HEIGHT: f32 = 16.0;

type Curve = (&'static str, fn(&RaySample) -> f32);

const CURVES: [Curve; 3] = [
    ("Value", |sample| sample.value),
    ("Opacity", |sample| sample.opacity),
    ("Transmittance", |sample| sample.transmittance),
];

pub fn show(ui: &mut Ui, findings: &Findings, color: Color32) {
    match (&findings.interest.ray, &findings.ray) {
        (None, _) => _ = ui.label("Click a pixel of a viewport."),
        (_, None) => _ = ui.label("The ray follows once the picture rests."),
        (_, Some(Err(error))) => _ = ui.label(error.to_string()),
        (Some((_, pixel)), Some(Ok(ray))) => {
            ui.label(summary(ray, *pixel));
            if ray.samples.is_empty() && ray.skipped.is_empty() {
                ui.label("It misses the volume, or the type does not use the shared march loop.");
                return;
            }
            let area = ui.available_rect_before_wrap();
            let height = (area.height() - AXIS_HEIGHT) / 3.0;
            for (index, curve) in CURVES.into_iter().enumerate() {
                let is_last = index == CURVES.len() - 1;
                let size = vec2(area.width(), height + if is_last { AXIS_HEIGHT } else { 0.0 });
                let cell = Rect::from_min_size(area.min + vec2(0.0, height * index as f32), size);
                // Another ray starts with its own extent.
                cell_of(ui, index, cell).push_id(pixel, |ui| plot(ui, (ray, *pixel), curve, color, is_last));
            }
        }
    }
}

fn summary(ray: &RayRecord, pixel: UVec2) -> String {
    let skipped = ray.skipped.iter().fold(0.0, |sum, [start, end]| sum + end - start);
    let missing = ray.samples.iter().filter(|sample| !sample.value.is_finite()).count();
    format!(
        "Pixel {}, {}: alpha {:.3} from {} samples{}{}; spans skipped (grey): {}, in all {} long. Distances are in world units.",
        pixel.x,
        pixel.y,
        ray.alpha,
        ray.samples.len(),
        if ray.truncated { " and more that were not kept" } else { "" },
        if missing > 0 { format!(", {missing} of them missing") } else { String::new() },
        ray.skipped.len(),
        short(skipped),
    )
}

fn plot(ui: &mut Ui, (ray, pixel): (&RayRecord, UVec2), (title, of): Curve, color: Color32, numbered: bool) {
    let points = |samples: &[RaySample]| -> Vec<[f64; 2]> {
        let finite = samples.iter().filter(|sample| of(sample).is_finite());
        finite.map(|sample| [sample.distance, of(sample)].map(f64::from)).collect()
    };
    let all = points(&ray.samples);
    let (low, high) = all.iter().fold((0.0, 0.0), |(low, high), [_, y]| (y.min(low), y.max(high)));
    let high = if high > low { high } else { low + 1.0 };
    let y_axis = AxisHints::new_y()
        .label(title)
        .min_thickness(56.0)
        .formatter(|mark, _| (mark.value as f32).to_string());
    let describe = |hovered: &HoverPosition| match hovered {
        HoverPosition::NearDataPoint { position, .. } => {
            Some(format!("{title} {} at {:.2}", short(position.y as f32), position.x))
        }
        _ => None,
    };
    fixed_plot(ui, 66.0)
        .custom_x_axes(vec![plain_axis(AxisHints::new_x())])
        .custom_y_axes(vec![plain_axis(y_axis)])
        .show_axes([numbered, true])
        .include_y(low)
        .include_y(high)
        .set_margin_fraction(vec2(0.01, 0.08))
        .link_axis(Id::unique(("ray", pixel)), [true, false])
        .link_cursor(Id::unique("ray"), [true, false])
        .allow_drag([true, false])
        .allow_zoom([true, false])
        .allow_double_click_reset(true)
        .label_formatter(describe)
        .show(ui, |plot| {
            for span in &ray.skipped {
                let band = FilledArea::new("", &span.map(f64::from), &[low; 2], &[high; 2]);
                plot.add(band.fill_color(SKIPPED).allow_hover(false));
            }
            let adjoin =
                |a: &RaySample, b: &RaySample| b.distance - a.distance < 0.75 * (a.length + b.length);
            for run in ray.samples.chunk_by(adjoin) {
                plot.line(Line::new("", points(run)).color(color).width(1.0).allow_hover(false));
            }
            plot.points(Points::new(title, all).color(color).radius(1.5));
        });
}
