//! What is drawn, against surfaces that are solved by hand.

use voxbench::glam::{DVec2, DVec3, UVec3};
use voxbench::session::Session;

use crate::support::{Bench, Drive, max_difference};
use crate::{EDGE, from_above, heights, open, rays, scene};

const FIELDS: &str = "viewports.main.params.fields";
const CELL: f64 = 0.25;
/// Pixels are 1 wide, with their middles at halves.
const VIEW: f64 = EDGE as f64;

fn root(square: f64) -> Option<f64> {
    (square > 0.0).then(|| square.sqrt())
}

/// Both strategies must draw a surface of this height. Next to its outline or a cliff, a bake may be off sideways.
fn assert_surface(session: &mut Session, what: &str, expected: impl Fn(DVec2) -> Option<f64>) {
    for (strategy, sideways, tolerance) in [("analytic", 0.02, 0.02), ("baked", CELL / 2.0, CELL / 2.0)] {
        let found = heights(session.set("viewports.main.strategy", strategy));
        assert!(found.iter().any(|(_, height)| height.is_some()), "{what}");
        for (point, height) in found {
            let near = [DVec2::ZERO, DVec2::X, DVec2::Y, -DVec2::X, -DVec2::Y]
                .map(|aside| expected(point + sideways * aside));
            let is_between = |height: f64| {
                near.iter().any(|near| near.is_none_or(|near| near <= height + tolerance))
                    && near.iter().flatten().any(|near| *near >= height - tolerance)
            };
            assert!(
                height.map_or(near.contains(&None), is_between),
                "{what}, {strategy}: {height:?} at {point}, not {near:?}"
            );
        }
    }
}

fn with_fields(fields: &str) -> Session {
    open(&from_above(0.0, VIEW), &format!("cell: {CELL}, lod_exponent: 0, atlas: 32, fields: {fields}"))
}

#[test]
fn each_shape_and_operation_has_its_surface() {
    type Height = fn(DVec2) -> Option<f64>;
    let cases: [(&str, Height); 14] = [
        ("sphere: {radius: 9}, at: [2, -1, 3]", |p| {
            Some(3.0 + root(81.0 - p.distance_squared(DVec2::new(2.0, -1.0)))?)
        }),
        ("sphere: {radius: 3}, scale: [4, 2, 1]", |p| {
            root(9.0 - (p / DVec2::new(4.0, 2.0)).length_squared())
        }),
        // About x first, and then z: the edges along x, y and z end up along y, z and x.
        ("box: {size: [20, 6, 12]}, rotate: [90, 0, 90]", |p| {
            (p.x.abs() < 6.0 && p.y.abs() < 10.0).then_some(3.0)
        }),
        ("cylinder: {radius: 5, height: 20}, rotate: [0, 90, 0]", |p| {
            root(25.0 - p.y * p.y).filter(|_| p.x.abs() < 10.0)
        }),
        ("torus: {radius: 9, tube: 2}, offset: 1", |p| root(9.0 - (p.length() - 9.0).powi(2))),
        ("plane: {normal: [1, 0, 2]}, clip: {min: [-8, -8, -9], max: [8, 8, 9]}", |p| {
            (p.abs().max_element() < 8.0).then_some(-p.x / 2.0)
        }),
        (
            "extrusion: {height: 4, points: [[0, 0], [10, 0], [10, 4], [4, 4], [4, 8], [0, 8], [0, 0]]}, rotate: [0, 0, 90]",
            |p| {
                let [x, y] = [p.y, -p.x];
                (x > 0.0 && y > 0.0 && (x < 10.0 && y < 4.0 || x < 4.0 && y < 8.0)).then_some(2.0)
            },
        ),
        ("revolution: {points: [[0, -2], [10, -2], [10, 0], [0, 5]]}, at: [0.5, 0.5, 0]", |p| {
            Some(5.0 - (p - 0.5).length() / 2.0).filter(|height| *height > 0.0)
        }),
        ("wgsl: '(p.z - sin(p.x / 2.0)) / 1.2', clip: {min: [-8, -8, -3], max: [8, 8, 3]}", |p| {
            (p.abs().max_element() < 8.0).then_some((p.x / 2.0).sin())
        }),
        ("union: [{sphere: {radius: 6}}, {box: {size: [20, 4, 2]}}]", |p| {
            let bar = (p.x.abs() < 10.0 && p.y.abs() < 2.0).then_some(1.0);
            root(36.0 - p.length_squared()).into_iter().chain(bar).reduce(f64::max)
        }),
        ("difference: [{box: {size: [20, 20, 12]}}, {sphere: {radius: 5}, at: [0, 0, 6]}]", |p| {
            (p.abs().max_element() < 10.0).then(|| 6.0 - root(25.0 - p.length_squared()).unwrap_or(0.0))
        }),
        // Where both distances are equal, a blend moves the surface by a quarter of its width.
        ("blend: 4, scale: 2, union: [{sphere: {radius: 4}}, {sphere: {radius: 4}}]", |p| {
            root(100.0 - p.length_squared())
        }),
        ("blend: 4, intersection: [{sphere: {radius: 9}}, {sphere: {radius: 9}}]", |p| {
            root(64.0 - p.length_squared())
        }),
        ("blend: 4, difference: [{sphere: {radius: 9}}, {wgsl: '9.0 - length(p)'}]", |p| {
            root(64.0 - p.length_squared())
        }),
    ];
    let mut session = with_fields("{it: {sphere: {radius: 1}}}");
    for (field, height) in cases {
        assert_surface(session.set(FIELDS, &format!("{{it: {{{field}}}}}")), field, height);
    }
}

