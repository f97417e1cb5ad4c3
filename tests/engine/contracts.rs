//! What a render type may rely on from the host's planning, without a GPU.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use proptest::prelude::*;
use voxbench::glam::{UVec2, UVec3};
use voxbench::plugin::{
    Candidate, Driver, FrameRecord, Grids, Load, Locations, Outcome, Profile, Registry, RenderType, Request,
    Role, SetSpec, Source, Strategy, Update, View, Write,
};
use voxbench::scene::{
    CameraSpec, Command, Device, Document, Eviction, Params, Point, ProfileName, Transfer, VolumeSpec,
};
use voxbench::session::Setup;
use voxbench::strategy::{Abilities, Demand, Event, EventKind, Layers, Planner, State, Verdict};
use voxbench::volume::{Statistic, Volume};

use crate::slab::of_kind;

const ABILITIES: Abilities =
    Abilities { max_edge: 16384, memory: 1 << 33, filters_16_bit: true, filters_f32: true };

fn source(name: &str, edge: u32) -> Source {
    let spec: VolumeSpec = serde_json::from_value(
        serde_json::json!({"generate": "clouds", "dims": [edge, edge, edge], "type": "uint8"}),
    )
    .unwrap();
    Source::new(name, spec.open("".as_ref()).unwrap(), 0, Load::Complete)
}

/// A viewport: its name, its type, its source, and the value from which that is visible.
type Pane<'a> = (&'a str, &'a dyn RenderType, &'a Source, f64);

struct Host {
    registry: Registry,
    planner: Planner,
    pin: bool,
}

impl Host {
    fn new() -> Self {
        Self {
            registry: Registry::load(&Locations::default()).unwrap(),
            planner: Planner::default(),
            pin: false,
        }
    }

    fn dvr(&self) -> &'static dyn RenderType {
        &**Box::leak(Box::new(self.registry.get("dvr").unwrap().code.clone()))
    }

    fn with_view<T>(
        &self,
        (name, _, source, threshold): Pane,
        profile: &Profile,
        then: impl FnOnce(View) -> T,
    ) -> T {
        let point = |value, opacity| Point { value, color: [1.0; 3], opacity };
        then(View {
            clip: &Default::default(),
            name,
            sources: &[source],
            layers: &[],
            staged: &voxbench::plugin::Staged::new(source.header().grid),
            params: &Params::resolve(&self.registry.get("dvr").unwrap().manifest.params, &Default::default())
                .unwrap(),
            transfer: &Transfer::new(1.0, vec![point(threshold, 0.0), point(255.0, 1.0)]),
            camera: &CameraSpec::default().resolve(&source.header().grid, 1.0).unwrap(),
            size: UVec2::ONE,
            profile,
        })
    }

    fn rebuild(&mut self, panes: &[Pane], budget: u64) -> Vec<Event> {
        let (profile, mut planner) = (
            Profile { budget, ..Profile::new(&Device::default(), ABILITIES) },
            std::mem::take(&mut self.planner),
        );
        let (host, profile) = (&*self, &profile);
        let demands = panes.iter().map(|&pane| Demand {
            viewport: pane.0,
            wanted: None,
            provide: Box::new(move |share| {
                host.with_view(pane, profile, |view| pane.1.provide(&Request { view, share }))
            }),
            upcoming: None,
            pin: host.pin.then_some(pane.2.id),
        });
        planner.rebuild(&demands.collect::<Vec<_>>(), profile, Eviction::default());
        self.planner = planner;
        self.planner.ledger.take_events()
    }

    fn held(&self, viewport: &str) -> Vec<String> {
        self.planner.plan(viewport).unwrap().held.iter().map(|held| held.strategy.label()).collect()
    }

    fn claimed(&self) -> Vec<&str> {
        let claimed = self.planner.ledger.residents().iter().filter(|resident| resident.is_claimed());
        claimed.map(|resident| resident.spec.name.as_str()).collect()
    }
}

