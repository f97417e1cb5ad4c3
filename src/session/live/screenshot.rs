//! Final pictures of any size. A session of their own draws them, so they enter no plot and evict nothing.

use std::path::PathBuf;
use std::sync::Arc;
use std::thread::JoinHandle;

use serde_json::json;

use super::Outbox;
use crate::scene::CameraSpec;
use crate::session::{Options, Session};
use crate::{Error, PictureFormat, Result};

/// A picture to be saved.
#[derive(Clone, Debug, PartialEq)]
pub struct Screenshot {
    /// The viewport that it shows.
    pub viewport: String,
    /// Width and height.
    pub size: [u32; 2],
    /// Whether the background is left out.
    pub transparent: bool,
    /// A `.png` or `.npy` file.
    pub path: PathBuf,
}

/// A screenshot that is being drawn. Dropping it waits for the file, so that quitting does not lose it.
pub(super) struct Shooting {
    thread: Option<JoinHandle<()>>,
}

impl Shooting {
    pub fn start(shot: Screenshot, live: &Session, outbox: Arc<Outbox>) -> Result<Self> {
        PictureFormat::of(&shot.path)?;
        live.check_viewport(&shot.viewport)?;
        let mut document = live.document().clone();
        // A camera that is left to the defaults would otherwise change with the shape of the picture.
        let camera = CameraSpec::from(live.setup.cameras[&shot.viewport]);
        for (key, value) in [("size", json!(shot.size)), ("camera", json!(camera))] {
            document.set(&format!("viewports.{}.{key}", shot.viewport), value, None)?;
        }
        let options =
            Options { interactive: false, cancel: Arc::default(), on_progress: None, ..live.options.clone() };
        let loan = live.lend();
        let thread = std::thread::spawn(move || {
            match Session::open_with(&document, options, Some(loan)).and_then(|session| take(&shot, session))
            {
                Ok(note) => outbox.tell(note),
                Err(cause) => {
                    outbox.report(Error::input(format!("{} was not saved: {cause}", shot.path.display())))
                }
            }
        });
        Ok(Self { thread: Some(thread) })
    }

    pub fn is_finished(&self) -> bool {
        self.thread.as_ref().is_none_or(JoinHandle::is_finished)
    }
}

fn take(shot: &Screenshot, mut session: Session) -> Result<String> {
    let background = session.setup.scene.viewports[&shot.viewport].background.unwrap_or_default();
    session.render(&shot.viewport)?.save(&shot.path, (!shot.transparent).then_some(background))?;
    let verdict = session.viewports[&shot.viewport].verdict.iter();
    let losses: String =
        verdict.flat_map(|verdict| &verdict.causes).map(|cause| format!("; {cause}")).collect();
    Ok(format!("Saved {}{losses}", shot.path.display()))
}

impl Drop for Shooting {
    fn drop(&mut self) {
        _ = self.thread.take().map(JoinHandle::join);
    }
}
