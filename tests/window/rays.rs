//! The ray inspector and the debug views, against volumes whose answers are known.

use std::collections::HashSet;

use voxbench::glam::UVec2;
use voxbench::session::{Need, Options, Session};

use crate::fixtures::{flat_plugin, scene};
use crate::slab::{ALPHA, SCENE, assert_near, open_slab};
use crate::support::{Bench, Drive};
use crate::user::User;

const MIDDLE: UVec2 = UVec2::splat(8);
/// From the camera to the slab's front face.
const FRONT: f32 = 99.5;

/// The slab with its front half transparent.
fn half_empty(bench: &Bench) -> Session {
    let mut session = bench.volume("v.npy", [32; 3], |at| if at.y < 16 { 0 } else { 100_u8 }).open(SCENE);
    let points = "[{value: 10, color: [1, 0, 0], opacity: 0}, {value: 90, color: [1, 0, 0], opacity: 0.5}]";
    session.set("viewports.main.transfer.points", points).main();
    session
}

#[test]
fn the_slabs_ray_has_its_value_and_opacity_and_decays_exponentially() {
    let (_bench, mut session) = open_slab();
    let picture = session.main();
    let ray = session.inspect_ray("main", MIDDLE).unwrap();
    assert_eq!((ray.samples.len(), ray.skipped.len(), ray.truncated), (64, 0, false));
    for (index, sample) in (0_u8..).zip(&ray.samples) {
        let depth = 0.5 * f32::from(index + 1);
        assert_near(sample.distance, FRONT + depth - 0.25, 1e-3);
        assert_near(sample.value, 100.0, 1e-3);
        assert_near(sample.opacity, ALPHA, 1e-5);
        assert_near(sample.transmittance, (-depth / 32.0).exp(), 1e-4);
    }
    assert_near(ray.alpha, picture.pixel(8, 8)[3], 1e-6);
    assert_eq!((session.picture("main").unwrap(), session.need()), (picture, Need::Nothing));
}

#[test]
fn skipped_spans_and_samples_cover_the_ray_in_every_marching_type() {
    let bench = Bench::new();
    let mut session = half_empty(&bench);
    for name in ["dvr", "plain", "mip", "bricked"] {
        let picture = session.set("viewports.main.type", name).main();
        let ray = session.inspect_ray("main", MIDDLE).unwrap();
        let skipped: f32 = ray.skipped.iter().map(|[start, end]| end - start).sum();
        assert_near(skipped + ray.samples.iter().map(|sample| sample.length).sum::<f32>(), 32.0, 1e-2);
        assert_eq!(skipped > 8.0, name != "plain", "{name}: {:?}", ray.skipped);
        assert_near(ray.alpha, picture.pixel(8, 8)[3], 1e-5);
        let statistics = session.debug_picture("main").unwrap().rays[8 * 16 + 8];
        assert_near(statistics.skipped.unwrap(), skipped / 32.0, 1e-3);
        assert!(statistics.samples as usize >= ray.samples.len());
    }
}

#[test]
fn debug_pictures_count_the_frames_samples_and_tell_levels_and_bricks() {
    let bench = Bench::new();
    let mut session = bench.volume("v.npy", [96; 3], |_| 100_u8).open(SCENE);
    session.set("viewports.main.camera.height", "200").main();
    let counted = session.frame().rows[0].samples;
    let rays = session.debug_picture("main").unwrap().rays;
    assert_eq!(Some(rays.iter().map(|ray| u64::from(ray.samples)).sum()), counted);
    let origins = |session: &mut Session| -> HashSet<_> {
        session.main();
        let rays = session.debug_picture("main").unwrap().rays;
        rays.iter().filter_map(|ray| ray.origin).map(|origin| (origin.level as u32, origin.brick)).collect()
    };
    assert_eq!(origins(&mut session), [(0, 0)].into());
    let reduced = origins(session.set("device.max_edge", "48"));
    assert_eq!(reduced, [(1, 0)].into());
    session.set("device.max_edge", "2048").set("viewports.main.size", "[256, 256]");
    assert!(origins(session.set("viewports.main.type", "bricked")).len() > 1);
}

#[test]
fn missing_values_and_pixels_that_are_not_finite_are_told_apart() {
    let bench = Bench::new();
    bench.volume("v.npy", [32; 3], |at| if at.x < 12 && at.y == 9 { f32::NAN } else { at.z as f32 });
    let mut session = bench.open_with(SCENE, flat_plugin(&bench, [0; 3]));
    session.set("viewports.main.params.skip", "false").main();
    let flags = |session: &mut Session| {
        let rays = session.debug_picture("main").unwrap().rays;
        [rays[0], rays[15]].map(|ray| (ray.met_missing, ray.not_finite))
    };
    assert_eq!(flags(&mut session), [(true, false), (false, false)]);
    let infinite =
        "#import voxbench::frame::frame\nfn tint() -> vec4f { return vec4f(frame.step * 3e38 * 3e38); }";
    bench.write("plugins/flat/tint.wgsl", infinite);
    session.reload_plugins();
    session.set("viewports.main.params", "{}").set("viewports.main.type", "flat").main();
    assert_eq!(flags(&mut session), [(false, true); 2]);
}

#[test]
fn a_ray_that_cannot_be_inspected_is_refused_with_the_reason() {
    let (_bench, mut session) = open_slab();
    let refusal =
        |session: &mut Session, name, pixel| session.inspect_ray(name, pixel).unwrap_err().to_string();
    assert!(refusal(&mut session, "main", MIDDLE).contains("no shader has drawn"));
    session.main();
    assert!(refusal(&mut session, "mian", MIDDLE).contains("no viewport `mian`"));
    assert!(refusal(&mut session, "main", UVec2::new(16, 0)).contains("outside"));
    assert!(refusal(session.set("viewports.main.type", "mip"), "main", MIDDLE).contains("has changed"));
}

#[test]
fn a_click_shows_its_ray_and_a_debug_view_says_what_it_is() {
    let bench = Bench::new();
    let mut user = User::opens(&scene(&bench, ""), Options::default());
    assert!(user.clicks("Ray").sees("Click a pixel"));
    assert!(user.clicks("Viewport main").sees("spans skipped"));
    let first = user.0.state().snapshot().findings.ray.clone();
    assert!(user.drags("main").0.state().snapshot().findings.ray != first, "it follows the camera");
    assert!(user.chooses("Show", "skipped share").sees("Debug view: skipped share") && user.sees("100 %"));
    assert!(user.chooses("Show", "NaN").sees("0 rays met a missing value"));
    assert!(!user.chooses("Show", "picture").sees("Debug view"));
}
