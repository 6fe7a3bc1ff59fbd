//! What the left button does on the canvas, from the press until it is let go.

use glam::Vec2;
use imgui::{Key, MouseButton};
use spindle_project::edits::Refusal;
use spindle_project::edits::wires::{self, Side, Wire};

use super::diagram::{End, Hit};
use super::notes::Haul;
use super::popups::Popup;
use super::{Board, Canvas};
use crate::gui::Rect;
use crate::session::{Selection, Tone};
use crate::viewpoint::DRAG_THRESHOLD;

/// What the left button was pressed on, and where on the plane.
pub(super) struct Drag {
    pub grip: Grip,
    pub from: Vec2,
    pub has_moved: bool,
}

pub(super) enum Grip {
    /// The selected nodes, by this part of one.
    Nodes(Hit),
    Wire(Box<Pull>),
    Note(Haul),
    Area,
}

/// A wire with one end on a socket and the other at the pointer.
pub(super) struct Pull {
    pub anchor: End,
    /// The wire that was taken off an input to begin this one.
    pub lifted: Option<Wire>,
    /// The socket under the pointer, and what letting go there would make.
    pub verdict: Option<(End, Result<Wire, Refusal>)>,
}

impl Canvas {
    pub(super) fn press(&mut self, board: &mut Board, hit: Hit) {
        let adds = board.gui.io().key_ctrl || board.gui.io().key_shift;
        board.session.selection = Selection::Asset(board.file.to_owned());
        self.selected_wire = None;
        let selected_before = self.selected_note.take();
        let grip = match hit {
            Hit::Note(note) | Hit::Corner(note) => {
                board.session.nodes.clear();
                self.selected_note = Some(board.diagram.notes[note].id.clone());
                let was_selected = selected_before == self.selected_note;
                Grip::Note(Haul::new(board.diagram, note, hit == Hit::Corner(note), was_selected))
            }
            Hit::Socket(end) => {
                let is_lifted = |(wire, _, input): &&(Wire, End, End)| *input == end && wire.input.side == Side::DataIn;
                let lifted = board.diagram.wires.iter().find(is_lifted);
                let anchor = lifted.map_or(end, |(_, output, _)| *output);
                Grip::Wire(Box::new(Pull { anchor, lifted: lifted.map(|(wire, ..)| wire.clone()), verdict: None }))
            }
            Hit::Node(index) | Hit::Value(index, _) if adds => {
                let id = &board.diagram.shapes[index].id;
                if !board.session.nodes.remove(id) {
                    board.session.nodes.insert(id.clone());
                }
                return;
            }
            Hit::Node(index) | Hit::Value(index, _) => {
                board.select(index);
                Grip::Nodes(hit)
            }
            Hit::Wire(_) | Hit::Nothing => {
                board.session.nodes.retain(|_| adds);
                if let Hit::Wire(index) = hit {
                    self.selected_wire = Some(board.diagram.wires[index].0.clone());
                }
                Grip::Area
            }
        };
        self.drag = Some(Drag { grip, from: board.pointer(), has_moved: false });
    }

    /// Gives the popup that letting go opens.
    pub(super) fn follow_drag(&mut self, board: &mut Board, hit: Hit) -> Option<Popup> {
        let (gui, diagram, drag) = (board.gui, board.diagram, self.drag.as_mut()?);
        drag.has_moved |= gui.is_mouse_dragging_with_threshold(MouseButton::Left, DRAG_THRESHOLD);
        if let Grip::Wire(pull) = &mut drag.grip {
            let Pull { anchor, verdict, .. } = &mut **pull;
            verdict.take_if(|(end, _)| hit != Hit::Socket(*end));
            if let (Hit::Socket(end), None) = (hit, &verdict)
                && end != *anchor
            {
                let (session, [a, b]) = (&board.session, [*anchor, end].map(|end| &diagram.socket(end).pin));
                *verdict = Some((end, wires::between(&session.compiled.documents, &session.library, board.file, a, b)));
            }
        }
        let Drag { grip, from, has_moved } =
            self.drag.take_if(|_| !gui.is_mouse_down(MouseButton::Left) || gui.is_key_pressed(Key::Escape))?;
        match grip {
            _ if gui.is_mouse_down(MouseButton::Left) => {}
            Grip::Nodes(Hit::Value(node, value)) if !has_moved => return Popup::for_value(board, node, value),
            Grip::Nodes(Hit::Node(node)) if !has_moved => {
                board.session.nodes = [diagram.shapes[node].id.clone()].into()
            }
            Grip::Note(haul) if !has_moved && haul.was_selected => {
                return Some(Popup::Note(diagram.notes[haul.note].id.clone()));
            }
            _ if !has_moved => {}
            Grip::Note(haul) => haul.let_go(board, (board.pointer() - from).round()),
            Grip::Nodes(_) => {
                let onto = if let Hit::Wire(index) = hit { Some(&diagram.wires[index].0) } else { None };
                board.move_nodes((board.pointer() - from).round(), onto);
            }
            Grip::Area => {
                let area = Rect::between(from, board.pointer());
                board
                    .session
                    .nodes
                    .extend(diagram.shapes.iter().filter(|it| it.rect.overlaps(area)).map(|it| it.id.clone()));
            }
            Grip::Wire(pull) => return drop_wire(board, *pull, hit),
        }
        None
    }
}

fn drop_wire(board: &mut Board, Pull { anchor, lifted, verdict }: Pull, hit: Hit) -> Option<Popup> {
    match (verdict.map(|(_, wire)| wire), lifted) {
        (Some(Err(refusal)), _) => board.session.say(Tone::Warning, refusal),
        (Some(Ok(wire)), Some(lifted)) if wire == lifted => {}
        (Some(Ok(wire)), lifted) => {
            board.edit("Add wire", |graph| {
                lifted.inspect(|lifted| wires::disconnect(graph, lifted));
                wires::connect(graph, &wire);
            });
        }
        (None, Some(lifted)) => drop(board.edit("Remove wire", |graph| wires::disconnect(graph, &lifted))),
        (None, None)
            if matches!(hit, Hit::Nothing | Hit::Note(_) | Hit::Corner(_))
                && board.view.area.contains(board.gui.pointer()) =>
        {
            return Popup::palette(board, Some(anchor));
        }
        (None, None) => {}
    }
    None
}
