//! Telling slices that are missing from slices that were acquired at uneven distances.

/// Distances that differ by less than this part of the usual one are equal.
const TOLERANCE: f64 = 0.05;

/// How many slices are missing and where, if any, from the rising heights and the instance numbers of the others.
pub fn in_words(heights: &[f64], numbers: &[i64]) -> Option<String> {
    let distances: Vec<f64> = heights.windows(2).map(|pair| pair[1] - pair[0]).collect();
    let missing = by_distance(&distances).or_else(|| by_number(&distances, numbers))?;
    let first = missing.iter().position(|&count| count > 0.0)?;
    let (total, gaps) = (missing.iter().sum::<f64>(), missing.iter().filter(|&&count| count > 0.0).count());
    Some(format!(
        "the series lacks {total} {}, {} of {:.2} mm after slice {} of {}",
        if total == 1.0 { "slice" } else { "slices" },
        if gaps == 1 { "in a gap".into() } else { format!("in {gaps} gaps, the first") },
        distances[first],
        first + 1,
        heights.len(),
    ))
}

/// Lone whole multiples of an otherwise even distance. A run of equal wider distances is a part with thicker slices.
fn by_distance(distances: &[f64]) -> Option<Vec<f64>> {
    let usual = distances.iter().copied().reduce(f64::min)?;
    let count = |distance: &f64| {
        let steps = distance / usual;
        ((steps - steps.round()).abs() < TOLERANCE).then_some(steps.round() - 1.0)
    };
    let missing: Vec<f64> = distances.iter().map(count).collect::<Option<_>>()?;
    let gaps = missing.iter().filter(|&&count| count > 0.0).count();
    let are_lone = missing.windows(2).all(|pair| pair[0] == 0.0 || pair[0] != pair[1]);
    (gaps > 0 && 3 * gaps <= missing.len() && are_lone).then_some(missing)
}

/// Numbers that are skipped where the distance is wider too, in a series that is numbered in order.
fn by_number(distances: &[f64], numbers: &[i64]) -> Option<Vec<f64>> {
    let in_order = numbers.is_sorted_by(|a, b| a < b) || numbers.is_sorted_by(|a, b| a > b);
    let strides = || numbers.windows(2).map(|pair| pair[0].abs_diff(pair[1]));
    let (usual, narrowest) = (strides().min()?, distances.iter().copied().reduce(f64::min)?);
    let count = |(stride, &distance): (u64, &f64)| match distance > 1.5 * narrowest {
        true => (stride / usual - 1) as f64,
        false => 0.0,
    };
    in_order.then(|| strides().zip(distances).map(count).collect())
}
