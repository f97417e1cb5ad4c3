//! The window: viewports, their settings and live plots, around a [`Live`](crate::session::Live) session.

mod actions;
mod badge;
mod browser;
mod cards;
mod colors;
mod contents;
mod debug_view;
mod depths;
mod desk;
mod dock;
mod drafts;
mod edits;
mod fields;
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
mod recovery;
mod remote;
mod theme;
mod tiles;
mod toolbar;
mod transfer;
mod viewports;
mod window;

use eframe::egui;
pub use window::Window;

use crate::scene::Document;
use crate::session::Options;
use crate::{Error, Result};

/// Shows a scene until the user closes the window. A bad scene is refused before any window opens.
pub fn run(document: Document, options: Options) -> Result<()> {
    let context = egui::Context::default();
    let window = Window::new(document, options, &context)?;
    let window = match preferences::user_folder() {
        Some(folder) => window.remembering(folder),
        None => window,
    };
    let viewport =
        egui::ViewportBuilder::default().with_inner_size([1280.0, 720.0]).with_min_inner_size([800.0, 500.0]);
    // Dithering would change the pictures' pixels.
    let native = eframe::NativeOptions { viewport, dithering: false, ..Default::default() };
    eframe::run_native_ext("voxbench", native, Some(context), Box::new(|_| Ok(Box::new(window)))).map_err(
        |cause| {
            Error::Gpu(format!("cannot open a window: {cause}\n`render` and `replay` work without a display"))
        },
    )
}
