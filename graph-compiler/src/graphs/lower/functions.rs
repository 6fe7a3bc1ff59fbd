//! Calls: a small function is lowered in the place of its call, and any other once for each graph that uses it.
//!
//! Either way a call is an [`Activation`], with its own blocks, locals and outputs.

use std::mem::{replace, swap, take};

use spindle_formats::events::CALL;
use spindle_formats::types::Field;
use spindle_vm::{Event, Kind, Op};

use super::values::Values;
use super::{Activation, Lowerer, Region, ScopeId, Slots, checked};
use crate::graphs::check::{FunctionUse, NodeId};
use crate::graphs::ir::{BlockId, Detail, Exit, Function, Reg, Role, TooLarge};

/// How many nodes one call may come to, with all that is inlined within it.
const MOST_INLINED: usize = 256;
/// Lowering recurses this deep at most.
const DEEPEST: usize = 8;
/// A graph that has taken this much work gets no more inlined.
const MOST_WORK: usize = 1 << 18;

/// What a `return` does.
#[derive(Clone)]
pub(super) enum WayOut {
    Inlined {
        results: Slots,
        after: BlockId,
    },
    /// With `share`, the results may be kept for a caller that is asleep.
    Return {
        share: bool,
    },
}

impl<'a> Lowerer<'a> {
    fn signature(&mut self, used: FunctionUse) -> Event {
        let [arguments, results] = [&used.symbol.inputs, &used.symbol.outputs]
            .map(|fields| fields.iter().flat_map(|field| self.pools.kinds(&field.ty)).collect());
        Event { name: CALL.into(), topic: format!("{}.{}", used.symbol.graph, used.symbol.id), arguments, results }
    }

    fn temporaries(&mut self, fields: &[Field]) -> Slots {
        let kinds: Vec<_> = fields.iter().flat_map(|field| self.pools.kinds(&field.ty)).collect();
        kinds.into_iter().map(|kind| self.flow.function.register(kind, Role::Temporary)).collect()
    }

    fn declared(&mut self, fields: &[Field]) -> Slots {
        fields.iter().flat_map(|field| self.constant(&field.ty, &field.value)).collect()
    }

    /// The `on_call` of a function that does anything. In a library with errors none does, and no game is played.
    fn beginning(&self, FunctionUse { place: (graph, function), .. }: FunctionUse) -> Option<NodeId> {
        self.graphs.get(graph).bodies[function].begin.filter(|_| self.graphs.get(graph).is_sound)
    }

    pub(super) fn call_function(
        &mut self,
        id: NodeId,
        used: FunctionUse<'a>,
        inputs: &[Slots],
        scope: ScopeId,
    ) -> Result<Values, TooLarge> {
        // While a pure function runs, nothing can change its caller's lists.
        let arguments: Slots = inputs.iter().flatten().copied().collect();
        let arguments = if used.symbol.document.pure { arguments } else { self.shared(&arguments) };
        let results = match self.beginning(used) {
            None => self.declared(&used.symbol.outputs),
            Some(_) if self.afford(used) => self.inline(id, used, None, &arguments, scope)?,
            Some(_) => {
                let (index, results) = (self.compile_apart(used)?, self.temporaries(&used.symbol.outputs));
                self.push(Op::CallFunction, &results, &arguments, Detail::Wait { scope, index });
                results
            }
        };
        Ok(by_field(&used.symbol.outputs, &results))
    }

    /// Says whether a call is to be inlined, and if so counts it.
    fn afford(&mut self, used: FunctionUse) -> bool {
        if self.inlined.is_empty() {
            self.allowance = if self.options.optimize && self.work < MOST_WORK { MOST_INLINED } else { 0 };
        }
        let left = self.allowance.checked_sub(self.graphs.get(used.place.0).bodies[used.place.1].size);
        let left = left.filter(|_| self.inlined.len() < DEEPEST && !self.inlined.contains(&used.place));
        left.map(|left| self.allowance = left).is_some()
    }

    fn inline(
        &mut self,
        id: NodeId,
        used: FunctionUse<'a>,
        object: Option<Reg>,
        arguments: &[Reg],
        scope: ScopeId,
    ) -> Result<Slots, TooLarge> {
        let (begin, declared) = (checked(self.beginning(used)), self.declared(&used.symbol.outputs));
        let results = self.scratch(&declared);
        let [prologue, after] = [(); 2].map(|()| self.flow.function.block());
        self.leave(Exit::jump(prologue));
        let root = self.open_scope(id, 0, scope, after, Region::Function);
        let calls = [self.origin(id)].into_iter().chain(self.flow.call.calls.iter().copied()).collect();
        let call = Activation {
            calls,
            prologue,
            object,
            prefix: format!("{}{}/", self.flow.call.prefix, self.nodes[id].id),
            root: Some(root),
            way_out: Some(WayOut::Inlined { results: results.clone(), after }),
            ..self.activation(used)
        };

        self.swap_evaluated();
        self.inlined.push(used.place);
        let caller =
            (replace(&mut self.flow.call, call), replace(&mut self.nodes, &self.graphs.get(used.place.0).nodes));
        self.run_body(used, begin, arguments)?;
        (self.flow.call, self.nodes) = caller;
        self.inlined.pop();
        self.swap_evaluated();
        (self.flow.block, self.flow.node) = (after, id as u32);
        Ok(results)
    }

    /// A pure call lies in the middle of its caller's moment, and may evaluate the same pure nodes anew.
    fn swap_evaluated(&mut self) {
        let (moment, evaluated) = &mut self.evaluated_within[self.inlined.len()];
        swap(moment, &mut self.moment);
        swap(evaluated, &mut self.evaluated);
    }

