//! The Tests tab: the project's playthroughs, and the other runs that can be put on the timeline.

use std::collections::HashMap;

use spindle_project::testing::{Outcome, check};
use spindle_runtime::Game;

use super::scrolling;
use crate::gui::fonts::Icon;
use crate::gui::{Gui, Row, theme};
use crate::session::{DEBUGGED, Session, Tone, Wanted};

#[derive(Default)]
pub(super) struct Tests {
    /// By file, for one revision of the project.
    outcomes: HashMap<String, Outcome>,
    revision: u64,
    /// What the tests that have no outcome yet are to be played with, one in each frame.
    game: Option<Game>,
}

impl Tests {
    /// Says whether it has more to do.
    pub(super) fn show(&mut self, gui: &Gui, session: &mut Session) -> bool {
        let compiled = session.compiled.clone();
        let (documents, tests) = (&compiled.documents, &compiled.documents.tests);
        if self.revision != compiled.revision {
            *self = Self { revision: compiled.revision, ..Self::default() };
        }
        match self.game.as_ref().zip(tests.keys().find(|&file| !self.outcomes.contains_key(file))) {
            Some((game, file)) => drop(self.outcomes.insert(file.clone(), check(game, documents, file))),
            None => self.game = None,
        }
        self.buttons(gui, session);
        scrolling(gui, || {
            if tests.is_empty() {
                gui.hint(
                    "A test is recorded input, and what is expected of it. Play the game, and click Save as test.",
                );
            }
            for (file, test) in tests {
                let (_id, name, outcome) =
                    (gui.distinct(file), test.name.as_ref().unwrap_or(&test.id), self.outcomes.get(file));
                let mark = outcome.map(|it| match it.differences.is_empty() {
                    true => (Icon::Check, theme::SCENE, "Passed"),
                    false => (Icon::Error, theme::ERROR, "Failed"),
                });
                if (Row { mark, detail: file, ..Row::new(name) }).icon(Icon::Test, theme::LABEL).show(gui) {
                    session.open_test(file);
                }
                gui.tip("Click to put it on the timeline.");
                gui.menu_of("Menu", gui.right_clicked(), || {
                    if Row::new("Delete").icon(Icon::Delete, theme::LABEL).show(gui) {
                        session.edit("Delete test", |documents| documents.tests.remove(file));
                    }
                });
                gui.indent_by(28.0);
                let differences = outcome.iter().flat_map(|it| &it.differences);
                differences.for_each(|it| gui.paragraph("Difference", theme::ERROR, &it.message));
                gui.unindent_by(28.0);
            }
        });
        self.game.is_some()
    }

    fn buttons(&mut self, gui: &Gui, session: &mut Session) {
        if gui.action(Some(Icon::Test), "Run all", 0.0) {
            let build = session.project.build_with(&session.library, DEBUGGED);
            self.game =
                Some(build).filter(|it| !it.has_errors()).and_then(|it| Game::load(it.pack, &session.registry).ok());
            self.outcomes.clear();
            self.game.is_none().then(|| session.say(Tone::Error, "Tests cannot run while the project has errors."));
        }
        gui.same_line();
        let _disabled = gui.begin_disabled(session.play.is_some());
        gui.action(Some(Icon::OpenFolder), "Open a recording", 0.0).then(|| session.wanted = Some(Wanted::Recording));
        gui.tip("Put a file from `--record` or from the monkey on the timeline.");
        gui.same_line();
        let _disabled = gui.begin_disabled(session.last_run.is_none());
        gui.action(Some(Icon::History), "Open the last run", 0.0).then(|| session.open_last_run());
        gui.tip("Put the input of the last Play back on the timeline.");
    }
}
