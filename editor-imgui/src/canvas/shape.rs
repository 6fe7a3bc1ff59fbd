//! The shape of one node: its size, and where its ports and values lie in it.

use glam::Vec2;
use spindle_formats::documents::Node;
use spindle_formats::nodes::NodeSpec;
use spindle_formats::{Type, Value};
use spindle_graph_compiler::NodePorts;
use spindle_project::edits::nodes::Slot;
use spindle_project::edits::reroutes::is_reroute;
use spindle_project::edits::wires::{Pin, Side};

use super::written::{Written, written_on};
use crate::fields::{Field, Surroundings};
use crate::gui::fonts::BODY;
use crate::gui::theme::{self, Rgba};
use crate::gui::{Gui, Rect};
use crate::session::Line;

pub(super) const HEADER: f32 = 26.0;
const ROW: f32 = 24.0;
/// From a node's edge to its text.
pub(super) const INSET: f32 = 13.0;
const WIDEST_VALUE: f32 = 170.0;
const WIDEST_FORMULA: f32 = 460.0;
/// The size of a reroute, whose wires meet in the middle and are taken hold of at the sides.
pub(super) const DOT: Vec2 = Vec2::new(36.0, 20.0);

pub(super) struct Shape {
    pub id: String,
    pub title: String,
    pub doc: &'static str,
    pub color: Rgba,
    pub rect: Rect,
    pub sockets: Vec<Socket>,
    pub boxes: Vec<ValueBox>,
    pub problems: Vec<Line>,
    pub is_disabled: bool,
    /// A reroute is drawn as a dot.
    pub is_dot: bool,
}

/// A port. Like a [`ValueBox`], it is placed from its node's top left corner.
pub(super) struct Socket {
    pub pin: Pin,
    pub label: String,
    pub ty: Option<Type>,
    /// Where it is taken hold of.
    pub at: Vec2,
    pub is_wired: bool,
}

pub(super) struct ValueBox {
    pub written: Written,
    /// What stands left of the box, if no port's label does.
    pub label: String,
    pub text: String,
    pub rect: Rect,
}

impl Socket {
    pub(super) fn color(&self) -> Rgba {
        if self.pin.side.is_flow() { theme::FLOW } else { theme::of_type(self.ty.as_ref()) }
    }
}

impl Shape {
    /// Where the wires of a socket end.
    pub(super) fn anchor(&self, socket: usize) -> Vec2 {
        if self.is_dot { DOT / 2.0 } else { self.sockets[socket].at }
    }

    fn into_dot(mut self) -> Self {
        for socket in &mut self.sockets {
            socket.at = Vec2::new(if socket.pin.side.is_output() { DOT.x } else { 0.0 }, DOT.y / 2.0);
            socket.label.clear();
        }
        Self { rect: Rect::sized(Vec2::ZERO, DOT), boxes: Vec::new(), is_dot: true, ..self }
    }

