//! Adding, changing, moving and removing the nodes of a graph.

use spindle_formats::documents::{Graph, Node};
use spindle_formats::nodes::Library;
use spindle_formats::{Documents, Table, Value};
use spindle_graph_compiler::ports;

use super::{document, fresh_id, reroutes};

/// A value that is written on a node.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Slot {
    Setting(String),
    /// The value of an input that has no wire.
    Input(String),
}

impl Slot {
    pub fn name(&self) -> &str {
        let (Self::Setting(name) | Self::Input(name)) = self;
        name
    }

    pub fn value<'a>(&self, node: &'a Node) -> Option<&'a Value> {
        match self {
            Self::Setting(name) => node.settings.get(name),
            Self::Input(name) => node.with.get(name),
        }
    }
}

/// Adds a node, and gives its id.
pub fn add(graph: &mut Graph, kind: &str, settings: Table, at: [f64; 2]) -> String {
    let id = fresh_id(kind, |id| graph.nodes.contains_key(id));
    graph.nodes.insert(id.clone(), Node { kind: kind.to_owned(), settings, ..Node::default() });
    place(graph, &id, at);
    id
}

/// Rounds a place or a size on the canvas, which keeps the file short.
pub(super) fn whole_pixels(pair: [f64; 2]) -> [f64; 2] {
    // Adding zero turns -0 into 0.
    pair.map(|half| half.round() + 0.0)
}

pub fn place(graph: &mut Graph, id: &str, at: [f64; 2]) {
    if graph.nodes.contains_key(id) {
        graph.layout.insert(id.to_owned(), whole_pixels(at));
    }
}

pub fn set_disabled(graph: &mut Graph, chosen: impl Fn(&str) -> bool, disabled: bool) {
    graph.nodes.iter_mut().filter(|(id, _)| chosen(id)).for_each(|(_, node)| node.disabled = disabled);
}

/// Removes nodes, with every wire that touches them. A wire that only passed through removed reroutes stays.
pub fn remove(graph: &mut Graph, doomed: impl Fn(&str) -> bool) {
    reroutes::straighten(graph, &doomed);
    graph.nodes.retain(|id, _| !doomed(id));
    graph.layout.retain(|id, _| !doomed(id));
    for node in graph.nodes.values_mut() {
        node.from.retain(|_, source| !doomed(&source.node));
        node.then.retain(|_, target| !doomed(&target.node));
    }
}

/// Writes a value on a node, or with none takes it off.
///
/// A setting decides which ports a node has. The wires and values of the ports that it takes away go with them.
pub fn set(documents: &mut Documents, library: &Library, file: &str, id: &str, slot: &Slot, value: Option<Value>) {
    let Some(graph) = document(&mut documents.graphs, file) else { return };
    let Some(node) = graph.nodes.get_mut(id) else { return };
    let table = match slot {
        Slot::Setting(_) => &mut node.settings,
        Slot::Input(_) => &mut node.with,
    };
    match value {
        Some(value) => table.insert(slot.name().to_owned(), value),
        None => table.shift_remove(slot.name()),
    };
    if matches!(slot, Slot::Setting(_)) {
        drop_lost_ports(documents, library, file, id);
    }
}

fn drop_lost_ports(documents: &mut Documents, library: &Library, file: &str, id: &str) -> Option<()> {
    let left = ports(documents, library, &documents.graphs.get(file)?.id).swap_remove(id)?;
    let graph = document(&mut documents.graphs, file)?;
    let has_input = |name: &String| left.inputs.iter().any(|port| port.name == *name);
    let node = graph.nodes.get_mut(id)?;
    node.from.retain(|name, _| has_input(name));
    node.with.retain(|name, _| has_input(name));
    node.then.retain(|name, _| left.flows.contains(name));
    let has_output = |name: &String| left.outputs.iter().any(|port| port.name == *name);
    for other in graph.nodes.values_mut() {
        other.from.retain(|_, source| source.node != id || source.port.as_ref().is_none_or(has_output));
        other.then.retain(|_, target| target.node != id || left.flow_input);
    }
    Some(())
}
