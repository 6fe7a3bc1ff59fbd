//! Graphs to bytecode: `check`, `lower` to the `ir`, `optimize`, `allocate` registers, and `emit`.
//!
//! No step recurses, so a graph can be as deep as it is large.

mod allocate;
mod check;
mod disassemble;
mod emit;
mod ir;
mod language;
mod liveness;
mod lower;
mod optimize;
mod pools;
mod ports;

use spindle_formats::nodes::Library;
use spindle_formats::pack::SharedVariable;
use spindle_formats::schema::fields;
use spindle_formats::{Diagnostic, Place};
use spindle_vm::{Event, Graph, Program, Variable};

pub use check::converts;
pub use disassemble::disassemble;
pub use language::language_nodes;
pub use ports::{NodePorts, Port, ports};

use crate::symbols::{Symbols, VariableSymbol, Variables};
use check::{CheckedNode, Meaning, Source};
use emit::Flow;
use ir::TooLarge;
use lower::Lowerer;
use pools::{Pools, slot_name};

/// A graph with errors is in the program too, with its variables and no code.
pub(crate) fn compile(
    symbols: &Symbols,
    library: &Library,
    problems: &mut Vec<Diagnostic>,
) -> (Program, Vec<SharedVariable>) {
    let mut pools = Pools::new();
    let mut graphs = Vec::new();
    for (index, (&id, symbol)) in symbols.graphs.iter().enumerate() {
        let Some(index) = u16::try_from(index).ok().filter(|&index| index < u16::MAX) else {
            problems.push(Place::file(symbol.file).error(format!("a project can have {} graphs at most", u16::MAX)));
            break;
        };
        let variables = stored(&symbol.variables).flat_map(|(id, it)| slots(id, it, &mut pools)).collect();
        let empty = Graph { id: id.into(), file: symbol.file.into(), variables, ..Graph::default() };
        let before = problems.len();
        let nodes = check::check(symbols, library, symbol, problems);
        let mut graph = empty.clone();
        if !problems[before..].iter().any(Diagnostic::is_error)
            && nodes.iter().all(is_whole)
            && let Err(TooLarge(cause)) = generate(&nodes, index, &mut pools, &mut graph)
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
    let Pools { texts, events, imports } = pools;
    let (texts, events, imports) = (Vec::from_iter(texts), Vec::from_iter(events), Vec::from_iter(imports));
    (Program { graphs, shared, texts, events, imports, fields: fields() }, declared)
}

/// A node can be broken without a problem of its own: by a variable whose declaration is wrong.
fn is_whole(node: &CheckedNode) -> bool {
    !matches!(node.meaning, Meaning::Broken)
        && node.inputs.iter().all(|it| !matches!(it.source, Source::Unknown | Source::Loose))
}

/// The variables that have slots, in the order of those.
fn stored<'a>(variables: &'a Variables) -> impl Iterator<Item = (&'a str, &'a VariableSymbol)> {
    variables.iter().filter_map(|(&id, variable)| Some((id, variable.as_ref().filter(|it| it.slot.is_some())?)))
}

fn slots(id: &str, variable: &VariableSymbol, pools: &mut Pools) -> Vec<Variable> {
    let literals = pools.literals(&variable.value);
    let slot = |(index, &initial)| Variable { id: slot_name(id, index, literals.len()), initial };
    literals.iter().enumerate().map(slot).collect()
}

fn generate(nodes: &[CheckedNode], index: u16, pools: &mut Pools, graph: &mut Graph) -> Result<(), TooLarge> {
    let mut by_id: Vec<_> = (0..nodes.len()).filter(|&it| matches!(nodes[it].meaning, Meaning::Event { .. })).collect();
    by_id.sort_unstable_by_key(|&node| nodes[node].id);
    let mut starts = Vec::new();
    for id in by_id {
        let node = &nodes[id];
        let Meaning::Event { topic } = &node.meaning else { continue };
        for (flow, first) in node.flows.iter().filter_map(|flow| Some((&flow.name, flow.target?))) {
            let arguments = node.outputs.iter().filter_map(|it| it.ty).flat_map(|ty| ty.slots()).copied().collect();
            let event = Event { name: format!("{}.{flow}", node.document.kind), topic: topic.clone(), arguments };
            starts.push((pools.event(event), id, first));
        }
    }

    let mut lowerer = Lowerer::new(nodes, index, pools);
    let mut flows = Vec::new();
    for (event, node, first) in starts {
        let mut function = lowerer.lower(node, first)?;
        optimize::tidy(&mut function);
        optimize::optimize(&mut function)?;
        flows.push(Flow { event, node: node as u32, function });
    }
    graph.scopes = lowerer.scopes;
    graph.nodes = nodes.iter().map(|node| node.id.to_owned()).collect();
    emit::emit(&flows, graph)
}
