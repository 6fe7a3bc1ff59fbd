//! Variables that no graph of the project reads.

use rustc_hash::FxHashSet;
use spindle_formats::{Diagnostic, Place};

use super::{Drawing, wires_into};
use crate::graphs::check::{CheckedNode, Control, Meaning, Storage};
use crate::graphs::language::{CollectionWord, DataWord, Read};
use crate::symbols::Symbols;

/// Whether a node reads its first input only as far as its own outputs are read: it changes a place, or leads to one.
fn hands_on(node: &CheckedNode) -> bool {
    node.changes_place()
        || matches!(node.collection_word(), Some(CollectionWord::Read(Read::Get | Read::MapGet)))
        || matches!(node.meaning, Meaning::Data(DataWord::SplitRecord, _))
}

/// For each node, whether what it gives is read, rather than only changed.
fn find_read(drawing: &Drawing, nodes: &[CheckedNode]) -> Vec<bool> {
    // One that nothing is wired from has a warning of its own.
    let unused = (0..drawing.nodes.len()).filter(|&node| !drawing.is_used[node] && nodes[node].is_pure());
    let mut pending: Vec<_> = unused.collect();
    for node in nodes.iter().filter(|node| !matches!(node.meaning, Meaning::Through(_)) || node.disabled) {
        pending.extend(wires_into(node).filter(|&(input, _)| input > 0 || !hands_on(node)).map(|(_, far)| far));
    }
    let mut is_read = vec![false; nodes.len()];
    while let Some(index) = pending.pop() {
        let node = &nodes[index];
        if !std::mem::replace(&mut is_read[index], true)
            && (hands_on(node) || matches!(node.meaning, Meaning::Through(_)))
        {
            pending.extend(wires_into(node).map(|(_, far)| far));
        }
    }
    is_read
}

/// A variable, as all who name it agree. A graph is known by its index.
#[derive(PartialEq, Eq, Hash)]
enum Key<'a> {
    Local(usize, &'a str),
    Column(usize, u16),
    Shared(u16),
}

/// The variables that are read.
#[derive(Default)]
pub(super) struct Reads<'a> {
    keys: FxHashSet<Key<'a>>,
    /// How many graphs have been noted, which they are in the order of their indexes.
    graphs: usize,
}

impl<'a> Reads<'a> {
    /// `nodes` has the hidden ones too.
    pub(super) fn note(&mut self, drawing: &Drawing<'a, '_>, nodes: &[CheckedNode<'a>]) {
        for (node, is_read) in nodes.iter().zip(find_read(drawing, nodes)) {
            let storage = match node.meaning {
                Meaning::Get(storage) if is_read => storage,
                Meaning::Control(Control::Change(storage)) => storage,
                _ => continue,
            };
            self.keys.insert(match storage {
                Storage::Local { id, .. } => Key::Local(self.graphs, id),
                Storage::Own { column } => Key::Column(self.graphs, column),
                Storage::Behavior { graph, column } => Key::Column(graph.into(), column),
                Storage::Shared { slot } => Key::Shared(slot),
            });
        }
        self.graphs += 1;
    }

    pub(super) fn find_unread(&self, symbols: &Symbols, found: &mut Vec<Diagnostic>) {
        let own = (symbols.graphs.values().enumerate())
            .map(|(graph, it)| (it.file, Some(graph), &it.document.variables, &it.variables));
        let shared = (symbols.documents.variables.iter())
            .filter_map(|(file, set)| Some((file.as_str(), None, &set.variables, symbols.shared.get(&*set.id)?)));
        for (file, graph, written, declared) in own.chain(shared) {
            for (&id, variable) in declared {
                let key = match (graph, variable.as_ref().and_then(|it| it.slot)) {
                    (Some(graph), Some(column)) => Key::Column(graph, column),
                    (Some(graph), None) => Key::Local(graph, id),
                    (None, slot) => Key::Shared(slot.unwrap_or_default()),
                };
                if !self.keys.contains(&key) {
                    let name = written.get(id).and_then(|it| it.name.as_deref()).unwrap_or(id);
                    let cause = format!("the variable `{name}` is never read");
                    let warning = Place::file(file).key("variables").key(id).warning(cause);
                    found.push(warning.help("use its value somewhere, or remove it"));
                }
            }
        }
    }
}
