//! The quicker forms of the march, and the lean strategy of a single picture, draw what `plain` draws.

use proptest::prelude::*;
use voxbench::session::{Options, Session};

use crate::support::{Bench, Drive, max_difference};

const SCENE: &str = "
volumes: {v: {path: v.npy}}
viewports:
  main:
    size: [12, 12]
    camera: {position: [60, -70, 50], height: 40}
    transfer: {points: [{value: 100, opacity: 0, color: [1, 0, 0]}, {value: 150, opacity: 0.5}]}";

/// Waves whose differences a byte holds exactly, in a border that the transfer function leaves clear.
fn waves(bench: &Bench) -> &Bench {
    bench.volume("v.npy", [30; 3], |at| {
        let at = at.as_vec3() - 14.5;
        let wave = 110.0 + 50.0 * (0.5 * at.x).sin() * (0.4 * at.y + 0.3 * at.z).cos();
        (wave * ((13.0 - at.length()) / 3.0).clamp(0.0, 1.0)) as u8
    })
}

proptest! {
    #![proptest_config(crate::seeded(3))]

    #[test]
    fn every_strategy_on_the_full_grid_shades_the_samples_that_plain_shades(
        step in 0.2..3.0_f64, stop_alpha in 0.5..1.0_f64, top in 0.01..1.0_f64,
    ) {
        let mut session = waves(&Bench::new()).open(SCENE);
        session.set("viewports.main.transfer.points.1.opacity", &top.to_string());
        for lighting in [true, false] {
            session.set("viewports.main.params", &format!("{{step: {step}, stop_alpha: {stop_alpha}, lighting: {lighting}}}"));
            let mut drawn = |render_type, strategy| {
                let frame = session.set("viewports.main.strategy", "null").set("viewports.main.type", render_type).set("viewports.main.strategy", strategy).frame();
                prop_assert_eq!(&frame.rows[0].strategy, strategy);
                Ok((session.picture("main").unwrap(), frame.rows[0].shaded.unwrap()))
            };
            let (expected, shaded) = drawn("plain", "full")?;
            prop_assert!(shaded > 20);
            for strategy in ["full+gradients", "full", "full-bare"] {
                let (picture, count) = drawn("dvr", strategy)?;
                prop_assert!(max_difference(&picture, &expected) < 2e-3, "{strategy}");
                prop_assert_eq!(count, shaded, "{}", strategy);
            }
        }
    }
}

#[test]
fn a_single_small_picture_fills_no_helpers_unless_the_scene_names_their_strategy() {
    let bench = Bench::new();
    let once = || waves(&bench).open_with(SCENE, Options { once: true, ..Options::default() });
    let strategy = |session: &mut Session| session.settle("main").unwrap().remove(0).strategy;
    let mut lean = once();
    assert_eq!(strategy(&mut lean), "full-bare");
    assert!(max_difference(&lean.main(), &bench.open(SCENE).main()) < 2e-3);
    assert_eq!(strategy(once().set("viewports.main.size", "[64, 64]")), "full+gradients");
    assert_eq!(strategy(once().set("viewports.main.strategy", "full")), "full");

    let [lean, usual] = [once(), bench.open(SCENE)].map(|mut session| {
        session.set("device.max_edge", "16");
        (strategy(&mut session), session.main())
    });
    assert_eq!((lean.0, max_difference(&lean.1, &usual.1)), (usual.0, 0.0));
}
