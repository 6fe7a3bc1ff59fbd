//! The commands of the menus and of the palette, each with its label and its shortcut.

use imgui::Key;
use spindle_runtime::debug::Step;

use crate::gui::{Gui, Row};
use crate::session::{Selection, Session, Start, Tone, Wanted};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Command {
    Save,
    Import,
    Export,
    OpenRecording,
    Close,
    Quit,
    Undo,
    Redo,
    Cut,
    Copy,
    Paste,
    Duplicate,
    SelectAll,
    Find,
    Play,
    PlayScene,
    RunInEditor,
    Pause,
    Step,
    Stop,
    Breakpoint,
    StepOver,
    StepInto,
    StepOut,
    StepBack,
    Larger,
    Smaller,
    ResetLayout,
    Explain,
    Manual,
    Tutorial,
}

pub(crate) const MENUS: [(&str, &[Command]); 6] = {
    use Command::*;
    [
        ("File", &[Save, Import, Export, OpenRecording, Close, Quit]),
        ("Edit", &[Undo, Redo, Cut, Copy, Paste, Duplicate, SelectAll, Find]),
        ("Game", &[Play, PlayScene, RunInEditor, Pause, Step, Stop]),
        ("Debug", &[Breakpoint, StepOver, StepInto, StepOut, StepBack]),
        ("View", &[Larger, Smaller, ResetLayout]),
        ("Help", &[Tutorial, Manual, Explain]),
    ]
};

/// The key, and whether Ctrl and Shift are held.
type Chord = (Key, bool, bool);

