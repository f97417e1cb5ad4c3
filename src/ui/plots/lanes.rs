//! The plot of eviction events: a lane for each texture set, filled while the set is resident.

use eframe::egui::{Align2, Color32, FontId, Rect, Ui, Vec2, pos2, vec2};
use indexmap::IndexSet;

use super::axis::{FrameAxis, Scale};
use super::legend::{self, Mark};
use crate::scene::Bytes;
use crate::strategy::{Event, EventKind};
use crate::ui::colors::{ALARM, Colors, NEUTRAL};
use crate::ui::history::{History, Stay};

/// Lanes are no taller than this many would be.
const FEWEST_LANES: usize = 6;
/// Names need lanes of this height, in points.
const LOWEST_NAMED_LANE: f32 = 7.5;
const MOST_EXPLAINED: usize = 5;

/// How an event is marked, and the word for it.
fn look(kind: EventKind) -> (Mark, Color32, &'static str) {
    match kind {
        EventKind::Evict => (Mark::Cross, Color32::WHITE, "evicted"),
        EventKind::Refuse => (Mark::Triangle, ALARM, "refused"),
        EventKind::Thrash => (Mark::Diamond, ALARM, "thrashing"),
        _ => (Mark::Bar, NEUTRAL.gamma_multiply(0.6), "resident"),
    }
}

pub fn show(ui: &mut Ui, axis: &mut FrameAxis, history: &History, colors: &Colors) {
    let kinds = [EventKind::Provision, EventKind::Evict, EventKind::Refuse, EventKind::Thrash];
    legend::show(ui, ("Eviction events", "by set"), kinds.map(look));

    let frames = axis.frames();
    let end = |stay: &Stay| stay.eviction.as_ref().map_or(history.frames, |eviction| eviction.frame) as f64;
    let in_view = |stay: &&Stay| stay.provision.frame as f64 <= *frames.end() && end(stay) >= *frames.start();
    let stays: Vec<_> = history.stays.iter().filter(in_view).collect();
    let evictions = stays.iter().filter_map(|stay| Some((stay.eviction.as_ref()?, stay.copy)));
    let marked = evictions.chain(history.warnings.iter().map(|warning| (warning, 0)));
    let marked: Vec<_> = marked.filter(|(event, _)| frames.contains(&(event.frame as f64))).collect();
    let events = stays.iter().map(|stay| (&stay.provision, stay.copy)).chain(marked.iter().copied());
    let mut lanes: IndexSet<(&str, usize)> = events.map(|(event, copy)| (event.set.as_str(), copy)).collect();
    lanes.sort();

    let shown = axis.plot(ui, Scale { range: 0.0..=1.0, unit: None, numbers_frames: true }, |_| ());
    let (area, x) = (*shown.transform.frame(), |frame| shown.transform.position_from_point_x(frame));
    let height = area.height() / lanes.len().max(FEWEST_LANES) as f32;
    let y = |set: &str, copy: usize| {
        area.top() + (lanes.get_index_of(&(set, copy)).unwrap_or_default() as f32 + 0.5) * height
    };
    let (painter, pointer) = (ui.painter_at(area), shown.response.hover_pos());
    let is_hovered = |place: Rect| pointer.is_some_and(|pointer| place.contains(pointer));
    let mut hovered: Vec<&Event> = Vec::new();

    for stay @ Stay { provision, eviction, copy } in &stays {
        let across = x(provision.frame as f64).max(area.left())..=x(end(stay)).min(area.right());
        let middle = y(&provision.set, *copy);
        let bar = Rect::from_x_y_ranges(across, middle..=middle).expand2(vec2(0.5, 0.42 * height));
        Mark::Bar.paint(&painter, bar, colors.of(&provision.viewport).gamma_multiply(0.42));
        if is_hovered(bar) {
            hovered.extend([provision].into_iter().chain(eviction));
        }
    }
    for &(set, copy) in lanes.iter().filter(|_| height >= LOWEST_NAMED_LANE) {
        let (font, color) = (FontId::proportional((height + 0.5).floor().min(11.0)), Color32::from_gray(225));
        painter.text(pos2(area.left() + 4.0, y(set, copy)), Align2::LEFT_CENTER, set, font, color);
    }
    for (event, copy) in marked {
        let place =
            Rect::from_center_size(pos2(x(event.frame as f64), y(&event.set, copy)), Vec2::splat(12.0));
        let (mark, color, _) = look(event.kind);
        mark.paint(&painter, place, color);
        if is_hovered(place) && !hovered.contains(&event) {
            hovered.push(event);
        }
    }
    if !hovered.is_empty() {
        let newest = &hovered[hovered.len().saturating_sub(MOST_EXPLAINED)..];
        shown
            .response
            .clone()
            .on_hover_ui_at_pointer(|ui| newest.iter().for_each(|event| explain(ui, event)));
    }
}

fn explain(ui: &mut Ui, event: &Event) {
    let size = event.bytes.map(|bytes| format!(" ({})", Bytes(bytes))).unwrap_or_default();
    let asker = if event.viewport.is_empty() { String::new() } else { format!(" for `{}`", event.viewport) };
    ui.strong(format!("Frame {}: {}{size} {}{asker}", event.frame, event.set, look(event.kind).2));
    ui.label(&event.reason);
}