#[test]
fn a_subtractive_field_cuts_every_solid_until_it_is_hidden() {
    let mut session = with_fields(
        "{bore: {cylinder: {radius: 5, height: 8}, at: [0, 0, 3], subtract: true, color: [0, 0, 1]},
          left: {box: {size: [10, 20, 8]}, at: [-5, 0, 0]}, right: {box: {size: [10, 20, 6]}, at: [5, 0, 0]}}",
    );
    let whole = |p: DVec2| (p.abs().max_element() < 10.0).then_some(if p.x < 0.0 { 4.0 } else { 3.0 });
    assert_surface(&mut session, "cut", |p| if p.length() < 5.0 { Some(-1.0) } else { whole(p) });
    let [red, _, blue, _] = session.main().pixels[EDGE * EDGE / 2 + EDGE / 2 + 1];
    assert!(blue > red + 0.3, "the cut has the cutter's colour");
    assert_surface(session.set(&format!("{FIELDS}.bore.visible"), "false"), "hidden", whole);

    let legend = session.status().viewports["main"].legend.clone().unwrap();
    let listed: Vec<_> = legend.entries.iter().map(|entry| (entry.key.as_str(), entry.visible)).collect();
    assert_eq!(
        listed,
        [("params.fields.bore", false), ("params.fields.left", true), ("params.fields.right", true)]
    );
}

#[test]
fn sixty_four_fields_are_all_drawn() {
    let field = |n: i32| {
        format!("f{n}: {{sphere: {{radius: 1.8}}, at: [{}, {}, {n}]}}", n % 8 * 4 - 14, n / 8 * 4 - 14)
    };
    let mut session = with_fields(&format!("{{{}}}", (0..64).map(field).collect::<Vec<_>>().join(", ")));
    assert_surface(&mut session, "64 balls", |p| {
        let place = ((p + 16.0) / 4.0).floor();
        Some(place.x + 8.0 * place.y + root(1.8 * 1.8 - p.distance_squared(place * 4.0 - 14.0))?)
    });
}

#[test]
fn a_sampled_volume_is_a_field_that_follows_its_voxels() {
    let bench = Bench::new();
    // The height above a slope, in steps of 100 from 5000.
    bench.volume("ramp.npy", [12, 10, 8], |voxel| (5000 + 200 * voxel.z - 25 * voxel.x) as u16);
    let params = "cell: 0.25, lod_exponent: 0, atlas: 16,
      fields: {it: {volume: {name: ramp, level: 5400, slope: 110}, at: [-5.5, -4.5, 0]}}";
    let volumes = "volumes: {ramp: {path: ramp.npy, spacing: [1, 1, 2]}}\n";
    let mut session = bench.open(&(scene(&from_above(0.0, VIEW), params) + volumes));
    let ramp =
        |p: DVec2| (p.x.abs() < 6.0 && p.y.abs() < 5.0).then(|| 4.0 + (p.x + 5.5).clamp(0.0, 11.0) / 4.0);
    assert_surface(&mut session, "ramp", ramp);

    let (origin, size) = (UVec3::ZERO, UVec3::new(12, 10, 8));
    let paint = voxbench::scene::Paint { volume: "ramp".into(), origin, size, value: 0.0 };
    session.apply(&voxbench::scene::Command::Paint(paint)).unwrap();
    assert_surface(&mut session, "filled", |p| ramp(p).map(|_| 15.0));
}

