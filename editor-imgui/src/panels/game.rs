//! The Game tab: the running game as its players see it.

use glam::Vec2;
use spindle_player::Viewport;

use crate::backend::{Backend, Tab};
use crate::gui::fonts::BODY;
use crate::gui::{Gui, theme};
use crate::session::{Play, Session};

pub(super) fn show(gui: &Gui, session: &mut Session, backend: Option<&mut Backend>) {
    let area = gui.surface("View");
    let is_hovered = gui.is_item_hovered();
    gui.fill(area, theme::CANVAS, 0.0);
    let Some(Play { is_paused, debugger, picture, pacer, shown, .. }) = &mut session.play else {
        return gui.write_centered(area.center(), BODY, theme::DIM, "Press Play or F5, and the game runs here.");
    };
    let run = debugger.run();
    let (window, density) = (gui.io().display_size.into(), Vec2::from(gui.io().display_framebuffer_scale));
    let [min, max] = [area.min, area.max].map(|corner| (corner * density).trunc());
    *shown = Some((Viewport { window, density, corner: min, size: (max - min).as_uvec2().into() }, is_hovered));
    if let Some(backend) = backend {
        backend.picture(
            gui,
            Tab::Game,
            area,
            picture.draw(run, if *is_paused { 1.0 } else { pacer.blend() }),
            run.game().pack(),
        );
    }
}
