//! Curves over the frames.

use plotters::element::DashedPathElement;
use plotters::prelude::*;
use serde_json::json;

use super::axes::{self, Area, Chart, Drawn, LINE_HEIGHT, Tooltip};
use super::curve::{Curve, Point};
use super::figure::Figure;
use super::scale::Scale;
use crate::measure::Distribution;
use crate::measure::table::csv_text;

const HEIGHT: u32 = 190;
/// The scale takes in spikes and limits up to so many times what is usual, so that they cannot
/// flatten the rest.
const SPIKE_HEADROOM: f64 = 2.5;
const LIMIT_HEADROOM: f64 = 6.0;

/// What a curve stands for, which decides its look and its say in the scale.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// A time.
    Time,
    /// A time that accompanies another.
    Companion,
    /// An amount that holds until it changes.
    Level,
    /// A budget or target.
    Limit,
}

pub struct Series<'a> {
    pub label: String,
    pub curve: &'a Curve,
    pub color: RGBColor,
    pub role: Role,
}

/// The vertical axis.
#[derive(Clone, Copy)]
pub struct Unit {
    pub quantity: &'static str,
    pub symbol: &'static str,
    /// How many of the curves' units make one.
    pub size: f64,
}

impl Series<'_> {
    fn style(&self) -> ShapeStyle {
        match self.role {
            Role::Companion => self.color.mix(0.45).stroke_width(1),
            Role::Limit => self.color.stroke_width(1),
            Role::Time | Role::Level => self.color.stroke_width(2),
        }
    }

    fn draw(&self, chart: &mut Chart, unit: Unit) -> Drawn<Vec<Tooltip>> {
        let (top, style, mut tooltips) = (chart.y_range().end, self.style(), Vec::new());
        for stretch in self.curve.stretches() {
            let points: Vec<Point> =
                stretch.iter().map(|(frame, value)| (*frame, value / unit.size)).collect();
            if self.role == Role::Limit {
                for shown in steps(&points).split(|point| point.1 > top).filter(|shown| !shown.is_empty()) {
                    chart.draw_series(DashedLineSeries::new(shown.to_vec(), 6, 4, style))?;
                }
                continue;
            }
            let line = if self.role == Role::Level { steps(&points) } else { points.clone() };
            let line = line.into_iter().map(|(frame, value)| (frame, value.min(top)));
            if self.role == Role::Level {
                chart.draw_series(AreaSeries::new(line.clone(), 0.0, self.color.mix(0.15)))?;
            }
            chart.draw_series(
                LineSeries::new(line, style.filled()).point_size(3 * u32::from(points.len() == 1)),
            )?;
            for &(frame, value) in points.iter().filter(|point| point.1 > top) {
                chart.draw_series([TriangleMarker::new((frame, top), 5, style.filled())])?;
                let text = format!("frame {frame}, {}: {value:.2} {}", self.label, unit.symbol);
                tooltips.push((chart.backend_coord(&(frame, top)), text));
            }
        }
        Ok(tooltips)
    }

    fn draw_legend(&self, area: &Area, line: usize, top: f64, unit: Unit) -> Drawn<Tooltip> {
        let (x, y) = axes::legend_line(line);
        let (ends, mut label) = ([(x, y), (x + 18, y)], self.label.clone());
        if self.role == Role::Limit {
            area.draw(&DashedPathElement::new(ends, 6, 4, self.style()))?;
            if let Some(highest) =
                self.curve.values().into_iter().reduce(f64::max).filter(|&value| value > top)
            {
                label +=
                    &format!(" (off scale: {} {})", (highest / unit.size * 1e3).round() / 1e3, unit.symbol);
            }
        } else {
            area.draw(&PathElement::new(ends, self.style()))?;
        }
        axes::label(area, &label, (x + 24, y))
    }
}

/// The corners of a line that keeps each value until the next.
fn steps(points: &[Point]) -> Vec<Point> {
    let changes = points.windows(2).filter(|pair| pair[0].1 != pair[1].1);
    let corners = changes.flat_map(|pair| [(pair[1].0, pair[0].1), pair[1]]);
    points.first().copied().into_iter().chain(corners).chain(points.last().copied()).collect()
}

/// The upper end of the scale, in the curves' units.
fn top(series: &[Series]) -> f64 {
    let usual = series.iter().filter_map(|series| {
        let spread = Distribution::of(series.curve.values())?;
        match series.role {
            Role::Time | Role::Companion => Some(spread.p90),
            Role::Level => Some(spread.max),
            Role::Limit => None,
        }
    });
    let usual = usual.reduce(f64::max).filter(|&usual| usual > 0.0).unwrap_or(f64::INFINITY);
    let shown = series.iter().flat_map(|series| {
        let ceiling = usual * if series.role == Role::Limit { LIMIT_HEADROOM } else { SPIKE_HEADROOM };
        series.curve.values().into_iter().filter(move |&value| value > 0.0 && value <= ceiling)
    });
    1.08 * shown.reduce(f64::max).unwrap_or(1.0)
}

/// An SVG of those curves that have values. Times above the scale are marked at its edge.
pub fn line_plot(frames: u32, unit: Unit, mut series: Vec<Series>) -> String {
    series.retain(|series| !series.curve.values().is_empty());
    let top = top(&series);
    axes::svg(HEIGHT.max(LINE_HEIGHT * series.len() as u32), |area| {
        let label = format!("{} ({})", unit.quantity, unit.symbol);
        let mut chart = axes::chart(area, axes::frame_axis(frames), (Scale::up_to(top / unit.size), &label))?;
        let mut tooltips = Vec::new();
        for (line, series) in series.iter().enumerate() {
            tooltips.extend(series.draw(&mut chart, unit)?);
            tooltips.push(series.draw_legend(area, line, top, unit)?);
        }
        Ok(tooltips)
    })
}

/// The [`line_plot`], and a row for each of its points.
pub fn line_figure(frames: u32, unit: Unit, series: Vec<Series>) -> Figure {
    let rows = series.iter().flat_map(|series| {
        let points = series.curve.stretches().into_iter().flatten();
        points.map(|(frame, value)| vec![json!(series.label), json!(frame as u64), json!(value / unit.size)])
    });
    let column = format!("{}_{}", unit.quantity, unit.symbol).replace(' ', "_").to_lowercase();
    Figure { csv: csv_text(&["series", "frame", &column], rows), svg: line_plot(frames, unit, series) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_scale_takes_in_a_near_target_but_no_spike_or_distant_one() {
        let curve = |value: &dyn Fn(u64) -> f64| {
            let mut curve = Curve::new(100);
            (0..100).for_each(|frame| curve.add(frame, Some(value(frame))));
            curve
        };
        let times = curve(&|frame| if frame == 40 { 900.0 } else { 10.0 });
        for (target, highest_shown) in [(16.0, 16.0), (500.0, 10.0)] {
            let target = curve(&|_| target);
            let series = [(&times, Role::Time), (&target, Role::Limit)].map(|(curve, role)| Series {
                label: String::new(),
                curve,
                color: BLACK,
                role,
            });
            assert!((highest_shown..1.2 * highest_shown).contains(&top(&series)));
        }
    }
}
