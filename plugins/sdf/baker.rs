//! The driver of `baked`: what to bake before each frame, and what to draw from meanwhile.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use voxbench::Result;
use voxbench::glam::{UVec2, UVec3};
use voxbench::plugin::{Dispatch, Driver, Moment, Outcome, Pass, State, Update, Verdict, View};
use voxbench::scene::Camera;

use super::atlas::{Atlas, Key, Use};
use super::buffers::{self, Lattices};
use super::lattice::{BRICK, Lattice};
use super::model::{Field, Model};
use super::plan::Plan;
use super::program::{module, texture_name};
use super::read::MAX_VOLUMES;

/// One field that is shown.
#[derive(Clone, Copy)]
struct Progress {
    content: u64,
    /// The finished bake that it is drawn from, over its backstop.
    drawn: Option<Lattice>,
    /// What is being baked. After an edit that goes on while the camera moves.
    target: Option<Lattice>,
    is_edited: bool,
}

pub struct Baker {
    slots: UVec3,
    atlas: Atlas,
    fields: HashMap<String, Progress>,
    moment: Moment,
    /// The last frame's view, and for how many frames before it that was the same.
    rest: Option<((Camera, UVec2), u32)>,
    /// Whether the books are ahead of the atlas, until the frame is known to have been drawn.
    is_unconfirmed: bool,
    shortcomings: Vec<(State, String, f64)>,
}

impl Baker {
    pub fn new(slots: UVec3) -> Self {
        let (fields, moment, rest, is_unconfirmed, shortcomings) = Default::default();
        Self { slots, atlas: Atlas::new(slots), fields, moment, rest, is_unconfirmed, shortcomings }
    }

    fn content(&self, field: &Field) -> u64 {
        let voxels =
            field.program.volumes.iter().map(|&volume| self.moment.written.get(&texture_name(volume)));
        let mut hasher = DefaultHasher::new();
        (field.identity, self.moment.shaders, voxels.collect::<Vec<_>>()).hash(&mut hasher);
        hasher.finish()
    }

    /// Whether the camera has rested long enough to bake for it.
    fn debounce(&mut self, view: &View) -> bool {
        let now = (*view.camera, view.size);
        let frames =
            self.rest.filter(|(before, _)| *before == now).map_or(0, |(_, frames)| frames.saturating_add(1));
        self.rest = Some((now, frames));
        f64::from(frames) >= view.params.number("debounce").unwrap_or_default()
    }

    fn aim(&self, field: &Field, wanted: Option<Lattice>, is_at_rest: bool) -> Progress {
        let content = self.content(field);
        match self.fields.get(&field.name).filter(|known| known.content == content) {
            None => Progress { content, drawn: None, target: wanted, is_edited: true },
            Some(&known) if is_at_rest => Progress { target: wanted, ..known },
            Some(&known) => Progress { target: known.target.filter(|_| known.is_edited), ..known },
        }
    }

    fn bake(&mut self, view: &View, field: &Field, key: Key, why: Use, texels: u64) -> Option<Dispatch> {
        let (pages, region) = self.atlas.advance(key, why, texels)?;
        Some(Dispatch {
            binding: "atlas".into(),
            region,
            pass: Pass::new("sdf::bake", [("BRICK", BRICK as i32), ("FIRST_NUMBER", MAX_VOLUMES as i32)]),
            params_module: module([&field.program].into_iter()).0,
            buffers: vec![buffers::job(&key.1, pages), buffers::numbers(view, [field].into_iter())],
        })
    }

    /// Every missing backstop, and as much of the targets as `allowance` texels pay for.
    fn dispatches(
        &mut self,
        view: &View,
        plan: &Plan,
        progress: &[Progress],
        allowance: u64,
    ) -> Vec<Dispatch> {
        let each = || Model::of(view).shown().zip(progress).zip(&plan.backstops);
        self.atlas.start_frame(each().flat_map(|((_, progress), &backstop)| {
            let needs = [
                (Some(backstop), Use::Backstop),
                (progress.target, Use::Wanted),
                (progress.drawn, Use::StandIn),
            ];
            needs.into_iter().filter_map(|(lattice, why)| Some(((progress.content, lattice?), why)))
        }));
        let mut dispatches = Vec::new();
        for ((field, progress), &backstop) in each() {
            dispatches.extend(self.bake(view, field, (progress.content, backstop), Use::Backstop, u64::MAX));
        }
        let mut left = allowance.max(1);
        for ((field, progress), _) in each() {
            let key = progress.target.filter(|_| left > 0).map(|target| (progress.content, target));
            if let Some(dispatch) = key.and_then(|key| self.bake(view, field, key, Use::Wanted, left)) {
                left = left.saturating_sub(dispatch.region.count() as u64);
                dispatches.push(dispatch);
            }
        }
        dispatches
    }

