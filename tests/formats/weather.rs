//! What weather files say beside their voxels. The expected numbers are from ecCodes and netCDF4-python.

use std::path::Path;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::UVec3;
use voxbench::formats::{self, Options};
use voxbench::volume::Reader;
use voxbench::volume::weather::{Levels, Map, Quantity, Weather};

use crate::samples::put;
use crate::support::{Folder, assert_mentions, refusal, test_data, whole};

const HURRICANE: &str = "volumes/wrf_hurricane_katrina.nc";

fn open(path: &Path, variable: Option<&str>) -> Arc<dyn Reader> {
    formats::open(path, &Options { variable: variable.map(String::from), ..Options::default() }).unwrap()
}

fn weather(path: &Path, variable: Option<&str>) -> Arc<Weather> {
    open(path, variable).header().weather.clone().unwrap()
}

fn coefficients(weather: &Weather) -> &[[f64; 2]] {
    let Levels::Hybrid { coefficients: Some(all), .. } = &weather.levels else { panic!("{weather:?}") };
    all
}

#[track_caller]
fn assert_near(found: f64, expected: f64, share: f64) {
    assert!((found - expected).abs() <= share * expected.abs(), "{found} is not {expected}");
}

#[test]
fn a_bare_file_opens_its_clouds_and_names_what_goes_with_them() {
    let Some(folder) = test_data("weather variables") else { return };
    for (path, cloud, ice, temperature) in [
        ("volumes/gfs.t12z.pgrbf120.2p5deg.grib2", "clwmr", None, "t"),
        (HURRICANE, "QCLOUD", None, "temperature"),
        ("formats/netcdf/wrf_d01_allvars_cropped_compressed.nc", "QCLOUD", Some("QICE"), "temperature"),
        ("formats/netcdf/era5_clwc_ciwc_37_levels.nc", "clwc", Some("ciwc"), "t"),
        ("formats/netcdf/met-ecmwf-pl.nc", "ciwc", Some("ciwc"), "t"),
    ] {
        let weather = weather(&folder.join(path), None);
        let name_of = |quantity| weather.companion(quantity).map(|variable| variable.name.as_str());
        assert_eq!(weather.variable.name, cloud);
        assert_eq!((name_of(Quantity::Ice), name_of(Quantity::Temperature)), (ice, Some(temperature)));
    }
}

#[test]
fn hybrid_coefficients_come_from_grib_2_and_from_cam() {
    let Some(folder) = test_data("hybrid levels") else { return };
    let ecmwf = weather(&folder.join("formats/grib/forecast_ml.grib"), Some("t"));
    assert_eq!(coefficients(&ecmwf)[79], [19_481.777_343_75, 0.064_088_333_398_103_71]);
    assert_eq!(coefficients(&ecmwf)[136], [0.0, 0.998_815_059_661_865_2]);
    assert_eq!(ecmwf.companion(Quantity::LogSurfacePressure).unwrap().name, "lnsp");

    let cam = weather(&folder.join("formats/netcdf/cam_hybrid_levels.nc"), None);
    let [a, b] = coefficients(&cam)[8];
    assert_near(a, 6086.24, 1e-6);
    assert_near(b, 0.263_985_1, 1e-6);
    assert_eq!(cam.companion(Quantity::SurfacePressure).unwrap().name, "PS");

    let without = weather(&folder.join("formats/netcdf/met-ecmwf-ml.nc"), None);
    assert_eq!(
        without.levels,
        Levels::Hybrid { numbers: (74..=84).map(f64::from).collect(), coefficients: None }
    );
}

/// Written by ecCodes: level 2, with pv = [0, 2000.5, 5000, 0, 0, 0.125, 0.5, 1].
const GRIB_1: &str = "R1JJQgAAmAEAADSAYoD/gKdtAAIHAxcMAAEAAAAAAAAVAAAAAAAAAAAAAAAAAAAAAQECBAEwMDAxAAAAAABACCEAAAIAAgDqYA\
        AAAIAAAAAAdTAH0AfQAAAAAAAAAAAAQ30IAEQTiAAAAAAAAAAAAEAgAABAgAAAQRAAAAAAGAiAFkEQAAAYAAAAQAAAgAAAwAAAADc3Nzc=";

#[test]
fn hybrid_coefficients_come_from_grib_1() {
    let folder = Folder::new();
    let path = folder.write("level.grib", BASE64_STANDARD.decode(GRIB_1).unwrap());
    assert_eq!(coefficients(&weather(&path, None)), [[3500.25, 0.3125]]);
}

