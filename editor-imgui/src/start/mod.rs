//! The start screen: a new project, templates, a folder to open, recent projects and the sample games.

mod folder_dialog;
mod recent;
mod samples;

use std::path::PathBuf;

use glam::Vec2;
use imgui::{Condition, StyleColor, StyleVar, WindowFlags};
use spindle_project::{Project, Template};

pub(crate) use recent::Recent;

use crate::editor::Home;
use crate::gui::fonts::{BODY, HUGE, Icon, SMALL};
use crate::gui::theme::{self, Rgba};
use crate::gui::{Gui, Rect};
use folder_dialog::{Answer, FolderDialog, Purpose};
use samples::Sample;

const WIDTH: f32 = 820.0;
const CARD_HEIGHT: f32 = 54.0;

pub(crate) struct StartScreen {
    projects: PathBuf,
    recent: Recent,
    samples: Vec<Sample>,
    dialog: Option<FolderDialog>,
    /// Why a recent project did not open.
    error: Option<String>,
}

impl StartScreen {
    pub(crate) fn new(home: &Home) -> Self {
        Self {
            projects: home.projects.clone(),
            recent: Recent::read(home),
            samples: samples::all(),
            dialog: None,
            error: None,
        }
    }

    /// Gives the project that was chosen.
    pub(crate) fn show(&mut self, gui: &Gui) -> Option<Project> {
        let screen = Vec2::from(gui.io().display_size);
        let margin = ((screen - Vec2::new(WIDTH, 640.0)) / 2.0).max(Vec2::splat(16.0)).round();
        let ground = (
            gui.push_style_color(StyleColor::WindowBg, theme::CANVAS),
            gui.push_style_var(StyleVar::WindowRounding(0.0)),
        );
        let padding = gui.push_style_var(StyleVar::WindowPadding(margin.to_array()));
        let window =
            gui.window("Start").position([0.0; 2], Condition::Always).size(screen.to_array(), Condition::Always);
        let flags = WindowFlags::NO_DECORATION
            | WindowFlags::NO_MOVE
            | WindowFlags::NO_DOCKING
            | WindowFlags::NO_SAVED_SETTINGS;
        let window = window.flags(flags).begin();
        drop((padding, ground));
        let opened = window.and_then(|_window| self.page(gui));
        match self.dialog.as_mut().and_then(|dialog| dialog.show(gui)) {
            Some(Answer::Project(project)) => return Some(*project),
            Some(Answer::Cancel) => self.dialog = None,
            None => {}
        }
        opened
    }

    fn page(&mut self, gui: &Gui) -> Option<Project> {
        let _scope = gui.scope("Start");
        let _spacing = gui.push_style_var(StyleVar::ItemSpacing([24.0, 8.0]));
        let width = ((gui.room() - 24.0) / 2.0).max(8.0);
        gui.heading(HUGE, theme::TEXT, "Spindle");
        gui.heading(20.0, theme::DIM, "Make 2D games by wiring graphs.");
        gui.dummy([0.0, 20.0]);

        let [left, top] = gui.cursor_pos();
        let mut purpose = None;
        gui.group(|| {
            gui.text_colored(theme::LABEL, "Start");
            if card(gui, (Icon::Add, theme::ACCENT), "New project", "One empty scene to begin with", width) {
                purpose = Some(Purpose::New(None));
            }
            if card(gui, (Icon::Folder, theme::ACCENT), "Open a folder", "A project that is on this computer", width) {
                purpose = Some(Purpose::Open);
            }
            gui.dummy([0.0, 4.0]);
            gui.text_colored(theme::LABEL, "New from a template");
            for template in Template::ALL {
                if card(
                    gui,
                    (Icon::Template, theme::OBJECT),
                    &crate::literal::title(template.id),
                    template.about,
                    width,
                ) {
                    purpose = Some(Purpose::New(Some(template)));
                }
            }
        });
        gui.set_cursor_pos([left + width + 24.0, top]);
        let opened = gui.group(|| {
            let opened = self.recent_projects(gui, width);
            gui.text_colored(theme::LABEL, "Sample games");
            let _scope = gui.scope("Samples");
            for sample in &self.samples {
                if card(gui, (Icon::Game, theme::SCENE), &sample.name, "Opens as a copy that is yours to change", width)
                {
                    purpose = Some(Purpose::Copy(sample.clone()));
                }
            }
            opened
        });
        if let Some(purpose) = purpose {
            self.dialog = Some(FolderDialog::new(purpose, &self.projects));
        }
        opened
    }

    fn recent_projects(&mut self, gui: &Gui, width: f32) -> Option<Project> {
        let _scope = gui.scope("Recent");
        gui.text_colored(theme::LABEL, "Recent projects");
        if let Some(error) = &self.error {
            gui.paragraph("Error", theme::ERROR, error);
        }
        if self.recent.folders.is_empty() {
            gui.hint("The projects that you open will be listed here.");
        }
        let mut opened = None;
        for folder in &self.recent.folders {
            let name = folder.file_name().unwrap_or_default().to_string_lossy();
            if card(gui, (Icon::Recent, theme::DIM), &name, &folder.to_string_lossy(), width) {
                opened = Project::open(folder).map_err(|error| self.error = Some(error.to_string())).ok();
            }
        }
        gui.dummy([0.0, 4.0]);
        opened
    }
}

fn card(gui: &Gui, (icon, color): (Icon, Rgba), title: &str, detail: &str, width: f32) -> bool {
    let _id = gui.distinct((title, detail));
    let _color = gui.push_style_color(StyleColor::Button, theme::RAISED);
    let clicked = gui.button_with_size("##card", [width, CARD_HEIGHT]);
    gui.record(title, detail);
    let rect: Rect = gui.item_rect();
    gui.icon(rect.left(28.0), 26.0, color, icon);
    gui.write(rect.left(56.0) - Vec2::Y * 9.0, BODY, theme::TEXT, &gui.fitted(title, BODY, width - 68.0));
    gui.write(rect.left(56.0) + Vec2::Y * 10.0, SMALL, theme::DIM, &gui.fitted(detail, SMALL, width - 68.0));
    clicked
}
