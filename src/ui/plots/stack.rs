//! Amounts on top of one another, each of which holds until the next sample.

use eframe::egui::{Color32, Mesh, Rect, Ui};
use egui_plot::PlotTransform;

/// Paints each sample's bands from the bottom up, the last as far as the frame `end`.
/// Returns the rectangles with what `bands` said of them.
pub fn paint<'a, T, B, Bands: Iterator<Item = (f64, Color32, B)>>(
    ui: &Ui,
    axes: &PlotTransform,
    (outline, end): (&'a [(f64, T)], f64),
    bands: impl Fn(&'a T) -> Bands,
) -> Vec<(Rect, B)> {
    let (mut mesh, mut painted) = (Mesh::default(), Vec::new());
    let ends = outline.iter().skip(1).map(|(frame, _)| *frame).chain([end]);
    for ((start, sample), end) in outline.iter().zip(ends) {
        let ([left, right], mut floor) = ([*start, end].map(|frame| axes.position_from_point_x(frame)), 0.0);
        for (amount, color, about) in bands(sample) {
            let [top, bottom] = [floor + amount, floor].map(|height| axes.position_from_point_y(height));
            let band = Rect::from_x_y_ranges(left..=right, top..=bottom).intersect(*axes.frame());
            floor += amount;
            if band.is_positive() {
                // A gap tells apart bands of one colour.
                mesh.add_colored_rect(band.with_min_y(band.top() + (0.25 * band.height()).min(1.0)), color);
                painted.push((band, about));
            }
        }
    }
    ui.painter().add(mesh);
    painted
}
