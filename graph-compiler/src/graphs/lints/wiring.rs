//! Wires that are missing within one graph: to a flow, from a result, or between a node and the reader of its output.

use spindle_formats::Diagnostic;

use super::Drawing;
use crate::graphs::check::{Meaning, NodeId};

/// Sets of nodes that flow wires join, in either direction. No flow runs nodes of two.
struct Islands(Vec<NodeId>);

impl Islands {
    fn of(&mut self, mut node: NodeId) -> NodeId {
        while self.0[node] != node {
            self.0[node] = self.0[self.0[node]];
            node = self.0[node];
        }
        node
    }

    fn join(&mut self, a: NodeId, b: NodeId) {
        let (a, b) = (self.of(a), self.of(b));
        self.0[a.max(b)] = a.min(b);
    }
}

impl Drawing<'_, '_> {
    pub(super) fn check_wiring(&self, order: &[NodeId], found: &mut Vec<Diagnostic>) {
        let mut reached = vec![false; self.nodes.len()];
        for (index, node) in self.nodes.iter().enumerate() {
            // A disabled node of an unknown type may well be an event.
            if !node.is_pure() && !node.has_flow_input() || matches!(node.meaning, Meaning::LeftOut) {
                self.spread(index, &mut reached);
            }
        }
        self.find_strange_outputs(order, &reached, found);
        self.find_stray_flows(reached, found);
        let is_used = self.data.far_ends();
        for (index, node) in self.enabled().filter(|&(index, _)| !is_used[index]) {
            if node.is_pure() && !node.outputs.is_empty() {
                let warning = self.place(index).warning("nothing uses what this node gives");
                found.push(warning.help("wire it to an input, or remove it"));
            }
        }
    }

    /// Marks all that a flow can come to from `first` and that is not marked yet. Gives the first such enabled node.
    fn spread(&self, first: NodeId, reached: &mut [bool]) -> Option<NodeId> {
        let (mut pending, mut enabled) = (vec![first], None);
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut reached[node], true) {
                enabled = enabled.or((!self.nodes[node].document.disabled).then_some(node));
                pending.extend(self.flows.of(node).iter().map(|&(_, far)| far));
            }
        }
        enabled
    }

    /// Warns at the head of each stray chain, and then once for each ring that has no head.
    fn find_stray_flows(&self, mut reached: Vec<bool>, found: &mut Vec<Diagnostic>) {
        let is_wired = self.flows.far_ends();
        let flow_nodes = || (0..self.nodes.len()).filter(|&node| self.nodes[node].has_flow_input());
        for head in flow_nodes().filter(|&node| !is_wired[node]).chain(flow_nodes()) {
            if !reached[head]
                && let Some(node) = self.spread(head, &mut reached)
            {
                let warning = self.place(node).warning("no flow reaches this node, so it never runs");
                found.push(warning.help("wire an event or another node's flow output to it"));
            }
        }
    }

    /// Finds the nodes that read, directly or through pure nodes, an output of a node that their flow never runs.
    fn find_strange_outputs(&self, order: &[NodeId], reached: &[bool], found: &mut Vec<Diagnostic>) {
        let mut islands = Islands((0..self.nodes.len()).collect());
        for node in 0..self.nodes.len() {
            self.flows.of(node).iter().for_each(|&(_, far)| islands.join(node, far));
        }
        // Of the flow nodes that a value comes from, two on different islands are enough: one is strange to any reader.
        let mut origins = vec![[None::<NodeId>; 2]; self.nodes.len()];
        for &index in order {
            let node = &self.nodes[index];
            let is_reader = if node.is_pure() { node.outputs.is_empty() } else { reached[index] };
            for &(port, far) in self.data.of(index).iter().filter(|_| !node.document.disabled) {
                let giver = &self.nodes[far];
                let is_origin = !giver.is_pure() && !giver.document.disabled && reached[far];
                let givers = if giver.is_pure() { origins[far] } else { [is_origin.then_some(far), None] };
                for giver in givers.into_iter().flatten() {
                    if is_reader && islands.of(giver) != islands.of(index) {
                        found.push(self.strange_output(index, port, giver));
                        break;
                    }
                    let first = *origins[index][0].get_or_insert(giver);
                    if islands.of(first) != islands.of(giver) {
                        origins[index][1] = Some(giver);
                    }
                }
            }
        }
    }

    fn strange_output(&self, reader: NodeId, port: &str, giver: NodeId) -> Diagnostic {
        let cause =
            format!("this reads `{}`, which never runs in this flow and so gives a default", self.nodes[giver].id);
        self.place(reader)
            .key("from")
            .key(port)
            .warning(cause)
            .help("to hand a value to another flow, keep it in a variable")
    }
}
