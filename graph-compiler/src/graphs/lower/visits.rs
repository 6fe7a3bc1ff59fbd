//! The flow nodes that give one item after another: `for_each`, and those with an input that is asked for each item.

use smallvec::smallvec;
use spindle_formats::Type;
use spindle_vm::Op;

use super::loops::Round;
use super::{Lowerer, ScopeId, Slots};
use crate::graphs::check::{Meaning, NodeId};
use crate::graphs::ir::{Exit, Reg, TooLarge};
use crate::graphs::language::{CollectionWord, Construct, DataWord, Visit};

impl Lowerer<'_> {
    /// Runs a flow node about a collection or a record, which evaluates its inputs itself. Says whether it is one.
    pub(super) fn run_data_node(&mut self, id: NodeId, scope: ScopeId) -> Result<bool, TooLarge> {
        match self.nodes[id].meaning {
            Meaning::Plain(Construct::Collection(CollectionWord::Change(change))) => self.change(id, change)?,
            Meaning::Data(DataWord::SetFields, subject) => self.set_fields(id, subject)?,
            Meaning::Plain(Construct::Collection(CollectionWord::Visit(visit))) => {
                self.moment += 1;
                let list = self.inputs_of(id, 0..1)?[0][0];
                self.probe_node(id);
                match visit {
                    Visit::ForEach => {
                        self.for_each(id, scope, list);
                        return Ok(true);
                    }
                    Visit::Pick => self.pick(id, list)?,
                    Visit::Find => return self.find(id, scope, list).map(|()| true),
                    Visit::Filter | Visit::Transform => {
                        let result =
                            if visit == Visit::Filter { self.filtered(id, list) } else { self.transformed(id, list) };
                        self.give(id, &[smallvec![result?]]);
                    }
                }
            }
            _ => return Ok(false),
        }
        let next = self.enter(self.nodes[id].flows[0].target, scope);
        self.leave(Exit::jump(next));
        Ok(true)
    }

    /// Has the node's last outputs hold the item at an index, or its key and its value, and then the index.
    fn give_item(&mut self, id: NodeId, list: Reg, index: Reg) {
        let parts = self.input_type(id, 0).item_parts();
        let (mut output, mut first) = (self.nodes[id].outputs.len() - parts.len() - 1, 0);
        for part in parts {
            let (value, targets) = (self.item_part(list, index, first, part), self.given_by(id, output));
            self.assign(&targets, &value);
            (output, first) = (output + 1, first + value.len());
        }
        let target = self.given_by(id, output);
        self.assign(&target, &[index]);
        self.probe_given(id);
    }

    /// Runs `body` for each item, with what the node's second input is while the node gives that item.
    fn ask_each(&mut self, id: NodeId, list: Reg, body: impl FnOnce(&mut Self, Round, Slots)) -> Result<(), TooLarge> {
        self.count_items(list, |this, round| {
            this.give_item(id, list, round.index);
            this.moment += 1;
            let answer = this.inputs_of(id, 1..2)?.remove(0);
            body(this, round, answer);
            Ok(())
        })
    }

    /// A new list of what the node's second input is for each item. With neither a wire nor a value, it is the item.
    pub(super) fn transformed(&mut self, id: NodeId, list: Reg) -> Result<Reg, TooLarge> {
        let (node, ty) = (&self.nodes[id], Type::list(self.input_type(id, 1).clone()));
        let name = node.inputs[1].name;
        if !node.document.from.contains_key(name) && !node.document.with.contains_key(name) {
            return Ok(list);
        }
        let result = self.new_list(&ty);
        self.ask_each(id, list, |this, _, value| this.append(result, &value))?;
        Ok(result)
    }

    fn filtered(&mut self, id: NodeId, list: Reg) -> Result<Reg, TooLarge> {
        let (result, item) = (self.new_list(self.input_type(id, 0)), self.given_by(id, 1));
        self.ask_each(id, list, |this, _, holds| this.when(holds[0], |this| this.append(result, &item)))?;
        Ok(result)
    }

    fn find(&mut self, id: NodeId, scope: ScopeId, list: Reg) -> Result<(), TooLarge> {
        let [found, missing] = [0, 1].map(|flow| self.enter(self.nodes[id].flows[flow].target, scope));
        self.ask_each(id, list, |this, _, holds| this.when(holds[0], |this| this.escape(found)))?;
        let nothing = [self.blank(self.output_type(id, 0)), smallvec![self.flow.function.int(-1)]];
        self.give(id, &nothing);
        self.leave(Exit::jump(missing));
        Ok(())
    }

    /// Keeping the list in a register of the flow marks it, so whatever the body changes is a copy.
    fn for_each(&mut self, id: NodeId, scope: ScopeId, list: Reg) {
        let items = self.named(Some(id), "items", self.input_type(id, 0), None)[0];
        let [next, end] = ["next", "end"].map(|name| self.named(Some(id), name, &Type::Int, None)[0]);
        let (zero, length) = (self.flow.function.int(0), self.length(list));
        self.assign(&[items, next, end], &[list, zero, length]);
        let [round, again] = [(); 2].map(|()| self.flow.function.block());
        let (body, done) = (self.enter_scope(id, 0, scope, again), self.enter(self.nodes[id].flows[1].target, scope));
        let test = Exit::Branch { test: Op::LessInt, operands: [next, end], yes: round, no: done, round: true };
        self.leave(test);

        self.flow.block = round;
        self.give_item(id, items, next);
        self.leave(Exit::jump(body));

        self.flow.block = again;
        let sum = self.plus(next, 1);
        self.assign(&[next], &[sum]);
        self.leave(test);
    }
}
