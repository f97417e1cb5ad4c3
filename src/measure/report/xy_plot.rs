//! One quantity against another.

use plotters::element::DashedPathElement;
use plotters::prelude::*;
use serde_json::json;

use super::axes::{self, Area, COLORS, Drawn, INK, LINE_HEIGHT};
use super::figure::Figure;
use super::scale::{Scale, short};
use crate::measure::table::csv_text;

const HEIGHT: u32 = 280;

/// A quantity and its scale.
pub struct Axis {
    /// With the unit.
    pub label: String,
    /// Its name in the CSV.
    pub column: &'static str,
    pub scale: Scale,
}

#[derive(Clone, Default)]
pub struct Dot {
    pub at: (f64, f64),
    /// The lowest and highest y that it stands for.
    pub span: Option<(f64, f64)>,
    /// What it is, for the tooltip and the CSV.
    pub name: String,
    /// A few characters to write beside it.
    pub tag: String,
}

/// How a set of dots is drawn.
#[derive(Clone, Copy, PartialEq)]
pub enum Look {
    Marks,
    Line,
    MarksOnLine,
    /// A dashed line in ink.
    Guide,
}

pub struct Dots {
    pub label: String,
    pub dots: Vec<Dot>,
    pub look: Look,
}

/// Shapes differ as colours do, so that a figure survives printing in grey and marks that coincide all show.
fn mark(area: &Area, index: usize, (x, y): (i32, i32), color: RGBColor) -> Drawn<()> {
    match (index + index / COLORS.len()) % 4 {
        0 => area.draw(&Circle::new((x, y), 3, color.filled())),
        1 => area.draw(&Rectangle::new([(x - 5, y - 5), (x + 5, y + 5)], color.stroke_width(1))),
        2 => area.draw(&Cross::new((x, y), 4, color.stroke_width(2))),
        _ => area.draw(&Circle::new((x, y), 6, color.stroke_width(1))),
    }
}

fn draw_line(area: &Area, look: Look, corners: Vec<(i32, i32)>, color: RGBColor) -> Drawn<()> {
    match look {
        Look::Marks => Ok(()),
        Look::Guide => area.draw(&DashedPathElement::new(corners, 6, 4, INK.stroke_width(1))),
        Look::Line | Look::MarksOnLine => area.draw(&PathElement::new(corners, color.stroke_width(2))),
    }
}

pub fn xy_plot(x: Axis, y: Axis, sets: &[Dots]) -> Figure {
    let svg = axes::svg(HEIGHT.max(LINE_HEIGHT * sets.len() as u32), |area| {
        let chart = axes::chart(area, (x.scale, &x.label), (y.scale, &y.label))?;
        let mut tooltips = Vec::new();
        for (index, Dots { label, dots, look }) in sets.iter().enumerate() {
            let (color, (left, middle)) = (COLORS[index % COLORS.len()], axes::legend_line(index));
            // Whiskers at one x would hide each other.
            let has_whiskers = dots.iter().any(|dot| dot.span.is_some_and(|(low, high)| low < high));
            let shift = if has_whiskers { 4 * index as i32 - 2 * (sets.len() as i32 - 1) } else { 0 };
            let pixel = |at: &(f64, f64)| {
                let (x, y) = chart.backend_coord(at);
                (x + shift, y)
            };
            draw_line(area, *look, dots.iter().map(|dot| pixel(&dot.at)).collect(), color)?;
            draw_line(area, *look, vec![(left, middle), (left + 18, middle)], color)?;
            tooltips.push(axes::label(area, label, (left + 24, middle))?);
            if matches!(look, Look::Line | Look::Guide) {
                continue;
            }
            mark(area, index, (left + 9, middle), color)?;
            for Dot { at, span, name, tag } in dots {
                let place = pixel(at);
                if let Some((low, high)) = span {
                    area.draw(&PathElement::new([low, high].map(|y| pixel(&(at.0, *y))), color))?;
                }
                mark(area, index, place, color)?;
                if !tag.is_empty() {
                    axes::label(area, tag, (place.0 + 7, place.1 - 8))?;
                }
                tooltips.push((place, format!("{label}\n{name}\n{}: {}", y.label, short(at.1))));
            }
        }
        Ok(tooltips)
    });
    let rows = sets.iter().flat_map(|set| {
        set.dots.iter().map(|Dot { at: (x, y), span, name, .. }| {
            let (low, high) = span.unzip();
            vec![json!(set.label), json!(name), json!(x), json!(y), json!(low), json!(high)]
        })
    });
    Figure { svg, csv: csv_text(&["series", "point", x.column, y.column, "lowest", "highest"], rows) }
}
