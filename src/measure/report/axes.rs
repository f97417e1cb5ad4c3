//! What all plots share, so that their frame axes line up: margins, fonts, colours and the legend.

use indexmap::IndexMap;
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::scale::Scale;

pub type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub type Chart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<Scale, Scale>>;
pub type Drawn<T> = Result<T, DrawingAreaErrorKind<std::io::Error>>;

const WIDTH: u32 = 880;
const LEGEND_WIDTH: u32 = 250;
const LEGEND_CHARACTERS: usize = 34;
const TOP_MARGIN: u32 = 10;
const AXIS_HEIGHT: u32 = 42;
/// The height of a line of the legend, and of a lane.
pub const LINE_HEIGHT: u32 = 20;

pub const INK: RGBColor = RGBColor(51, 56, 64);
const GRID: RGBColor = RGBColor(230, 232, 236);
/// Okabe and Ito's colours, which stay apart for colour-blind readers.
pub const COLORS: [RGBColor; 6] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
];

/// A place in a plot, in pixels, and what it says when pointed at.
pub type Tooltip = ((i32, i32), String);

fn font() -> TextStyle<'static> {
    ("sans-serif", 15).into_font().color(&INK)
}

/// An SVG whose plotting area is `height` pixels high. `draw` gets the whole picture.
pub fn svg(height: u32, draw: impl FnOnce(&Area) -> Drawn<Vec<Tooltip>>) -> String {
    let mut svg = String::new();
    let size = (WIDTH, TOP_MARGIN + height + AXIS_HEIGHT);
    let tooltips = {
        let area = SVGBackend::with_string(&mut svg, size).into_drawing_area();
        draw(&area)
            .and_then(|tooltips| area.present().map(|()| tooltips))
            .expect("a string takes any drawing")
    };
    // Plotters has no tooltips, so unseen discs carry them.
    let mut by_place = IndexMap::<_, Vec<String>>::new();
    tooltips.into_iter().for_each(|(place, text)| by_place.entry(place).or_default().push(text));
    let discs = by_place.iter().map(|((x, y), texts)| {
        let text = html_escape::encode_text(&texts.join("\n")).into_owned();
        format!(r#"<circle cx="{x}" cy="{y}" r="8" fill-opacity="0"><title>{text}</title></circle>"#)
    });
    svg.insert_str(svg.rfind("</svg>").unwrap_or(svg.len()), &discs.collect::<String>());
    // XML has no way to write these, and names can hold them.
    svg.replace(
        |letter| matches!(letter, '\0'..='\t' | '\x0b'..='\x1f' | '\u{fffe}' | '\u{ffff}'),
        "\u{fffd}",
    )
}

/// The axes across and upwards, each with its label.
pub fn chart<'a, 'b>(area: &'a Area<'b>, x: (Scale, &str), y: (Scale, &str)) -> Drawn<Chart<'a, 'b>> {
    let mut chart = ChartBuilder::on(area)
        .margin_top(TOP_MARGIN)
        .margin_left(8)
        .margin_right(LEGEND_WIDTH)
        .x_label_area_size(AXIS_HEIGHT)
        .y_label_area_size(68)
        .build_cartesian_2d(x.0, y.0)?;
    chart
        .configure_mesh()
        .max_light_lines(0)
        .bold_line_style(GRID)
        .axis_style(INK)
        .label_style(font())
        .x_desc(x.1)
        .y_desc(y.1)
        .draw()?;
    Ok(chart)
}

/// The axis of a run's frames.
pub fn frame_axis(frames: u32) -> (Scale, &'static str) {
    (Scale::counting(last_frame(frames)), "frame")
}

/// The right end of the frame axis.
pub fn last_frame(frames: u32) -> f64 {
    f64::from(frames.max(2) - 1)
}

/// Where a line of the legend starts, counted from the top.
pub fn legend_line(line: usize) -> (i32, i32) {
    ((WIDTH - LEGEND_WIDTH + 14) as i32, (TOP_MARGIN + LINE_HEIGHT / 2 + LINE_HEIGHT * line as u32) as i32)
}

/// The end of a text that is too long.
pub fn shortened(text: &str, characters: usize) -> String {
    let surplus = text.chars().count().saturating_sub(characters);
    (surplus > 0).then_some('…').into_iter().chain(text.chars().skip(surplus)).collect()
}

/// Writes a label. One that is too long keeps its end, and the tooltip has all of it.
pub fn label(area: &Area, text: &str, at: (i32, i32)) -> Drawn<Tooltip> {
    let shown = shortened(text, LEGEND_CHARACTERS);
    area.draw(&Text::new(shown, at, font().pos(Pos::new(HPos::Left, VPos::Center))))?;
    Ok((at, text.into()))
}
