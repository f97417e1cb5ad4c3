//! What the plots remember of past frames, within fixed limits.

use std::collections::VecDeque;
use std::sync::Arc;

use indexmap::IndexMap;

use super::series::{Sample, Series};
use crate::pacing::Clock;
use crate::session::Frame;
use crate::strategy::{Event, EventKind};

const MAX_EVENTS: usize = 2000;

/// One viewport's times in one frame, in milliseconds.
#[derive(Clone, Copy)]
pub struct Times {
    pub actual: f64,
    /// The parts of that which went into filling sets and into probes.
    pub fill: f64,
    pub probe: f64,
    pub wall: f64,
    /// With its standard deviation.
    pub predicted: Option<(f64, f64)>,
    pub target: Option<f64>,
}

/// The bytes in texture sets after one frame, and their limit.
#[derive(Clone)]
pub struct Memory {
    pub resident: u64,
    pub budget: u64,
    /// Oldest first. Frames share the list until it changes.
    pub sets: Arc<Vec<Arc<Resident>>>,
}

/// A texture set on the device.
pub struct Resident {
    texture: Option<u64>,
    pub name: String,
    /// The viewport that asked for it.
    pub viewport: String,
    pub bytes: u64,
}

/// One texture, from its provision to its eviction.
pub struct Stay {
    pub provision: Event,
    pub eviction: Option<Event>,
    /// Tells apart the sets of one name that are resident together, such as two transfer functions' maps.
    pub copy: usize,
}

impl Sample for Times {
    fn height(&self) -> f64 {
        self.actual
    }
}

impl Sample for Memory {
    fn height(&self) -> f64 {
        self.resident as f64
    }
}

/// The actual time, and a forecast of it.
impl Sample for [f64; 2] {
    fn height(&self) -> f64 {
        self[1]
    }
}

#[derive(Default)]
pub struct History {
    /// The number of the next frame.
    pub frames: u64,
    pub times: IndexMap<String, Series<Times>>,
    /// By predictor and then by viewport: the actual time, and the watched forecast of it.
    watched: IndexMap<String, IndexMap<String, Series<[f64; 2]>>>,
    /// The frames that followed an edit of the scene or a saved file, with which it was.
    pub edits: VecDeque<(f64, String)>,
    /// The worst clock of the last frame.
    pub clock: Clock,
    pub memory: Series<Memory>,
    residents: Arc<Vec<Arc<Resident>>>,
    pub stays: Vec<Stay>,
    /// Refusals and thrashing.
    pub warnings: VecDeque<Event>,
}

impl History {
    pub fn record(&mut self, frame: &Frame) {
        // A session that has been opened again counts from 0.
        if frame.index < self.frames {
            *self = Self::default();
        }
        frame.events.iter().for_each(|event| self.note(event));
        for row in &frame.rows {
            let predicted = row.predicted_ms.map(|ms| (ms, row.predicted_sigma_ms.unwrap_or_default()));
            let series = self.times.entry(row.viewport.clone()).or_default();
            if !row.strategy.is_empty() {
                let (fill, probe, wall) = (row.fill_ms, row.probe_ms, row.wall_ms);
                series.push(
                    frame.index,
                    Times { actual: row.gpu_ms, fill, probe, wall, predicted, target: row.target_ms },
                );
            }
            for (predictor, ms) in &row.watched {
                let viewports = self.watched.entry(predictor.clone()).or_default();
                viewports.entry(row.viewport.clone()).or_default().push(frame.index, [row.gpu_ms, *ms]);
            }
        }
        if let Some(row) = frame.rows.last() {
            let sets = self.residents.clone();
            self.memory
                .push(frame.index, Memory { resident: row.resident_bytes, budget: row.budget_bytes, sets });
            self.clock = frame.rows.iter().map(|row| row.clock).max().unwrap_or_default();
            self.frames = frame.index + 1;
        }
    }

    /// A rebuild gives a texture to another set.
    fn follow_residents(&mut self, Event { kind, set, bytes, viewport, texture, .. }: &Event) {
        let place = self.residents.iter().position(|resident| resident.texture == *texture);
        let resident = || {
            let (name, viewport) = (set.clone(), viewport.clone());
            Arc::new(Resident { texture: *texture, name, viewport, bytes: bytes.unwrap_or_default() })
        };
        match (kind, place) {
            (EventKind::Provision, _) => Arc::make_mut(&mut self.residents).push(resident()),
            (EventKind::Evict, Some(place)) => _ = Arc::make_mut(&mut self.residents).remove(place),
            (EventKind::Rebuild, Some(place)) if self.residents[place].name != *set => {
                Arc::make_mut(&mut self.residents)[place] = resident();
            }
            _ => {}
        }
    }

