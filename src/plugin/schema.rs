//! A JSON Schema of scenes, for editors.

use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

use super::{Plugin, Registry};
use crate::scene::{Param, ParamKind, Scene, Viewport};

/// The schema of a scene whose viewports may have any working type of a registry, with its parameters.
pub fn scene_schema(registry: &Registry) -> Value {
    // The newest draft that the common YAML editors know in full.
    let mut schema = SchemaSettings::draft07().into_generator().into_root_schema_for::<Scene>().to_value();
    let plugins = || registry.plugins().values().flatten();
    let viewport = &mut schema["definitions"]["Viewport"];
    viewport["properties"]["type"]["enum"] = plugins().map(|plugin| plugin.name.clone()).collect();
    viewport["allOf"] = plugins().map(|plugin| params_of(plugin)).collect();
    schema
}

fn params_of(Plugin { name, manifest, .. }: &Plugin) -> Value {
    let [params, layer_params] = [&manifest.params, &manifest.layer_params].map(|declared| {
        let each: Map<_, _> =
            declared.iter().map(|(name, param)| (name.clone(), param_schema(param))).collect();
        json!({"properties": each, "additionalProperties": false})
    });
    let layers = json!({"maxItems": manifest.layers, "items": {"properties": {"params": layer_params}}});
    let required = if *name == Viewport::default().render_type { json!([]) } else { json!(["type"]) };
    json!({
        "if": {"properties": {"type": {"const": name}}, "required": required},
        "then": {"properties": {"params": params, "layers": layers}},
    })
}

fn param_schema(param: &Param) -> Value {
    let triple = |items| json!({"type": "array", "items": items, "minItems": 3, "maxItems": 3});
    let mut schema = match param.kind {
        ParamKind::Bool => json!({"type": "boolean"}),
        ParamKind::Integer => json!({"type": "integer"}),
        ParamKind::Number | ParamKind::Value => json!({"type": "number"}),
        ParamKind::Color => triple(json!({"type": "number", "minimum": 0, "maximum": 1})),
        ParamKind::Vector => triple(json!({"type": "number"})),
        ParamKind::Text => json!({"type": "string"}),
        ParamKind::Data => json!({}),
        ParamKind::Choice => json!({"enum": param.options}),
    };
    let stated = [
        ("description", json!(param.help)),
        ("default", param.default.clone()),
        ("minimum", json!(param.min)),
        ("maximum", json!(param.max)),
    ];
    stated.into_iter().filter(|(_, value)| !value.is_null()).for_each(|(key, value)| schema[key] = value);
    schema
}