/// Offers the full grid with a driver, then a strategy with no bindings, and selects by a field of its own.
#[derive(Default)]
struct Driven(Arc<AtomicU32>);

struct FrameCounter(u8);

impl Driver for FrameCounter {
    fn prepare(&mut self, _: &View) -> voxbench::Result<Update> {
        self.0 += 1;
        Ok(Update { state: vec![self.0], writes: Vec::<Write>::new(), ..Update::default() })
    }

    fn finish(&mut self, _: &View, _: &[u32]) -> Outcome {
        Outcome::default()
    }
}

impl RenderType for Driven {
    fn provide(&self, request: &Request) -> Vec<Strategy> {
        let made = self.0.clone();
        let driver = move || -> Box<dyn Driver> {
            made.fetch_add(1, Ordering::Relaxed);
            Box::new(FrameCounter(0))
        };
        let voxels =
            SetSpec::voxels(request.source(), request.source().header().grid.dims, request.view.profile);
        vec![
            Strategy { driver: Some(Arc::new(driver)), ..Strategy::new("driven") }.bind(
                "voxels",
                Role::Base,
                voxels,
            ),
            Strategy::new("host"),
        ]
    }

    fn describe(&self, view: &View, frame: &mut FrameRecord) {
        frame.insert("phase", view.name);
    }

    fn select(&self, ready: &[Candidate], frame: &FrameRecord) -> Option<usize> {
        ready.iter().position(|candidate| frame.get("phase") == &candidate.strategy.name)
    }
}

#[test]
fn camera_moves_ask_for_no_rebuild_but_memory_and_edits_do() {
    let registry = Host::new().registry;
    let setup = Setup::new(&Document::open("head".as_ref()).unwrap(), &registry).unwrap();
    let reasons = |command| setup.after(&command, &registry).unwrap().rebuild_reasons(&setup);
    assert!(reasons(Command::Orbit(30.0)).is_empty() && reasons(Command::Zoom(2.0)).is_empty());
    assert_eq!(reasons(Command::set("device.budget", "1 MiB")), ["memory"]);
    assert_eq!(reasons(Command::set("viewports.full.params.lighting", false)), ["edited"]);
}

#[test]
fn a_second_run_of_the_providers_allocates_nothing() {
    let (mut host, head) = (Host::new(), source("head", 32));
    for budget in [1 << 20, 20_000] {
        assert!(!host.rebuild(&[("a", host.dvr(), &head, 9.0)], budget).is_empty());
        assert_eq!(host.rebuild(&[("a", host.dvr(), &head, 9.0)], budget), []);
    }
}

#[test]
fn a_strategy_that_is_named_again_keeps_its_driver_and_each_viewport_has_its_own() {
    let (mut host, head, driven) = (Host::new(), source("head", 8), Driven::default());
    let panes: [Pane; 2] = [("a", &driven, &head, 1.0), ("b", &driven, &head, 1.0)];
    let profile = Profile::new(&Device::default(), ABILITIES);
    let counts = [0, 0, 1, 0].map(|pane| {
        host.rebuild(&panes, 1 << 20);
        let mut planner = std::mem::take(&mut host.planner);
        let driver = planner.plan_mut(panes[pane].0).unwrap().held[0].driver.as_mut().unwrap();
        let count = host.with_view(panes[pane], &profile, |view| driver.prepare(&view).unwrap().state[0]);
        host.planner = planner;
        count
    });
    assert_eq!((counts, driven.0.load(Ordering::Relaxed)), ([1, 2, 1, 3], 2));
}

#[test]
fn a_strategy_that_is_no_longer_named_releases_its_sets() {
    let (mut host, head, driven) = (Host::new(), source("head", 32), Driven::default());
    host.rebuild(&[("a", host.dvr(), &head, 9.0)], 1 << 20);
    assert_eq!(host.claimed().len(), 4);
    host.rebuild(&[("a", &driven, &head, 9.0)], 1 << 20);
    assert_eq!((host.claimed(), host.planner.ledger.residents().len()), (vec!["head/full"], 4));
}

