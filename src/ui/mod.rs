//! The window: viewports, their settings and live plots, around a [`Live`](crate::session::Live) session.

mod actions;
mod badge;
mod browser;
mod cards;
mod colors;
mod compare;
mod contents;
mod controls;
mod debug_view;
mod delay;
mod depths;
mod desk;
#[cfg(target_os = "linux")]
mod display;
mod dock;
mod drafts;
mod edits;
mod fields;
mod file_field;
mod heatmap;
mod history;
mod inspector;
mod keeper;
mod layers;
mod layout;
mod legend;
mod navigation;
mod opener;
mod outputs;
mod overlays;
mod pacing;
mod panes;
mod params;
mod plots;
mod preferences;
mod problems;
mod recording;
mod recovery;
mod remote;
mod run_facts;
mod run_scrubber;
mod run_seeker;
mod run_window;
mod series;
mod tag;
mod theme;
mod tiles;
mod toolbar;
mod transfer;
mod viewing;
mod viewports;
mod window;
mod yaml;

use eframe::egui;
pub use run_window::RunWindow;
pub use window::Window;

use crate::measure::StoredRun;
use crate::scene::Document;
use crate::session::Options;
use crate::{Error, Result};

/// Shows a scene until the user closes the window. A bad scene is refused before any window opens.
pub fn run(document: Document, options: Options) -> Result<()> {
    let context = egui::Context::default();
    // A software driver would otherwise take the cores from the interface.
    let window = Window::new(document, Options { in_background: true, ..options }, &context)?;
    let window = match preferences::user_folder() {
        Some(folder) => window.remembering(folder),
        None => window,
    };
    open("voxbench", context, window)
}

/// Shows a stored run, whose scene is `document`, until the user closes the window.
pub fn scrub(run: StoredRun, document: Document, options: Options) -> Result<()> {
    let (context, title) = (egui::Context::default(), format!("{} - voxbench", run.path().display()));
    let mut window = RunWindow::new(run, document, options, &context)?;
    window.preferences = preferences::user_folder()
        .and_then(|folder| preferences::Preferences::read(&folder).ok())
        .unwrap_or_default();
    open(&title, context, window)
}

fn open(title: &str, context: egui::Context, window: impl eframe::App) -> Result<()> {
    let viewport =
        egui::ViewportBuilder::default().with_inner_size([1280.0, 720.0]).with_min_inner_size([800.0, 500.0]);
    // Dithering would change the pictures' pixels.
    let native = eframe::NativeOptions { viewport, dithering: false, ..Default::default() };
    #[cfg(target_os = "linux")]
    display::require().map_err(no_window)?;
    eframe::run_native_ext(title, native, Some(context), Box::new(|_| Ok(Box::new(window))))
        .map_err(no_window)
}

fn no_window(cause: impl std::fmt::Display) -> Error {
    Error::Gpu(format!("cannot open a window: {cause}\n`render` and `replay` work without a display"))
}
