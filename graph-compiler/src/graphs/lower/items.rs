//! The items of lists and maps, and the rule that keeps those values.
//!
//! Handles are copied freely, and a list that two places may hold is marked, so that a change copies it first. All
//! that keeps a value beyond its flow node therefore goes through [`Lowerer::shared`]: `assign`, `store`, and the
//! functions here that put something into a list. Only a list that goes back where it came from is left unmarked.

use spindle_formats::Type;
use spindle_vm::{Kind, Literal, Op};

use super::{Lowerer, Slots};
use crate::graphs::ir::{Detail, Reg};

impl Lowerer<'_> {
    /// The same value, with the lists in it marked. Constant ones always are.
    pub(super) fn shared(&mut self, value: &[Reg]) -> Slots {
        let share = |&slot: &Reg| match self.flow.function.kind(slot) {
            kind @ Kind::List(_) if self.flow.function.bits(slot).is_none() => {
                self.compute(Op::Share, kind, &[slot], Detail::None)
            }
            _ => slot,
        };
        value.iter().map(share).collect()
    }

    /// What a failed read gives.
    pub(super) fn blank(&mut self, ty: &Type) -> Slots {
        self.pools.kinds(ty).into_iter().map(|kind| self.flow.function.constant(Literal { kind, bits: 0 })).collect()
    }

    /// A list that may be changed in place: this one, or else a copy.
    pub(super) fn own(&mut self, list: Reg) -> Reg {
        self.compute(Op::Own, self.flow.function.kind(list), &[list], Detail::None)
    }

    /// An empty list that may be changed in place.
    pub(super) fn new_list(&mut self, ty: &Type) -> Reg {
        let empty = self.blank(ty)[0];
        self.own(empty)
    }

    pub(super) fn length(&mut self, list: Reg) -> Reg {
        self.int_of(Op::Length, &[list])
    }

    /// The value of type `ty` that begins at the slot `first` of an item.
    pub(super) fn item_part(&mut self, list: Reg, index: Reg, first: usize, ty: &Type) -> Slots {
        let kinds = self.pools.kinds(ty);
        let get = |(slot, kind)| self.compute(Op::GetItem, kind, &[list, index], Detail::Index(slot as u16));
        (first..).zip(kinds).map(get).collect()
    }

    /// An item of a list of the type `collection`, or a value of such a map.
    pub(super) fn item(&mut self, collection: &Type, list: Reg, index: Reg) -> Slots {
        let (value, key) = super::checked(collection.item_parts().split_last());
        self.item_part(list, index, key.iter().map(Type::width).sum(), value)
    }

    /// Writes the slots of an item from `first` on.
    pub(super) fn set_item(&mut self, list: Reg, index: Reg, first: usize, value: &[Reg]) {
        let value = self.shared(value);
        self.set_item_unshared(list, index, first, &value);
    }

    pub(super) fn set_item_unshared(&mut self, list: Reg, index: Reg, first: usize, value: &[Reg]) {
        for (slot, &value) in (first..).zip(value) {
            self.push(Op::SetItem, &[], &[value, list, index], Detail::Index(slot as u16));
        }
    }

    pub(super) fn append(&mut self, list: Reg, item: &[Reg]) {
        let item = self.shared(item);
        let index = (item.len() > 1).then(|| self.length(list));
        self.push(Op::Append, &[], &[item[0], list], Detail::None);
        if let Some(index) = index {
            self.set_item_unshared(list, index, 1, &item[1..]);
        }
    }

    /// Adds all items of `source`.
    pub(super) fn extend(&mut self, list: Reg, source: Reg) {
        let [start, end] = [0, i64::MAX].map(|end| self.flow.function.int(end));
        self.push(Op::Extend, &[], &[list, source, start, end], Detail::None);
    }

    pub(super) fn swap_items(&mut self, ty: &Type, list: Reg, [a, b]: [Reg; 2]) {
        let [at_a, at_b] = [a, b].map(|index| self.item(ty, list, index));
        self.set_item_unshared(list, a, 0, &at_b);
        self.set_item_unshared(list, b, 0, &at_a);
    }

    /// The index of a map's key, or -1.
    pub(super) fn find_key(&mut self, map: Reg, key: &[Reg]) -> Reg {
        self.int_of(Op::FindKey, &[&[map], key].concat())
    }

    /// Whether a search has given an index.
    pub(super) fn is_found(&mut self, index: Reg) -> Reg {
        let zero = self.flow.function.int(0);
        self.int_of(Op::AtMostInt, &[zero, index])
    }
}
