//! A type's parameters as its shader sees them.

use indexmap::IndexMap;

use crate::scene::{Param, ParamKind, Params};
use crate::strategy::Defines;

/// Numbers, colours and vectors are fields of the uniform `params`. Switches and choices specialise the
/// shader instead: `lighting: true` defines `LIGHTING`, and a choice defines the index of its option.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ShaderParams {
    /// The source of the module `params`.
    pub module: String,
    /// The uniform's content.
    pub bytes: Vec<u8>,
    /// The switches and choices.
    pub defines: Defines,
}

impl ShaderParams {
    /// Lays out checked values.
    pub fn new(declared: &IndexMap<String, Param>, values: &Params) -> Self {
        let mut laid_out = Self::default();
        let mut fields = String::new();
        for (name, param) in declared {
            let value = values.get(name);
            let implied = param.defines.iter().filter(|_| !param.is_declared_default(value));
            laid_out.defines.extend(implied.map(|define| (define.clone(), 1)));
            let float = |value: &serde_json::Value| (value.as_f64().unwrap_or_default() as f32).to_bits();
            let (wgsl_type, words) = match param.kind {
                ParamKind::Bool | ParamKind::Choice => {
                    let option = param.options.iter().position(|option| value == option);
                    let define = option.map(|index| index as i32).or((value == true).then_some(1));
                    laid_out.defines.extend(define.map(|define| (name.to_uppercase(), define)));
                    continue;
                }
                ParamKind::Text | ParamKind::Data => continue,
                ParamKind::Integer => ("i32", vec![value.as_i64().unwrap_or_default() as u32]),
                ParamKind::Number | ParamKind::Value => ("f32", vec![float(value)]),
                ParamKind::Color | ParamKind::Vector => {
                    ("vec3f", (0..3).map(|index| float(&value[index])).collect())
                }
            };
            let alignment = 4 * words.len().next_power_of_two();
            laid_out.bytes.resize(laid_out.bytes.len().next_multiple_of(alignment), 0);
            laid_out.bytes.extend_from_slice(bytemuck::cast_slice(&words));
            fields += &format!("    {name}: {wgsl_type},\n");
        }
        // A last field, since a struct cannot be empty.
        laid_out.bytes.resize((laid_out.bytes.len() + 4).next_multiple_of(16), 0);
        laid_out.module = format!(
            "struct Params {{\n{fields}    end_of_params: f32,\n}}\n@group(0) @binding(auto) var<uniform> params: Params;\n"
        );
        laid_out
    }
}
