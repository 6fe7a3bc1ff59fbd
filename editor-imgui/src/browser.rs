//! Walking through the folders of the computer. It is the editor's own, since not every desktop offers a way to.

use std::path::{Path, PathBuf};

use imgui::{StyleColor, StyleVar};
use spindle_formats::documents::SETTINGS_FILE;

use crate::gui::fonts::Icon;
use crate::gui::{Gui, Row, theme};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Sort {
    Project,
    Folder,
    File,
}

pub(crate) struct Browser {
    /// The folder that is being looked at, or a file whose path was typed.
    pub place: String,
    lists_files: bool,
    listing: Vec<(Sort, String)>,
}

impl Browser {
    pub(crate) fn new(place: &Path, lists_files: bool) -> Self {
        let mut browser = Self { place: String::new(), lists_files, listing: Vec::new() };
        browser.go_to(place);
        browser
    }

    fn go_to(&mut self, place: &Path) {
        self.place = place.to_string_lossy().into_owned();
        let names =
            std::fs::read_dir(place).into_iter().flatten().flatten().filter_map(|it| it.file_name().into_string().ok());
        let sort = |path: PathBuf| match path.is_dir() {
            true if path.join(SETTINGS_FILE).is_file() => Sort::Project,
            true => Sort::Folder,
            false => Sort::File,
        };
        self.listing =
            names.filter(|name| !name.starts_with('.')).map(|name| (sort(place.join(&name)), name)).collect();
        self.listing.retain(|(sort, _)| self.lists_files || *sort != Sort::File);
        self.listing.sort_by_cached_key(|(sort, name)| (*sort == Sort::File, name.to_lowercase()));
    }

    /// Gives the file, or the folder of a project, that was clicked.
    pub(crate) fn show(&mut self, gui: &Gui) -> Option<PathBuf> {
        let here = PathBuf::from(&self.place);
        let mut next = gui.icon_button(Icon::Up, theme::TEXT, "Up").then(|| here.parent().unwrap_or(&here).to_owned());
        gui.same_line();
        if gui.text_field("Folder", &mut self.place, "", gui.room()) {
            next = Some(PathBuf::from(&self.place));
        }
        let mut clicked = None;
        let _color = gui.push_style_color(StyleColor::ChildBg, theme::PANEL);
        let _padding = gui.push_style_var(StyleVar::WindowPadding([8.0, 6.0]));
        gui.child_window("folders").size([0.0, 230.0]).always_use_window_padding(true).build(|| {
            let _scope = gui.scope("Folders");
            if self.listing.is_empty() {
                gui.hint(if self.lists_files { "There is nothing in here." } else { "There are no folders in here." });
            }
            gui.visible_rows(self.listing.len(), |index| {
                let (sort, name) = &self.listing[index];
                let (icon, color) =
                    [(Icon::Game, theme::SCENE), (Icon::Folder, theme::DIM), (Icon::Media, theme::LABEL)]
                        [*sort as usize];
                if Row::new(name).icon(icon, color).show(gui) {
                    next = (*sort != Sort::File).then(|| here.join(name));
                    clicked = (*sort != Sort::Folder).then(|| here.join(name));
                }
            });
        });
        if let Some(next) = next {
            self.go_to(&next);
        }
        clicked
    }
}
