//! The instructions that a block can run too.

use std::ops::ControlFlow::{Break, Continue};

use super::{Scalar, Setting, Step, Stop, gather, verified};
use crate::bytecode::{Arithmetic, Comparison, Interpreter, Operands, OperandsExt, SideEffect};
use crate::machine::Window;
use crate::{Kind, MAX_CALL_SLOTS, Slot};

impl Interpreter for Scalar<'_, '_> {
    type Step = Step;

    #[inline(always)]
    fn arithmetic<A: Arithmetic>(&mut self, operands: &Operands) -> Step {
        let inputs = [self.read(operands, 1), self.read(operands, 2), self.read(operands, 3)];
        self.give(operands, A::scalar(inputs))
    }

    #[inline(always)]
    fn compare<C: Comparison>(&mut self, operands: &Operands) -> Step {
        self.give(operands, C::scalar(self.read(operands, 1), self.read(operands, 2)).into())
    }

    #[inline(always)]
    fn jump_if<C: Comparison>(&mut self, operands: &Operands) -> Step {
        if C::scalar(self.read(operands, 0), self.read(operands, 1)) {
            // Keeps this a branch. As a conditional move, the next dispatch would have to wait for the comparison.
            std::hint::cold_path();
            return self.go_to(operands.wide());
        }
        Continue(())
    }

    #[inline(always)]
    fn repeat_if<C: Comparison>(&mut self, operands: &Operands) -> Step {
        let holds = C::scalar(self.read(operands, 0), self.read(operands, 1));
        if holds { self.repeat(operands) } else { Continue(()) }
    }

    #[inline(always)]
    fn side_effect<E: SideEffect>(&mut self, operands: &Operands) -> Step {
        E::run_alone(self, operands)
    }

    #[inline(always)]
    fn jump(&mut self, operands: &Operands) -> Step {
        self.go_to(operands.wide())
    }

    #[inline(always)]
    fn repeat(&mut self, operands: &Operands) -> Step {
        let Some(fuel) = self.context.fuel.checked_sub(1) else { return Break(Stop::OutOfFuel) };
        self.context.fuel = fuel;
        self.jump(operands)
    }

    #[inline(always)]
    fn end(&mut self, _: &Operands) -> Step {
        let context = &mut *self.context;
        if context.row >= context.last_in_a_row {
            std::hint::cold_path();
            return Break(Stop::Done);
        }
        context.row += 1;
        (context.fuel, self.ahead, self.has_jumped) = (context.budget, context.start, true);
        Continue(())
    }

    #[inline(always)]
    fn load_argument(&mut self, operands: &Operands) -> Step {
        if self.context.setting.letters.is_some() {
            return self.give(operands, self.context.mail.argument(operands.at(1)));
        }
        self.give(operands, self.context.setting.arguments.get(self.context.clock(), operands.at(1)))
    }

    #[inline(always)]
    fn load_clock(&mut self, operands: &Operands) -> Step {
        self.give(operands, self.context.now[self.context.clock() as usize].to_bits())
    }

    #[inline(always)]
    fn load_self(&mut self, operands: &Operands) -> Step {
        self.give(operands, self.context.owners.keys()[self.context.owner_of_row[self.context.row] as usize].to_slot())
    }

    #[inline(always)]
    fn load_variable(&mut self, operands: &Operands) -> Step {
        let slot = *self.variable(operands)?;
        self.give(operands, slot)
    }

    #[inline(always)]
    fn store_variable(&mut self, operands: &Operands) -> Step {
        *self.variable(operands)? = self.read(operands, 0);
        Continue(())
    }

    #[inline(always)]
    fn add_to_variable(&mut self, operands: &Operands) -> Step {
        let amount = self.read(operands, 0);
        let variable = self.variable(operands)?;
        *variable = variable.wrapping_add(amount);
        Continue(())
    }

    #[inline(always)]
    fn load_shared(&mut self, operands: &Operands) -> Step {
        self.give(operands, *verified(self.context.shared.get(operands.at(1)))?)
    }

