//! Having the processor fetch nodes before they are lowered.
//!
//! Lowering follows wires, and in a graph that is too large for the cache it would wait for each node and each of its ports
//! in turn. Nodes that are wired together were mostly made together, so their neighbors in the file are fetched with them.

use super::Lowerer;
use crate::graphs::check::{CheckedNode, NodeId};

/// How many nodes are fetched together.
pub(super) const STRETCH: usize = 32;

impl Lowerer<'_> {
    /// Changes nothing but the processor's cache.
    pub(super) fn read_ahead(&mut self, node: NodeId) {
        let stretch = node / STRETCH;
        if self.flow.call.library.is_some() || std::mem::replace(&mut self.is_fetched[stretch], true) {
            return;
        }
        let look = |node: &CheckedNode| {
            let inputs = node.inputs.iter().filter(|it| it.ty.is_some() ^ it.generic).count() + node.wires().count();
            let outputs = node.outputs.iter().filter(|it| it.ty.is_some()).count();
            let flows = node.flows.iter().filter(|it| it.target.is_some()).count();
            inputs + outputs + flows + usize::from(node.meaning.is_event()) + node.entries.len()
        };
        std::hint::black_box(self.nodes[stretch * STRETCH..].iter().take(STRETCH).map(look).sum::<usize>());
    }
}
