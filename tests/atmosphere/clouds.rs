//! Extinction and shadows, against the published formulas worked out in 64 bits.

use voxbench::session::Session;

use crate::sky::{METRES_PER_DEGREE, assert_within, optical_depth, ray, scale_height, scene, uniform, z_of};
use crate::support::{Bench, Drive, fills_in_orbit};

/// A uniform cloud around a pressure, `metres` from south to north at 70 degrees north.
struct Cloud {
    session: Session,
    pressure: f64,
    metres: f64,
    _bench: Bench,
}

impl Cloud {
    fn new(phase: &str, (value, units): (f32, &str), pressure: f64, kelvins: f64, metres: f64) -> Self {
        let (north, levels) = (70.0 + metres / METRES_PER_DEGREE / 2.0, [pressure * 1.01, pressure / 1.01]);
        let volumes = format!(
            "{{cloud: {{path: one.npy, weather: {{units: {units}, temperature: {kelvins}, longitude: [0, 0.01], \
             latitude: [70, {north}], levels: {levels:?}}}}}}}"
        );
        let bench = uniform(value);
        let layers = format!("[{{volume: cloud, params: {{extinction: {phase}}}}}]");
        let session = bench.open(
            &scene(&volumes, &layers)
                .replace("height: 36", &format!("height: 36, region: {{pressure: {levels:?}}}")),
        );
        Self { session, pressure, metres, _bench: bench }
    }

    fn with(&mut self, param: &str, value: impl ToString) -> &mut Self {
        self.session.set(&format!("viewports.main.params.{param}"), &value.to_string());
        self
    }

    fn pixel(&mut self) -> [f64; 4] {
        ray(&mut self.session, [0.005, 69.99, z_of(self.pressure)], [0.0, 1.0, 0.0])
    }

    fn per_metre(&mut self) -> f64 {
        optical_depth(self.pixel()) / self.metres
    }
}

#[test]
fn a_gram_of_water_or_ice_has_the_published_extinction() {
    let mut water = Cloud::new("liquid", (1.0, "g/m3"), 850.0, 273.15, 10.0);
    for (radius, per_kilometre) in [(5, 318.6588), (10, 154.8992), (20, 77.1960), (40, 38.1874)] {
        assert_within(water.with("droplet_radius", radius).per_metre() * 1e3 / per_kilometre, 1.0, 3e-4);
    }
    let mut ice = Cloud::new("ice", (1e-3, "kg m-3"), 300.0, 233.15, 10.0);
    for (size, per_metre) in [(20, 0.125_872_2), (50, 0.050_330_7), (100, 0.025_150_2)] {
        assert_within(ice.with("crystal_size", size).per_metre() / per_metre, 1.0, 3e-4);
    }
}

#[test]
fn droplets_agree_with_geometric_optics() {
    let mut water = Cloud::new("liquid", (1.0, "g/m3"), 850.0, 273.15, 10.0);
    for radius in [4.0, 8.0, 12.0, 13.0, 25.0, 31.0, 45.0, 59.0] {
        assert_within(water.with("droplet_radius", radius).per_metre() * radius / 1.5, 1.03, 0.045);
    }
}

#[test]
fn a_mixing_ratio_is_weighed_by_the_density_of_the_air() {
    let mut water = Cloud::new("liquid", (2e-4, "kg kg**-1"), 850.0, 273.15, 100.0);
    assert_within(water.pixel()[3], 0.965_208, 5e-5);
    for (droplets, radius) in [("sea", 10.9948_f64), ("land", 6.2102)] {
        let expected = 0.216_809e-3 * (1750.0 * radius.powf(-1.07) + 5.95);
        assert_within(water.with("droplets", droplets).per_metre() / expected, 1.0, 3e-4);
    }
    let mut ice = Cloud::new("ice", (0.05, "g/kg"), 300.0, 233.15, 1000.0);
    assert_within(ice.with("crystal_size", 50).pixel()[3], 0.676_328, 1e-4);
    let expected = 0.022_412_3 * (2.518_05 / 53.2807 - 3.031_08e-5);
    assert_within(ice.with("crystals", "sun-rikus").per_metre() / expected, 1.0, 3e-4);
}

