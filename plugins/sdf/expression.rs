//! A scene's WGSL expression is checked alone, so that a mistake is reported at its key and not in generated code.

use std::error::Error;

use wgpu::naga::front::wgsl::parse_str;
use wgpu::naga::valid::{Capabilities, ValidationFlags, Validator};

/// The compiler recurses once per operator.
const MAX_LENGTH: usize = 1000;
/// What would end the expression, hide the code after it, or be read by the shader preprocessor.
const FORBIDDEN: [&str; 10] = [";", "{", "}", "//", "/*", "#", "@", ":", "\"", "\\"];

/// The expression with the type `f32`, which a bare literal does not have.
pub fn as_float(text: &str) -> String {
    format!("f32({text})")
}

pub fn check(text: &str) -> Result<(), String> {
    if text.len() > MAX_LENGTH {
        return Err(format!("an expression may have {MAX_LENGTH} characters, and this has {}", text.len()));
    }
    if let Some(found) = FORBIDDEN.iter().find(|mark| text.contains(*mark)) {
        return Err(format!("it must be one WGSL expression in the point `p`, with no `{found}`"));
    }
    let start = "fn distance_at(p: vec3f) -> f32 { return ";
    let source = format!("{start}{text}; }}");
    let module = parse_str(&source).map_err(|error| {
        let place =
            error.location(&source).and_then(|at| text.get(..(at.offset as usize).checked_sub(start.len())?));
        let place = place.map(|before| format!(" at character {}", before.chars().count() + 1));
        format!("bad WGSL{}: {}", place.unwrap_or_default(), error.message())
    })?;
    let mut validator = Validator::new(ValidationFlags::all(), Capabilities::empty());
    let info = validator.validate(&module).map_err(|error| {
        let causes = std::iter::successors(Some(error.as_inner() as &dyn Error), |&cause| cause.source());
        format!("bad WGSL, which must give one `f32`: {}", causes.last().expect("it starts with one"))
    })?;
    // Derivatives are valid WGSL, but only in a fragment shader.
    let runs_in_compute = module.functions.iter().all(|(function, _)| {
        info[function].available_stages.contains(wgpu::naga::valid::ShaderStages::COMPUTE)
    });
    runs_in_compute.then_some(()).ok_or_else(|| "it uses a function that compute shaders lack".into())
}
