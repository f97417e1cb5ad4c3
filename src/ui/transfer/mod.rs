//! The editor of a viewport's transfer functions.

use eframe::egui::Ui;

use super::remote::Remote;

#[derive(Default)]
pub struct TransferEditor {
    layer: usize,
}

impl TransferEditor {
    /// Fills `ui` with the editor for a viewport's `transfer`, or for one of its `layers`.
    pub fn show(&mut self, ui: &mut Ui, remote: &mut Remote, viewport: &str) {
        let layers = remote.snapshot.status.viewports.get(viewport).map(|status| &status.layers);
        let Some(layer) = layers.and_then(|layers| layers.get(self.layer)) else { return };
        for point in &layer.transfer.points {
            ui.label(format!("{}: opacity {}", point.value, point.opacity));
        }
    }
}
