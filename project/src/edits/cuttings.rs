//! Parts of a graph taken as a whole: copied as text, pasted, spliced into a wire, or made a function.

use std::collections::{BTreeSet, HashMap};

use indexmap::IndexSet;
use spindle_formats::documents::{Graph, Node, Variable};
use spindle_formats::nodes::Library;
use spindle_formats::text::Kind;
use spindle_formats::{Documents, Table};
use spindle_graph_compiler::ports;

use super::wires::{self, Pin, Side, Wire};
use super::{Refusal, document, fresh_id, members, nodes, numbered};

const FILE: &str = "copied.graph.toml";

fn kind() -> &'static Kind {
    Kind::of(FILE).expect("graphs are a kind of document")
}

fn variable_of(node: &Node) -> Option<&str> {
    node.settings.get("variable")?.as_text()
}

/// Some nodes, the wires among them and the variables that they use, as the text of a graph's file.
pub fn copy(graph: &Graph, chosen: &BTreeSet<String>) -> String {
    let mut part =
        Graph { id: "copied".into(), nodes: graph.nodes.clone(), layout: graph.layout.clone(), ..Graph::default() };
    nodes::remove(&mut part, |id| !chosen.contains(id));
    part.variables = graph.variables.clone();
    part.variables.retain(|id, _| part.nodes.values().any(|node| variable_of(node) == Some(id)));
    let documents = Documents { graphs: [(FILE.to_owned(), part.into())].into(), ..Documents::default() };
    kind().write(&kind().table(&documents, FILE).unwrap_or_default())
}

/// Adds the nodes in the text of a graph's file, with their top left corner at a place, and gives their ids. The
/// variables that they use and the graph lacks come along.
pub fn paste(graph: &mut Graph, text: &str, at: [f64; 2]) -> Result<BTreeSet<String>, Refusal> {
    let mut read = Documents::default();
    kind().read(FILE, text, &mut read).ok();
    let part =
        read.graphs.remove(FILE).filter(|it| !it.nodes.is_empty()).ok_or("There are no nodes on the clipboard.")?;
    let mut ids = HashMap::new();
    for (id, node) in &part.nodes {
        let fresh = fresh_id(&node.kind, |id| graph.nodes.contains_key(id));
        graph.nodes.insert(fresh.clone(), node.clone());
        ids.insert(id.as_str(), fresh);
    }
    let corner = [0, 1].map(|axis| part.layout.values().map(|it| it[axis]).fold(f64::INFINITY, f64::min));
    for (old, id) in part.nodes.keys().map(|old| (old, &ids[old.as_str()])) {
        let node = &mut graph.nodes[id];
        for wires in [&mut node.from, &mut node.then] {
            wires.retain(|_, end| ids.get(end.node.as_str()).map(|id| end.node.clone_from(id)).is_some());
        }
        if let Some(place) = part.layout.get(old) {
            nodes::place(graph, id, [0, 1].map(|axis| at[axis] + place[axis] - corner[axis]));
        }
    }
    for (id, variable) in &part.variables {
        graph.variables.entry(id.clone()).or_insert_with(|| variable.clone());
    }
    Ok(ids.into_values().collect())
}

/// The two wires that lead a wire through a node, if the node has ports that fit.
pub fn splice(documents: &Documents, library: &Library, file: &str, wire: &Wire, node: &str) -> Option<[Wire; 2]> {
    let into = wires::to_node(documents, library, file, &wire.output, node)?;
    let mut half = documents.clone();
    wires::connect(document(&mut half.graphs, file)?, &into);
    Some([into, wires::to_node(&half, library, file, &wire.input, node)?])
}

