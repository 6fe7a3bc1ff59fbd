//! Snapshots and releases of the open project, and playing a release in its place.

use spindle_formats::pack::Pack;
use spindle_project::export::Target;
use spindle_project::versions::{Id, VersionError, Versions};

use super::{Session, Tone};
use crate::panels::Panel;

impl Session {
    /// The status bar says why, if it fails.
    pub(crate) fn with_versions<R>(&mut self, act: impl FnOnce(&Versions) -> Result<R, VersionError>) -> Option<R> {
        let done = Versions::of(self.project.folder()).map_err(VersionError::from).and_then(|it| act(&it));
        done.map_err(|error| self.say(Tone::Error, format!("That did not work: {error}"))).ok()
    }

    /// Versions hold what is saved, so this and the others save first.
    pub(crate) fn take_snapshot(&mut self, name: &str) -> Option<Id> {
        self.save().then_some(())?;
        self.with_versions(|it| it.take(name)).inspect(|id| self.say(Tone::Note, format!("Took {id}.")))
    }

    pub(crate) fn make_release(&mut self, notes: &str) -> Option<Id> {
        self.save().then_some(())?;
        let (pack, player) = (self.pack_to_ship(None)?, Target::Native.player_in(&self.programs));
        let made = self.with_versions(|it| it.release(notes, &pack, &player));
        made.inspect(|id| self.say(Tone::Note, format!("Made {id}.")))
    }

    pub(crate) fn restore(&mut self, id: Id) -> Option<()> {
        self.save().then_some(())?;
        let before = self.with_versions(|it| it.restore(id))?;
        self.watch();
        self.say(Tone::Note, format!("Restored {id}. What was there before is {before}."));
        Some(())
    }

    /// What players get of a release, or of the project with its unsaved edits.
    pub(crate) fn pack_to_ship(&mut self, release: Option<Id>) -> Option<Pack> {
        let old = if let Some(id) = release { Some(self.with_versions(|it| it.open(id))?) } else { None };
        let build = old.as_ref().unwrap_or(&self.project).build_to_ship(&self.library);
        let Some(error) = build.problems.iter().find(|it| it.is_error()) else { return Some(build.pack) };
        self.reveal(Panel::Console);
        self.say(Tone::Error, format!("A game with errors is not given to players. The first is: {}", error.message));
        None
    }

    /// The release that is playing.
    pub(crate) fn release(&self) -> Option<Id> {
        self.set_aside.as_ref().map(|&(id, _)| id)
    }

    /// All panels show the release until Stop. `start` is to start the game.
    pub(crate) fn play_release(&mut self, id: Id, start: impl FnOnce(&mut Self)) {
        if self.play.is_some() {
            return self.say(Tone::Warning, "Stop the game first.");
        }
        let Some(release) = self.with_versions(|it| it.open(id)) else { return };
        let own = std::mem::replace(&mut self.project, release);
        self.set_aside = Some((id, own));
        self.compile();
        start(self);
        if self.play.is_none() && self.leave_release() {
            self.compile();
        }
    }

    /// Says whether one was playing.
    pub(super) fn leave_release(&mut self) -> bool {
        self.set_aside.take().map(|(_, own)| self.project = own).is_some()
    }

    pub(super) fn refuse_in_release(&mut self) -> bool {
        let Some(id) = self.release() else { return false };
        self.say(Tone::Warning, format!("This is {id}, which never changes. Esc goes back to your project."));
        true
    }
}