#[test]
fn a_strategy_with_no_bindings_is_ready_under_any_budget() {
    let (mut host, head) = (Host::new(), source("head", 32));
    let events = host.rebuild(&[("a", &Driven::default(), &head, 9.0)], 1);
    assert_eq!(host.held("a"), ["host"]);
    assert_eq!(
        of_kind(&events, EventKind::Refuse)[0].reason,
        "strategy driven needs 32.0 KiB, and the budget is 1 B"
    );
}

#[test]
fn a_selection_reads_an_open_record_and_may_answer_nothing() {
    let (host, head, driven) = (Host::new(), source("head", 8), Driven::default());
    let strategies = ["driven", "host"].map(Strategy::new);
    let ready =
        strategies.each_ref().map(|strategy| Candidate { strategy, quality: None, predicted_ms: None });
    let answers = ["driven", "host", "neither"].map(|phase| {
        let mut record = FrameRecord::default();
        host.with_view((phase, &driven, &head, 0.0), &Profile::new(&Device::default(), ABILITIES), |view| {
            driven.describe(&view, &mut record)
        });
        assert_eq!(
            (Grids::select(&ready, &record), Grids::select(&[], &record)),
            (Some(0), None),
            "others ignore the new field"
        );
        driven.select(&ready, &record)
    });
    assert_eq!(answers, [Some(0), Some(1), None]);
}

#[test]
fn viewports_share_sets_but_two_transfer_functions_never_share_a_distance_map() {
    let (mut host, head) = (Host::new(), source("head", 32));
    let dvr = host.dvr();
    // Room for the voxels, their gradients and ranges, and two distance maps, and no more.
    host.rebuild(
        &[("a", dvr, &head, 9.0), ("b", dvr, &head, 9.0), ("c", dvr, &head, 99.0)],
        32768 * 5 + 512 * (8 + 2 * 4),
    );
    assert_eq!(
        host.claimed(),
        [
            "head/full",
            "head/full/ranges",
            "head/full/distances",
            "head/full/gradients",
            "head/full/distances"
        ]
    );
}

#[test]
fn a_texture_keeps_its_identity_when_its_content_changes() {
    let (mut host, head) = (Host::new(), source("head", 32));
    let first = host.rebuild(&[("a", host.dvr(), &head, 9.0)], 1 << 20);
    let [edit] = &host.rebuild(&[("a", host.dvr(), &head, 99.0)], 1 << 20)[..] else {
        panic!("one set depends on the transfer function")
    };
    assert_eq!(
        (edit.kind, edit.texture),
        (EventKind::Rebuild, first.iter().find(|event| event.set == edit.set).unwrap().texture)
    );
}

#[test]
fn a_pinned_volume_stays_while_another_is_drawn_unless_nothing_could_be() {
    let (mut host, pinned, other) = (Host::new(), source("pinned", 32), source("other", 32));
    host.pin = true;
    host.rebuild(&[("a", host.dvr(), &pinned, 9.0)], 50_000);
    host.pin = false;
    host.rebuild(&[("a", host.dvr(), &other, 9.0)], 50_000);
    assert!(
        host.claimed().contains(&"pinned/full") && host.held("a")[0].starts_with("reduced"),
        "{:?}",
        host.claimed()
    );
    let events = host.rebuild(&[("a", host.dvr(), &other, 9.0)], 32_768);
    assert!(events.iter().any(|event| event.reason.contains("pins are released")));
    assert_eq!(host.claimed(), ["other/full"]);
}

