//! Values are found where their grids put them.

use voxbench::glam::UVec3;
use voxbench::session::Session;

use crate::sky::{assert_within, ray, scene, z_of};
use crate::support::{Bench, Drive};

/// Shows the volume `field` with its value, from 0 to 1, as red. `others` are further volumes.
fn open(bench: &Bench, weather: &str, others: &str) -> Session {
    let points = "[{value: 0, color: [0, 0, 0], opacity: 0.5}, {value: 1, color: [1, 0, 0], opacity: 0.5}]";
    let volumes = format!("{{field: {{path: field.npy, weather: {{{weather}}}}}, {others}}}");
    bench.open(&scene(&volumes, &format!("[{{volume: field, transfer: {{points: {points}}}}}]")))
}

fn shown(pixel: [f64; 4]) -> Option<f64> {
    (pixel[3] > 0.0).then(|| pixel[0] / pixel[3])
}

/// In a field that is the same at every latitude.
fn value_at(session: &mut Session, longitude: f64, z: f64) -> Option<f64> {
    shown(ray(session, [longitude, -10.0, z], [0.0, 1.0, 0.0]))
}

#[test]
fn pressure_levels_lie_at_their_heights_and_are_interpolated_in_the_logarithm() {
    let bench = Bench::new();
    for (levels, at_700) in [("[200, 500, 700, 850]", 2), ("[850, 700, 500, 200]", 1)] {
        bench.volume("field.npy", [2, 2, 4], |index| f32::from(index.z == at_700));
        let mut session = open(&bench, &format!("longitude: [0, 1], latitude: [0, 1], levels: {levels}"), "");
        let mut at = |z| value_at(&mut session, 0.5, z);
        assert_within(at(z_of(600.0)).unwrap(), 0.541_862, 3e-3);
        assert_within(at(6.743_5).unwrap(), 0.0, 3e-3);
        let about = [1.920_597, 15.071_706].map(|z| [z - 1e-3, z + 1e-3].map(|z| at(z).is_some()));
        assert_eq!(about, [[false, true], [true, false]]);
    }
}

const A: [f64; 5] = [10_000.0, 20_000.0, 15_000.0, 4_000.0, 0.0];
const B: [f64; 5] = [0.0, 0.1, 0.45, 0.85, 0.99];

/// A column's value at a pressure in pascals, if that lies among its levels.
fn in_column(values: &[f64], surface: f64, pressure: f64) -> Option<f64> {
    let level = |at: usize| (A[at] + B[at] * surface).ln();
    let above = (0..4).find(|&at| (level(at)..level(at + 1)).contains(&pressure.ln()))?;
    let share = (pressure.ln() - level(above)) / (level(above + 1) - level(above));
    Some(values[above] + share * (values[above + 1] - values[above]))
}

#[test]
fn hybrid_and_auxiliary_levels_match_a_search_of_each_column() {
    let mut random = fastrand::Rng::with_seed(8);
    let surfaces = [101_300.0_f64, 62_000.0, 88_000.0, 103_500.0];
    let values = [(); 4].map(|()| [(); 5].map(|()| random.f64()));
    let surface = |index: UVec3| surfaces[index.x as usize];
    let bench = Bench::new();
    bench.volume("field.npy", [4, 2, 5], |index| values[index.x as usize][index.z as usize]);
    bench.volume("sp.npy", [4, 2, 1], |index| surface(index) / 100.0);
    bench.volume("lnsp.npy", [4, 2, 1], |index| surface(index).ln());
    bench.volume("p.npy", [4, 2, 5], |index| A[index.z as usize] + B[index.z as usize] * surface(index));
    let hybrid = format!("hybrid: {{a: {A:?}, b: {B:?}}}, surface_pressure: other");
    for (levels, file, units) in
        [(&*hybrid, "sp", "hPa"), (&hybrid, "lnsp", "ln Pa"), ("pressure: other", "p", "Pa")]
    {
        let other = format!("other: {{path: {file}.npy, weather: {{units: {units}}}}}");
        let mut session = open(&bench, &format!("longitude: [0, 3], latitude: [0, 1], {levels}"), &other);
        for between in [false, true] {
            session.set("viewports.main.params.interpolation", if between { "columns" } else { "levels" });
            for _ in 0..25 {
                let (column, pressure) = (random.usize(..3), 8_000.0 + 96_000.0 * random.f64());
                let share = if between { 0.1 + 0.8 * random.f64() } else { 0.0 };
                let of = |column: usize| in_column(&values[column], surfaces[column], pressure);
                let next = of(column + usize::from(between));
                let expected = of(column).zip(next).map(|(a, b)| a + share * (b - a));
                let found = value_at(&mut session, column as f64 + share, z_of(pressure / 100.0));
                assert_eq!(found.is_some(), expected.is_some(), "{file} at {pressure} in column {column}");
                assert_within(found.unwrap_or(0.0), expected.unwrap_or(0.0), 0.006);
            }
        }
    }
}

