//! The nodes that choose a way, leave a loop, or split a flow.

use smallvec::smallvec;
use spindle_formats::{Constant, Type};
use spindle_vm::{Kind, Op};

use super::{END, Lowerer, Region, ScopeId, checked};
use crate::graphs::check::{Control, NodeId, case_value};
use crate::graphs::ir::{BlockId, Detail, Exit, Reg, TooLarge};
use crate::graphs::language::ControlWord;

/// Among more cases than this, a number is looked for by halving.
const MOST_IN_A_ROW: usize = 4;

impl<'a> Lowerer<'a> {
    pub(super) fn run_control(&mut self, id: NodeId, control: Control<'a>, scope: ScopeId) -> Result<(), TooLarge> {
        let (node, arrival) = (&self.nodes[id], self.flow.block);
        let inputs = self.inputs_now(id)?;
        match control {
            Control::Word(ControlWord::Break) => return self.leave_loop(scope),
            Control::Word(ControlWord::Switch) => return self.switch(id, inputs[0][0], scope),
            Control::Word(ControlWord::Latch(latch)) => return self.pass_latch(id, latch, &inputs, scope),
            Control::Word(word @ (ControlWord::SideBySide | ControlWord::Race | ControlWord::StartTask)) => {
                return self.split(id, word, scope);
            }
            Control::Word(ControlWord::Random(random)) => return self.random(id, random, &inputs, scope),
            Control::Word(ControlWord::WaitUntil) => {
                let (on, again) = (self.enter(node.flows[0].target, scope), self.flow.function.block());
                self.branch(inputs[0][0], on, again, false);
                self.flow.block = again;
                let at_once = self.float(0.0);
                self.push(Op::Wait, &[], &[at_once], Detail::Wait { scope, index: 0 });
                self.leave(Exit::jump(arrival));
                return Ok(());
            }
            Control::Word(ControlWord::Cancel) => {
                let name = self.task_name(id);
                self.push(Op::Cancel, &[], &[name], Detail::None);
            }
            Control::Entry(latch, entry) => self.set_latch(latch, entry)?,
            Control::AddTo(storage) => {
                let kinds = self.pools.kinds(self.input_type(id, 0));
                let place = self.variable(id, storage, &inputs);
                let old = place.clone().map_or_else(|registers| registers, |access| self.load(&access, &kinds));
                let op = if kinds[0] == Kind::Int { Op::AddInt } else { Op::AddFloat };
                let add = |(&old, &amount)| self.compute(op, kinds[0], &[old, amount], Detail::None);
                let sum: super::Slots = old.iter().zip(&inputs[0]).map(add).collect();
                match place {
                    Ok(access) => self.store(&access, &sum),
                    Err(registers) => self.assign(&registers, &sum),
                }
            }
            Control::Return(_) => return self.leave_function(&inputs, scope),
            Control::Call(used) => {
                let results = self.call_function(id, used, &inputs, scope)?;
                self.give(id, &results);
            }
            Control::CallOn(used) => return self.call_on(id, used, &inputs, scope),
            Control::Send(audience, message) => self.send(audience, message, &inputs)?,
            Control::Listen(message) => self.listen_for(id, message, scope)?,
            Control::Word(_) | Control::Change(_) | Control::Begin(_) => checked(None),
        }
        self.go_to(node.flows.first().and_then(|flow| flow.target), scope)
    }

    /// Ends the block with the way to a node, or with what follows where a wire leads nowhere.
    pub(super) fn go_to(&mut self, target: Option<NodeId>, scope: ScopeId) -> Result<(), TooLarge> {
        let next = self.enter(target, scope);
        self.leave(Exit::jump(next));
        Ok(())
    }

    /// Ends the block with the way to a node's first flow output if the condition holds, and else to its second.
    pub(super) fn go_by(&mut self, id: NodeId, condition: Reg, scope: ScopeId) -> Result<(), TooLarge> {
        let [yes, no] =
            [0, 1].map(|output| self.enter(self.nodes[id].flows.get(output).and_then(|it| it.target), scope));
        self.branch(condition, yes, no, false);
        Ok(())
    }

    pub(super) fn float(&mut self, float: f64) -> Reg {
        self.constant(&Type::Float, &Constant::Float(float))[0]
    }

    fn leave_loop(&mut self, scope: ScopeId) -> Result<(), TooLarge> {
        let is_loop = |&(_, opener): &(u32, NodeId)| self.nodes[opener].is_loop();
        let (steps, found) =
            (self.scopes_around(scope).take_while(|it| !is_loop(it)).count(), self.scopes_around(scope).find(is_loop));
        self.spend(steps)?;
        match found {
            Some((body, opener)) => self.go_to(self.nodes[opener].flows[1].target, self.scopes[body as usize].parent),
            None => self.go_to(None, scope),
        }
    }

