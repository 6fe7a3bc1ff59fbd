//! Changing the project, one named undo step at a time, and saving it.

use spindle_formats::{Documents, Value, stock};
use spindle_project::edits::nodes::{self, Slot};
use spindle_project::edits::uses::{self, Loss};
use spindle_project::edits::values::Subject;
use spindle_project::edits::{Refusal, assets};

use super::{Selection, Session, Tone};

impl Session {
    /// Whether other things than code can be changed, which they cannot while the game plays. If not, the status bar says so.
    pub(crate) fn may_edit(&mut self) -> bool {
        if self.play.is_some() {
            self.say(
                Tone::Warning,
                "Only graphs and their data can be edited while the game plays. Press Esc to stop.",
            );
        }
        self.play.is_none()
    }

    /// Changes the project as one named undo step.
    pub(crate) fn edit<R>(&mut self, name: &str, change: impl FnOnce(&mut Documents) -> R) -> Option<R> {
        let (before, mut after) = (self.project.documents(), self.project.documents().clone());
        let result = change(&mut after);
        let is_code = || !before.with_code_of(&after).changed_files(before).is_empty();
        if self.release().is_some() && !after.changed_files(before).is_empty() {
            self.refuse_in_release();
            return None;
        } else if self.play.is_some() && !is_code() && !after.changed_files(before).is_empty() && !self.may_edit() {
            return None;
        }
        self.project.edit_gesture(name, self.gesture, |documents| *documents = after);
        let is_on_stock = matches!(&self.selection, Selection::Asset(file) if stock::is_stock(file));
        if is_on_stock && self.project.revision() == self.compiled.revision {
            self.say(Tone::Warning, "A stock behavior stays as it is. To change it, copy it into the project.");
        }
        self.follow_project();
        Some(result)
    }

    /// Like [`Self::edit`], for an operation that may refuse. The status bar gives its reason.
    pub(crate) fn attempt<R>(
        &mut self,
        name: &str,
        change: impl FnOnce(&mut Documents) -> Result<R, Refusal>,
    ) -> Option<R> {
        self.edit(name, change)?.map_err(|refusal| self.say(Tone::Warning, refusal)).ok()
    }

    /// Like [`Self::attempt`], and selects the object that it gives.
    pub(crate) fn add_object(&mut self, name: &str, add: impl FnOnce(&mut Documents) -> Result<Subject, Refusal>) {
        if let Some(subject) = self.attempt(name, add) {
            self.select(vec![subject]);
        }
    }

    /// Like [`Self::edit`], for a change of a declaration. What no longer fits that is removed, and the status bar says so.
    pub(crate) fn redeclare(&mut self, name: &str, change: impl FnOnce(&mut Documents)) {
        let library = self.library.clone();
        let loss = self.edit(name, |documents| {
            let before = documents.clone();
            change(documents);
            uses::mend(documents, &before, &library)
        });
        if let Some(loss) = loss.filter(|loss| *loss != Loss::default()) {
            self.say(Tone::Warning, format!("This has removed {loss} that no longer fitted. Undo brings all back."));
        }
    }

    pub(crate) fn move_asset(&mut self, file: &str, folder: &str) {
        let was_open = [&self.tree, &self.graph].iter().any(|it| it.as_deref() == Some(file));
        let moved = self.attempt("Move asset", |documents| assets::move_to(documents, file, folder));
        moved.filter(|_| was_open).inspect(|file| self.open(file));
    }

    pub(crate) fn write_on_node(&mut self, file: &str, node: &str, slot: &Slot, value: Option<Value>) {
        let library = self.library.clone();
        self.edit(&format!("Set {}", slot.name()), |documents| {
            nodes::set(documents, &library, file, node, slot, value)
        });
    }

    /// Says whether all went well.
    pub(crate) fn save(&mut self) -> bool {
        // A save must not go over what someone else has changed without the designer's word.
        if self.refuse_in_release() || self.watch() && self.files.clash.is_some() {
            return false;
        }
        let saved = self.project.save();
        match &saved {
            Ok(()) => self.say(Tone::Note, "Saved."),
            Err(error) => self.say(Tone::Error, format!("Could not save: {error}")),
        }
        self.play.iter_mut().filter(|_| saved.is_ok()).for_each(|play| play.before = self.project.documents().clone());
        // The problems of a file that has been written anew are no longer the ones that it was read with.
        self.compile();
        saved.is_ok()
    }
}
