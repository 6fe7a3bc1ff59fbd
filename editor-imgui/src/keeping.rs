//! What Stop asks when graphs or values were edited during Play.

use imgui::Key;

use crate::gui::fonts::BODY;
use crate::gui::{Gui, theme};
use crate::session::{Offer, Session};

/// How many lines show before the list scrolls.
const MOST_LINES: usize = 8;

/// Gives whether the game has been stopped, once that is decided.
pub(crate) fn ask(gui: &Gui, session: &mut Session) -> Option<bool> {
    let play = session.play.as_mut()?;
    let Offer { files, values } = play.offer.as_mut()?;
    let stops = gui.dialog("Keep what you have changed?", 500.0, || {
        gui.hint("All else that has happened in the game is discarded.");
        let height = (values.len() + files.iter().len()).min(MOST_LINES) as f32 * gui.frame_height_with_spacing();
        let files = files.iter_mut().map(|(files, keeps)| ("Graphs", format!("Edits to {}", files.join(", ")), keeps));
        let values =
            values.iter_mut().map(|(it, keeps)| (&*it.label, format!("{} = {}", it.label, it.value.to_toml()), keeps));
        let mut lines: Vec<_> = files.chain(values).collect();
        gui.child_window("edits").size([0.0, height]).build(|| {
            for (index, (name, text, keeps)) in lines.iter_mut().enumerate() {
                let _id = gui.distinct(index);
                gui.switch(name, keeps);
                gui.write(gui.item_rect().right(-8.0), BODY, theme::TEXT, &gui.fitted(text, BODY, gui.room() - 44.0));
            }
        });
        let keeps = gui.colored_action(theme::PRIMARY, None, "Keep these", 148.0) || gui.enter_pressed();
        gui.same_line();
        let discards = gui.action(None, "Discard all", 148.0);
        lines.iter_mut().for_each(|(_, _, keeps)| **keeps &= !discards);
        gui.same_line();
        // The Escape that has opened it does not close it.
        let escapes = gui.is_key_pressed_no_repeat(Key::Escape) && !gui.is_window_appearing();
        (gui.action(None, "Back to the game", 148.0) || escapes || keeps || discards).then_some(keeps || discards)
    })?;
    if stops {
        session.stop()
    } else {
        play.offer = None
    }
    Some(stops)
}
