//! What is baked, and when.

use std::path::Path;

use voxbench::plugin::Locations;
use voxbench::scene::Command;
use voxbench::session::{Draw, Options, Session};
use voxbench::strategy::State;

use crate::support::{Bench, Drive, max_difference};
use crate::{EDGE, from_above, heights, open, row, scene};

const CAMERA: &str = "viewports.main.camera";
const FIELDS: &str = "viewports.main.params.fields";

/// Samples along an edge of a whole field: its margins, a cell more at each end, and a repeated layer between bricks.
fn texels_along(size: f64, cell: f64) -> u64 {
    let cells = (1.02 * size / cell).ceil() as u64 + 2;
    cells + cells.div_ceil(15)
}

/// What a new camera causes to be baked. That leaves the backstops aside.
fn baked_for(session: &mut Session, camera: &str) -> u64 {
    row(session.set("viewports.main.params.debounce", "0").set(CAMERA, camera)).dispatched_texels
}

fn opaque(session: &mut Session) -> Vec<bool> {
    session.picture("main").unwrap().pixels.iter().map(|pixel| pixel[3] == 1.0).collect()
}

#[test]
fn cells_grow_by_the_root_of_the_zoom_out_up_to_the_cap_for_both_cameras() {
    // At a height of 256, two pixels are one cell of 2.
    let perspective =
        |height: f64| format!("{{position: [0, 0, {}], target: [0, 0, 0], fov: 90}}", height / 2.0);
    for camera in [&(|height| from_above(0.0, height)) as &dyn Fn(f64) -> String, &perspective] {
        let params = "cell: 2, atlas: 8, fields: {it: {box: {size: [70, 70, 70]}}}";
        for (zoom_out, cell) in [(1.0, 2.0), (2.0, 2.828), (4.0, 4.0), (16.0, 8.0), (64.0, 8.0)] {
            let mut session = open(&from_above(1e4, 1.0), params);
            row(session.set("viewports.main.size", "[256, 256]"));
            let texels = baked_for(&mut session, &camera(256.0 * zoom_out));
            assert_eq!(texels, texels_along(70.0, cell).pow(3), "{}", camera(256.0 * zoom_out));
        }
    }
}

#[test]
fn a_narrow_view_of_a_large_sphere_bakes_a_three_hundredth() {
    let params = "cell: 2, lod_exponent: 0, bake_limit: 100, fields: {it: {sphere: {radius: 250}}}";
    let mut session = open(&from_above(1e4, 20.0), params);
    row(&mut session);
    let narrow = baked_for(&mut session, &from_above(0.0, 20.0));
    for (point, height) in heights(&mut session) {
        assert!((height.unwrap() - (62500.0 - point.length_squared()).sqrt()).abs() < 0.02);
    }
    let whole = baked_for(&mut session, &from_above(0.0, 600.0));
    assert_eq!(whole, texels_along(500.0, 2.0).pow(3));
    assert!(narrow > 250 * 100 && whole > 300 * narrow, "{narrow} of {whole}");
}

#[test]
fn editing_one_of_eight_fields_bakes_one_and_a_removed_one_leaves_no_ghost() {
    let field = |n: i32| {
        format!("f{n}: {{torus: {{radius: 3, tube: 1.{n}1}}, at: [{}, {}, 0]}}", n % 4 * 10 - 15, n / 4 * 10)
    };
    let with = |numbers: &[i32]| {
        let fields: Vec<_> = numbers.iter().map(|&n| field(n)).collect();
        open(
            &from_above(0.0, 48.0),
            &format!("cell: 0.25, lod_exponent: 0, atlas: 32, fields: {{{}}}", fields.join(", ")),
        )
    };
    let mut session = with(&[0, 1, 2, 3, 4, 5, 6, 7]);
    let all = row(&mut session);
    assert!(all.fill_ms > 0.0 && all.gpu_ms > all.fill_ms && all.uploaded_bytes == 0);
    assert_eq!(row(&mut session).dispatched_texels, 0);

    let edited = row(session.set(&format!("{FIELDS}.f5.torus.tube"), "2"));
    let backstop = 48_u64.pow(3);
    assert_eq!(
        edited.dispatched_texels,
        texels_along(10.0, 0.25).pow(2) * texels_along(4.0, 0.25) + backstop
    );
    assert!(edited.dispatched_texels < all.dispatched_texels / 6);

    for (key, value) in [
        ("f1.color", "[0, 1, 0]"),
        ("f1.color", "null"),
        ("f2.visible", "false"),
        ("f2.visible", "true"),
        ("f5", "null"),
    ] {
        assert_eq!(row(session.set(&format!("{FIELDS}.{key}"), value)).dispatched_texels, 0, "{key}");
    }
    let drawn = session.picture("main").unwrap();
    assert!(max_difference(&drawn, &with(&[0, 1, 2, 3, 4, 6, 7]).main()) < 1e-3);
}

