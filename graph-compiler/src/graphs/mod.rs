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

use rustc_hash::FxHashMap;
use spindle_formats::documents::SETTINGS_FILE;
use spindle_formats::machines::Machine;
use spindle_formats::nodes::Library;
use spindle_formats::pack::SharedVariable;
use spindle_formats::prefetch::{Prefetch, prefetching};
use spindle_formats::probes::Probes;
use spindle_formats::saves::Lifetime;
use spindle_formats::schema::fields;
use spindle_formats::{Diagnostic, Place, Type};
use spindle_vm::{Graph, Program, Variable};

pub use check::converts;
pub use disassemble::disassemble;
pub use language::language_nodes;
pub(crate) use lints::Lints;
pub use mentions::{Mention, Mentioned, mentions};
pub use ports::{NodePorts, Port, ports};

use crate::Options;
use crate::symbols::{GraphSymbol, Symbols, VariableSymbol, Variables};
use check::{Arenas, Reach, Whose};
use generate::generate;
use ir::TooLarge;
use machines::Guarded;
use pools::Pools;

const MOST_GRAPHS: usize = u16::MAX as usize;

/// The parts of a pack that graphs, variables and machines give.
pub(crate) struct Code {
    pub program: Program,
    pub shared: Vec<SharedVariable>,
    pub machines: Vec<Machine>,
    pub probes: Probes,
}

/// A graph with errors is in the program too, with its variables and no code.
///
/// A checked graph is many times as large as its code, so it is kept only if others may inline its functions.
pub(crate) fn compile(
    symbols: &Symbols,
    library: &Library,
    options: Options,
    lints: &mut Lints,
    problems: &mut Vec<Diagnostic>,
) -> Code {
    let (indexes, mut guarded) = (0..symbols.graphs.len().min(MOST_GRAPHS), Guarded::new());
    let surplus = symbols.graphs.values().nth(MOST_GRAPHS);
    problems.extend(
        surplus.map(|it| Place::file(it.file).error(format!("a project can have {MOST_GRAPHS} graphs at most"))),
    );
    let (lasting, mut offering) = (Arenas::default(), FxHashMap::default());
    for index in indexes.clone().filter(|&index| symbols.graphs[index].offers_functions()) {
        offering.insert(index, check::check(symbols, library, &lasting, index, lints, problems));
    }

    let (mut pools, mut graphs, mut probes) = (Pools::new(), Vec::with_capacity(indexes.len()), Vec::new());
    let fetch = |index: usize, depth| symbols.graphs[index].document.nodes.prefetch(depth);
    for index in prefetching::<2, _>(indexes, fetch) {
        let passing = Arenas::default();
        let own = match offering.get(&index) {
            Some(own) => own,
            None => &check::check(symbols, library, &passing, index, lints, problems),
        };
        let (symbol, own_guards) = (own.symbol, check::guarded(own, Whose::Own).collect());
        machines::declared(&symbol.machines).for_each(|it| it.warn_of_open_transitions(&own_guards, problems));
        guarded.extend(check::guarded(own, Whose::Global));

        let mut graph = without_code(symbol, &mut pools);
        let (has_code, reach) =
            (own.is_sound && !symbol.document.library && surplus.is_none(), Reach { own, offering: &offering });
        let generated = if has_code { generate(reach, options, &mut pools, &mut graph) } else { Ok(vec![]) };
        let generated = generated.unwrap_or_else(|TooLarge(cause)| {
            let error = Place::file(symbol.file).error(format!("this graph is too large: {cause}"));
            problems.push(error.help("split it into several behaviors"));
            graph = without_code(symbol, &mut pools);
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

fn without_code(symbol: &GraphSymbol, pools: &mut Pools) -> Graph {
    let variables = stored(&symbol.variables).flat_map(|(id, it)| slots(id, it, pools));
    let variables = variables.chain(machines::declared(&symbol.machines).flat_map(|it| it.slots())).collect();
    Graph { id: symbol.document.id.clone(), file: symbol.file.into(), variables, ..Graph::default() }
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
