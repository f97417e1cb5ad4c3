//! The sheet that offers what to open: a path, a recent file, a built-in scene.

use std::path::{Path, PathBuf};

use eframe::egui::text::LayoutJob;
use eframe::egui::{
    Align, Button, Color32, ColorImage, Context, FontId, Layout, RichText, Role, ScrollArea, Sense,
    TextureHandle, TextureOptions, Ui, WidgetInfo, vec2,
};

use super::browser::{PathField, Wanted};
use super::colors::ALARM;
use super::heatmap;
use crate::scene::{built_in_picture, built_in_scenes};

const CARD: [f32; 2] = [176.0, 146.0];
const PICTURE_HEIGHT: f32 = 80.0;
const GAP: f32 = 8.0;

struct Example {
    name: &'static str,
    /// The comment with which its text starts.
    about: String,
    picture: Option<TextureHandle>,
}

pub struct Opener {
    path: PathField,
    /// The path that was entered, if nothing is there.
    absent: Option<PathBuf>,
    examples: Vec<Example>,
}

fn texture_of(context: &Context, name: &str) -> Option<TextureHandle> {
    let mut decoder = png::Decoder::new(std::io::Cursor::new(built_in_picture(name)?));
    decoder.set_transformations(png::Transformations::ALPHA);
    let mut reader = decoder.read_info().ok()?;
    let mut bytes = vec![0; reader.output_buffer_size()?];
    let frame =
        reader.next_frame(&mut bytes).ok().filter(|frame| frame.color_type == png::ColorType::Rgba)?;
    let image = ColorImage::from_rgba_unmultiplied([frame.width as usize, frame.height as usize], &bytes);
    Some(context.load_texture(name, image, TextureOptions::LINEAR))
}

impl Opener {
    pub fn new(context: &Context) -> Self {
        let example = |(name, text): (&'static str, &str)| {
            let about: Vec<_> = text.lines().map_while(|line| line.strip_prefix("# ")).collect();
            Example { name, about: about.join(" "), picture: texture_of(context, name) }
        };
        Self {
            path: PathField::focused(Path::new("")),
            absent: None,
            examples: built_in_scenes().map(example).collect(),
        }
    }

    /// Returns what the user has chosen.
    pub fn show(&mut self, ui: &mut Ui, recent: &[PathBuf]) -> Option<PathBuf> {
        let room = ui.ctx().content_rect().size() - vec2(80.0, 190.0);
        let columns = (room.x / (CARD[0] + GAP)).floor().clamp(1.0, 5.0);
        ui.set_width(columns * (CARD[0] + GAP) + GAP);
        let hint = "The path of a scene, a volume, a DICOM folder, a run or a preset. Dropping it on the window works too.";
        let mut chosen = self.path.show(ui, "Path", hint, &[Wanted::File, Wanted::Folder]);
        let is_example = |path: &Path| self.examples.iter().any(|example| path == Path::new(example.name));
        let absent =
            chosen.take_if(|path| path.try_exists().is_ok_and(|exists| !exists) && !is_example(path));
        self.absent = absent.or(self.absent.take()).filter(|path| Some(path) == self.path.path().as_ref());
        if self.absent.is_some() {
            ui.colored_label(ALARM, "There is no such file or folder.");
        }
        ScrollArea::vertical().max_height(room.y).min_scrolled_height(room.y).show(ui, |ui| {
            if !recent.is_empty() {
                ui.add_space(GAP);
                ui.strong("Recent");
            }
            ui.with_layout(Layout::top_down_justified(Align::Min), |ui| {
                for path in recent {
                    let name = path.file_name().unwrap_or_default().to_string_lossy();
                    let folder = RichText::new(path.parent().unwrap_or(path).to_string_lossy()).weak();
                    let row = Button::new((&*name, folder)).frame_when_inactive(false).truncate();
                    if ui.add(row).accessible_name(format!("Open {name}")).clicked() {
                        chosen = Some(path.clone());
                    }
                }
            });
            ui.add_space(GAP);
            ui.strong("Examples");
            ui.spacing_mut().item_spacing = vec2(GAP, GAP);
            ui.horizontal_wrapped(|ui| {
                for example in &self.examples {
                    if example.show(ui) {
                        chosen = Some(example.name.into());
                    }
                }
            });
        });
        ui.add_space(24.0);
        chosen
    }
}

impl Example {
    /// Returns whether it was clicked.
    fn show(&self, ui: &mut Ui) -> bool {
        let (card, response) = ui.allocate_exact_size(CARD.into(), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Example {}", self.name)));
        let (painter, visuals) = (ui.painter_at(card), ui.visuals());
        let is_lit = response.hovered() || response.has_focus();
        painter.rect_filled(
            card,
            4.0,
            if is_lit { visuals.selection.bg_fill } else { visuals.faint_bg_color },
        );
        let (above, below) = card.shrink(3.0).split_top_bottom_at_y(card.top() + 3.0 + PICTURE_HEIGHT);
        painter.rect_filled(above, 2.0, Color32::BLACK);
        self.picture.iter().for_each(|picture| heatmap::paint(&painter, picture, above));

        let (strong, plain) = (visuals.strong_text_color(), visuals.text_color());
        let title = painter.layout_no_wrap(self.name.into(), FontId::proportional(14.0), strong);
        painter.galley(below.min + vec2(3.0, 2.0), title, strong);
        let mut about =
            LayoutJob::simple(self.about.clone(), FontId::proportional(11.0), plain, below.width() - 6.0);
        about.wrap.max_rows = 3;
        painter.galley(below.min + vec2(3.0, 20.0), painter.layout_job(about), plain);
        response.on_hover_text(&self.about).clicked()
    }
}
