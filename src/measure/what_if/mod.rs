//! What a timeline would upload and show under other budgets and eviction policies. It needs no GPU.

mod outcome;
mod page;

use std::path::Path;

use serde_json::json;

pub use outcome::{Outcome, ViewportOutcome};

use super::held::{Edits, edited, hold};
use super::output::{UNLESS_FORCED, check_unused, make_folder};
use super::report::figure::RESULTS;
use super::run_folder::REPORT;
use crate::files::write_atomically;
use crate::scene::{Bytes, Document, Eviction, Timeline};
use crate::session::{Options, Rehearsal};
use crate::strategy::Abilities;
use crate::{Error, Result};

const FORMAT_VERSION: u32 = 1;
const SETTINGS: &str = "what-if.json";
const UNLIMITED: Bytes = Bytes(1 << 40);
/// How many powers of two are tried where no budgets are named.
const DEFAULT_BUDGETS: u32 = 8;
/// The device that stands in where no run names one: a usual discrete GPU.
const USUAL_DEVICE: Abilities =
    Abilities { max_edge: 2048, memory: 8 << 30, filters_16_bit: true, filters_f32: true };

/// A timeline that is loaded and ready to be played many times.
pub struct WhatIf {
    document: Document,
    timeline: Timeline,
    abilities: Abilities,
    rehearsal: Rehearsal,
}

impl WhatIf {
    /// Every eviction policy.
    pub const POLICIES: [Eviction; 3] =
        [Eviction::LeastRecentlyUsed, Eviction::LargestFirst, Eviction::CostAware];

    /// Refuses a folder in which [`Self::save`] would replace a file, unless that is asked for.
    pub fn check_folder(folder: &Path, replace: bool) -> Result<()> {
        // Another command's report would lie beside results that are not its own.
        let is_replaced = replace && folder.join(SETTINGS).exists();
        let advice = if replace { "no what-if wrote it, so name another folder" } else { UNLESS_FORCED };
        let files = [RESULTS, SETTINGS, REPORT].map(|name| folder.join(name));
        check_unused(folder, files.into_iter().filter(|_| !is_replaced), advice)
    }

    /// Checks a scene and reads its volumes, for a device with these abilities or a usual one.
    pub fn open(document: &Document, options: Options, abilities: Option<Abilities>) -> Result<Self> {
        let abilities = abilities.unwrap_or(USUAL_DEVICE);
        let rehearsal = Rehearsal::open(document, options, abilities)?;
        Ok(Self { document: document.clone(), timeline: Timeline::read(document)?, abilities, rehearsal })
    }

    /// Powers of two, up to the first under which nothing is refused or evicted.
    pub fn usual_budgets(&mut self) -> Result<Vec<Bytes>> {
        let wanted = self.play(UNLIMITED, Eviction::default())?.peak_resident_bytes;
        let mut ample = wanted.next_power_of_two();
        // Some sets may take only a part of the budget, such as the light volume.
        while ample < UNLIMITED.0
            && self.play(Bytes(ample), Eviction::default())?.peak_resident_bytes < wanted
        {
            ample *= 2;
        }
        Ok((0..DEFAULT_BUDGETS)
            .rev()
            .map(|halvings| Bytes(ample >> halvings))
            .filter(|size| size.0 > 0)
            .collect())
    }

    /// Plays the timeline under one budget and policy, which hold in place of any that it sets.
    pub fn play(&mut self, budget: Bytes, eviction: Eviction) -> Result<Outcome> {
        let held = Edits::from([
            ("device.budget".into(), json!(budget)),
            ("device.eviction".into(), json!(eviction)),
        ]);
        self.rehearsal.restart(&edited(&self.document, &held)?)?;
        let mut outcome = Outcome::new(budget, eviction);
        for (index, mut commands) in self.timeline.commands().enumerate() {
            hold(&mut commands, &held);
            let failed = |cause| Error::input(format!("frame {index}, with a budget of {budget}: {cause}"));
            outcome.add(self.rehearsal.frame(&commands).map_err(failed)?);
        }
        Ok(outcome)
    }

    /// Writes the table, what it was made from, and the report.
    pub fn save(&self, outcomes: &[Outcome], folder: &Path) -> Result<()> {
        let settings = json!({
            "format_version": FORMAT_VERSION,
            "version": env!("CARGO_PKG_VERSION"),
            "frames": self.timeline.frames(),
            "device": self.abilities,
            "scene_path": self.document.path().display().to_string(),
            "scene": self.document.tree(),
        });
        make_folder(folder)?;
        write_atomically(&folder.join(SETTINGS), format!("{settings:#}\n").as_bytes())?;
        write_atomically(&folder.join(RESULTS), outcome::table(outcomes).as_bytes())?;
        page::page(outcomes, &settings).save(folder)
    }
}
