//! Every written value whose type the project declares, wherever it stands.

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexMap;
use spindle_formats::documents::{BEHAVIORS, Files, Graph, ObjectValues, Variable, WITH};
use spindle_formats::nodes::Library;
use spindle_formats::{Documents, Table, Type, Types, Value};
use spindle_graph_compiler::{NodePorts, ports};

use super::values::values_of;

/// The ports of all nodes, by their graph's file and their id.
pub(super) type AllPorts = HashMap<String, IndexMap<String, NodePorts>>;

pub(super) fn all_ports(documents: &Documents, library: &Library) -> AllPorts {
    let of = |(file, graph): (&String, &Arc<Graph>)| (file.clone(), ports(documents, library, &graph.id));
    documents.graphs.iter().map(of).collect()
}

/// Changes each document, and leaves those that stay the same shared with the undo history.
pub(super) fn each<T: Clone + PartialEq>(files: &mut Files<T>, mut change: impl FnMut(&str, &mut T)) {
    for (file, document) in files {
        let mut changed = T::clone(document);
        change(file, &mut changed);
        if changed != **document {
            *document = Arc::new(changed);
        }
    }
}

/// Shows `keep` each value with the type that it has in `model`, and removes those for which that says no.
pub(super) fn retain(
    documents: &mut Documents,
    model: &Documents,
    ports: &AllPorts,
    keep: &mut dyn FnMut(&Type, &mut Value) -> bool,
) {
    let model = model.with_stock();
    let types = Types::gather(&model, &mut Vec::new());
    let variable = |graph: &str, id: &str| {
        types.parse(&model.graphs.values().find(|it| it.id == graph)?.variables.get(id)?.ty).ok()
    };
    let mut keep = |ty: Option<Type>, value: &mut Value| ty.is_none_or(|ty| keep(&ty, value));

    let mut declared = |variables: &mut IndexMap<String, Variable>| {
        for Variable { ty, value, .. } in variables.values_mut() {
            value.take_if(|value| !keep(types.parse(ty).ok(), value));
        }
    };
    each(&mut documents.variables, |_, set| declared(&mut set.variables));
    each(&mut documents.records, |_, set| declared(&mut set.fields));
    each(&mut documents.messages, |_, set| declared(&mut set.fields));
    each(&mut documents.graphs, |_, graph| {
        declared(&mut graph.variables);
        graph.functions.values_mut().flat_map(|it| [&mut it.inputs, &mut it.outputs]).for_each(&mut declared);
    });
    each(&mut documents.graphs, |file, graph| {
        for (id, node) in &mut graph.nodes {
            let inputs = ports.get(file).and_then(|it| it.get(id)).map_or(&[][..], |it| &it.inputs);
            node.with.retain(|name, value| {
                keep(inputs.iter().find(|it| it.name == *name).and_then(|it| it.ty.clone()), value)
            });
        }
    });
    each(&mut documents.tables, |_, table| {
        for (_, row) in &mut table.rows {
            let mut whole = Value::Table(std::mem::take(row));
            keep(types.parse(&table.record).ok(), &mut whole);
            *row = whole.as_table().cloned().unwrap_or_default();
        }
    });
    each(&mut documents.animations, |_, animation| {
        for row in animation.rows.values_mut() {
            let ty =
                row.variable.as_ref().and_then(|it| it.split_once('.')).and_then(|(graph, id)| variable(graph, id));
            row.keys.retain_mut(|key| key.value.as_mut().is_none_or(|value| keep(ty.clone(), value)));
        }
    });

    let mut own = |values: &mut ObjectValues| {
        for (graph, behavior) in values.0.get_mut(BEHAVIORS).and_then(table).into_iter().flatten() {
            let Some(behavior) = table(behavior) else { continue };
            if let Some(with) = behavior.get_mut(WITH).and_then(table).filter(|it| !it.is_empty()) {
                with.retain(|id, value| keep(variable(graph, id), value));
                if with.is_empty() {
                    behavior.shift_remove(WITH);
                }
            }
        }
    };
    each(&mut documents.objects, |_, asset| own(&mut asset.values));
    each(&mut documents.containers, |_, it| values_of(&mut it.objects).chain([&mut it.values]).for_each(&mut own));
    each(&mut documents.scenes, |_, scene| values_of(&mut scene.objects).for_each(&mut own));
}

fn table(value: &mut Value) -> Option<&mut Table> {
    if let Value::Table(table) = value { Some(table) } else { None }
}

/// Shows `visit` all that lies in a value and then the value, each with its type.
pub(super) fn walk(ty: &Type, value: &mut Value, visit: &mut dyn FnMut(&Type, &mut Value)) {
    match (ty, &mut *value) {
        (Type::List(ty), Value::List(items)) => items.iter_mut().for_each(|item| walk(ty, item, visit)),
        (Type::Map(pair), Value::List(items)) => {
            for item in items {
                let Value::List(parts) = item else { continue };
                pair.iter().zip(parts).for_each(|(ty, part)| walk(ty, part, visit));
            }
        }
        (Type::Map(pair), Value::Table(table)) => {
            let entry = |(key, mut value): (String, Value)| {
                let mut written = Value::Text(key.clone());
                visit(&pair[0], &mut written);
                walk(&pair[1], &mut value, visit);
                (written.as_text().map_or(key, str::to_owned), value)
            };
            *table = std::mem::take(table).into_iter().map(entry).collect();
        }
        (Type::Record(record), Value::Table(table)) => {
            for field in &record.fields {
                table.get_mut(&field.id).into_iter().for_each(|value| walk(&field.ty, value, visit));
            }
        }
        _ => {}
    }
    visit(ty, value);
}
