//! Variables that no graph of the project reads.

use rustc_hash::FxHashSet;
use spindle_formats::{Diagnostic, Place};

use super::Drawing;
use crate::graphs::check::{Control, Meaning, Storage, among};
use crate::symbols::Symbols;

/// For each node, whether what it gives is read, rather than only changed.
fn find_read(drawing: &Drawing) -> Vec<bool> {
    let Drawing { traits, direct_data, .. } = drawing;
    // One that nothing is wired from has a warning of its own.
    let mut pending: Vec<_> = drawing.those(|it| !it.is_used && it.is_pure).collect();
    for (index, node) in traits.iter().enumerate().filter(|(_, node)| !node.is_through || node.disabled) {
        pending.extend(direct_data.of(index).iter().filter(|&&(input, _)| input > 0 || !node.hands_on).map(|it| it.1));
    }
    let mut is_read = vec![false; traits.len()];
    while let Some(index) = pending.pop() {
        if !std::mem::replace(&mut is_read[index], true) && (traits[index].hands_on || traits[index].is_through) {
            pending.extend(direct_data.of(index).iter().map(|&(_, far)| far));
        }
    }
    is_read
}

/// A variable, as all who name it agree. A graph is known by its index.
#[derive(PartialEq, Eq, Hash)]
enum Key {
    Local(usize, String),
    Column(usize, u16),
    Shared(u16),
}

/// The variables that are read.
#[derive(Default)]
pub(super) struct Reads(FxHashSet<Key>);

impl Reads {
    pub(super) fn note(&mut self, own: usize, drawing: &Drawing) {
        let is_read = find_read(drawing);
        let gotten = drawing.gets.iter().filter(|&&(node, _)| is_read[node]).map(|&(_, storage)| storage);
        let watched = among(drawing.nodes, drawing.rare).filter_map(|(_, node)| match node.meaning {
            Meaning::Control(Control::Change(storage)) => Some(storage),
            _ => None,
        });
        for storage in gotten.chain(watched) {
            self.0.insert(match storage {
                Storage::Local { id, .. } => Key::Local(own, id.into()),
                Storage::Own { column } => Key::Column(own, column),
                Storage::Behavior { graph, column } => Key::Column(graph.into(), column),
                Storage::Shared { slot } => Key::Shared(slot),
            });
        }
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
                    (Some(graph), None) => Key::Local(graph, id.into()),
                    (None, slot) => Key::Shared(slot.unwrap_or_default()),
                };
                if !self.0.contains(&key) {
                    let name = written.get(id).and_then(|it| it.name.as_deref()).unwrap_or(id);
                    let cause = format!("the variable `{name}` is never read");
                    let warning = Place::file(file).key("variables").key(id).warning(cause);
                    found.push(warning.help("use its value somewhere, or remove it"));
                }
            }
        }
    }
}
