//! The Versions tab: snapshots and releases, and what has changed since one.

use spindle_formats::difference::Change;
use spindle_project::versions::{FileDifference, Id, Version};

use super::scrolling;
use crate::gui::fonts::Icon;
use crate::gui::theme::{self, Rgba};
use crate::gui::{Gui, Row};
use crate::session::{Session, Start};

#[derive(Clone, Copy)]
enum Question {
    Snapshot,
    Release,
    Delete(Id),
}

#[derive(Default)]
pub(super) struct VersionList {
    /// The newest first.
    versions: Vec<Version>,
    selected: Option<Id>,
    /// From the selected version to the saved files. A file's line has no depth.
    differences: Vec<(u8, Change, String)>,
    /// The revision that those are of, and whether it was saved.
    read_at: Option<(u64, bool)>,
    question: Option<(Question, String)>,
}

impl VersionList {
    pub(super) fn show(&mut self, gui: &Gui, session: &mut Session) {
        let now = (session.compiled.revision, session.compiled.is_modified);
        // An edit that is not saved changes nothing that is shown.
        if self.read_at.replace(now).is_none_or(|last| last != now && !now.1) || gui.is_window_appearing() {
            self.read(session);
        }
        let disabled = gui.begin_disabled(session.play.is_some());
        self.buttons(gui, session);
        drop(disabled);
        gui.child_window("versions").size([gui.room() * 0.5, 0.0]).build(|| scrolling(gui, || self.list(gui)));
        gui.same_line();
        scrolling(gui, || self.show_differences(gui, session));
        self.ask(gui, session);
    }

    fn read(&mut self, session: &mut Session) {
        self.versions = session.with_versions(|it| Ok(it.list()?)).unwrap_or_default();
        self.versions.reverse();
        self.selected.take_if(|id| self.versions.iter().all(|it| it.id != *id));
        let files = self.selected.and_then(|id| session.with_versions(|it| it.compare(id, None)));
        self.differences.clear();
        for FileDifference { file, change, details } in files.into_iter().flatten() {
            self.differences.push((0, change, file));
            self.differences.extend(details.into_iter().map(|(change, what)| (1, change, what)));
        }
    }

    fn buttons(&mut self, gui: &Gui, session: &mut Session) {
        let mut asked = gui.action(Some(Icon::Snapshot), "Take a snapshot", 0.0).then_some(Question::Snapshot);
        gui.tip("Save, and keep the whole project as it is now.");
        gui.same_line();
        asked = gui.action(Some(Icon::Release), "Make a release", 0.0).then_some(Question::Release).or(asked);
        gui.tip("Save, and keep the project with its exported game for good.");
        if let Some(id) = self.selected {
            let button = |icon, label, tip| {
                gui.same_line();
                let is_clicked = gui.action(Some(icon), label, 0.0);
                gui.tip(tip);
                is_clicked
            };
            if button(Icon::History, "Restore", "Go back to it. A snapshot first keeps what is there now.") {
                session.restore(id);
                self.read_at = None;
            }
            if id.is_release() {
                button(Icon::Play, "Play", "").then(|| session.play_release(id, |it| it.start(Start::AtStartScene)));
                button(Icon::Open, "Export", "").then(|| session.to_export = Some(Some(id)));
            } else if button(Icon::Delete, "Delete", "") {
                asked = Some(Question::Delete(id));
            }
        }
        asked.inspect(|&question| self.question = Some((question, String::new())));
    }

    fn list(&mut self, gui: &Gui) {
        if self.versions.is_empty() {
            gui.hint("A snapshot keeps the whole project, to compare with and to go back to.");
        }
        gui.visible_rows(self.versions.len(), |index| {
            let version = &self.versions[index];
            let (id, words) = (version.id.to_string(), version.text.replace(char::is_control, " "));
            let (text, detail) = (if words.is_empty() { &id } else { &words }, &format!("{id}   {}", version.date()));
            let (icon, color) =
                if version.id.is_release() { (Icon::Release, theme::SCENE) } else { (Icon::Snapshot, theme::LABEL) };
            let row = Row { name: Some(&id), detail, selected: self.selected == Some(version.id), ..Row::new(text) };
            if row.icon(icon, color).show(gui) {
                (self.selected, self.read_at) = (Some(version.id), None);
            }
            gui.tip(&version.text);
        });
    }

    fn show_differences(&self, gui: &Gui, session: &mut Session) {
        match (self.selected, session.compiled.is_modified) {
            (None, _) if self.versions.is_empty() => {}
            (None, _) => gui.hint("Select one to see what has changed since."),
            (_, true) => gui.hint("Save to see your latest edits here too."),
            (Some(id), _) if self.differences.is_empty() => gui.hint(&format!("Nothing has changed since {id}.")),
            _ => {}
        }
        let _scope = gui.scope("Changes");
        gui.visible_rows(self.differences.len(), |index| {
            let (_id, (depth, change, what)) = (gui.distinct(index), &self.differences[index]);
            let (icon, color) = look_of(*change);
            let row = Row { name: Some(&change.to_string()), indent: f32::from(*depth) * 20.0, ..Row::new(what) };
            if row.icon(icon, color).show(gui) {
                self.differences[..=index].iter().rfind(|it| it.0 == 0).inspect(|(.., file)| session.open(file));
            }
            gui.tip(&format!("{what} ({change})"));
        });
    }

    fn ask(&mut self, gui: &Gui, session: &mut Session) -> Option<()> {
        let (question, text) = self.question.as_mut()?;
        let [title, verb, words] = match question {
            Question::Snapshot => ["Take a snapshot", "Take", "What is it to be called?"],
            Question::Release => {
                ["Make a release", "Make", "What is new in it? A release can never be changed or deleted."]
            }
            Question::Delete(_) => ["Delete the snapshot?", "Delete", "This cannot be undone."],
        };
        let confirms = gui.dialog(title, 480.0, || {
            gui.paragraph("Question", theme::LABEL, words);
            gui.focus_first_field();
            match question {
                Question::Snapshot => drop(gui.text_field("Name", text, "", gui.room())),
                Question::Release => gui.text_area("Notes", text, 4),
                Question::Delete(_) => {}
            }
            gui.confirmation(verb)
        })?;
        let made = match self.question.take().filter(|_| confirms)? {
            (Question::Snapshot, name) => session.take_snapshot(name.trim()),
            (Question::Release, notes) => session.make_release(notes.trim()),
            (Question::Delete(id), _) => session.with_versions(|it| it.delete(id)).and(None),
        };
        (self.selected, self.read_at) = (made.or(self.selected), None);
        Some(())
    }
}

fn look_of(change: Change) -> (Icon, Rgba) {
    match change {
        Change::Added => (Icon::Add, theme::SCENE),
        Change::Removed => (Icon::Remove, theme::ERROR),
        Change::Changed => (Icon::Rename, theme::WARNING),
    }
}
