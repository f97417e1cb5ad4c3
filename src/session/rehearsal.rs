//! A session with no device. It plans, selects and keeps the books as a real one does, and draws nothing.

use std::collections::HashMap;

use super::rebuild::{shown, upcoming};
use super::stock::Arrival;
use super::turn::{Motion, Occasion, selection};
use super::{Options, Session};
use crate::Result;
use crate::gpu::AdapterReport;
use crate::plugin::Candidate;
use crate::scene::{Camera, Command, Document, Record};
use crate::strategy::{
    Abilities, Binding, Encoding, Event, Fill, Held, Layers, Moment, Plan, QualityRecord, SetKey, SetSpec,
    Source, Verdict, View,
};

/// What one viewport would do in a frame.
#[derive(Clone, Debug, Default)]
pub struct RehearsedTurn {
    /// The viewport's name.
    pub viewport: String,
    /// The strategy that would draw it, and the verdict at full step and scale; none if it cannot be drawn.
    pub drawn: Option<(String, Verdict)>,
    /// The bytes that it would copy into texture sets.
    pub uploaded_bytes: u64,
    /// Whether a driver had to guess what its shader would report.
    pub is_estimate: bool,
}

/// What a frame would do.
#[derive(Clone, Debug)]
pub struct RehearsedFrame {
    /// One per viewport.
    pub turns: Vec<RehearsedTurn>,
    /// The bytes in all texture sets.
    pub resident_bytes: u64,
    /// The planner's events.
    pub events: Vec<Event>,
}

/// A scene on a device that is only described.
pub struct Rehearsal {
    session: Session,
    /// For each set of voxels, its texture's number and what it would hold.
    contents: HashMap<SetKey, (u64, Layers)>,
    /// Each viewport's last camera and strategy.
    before: HashMap<String, (Camera, Option<String>)>,
}

impl Rehearsal {
    /// Checks a scene and reads its volumes.
    pub fn open(document: &Document, options: Options, abilities: Abilities) -> Result<Self> {
        let options = Options { interactive: false, ..options };
        let (name, driver) = Default::default();
        let adapter = AdapterReport { name, backend: "", class: "", driver, timestamps: false, abilities };
        let mut session = Session::open_on(document, options, None, |_| Ok((Vec::new(), adapter)))?;
        session.wait_for_files()?;
        Ok(Self { session, contents: HashMap::new(), before: HashMap::new() })
    }

    /// Starts a scene from frame 0 with nothing resident. Volumes that are as they were read are not read again.
    pub fn restart(&mut self, document: &Document) -> Result<()> {
        (self.contents, self.before) = Default::default();
        self.session.restart(document)?;
        self.session.wait_for_files()
    }

    /// Carries out a frame's commands, and goes through the frame.
    pub fn frame(&mut self, commands: &[Command]) -> Result<RehearsedFrame> {
        commands.iter().try_for_each(|command| self.session.apply(command))?;
        self.session.wait_for_files()?;
        self.session.receive(Arrival::Ready);
        self.session.rebuild()?;
        let ledger = &self.session.planner.ledger;
        self.contents
            .retain(|&key, (texture, _)| ledger.find(key).is_some_and(|set| set.texture == *texture));

        let names: Vec<String> = self.session.setup.viewports.keys().cloned().collect();
        let turns = names.into_iter().map(|name| self.turn(name)).collect::<Result<_>>()?;
        (self.session.frame, self.session.refines) = (self.session.frame + 1, false);
        let ledger = &mut self.session.planner.ledger;
        Ok(RehearsedFrame { turns, resident_bytes: ledger.resident_bytes(), events: ledger.take_events() })
    }

