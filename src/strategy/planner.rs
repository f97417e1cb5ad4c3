//! Divides the budget among viewports and turns their providers' offers into claims.
//!
//! Every viewport gets the same share: the largest at which all that they then ask for, shared sets
//! counted once, fits the budget. The plan depends on nothing but the scene and the budget, so it
//! cannot oscillate.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Claim, Driver, Event, EventKind, Fill, Ledger, Profile, SetKey, SetSpec, SourceId, Strategy};
use crate::scene::{Bytes, Eviction};

/// A provider, given its share of the budget.
pub type Provide<'a> = Box<dyn Fn(u64) -> Vec<Strategy> + 'a>;

/// What one viewport asks for.
pub struct Demand<'a> {
    /// The viewport's name.
    pub viewport: &'a str,
    /// The strategy that the scene names, if any.
    pub wanted: Option<&'a str>,
    /// Its provider.
    pub provide: Provide<'a>,
    /// Its provider for the next time step, whose sets are fetched ahead if there is room.
    pub upcoming: Option<Provide<'a>>,
    /// The source whose voxels stay resident after the viewport turns away.
    pub pin: Option<SourceId>,
}

/// A strategy whose sets are resident and claimed.
pub struct Held {
    /// As last offered.
    pub strategy: Strategy,
    /// Its driver, if it has one.
    pub driver: Option<Box<dyn Driver>>,
    claims: Vec<Claim>,
}

/// What a viewport may draw with.
#[derive(Default)]
pub struct Plan {
    /// Best first.
    pub held: Vec<Held>,
    /// The name of every strategy on offer, held or not.
    pub offered: Vec<String>,
    /// Why each strategy that would have been preferred is not held.
    pub refusals: Vec<Event>,
    /// Sets of the next time step, to be filled ahead.
    pub prefetch: Vec<Arc<SetSpec>>,
    prefetch_claims: Vec<Claim>,
}

impl Plan {
    /// The bytes of the sets that it holds, whether other viewports share them or not.
    pub fn bytes(&self) -> u64 {
        SetSpec::total_bytes(self.held.iter().flat_map(|held| held.strategy.sets()))
    }
}

/// The ledger and every viewport's plan.
#[derive(Default)]
pub struct Planner {
    /// The books.
    pub ledger: Ledger,
    plans: HashMap<String, Plan>,
    pins: HashMap<SourceId, (Arc<SetSpec>, Claim)>,
}

/// The strategies of one viewport that fit a share.
#[derive(Default)]
struct Admission {
    admitted: Vec<Strategy>,
    offered: Vec<String>,
    refusals: Vec<Event>,
}

impl Admission {
    fn new(offers: Vec<Strategy>, demand: &Demand, share: u64, profile: &Profile) -> Self {
        let mut admission =
            Self { offered: offers.iter().map(|offer| offer.name.clone()).collect(), ..Self::default() };
        let (wanted, others): (Vec<_>, Vec<_>) =
            offers.into_iter().partition(|offer| Some(&*offer.name) == demand.wanted);
        wanted.into_iter().for_each(|offer| admission.consider(offer, demand, share, profile));
        if admission.admitted.is_empty() {
            let automatic = others.into_iter().filter(|offer| !offer.on_request);
            automatic.for_each(|offer| admission.consider(offer, demand, share, profile));
        }
        admission
    }

    fn sets(&self) -> impl Iterator<Item = &Arc<SetSpec>> {
        self.admitted.iter().flat_map(Strategy::sets)
    }

    fn consider(&mut self, offer: Strategy, demand: &Demand, share: u64, profile: &Profile) {
        let sets = SetSpec::closure(self.sets().chain(offer.sets()));
        let bytes = SetSpec::total_bytes(&sets);
        let edge = sets.iter().map(|set| set.dims.max_element()).max().unwrap_or(0);
        let why = if profile.is_exhausted { ", since the device ran out of memory" } else { "" };
        let short = if edge > profile.max_edge {
            format!("an edge of {edge}, and the limit is {}", profile.max_edge)
        } else if bytes > share && share == profile.budget {
            format!("{}, and the budget is {}{why}", Bytes(bytes), Bytes(share))
        } else if bytes > share {
            format!(
                "{}, and its share of the {} budget is {}{why}",
                Bytes(bytes),
                Bytes(profile.budget),
                Bytes(share)
            )
        } else {
            return self.admitted.push(offer);
        };
        if self.admitted.is_empty() {
            let reason = format!("strategy {} needs {short}", offer.label());
            let set = offer.base().map(|set| set.name.clone()).unwrap_or_default();
            self.refusals.push(Event {
                set,
                bytes: Some(bytes),
                ..Event::new(EventKind::Refuse, demand.viewport, reason)
            });
        }
    }
}

/// The sets that a driver's state rests on. The host makes computed ones again without it.
fn known_to_driver(strategy: &Strategy) -> Vec<SetKey> {
    let sets = SetSpec::closure(strategy.sets());
    sets.iter().filter(|set| !matches!(set.fill, Fill::Compute(_))).map(|set| set.key()).collect()
}

impl Planner {
    /// A viewport's plan.
    pub fn plan(&self, viewport: &str) -> Option<&Plan> {
        self.plans.get(viewport)
    }

    /// A viewport's plan, for running its drivers.
    pub fn plan_mut(&mut self, viewport: &str) -> Option<&mut Plan> {
        self.plans.get_mut(viewport)
    }

