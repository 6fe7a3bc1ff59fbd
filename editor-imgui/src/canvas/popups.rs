//! What opens over the canvas: the palette, the editors of values and notes, and the menus.

use glam::Vec2;
use spindle_formats::documents::NoteKind;
use spindle_formats::{Diagnostic, Table, Type, Value};
use spindle_project::edits::wires::{self, Pin, Wire};
use spindle_project::edits::{nodes, reroutes};

use super::Board;
use super::diagram::{End, Hit};
use super::notes::NoteId;
use super::palette::{self, Addition, Palette};
use super::shape::{DOT, HEADER};
use super::written::Written;
use crate::commands::Command;
use crate::fields::{Field, Surroundings};
use crate::gui::{Row, theme};
use crate::session::{Line, Selection};

pub(super) enum Popup {
    /// With the place of the new node, and the port that it is to be wired to.
    Palette(Palette, Vec2, Option<Pin>),
    /// A value of the node with this id.
    Value(String, Written),
    /// With the wires that can be removed.
    Menu(Vec<Wire>, Target),
    Note(NoteId),
}

/// What a menu is about.
pub(super) enum Target {
    /// The selected ones.
    Nodes,
    Socket,
    /// With the point of it that was clicked.
    Wire(Vec2),
    Note(NoteId),
}

impl Popup {
    pub(super) fn palette(board: &mut Board, from: Option<End>) -> Option<Self> {
        let socket = from.map(|end| board.diagram.socket(end));
        let ports = board.session.ports();
        // A generic input is not held to the type that it has now.
        let is_generic = |pin: &Pin| {
            let inputs = ports.get(&pin.node).into_iter().flat_map(|node| &node.inputs);
            !pin.side.is_output() && inputs.filter(|port| port.name == pin.port).any(|port| port.generic)
        };
        let need = socket.map(|socket| (socket.pin.side, socket.ty.clone().filter(|_| !is_generic(&socket.pin))));
        let around = Surroundings { graph: Some(board.file), ..Surroundings::of(&board.session.compiled.documents) };
        let palette = Palette::new(&board.session.library, &around, need.as_ref());
        Some(Self::Palette(palette, board.pointer(), socket.map(|it| it.pin.clone())))
    }

    pub(super) fn for_right_click(board: &mut Board, hit: Hit) -> Option<Self> {
        let compiled = board.session.compiled.clone();
        let wires_at = |touches: &dyn Fn(&Pin) -> bool| {
            wires::all(&compiled.documents.graphs[board.file])
                .filter(|it| touches(&it.output) || touches(&it.input))
                .collect()
        };
        match hit {
            Hit::Nothing => Self::palette(board, None),
            Hit::Wire(index) => {
                Some(Self::Menu(vec![board.diagram.wires[index].0.clone()], Target::Wire(board.pointer())))
            }
            Hit::Note(note) | Hit::Corner(note) => {
                Some(Self::Menu(Vec::new(), Target::Note(board.diagram.notes[note].id.clone())))
            }
            Hit::Socket(end) => {
                Some(Self::Menu(wires_at(&|pin| *pin == board.diagram.socket(end).pin), Target::Socket))
            }
            Hit::Node(index) | Hit::Value(index, _) => {
                let wires = wires_at(&|pin| pin.node == board.diagram.shapes[index].id);
                board.select(index);
                Some(Self::Menu(wires, Target::Nodes))
            }
        }
    }

    /// A switch needs no popup: the click flips it.
    pub(super) fn for_value(board: &mut Board, node: usize, value: usize) -> Option<Self> {
        let shape = &board.diagram.shapes[node];
        let written = &shape.boxes[value].written;
        if let (Field::Typed(Type::Bool), &Value::Bool(on)) = (&written.field, &written.value) {
            write(board, &shape.id, written, Value::Bool(!on));
            return None;
        }
        Some(Self::Value(shape.id.clone(), written.clone()))
    }

    /// Gives itself back for as long as it stays open, and the popup that is to open next.
    pub(super) fn show(mut self, board: &mut Board, opens: bool) -> (Option<Self>, Option<Self>) {
        let gui = board.gui;
        let to_edit = match &mut self {
            Self::Palette(palette, at, from) => gui.popup("Palette", opens, palette::WIDTH, || {
                match &palette.show(gui)?.addition {
                    Addition::Node(kind, settings) => add_node(board, kind, settings, *at, from.as_ref()),
                    &Addition::Note(kind) => return board.add_note(kind, *at),
                }
                None
            }),
            Self::Value(node, written) => {
                let width = if written.is_formula() { 480.0 } else { 250.0 };
                gui.popup("Value", opens, width, || edit_value(board, node, written)).map(|()| None)
            }
            Self::Menu(wires, target) => gui.popup("Menu", opens, 230.0, || menu(board, wires, target)),
            Self::Note(id) => gui.popup("Note", opens, 380.0, || board.edit_note(id)).map(|_| None),
        };
        (to_edit.is_some().then_some(self), to_edit.flatten().map(Self::Note))
    }
}

