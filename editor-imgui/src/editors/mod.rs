//! The Asset tab: the editors of machines, animations, tables and tile sets. The inspector has their details.

mod animation;
mod machine;
mod table;
mod tiles;

use imgui::StyleVar;
use spindle_project::edits::assets::{self, Kind};

use crate::backend::Backend;
use crate::gui::fonts::BODY;
use crate::gui::{Gui, theme};
use crate::session::{Selection, Session};

/// What is selected in the Asset tab.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Part {
    State(String),
    Transition(String),
    /// A row of an animation, and perhaps one of its keys.
    Row(String, Option<usize>),
    Marker(usize),
    /// One of a clip's.
    Frame(usize),
    Tile(u32),
}

#[derive(Default)]
pub(crate) struct Editors {
    machine: machine::Diagram,
    animation: animation::Timeline,
}

impl Editors {
    /// Says whether it shows something that moves by itself.
    pub(crate) fn show(&mut self, gui: &Gui, session: &mut Session, backend: Option<&mut Backend>) -> bool {
        let (compiled, edited) = (session.compiled.clone(), session.edited.clone());
        let (documents, _id) = (&compiled.documents, gui.distinct(&edited));
        let shown = edited.and_then(|address| match assets::in_file(documents, &address.file)?.kind {
            Kind::Machine | Kind::Graph => self.machine.show(gui, session, &address).map(|()| false),
            Kind::Animation => padded(gui, || self.animation.show(gui, session, &address.file, backend)),
            Kind::Table => padded(gui, || table::show(gui, session, &address.file)).map(|()| false),
            Kind::TileSet => padded(gui, || tiles::show(gui, session, &address.file)).map(|()| false),
            _ => None,
        });
        if shown.is_none() && gui.cursor_pos() == gui.cursor_start_pos() {
            let area = gui.surface("Empty");
            gui.fill(area, theme::CANVAS, 0.0);
            gui.write_centered(
                area.center(),
                BODY,
                theme::DIM,
                "Open a machine, an animation, a table or a tile set in Assets.",
            );
        }
        shown == Some(true)
    }
}

fn padded<R>(gui: &Gui, content: impl FnOnce() -> Option<R>) -> Option<R> {
    let _padding = gui.push_style_var(StyleVar::WindowPadding([8.0, 8.0]));
    gui.child_window("editor").always_use_window_padding(true).build(content).flatten()
}

impl Session {
    /// Selects a part of what the Asset tab shows, or with none all of it.
    fn select_part(&mut self, part: Option<Part>) {
        self.selection = self.edited.as_ref().map_or(Selection::Project, |it| Selection::Asset(it.file.clone()));
        self.part = part;
        self.nodes.clear();
    }
}

/// The inspector's rows for the selected part.
pub(crate) fn inspect_part(gui: &Gui, session: &mut Session, file: &str) -> Option<()> {
    let (address, part) = (session.edited.clone().filter(|it| it.file == file)?, session.part.clone()?);
    // A key's index changes while its time is dragged past another's.
    let own = if let Part::Row(id, _) = &part { Part::Row(id.clone(), None) } else { part.clone() };
    let (_scope, _id) = (gui.scope("Part"), gui.distinct(own));
    match part {
        Part::State(state) => machine::inspect_state(gui, session, &address, &state),
        Part::Transition(id) => machine::inspect_transition(gui, session, &address, &id),
        Part::Tile(number) => tiles::inspect_tile(gui, session, file, number),
        part => animation::inspect_part(gui, session, file, &part),
    }
}

/// The inspector's rows for an asset as a whole.
pub(crate) fn inspect(gui: &Gui, session: &mut Session, file: &str, kind: Kind) -> Option<()> {
    match kind {
        Kind::Animation => animation::inspect(gui, session, file),
        Kind::Table => table::inspect(gui, session, file),
        Kind::TileSet => tiles::inspect_set(gui, session, file),
        Kind::TileMap => tiles::inspect_map(gui, session, file),
        _ => None,
    }
}
