//! Pixels, against what optics and geometry say.

use std::collections::BTreeMap;

use voxbench::glam::{DVec3, UVec3};
use voxbench::scene::Command;

use crate::fixtures::{PRIMARIES, along_z, assert_near};
use crate::support::{Bench, Drive, max_difference};

const TYPES: [&str; 2] = ["labels", "labels-mobile"];

#[test]
fn slabs_gather_their_opacity_per_smallest_spacing_at_any_step_and_with_16_bit_numbers() {
    let bench = Bench::new();
    bench.volume("map.npy", [4, 4, 12], |at| [0, 65_535, 300_u16][at.z as usize / 4]);
    let labels = "{65535: {color: [1, 0, 0], opacity: 0.1}, 300: {color: [0, 0, 1], opacity: 0.3}}";
    let mut session = along_z(&bench, 4, 4, labels);
    for (render_type, step, depth) in [("labels", 0.5, 1), ("labels", 0.1, 3), ("labels-mobile", 2.0, 1)] {
        session.set("viewports.main.type", render_type).set("viewports.main.params.step", &step.to_string());
        let picture = session.set("volumes.map.spacing", &format!("[1, 1, {depth}]")).main();
        let [front, back] = [0.9_f32, 0.7].map(|clear| 1.0 - clear.powi(4 * depth));
        assert_near(picture.pixels[5], [front, 0.0, (1.0 - front) * back, front + (1.0 - front) * back]);
    }
}

#[test]
fn neighbours_1_and_3_show_nothing_of_label_2() {
    let bench = Bench::new();
    bench.volume("map.npy", [2, 1, 1], |at| [1, 3_u8][at.x as usize]);
    let mut session = along_z(&bench, 2, 32, PRIMARIES);
    session.set("viewports.main.camera", "{position: [2, -4, 3]}").set("viewports.main.params.step", "0.05");
    for render_type in TYPES {
        let pixels = session.set("viewports.main.type", render_type).main().pixels;
        let most = |channel: usize| pixels.iter().map(|pixel| pixel[channel]).fold(0.0, f32::max);
        assert!(most(0) > 0.4 && most(1) == 0.0 && most(2) > 0.4, "{render_type}");
    }
}

#[test]
fn a_reduced_grid_keeps_a_sparse_label_and_invents_none() {
    let labels = PRIMARIES.replacen('{', "{7: {color: [1, 1, 1], opacity: 0.5}, ", 1);
    let sparse = |at: UVec3| if at == UVec3::ONE { 7 } else { 0_u8 };
    let tied = |at: UVec3| if at.z == 0 { 1 } else { 3_u8 };
    // The tie goes to the label that reaches its count first.
    for (voxel, [red, green, blue]) in [(sparse as fn(_) -> _, [0.75; 3]), (tied, [0.75, 0.0, 0.0])] {
        let bench = Bench::new();
        let mut session = along_z(bench.volume("map.npy", [2; 3], voxel), 2, 2, &labels);
        let picture = session.set("device.max_edge", "1").main();
        assert_eq!(session.status().viewports["main"].strategy.as_deref(), Some("reduced-2x2x2"));
        picture.pixels.iter().for_each(|&pixel| assert_near(pixel, [red, green, blue, 0.75]));
    }
}

