//! Variables that no graph of the project reads.

use rustc_hash::FxHashSet;
use spindle_formats::{Diagnostic, Place, Value};

use super::{Drawing, wires_into};
use crate::graphs::check::{CheckedNode, Control, Meaning};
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

/// The variables that are read, each by the id of its graph or shared set, and its own.
#[derive(Default)]
pub(super) struct Reads<'a>(FxHashSet<(&'a str, &'a str)>);

impl<'a> Reads<'a> {
    /// `nodes` has the hidden ones too.
    pub(super) fn note(&mut self, drawing: &Drawing<'a, '_>, nodes: &[CheckedNode<'a>]) {
        for (node, is_read) in nodes.iter().zip(find_read(drawing, nodes)) {
            if (is_read && matches!(node.meaning, Meaning::Get(_))
                || matches!(node.meaning, Meaning::Control(Control::Change(_))))
                && let Some(name) = node.document.settings.get("variable").and_then(Value::as_text)
            {
                self.0.insert(name.split_once('.').unwrap_or((&drawing.symbol.document.id, name)));
            }
        }
    }

    pub(super) fn find_unread(&self, symbols: &Symbols, found: &mut Vec<Diagnostic>) {
        let own = symbols.graphs.values().map(|it| (it.file, &it.document.id, &it.document.variables));
        let shared = symbols.documents.variables.iter().map(|(file, set)| (file.as_str(), &set.id, &set.variables));
        for (file, owner, variables) in own.chain(shared) {
            for (id, variable) in variables.iter().filter(|(id, _)| !self.0.contains(&(owner, id))) {
                let cause = format!("the variable `{}` is never read", variable.name.as_ref().unwrap_or(id));
                let warning = Place::file(file).key("variables").key(id).warning(cause);
                found.push(warning.help("use its value somewhere, or remove it"));
            }
        }
    }
}
