//! The part of a box that a camera sees.

#[allow(dead_code, reason = "the type uses the rest")]
#[path = "../../plugins/sdf/bounds.rs"]
mod bounds;

use bounds::Bounds;
use voxbench::glam::{DVec2, DVec3, UVec2};
use voxbench::scene::{Camera, Projection};

#[test]
fn it_holds_every_point_of_the_box_on_any_ray() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut signed = || 2.0 * random.f64() - 1.0;
    let (whole, mut met, mut narrowed) = (Bounds::centered(DVec3::new(3.0, 2.0, 1.0)).moved(DVec3::X), 0, 0);
    for case in 0..200 {
        let [position, target] = [6.0, 3.0].map(|reach| reach * DVec3::new(signed(), signed(), signed()));
        let projection =
            [Projection::Perspective { fov: 20.0 }, Projection::Orthographic { height: 1.0 }][case % 2];
        let camera = Camera { position, target, up: DVec3::Z, projection };
        let seen = whole.seen_by(&camera, UVec2::new(200, 100));
        narrowed += usize::from(seen != Some(whole));
        for _ in 0..200 {
            let (origin, direction) = camera.ray(DVec2::new(signed(), signed() / 2.0));
            let point = origin + direction * 6.0 * (1.0 + signed());
            let holds = |bounds: Bounds| point.clamp(bounds.min, bounds.max) == point;
            met += usize::from(holds(whole));
            assert!(!holds(whole) || seen.is_some_and(holds), "{point} from {camera:?}");
        }
    }
    assert!(met > 1000 && narrowed > 150, "{met} points, {narrowed} narrowed");
}

#[test]
fn a_pyramid_is_as_wide_as_its_far_end_and_nothing_behind_the_camera_is_seen() {
    let projection = Projection::Perspective { fov: 90.0 };
    let camera = Camera { position: DVec3::Y * 6.0, target: DVec3::Y * 7.0, up: DVec3::Z, projection };
    let seen = Bounds::centered(DVec3::splat(10.0)).seen_by(&camera, UVec2::new(2, 1)).unwrap();
    assert!(
        seen.min.abs_diff_eq(DVec3::new(-8.0, 6.0, -4.0), 1e-9)
            && seen.max.abs_diff_eq(DVec3::new(8.0, 10.0, 4.0), 1e-9)
    );
    assert_eq!(Bounds::centered(DVec3::splat(5.0)).seen_by(&camera, UVec2::ONE), None);
}
