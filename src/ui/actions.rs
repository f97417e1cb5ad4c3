//! What menus and keys can ask for, and the sheet that lists the keys.

use eframe::egui::{Button, Context, Grid, Key, KeyboardShortcut, Modifiers, Ui};

#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    Open,
    Save,
    SaveAs,
    Screenshot,
    Quit,
    Undo,
    Redo,
    Duplicate,
    Enlarge,
    Play,
    Record,
    Help,
}

const SHIFTED: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

/// A key with Shift comes first, since egui also takes it for the same key without.
const ACTIONS: [(Action, &str, Modifiers, Key); 12] = [
    (Action::Open, "Open…", Modifiers::COMMAND, Key::O),
    (Action::SaveAs, "Save as…", SHIFTED, Key::S),
    (Action::Save, "Save", Modifiers::COMMAND, Key::S),
    (Action::Screenshot, "Screenshot…", Modifiers::COMMAND, Key::P),
    (Action::Redo, "Redo", SHIFTED, Key::Z),
    (Action::Undo, "Undo", Modifiers::COMMAND, Key::Z),
    (Action::Duplicate, "Duplicate the viewport", Modifiers::COMMAND, Key::D),
    (Action::Enlarge, "Enlarge the viewport", Modifiers::COMMAND, Key::E),
    (Action::Play, "Play or pause", Modifiers::NONE, Key::Space),
    (Action::Record, "Record or stop", Modifiers::COMMAND, Key::R),
    (Action::Help, "Keys and mouse", Modifiers::NONE, Key::F1),
    (Action::Quit, "Quit", Modifiers::COMMAND, Key::Q),
];

const GESTURES: &[(&str, &str)] = &[
    ("Orbit", "Drag"),
    ("Pan", "Right, middle or Shift drag"),
    ("Zoom", "Ctrl scroll or pinch; in 3D, scroll"),
    ("Step through a slice", "Scroll"),
    ("Tilt a slice", "Ctrl drag"),
    ("Select a viewport", "Click it"),
    ("Dock or split", "Drag a tab to another tile"),
    ("Enlarge any tile", "Double-click its tab"),
    ("Type a number", "Click it"),
    ("Larger or smaller text", "Ctrl+Plus, Ctrl+Minus, Ctrl+0"),
];

impl Action {
    /// The one whose key was pressed. A field that is being typed in keeps its own undo, and a widget
    /// with the focus keeps the space bar.
    pub fn pressed(context: &Context) -> Option<Self> {
        let (is_typing, has_focus) =
            (context.text_edit_focused(), context.memory(|memory| memory.focused().is_some()));
        let is_free = |action| match action {
            Self::Undo | Self::Redo => !is_typing,
            Self::Play => !has_focus,
            _ => true,
        };
        let mut free = ACTIONS.into_iter().filter(|(action, ..)| is_free(*action));
        let found =
            context.input_mut(|input| free.find(|(.., modifiers, key)| input.consume_key(*modifiers, *key)));
        found.map(|(action, ..)| action)
    }

    /// Its row in a menu.
    pub fn offer(self, ui: &mut Ui, enabled: bool) -> Option<Self> {
        let (_, title, modifiers, key) = ACTIONS.into_iter().find(|(action, ..)| *action == self)?;
        let button =
            Button::new(title).shortcut_text(ui.format_shortcut(&KeyboardShortcut::new(modifiers, key)));
        ui.add_enabled(enabled, button).accessible_name(title).clicked().then_some(self)
    }
}

pub fn show_help(ui: &mut Ui) {
    let keys = ACTIONS.map(|(_, title, modifiers, key)| {
        (title.trim_end_matches('…'), ui.format_shortcut(&KeyboardShortcut::new(modifiers, key)))
    });
    let gestures: Vec<_> = GESTURES.iter().map(|&(effect, gesture)| (effect, gesture.to_owned())).collect();
    ui.horizontal_top(|ui| {
        for (name, rows) in [("keys", keys.as_slice()), ("gestures", &gestures)] {
            Grid::new(name).spacing([14.0, 5.0]).show(ui, |ui| {
                for (effect, input) in rows {
                    ui.label(*effect);
                    ui.strong(input);
                    ui.end_row();
                }
            });
            ui.add_space(16.0);
        }
    });
    ui.add_space(16.0);
}
