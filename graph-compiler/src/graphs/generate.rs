//! The code of one graph: a flow for each wired output of its event nodes, for its machines, and for its functions.

use spindle_formats::events::{CHANGE, FIRST_LOOK};
use spindle_formats::machines::Stage;
use spindle_formats::probes::Probe;
use spindle_vm::{Event, Graph};

use super::check::{self, CheckedGraph, Control, Meaning, Reach};
use super::emit::{Flow, emit};
use super::ir::{Function, TooLarge};
use super::lower::Lowerer;
use super::pools::Pools;
use super::{keep, machines, optimize};
use crate::Options;

/// `graph` has its declared variables already.
pub(super) fn generate(
    graphs: Reach,
    options: Options,
    pools: &mut Pools,
    graph: &mut Graph,
) -> Result<Vec<Probe>, TooLarge> {
    let CheckedGraph { symbol, nodes, rare, .. } = graphs.own;
    let mut events: Vec<_> = rare.iter().copied().filter(|&node| nodes[node].meaning.is_event()).collect();
    events.sort_unstable_by_key(|&node| nodes[node].id);
    let named = |name: &str| Event { name: name.into(), ..Event::default() };
    // Each is optimized as soon as it is lowered, while it is in the cache.
    let polished = |(event, node, mut function): (Event, u32, Function)| {
        keep::mark(&mut function)?;
        optimize::tidy(&mut function);
        if options.optimize {
            optimize::optimize(&mut function)?;
        }
        Ok((event, node, function))
    };

    let mut lowerer = Lowerer::new(graphs, std::mem::take(&mut graph.variables), options, pools);
    let mut flows = Vec::new();
    for id in events {
        let node = &nodes[id];
        let wired = node.flows.iter().filter_map(|flow| Some((&flow.name, flow.target?)));
        match node.meaning {
            Meaning::Event { ref topic } => {
                for (flow, first) in wired {
                    let (topic, arguments) = (topic.clone(), lowerer.output_kinds(id));
                    let event = Event { topic, arguments, ..named(&format!("{}.{flow}", node.document.kind)) };
                    flows.push(polished((event, id as u32, lowerer.lower(id, first)?))?);
                }
            }
            Meaning::Control(Control::Change(storage)) => {
                for (_, first) in wired {
                    for (event, function) in [FIRST_LOOK, CHANGE].into_iter().zip(lowerer.watch(id, storage, first)?) {
                        flows.push(polished((named(event), id as u32, function))?);
                    }
                }
            }
            Meaning::Control(Control::Begin(used)) if used.symbol.document.public => drop(lowerer.compile_apart(used)?),
            _ => {}
        }
    }
    for (stage, node, function) in lowerer.machine_flows(&machines::declared(&symbol.machines).collect::<Vec<_>>())? {
        flows.push(polished((Event { arguments: Stage::ARGUMENTS.into(), ..named(stage.event()) }, node, function))?);
    }
    let functions = (0..).map_while(|function| lowerer.function_apart(function));
    let functions = functions.map(|function| polished(function?)).collect::<Result<Vec<_>, _>>()?;
    lowerer.describe(graph);

    let finish = |(event, node, function)| Flow { event: pools.event(event), node, function };
    let probes = emit(&functions.into_iter().chain(flows).map(finish).collect::<Vec<_>>(), graph)?;
    check::credit_expressions(nodes, &mut graph.origins);
    Ok(probes)
}
