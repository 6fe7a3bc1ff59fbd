//! Leading wires past the nodes that do nothing themselves: reroutes, expressions and disabled nodes.
//!
//! Data wires are led past reroutes and expressions before the node at their end is inferred, so nothing else ever sees
//! those. Disabled nodes keep their ports and types until [`leave_out`], so disabling one changes no type downstream.

use std::borrow::Cow;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use spindle_formats::Type;

use super::resolve::{flow, input, output};
use super::{CheckedNode, Checker, Input, Meaning, NodeId, Source, Step, among, way_to_place};
use crate::graphs::language::Construct;

/// Where a flow goes on after a disabled node: at the first of these that it has, and else at its first output.
const WAYS_ON: [&str; 5] = ["out", "done", "default", "false", "missing"];

impl Input<'_> {
    /// For an input that was given something, if only a default. Only one that was given nothing means the own object.
    pub(super) fn mean_none_for_self(&mut self) {
        if matches!(self.source, Source::SelfObject) {
            self.source = Source::Constant(Type::Object.default_value().to_constant());
        }
    }
}

impl<'a> Checker<'a, '_> {
    /// Gives each disabled node whose ports are not known those that wires name, so that the wires are no mistakes.
    pub(super) fn stand_in_for_disabled(&self, nodes: &mut [CheckedNode<'a>], rare: &[NodeId]) {
        let mut named = FxHashMap::<&str, (IndexSet<&'a str>, bool)>::default();
        let broken = among(nodes, rare).filter(|(_, node)| node.disabled && matches!(node.meaning, Meaning::Broken));
        named.extend(broken.map(|(_, node)| (node.id, Default::default())));
        if named.is_empty() {
            return;
        }
        for node in self.graph.nodes.values() {
            for far in node.from.values() {
                named.entry(&far.node).and_modify(|(outputs, _)| outputs.extend(far.port.as_deref()));
            }
            for far in node.then.values() {
                named.entry(&far.node).and_modify(|(_, is_run)| *is_run = true);
            }
        }
        for node in nodes {
            let Some((mut outputs, is_run)) = named.remove(node.id) else { continue };
            outputs.retain(|name| node.outputs.iter().all(|known| known.name != *name));
            node.outputs.extend(outputs.into_iter().map(|name| output(name, None)));
            node.inputs.splice(.., node.document.from.keys().map(|name| input(name, None))).for_each(drop);
            let mut flows: IndexSet<Cow<str>> = node.flows.drain(..).map(|flow| flow.name).collect();
            flows.extend(node.document.then.keys().map(Cow::from));
            flows.extend((flows.is_empty() && is_run).then_some("out".into()));
            node.flows.extend(flows.into_iter().map(|name| super::FlowOutput { name, ..flow("") }));
            node.meaning = Meaning::LeftOut;
        }
    }

    /// Infers a node's types, after leading its wires to where their values are made.
    pub(super) fn infer_past_detours(&mut self, nodes: &mut Vec<CheckedNode<'a>>, index: NodeId) {
        let inputs = 0..nodes[index].inputs.len();
        let cut = see_through(nodes, index, inputs);
        let result = match std::mem::replace(&mut nodes[index].meaning, Meaning::LeftOut) {
            Meaning::LeftOut => return,
            Meaning::Expression(expression) => {
                let first_hidden = nodes.len();
                let result = self.expand(nodes, index, &expression);
                let ty = result.and_then(|(node, output)| nodes[node].outputs[output].ty.clone());
                nodes[index].outputs[0].ty = ty;
                if result.is_none() || nodes[index].disabled {
                    nodes.truncate(first_hidden);
                    nodes[index].meaning = Meaning::Through(Source::Loose);
                    return;
                }
                for (node, output) in result.into_iter().filter(|&(node, _)| node >= first_hidden) {
                    nodes[node].result = output.try_into().ok();
                }
                result
            }
            Meaning::Plain(Construct::Reroute) => match nodes[index].inputs[0].source {
                Source::Wire { node, output } => {
                    nodes[index].outputs[0].ty = nodes[node].outputs[output].ty.clone();
                    nodes[index].inputs[0].ty = nodes[node].outputs[output].ty.clone();
                    Some((node, output))
                }
                Source::Loose => return nodes[index].meaning = Meaning::Through(Source::Loose),
                _ => {
                    if nodes[index].document.with.contains_key("value") {
                        let place = self.place(nodes[index].id).key("with").key("value");
                        self.problems.push(place.error("a reroute takes a wire, not a written value"));
                    }
                    None
                }
            },
            meaning => {
                nodes[index].meaning = meaning;
                self.infer(nodes, index);
                return cut.into_iter().for_each(|input| nodes[index].inputs[input].mean_none_for_self());
            }
        };
        let source = result.map_or(Source::Unknown, |(node, output)| Source::Wire { node, output });
        nodes[index].meaning = Meaning::Through(source);
    }
}

/// Leads a node's wires past the reroutes and expressions that have been inferred. A wire that no type comes along
/// through no fault of an enabled node counts as none; gives the inputs where that is so.
pub(super) fn see_through(nodes: &mut [CheckedNode], index: NodeId, inputs: std::ops::Range<usize>) -> Vec<usize> {
    let mut cut = Vec::new();
    for input in inputs {
        let Source::Wire { node: far, output } = nodes[index].inputs[input].source else { continue };
        let far = &nodes[far];
        let source = match far.meaning {
            _ if far.disabled && far.outputs[output].ty.is_some() => continue,
            Meaning::Through(Source::Wire { node, output }) if !far.disabled => Source::Wire { node, output },
            Meaning::Through(Source::Loose) if !far.disabled => Source::Loose,
            Meaning::Through(_) => Source::Unknown,
            _ if far.disabled => Source::Unknown,
            _ => continue,
        };
        cut.extend(matches!(source, Source::Unknown).then_some(input));
        nodes[index].inputs[input].source = source;
    }
    cut
}

/// Leaves a graph with only the nodes that do something. The others keep their indexes, without ports. Returns whether
/// all that are left are whole.
pub(super) fn leave_out(nodes: &mut [CheckedNode], rare: &[NodeId]) -> bool {
    let is_detour = |node: &CheckedNode| {
        node.disabled || matches!(node.meaning, Meaning::Through(_) | Meaning::Plain(Construct::RerouteFlow))
    };
    let mut detours: Vec<_> = nodes.iter().map(is_detour).collect();
    // A default is no place, so a node that would change one has nothing to do.
    for (node, _) in among(nodes, rare).filter(|(_, node)| node.changes_place()) {
        let Ok(way) = way_to_place(nodes, node) else { continue };
        let steps = way.steps.iter().map(|&(Step::Item(node) | Step::Value(node) | Step::Field(node, _))| node);
        detours[node] |= steps.chain([way.variable]).any(|step| nodes[step].disabled);
    }
    let mut onward: Vec<_> = nodes.iter().zip(&detours).map(|(node, &is)| is.then(|| way_on(node)).flatten()).collect();
    let (mut path, mut is_whole) = (Vec::new(), true);
    for (node, &is_detour) in nodes.iter_mut().zip(&detours) {
        if is_detour {
            let empty = CheckedNode::new(node.id, node.document, Meaning::LeftOut, node.flows.bump());
            *node = CheckedNode { expression: node.expression, ..empty };
        }
        // A flow wire that ends at a detour is made to end where that leads. A ring of detours leads nowhere.
        for flow in &mut node.flows {
            while let Some(node) = flow.target.filter(|&node| detours[node]) {
                path.push(node);
                flow.target = onward[node].take();
            }
            path.drain(..).for_each(|node| onward[node] = flow.target);
        }
        for input in &mut node.inputs {
            if matches!(input.source, Source::Wire { node, .. } if detours[node]) {
                let default = input.ty.as_ref().map(|ty| ty.default_value().to_constant());
                input.source = default.map_or(Source::Loose, Source::Constant);
            }
        }
        is_whole &= node.is_whole();
    }
    is_whole
}

fn way_on(node: &CheckedNode) -> Option<NodeId> {
    let named = WAYS_ON.iter().find_map(|&name| node.flows.iter().find(|flow| flow.name == name));
    named.or(node.flows.first())?.target
}
