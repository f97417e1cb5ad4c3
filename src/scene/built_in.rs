//! The example scenes, embedded in the binary.

static SCENES: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/scenes");

/// The scene that opens when none is named.
pub const DEFAULT_SCENE: &str = "head";

/// The name and text of each built-in scene.
pub fn built_in_scenes() -> impl Iterator<Item = (&'static str, &'static str)> {
    SCENES
        .files()
        .filter_map(|file| Some((file.path().to_str()?.strip_suffix(".yaml")?, file.contents_utf8()?)))
}

/// A small PNG of a built-in scene, as `scripts/gallery` renders it.
pub fn built_in_picture(name: &str) -> Option<&'static [u8]> {
    SCENES.get_file(format!("pictures/{name}.png")).map(|file| file.contents())
}
