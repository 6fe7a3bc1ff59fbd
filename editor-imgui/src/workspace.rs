//! The window of an open project: menu bar, docked panels, status bar, and the dialogs about the project as a whole.

use imgui::{Direction, MouseButton, StyleColor};
use spindle_formats::counted;
use spindle_project::Winner;

use crate::backend::Backend;
use crate::browser::Browser;
use crate::commands::Command;
use crate::export::Exporter;
use crate::finder::Finder;
use crate::gui::fonts::{BODY, SMALL};
use crate::gui::{Gui, Rect, raw, theme};
use crate::panels::{self, Panels};
use crate::session::{Session, Tone, Wanted};
use crate::timeline::TimelineBar;
use crate::{keeping, toolbar};

/// How many clashes the question about them names.
const MOST_CLASHES: usize = 8;

/// Where the designer goes from a project.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    StartScreen,
    Quit,
}

pub(crate) struct Workspace {
    pub session: Session,
    panels: Panels,
    timeline: TimelineBar,
    /// An exit that was asked for. It waits for an answer while there is unsaved work.
    pub leaving: Option<Exit>,
    /// How many steps larger the interface is asked to be.
    pub growth: i8,
    finder: Option<Finder>,
    exporter: Exporter,
    /// Where the last file was chosen, and what the next is being chosen for.
    browser: Option<(Browser, Option<Wanted>)>,
    active_widget: u32,
}

impl Workspace {
    pub(crate) fn new(session: Session) -> Self {
        Self {
            session,
            panels: Panels::default(),
            timeline: TimelineBar::default(),
            leaving: None,
            growth: 0,
            finder: None,
            exporter: Exporter::default(),
            browser: None,
            active_widget: 0,
        }
    }

    /// Whether it shows something that moves by itself.
    pub(crate) fn moves(&self) -> bool {
        self.panels.moves || self.exporter.is_working()
    }

    pub(crate) fn show(&mut self, gui: &Gui, backend: Option<&mut Backend>) -> Option<Exit> {
        let session = &mut self.session;
        let active = raw::active_widget(gui);
        // The frame of a press belongs to the widget that it makes active.
        let is_pressed = gui.is_mouse_clicked(MouseButton::Left);
        let before = std::mem::replace(&mut self.active_widget, if is_pressed { 0 } else { active });
        if is_pressed || active == 0 || (before != 0 && before != active) {
            session.gesture += 1;
        }
        if is_pressed && self.leaving.is_none() {
            session.notice = None;
        }
        let is_busy = raw::any_popup_is_open(gui) || gui.is_any_mouse_down();
        let pressed = Command::pressed(gui, session).filter(|_| !is_busy);
        let mut command = toolbar::show(gui, session).or(pressed);
        let opens = command == Some(Command::Find);
        if let Some(mut finder) = opens.then(|| Finder::new(session)).or(self.finder.take()) {
            raw::place_next_popup(gui, glam::Vec2::new(gui.io().display_size[0] / 2.0 - 280.0, 60.0));
            let chosen = gui.popup("Find", opens, 560.0, || finder.show(gui, session));
            (self.finder, command) = (chosen.map(|_| finder), chosen.flatten().or(command));
        }
        match command {
            Some(Command::Close) => self.leaving = Some(Exit::StartScreen),
            Some(Command::Quit) => self.leaving = Some(Exit::Quit),
            Some(Command::Larger) => self.growth += 1,
            Some(Command::Smaller) => self.growth -= 1,
            Some(command) => command.run(session),
            None => {}
        }
        status_bar(gui, session);
        self.timeline.show(gui, session);
        self.panels.show(gui, session, backend, command == Some(Command::ResetLayout));
        session.on_selection.take().and_then(|command| session.do_to_objects(gui, command));
        session.carry(gui);
        if session.play.is_some() {
            let [width, height] = gui.io().display_size;
            let list = gui.get_foreground_draw_list();
            list.add_rect([1.0, 1.0], [width - 1.0, height - 1.0], theme::PLAYING).thickness(3.0).build();
        }
        self.leaving.inspect(|_| session.ask_to_stop());
        if keeping::ask(gui, session) == Some(false) {
            self.leaving = None;
        }
        self.exporter.show(gui, session);
        self.ask_for_file(gui);
        if self.session.files.clash.is_some() {
            self.ask_about_clash(gui);
            return None;
        }
        self.leave(gui).inspect(|_| self.session.files.forget())
    }