    fn switch(&mut self, id: NodeId, value: Reg, scope: ScopeId) -> Result<(), TooLarge> {
        let (node, ty) = (&self.nodes[id], self.input_type(id, 0));
        let (mut cases, mut otherwise) = (Vec::new(), None);
        self.spend(node.flows.len())?;
        for flow in &node.flows {
            match &*flow.name {
                "default" => otherwise = flow.target,
                name if node.document.then.contains_key(name) => {
                    let case = self.constant(ty, &checked(ty.read(&case_value(ty, name)).ok()))[0];
                    cases.push((case, self.enter(flow.target, scope)));
                }
                _ => {}
            }
        }
        let otherwise = self.enter(otherwise, scope);
        self.dispatch(value, cases, otherwise);
        Ok(())
    }

    /// Ends the block with the way to that of the constant which equals `value`.
    fn dispatch(&mut self, value: Reg, mut cases: Vec<(Reg, BlockId)>, otherwise: BlockId) {
        let is_int = self.flow.function.kind(value) == Kind::Int;
        if is_int {
            cases.sort_by_key(|&(case, _)| self.flow.function.bits(case).map(u64::cast_signed));
        }
        let mut pending = vec![(self.flow.block, &cases[..])];
        while let Some((block, cases)) = pending.pop() {
            self.flow.block = block;
            if is_int && cases.len() > MOST_IN_A_ROW {
                let ((low, high), [yes, no]) =
                    (cases.split_at(cases.len() / 2), [(); 2].map(|()| self.flow.function.block()));
                self.leave(Exit::Branch { test: Op::LessInt, operands: [value, high[0].0], yes, no, round: false });
                pending.extend([(yes, low), (no, high)]);
                continue;
            }
            for &(case, block) in cases {
                let (is_it, next) = (self.equal(&[value], &[case]), self.flow.function.block());
                self.branch(is_it, block, next, false);
                self.flow.block = next;
            }
            self.leave(Exit::jump(otherwise));
        }
    }

    fn task_name(&mut self, id: NodeId) -> Reg {
        let name = self.nodes[id].document.settings.get("name").and_then(|name| name.as_text());
        self.flow.function.constant(self.pools.text(name.unwrap_or_default()))
    }

    /// The instruction comes back once in each new flow, with its number, and at last in this one.
    fn split(&mut self, id: NodeId, word: ControlWord, scope: ScopeId) -> Result<(), TooLarge> {
        let node = &self.nodes[id];
        let (last, outputs) = checked(node.flows.split_last());
        let is_wired = |&output: &usize| node.document.then.contains_key(&*outputs[output].name);
        let sides: Vec<_> = (0..outputs.len()).filter(is_wired).collect();
        let index = u16::try_from(sides.len()).map_err(|_| TooLarge("a node has too many sides"))?;
        self.spend(sides.len())?;
        let which = match word {
            ControlWord::StartTask => {
                let name = self.task_name(id);
                self.compute(Op::Fork, Kind::Int, &[name], Detail::Wait { scope, index: 0 })
            }
            ControlWord::Race => self.compute(Op::Race, Kind::Int, &[], Detail::Wait { scope, index }),
            _ => self.compute(Op::Split, Kind::Int, &[], Detail::Wait { scope, index }),
        };
        // A task that has no wire is started all the same.
        let sides = if word == ControlWord::StartTask { vec![0] } else { sides };
        let cases = (0..)
            .zip(&sides)
            .map(|(side, &output)| (self.flow.function.int(side), self.enter_side(id, output)))
            .collect();
        let done = self.flow.function.block();
        self.dispatch(which, cases, done);

        self.flow.block = done;
        if word == ControlWord::Race {
            let mut winner = self.flow.function.int(-1);
            for (side, &output) in (0_i64..).zip(&sides) {
                let [result, number] =
                    [!side, checked(outputs[output].name.parse().ok())].map(|it| self.flow.function.int(it));
                let has_won = self.int_of(Op::Equal, &[which, result]);
                winner = self.int_of(Op::Select, &[has_won, number, winner]);
            }
            self.give(id, &[smallvec![winner]]);
        }
        self.go_to(last.target, scope)
    }

    /// A side goes on nowhere when it ends. So it has one scope, whichever loops and sequences it is started in.
    fn enter_side(&mut self, id: NodeId, output: usize) -> BlockId {
        let scope = self.flow.call.sides.get(&(id, output)).copied().unwrap_or_else(|| {
            let scope = self.open_scope(id, output, self.flow.call.root, END, Region::Side);
            *self.flow.call.sides.entry((id, output)).or_insert(scope)
        });
        self.enter(self.nodes[id].flows[output].target, Some(scope))
    }
}
