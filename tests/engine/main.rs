//! The engine through its public API. Expected values come from mathematics or from the reference marcher.

mod balance;
mod budget;
mod contracts;
mod geometry;
mod integration;
mod krls;
mod layers;
mod ledger;
mod light;
mod loops;
mod methods;
mod pacing;
mod reduction;
mod reference;
mod skipping;
mod slab;
mod streaming;
#[path = "../support/mod.rs"]
mod support;
mod values;

/// Property tests run the same cases every time.
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}
