//! Generated and enlarged volumes.

use std::f64::consts::PI;
use std::sync::Arc;

use glam::{DVec3, UVec3};
use voxbench::formats::{self, Generator, Options, Recipe};
use voxbench::volume::{Lattice, Reader, Scalar};

use crate::samples::{nrrd, ramp};
use crate::support::{Folder, assert_pieces_match_whole, indices, values, whole};

const GENERATORS: [Generator; 3] = [Generator::Phantom, Generator::MarschnerLobb, Generator::Clouds];

fn recipe(generator: Generator, dims: [u32; 3]) -> Recipe {
    Recipe { generator, dims, spacing: None, scalar: None, seed: 1, frames: 4, variable: None }
}

fn generated(recipe: Recipe) -> Arc<dyn Reader> {
    formats::generate(&recipe).unwrap()
}

#[test]
fn marschner_lobb_follows_its_formula() {
    let volume = whole(&*generated(recipe(Generator::MarschnerLobb, [41; 3])), 0);
    for index in indices(UVec3::splat(41)) {
        let point = (index.as_dvec3() + 0.5) / 20.5 - 1.0;
        let ripple = (12.0 * PI * (PI * point.x.hypot(point.y) / 2.0).cos()).cos();
        let wanted = (1.0 - (PI * point.z / 2.0).sin() + 0.25 * (1.0 + ripple)) / 2.5;
        assert!((volume.value(index).unwrap() - wanted).abs() < 1e-5);
    }
}

#[test]
fn the_phantom_has_air_around_it_a_skull_on_top_and_a_nose_towards_negative_y() {
    let reader = generated(recipe(Generator::Phantom, [2048; 3]));
    let line = |origin: [u32; 3], size: [u32; 3]| {
        let voxels =
            reader.pieces().unwrap().read_lattice(0, 0, Lattice::solid(origin.into(), size.into())).unwrap();
        (0..voxels.len()).map(|at| voxels.get(at)).collect::<Vec<_>>()
    };
    let mut downward = line([900, 1024, 0], [1, 1, 2048]).into_iter().rev();
    assert_eq!(downward.next(), Some(-1000.0));
    for tissue in [35.0..55.0, 1000.0..1400.0, 20.0..50.0] {
        assert!(downward.any(|value| tissue.contains(&value)), "{tissue:?}");
    }
    let front_of = |x| line([x, 0, 830], [1, 2048, 1]).iter().position(|&value| value > -500.0).unwrap();
    assert!(front_of(1024) + 100 < front_of(1224));
}

#[test]
fn clouds_have_an_empty_border() {
    let volume = whole(&*generated(recipe(Generator::Clouds, [32; 3])), 1);
    let mut border =
        indices(UVec3::splat(32)).filter(|index| index.min_element() == 0 || index.max_element() == 31);
    assert!(border.all(|index| volume.value(index) == Some(0.0)));
    assert!(volume.statistics().range().unwrap()[1] > 0.5);
}

#[test]
fn seed_and_frame_decide_the_values() {
    for generator in GENERATORS {
        let read =
            |seed, frame| values(&whole(&*generated(Recipe { seed, ..recipe(generator, [20; 3]) }), frame));
        assert!(read(1, 0) == read(1, 0) && read(1, 0) != read(1, 1));
        assert_eq!(read(1, 0) == read(2, 0), generator == Generator::MarschnerLobb);
    }
}

#[test]
fn pieces_match_the_whole() {
    for generator in GENERATORS {
        assert_pieces_match_whole(&*generated(recipe(generator, [530, 20, 12])));
    }
}

