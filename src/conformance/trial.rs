//! A small scene with one viewport of the type that is being checked.

use std::path::Path;
use std::sync::Arc;

use glam::UVec2;
use serde::Serialize;
use serde_json::{Value, json};

use crate::formats::Generator;
use crate::plugin::{Plugin, Reads};
use crate::scene::{Command, Document};
use crate::session::{Draw, Options, Session, ViewportStatus};
use crate::{Error, Picture, Result};

pub const VIEWPORT: &str = "main";
/// No edge is a multiple of a block or a tile, so that the partial ones are drawn too.
const SCENE: &str = "
volumes: {trial: {generate: phantom, dims: [37, 41, 34]}}
viewports: {main: {size: [43, 37]}}";
/// Two builds of a shader may round differently.
const ROUNDING: f32 = 1e-5;

pub struct Trial {
    pub session: Session,
    pub plugin: Arc<Plugin>,
    scene: Document,
}

impl Trial {
    pub fn open(Plugin { name, manifest, .. }: &Plugin, options: Options) -> Result<Self> {
        let mut scene = Document::parse(SCENE, Path::new("the trial scene"))?;
        scene.set("viewports.main.type", json!(name), None)?;
        if manifest.reads == Reads::Labels {
            scene.set("volumes.trial.generate", json!(Generator::PhantomLabels), None)?;
        }
        scene.set("viewports.main.params", json!(manifest.trial), None)?;
        let session = Session::open(&scene, options)?;
        Ok(Self { plugin: session.registry().get(name)?, session, scene })
    }

    /// Undoes every edit.
    pub fn reset(&mut self) -> Result<()> {
        self.session.replace(&self.scene)
    }

    pub fn set(&mut self, key: &str, value: impl Serialize) -> Result<&mut Self> {
        self.session.apply(&Command::set(key, value))?;
        Ok(self)
    }

    pub fn set_param(&mut self, name: &str, value: impl Serialize) -> Result<&mut Self> {
        self.set(&format!("viewports.main.params.{name}"), value)
    }

    /// A parameter's value before any edit.
    pub fn first_value(&self, name: &str) -> &Value {
        let manifest = &self.plugin.manifest;
        manifest.trial.get(name).unwrap_or(&manifest.params[name].default)
    }

    pub fn status(&self) -> ViewportStatus {
        self.session.status().viewports[VIEWPORT].clone()
    }

    /// The final picture. A stopped script is an error, and so is a pixel that is not a number.
    pub fn picture(&mut self) -> Result<Picture> {
        let picture = self.session.render(VIEWPORT);
        self.require_running_script()?;
        let picture = picture?;
        match picture.pixels.iter().position(|pixel| !pixel.iter().all(|channel| channel.is_finite())) {
            Some(index) => {
                Err(Error::input(format!("{} is {:?}", self.ray(&picture, index), picture.pixels[index])))
            }
            None => Ok(picture),
        }
    }

    /// Like [`Self::picture`], but an empty one is an error too.
    pub fn visible_picture(&mut self) -> Result<Picture> {
        let picture = self.picture()?;
        require(picture.pixels.iter().any(|pixel| *pixel != [0.0; 4]), "the picture is empty")?;
        Ok(picture)
    }

    /// Draws as the window does before a picture has settled.
    pub fn hurried_frame(&mut self) -> Result<()> {
        self.session.draw(Draw::All)?;
        self.session.problems().first().map_or(Ok(()), |problem| Err(Error::input(problem)))
    }

    pub fn require_running_script(&self) -> Result<()> {
        self.plugin.problems().into_iter().next().map_or(Ok(()), Err)
    }

    /// Names the first ray that differs between two pictures of the current camera.
    pub fn require_same(&self, expected: &Picture, found: &Picture) -> Result<()> {
        let pairs = || expected.pixels.iter().zip(&found.pixels);
        let differs =
            |(a, b): &(&[f32; 4], &[f32; 4])| a.iter().zip(*b).any(|(a, b)| (a - b).abs() > ROUNDING);
        let Some((index, (expected, pixel))) = pairs().enumerate().find(|(_, pair)| differs(pair)) else {
            return Ok(());
        };
        Err(Error::input(format!(
            "{} of {} rays differ; the first is {}: {pixel:.5?} in place of {expected:.5?}",
            pairs().filter(differs).count(),
            found.pixels.len(),
            self.ray(found, index),
        )))
    }

    fn ray(&self, picture: &Picture, index: usize) -> String {
        let pixel = UVec2::new(index as u32 % picture.size.x, index as u32 / picture.size.x);
        let size = picture.size.as_dvec2();
        let from_middle = (pixel.as_dvec2() + 0.5 - size / 2.0) / size.y;
        let (origin, direction) = self.status().camera.ray(from_middle.with_y(-from_middle.y));
        format!("the ray of pixel {pixel} (from {origin:.2} along {:.4})", direction.normalize())
    }
}

pub fn require(sound: bool, cause: impl std::fmt::Display) -> Result<()> {
    if sound { Ok(()) } else { Err(Error::input(cause)) }
}

/// Puts the circumstances before a failure's cause.
pub fn during(circumstances: impl std::fmt::Display) -> impl Fn(Error) -> Error {
    move |error| match error {
        Error::Input(cause) => Error::input(format!("{circumstances}: {cause}")),
        other => other,
    }
}

/// The type shows something with its defaults, and its selection works while the camera moves.
pub fn draws(trial: &mut Trial) -> Result<String> {
    trial.visible_picture()?;
    trial.session.apply(&Command::Orbit(10.0))?;
    trial.hurried_frame()?;
    trial.hurried_frame()?;
    Ok("settled, moving and at rest".into())
}
