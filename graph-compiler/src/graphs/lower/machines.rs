//! State machines as tests on their hidden variables, so that a crowd's machines run in blocks like any other code.
//!
//! A local machine gets a flow for each stage in which it moves on, ahead of the graph's nodes for that stage. Each
//! flow of an `on_state` node begins with a test of whether its state is meant.

use rustc_hash::FxHashMap;
use smallvec::smallvec;
use spindle_formats::machines::{Cell, NO_STATE, Progress, Stage, Transition, state_code};
use spindle_formats::{Constant, Type};
use spindle_vm::{Kind, Op, Slot};

use super::values::Values;
use super::{END, Lowerer, Slots, checked};
use crate::graphs::check::{self, CheckedNode, MachineUse, Meaning, NodeId, Whose};
use crate::graphs::ir::{BlockId, Detail, Exit, Function, Reg, TooLarge};
use crate::graphs::language::MachineWord;
use crate::graphs::machines::MachineSymbol;

/// A stage, the index of the node or local machine that it is for, and the flow.
pub(in crate::graphs) type MachineFlow = (Stage, u32, Function);

/// A machine as one node reaches it.
#[derive(Clone, Copy)]
struct Reach<'a, 'i> {
    used: MachineUse<'a>,
    node: NodeId,
    inputs: &'i [Slots],
}

impl<'a> Reach<'a, '_> {
    /// For a machine that needs no object.
    fn direct(used: MachineUse<'a>) -> Self {
        Self { used, node: 0, inputs: &[] }
    }

    fn slot(self, cell: Cell) -> u16 {
        cell.slot(self.used.machine.compiled.first)
    }

    /// The state that the node names.
    fn state(self) -> Slot {
        state_code(self.used.machine.states[self.used.part])
    }
}

impl<'a> Lowerer<'a> {
    /// All that the graph does in the machines' phase. Its local machines count as nodes, after the real ones.
    pub(in crate::graphs) fn machine_flows(
        &mut self,
        locals: &[&'a MachineSymbol<'a>],
    ) -> Result<Vec<MachineFlow>, TooLarge> {
        let (nodes, rare) = (self.nodes, &self.graphs.own.rare);
        let with = |word| {
            let of_word = |(id, node): (NodeId, &CheckedNode<'a>)| match node.meaning {
                Meaning::Machine(it, used) if it == word => Some((id, checked(used))),
                _ => None,
            };
            let mut found: Vec<_> = check::among(nodes, rare).filter_map(of_word).collect();
            found.sort_unstable_by_key(|&(id, _)| nodes[id].id);
            found
        };
        let (guards, listeners) = (with(MachineWord::Guard), with(MachineWord::OnState));
        let mut guards_of = FxHashMap::<_, Vec<_>>::default();
        for &(id, used) in guards.iter().filter(|(_, used)| used.whose == Whose::Own) {
            guards_of.entry((used.machine.id, used.part)).or_default().push(id);
        }

        let mut flows = Vec::new();
        for (index, &machine) in locals.iter().enumerate() {
            let origin = nodes.len() + index;
            let reach = Reach::direct(MachineUse { machine, whose: Whose::Own, part: 0 });
            self.begin(origin);
            self.decide(reach, |transition| guards_of.get(&(machine.id, transition)).map_or(&[], Vec::as_slice))?;
            flows.push((Stage::Decide, origin as u32, self.finish()?));
            self.begin(origin);
            self.leave_state(reach);
            flows.push((Stage::Exit, origin as u32, self.finish()?));
            self.begin(origin);
            self.enter_state(reach);
            flows.push((Stage::Enter, origin as u32, self.finish()?));
        }
        for &(id, used) in guards.iter().filter(|(_, used)| used.whose == Whose::Global) {
            self.begin(id);
            self.vote(Reach::direct(used), id)?;
            flows.push((Stage::Decide, id as u32, self.finish()?));
        }
        for (id, used) in listeners {
            for (stage, flow) in [Stage::Enter, Stage::Tick, Stage::Exit].into_iter().zip(&nodes[id].flows) {
                let Some(first) = flow.target else { continue };
                self.begin(id);
                self.listen(Reach::direct(used), stage);
                flows.push((stage, id as u32, self.go_on(id, first)?));
            }
        }
        Ok(flows)
    }

