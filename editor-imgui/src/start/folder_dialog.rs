//! Chooses the folder of a project to make or to open. It is the editor's own, since not every desktop offers one.

use std::error::Error;
use std::path::{Path, PathBuf};

use imgui::{StyleColor, StyleVar};
use spindle_formats::documents::SETTINGS_FILE;
use spindle_project::Project;
use spindle_project::edits::numbered;

use super::samples::Sample;
use crate::gui::fonts::Icon;
use crate::gui::{Gui, Row, theme};

pub(super) enum Purpose {
    New,
    Copy(Sample),
    Open,
}

pub(super) enum Answer {
    Project(Box<Project>),
    Cancel,
}

pub(super) struct FolderDialog {
    purpose: Purpose,
    /// The name of a new project, and of its folder.
    name: String,
    /// The folder that is being looked at.
    place: String,
    /// The folders in it, and whether each is a project.
    listing: Vec<(String, bool)>,
    error: Option<String>,
}

impl FolderDialog {
    pub(super) fn new(purpose: Purpose, projects: &Path) -> Self {
        let (wanted, place) = match &purpose {
            Purpose::New => ("My game", projects),
            Purpose::Copy(sample) => (sample.name.as_str(), projects),
            Purpose::Open => ("", projects.ancestors().find(|folder| folder.is_dir()).unwrap_or(projects)),
        };
        let name = numbered(wanted, " ", |name| projects.join(name).exists());
        let mut dialog = Self { purpose, name, place: String::new(), listing: Vec::new(), error: None };
        dialog.go_to(place);
        dialog
    }

    fn go_to(&mut self, place: &Path) {
        self.place = place.to_string_lossy().into_owned();
        self.error = None;
        let folders = std::fs::read_dir(place).into_iter().flatten().flatten().filter(|entry| entry.path().is_dir());
        let names =
            folders.filter_map(|entry| entry.file_name().into_string().ok()).filter(|name| !name.starts_with('.'));
        self.listing = names.map(|name| (name.clone(), place.join(name).join(SETTINGS_FILE).is_file())).collect();
        self.listing.sort_by_cached_key(|(name, _)| name.to_lowercase());
    }

    pub(super) fn show(&mut self, gui: &Gui) -> Option<Answer> {
        let (title, verb) = match self.purpose {
            Purpose::New => ("New project", "Create"),
            Purpose::Copy(_) => ("Copy a sample game", "Create"),
            Purpose::Open => ("Open a project", "Open"),
        };
        gui.dialog(title, 560.0, || {
            if !matches!(self.purpose, Purpose::Open) {
                gui.text_colored(theme::LABEL, "Name");
                gui.focus_first_field();
                gui.text_field("Name", &mut self.name, "", gui.room());
                gui.text_colored(theme::LABEL, "Inside the folder");
            }
            let entered_project = self.browser(gui) && matches!(self.purpose, Purpose::Open);
            if let Some(error) = &self.error {
                gui.paragraph("Error", theme::ERROR, error);
            }
            if !gui.confirmation(verb).or(entered_project.then_some(true))? {
                return Some(Answer::Cancel);
            }
            self.confirm()
                .map(|it| Answer::Project(Box::new(it)))
                .map_err(|error| self.error = Some(error.to_string()))
                .ok()
        })
    }

    /// Says whether a click went into a folder that is a project.
    fn browser(&mut self, gui: &Gui) -> bool {
        let here = PathBuf::from(&self.place);
        let mut next = gui.icon_button(Icon::Up, theme::TEXT, "Up").then(|| here.parent().unwrap_or(&here).to_owned());
        gui.same_line();
        if gui.text_field("Folder", &mut self.place, "", gui.room()) {
            next = Some(PathBuf::from(&self.place));
        }
        let mut entered_project = false;
        let _color = gui.push_style_color(StyleColor::ChildBg, theme::PANEL);
        let _padding = gui.push_style_var(StyleVar::WindowPadding([8.0, 6.0]));
        gui.child_window("folders").size([0.0, 230.0]).always_use_window_padding(true).build(|| {
            let _scope = gui.scope("Folders");
            if self.listing.is_empty() {
                gui.hint("There are no folders in here.");
            }
            gui.visible_rows(self.listing.len(), |index| {
                let (name, is_project) = &self.listing[index];
                let (icon, color) = if *is_project { (Icon::Game, theme::SCENE) } else { (Icon::Folder, theme::DIM) };
                if Row::new(name).icon(icon, color).show(gui) {
                    (next, entered_project) = (Some(here.join(name)), *is_project);
                }
            });
        });
        if let Some(next) = next {
            self.go_to(&next);
        }
        entered_project
    }

    fn confirm(&self) -> Result<Project, Box<dyn Error>> {
        let (place, name) = (Path::new(&self.place), self.name.trim());
        match &self.purpose {
            Purpose::Open => Ok(Project::open(place)?),
            _ if Path::new(name).file_name().is_none_or(|last| last != name) => {
                Err("The project needs a name that a folder can have, with no slash in it.".into())
            }
            Purpose::New => Ok(Project::create(&place.join(name))?),
            Purpose::Copy(sample) => sample.copy_to(&place.join(name)),
        }
    }
}
