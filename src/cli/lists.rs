//! `voxbench adapters`, `plugin list`, `presets`, `scene list` and `scene show`.

use std::path::Path;

use super::{Context, console};
use crate::formats::presets::{self, Preset};
use crate::gpu::AdapterReport;
use crate::plugin::{Plugin, Registry};
use crate::scene::{Bytes, built_in_scenes};
use crate::{Error, Result, suggest};

pub fn adapters(json: bool) -> Result<String> {
    let adapters = crate::gpu::adapters()?;
    Ok(match json {
        true => format!("{:#}\n", serde_json::json!(adapters)),
        false => adapters.iter().map(describe_adapter).collect::<Vec<_>>().join("\n"),
    })
}

fn describe_adapter(adapter: &AdapterReport) -> String {
    let yes_or_no = |able: bool| if able { "yes" } else { "no" }.to_owned();
    console::labelled([
        ("name", adapter.name.clone()),
        ("class", adapter.class.into()),
        ("backend", adapter.backend.into()),
        ("driver", adapter.driver.clone()),
        ("longest 3D edge", adapter.abilities.max_edge.to_string()),
        ("default budget", Bytes(adapter.abilities.memory).to_string()),
        ("timestamps", yes_or_no(adapter.timestamps)),
        ("filters 16-bit", yes_or_no(adapter.abilities.filters_16_bit)),
        ("filters float32", yes_or_no(adapter.abilities.filters_f32)),
    ])
}

pub fn plugins(context: &Context) -> Result<String> {
    let registry = Registry::load(&context.options.locations)?;
    for (name, plugin) in registry.plugins() {
        if let Err(cause) = plugin {
            console::say(format!("warning: the type `{name}` is broken: {cause}"));
        }
    }
    Ok(registry.plugins().values().flatten().map(|plugin| describe_plugin(plugin)).collect())
}

fn describe_plugin(Plugin { name, manifest, .. }: &Plugin) -> String {
    let params: Vec<&str> = manifest.params.keys().map(String::as_str).collect();
    let params = (!params.is_empty()).then(|| ("", format!("params: {}", params.join(", "))));
    console::labelled([(name.as_str(), manifest.description.clone())].into_iter().chain(params))
}

pub fn presets(file: Option<&Path>) -> Result<String> {
    let all = match file {
        Some(file) => presets::all_in(file)?,
        None => presets::names().into_iter().map(|name| (name.into(), presets::built_in(name))).collect(),
    };
    let line = |(name, preset): (String, Result<Preset>)| {
        (
            name,
            preset.map_or_else(|cause| format!("not readable: {cause}"), |preset| describe_preset(&preset)),
        )
    };
    Ok(console::labelled(all.into_iter().map(line)))
}

fn describe_preset(Preset { points, relative, has_opacity, .. }: &Preset) -> String {
    let parts = if *has_opacity { "colour and opacity" } else { "colour" };
    let [low, high] = [0, points.len() - 1].map(|index| points[index].value as f32);
    if *relative { format!("{parts} over the data's range") } else { format!("{parts} from {low} to {high}") }
}

pub fn scenes() -> String {
    let opening_comment = |text: &str| text.lines().next()?.strip_prefix("# ").map(str::to_owned);
    console::labelled(built_in_scenes().map(|(name, text)| (name, opening_comment(text).unwrap_or_default())))
}

pub fn scene_text(wanted: &str) -> Result<String> {
    let unknown = || {
        let advice = suggest(wanted, built_in_scenes().map(|(name, _)| name));
        Error::input(format!("there is no built-in scene `{wanted}`; {advice}"))
    };
    built_in_scenes().find(|(name, _)| *name == wanted).map(|(_, text)| text.into()).ok_or_else(unknown)
}
