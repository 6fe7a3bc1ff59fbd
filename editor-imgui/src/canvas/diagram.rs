//! A graph as shapes on a plane: where each node, port, value and wire is, and which of them is at a point.
//!
//! It is made once for each revision of the project, so a frame only has to paint what is in view.

use std::collections::{HashMap, HashSet};

use glam::Vec2;
use spindle_formats::documents::{Graph, Node};
use spindle_formats::nodes::{Library, Lowering, NodeSpec};
use spindle_formats::{Type, Value};
use spindle_graph_compiler::NodePorts;
use spindle_project::edits::nodes::Slot;
use spindle_project::edits::wires::{self, Pin, Side, Wire};

use super::arrange::{Block, arrange};
use super::written::{Written, written_on};
use crate::fields::{Field, Surroundings};
use crate::gui::fonts::BODY;
use crate::gui::theme::{self, Rgba};
use crate::gui::{Gui, Rect};
use crate::session::{Line, Session};

pub(super) const HEADER: f32 = 26.0;
const ROW: f32 = 24.0;
/// From a node's edge to its text.
pub(super) const INSET: f32 = 13.0;
const WIDEST_VALUE: f32 = 170.0;
/// How far from the origin a node is shown at most, which keeps all sums finite and exact.
const FURTHEST: f32 = 4e6;
/// How near the pointer has to be to a port.
pub(super) const SOCKET_REACH: f32 = 10.0;

pub(super) struct Shape {
    pub id: String,
    pub title: String,
    pub doc: &'static str,
    pub color: Rgba,
    pub rect: Rect,
    pub sockets: Vec<Socket>,
    pub boxes: Vec<ValueBox>,
    pub problems: Vec<Line>,
}

/// A port. Like a [`ValueBox`], it is placed from its node's top left corner.
pub(super) struct Socket {
    pub pin: Pin,
    pub label: String,
    pub ty: Option<Type>,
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

/// A socket by the index of its shape and its own.
pub(super) type End = (usize, usize);

#[derive(Default)]
pub(super) struct Diagram {
    pub shapes: Vec<Shape>,
    /// Each with the socket that it leaves and the one that it reaches.
    pub wires: Vec<(Wire, End, End)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Hit {
    Socket(End),
    Value(usize, usize),
    Node(usize),
    Wire(usize),
    Nothing,
}

impl Socket {
    pub(super) fn color(&self) -> Rgba {
        if self.pin.side.is_flow() { theme::FLOW } else { theme::of_type(self.ty.as_ref()) }
    }
}

pub(super) fn color_of(library: &Library, spec: &NodeSpec) -> Rgba {
    if spec.lowering == Lowering::Event {
        return theme::EVENT_NODE;
    }
    let mut seen = HashSet::new();
    let mut categories = library.iter().filter(|it| it.lowering != Lowering::Event && seen.insert(it.category));
    theme::CATEGORIES[categories.position(|it| it.category == spec.category).unwrap_or(0) % theme::CATEGORIES.len()]
}

impl Diagram {
    pub(super) fn new(gui: &Gui, session: &mut Session, file: &str) -> Self {
        let (ports, no_ports) = (session.ports(), NodePorts::default());
        let documents = &session.compiled.documents;
        let graph = &documents.graphs[file];
        let around = Surroundings { graph: Some(file), ..Surroundings::of(documents) };
        let colors: HashMap<_, _> =
            session.library.iter().map(|it| (it.kind, color_of(&session.library, it))).collect();
        let shapes = graph.nodes.iter().map(|(id, node)| {
            let spec = session.library.get(&node.kind);
            let color = colors.get(node.kind.as_str()).copied().unwrap_or(theme::BUTTON);
            Shape { color, ..Shape::new(gui, id, node, spec, ports.get(id).unwrap_or(&no_ports), &around) }
        });
        let mut diagram = Self { shapes: shapes.collect(), wires: Vec::new() };
        for problem in session.compiled.problems.iter().filter(|problem| problem.place.file == file) {
            if let Some(index) = problem.place.node().and_then(|id| graph.nodes.get_index_of(id)) {
                diagram.shapes[index].problems.push(problem.into());
            }
        }
        diagram.connect(graph);
        diagram.place(graph);
        diagram
    }

    fn connect(&mut self, graph: &Graph) {
        for wire in wires::all(graph) {
            let [output, input] = [&wire.output, &wire.input].map(|pin| {
                let shape = graph.nodes.get_index_of(&pin.node)?;
                let is_it = |it: &Pin| {
                    it.side == pin.side && (it.port == pin.port || it.port.is_empty() || pin.port.is_empty())
                };
                let socket = self.shapes[shape].sockets.iter().position(|socket| is_it(&socket.pin))?;
                self.shapes[shape].sockets[socket].is_wired = true;
                Some((shape, socket))
            });
            self.wires.extend(output.zip(input).map(|(output, input)| (wire, output, input)));
        }
        self.wires.sort_by_key(|(wire, output, input)| if wire.output.side.is_flow() { *output } else { *input });
    }

