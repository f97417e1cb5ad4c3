//! The look of the window, dark and light: flat and quiet, so that pictures and plots stand out.

use eframe::egui::{Color32, Context, CornerRadius, Stroke, Style, Theme, vec2};

/// Greys from the background to the strongest text, and the colour of what is chosen.
struct Shades {
    sunken: Color32,
    panel: Color32,
    bar: Color32,
    widget: Color32,
    hovered: Color32,
    weak: Color32,
    text: Color32,
    strong: Color32,
    chosen: Color32,
}

const DARK: Shades = Shades {
    sunken: Color32::from_rgb(9, 10, 12),
    panel: Color32::from_rgb(17, 19, 22),
    bar: Color32::from_rgb(28, 31, 36),
    widget: Color32::from_rgb(41, 45, 52),
    hovered: Color32::from_rgb(58, 64, 74),
    weak: Color32::from_rgb(135, 143, 155),
    text: Color32::from_rgb(186, 193, 203),
    strong: Color32::from_rgb(245, 247, 250),
    chosen: Color32::from_rgb(28, 78, 160),
};

const LIGHT: Shades = Shades {
    sunken: Color32::WHITE,
    panel: Color32::from_rgb(248, 249, 251),
    bar: Color32::from_rgb(229, 232, 237),
    widget: Color32::from_rgb(220, 224, 230),
    hovered: Color32::from_rgb(201, 207, 216),
    weak: Color32::from_rgb(98, 105, 117),
    text: Color32::from_rgb(48, 53, 62),
    strong: Color32::from_rgb(8, 10, 14),
    chosen: Color32::from_rgb(172, 202, 248),
};

pub fn install(context: &Context) {
    context.style_mut_of(Theme::Dark, |style| dress(style, &DARK));
    context.style_mut_of(Theme::Light, |style| dress(style, &LIGHT));
}

fn dress(style: &mut Style, shades: &Shades) {
    style.spacing.button_padding = vec2(6.0, 2.0);
    // Frames of the interface take time from the viewports that are being measured.
    style.animation_time = 0.0;
    style.spacing.scroll.floating_allocated_width = 6.0;
    style.spacing.scroll.dormant_handle_opacity = 0.4;
    style.interaction.tooltip_delay = 0.3;
    let visuals = &mut style.visuals;
    // A blinking cursor would keep an idle window drawing.
    visuals.text_cursor.blink = false;
    (visuals.extreme_bg_color, visuals.faint_bg_color) = (shades.sunken, shades.bar);
    (visuals.panel_fill, visuals.window_fill) = (shades.panel, shades.panel);
    visuals.window_stroke = Stroke::new(1.0, shades.hovered);
    visuals.text_edit_bg_color = Some(shades.bar);
    visuals.weak_text_color = Some(shades.weak);
    (visuals.selection.bg_fill, visuals.selection.stroke.color) = (shades.chosen, shades.strong);
    visuals.slider_trailing_fill = true;
    visuals.indent_has_left_vline = false;

    let widgets = &mut visuals.widgets;
    widgets.noninteractive.bg_stroke.color = shades.widget;
    widgets.noninteractive.fg_stroke.color = shades.text;
    for (state, fill, text) in [
        (&mut widgets.inactive, shades.widget, shades.text),
        (&mut widgets.hovered, shades.hovered, shades.strong),
        (&mut widgets.active, shades.hovered, shades.strong),
        (&mut widgets.open, shades.hovered, shades.strong),
    ] {
        (state.bg_fill, state.weak_bg_fill, state.fg_stroke.color) = (fill, fill, text);
        (state.bg_stroke, state.corner_radius) = (Stroke::NONE, CornerRadius::same(4));
    }
}
