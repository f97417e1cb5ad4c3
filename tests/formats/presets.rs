//! Transfer-function presets.

use glam::{Vec3, Vec4};
use voxbench::formats::presets::{self, Preset};

use crate::mutation::survives_damage;
use crate::samples::vrdf;
use crate::support::{Folder, assert_mentions, test_data};

/// Colour and opacity at a value, away from any step.
fn at(preset: &Preset, value: f64) -> Vec4 {
    let points = &preset.points;
    let above = points.partition_point(|point| point.value <= value).clamp(1, points.len() - 1);
    let [low, high] = [points[above - 1], points[above]];
    let weight = ((value - low.value) / (high.value - low.value)).clamp(0.0, 1.0);
    Vec3::from(low.color).extend(low.opacity).lerp(Vec3::from(high.color).extend(high.opacity), weight as f32)
}

fn read(name: &str, text: impl AsRef<[u8]>) -> Preset {
    presets::read(&Folder::new().write(name, text), None).unwrap()
}

/// Black at 0 to red at 100, with an opacity that steps from 0 to 0.5 at 40 and reaches 1 at 60.
fn samples() -> Vec<(&'static str, String)> {
    let (colors, opacities) = ("8 0 0 0 0 100 1 0 0", "6 40 0 40 0.5 60 1");
    let knots = [(0.0, 0.0), (40.0, 0.0), (40.0, 0.5), (60.0, 1.0), (100.0, 1.0)];
    let point = |(x, alpha): (f64, f64)| {
        format!(r#"<Point><pos content="{x}"/><rgba x="{}" y="0" z="0" w="{alpha}"/></Point>"#, x / 100.0)
    };
    let slicer_json = r#"{"volumeProperties": [{"components": [{
        "rgbTransferFunction": {"points": [{"x": 0, "color": [0, 0, 0]}, {"x": 100, "color": [1, 0, 0]}]},
        "scalarOpacity": {"points": [{"x": 40, "y": 0}, {"x": 40, "y": 0.5}, {"x": 60, "y": 1}]}}]}]}"#;
    let paraview = r#"[{"Name": "a", "RGBPoints": [0, 0, 0, 0, 100, 1, 0, 0],
        "Points": [40, 0, 0.5, 0, 40, 0.5, 0.5, 0, 60, 1, 0.5, 0]}]"#;
    vec![
        ("a.vp", format!("1\n1\n0.9\n0.1\n0.2\n10\n{opacities}\n4 0 1 255 1\n{colors}\n")),
        (
            "a.mrml",
            format!(
                r#"<MRML><VolumeProperty name="a" scalarOpacity="{opacities}" colorTransfer="{colors}"/></MRML>"#
            ),
        ),
        ("a.vp.json", slicer_json.into()),
        ("a.json", paraview.into()),
        (
            "a.itf",
            format!(r#"<InviwoWorkspace><type content="1"/>{}</InviwoWorkspace>"#, knots.map(point).concat()),
        ),
    ]
}

#[test]
fn every_kind_of_file_merges_colours_and_opacities_however_it_was_saved() {
    for (name, text) in samples() {
        let preset = read(name, &text);
        let rows: Vec<_> =
            preset.points.iter().map(|point| (point.value, point.color[0], point.opacity)).collect();
        let wanted =
            [(0.0, 0.0, 0.0), (40.0, 0.4, 0.0), (40.0, 0.4, 0.5), (60.0, 0.6, 1.0), (100.0, 1.0, 1.0)];
        assert_eq!(rows, wanted, "{name}");
        assert!(preset.name == "a" && preset.has_opacity && !preset.relative, "{name}");
        let from_windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        assert_eq!(read(&name.to_uppercase(), from_windows).points, preset.points, "{name}");
    }
}

