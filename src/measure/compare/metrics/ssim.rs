//! The structural similarity of Wang, Bovik, Sheikh and Simoncelli (2004).

use rayon::prelude::*;

use crate::Picture;

const WINDOW: usize = 7;
const COUNT: f64 = (WINDOW * WINDOW) as f64;
const MEAN_FLOOR: f64 = 0.01 * 0.01;
const VARIANCE_FLOOR: f64 = 0.03 * 0.03;

/// Sums of `a`, `b`, `a² + b²` and `ab`.
type Moments = glam::DVec4;

/// The mean over red, green and blue and over every whole window of 7 x 7 pixels, with sample variances:
/// scikit-image's `structural_similarity(a, b, data_range=1, channel_axis=2)`. None if no window fits.
pub fn ssim(a: &Picture, b: &Picture) -> Option<f64> {
    assert_eq!(a.size, b.size, "picture sizes");
    let width = a.size.x as usize;
    let (across, down) = (width.checked_sub(WINDOW)? + 1, (a.size.y as usize).checked_sub(WINDOW)? + 1);
    let of_row = |top: usize, channel: usize| {
        let mut columns = vec![Moments::ZERO; width];
        for start in (top..top + WINDOW).map(|row| row * width) {
            for (sum, (a, b)) in columns.iter_mut().zip(a.pixels[start..].iter().zip(&b.pixels[start..])) {
                let (a, b) = (f64::from(a[channel]), f64::from(b[channel]));
                *sum += Moments::new(a, b, a * a + b * b, a * b);
            }
        }
        columns.windows(WINDOW).map(|window| similarity(window.iter().sum())).sum::<f64>()
    };
    // Summed in order, so that the result does not depend on the threads.
    let rows: Vec<f64> = (0..down * 3).into_par_iter().map(|index| of_row(index / 3, index % 3)).collect();
    Some(rows.iter().sum::<f64>() / (3 * across * down) as f64)
}

fn similarity(sums: Moments) -> f64 {
    let [a, b, squares, product] = (sums / COUNT).to_array();
    let unbiased = COUNT / (COUNT - 1.0);
    let (variances, covariance) = (unbiased * (squares - (a * a + b * b)), unbiased * (product - a * b));
    (2.0 * a * b + MEAN_FLOOR) * (2.0 * covariance + VARIANCE_FLOOR)
        / ((a * a + b * b + MEAN_FLOOR) * (variances + VARIANCE_FLOOR))
}