    /// `set_state` and `trigger`.
    pub(super) fn drive_machine(&mut self, node: NodeId, word: MachineWord, used: MachineUse<'a>, inputs: &[Slots]) {
        let reach = Reach { used, node, inputs };
        if word == MachineWord::Trigger {
            self.write_int(reach, used.machine.trigger(used.part), 1);
        } else {
            self.write_int(reach, reach.slot(Cell::Asked), reach.state());
        }
    }

    /// `in_state` and `get_state`.
    pub(super) fn read_machine(
        &mut self,
        node: NodeId,
        word: MachineWord,
        used: MachineUse<'a>,
        inputs: &[Slots],
    ) -> Values {
        let reach = Reach { used, node, inputs };
        let state = self.read(reach, reach.slot(Cell::State), Kind::Int);
        let is = |this: &mut Self, code: Slot| {
            let code = this.code(code);
            this.compute(Op::Equal, Kind::Int, &[state, code], Detail::None)
        };
        if word == MachineWord::InState {
            return smallvec![smallvec![is(self, reach.state())]];
        }
        let mut name = self.flow.function.constant(self.pools.text(""));
        for candidate in &used.machine.states {
            let operands =
                [is(self, state_code(candidate)), self.flow.function.constant(self.pools.text(candidate)), name];
            name = self.compute(Op::Select, Kind::Text, &operands, Detail::None);
        }
        smallvec![smallvec![name], smallvec![self.read(reach, reach.slot(Cell::Seconds), Kind::Float)]]
    }

