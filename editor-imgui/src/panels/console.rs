//! The console: the project's problems, and below them what the last run said. A click goes to the place.

use spindle_formats::Place;

use super::{look_of, scrolling};
use crate::gui::fonts::Icon;
use crate::gui::{Gui, Row, theme};
use crate::session::{Line, Log, Session};

pub(super) fn show(gui: &Gui, session: &mut Session) {
    if gui.icon_button(Icon::Clear, theme::DIM, "Clear the log") {
        session.log = Log::default();
    }
    gui.same_line();
    let problems = &session.compiled.problems;
    let mut clicked = None;
    scrolling(gui, || {
        let count = problems.len() + session.log.0.len();
        if count == 0 {
            gui.align_text_to_frame_padding();
            gui.hint("Problems show here, and so does what the game logs.");
        }
        gui.visible_rows(count, |index| {
            let _id = gui.distinct(index);
            let (name, (line, repeats)) = match problems.get(index) {
                Some(problem) => ("Problem", (problem.into(), 1)),
                None => ("Line", session.log.0[index - problems.len()].clone()),
            };
            if row(gui, name, &line, repeats) {
                clicked = line.place;
            }
        });
        // The log follows its end for as long as nobody has scrolled away from it.
        if !session.log.0.is_empty() && gui.scroll_y() >= gui.scroll_max_y() {
            gui.set_scroll_here_y_with_ratio(1.0);
        }
    });
    if let Some(place) = clicked {
        session.go_to(&place);
    }
}

fn row(gui: &Gui, name: &str, line: &Line, repeats: usize) -> bool {
    let place = |place: &Place| place.node().iter().fold(place.file.clone(), |file, node| format!("{file}: {node}"));
    let repeats = (repeats > 1).then(|| format!("{repeats} times"));
    let detail = line.place.iter().map(place).chain(repeats).collect::<Vec<_>>().join(", ");
    let row = Row { name: Some(name), icon: Some(look_of(line.tone)), detail: &detail, ..Row::new(&line.text) };
    let clicked = row.show(gui);
    if gui.pointer_rests {
        gui.tip(format!("{}\n{detail}", line.text).trim_end());
    }
    clicked
}
