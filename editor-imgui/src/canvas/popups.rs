//! What opens over the canvas: the palette, the editor of a value, and the menus of nodes, ports and wires.

use glam::Vec2;
use spindle_formats::{Type, Value};
use spindle_project::edits::nodes;
use spindle_project::edits::wires::{self, Pin, Wire};

use super::Board;
use super::diagram::{End, HEADER, Hit};
use super::palette::{self, Offer, Palette};
use super::written::Written;
use crate::fields::{Field, Surroundings};
use crate::gui::{Row, theme};
use crate::session::Selection;

pub(super) enum Popup {
    /// With the place of the new node, and the port that it is to be wired to.
    Palette(Palette, Vec2, Option<Pin>),
    /// A value of the node with this id.
    Value(String, Written),
    /// The wires that can be removed, and whether the selected nodes can.
    Menu(Vec<Wire>, bool),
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
        board.session.may_edit().then(|| Self::Palette(palette, board.pointer(), socket.map(|it| it.pin.clone())))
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
            Hit::Wire(index) => Some(Self::Menu(vec![board.diagram.wires[index].0.clone()], false)),
            Hit::Socket(end) => Some(Self::Menu(wires_at(&|pin| *pin == board.diagram.socket(end).pin), false)),
            Hit::Node(index) | Hit::Value(index, _) => {
                let wires = wires_at(&|pin| pin.node == board.diagram.shapes[index].id);
                board.select(index);
                Some(Self::Menu(wires, true))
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
        board.session.may_edit().then(|| Self::Value(shape.id.clone(), written.clone()))
    }

    /// Gives itself back for as long as it stays open.
    pub(super) fn show(mut self, board: &mut Board, opens: bool) -> Option<Self> {
        let gui = board.gui;
        match &mut self {
            Self::Palette(palette, at, from) => gui.popup("Palette", opens, palette::WIDTH, || {
                palette.show(gui).inspect(|offer| add_node(board, offer, *at, from.as_ref()));
            }),
            Self::Value(node, written) => gui.popup("Value", opens, 250.0, || edit_value(board, node, written)),
            Self::Menu(wires, has_nodes) => gui.popup("Menu", opens, 200.0, || {
                if *has_nodes && (Row { detail: "Del", ..Row::new("Remove") }).show(gui) {
                    board.remove_selected_nodes();
                }
                let label = if wires.len() == 1 && !*has_nodes { "Remove wire" } else { "Remove wires" };
                if (Row { disabled: wires.is_empty(), ..Row::new(label) }).show(gui) {
                    board.edit(label, |graph| wires.iter().for_each(|wire| wires::disconnect(graph, wire)));
                }
            }),
        }?;
        Some(self)
    }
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
fn add_node(board: &mut Board, offer: &Offer, at: Vec2, from: Option<&Pin>) {
    // A node that feeds the port goes left of the pointer. Its width is not known before it is there.
    let corner = at - Vec2::new(if from.is_some_and(|pin| !pin.side.is_output()) { 150.0 } else { 0.0 }, HEADER / 2.0);
    let add = |graph: &mut _| nodes::add(graph, offer.kind, offer.settings.clone(), corner.as_dvec2().into());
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
