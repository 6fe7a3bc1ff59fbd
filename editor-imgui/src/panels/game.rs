//! The Game tab: the running game as its players see it.

use crate::backend::{Backend, Tab};
use crate::gui::fonts::BODY;
use crate::gui::{Gui, theme};
use crate::session::{Play, Session, Stage};

pub(super) fn show(gui: &Gui, session: &mut Session, backend: Option<&mut Backend>) {
    let area = gui.surface("View");
    gui.fill(area, theme::CANVAS, 0.0);
    let Some(Play { stage: Stage { run, picture }, pacer, .. }) = &mut session.play else {
        return gui.write_centered(area.center(), BODY, theme::DIM, "Press Play or F5, and the game runs here.");
    };
    if let Some(backend) = backend {
        backend.picture(gui, Tab::Game, area, picture.draw(run, pacer.blend()), run.game().pack());
    }
}
