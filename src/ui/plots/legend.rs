//! The line above a plot: its unit and its key, which would hide data if it lay inside.

use eframe::egui::{
    Color32, FontId, Painter, Rect, RichText, Role, Sense, Shape, Stroke, Ui, WidgetInfo, vec2,
};

/// The room that it leaves on its right.
const TOOLS_WIDTH: f32 = 84.0;

/// How something is drawn.
#[derive(Clone, Copy)]
pub enum Mark {
    Line,
    Dashes,
    Dot,
    Bar,
    Cross,
    Triangle,
    Diamond,
}

impl Mark {
    pub fn paint(self, painter: &Painter, within: Rect, color: Color32) {
        let (stroke, middle) = (Stroke::new(1.5, color), within.center());
        let across = [within.left_center(), within.right_center()];
        let square = Rect::from_center_size(middle, vec2(7.0, 7.0));
        let polygon = |corners| Shape::convex_polygon(corners, color, Stroke::NONE);
        painter.add(match self {
            Self::Line => Shape::line_segment(across, stroke),
            Self::Dashes => Shape::Vec(Shape::dashed_line(&across, stroke, 4.0, 3.0)),
            Self::Dot => Shape::circle_filled(middle, 2.0, color),
            Self::Bar => Shape::rect_filled(within, 1.0, color),
            Self::Cross => Shape::Vec(vec![
                Shape::line_segment([square.left_top(), square.right_bottom()], stroke),
                Shape::line_segment([square.left_bottom(), square.right_top()], stroke),
            ]),
            Self::Triangle => polygon(vec![square.center_top(), square.right_bottom(), square.left_bottom()]),
            Self::Diamond => {
                let tips = square.expand(1.0);
                polygon(vec![
                    tips.center_top(),
                    tips.right_center(),
                    tips.center_bottom(),
                    tips.left_center(),
                ])
            }
        });
    }
}

pub fn show<S: Into<String>>(ui: &mut Ui, unit: &str, key: impl IntoIterator<Item = (Mark, Color32, S)>) {
    let row = |ui: &mut Ui| {
        ui.label(RichText::new(unit).size(11.0).strong()).on_hover_text(
            "Against the frame number. Drag to look back, scroll to zoom, double-click to follow.",
        );
        for (mark, color, text) in key {
            // One piece, so that a line never breaks between a mark and its words.
            let text_color = ui.visuals().text_color();
            let text = ui.painter().layout_no_wrap(text.into(), FontId::proportional(11.0), text_color);
            let (space, response) = ui.allocate_exact_size(text.size() + vec2(20.0, 0.0), Sense::hover());
            response.widget_info(|| WidgetInfo::labeled(Role::Label, true, text.text()));
            mark.paint(
                ui.painter(),
                Rect::from_center_size(space.left_center() + vec2(10.0, 0.0), vec2(11.0, 7.0)),
                color,
            );
            ui.painter().galley(space.min + vec2(20.0, 0.0), text, text_color);
        }
    };
    ui.allocate_ui(vec2((ui.available_width() - TOOLS_WIDTH).max(0.0), 0.0), |ui| ui.horizontal_wrapped(row));
}
