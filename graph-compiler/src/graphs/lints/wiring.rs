//! Wires that are missing within one graph: to a flow, from a result, or between a node and the reader of its output.

use spindle_formats::Diagnostic;

use super::{Drawing, place};
use crate::graphs::check::NodeId;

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
        let mut reached = vec![false; self.drawn];
        self.those(|it| it.may_be_event).for_each(|event| _ = self.spread(event, &mut reached));
        self.find_strange_outputs(order, &reached, found);
        self.find_stray_flows(reached, found);
        for node in self.those(|it| !it.is_used && it.only_gives && !it.disabled) {
            let warning = place(self.symbol, self.nodes[node].id).warning("nothing uses what this node gives");
            found.push(warning.help("wire it to an input, or remove it"));
        }
    }

    /// Marks all that a flow can come to from `first` and that is not marked yet. Gives the first such enabled node.
    fn spread(&self, first: NodeId, reached: &mut [bool]) -> Option<NodeId> {
        let (mut pending, mut enabled) = (vec![first], None);
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut reached[node], true) {
                enabled = enabled.or((!self.traits[node].disabled).then_some(node));
                pending.extend(self.next.of(node));
            }
        }
        enabled
    }

    /// Warns at the head of each stray chain, and then once for each ring that has no head.
    fn find_stray_flows(&self, mut reached: Vec<bool>, found: &mut Vec<Diagnostic>) {
        let mut is_wired = vec![false; self.drawn];
        (0..self.drawn).flat_map(|node| self.next.of(node)).for_each(|&far| is_wired[far] = true);
        let flow_nodes = || self.those(|it| it.has_flow_input);
        for head in flow_nodes().filter(|&node| !is_wired[node]).chain(flow_nodes()) {
            if !reached[head]
                && let Some(node) = self.spread(head, &mut reached)
            {
                let warning =
                    place(self.symbol, self.nodes[node].id).warning("no flow reaches this node, so it never runs");
                found.push(warning.help("wire an event or another node's flow output to it"));
            }
        }
    }

    /// Finds the nodes that read, directly or through pure nodes, an output of a node that their flow never runs.
    fn find_strange_outputs(&self, order: &[NodeId], reached: &[bool], found: &mut Vec<Diagnostic>) {
        let mut islands = Islands((0..self.drawn).collect());
        for node in 0..self.drawn {
            self.next.of(node).iter().for_each(|&far| islands.join(node, far));
        }
        // Of the flow nodes that a value comes from, two on different islands are enough: one is strange to any reader.
        const NOBODY: NodeId = NodeId::MAX;
        let mut origins = vec![[NOBODY; 2]; self.drawn];
        for &index in order {
            let node = self.traits[index];
            let is_reader = reached[index] && !node.is_pure || node.is_guard;
            let mut own = [NOBODY; 2];
            for &(input, far) in self.data.of(index).iter().filter(|_| !node.disabled) {
                let givers = match self.traits[far] {
                    giver if giver.is_pure => &origins[far][..],
                    giver if !giver.disabled && reached[far] => std::slice::from_ref(&far),
                    _ => continue,
                };
                for &giver in givers.iter().filter(|&&giver| giver != NOBODY) {
                    if is_reader && islands.of(giver) != islands.of(index) {
                        found.push(self.strange_output(index, self.nodes[index].inputs[input].name, giver));
                        break;
                    }
                    if own[0] == NOBODY {
                        own[0] = giver;
                    } else if islands.of(own[0]) != islands.of(giver) {
                        own[1] = giver;
                    }
                }
            }
            origins[index] = own;
        }
    }

    fn strange_output(&self, reader: NodeId, port: &str, giver: NodeId) -> Diagnostic {
        let cause =
            format!("this reads `{}`, which never runs in this flow and so gives a default", self.nodes[giver].id);
        place(self.symbol, self.nodes[reader].id)
            .key("from")
            .key(port)
            .warning(cause)
            .help("to hand a value to another flow, keep it in a variable")
    }
}
