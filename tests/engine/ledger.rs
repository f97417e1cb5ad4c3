//! Claims, eviction and thrashing, without a GPU.

use std::sync::Arc;

use proptest::prelude::*;
use voxbench::glam::uvec3;
use voxbench::plugin::{Fill, SetSpec, TextureFormat};
use voxbench::scene::Eviction;
use voxbench::strategy::{Claim, EventKind, Ledger, Shortfall};

use crate::slab::of_kind;

fn spec(name: &str, bytes: u32) -> SetSpec {
    SetSpec::new(
        name.into(),
        uvec3(bytes, 1, 1),
        TextureFormat::R8Unorm,
        Fill::Driven { owner: name.into(), source: None },
    )
}

fn ledger(budget: u64, policy: Eviction) -> Ledger {
    let mut ledger = Ledger::default();
    ledger.set_budget(budget, policy);
    ledger
}

fn request(ledger: &mut Ledger, set: SetSpec) -> Result<Vec<Claim>, Shortfall> {
    ledger.next_turn();
    ledger.request(&[Arc::new(set)], "main", "for a test")
}

fn names(ledger: &Ledger) -> String {
    ledger.residents().iter().map(|resident| resident.spec.name.as_str()).collect()
}

#[test]
fn each_policy_picks_its_own_victim_and_says_why() {
    for (policy, left, why) in [
        (Eviction::LeastRecentlyUsed, "bcd", "least recently used of 3"),
        (Eviction::LargestFirst, "acd", "largest of 3"),
        (Eviction::CostAware, "abd", "cheapest to refill"),
    ] {
        let mut ledger = ledger(70, policy);
        // `a` and `b` are made from a large input, so they are dear to fill again.
        let dear = |name: &str, bytes| {
            let inputs = vec![("input".into(), Arc::new(spec("c", 20)))];
            SetSpec::new(
                name.into(),
                uvec3(bytes, 1, 1),
                TextureFormat::R8Unorm,
                Fill::Compute(voxbench::plugin::Compute { inputs, ..Default::default() }),
            )
        };
        [dear("a", 10), dear("b", 30), spec("d", 15)].into_iter().for_each(|set| {
            (0..9).for_each(|_| {
                if set.name == "d" {
                    ledger.next_turn()
                }
            });
            request(&mut ledger, set).unwrap();
        });
        let mut resident: Vec<char> = names(&ledger).chars().collect();
        resident.sort();
        assert_eq!(String::from_iter(resident), left, "{policy:?}");
        let events = ledger.take_events();
        let [eviction] = of_kind(&events, EventKind::Evict)[..] else { panic!("{events:?}") };
        assert!(
            ["`main` needs 15 B for d", "5 B short", why].iter().all(|part| eviction.reason.contains(part)),
            "{}",
            eviction.reason
        );
    }
}

#[test]
fn claimed_sets_stay_and_backstops_go_last() {
    let mut ledger = ledger(30, Eviction::LeastRecentlyUsed);
    let mut backstop = spec("b", 10);
    backstop.backstop = true;
    let _claim = request(&mut ledger, spec("c", 10)).unwrap();
    [backstop, spec("x", 10), spec("y", 10)].into_iter().for_each(|set| drop(request(&mut ledger, set)));
    assert_eq!(names(&ledger), "cby");
    assert_eq!(request(&mut ledger, spec("z", 21)).unwrap_err(), Shortfall { needed: 21, available: 20 });
    assert_eq!(names(&ledger), "cby");
    request(&mut ledger, spec("z", 20)).unwrap();
    assert_eq!(names(&ledger), "cz");
}

#[test]
fn thrashing_is_named_with_the_smallest_budget_that_ends_it() {
    let cycle = |budget| {
        let mut ledger = ledger(budget, Eviction::LeastRecentlyUsed);
        (0..4)
            .flat_map(|_| [("a", 10), ("b", 20), ("c", 30)])
            .for_each(|(name, bytes)| drop(request(&mut ledger, spec(name, bytes))));
        let events = ledger.take_events();
        (
            of_kind(&events, EventKind::Thrash).iter().map(|event| event.bytes.unwrap()).collect::<Vec<_>>(),
            of_kind(&events, EventKind::Evict).len(),
        )
    };
    assert_eq!((cycle(40).0, cycle(59).0), (vec![60], vec![60]));
    assert_eq!(cycle(60), (vec![], 0));
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn the_books_balance_under_any_sequence_of_operations(operations in prop::collection::vec((0..4, 1..12_u32), 1..80), policy in 0..3_usize) {
        let policy = [Eviction::LeastRecentlyUsed, Eviction::LargestFirst, Eviction::CostAware][policy];
        let (mut budget, mut ledger, mut held) = (200, ledger(200, policy), Vec::<(u32, Vec<Claim>)>::new());
        let set = |n: u32| spec(&n.to_string(), 10 * n);
        let mut by_events = 0;
        for (operation, n) in operations {
            let claimed: u64 = (1..12).filter(|n| held.iter().any(|(held, _)| held == n)).map(|n| set(n).bytes()).sum();
            let before = names(&ledger);
            match operation {
                0 => held.retain(|(held, _)| held % 3 != n % 3),
                1 => {
                    budget = claimed.max(30 * u64::from(n));
                    ledger.set_budget(budget, policy);
                }
                _ => match request(&mut ledger, set(n)) {
                    Ok(claims) => held.push((n, claims)),
                    Err(_) => prop_assert!(names(&ledger) == before && claimed + set(n).bytes() > budget, "a refusal evicts nothing"),
                },
            }
            for event in ledger.take_events() {
                by_events += event.bytes.unwrap() as i64 * (i64::from(event.kind == EventKind::Provision) - i64::from(event.kind == EventKind::Evict));
            }
            prop_assert!(ledger.resident_bytes() <= budget);
            prop_assert_eq!(by_events as u64, ledger.resident_bytes());
            prop_assert!(held.iter().all(|(n, _)| ledger.find(set(*n).key()).is_some()));
        }
    }
}
