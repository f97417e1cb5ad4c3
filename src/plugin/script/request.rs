//! The `request` of a script's provider: facts to read, and the sets that it can describe.

use std::sync::Arc;

use glam::UVec2;
use rhai::{Array, Dynamic, Engine, Map};
use serde::Deserialize;
use serde_json::{Value, json};

use super::driver::ScriptDriver;
use super::values::{cast, dims_to_script, ensure, read, read_dims, to_int, to_script};
use super::{Answer, Script};
use crate::plugin::sets::{Format, Inputs, SetDeclaration};
use crate::plugin::{Grids, Request, Skipping, distance_map, finest_grid, stored_gradients};
use crate::scene::{Camera, CameraSpec, Clip, Params, Transfer};
use crate::strategy::{Layer, Load, Profile, SetSpec, Source, Staged, Strategy, View};
use crate::suggest;

/// A script's values cannot borrow.
pub struct OwnedRequest {
    name: String,
    sources: Vec<Source>,
    layers: Vec<Layer>,
    staged: Staged,
    params: Params,
    transfer: Transfer,
    camera: Camera,
    clip: Clip,
    size: UVec2,
    profile: Profile,
    share: u64,
    script: Arc<Script>,
    facts: Map,
}

type Handle = Arc<OwnedRequest>;

/// What a script can read of a view.
pub fn view_facts(view: &View) -> Map {
    let source = view.sources[0];
    let grid = source.header().grid;
    let facts = [
        ("viewport", json!(view.name)),
        ("size", json!(view.size)),
        ("params", json!(view.params)),
        ("camera", json!(CameraSpec::from(*view.camera))),
        ("dims", json!(grid.dims)),
        ("spacing", json!(grid.spacing())),
        ("range", json!(source.range)),
        ("time", json!(source.time)),
        ("loading", json!(source.load == Load::Arriving)),
        ("max_edge", json!(view.profile.max_edge)),
    ];
    facts.iter().map(|(name, value)| ((*name).into(), to_script(value))).collect()
}

impl OwnedRequest {
    pub fn new(request: &Request, script: &Arc<Script>) -> Handle {
        let view = request.view;
        let interval = |ends: [f64; 2]| Dynamic::from_array(ends.map(Dynamic::from_float).into());
        let mut facts = view_facts(&view);
        facts.extend([
            ("share".into(), to_int(request.share).into()),
            (
                "visible".into(),
                Dynamic::from_array(request.ramps().visible.into_iter().map(interval).collect()),
            ),
        ]);
        Arc::new(Self {
            name: view.name.into(),
            sources: view.sources.iter().copied().cloned().collect(),
            layers: view.layers.into(),
            staged: view.staged.clone(),
            params: view.params.clone(),
            transfer: view.transfer.clone(),
            camera: *view.camera,
            clip: view.clip.clone(),
            size: view.size,
            profile: *view.profile,
            share: request.share,
            script: script.clone(),
            facts,
        })
    }

    fn borrowed<T>(&self, with: impl FnOnce(&Request) -> T) -> T {
        let Self { name, layers, staged, params, transfer, camera, clip, profile, .. } = self;
        let sources = &self.sources.iter().collect::<Vec<_>>();
        let view =
            View { name, sources, layers, staged, params, transfer, camera, clip, size: self.size, profile };
        with(&Request { view, share: self.share })
    }

    fn fact(&self, name: &str) -> Answer<Dynamic> {
        let unknown = || format!("a request has no `{name}`; {}", suggest(name, self.facts.keys())).into();
        self.facts.get(name).cloned().ok_or_else(unknown)
    }

