//! WGSL modules with `#import` to one checked shader. The only place that knows naga_oil.

use std::cell::RefCell;
use std::collections::BTreeMap;

use naga_oil::compose::{
    ComposableModuleDescriptor, Composer, ComposerError, NagaModuleDescriptor, ShaderDefValue,
    get_preprocessor_data,
};
use wgpu::naga;

use crate::strategy::Defines;
use crate::{Error, Result};

/// The entry point of every shader.
pub(super) const ENTRY_POINT: &str = "main";

thread_local! {
    /// Kept, since making one compiles twenty regular expressions.
    static COMPOSER: RefCell<Composer> = RefCell::default();
}

/// The source of one module.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ShaderFile {
    /// Its name in messages.
    pub path: String,
    /// Its WGSL.
    pub text: String,
}

/// Modules by name: `voxbench::march`, `dvr::main`.
pub type ShaderFiles = BTreeMap<String, ShaderFile>;

/// A shader and all that it imports, each import before its importer.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Sources(Vec<(String, ShaderFile)>);

/// A shader that naga accepts.
pub(super) struct Composed {
    pub module: naga::Module,
    pub workgroup_size: [u32; 3],
    /// The name and binding number of each variable that the entry point uses.
    pub bindings: Vec<(String, u32)>,
}

/// The composer's report, led by `file:line:column` as other messages are.
fn explained(error: ComposerError, composer: &Composer) -> Error {
    let report = error.emit_to_string(composer);
    let report = report.trim().trim_start_matches("error: ");
    let headline = report.lines().next().unwrap_or_default();
    let place = report
        .lines()
        .find_map(|line| line.trim().strip_prefix("┌─ "))
        .unwrap_or(error.source.path(composer));
    let detail = report
        .lines()
        .skip(1)
        .filter(|line| !line.contains("┌─ ") && !line.trim().starts_with(&format!("= {headline}")));
    Error::input(detail.fold(format!("{place}: {headline}"), |message, line| format!("{message}\n{line}")))
}

impl Sources {
    /// Follows imports, which may reach the shader's own folder, the shared modules and `params`.
    /// One that is not found is left for the composer, which knows its line.
    pub fn gather(files: &ShaderFiles, shader: &str, params: &str) -> Result<Self> {
        let main = files.get(shader).ok_or_else(|| Error::input(format!("there is no shader `{shader}`")))?;
        let params = ShaderFile { path: "the parameters of plugin.yaml".into(), text: params.into() };
        let own = shader.split("::").next();
        let find = |module: &str| match module.split("::").next() {
            Some("params") => Some(&params),
            folder if folder == own || folder == Some("voxbench") => files.get(module),
            _ => None,
        };
        let mut sources = Self(Vec::new());
        sources.add(shader, main, &find, &mut Vec::new());
        Ok(sources)
    }

    fn add<'a>(
        &mut self,
        name: &str,
        file: &ShaderFile,
        find: &dyn Fn(&str) -> Option<&'a ShaderFile>,
        seen: &mut Vec<String>,
    ) {
        seen.push(name.into());
        let mut imports: Vec<_> =
            get_preprocessor_data(&file.text).1.into_iter().map(|import| import.import).collect();
        imports.sort();
        for import in imports {
            if let Some(imported) = find(&import).filter(|_| !seen.contains(&import)) {
                self.add(&import, imported, find, seen);
            }
        }
        self.0.push((name.into(), file.clone()));
    }

    fn main(&self) -> &ShaderFile {
        &self.0.last().expect("a shader is among its own sources").1
    }

    /// An error at the first line that has all of `words`, or else in the shader's own file.
    pub fn error(&self, words: &[&str], cause: impl std::fmt::Display) -> Error {
        let has_all = |line: &str| {
            words.iter().all(|&word| {
                line.split(|c: char| !c.is_alphanumeric() && c != '_').any(|token| token == word)
            })
        };
        let lines = self.0.iter().rev().flat_map(|(_, file)| {
            (1..).zip(file.text.lines()).map(move |(number, line)| (file, number, line))
        });
        let mut code = lines.filter(|(_, _, line)| !line.trim_start().starts_with("//"));
        let (file, line) = code
            .find(|(_, _, line)| has_all(line))
            .map_or((self.main(), 1), |(file, number, _)| (file, number));
        Error::input(format!("{}:{line}: {cause}", file.path))
    }

    pub fn compose(&self, defines: &Defines) -> Result<Composed> {
        COMPOSER.with_borrow_mut(|composer| self.compose_with(composer, defines))
    }

    fn compose_with(&self, composer: &mut Composer, defines: &Defines) -> Result<Composed> {
        composer.module_sets.clear();
        composer.module_index.clear();
        for (name, file) in &self.0[..self.0.len() - 1] {
            // naga_oil blanks the white space before `virtual`, line ends included, unless something stops it.
            let source = &file.text.replace("virtual fn", "/**/virtual fn");
            let module = ComposableModuleDescriptor {
                source,
                file_path: &file.path,
                as_name: Some(name.clone()),
                ..Default::default()
            };
            composer.add_composable_module(module).map(drop).map_err(|error| explained(error, composer))?;
        }
        let shader_defs =
            defines.iter().map(|(name, &value)| (name.clone(), ShaderDefValue::Int(value))).collect();
        let main = NagaModuleDescriptor {
            source: &self.main().text,
            file_path: &self.main().path,
            shader_defs,
            ..Default::default()
        };
        let mut module = composer.make_naga_module(main).map_err(|error| explained(error, composer))?;
        // The composer's own numbers never start again.
        let bound = module.global_variables.iter_mut().filter_map(|(_, variable)| variable.binding.as_mut());
        bound.zip(0..).for_each(|(binding, number)| binding.binding = number);

        let is_entry =
            |entry: &naga::EntryPoint| entry.name == ENTRY_POINT && entry.stage == naga::ShaderStage::Compute;
        let Some(entry) = module.entry_points.iter().position(is_entry) else {
            let cause = if self.main().text.trim().is_empty() {
                "the file is empty"
            } else {
                "there is no `@compute fn main`"
            };
            return Err(self.error(&["compute"], cause));
        };
        let mut validator = naga::valid::Validator::new(
            naga::valid::ValidationFlags::all(),
            naga::valid::Capabilities::all(),
        );
        let info = validator.validate(&module).map_err(|cause| self.error(&["compute"], cause))?;
        let mut bindings = Vec::new();
        for (handle, variable) in module.global_variables.iter() {
            let Some(binding) = variable.binding.filter(|_| !info.get_entry_point(entry)[handle].is_empty())
            else {
                continue;
            };
            let name =
                variable.name.as_deref().unwrap_or_default().split("X_naga_oil").next().unwrap_or_default();
            if binding.group != 0 {
                return Err(
                    self.error(&["var", name], format!("`{name}` must be `@group(0) @binding(auto)`"))
                );
            }
            bindings.push((name.into(), binding.binding));
        }
        Ok(Composed { workgroup_size: module.entry_points[entry].workgroup_size, module, bindings })
    }
}
