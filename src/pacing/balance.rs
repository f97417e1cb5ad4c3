//! Divides a picture among devices so that they finish together.

use glam::{DVec2, UVec2};

use super::cost_model::CostModel;
use super::{Drawn, Work};
use crate::scene::Balance;

/// Pixels along the edge of a tile, the unit in which pictures are divided.
pub const TILE_EDGE: u32 = 8;
/// The part of the way to the ideal shares that one frame goes.
const DAMPING: f64 = 0.5;

/// The pixels from `start` up to but not including `end`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PixelBox {
    /// The top left pixel.
    pub start: UVec2,
    /// One past the bottom right pixel.
    pub end: UVec2,
}

impl PixelBox {
    /// A whole picture.
    pub fn whole(size: UVec2) -> Self {
        Self { start: UVec2::ZERO, end: size }
    }

    /// Width and height.
    pub fn size(self) -> UVec2 {
        self.end.saturating_sub(self.start)
    }

    /// How many pixels it has in common with the box of `size` at `start`.
    pub fn overlap(self, start: UVec2, size: UVec2) -> u32 {
        Self { start: self.start.max(start), end: self.end.min(start + size) }.size().element_product()
    }
}

/// How cost is spread over a picture.
#[derive(Clone, Debug)]
pub struct CostMap {
    /// Columns and rows.
    pub cells: UVec2,
    /// The size of a cell, in shares of the picture's width and height.
    pub cell_size: DVec2,
    /// Per cell, top row first.
    pub costs: Vec<f64>,
}

impl Default for CostMap {
    /// Evenly.
    fn default() -> Self {
        Self { cells: UVec2::ONE, cell_size: DVec2::ONE, costs: vec![1.0] }
    }
}

impl CostMap {
    /// The cost of the tile that starts at a pixel of a picture of `size`, relative to the others.
    fn tile_cost(&self, start: UVec2, size: UVec2) -> f64 {
        let cell =
            ((start.as_dvec2() + 0.5) / size.as_dvec2() / self.cell_size).as_uvec2().min(self.cells - 1);
        self.costs[(cell.y * self.cells.x + cell.x) as usize]
    }

    /// A box per share, by a k-d tree: each cut crosses the longer side, on the tile edge that is
    /// nearest to giving each half of the shares its part of the cost.
    pub fn split(&self, size: UVec2, shares: &[f64]) -> Vec<PixelBox> {
        self.split_box(PixelBox::whole(size), size, shares)
    }

    fn split_box(&self, area: PixelBox, size: UVec2, shares: &[f64]) -> Vec<PixelBox> {
        if shares.len() < 2 {
            return vec![area];
        }
        let (along, tiles) =
            (usize::from(area.size().y > area.size().x), area.size().map(|edge| edge.div_ceil(TILE_EDGE)));
        let strip = |index: u32| {
            let tile =
                |across: u32| if along == 0 { UVec2::new(index, across) } else { UVec2::new(across, index) };
            (0..tiles[1 - along])
                .map(|across| self.tile_cost(area.start + tile(across) * TILE_EDGE, size))
                .sum::<f64>()
        };
        let mut before = vec![0.0];
        (0..tiles[along]).for_each(|index| before.push(before[index as usize] + strip(index)));
        let (first, second) = shares.split_at(shares.len() / 2);
        let wanted = before[before.len() - 1] * first.iter().sum::<f64>() / shares.iter().sum::<f64>();
        let cut = (0..before.len())
            .min_by(|&a, &b| (before[a] - wanted).abs().total_cmp(&(before[b] - wanted).abs()))
            .unwrap_or(0);
        let (mut low, mut high) = (area, area);
        low.end[along] = area.end[along].min(area.start[along] + cut as u32 * TILE_EDGE);
        high.start[along] = low.end[along];
        [self.split_box(low, size, first), self.split_box(high, size, second)].concat()
    }
}

/// Learns each device's speed and keeps the shares.
#[derive(Clone, Debug)]
pub struct Balancer {
    models: Vec<Option<CostModel>>,
    shares: Vec<f64>,
    /// From the last probe or frame.
    pub costs: CostMap,
}

impl Balancer {
    /// Equal shares.
    pub fn new(devices: usize) -> Self {
        Self {
            models: vec![None; devices],
            shares: vec![(devices as f64).recip(); devices],
            costs: CostMap::default(),
        }
    }

    /// Each device's share of the cost. They sum to 1.
    pub fn shares(&self) -> &[f64] {
        &self.shares
    }

    /// Each device's part of a picture.
    pub fn split(&self, size: UVec2, balance: Balance) -> Vec<PixelBox> {
        match balance {
            Balance::Predicted => self.costs.split(size, &self.shares),
            Balance::Static => CostMap::default().split(size, &vec![1.0; self.shares.len()]),
        }
    }

    /// Learns from what each device drew, and moves the shares towards those of the devices' speeds.
    pub fn learn(&mut self, parts: &[Drawn]) {
        let measured = self
            .models
            .iter_mut()
            .zip(parts)
            .filter(|(_, part)| part.timing.is_valid() && part.submissions > 0);
        for (model, part) in measured {
            match model {
                Some(model) => model.learn(part.probe + part.rest, part.submissions, part.timing.ms),
                None => {
                    *model = Some(CostModel::new(part.probe + part.rest, part.submissions, part.timing.ms))
                }
            }
        }
        let whole = parts.iter().fold(Work::default(), |whole, part| whole + part.probe + part.rest);
        let speeds = self.models.iter().map(|model| Some(model.as_ref()?.forecast(whole).ms.recip()));
        let Some(speeds) = speeds.collect::<Option<Vec<f64>>>() else { return };
        let total: f64 = speeds.iter().sum();
        self.shares
            .iter_mut()
            .zip(speeds)
            .for_each(|(share, speed)| *share += DAMPING * (speed / total - *share));
    }
}