#[test]
fn a_layer_of_100_metres_has_the_same_alpha_from_above_at_any_exaggeration() {
    let bench = uniform(2e-4);
    bench.volume("t.npy", [2; 3], |_| 0_f32);
    let levels = [50.0, -50.0].map(|metres| 850.0 * (metres / scale_height(273.15)).exp());
    let volumes = format!(
        "{{t: {{path: t.npy, weather: {{units: degC}}}}, cloud: {{path: one.npy, weather: \
         {{units: kg/kg, temperature: t, longitude: [0, 1], latitude: [0, 1], levels: {levels:?}}}}}}}"
    );
    let mut session = bench.open(&scene(&volumes, "[{volume: cloud, params: {extinction: liquid}}]"));
    session.set("viewports.main.params.region", &format!("{{pressure: {levels:?}}}"));
    for height in ["36", "0.5", "400"] {
        let pixel =
            ray(session.set("viewports.main.params.height", height), [0.5, 0.5, 30.0], [0.0, 0.0, -1.0]);
        assert_within(pixel[3], 0.965_208, 5e-5);
    }
}

/// An opacity of 0.5 per 100 km, from 59 to 61 degrees north and 0 to 2 east.
fn haze(layers: &[&str]) -> (Bench, Session) {
    let volumes = "{haze: {path: one.npy, weather: {longitude: [0.5, 1.5], latitude: [59.5, 60.5], levels: [1000, 200]}}}";
    let layer = |params| {
        format!(
            "{{volume: haze, params: {params}, transfer: {{unit: 100000, points: [{{value: 0, opacity: 0.5}}]}}}}"
        )
    };
    let bench = uniform(1.0);
    let layers: Vec<_> = layers.iter().map(layer).collect();
    let session = bench.open(&scene(volumes, &format!("[{}]", layers.join(", "))));
    (bench, session)
}

#[test]
fn opacity_becomes_extinction_over_real_metres() {
    let (_bench, mut session) = haze(&["{}"]);
    let degree = METRES_PER_DEGREE / 100_000.0;
    let northwards = |session: &mut Session| ray(session, [1.0, 58.0, 5.0], [0.0, 1.0, 0.0]);
    assert_within(optical_depth(northwards(&mut session)), std::f64::consts::LN_2 * 2.0 * degree, 2e-4);
    // A degree of longitude is half as long here.
    assert_within(
        optical_depth(ray(&mut session, [-1.0, 60.0, 5.0], [1.0, 0.0, 0.0])),
        std::f64::consts::LN_2 * degree,
        2e-4,
    );
    assert_within(ray(&mut session, [1.0, 61.0 - 0.1 / degree, 5.0], [0.0, 1.0, 0.0])[3], 0.066_967, 2e-5);
    session.set("viewports.main.layers.0.params", "{extinction: visual, scale: 3}");
    assert_within(optical_depth(northwards(&mut session)), 3.0 * 0.5 * 2.0 * degree, 2e-4);
    // At 200 hPa the standard atmosphere has 216.65 K.
    session.set("viewports.main.params.paths", "upright");
    let unit = scale_height(216.65) * (1050.0_f64 / 20.0).ln() / 36.0 / 100_000.0;
    let high = ray(&mut session, [1.0, 58.0, z_of(205.0)], [0.0, 1.0, 0.0]);
    assert_within(optical_depth(high) / (3.0 * 0.5 * 2.0 * unit), 1.0, 1e-3);
}

#[test]
fn extinctions_of_layers_add_up() {
    let (_bench, mut session) =
        haze(&["{}", "{extinction: visual}", "{scale: 0.5}", "{extinction: visual, scale: 0.2}"]);
    let expected = (1.5 * std::f64::consts::LN_2 + 1.2 * 0.5) * 2.0 * METRES_PER_DEGREE / 100_000.0;
    assert_within(optical_depth(ray(&mut session, [1.0, 58.0, 5.0], [0.0, 1.0, 0.0])), expected, 1e-3);
}