/// Gives the note that is to be edited next.
fn menu(board: &mut Board, wires: &[Wire], target: &Target) -> Option<NoteId> {
    let gui = board.gui;
    let chosen = |label, key| Row { detail: key, ..Row::new(label) }.show(gui);
    match target {
        Target::Nodes => {
            if chosen(if board.is_selection_disabled() { "Enable" } else { "Disable" }, "D") {
                board.toggle_selected_nodes();
            }
            if Command::Breakpoint.row(gui, board.session) {
                board.session.toggle_breakpoints();
            }
            if chosen("Put in a frame", "C") {
                return board.add_note(NoteKind::Frame, Vec2::ZERO);
            }
            if board.definition().is_some() && chosen("Go to the definition", "") {
                board.go_to_definition();
            }
            for command in
                [Command::Copy, Command::Duplicate].into_iter().filter(|it| chosen(it.label(), it.shortcut()))
            {
                board.obey(command);
            }
            for (axis, label) in [(0, "Align left"), (1, "Align top")] {
                (board.session.nodes.len() > 1 && chosen(label, "")).then(|| board.align(axis));
            }
            if chosen("Collapse to function", "") {
                board.collapse();
            }
            if chosen("Arrange all nodes", "L") {
                board.arrange();
            }
            if chosen("Remove", "Del") {
                board.remove_selected_nodes();
            }
        }
        Target::Note(id) => {
            let edits = chosen("Edit", "");
            if chosen("Remove", "Del") {
                board.remove_note(id);
            }
            return edits.then(|| id.clone());
        }
        &Target::Wire(at) if chosen("Add reroute", "") => {
            board.edit("Add reroute", |graph| reroutes::add(graph, &wires[0], (at - DOT / 2.0).as_dvec2().into()));
        }
        Target::Wire(_) | Target::Socket => {}
    }
    let label = if wires.len() == 1 && !matches!(target, Target::Nodes) { "Remove wire" } else { "Remove wires" };
    if (Row { disabled: wires.is_empty(), ..Row::new(label) }).show(gui) {
        board.edit(label, |graph| wires.iter().for_each(|wire| wires::disconnect(graph, wire)));
    }
    None
}

fn edit_value(board: &mut Board, node: &str, written: &mut Written) {
    let (gui, compiled) = (board.gui, board.session.compiled.clone());
    let on = compiled.documents.graphs.get(board.file).and_then(|graph| graph.nodes.get(node));
    let around = Surroundings { graph: Some(board.file), node: on, ..Surroundings::of(&compiled.documents) };
    let changed = if written.field.is_picked() {
        written.field.pick(gui, &written.value, &around)
    } else {
        gui.focus_first_field();
        let changed = written.field.show(gui, "Field", &written.value, gui.room(), &around);
        if written.field == Field::Literal {
            gui.paragraph("Hint", theme::DIM, "3, 2.5, true, (1, 2) or any text");
        }
        let is_here = |it: &&Diagnostic| it.is_error() && it.place.file == board.file && it.place.node() == Some(node);
        if let Some(problem) = compiled.problems.iter().find(is_here).filter(|_| written.is_formula()) {
            gui.paragraph("Problem", theme::ERROR, &Line::from(problem).text);
        }
        changed
    };
    if let Some(value) = changed {
        write(board, node, written, value.clone());
        written.value = value;
    }
    if gui.enter_pressed() {
        gui.close_current_popup();
    }
}

fn write(board: &mut Board, node: &str, written: &Written, value: Value) {
    board.session.write_on_node(board.file, node, &written.slot, Some(value));
}

/// Adds a node and wires it to `from` by the first of its ports that fits, as one step.
fn add_node(board: &mut Board, kind: &str, settings: &Table, at: Vec2, from: Option<&Pin>) {
    // A node that feeds the port goes left of the pointer. Its width is not known before it is there.
    let corner = at - Vec2::new(if from.is_some_and(|pin| !pin.side.is_output()) { 150.0 } else { 0.0 }, HEADER / 2.0);
    let add = |graph: &mut _| nodes::add(graph, kind, settings.clone(), corner.as_dvec2().into());
    let Some(id) = board.edit("Add node", add) else { return };
    let session = &board.session;
    if let Some(wire) =
        from.and_then(|pin| wires::to_node(session.project.documents(), &session.library, board.file, pin, &id))
    {
        board.session.edit("Add node", |documents| {
            spindle_project::edits::document(&mut documents.graphs, board.file)
                .map(|graph| wires::connect(graph, &wire))
        });
    }
    board.session.nodes = [id].into();
    board.session.selection = Selection::Asset(board.file.to_owned());
}
