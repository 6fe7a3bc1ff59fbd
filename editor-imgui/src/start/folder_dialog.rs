//! Chooses the folder of a project to make or to open.

use std::error::Error;
use std::path::Path;

use spindle_project::edits::numbered;
use spindle_project::{Project, Template};

use super::samples::Sample;
use crate::browser::Browser;
use crate::gui::{Gui, theme};

pub(super) enum Purpose {
    New(Option<Template>),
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
    browser: Browser,
    error: Option<String>,
}

impl FolderDialog {
    pub(super) fn new(purpose: Purpose, projects: &Path) -> Self {
        let (wanted, place) = match &purpose {
            Purpose::New(_) => ("My game", projects),
            Purpose::Copy(sample) => (sample.name.as_str(), projects),
            Purpose::Open => ("", projects.ancestors().find(|folder| folder.is_dir()).unwrap_or(projects)),
        };
        let name = numbered(wanted, " ", |name| projects.join(name).exists());
        Self { purpose, name, browser: Browser::new(place, false), error: None }
    }

    pub(super) fn show(&mut self, gui: &Gui) -> Option<Answer> {
        let (title, verb) = match self.purpose {
            Purpose::New(_) => ("New project", "Create"),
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
            let entered_project = self.browser.show(gui).is_some() && matches!(self.purpose, Purpose::Open);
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

    fn confirm(&self) -> Result<Project, Box<dyn Error>> {
        let (place, name) = (Path::new(&self.browser.place), self.name.trim());
        match &self.purpose {
            Purpose::Open => Ok(Project::open(place)?),
            _ if Path::new(name).file_name().is_none_or(|last| last != name) => {
                Err("The project needs a name that a folder can have, with no slash in it.".into())
            }
            Purpose::New(None) => Ok(Project::create(&place.join(name))?),
            &Purpose::New(Some(template)) => Ok(Project::create_from(&place.join(name), template)?),
            Purpose::Copy(sample) => sample.copy_to(&place.join(name)),
        }
    }
}
