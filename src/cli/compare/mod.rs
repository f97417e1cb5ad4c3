//! `voxbench compare`.

mod arguments;
mod files;
mod words;

use std::path::Path;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish};
use serde_json::{Value, json};

pub use arguments::Arguments;
use arguments::Sides;
pub use files::Files;

use super::{Context, console};
use crate::measure::WholeVolumes;
use crate::measure::compare::{
    Comparison, Contender, ImageError, Poses, Reference, Timing, Tuning, as_in_png, read_picture,
};
use crate::measure::held::overridden;
use crate::scene::Document;
use crate::session::{Options, Session};
use crate::{Error, Picture, PictureFormat, Result};

const FORMAT_VERSION: u32 = 1;

/// What a comparison of either kind leaves.
struct Outcome {
    json: Value,
    text: String,
    /// A, B and the reference if there is one, with their colours as they were compared.
    pictures: Vec<Picture>,
    failures: Vec<String>,
}

pub fn run(arguments: &Arguments, context: &Context) -> Result<String> {
    if arguments.b.is_none() && arguments.sides == Sides::default() {
        return Err(Error::input("name a second picture or scene, or tell the sides apart, as with --set-b"));
    }
    let paths = [&*arguments.a, arguments.b.as_deref().unwrap_or(&arguments.a)];
    let files =
        arguments.output.as_deref().map(|folder| Files::new(folder, arguments.force, &paths)).transpose()?;
    let (a, b) = rayon::join(|| read_picture(paths[0]), || read_picture(paths[1]));
    let outcome = match [a?, b?] {
        [None, None] => of_scenes(paths, arguments, context)?,
        pictures => of_pictures(paths, pictures, arguments, context)?,
    };
    let json = versioned(outcome.json);
    console::print(if arguments.json { &json } else { &outcome.text })?;
    files.map_or(Ok(()), |files| files.write(&json, &outcome.pictures))?;
    match outcome.failures.is_empty() {
        true => Ok(String::new()),
        false => Err(Error::Failed(outcome.failures.join("; "))),
    }
}

/// The text of some figures, with the versions of their format and of the program.
pub fn versioned(mut figures: Value) -> String {
    figures["format_version"] = FORMAT_VERSION.into();
    figures["version"] = env!("CARGO_PKG_VERSION").into();
    format!("{figures:#}\n")
}

/// The scene of side 0 or 1. `whole` hears which of its volumes it holds.
fn scene_of(
    side: usize,
    path: &Path,
    whole: &mut WholeVolumes,
    arguments: &Arguments,
    context: &Context,
) -> Result<Document> {
    let (mut document, sides) = (open_scene(path, arguments, context)?, &arguments.sides);
    [&sides.set_a, &sides.set_b][side].iter().try_for_each(|assignment| document.assign(assignment))?;
    whole.add_document(&document, &options_of(side, sides, context).locations).map(|()| document)
}

/// Opens that scene, with the voxels that the `other` side has read.
fn open_side(
    side: usize,
    document: &Document,
    other: Option<&mut Session>,
    sides: &Sides,
    context: &Context,
) -> Result<Contender> {
    let viewport = sides.viewports.as_ref().map(|names| &*names[side]);
    let mut contender = Contender::open_beside(other, document, viewport, options_of(side, sides, context))?;
    sides.strategies.iter().try_for_each(|names| contender.hold(&contender.key("strategy"), &names[side]))?;
    Ok(contender)
}

/// Opens both sides, and reads the scene of the reference if one is named. All read their volumes alike.
fn open_sides(
    paths: [&Path; 2],
    arguments: &Arguments,
    context: &Context,
) -> Result<([Contender; 2], Option<Document>)> {
    let mut whole = WholeVolumes::default();
    let mut of_a = scene_of(0, paths[0], &mut whole, arguments, context)?;
    let mut of_b = scene_of(1, paths[1], &mut whole, arguments, context)?;
    let reference = arguments.method.reference_scene.as_ref();
    let mut reference = reference.map(|path| open_scene(path, arguments, context)).transpose()?;
    reference.iter().try_for_each(|document| whole.add_document(document, &context.options.locations))?;
    [&mut of_a, &mut of_b]
        .into_iter()
        .chain(&mut reference)
        .try_for_each(|document| whole.apply(document))?;
    let mut a = open_side(0, &of_a, None, &arguments.sides, context)?;
    let b = open_side(1, &of_b, Some(a.lend()), &arguments.sides, context)?;
    Ok(([a, b], reference))
}

fn open_scene(path: &Path, arguments: &Arguments, context: &Context) -> Result<Document> {
    let mut document = context.open(path)?;
    arguments.method.poses.map_or(Ok(()), |_| Poses::give_path(&mut document))?;
    Ok(document)
}

fn options_of(side: usize, sides: &Sides, context: &Context) -> Options {
    let mut options = context.options.clone();
    let locations = &mut options.locations;
    locations.plugin_folders.extend([&sides.plugins_a, &sides.plugins_b][side].iter().cloned());
    locations.source = [&sides.source_a, &sides.source_b][side].clone().or(locations.source.take());
    options
}

