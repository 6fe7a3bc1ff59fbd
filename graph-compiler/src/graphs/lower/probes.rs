//! Putting in the probes that a debugger goes by. None of this counts as work, so it changes no decision to inline.

use spindle_formats::Type;
use spindle_formats::probes::Point;

use super::{Lowerer, Slots, checked};
use crate::graphs::check::NodeId;
use crate::graphs::ir::{BlockId, Detail, Exit, Inst, Probe, Probed};

/// How many slots of locals a probe shows at most. Each takes a register for as long as its flow runs.
const MOST_LOCAL_SLOTS: usize = 32;

impl Lowerer<'_> {
    fn probe(&mut self, block: BlockId, node: NodeId, point: Point, values: Vec<Probed>) {
        let (origin, flow) = (self.origin(node), &mut self.flow);
        let index = flow.function.probes.len();
        flow.call.steps.extend(point.is_step().then_some(index));
        flow.function.probes.push(Probe { point, calls: flow.call.calls.clone(), object: flow.call.object, values });
        flow.function.blocks[block].code.push(Inst::mark(Detail::Probe(index as u32), &[], origin));
    }

    /// Once an event's or a call's outputs have their values.
    pub(super) fn probe_beginning(&mut self, event: NodeId) {
        if self.options.probes {
            self.probe_given(event);
            self.probe(self.flow.block, event, Point::Begin, Vec::new());
        }
    }

    /// Before a flow node does its work.
    pub(super) fn probe_node(&mut self, node: NodeId) {
        if self.options.probes {
            self.probe(self.flow.block, node, Point::Node, Vec::new());
        }
    }

    /// The block in which the flow goes from the node that is being lowered to `target`, which begins at `block`.
    pub(super) fn probe_wire(&mut self, target: NodeId, block: BlockId) -> BlockId {
        if !self.options.probes {
            return block;
        }
        let (from, to, way) = (self.flow.node as usize, self.origin(target), self.flow.function.block());
        self.probe(way, from, Point::Wire(to), Vec::new());
        (self.flow.function.blocks[way].exit, self.flow.function.blocks[way].node) = (Exit::jump(block), to);
        way
    }

    /// Once a flow node's outputs have their values.
    pub(super) fn probe_given(&mut self, node: NodeId) {
        if self.options.probes {
            let values: Vec<_> = (0..self.nodes[node].outputs.len()).map(|port| self.given_by(node, port)).collect();
            self.probe_outputs(node, &values);
        }
    }

    /// Of an expression's hidden nodes, only the one that gives its result is shown.
    pub(super) fn probe_outputs(&mut self, id: NodeId, values: &[Slots]) {
        if !self.options.probes {
            return;
        }
        let node = &self.nodes[id];
        let shown = |port: usize, name: &str| Probed {
            name: name.into(),
            ty: checked(node.outputs[port].ty.clone()),
            slots: values[port].clone(),
        };
        let values = match node.expression {
            Some(_) => Vec::from_iter(node.result.map(|port| shown(port.into(), "result"))),
            None => (0..values.len()).map(|port| shown(port, node.outputs[port].name)).collect(),
        };
        if !values.is_empty() {
            self.probe(self.flow.block, node.expression.map_or(id, |it| it as usize), Point::Gave, values);
        }
    }

    /// A flow's locals are its local variables, and the outputs of its event and its loops.
    pub(super) fn note_local(&mut self, node: Option<NodeId>, name: &str, ty: &Type, slots: &Slots) {
        if !self.options.probes {
            return;
        }
        let name = match node.map(|node| &self.nodes[node]) {
            None => name.to_owned(),
            Some(node) if !node.outputs.iter().any(|output| output.name == name) => return,
            Some(node) if node.meaning.is_event() || node.is_loop() => format!("{}.{name}", node.id),
            Some(_) => return,
        };
        self.flow.call.locals.push(Probed { name, ty: ty.clone(), slots: slots.clone() });
    }

    /// When all of an activation is lowered, and so all its locals are known.
    pub(super) fn show_locals(&mut self) {
        let (call, mut room) = (&mut self.flow.call, MOST_LOCAL_SLOTS);
        call.locals.sort_by(|a, b| (a.name.contains('.'), &a.name).cmp(&(b.name.contains('.'), &b.name)));
        call.locals.retain(|local| room.checked_sub(local.slots.len()).map(|left| room = left).is_some());
        call.steps.drain(..).for_each(|step| self.flow.function.probes[step].values.clone_from(&call.locals));
    }
}
