//! A graph as shapes on a plane: where each node, port, value and wire is, and which of them is at a point.
//!
//! It is made once for each revision of the project, so a frame only has to paint what is in view.

use std::collections::{HashMap, HashSet};

use glam::Vec2;
use spindle_formats::documents::Graph;
use spindle_formats::nodes::{Library, Lowering, NodeSpec};
use spindle_graph_compiler::NodePorts;
use spindle_project::edits::nodes;
use spindle_project::edits::wires::{self, Pin, Side, Wire};

use super::arrange::{Block, arrange};
use super::notes::NoteShape;
use super::shape::{Shape, Socket};
use crate::fields::Surroundings;
use crate::gui::theme::{self, Rgba};
use crate::gui::{Gui, Rect, bezier};
use crate::session::Session;

/// How far from the origin a node is shown at most, which keeps all sums finite and exact.
const FURTHEST: f32 = 4e6;
/// How near the pointer has to be to a port.
pub(super) const SOCKET_REACH: f32 = 10.0;

/// A socket by the index of its shape and its own.
pub(super) type End = (usize, usize);

#[derive(Default)]
pub(super) struct Diagram {
    pub shapes: Vec<Shape>,
    /// From back to front.
    pub notes: Vec<NoteShape>,
    /// Each with the socket that it leaves and the one that it reaches.
    pub wires: Vec<(Wire, End, End)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Hit {
    Socket(End),
    Value(usize, usize),
    Node(usize),
    Wire(usize),
    Note(usize),
    /// The corner by which a note is resized.
    Corner(usize),
    Nothing,
}

pub(super) fn on_plane(pair: [f64; 2]) -> Vec2 {
    pair.map(|half| (half as f32).clamp(-FURTHEST, FURTHEST)).into()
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
        let mut diagram = Self { shapes: shapes.collect(), ..Self::default() };
        for problem in session.compiled.problems.iter().filter(|problem| problem.place.file == file) {
            if let Some(index) = problem.place.node().and_then(|id| graph.nodes.get_index_of(id)) {
                diagram.shapes[index].problems.push(problem.into());
            }
        }
        diagram.connect(graph);
        diagram.place(graph);
        diagram.notes = NoteShape::all(gui, graph, diagram.bounds().unwrap_or_default().min);
        diagram
    }

    fn connect(&mut self, graph: &Graph) {
        for wire in wires::all(graph) {
            let [output, input] = [&wire.output, &wire.input].map(|pin| {
                let shape = graph.nodes.get_index_of(&pin.node)?;
                // A data wire that names no output is a mistake, and is shown at the first.
                let is_it =
                    |it: &Pin| it == pin || it.side == Side::DataOut && pin.side == it.side && pin.port.is_empty();
                let socket = self.shapes[shape].sockets.iter().position(|socket| is_it(&socket.pin))?;
                self.shapes[shape].sockets[socket].is_wired = true;
                Some((shape, socket))
            });
            self.wires.extend(output.zip(input).map(|(output, input)| (wire, output, input)));
        }
        self.wires.sort_by_key(|(wire, output, input)| if wire.output.side.is_flow() { *output } else { *input });
    }

    /// Some shapes, given in rising order, with the wires among them and no places.
    pub(super) fn blocks(&self, members: &[usize]) -> Vec<Block> {
        let block = |shape: &Shape| Block {
            size: shape.rect.size(),
            has_flow: shape.sockets.iter().any(|socket| socket.pin.side.is_flow()),
            ..Block::default()
        };
        let mut blocks: Vec<_> = members.iter().map(|&it| block(&self.shapes[it])).collect();
        for (wire, (output, _), (input, _)) in &self.wires {
            match [output, input].map(|shape| members.binary_search(shape)) {
                [Ok(output), Ok(input)] if wire.output.side.is_flow() => blocks[output].next.push(input),
                [Ok(output), Ok(input)] => blocks[input].sources.push(output),
                _ => {}
            }
        }
        blocks
    }

    fn place(&mut self, graph: &Graph) {
        let mut blocks = self.blocks(&Vec::from_iter(0..self.shapes.len()));
        for (shape, block) in self.shapes.iter().zip(&mut blocks) {
            block.at = graph.layout.get(&shape.id).map(|&at| on_plane(at)).filter(|at: &Vec2| at.is_finite());
        }
        arrange(&mut blocks);
        for (shape, block) in self.shapes.iter_mut().zip(blocks) {
            shape.rect = Rect::sized(block.at.unwrap_or_default(), block.size);
        }
    }

    /// Gives what was placed automatically the place that it is seen at.
    pub(super) fn pin(&self, graph: &mut Graph) {
        for shape in &self.shapes {
            if !graph.layout.contains_key(&shape.id) {
                nodes::place(graph, &shape.id, shape.rect.min.as_dvec2().into());
            }
        }
        self.notes.iter().for_each(|note| note.pin(graph));
    }

    pub(super) fn socket(&self, (shape, socket): End) -> &Socket {
        &self.shapes[shape].sockets[socket]
    }

    pub(super) fn position(&self, end: End) -> Vec2 {
        self.shapes[end.0].rect.min + self.shapes[end.0].anchor(end.1)
    }

    pub(super) fn bounds(&self) -> Option<Rect> {
        self.shapes.iter().map(|shape| shape.rect).chain(self.notes.iter().map(|note| note.rect)).reduce(Rect::union)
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
        let note = || self.notes.iter().enumerate().rev().find_map(|(index, note)| note.hit(index, point));
        self.wires.iter().position(passes).map(Hit::Wire).or_else(note).unwrap_or(Hit::Nothing)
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
        std::array::from_fn(|step| bezier(self.0, step as f32 / 24.0))
    }
}
