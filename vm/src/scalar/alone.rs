//! The instructions that no block runs. Those that reach beyond the instance's flow stop the interpreter.

use std::ops::ControlFlow::{Break, Continue};

use super::{Scalar, Step, Stop, verified};
use crate::bytecode::{Alone, Operands, OperandsExt};
use crate::store::{Address, Letter};
use crate::{EventId, Kind, LayoutId, format};

macro_rules! stops {
    ($($method:ident => $stop:ident,)+) => {$(
        #[inline(always)]
        fn $method(&mut self, _: &Operands) -> Step {
            Break(Stop::$stop)
        }
    )+};
}

impl Alone for Scalar<'_, '_> {
    #[inline(always)]
    fn store_shared(&mut self, operands: &Operands) -> Step {
        let slot = self.read(operands, 0);
        *verified(self.context.shared.get_mut(operands.at(1)))? = slot;
        Continue(())
    }

    #[inline(always)]
    fn store_variable_of(&mut self, operands: &Operands) -> Step {
        let (slot, owner, column) = (self.read(operands, 0), self.object(operands), operands.at(3));
        if let Some(table) = self.context.other_table(operands.at(2)) {
            let Some(row) = table.row_of(owner) else { return Break(Stop::NoInstance) };
            table.variables.set(column, row, slot);
        } else {
            let Some(row) = self.context.row_of(owner) else { return Break(Stop::NoInstance) };
            self.context.variables[column * self.context.stride + row] = slot;
            let (first, last) = self.context.reached.unwrap_or((row, row));
            self.context.reached = Some((first.min(row), last.max(row)));
        }
        Continue(())
    }

    #[inline(always)]
    fn store_field_of(&mut self, operands: &Operands) -> Step {
        let Some(index) = self.context.owners.index(self.object(operands)) else { return Break(Stop::NoObject) };
        self.context.owners.set(operands[2], index, self.registers[operands.at(0)]);
        Continue(())
    }

    #[inline(always)]
    fn format(&mut self, operands: &Operands) -> Step {
        let pieces = self.context.setting.graph.pieces(operands.at(1), operands.wide());
        if format::names_objects(pieces) {
            return Break(Stop::Format);
        }
        self.make(operands, move |heap, registers, effort| {
            let mut text = heap.buffer();
            format::write(&mut text, pieces, registers, |_, slot, text| text.push_str(heap.text(slot)))?;
            effort.spend(text.len()).map(|()| heap.insert(text))
        })
    }

    #[inline(always)]
    fn join(&mut self, operands: &Operands) -> Step {
        let (texts, separator) = (self.read(operands, 1), self.read(operands, 2));
        self.make(operands, move |heap, _, effort| heap.join(texts, separator, effort))
    }

    #[inline(always)]
    fn own(&mut self, operands: &Operands) -> Step {
        let list = self.read(operands, 1);
        if self.context.heap.is_own(list) {
            return self.give(operands, list);
        }
        std::hint::cold_path();
        let kind = self.context.setting.graph.registers[operands.at(0)];
        let layout = if let Kind::List(layout) = kind { layout } else { LayoutId::default() };
        self.make(operands, move |heap, _, effort| heap.duplicate(list, layout, effort))
    }

    #[inline(always)]
    fn set_item(&mut self, operands: &Operands) -> Step {
        let [slot, list, index] = [0, 1, 2].map(|operand| self.read(operands, operand));
        let Some(item) = self.context.heap.item_mut(list, index, operands.at(3)) else { return Break(Stop::NoItem) };
        *item = slot;
        Continue(())
    }

    #[inline(always)]
    fn append(&mut self, operands: &Operands) -> Step {
        let (slot, list) = (self.read(operands, 0), self.read(operands, 1));
        if self.context.heap.push(list, slot) {
            return Continue(());
        }
        self.work(move |heap, _, _| {
            heap.grow(list, 1).map(|item| item.iter_mut().take(1).for_each(|first| *first = slot))
        })
    }

    #[inline(always)]
    fn insert(&mut self, operands: &Operands) -> Step {
        let [list, index, count] = [0, 1, 2].map(|operand| self.read(operands, operand));
        self.work(move |heap, _, effort| heap.insert_items(list, index, count.cast_signed(), effort))
    }

    #[inline(always)]
    fn remove(&mut self, operands: &Operands) -> Step {
        let [list, index, count] = [0, 1, 2].map(|operand| self.read(operands, operand));
        self.work(move |heap, _, effort| heap.remove_items(list, index, count.cast_signed(), effort))
    }

    #[inline(always)]
    fn extend(&mut self, operands: &Operands) -> Step {
        let [list, source, start, end] = [0, 1, 2, 3].map(|operand| self.read(operands, operand));
        self.work(move |heap, _, effort| heap.extend(list, source, start.cast_signed()..end.cast_signed(), effort))
    }

    #[inline(always)]
    fn add_key(&mut self, operands: &Operands) -> Step {
        let (map, key) = (self.read(operands, 1), self.context.setting.graph.listed(operands.wide()));
        self.make(operands, move |heap, registers, effort| heap.add_key(map, &super::gather(registers, key), effort))
    }

    #[inline(always)]
    fn sort(&mut self, operands: &Operands) -> Step {
        let [list, keys, descending] = [0, 1, 2].map(|operand| self.read(operands, operand));
        self.work(move |heap, _, effort| heap.sort(list, keys, descending != 0, effort))
    }

    #[inline(always)]
    fn enter(&mut self, _: &Operands) -> Step {
        Continue(())
    }

    #[inline(always)]
    fn call_function(&mut self, operands: &Operands) -> Step {
        self.push_call(operands.wide())
    }

    #[inline(always)]
    fn give_back(&mut self, operands: &Operands) -> Step {
        self.pop_call(self.context.setting.graph.listed(operands.wide()))
    }

    #[inline(always)]
    fn wait_for(&mut self, operands: &Operands) -> Step {
        if self.read(operands, 0) == 0 { Continue(()) } else { Break(Stop::Suspend) }
    }

    #[inline(always)]
    fn send_to(&mut self, operands: &Operands) -> Step {
        let to = crate::OwnerKey::from_slot(self.read(operands, 0));
        if self.context.owners.index(to).is_none() {
            return Break(Stop::NoObject);
        }
        let (letter, setting) =
            (Letter { event: EventId(operands[1].into()), to: Address::Object(to) }, self.context.setting);
        let arguments = setting.graph.listed(operands.wide()).iter().map(|&it| self.registers[usize::from(it)]);
        let outcome = self.context.mail.post(letter, arguments, 1, setting.messages);
        self.context.or_stop(outcome)
    }

    stops! {
        call_on => Suspend,
        wait => Suspend,
        listen => Suspend,
        split => Suspend,
        race => Suspend,
        fork => Suspend,
        cancel => Cancel,
        send_to_tag => Broadcast,
        send_to_all => Broadcast,
    }
}
