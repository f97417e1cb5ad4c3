//! Solids from signed-distance fields, baked into an atlas or evaluated along each ray.

mod atlas;
mod baker;
mod bounds;
mod buffers;
mod expression;
mod lattice;
mod model;
mod part;
mod plan;
mod program;
mod read;
mod spec;

use std::sync::Arc;

use voxbench::plugin::{
    Fill, Legend, LegendEntry, RenderType, Request, Role, SetSpec, Source, Stage, Strategy, TextureFormat,
    View, finest_grid,
};
use voxbench::scene::Flaw;

use baker::Baker;
use model::{Field, Model};

/// The `sdf` render type.
pub struct Type;

impl RenderType for Type {
    fn stage(&self, stage: &mut Stage) -> Result<(), Flaw> {
        let model = Model::read(stage)?;
        stage.layers.clear();
        (stage.needs, stage.space) = (model.volumes.clone(), Some(model.space()));
        stage.keep(model);
        Ok(())
    }

    /// `analytic` needs no atlas, so it also draws where the budget has no room for one.
    fn provide(&self, request: &Request) -> Vec<Strategy> {
        let (view, fields) = (&request.view, &Model::of(&request.view).fields);
        let (generated, kinds) = program::module(fields.iter().map(|field| &field.program));
        let mut common = Strategy { buffers: buffers::fields(view, &kinds).into(), ..Strategy::new("") };
        common.grid = Some(view.staged.space.dims);
        common.defines.insert("SCENE_EDGE".into(), model::SCENE_EDGE as i32);
        for (index, source) in view.sources.iter().enumerate() {
            common = common.bind(&program::texture_name(index), Role::Base, voxels(request, source));
        }
        let mut analytic = Strategy { name: "analytic".into(), generated, ..common.clone() };
        analytic.buffers.push(buffers::numbers(view, fields.iter()));
        vec![baked(request, common), analytic]
    }

    fn legend(&self, view: &View) -> Option<Legend> {
        let entry = |field: &Field| LegendEntry {
            id: field.name.as_str().into(),
            name: if field.subtracts { "(cuts)".into() } else { String::new() },
            key: format!("params.fields.{}", field.name),
            visible: field.visible,
            color: Some(field.color),
            ..LegendEntry::default()
        };
        let entries = Model::of(view).fields.iter().map(entry).collect();
        Some(Legend { title: "Fields".into(), entries, ..Legend::default() })
    }
}

/// A sampled volume, on the finest grid that leaves half of the share to the atlas.
fn voxels(request: &Request, source: &Source) -> SetSpec {
    let View { profile, sources, .. } = request.view;
    let fits =
        |dims| SetSpec::voxels(source, dims, profile).bytes() <= request.share / 2 / sources.len() as u64;
    SetSpec::voxels(source, finest_grid(source.header().grid.dims, profile.max_edge, fits), profile)
}

/// The atlas does not follow the size of the fields, so an edit keeps it and all that is baked in it.
fn baked(request: &Request, common: Strategy) -> Strategy {
    let view = &request.view;
    let asked = (view.params.number("atlas").unwrap_or_default() * f64::from(1 << 20)) as u64;
    let room = request.share.saturating_sub(SetSpec::total_bytes(common.sets())).min(asked);
    let least = plan::SLOTS_PER_FIELD * Model::of(view).fields.len() as u64;
    let slots = atlas::layout(room / atlas::SLOT_BYTES, least, view.profile.max_edge);
    let fill = Fill::Driven { owner: view.name.into(), source: None };
    let atlas =
        SetSpec::new(format!("{}/atlas", view.name), slots * lattice::BRICK, TextureFormat::R32Float, fill);
    let driver = Arc::new(move || Box::new(Baker::new(slots)) as _);
    let mut baked = Strategy { name: "baked".into(), driver: Some(driver), ..common };
    baked.defines.insert("LATTICES".into(), buffers::MAX_LATTICES as i32);
    baked.defines.insert("BRICK".into(), lattice::BRICK as i32);
    baked.bind("atlas", Role::Base, atlas).define("BAKED")
}
