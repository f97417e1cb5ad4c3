//! What each save of a plug-in did to each viewport's picture and time.

use std::collections::HashMap;
use std::sync::Arc;

use crate::distribution::Distribution;
use crate::gpu::Canvas;
use crate::pacing::PixelBox;
use crate::scene::{Device, Viewport};
use crate::session::retake::Take;
use crate::session::{Frame, Need, Session};
use crate::strategy::{EventKind, SourceId};
use crate::{Error, Picture, Result};

const KEPT_VERSIONS: usize = 12;
/// Two sets of this many equal times lie apart by chance once in 126 tries.
const REPEATS: usize = 5;

/// A viewport as one state of the plug-in files drew it, at full quality.
#[derive(Clone, Debug)]
pub struct Version {
    /// 0 for the state before the first save.
    pub number: usize,
    /// The files whose saving made it.
    pub files: Vec<String>,
    /// The viewport's camera, size and settings when `picture` and `ms` were taken.
    pub seen_as: Viewport,
    /// Its picture.
    pub picture: Arc<Picture>,
    /// The GPU time of the march, without filling and compiling.
    pub ms: f64,
    /// How it differs from the version before, or why they cannot be compared.
    pub effect: Result<Effect, &'static str>,
}

/// The difference between two versions with the same camera, size, settings and data.
#[derive(Clone, Debug, PartialEq)]
pub struct Effect {
    /// The earlier one's times, in rising order, drawn in turn with the later one's. If its textures
    /// have changed it cannot be drawn again, and there is only the time of its last frame.
    pub before_ms: Vec<f64>,
    /// The later one's times, in rising order.
    pub after_ms: Vec<f64>,
    /// The PSNR in dB and the largest error in any channel, unless the pictures are identical.
    pub difference: Option<(f64, f32)>,
}

impl Effect {
    /// The median times before and after.
    pub fn medians_ms(&self) -> [f64; 2] {
        [&self.before_ms, &self.after_ms].map(|times| median(times))
    }

    /// Whether the two ranges of times overlap.
    pub fn is_within_noise(&self) -> bool {
        self.before_ms.first() <= self.after_ms.last() && self.after_ms.first() <= self.before_ms.last()
    }
}

fn median(times: &[f64]) -> f64 {
    Distribution::of(times.into()).map_or(f64::NAN, |spread| spread.p50)
}

fn difference(a: &Picture, b: &Picture) -> Option<(f64, f32)> {
    let largest = a.largest_difference(b, 0..4);
    (largest != 0.0).then(|| (a.psnr(b), largest as f32))
}

/// All that decides a picture and is not in a plug-in's files.
type Circumstances = (Viewport, Device, Vec<(SourceId, u64)>);

fn circumstances(session: &Session, viewport: &str) -> Circumstances {
    let scene = &session.setup.scene;
    let data = session.sources(viewport).iter().map(|source| source.version()).collect();
    (scene.viewports[viewport].clone(), scene.device.clone(), data)
}

/// A viewport just before a save.
struct Before {
    take: Take,
    circumstances: Circumstances,
    /// If it was final.
    picture: Option<Arc<Picture>>,
    files: Vec<String>,
}

/// The versions of each viewport that a save has affected, oldest first.
pub type Versions = HashMap<String, Vec<Arc<Version>>>;

/// The saves whose effect has yet to be measured.
#[derive(Default)]
pub(super) struct Saves(HashMap<String, Before>);

impl Saves {
    /// Keeps what a reload is about to replace. Saves that follow before it is measured count as one.
    pub fn expect(&mut self, session: &mut Session) {
        for name in session.setup.viewports.keys().cloned().collect::<Vec<_>>() {
            let Some(mut take) = session.last_take(&name).ok().filter(|_| !self.0.contains_key(&name)) else {
                continue;
            };
            let circumstances = circumstances(session, &name);
            let is_tinted = circumstances.0.pacing.tint && session.devices.len() > 1;
            let is_final = session.viewport_need(&name) == Need::Nothing && !is_tinted;
            let picture = is_final.then(|| session.picture(&name).ok()).flatten().map(Arc::new);
            take.shaders = Some(session.devices[0].shaders.clone());
            self.0.insert(name, Before { take, circumstances, picture, files: Vec::new() });
        }
    }

