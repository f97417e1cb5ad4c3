//! Which sets are resident, who claims them, and which leave when room is short.

use std::sync::Arc;

use super::thrash::Thrashing;
use super::{Event, EventKind, SetKey, SetSpec, SourceId};
use crate::scene::{Bytes, Eviction};

/// Keeps a set from eviction until it is dropped.
#[derive(Clone, Debug)]
pub struct Claim(Arc<()>);

/// A set that has a texture.
#[derive(Debug)]
pub struct Resident {
    /// The texture's identity, which outlives a change of content.
    pub texture: u64,
    /// What it holds.
    pub spec: Arc<SetSpec>,
    claims: Claim,
    /// The last turn in which it was claimed.
    last_used: u64,
}

impl Resident {
    /// Whether anyone holds a claim on it.
    pub fn is_claimed(&self) -> bool {
        Arc::strong_count(&self.claims.0) > 1
    }

    fn event(&self, kind: EventKind, viewport: &str, reason: String) -> Event {
        let (set, bytes) = (self.spec.name.clone(), Some(self.spec.bytes()));
        Event { set, bytes, texture: Some(self.texture), ..Event::new(kind, viewport, reason) }
    }
}

/// Why a request was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shortfall {
    /// The bytes that it would add.
    pub needed: u64,
    /// The bytes that are free or unclaimed.
    pub available: u64,
}

/// The books of the texture store. The GPU follows them.
#[derive(Debug, Default)]
pub struct Ledger {
    budget: u64,
    policy: Eviction,
    residents: Vec<Resident>,
    turn: u64,
    textures_made: u64,
    thrashing: Thrashing,
    events: Vec<Event>,
}

impl Ledger {
    /// The resident sets, oldest first.
    pub fn residents(&self) -> &[Resident] {
        &self.residents
    }

    /// Their bytes.
    pub fn resident_bytes(&self) -> u64 {
        self.residents.iter().map(|resident| resident.spec.bytes()).sum()
    }

    /// The resident set with a key.
    pub fn find(&self, key: SetKey) -> Option<&Resident> {
        self.residents.iter().find(|resident| resident.spec.key() == key)
    }

    /// Records an event.
    pub fn note(&mut self, event: Event) {
        self.events.push(event);
    }

    /// The events since the last call.
    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    /// Starts a round of requests. Age is counted in these.
    pub fn next_turn(&mut self) {
        self.turn += 1;
    }

    /// Sets the budget, and evicts unclaimed sets until it holds.
    pub fn set_budget(&mut self, budget: u64, policy: Eviction) {
        (self.budget, self.policy) = (budget, policy);
        while self.resident_bytes() > budget {
            let over = Bytes(self.resident_bytes() - budget);
            if self
                .evict_one("", &format!("the budget fell to {}, which is {over} short", Bytes(budget)))
                .is_none()
            {
                break;
            }
        }
    }

    /// Claims a set if it is resident.
    pub fn claim(&mut self, spec: &Arc<SetSpec>) -> Option<Claim> {
        let resident = self.residents.iter_mut().find(|resident| resident.spec.key() == spec.key())?;
        resident.last_used = self.turn;
        resident.spec = spec.clone();
        Some(resident.claims.clone())
    }

    /// Claims these sets and their inputs, provisioning those that are missing. If they cannot all
    /// fit, nothing is evicted. `purpose` says what the viewport needs them for.
    pub fn request(
        &mut self,
        sets: &[Arc<SetSpec>],
        viewport: &str,
        purpose: &str,
    ) -> Result<Vec<Claim>, Shortfall> {
        let (mut claims, mut missing) = (Vec::new(), Vec::new());
        for spec in SetSpec::closure(sets) {
            match self.claim(&spec) {
                Some(claim) => claims.push(claim),
                None => missing.push(spec),
            }
        }
        let claimed = self.residents.iter().filter(|resident| resident.is_claimed());
        let available = self.budget.saturating_sub(claimed.map(|resident| resident.spec.bytes()).sum());
        let needed = missing.iter().fold(0, |bytes: u64, spec| bytes.saturating_add(spec.bytes()));
        if needed > available {
            return Err(Shortfall { needed, available });
        }
        missing.retain(|spec| self.reuse_texture(spec, viewport).map(|claim| claims.push(claim)).is_none());
        claims.extend(missing.into_iter().map(|spec| self.provision(spec, viewport, purpose)));
        Ok(claims)
    }

