//! A scene checked against its volumes' headers and its render types. It needs no GPU and reads no voxels.

use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;

use super::resolved::Resolved;
use super::volumes::{ChangedFiles, Opened, Opener};
use crate::plugin::{Expectation, Registry};
use crate::scene::{
    Camera, CameraSpec, Command, Document, Flaw, Paint, Scene, Timeline, VolumeSpec, below, require,
};
use crate::volume::{Reader, Statistics};
use crate::{Result, suggest};

/// A scene that can be drawn.
#[derive(Clone)]
pub struct Setup {
    /// As written and edited, without its timeline.
    pub document: Document,
    /// Its content.
    pub scene: Scene,
    pub(super) volumes: IndexMap<String, Opened>,
    pub(super) viewports: IndexMap<String, Arc<Resolved>>,
    pub(super) cameras: IndexMap<String, Camera>,
}

impl Setup {
    /// Checks a scene, and every edit that its timeline will make.
    pub fn new(document: &Document, registry: &Registry) -> Result<Self> {
        Self::succeeding(None, document, registry)
    }

    /// Like [`Self::new`], but keeps those volumes of an earlier scene whose files have not changed.
    pub fn succeeding(earlier: Option<&Self>, document: &Document, registry: &Registry) -> Result<Self> {
        Self::succeeding_with(earlier, document, registry, ChangedFiles::Reopen)
    }

    pub(super) fn succeeding_with(
        earlier: Option<&Self>,
        document: &Document,
        registry: &Registry,
        changed: ChangedFiles,
    ) -> Result<Self> {
        let unchanged = earlier.cloned().map(|mut earlier| {
            let (folder, is_same_file) =
                (earlier.document.folder(), earlier.document.path() == document.path());
            earlier.volumes.retain(|name, opened| {
                let stated = document.tree()["volumes"][name]["path"].as_str().map(Path::new);
                (changed == ChangedFiles::Keep || opened.is_unchanged(folder))
                    && (is_same_file || !opened.added)
                    && (folder == document.folder() || opened.follow(folder, document.folder(), stated))
            });
            // Files that a type read while staging may have changed too.
            earlier.scene.viewports.clear();
            earlier
        });
        let setup = Self::resolve(unchanged.as_ref(), document.clone().without("timeline"), registry)?;
        setup.check_timeline(&Timeline::read(document)?, registry)?;
        Ok(setup)
    }

    /// A recording moves the camera on every frame, so the rest of the scene is not read again for that.
    fn check_timeline(&self, timeline: &Timeline, registry: &Registry) -> Result<()> {
        let (mut setup, mut document) = (self.clone(), self.document.clone());
        for edit in timeline.edits() {
            setup.edit(&mut document, &edit)?;
            if !edit.changes_only_cameras(&setup.scene) {
                setup = Self::resolve(Some(&setup), document.clone(), registry)?;
                continue;
            }
            for (name, viewport) in &mut setup.scene.viewports {
                let locate = |flaw| document.locate(below(&format!("viewports.{name}"))(flaw));
                viewport.camera = CameraSpec::read(&document.tree()["viewports"][name]).map_err(locate)?;
                setup.cameras[name] =
                    setup.viewports[name].camera(viewport, &setup.volumes).map_err(locate)?;
            }
        }
        Ok(())
    }

