//! Finds the render types and reads their manifests and shaders.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use include_dir::{Dir, include_dir};

use super::extension::Extension;
use super::grids::Defaults;
use super::manifest::SharedParams;
use super::script::{self, Script, Scripted};
use super::sets::{Scope, WithSets, check_sets};
use super::{Folder, Manifest, RenderType};
use crate::files::folder_of;
use crate::gpu::{ShaderFile, ShaderFiles};
use crate::pacing::Parts;
use crate::scene::{Document, ProfileName};
use crate::{Error, Result, suggest};

include!(concat!(env!("OUT_DIR"), "/plugins.rs"));

static PLUGINS: Dir = include_dir!("$CARGO_MANIFEST_DIR/plugins");
static SHADERS: Dir = include_dir!("$CARGO_MANIFEST_DIR/shaders");

const MANIFEST: &str = "plugin.yaml";

/// Where render types and shared shaders come from.
#[derive(Clone, Default)]
pub struct Locations {
    /// A folder whose `shaders` and `plugins` are read in place of the embedded ones.
    pub source: Option<PathBuf>,
    /// More plug-in folders, and folders of them.
    pub plugin_folders: Vec<PathBuf>,
    /// Code for the plug-ins of these names. It takes the place of a script.
    pub compiled: Vec<(String, &'static dyn RenderType)>,
    /// The controllers and predictors.
    pub pacing: Parts,
}

impl Locations {
    /// The source tree, while this program runs from where cargo built it. An installed or copied
    /// program uses what it embeds, whatever has become of that tree.
    pub fn checkout() -> Option<PathBuf> {
        let built_in = Path::new(env!("OUT_DIR")).ancestors().nth(3)?.canonicalize().ok()?;
        let checkout = Path::new(env!("CARGO_MANIFEST_DIR"));
        let running = std::env::current_exe().ok()?.canonicalize().ok()?;
        (running.starts_with(built_in) && checkout.join("shaders").is_dir()).then(|| checkout.into())
    }

    /// Adds the plug-in in whose folder a scene file lies, if it lies in one.
    pub fn for_scene(mut self, scene: &Document) -> Self {
        let folder = folder_of(scene.path());
        let is_new = !self.plugin_folders.iter().any(|known| known == folder);
        if scene.is_on_disk() && is_new && folder.join(MANIFEST).exists() {
            self.plugin_folders.push(folder.into());
        }
        self
    }

    fn built_in(&self, name: &str, embedded: &'static Dir) -> Folder {
        self.source
            .as_ref()
            .map_or(Folder::Embedded(embedded, name.into()), |source| Folder::Disk(source.join(name)))
    }

    /// The folders on disk whose changes matter.
    pub fn folders(&self) -> Vec<PathBuf> {
        let built_in = self.source.iter().flat_map(|source| [source.join("shaders"), source.join("plugins")]);
        built_in.chain(self.plugin_folders.iter().cloned()).collect()
    }
}

/// A render type.
pub struct Plugin {
    /// Its folder's name, which scenes use as `type`.
    pub name: String,
    /// Where it was found.
    pub folder: Folder,
    /// What it declares.
    pub manifest: Manifest,
    /// Its provider and selection.
    pub code: Arc<dyn RenderType>,
    script: Option<Arc<Script>>,
    /// The type that it extends, if any.
    base: Option<Arc<Plugin>>,
    /// The device profiles under which it draws in that type's place.
    profiles: Vec<ProfileName>,
}

impl Plugin {
    /// The module of its entry point.
    pub fn shader(&self) -> String {
        format!("{}::main", self.module())
    }

    fn module(&self) -> String {
        self.base.as_ref().map_or_else(|| module_name(&self.name), |base| base.module())
    }

    /// Whether it is another type with other defaults.
    pub fn is_extension(&self) -> bool {
        self.base.is_some()
    }

    /// Why each function of its script that has been stopped was.
    pub fn problems(&self) -> Vec<Error> {
        self.script.iter().flat_map(|script| script.problems()).collect()
    }

    /// Where its script is or would be, as messages give it.
    pub fn script_path(&self) -> String {
        self.base.as_ref().map_or_else(|| self.path_of(script::FILE), |base| base.script_path())
    }

    /// The text of its script, if that is its code.
    pub fn script_text(&self) -> Option<&str> {
        self.script.as_ref().map(|script| script.text.as_str())
    }

