//! A tile of blue noise, by Ulichney's void-and-cluster method: each rank goes into the widest gap so far.

use std::sync::LazyLock;

/// As in `shaders/ray.wgsl`.
const EDGE: usize = 64;
const SIGMA: f64 = 1.7;

/// Every value (n + 0.5) / 4096 once, row by row. Neighbours lie far apart, across the edges too.
pub(super) static TILE: LazyLock<Vec<f32>> = LazyLock::new(|| {
    let falloff: [f64; EDGE] =
        std::array::from_fn(|away| (-(away.min(EDGE - away) as f64 / SIGMA).powi(2) / 2.0).exp());
    // Without a little disorder, the first ranks would form a lattice.
    let mut random = fastrand::Rng::with_seed(0);
    let mut crowding: Vec<f64> = (0..EDGE * EDGE).map(|_| random.f64() * 1e-3).collect();
    let mut tile = vec![0.0; EDGE * EDGE];
    for rank in 0..EDGE * EDGE {
        let emptiest = crowding.iter().enumerate().min_by(|a, b| a.1.total_cmp(b.1)).map_or(0, |(at, _)| at);
        tile[emptiest] = (rank as f32 + 0.5) / (EDGE * EDGE) as f32;
        let near = || (0..EDGE).filter(|&away| falloff[away] > 1e-6);
        for (right, down) in near().flat_map(|down| near().map(move |right| (right, down))) {
            crowding[(emptiest / EDGE + down) % EDGE * EDGE + (emptiest + right) % EDGE] +=
                falloff[right] * falloff[down];
        }
        crowding[emptiest] = f64::INFINITY;
    }
    tile
});

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blurring_removes_far_more_of_it_than_of_white_noise() {
        let mean_around = |at: usize| {
            let each = (0..16).map(|n| TILE[(at / EDGE + n / 4) % EDGE * EDGE + (at + n % 4) % EDGE]);
            each.sum::<f32>() / 16.0
        };
        let variance = (0..TILE.len()).map(|at| (mean_around(at) - 0.5).powi(2)).sum::<f32>() / 4096.0;
        let of_white_noise = 1.0 / 12.0 / 16.0;
        assert!(variance < of_white_noise / 4.0, "{variance}");
        assert!((TILE.iter().sum::<f32>() / 4096.0 - 0.5).abs() < 1e-4);
    }
}
