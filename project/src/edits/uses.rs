//! Keeping the uses of a declaration in step with it, and finding them.

use std::collections::HashSet;
use std::fmt;

use spindle_formats::documents::{Graph, Node};
use spindle_formats::nodes::Library;
use spindle_formats::{Documents, Place, Type, Value, counted};
use spindle_graph_compiler::{NodePorts, Port, compile, converts};

use super::typed::{self, all_ports};
use super::wires::{self, Pin, Side};

/// The places that use something: those that would be a problem once `remove` had taken it away.
pub fn of(documents: &Documents, library: &Library, remove: impl FnOnce(&mut Documents)) -> Vec<Place> {
    let mut without = documents.clone();
    remove(&mut without);
    let key = |place: &Place| (place.file.clone(), place.path.clone());
    let places = |documents| compile(documents, library).problems.into_iter().map(|problem| problem.place);
    let known: HashSet<_> = places(documents).map(|place| key(&place)).collect();
    let mut nodes = HashSet::new();
    let is_first =
        |place: &Place| nodes.insert(place.node().map(|id| (place.file.clone(), id.to_owned())).ok_or(key(place)));
    places(&without).filter(|place| !known.contains(&key(place))).filter(is_first).collect()
}

/// What no longer fitted a declaration, and was removed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Loss {
    pub wires: usize,
    pub values: usize,
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts = [(self.wires, "wire"), (self.values, "value")].into_iter().filter(|&(count, _)| count > 0);
        let words = counts.map(|(count, noun)| counted(count, noun));
        f.write_str(&Vec::from_iter(words).join(" and "))
    }
}

pub(super) fn has(ports: Option<&NodePorts>, side: Side, name: &str) -> bool {
    ports.is_some_and(|it| match side {
        Side::FlowIn => true,
        Side::FlowOut => it.flows.iter().any(|flow| flow == name),
        Side::DataIn => it.inputs.iter().any(|port| port.name == name),
        Side::DataOut => it.outputs.iter().any(|port| port.name == name),
    })
}

/// Removes the wires and the values that fitted `before`, and do not fit `documents`.
pub fn mend(documents: &mut Documents, before: &Documents, library: &Library) -> Loss {
    let ([old, new], mut loss) = ([before, &*documents].map(|it| all_ports(it, library)), Loss::default());
    typed::each(&mut documents.graphs, |file, graph| {
        let (Some(old), Some(new)) = (old.get(file), new.get(file)) else { return };
        // A node that misses what it names keeps its wires, for when it is given something else.
        let is_whole = |id: &str| {
            new.get(id).is_some_and(|it| {
                it.flow_input || !it.flows.is_empty() || !it.inputs.is_empty() || !it.outputs.is_empty()
            })
        };
        let is_lost = |Pin { node, side, port }: &Pin| {
            has(old.get(node), *side, port) && !has(new.get(node), *side, port) && is_whole(node)
        };
        for wire in Vec::from_iter(wires::all(graph)) {
            let clashes = |all: &indexmap::IndexMap<String, NodePorts>| {
                let find =
                    |ports: &[Port], name: &str| ports.iter().find(|it| it.name == name && !it.generic)?.ty.clone();
                let from =
                    all.get(&wire.output.node)?.outputs.iter().find(|it| it.name == wire.output.port)?.ty.clone()?;
                Some(!converts(&from, &find(&all.get(&wire.input.node)?.inputs, &wire.input.port)?))
            };
            if is_lost(&wire.output)
                || is_lost(&wire.input)
                || (clashes(old), clashes(new)) == (Some(false), Some(true))
            {
                wires::disconnect(graph, &wire);
                loss.wires += 1;
            }
        }
        for (id, Node { with, .. }) in &mut graph.nodes {
            let count = with.len();
            with.retain(|port, _| !is_lost(&Pin::new(id, Side::DataIn, port)));
            loss.values += count - with.len();
        }
    });

    // What was wrong before is a mistake of its own, which the designer is to mend.
    let mut wrong = Vec::new();
    typed::retain(&mut before.clone(), before, &old, &mut |ty, value| {
        wrong.extend(ty.read(value).is_err().then(|| value.clone()));
        true
    });
    let model = documents.clone();
    typed::retain(documents, &model, &new, &mut |ty, value| {
        let is_a_table = ty.table_record().is_some() && value.as_text().is_some();
        if is_a_table || ty.read(value).is_ok() || wrong.contains(value) {
            return true;
        }
        typed::walk(ty, value, &mut |ty, value| loss.values += drop_misfits(ty, value));
        let fits = ty.read(value).is_ok();
        loss.values += usize::from(!fits);
        fits
    });
    loss
}

/// Takes the parts out of a list or a record that do not fit it, and counts them.
fn drop_misfits(ty: &Type, value: &mut Value) -> usize {
    match (ty, value) {
        (Type::List(ty), Value::List(items)) => items.extract_if(.., |item| ty.read(item).is_err()).count(),
        (Type::Record(record), Value::Table(table)) => {
            let count = table.len();
            table.retain(|id, value| record.fields.iter().any(|it| it.id == *id && it.ty.read(value).is_ok()));
            count - table.len()
        }
        _ => 0,
    }
}

/// Where a node that had the port `old` has gained `new`, moves its wires and its value over.
pub(super) fn follow_port(
    graph: &mut Graph,
    [was, is]: [&indexmap::IndexMap<String, NodePorts>; 2],
    [old, new]: [&str; 2],
) {
    let has_moved = |id: &str, side| {
        let has = |ports: &indexmap::IndexMap<_, _>, name| has(ports.get(id), side, name);
        has(was, old) && has(is, new) && !has(was, new)
    };
    for (id, node) in &mut graph.nodes {
        if has_moved(id, Side::DataIn) {
            super::rename_key(&mut node.with, old, new);
            super::rename_key(&mut node.from, old, new);
        }
        if has_moved(id, Side::FlowOut) {
            super::rename_key(&mut node.then, old, new);
        }
        for source in
            node.from.values_mut().filter(|it| it.port.as_deref() == Some(old) && has_moved(&it.node, Side::DataOut))
        {
            source.port = Some(new.to_owned());
        }
    }
}