    fn path_of(&self, file: &str) -> String {
        self.folder.path().join(file).display().to_string()
    }
}

fn module_name(folder: &str) -> String {
    folder.replace(|c: char| !c.is_ascii_alphanumeric(), "_")
}

/// Every render type that was found, with all shader sources.
#[derive(Clone)]
pub struct Registry {
    plugins: BTreeMap<String, Result<Arc<Plugin>>>,
    shaders: Arc<ShaderFiles>,
    pacing: Parts,
}

impl Registry {
    /// Reads all folders. A broken plug-in is kept as its error, and does not stop the others.
    pub fn load(locations: &Locations) -> Result<Self> {
        let shared = locations.built_in("shaders", &SHADERS);
        let params_in = |file| read_yaml(&shared, file)?.section("");
        let shared_params = SharedParams {
            march: params_in("march.yaml")?,
            compositing: params_in("compositing.yaml")?,
            light: params_in("light.yaml")?,
        };
        let mut shaders = read_shaders(&shared, "voxbench")?;
        let mut plugins: BTreeMap<String, Result<Arc<Plugin>>> = BTreeMap::new();
        let mut seen: Vec<Folder> = Vec::new();
        let mut extensions = Vec::new();
        let added = locations.plugin_folders.iter().cloned().map(Folder::Disk);
        for parent in [locations.built_in("plugins", &PLUGINS)].into_iter().chain(added) {
            for folder in parent.folders_with(MANIFEST)? {
                let name = folder.name();
                let namesakes = || seen.iter().filter(|earlier| earlier.name() == name);
                if namesakes().any(|earlier| earlier.is_same(&folder)) {
                    continue;
                }
                let plugin = match namesakes().next() {
                    Some(first) => Err(Error::input(format!(
                        "two render types are named `{name}`: {} and {}",
                        first.path().display(),
                        folder.path().display()
                    ))),
                    None => match read_yaml(&folder, MANIFEST) {
                        Ok(document) if Extension::is_in(&document) => {
                            seen.push(folder.clone());
                            extensions.push((folder, document));
                            continue;
                        }
                        document => document.and_then(|document| {
                            read_plugin(folder.clone(), &document, locations, &shared_params, &mut shaders)
                        }),
                    },
                };
                plugins.insert(name, plugin);
                seen.push(folder);
            }
        }
        let mut registry = Self { plugins, shaders: Arc::new(shaders), pacing: locations.pacing.clone() };
        for (folder, document) in extensions {
            let (name, plugin) = (folder.name(), registry.extended(folder, &document));
            // A namesake has left its error here.
            registry.plugins.entry(name).or_insert(plugin);
        }
        Ok(registry)
    }

    fn extended(&self, folder: Folder, document: &Document) -> Result<Arc<Plugin>> {
        let extension: Extension = document.section("")?;
        if let Some(file) = [folder.names_ending(".wgsl")?, folder.names_ending(".rhai")?].concat().first() {
            let cause =
                format!("the type has the code of `{}`, so {file} would never run", extension.extends);
            return Err(document.error("extends", cause));
        }
        let base = self.get(&extension.extends).map_err(|cause| document.error("extends", cause))?;
        Ok(Arc::new(Plugin {
            name: folder.name(),
            folder,
            manifest: extension.manifest(&base.manifest, document)?,
            code: base.code.clone(),
            script: base.script.clone(),
            base: Some(base),
            profiles: extension.profiles,
        }))
    }

    /// The type that draws for a name under a device profile: one that stands in for it there, or else itself.
    pub fn for_profile(&self, name: &str, profile: ProfileName) -> Result<Arc<Plugin>> {
        let stands_in = |plugin: &&Arc<Plugin>| {
            plugin.profiles.contains(&profile) && plugin.base.as_ref().is_some_and(|base| base.name == name)
        };
        self.plugins.values().flatten().find(stands_in).cloned().map_or_else(|| self.get(name), Ok)
    }

    /// The type of a name, or what is wrong with it.
    pub fn get(&self, name: &str) -> Result<Arc<Plugin>> {
        let unknown = || {
            let advice = suggest(name, self.plugins.keys());
            Err(Error::input(format!("unknown type `{name}`; {advice} (`--plugins FOLDER` adds types)")))
        };
        self.plugins.get(name).cloned().unwrap_or_else(unknown)
    }

    /// Every type by name, with the error of each broken one.
    pub fn plugins(&self) -> &BTreeMap<String, Result<Arc<Plugin>>> {
        &self.plugins
    }

    /// Whether a new type of this name would clash with one that is here.
    pub(super) fn is_taken(&self, name: &str) -> bool {
        self.plugins.contains_key(name) || is_module_taken(name, &self.shaders)
    }

