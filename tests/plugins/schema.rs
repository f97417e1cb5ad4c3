//! `voxbench schema`.

use serde_json::json;

use crate::fixtures::mine;

#[test]
fn the_schema_has_the_scene_keys_and_each_types_own_parameters() {
    let manifest = "version: 1\nparams: {gain: {type: number, default: 2, min: 1, help: Brightness}}";
    let schema = mine(&[("plugin.yaml", manifest)]).run("schema --plugins types").json();
    assert_eq!(schema["required"], json!(["viewports"]));
    assert!(schema["properties"]["timeline"].is_object());
    assert_eq!(schema["definitions"]["Bytes"]["type"], json!(["integer", "string"]));

    let viewport = &schema["definitions"]["Viewport"];
    assert!(viewport["properties"]["type"]["enum"].as_array().unwrap().contains(&json!("mine")));
    let rules = viewport["allOf"].as_array().unwrap();
    let rule = rules.iter().find(|rule| rule["if"]["properties"]["type"]["const"] == "mine").unwrap();
    let gain = json!({"type": "number", "description": "Brightness", "default": 2, "minimum": 1.0});
    let params = json!({"properties": {"gain": gain}, "additionalProperties": false});
    assert_eq!(rule["then"]["properties"]["params"], params);
}
