//! Every value reaches the picture, in physical units, on any device.

use voxbench::glam::UVec3;
use voxbench::gpu::GpuOptions;
use voxbench::session::Options;
use voxbench::strategy::State;

use crate::slab::*;
use crate::support::{Bench, Drive, max_difference};

fn devices() -> [Options; 2] {
    [false, true].map(|no_optional_features| Options {
        gpu: GpuOptions { no_optional_features, ..GpuOptions::default() },
        ..Options::default()
    })
}

/// Opaque over the slab's depth within `margin` of a value, and clear elsewhere.
fn band(value: f64, margin: f64) -> String {
    let (low, high) = (value - margin, value + margin);
    format!(
        "[{{value: {low}, opacity: 0}}, {{value: {low}, opacity: {ALPHA}}}, {{value: {high}, opacity: {ALPHA}}}, {{value: {high}, opacity: 0}}]"
    )
}

#[test]
fn floats_are_drawn_on_a_device_that_cannot_filter_them_and_the_fallback_is_named() {
    let bench = Bench::new();
    bench.volume("v.npy", [32; 3], |at| at.as_vec3().distance([9.0, 15.0, 12.0].into()));
    let [full, bare] = devices().map(|options| {
        let mut session = bench.open_with(SCENE, options);
        assert_alpha_everywhere(&session.main(), ALPHA);
        session
            .set("viewports.main.transfer", "{points: [{value: 6, opacity: 0.3}, {value: 9, opacity: 0}]}");
        (
            session.set("viewports.main.params.lighting", "true").main(),
            session.status().viewports["main"].notes.join(" "),
        )
    });
    assert!(bare.1.contains("the shader interpolates"), "{}", bare.1);
    assert!(full.0.psnr(&bare.0) > 55.0);
}

#[test]
fn neighbouring_16_bit_values_stay_distinct() {
    const VALUES: [u16; 5] = [2048, 2049, 60000, 60001, 65535];
    let bench = Bench::new();
    bench.volume("v.npy", [5, 32, 1], |at| VALUES[at.x as usize]);
    for options in devices() {
        let mut session = bench.open_with(SCENE, options);
        session
            .set("viewports.main.size", "[5, 1]")
            .set("viewports.main.camera", "{position: [2, -9, 0], height: 1}");
        for (column, value) in VALUES.into_iter().enumerate() {
            let picture = session.set("viewports.main.transfer.points", &band(value.into(), 0.4)).main();
            (0..5)
                .for_each(|x| assert_near(picture.pixels[x][3], if x == column { ALPHA } else { 0.0 }, 1e-3));
        }
    }
}

#[test]
fn values_that_a_float_cannot_hold_are_reported() {
    let bench = Bench::new();
    let row =
        bench.volume("v.npy", [2; 3], |at| (1_i32 << 24) + at.x as i32).open(SCENE).frame().rows.remove(0);
    assert_eq!(
        (row.quality, row.quality_causes.as_str()),
        (Some(State::Reduced), "values rounded to 32-bit floats")
    );
}

/// A NIfTI-1 file of 16-bit voxels with a rescale and no transform.
fn nifti(dims: [i16; 3], slope: f32, intercept: f32, voxels: &[i16]) -> Vec<u8> {
    let mut file = vec![0; 352];
    let mut put = |at: usize, bytes: &[u8]| file[at..at + bytes.len()].copy_from_slice(bytes);
    put(0, &348_i32.to_ne_bytes());
    put(40, bytemuck::bytes_of(&[3, dims[0], dims[1], dims[2], 1, 1, 1, 1]));
    put(70, bytemuck::bytes_of(&[4_i16, 16]));
    put(76, bytemuck::bytes_of(&[1.0_f32, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 352.0, slope, intercept]));
    put(344, b"n+1\0");
    [&file, bytemuck::cast_slice(voxels)].concat()
}

#[test]
fn probe_range_and_transfer_function_agree_in_physical_units_under_every_strategy() {
    const STORED: [i16; 3] = [-32768, -1000, 32767];
    let bench = Bench::new();
    let voxels: Vec<i16> = (0..48 * 32 * 16).map(|at| STORED[at % 48 / 16]).collect();
    for (slope, options) in [2.0, -0.5].into_iter().zip(devices()) {
        bench.write("v.nii", nifti([48, 32, 16], slope, -24.0, &voxels));
        let mut session = bench.open_with(&SCENE.replace("v.npy", "v.nii"), options);
        session.wait_for_files().unwrap();
        let physical = STORED.map(|stored| f64::from(stored) * f64::from(slope) - 24.0);
        let source = session.source("v").unwrap().clone();
        assert_eq!(source.range, [physical[0].min(physical[2]), physical[0].max(physical[2])]);
        session.set("viewports.main.size", "[1, 1]");
        for (strategy, part) in ["full+gradients", "full", "full-bare", "reduced"]
            .into_iter()
            .flat_map(|name| [0, 1, 2].map(|part| (name, part)))
        {
            let index = UVec3::new(8 + 16 * part as u32, 0, 8);
            assert_eq!(source.volume.value(index), Some(physical[part]));
            let target = source.header().grid.index_to_world.transform_point3(index.as_dvec3());
            session
                .set("viewports.main.camera", &format!("{{target: {target}, height: 1}}"))
                .set("viewports.main.strategy", strategy);
            assert_alpha_everywhere(
                &session.set("viewports.main.transfer.points", &band(physical[part], 0.2)).main(),
                ALPHA,
            );
        }
    }
}