    fn ask_for_file(&mut self, gui: &Gui) -> Option<()> {
        if let Some(wanted) = self.session.wanted.take() {
            let folder = self.session.project.folder().canonicalize().unwrap_or_default();
            let place = self.browser.as_ref().map_or(&*folder, |it| it.0.place.as_ref());
            self.browser = Some((Browser::new(place, true), Some(wanted)));
        }
        let (browser, wanted) = self.browser.as_mut()?;
        let [title, verb, hint] = match (*wanted)? {
            Wanted::Import => [
                "Import a file",
                "Import",
                "An image, a sound, a font, a CSV table, an Aseprite sprite, or a map of Tiled or LDtk.",
            ],
            Wanted::Recording => [
                "Open a recording",
                "Open",
                "What a player has sent, or `spindle run --record` or the monkey has written.",
            ],
        };
        let answer = gui.dialog(title, 560.0, || {
            gui.hint(&format!("{hint} A file can also be dropped on the window."));
            let clicked = browser.show(gui).filter(|it| it.is_file());
            let typed = gui.confirmation(verb).map(|confirms| confirms.then(|| browser.place.clone().into()));
            clicked.map(Some).or(typed)
        })?;
        match (wanted.take()?, answer?) {
            (Wanted::Import, file) => self.session.import(&file),
            (Wanted::Recording, file) => self.session.open_recording(&file),
        }
        Some(())
    }

    fn ask_about_clash(&mut self, gui: &Gui) -> Option<()> {
        let clashes = &self.session.files.clash.as_ref()?.clashes;
        let winner = gui.dialog("Files have changed outside the editor", 560.0, || {
            gui.paragraph(
                "Question",
                theme::LABEL,
                "You have changed these too, and not saved. All else is taken from both sides.",
            );
            clashes.iter().take(MOST_CLASHES).for_each(|clash| gui.paragraph("Clash", theme::TEXT, clash));
            if clashes.len() > MOST_CLASHES {
                gui.hint(&format!("and {} more", clashes.len() - MOST_CLASHES));
            }
            let keeps = gui.colored_action(theme::PRIMARY, None, "Keep my edits", 160.0).then_some(Winner::Edits);
            gui.same_line();
            keeps.or(gui.action(None, "Take the files", 160.0).then_some(Winner::Files))
        })?;
        self.session.files.clash.take().map(|incoming| self.session.take_in(incoming, winner))
    }

    fn leave(&mut self, gui: &Gui) -> Option<Exit> {
        let (exit, session) =
            (self.leaving.filter(|_| self.session.play.is_none() && !self.exporter.is_working())?, &mut self.session);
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

fn status_bar(gui: &Gui, session: &Session) {
    let _scope = gui.scope("Status");
    let _color = gui.push_style_color(StyleColor::WindowBg, theme::DEEP);
    raw::edge_bar(gui, c"##status", Direction::Down, 26.0, || {
        let bar = Rect::sized(gui.window_pos().into(), gui.window_size().into());
        let errors = session.compiled.problems.iter().filter(|problem| problem.is_error()).count();
        let (color, problems) = match (errors, session.compiled.problems.len() - errors) {
            (0, 0) => (theme::DIM, "No problems".to_owned()),
            (0, warnings) => (theme::WARNING, counted(warnings, "warning")),
            (errors, 0) => (theme::ERROR, counted(errors, "error")),
            (errors, warnings) => {
                (theme::ERROR, format!("{}, {}", counted(errors, "error"), counted(warnings, "warning")))
            }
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