fn of_pictures(
    paths: [&Path; 2],
    stored: [Option<Picture>; 2],
    arguments: &Arguments,
    context: &Context,
) -> Result<Outcome> {
    let method = &arguments.method;
    if method.poses.is_some() || method.wants_reference() {
        return Err(Error::input(
            "--poses, --reference and --equal need two scenes, and a picture was named",
        ));
    }
    if stored.iter().all(Option::is_some) && (arguments.sides != Sides::default() || method.frame.is_some()) {
        return Err(Error::input("two pictures were named, so the options that change a scene do not apply"));
    }
    let is_png = paths.map(|path| PictureFormat::of(path) == Ok(PictureFormat::Png));
    let picture = |(side, stored): (usize, Option<Picture>)| {
        let (picture, background) = match stored {
            Some(picture) => (picture, None),
            None => {
                // The viewports that are left out decide how `render` reads a volume.
                let mut whole = WholeVolumes::default();
                let mut document = scene_of(side, paths[side], &mut whole, arguments, context)?;
                whole.apply(&mut document)?;
                let mut contender = open_side(side, &document, None, &arguments.sides, context)?;
                (contender.shoot(method.frame.unwrap_or(0))?.picture, contender.background())
            }
        };
        Ok(if is_png[1 - side] && !is_png[side] { as_in_png(&picture, background) } else { picture })
    };
    let pictures = stored.into_iter().enumerate().map(picture).collect::<Result<Vec<_>>>()?;
    let error = ImageError::between(&pictures[0], &pictures[1])?;
    let is_translucent =
        |picture: &Picture| picture.pixels.iter().any(|[.., alpha]| 0.0 < *alpha && *alpha < 1.0);
    if is_png.contains(&true) && pictures.iter().any(is_translucent) {
        console::say(
            "note: some pixels are partly transparent, and a PNG's colours count in full however faint they are; \
             for the scenes' own figures, render .npy files or give the viewports a black `background`",
        );
    }
    let failures = arguments.limits.breaches(&error);
    Ok(Outcome { json: json!(error), text: words::difference(&error, None), pictures, failures })
}

fn of_scenes(paths: [&Path; 2], arguments: &Arguments, context: &Context) -> Result<Outcome> {
    let method = &arguments.method;
    let equal = method.equal.map(|quantity| (quantity, method.tune.unwrap_or(quantity.usual_knob())));
    equal.map_or(Ok(()), |(quantity, knob)| knob.check(quantity))?;
    let repeats = Some(method.repeats).filter(|&repeats| repeats > 0);
    repeats.map_or(Ok(()), Timing::check_repeats)?;
    let ([mut a, mut b], reference_scene) = open_sides(paths, arguments, context)?;
    let poses =
        method.poses.map_or(Poses::at(method.frame.unwrap_or(0)), |count| Poses::spread(count, a.timeline()));
    b.check_fits(&a, &poses)?;

    let stage = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
    stage.enable_steady_tick(Duration::from_millis(250));
    let reference = method.wants_reference().then(|| {
        stage.set_message("drawing the reference");
        let side = match &reference_scene {
            Some(document) => {
                Contender::open_beside(Some(a.lend()), document, None, context.options.clone())?
            }
            None => a.twin()?,
        };
        side.check_fits(&a, &poses)?;
        Reference::converge(side, &poses, method.converged)
    });
    let reference = reference.transpose()?;
    stage.set_message("tuning B");
    let tuning = equal.map(|(quantity, knob)| {
        Tuning::equalise([&mut a, &mut b], reference.as_ref(), &poses, quantity, knob)
    });
    let tuning = tuning.transpose()?;
    stage.set_message("comparing the pictures");
    let comparison = Comparison::draw([&mut a, &mut b], reference.as_ref(), &poses)?;
    stage.set_message("timing");
    let timing = repeats.map(|repeats| Timing::measure(&mut a, &mut b, &poses, repeats)).transpose()?;
    drop(stage);

    let mut comparison = comparison.with(tuning, timing);
    let played = poses.frames().last().map_or(0, |frame| frame as usize + 1);
    let Sides { set_a, set_b, .. } = &arguments.sides;
    for (side, option, assignments) in [(&a, "--set-a", set_a), (&b, "--set-b", set_b)] {
        let keys =
            assignments.iter().filter_map(|text| Some((option.into(), text.split_once('=')?.0.trim())));
        comparison.warnings.extend(overridden(side.timeline().commands().take(played).flatten(), keys));
    }
    comparison.warnings.iter().for_each(console::warn);
    let unmatched = comparison.tuning.iter().filter(|tuning| !tuning.matched).map(words::mismatch);
    let breach = poses.frames().zip(&comparison.difference.per_pose).find_map(|(frame, error)| {
        let breaches = arguments.limits.breaches(error);
        (!breaches.is_empty()).then(|| format!("frame {frame}: {}", breaches.join("; ")))
    });
    let (failures, json, text) =
        (unmatched.chain(breach).collect(), json!(comparison), words::comparison(&comparison));
    let truth = reference.map(|reference| reference.picture(comparison.worst.frame).cloned()).transpose()?;
    Ok(Outcome {
        json,
        text,
        pictures: comparison.worst.pictures.into_iter().chain(truth).collect(),
        failures,
    })
}
