//! Finds the render types and reads their manifests and shaders.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use include_dir::{Dir, include_dir};
use indexmap::IndexMap;

use super::{Candidate, Folder, FrameRecord, Grids, Manifest, RenderType, Request, Skipping};
use crate::gpu::{ShaderFile, ShaderFiles};
use crate::pacing::Parts;
use crate::scene::{Document, Param};
use crate::strategy::Strategy;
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
    /// More folders of plug-in folders.
    pub plugin_folders: Vec<PathBuf>,
    /// Code for the plug-ins of these names.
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
    pub code: &'static dyn RenderType,
}

impl Plugin {
    /// The module of its entry point.
    pub fn shader(&self) -> String {
        format!("{}::main", module_name(&self.name))
    }
}

fn module_name(folder: &str) -> String {
    folder.replace(|c: char| !c.is_ascii_alphanumeric(), "_")
}

/// The code of a folder that has none. What its shader could skip is not known.
struct ShaderOnly;

impl RenderType for ShaderOnly {
    fn provide(&self, request: &Request) -> Vec<Strategy> {
        Grids { skipping: Skipping::None, gradients: true }.provide(request)
    }

    fn select(&self, ready: &[Candidate], frame: &FrameRecord) -> Option<usize> {
        Grids::select(ready, frame)
    }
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
        let march_params = read_yaml(&shared, "march.yaml")?.section("")?;
        let mut shaders = read_shaders(&shared, "voxbench")?;
        let mut plugins: BTreeMap<String, Result<Arc<Plugin>>> = BTreeMap::new();
        let added = locations.plugin_folders.iter().cloned().map(Folder::Disk);
        for parent in [locations.built_in("plugins", &PLUGINS)].into_iter().chain(added) {
            for folder in parent.folders_with(MANIFEST)? {
                let name = folder.name();
                let plugin = match plugins.get(&name) {
                    Some(Ok(first)) => Err(Error::input(format!(
                        "two render types are named `{name}`: {} and {}",
                        first.folder.path().display(),
                        folder.path().display()
                    ))),
                    _ => read_plugin(folder, locations, &march_params, &mut shaders),
                };
                plugins.insert(name, plugin);
            }
        }
        Ok(Self { plugins, shaders: Arc::new(shaders), pacing: locations.pacing.clone() })
    }

    /// The type of a name, or what is wrong with it.
    pub fn get(&self, name: &str) -> Result<Arc<Plugin>> {
        let unknown =
            || Err(Error::input(format!("unknown type `{name}`; {}", suggest(name, self.plugins.keys()))));
        self.plugins.get(name).cloned().unwrap_or_else(unknown)
    }

    /// Every type by name, with the error of each broken one.
    pub fn plugins(&self) -> &BTreeMap<String, Result<Arc<Plugin>>> {
        &self.plugins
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
    locations: &Locations,
    march_params: &IndexMap<String, Param>,
    shaders: &mut ShaderFiles,
) -> Result<Arc<Plugin>> {
    let name = folder.name();
    let manifest = Manifest::read(&read_yaml(&folder, MANIFEST)?, march_params)?;
    folder.read("main.wgsl")?;
    let own = read_shaders(&folder, &module_name(&name))?;
    if own.keys().any(|module| shaders.contains_key(module)) || name == "voxbench" {
        return Err(Error::in_file(folder.path(), "its shaders' module name is taken; rename the folder"));
    }
    shaders.extend(own);
    let mut compiled =
        locations.compiled.iter().map(|(name, code)| (name.as_str(), *code)).chain(COMPILED.iter().copied());
    let code =
        compiled.find(|(known, _)| *known == name).map_or(&ShaderOnly as &dyn RenderType, |(_, code)| code);
    Ok(Arc::new(Plugin { name, folder, manifest, code }))
}

fn read_shaders(folder: &Folder, prefix: &str) -> Result<ShaderFiles> {
    let read = |name: String| {
        let file =
            ShaderFile { path: folder.path().join(&name).display().to_string(), text: folder.read(&name)? };
        Ok((format!("{prefix}::{}", name.trim_end_matches(".wgsl")), file))
    };
    folder.names_ending(".wgsl")?.into_iter().map(read).collect()
}