/// Makes some nodes the body of a new function, and puts a call of it in their place. Gives the call's id.
pub fn collapse(
    documents: &mut Documents,
    library: &Library,
    file: &str,
    chosen: &BTreeSet<String>,
) -> Result<String, Refusal> {
    let old = documents.graphs.get(file).filter(|_| !chosen.is_empty()).ok_or("Select some nodes first.")?.clone();
    let ports = ports(documents, library, &old.id);
    let inside = || old.nodes.iter().filter(|(id, _)| chosen.contains(*id));
    for (id, node) in inside() {
        let its = ports.get(id).ok_or("Mend the selected nodes' mistakes first.")?;
        if (!its.flow_input && !its.flows.is_empty()) || node.kind == "return" {
            return Err("An event, or the beginning or the end of a function, cannot go into a function.".into());
        } else if variable_of(node).and_then(|id| old.variables.get(id)).is_some_and(|it| it.local) {
            return Err("These nodes use a local variable, which would start anew in the function.".into());
        }
    }
    let crossing = |flow: bool, inward: bool| -> Vec<Wire> {
        let crosses = |it: &Wire| [&it.input, &it.output].map(|pin| chosen.contains(&pin.node)) == [inward, !inward];
        wires::all(&old).filter(|it| it.output.side.is_flow() == flow && crosses(it)).collect()
    };
    let (entries, exits, given, taken) =
        (crossing(true, true), crossing(true, false), crossing(false, true), crossing(false, false));

    let mut fed: IndexSet<_> = taken.iter().map(|it| &it.input.node).collect();
    let mut next = 0;
    while let Some(&id) = fed.get_index(next) {
        let is_computed = ports.get(id).is_some_and(|it| !it.flow_input);
        let readers = old.nodes.iter().filter(|(_, node)| is_computed && node.from.values().any(|it| it.node == *id));
        fed.extend(readers.map(|(id, _)| id));
        next += 1;
    }
    if fed.iter().any(|id| chosen.contains(*id)) {
        return Err("A value leaves the selected nodes and comes back. Select the nodes in between too.".into());
    }

    let flow_nodes: Vec<_> = inside().map(|(id, _)| id).filter(|id| ports[*id].flow_input).collect();
    let is_reached = |id: &String| inside().any(|(_, node)| node.then.values().any(|end| end.node == *id));
    let unreached = flow_nodes.iter().filter(|id| !is_reached(id)).map(|id| Pin::new(id, Side::FlowIn, ""));
    let firsts: IndexSet<_> = entries.iter().map(|it| it.input.clone()).chain(unreached).collect();
    if firsts.len() != usize::from(!flow_nodes.is_empty()) {
        return Err("A function has one way in, and the selected nodes do not.".into());
    }
    // The function ends where its flow has gone straight on, or through a loop to its end.
    let onward = |id: &str| match &ports[id].flows[..] {
        [only] => Some(only.clone()),
        flows => flows.iter().find(|it| *it == "done" && flows.iter().any(|it| it == "body")).cloned(),
    };
    let next = |id: &String| Some(old.nodes[id].then.get(&onward(id)?)?.node.clone()).filter(|it| chosen.contains(it));
    let last = std::iter::successors(firsts.first().map(|it| it.node.clone()), next).take(chosen.len()).last();
    let last = last.and_then(|id| Some(Pin::new(&id, Side::FlowOut, &onward(&id)?)));
    if exits.iter().any(|it| Some(&it.output) != last.as_ref())
        || (last.is_none() && !flow_nodes.is_empty() && !taken.is_empty())
    {
        return Err(
            "A function has one way out, which each call must reach. Select all of the branch, or none of it.".into()
        );
    }

    let mut graph = Graph::clone(&old);
    let places = || chosen.iter().filter_map(|id| old.layout.get(id));
    let corner = [0, 1].map(|axis| places().map(|it| it[axis]).reduce(f64::min).unwrap_or_default());
    let [left, top] = members::free_place(&old);
    let [function, begin, end] = members::add_function(&mut graph, "function", [left, top]);
    for (id, at) in chosen.iter().filter_map(|id| Some((id, old.layout.get(id)?))) {
        nodes::place(&mut graph, id, [left + 220.0 + at[0] - corner[0], top + at[1] - corner[1]]);
    }
    let width = places().map(|it| it[0] - corner[0]).fold(0.0, f64::max);
    nodes::place(&mut graph, &end, [left + width + 480.0, top]);
    let call = nodes::add(&mut graph, "call", Table::from([("function".to_owned(), function.as_str().into())]), corner);

    let mut joined = Vec::new();
    for (wires, outer, inner, is_input) in [(&given, &call, &begin, true), (&taken, &end, &call, false)] {
        for source in wires.iter().map(|it| &it.output).collect::<IndexSet<_>>() {
            let ty =
                ports.get(&source.node).and_then(|it| it.outputs.iter().find(|it| it.name == source.port)?.ty.clone());
            let ty = ty.ok_or("Mend the mistakes around the selected nodes first.")?.to_string();
            let function = &mut graph.functions[&function];
            let id = numbered(&source.port, "_", |id| {
                id == "object" || function.inputs.contains_key(id) || function.outputs.contains_key(id)
            });
            let declared = if is_input { &mut function.inputs } else { &mut function.outputs };
            declared.insert(id.clone(), Variable { ty, ..Variable::default() });
            joined.push(Wire { output: source.clone(), input: Pin::new(outer, Side::DataIn, &id) });
            let fed = wires.iter().filter(|it| it.output == *source);
            joined.extend(fed.map(|it| Wire { output: Pin::new(inner, Side::DataOut, &id), input: it.input.clone() }));
        }
    }
    graph.functions[&function].pure = flow_nodes.is_empty();
    joined.extend(entries.iter().map(|it| Wire::flow(&it.output.node, &it.output.port, &call)));
    joined.extend(firsts.into_iter().map(|input| Wire { output: Pin::new(&begin, Side::FlowOut, "out"), input }));
    joined.extend(exits.into_iter().map(|it| Wire { output: Pin::new(&call, Side::FlowOut, "out"), ..it }));
    match last {
        Some(last) => joined.push(Wire::flow(&last.node, &last.port, &end)),
        None if flow_nodes.is_empty() => {}
        None => nodes::remove(&mut graph, |id| id == end),
    }
    joined.iter().for_each(|wire| wires::connect(&mut graph, wire));
    documents.graphs.insert(file.to_owned(), graph.into());
    Ok(call)
}
