//! Kernel recursive least squares (Engel, Mannor and Meir, 2004) with a Gaussian kernel.

use std::collections::VecDeque;

type Matrix = Vec<Vec<f64>>;

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn times(matrix: &Matrix, vector: &[f64]) -> Vec<f64> {
    matrix.iter().map(|row| dot(row, vector)).collect()
}

/// Adds `factor` times the outer product of `vector` with itself.
fn add_outer(matrix: &mut Matrix, vector: &[f64], factor: f64) {
    for (row, a) in matrix.iter_mut().zip(vector) {
        row.iter_mut().zip(vector).for_each(|(cell, b)| *cell += factor * a * b);
    }
}

/// Adds a row and a column of zeros.
fn grow(matrix: &mut Matrix) {
    matrix.iter_mut().for_each(|row| row.push(0.0));
    matrix.push(vec![0.0; matrix.len() + 1]);
}

/// A least-squares fit that is updated sample by sample.
#[derive(Clone, Debug)]
pub struct Regression {
    gamma: f64,
    tolerance: f64,
    capacity: usize,
    /// The samples that the others could not stand in for.
    dictionary: Vec<Vec<f64>>,
    weights: Vec<f64>,
    /// The inverse of the dictionary's kernel matrix.
    inverse_kernel: Matrix,
    /// The inverse of A'A, where A expresses every sample so far by the dictionary.
    precision: Matrix,
    recent: VecDeque<(Vec<f64>, f64)>,
}

impl Regression {
    /// The kernel is exp(-`gamma` d^2). A sample joins the dictionary if its squared distance from the
    /// dictionary's span is above `tolerance`. When the dictionary outgrows `capacity`, the fit starts
    /// again from the latest `capacity / 2` samples.
    pub fn new(gamma: f64, tolerance: f64, capacity: usize) -> Self {
        let (dictionary, weights, inverse_kernel, precision, recent) = Default::default();
        Self { gamma, tolerance, capacity, dictionary, weights, inverse_kernel, precision, recent }
    }

    /// The samples that the fit is expressed by.
    pub fn dictionary(&self) -> &[Vec<f64>] {
        &self.dictionary
    }

    fn kernels(&self, x: &[f64]) -> Vec<f64> {
        let squared_distance =
            |entry: &Vec<f64>| entry.iter().zip(x).map(|(a, b)| (a - b).powi(2)).sum::<f64>();
        self.dictionary.iter().map(|entry| (-self.gamma * squared_distance(entry)).exp()).collect()
    }

    /// The fitted value; 0 far from every sample.
    pub fn predict(&self, x: &[f64]) -> f64 {
        dot(&self.kernels(x), &self.weights)
    }

    /// Adds a sample.
    pub fn train(&mut self, x: &[f64], y: f64) {
        self.recent.push_front((x.into(), y));
        self.recent.truncate(self.capacity / 2);
        self.update(x, y);
        if self.dictionary.len() > self.capacity {
            let recent = std::mem::take(&mut self.recent);
            *self = Self::new(self.gamma, self.tolerance, self.capacity);
            recent.iter().rev().for_each(|(x, y)| self.train(x, *y));
        }
    }

    fn update(&mut self, x: &[f64], y: f64) {
        let kernels = self.kernels(x);
        let error = y - dot(&kernels, &self.weights);
        let mut expansion = times(&self.inverse_kernel, &kernels);
        let novelty = 1.0 - dot(&kernels, &expansion);
        let (direction, gain) = if novelty > self.tolerance {
            self.dictionary.push(x.into());
            self.weights.push(0.0);
            grow(&mut self.inverse_kernel);
            grow(&mut self.precision);
            self.precision[expansion.len()][expansion.len()] = 1.0;
            expansion.push(-1.0);
            add_outer(&mut self.inverse_kernel, &expansion, novelty.recip());
            (expansion, -novelty.recip())
        } else {
            let spread = times(&self.precision, &expansion);
            let gain = (1.0 + dot(&expansion, &spread)).recip();
            add_outer(&mut self.precision, &spread, -gain);
            (times(&self.inverse_kernel, &spread), gain)
        };
        self.weights.iter_mut().zip(direction).for_each(|(weight, along)| *weight += along * gain * error);
    }
}