    /// The provisions, evictions and warnings that are kept, by frame.
    pub fn events(&self) -> Vec<&Event> {
        let stays = self.stays.iter().flat_map(|stay| [&stay.provision].into_iter().chain(&stay.eviction));
        let mut events: Vec<_> = stays.chain(&self.warnings).collect();
        events.sort_by_key(|event| event.frame);
        events
    }

    fn note(&mut self, event: &Event) {
        self.follow_residents(event);
        match event.kind {
            EventKind::Provision => {
                let oldest_ended = self.stays.iter().position(|stay| stay.eviction.is_some());
                if let Some(index) = oldest_ended.filter(|_| self.stays.len() >= MAX_EVENTS) {
                    self.stays.remove(index);
                }
                let namesakes = self
                    .stays
                    .iter()
                    .filter(|stay| stay.eviction.is_none() && stay.provision.set == event.set);
                let copy =
                    (0..).find(|&copy| namesakes.clone().all(|stay| stay.copy != copy)).unwrap_or_default();
                self.stays.push(Stay { provision: event.clone(), eviction: None, copy });
            }
            EventKind::Evict => {
                if let Some(stay) =
                    self.stays.iter_mut().rfind(|stay| stay.provision.texture == event.texture)
                {
                    stay.eviction = Some(event.clone());
                }
            }
            EventKind::Refuse | EventKind::Thrash => {
                self.warnings.drain(..self.warnings.len().saturating_sub(MAX_EVENTS - 1));
                self.warnings.push_back(event.clone());
            }
            EventKind::Reload => self.note_edit(event.frame, format!("saved {}", event.reason)),
            EventKind::Rebuild if event.reason.contains("edited") => {
                self.note_edit(event.frame, "edited".into())
            }
            _ => {}
        }
    }

    fn note_edit(&mut self, frame: u64, what: String) {
        if frame > 0 && self.edits.back().is_none_or(|(last, _)| *last < frame as f64) {
            self.edits.drain(..self.edits.len().saturating_sub(MAX_EVENTS - 1));
            self.edits.push_back((frame as f64, what));
        }
    }

    /// The predictors that have been watched in a viewport, each with its place among all that have.
    pub fn watched_in(&self, viewport: &str) -> impl Iterator<Item = (usize, &str, &Series<[f64; 2]>)> {
        let predictors = self.watched.iter().enumerate();
        predictors.filter_map(move |(index, (name, all))| Some((index, name.as_str(), all.get(viewport)?)))
    }

    pub fn keep_viewports(&mut self, keep: impl Fn(&str) -> bool) {
        self.times.retain(|name, _| keep(name));
        self.watched.values_mut().for_each(|viewports| viewports.retain(|name, _| keep(name)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edits_and_saves_are_marked_once_a_frame_and_other_rebuilds_are_not() {
        let mut history = History::default();
        let (rebuild, reload) = (EventKind::Rebuild, EventKind::Reload);
        for (frame, kind, reason) in [
            (1, rebuild, "memory"),
            (2, rebuild, "memory, edited"),
            (3, reload, "a.yaml"),
            (3, rebuild, "edited"),
        ] {
            history.note(&Event { frame, ..Event::new(kind, "", reason) });
        }
        assert_eq!(history.edits, [(2.0, "edited".into()), (3.0, "saved a.yaml".into())]);
    }

    #[test]
    fn old_stays_are_forgotten_but_never_one_that_is_still_resident() {
        let event = |kind, texture| Event { texture: Some(texture), ..Event::new(kind, "main", "") };
        let mut history = History::default();
        history.note(&event(EventKind::Provision, 0));
        for texture in 1..2 * MAX_EVENTS as u64 {
            history.note(&event(EventKind::Provision, texture));
            history.note(&event(EventKind::Evict, texture));
        }
        assert_eq!(history.stays.len(), MAX_EVENTS);
        assert!(history.stays[1..].iter().all(|stay| stay.copy == 1), "they share the second lane");
        let resident = history.stays.iter().filter(|stay| stay.eviction.is_none());
        assert_eq!(resident.map(|stay| stay.provision.texture).collect::<Vec<_>>(), [Some(0)]);
    }
}