#[test]
fn resolution_and_type_change_values_only_by_rounding() {
    for generator in GENERATORS {
        let read = |scalar, edge| {
            whole(&*generated(Recipe { scalar: Some(scalar), ..recipe(generator, [edge; 3]) }), 0)
        };
        let exact = read(Scalar::F64, 40);
        for scalar in [Scalar::U8, Scalar::I8, Scalar::U16, Scalar::I16, Scalar::U32, Scalar::I64] {
            let rounded = read(scalar, 40);
            let half_step = 0.501 * rounded.header().rescale.slope;
            assert!(
                values(&rounded).iter().zip(values(&exact)).all(|(a, b)| (a - b).abs() <= half_step),
                "{scalar:?}"
            );
        }
        let ([low, high], finer) = (exact.statistics().range().unwrap(), read(Scalar::F64, 100).statistics());
        assert!((exact.statistics().mean().unwrap() - finer.mean().unwrap()).abs() < 0.01 * (high - low));
    }
}

#[test]
fn an_impossible_recipe_is_refused() {
    let usual = recipe(Generator::Clouds, [8; 3]);
    assert!(formats::generate(&Recipe { dims: [8, 0, 8], ..usual.clone() }).is_err());
    assert!(formats::generate(&Recipe { frames: 0, ..usual.clone() }).is_err());
    assert!(formats::generate(&Recipe { spacing: Some([1.0, f64::NAN, 1.0]), ..usual.clone() }).is_err());
    assert!(formats::enlarge(generated(usual.clone()), [1.0, 0.0, 1.0]).is_err());
    assert!(formats::enlarge(generated(usual), [1e9; 3]).is_err());
}

#[test]
fn enlarging_keeps_the_box_and_is_exact_on_a_linear_ramp() {
    let folder = Folder::new();
    let floats: Vec<u8> = (0..24).flat_map(|value| f64::from(value).to_le_bytes()).collect();
    let small =
        formats::open(&folder.write("a.nrrd", nrrd("type: double", &floats)), &Options::default()).unwrap();
    let large = formats::enlarge(small.clone(), [3.0, 2.0, 2.5]).unwrap();
    let grid = large.header().grid;
    assert_eq!(grid.dims, UVec3::new(12, 6, 5));
    assert!(grid.unit_to_world().abs_diff_eq(small.header().grid.unit_to_world(), 1e-12));
    for (index, value) in indices(grid.dims).zip(values(&whole(&*large, 0))) {
        let point = grid
            .index_to_world
            .transform_point3(index.as_dvec3())
            .clamp(DVec3::ZERO, DVec3::new(3.0, 2.0, 1.0));
        assert!((value - point.dot(DVec3::new(1.0, 4.0, 12.0))).abs() < 1e-9);
    }
    assert_pieces_match_whole(&*large);
}

#[test]
fn enlarging_labels_invents_none() {
    let folder = Folder::new();
    let small =
        formats::open(&folder.write("a.seg.nrrd", nrrd("content: labels", &ramp())), &Options::default());
    let large = whole(&*formats::enlarge(small.unwrap(), [1.0, 1.0, 3.0]).unwrap(), 0);
    assert_eq!(values(&large).into_iter().step_by(12).collect::<Vec<_>>(), [0.0, 0.0, 0.0, 12.0, 12.0, 12.0]);
}

#[test]
fn the_storm_has_its_levels_at_the_pressures_that_it_states() {
    use voxbench::volume::weather::Levels;
    let open = |generator, variable: &str| {
        generated(Recipe { variable: Some(variable.into()), ..recipe(generator, [9, 7, 5]) })
    };
    let surface = whole(&*open(Generator::StormHybrid, "sp"), 0);
    for generator in [Generator::Storm, Generator::StormHybrid] {
        let pressure = whole(&*open(generator, "pres"), 0);
        for index in crate::support::indices([9, 7, 5].into()) {
            let [a, b] = match &pressure.header().weather.as_ref().unwrap().levels {
                Levels::Hybrid { coefficients: Some(all), .. } => all[index.z as usize],
                Levels::Pressure(all) => [all[index.z as usize], 0.0],
                other => panic!("{other:?}"),
            };
            let expected = a + b * surface.value(index.with_z(0)).unwrap();
            assert!((pressure.value(index).unwrap() - expected).abs() < 0.05);
        }
    }
    crate::support::assert_pieces_match_whole(&*open(Generator::StormAuxiliary, "clwc"));
}