    pub(super) fn resolve(
        earlier: Option<&Self>,
        mut document: Document,
        registry: &Registry,
    ) -> Result<Self> {
        let mut scene = Scene::read(&document)?;
        let (folder, opened) = (document.folder().into(), IndexMap::new());
        let mut opener = Opener { folder, earlier: earlier.map(|earlier| &earlier.volumes), opened };
        for (name, spec) in &scene.volumes {
            let reader =
                opener.add(name, spec.clone(), false).map_err(|cause| match document.is_bare_volume() {
                    true => cause,
                    false => document.error(&format!("volumes.{name}"), cause),
                })?;
            let frames = reader.header().frames;
            let steps = format!("the volume has time steps 0 to {}", frames - 1);
            require(spec.time < frames, format!("volumes.{name}.time"), steps)
                .map_err(|flaw| document.locate(flaw))?;
        }
        if earlier.is_none_or(|earlier| earlier.scene.viewports.is_empty()) && document.leaves_type_open() {
            let header = opener.opened[0].reader.header();
            if let Some(plugin) = registry
                .plugins()
                .values()
                .flatten()
                .find(|plugin| !plugin.is_extension() && plugin.code.suits(header))
            {
                document.set("viewports.main.type", plugin.name.as_str().into(), None)?;
                scene = Scene::read(&document)?;
            }
        }

        let (mut viewports, mut cameras) = (IndexMap::new(), IndexMap::new());
        for (name, viewport) in &scene.viewports {
            let locate = |flaw| document.locate(below(&format!("viewports.{name}"))(flaw));
            let before = earlier.and_then(|earlier| Some((earlier, earlier.viewports.get(name)?)));
            let resolved = match before.filter(|(earlier, _)| earlier.stages_alike(name, &scene, registry)) {
                Some((earlier, kept)) => {
                    let added =
                        kept.volumes.iter().map(|volume| (volume.clone(), earlier.volumes[volume].clone()));
                    opener.opened.extend(added);
                    kept.clone()
                }
                None => {
                    let before = before.map(|(_, resolved)| &**resolved);
                    Resolved::new(name, &scene, &mut opener, before, registry).map_err(locate)?.into()
                }
            };
            cameras.insert(name.clone(), resolved.camera(viewport, &opener.opened).map_err(locate)?);
            viewports.insert(name.clone(), resolved);
        }
        Ok(Self { volumes: opener.with_spares(), document, scene, viewports, cameras })
    }

    /// Whether a viewport of another scene differs from this one's by its camera at most.
    fn stages_alike(&self, name: &str, scene: &Scene, registry: &Registry) -> bool {
        let (plugin, other) = (&self.viewports[name].plugin, &scene.viewports[name]);
        self.scene.viewports.get(name).is_some_and(|viewport| viewport.is_same_but_for_camera(other))
            && (&self.scene.volumes, &self.scene.device) == (&scene.volumes, &scene.device)
            && registry.get(&plugin.name).is_ok_and(|current| Arc::ptr_eq(&current, plugin))
    }

    /// The name, reader and spec of each open volume, those that render types added included.
    pub fn open_volumes(&self) -> impl Iterator<Item = (&str, &dyn Reader, &VolumeSpec)> {
        self.volumes.iter().map(|(name, opened)| (name.as_str(), &*opened.reader, &opened.spec))
    }

    /// Tests what a viewport's type requires of the values of those volumes that `summary` knows.
    pub fn check_values(&self, viewport: &str, summary: impl Fn(&str) -> Option<Statistics>) -> Result<()> {
        self.viewports[viewport].expects.iter().try_for_each(|Expectation { volume, key, test }| {
            summary(volume).map_or(Ok(()), |summary| test(&summary)).map_err(|cause| {
                self.document.error(&format!("viewports.{viewport}.{key}"), format!("`{volume}` {cause}"))
            })
        })
    }

    /// Whether a viewport reads a volume.
    pub(super) fn is_shown(&self, volume: &str) -> bool {
        self.readers_of(volume).next().is_some()
    }

    fn readers_of(&self, volume: &str) -> impl Iterator<Item = &Arc<Resolved>> {
        self.viewports.values().filter(move |resolved| resolved.volumes.iter().any(|name| name == volume))
    }

    /// Whether every viewport on a volume reads it piece by piece, and can.
    pub fn is_piecewise(&self, volume: &str) -> bool {
        let Opened { reader, spec, .. } = &self.volumes[volume];
        let can = reader.pieces().is_some() && spec.stream.is_none() && !spec.whole;
        can && self.readers_of(volume).all(|resolved| resolved.plugin.manifest.piecewise)
    }

