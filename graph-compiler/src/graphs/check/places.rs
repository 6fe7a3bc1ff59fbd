//! Places: where the nodes that change a list, a map or a record find it.

use super::{CheckedNode, Checker, Meaning, NodeId, Source};
use crate::graphs::language::{CollectionWord, DataWord, Read};

/// One step from a variable towards what is in it.
#[derive(Clone, Copy)]
pub(in crate::graphs) enum Step {
    /// This `list_get`.
    Item(NodeId),
    /// This `map_get`.
    Value(NodeId),
    /// This `split_record`, and its output.
    Field(NodeId, usize),
}

pub(in crate::graphs) struct Way {
    /// The `get_variable`.
    pub variable: NodeId,
    /// From the variable on.
    pub steps: Vec<Step>,
}

impl CheckedNode<'_> {
    /// Whether its first input is wired from a place, and is changed there.
    pub(in crate::graphs) fn changes_place(&self) -> bool {
        matches!(self.collection_word(), Some(CollectionWord::Change(_)))
            || matches!(self.meaning, Meaning::Data(DataWord::SetFields, _))
    }
}

/// The way to the place at a node's first input, or else the node whose first input leads to none.
pub(in crate::graphs) fn way_to_place(nodes: &[CheckedNode], mut node: NodeId) -> Result<Way, NodeId> {
    let mut steps = Vec::new();
    loop {
        let Source::Wire { node: far, output } = nodes[node].inputs[0].source else { return Err(node) };
        steps.push(match (&nodes[far].meaning, nodes[far].collection_word()) {
            (Meaning::Get(_), _) => {
                steps.reverse();
                return Ok(Way { variable: far, steps });
            }
            // Each step that has its types leads to a type that is less deep, so the way is short.
            _ if nodes[far].inputs.first().is_some_and(|input| input.ty.is_none()) => return Err(node),
            (_, Some(CollectionWord::Read(Read::Get))) => Step::Item(far),
            (_, Some(CollectionWord::Read(Read::MapGet))) => Step::Value(far),
            (Meaning::Data(DataWord::SplitRecord, _), _) if nodes[far].takes_its_wire(nodes) => {
                Step::Field(far, output)
            }
            _ => return Err(node),
        });
        node = far;
    }
}

impl CheckedNode<'_> {
    /// Whether its first input has no wire, or one of the right type. Else a mistake has been reported.
    fn takes_its_wire(&self, nodes: &[CheckedNode]) -> bool {
        match self.inputs[0].source {
            Source::Wire { node, output } => {
                self.inputs[0].ty.is_some() && nodes[node].outputs[output].ty == self.inputs[0].ty
            }
            ref source => !matches!(source, Source::Loose),
        }
    }
}

impl Checker<'_, '_> {
    pub(super) fn check_place(&mut self, nodes: &[CheckedNode], index: NodeId) {
        let node = &nodes[index];
        if !node.changes_place() {
            return;
        }
        let Some(last) = way_to_place(nodes, index).err().filter(|&last| nodes[last].takes_its_wire(nodes)) else {
            return;
        };
        let (name, kind) = (node.inputs[0].name, &node.document.kind);
        let (source, help) = match nodes[last].inputs[0].source {
            Source::Wire { node: far, .. } if nodes[far].collection_word().is_some() && !nodes[far].is_pure() => (
                format!("`{}` gives a copy", nodes[far].id),
                "to change an item in its list, wire this from a `list_get` of the variable, with the item's index",
            ),
            Source::Wire { node: far, .. } if matches!(nodes[far].meaning, Meaning::Data(DataWord::SplitRecord, _)) => {
                return;
            }
            Source::Wire { node: far, .. } => {
                (format!("`{}` gives a copy", nodes[far].id), "put the value in a variable first, and change that")
            }
            _ => (
                "this comes from none".to_owned(),
                "wire it from a `get_variable`, or from a `list_get`, `map_get` or `split_record` of one",
            ),
        };
        let cause = format!("`{kind}` changes its `{name}` in a variable, but {source}");
        self.problems.push(self.at_input(node, 0, cause).help(help));
    }
}