    fn turn(&mut self, name: String) -> Result<RehearsedTurn> {
        let mut turn = RehearsedTurn { uploaded_bytes: self.fill(&name), ..RehearsedTurn::default() };
        let (profile, settled) = (self.session.profile(), self.session.refines);
        let Session { setup, stocks, planner, viewports, frame, .. } = &mut self.session;
        let (viewport, resolved) = (&setup.scene.viewports[&name], &setup.viewports[&name]);
        let (camera, sources) = (&setup.cameras[&name], shown(stocks, &resolved.volumes));
        let view = viewports[&name].settings.view(&name, viewport, camera, &sources, &profile);
        let Plan { held, .. } = planner.plan_mut(&name).expect("a rebuild plans every viewport");

        let quality = |held: &Held| {
            QualityRecord::of(&held.strategy, &sources, &|key| {
                self.contents.get(&key).map(|(_, layers)| layers)
            })
        };
        let ready = held.iter().map(|held| Candidate {
            strategy: &held.strategy,
            quality: quality(held),
            predicted_ms: None,
        });
        let before = self.before.get(&name);
        let moving = before.is_some_and(|(earlier, _)| earlier != camera);
        let occasion = Occasion {
            frame: *frame,
            motion: Motion { of_camera: moving, of_anything: moving },
            interactive: false,
            settled,
            previous: before.and_then(|(_, strategy)| strategy.as_deref()),
            target_ms: Some(viewport.pacing.target_ms(false)),
        };
        if let Some(index) = selection(&resolved.plugin, &view, &ready.collect::<Vec<_>>(), occasion) {
            let held = &mut held[index];
            let layers = |binding: &Binding| (binding.name.clone(), revision(&binding.set, &sources));
            let written = held.strategy.bindings.iter().map(layers).collect();
            let moment = Moment { settled, shaders: 0, written };
            let record = drive(held, &view, moment, &mut turn)?.or_else(|| quality(held));
            let mut verdict = Verdict::new(record.as_ref(), held.strategy.step_factor, 1.0)
                .despite(&held.strategy.compromises)
                .despite(&resolved.plugin.manifest.recorded(view.params, Record::Loss));
            held.driver.iter().for_each(|driver| driver.judge(&mut verdict));
            turn.drawn = Some((held.strategy.label(), verdict));
        }
        resolved.plugin.problems().into_iter().next().map_or(Ok(()), Err)?;
        self.before.insert(name.clone(), (*camera, turn.drawn.as_ref().map(|(label, _)| label.clone())));
        Ok(RehearsedTurn { viewport: name, ..turn })
    }

    /// Notes the refills of a viewport's sets of voxels, and returns their bytes.
    fn fill(&mut self, viewport: &str) -> u64 {
        let Session { setup, stocks, planner, adapter, .. } = &self.session;
        let volumes = &setup.viewports[viewport].volumes;
        let sources: Vec<&Source> =
            [shown(stocks, volumes), upcoming(stocks, volumes).unwrap_or_default()].concat();
        let plan = planner.plan(viewport).expect("a rebuild plans every viewport");
        let sets = plan.held.iter().flat_map(|held| held.strategy.sets()).chain(&plan.prefetch);
        let refills = SetSpec::closure(sets).into_iter().filter_map(|spec| {
            let Fill::Voxels { source, statistic, narrowing } = &spec.fill else { return None };
            let source = sources.iter().find(|known| known.id == *source)?;
            let (texture, is_new) =
                (planner.ledger.find(spec.key())?.texture, !self.contents.contains_key(&spec.key()));
            let empty = || (texture, Layers::new(source, spec.dims, *statistic));
            let (_, layers) = self.contents.entry(spec.key()).or_insert_with(empty);
            let limit = match Layers::are_filled_at_once(source, is_new) {
                true => usize::MAX,
                false => setup.scene.device.refill.slices as usize,
            };
            let holds_nan =
                Encoding::new(source.header(), &adapter.abilities).is_float() && narrowing.is_none();
            let (stale, blank) = layers.due(source, holds_nan, is_new, limit);
            let mut uploads = blank.len() as u64;
            for z in stale {
                let provenance = layers.reducer.provenance(&source.volume, z);
                uploads += u64::from(provenance.qualities.is_some());
                layers.mark_filled(z, &source.volume, provenance);
            }
            Some(uploads * (spec.bytes() / u64::from(spec.dims.z)))
        });
        refills.sum()
    }
}

/// A number that changes when the voxels that a set is made from do.
fn revision(set: &SetSpec, sources: &[&Source]) -> u64 {
    sources.iter().filter(|source| set.comes_from(source.id)).map(|source| source.volume.revision()).sum()
}

/// Runs a strategy's driver, if it has one, and returns what that says of the picture.
fn drive(
    held: &mut Held,
    view: &View,
    moment: Moment,
    turn: &mut RehearsedTurn,
) -> Result<Option<QualityRecord>> {
    let Some(driver) = &mut held.driver else { return Ok(None) };
    driver.begin(moment);
    turn.uploaded_bytes +=
        driver.prepare(view)?.writes.iter().map(|write| write.bytes.len() as u64).sum::<u64>();
    let mut feedback = vec![0; held.strategy.feedback_words as usize];
    driver.guess_feedback(view, &mut feedback);
    turn.is_estimate = !feedback.is_empty();
    Ok(driver.finish(view, &feedback).quality)
}