#[test]
fn a_surface_just_inside_the_levels_is_hit_and_one_beyond_them_is_not() {
    let bench = Bench::new();
    bench.volume("field.npy", [2; 3], |index| index.z as f32);
    let mut session = open(&bench, "longitude: [0, 1], latitude: [0, 1], levels: [800, 300]", "");
    for (value, alpha) in [(0.001, 1.0), (0.999, 1.0), (-0.001, 0.0)] {
        session.set("viewports.main.layers", &format!("[{{volume: field, isosurface: {{value: {value}}}}}]"));
        session.set("viewports.main.params.region.pressure", "[1000, 100]");
        assert_eq!(ray(&mut session, [0.5, 0.5, 30.0], [0.0, 0.0, -1.0])[3], alpha, "{value}");
    }
}

#[test]
fn every_strategy_keeps_a_field_that_is_linear_in_longitude_and_height() {
    let exact = |longitude: f64, pressure: f64| longitude / 20.0 + (1000.0 / pressure).ln() / 4.0;
    let levels = [1000.0, 900.0, 600.0, 200.0];
    let bench = Bench::new();
    bench.volume("field.npy", [12, 4, 4], |index| exact(index.x.into(), levels[index.z as usize]));
    let mut session = open(&bench, &format!("longitude: [0, 11], latitude: [0, 3], levels: {levels:?}"), "");
    for strategy in ["native", "reduced", "resampled"] {
        session.set("viewports.main.strategy", strategy);
        for (longitude, pressure) in [(1.3, 880.0), (5.0, 500.0), (9.8, 250.0)] {
            let found = value_at(&mut session, longitude, z_of(pressure)).unwrap();
            assert_within(found, exact(longitude, pressure), 2e-3);
        }
    }
}

#[test]
fn longitudes_wrap_around_the_globe() {
    let bench = Bench::new();
    bench.volume("field.npy", [4, 2, 2], |index| [0.2_f32, 0.4, 0.6, 1.0][index.x as usize]);
    let mut session = open(&bench, "longitude: [0, 270], latitude: [0, 1], levels: [1000, 200]", "");
    for (longitude, expected) in
        [(90.0, 0.4), (-90.0, 1.0), (-67.5, 0.8), (-22.5, 0.4), (-179.0, 0.604), (179.0, 0.598)]
    {
        assert_within(value_at(&mut session, longitude, 5.0).unwrap(), expected, 3e-3);
    }
    session.set("viewports.main.params.region.longitude", "[200, 400]");
    assert_within(value_at(&mut session, 337.5, 5.0).unwrap(), 0.4, 3e-3);
}

#[test]
fn latitudes_may_descend_and_be_uneven() {
    let bench = Bench::new();
    bench.volume("field.npy", [2, 4, 2], |index| index.y as f32 / 4.0);
    for (latitudes, row_at_25) in
        [("[40, 10]", 1.5), ("[10, 40]", 1.5), ("[40, 35, 30, 10]", 2.25), ("[20, 40, 45, 50]", 0.25)]
    {
        let mut session =
            open(&bench, &format!("longitude: [0, 1], latitude: {latitudes}, levels: [1000, 200]"), "");
        let mut at = |latitude| shown(ray(&mut session, [-5.0, latitude, 5.0], [1.0, 0.0, 0.0])).unwrap();
        assert_within(at(25.0), row_at_25 / 4.0, 3e-3);
        assert_eq!(at(35.0) > at(25.0), !latitudes.starts_with("[40"));
    }
}

#[test]
fn missing_values_and_missing_pressures_are_clear() {
    let bench = Bench::new();
    bench.volume("field.npy", [8, 2, 2], |index| if index.x == 1 { f32::NAN } else { 0.5 });
    let pressure = |index: UVec3| if index.x == 5 { f32::NAN } else { [1000.0, 200.0][index.z as usize] };
    bench.volume("p.npy", [8, 2, 2], pressure).volume("sp.npy", [8, 2, 1], pressure);
    for (levels, file) in
        [("pressure: other", "p"), ("hybrid: {a: [0, 0], b: [1, 0.2]}, surface_pressure: other", "sp")]
    {
        let other = format!("other: {{path: {file}.npy, weather: {{units: hPa}}}}");
        let mut session = open(&bench, &format!("longitude: [0, 7], latitude: [0, 1], {levels}"), &other);
        for skip in ["true", "false"] {
            session.set("viewports.main.params.skip", skip);
            let is_shown =
                [1.2, 2.5, 3.5, 4.8, 6.5].map(|longitude| value_at(&mut session, longitude, 5.0).is_some());
            assert_eq!(is_shown, [false, true, true, false, true], "{file}");
        }
    }
}