    /// Settings, inputs and further flow inputs go down the left side, flow outputs and outputs down the right.
    pub(super) fn new(
        gui: &Gui,
        id: &str,
        node: &Node,
        spec: Option<&NodeSpec>,
        ports: &NodePorts,
        around: &Surroundings,
    ) -> Self {
        let title = spec.map_or_else(|| gui.fitted(&node.kind, BODY, WIDEST_VALUE).into_owned(), NodeSpec::title);
        let row = |index: usize| HEADER + 3.0 + ROW * (index as f32 + 0.5);
        let socket = |side, port: &str, label: &str, ty, y| {
            let label = gui.fitted(&label.replace('_', " "), BODY, WIDEST_VALUE).into_owned();
            Socket { pin: Pin::new(id, side, port), label, ty, at: Vec2::Y * y, is_wired: false }
        };
        let mut sockets = Vec::from_iter(ports.flow_input.then(|| socket(Side::FlowIn, "", "", None, HEADER / 2.0)));
        let mut written = spec.map(|spec| written_on(node, spec, ports)).unwrap_or_default();
        let has_one_setting = spec.is_some_and(|spec| spec.settings.len() == 1);
        // Most nodes use one of their lists. The others can be begun in the inspector.
        let is_empty_list = |it: &Written| it.value.as_list().is_some_and(<[_]>::is_empty);
        if written.iter().any(|it| it.field == Field::Properties && !is_empty_list(it)) {
            written.retain(|it| !is_empty_list(it));
        }
        let settings = written.iter().filter(|it| matches!(it.slot, Slot::Setting(_))).count();
        for (index, port) in ports.inputs.iter().enumerate() {
            let is_self = port.name == "object" && port.ty == Some(Type::Object) && !node.from.contains_key(&port.name);
            sockets.push(socket(
                Side::DataIn,
                &port.name,
                if is_self { "self" } else { &port.name },
                port.ty.clone(),
                row(settings + index),
            ));
        }
        let values = settings + ports.inputs.len();
        let entries = ports.entries.iter().zip(values..);
        sockets.extend(entries.map(|(name, index)| socket(Side::FlowIn, name, name, None, row(index))));
        // A formula has its row to itself.
        let mut right_rows = written.iter().filter(|it| it.is_formula()).count();
        let flows = ports.flows.iter().map(|name| (Side::FlowOut, name, None));
        for (side, name, ty) in
            flows.chain(ports.outputs.iter().map(|port| (Side::DataOut, &port.name, port.ty.clone())))
        {
            // The plain way on lies in the title bar, across from the way in.
            if side == Side::FlowOut && ports.flows == ["out"] {
                sockets.push(socket(side, name, "", None, HEADER / 2.0));
            } else {
                sockets.push(socket(side, name, name, ty, row(right_rows)));
                right_rows += 1;
            }
        }

        let label_end = |label: &str| INSET + if label.is_empty() { 0.0 } else { gui.width_of(label, BODY) + 6.0 };
        let boxes = written.into_iter().enumerate().map(|(index, written)| {
            let is_its = |it: &&Socket| it.pin.side == Side::DataIn && it.pin.port == written.slot.name();
            let (label, left, y) = match sockets.iter().find(is_its).filter(|_| matches!(written.slot, Slot::Input(_)))
            {
                Some(socket) => (String::new(), label_end(&socket.label), socket.at.y),
                None if has_one_setting && written.field != Field::Typed(Type::Bool) => {
                    (String::new(), INSET - 5.0, row(index))
                }
                None => (written.slot.name().replace('_', " "), label_end(written.slot.name()), row(index)),
            };
            let widest = if written.is_formula() { WIDEST_FORMULA } else { WIDEST_VALUE };
            let text = gui.fitted(&written.field.summary(&written.value, around), BODY, widest).into_owned();
            let width = match (&written.field, &written.value) {
                (Field::Typed(Type::Bool), Value::Bool(_)) => 20.0,
                _ => (gui.width_of(&text, BODY) + 12.0).max(30.0),
            };
            ValueBox { written, label, text, rect: Rect::sized(Vec2::new(left, y - 10.0), Vec2::new(width, 20.0)) }
        });
        let boxes: Vec<_> = boxes.collect();

        let rows = right_rows.max(values + ports.entries.len());
        let row_width = |index| {
            let labels =
                |output| sockets.iter().filter(move |it| it.at.y == row(index) && it.pin.side.is_output() == output);
            let in_row = boxes.iter().filter(|it| it.rect.center().y == row(index)).map(|it| it.rect.max.x);
            let left = labels(false).map(|it| label_end(&it.label)).chain(in_row).fold(0.0, f32::max);
            left + 8.0 + labels(true).map(|it| label_end(&it.label)).sum::<f32>()
        };
        let width =
            (0..rows).map(row_width).fold(gui.width_of(&title, BODY) + 2.0 * INSET + 6.0, f32::max).max(84.0).ceil();
        sockets.iter_mut().filter(|socket| socket.pin.side.is_output()).for_each(|socket| socket.at.x = width);
        let height = if rows == 0 { HEADER } else { row(rows - 1) + ROW / 2.0 + 3.0 };
        let (doc, rect) = (spec.map_or("", |spec| spec.doc), Rect::sized(Vec2::ZERO, Vec2::new(width, height)));
        let (id, color, problems, is_disabled) = (id.to_owned(), theme::BUTTON, Vec::new(), node.disabled);
        let shape = Self { id, title, doc, color, rect, sockets, boxes, problems, is_disabled, is_dot: false };
        if is_reroute(node) { shape.into_dot() } else { shape }
    }
}
