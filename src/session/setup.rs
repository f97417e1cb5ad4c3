//! A scene checked against its volumes' headers and its render types. It needs no GPU and reads no voxels.

use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use glam::UVec2;
use indexmap::IndexMap;

use crate::plugin::{Plugin, Registry, Request};
use crate::scene::{
    Camera, CameraSpec, Command, Document, Flaw, LoadedPreset, Paint, Params, Scene, Timeline, Transfer,
    Viewport, VolumeSpec, below, require,
};
use crate::strategy::{Abilities, Load, Profile, Source, View};
use crate::volume::{Landmarks, Reader};
use crate::{Result, suggest};

/// Sample indices are floats in the shader, and counts are 32 bits.
const MAX_STEPS_PER_RAY: f64 = 500_000.0;

/// A scene that can be drawn.
#[derive(Clone)]
pub struct Setup {
    /// As written and edited, without its timeline.
    pub document: Document,
    /// Its content.
    pub scene: Scene,
    pub(super) volumes: IndexMap<String, Opened>,
    pub(super) viewports: IndexMap<String, Resolved>,
}

#[derive(Clone)]
pub(super) struct Opened {
    pub reader: Arc<dyn Reader>,
    modified: Option<SystemTime>,
}

/// What a viewport leaves to defaults, filled in as far as headers allow.
#[derive(Clone)]
pub(super) struct Resolved {
    pub plugin: Arc<Plugin>,
    pub volume: String,
    pub params: Params,
    pub camera: Camera,
    pub preset: Option<Arc<LoadedPreset>>,
}

fn modified(spec: &VolumeSpec, folder: &Path) -> Option<SystemTime> {
    folder.join(spec.path.as_ref()?).metadata().ok()?.modified().ok()
}

impl Setup {
    /// Checks a scene, and every edit that its timeline will make.
    pub fn new(document: &Document, registry: &Registry) -> Result<Self> {
        Self::succeeding(None, document, registry)
    }

    /// Like [`Self::new`], but keeps those volumes of an earlier scene whose files have not changed.
    pub(super) fn succeeding(
        earlier: Option<&Self>,
        document: &Document,
        registry: &Registry,
    ) -> Result<Self> {
        let unchanged = earlier.cloned().map(|mut earlier| {
            let (specs, folder) = (&earlier.scene.volumes, earlier.document.folder());
            earlier.volumes.retain(|name, opened| {
                folder == document.folder() && opened.modified == modified(&specs[name], folder)
            });
            earlier
        });
        let setup = Self::resolve(unchanged.as_ref(), document.clone().without("timeline"), registry)?;
        Timeline::read(document)?
            .edits()
            .iter()
            .try_fold(setup.clone(), |setup, edit| setup.after(edit, registry))?;
        Ok(setup)
    }

    pub(super) fn resolve(earlier: Option<&Self>, document: Document, registry: &Registry) -> Result<Self> {
        let scene = Scene::read(&document)?;
        let open = |(name, spec): (&String, &VolumeSpec)| {
            let kept = earlier.and_then(|earlier| {
                earlier.volumes.get(name).filter(|_| earlier.scene.volumes[name].same_data(spec))
            });
            let opened = match kept {
                Some(opened) => opened.clone(),
                None => Opened {
                    modified: modified(spec, document.folder()),
                    reader: spec.open(document.folder()).map_err(|cause| {
                        if document.is_bare_volume() {
                            cause
                        } else {
                            document.error(&format!("volumes.{name}"), cause)
                        }
                    })?,
                },
            };
            let frames = opened.reader.header().frames;
            let known = require(
                spec.time < frames,
                format!("volumes.{name}.time"),
                format!("the volume has time steps 0 to {}", frames - 1),
            );
            known.map(|()| (name.clone(), opened)).map_err(|flaw| document.locate(flaw))
        };
        let volumes = scene.volumes.iter().map(open).collect::<Result<_>>()?;
        let mut setup = Self { document, scene, volumes, viewports: IndexMap::new() };
        for (name, viewport) in &setup.scene.viewports {
            let before = earlier.and_then(|earlier| earlier.viewports.get(name));
            let resolved = setup.resolve_viewport(name, viewport, before, registry);
            let resolved =
                resolved.map_err(|flaw| setup.document.locate(below(&format!("viewports.{name}"))(flaw)))?;
            setup.viewports.insert(name.clone(), resolved);
        }
        Ok(setup)
    }

