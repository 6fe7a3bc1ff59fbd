//! The window of an open project: menu bar, docked panels, status bar, and the question before closing.

use glam::Vec2;
use imgui::{Direction, MouseButton, StyleColor, StyleVar};

use crate::backend::Backend;
use crate::commands::{Command, MENUS};
use crate::gui::fonts::{BODY, Icon, SMALL};
use crate::gui::{Gui, Rect, raw, theme};
use crate::panels::{self, Panels};
use crate::session::{Session, Tone};

/// Where the designer goes from a project.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    StartScreen,
    Quit,
}

pub(crate) struct Workspace {
    pub session: Session,
    panels: Panels,
    /// An exit that was asked for. It waits for an answer while there is unsaved work.
    pub leaving: Option<Exit>,
    active_widget: u32,
}

impl Workspace {
    pub(crate) fn new(session: Session) -> Self {
        Self { session, panels: Panels::default(), leaving: None, active_widget: 0 }
    }

    pub(crate) fn show(&mut self, gui: &Gui, backend: Option<&mut Backend>) -> Option<Exit> {
        let session = &mut self.session;
        let active = raw::active_widget(gui);
        if std::mem::replace(&mut self.active_widget, active) != active || active == 0 {
            session.gesture += 1;
        }
        if gui.is_mouse_clicked(MouseButton::Left) && self.leaving.is_none() {
            session.notice = None;
        }
        let is_busy = raw::any_popup_is_open(gui) || gui.is_any_mouse_down();
        let pressed = Command::pressed(gui, session).filter(|_| !is_busy);
        let command = menu_bar(gui, session).or(pressed);
        match command {
            Some(Command::Close) => self.leaving = Some(Exit::StartScreen),
            Some(Command::Quit) => self.leaving = Some(Exit::Quit),
            Some(command) => command.run(session),
            None => {}
        }
        status_bar(gui, session);
        self.panels.show(gui, session, backend, command == Some(Command::ResetLayout));
        if session.play.is_some() {
            let [width, height] = gui.io().display_size;
            let list = gui.get_foreground_draw_list();
            list.add_rect([1.0, 1.0], [width - 1.0, height - 1.0], theme::PLAYING).thickness(3.0).build();
        }
        self.leave(gui)
    }

    fn leave(&mut self, gui: &Gui) -> Option<Exit> {
        let exit = self.leaving?;
        let session = &mut self.session;
        session.stop();
        if !session.project.is_modified() {
            return Some(exit);
        }
        let goes = gui.dialog("Save your changes?", 440.0, || {
            let name = &session.compiled.documents.settings.name;
            gui.paragraph(
                "Question",
                theme::LABEL,
                &format!("“{name}” has changes that are lost unless you save them."),
            );
            if let Some((Tone::Error, error)) = &session.notice {
                gui.paragraph("Error", theme::ERROR, error);
            }
            gui.spacing();
            let saves = gui.confirmation("Save");
            gui.same_line();
            // A save that fails leaves the question open.
            gui.action(None, "Discard", 128.0).then_some(true).or(saves.filter(|&saves| !saves || session.save()))
        })?;
        self.leaving.take().filter(|_| goes)
    }
}

fn menu_bar(gui: &Gui, session: &Session) -> Option<Command> {
    let _scope = gui.scope("Menu");
    let playing = session.play.is_some();
    let _color = gui.push_style_color(StyleColor::MenuBarBg, if playing { theme::PLAYING_BAR } else { theme::DEEP });
    let tall = gui.push_style_var(StyleVar::FramePadding([8.0, 10.0]));
    let _bar = gui.begin_main_menu_bar()?;
    tall.pop();
    let mut chosen = None;
    let spacing = gui.push_style_var(StyleVar::ItemSpacing([14.0, 4.0]));
    for (label, commands) in MENUS {
        gui.bar_menu(label, || commands.iter().filter(|it| it.row(gui, session)).for_each(|&it| chosen = Some(it)));
    }
    spacing.pop();

    let bar = Rect::sized(gui.window_pos().into(), gui.window_size().into());
    let button = Vec2::new(96.0, gui.frame_height());
    gui.set_cursor_screen_pos(
        (bar.center() - button / 2.0).max(Vec2::new(gui.cursor_screen_pos()[0], 0.0)).round().to_array(),
    );
    let (command, color, icon, label, tip) = match playing {
        true => {
            (Command::Stop, theme::DEEP, Icon::Stop, "Stop", "Stop, and discard all that happened in the run (Esc)")
        }
        false => (Command::Play, theme::GO, Icon::Play, "Play", "Play from the start scene (F5)"),
    };
    if gui.colored_action(color, Some(icon), label, button.x) {
        chosen = Some(command);
    }
    gui.tip(tip);

    let name = &session.compiled.documents.settings.name;
    let (color, state) = match (playing, session.compiled.is_modified) {
        (true, _) => (theme::TEXT, "Playing: edits are temporary. Esc stops.".to_owned()),
        (_, true) => (theme::TEXT, format!("{name}  •  unsaved")),
        _ => (theme::DIM, name.clone()),
    };
    gui.write_before(bar.right(14.0), BODY, color, &gui.fitted(&state, BODY, bar.size().x / 2.0 - 80.0));
    gui.record_area("State", &state, bar, false);
    chosen
}

fn status_bar(gui: &Gui, session: &Session) {
    let _scope = gui.scope("Status");
    let _color = gui.push_style_color(StyleColor::WindowBg, theme::DEEP);
    raw::edge_bar(gui, c"##status", Direction::Down, 26.0, || {
        let bar = Rect::sized(gui.window_pos().into(), gui.window_size().into());
        let errors = session.compiled.problems.iter().filter(|problem| problem.is_error()).count();
        let count = |count, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        let (color, problems) = match (errors, session.compiled.problems.len() - errors) {
            (0, 0) => (theme::DIM, "No problems".to_owned()),
            (0, warnings) => (theme::WARNING, count(warnings, "warning")),
            (errors, 0) => (theme::ERROR, count(errors, "error")),
            (errors, warnings) => (theme::ERROR, format!("{}, {}", count(errors, "error"), count(warnings, "warning"))),
        };
        let room = bar.size().x - gui.write_before(bar.right(12.0), SMALL, color, &problems) - 64.0;
        gui.record_area("Problems", &problems, bar, false);
        if let Some((tone, text)) = &session.notice {
            let (icon, color) = panels::look_of(*tone);
            gui.icon(bar.left(18.0), BODY, color, icon);
            gui.write(bar.left(32.0), BODY, color, &gui.fitted(text, BODY, room));
            gui.record_area("Notice", text, bar, false);
        } else {
            let folder = session.project.folder().to_string_lossy();
            gui.write(bar.left(12.0), SMALL, theme::DIM, &gui.fitted(&folder, SMALL, room));
        }
    });
}