#[test]
fn each_point_has_the_label_of_greatest_trilinear_weight() {
    let (bench, mut random) = (Bench::new(), fastrand::Rng::with_seed(3));
    let map: Vec<u8> = (0..72).map(|_| random.u8(1..=3)).collect();
    let label = |at: UVec3| map[at.dot(UVec3::new(1, 6, 36)) as usize];
    let mut session = along_z(bench.volume("map.npy", [6, 6, 2], label), 6, 42, PRIMARIES);
    // One sample per ray, at z = 0.3.
    let planes = "[{point: [0, 0, 0.2], normal: [0, 0, 1]}, {point: [0, 0, 0.4], normal: [0, 0, -1]}]";
    let pixels = session.set("viewports.main.clip.planes", planes).main().pixels;
    let mut decided = 0;
    for (index, pixel) in pixels.iter().enumerate() {
        let [x, y] = [index % 42, index / 42].map(|place| ((place as f64 + 0.5) / 7.0 - 0.5).clamp(0.0, 5.0));
        let mut weights = [0.0; 3];
        for at in (0..72).map(|n| UVec3::new(n % 6, n / 6 % 6, n / 36)) {
            let tent = (1.0 - (at.as_dvec3() - DVec3::new(x, y, 0.3)).abs()).max(DVec3::ZERO);
            weights[usize::from(label(at)) - 1] += tent.element_product();
        }
        let shown = (0..3).find(|&channel| pixel[channel] > 0.0).unwrap();
        assert!(weights.iter().all(|weight| weights[shown] > weight - 1e-4), "{pixel:?} for {weights:?}");
        decided += usize::from(weights.iter().all(|&weight| weight > 0.0));
    }
    assert!(decided > 500, "only {decided} points lie between three labels");
}

#[test]
fn every_voxel_keeps_its_label_where_many_meet() {
    let bench = Bench::new();
    bench.volume("map.npy", [4, 4, 1], |at| (1 + at.x + 4 * at.y) as u8);
    let labels: BTreeMap<_, _> = (1..=16)
        .map(|n| (n, serde_json::json!({"color": [f64::from(n) / 16.0, 0, 0], "opacity": 1})))
        .collect();
    let picture = along_z(&bench, 4, 12, &serde_json::json!(labels).to_string()).main();
    for (index, pixel) in picture.pixels.iter().enumerate() {
        assert_near(*pixel, [(1 + index % 12 / 3 + 4 * (index / 36)) as f32 / 16.0, 0.0, 0.0, 1.0]);
    }
}

#[test]
fn a_ball_is_lit_as_a_sphere_whatever_surrounds_it() {
    for outside in [0, 1, 3_u8] {
        let bench = Bench::new();
        bench.volume(
            "map.npy",
            [40; 3],
            |at| if (at.as_dvec3() - 19.5).length() < 16.0 { 2 } else { outside },
        );
        let mut session = along_z(&bench, 40, 80, "{2: {color: [1, 1, 1], opacity: 1}}");
        for (key, value) in
            [("lighting", "true"), ("ambient", "0"), ("diffuse", "1"), ("specular", "0"), ("solo", "[2]")]
        {
            session.set(&format!("viewports.main.params.{key}"), value);
        }
        let pixels = session.main().pixels;
        let errors = pixels.iter().enumerate().filter_map(|(index, pixel)| {
            let sine = ((index % 80) as f32 - 39.5).hypot((index / 80) as f32 - 39.5) / 32.0;
            (sine < 0.9).then(|| (pixel[0] - (1.0 - sine * sine).sqrt()).abs())
        });
        let errors: Vec<_> = errors.collect();
        let mean = errors.iter().sum::<f32>() / errors.len() as f32;
        assert!(mean < 0.03 && errors.iter().all(|&error| error < 0.15), "{mean} in {outside}");
    }
}

#[test]
fn scaling_the_object_keeps_its_look() {
    let mut session = Bench::new().open(
        "volumes: {head: {generate: phantom-labels, dims: [30, 32, 28], spacing: [1, 1, 2]}}
viewports: {main: {type: labels, size: [32, 32]}}",
    );
    let before = session.main();
    assert!(before.pixels.iter().any(|pixel| pixel[3] > 0.9));
    assert!(max_difference(&before, &session.set("volumes.head.spacing", "[64, 64, 128]").main()) < 1e-4);
}

