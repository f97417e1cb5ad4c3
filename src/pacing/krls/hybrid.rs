//! The hybrid model: an analytic count of fetches, times a learned cost of one.

use super::Regression;
use super::blocks::{Densities, Opacities};
use super::depths::Depths;
use crate::pacing::{Change, Forecast, Predictor, RayDepths, Setting, Work};
use crate::scene::Transfer;
use crate::strategy::{Load, SourceId, View};

const GAMMA: f64 = 0.00025;
const TOLERANCE: f64 = 0.006;
const DICTIONARY_LIMIT: usize = 256;
/// One for the value and six for its gradient.
const FETCHES_PER_SAMPLE: f64 = 7.0;
/// The kernel falls to 1/e over 63 units. Angles are in degrees, and these put the other features on a like scale.
const PER_DOUBLING: f64 = 30.0;
const PER_DIAGONAL: f64 = 100.0;

/// What is known of the frame at full quality.
struct Outlook {
    depths: Depths,
    angles: [f64; 2],
    pixels_per_voxel: f64,
    pixels: f64,
    step: f64,
    diagonal: f64,
}

/// The paper's predictor.
pub struct Hybrid {
    densities: Option<((SourceId, u64), Densities)>,
    opacities: Option<(Transfer, Opacities)>,
    outlook: Option<Outlook>,
    /// Fits the cost of a fetch as its relative distance from the first one measured.
    regression: Regression,
    first_cost: Option<f64>,
}

impl Default for Hybrid {
    fn default() -> Self {
        let regression = Regression::new(GAMMA, TOLERANCE, DICTIONARY_LIMIT);
        Self { densities: None, opacities: None, outlook: None, regression, first_cost: None }
    }
}

impl Outlook {
    fn features(&self, setting: Setting) -> [f64; 6] {
        [
            self.angles[0],
            self.angles[1],
            PER_DOUBLING * (self.pixels_per_voxel * setting.scale).log2(),
            PER_DOUBLING * (self.step * setting.step_factor).log2(),
            PER_DIAGONAL * self.depths.mean_draws / Depths::max_draws(self.diagonal),
            PER_DIAGONAL * self.depths.max_length / self.diagonal,
        ]
    }

    /// At least one sample a ray, so that an empty picture still has a cost.
    fn fetches(&self, setting: Setting) -> f64 {
        let samples = (self.depths.mean_length / (self.step * setting.step_factor)).max(1.0);
        FETCHES_PER_SAMPLE * samples * self.pixels * setting.scale.powi(2)
    }
}

impl Predictor for Hybrid {
    fn prepare(&mut self, view: &View, step: f64, change: Change) {
        let Some(source) = view.sources.first().filter(|source| source.load == Load::Complete) else {
            self.outlook = None;
            return;
        };
        let data = (source.id, source.volume.revision());
        if self.densities.take_if(|(known, _)| *known != data).is_some() {
            self.opacities = None;
        }
        let (_, densities) = self.densities.get_or_insert_with(|| (data, Densities::new(source)));
        self.opacities.take_if(|(known, _)| known != view.transfer);
        let (_, opacities) = self
            .opacities
            .get_or_insert_with(|| (view.transfer.clone(), Opacities::new(densities, view.transfer)));
        if change == Change::None && self.outlook.is_some() {
            return;
        }
        let (grid, forward) = (source.header().grid, view.camera.axes()[2]);
        let spacing = grid.spacing().min_element();
        self.outlook = Some(Outlook {
            depths: Depths::new(view, opacities),
            angles: [forward.y.atan2(forward.x), forward.z.clamp(-1.0, 1.0).asin()].map(f64::to_degrees),
            pixels_per_voxel: f64::from(view.size.y) * spacing / view.camera.height_at_target(),
            pixels: view.size.element_product().into(),
            step,
            diagonal: grid.steps_across(),
        });
    }

    fn forecast(&self, setting: Setting) -> Option<Forecast> {
        let outlook = self.outlook.as_ref()?;
        let cost = self.first_cost? * (1.0 + self.regression.predict(&outlook.features(setting))).max(0.05);
        Some(Forecast { ms: cost * outlook.fetches(setting), sigma_ms: 0.0 })
    }

    fn learn(&mut self, setting: Setting, _work: Work, ms: f64) {
        let Some(outlook) = &self.outlook else { return };
        let cost = ms / outlook.fetches(setting);
        self.regression.train(&outlook.features(setting), cost / *self.first_cost.get_or_insert(cost) - 1.0);
    }

    fn ray_depths(&self) -> Option<RayDepths> {
        self.outlook.as_ref().map(|outlook| outlook.depths.picture.clone())
    }
}
