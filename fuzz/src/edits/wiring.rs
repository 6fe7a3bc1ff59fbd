//! Edits of a graph that a canvas would allow, since the ports are there and the types mostly fit.

use spindle_formats::{Table, Value};
use spindle_graph_compiler::{NodePorts, Port};

use crate::dice::Dice;
use crate::play::library;
use crate::project::{Keys, table};

type Nodes = [(String, NodePorts)];

/// Gives none where there was nothing to change in the way that was drawn.
pub(super) fn edit(graph: &mut Table, all: &Nodes, peer: Option<&Table>, dice: &mut Dice) -> Option<()> {
    let nodes = graph.section("nodes");
    // The newest nodes have the fewest wires.
    let (id, ports) = if dice.one_in(4) { all.last()? } else { dice.any(all)? };
    match dice.below(10) {
        0..3 => {
            let input = dice.any(&ports.inputs)?;
            let (node, source) = (nodes.section(id), source_for(input, all, dice)?);
            node.section("with").shift_remove(&input.name);
            node.section("from").set(&input.name, source);
        }
        3..5 => nodes.section(id).section("then").set(dice.any(&ports.flows)?, target(all, dice)?),
        5 => {
            let wires = nodes.section(id).section(dice.pick(&["from", "then"]));
            wires.shift_remove_index(dice.below(wires.len()))?;
        }
        6 => nodes.section(id).set("disabled", dice.flip()),
        7 => nodes.section(id).set("type", dice.any(library().iter())?.kind),
        _ => {
            let mut node = new_node(peer, dice)?;
            let new = (all.len()..).map(|number| format!("e{number}")).find(|it| !nodes.contains_key(it))?;
            let spec = library().get(node.text("type"))?;
            for input in &spec.inputs {
                let port = Port { name: input.name.into(), ty: input.ty.clone(), generic: false, default: None };
                if let Some(source) = source_for(&port, all, dice).filter(|_| input.ty.is_none() || dice.one_in(3)) {
                    node.section("with").shift_remove(input.name);
                    node.section("from").set(input.name, source);
                }
            }
            if let Some(flow) = dice.any(spec.flows) {
                let next =
                    nodes.section(id).section("then").insert(dice.any(&ports.flows)?.clone(), new.as_str().into());
                node.section("then").extend(next.map(|next| (flow.to_string(), next)));
            }
            nodes.set(&new, node);
        }
    }
    Some(())
}

/// One of any type, or one with the settings and values of a peer's.
fn new_node(peer: Option<&Table>, dice: &mut Dice) -> Option<Table> {
    if dice.one_in(3) {
        return Some(table!("type" => dice.any(library().iter())?.kind));
    }
    let mut node = dice.any(peer?.tables("nodes"))?.1.clone();
    node.retain(|key, _| key != "from" && key != "then");
    Some(node)
}

fn source_for(input: &Port, all: &Nodes, dice: &mut Dice) -> Option<Value> {
    let takes_any = input.ty.is_none() || dice.one_in(if input.generic { 2 } else { 8 });
    let outputs = all.iter().flat_map(|(id, ports)| ports.outputs.iter().map(move |output| (id, output)));
    let (id, output) = dice.any(outputs.filter(|(_, output)| takes_any || output.ty == input.ty))?;
    Some(Value::Text(format!("{id}.{}", output.name)))
}

fn target(all: &Nodes, dice: &mut Dice) -> Option<String> {
    let (id, ports) = dice.any(all.iter().filter(|(_, ports)| ports.flow_input))?;
    Some(dice.any(&ports.entries).filter(|_| dice.flip()).map_or(id.clone(), |entry| format!("{id}.{entry}")))
}