#[test]
fn noise_stays_within_its_height_and_follows_its_seed() {
    let mut session =
        with_fields("{it: {noise: {size: 4, octaves: 2, height: 2, on: {box: {size: [40, 40, 4]}}}}}");
    let mut surface = |key: &str, value| -> Vec<f64> {
        heights(session.set(key, value)).into_iter().map(|(_, height)| height.unwrap()).collect()
    };
    let [analytic, baked] =
        ["analytic", "baked"].map(|strategy| surface("viewports.main.strategy", strategy));
    assert!(analytic.iter().all(|height| (0.0..4.0).contains(height)));
    assert!(analytic.iter().any(|&height| height < 1.2) && analytic.iter().any(|&height| height > 2.8));
    assert!(analytic.iter().zip(&baked).all(|(a, b)| (a - b).abs() < CELL / 2.0));
    assert_ne!(surface(&format!("{FIELDS}.it.noise.seed"), "1"), baked);
}

#[test]
fn a_baked_sphere_is_within_half_a_cell_of_the_true_one_and_lit_by_its_normals() {
    let params = "cell: 2, lod_exponent: 0, atlas: 8, ambient: 0, diffuse: 1, specular: 0,
      fields: {ball: {sphere: {radius: 50}, color: [1, 1, 1]}}";
    let mut session = open("{position: [130, -170, 90], target: [0, 0, 0], fov: 28}", params);
    for (strategy, tolerance) in [("baked", 1.0), ("analytic", 0.05)] {
        let picture = session.set("viewports.main.strategy", strategy).main();
        let (depths, mut hits) = (session.depth("main").unwrap(), 0);
        for (index, (origin, direction)) in rays(&session).into_iter().enumerate() {
            let (closest, passes_at) = (-origin.dot(direction), origin.cross(direction).length());
            if passes_at < 49.9 {
                let depth = closest - (2500.0 - passes_at * passes_at).sqrt();
                assert!(
                    (f64::from(depths[index]) - depth).abs() < tolerance,
                    "{strategy}: {} for {depth}",
                    depths[index]
                );
                let facing = -(origin + depth * direction).dot(direction) / 50.0;
                assert!(
                    (f64::from(picture.pixels[index][0]) - facing).abs() < 0.04,
                    "{strategy}: pixel {index}"
                );
                hits += 1;
            }
            assert!(passes_at < 50.1 || depths[index] == 0.0);
        }
        assert!(hits > 500);
    }
}

#[test]
fn occlusion_darkens_the_floor_beside_a_wall_and_not_in_the_open() {
    let mut session = with_fields("{floor: {box: {size: [32, 32, 2]}}, wall: {box: {size: [4, 32, 20]}}}");
    let [with, without] =
        ["1", "0"].map(|strength| session.set("viewports.main.params.occlusion", strength).main());
    let share = |column: usize| with.pixels[EDGE * 16 + column][0] / without.pixels[EDGE * 16 + column][0];
    assert!(share(18) < 0.75 && share(26) > 0.99, "{} beside it, {} in the open", share(18), share(26));
}

#[test]
fn a_clip_shows_the_cut_face_and_a_camera_inside_the_far_wall() {
    let mut session = with_fields("{it: {sphere: {radius: 10}}}");
    session.set("viewports.main.clip", "{box: {min: [-12, -12, -12], max: [12, 12, 6]}}");
    assert_surface(&mut session, "clipped", |p| {
        Some(root(100.0 - p.length_squared())?.min(6.0)).filter(|_| p.length() < 10.0)
    });
    let plane = |p: DVec2| (p.abs().max_element() < 12.0).then_some(2.0);
    assert_surface(session.set(FIELDS, "{it: {plane: {normal: [0, 0, 1]}, at: [0, 0, 2]}}"), "plane", plane);

    let mut session = open(
        "{position: [0, 0, 0], target: [1, 1, 1], fov: 90}",
        "atlas: 16, fields: {it: {sphere: {radius: 10}}}",
    );
    session.main();
    assert!(session.depth("main").unwrap().iter().all(|depth| (depth - 10.0).abs() < 0.05));
}

#[test]
fn tiny_and_distant_scenes_draw_alike() {
    let picture = |scale: f64, at: DVec3| {
        let camera = format!("{{position: {}, target: {at}}}", at + scale * DVec3::new(3.0, -4.0, 2.0));
        open(
            &camera,
            &format!(
                "atlas: 4, fields: {{it: {{torus: {{radius: 1, tube: 0.3}}, scale: {scale}, at: {at}}}}}"
            ),
        )
        .main()
    };
    let plain = picture(1.0, DVec3::ZERO);
    assert!(max_difference(&plain, &picture(1e-7, DVec3::ZERO)) < 0.02);
    assert!(max_difference(&plain, &picture(1.0, DVec3::splat(1e7))) < 0.02);
}
