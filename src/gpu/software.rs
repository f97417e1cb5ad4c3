//! A rewrite of shaders for software drivers.

use wgpu::naga::{self, AddressSpace, Expression, Span, Statement};

/// Reads each bound uniform from a storage buffer, once, at the start of the entry point.
///
/// Mesa's lavapipe compiles a shader again whenever a uniform that steers a branch changes, inside
/// the time that is being measured, and version 22.3 can crash in doing so. It leaves storage alone.
pub(super) fn preload_uniforms(module: &mut naga::Module, is_bound: impl Fn(u32) -> bool) {
    let is_bound_uniform = |variable: &naga::GlobalVariable| {
        variable.space == AddressSpace::Uniform
            && variable.binding.is_some_and(|binding| is_bound(binding.binding))
    };
    let uniforms: Vec<_> = module
        .global_variables
        .iter()
        .filter(|(_, variable)| is_bound_uniform(variable))
        .map(|(handle, _)| handle)
        .collect();
    for copy in uniforms {
        let space = AddressSpace::Storage { access: naga::StorageAccess::LOAD };
        let buffer = naga::GlobalVariable { space, ..module.global_variables[copy].clone() };
        let buffer = module.global_variables.append(buffer, Span::UNDEFINED);
        (module.global_variables[copy].space, module.global_variables[copy].binding) =
            (AddressSpace::Private, None);
        for naga::EntryPoint { function, .. } in &mut module.entry_points {
            let [from, pointer] = [buffer, copy].map(|variable| {
                function.expressions.append(Expression::GlobalVariable(variable), Span::UNDEFINED)
            });
            let value = function.expressions.append(Expression::Load { pointer: from }, Span::UNDEFINED);
            let load = [
                Statement::Emit(naga::Range::new_from_bounds(value, value)),
                Statement::Store { pointer, value },
            ];
            function.body.splice(0..0, naga::Block::from_vec(load.into()));
        }
    }
}
