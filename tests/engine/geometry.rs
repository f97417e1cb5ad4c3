//! Things are drawn where they are, and lit by their true normals.

use voxbench::glam::{UVec3, Vec3};

use crate::slab::*;
use crate::support::{Bench, Drive, max_difference};

const GLOW: &str = "{points: [{value: 0, opacity: 0}, {value: 1, opacity: 0.9}]}";
/// The picture's brightness is then the cosine between normal and ray.
const COSINE_LIGHT: &str = "ambient: 0, diffuse: 1, specular: 0";

#[test]
fn a_centred_voxel_gives_a_symmetric_picture() {
    let bench = Bench::new();
    let mut session = bench.volume("v.npy", [5; 3], |at| f32::from(at == UVec3::splat(2))).open(SCENE);
    session
        .set("viewports.main.camera", "{height: 5}")
        .set("viewports.main.transfer", GLOW)
        .set("viewports.main.params", "{}");
    for render_type in ["dvr", "mip"] {
        let picture = session.set("viewports.main.type", render_type).main();
        assert!(middle(&picture)[3] > 0.3);
        for (x, y) in (0..16).flat_map(|x| (0..16).map(move |y| (x, y))) {
            [(15 - x, y), (x, 15 - y), (y, x)]
                .into_iter()
                .for_each(|(u, v)| assert_near(picture.pixel(u, v)[3], picture.pixel(x, y)[3], 5e-3));
        }
    }
}

#[test]
fn slices_seen_edge_on_are_equally_wide_and_the_slice_view_agrees() {
    let bench = Bench::new();
    let mut session = bench.volume("v.npy", [3; 3], |at| at.z as f32).open(SCENE);
    let steps = [(0.5, "1, 0, 0"), (0.5, "0, 1, 0"), (1.5, "0, 1, 0"), (1.5, "0, 0, 1")];
    let points =
        steps.map(|(value, color)| format!("{{value: {value}, color: [{color}], opacity: 1}}")).join(", ");
    session.set("viewports.main.transfer", &format!("{{unit: 0.01, points: [{points}]}}"));
    session.set("viewports.main.size", "[1, 16]").set("viewports.main.camera", "{height: 4}");
    let column = |picture: voxbench::Picture| -> String {
        picture
            .pixels
            .iter()
            .map(|pixel| {
                pixel[..3]
                    .iter()
                    .position(|&channel| channel > 0.9)
                    .map_or('.', |channel| ['r', 'g', 'b'][channel])
            })
            .collect()
    };
    assert_eq!(column(session.main()), "..bbbbggggrrrr..");
    session.set("viewports.main.params", "{}").set("viewports.main.type", "slice");
    for params in ["{}", "{interpolate: false}", "{normal: y, offset: 1}"] {
        assert_eq!(
            column(session.set("viewports.main.params", params).main()),
            "..bbbbggggrrrr..",
            "{params}"
        );
    }
    assert_eq!(column(session.set("viewports.main.params.offset", "1.6").main()), ".".repeat(16));
}

#[test]
fn normals_are_right_under_unequal_spacing_from_any_view() {
    let normal = Vec3::new(1.0, 0.0, 1.0).normalize();
    let (floats, bytes) = (Bench::new(), Bench::new());
    floats.volume("v.npy", [32, 32, 8], |at| (4 * (at.x + 4 * at.z)) as f32);
    bytes.volume("v.npy", [32, 32, 8], |at| (4 * (at.x + 4 * at.z)) as u8);
    for bench in [floats, bytes] {
        let mut session = bench.open(SCENE);
        session
            .set("volumes.v.spacing", "[1, 1, 4]")
            .set("viewports.main.params", &format!("{{{COSINE_LIGHT}}}"));
        for strategy in ["full+gradients", "full"] {
            for view in [Vec3::X, Vec3::NEG_Z, Vec3::Y, normal, Vec3::new(-0.48, 0.6, -0.64)] {
                let camera =
                    format!("{{position: {}, height: 8}}", Vec3::new(15.5, 15.5, 14.0) - 99.0 * view);
                let [red, _, _, alpha] = middle(
                    &session
                        .set("viewports.main.strategy", strategy)
                        .set("viewports.main.camera", &camera)
                        .main(),
                );
                assert_near(red / alpha, normal.dot(view).abs(), 2e-3);
            }
        }
    }
}

#[test]
fn a_flat_region_keeps_its_colour_under_light() {
    let (_bench, mut session) = open_slab();
    let unlit = session.main();
    for strategy in ["full+gradients", "full"] {
        let lit = session
            .set("viewports.main.params.lighting", "true")
            .set("viewports.main.strategy", strategy)
            .main();
        assert!(max_difference(&unlit, &lit) < 1e-3, "{strategy}");
    }
}