    /// Counts the seconds, and chooses the next state: the one that was asked for, else by the first open transition.
    fn decide<'g>(&mut self, reach: Reach<'a, '_>, guards: impl Fn(usize) -> &'g [NodeId]) -> Result<(), TooLarge> {
        let (machine, origin) = (&reach.used.machine.compiled, self.flow.node);
        self.require_cell(reach, Cell::Progress, Progress::Settled as Slot, END);
        let delta = self.compute(Op::LoadArgument, Kind::Float, &[], Detail::Index(0));
        let seconds = self.read(reach, reach.slot(Cell::Seconds), Kind::Float);
        let seconds = self.compute(Op::AddFloat, Kind::Float, &[seconds, delta], Detail::None);
        self.write(reach, reach.slot(Cell::Seconds), seconds);

        let [unasked, chosen, decided] = [(); 3].map(|()| self.flow.function.block());
        let [state, asked] = [Cell::State, Cell::Asked].map(|cell| self.read(reach, reach.slot(cell), Kind::Int));
        let none = self.code(NO_STATE);
        self.require(Op::NotEqual, [asked, none], unasked);
        self.write(reach, reach.slot(Cell::Asked), none);
        self.require(Op::NotEqual, [asked, state], unasked);
        self.write(reach, reach.slot(Cell::Next), asked);
        self.jump(chosen, unasked);

        for (index, transition) in machine.transitions.iter().enumerate() {
            self.spend(1)?;
            let [open, closed] = [(); 2].map(|()| self.flow.function.block());
            self.require_open(reach, transition, state, closed);
            for &guard in guards(index) {
                let refused = self.flow.function.block();
                self.ask(guard, open, refused)?;
                self.flow.block = refused;
            }
            self.flow.node = origin;
            self.jump(if guards(index).is_empty() { open } else { closed }, open);
            self.write_int(reach, reach.slot(Cell::Next), transition.to);
            self.jump(chosen, closed);
        }
        self.jump(decided, chosen);
        self.write_int(reach, reach.slot(Cell::Progress), Progress::Chosen as Slot);
        self.jump(decided, decided);
        machine.flags.clone().for_each(|flag| self.write_int(reach, flag, 0));
        Ok(())
    }

    fn leave_state(&mut self, reach: Reach<'a, '_>) {
        self.write_int(reach, reach.slot(Cell::Heard), NO_STATE);
        self.require_cell(reach, Cell::Progress, Progress::Chosen as Slot, END);
        let state = self.read(reach, reach.slot(Cell::State), Kind::Int);
        self.write(reach, reach.slot(Cell::Heard), state);
        self.write_int(reach, reach.slot(Cell::Progress), Progress::Left as Slot);
    }

    fn enter_state(&mut self, reach: Reach<'a, '_>) {
        self.write_int(reach, reach.slot(Cell::Heard), NO_STATE);
        self.require_cell(reach, Cell::Progress, Progress::Left as Slot, END);
        let next = self.read(reach, reach.slot(Cell::Next), Kind::Int);
        let zero = self.constant(&Type::Float, &Constant::Float(0.0))[0];
        for (cell, value) in [(Cell::State, next), (Cell::Heard, next), (Cell::Seconds, zero)] {
            self.write(reach, reach.slot(cell), value);
        }
        self.write_int(reach, reach.slot(Cell::Progress), Progress::Settled as Slot);
    }

    /// A guard of a global machine. Once one behavior has let the transition pass, the rest of a crowd only reads.
    fn vote(&mut self, reach: Reach<'a, '_>, guard: NodeId) -> Result<(), TooLarge> {
        let transition = &reach.used.machine.compiled.transitions[reach.used.part];
        let flag = checked(transition.guard);
        self.require_cell(reach, Cell::Progress, Progress::Settled as Slot, END);
        let operands = [self.read(reach, flag, Kind::Int), self.code(0)];
        self.require(Op::Equal, operands, END);
        let state = self.read(reach, reach.slot(Cell::State), Kind::Int);
        self.require_open(reach, transition, state, END);
        let open = self.flow.function.block();
        self.ask(guard, open, END)?;
        self.flow.block = open;
        self.write_int(reach, flag, 1);
        Ok(())
    }

    /// Ends the flow unless this stage is about the node's state.
    fn listen(&mut self, reach: Reach<'a, '_>, stage: Stage) {
        self.require_cell(reach, if stage == Stage::Tick { Cell::State } else { Cell::Heard }, reach.state(), END);
        if stage == Stage::Tick && reach.used.whose == Whose::Own {
            self.require_cell(reach, Cell::Progress, Progress::Settled as Slot, END);
        }
    }

    /// All that a transition waits for, its guards aside.
    fn require_open(&mut self, reach: Reach<'a, '_>, transition: &Transition, state: Reg, closed: BlockId) {
        let (test, other) = transition.from.map_or((Op::NotEqual, transition.to), |from| (Op::Equal, from));
        let other = self.code(other);
        self.require(test, [state, other], closed);
        if let Some(flag) = transition.trigger {
            let operands = [self.read(reach, flag, Kind::Int), self.code(0)];
            self.require(Op::NotEqual, operands, closed);
        }
        if let Some(least) = transition.seconds {
            let least = self.constant(&Type::Float, &Constant::Float(least))[0];
            let seconds = self.read(reach, reach.slot(Cell::Seconds), Kind::Float);
            self.require(Op::AtMostFloat, [least, seconds], closed);
        }
    }

    fn ask(&mut self, guard: NodeId, yes: BlockId, no: BlockId) -> Result<(), TooLarge> {
        let condition = self.inputs_now(guard)?[0][0];
        self.branch(condition, yes, no, false);
        Ok(())
    }

    fn require_cell(&mut self, reach: Reach<'a, '_>, cell: Cell, value: Slot, otherwise: BlockId) {
        let operands = [self.read(reach, reach.slot(cell), Kind::Int), self.code(value)];
        self.require(Op::Equal, operands, otherwise);
    }

    /// Goes on in a new block, which the flow reaches only if the test holds.
    fn require(&mut self, test: Op, operands: [Reg; 2], otherwise: BlockId) {
        let yes = self.flow.function.block();
        self.leave(Exit::Branch { test, operands, yes, no: otherwise, round: false });
        self.flow.block = yes;
    }

    /// Ends the block with a jump, and goes on to write another.
    fn jump(&mut self, to: BlockId, next: BlockId) {
        self.leave(Exit::jump(to));
        self.flow.block = next;
    }

    /// Ends a flow that leads to no flow node.
    pub(super) fn finish(&mut self) -> Result<Function, TooLarge> {
        self.spend(1)?;
        self.leave(Exit::End);
        Ok(std::mem::take(&mut self.flow.function))
    }

    fn code(&mut self, code: Slot) -> Reg {
        self.flow.function.int(code as i64)
    }

    fn read(&mut self, reach: Reach<'a, '_>, slot: u16, kind: Kind) -> Reg {
        let access = checked(self.variable(reach.node, reach.used.storage(slot), reach.inputs).ok());
        self.load(&access, &[kind])[0]
    }

    fn write(&mut self, reach: Reach<'a, '_>, slot: u16, value: Reg) {
        let access = checked(self.variable(reach.node, reach.used.storage(slot), reach.inputs).ok());
        self.store(&access, &[value]);
    }

    fn write_int(&mut self, reach: Reach<'a, '_>, slot: u16, value: Slot) {
        let value = self.code(value);
        self.write(reach, slot, value);
    }
}