#[test]
fn a_lowered_budget_releases_a_pin_even_if_nothing_else_needs_room() {
    let (mut host, pinned) = (Host::new(), source("pinned", 32));
    host.pin = true;
    host.rebuild(&[("a", host.dvr(), &pinned, 9.0)], 50_000);
    host.rebuild(&[], 1000);
    assert!(host.planner.ledger.resident_bytes() <= 1000);
}

#[test]
fn the_best_strategy_gives_up_gradients_then_skipping_then_resolution() {
    let (mut host, head) = (Host::new(), source("head", 32));
    let best = [1 << 20, 100_000, 32_768, 5_000].map(|budget| {
        host.rebuild(&[("a", host.dvr(), &head, 9.0)], budget);
        host.held("a").remove(0)
    });
    assert_eq!(best, ["full+gradients", "full", "full-bare", "reduced-2x2x2"]);
}

#[test]
fn quality_is_that_of_the_base_binding_and_not_of_the_coarse_guides() {
    let (mut host, mut head) = (Host::new(), source("head", 32));
    head.volume = Volume::read(&*head.reader, 0, &|| Ok(())).unwrap();
    let verdicts = [100_000, 5_000].map(|budget| {
        host.rebuild(&[("a", host.dvr(), &head, 9.0)], budget);
        let strategy = &host.planner.plan("a").unwrap().held[0].strategy;
        assert!(
            strategy
                .bindings
                .iter()
                .any(|binding| binding.role == Role::Guide && binding.set.dims.cmplt(UVec3::splat(9)).all())
        );
        let dims = strategy.base().unwrap().dims;
        let mut layers = Layers::new(&head, dims, Statistic::Average);
        assert_eq!(Verdict::new(Some(&layers.quality(&head)), 1.0, 1.0).state, State::Loading);
        (0..dims.z)
            .for_each(|z| layers.mark_filled(z, &head.volume, layers.reducer.slice(&head.volume, z).1));
        let verdict = Verdict::new(Some(&layers.quality(&head)), 1.0, 1.0);
        (verdict.state, verdict.magnitude, verdict.causes.join(""))
    });
    assert_eq!(
        verdicts,
        [(State::Lossless, 1.0, "".into()), (State::Reduced, 2.0, "grid reduced 2x2x2 by average".into())]
    );
}

#[test]
fn declared_profiles_set_the_limits_but_cannot_exceed_the_devices_edge() {
    let limits = |profile, device_edge| {
        let profile = Profile::new(
            &Device { profile, ..Device::default() },
            Abilities { max_edge: device_edge, ..ABILITIES },
        );
        (profile.max_edge, profile.budget >> 30)
    };
    use ProfileName::*;
    assert_eq!(
        [Auto, LowTablet, Low, Medium, High, HighTexture4096].map(|name| limits(name, 16384)),
        [(16384, 8), (256, 1), (256, 2), (2048, 8), (2048, 32), (4096, 32)]
    );
    assert_eq!(limits(HighTexture4096, 2048), (2048, 32));
}

proptest! {
    #![proptest_config(crate::seeded(40))]

    #[test]
    fn every_plan_fits_its_budget_draws_everything_and_is_stable(
        steps in prop::collection::vec((12.0..22.0_f64, prop::collection::vec((0..3_usize, 0..3_u8), 1..5)), 1..8),
    ) {
        let (mut host, sources) = (Host::new(), [source("small", 9), source("middle", 40), source("large", 77)]);
        for (log_budget, viewports) in steps {
            let budget = log_budget.exp2() as u64;
            let panes: Vec<Pane> = viewports.iter().zip(["a", "b", "c", "d"]).map(|(&(volume, threshold), name)| (name, host.dvr(), &sources[volume], threshold.into())).collect();
            host.rebuild(&panes, budget);
            prop_assert!(host.planner.ledger.resident_bytes() <= budget);
            prop_assert!(panes.iter().all(|pane| !host.held(pane.0).is_empty()));
            prop_assert_eq!(host.rebuild(&panes, budget), []);
        }
    }
}