#[test]
fn grib_levels_keep_their_order_unless_they_have_none() {
    for (stored, expected) in [([3, 2, 1], [3.0, 2.0, 1.0]), ([2, 3, 1], [1.0, 2.0, 3.0])] {
        let messages = stored.map(|level: u8| put(BASE64_STANDARD.decode(GRIB_1).unwrap(), 19, &[level]));
        let found = weather(&Folder::new().write("levels.grib", messages.concat()), None);
        assert!(matches!(&found.levels, Levels::Hybrid { numbers, .. } if *numbers == expected), "{found:?}");
    }
}

#[test]
fn hybrid_coefficients_come_from_the_terms_of_a_cf_formula() {
    let folder = Folder::new();
    let path = folder.write("levels.nc", BASE64_STANDARD.decode(CF_LEVELS).unwrap());
    let cf = weather(&path, None);
    assert_eq!(coefficients(&cf), [[20_000.0, 0.25], [5000.0, 0.75]]);
    assert_eq!(cf.companion(Quantity::SurfacePressure).unwrap().name, "g");
    assert_eq!(cf.variable.quantity, Some(Quantity::Ice));
}

#[test]
fn wrf_has_pressure_temperature_and_centred_wind() {
    let Some(folder) = test_data("WRF") else { return };
    let path = folder.join(HURRICANE);
    for (name, expected) in [
        ("pressure", 92_435.148),
        ("temperature", 296.674_23),
        ("ua", 8.290_279),
        ("va", -10.169_514),
        ("wa", 0.002_110_793_7),
    ] {
        assert_near(
            whole(&*open(&path, Some(name)), 1).value(UVec3::new(10, 20, 5)).unwrap(),
            expected,
            1e-6,
        );
    }
    let cloud = weather(&path, None);
    let (Map::Projected(steps), Levels::Auxiliary { top: Some(top) }) = (&cloud.map, &cloud.levels) else {
        panic!("{cloud:?}")
    };
    // DX over the map factor.
    steps.iter().for_each(|&step| assert_near(step, 9155.8, 2e-3));
    assert_near(*top, 48_788.523, 1e-6);
}

/// A classic file without attributes, whose variables are floats that all start at its first byte.
fn netcdf(dimensions: &[(&str, u32)], variables: &[(&str, &[u32])]) -> Vec<u8> {
    let words = |words: &[u32]| words.iter().flat_map(|word| word.to_be_bytes()).collect::<Vec<u8>>();
    let name = |name: &str| [words(&[name.len() as u32]), format!("{name:\0<4}").into()].concat();
    let mut parts = vec![b"CDF\x01".into(), words(&[0, 10, dimensions.len() as u32])];
    parts.extend(dimensions.iter().flat_map(|(text, size)| [name(text), words(&[*size])]));
    parts.push(words(&[0, 0, 11, variables.len() as u32]));
    for (text, axes) in variables {
        let bytes = axes.iter().map(|&axis| dimensions[axis as usize].1).product::<u32>() * 4;
        parts.extend([name(text), words(&[axes.len() as u32]), words(axes), words(&[0, 0, 5, bytes, 0])]);
    }
    parts.concat()
}

#[test]
fn latitudes_that_do_not_cover_the_grid_give_no_map() {
    let dimensions = [("z", 1), ("y", 2), ("x", 2), ("y", 1)];
    let file = netcdf(&dimensions, &[("qc", &[0, 1, 2]), ("lon", &[1, 2]), ("lat", &[3, 2])]);
    assert_eq!(weather(&Folder::new().write("a.nc", file), None).map, Map::Unknown);
}

#[test]
fn an_axis_that_is_too_long_is_refused_with_its_coordinates_unread() {
    let (packed, mut file) = (BASE64_STANDARD.decode(LONG_AXIS).unwrap(), Vec::new());
    std::io::copy(&mut flate2::read::ZlibDecoder::new(&packed[..]), &mut file).unwrap();
    let message = refusal(&Folder::new().write("a.nc", file), &Options::default());
    assert_mentions(&message, "200000000 x 2 x 2 voxels is not a usable size");
}

