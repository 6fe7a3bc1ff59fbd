//! Value numbering: computing nothing twice, and nothing that is known already.
//!
//! Each value gets a number, and each register and stored place is known by the number that it holds. That folds
//! constants, shares subexpressions, passes a stored value on to the next load, drops a store that changes nothing,
//! and moves comparisons into branches. Knowledge follows the code into blocks that have only one way in, and ends
//! where ways join and where the flow waits or calls.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};
use spindle_vm::{Kind, Literal, Op};

use crate::graphs::ir::{BlockId, Detail, Exit, Function, Inst, Reg};

/// For how many there is still room once ways have joined. Clearing a table takes as long as it is large.
const KEPT_EXPRESSIONS: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Number(u32);

/// A stretch of code over which one kind of knowledge holds. None is ever used twice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Era(u32);

#[derive(Clone, Copy, Default)]
struct Eras {
    /// For registers.
    flow: Era,
    /// For the behavior's own variables and fields, and shared variables.
    places: Era,
    /// For whatever is read through a reference or from the host, which any store may change.
    world: Era,
}

/// Something that holds a value.
#[derive(Clone, Copy)]
enum Cell {
    Register(Reg),
    /// By the instruction that loads it.
    Place(Op, u16),
}

#[derive(PartialEq, Eq, Hash)]
struct Expression {
    op: Op,
    inputs: SmallVec<[Number; 4]>,
    detail: Detail,
    /// For what is not arithmetic: when it was read, and by which node, since each node warns for itself.
    read: Option<(Era, u32)>,
}

struct Value {
    /// A register that held it, and may still.
    holder: Reg,
    comparison: Option<(Op, [Number; 2])>,
}

struct Numbering<'a> {
    function: &'a mut Function,
    values: Vec<Value>,
    /// By register. A constant holds its number in every era.
    registers: Vec<Option<(Era, Number)>>,
    places: FxHashMap<(Op, u16), Option<(Era, Number)>>,
    /// What cells held before, to go back to when another arm of a branch begins.
    history: Vec<(Cell, Option<(Era, Number)>)>,
    /// The number of the first output. Those of the others follow.
    expressions: FxHashMap<Expression, Number>,
    eras: Eras,
    last_era: u32,
}

pub(super) fn number_values(function: &mut Function) {
    let ways_in = function.ways_in();
    let size = function.registers.len();
    let mut numbering = Numbering {
        function,
        values: Vec::with_capacity(size),
        registers: vec![None; size],
        places: FxHashMap::default(),
        history: Vec::with_capacity(size),
        expressions: FxHashMap::default(),
        eras: Eras::default(),
        last_era: 0,
    };
    let mut pending = Vec::new();
    for root in (0..ways_in.len()).filter(|&block| block == 0 || ways_in[block] > 1) {
        numbering.forget_all();
        numbering.history.clear();
        numbering.expressions.clear();
        numbering.expressions.shrink_to(KEPT_EXPRESSIONS);
        pending.push((root, 0, numbering.eras));
        while let Some((block, history, eras)) = pending.pop() {
            numbering.go_back(history, eras);
            numbering.block(block);
            let next = numbering.function.blocks[block].exit.targets().filter(|&next| ways_in[next] == 1);
            pending.extend(next.map(|next| (next, numbering.history.len(), numbering.eras)));
        }
    }
}