    /// Learns from a frame's events which files were saved.
    pub fn hear(&mut self, frame: &Frame, session: &Session) {
        let scene = session.document().path().display().to_string();
        for event in
            frame.events.iter().filter(|event| event.kind == EventKind::Reload && event.reason != scene)
        {
            let unaware = self.0.values_mut().filter(|before| !before.files.contains(&event.reason));
            unaware.for_each(|before| before.files.push(event.reason.clone()));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Measures one viewport, whose picture must be final. If that is cancelled it stays to be done.
    pub fn measure_next(&mut self, session: &mut Session, versions: &mut Versions) -> Result<()> {
        let Some((name, before)) = self.0.iter_mut().next() else { return Ok(()) };
        let (name, outcome) = (name.clone(), before.add_version(session, versions));
        if outcome != Err(Error::Cancelled) {
            self.0.remove(&name);
        }
        outcome
    }
}

impl Before {
    fn add_version(&mut self, session: &mut Session, versions: &mut Versions) -> Result<()> {
        let name = self.take.viewport.clone();
        let Some(mut take) = session.last_take(&name).ok().filter(|_| !self.files.is_empty()) else {
            return Ok(());
        };
        let canvas = &mut Canvas::new(&session.devices[0].gpu, take.size)?;
        let can_repeat = session.devices[0].store.provenance(&self.take.strategy) == self.take.provenance;
        if can_repeat && self.is_same_as(&mut take, session, canvas)? {
            return Ok(());
        }
        let now = circumstances(session, &name);
        let earlier = match &self.picture {
            None => Err("the earlier picture was tinted or not yet final"),
            Some(_) if now != self.circumstances => Err("the camera, size, settings or data changed too"),
            Some(picture) => Ok(picture.clone()),
        };
        let mut time = |take: &mut Take| {
            let (area, expected_ms) = (PixelBox::whole(take.size), Some(take.ms));
            session.retake(take, canvas, None, |mut march| Ok(march.draw_alone(area, expected_ms)?.ms))
        };
        // A canvas is slower the first time that it is written.
        time(&mut take)?;
        let (mut before_ms, mut after_ms) = (Vec::new(), Vec::new());
        for _ in 0..REPEATS {
            if can_repeat && earlier.is_ok() {
                before_ms.push(time(&mut self.take)?);
            }
            after_ms.push(time(&mut take)?);
        }
        before_ms.extend(before_ms.is_empty().then_some(self.take.ms));
        [&mut before_ms, &mut after_ms].into_iter().for_each(|times| times.sort_by(f64::total_cmp));
        let picture =
            Arc::new(Picture { size: take.size, pixels: canvas.read_color(&mut session.devices[0].gpu)? });

        let kept = versions.entry(name).or_default();
        self.renew_last(kept, median(&before_ms));
        kept.push(Arc::new(Version {
            number: kept.last().map_or(1, |last| last.number + 1),
            files: std::mem::take(&mut self.files),
            seen_as: now.0,
            ms: median(&after_ms),
            effect: earlier.map(|earlier| Effect {
                before_ms,
                after_ms,
                difference: difference(&earlier, &picture),
            }),
            picture,
        }));
        kept.drain(..kept.len().saturating_sub(KEPT_VERSIONS));
        Ok(())
    }

    /// Whether the save passed the viewport by.
    fn is_same_as(&mut self, take: &mut Take, session: &mut Session, canvas: &mut Canvas) -> Result<bool> {
        let old = &mut self.take;
        let mut build = |take: &mut Take| session.retake(take, canvas, None, |march| Ok(march.build()));
        Ok((&old.settings, &old.provenance) == (&take.settings, &take.provenance)
            && old.strategy.label() == take.strategy.label()
            && build(old)? == build(take)?)
    }

    /// Gives the version that was replaced its last picture, so that it can stand beside the new one.
    fn renew_last(&self, kept: &mut Vec<Arc<Version>>, ms: f64) {
        let Some(picture) = self.picture.clone() else { return };
        let (number, files, effect) = match kept.pop() {
            Some(last) => (last.number, last.files.clone(), last.effect.clone()),
            None => (0, Vec::new(), Err("there is no earlier version")),
        };
        kept.push(Arc::new(Version {
            number,
            files,
            seen_as: self.circumstances.0.clone(),
            picture,
            ms,
            effect,
        }));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_of_time_counts_only_if_the_ranges_lie_apart() {
        let effect = |after_ms: [f64; 3]| Effect {
            before_ms: vec![9.0, 10.0, 12.0],
            after_ms: after_ms.into(),
            difference: None,
        };
        let afters = [[11.0, 14.0, 15.0], [12.5, 13.0, 13.0], [5.0, 6.0, 8.0]];
        assert_eq!(afters.map(|after| effect(after).is_within_noise()), [true, false, false]);
        assert_eq!(effect(afters[0]).medians_ms(), [10.0, 14.0]);
    }
}