#[test]
fn a_weight_multiplies_the_opacity() {
    let bench = Bench::new();
    bench.volume("map.npy", [4; 3], |_| 1_u8).volume("weights.npy", [4; 3], |_| 0.4_f32);
    let mut session = along_z(&bench, 4, 4, PRIMARIES);
    let values = serde_json::json!({
        "volumes.weights": {"path": "weights.npy"},
        "viewports.main.layers": [{"volume": "weights", "params": {"content": "weights"}}, {"volume": "map"}],
    });
    session.apply(&Command::Set { values: serde_json::from_value(values).unwrap(), asked_by: None }).unwrap();
    let alpha = 1.0 - 0.8_f32.powi(4);
    for render_type in TYPES {
        assert_near(
            session.set("viewports.main.type", render_type).main().pixels[5],
            [alpha, 0.0, 0.0, alpha],
        );
    }
}

#[test]
fn labels_mix_with_an_anatomy_on_another_grid_in_either_order() {
    let bench = Bench::new();
    bench.volume("map.npy", [4; 3], |_| 1_u8).volume("scan.npy", [4, 4, 8], |_| -5.5_f32);
    let scan = "{volume: scan, transfer: {points: [{value: 0, color: [0, 0, 1], opacity: 0.1}]}}";
    for layers in [format!("[{scan}, {{volume: map}}]"), format!("[{{volume: map}}, {scan}]")] {
        // The scan reaches from -0.25 to 3.75 along z, and the labels from -0.5 to 3.5.
        let picture = (bench.open(&format!(
            "volumes: {{map: {{path: map.npy}}, scan: {{path: scan.npy, spacing: [1, 1, 0.5]}}}}
viewports:
  main:
    type: labels
    layers: {layers}
    size: [1, 1]
    camera: {{position: [1, 1, -9], target: [1, 1, 0], up: [0, 1, 0], height: 1}}
    params: {{lighting: false, labels: {{1: {{color: [1, 0, 0], opacity: 0.2}}}}}}"
        )))
        .main();
        let [red, blue] = [-(0.8_f32.ln()), -2.0 * 0.9_f32.ln()];
        let clear = [0.25 * red, 3.75 * (red + blue), 0.25 * blue].map(|depth| (-depth).exp());
        let mixed = clear[0] * (1.0 - clear[1]) / (red + blue);
        let behind = clear[0] * clear[1] * (1.0 - clear[2]);
        let expected =
            [1.0 - clear[0] + mixed * red, 0.0, mixed * blue + behind, 1.0 - clear.iter().product::<f32>()];
        assert_near(picture.pixels[0], expected);
    }
}

#[test]
fn a_continuous_volume_is_drawn_as_dvr_draws_it() {
    let mut session = Bench::new()
        .open("volumes: {sky: {generate: clouds, dims: [24, 24, 24]}}\nviewports: {main: {size: [24, 24]}}");
    let expected = session.main();
    assert!(max_difference(&expected, &session.set("viewports.main.type", "labels").main()) < 1e-5);
}

#[test]
fn a_profile_selects_the_mobile_type_which_takes_fewer_samples_and_bytes() {
    let mut session = Bench::new().open(
        "volumes: {head: {generate: phantom-labels, dims: [48, 48, 48]}}\nviewports: {main: {type: labels, size: [48, 48]}}",
    );
    let [desktop, mobile] = ["high", "low-tablet"].map(|profile| {
        let samples = session.set("device.profile", profile).frame().rows[0].samples.unwrap();
        let status = session.status();
        let bytes: u64 = status.sets.iter().filter(|set| set.claimed).map(|set| set.bytes).sum();
        (status.viewports["main"].plugin.name.clone(), samples, bytes)
    });
    assert_eq!([desktop.0, mobile.0], TYPES);
    assert!(mobile.1 < desktop.1, "{} samples against {}", mobile.1, desktop.1);
    // Numbers, cells and normals; then a word per block.
    assert_eq!(desktop.2, 48 * 48 * 48 * (2 + 8 + 4) + 12 * 12 * 12 * 4);
    assert_eq!(mobile.2, 48 * 48 * 48 + 24 * 24 * 24 * 4 + 6 * 6 * 6 * 4);
}