impl Command {
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        MENUS.into_iter().flat_map(|(_, commands)| commands).copied()
    }

    /// Its label, its shortcut as the menu spells it, and the chords that give it.
    fn spec(self) -> (&'static str, &'static str, &'static [Chord]) {
        match self {
            Self::Save => ("Save", "Ctrl+S", &[(Key::S, true, false)]),
            Self::Import => ("Import", "Ctrl+I", &[(Key::I, true, false)]),
            Self::Export => ("Export the game", "Ctrl+E", &[(Key::E, true, false)]),
            Self::OpenRecording => ("Open a recording", "", &[]),
            Self::Close => ("Close project", "Ctrl+W", &[(Key::W, true, false)]),
            Self::Quit => ("Quit", "Ctrl+Q", &[(Key::Q, true, false)]),
            Self::Undo => ("Undo", "Ctrl+Z", &[(Key::Z, true, false)]),
            Self::Redo => ("Redo", "Ctrl+Y", &[(Key::Y, true, false), (Key::Z, true, true)]),
            Self::Cut => ("Cut", "Ctrl+X", &[(Key::X, true, false)]),
            Self::Copy => ("Copy", "Ctrl+C", &[(Key::C, true, false)]),
            Self::Paste => ("Paste", "Ctrl+V", &[(Key::V, true, false)]),
            Self::Duplicate => ("Duplicate", "Ctrl+D", &[(Key::D, true, false)]),
            Self::SelectAll => ("Select all", "Ctrl+A", &[(Key::A, true, false)]),
            Self::Find => {
                ("Find anything", "Ctrl+P", &[(Key::P, true, false), (Key::F, true, false), (Key::P, true, true)])
            }
            Self::Play => ("Play", "F5", &[(Key::F5, false, false)]),
            Self::PlayScene => ("Play the open scene", "F6", &[(Key::F6, false, false)]),
            Self::RunInEditor => ("Run in editor", "F7", &[(Key::F7, false, false)]),
            Self::Pause => ("Pause or resume", "F8", &[(Key::F8, false, false)]),
            Self::Step => ("Step one tick", "F9", &[(Key::F9, false, false)]),
            Self::Stop => {
                ("Stop", "Esc", &[(Key::Escape, false, false), (Key::Escape, true, false), (Key::Escape, false, true)])
            }
            Self::Breakpoint => ("Toggle breakpoint", "F4", &[(Key::F4, false, false)]),
            Self::StepOver => ("Step over", "F10", &[(Key::F10, false, false)]),
            Self::StepInto => ("Step into", "F11", &[(Key::F11, false, false)]),
            Self::StepOut => ("Step out", "Shift+F11", &[(Key::F11, false, true)]),
            Self::StepBack => ("Step back", "Shift+F10", &[(Key::F10, false, true)]),
            Self::Larger => ("Larger interface", "Ctrl++", &[(Key::Equal, true, false), (Key::Equal, true, true)]),
            Self::Smaller => ("Smaller interface", "Ctrl+-", &[(Key::Minus, true, false)]),
            Self::ResetLayout => ("Reset layout", "", &[]),
            Self::Explain => ("Help on what is pointed at", "F1", &[(Key::F1, false, false)]),
            Self::Manual => ("Manual", "", &[]),
            Self::Tutorial => ("Tutorial", "", &[]),
        }
    }

    pub(crate) fn label(self) -> &'static str {
        self.spec().0
    }

    pub(crate) fn shortcut(self) -> &'static str {
        self.spec().1
    }

    fn step(self, session: &Session) -> Option<&str> {
        match self {
            Self::Undo => session.project.undo_name(),
            Self::Redo => session.project.redo_name(),
            _ => None,
        }
    }

    /// Whether it is about the selected nodes or objects.
    fn is_on_selection(self) -> bool {
        matches!(self, Self::Cut | Self::Copy | Self::Paste | Self::Duplicate | Self::SelectAll)
    }

    pub(crate) fn is_enabled(self, session: &Session) -> bool {
        match self {
            // What was done before Play stays done.
            Self::Undo if session.play.is_some() => !session.edited_in_play().is_empty(),
            Self::Undo | Self::Redo => self.step(session).is_some(),
            Self::Breakpoint => !session.nodes.is_empty(),
            Self::StepOver | Self::StepInto | Self::StepOut | Self::StepBack => {
                session.play.as_ref().is_some_and(|play| play.debugger.halt().is_some())
            }
            Self::Play | Self::PlayScene | Self::RunInEditor | Self::Import | Self::Export | Self::OpenRecording => {
                session.play.is_none()
            }
            Self::Pause | Self::Step | Self::Stop => session.play.is_some(),
            _ => session.play.is_none() || !self.is_on_selection() || !matches!(session.selection, Selection::Live(_)),
        }
    }

    /// Draws its line of a menu, and says whether that was clicked.
    pub(crate) fn row(self, gui: &Gui, session: &Session) -> bool {
        let (label, shortcut, _) = self.spec();
        let text = self.step(session).map_or_else(|| label.to_owned(), |step| format!("{label} {step}"));
        Row { name: Some(label), detail: shortcut, disabled: !self.is_enabled(session), ..Row::new(&text) }.show(gui)
    }

    /// The command whose shortcut was pressed.
    pub(crate) fn pressed(gui: &Gui, session: &Session) -> Option<Self> {
        let io = gui.io();
        // A text field has an undo of its own and takes Escape. In a game, Ctrl and a letter may just be crouching.
        let is_taken = |command: Self| match command {
            _ if io.key_ctrl && session.game_has_keys() && command != Self::Stop => true,
            Self::Undo | Self::Redo | Self::Stop => io.want_text_input,
            _ => command.is_on_selection() && io.want_text_input,
        };
        let held =
            |&(key, ctrl, shift): &Chord| (io.key_ctrl, io.key_shift) == (ctrl, shift) && gui.is_key_pressed(key);
        Self::all().find(|&it| it.spec().2.iter().any(held) && it.is_enabled(session) && !is_taken(it))
    }

    /// Does what concerns the session alone. The rest is the workspace's.
    pub(crate) fn run(self, session: &mut Session) {
        let step = self.step(session).map(str::to_owned).unwrap_or_default();
        match self {
            Self::Save => drop(session.save()),
            Self::Undo => {
                session.project.undo();
                session.say(Tone::Note, format!("Undone: {step}"));
            }
            Self::Redo => {
                session.project.redo();
                session.say(Tone::Note, format!("Redone: {step}"));
            }
            Self::Play if !session.compiled.documents.settings.play_open_scene => session.start(Start::AtStartScene),
            Self::Play | Self::PlayScene => session.start(Start::AtOpenScene),
            Self::RunInEditor => session.start(Start::InEditor),
            Self::Pause => session.toggle_pause(),
            Self::Step => session.step_tick(),
            Self::Stop => session.ask_to_stop(),
            Self::Import => session.wanted = Some(Wanted::Import),
            Self::Export => session.to_export = Some(None),
            Self::OpenRecording => session.wanted = Some(Wanted::Recording),
            Self::Explain => session.explain_topic(),
            Self::Manual => session.open_manual(crate::manual::CONTENTS),
            Self::Tutorial => session.open_manual("tutorial.md"),
            Self::Breakpoint => session.toggle_breakpoints(),
            Self::StepOver => session.debug(|it| it.step(Step::Over)),
            Self::StepInto => session.debug(|it| it.step(Step::Into)),
            Self::StepOut => session.debug(|it| it.step(Step::Out)),
            Self::StepBack => session.debug(|it| it.step(Step::Back)),
            _ if self.is_on_selection() => session.on_selection = Some(self),
            _ => {}
        }
        session.follow_project();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_key_of_every_shortcut_reaches_the_editor() {
        for (key, ..) in Command::all().flat_map(|command| command.spec().2) {
            assert!(crate::input::KEYS.iter().any(|(_, known)| known == key), "{key:?}");
        }
    }
}
