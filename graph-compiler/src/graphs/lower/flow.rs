//! Flow nodes: control flow, and the nodes that do something.

use spindle_formats::Type;
use spindle_vm::{Kind, Op, Scope};

use super::{END, Flow, Lowerer, Region, ScopeId, Slots};
use crate::graphs::check::{Meaning, NodeId};
use crate::graphs::ir::{BlockId, Detail, Exit, Reg, TooLarge};
use crate::graphs::language::Construct;

/// How many `and` and `or` nodes of one condition become branches. A branch skips the second test and needs no bools.
const MOST_SHORT_CUTS: usize = 6;

impl Lowerer<'_> {
    /// The block in which a flow arrives at a node, or goes on if the wire leads nowhere.
    pub(super) fn enter(&mut self, node: Option<NodeId>, mut scope: ScopeId) -> BlockId {
        let Some(node) = node else { return scope.map_or(END, |scope| self.regions[scope as usize].1) };
        // A wire back to a loop or sequence that the flow is in leaves it, and begins it anew.
        let origin = self.origin(node) as usize;
        if self.has_scopes.get(origin) == Some(&true) {
            let mut steps = 0;
            let own = self.scopes_around(scope).inspect(|_| steps += 1).find(|&(_, opener)| opener == node);
            scope = own.map_or(scope, |(own, _)| self.scopes[own as usize].parent);
            self.work += steps;
        }
        let Flow { function, call, .. } = &mut self.flow;
        let block = *call.blocks.entry((node, scope)).or_insert_with(|| {
            let block = function.block();
            call.pending.push((node, scope, block));
            block
        });
        self.probe_wire(node, block)
    }

    /// The loops and sequences that a flow is in, within its call or side: each scope and its node, innermost first.
    pub(super) fn scopes_around(&self, scope: ScopeId) -> impl Iterator<Item = (u32, NodeId)> {
        let scopes = std::iter::successors(scope, |&scope| self.scopes[scope as usize].parent);
        scopes.map_while(|it| {
            if let Region::Within(opener) = self.regions[it as usize].0 { Some((it, opener)) } else { None }
        })
    }

    /// A new scope for a node's flow output, in which a flow that runs out of wires goes on at `then`.
    pub(super) fn open_scope(
        &mut self,
        node: NodeId,
        output: usize,
        parent: ScopeId,
        then: BlockId,
        region: Region,
    ) -> u32 {
        let origin = self.origin(node);
        self.has_scopes.resize(self.has_scopes.len().max(origin as usize + 1), false);
        self.has_scopes[origin as usize] = true;
        self.work += 1;
        self.scopes.push(Scope { parent, node: origin, output: output as u32 });
        self.regions.push((region, then));
        self.scopes.len() as u32 - 1
    }

    /// Like [`Self::enter`] for the flow output of a loop or sequence, in a new scope that goes on at `then`.
    pub(super) fn enter_scope(&mut self, node: NodeId, output: usize, parent: ScopeId, then: BlockId) -> BlockId {
        let scope = self.open_scope(node, output, parent, then, Region::Within(node));
        self.enter(self.nodes[node].flows[output].target, Some(scope))
    }

    pub(super) fn run(&mut self, id: NodeId, scope: ScopeId) -> Result<(), TooLarge> {
        if self.run_data_node(id, scope)? {
            return Ok(());
        }
        let node = &self.nodes[id];
        if let Meaning::Control(control) = node.meaning {
            return self.run_control(id, control, scope);
        }
        let inputs = self.inputs_now(id)?;
        let target = |output: usize| node.flows[output].target;
        match &node.meaning {
            Meaning::Plain(Construct::Branch) => {
                let (yes, no) = (self.enter(target(0), scope), self.enter(target(1), scope));
                self.branch(inputs[0][0], yes, no, false);
                return Ok(());
            }
            Meaning::Plain(Construct::Sequence) => {
                // Nothing is left to do after the last step, so that needs no scope, and can lead back here for ever.
                let mut steps = (0..node.flows.len()).rev().filter(|&step| target(step).is_some());
                let last = self.enter(steps.next().and_then(target), scope);
                let first = steps.fold(last, |then, step| self.enter_scope(id, step, scope, then));
                self.leave(Exit::jump(first));
                return Ok(());
            }
            Meaning::Plain(Construct::While) => {
                let again = self.flow.function.block();
                let (body, done) = (self.enter_scope(id, 0, scope, again), self.enter(target(1), scope));
                self.branch(inputs[0][0], body, done, true);
                self.flow.block = again;
                let inputs = self.inputs_now(id)?;
                self.branch(inputs[0][0], body, done, true);
                return Ok(());
            }
            Meaning::Plain(Construct::ForRange) => {
                self.for_range(id, scope, [inputs[0][0], inputs[1][0]]);
                return Ok(());
            }
            Meaning::Plain(Construct::Wait) => self.push(Op::Wait, &[], &inputs[0], Detail::Wait { scope, index: 0 }),
            Meaning::Set(storage) => self.set_variable(id, *storage, &inputs),
            &Meaning::Machine(word, Some(used)) => self.drive_machine(id, word, used, &inputs),
            Meaning::Properties { get, set } => {
                self.set_properties(id, set, &inputs)?;
                let values = self.get_properties(id, get, &inputs)?;
                self.give(id, &values);
            }
            &Meaning::Call { waits, .. } => {
                let mut values = self.call_node(id, &inputs, waits)?;
                let signal = if waits { values.pop() } else { None };
                self.give(id, &values);
                if let Some(signal) = signal {
                    self.push(Op::WaitFor, &[], &signal, Detail::Wait { scope, index: 0 });
                }
            }
            _ => unreachable!("a flow wire ends only at a node with a flow input"),
        }
        let next = self.enter(target(0), scope);
        self.leave(Exit::jump(next));
        Ok(())
    }

    pub(super) fn give(&mut self, node: NodeId, values: &[Slots]) {
        for (output, value) in values.iter().enumerate() {
            let slots = self.given_by(node, output);
            self.assign(&slots, value);
        }
        self.probe_given(node);
    }

    fn for_range(&mut self, id: NodeId, scope: ScopeId, [start, end]: [Reg; 2]) {
        let next = self.named(Some(id), "next", &Type::Int, None)[0];
        self.assign(&[next], &[start]);
        let limit =
            if self.flow.function.bits(end).is_some() { end } else { self.named(Some(id), "end", &Type::Int, None)[0] };
        if limit != end {
            self.assign(&[limit], &[end]);
        }
        let [round, again] = [(); 2].map(|()| self.flow.function.block());
        let (body, done) = (self.enter_scope(id, 0, scope, again), self.enter(self.nodes[id].flows[1].target, scope));
        let test = Exit::Branch { test: Op::LessInt, operands: [next, limit], yes: round, no: done, round: true };
        self.leave(test);

        self.flow.block = round;
        self.give(id, &[Slots::from_slice(&[next])]);
        self.leave(Exit::jump(body));

        self.flow.block = again;
        let one = self.flow.function.int(1);
        let sum = self.compute(Op::AddInt, Kind::Int, &[next, one], Detail::None);
        self.assign(&[next], &[sum]);
        self.leave(test);
    }

    pub(super) fn branch(&mut self, condition: Reg, yes: BlockId, no: BlockId, round: bool) {
        let zero = self.flow.function.int(0);
        let mut tests = vec![(self.flow.block, condition, yes, no, round)];
        let mut short_cuts = 0;
        while let Some((block, condition, yes, no, round)) = tests.pop() {
            self.flow.block = block;
            let Some(&(op, [a, b])) = self.flow.logic.get(&condition).filter(|_| short_cuts < MOST_SHORT_CUTS) else {
                self.leave(Exit::Branch { test: Op::NotEqual, operands: [condition, zero], yes, no, round });
                continue;
            };
            short_cuts += 1;
            let second = self.flow.function.block();
            tests.push(if op == Op::And { (block, a, second, no, false) } else { (block, a, yes, second, round) });
            tests.push((second, b, yes, no, round));
        }
    }
}