impl Numbering<'_> {
    fn new_era(&mut self) -> Era {
        self.last_era += 1;
        Era(self.last_era)
    }

    fn forget_all(&mut self) {
        let era = self.new_era();
        self.eras = Eras { flow: era, places: era, world: era };
    }

    fn go_back(&mut self, history: usize, eras: Eras) {
        while self.history.len() > history
            && let Some((cell, before)) = self.history.pop()
        {
            *self.content(cell) = before;
        }
        self.eras = eras;
    }

    fn era_of(&self, cell: Cell) -> Era {
        if matches!(cell, Cell::Register(_)) { self.eras.flow } else { self.eras.places }
    }

    fn held_by(&self, cell: Cell) -> Option<Number> {
        let content = match cell {
            Cell::Register(register) => self.registers.get(register.index()),
            Cell::Place(load, index) => self.places.get(&(load, index)),
        };
        content?.filter(|&(era, _)| era == self.era_of(cell)).map(|(_, number)| number)
    }

    fn content(&mut self, cell: Cell) -> &mut Option<(Era, Number)> {
        match cell {
            Cell::Register(register) => {
                // Folding adds constants.
                self.registers.resize(self.function.registers.len(), None);
                &mut self.registers[register.index()]
            }
            Cell::Place(load, index) => self.places.entry((load, index)).or_default(),
        }
    }

    fn put(&mut self, cell: Cell, number: Number) {
        let era = self.era_of(cell);
        let before = self.content(cell).replace((era, number));
        self.history.push((cell, before));
    }

    fn new_value(&mut self, holder: Reg) -> Number {
        self.values.push(Value { holder, comparison: None });
        Number(self.values.len() as u32 - 1)
    }

    fn number(&mut self, register: Reg) -> Number {
        let constant = self.function.bits(register).is_some();
        let cell = Cell::Register(register);
        let known = if constant { self.content(cell).map(|(_, number)| number) } else { self.held_by(cell) };
        known.unwrap_or_else(|| {
            let number = self.new_value(register);
            if constant {
                *self.content(cell) = Some((Era::default(), number));
            } else {
                self.put(cell, number);
            }
            number
        })
    }

    /// A register that holds the value now.
    fn holder(&self, number: Number) -> Option<Reg> {
        let holder = self.values[number.0 as usize].holder;
        (self.function.bits(holder).is_some() || self.held_by(Cell::Register(holder)) == Some(number)).then_some(holder)
    }

    fn best(&mut self, register: Reg) -> Reg {
        let number = self.number(register);
        self.holder(number).unwrap_or(register)
    }

    /// A named register takes over from a temporary, which can then often be done without.
    fn define(&mut self, register: Reg, number: Number) {
        let takes_over = |it: Reg| self.function.is_temporary(it) && !self.function.is_temporary(register);
        if self.holder(number).is_none_or(takes_over) {
            self.values[number.0 as usize].holder = register;
        }
        self.put(Cell::Register(register), number);
    }

    fn block(&mut self, block: BlockId) {
        let old = std::mem::take(&mut self.function.blocks[block].code);
        let mut code = Vec::with_capacity(old.len());
        for mut inst in old {
            if inst.detail != Detail::Keep {
                inst.inputs.iter_mut().for_each(|input| *input = self.best(*input));
            }
            if inst.is_mark() {
                code.push(inst);
                continue;
            }
            self.simplify(&mut inst);
            self.instruction(inst, &mut code);
        }
        let exit = self.exit(self.function.blocks[block].exit);
        let block = &mut self.function.blocks[block];
        (block.code, block.exit) = (code, exit);
    }

    /// Folds constants, and puts a cheaper instruction for a dear one.
    fn simplify(&mut self, inst: &mut Inst) {
        if inst.detail != Detail::None {
            return;
        }
        let bits = |index: usize| inst.inputs.get(index).map_or(Some(0), |&input| self.function.bits(input));
        let (a, b, c) = (bits(0), bits(1), bits(2));
        if let (Some(a), Some(b), Some(c)) = (a, b, c)
            && let Some(bits) = inst.op.evaluate([a, b, c])
        {
            let kind = self.function.kind(inst.outputs[0]);
            // A pack must come out the same on every processor, whose NaNs differ.
            let bits = if kind == Kind::Float && f64::from_bits(bits).is_nan() { f64::NAN.to_bits() } else { bits };
            (inst.op, inst.inputs) = (Op::Move, smallvec![self.function.constant(Literal { kind, bits })]);
            return;
        }
        let is_power_of_two = |bits: u64| bits.is_power_of_two() && bits as i64 > 0;
        match (inst.op, a, b) {
            (Op::Select, Some(condition), _) => {
                (inst.op, inst.inputs) = (Op::Move, smallvec![inst.inputs[if condition != 0 { 1 } else { 2 }]]);
            }
            (Op::ModuloInt, _, Some(divisor)) if is_power_of_two(divisor) => {
                (inst.op, inst.inputs[1]) = (Op::And, self.function.int(divisor as i64 - 1));
            }
            (Op::FloorDivideInt, _, Some(divisor)) if is_power_of_two(divisor) => {
                (inst.op, inst.inputs[1]) = (Op::ShiftRight, self.function.int(divisor.trailing_zeros().into()));
            }
            (Op::Equal, ..) => {
                let (test, operands) = self.plainest_test(Op::Equal, [inst.inputs[0], inst.inputs[1]]);
                (inst.op, inst.inputs) = (test, operands[..].into());
            }
            _ => {}
        }
    }

    fn instruction(&mut self, inst: Inst, code: &mut Vec<Inst>) {
        let inputs: SmallVec<_> = inst.inputs.iter().map(|&input| self.number(input)).collect();
        let first = match (inst.op, &inst.detail) {
            (Op::Move, _) if self.held_by(Cell::Register(inst.outputs[0])) == Some(inputs[0]) => return,
            (Op::Move, _) => {
                self.define(inst.outputs[0], inputs[0]);
                return code.push(inst);
            }
            (Op::StoreVariable | Op::StoreShared | Op::StoreField, &Detail::Index(index)) => {
                let place = Cell::Place(load_of(inst.op), index);
                if self.held_by(place) != Some(inputs[0]) {
                    // A shared variable is loaded anew, or a block could not put off `score += 1; score += 2`.
                    let held = if inst.op == Op::StoreShared { self.new_value(inst.inputs[0]) } else { inputs[0] };
                    self.put(place, held);
                    self.eras.world = self.new_era();
                    code.push(inst);
                }
                return;
            }
            (_, Detail::Wait { .. }) => {
                self.forget_all();
                return code.push(inst);
            }
            (Op::LoadVariable | Op::LoadShared | Op::LoadField, &Detail::Index(index)) => {
                let place = Cell::Place(inst.op, index);
                let number = self.held_by(place).unwrap_or_else(|| self.new_values(&inst));
                self.put(place, number);
                number
            }
            _ if inst.has_effect() => {
                (self.eras.places, self.eras.world) = (self.new_era(), self.new_era());
                self.new_values(&inst)
            }
            _ => self.expression(&inst, inputs),
        };

        let numbers = (first.0..).map(Number).take(inst.outputs.len());
        let known: Option<SmallVec<[Reg; 2]>> = numbers.clone().map(|number| self.holder(number)).collect();
        inst.outputs.iter().zip(numbers).for_each(|(&output, number)| self.define(output, number));
        match known.filter(|_| !inst.has_effect()) {
            Some(known) => {
                let copy = |(&output, holder)| Inst::new(Op::Move, &[output], &[holder], Detail::None, inst.node);
                code.extend(inst.outputs.iter().zip(known).map(copy));
            }
            None => code.push(inst),
        }
    }

    /// Numbers an instruction's outputs, and gives the first.
    fn new_values(&mut self, inst: &Inst) -> Number {
        let first = Number(self.values.len() as u32);
        self.values.extend(inst.outputs.iter().map(|&holder| Value { holder, comparison: None }));
        first
    }

    fn expression(&mut self, inst: &Inst, inputs: SmallVec<[Number; 4]>) -> Number {
        let timeless = inst.is_arithmetic() || matches!(inst.op, Op::LoadSelf | Op::EqualText);
        let read = (!timeless).then_some((self.eras.world, inst.node));
        let expression = Expression { op: inst.op, inputs, detail: inst.detail.clone(), read };
        if let Some(&number) = self.expressions.get(&expression) {
            return number;
        }
        let number = self.new_values(inst);
        if let (Some(_), &[a, b]) = (inst.op.branches(), &expression.inputs[..]) {
            self.values[number.0 as usize].comparison = Some((inst.op, [a, b]));
        }
        self.expressions.insert(expression, number);
        number
    }

    /// Turns a test of whether a comparison gave 0 into that comparison, or its opposite.
    fn plainest_test(&mut self, test: Op, operands: [Reg; 2]) -> (Op, [Reg; 2]) {
        let flag = match operands.map(|operand| self.function.bits(operand)) {
            [None, Some(0)] => operands[0],
            [Some(0), None] => operands[1],
            _ => return (test, operands),
        };
        let flag = self.number(flag);
        let Some((inner, [a, b])) = self.values[flag.0 as usize].comparison else { return (test, operands) };
        match (test, self.holder(a).zip(self.holder(b)), inner.opposite()) {
            (Op::NotEqual, Some((a, b)), _) => (inner, [a, b]),
            (Op::Equal, Some((a, b)), Some((opposite, swapped))) => (opposite, if swapped { [b, a] } else { [a, b] }),
            _ => (test, operands),
        }
    }

    fn exit(&mut self, exit: Exit) -> Exit {
        let Exit::Branch { test, operands, yes, no, round } = exit else { return exit };
        let operands = operands.map(|operand| self.best(operand));
        let (test, operands) = self.plainest_test(test, operands);
        match operands.map(|operand| self.function.bits(operand)) {
            [Some(a), Some(b)] if test.evaluate([a, b, 0]) == Some(0) => Exit::jump(no),
            [Some(_), Some(_)] => Exit::Jump { to: yes, round },
            _ => Exit::Branch { test, operands, yes, no, round },
        }
    }
}

fn load_of(store: Op) -> Op {
    match store {
        Op::StoreVariable => Op::LoadVariable,
        Op::StoreShared => Op::LoadShared,
        _ => Op::LoadField,
    }
}
