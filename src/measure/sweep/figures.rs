//! The plots of one adapter's results.

use indexmap::IndexMap;

use super::cells::Cell;
use super::design::{Design, Factor};
use crate::measure::Distribution;
use crate::measure::report::axes::shortened;
use crate::measure::report::figure::Figure;
use crate::measure::report::scale::Scale;
use crate::measure::report::xy_plot::{Axis, Dot, Dots, Look, xy_plot};

/// More series than this cannot be told apart.
const MAX_SERIES: usize = 8;
const MAX_DOTS: usize = 1500;
const MAX_TAGS: usize = 24;
/// The characters that fit along an axis.
const AXIS_CHARACTERS: usize = 80;

fn time_axis(times: impl Iterator<Item = f64> + Clone) -> Axis {
    Axis { label: "median GPU time (ms)".into(), column: "gpu_ms", scale: Scale::fitting(times, 10.0) }
}

/// The dots that no other beats in both x and y, from left to right.
fn pareto(mut dots: Vec<Dot>) -> Vec<Dot> {
    dots.sort_by(|a, b| a.at.0.total_cmp(&b.at.0).then(a.at.1.total_cmp(&b.at.1)));
    let mut lowest = f64::INFINITY;
    dots.retain(|dot| {
        // Two ways to draw one picture differ by rounding, which must not put the slower on the front.
        let is_lower = dot.at.1 < 0.999 * lowest;
        lowest = if is_lower { dot.at.1 } else { lowest };
        is_lower
    });
    dots
}

/// Error against time, and the cells on the front. None where no error was taken.
pub fn front(design: &Design, cells: &[Cell]) -> Option<(Figure, Vec<Dot>)> {
    let dot = |cell: &Cell| {
        let at = (cell.time.p50, cell.median(|run| run.flip)?);
        let tag = if cells.len() <= MAX_TAGS { cell.combination.to_string() } else { String::new() };
        Some(Dot { at, name: cell.name(), tag, ..Dot::default() })
    };
    let mut front = pareto(cells.iter().filter_map(dot).collect());
    front.first()?;
    front = front.iter().step_by(front.len().div_ceil(MAX_DOTS)).cloned().collect();

    let first = &design.factors[0];
    let mut series = IndexMap::<&str, Vec<Dot>>::new();
    for cell in cells.iter().step_by(cells.len().div_ceil(MAX_DOTS)) {
        let label = if first.levels.len() <= MAX_SERIES { &cell.captions[0] } else { "combinations" };
        series.entry(label).or_default().extend(dot(cell));
    }
    let series =
        series.into_iter().map(|(label, dots)| Dots { label: label.into(), dots, look: Look::Marks });
    let sets: Vec<Dots> =
        series.chain([Dots { label: "front".into(), dots: front.clone(), look: Look::Guide }]).collect();
    let places = sets.iter().flat_map(|set| &set.dots).map(|dot| dot.at);
    let errors = Scale::fitting(places.clone().map(|at| at.1), 10.0);
    let error = Axis { label: "error (mean FLIP)".into(), column: "flip", scale: errors };
    Some((xy_plot(time_axis(places.map(|at| at.0)), error, &sets), front))
}

/// Time against the levels of one factor: a line per setting of the others, or one for all of them.
pub fn effect(index: usize, factor: &Factor, cells: &[Cell]) -> Figure {
    let levels: IndexMap<String, ()> = factor.levels.iter().map(|level| (level.text(), ())).collect();
    let mut series = IndexMap::<String, Vec<(usize, Distribution)>>::new();
    for cell in cells {
        let mut others = cell.captions.clone();
        others.remove(index);
        let level = levels.get_index_of(&cell.labels[index]).expect("cells are of the design");
        let label = if others.is_empty() { cell.viewport.into() } else { others.join(", ") };
        series.entry(label).or_default().push((level, cell.time));
    }
    if series.len() > MAX_SERIES {
        let mut times = vec![Vec::new(); levels.len()];
        series.values().flatten().for_each(|(level, time)| times[*level].push(time.p50));
        let pooled = times
            .into_iter()
            .enumerate()
            .filter_map(|(level, times)| Some((level, Distribution::of(times)?)));
        series = [("over all other factors".into(), pooled.collect())].into();
    }
    let names: Vec<String> = levels.into_keys().collect();
    let stride = (series.len() * names.len()).div_ceil(MAX_DOTS).max(1);
    let sets = series.into_iter().map(|(label, times)| {
        let dots = times.into_iter().step_by(stride).map(|(level, time)| Dot {
            at: (level as f64, time.p50),
            span: Some((time.min, time.max)),
            name: names[level].clone(),
            tag: String::new(),
        });
        Dots { label, dots: dots.collect(), look: Look::MarksOnLine }
    });
    let sets: Vec<Dots> = sets.collect();
    let spans = sets.iter().flat_map(|set| &set.dots).filter_map(|dot| dot.span);
    let room = AXIS_CHARACTERS / names.len().min(MAX_SERIES);
    let scale = Scale::named(names.iter().map(|name| shortened(name, room)).collect());
    let x = Axis { label: shortened(&factor.name, AXIS_CHARACTERS), column: "level", scale };
    xy_plot(x, time_axis(spans.flat_map(|(low, high)| [low, high])), &sets)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_front_is_the_dots_that_no_other_beats() {
        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..50 {
            let places: Vec<_> =
                (0..30).map(|_| (f64::from(random.u8(..12)), f64::from(random.u8(..12)))).collect();
            let front = pareto(places.iter().map(|&at| Dot { at, ..Dot::default() }).collect());
            for at in &places {
                let is_beaten = places.iter().any(|other| other != at && other.0 <= at.0 && other.1 <= at.1);
                assert_eq!(front.iter().filter(|dot| dot.at == *at).count(), usize::from(!is_beaten));
            }
        }
    }
}
