//! The repeats of one combination and viewport on one adapter, taken together.

use indexmap::IndexMap;

use super::design::Design;
use super::record::{Measures, Record};
use crate::measure::Distribution;

#[derive(Clone)]
pub struct Cell<'a> {
    pub combination: u32,
    pub viewport: &'a str,
    /// The text of each factor's level.
    pub labels: Vec<String>,
    /// The same for a legend and then, where the runs have several, the viewport.
    pub captions: Vec<String>,
    pub repeats: Vec<&'a Measures>,
    /// The spread of the repeats' median GPU times.
    pub time: Distribution,
}

impl<'a> Cell<'a> {
    /// The cells of runs that did not fail, in order.
    pub fn all(design: &Design, records: &'a [Record]) -> Vec<Self> {
        let mut repeats = IndexMap::<(u32, &str), Vec<&Measures>>::new();
        for record in records.iter().filter(|record| record.error.is_none()) {
            for (viewport, measures) in &record.viewports {
                repeats.entry((design.split(record.run).0, viewport)).or_default().push(measures);
            }
        }
        repeats.sort_by(|a, _, b, _| a.0.cmp(&b.0));
        let names = || repeats.keys().map(|(_, viewport)| viewport);
        let has_several = names().min() != names().max();
        let cells = repeats.into_iter().filter_map(|((combination, viewport), repeats)| {
            let labels = design.levels(combination).map(|level| level.text()).collect();
            let levels = design.factors.iter().zip(design.levels(combination));
            let captions = levels.map(|(factor, level)| factor.caption(level));
            let captions = captions.chain(has_several.then(|| viewport.into())).collect();
            let time = Distribution::of(repeats.iter().filter_map(|run| run.gpu_ms_p50).collect())?;
            Some(Self { combination, viewport, labels, captions, repeats, time })
        });
        cells.collect()
    }

    /// The median of a measure over the repeats.
    pub fn median(&self, measure: impl Fn(&Measures) -> Option<f64>) -> Option<f64> {
        Distribution::of(self.repeats.iter().filter_map(|run| measure(run)).collect())
            .map(|spread| spread.p50)
    }

    /// Why another strategy drew than the one that was named, if one did.
    pub fn refusal(&self) -> Option<&str> {
        self.repeats.iter().map(|run| run.refusal.as_str()).find(|refusal| !refusal.is_empty())
    }

    /// Such as `#3 step 0.5, bricks`.
    pub fn name(&self) -> String {
        format!("#{} {}", self.combination, self.captions.join(", "))
    }
}