#[test]
fn slicers_gradient_opacity_starts_at_zero_and_is_left_out_where_it_changes_nothing() {
    for (name, text) in samples() {
        assert_eq!(read(name, text).gradient_opacity, [], "{name}");
    }
    let with = |index: usize, old: &str, new: &str| {
        let (name, text) = samples().swap_remove(index);
        read(name, text.replace(old, new)).gradient_opacity
    };
    let points = r#""gradientOpacity": {"points": [{"x": -10, "y": 0}, {"x": 30, "y": 1}]}, "scalarOpacity""#;
    let expected = [(0.0, 0.25), (30.0, 1.0)];
    assert_eq!(with(0, "4 0 1 255 1", "4 -10 0 30 1"), expected);
    assert_eq!(with(1, "name=", r#"gradientOpacity="4 -10 0 30 1" name="#), expected);
    assert_eq!(with(2, r#""scalarOpacity""#, points), expected);
    assert_eq!(with(2, r#""scalarOpacity""#, &format!(r#""disableGradientOpacity": true, {points}"#)), []);
}

#[test]
fn colour_spaces_blend_as_in_vtk() {
    // From vtkColorTransferFunction, at 0.2, 0.5 and 0.9.
    for (space, colors) in [
        ("Lab", [[0.4382, 0.2653, 0.6544], [0.5875, 0.2119, 0.4445], [0.6844, 0.128, 0.1744]]),
        ("HSV", [[0.1783, 0.7399, 0.78], [0.1975, 0.75, 0.1473], [0.71, 0.3394, 0.109]]),
        ("Diverging", [[0.5662, 0.6206, 1.0], [0.8654, 0.8654, 0.8654], [0.8345, 0.3511, 0.2303]]),
        ("Step", [[0.7, 0.1, 0.1], [0.7, 0.1, 0.1], [0.7, 0.1, 0.1]]),
    ] {
        let preset = read(
            "a.json",
            format!(r#"{{"ColorSpace": "{space}", "RGBPoints": [-5, 0.2, 0.3, 0.8, 5, 0.7, 0.1, 0.1]}}"#),
        );
        assert!(preset.relative && !preset.has_opacity);
        for (value, color) in [0.2, 0.5, 0.9].into_iter().zip(colors) {
            let found = at(&preset, value).truncate();
            assert!(found.abs_diff_eq(color.into(), 0.005), "{space} at {value}: {found}");
        }
    }
}

#[test]
fn midpoint_and_sharpness_bend_opacity_as_in_vtk() {
    let preset = read("a.json", r#"{"RGBPoints": [0, 1, 1, 1], "Points": [0, 0, 0.3, 0.4, 10, 1, 0.5, 0]}"#);
    // From vtkPiecewiseFunction.
    for (value, opacity) in [1.0, 2.5, 4.0, 8.0].into_iter().zip([0.0012, 0.1625, 0.8069, 0.9994]) {
        assert!((at(&preset, value).w - opacity).abs() < 0.003, "at {value}");
    }
}

#[test]
fn a_scene_finds_its_volume_property_in_the_file_beside_it() {
    let folder = Folder::new();
    let wanted = presets::read(&folder.write("Data/my look.vp", &samples()[0].1), None).unwrap();
    let scene = r#"<MRML><VolumePropertyStorage id="s" fileName="Data/my%20look.vp"/>
        <VolumeProperty name="my look" references="storage:s;"/></MRML>"#;
    assert_eq!(presets::read(&folder.write("a.mrml", scene), None).unwrap(), wanted);
}

#[test]
fn a_vrdf_volume_gives_its_curve() {
    let curve = r#"{"curve": [{"x": 0, "color": [0, 0, 0], "alpha": 0}, {"x": 1, "color": [0, 1, 0], "alpha": 0.5}]}"#;
    assert_eq!(at(&read("a.vrdf", vrdf(curve)), 0.5), Vec4::new(0.0, 0.5, 0.0, 0.25));
}

fn assert_well_formed(preset: &Preset) {
    let in_unit_range = |part: f64| (0.0..=1.0).contains(&part);
    assert!(
        !preset.points.is_empty() && preset.points.is_sorted_by_key(|point| point.value),
        "{}",
        preset.name
    );
    for point in &preset.points {
        assert!(
            point.color.iter().chain([&point.opacity]).all(|&part| in_unit_range(part.into())),
            "{}",
            preset.name
        );
    }
}

#[test]
fn built_in_presets_are_well_formed_and_misspellings_get_a_hint() {
    presets::names().into_iter().for_each(|name| assert_well_formed(&presets::built_in(name).unwrap()));
    // Matplotlib's viridis at 0.5.
    assert!(
        at(&presets::built_in("Viridis").unwrap(), 0.5)
            .abs_diff_eq(Vec4::new(0.128, 0.567, 0.551, 1.0), 0.01)
    );
    assert_mentions(&presets::built_in("ct-bones").unwrap_err().to_string(), "`ct-bone`");
}

#[test]
fn every_preset_in_the_real_files_reads() {
    let Some(data) = test_data("real presets") else { return };
    for (file, count) in [
        ("inviwo/sky-like.itf", 1),
        ("inviwo/viridis.itf", 1),
        ("paraview/ColorMaps.json", 199),
        ("paraview/MedicalColorPresets.json", 30),
        ("slicer/CT-Chest-Contrast-Enhanced.vp.json", 1),
        ("slicer/FluoroRenderingPreset_02.vp", 1),
        ("slicer/VolumeProperty.vp", 1),
        ("slicer/presets.xml", 31),
    ] {
        let path = data.join("presets").join(file);
        let names = presets::names_in(&path).unwrap();
        assert_eq!(names.len(), count, "{file}");
        names.iter().for_each(|name| assert_well_formed(&presets::read(&path, Some(name)).unwrap()));
        assert_eq!(presets::read(&path, None).is_ok(), count == 1);
    }
    let [slicer, volview] = ["slicer/presets.xml", "paraview/MedicalColorPresets.json"]
        .map(|file| presets::read(&data.join("presets").join(file), Some("ct-aaa")).unwrap());
    assert_eq!(slicer.points, volview.points);
}

#[test]
fn damaged_presets_are_refused_or_well_formed() {
    let folder = Folder::new();
    for (name, text) in samples() {
        let path = folder.write(name, &text);
        survives_damage(&path, text.as_bytes(), || {
            presets::read(&path, None).map(|preset| assert_well_formed(&preset))
        });
    }
}
