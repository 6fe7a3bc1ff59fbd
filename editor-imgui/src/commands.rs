//! The commands of the menus, each with its label and its shortcut.

use imgui::Key;

use crate::gui::{Gui, Row};
use crate::session::{Session, Tone};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Command {
    Save,
    Close,
    Quit,
    Undo,
    Redo,
    Play,
    PlayScene,
    Stop,
    ResetLayout,
}

pub(crate) const MENUS: [(&str, &[Command]); 4] = [
    ("File", &[Command::Save, Command::Close, Command::Quit]),
    ("Edit", &[Command::Undo, Command::Redo]),
    ("Game", &[Command::Play, Command::PlayScene, Command::Stop]),
    ("View", &[Command::ResetLayout]),
];

/// The key, and whether Ctrl and Shift are held.
type Chord = (Key, bool, bool);

impl Command {
    /// Its label, its shortcut as the menu spells it, and the chords that give it.
    fn spec(self) -> (&'static str, &'static str, &'static [Chord]) {
        match self {
            Self::Save => ("Save", "Ctrl+S", &[(Key::S, true, false)]),
            Self::Close => ("Close project", "Ctrl+W", &[(Key::W, true, false)]),
            Self::Quit => ("Quit", "Ctrl+Q", &[(Key::Q, true, false)]),
            Self::Undo => ("Undo", "Ctrl+Z", &[(Key::Z, true, false)]),
            Self::Redo => ("Redo", "Ctrl+Y", &[(Key::Y, true, false), (Key::Z, true, true)]),
            Self::Play => ("Play", "F5", &[(Key::F5, false, false)]),
            Self::PlayScene => ("Play the open scene", "F6", &[(Key::F6, false, false)]),
            Self::Stop => {
                ("Stop", "Esc", &[(Key::Escape, false, false), (Key::Escape, true, false), (Key::Escape, false, true)])
            }
            Self::ResetLayout => ("Reset layout", "", &[]),
        }
    }

    fn step(self, session: &Session) -> Option<&str> {
        match self {
            Self::Undo => session.project.undo_name(),
            Self::Redo => session.project.redo_name(),
            _ => None,
        }
    }

    fn is_enabled(self, session: &Session) -> bool {
        match self {
            Self::Undo | Self::Redo => session.play.is_none() && self.step(session).is_some(),
            Self::Play | Self::PlayScene => session.play.is_none(),
            Self::Stop => session.play.is_some(),
            Self::Save | Self::Close | Self::Quit | Self::ResetLayout => true,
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
        let is_taken = |command| match command {
            Self::Undo | Self::Redo | Self::Stop => io.want_text_input,
            Self::Close | Self::Quit | Self::Save => session.play.is_some(),
            _ => false,
        };
        let held =
            |&(key, ctrl, shift): &Chord| (io.key_ctrl, io.key_shift) == (ctrl, shift) && gui.is_key_pressed(key);
        let mut commands = MENUS.into_iter().flat_map(|(_, commands)| commands).copied();
        commands.find(|&it| it.spec().2.iter().any(held) && it.is_enabled(session) && !is_taken(it))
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
            Self::Play | Self::PlayScene => session.start(self == Self::PlayScene),
            Self::Stop => session.stop(),
            Self::Close | Self::Quit | Self::ResetLayout => {}
        }
        session.follow_project();
    }
}