    /// Moves a field to the best bake that is done.
    fn promote(&self, progress: &mut Progress, wanted: Option<Lattice>) {
        let is_done = |lattice: &Lattice| self.atlas.done((progress.content, *lattice)).is_some();
        let best = [wanted, progress.target, progress.drawn].into_iter().flatten().find(is_done);
        progress.is_edited &= progress.target.is_some_and(|target| !is_done(&target));
        progress.drawn = wanted.and(best);
    }

    fn review(&mut self, plan: &Plan, progress: &[Progress]) {
        let lag = |((progress, wanted), backstop): ((&Progress, &Option<Lattice>), &Lattice)| {
            let wanted = wanted.filter(|wanted| progress.drawn != Some(*wanted))?;
            let seen = wanted.extent().grown(-2.0 * wanted.cell);
            let covering = progress.drawn.filter(|drawn| drawn.extent().overlap(seen) == seen);
            Some((covering.unwrap_or(*backstop).cell / wanted.cell).max_element())
        };
        let lags: Vec<_> = progress.iter().zip(&plan.wanted).zip(&plan.backstops).filter_map(lag).collect();
        let awaited = format!("{} of {} fields not yet baked for this view", lags.len(), progress.len());
        let awaited =
            lags.into_iter().reduce(f64::max).map(|lag| (State::Loading, awaited, lag * plan.coarsening));
        let coarsened = format!("cells up to {:.2}x as large, to fit the atlas", plan.coarsening);
        let coarsened = (plan.coarsening > 1.0).then_some((State::Reduced, coarsened, plan.coarsening));
        self.shortcomings = awaited.into_iter().chain(coarsened).collect();
    }
}

impl Driver for Baker {
    fn begin(&mut self, moment: Moment) {
        self.moment = moment;
    }

    fn prepare(&mut self, view: &View) -> Result<Update> {
        if self.is_unconfirmed {
            *self = Self { moment: std::mem::take(&mut self.moment), ..Self::new(self.slots) };
        }
        // A new atlas is part of a rebuild, and is filled whole as every other set is.
        let is_final = self.moment.settled || self.rest.is_none();
        let is_at_rest = self.debounce(view) || is_final;
        let limit = view
            .params
            .number("bake_limit")
            .filter(|_| !is_final)
            .map_or(u64::MAX, |limit| (limit * 1e6) as u64);

        let (fields, plan) = (Model::of(view).shown(), Plan::new(view, self.slots.element_product().into()));
        let aims =
            fields.clone().zip(&plan.wanted).map(|(field, &wanted)| self.aim(field, wanted, is_at_rest));
        let mut progress: Vec<_> = aims.collect();
        let dispatches = self.dispatches(view, &plan, &progress, limit);
        self.is_unconfirmed = !dispatches.is_empty();

        let mut lattices = Lattices::default();
        for ((progress, &wanted), &backstop) in progress.iter_mut().zip(&plan.wanted).zip(&plan.backstops) {
            self.promote(progress, wanted);
            for lattice in [progress.drawn, Some(backstop)] {
                lattices.push(lattice.and_then(|lattice| {
                    Some((lattice, self.atlas.done((progress.content, lattice))?.pages.as_slice()))
                }));
            }
        }
        self.review(&plan, &progress);
        self.fields = fields.map(|field| field.name.clone()).zip(progress).collect();
        Ok(Update { dispatches, state: lattices.bytes(), ..Update::default() })
    }

    fn finish(&mut self, _view: &View, _feedback: &[u32]) -> Outcome {
        self.is_unconfirmed = false;
        Outcome::default()
    }

    fn judge(&self, verdict: &mut Verdict) {
        self.shortcomings
            .iter()
            .for_each(|(state, cause, factor)| verdict.add(*state, cause.clone(), *factor));
    }
}
