//! An axis that is linear, logarithmic or a row of names.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};
use plotters::coord::types::RangedCoordf64;

/// Values that span this factor get a logarithmic axis, where that is allowed.
const WIDE_SPAN: f64 = 8.0;
const MAX_TICKS: usize = 8;

#[derive(Clone)]
pub struct Scale {
    range: Range<f64>,
    logarithmic: bool,
    ticks: Vec<(f64, String)>,
}

/// A number with three significant digits, or all those before its point.
pub fn short(value: f64) -> String {
    match value.abs() {
        100.0.. => format!("{value:.0}"),
        _ => format!("{value:.2e}").parse().unwrap_or(value).to_string(),
    }
}

impl Scale {
    fn numbered(range: Range<f64>, logarithmic: bool, ticks: Vec<f64>) -> Self {
        let ticks = ticks.into_iter().map(|tick| (tick, (tick as f32).to_string())).collect();
        Self { range, logarithmic, ticks }
    }

    /// From 0 to `top`.
    pub fn up_to(top: f64) -> Self {
        Self::numbered(0.0..top, false, RangedCoordf64::from(0.0..top).key_points(MAX_TICKS))
    }

    /// From 0 to a little past the highest value.
    pub fn linear(values: impl Iterator<Item = f64>) -> Self {
        Self::up_to(1.06 * values.filter(|&value| value > 0.0).reduce(f64::max).unwrap_or(1.0))
    }

    /// Logarithmic if all values are positive and far apart, with ticks at powers of `base`; else linear.
    pub fn fitting(values: impl Iterator<Item = f64> + Clone, base: f64) -> Self {
        let (low, high) = (values.clone().fold(f64::MAX, f64::min), values.clone().fold(0.0, f64::max));
        if low <= 0.0 || high < WIDE_SPAN * low {
            return Self::linear(values);
        }
        let margin = (high / low).powf(0.04);
        let range = low / margin..high * margin;
        let powers = range.start.log(base).floor() as i32..=range.end.log(base).ceil() as i32;
        let multiples: &[f64] = if base == 10.0 && high < 400.0 * low { &[1.0, 2.0, 5.0] } else { &[1.0] };
        let ticks = powers.flat_map(|power| multiples.iter().map(move |times| times * base.powi(power)));
        let ticks: Vec<f64> = ticks.filter(|tick| range.contains(tick)).collect();
        let stride = ticks.len().div_ceil(MAX_TICKS + 2).max(1);
        Self::numbered(range, true, ticks.into_iter().step_by(stride).collect())
    }

    /// The names stand at 0, 1, 2 and so on. Of many, some are left out.
    pub fn named(names: Vec<String>) -> Self {
        let (range, stride) = (-0.5..names.len() as f64 - 0.5, names.len().div_ceil(MAX_TICKS).max(1));
        let ticks = names.into_iter().enumerate().map(|(at, name)| (at as f64, name)).step_by(stride);
        Self { range, logarithmic: false, ticks: ticks.collect() }
    }

    /// From 0 to `top`, with no ticks.
    pub fn bare(top: f64) -> Self {
        Self::numbered(0.0..top, false, Vec::new())
    }

    /// From 0 to `top`, with ticks at whole numbers only.
    pub fn counting(top: f64) -> Self {
        let mut scale = Self::up_to(top);
        scale.ticks.retain(|(tick, _)| tick.fract() == 0.0);
        scale
    }
}

impl Ranged for Scale {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (from, to): (i32, i32)) -> i32 {
        let place = |value: f64| if self.logarithmic { value.ln() } else { value };
        let (start, end) = (place(self.range.start), place(self.range.end));
        from + (f64::from(to - from) * (place(*value) - start) / (end - start)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        self.ticks.iter().map(|(tick, _)| *tick).filter(|_| hint.max_num_points() > 0).collect()
    }

    fn range(&self) -> Range<f64> {
        self.range.clone()
    }
}

impl ValueFormatter<f64> for Scale {
    fn format_ext(&self, value: &f64) -> String {
        self.ticks.iter().find(|(tick, _)| tick == value).map(|(_, name)| name.clone()).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn far_apart_values_get_equal_room_per_factor_unless_one_is_zero() {
        let scale = Scale::fitting([1.0, 100.0].into_iter(), 10.0);
        assert_eq!(scale.map(&10.0, (0, 1000)), 500);
        assert_eq!(scale.key_points(10), [1.0, 2.0, 5.0, 10.0, 20.0, 50.0, 100.0]);
        assert_eq!(Scale::fitting([0.0, 100.0].into_iter(), 10.0).map(&53.0, (0, 1000)), 500);
    }

    #[test]
    fn short_numbers_keep_three_digits() {
        assert_eq!(
            [0.0, 0.00123456, 1.5, 12.345, 12345.6].map(short),
            ["0", "0.00123", "1.5", "12.3", "12346"]
        );
    }
}
