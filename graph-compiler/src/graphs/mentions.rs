//! What the words of a graph's expressions stand for, so that a rename can change them.

use std::ops::Range;

use spindle_formats::nodes::Library;
use spindle_formats::{Documents, Type};

use super::check::{Arenas, check_as_drawn};
use crate::symbols::Symbols;

/// A word of an expression that names something of the project.
#[derive(Clone, Debug, PartialEq)]
pub struct Mention {
    /// The index of the expression among the graph's nodes.
    pub node: usize,
    /// Bytes of its text.
    pub span: Range<usize>,
    pub what: Mentioned,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Mentioned {
    /// A whole call of the function that a `call` node would name so.
    Call(String),
    /// The name of an output of that function, after a call of it.
    Output(String),
    /// The name of a field, after a record or a row of this type.
    Field(Type),
    /// A text in its quotes, that is read as this type.
    Text(Type),
}

/// Those of all expressions of a graph, as far as they are free of mistakes.
pub fn mentions(documents: &Documents, library: &Library, graph: &str) -> Vec<Mention> {
    let documents = documents.with_stock();
    let symbols = Symbols::gather(&documents, &mut Vec::new());
    let Some(graph) = symbols.graphs.get(graph) else { return Vec::new() };
    check_as_drawn(&symbols, library, &Arenas::default(), graph, &mut Vec::new()).mentions
}
