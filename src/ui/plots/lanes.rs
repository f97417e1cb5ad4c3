//! The plot of eviction events: a lane for each texture set, filled while the set is resident.

use eframe::egui::{Align2, Color32, FontId, Mesh, Rect, Ui, Vec2, pos2, vec2};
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
const MARK_DISTANCE: f32 = 8.0;
const MOST_EXPLAINED: usize = 5;

/// How an event is marked, and the word for it.
fn look(ui: &Ui, kind: EventKind) -> (Mark, Color32, &'static str) {
    match kind {
        EventKind::Evict => (Mark::Cross, ui.visuals().strong_text_color(), "evicted"),
        EventKind::Refuse => (Mark::Triangle, ALARM, "refused"),
        EventKind::Thrash => (Mark::Diamond, ALARM, "thrashing"),
        _ => (Mark::Bar, NEUTRAL.gamma_multiply(0.6), "resident"),
    }
}

pub fn show(ui: &mut Ui, axis: &mut FrameAxis, history: &History, colors: &Colors) {
    let kinds = [EventKind::Provision, EventKind::Evict, EventKind::Refuse, EventKind::Thrash];
    let key = kinds.map(|kind| look(ui, kind));
    legend::show(ui, "A lane per set", key);

    let frames = axis.frames();
    let end = |stay: &Stay| stay.eviction.as_ref().map_or(history.frames, |eviction| eviction.frame) as f64;
    let in_view = |stay: &&Stay| stay.provision.frame as f64 <= *frames.end() && end(stay) >= *frames.start();
    let mut lanes = IndexSet::<(&str, usize)>::new();
    let stays = history.stays.iter().filter(in_view);
    let stays: Vec<_> =
        stays.map(|stay| (stay, lanes.insert_full((&stay.provision.set, stay.copy)).0)).collect();
    let is_shown = |event: &&Event| frames.contains(&(event.frame as f64));
    let evictions =
        stays.iter().filter_map(|(stay, lane)| Some((stay.eviction.as_ref().filter(is_shown)?, *lane)));
    let warnings = history.warnings.iter().filter(is_shown);
    let marked: Vec<_> =
        evictions.chain(warnings.map(|event| (event, lanes.insert_full((&event.set, 0)).0))).collect();

    let shown = axis.plot(ui, Scale { range: 0.0..=1.0, unit: None }, |_| ());
    shown.response.clone().accessible_name("Lanes of texture sets");
    let (area, x) = (*shown.transform.frame(), |frame| shown.transform.position_from_point_x(frame));
    let height = area.height() / lanes.len().max(FEWEST_LANES) as f32;
    let mut by_name = lanes.clone();
    by_name.sort();
    let middle = |lane| area.top() + (by_name.get_index_of(lane).unwrap_or_default() as f32 + 0.5) * height;
    let middles: Vec<_> = lanes.iter().map(middle).collect();
    let (painter, pointer) = (ui.painter_at(area), shown.response.hover_pos());
    let is_hovered = |place: Rect| pointer.is_some_and(|pointer| place.contains(pointer));
    let (mut hovered, mut bars) = (Vec::<&Event>::new(), Mesh::default());

    for &(stay @ Stay { provision, eviction, .. }, lane) in &stays {
        let across = x(provision.frame as f64).max(area.left())..=x(end(stay)).min(area.right());
        let bar =
            Rect::from_x_y_ranges(across, middles[lane]..=middles[lane]).expand2(vec2(0.5, 0.42 * height));
        bars.add_colored_rect(bar, colors.of(&provision.viewport).gamma_multiply(0.42));
        if is_hovered(bar) {
            hovered.extend([provision].into_iter().chain(eviction));
        }
    }
    painter.add(bars);
    let (font, ink) =
        (FontId::proportional((height + 0.5).floor().min(11.0)), ui.visuals().strong_text_color());
    for ((set, _), &y) in lanes.iter().zip(&middles).filter(|_| height >= LOWEST_NAMED_LANE) {
        painter.text(pos2(area.left() + 9.0, y), Align2::LEFT_CENTER, set, font.clone(), ink);
    }
    // A mark that would cover the last of its kind in its lane is left out.
    let mut last_marks = vec![(f32::MIN, EventKind::Evict); lanes.len()];
    for (event, lane) in marked {
        let place = Rect::from_center_size(pos2(x(event.frame as f64), middles[lane]), Vec2::splat(12.0));
        let (last, kind) = last_marks[lane];
        if kind != event.kind || (place.left() - last).abs() >= MARK_DISTANCE {
            let (mark, color, _) = look(ui, event.kind);
            mark.paint(&painter, place, color);
            last_marks[lane] = (place.left(), event.kind);
        }
        if is_hovered(place) && !hovered.iter().any(|other| std::ptr::eq(*other, event)) {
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
    let (_, _, word) = look(ui, event.kind);
    ui.strong(format!("Frame {}: {}{size} {word}{asker}", event.frame, event.set));
    ui.label(&event.reason);
}