#[test]
fn a_pan_bakes_nothing_until_the_camera_rests_and_shows_no_hole() {
    // The wall is far thinner than a cell of the backstop.
    let params = "cell: 0.25, lod_exponent: 0, atlas: 16, debounce: 3, bake_limit: 0.05,
      fields: {dome: {difference: [{sphere: {radius: 50}}, {sphere: {radius: 49.5}}]}}";
    let mut session = open(&from_above(-20.0, 8.0), params);
    assert_eq!(row(&mut session).quality, Some(State::Lossless));
    for step in 1..=5 {
        let moving = row(session.set(CAMERA, &from_above(f64::from(6 * step - 20), 8.0)));
        assert_eq!((moving.dispatched_texels, moving.quality), (0, Some(State::Loading)));
        assert!(
            session.depth("main").unwrap().iter().all(|depth| (945.0..960.0).contains(depth)),
            "the near wall is whole"
        );
    }
    assert_eq!([(); 2].map(|()| row(&mut session).dispatched_texels), [0; 2]);
    let mut frames = 0;
    loop {
        let resting = row(&mut session);
        assert!((1..=50_000).contains(&resting.dispatched_texels));
        assert_eq!(opaque(&mut session), [true; EDGE * EDGE]);
        frames += 1;
        if resting.quality != Some(State::Loading) {
            break;
        }
    }
    assert!(frames > 5);
    let rested = session.picture("main").unwrap();
    assert_eq!(max_difference(&rested, &open(&from_above(10.0, 8.0), params).main()), 0.0);

    // The final picture waits for nothing.
    session.set(CAMERA, &from_above(-5.0, 8.0));
    let frame = session.draw(Draw::Final("main")).unwrap();
    assert_eq!(frame.rows[0].quality, Some(State::Lossless));
}

#[test]
fn an_orbit_about_a_field_in_full_view_bakes_nothing() {
    let mut session = open("{}", "atlas: 8, debounce: 0, fields: {it: {sphere: {radius: 3}, at: [1, 2, 3]}}");
    session.apply(&Command::Zoom(0.5)).unwrap();
    row(&mut session);
    for _ in 0..5 {
        session.apply(&Command::Orbit(17.0)).unwrap();
        assert_eq!(row(&mut session).dispatched_texels, 0);
    }
}

#[test]
fn a_falling_budget_coarsens_the_cells_and_then_leaves_the_analytic_strategy() {
    let params = "cell: 0.25, lod_exponent: 0, fields: {a: {sphere: {radius: 10}}, b: {sphere: {radius: 5}, at: [9, 0, 0]}}";
    let mut session = open(&from_above(0.0, 32.0), params);
    let cases = [
        ("8 MiB", "baked", State::Lossless),
        ("1 MiB", "baked", State::Reduced),
        ("64 KiB", "baked", State::Reduced),
        ("63 KiB", "analytic", State::Lossless),
    ];
    for (budget, strategy, state) in cases {
        let drawn = row(session.set("device.budget", budget));
        assert_eq!((drawn.strategy.as_str(), drawn.quality), (strategy, Some(state)), "{budget}");
        assert_eq!(drawn.quality_causes.contains("to fit the atlas"), state == State::Reduced);
        assert!(drawn.resident_bytes <= drawn.budget_bytes && drawn.samples > Some(0));
        let top = heights(&mut session)[EDGE * EDGE / 2 + EDGE / 2].1.unwrap();
        assert!((top - 10.0).abs() < 0.5, "{top} in {budget}");
    }
}

#[test]
fn after_any_history_in_a_full_atlas_the_picture_at_rest_is_that_of_a_new_session() {
    let params = "cell: 0.4, atlas: 1, debounce: 1, bake_limit: 0.02, fields: {a: {sphere: {radius: 9}},
      b: {sphere: {radius: 6}, at: [12, 0, 0]}, c: {sphere: {radius: 5}, at: [5, 0, 6], subtract: true}}";
    let (mut session, mut random) = (open(&from_above(0.0, 40.0), params), fastrand::Rng::with_seed(1));
    for _ in 0..4 {
        for _ in 0..12 {
            let name = ["a", "b", "c"][random.usize(..3)];
            match random.u8(..4) {
                0 => session.set(&format!("{FIELDS}.{name}.sphere.radius"), &random.u8(4..10).to_string()),
                1 => session.set(&format!("{FIELDS}.{name}.visible"), &(random.u8(..4) > 0).to_string()),
                2 => session.set(CAMERA, &from_above(random.i8(-8..16).into(), random.u8(8..50).into())),
                _ => &mut session,
            };
            row(&mut session);
        }
        assert!((0..100).any(|_| row(&mut session).quality != Some(State::Loading)));
        let fresh = Session::open(session.document(), Default::default()).unwrap().main();
        assert_eq!(max_difference(&session.picture("main").unwrap(), &fresh), 0.0);
    }
}

#[test]
fn a_saved_shader_bakes_again() {
    let bench = Bench::new();
    for folder in ["shaders", "plugins/sdf"] {
        for file in Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).read_dir().unwrap().flatten() {
            bench.write(
                &format!("{folder}/{}", file.file_name().display()),
                std::fs::read(file.path()).unwrap(),
            );
        }
    }
    let locations = Locations { source: Some(bench.path("")), ..Locations::default() };
    let yaml = scene(&from_above(0.5, 32.0), "atlas: 4, fields: {it: {sphere: {radius: 10}}}");
    let mut session = bench.open_with(&yaml, Options { locations, ..Options::default() });
    let top = |session: &mut Session| {
        heights(session).into_iter().filter_map(|(_, height)| height).fold(0.0, f64::max)
    };
    assert!((top(&mut session) - 10.0).abs() < 0.1);

    let shapes = std::fs::read_to_string(bench.path("plugins/sdf/shapes.wgsl")).unwrap();
    bench.write("plugins/sdf/shapes.wgsl", shapes.replace("length(p) - number(at)", "length(p) - 7.0"));
    session.reload_plugins();
    assert!((top(&mut session) - 7.0).abs() < 0.1);
}
