//! Graphs to bytecode: `check`, `lower` to the `ir`, `optimize`, `allocate` registers, and `emit`.
//!
//! No step recurses deeper than a fixed few levels, so a graph can be as deep as it is large.

mod allocate;
mod check;
mod disassemble;
mod emit;
mod expression;
mod generate;
mod ir;
mod keep;
mod language;
mod lints;
mod liveness;
mod lower;
pub(crate) mod machines;
mod mentions;
mod optimize;
mod pools;
mod ports;

use std::collections::BTreeMap;

use spindle_formats::documents::SETTINGS_FILE;
use spindle_formats::machines::Machine;
use spindle_formats::nodes::Library;
use spindle_formats::pack::SharedVariable;
use spindle_formats::probes::Probes;
use spindle_formats::saves::Lifetime;
use spindle_formats::schema::fields;
use spindle_formats::{Diagnostic, Place, Type};
use spindle_vm::{Graph, Program, Variable};

pub(crate) use check::Arenas;
pub use check::converts;
pub use disassemble::disassemble;
pub use language::language_nodes;
pub(crate) use lints::Lints;
pub use mentions::{Mention, Mentioned, mentions};
pub use ports::{NodePorts, Port, ports};

use crate::Options;
use crate::symbols::{Symbols, VariableSymbol, Variables};
use check::{CheckedGraph, Whose};
use generate::generate;
use ir::TooLarge;
use machines::Guarded;
use pools::Pools;

/// The parts of a pack that graphs, variables and machines give.
pub(crate) struct Code {
    pub program: Program,
    pub shared: Vec<SharedVariable>,
    pub machines: Vec<Machine>,
    pub probes: Probes,
}

/// A graph with errors is in the program too, with its variables and no code.
pub(crate) fn compile<'a>(
    symbols: &'a Symbols<'a>,
    library: &'a Library,
    options: Options,
    lints: &mut Lints<'a>,
    problems: &mut Vec<Diagnostic>,
) -> Code {
    let mut guarded = Guarded::new();
    let mut checked = Vec::new();
    for symbol in symbols.graphs.values() {
        if checked.len() == usize::from(u16::MAX) {
            problems.push(Place::file(symbol.file).error(format!("a project can have {} graphs at most", u16::MAX)));
            checked.iter_mut().for_each(|graph: &mut CheckedGraph| graph.is_sound = false);
            break;
        }
        let graph = check::check(symbols, library, symbol, lints, problems);
        guarded.extend(check::guarded(&graph, Whose::Global));
        let own = check::guarded(&graph, Whose::Own).collect();
        machines::declared(&symbol.machines).for_each(|machine| machine.warn_of_open_transitions(&own, problems));
        checked.push(graph);
    }

    let (mut pools, mut graphs, mut probes) = (Pools::new(), Vec::new(), Vec::new());
    for (index, &CheckedGraph { symbol, is_sound, .. }) in (0..).zip(&checked) {
        let variables = stored(&symbol.variables).flat_map(|(id, it)| slots(id, it, &mut pools));
        let variables = variables.chain(machines::declared(&symbol.machines).flat_map(|it| it.slots())).collect();
        let empty = Graph { id: symbol.document.id.clone(), file: symbol.file.into(), variables, ..Graph::default() };
        let mut graph = empty.clone();
        let has_code = is_sound && !symbol.document.library;
        let generated = if has_code { generate(&checked, index, options, &mut pools, &mut graph) } else { Ok(vec![]) };
        let generated = generated.unwrap_or_else(|TooLarge(cause)| {
            let error = Place::file(symbol.file).error(format!("this graph is too large: {cause}"));
            problems.push(error.help("split it into several behaviors"));
            graph = empty;
            Vec::new()
        });
        probes.extend(options.probes.then_some(generated));
        graphs.push(graph);
    }

    let (mut shared, mut declared) = (Vec::new(), Vec::new());
    for (set, variables) in &symbols.shared {
        for (id, variable) in stored(variables) {
            let (id, first) = (format!("{set}.{id}"), shared.len() as u16);
            shared.extend(slots(&id, variable, &mut pools));
            declared.push(SharedVariable {
                id,
                slots: first..shared.len() as u16,
                setting: variable.lifetime == Lifetime::Setting,
            });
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
    let program = Program { graphs, shared, texts, layouts, constant_lists, events, imports, fields: fields() };
    let variables = if options.probes { typed_variables(symbols) } else { <_>::default() };
    let probes = Probes { graphs: probes, variables };
    Code { program, shared: declared, machines: globals, probes }
}

fn typed_variables(symbols: &Symbols) -> BTreeMap<String, (Type, u16)> {
    let owners = symbols.graphs.iter().map(|(id, graph)| (id, &graph.variables)).chain(&symbols.shared);
    let variables = owners.flat_map(|(owner, all)| stored(all).map(move |(id, it)| (format!("{owner}.{id}"), it)));
    variables.filter_map(|(name, it)| Some((name, (it.ty.clone(), it.slot?)))).collect()
}

/// The variables that have slots, in the order of those.
fn stored<'a>(variables: &'a Variables) -> impl Iterator<Item = (&'a str, &'a VariableSymbol)> {
    variables.iter().filter_map(|(&id, variable)| Some((id, variable.as_ref().filter(|it| it.slot.is_some())?)))
}

fn slots(id: &str, variable: &VariableSymbol, pools: &mut Pools) -> Vec<Variable> {
    let literals = pools.literals(&variable.ty, &variable.value);
    variable.ty.slot_names(id).into_iter().zip(literals).map(|(id, initial)| Variable { id, initial }).collect()
}