    /// The paths of the files that differ from an earlier reading. A script that was stopped counts,
    /// since it gets another try.
    pub fn changes_from(&self, earlier: &Self) -> Vec<String> {
        let (old, new) = (&earlier.shaders, &self.shaders);
        let edited = new.iter().filter(|(module, file)| old.get(*module) != Some(file));
        let removed = old.iter().filter(|(module, _)| !new.contains_key(*module));
        let mut paths: Vec<_> = edited.chain(removed).map(|(_, file)| file.path.clone()).collect();
        for new in self.plugins.values().flatten() {
            let Ok(old) = earlier.get(&new.name) else { continue };
            paths.extend((old.manifest != new.manifest).then(|| new.path_of(MANIFEST)));
            let same_script = old.script_text() == new.script_text() && old.problems().is_empty();
            paths.extend((!same_script).then(|| new.script_path()));
        }
        paths
    }

    /// A type's shaders and script, one after the other.
    pub fn own_text(&self, plugin: &Plugin) -> String {
        let prefix = format!("{}::", plugin.module());
        let shaders = self.shaders.iter().filter(|(module, _)| module.starts_with(&prefix));
        shaders.map(|(_, file)| file.text.as_str()).chain(plugin.script_text()).collect::<Vec<_>>().join("\n")
    }

    /// The controllers and predictors.
    pub fn pacing(&self) -> &Parts {
        &self.pacing
    }

    /// Every shader module.
    pub fn shaders(&self) -> &Arc<ShaderFiles> {
        &self.shaders
    }
}

fn read_yaml(folder: &Folder, name: &str) -> Result<Document> {
    Document::parse(&folder.read(name)?, &folder.path().join(name))
}

fn read_plugin(
    folder: Folder,
    document: &Document,
    locations: &Locations,
    shared_params: &SharedParams,
    shaders: &mut ShaderFiles,
) -> Result<Arc<Plugin>> {
    let name = folder.name();
    let manifest = Manifest::read(document, shared_params)?;
    folder.read("main.wgsl")?;
    let own = read_shaders(&folder, &module_name(&name))?;
    if is_module_taken(&name, shaders) {
        return Err(Error::in_file(folder.path(), "its shaders' module name is taken; rename the folder"));
    }
    let scope = Scope {
        module: module_name(&name),
        shaders: folder.names_ending(".wgsl")?,
        params: manifest.params.clone(),
    };
    check_sets(&manifest.sets, &scope).map_err(|flaw| document.locate(flaw))?;

    let mut compiled =
        locations.compiled.iter().map(|(name, code)| (name.as_str(), *code)).chain(COMPILED.iter().copied());
    let (mut code, script): (Arc<dyn RenderType>, _) = match compiled.find(|(known, _)| *known == name) {
        Some((_, code)) => (Arc::new(code), None),
        None => match read_script(&folder, &scope)? {
            Some(script) => (Arc::new(Scripted(script.clone())), Some(script)),
            None => (Arc::new(default_code(&folder)?), None),
        },
    };
    if !manifest.sets.is_empty() {
        code = Arc::new(WithSets { code, sets: manifest.sets.clone(), scope });
    }
    shaders.extend(own);
    Ok(Arc::new(Plugin { name, folder, manifest, code, script, base: None, profiles: Vec::new() }))
}

/// The defaults would draw something else than the Rust code that a folder holds.
fn default_code(folder: &Folder) -> Result<Defaults> {
    let advice = if folder.has("Cargo.toml")? {
        "in that folder, run `cargo run --release --` in place of `voxbench`"
    } else if folder.has("mod.rs")? {
        "build it in under plugins/, or delete mod.rs to have the default strategies"
    } else {
        return Ok(Defaults);
    };
    Err(Error::in_file(folder.path(), format!("this program lacks its Rust code; {advice}")))
}

fn read_script(folder: &Folder, scope: &Scope) -> Result<Option<Arc<Script>>> {
    let names = folder.names_ending(".rhai")?;
    if let Some(other) = names.iter().find(|name| *name != script::FILE) {
        let cause = format!("it would never run; a plug-in has one script, named {}", script::FILE);
        return Err(Error::in_file(&folder.path().join(other), cause));
    }
    let compile =
        |name: &String| Script::compile(&folder.path().join(name), folder.read(name)?, scope.clone());
    Ok(names.first().map(compile).transpose()?.map(Arc::new))
}

fn is_module_taken(name: &str, shaders: &ShaderFiles) -> bool {
    let prefix = format!("{}::", module_name(name));
    name == "params" || shaders.keys().any(|module| module.starts_with(&prefix))
}

fn read_shaders(folder: &Folder, prefix: &str) -> Result<ShaderFiles> {
    let read = |name: String| {
        let file =
            ShaderFile { path: folder.path().join(&name).display().to_string(), text: folder.read(&name)? };
        Ok((format!("{prefix}::{}", name.trim_end_matches(".wgsl")), file))
    };
    folder.names_ending(".wgsl")?.into_iter().map(read).collect()
}
