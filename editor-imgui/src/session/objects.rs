//! The selected objects of the open scene or container, and what is done to all of them at once.

use spindle_formats::Datum;
use spindle_formats::schema::Property;
use spindle_project::containers;
use spindle_project::edits::objects;
use spindle_project::edits::values::Subject;

use super::{Selection, Session, Tone};
use crate::commands::Command;
use crate::gui::Gui;

impl Session {
    /// The one that the inspector shows comes first.
    pub(crate) fn subjects(&self) -> &[Subject] {
        match &self.selection {
            Selection::Object(first) if self.several.first() == Some(first) => &self.several,
            Selection::Object(only) => std::slice::from_ref(only),
            _ => &[],
        }
    }

    /// With none, the scene itself is selected.
    pub(crate) fn select(&mut self, subjects: Vec<Subject>) {
        let scene = self.tree().map_or(Selection::Project, Selection::Asset);
        self.selection = subjects.first().cloned().map_or(scene, Selection::Object);
        self.several = subjects;
    }

    /// Adds an object to the selection, or takes it out.
    pub(crate) fn toggle(&mut self, subject: &Subject) {
        let mut all: Vec<_> = self.subjects().iter().filter(|it| it.file == subject.file).cloned().collect();
        if all.extract_if(.., |it| it == subject).count() == 0 {
            all.push(subject.clone());
        }
        self.select(all);
    }

    /// Deletes the selected objects, or the selected group.
    pub(crate) fn delete_selection(&mut self) {
        let subjects = self.subjects().to_vec();
        if let (Selection::Group(id), Some(file)) = (self.selection.clone(), self.tree()) {
            self.edit("Delete group", |documents| objects::remove_group(documents, &file, &id));
        } else if !subjects.is_empty() {
            let name = if subjects.len() == 1 { "Delete object" } else { "Delete objects" };
            self.attempt(name, |documents| objects::delete_all(documents, &subjects));
        }
    }

    /// Does a command of the Edit menu that no panel has taken.
    pub(crate) fn do_to_objects(&mut self, gui: &Gui, command: Command) -> Option<()> {
        let file = self.tree()?;
        let text = match command {
            Command::SelectAll => {
                let is_free = |it: &&Subject| !self.locked.contains(*it) && !self.hidden.contains(*it);
                self.select(self.outline.listed().filter(is_free).cloned().collect());
                return None;
            }
            Command::Paste => gui.clipboard_text().unwrap_or_default(),
            _ => containers::copy(self.project.documents(), self.subjects())
                .map_err(|refusal| self.say(Tone::Warning, refusal))
                .ok()?,
        };
        match command {
            Command::Copy => gui.set_clipboard_text(text),
            Command::Cut => {
                gui.set_clipboard_text(text);
                self.delete_selection();
            }
            _ => {
                let pasted = self.attempt(command.label(), |documents| containers::paste(documents, &file, &text))?;
                self.select(pasted);
            }
        }
        Some(())
    }

    pub(crate) fn set_hidden(&mut self, subject: &Subject, is_hidden: bool) {
        self.hidden.retain(|it| it != subject);
        self.hidden.extend(is_hidden.then(|| subject.clone()));
        self.compile();
    }

    pub(super) fn hide_in_preview(&mut self) {
        let Some(stage) = &mut self.preview else { return };
        for subject in self.hidden.iter().filter(|it| Some(&it.file) == self.tree.as_ref()) {
            if let Some(key) = stage.run.find(&subject.id) {
                stage.run.set_property(key, Property::Visible, Datum::Bool(false));
            }
        }
    }
}
