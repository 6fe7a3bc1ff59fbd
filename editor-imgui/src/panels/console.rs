//! The console: the project's problems, and below them what the last run said. A click goes to the place.

use spindle_formats::Place;

use super::{look_of, scrolling};
use crate::gui::fonts::Icon;
use crate::gui::{Gui, Row, theme};
use crate::session::{Line, Log, Session, Tone};

const SWITCHES: [(Tone, &str); 3] =
    [(Tone::Error, "Show errors"), (Tone::Warning, "Show warnings"), (Tone::Log, "Show the log")];

#[derive(Default)]
pub(super) struct Console {
    search: String,
    /// For each of [`SWITCHES`].
    is_off: [bool; 3],
}

impl Console {
    pub(super) fn show(&mut self, gui: &Gui, session: &mut Session) {
        if gui.icon_button(Icon::Clear, theme::DIM, "Clear the log") {
            session.log = Log::default();
        }
        for (&(tone, name), is_off) in SWITCHES.iter().zip(&mut self.is_off) {
            gui.same_line_with_spacing(0.0, 2.0);
            *is_off ^= gui.tool(look_of(tone).0, name, !*is_off);
        }
        gui.same_line();
        gui.text_field("Filter", &mut self.search, "Filter", gui.room().min(240.0));

        let search = self.search.to_lowercase();
        let is_shown = |(_, line, _): &(&str, &Line, usize)| {
            let switch = SWITCHES.iter().position(|(tone, _)| *tone == line.tone).unwrap_or(SWITCHES.len() - 1);
            let has = |text: &str| text.to_lowercase().contains(&search);
            !self.is_off[switch] && (search.is_empty() || has(&line.text) || line.place.iter().any(|it| has(&it.file)))
        };
        let problems = session.compiled.lines.iter().map(|line| ("Problem", line, 1));
        let debugger = session.play.as_ref().map(|play| &play.debugger);
        let moment = debugger.map(|it| (it.timeline().tick(), it.halt().map(|halt| halt.said)));
        let logged = session.log.until(moment).map(|(line, repeats)| ("Line", line, repeats));
        let shown: Vec<_> = problems.chain(logged).filter(is_shown).collect();
        let mut clicked = None;
        scrolling(gui, || {
            if shown.is_empty() {
                let is_filtered = !search.is_empty() || self.is_off.contains(&true);
                gui.hint(if is_filtered {
                    "Nothing passes the filter."
                } else {
                    "Problems show here, and so does what the game logs."
                });
            }
            gui.visible_rows(shown.len(), |index| {
                let (_id, (name, line, repeats)) = (gui.distinct(index), shown[index]);
                if row(gui, name, line, repeats) {
                    clicked.clone_from(&line.place);
                }
            });
            // The log follows its end for as long as nobody has scrolled away from it.
            if shown.last().is_some_and(|it| it.0 == "Line") && gui.scroll_y() >= gui.scroll_max_y() {
                gui.set_scroll_here_y_with_ratio(1.0);
            }
        });
        if let Some(place) = clicked {
            session.go_to(&place);
        }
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
