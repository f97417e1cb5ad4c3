//! The generated paths of a timeline. They need no GPU.

use voxbench::glam::{DVec3, dvec3};
use voxbench::plugin::Registry;
use voxbench::scene::{CameraSpec, Document, Timeline};
use voxbench::session::Setup;

use crate::program::slab;

/// The cameras of two viewports on each frame. They start 10 in front of the origin.
fn cameras(frames: u32, events: &str) -> Vec<[CameraSpec; 2]> {
    let viewport = "{camera: {position: [0, -10, 0], target: [0, 0, 0], up: [0, 0, 1], fov: 30}}";
    let scene = format!(
        "volumes: {{v: {{generate: clouds, dims: [4, 4, 4]}}}}\nviewports: {{a: {viewport}, b: {viewport}}}\n\
         timeline: {{frames: {frames}, events: [{events}]}}"
    );
    let document = Document::parse(&scene, "paths".as_ref()).unwrap();
    let registry = Registry::load(&Default::default()).unwrap();
    let mut setup = Setup::new(&document, &registry).unwrap();
    let frames = Timeline::read(&document).unwrap().commands().map(|commands| {
        commands.iter().for_each(|command| setup = setup.after(command, &registry).unwrap());
        [0, 1].map(|index| setup.scene.viewports[index].camera)
    });
    frames.collect()
}

#[track_caller]
fn assert_near(found: Option<DVec3>, expected: DVec3) {
    assert!(found.unwrap().abs_diff_eq(expected, 1e-9), "{found:?} and {expected}");
}

#[test]
fn a_flight_passes_through_the_target_evenly_or_by_smoothstep() {
    for (ease, path) in [(false, [-10.0, -5.0, 0.0, 5.0, 10.0]), (true, [-10.0, -6.875, 0.0, 6.875, 10.0])] {
        for ([camera, _], y) in
            cameras(5, &format!("{{until: 4, fly: 2, ease: {ease}}}")).into_iter().zip(path)
        {
            assert_near(camera.position, DVec3::Y * y);
            assert_near(camera.target, DVec3::Y * (y + 10.0));
        }
    }
}

#[test]
fn a_keyframe_is_reached_exactly_by_swinging_around_the_target() {
    let path = cameras(5, "{until: 4, camera: {position: [160, 0, 0], fov: 50}, viewport: a}");
    for (frame, [moved, still]) in path.iter().enumerate() {
        let (angle, distance) = ((22.5 * frame as f64).to_radians(), f64::from(10 << frame));
        assert_near(moved.position, dvec3(angle.sin(), -angle.cos(), 0.0) * distance);
        assert_near(moved.up, DVec3::Z);
        assert!((moved.fov.unwrap() - 30.0 - 5.0 * frame as f64).abs() < 1e-9);
        assert_eq!(*still, path[0][1]);
    }
    assert_eq!(path[4][0].position, Some(DVec3::X * 160.0));
}

#[test]
fn a_keyframe_without_a_position_looks_around_from_where_the_camera_stands() {
    let [camera, _] = cameras(2, "{until: 2, camera: {target: [8, 0, 2]}}")[1];
    assert_near(camera.position, dvec3(0.0, -10.0, 0.0));
    assert_near(camera.target, dvec3(4.0, 0.0, 1.0));
}

#[test]
fn paths_between_any_two_poses_have_no_jump() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut point = || DVec3::from([(); 3].map(|()| 20.0 * random.f64() - 10.0));
    let opposite = (dvec3(0.0, 10.0, 0.0), DVec3::NEG_Z);
    for (position, up) in std::iter::repeat_with(|| (point(), point())).take(12).chain([opposite]) {
        let path = cameras(21, &format!("{{until: 20, camera: {{position: {position}, up: {up}}}}}"));
        for pair in path.windows(2) {
            let [a, b] = [0, 1].map(|index| pair[index][0].position.unwrap());
            // Half a turn each of `up`, of azimuth and of elevation.
            assert!(a.angle_between(b).to_degrees() <= 3.0 * 180.0 / 20.0, "{a} to {b}");
        }
        assert_eq!(path[20][0].position, Some(position));
    }
}

#[test]
fn random_poses_cover_the_sphere_evenly_and_follow_their_seed() {
    let poses = |seed: u32, frames| {
        cameras(frames, &format!("{{until: 800, random: {{seed: {seed}, zoom: [1, 2]}}}}"))
    };
    let path = poses(1, 801);
    let mut bands = [[0; 4]; 3];
    for [camera, _] in &path[1..] {
        let position = camera.position.unwrap();
        assert!((5.0..=10.0).contains(&position.length()) && position.dot(camera.up.unwrap()).abs() < 1e-9);
        assert_near(camera.target, DVec3::ZERO);
        (0..3).for_each(|axis| bands[axis][(2.0 * position.normalize()[axis] + 2.0) as usize] += 1);
    }
    // Bands of equal height have equal areas. The limit is four standard deviations.
    assert!(bands.as_flattened().iter().all(|count| (151..=249).contains(count)), "{bands:?}");
    assert_eq!(poses(1, 3), path[..3]);
    assert_ne!(poses(2, 3), path[..3]);
}

#[test]
fn a_bad_path_is_refused_at_its_line_before_the_first_frame() {
    for (event, cause) in [
        (
            "camera: {position: [15.5, 15.5, 15.5]}",
            "events.0.camera.position: the camera stands on its target",
        ),
        ("camera: {fov: 20}, viewport: mian", "did you mean `main`?"),
        ("camera: {fov: 200}", "between 0 and 180"),
        ("camera: {fov: 20}, orbit: 5", "no other move"),
        ("random: {zoom: [2, 1]}", "[least, most]"),
        ("refine: true", "at once"),
    ] {
        let bench = slab(&format!("timeline:\n  events:\n    - {{until: 9, {event}}}\n"));
        bench.run("check scene.yaml").fails(2, &["scene.yaml:12", cause]);
    }
}