/// White ground under a sheet of cloud from 800 to 300 hPa, in air of 250 K, and the sheet's optical depth.
fn overcast() -> (Bench, Session, f64) {
    let volumes = "{cloud: {path: one.npy, weather: \
        {units: g/m3, temperature: 250, longitude: [-0.1, 0.1], latitude: [-0.1, 0.1], levels: [800, 300]}}}";
    let bench = uniform(1e-3);
    let mut session = bench.open(&scene(volumes, "[{volume: cloud, params: {extinction: liquid}}]"));
    for (key, value) in [
        ("ground", "true"),
        ("ground_color", "[1, 1, 1]"),
        ("ambient", "0"),
        ("diffuse", "1"),
        ("light_resolution", "[8, 8, 256]"),
        ("lights", "[{direction: [0, 0, 1]}]"),
    ] {
        session.set(&format!("viewports.main.params.{key}"), value);
    }
    (bench, session, 154.8992e-6 * scale_height(250.0) * (800.0_f64 / 300.0).ln())
}

#[test]
fn the_shadow_of_a_uniform_sheet_follows_beers_law() {
    let (_bench, mut session, depth) = overcast();
    let ground = |session: &mut Session| ray(session, [-0.13, 0.02, 1.0], [0.0, 0.0, -1.0])[0];
    assert_within(ground(&mut session) / (-depth).exp(), 1.0, 0.01);
    // A sun that really stands 45 degrees high.
    let degrees_per_z = scale_height(250.0) * (1050.0_f64 / 20.0).ln() / 36.0 / METRES_PER_DEGREE;
    session.set("viewports.main.params.lights.0.direction", &format!("[{degrees_per_z}, 0, 1]"));
    assert_within(ground(&mut session) / (-depth * 2_f64.sqrt()).exp(), 1.0, 0.01);
}

#[test]
fn a_sheet_round_the_globe_casts_the_same_shadow_beside_the_date_line() {
    let volumes =
        "{haze: {path: one.npy, weather: {longitude: [-90, 90], latitude: [-1, 1], levels: [800, 300]}}}";
    let layers = "[{volume: haze, transfer: {unit: 4000000, points: [{value: 0, opacity: 0.5}]}}]";
    let bench = uniform(1.0);
    let mut session = bench.open(&scene(volumes, layers));
    for (key, value) in [
        ("ground", "true"),
        ("ground_color", "[1, 1, 1]"),
        ("ambient", "0"),
        ("diffuse", "1"),
        ("light_resolution", "[16, 2, 256]"),
    ] {
        session.set(&format!("viewports.main.params.{key}"), value);
    }
    // The light runs five degrees along the equator for each unit that it rises.
    let expected = 0.5_f64.powf(5.0 * (z_of(300.0) - z_of(800.0)) * METRES_PER_DEGREE / 4e6);
    for side in [1.0, -1.0] {
        session.set("viewports.main.params.lights", &format!("[{{direction: [{}, 0, 1]}}]", 5.0 * side));
        for longitude in [0.0, 160.0, 179.0] {
            assert_within(
                ray(&mut session, [side * longitude, 0.1, 1.0], [0.0, 0.0, -1.0])[0],
                expected,
                0.01,
            );
        }
    }
}

#[test]
fn orbiting_rebuilds_no_light_volume_and_moving_a_light_does_once() {
    let (_bench, mut session, _) = overcast();
    session.frame();
    assert_eq!(fills_in_orbit(&mut session, 100), 0);
    assert_eq!(fills_in_orbit(session.set("viewports.main.params.ground_color", "[1, 0, 0]"), 3), 0);
    assert_eq!(fills_in_orbit(session.set("viewports.main.params.lights.0.direction", "[1, 0, 1]"), 5), 1);
    assert_eq!(fills_in_orbit(session.set("viewports.main.params.droplet_radius", "20"), 5), 1);
}
