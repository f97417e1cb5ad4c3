//! A small marcher in f64 that shares no code with the shaders, and the GPU's agreement with it.

use voxbench::Picture;
use voxbench::glam::{DVec3, DVec4, UVec2, Vec3};
use voxbench::scene::{Projection, Transfer};
use voxbench::session::{Session, ViewportStatus};
use voxbench::volume::Volume;

use crate::support::{Bench, Drive, test_data};

/// Trilinear, at a position in voxel indices.
fn value(volume: &Volume, at: DVec3) -> f64 {
    let at = at.clamp(DVec3::ZERO, volume.header().grid.dims.as_dvec3() - 1.0);
    let corner = |n: u32| {
        let high = DVec3::from_array([1, 2, 4].map(|bit| f64::from(n & bit != 0)));
        let weight = (high * at.fract() + (1.0 - high) * (1.0 - at.fract())).element_product();
        if weight > 0.0 { weight * volume.value((at.floor() + high).as_uvec3()).unwrap() } else { 0.0 }
    };
    (0..8).map(corner).sum()
}

fn classify(transfer: &Transfer, value: f64) -> DVec4 {
    let above = transfer.points.partition_point(|point| point.value <= value);
    let [a, b] =
        [above.saturating_sub(1), above.min(transfer.points.len() - 1)].map(|index| transfer.points[index]);
    let [from, to] = [a, b].map(|point| Vec3::from(point.color).extend(point.opacity.min(0.9999)).as_dvec4());
    if a.value == b.value { from } else { from.lerp(to, (value - a.value) / (b.value - a.value)) }
}

fn shade(volume: &Volume, at: DVec3, color: DVec3, view: DVec3) -> DVec3 {
    let grid = volume.header().grid;
    let along = |axis: DVec3| {
        let [low, high] =
            [at - axis, at + axis].map(|end| end.clamp(DVec3::ZERO, grid.dims.as_dvec3() - 1.0));
        (value(volume, high) - value(volume, low)) / high.distance(low)
    };
    let gradient =
        grid.index_to_world.matrix3.inverse().transpose() * DVec3::from_array(DVec3::AXES.map(along));
    let Some(cosine) = gradient.try_normalize().map(|normal| normal.dot(view).abs()) else { return color };
    color * (0.25 + 0.75 * cosine) + 0.2 * cosine.powi(32)
}

fn march(volume: &Volume, viewport: &ViewportStatus, origin: DVec3, direction: DVec3) -> DVec4 {
    let grid = volume.header().grid;
    let to_index = grid.index_to_world.inverse();
    let (start, heading) = (to_index.transform_point3(origin), to_index.transform_vector3(direction));
    let [a, b] = [DVec3::splat(-0.5), grid.dims.as_dvec3() - 0.5].map(|face| (face - start) / heading);
    let (mut t, far) = (a.min(b).max_element().max(0.0), a.max(b).min_element());
    let step = viewport.params.number("step").unwrap() * grid.spacing().min_element();
    let mut pixel = DVec4::ZERO;
    while t < far && pixel.w < 0.996 {
        let length = step.min(far - t);
        let at = start + (t + length / 2.0) * heading;
        let material = classify(&viewport.transfer, value(volume, at));
        if material.w > 0.0 {
            let color = if viewport.params.is_on("lighting") {
                shade(volume, at, material.truncate(), direction)
            } else {
                material.truncate()
            };
            pixel += (1.0 - pixel.w)
                * (1.0 - (1.0 - material.w).powf(length / viewport.transfer.unit))
                * color.extend(1.0);
        }
        t += step;
    }
    pixel
}

fn reference(session: &Session, size: UVec2) -> Picture {
    let (status, volume) = (session.status(), &session.source("v").unwrap().volume);
    let viewport = &status.viewports["main"];
    let camera = viewport.camera;
    let forward = (camera.target - camera.position).normalize();
    let right = forward.cross(camera.up).normalize();
    let pixel = |at: u32| {
        let [x, y] = [(at % size.x, size.x), (at / size.x, size.y)]
            .map(|(index, count)| (f64::from(index) + 0.5 - f64::from(count) / 2.0) / f64::from(size.y));
        let aside = x * right - y * right.cross(forward);
        let (origin, direction) = match camera.projection {
            Projection::Perspective { fov } => {
                (camera.position, (forward + 2.0 * (fov / 2.0).to_radians().tan() * aside).normalize())
            }
            Projection::Orthographic { height } => (camera.position + height * aside, forward),
        };
        march(volume, viewport, origin, direction).as_vec4().to_array()
    };
    Picture { size, pixels: (0..size.element_product()).map(pixel).collect() }
}

fn assert_agreement(session: &mut Session) {
    for lighting in ["false", "true"] {
        session.set("viewports.main.params.lighting", lighting);
        for (render_type, strategy) in [("dvr", "full+gradients"), ("dvr", "full"), ("plain", "full")] {
            session.set("viewports.main.strategy", "null").set("viewports.main.type", render_type);
            let picture = session.set("viewports.main.strategy", strategy).main();
            let psnr = picture.psnr(&reference(session, picture.size));
            // Stored gradients differ within a voxel of the faces, which is much of these small volumes.
            let decibels = if strategy == "full" || lighting == "false" { 55.0 } else { 45.0 };
            assert!(picture.pixels.iter().any(|pixel| pixel[3] > 0.5));
            assert!(psnr > decibels, "{psnr:.1} dB for {render_type}, {strategy}, lighting {lighting}");
        }
    }
}

#[test]
fn the_gpu_agrees_with_the_reference_on_generated_volumes() {
    for (volume, camera) in [
        ("generate: phantom, dims: [40, 44, 22], spacing: [1, 1, 2]", "position: [70, -60, 50], fov: 35"),
        (
            "generate: marschner-lobb, dims: [21, 21, 21], type: float32",
            "position: [-30, -41, 37], height: 36",
        ),
        ("generate: clouds, dims: [32, 32, 32], type: uint8", "position: [14, -40, 30], fov: 40"),
    ] {
        let scene = format!(
            "{{volumes: {{v: {{{volume}}}}}, viewports: {{main: {{size: [40, 30], camera: {{{camera}}}}}}}}}"
        );
        assert_agreement(&mut Bench::new().open(&scene));
    }
}

#[test]
fn the_gpu_agrees_with_the_reference_on_real_and_oblique_volumes() {
    for name in ["volumes/abdomen/ct.nii.gz", "formats/nrrd/oblique_ras_bigendian.nrrd"] {
        let Some(path) = test_data(name) else { return };
        let scene =
            serde_json::json!({"volumes": {"v": {"path": path}}, "viewports": {"main": {"size": [32, 32]}}});
        assert_agreement(&mut Bench::new().open(&scene.to_string()));
    }
}