/// Written by netCDF4-python, and packed with zlib: 200,000,000 longitudes, of which one is stored.
const LONG_AXIS: &str = "\
    eNrtWE9o01Acfi9JR+i6rtNu8791MBxulG7WOcTpRpv90a3TdaB4sGZr5gJdIm1WPYhjoIh4Uw+KoIiCohcP4sWLCDsIwtSbwhx4\
    9aAnETzMvH9tmq3qDk7Q97VN+n7v93v58r0kfC+X+uI9Vd4NXkGWAcMixUIjaUdo3Kg52D7UFx8WfE+EBhwRPa4SN7wCgKg/EEDb\
    TTTdpFUk2lNNWvuAExV1aAslgbbFjGmcFsn/2k1AQiFY9rjAjxNl54gvP749jOlXdUAYRBEBQsjGLxwniBjXbNuKDwFACNTLoH7a\
    /ufB5yJ6Cet1AZJ/BZRykspy8jXj8UGFTctOjQ10J5NgLZKBHj7eP6gkkv1DiVQy1j2gAN8xWwC7wEMKEt2DCs7vovkjE3ouZH/V\
    kKFZsXhPKK1PakZON43Q6JQVMkyr2JVXs7o6mtHCIYY2gAgJ9vh+4EPjpxKaNZYej8b1ST0NArZ2TAGhoGHHgQezRMMtv9YwtJ9O\
    QBeIVoLooj17Hj/WcEdxYm71Ej2fVZH2tEvPivJ6dhM9gzb9YJF+zDSzad1QLS1XehI2UUgHd+6RCnBF07KFyOaeFonmZ1TL3ja9\
    uT+7VEV0wAvv7/YSDW84NAQvPlXiRLr/pYbNTg0r61BMENAlCnEFxB+pcJftrSG5V1dTX+GP6GsaeFDxdy9dzGI7ihVYTBm6lcOj\
    +mhCWjuZ1bRcSlNzaPq23v4WHor1HfQpRAQ/qUslYoey5ikta+kaqW+g9Xkti+68zrYWA3PpjIZbI+HWlon0+K7OtnBbOMKeaGLh\
    iaZaO+ktc7NdOTMyrChoztzzEATL41ltaVuiexlwcHBwcHBw/KtA9oR4u4eutciK3BH2wE1l3FGVyx0ZZtaaAOBi0zkfsbAAwih2\
    euLSZQCzsuXihPx5uvy7Rjs9XmJvCccvZ+WN2CwJEvNDkJKW6I85WaG8k+1fsZMtmDSH4JCdQ4nDenr96Gs0FczegYK90/Kf2WI2\
    SPpYJ7T2kAUqePyu8R6qZnZ/6bLTlyH+udo2zEGnWx7oT46A9dRI11Nay3FHvBdqizFnW3K10Qr9SN6cRJzkNbgCMhnZaSNGImYU\
    QYyGlR5lWEnEFMKoXSCM0qql5jSrSK2wOgVyAPx83cDUYXhk3PnuZDRH2QYcjDyrwoi1x2eaU5jRWnJ1Cpc9RUHlVaXEbqs1XyMz\
    /KnIwfF/4MzxsRPP/fte3dw992F+fjOoHRUXSM+X/TSlqzc2NAAdT0rR9Y7gc5l3B+y9hMcVPy2WcnhQzeeBg4ODg4ODg4ODg4OD\
    g+Nv4wdaX796";

/// Written by netCDF4-python: cloud ice on levels with the terms `ap: m b: n ps: g`, where `m` is in hPa.
const CF_LEVELS: &str = "\
    Q0RGAQAAAAAAAAAKAAAAAwAAAAF6AAAAAAAAAgAAAAF5AAAAAAAAAQAAAAF4AAAAAAAAAQAAAAAAAAAAAAAACwAAAAUAAAABegAA\
    AAAAAAEAAAAAAAAADAAAAAIAAAANc3RhbmRhcmRfbmFtZQAAAAAAAAIAAAArYXRtb3NwaGVyZV9oeWJyaWRfc2lnbWFfcHJlc3N1\
    cmVfY29vcmRpbmF0ZQAAAAANZm9ybXVsYV90ZXJtcwAAAAAAAAIAAAAQYXA6IG0gYjogbiBwczogZwAAAAUAAAAIAAAB0AAAAAFt\
    AAAAAAAAAQAAAAAAAAAMAAAAAQAAAAV1bml0cwAAAAAAAAIAAAADaFBhAAAAAAUAAAAIAAAB2AAAAAFuAAAAAAAAAQAAAAAAAAAA\
    AAAAAAAAAAUAAAAIAAAB4AAAAAFnAAAAAAAAAgAAAAEAAAACAAAAAAAAAAAAAAAFAAAABAAAAegAAAABdwAAAAAAAAMAAAAAAAAA\
    AQAAAAIAAAAMAAAAAQAAAA1zdGFuZGFyZF9uYW1lAAAAAAAAAgAAACFtYXNzX2ZyYWN0aW9uX29mX2Nsb3VkX2ljZV9pbl9haXIA\
    AAAAAAAFAAAACAAAAew+5mZmP0zMzUNIAABCSAAAPoAAAD9AAABHw1AAAAAAAAAAAAA=";