    /// Why the providers must run again, coming from an earlier scene. A moved camera is no reason.
    pub fn rebuild_reasons(&self, earlier: &Self) -> Vec<&'static str> {
        let reopened = |(name, new): (&String, &Opened)| {
            earlier.volumes.get(name).is_none_or(|old| !Arc::ptr_eq(&old.reader, &new.reader))
        };
        let restaged = |(name, new): (&String, &Arc<Resolved>)| {
            let old = &earlier.viewports[name];
            !Arc::ptr_eq(old, new)
                && (old.layers != new.layers
                    || !self.scene.viewports[name].is_same_but_for_camera(&earlier.scene.viewports[name]))
        };
        let edited = self.volumes.iter().any(reopened)
            || self.scene.volumes != earlier.scene.volumes
            || self.viewports.keys().ne(earlier.viewports.keys())
            || self.viewports.iter().any(restaged);
        [(self.scene.device != earlier.scene.device).then_some("memory"), edited.then_some("edited")]
            .into_iter()
            .flatten()
            .collect()
    }

    /// The scene after a command, or why the command is refused.
    pub fn after(&self, command: &Command, registry: &Registry) -> Result<Self> {
        let mut document = self.document.clone();
        self.edit(&mut document, command)?;
        Self::resolve(Some(self), document, registry)
    }

    /// Writes a command into a document that says what this scene does.
    fn edit(&self, document: &mut Document, command: &Command) -> Result<()> {
        let mut move_cameras = |only: Option<&String>, moved: &dyn Fn(Camera) -> Result<Camera>| {
            let mut cameras = self.cameras.iter().filter(|(name, _)| only.is_none_or(|only| only == *name));
            cameras.try_for_each(|(name, camera)| {
                document.set(
                    &format!("viewports.{name}.camera"),
                    serde_json::json!(CameraSpec::from(moved(*camera)?)),
                    None,
                )
            })
        };
        match command {
            Command::Orbit(degrees) => move_cameras(None, &|camera| Ok(camera.orbited(*degrees)))?,
            Command::Zoom(factor) => move_cameras(None, &|camera| Ok(camera.zoomed(*factor)))?,
            Command::Move { motion, viewport, asked_by } => {
                let locate = |flaw| self.document.locate(below(asked_by)(flaw));
                if let Some(name) = viewport.as_ref().filter(|name| !self.cameras.contains_key(*name)) {
                    let cause =
                        format!("there is no viewport `{name}`; {}", suggest(name, self.cameras.keys()));
                    return Err(locate(("viewport".into(), cause)));
                }
                move_cameras(viewport.as_ref(), &|camera| {
                    motion.apply(camera).map_err(below("camera")).map_err(locate)
                })?;
            }
            Command::Refine => {}
            Command::Set { values, asked_by } => {
                values
                    .iter()
                    .try_for_each(|(key, value)| document.set(key, value.clone(), asked_by.as_deref()))?;
            }
            Command::Play(steps) => {
                for (name, spec) in &self.scene.volumes {
                    let time = (u64::from(spec.time) + u64::from(*steps))
                        % u64::from(self.volumes[name].reader.header().frames);
                    document.set(&format!("volumes.{name}.time"), time.into(), None)?;
                }
            }
            Command::Paint(paint) => self
                .check_paint(paint)
                .map_err(|(key, cause)| document.error("timeline.events", format!("paint.{key}: {cause}")))?,
        }
        Ok(())
    }

    fn check_paint(&self, paint: &Paint) -> Result<(), Flaw> {
        self.scene.check_volume_name(&paint.volume)?;
        let dims = self.volumes[&paint.volume].reader.header().grid.dims;
        require(
            paint.origin.cmplt(dims).all(),
            "origin",
            format!("it lies outside the volume of {dims} voxels"),
        )?;
        require(
            !self.is_piecewise(&paint.volume),
            "volume",
            "no viewport holds it in host memory, so it cannot be edited",
        )
    }
}
