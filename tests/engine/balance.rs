//! One picture on several devices.

use proptest::prelude::*;
use voxbench::glam::{DVec2, UVec2, uvec2};
use voxbench::gpu::GpuOptions;
use voxbench::pacing::{Balancer, Clock, CostMap, Drawn, PixelBox, Timing, Work};
use voxbench::scene::{Balance, Command};
use voxbench::session::Options;

use crate::support::{Bench, Drive};

const SIZE: UVec2 = UVec2::splat(512);

/// Samples per pixel: a dense blob off the middle.
fn density(pixel: UVec2) -> f64 {
    10.0 + 900.0 * (-pixel.as_dvec2().distance_squared(DVec2::new(150.0, 300.0)) / 8000.0).exp()
}

/// Draws one simulated frame on devices that take these times per sample, and returns their times.
fn simulate(balancer: &mut Balancer, balance: Balance, slowness: &[f64]) -> Vec<f64> {
    let parts = balancer.split(SIZE, balance).into_iter().zip(slowness).map(|(area, slowness)| {
        let tiles = (area.start.y..area.end.y)
            .step_by(8)
            .flat_map(|y| (area.start.x..area.end.x).step_by(8).map(move |x| uvec2(x, y)));
        let rest = Work {
            samples: 64.0 * tiles.map(density).sum::<f64>(),
            rays: area.size().element_product().into(),
            ..Work::default()
        };
        Drawn {
            rest,
            timing: Timing { ms: rest.samples * slowness * 1e-6, clock: Clock::Timestamps },
            submissions: 1,
            ..Drawn::default()
        }
    });
    let parts: Vec<_> = parts.collect();
    balancer.learn(&parts);
    let costs = (0..64 * 64).map(|cell| density(uvec2(cell % 64, cell / 64) * 8)).collect();
    balancer.costs = CostMap { cells: UVec2::splat(64), cell_size: DVec2::splat(1.0 / 64.0), costs };
    parts.iter().map(|part| part.timing.ms).collect()
}

fn imbalance(times: &[f64]) -> f64 {
    times.iter().copied().fold(0.0, f64::max) * times.len() as f64 / times.iter().sum::<f64>()
}

#[test]
fn the_first_damped_shares_lie_halfway_to_the_devices_speeds() {
    let mut balancer = Balancer::new(3);
    let rest = Work { samples: 1e9, ..Work::default() };
    balancer.learn(&[1e3, 2e3, 4e3].map(|ms| Drawn {
        rest,
        timing: Timing { ms, clock: Clock::Timestamps },
        submissions: 1,
        ..Drawn::default()
    }));
    for (share, expected) in balancer.shares().iter().zip([19.0 / 42.0, 13.0 / 42.0, 10.0 / 42.0]) {
        assert!((share - expected).abs() < 1e-4, "{:?}", balancer.shares());
    }
}

#[test]
fn unequal_devices_come_to_finish_together_where_a_static_split_does_not() {
    let slowness = [1.0, 2.0, 4.0];
    let [predicted, fixed] = [Balance::Predicted, Balance::Static].map(|balance| {
        let mut balancer = Balancer::new(3);
        let frames: Vec<_> =
            (0..30).map(|_| imbalance(&simulate(&mut balancer, balance, &slowness))).collect();
        assert!((balancer.shares().iter().sum::<f64>() - 1.0).abs() < 1e-12);
        frames[15..].iter().copied().fold(0.0, f64::max)
    });
    assert!(predicted < 1.12 && fixed > 1.4, "{predicted} {fixed}");
}

proptest! {
    #![proptest_config(crate::seeded(100))]

    #[test]
    fn a_split_covers_every_pixel_once_on_tile_edges(
        size in [1..90_u32, 1..90],
        shares in prop::collection::vec(0.01..1.0, 1..7),
        costs in prop::collection::vec(0.0..9.0, 9),
    ) {
        let (size, map) = (UVec2::from(size), CostMap { cells: UVec2::splat(3), cell_size: DVec2::splat(1.0 / 3.0), costs });
        let boxes = map.split(size, &shares);
        prop_assert_eq!(boxes.len(), shares.len());
        for pixel in (0..size.x).flat_map(|x| (0..size.y).map(move |y| uvec2(x, y))) {
            let owners = |pixel| boxes.iter().map(|area: &PixelBox| area.overlap(pixel, UVec2::ONE)).collect::<Vec<_>>();
            prop_assert_eq!(owners(pixel).iter().sum::<u32>(), 1);
            prop_assert_eq!(owners(pixel), owners(pixel / 8 * 8));
        }
    }
}

#[test]
fn the_joined_picture_equals_that_of_one_device() {
    let scene = "{volumes: {v: {generate: phantom, dims: [32, 32, 32]}}, viewports: {main: {size: [100, 75], params: {jitter: true}}}}";
    let [mut one, mut three] = [1, 3].map(|count| {
        Bench::new().open_with(
            scene,
            Options { gpu: GpuOptions { count, ..GpuOptions::default() }, ..Options::default() },
        )
    });
    for (key, value) in [
        ("type", "dvr"),
        ("pacing.balance", "static"),
        ("pacing.balance", "predicted"),
        ("type", "bricked"),
        ("size", "[5, 3]"),
    ] {
        let [alone, shared] = [&mut one, &mut three].map(|session| {
            session.apply(&Command::Orbit(25.0)).unwrap();
            let picture = session.set(&format!("viewports.main.{key}"), value).main();
            (picture, session.depth("main").unwrap(), session.frame().rows.remove(0))
        });
        assert_eq!(
            (alone.0, alone.1, alone.2.shaded),
            (shared.0, shared.1, shared.2.shaded),
            "{key}: {value}"
        );
        assert_eq!((alone.2.device_ms.as_str(), shared.2.device_ms.split(' ').count()), ("", 3));
    }
    // Shares that follow measured times could leave a slow device nothing.
    let tinted = three
        .set("viewports.main.pacing.balance", "static")
        .set("viewports.main.size", "[100, 75]")
        .set("viewports.main.clip.box", "{min: [90, 90, 90], max: [99, 99, 99]}");
    let mut colors = tinted.set("viewports.main.pacing.tint", "true").main().pixels;
    colors.sort_by(|a, b| a.partial_cmp(b).unwrap());
    colors.dedup();
    assert_eq!(colors.len(), 3, "each device has a colour");
}
