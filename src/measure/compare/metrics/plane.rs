//! One channel of a part of a picture, and separable filters over it.

/// How many pixels around a part its filters may read.
pub const MARGIN: usize = 10;

/// Values by rows. A filter has an odd number of weights, and uses up the margin in its direction.
pub struct Plane {
    pub width: usize,
    pub values: Vec<f32>,
}

impl Plane {
    pub fn along_rows(&self, weights: &[f32]) -> Self {
        self.filtered(weights, 1, self.width - 2 * MARGIN, self.values.len() / self.width)
    }

    pub fn along_columns(&self, weights: &[f32]) -> Self {
        self.filtered(weights, self.width, self.width, self.values.len() / self.width - 2 * MARGIN)
    }

    /// `stride` values lie between one tap and the next.
    fn filtered(&self, weights: &[f32], stride: usize, width: usize, height: usize) -> Self {
        let mut values = vec![0.0; width * height];
        for (y, sums) in values.chunks_mut(width).enumerate() {
            for (tap, weight) in (MARGIN - weights.len() / 2..).zip(weights) {
                let row = &self.values[y * self.width + tap * stride..];
                sums.iter_mut().zip(row).for_each(|(sum, value)| *sum += weight * value);
            }
        }
        Self { width, values }
    }
}
