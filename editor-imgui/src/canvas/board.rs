//! The open graph during one frame, and the edits that all parts of the canvas make through it.

use glam::Vec2;
use spindle_formats::documents::Graph;
use spindle_project::edits::{document, nodes};

use super::diagram::{Diagram, Hit};
use crate::gui::{Gui, theme};
use crate::panels::look_of;
use crate::session::Session;
use crate::viewpoint::Viewpoint;

pub(super) struct Board<'a> {
    pub gui: &'a Gui<'a>,
    pub session: &'a mut Session,
    pub file: &'a str,
    pub diagram: &'a Diagram,
    pub view: Viewpoint,
}

impl Board<'_> {
    pub(super) fn pointer(&self) -> Vec2 {
        self.view.to_plane(self.gui.pointer())
    }

    /// Changes the graph. What was placed automatically is first given the place that it is seen at, so that no edit
    /// makes it jump.
    pub(super) fn edit<R>(&mut self, name: &str, change: impl FnOnce(&mut Graph) -> R) -> Option<R> {
        let edit = |graph: &mut Graph| {
            self.diagram.pin(graph);
            change(graph)
        };
        self.session.edit(name, |documents| document(&mut documents.graphs, self.file).map(edit)).flatten()
    }

    /// A copy of the graph in which all has the place that it is seen at.
    pub(super) fn pinned(&self) -> Option<Graph> {
        let mut graph = Graph::clone(self.session.project.documents().graphs.get(self.file)?);
        self.diagram.pin(&mut graph);
        Some(graph)
    }

    pub(super) fn remove_selected_nodes(&mut self) {
        let doomed = self.session.nodes.clone();
        let name = if doomed.len() == 1 { "Remove node" } else { "Remove nodes" };
        self.edit(name, |graph| nodes::remove(graph, |id| doomed.contains(id)));
    }

    /// Whether there are selected nodes, and all of them are disabled.
    pub(super) fn is_selection_disabled(&self) -> bool {
        let mut selected = self.diagram.shapes.iter().filter(|it| self.session.nodes.contains(&it.id)).peekable();
        selected.peek().is_some() && selected.all(|shape| shape.is_disabled)
    }

    pub(super) fn toggle_selected_nodes(&mut self) {
        let (chosen, disables) = (self.session.nodes.clone(), !self.is_selection_disabled());
        let name =
            format!("{} node{}", if disables { "Disable" } else { "Enable" }, if chosen.len() == 1 { "" } else { "s" });
        self.edit(&name, |graph| nodes::set_disabled(graph, |id| chosen.contains(id), disables));
    }

    /// Selects a node, and keeps the others if it is one of them already.
    pub(super) fn select(&mut self, index: usize) {
        let (nodes, id) = (&mut self.session.nodes, &self.diagram.shapes[index].id);
        if !nodes.contains(id) {
            *nodes = [id.clone()].into();
        }
    }

    pub(super) fn explain(&self, hit: Hit) {
        match hit {
            Hit::Node(index) => match &self.diagram.shapes[index].problems[..] {
                [] => self.gui.explain(theme::TEXT, self.diagram.shapes[index].doc),
                problems => {
                    problems.iter().for_each(|problem| self.gui.explain(look_of(problem.tone).1, &problem.text))
                }
            },
            Hit::Socket(end) => {
                let socket = self.diagram.socket(end);
                let untyped = if socket.pin.side.is_flow() { "flow" } else { "any type" };
                let ty = socket.ty.as_ref().map_or(untyped.into(), ToString::to_string);
                self.gui
                    .explain(socket.color(), &self.last_value(end).map(|value| format!("{ty}: {value}")).unwrap_or(ty));
            }
            _ => {}
        }
    }
}