    fn grids(&self, options: Map) -> Answer<Array> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Options {
            #[serde(default)]
            skip: Value,
            gradients: Option<bool>,
        }
        let Options { skip, gradients } = read("grids", options)?;
        let skipping = match skip {
            Value::Null => Skipping::None,
            _ if skip == "ranges" => Skipping::ByRange,
            _ => Skipping::Outside(
                serde_json::from_value(skip)
                    .map_err(|_| "`skip` is \"ranges\" or a list of intervals, such as `request.visible`")?,
            ),
        };
        let grids = Grids { skipping, gradients: gradients.unwrap_or(true) };
        Ok(self.borrowed(|request| grids.provide(request)).into_iter().map(Dynamic::from).collect())
    }

    fn voxels(&self, dims: Array) -> Answer<Arc<SetSpec>> {
        let (dims, source) = (read_dims(dims)?, &self.sources[0]);
        let full = source.header().grid.dims;
        ensure(dims.cmple(full).all(), || format!("{dims} is finer than the volume, which has {full}"))?;
        Ok(SetSpec::voxels(source, dims, &self.profile).into())
    }

    fn finest_dims(&self, bytes: i64) -> Array {
        let source = &self.sources[0];
        let fits = |dims| to_int(SetSpec::voxels(source, dims, &self.profile).bytes()) <= bytes;
        dims_to_script(finest_grid(source.header().grid.dims, self.profile.max_edge, fits))
    }

    fn computed(&self, name: &str, inputs: Map, declaration: Map) -> Answer<Dynamic> {
        let inputs = inputs.into_iter().map(|(name, set)| Ok((name.into(), cast(set, "a set as an input")?)));
        let inputs: Inputs = inputs.collect::<Answer<_>>()?;
        let (declaration, scope): (SetDeclaration, _) = (read(name, declaration)?, &self.script.scope);
        let names: Vec<_> = inputs.keys().cloned().collect();
        declaration.check(scope, &names).map_err(|(key, cause)| format!("{name}.{key}: {cause}"))?;
        let set = self.borrowed(|request| declaration.describe(name, scope, request, &inputs));
        let set = set.ok_or("the set needs `dims` or the input `voxels`, and its `when` must be on")?;
        Ok(Dynamic::from(Arc::new(set)))
    }

    fn driven_set(&self, name: &str, dims: Array, format: &str) -> Answer<Arc<SetSpec>> {
        let (dims, format) = (read_dims(dims)?, read::<Format>("the format", format.to_owned())?);
        Ok(self.borrowed(|request| SetSpec::driven(&request.view, name, dims, format.into())).into())
    }

    fn drive(&self, strategy: Strategy) -> Answer<Strategy> {
        ensure(self.script.has("prepare"), || "a driven strategy needs `fn prepare(view)`".into())?;
        let script = self.script.clone();
        let dims = strategy.base().map(|base| base.dims);
        Ok(Strategy {
            driver: Some(Arc::new(move || Box::new(ScriptDriver::new(script.clone(), dims)))),
            ..strategy
        })
    }
}

pub fn register(engine: &mut Engine) {
    engine
        .register_type_with_name::<Handle>("Request")
        .register_indexer_get(|request: &mut Handle, name: &str| request.fact(name))
        .register_fn("grids", |request: Handle| request.grids(Map::new()))
        .register_fn("grids", |request: Handle, options: Map| request.grids(options))
        .register_fn("finest_dims", |request: Handle, bytes: i64| request.finest_dims(bytes))
        .register_fn("voxels", |request: Handle, dims: Array| request.voxels(dims))
        .register_fn("distance_map", |request: Handle, voxels: Arc<SetSpec>, intervals: Array| -> Answer<_> {
            let intervals: Vec<[f64; 2]> = read("the intervals", intervals)?;
            Ok(Arc::new(distance_map(&voxels, &intervals, &request.borrowed(|request| request.encoding()))))
        })
        .register_fn("stored_gradients", |request: Handle, voxels: Arc<SetSpec>| {
            let (set, define) = request
                .borrowed(|request| stored_gradients(&voxels, request.source().range, &request.encoding()));
            Map::from([("set".into(), Dynamic::from(Arc::new(set))), ("define".into(), define.into())])
        })
        .register_fn("computed", |request: Handle, name: &str, inputs: Map, declaration: Map| {
            request.computed(name, inputs, declaration)
        })
        .register_fn("driven_set", |request: Handle, name: &str, dims: Array, format: &str| {
            request.driven_set(name, dims, format)
        })
        .register_fn("drive", |request: Handle, strategy: Strategy| request.drive(strategy));
}