#[test]
fn a_sphere_and_its_inverse_are_lit_alike() {
    let [sphere, inverse] = [1.0, -1.0].map(|sign: f32| {
        let bench = Bench::new();
        let mut session = bench
            .volume("v.npy", [32; 3], |at| sign * (at.as_vec3().distance(Vec3::splat(15.5)) - 6.0))
            .open(SCENE);
        let [below, above] = if sign > 0.0 { [0.8, 0.0] } else { [0.0, 0.8] };
        session.set(
            "viewports.main.transfer",
            &format!("{{points: [{{value: -1, opacity: {below}}}, {{value: 1, opacity: {above}}}]}}"),
        );
        session.set("viewports.main.params.lighting", "true").main()
    });
    assert!(middle(&sphere)[0] > sphere.pixel(3, 8)[0] + 0.2, "the rim is darker");
    assert!(max_difference(&sphere, &inverse) < 1e-3);
}

#[test]
fn a_volume_stored_upside_down_with_its_matrix_is_not_mirrored() {
    // Arms from (2, 2, 2): 1 along x to 7, 2 along y to 5, 3 along z to 4.
    let arm = |x: u8, y: u8, z: u8| match (x, y, z) {
        (3..=7, 2, 2) => 1_u8,
        (2, 3..=5, 2) => 2,
        (2, 2, 3..=4) => 3,
        _ => 0,
    };
    let bench = Bench::new();
    let pictures = [(1, 0), (-1, 7)].map(|(direction, origin): (i8, i8)| {
        let header = format!(
            "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 8 8 8\nspace: left-posterior-superior\n\
             space directions: (1,0,0) (0,1,0) (0,0,{direction})\nspace origin: (0,0,{origin})\nencoding: raw\n\n"
        );
        let voxels = (0..512_u16).map(|at| arm(at as u8 % 8, (at / 8) as u8 % 8, (origin + direction * (at / 64) as i8) as u8));
        bench.write("v.nrrd", header.bytes().chain(voxels).collect::<Vec<_>>());
        let mut session = bench.open(&SCENE.replace("v.npy", "v.nrrd"));
        session.set("viewports.main.type", "mip").set("viewports.main.size", "[8, 8]").set("viewports.main.params.step", "1");
        session.set("viewports.main.transfer", "{points: [{value: 0, opacity: 0}, {value: 4, opacity: 0.8}]}");
        let front = session.set("viewports.main.camera", "{position: [3.5, -50, 3.5], height: 8}").main();
        (front, session.set("viewports.main.camera", "{position: [3.5, 3.5, 50], up: [0, 1, 0], height: 8}").main())
    });
    for (front, top) in &pictures {
        // From the front x runs right and z up; from the top, x right and y up.
        [
            (front.pixel(7, 5), 1.0),
            (front.pixel(2, 3), 3.0),
            (top.pixel(2, 2), 2.0),
            (top.pixel(7, 5), 1.0),
            (front.pixel(2, 7), 0.0),
        ]
        .into_iter()
        .for_each(|(pixel, label)| assert_near(pixel[3], 0.2 * label, 1e-3));
    }
    assert!(max_difference(&pictures[0].0, &pictures[1].0) < 1e-3);
}

#[test]
fn an_isosurface_hit_is_refined_far_below_the_step_from_either_side() {
    let bench = Bench::new();
    let mut session =
        bench.volume("v.npy", [32; 3], |at| at.as_vec3().distance(Vec3::splat(15.5))).open(SCENE);
    session.set("viewports.main.type", "isosurface");
    let picture = session
        .set("viewports.main.params", &format!("{{iso: 13, step: 3, color: [1, 1, 1], {COSINE_LIGHT}}}"))
        .main();
    let from_outside = session.depth("main").unwrap();
    session.set("viewports.main.camera", "{position: [15.5, 15.5, 15.5], target: [0, 3, 9], fov: 90}").main();
    for (at, from_inside) in session.depth("main").unwrap().into_iter().enumerate() {
        let [x, z] = [at % 16, at / 16].map(|index| index as f32 - 7.5);
        let half_chord = (169.0 - x * x - z * z).sqrt();
        assert_near(from_outside[at], 115.5 - half_chord, 0.05);
        assert_near(picture.pixels[at][0], half_chord / 13.0, 0.01);
        assert_near(from_inside, 13.0, 0.03);
    }
}
