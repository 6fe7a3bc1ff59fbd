//! Lists the variables with their types, for remembered objects, saved games and settings, checkpoints and hot swaps.

use std::collections::HashMap;

use indexmap::IndexMap;
use spindle_formats::documents::{SavedNames, Variable};
use spindle_formats::saves::{Catalog, Entry, MachineEntry, Shape};
use spindle_formats::{Diagnostic, Documents, Place, Type};

use crate::graphs::machines::declared;
use crate::symbols::{Symbols, Variables};

type Declared = IndexMap<String, Variable>;

/// `graphs` is how many of the graphs are in the program.
pub(crate) fn compile(symbols: &Symbols, graphs: usize, problems: &mut Vec<Diagnostic>) -> Catalog {
    let (documents, mut catalog, mut known) = (symbols.documents, Catalog::default(), HashMap::new());
    let mut entries = |owner: &str, variables: &Variables, declared: &Declared| {
        let entries = variables.iter().filter_map(|(id, variable)| {
            let variable = variable.as_ref()?;
            let (slot, shape) = (variable.slot?, catalog.add_shape(&variable.ty, &mut known));
            let keep_on_restore = declared.get(*id).is_some_and(|it| it.keep_on_restore || it.setting);
            let id = format!("{owner}.{}", saved_as(declared, id));
            Some(Entry { id, slot, shape, lifetime: variable.lifetime, keep_on_restore })
        });
        entries.collect::<Vec<_>>()
    };
    let graphs = symbols.graphs.iter().take(graphs);
    let graphs = graphs.map(|(id, graph)| entries(id, &graph.variables, &graph.document.variables)).collect();
    let sets = by_id(documents.variables.values().map(|it| (&it.id, &it.variables)));
    let shared = symbols.shared.iter().filter_map(|(&id, variables)| Some(entries(id, variables, sets.get(id)?)));
    let shared = shared.flatten().collect();
    give_saved_names(documents, &known, &mut catalog.shapes);
    report_clashes(documents, problems);
    Catalog { shared, graphs, machines: machines(symbols), ..catalog }
}

fn machines(symbols: &Symbols) -> Vec<MachineEntry> {
    let locals = (0..=u16::MAX).zip(symbols.graphs.values()).map(|(index, graph)| (Some(index), &graph.machines));
    let all = locals.chain([(None, &symbols.machines)]).flat_map(|(graph, machines)| {
        declared(machines).map(move |it| {
            let states = it.states.iter().map(|&state| state.into()).collect();
            MachineEntry { id: it.id.into(), graph, first: it.compiled.first, states }
        })
    });
    all.collect()
}

fn saved_as<'a>(declared: &'a Declared, id: &'a str) -> &'a str {
    declared.get(id).and_then(|it| it.saved_as.as_deref()).unwrap_or(id)
}

/// Of several with one id, the first counts.
fn by_id<'a, T>(all: impl DoubleEndedIterator<Item = (&'a String, T)>) -> HashMap<&'a str, T> {
    all.rev().map(|(id, it)| (id.as_str(), it)).collect()
}

fn give_saved_names(documents: &Documents, known: &HashMap<Type, u32>, shapes: &mut [Shape]) {
    let records = by_id(documents.records.values().map(|it| (&it.id, &it.fields)));
    let enums = by_id(documents.enums.values().map(|it| (&it.id, &it.saved_as)));
    let tables = by_id(documents.tables.values().map(|it| (&it.id, &it.saved_as)));
    for (ty, &shape) in known {
        match (ty, &mut shapes[shape as usize]) {
            (Type::Record(record), Shape::Record(fields)) if let Some(declared) = records.get(&*record.id) => {
                fields.iter_mut().for_each(|(id, ..)| *id = saved_as(declared, id).to_owned());
            }
            (Type::Enum(enumeration), Shape::Enum(values)) if let Some(names) = enums.get(&*enumeration.id) => {
                values.iter_mut().for_each(|id| *id = names.get(id.as_str()).unwrap_or(id).clone());
            }
            (Type::Row(table), Shape::Row(renamed)) if let Some(names) = tables.get(&**table) => {
                *renamed = names.iter().map(|(id, name)| [id.clone(), name.clone()]).collect();
            }
            _ => {}
        }
    }
}

/// Reports two things that a save would call the same.
fn report_clashes(documents: &Documents, problems: &mut Vec<Diagnostic>) {
    let mut check = |file: &str, ids: Vec<&String>, names: &SavedNames| {
        let mut seen = HashMap::new();
        for id in ids.into_iter().filter(|_| !names.is_empty()) {
            let name = names.get(id).unwrap_or(id);
            if let Some(first) = seen.insert(name, id).filter(|&first| first != id) {
                let error =
                    Place::file(file).error(format!("saved games would call both `{first}` and `{id}` `{name}`"));
                problems.push(error.help("give the newer one a `saved_as` of its own"));
            }
        }
    };
    let declarations = (documents.graphs.iter().map(|(file, it)| (file, &it.variables)))
        .chain(documents.variables.iter().map(|(file, it)| (file, &it.variables)))
        .chain(documents.records.iter().map(|(file, it)| (file, &it.fields)));
    for (file, declared) in declarations {
        let names = declared.iter().filter_map(|(id, it)| Some((id.clone(), it.saved_as.clone()?))).collect();
        check(file, declared.keys().collect(), &names);
    }
    for (file, it) in &documents.enums {
        check(file, it.values.iter().collect(), &it.saved_as);
    }
    for (file, it) in &documents.tables {
        check(file, it.rows.iter().map(|(id, _)| id).collect(), &it.saved_as);
    }
}