    fn resolve_viewport(
        &self,
        name: &str,
        viewport: &Viewport,
        earlier: Option<&Resolved>,
        registry: &Registry,
    ) -> Result<Resolved, Flaw> {
        let plugin =
            registry.get(&viewport.render_type).map_err(|cause| ("type".to_owned(), cause.to_string()))?;
        let Some(volume) = viewport.volume.clone() else {
            let advice = if self.volumes.is_empty() {
                "add one under `volumes`".into()
            } else {
                suggest("", self.volumes.keys())
            };
            return Err(("volume".into(), format!("the viewport names no volume; {advice}")));
        };
        let reader = &self.volumes[&volume].reader;
        let grid = reader.header().grid;
        let params = Params::resolve(&plugin.manifest.params, &viewport.params).map_err(below("params"))?;
        let steps = params
            .number("step")
            .map_or(0.0, |step| 2.0 * grid.radius() / grid.spacing().min_element() / step);
        let too_many = format!(
            "a ray would take {steps:.0} steps, and the limit is {MAX_STEPS_PER_RAY}; use a longer step"
        );
        require(steps <= MAX_STEPS_PER_RAY, "params.step", too_many)?;
        let [width, height] = viewport.size.map(f64::from);
        let camera = viewport
            .camera
            .suited_to(reader.header())
            .resolve(&grid, width / height)
            .map_err(below("camera"))?;
        registry.pacing().check(&viewport.pacing).map_err(below("pacing"))?;
        let kept = earlier.and_then(|earlier| earlier.preset.as_ref());
        let preset =
            viewport.transfer.load_preset(self.document.folder(), kept).map_err(below("transfer"))?;
        let resolved = Resolved { plugin, volume, params, camera, preset };
        if let Some(wanted) = &viewport.strategy {
            let offered = self.strategy_names(name, &resolved);
            let unknown = format!(
                "`{}` has no strategy `{wanted}`; {}",
                resolved.plugin.name,
                suggest(wanted, &offered)
            );
            let cause = resolved.plugin.problems().first().map_or(unknown, ToString::to_string);
            require(offered.contains(wanted), "strategy", cause)?;
        }
        Ok(resolved)
    }

    /// A provider names all its strategies whatever the device, so any device will do.
    fn strategy_names(&self, name: &str, resolved: &Resolved) -> Vec<String> {
        let abilities =
            Abilities { max_edge: 2048, memory: u32::MAX.into(), filters_16_bit: true, filters_f32: true };
        let source =
            Source::new(&resolved.volume, self.volumes[&resolved.volume].reader.clone(), 0, Load::Arriving);
        let view = View {
            name,
            sources: &[&source],
            params: &resolved.params.clone().completed(|| 0.0),
            transfer: &Transfer {
                unit: 1.0,
                points: resolved.plugin.manifest.look.points(Landmarks::of(&[]), 1.0),
            },
            camera: &resolved.camera,
            clip: &Default::default(),
            size: UVec2::ONE,
            profile: &Profile::new(&self.scene.device, abilities),
        };
        resolved
            .plugin
            .code
            .provide(&Request { view, share: abilities.memory })
            .into_iter()
            .map(|offer| offer.name)
            .collect()
    }

    /// Whether every viewport on a volume reads it piece by piece, and can.
    pub(super) fn is_piecewise(&self, volume: &str) -> bool {
        let mut users = self.viewports.values().filter(|resolved| resolved.volume == volume);
        let can =
            self.volumes[volume].reader.pieces().is_some() && self.scene.volumes[volume].stream.is_none();
        can && users.all(|resolved| resolved.plugin.manifest.piecewise)
    }

    /// Why the providers must run again, coming from an earlier scene. A moved camera is no reason.
    pub fn rebuild_reasons(&self, earlier: &Self) -> Vec<&'static str> {
        let without_cameras = |setup: &Self| -> Vec<_> {
            let viewports = setup.scene.viewports.iter();
            viewports
                .map(|(name, viewport)| {
                    let preset = setup.viewports[name].preset.clone();
                    (name.clone(), Viewport { camera: CameraSpec::default(), ..viewport.clone() }, preset)
                })
                .collect()
        };
        let reopened = |(name, new): (&String, &Opened)| {
            earlier.volumes.get(name).is_none_or(|old| !Arc::ptr_eq(&old.reader, &new.reader))
        };
        let edited = self.volumes.iter().any(reopened)
            || self.scene.volumes != earlier.scene.volumes
            || without_cameras(self) != without_cameras(earlier);
        [(self.scene.device != earlier.scene.device).then_some("memory"), edited.then_some("edited")]
            .into_iter()
            .flatten()
            .collect()
    }

    /// The scene after a command, or why the command is refused.
    pub fn after(&self, command: &Command, registry: &Registry) -> Result<Self> {
        let mut document = self.document.clone();
        let mut move_cameras = |moved: &dyn Fn(Camera) -> Camera| {
            self.viewports.iter().try_for_each(|(name, resolved)| {
                document.set(
                    &format!("viewports.{name}.camera"),
                    serde_json::json!(CameraSpec::from(moved(resolved.camera))),
                    None,
                )
            })
        };
        match command {
            Command::Orbit(degrees) => move_cameras(&|camera| camera.orbited(*degrees))?,
            Command::Zoom(factor) => move_cameras(&|camera| camera.zoomed(*factor))?,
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
        Self::resolve(Some(self), document, registry)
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
