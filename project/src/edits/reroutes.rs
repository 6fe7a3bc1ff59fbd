//! Putting a reroute into a wire, and taking one out.

use indexmap::IndexMap;
use spindle_formats::Table;
use spindle_formats::documents::{Graph, Node, PortRef};

use super::nodes;
use super::wires::{Pin, Side, Wire, connect};

const DATA: &str = "reroute";
const FLOW: &str = "reroute_flow";

pub fn is_reroute(node: &Node) -> bool {
    node.kind == DATA || node.kind == FLOW
}

/// Leads a wire through a new reroute, and gives its id.
pub fn add(graph: &mut Graph, Wire { output, input }: &Wire, at: [f64; 2]) -> String {
    let (kind, entry, exit) = if input.side == Side::FlowIn { (FLOW, "", "out") } else { (DATA, "value", "value") };
    let id = nodes::add(graph, kind, Table::new(), at);
    connect(graph, &Wire { output: output.clone(), input: Pin::new(&id, input.side, entry) });
    connect(graph, &Wire { output: Pin::new(&id, output.side, exit), input: input.clone() });
    id
}

/// Leads all wires past those of these nodes that are reroutes.
pub(super) fn straighten(graph: &mut Graph, doomed: impl Fn(&str) -> bool) {
    let reroutes = graph.nodes.iter().filter(|(id, node)| is_reroute(node) && doomed(id));
    let onward = reroutes
        .filter_map(|(id, node)| Some((id.clone(), node.from.values().chain(node.then.values()).next()?.clone())));
    let onward: IndexMap<String, PortRef> = onward.collect();
    for far in graph.nodes.values_mut().flat_map(|node| node.from.values_mut().chain(node.then.values_mut())) {
        // Reroutes can form a ring.
        let way = std::iter::successors(onward.get(&far.node), |next| onward.get(&next.node)).take(onward.len());
        if let Some(end) = way.last() {
            far.clone_from(end);
        }
    }
}