    fn activation(&self, used: FunctionUse) -> Activation<'a> {
        Activation {
            library: Some(used.place.0).filter(|&graph| graph != usize::from(self.graph)),
            ..Activation::default()
        }
    }

    /// From the activation's prologue on.
    fn run_body(&mut self, used: FunctionUse, begin: NodeId, arguments: &[Reg]) -> Result<(), TooLarge> {
        if self.evaluated.len() < self.nodes.len() {
            self.evaluated.resize(self.nodes.len(), Default::default());
        }
        let first = self.flow.function.block();
        (self.flow.block, self.flow.node) = (self.flow.call.prologue, begin as u32);
        self.leave(Exit::jump(first));
        self.flow.block = first;
        for (port, value) in by_field(&used.symbol.inputs, arguments).iter().enumerate() {
            let registers = self.given_by(begin, port);
            self.assign_unshared(&registers, value);
        }
        self.probe_beginning(begin);
        self.go_to(self.nodes[begin].flows[0].target, self.flow.call.root)?;
        self.run_pending()
    }

    pub(super) fn leave_function(&mut self, inputs: &[Slots], scope: ScopeId) -> Result<(), TooLarge> {
        let outermost = self.scopes_around(scope).last().map_or(scope, |(it, _)| self.scopes[it as usize].parent);
        self.spend(self.scopes_around(scope).count())?;
        if outermost != self.flow.call.root {
            // It lies in a side, which is all that it ends.
            return self.go_to(None, outermost);
        }
        self.return_with(&inputs.iter().flatten().copied().collect::<Slots>());
        Ok(())
    }

    fn return_with(&mut self, values: &[Reg]) {
        match checked(self.flow.call.way_out.clone()) {
            WayOut::Inlined { results, after } => {
                self.assign_unshared(&results, values);
                self.leave(Exit::jump(after));
            }
            WayOut::Return { share } => {
                let values = if share { self.shared(values) } else { values.into() };
                self.push(Op::Return, &[], &values, Detail::None);
                self.leave(Exit::End);
            }
        }
    }

    /// Gives the index of the function's handler. They come before those of the event nodes.
    pub(in crate::graphs) fn compile_apart(&mut self, used: FunctionUse<'a>) -> Result<u16, TooLarge> {
        let entry = self.apart.entry(used.place);
        let index = entry.index();
        entry.or_insert(used);
        u16::try_from(index).map_err(|_| TooLarge("it uses too many functions"))
    }

    /// Lowers the function with this index among those that are not inlined: its event, its node and its code.
    pub(in crate::graphs) fn function_apart(
        &mut self,
        index: usize,
    ) -> Option<Result<(Event, u32, Function), TooLarge>> {
        let used = *self.apart.get_index(index)?.1;
        let (begin, own) =
            (checked(self.beginning(used)), replace(&mut self.nodes, &self.graphs.get(used.place.0).nodes));
        let way_out = Some(WayOut::Return { share: used.symbol.document.public });
        self.begin_with(begin, Activation { way_out, ..self.activation(used) });
        let (origin, arguments) = (self.origin(begin), self.temporaries(&used.symbol.inputs));
        let last = replace(&mut self.flow.block, self.flow.call.prologue);
        self.push(Op::Enter, &arguments, &[], Detail::None);

        self.flow.block = last;
        let declared = self.declared(&used.symbol.outputs);
        self.return_with(&declared);
        self.flow.call.root = Some(self.open_scope(begin, 0, None, last, Region::Function));
        let outcome = self.run_body(used, begin, &arguments);
        (self.nodes, self.flow.call.library) = (own, None);
        Some(outcome.map(|()| (self.signature(used), origin, take(&mut self.flow.function))))
    }

    pub(super) fn call_on(
        &mut self,
        id: NodeId,
        used: FunctionUse<'a>,
        inputs: &[Slots],
        scope: ScopeId,
    ) -> Result<(), TooLarge> {
        let (object, arguments) = checked(inputs.split_last());
        let arguments = self.shared(&arguments.iter().flatten().copied().collect::<Slots>());
        let is_bound = self.graphs.get(used.place.0).bodies[used.place.1].is_bound;
        if !is_bound && self.beginning(used).is_some() && self.afford(used) {
            // The call itself is left for the objects that have not started, and those on which it fails.
            let is_running = self.compute(Op::IsRunning, Kind::Int, object, Detail::Index(used.place.0 as u16));
            let [here, there] = [(); 2].map(|()| self.flow.function.block());
            self.branch(is_running, here, there, false);
            self.flow.block = here;
            let results = self.inline(id, used, Some(object[0]), &arguments, scope)?;
            self.give(id, &by_field(&used.symbol.outputs, &results));
            self.go_to(self.nodes[id].flows[0].target, scope)?;
            self.flow.block = there;
        }
        let event = self.signature(used);
        let (index, results) = (self.event_operand(event)?, self.temporaries(&used.symbol.outputs));
        let has_ended = self.flow.function.register(Kind::Int, Role::Temporary);
        let (outputs, inputs) = ([&[has_ended], &results[..]].concat(), [&object[..], &arguments].concat());
        self.push(Op::CallOn, &outputs, &inputs, Detail::Wait { scope, index });
        self.give(id, &by_field(&used.symbol.outputs, &results));
        self.go_by(id, has_ended, scope)
    }
}

fn by_field(fields: &[Field], mut slots: &[Reg]) -> Values {
    fields.iter().map(|field| checked(slots.split_off(..field.ty.width())).into()).collect()
}

/// One for each depth of inlining.
pub(super) type EvaluatedWithin = [(usize, super::Evaluated); DEEPEST];