    /// Drops the pins of the sources that `keep` rejects.
    pub fn keep_pins(&mut self, keep: impl Fn(SourceId) -> bool) {
        self.pins.retain(|&source, _| keep(source));
    }

    /// Runs every provider and makes the ledger match. What is resident already stays as it is.
    pub fn rebuild(&mut self, demands: &[Demand], profile: &Profile, policy: Eviction) {
        self.keep_pins(|source| demands.iter().all(|demand| demand.pin != Some(source)));
        let (mut share, mut admissions) = self.divide(demands, profile);
        let is_crowded = SetSpec::total_bytes(self.pinned()) > profile.budget
            || admissions.iter().any(|admission| admission.admitted.is_empty());
        if !self.pins.is_empty() && is_crowded {
            self.ledger.note(Event::new(
                EventKind::Refuse,
                "",
                "pinned sets leave no room to draw, so the pins are released",
            ));
            self.pins.clear();
            (share, admissions) = self.divide(demands, profile);
        }

        let mut old_plans = std::mem::take(&mut self.plans);
        for plan in old_plans.values_mut() {
            plan.prefetch_claims.clear();
            plan.held.iter_mut().for_each(|held| held.claims.clear());
        }
        self.ledger.next_turn();
        // Claimed first, so that no viewport's request evicts what a later one is about to ask for.
        let needed = SetSpec::closure(admissions.iter().flat_map(Admission::sets));
        let _staying: Vec<Claim> = needed.iter().filter_map(|set| self.ledger.claim(set)).collect();
        self.ledger.set_budget(profile.budget, policy);

        for (demand, admission) in demands.iter().zip(admissions) {
            let plan = self.hold(demand, admission, old_plans.remove(demand.viewport).unwrap_or_default());
            self.plans.insert(demand.viewport.into(), plan);
        }
        for demand in demands {
            self.prefetch(demand, share, profile);
        }
    }

    fn pinned(&self) -> impl Iterator<Item = &Arc<SetSpec>> {
        self.pins.values().map(|(set, _)| set)
    }

    fn divide(&self, demands: &[Demand], profile: &Profile) -> (u64, Vec<Admission>) {
        let admit = |share| -> Vec<_> {
            demands
                .iter()
                .map(|demand| Admission::new((demand.provide)(share), demand, share, profile))
                .collect()
        };
        let fits = |admissions: &[Admission]| {
            SetSpec::total_bytes(admissions.iter().flat_map(Admission::sets).chain(self.pinned()))
                <= profile.budget
        };
        let generous = admit(profile.budget);
        if fits(&generous) {
            return (profile.budget, generous);
        }
        // The answer that fitted is kept, since a script that fails in between answers differently.
        let (mut fitting, mut too_large, mut fitted) = (0, profile.budget, None);
        while too_large - fitting > 1 + fitting / 1024 {
            let middle = fitting.midpoint(too_large);
            match admit(middle) {
                admissions if fits(&admissions) => (fitting, fitted) = (middle, Some(admissions)),
                _ => too_large = middle,
            }
        }
        (fitting, fitted.unwrap_or_else(|| admit(0)))
    }

    fn hold(&mut self, demand: &Demand, admission: Admission, mut old: Plan) -> Plan {
        let Admission { admitted, offered, refusals } = admission;
        let news = refusals.iter().filter(|refusal| !old.refusals.contains(refusal));
        news.for_each(|refusal| self.ledger.note(refusal.clone()));
        let mut plan = Plan { offered, refusals, ..Plan::default() };
        for strategy in admitted {
            let sets: Vec<_> = strategy.sets().cloned().collect();
            let known = known_to_driver(&strategy);
            let intact = known.iter().all(|&key| self.ledger.find(key).is_some());
            let purpose = format!("for strategy {}", strategy.label());
            let claims =
                self.ledger.request(&sets, demand.viewport, &purpose).expect("the shares were found to fit");
            let same = |held: &&mut Held| {
                held.strategy.name == strategy.name && known_to_driver(&held.strategy) == known
            };
            let kept = old.held.iter_mut().find(same).and_then(|held| held.driver.take()).filter(|_| intact);
            let driver = strategy.driver.as_ref().map(|make| kept.unwrap_or_else(|| make()));
            plan.held.push(Held { strategy, driver, claims });
        }
        let drawn = SetSpec::closure(plan.held.first().and_then(|held| held.strategy.base()));
        if let Some((source, voxels)) =
            demand.pin.zip(drawn.iter().find(|set| matches!(set.fill, Fill::Voxels { .. })))
        {
            self.pins.extend(self.ledger.claim(voxels).map(|claim| (source, (voxels.clone(), claim))));
        }
        plan
    }

    fn prefetch(&mut self, demand: &Demand, share: u64, profile: &Profile) {
        let (Some(upcoming), Some(plan)) = (&demand.upcoming, self.plans.get_mut(demand.viewport)) else {
            return;
        };
        let admission = Admission::new(upcoming(share), demand, share, profile);
        let sets: Vec<_> =
            admission.sets().filter(|set| !matches!(set.fill, Fill::Driven { .. })).cloned().collect();
        if let Ok(claims) = self.ledger.request(&sets, demand.viewport, "ahead of the next time step") {
            (plan.prefetch, plan.prefetch_claims) = (sets, claims);
        }
    }
}