#[test]
fn bricks_slices_and_projections_read_the_same_physical_units() {
    let bench = Bench::new();
    let voxels: Vec<i16> = (0..48 * 32 * 16).map(|at| [-32768, -1000, 32767][at % 48 / 16]).collect();
    bench.write("v.nii", nifti([48, 32, 16], 2.0, -24.0, &voxels));
    let mut session = bench.open(&SCENE.replace("v.npy", "v.nii"));
    let to_world = session.source("v").unwrap().header().grid.index_to_world;
    for (render_type, strategy) in
        [("bricked", "pool"), ("slice", "full"), ("slice", "slab"), ("slice", "host"), ("mip", "full")]
    {
        for (x, physical) in [(8.0, -65560.0), (24.0, -2024.0), (40.0, 65510.0)] {
            let target = to_world.transform_point3([x, 15.5, 8.0].into());
            let viewport = format!(
                "{{type: {render_type}, strategy: {strategy}, size: [1, 1], camera: {{target: {target}, height: 1}}, transfer: {{unit: 32, points: {}}}}}",
                band(physical, 0.2).replace("opacity: 0}", "opacity: 0, color: [0, 0, 0]}")
            );
            let white = if render_type == "slice" { 1.0 } else { ALPHA };
            assert_near(session.set("viewports.main", &viewport).main().pixels[0][0], white, 1e-3);
        }
    }
}

#[test]
fn nan_and_infinity_are_counted_and_clear_and_spoil_no_other_ray() {
    let bench = Bench::new();
    let value = |at: UVec3| match at.to_array() {
        [10, 9, 10] => f32::NAN,
        [20, 9, 10] => f32::INFINITY,
        _ => 1.0,
    };
    let mut session = bench.volume("v.npy", [32; 3], value).open(SCENE);
    let picture = session.set("viewports.main.params.lighting", "true").main();
    assert!(picture.pixels.as_flattened().iter().all(|channel| channel.is_finite()));
    assert_near(picture.pixel(8, 2)[3], ALPHA, 1e-3);
    // Interpolation touches a bad voxel over two units of the ray.
    [2, 12]
        .into_iter()
        .for_each(|x| assert_near(picture.pixel(x, 13)[3], 1.0 - (-30.0_f32 / 32.0).exp(), 1e-3));
    let source = session.source("v").unwrap();
    assert_eq!((source.range, source.volume.statistics().missing), ([1.0, 1.0], 2));
    assert_alpha_everywhere(&session.set("viewports.main.type", "mip").main(), ALPHA);
}

#[test]
fn a_volume_of_nothing_but_nan_is_clear_in_every_type() {
    let bench = Bench::new();
    let mut session = bench
        .volume("v.npy", [8; 3], |_| f32::NAN)
        .open("{volumes: {v: {path: v.npy}}, viewports: {main: {size: [8, 8]}}}");
    for render_type in ["dvr", "plain", "mip", "isosurface", "slice"] {
        assert_eq!(
            session.set("viewports.main.type", render_type).main().pixels,
            [[0.0; 4]; 64],
            "{render_type}"
        );
    }
}

#[test]
fn a_narrow_band_in_a_wide_range_is_not_lost() {
    let bench = Bench::new();
    let mut session =
        bench.volume("v.npy", [32; 3], |at| if at.x > 1 { 30005 } else { at.x as u16 * 65535 }).open(SCENE);
    let points = format!(
        "[{{value: 0, opacity: 0}}, {{value: 30000, opacity: 0}}, {{value: 30005, opacity: {ALPHA}}}, {{value: 30010, opacity: 0}}, {{value: 65535, opacity: 0}}]"
    );
    assert_alpha_everywhere(&session.set("viewports.main.transfer.points", &points).main(), ALPHA);
}

#[test]
fn one_line_gives_one_picture_however_many_points_state_it() {
    let bench = Bench::new();
    let mut session = bench.volume("v.npy", [32; 3], |at| at.element_sum() as f32 / 62.0).open(SCENE);
    let [two, others @ ..] = [2, 9, 10, 16, 4096].map(|count| {
        let point = |index: u32| {
            format!(
                "{{value: {0}, color: [{0}, 0.5, 1], opacity: {1}}}",
                f64::from(index) / f64::from(count - 1),
                0.9 * f64::from(index) / f64::from(count - 1)
            )
        };
        session
            .set(
                "viewports.main.transfer.points",
                &format!("[{}]", (0..count).map(point).collect::<Vec<_>>().join(", ")),
            )
            .main()
    });
    assert!(middle(&two)[3] > 0.4);

    others
        .iter()
        .for_each(|other| assert!(max_difference(&two, other) < 1e-5, "{}", max_difference(&two, other)));
}

#[test]
fn data_with_a_tiny_range_looks_like_any_other() {
    let [usual, tiny] = [1.0, 1e-7].map(|top: f32| {
        let bench = Bench::new();
        bench.volume("v.npy", [24; 3], |at| {
            top * (1.0 - at.as_vec3().distance([11.5; 3].into()) / 11.0).max(0.0)
        });
        bench.open("{volumes: {v: {path: v.npy}}, viewports: {main: {size: [32, 32]}}}").main()
    });
    assert!(middle(&usual)[3] > 0.9);
    assert!(max_difference(&usual, &tiny) < 2e-3, "{}", max_difference(&usual, &tiny));
}
