//! Sending messages, waiting for them, and watching variables.

use spindle_formats::events::MESSAGE;
use spindle_vm::{Event, Op};

use super::{END, Lowerer, ScopeId, Slots, checked};
use crate::graphs::check::{NodeId, Storage};
use crate::graphs::ir::{Detail, Function, Reg, TooLarge};
use crate::graphs::language::Audience;

impl<'a> Lowerer<'a> {
    /// An event as an instruction names it.
    pub(super) fn event_operand(&mut self, event: Event) -> Result<u16, TooLarge> {
        u16::try_from(self.pools.event(event).0)
            .map_err(|_| TooLarge("the project has too many events, messages and functions"))
    }

    fn message(&mut self, id: &str, arguments: &[Reg]) -> Result<u16, TooLarge> {
        let arguments = arguments.iter().map(|&it| self.flow.function.kind(it)).collect();
        self.event_operand(Event { name: MESSAGE.into(), topic: id.into(), arguments, results: Vec::new() })
    }

    pub(super) fn send(&mut self, audience: Audience, message: &str, inputs: &[Slots]) -> Result<(), TooLarge> {
        let (op, (address, fields)) = match audience {
            Audience::Object => (Op::SendTo, inputs.split_at(1)),
            Audience::Tag => (Op::SendToTag, inputs.split_at(1)),
            Audience::All => (Op::SendToAll, inputs.split_at(0)),
        };
        let sender = self.self_object()[0];
        let arguments = self.shared(&[sender].into_iter().chain(fields.iter().flatten().copied()).collect::<Slots>());
        let event = self.message(message, &arguments)?;
        let inputs: Slots = address.iter().flatten().copied().chain(arguments).collect();
        self.push(op, &[], &inputs, Detail::Index(event));
        Ok(())
    }

    pub(super) fn listen_for(&mut self, id: NodeId, message: &str, scope: ScopeId) -> Result<(), TooLarge> {
        let arguments: Slots = (0..self.nodes[id].outputs.len()).flat_map(|port| self.given_by(id, port)).collect();
        let index = self.message(message, &arguments)?;
        self.push(Op::Listen, &arguments, &[], Detail::Wait { scope, index });
        self.probe_given(id);
        Ok(())
    }

    /// The two flows of an `on_change`: the one that takes the first look, and the one that compares.
    pub(in crate::graphs) fn watch(
        &mut self,
        id: NodeId,
        storage: Storage<'a>,
        first: NodeId,
    ) -> Result<[Function; 2], TooLarge> {
        let ty = checked(self.nodes[id].outputs[0].ty.as_ref());
        self.begin(id);
        let (seen, value) =
            (self.memory_of(id, ty, &ty.default_value().to_constant())?, self.get_variable(id, storage, &[]));
        self.store(&seen, &value);
        let first_look = self.finish()?;

        self.begin(id);
        let kinds = self.pools.kinds(ty);
        let (value, previous) = (self.get_variable(id, storage, &[]), self.load(&seen, &kinds));
        let (is_same, changed) = (self.same(&value, &previous), self.flow.function.block());
        // An equal list or text is taken too, so that the next look has only two handles to compare.
        if kinds.iter().any(|kind| kind.is_handle()) {
            self.store(&seen, &value);
        }
        self.branch(is_same, END, changed, false);
        self.flow.block = changed;
        self.store(&seen, &value);
        self.give(id, &[value, previous]);
        self.probe_beginning(id);
        self.go_to(Some(first), None)?;
        self.run_pending()?;
        Ok([first_look, std::mem::take(&mut self.flow.function)])
    }
}
