//! The editor of a viewport's transfer functions.

mod curves;
mod graph;
mod histogram;
mod library;
mod rows;
mod slicer;
mod target;

use eframe::egui::{ComboBox, Frame, Label, Panel, Popup, RichText, Ui, UiBuilder, vec2};

pub use self::curves::Curve;
use self::curves::Curves;
use self::graph::{Graph, Part};
use self::histogram::{Counter, Histogram};
use self::library::Library;
use self::target::Target;
use super::remote::Remote;
use crate::scene::Transfer;
use crate::strategy::{Load, Source};

#[derive(Default)]
pub struct TransferEditor {
    /// Among the viewport's targets.
    layer: usize,
    /// The key and the volume that the graph shows.
    subject: (String, String),
    /// The last function and its curves, whose knots outlast an edit even where they make no corner.
    held: Option<(Transfer, Curves)>,
    graph: Graph,
    counter: Counter,
    library: Library,
}

impl TransferEditor {
    /// Fills `ui` with the editor for a viewport's `transfer`, or for one of its `layers`.
    pub fn show(&mut self, ui: &mut Ui, remote: &mut Remote, viewport: &str) {
        let area = ui.available_rect_before_wrap().shrink(4.0);
        let ui = &mut ui.new_child(UiBuilder::new().id_salt("transfer").max_rect(area));
        ui.spacing_mut().item_spacing = vec2(5.0, 3.0);
        let snapshot = remote.snapshot.clone();
        let targets = Target::all_in(&snapshot.status, viewport);
        self.layer = self.layer.min(targets.len().saturating_sub(1));
        let shown =
            targets.get(self.layer).and_then(|it| Some((it, snapshot.status.sources.get(&it.volume)?)));
        let Some((target, source)) = shown else {
            ui.label(format!("The viewport {viewport} has no transfer function to edit."));
            return;
        };
        let subject = (target.key.clone(), target.volume.clone());
        if self.subject != subject {
            (self.subject, self.graph) = (subject, Graph::default());
        }
        self.graph.is_under_menu = Popup::is_any_open(ui.ctx());
        let current = target.current(remote);
        self.held.take_if(|(held, _)| *held != current);
        let before = self.held.take().map_or_else(|| Curves::of(&current), |(_, curves)| curves);
        let mut curves = before.clone();
        ui.horizontal_wrapped(|ui| {
            self.choose_layer(ui, viewport, &targets);
            self.library.show(ui, remote, target, &source.header().grid, &mut curves);
        });
        self.edit(ui, source, &mut curves);
        self.held = match (curves != before).then(|| curves.joined()) {
            None => Some((current, curves)),
            Some(Ok(joined)) => {
                remote.set(&target.key, curves::stated(&joined));
                Some((joined, curves))
            }
            Some(Err(error)) => {
                remote.notify(error.to_string());
                None
            }
        };
    }

    fn choose_layer(&mut self, ui: &mut Ui, viewport: &str, targets: &[Target]) {
        ui.strong(format!("{viewport}:"));
        if let [only] = targets {
            ui.label(only.name());
        } else {
            let list = ComboBox::from_id_salt("layer").width(0.0);
            list.show_index(ui, &mut self.layer, targets.len(), |index| targets[index].name())
                .accessible_name("Layer");
        }
    }

    fn edit(&mut self, ui: &mut Ui, source: &Source, curves: &mut Curves) {
        let (histograms, graph) = (self.counter.of(ui.ctx(), source), &mut self.graph);
        ui.horizontal_wrapped(|ui| {
            for (part, name) in [(Part::Opacity, "By value"), (Part::Gradient, "By gradient")] {
                let is_shown = (graph.part == Part::Gradient) == (part == Part::Gradient);
                if ui.selectable_label(is_shown, name).clicked() {
                    *graph = Graph { part, ..Graph::default() };
                }
            }
            match graph.part {
                Part::Gradient => rows::show_gradient_switch(ui, curves, &histograms.gradients),
                _ => rows::show_window(ui, curves, graph),
            }
            if graph.is_zoomed && ui.button("Show all").clicked() {
                graph.is_zoomed = false;
            }
        });
        let (histogram, extent, quantity) = if graph.part == Part::Gradient {
            let steepest = curves.gradient.0.last().map(|knot| knot.x).into_iter();
            let top = steepest.chain(histograms.gradients.quantile(1.0)).fold(0.0, f64::max);
            (&histograms.gradients, [0.0, top], "Factor on opacity by gradient")
        } else {
            let [low, high] = curves.extent();
            (&histograms.values, [low.min(source.range[0]), high.max(source.range[1])], "Opacity by value")
        };
        let below = Panel::bottom(ui.scope_id().with("knot")).frame(Frame::NONE).show_separator_line(false);
        below.show(ui, |ui| ui.horizontal_wrapped(|ui| rows::show_knot(ui, curves, graph)));
        let caption = RichText::new(format!("{quantity}; {}", describe(histogram, source))).size(11.0).weak();
        ui.add(Label::new(caption).truncate());
        graph.show(ui, curves, histogram, extent);
    }
}

fn describe(histogram: &Histogram, source: &Source) -> String {
    match histogram.len() {
        0 if source.load == Load::Piecewise => "no histogram, as the volume is read piece by piece".into(),
        0 => "no histogram yet".into(),
        count if histogram.is_sampled => format!("log histogram of {count} random voxels"),
        count => format!("log histogram of {count} voxels"),
    }
}
