//! Copying values into the heap of another program, whose constants and layouts are numbered differently.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Heap;
use crate::{Kind, LayoutId, Linked, Slot};

pub(crate) struct Carrier<'a> {
    old: &'a Heap,
    pub new: Heap,
    /// What has been copied, by its new kind and its old handle, so that what was shared stays so.
    copies: BTreeMap<(Kind, Slot), Slot>,
    alike: BTreeMap<[LayoutId; 2], bool>,
}

impl<'a> Carrier<'a> {
    pub(crate) fn new(old: &'a Heap, program: &Arc<Linked>) -> Self {
        Self { old, new: Heap::new(program), copies: BTreeMap::new(), alike: BTreeMap::new() }
    }

    /// Whether a slot of a kind of the old program can be one of a kind of the new.
    pub(crate) fn fits(&mut self, old: Kind, new: Kind) -> bool {
        let (Kind::List(old), Kind::List(new)) = (old, new) else { return old == new };
        if let Some(&known) = self.alike.get(&[old, new]) {
            return known;
        }
        let program = self.new.program.clone();
        let (before, now) = (self.old.program.layout(old), program.layout(new));
        let fits = before.key == now.key && self.all_fit(&before.slots, &now.slots);
        *self.alike.entry([old, new]).or_insert(fits)
    }

    pub(crate) fn all_fit(&mut self, old: &[Kind], new: &[Kind]) -> bool {
        old.len() == new.len() && old.iter().zip(new).all(|(&old, &new)| self.fits(old, new))
    }

    /// `kind` is the new one, which the slot must fit.
    pub(crate) fn carry(&mut self, kind: Kind, slot: Slot) -> Slot {
        if !kind.is_handle() || slot == 0 {
            return slot;
        }
        if let Some(&copy) = self.copies.get(&(kind, slot)) {
            return copy;
        }
        let copy = if let Kind::List(layout) = kind {
            let program = self.new.program.clone();
            let items = self.old.slots(slot).iter().zip(program.layout(layout).slots.iter().cycle());
            let items: Vec<_> = items.map(|(&slot, &kind)| self.carry(kind, slot)).collect();
            self.new.new_list(layout, &items).expect("it is no longer than it was")
        } else {
            self.new.copy(self.old.text(slot))
        };
        *self.copies.entry((kind, slot)).or_insert(copy)
    }
}
