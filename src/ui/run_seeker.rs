//! Gets the pictures of a stored run's frames on a thread, the most recently wanted first.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;

use eframe::egui::{Color32, ColorImage, Context};

use super::colors::of_background;
use super::heatmap::image_of;
use crate::measure::compare::read_picture;
use crate::measure::{Reproduction, Sought, StoredRun};
use crate::scene::Document;
use crate::session::{Frame, Options, Row};
use crate::{Error, Result};

/// What is shown of one frame.
#[derive(Clone)]
pub struct Still {
    pub frame: u32,
    /// Each viewport's picture, and what lies behind it.
    pub pictures: Vec<(String, Arc<ColorImage>, Color32)>,
    /// Why the pictures may not be those of the run.
    pub doubts: Vec<String>,
}

pub struct Seeker {
    wishes: Option<Sender<Frame>>,
    pub stills: Receiver<Still>,
    cancel: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

/// A frame from the run's PNG files, if it kept them.
fn read(run: &StoredRun, frame: &Frame) -> Option<Result<Still>> {
    let picture = |row: &Row| {
        let file = run.picture_file(frame.index, &row.viewport)?;
        Some(read_picture(&file).transpose()?.map(|mut picture| {
            picture.pixels.iter_mut().for_each(|pixel| {
                *pixel = [pixel[0], pixel[1], pixel[2], 1.0].map(|channel| channel * pixel[3])
            });
            (row.viewport.clone(), image_of(&picture).into(), of_background(None))
        }))
    };
    let pictures = frame.rows.iter().map(picture).collect::<Option<Result<_>>>()?;
    Some(pictures.map(|pictures| Still { frame: frame.index as u32, pictures, doubts: Vec::new() }))
}

fn draw(reproduction: &mut Reproduction, frame: u32) -> Result<Still> {
    let Sought { pictures, difference, .. } = reproduction.seek(frame)?;
    let viewports = &reproduction.scene().viewports;
    let pictures = pictures.iter().map(|(name, picture)| {
        (name.clone(), image_of(picture).into(), of_background(viewports[name].background))
    });
    let difference = difference.map(|how| format!("this frame differs from the run: {how}"));
    let doubts = reproduction.changed_inputs().into_iter().chain(reproduction.notes()).chain(difference);
    Ok(Still { frame, pictures: pictures.collect(), doubts: doubts.collect() })
}

impl Seeker {
    pub fn start(run: StoredRun, document: Document, options: Options, context: Context) -> Self {
        let ((wishes, wished), (found, stills), cancel) =
            (channel::<Frame>(), channel(), options.cancel.clone());
        let thread = std::thread::spawn(move || {
            let mut reproduction = None;
            while let Ok(first) = wished.recv() {
                let stored = wished.try_iter().last().unwrap_or(first);
                let frame = stored.index as u32;
                let drawn = read(&run, &stored).unwrap_or_else(|| {
                    let open = || Reproduction::open(run.clone(), &document, options.clone());
                    draw(
                        reproduction.get_or_insert_with(open).as_mut().map_err(|error| error.clone())?,
                        frame,
                    )
                });
                let failed =
                    |error: Error| Still { frame, pictures: Vec::new(), doubts: vec![error.to_string()] };
                _ = found.send(drawn.unwrap_or_else(failed));
                context.request_repaint();
            }
        });
        Self { wishes: Some(wishes), stills, cancel, thread: Some(thread) }
    }

    /// Asks for a frame, in place of any that is still waiting.
    pub fn wish(&self, frame: &Frame) {
        self.wishes.iter().for_each(|wishes| _ = wishes.send(frame.clone()));
    }
}

impl Drop for Seeker {
    fn drop(&mut self) {
        self.cancel.store(true, Ordering::Relaxed);
        self.wishes = None;
        // The device must be idle before the process ends.
        _ = self.thread.take().map(JoinHandle::join);
    }
}