    #[inline(always)]
    fn load_field(&mut self, operands: &Operands) -> Step {
        let slot = *self.field(operands)?;
        self.give(operands, slot)
    }

    #[inline(always)]
    fn store_field(&mut self, operands: &Operands) -> Step {
        *self.field(operands)? = self.read(operands, 0);
        let owner = self.owner()?;
        self.context.owners.writes.note(owner, owner);
        Continue(())
    }

    #[inline(always)]
    fn load_variable_of(&mut self, operands: &Operands) -> Step {
        let (owner, column) = (self.object(operands), operands.at(3));
        let Some(table) = self.context.other_table(operands.at(2)) else { return self.load_variable_of_peer(operands) };
        let slot = table.row_of(owner).map(|row| table.variables.peek(column, row));
        self.give_or(operands, slot, Stop::NoInstance)
    }

    #[inline(always)]
    fn load_field_of(&mut self, operands: &Operands) -> Step {
        let owners = &*self.context.owners;
        let slot = owners.index(self.object(operands)).map(|index| owners.fields.peek(operands.at(2), index));
        self.give_or(operands, slot, Stop::NoObject)
    }

    #[inline(always)]
    fn is_running(&mut self, operands: &Operands) -> Step {
        let owner = self.object(operands);
        let is_running = match self.context.other_table(operands.at(2)) {
            Some(table) => table.row_of(owner).is_some_and(|row| table.awake.has_clock(row)),
            None => self.context.row_of(owner).is_some_and(|row| self.context.awake.has_clock(row)),
        };
        self.give(operands, is_running.into())
    }

    #[inline(always)]
    fn equal_text(&mut self, operands: &Operands) -> Step {
        self.equal(operands, Kind::Text)
    }

    #[inline(always)]
    fn call(&mut self, operands: &Operands) -> Step {
        if calculate(self.context.setting, operands, self.registers) { Continue(()) } else { Break(Stop::Call) }
    }

    #[inline(always)]
    fn length(&mut self, operands: &Operands) -> Step {
        self.give(operands, self.context.heap.length(self.read(operands, 1)) as Slot)
    }

    #[inline(always)]
    fn get_item(&mut self, operands: &Operands) -> Step {
        let slot = self.context.heap.item(self.read(operands, 1), self.read(operands, 2), operands.at(3));
        self.give_or(operands, slot, Stop::NoItem)
    }

    #[inline(always)]
    fn find_key(&mut self, operands: &Operands) -> Step {
        let (map, key) = (self.read(operands, 1), self.context.setting.graph.listed(operands.wide()));
        self.make(operands, move |heap, registers, effort| heap.find_key(map, &gather(registers, key), effort))
    }

    #[inline(always)]
    fn equal_list(&mut self, operands: &Operands) -> Step {
        self.equal(operands, self.context.setting.graph.kind_of(operands[1]).unwrap_or(Kind::Int))
    }

    #[inline(always)]
    fn share(&mut self, operands: &Operands) -> Step {
        let list = self.read(operands, 1);
        self.context.heap.share(list);
        self.give(operands, list)
    }
}

/// Makes a call, if it is to a formula. Out of line, so that the instruction still ends in a jump.
#[inline(never)]
fn calculate(setting: &Setting, operands: &Operands, registers: &mut Window) -> bool {
    let Setting { program, graph, .. } = setting;
    let Some(formula) = &program.formulas[operands.at(0)] else { return false };
    let [inputs, outputs] = graph.call_registers(&program.program().imports[operands.at(0)], operands.wide());
    let mut slots = [0; MAX_CALL_SLOTS];
    slots.iter_mut().zip(inputs).for_each(|(slot, &from)| *slot = registers[usize::from(from)]);
    (formula.for_one)(&mut slots);
    slots.iter().zip(outputs).for_each(|(&slot, &to)| registers[usize::from(to)] = slot);
    true
}
