//! Graphs to bytecode: `check`, `lower` to the `ir`, `optimize`, `allocate` registers, and `emit`.
//!
//! No step recurses, so a graph can be as deep as it is large.

mod allocate;
mod check;
mod disassemble;
mod emit;
mod expression;
mod ir;
mod language;
mod lints;
mod liveness;
mod lower;
pub(crate) mod machines;
mod optimize;
mod pools;
mod ports;

use spindle_formats::documents::SETTINGS_FILE;
use spindle_formats::machines::{Machine, Stage};
use spindle_formats::nodes::Library;
use spindle_formats::pack::SharedVariable;
use spindle_formats::schema::fields;
use spindle_formats::{Diagnostic, Place};
use spindle_vm::{Event, Graph, Program, Variable};

pub(crate) use check::HiddenDocuments;
pub use check::converts;
pub use disassemble::disassemble;
pub use language::language_nodes;
pub(crate) use lints::Lints;
pub use ports::{NodePorts, Port, ports};

use crate::Options;
use crate::symbols::{Symbols, VariableSymbol, Variables};
use check::{CheckedNode, Meaning, Source, Whose};
use emit::Flow;
use ir::TooLarge;
use lower::Lowerer;
use machines::{Guarded, MachineSymbol};
use pools::Pools;

/// A graph with errors is in the program too, with its variables and no code.
pub(crate) fn compile<'a>(
    symbols: &'a Symbols<'a>,
    library: &'a Library,
    options: Options,
    lints: &mut Lints<'a>,
    problems: &mut Vec<Diagnostic>,
) -> (Program, Vec<SharedVariable>, Vec<Machine>) {
    let mut pools = Pools::new();
    let mut graphs = Vec::new();
    let mut guarded = Guarded::new();
    for (index, (&id, symbol)) in symbols.graphs.iter().enumerate() {
        let Some(index) = u16::try_from(index).ok().filter(|&index| index < u16::MAX) else {
            problems.push(Place::file(symbol.file).error(format!("a project can have {} graphs at most", u16::MAX)));
            break;
        };
        let locals: Vec<_> = machines::declared(&symbol.machines).collect();
        let variables = stored(&symbol.variables).flat_map(|(id, it)| slots(id, it, &mut pools));
        let variables = variables.chain(locals.iter().flat_map(|machine| machine.slots())).collect();
        let empty = Graph { id: id.into(), file: symbol.file.into(), variables, ..Graph::default() };
        let before = problems.len();
        let nodes = check::check(symbols, library, symbol, lints, problems);
        guarded.extend(check::guarded(&nodes, Whose::Global));
        let own = check::guarded(&nodes, Whose::Own).collect();
        locals.iter().for_each(|machine| machine.warn_of_open_transitions(&own, problems));
        let mut graph = empty.clone();
        if !problems[before..].iter().any(Diagnostic::is_error)
            && nodes.iter().all(is_whole)
            && let Err(TooLarge(cause)) = generate(&nodes, &locals, index, options, &mut pools, &mut graph)
        {
            let error = Place::file(symbol.file).error(format!("this graph is too large: {cause}"));
            problems.push(error.help("split it into several behaviors"));
            graph = empty;
        }
        graphs.push(graph);
    }

    let (mut shared, mut declared) = (Vec::new(), Vec::new());
    for (set, variables) in &symbols.shared {
        for (id, variable) in stored(variables) {
            let (id, first) = (format!("{set}.{id}"), shared.len() as u16);
            shared.extend(slots(&id, variable, &mut pools));
            declared.push(SharedVariable { id, slots: first..shared.len() as u16, setting: variable.setting });
        }
    }
    let mut globals = Vec::new();
    for machine in machines::declared(&symbols.machines) {
        shared.extend(machine.slots());
        let slots = machine.compiled.first..machine.compiled.flags.end;
        declared.push(SharedVariable { id: format!("{}:", machine.id), slots, setting: false });
        machine.warn_of_open_transitions(&guarded, problems);
        globals.push(machine.with_guards(&guarded));
    }
    let Pools { texts, kinds, lists, events, imports, .. } = pools;
    if kinds.is_overfull {
        problems.push(Place::file(SETTINGS_FILE).error("a project can have 65,536 types of list and map at most"));
    }
    let (layouts, constant_lists) = (kinds.layouts.into_vec(), Vec::from_iter(lists));
    let (texts, events, imports) = (Vec::from_iter(texts), Vec::from_iter(events), Vec::from_iter(imports));
    (Program { graphs, shared, texts, layouts, constant_lists, events, imports, fields: fields() }, declared, globals)
}

/// A node can be broken without a problem of its own: by a variable whose declaration is wrong.
fn is_whole(node: &CheckedNode) -> bool {
    !matches!(node.meaning, Meaning::Broken | Meaning::Machine(_, None))
        && node.inputs.iter().all(|it| !matches!(it.source, Source::Unknown | Source::Loose))
}

/// The variables that have slots, in the order of those.
fn stored<'a>(variables: &'a Variables) -> impl Iterator<Item = (&'a str, &'a VariableSymbol)> {
    variables.iter().filter_map(|(&id, variable)| Some((id, variable.as_ref().filter(|it| it.slot.is_some())?)))
}

fn slots(id: &str, variable: &VariableSymbol, pools: &mut Pools) -> Vec<Variable> {
    let literals = pools.literals(&variable.ty, &variable.value);
    variable.ty.slot_names(id).into_iter().zip(literals).map(|(id, initial)| Variable { id, initial }).collect()
}

fn generate<'a>(
    nodes: &[CheckedNode<'a>],
    machines: &[&'a MachineSymbol<'a>],
    index: u16,
    options: Options,
    pools: &mut Pools,
    graph: &mut Graph,
) -> Result<(), TooLarge> {
    let mut by_id: Vec<_> = (0..nodes.len()).filter(|&it| matches!(nodes[it].meaning, Meaning::Event { .. })).collect();
    by_id.sort_unstable_by_key(|&node| nodes[node].id);
    let mut starts = Vec::new();
    for id in by_id {
        let node = &nodes[id];
        let Meaning::Event { topic } = &node.meaning else { continue };
        for (flow, first) in node.flows.iter().filter_map(|flow| Some((&flow.name, flow.target?))) {
            let arguments = node.outputs.iter().flat_map(|it| &it.ty).flat_map(|ty| pools.kinds(ty)).collect();
            let event = Event {
                name: format!("{}.{flow}", node.document.kind),
                topic: topic.clone(),
                arguments,
                results: vec![],
            };
            starts.push((pools.event(event), id, first));
        }
    }

    let mut lowerer = Lowerer::new(nodes, index, pools);
    let mut flows = Vec::new();
    for (event, node, first) in starts {
        flows.push(Flow { event, node: node as u32, function: lowerer.lower(node, first)? });
    }
    let machine_flows = lowerer.machine_flows(machines)?;
    graph.scopes = lowerer.scopes;
    for (stage, node, function) in machine_flows {
        let event = Event {
            name: stage.event().into(),
            topic: String::new(),
            arguments: Stage::ARGUMENTS.into(),
            results: vec![],
        };
        flows.push(Flow { event: pools.event(event), node, function });
    }
    for Flow { function, .. } in &mut flows {
        optimize::tidy(function);
        if options.optimize {
            optimize::optimize(function)?;
        }
    }
    graph.nodes = nodes.iter().map(|node| node.id.to_owned()).collect();
    graph.nodes.extend(machines.iter().map(|machine| format!("machines.{}", machine.id)));
    emit::emit(&flows, graph)?;
    check::credit_expressions(nodes, &mut graph.origins);
    Ok(())
}
