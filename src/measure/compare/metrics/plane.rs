//! One channel of a picture, and separable filters over it.

use rayon::prelude::*;

/// Values by rows. Filters have an odd number of weights, and repeat the edge.
pub struct Plane {
    pub width: usize,
    pub values: Vec<f32>,
}

impl Plane {
    pub fn along_rows(&self, weights: &[f32]) -> Self {
        let radius = weights.len() / 2;
        self.by_rows(|y, sums| {
            let row = self.row(y);
            let padded = [&vec![row[0]; radius], row, &vec![row[self.width - 1]; radius]].concat();
            weights.iter().enumerate().for_each(|(tap, &weight)| add(sums, weight, &padded[tap..]));
        })
    }

    pub fn along_columns(&self, weights: &[f32]) -> Self {
        let (radius, last) = (weights.len() / 2, self.values.len() / self.width - 1);
        self.by_rows(|y, sums| {
            for (tap, &weight) in weights.iter().enumerate() {
                add(sums, weight, self.row((y + tap).saturating_sub(radius).min(last)));
            }
        })
    }

    fn row(&self, y: usize) -> &[f32] {
        &self.values[y * self.width..][..self.width]
    }

    fn by_rows(&self, fill: impl Fn(usize, &mut [f32]) + Sync) -> Self {
        let mut values = vec![0.0; self.values.len()];
        values.par_chunks_mut(self.width).enumerate().for_each(|(y, row)| fill(y, row));
        Self { width: self.width, values }
    }
}

fn add(sums: &mut [f32], weight: f32, values: &[f32]) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += weight * value);
}
