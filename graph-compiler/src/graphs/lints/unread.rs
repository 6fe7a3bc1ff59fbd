//! Variables that no graph of the project reads.

use rustc_hash::FxHashSet;
use spindle_formats::{Diagnostic, Place, Value};

use super::Drawing;
use crate::graphs::check::NodeId;
use crate::symbols::Symbols;

/// The types of node that name a variable only to change it.
const WRITERS: [&str; 2] = ["set_variable", "add_to_variable"];

/// The variables that are read, each by the id of its graph or shared set, and its own.
#[derive(Default)]
pub(super) struct Reads<'a>(FxHashSet<(&'a str, &'a str)>);

impl<'a> Reads<'a> {
    pub(super) fn note(&mut self, drawing: &Drawing<'a, '_>, _order: &[NodeId]) {
        let graph = drawing.symbol.document;
        for node in graph.nodes.values().filter(|node| !WRITERS.contains(&node.kind.as_str())) {
            if let Some(name) = node.settings.get("variable").and_then(Value::as_text) {
                self.0.insert(name.split_once('.').unwrap_or((&graph.id, name)));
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
                found.push(warning.help("read it with a `get_variable` node, or remove it"));
            }
        }
    }
}