    fn place(&mut self, graph: &Graph) {
        let block = |shape: &Shape| Block {
            size: shape.rect.size(),
            at: graph
                .layout
                .get(&shape.id)
                .map(|at| at.map(|half| (half as f32).clamp(-FURTHEST, FURTHEST)).into())
                .filter(|at: &Vec2| at.is_finite()),
            has_flow: shape.sockets.iter().any(|socket| socket.pin.side.is_flow()),
            ..Block::default()
        };
        let mut blocks: Vec<_> = self.shapes.iter().map(block).collect();
        for &(ref wire, (output, _), (input, _)) in &self.wires {
            if wire.output.side.is_flow() {
                blocks[output].next.push(input)
            } else {
                blocks[input].sources.push(output)
            }
        }
        arrange(&mut blocks);
        for (shape, block) in self.shapes.iter_mut().zip(blocks) {
            shape.rect = Rect::sized(block.at.unwrap_or_default(), block.size);
        }
    }

    pub(super) fn socket(&self, (shape, socket): End) -> &Socket {
        &self.shapes[shape].sockets[socket]
    }

    pub(super) fn position(&self, end: End) -> Vec2 {
        self.shapes[end.0].rect.min + self.socket(end).at
    }

    pub(super) fn bounds(&self) -> Option<Rect> {
        self.shapes.iter().map(|shape| shape.rect).reduce(Rect::union)
    }

    /// What is on top at a point of the plane.
    pub(super) fn hit(&self, point: Vec2) -> Hit {
        for (index, shape) in
            self.shapes.iter().enumerate().rev().filter(|(_, it)| it.rect.grown(SOCKET_REACH).contains(point))
        {
            let local = point - shape.rect.min;
            if let Some(socket) = shape.sockets.iter().position(|socket| socket.at.distance(local) <= SOCKET_REACH) {
                return Hit::Socket((index, socket));
            } else if let Some(value) = shape.boxes.iter().position(|it| it.rect.contains(local)) {
                return Hit::Value(index, value);
            } else if shape.rect.contains(point) {
                return Hit::Node(index);
            }
        }
        let passes = |&(_, output, input): &(Wire, End, End)| {
            let curve = Curve::new(self.position(output), self.position(input));
            curve.bounds().contains(point) && curve.points().array_windows().any(|&[a, b]| distance(point, a, b) < 6.0)
        };
        self.wires.iter().position(passes).map_or(Hit::Nothing, Hit::Wire)
    }
}

fn distance(point: Vec2, a: Vec2, b: Vec2) -> f32 {
    let along = (point - a).dot(b - a) / a.distance_squared(b).max(1e-6);
    point.distance(a.lerp(b, along.clamp(0.0, 1.0)))
}

/// The control points of a wire, which leaves to the right and arrives from the left.
pub(super) struct Curve([Vec2; 4]);

impl Curve {
    pub(super) fn new(from: Vec2, to: Vec2) -> Self {
        let span = (to - from).abs();
        let pull = Vec2::X * (span.x * 0.5).max(span.y * 0.25).clamp(20.0, 160.0);
        Self([from, from + pull, to - pull, to])
    }

    pub(super) fn bounds(&self) -> Rect {
        Rect::between(self.0[0], self.0[1]).union(Rect::between(self.0[2], self.0[3])).grown(6.0)
    }

    pub(super) fn points(&self) -> [Vec2; 25] {
        let [a, b, c, d] = self.0;
        std::array::from_fn(|step| {
            let t = step as f32 / 24.0;
            let middle = b.lerp(c, t);
            a.lerp(b, t).lerp(middle, t).lerp(middle.lerp(c.lerp(d, t), t), t)
        })
    }
}

impl Shape {
    /// Settings and inputs go down the left side, flow outputs and outputs down the right.
    fn new(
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
        let mut right_rows = 0;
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
                None if has_one_setting => (String::new(), INSET - 5.0, row(index)),
                None => (written.slot.name().replace('_', " "), label_end(written.slot.name()), row(index)),
            };
            let text = gui.fitted(&written.field.summary(&written.value, around), BODY, WIDEST_VALUE).into_owned();
            let width = match (&written.field, &written.value) {
                (Field::Typed(Type::Bool), Value::Bool(_)) => 20.0,
                _ => (gui.width_of(&text, BODY) + 12.0).max(30.0),
            };
            ValueBox { written, label, text, rect: Rect::sized(Vec2::new(left, y - 10.0), Vec2::new(width, 20.0)) }
        });
        let boxes: Vec<_> = boxes.collect();

        let rows = right_rows.max(settings + ports.inputs.len());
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
        Self { id: id.to_owned(), title, doc, color: theme::BUTTON, rect, sockets, boxes, problems: Vec::new() }
    }
}
