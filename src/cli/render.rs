//! `voxbench render`.

use std::path::{Path, PathBuf};

use super::{Context, console};
use crate::files::{folder_of, is_same};
use crate::scene::{Scene, Timeline};
use crate::session::{Options, Session, ViewportStatus};
use crate::strategy::State;
use crate::{Error, PictureFormat, Result};

/// Less rounds to 0 in 8 bits.
const FAINTEST: f32 = 0.5 / 255.0;

const EXAMPLES: &str = "\
Examples:
  voxbench render scan.nii.gz -o scan.png
  voxbench render head --viewport reduced --frame 30 -o frame.npy
  voxbench render scan.nii.gz -o mip.png --set viewports.main.type=mip";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A scene file, a volume or a built-in scene
    #[arg(value_name = "SCENE or VOLUME")]
    scene: PathBuf,
    /// A .png (8 bits, straight alpha) or .npy (float32, premultiplied) file
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The viewport to draw [default: the first]
    #[arg(long, value_name = "NAME")]
    viewport: Option<String>,
    /// Draw the scene as its timeline has it on this frame
    #[arg(long, value_name = "N", default_value_t = 0)]
    frame: u32,
}

pub fn run(arguments: &Arguments, context: &Context) -> Result<String> {
    let Arguments { scene, output, viewport, frame } = arguments;
    check_name(output)?;
    let document = context.open(scene)?;
    check_is_no_input(output, &Scene::read(&document)?, document.folder())?;
    let timeline = Timeline::read(&document)?;
    timeline.check_frame(*frame).map_err(Error::input)?;

    let mut session = Session::open(&document, Options { once: true, ..context.terminal_options() })?;
    let mut commands = timeline.commands().take(*frame as usize + 1).flatten();
    commands.try_for_each(|command| session.apply(&command))?;
    let scene = session.status().scene;
    let name = viewport.as_ref().or(scene.viewports.keys().next()).expect("a scene has a viewport");
    let picture = session.render(name)?;
    picture.save(output, scene.viewports[name].background)?;
    let status = &session.status().viewports[name];
    tell_losses(status);
    if picture.pixels.as_flattened().iter().all(|&value| value < FAINTEST) {
        let advice =
            "; check that the camera and `clip` meet the volume, and that `params` leave something visible";
        let advice = if status.warnings.is_empty() { advice } else { "" };
        console::warn(format!("the picture is empty{advice}"));
    }
    // The default has drawn in place of a stopped script, which is not the picture that was asked for.
    status.plugin.problems().into_iter().next().map_or(Ok(String::new()), Err)
}

fn check_name(output: &Path) -> Result<()> {
    PictureFormat::of(output)?;
    match (output.is_dir(), folder_of(output).is_dir()) {
        (true, _) => Err(Error::in_file(output, "it is a folder")),
        (_, false) => Err(Error::in_file(output, "its folder does not exist")),
        _ => Ok(()),
    }
}

/// Volumes and pictures can both be `.npy` files.
fn check_is_no_input(output: &Path, scene: &Scene, folder: &Path) -> Result<()> {
    let mut inputs = scene.volumes.values().filter_map(|volume| volume.path.as_ref());
    match inputs.any(|path| is_same(output, &folder.join(path))) {
        true => Err(Error::in_file(output, "it is a volume of the scene; name another file")),
        false => Ok(()),
    }
}

fn tell_losses(viewport: &ViewportStatus) {
    viewport.channel_note.iter().for_each(|note| console::say(format!("note: {note}")));
    viewport.warnings.iter().for_each(console::warn);
    if let Some(verdict) = viewport.verdict.as_ref().filter(|verdict| verdict.state != State::Lossless) {
        console::warn(format!("the picture is not lossless: {}", verdict.causes.join("; ")));
        viewport.notes.iter().for_each(|note| console::say(format!("note: {note}")));
    }
}