    /// Without this, dragging a transfer function would leave a dead skipping map behind on every frame.
    fn reuse_texture(&mut self, spec: &Arc<SetSpec>, viewport: &str) -> Option<Claim> {
        let alike = |old: &SetSpec| (&old.name, old.dims, old.format) == (&spec.name, spec.dims, spec.format);
        let resident =
            self.residents.iter_mut().find(|resident| !resident.is_claimed() && alike(&resident.spec))?;
        resident.spec = spec.clone();
        let reason = "what it is made from changed; its texture is reused";
        self.events.push(resident.event(EventKind::Rebuild, viewport, reason.into()));
        self.claim(spec)
    }

    fn provision(&mut self, spec: Arc<SetSpec>, viewport: &str, purpose: &str) -> Claim {
        let in_use = self.residents.iter().map(|resident| (resident.last_used, resident.spec.bytes()));
        self.events.extend(self.thrashing.provisioned(&spec, viewport, in_use));
        while let Some(short) =
            (self.resident_bytes() + spec.bytes()).checked_sub(self.budget).filter(|&short| short > 0)
        {
            let need = format!(
                "`{viewport}` needs {} for {}, and the budget is {} short",
                Bytes(spec.bytes()),
                spec.name,
                Bytes(short)
            );
            let victim = self.evict_one(viewport, &need).expect("the request was found to fit");
            self.thrashing.evicted(victim.spec, victim.last_used);
        }
        self.textures_made += 1;
        let claim = Claim(Arc::new(()));
        let resident =
            Resident { texture: self.textures_made, spec, claims: claim.clone(), last_used: self.turn };
        self.events.push(resident.event(EventKind::Provision, viewport, purpose.into()));
        self.residents.push(resident);
        claim
    }

    fn evict_one(&mut self, viewport: &str, need: &str) -> Option<Resident> {
        let worth = |resident: &Resident| match self.policy {
            Eviction::LeastRecentlyUsed => resident.last_used as f64,
            Eviction::LargestFirst => -(resident.spec.bytes() as f64),
            Eviction::CostAware => {
                resident.spec.fill_cost() as f64
                    / resident.spec.bytes() as f64
                    / (1 + self.turn - resident.last_used) as f64
            }
        };
        // Among equals the newest goes first: it is made from the older ones, which are of use without it.
        let unclaimed =
            self.residents.iter().enumerate().rev().filter(|(_, resident)| !resident.is_claimed());
        let count = unclaimed.clone().count();
        let (index, victim) = unclaimed.min_by(|(_, a), (_, b)| {
            a.spec.backstop.cmp(&b.spec.backstop).then(worth(a).total_cmp(&worth(b)))
        })?;
        let choice = match (count, self.policy) {
            (1, _) => "it was the only unclaimed set".into(),
            _ if victim.spec.backstop => "only backstops were left unclaimed".into(),
            (_, Eviction::LeastRecentlyUsed) => {
                format!("it was the least recently used of {count} unclaimed sets")
            }
            (_, Eviction::LargestFirst) => format!("it was the largest of {count} unclaimed sets"),
            (_, Eviction::CostAware) => {
                format!("it was the cheapest to refill, for its size and age, of {count} unclaimed sets")
            }
        };
        self.events.push(victim.event(EventKind::Evict, viewport, format!("{need}; {choice}")));
        Some(self.residents.remove(index))
    }

    /// Frees the sets of a source that has left host memory. Their claims end with the next plan.
    pub fn forget_source(&mut self, source: SourceId) {
        self.thrashing.forget(source);
        self.remove(|resident| resident.spec.comes_from(source), "its volume was closed");
    }

    /// Frees sets whether they are claimed or not.
    pub fn remove(&mut self, mut doomed: impl FnMut(&Resident) -> bool, reason: &str) {
        let removed = self.residents.extract_if(.., |resident| doomed(resident));
        self.events.extend(removed.map(|resident| resident.event(EventKind::Evict, "", reason.into())));
    }
}
