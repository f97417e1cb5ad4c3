//! Fields as a scene states them.

use serde::Deserialize;
use voxbench::glam::{DVec2, DVec3};
use voxbench::scene::ClipBox;

/// One shape or combination with its placement: a field, or a part of one.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Node {
    pub sphere: Option<Sphere>,
    #[serde(rename = "box")]
    pub cuboid: Option<Cuboid>,
    pub cylinder: Option<Cylinder>,
    pub torus: Option<Torus>,
    pub plane: Option<Plane>,
    pub extrusion: Option<Extrusion>,
    pub revolution: Option<Revolution>,
    pub noise: Option<Noise>,
    pub wgsl: Option<String>,
    pub volume: Option<Sampled>,
    pub union: Option<Vec<Node>>,
    pub intersection: Option<Vec<Node>>,
    pub difference: Option<Vec<Node>>,
    pub blend: Option<f64>,

    pub scale: Option<Scale>,
    pub rotate: Option<DVec3>,
    pub at: Option<DVec3>,
    pub offset: Option<f64>,
    pub clip: Option<ClipBox>,

    pub color: Option<[f32; 3]>,
    pub visible: Option<bool>,
    pub subtract: Option<bool>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(untagged, expecting = "expected one number or three")]
pub enum Scale {
    Uniform(f64),
    PerAxis(DVec3),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sphere {
    pub radius: f64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cuboid {
    pub size: DVec3,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cylinder {
    pub radius: f64,
    pub height: f64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Torus {
    pub radius: f64,
    pub tube: f64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Plane {
    pub normal: DVec3,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Extrusion {
    pub points: Vec<DVec2>,
    pub height: f64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Revolution {
    pub points: Vec<DVec2>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Noise {
    pub size: f64,
    pub octaves: Option<u32>,
    #[serde(default)]
    pub seed: u16,
    pub on: Option<Box<Node>>,
    pub height: Option<f64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sampled {
    pub name: String,
    #[serde(default)]
    pub level: f64,
    pub slope: Option<f64>,
}
