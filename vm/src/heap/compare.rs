//! Comparing and hashing values by their content.
//!
//! These follow the kinds that the program declares, which nest only so deep, and never the handles alone.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::{Effort, Heap};
use crate::{Kind, LayoutId, OwnerKey, Slot, StateHasher, Trouble};

impl Heap {
    /// Whether two values are equal. NaN is equal to itself here, or it would show whether two lists share a handle.
    #[inline]
    pub(crate) fn same(&self, kind: Kind, a: Slot, b: Slot, effort: &mut Effort) -> Result<bool, Trouble> {
        match kind {
            _ if a == b => Ok(true),
            Kind::Int | Kind::Object => Ok(false),
            Kind::Float => Ok(self.order(kind, a, b).is_eq()),
            Kind::Text => {
                let (a, b) = (self.text(a), self.text(b));
                Ok(a.len() == b.len() && effort.spend(a.len()).map(|()| a == b)?)
            }
            Kind::List(layout) => self.same_lists(layout, self.slots(a), self.slots(b), effort),
        }
    }

    fn same_lists(&self, layout: LayoutId, a: &[Slot], b: &[Slot], effort: &mut Effort) -> Result<bool, Trouble> {
        Ok(a.len() == b.len() && self.same_slots(&self.program.layout(layout).slots, a, b, effort)?)
    }

    /// The kinds repeat, item after item.
    #[inline]
    pub(super) fn same_slots(
        &self,
        kinds: &[Kind],
        a: &[Slot],
        b: &[Slot],
        effort: &mut Effort,
    ) -> Result<bool, Trouble> {
        for ((&a, &b), &kind) in a.iter().zip(b).zip(kinds.iter().cycle()) {
            effort.spend(size_of::<Slot>())?;
            if !self.same(kind, a, b, effort)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Texts go by code point, and NaN comes after all numbers.
    pub(super) fn order(&self, kind: Kind, a: Slot, b: Slot) -> Ordering {
        match kind {
            Kind::Int => a.cast_signed().cmp(&b.cast_signed()),
            Kind::Float => {
                let (a, b) = (f64::from_bits(a), f64::from_bits(b));
                a.partial_cmp(&b).unwrap_or_else(|| a.is_nan().cmp(&b.is_nan()))
            }
            Kind::Text => self.text(a).cmp(self.text(b)),
            Kind::Object | Kind::List(_) => Ordering::Equal,
        }
    }
}

impl Heap {
    /// A hash of what some slots mean, with objects by their keys.
    pub fn digest(&self, slots: impl Iterator<Item = (Kind, Slot)>) -> u64 {
        let (mut digests, mut hasher) = (Digests::new(self, &OwnerKey::to_slot), StateHasher::default());
        slots.for_each(|(kind, slot)| digests.hash(kind, slot, &mut hasher));
        hasher.finish()
    }
}

/// Hashes slots by what they mean. Each list and long text is read once, however many places hold it.
pub(crate) struct Digests<'a> {
    heap: &'a Heap,
    number: &'a dyn Fn(OwnerKey) -> u64,
    known: BTreeMap<(Kind, Slot), u64>,
}

impl<'a> Digests<'a> {
    /// A shorter text is hashed faster than it is looked up.
    const LONG_TEXT: usize = 256;

    pub(crate) fn new(heap: &'a Heap, number: &'a dyn Fn(OwnerKey) -> u64) -> Self {
        Self { heap, number, known: BTreeMap::new() }
    }

    pub(crate) fn hash(&mut self, kind: Kind, slot: Slot, hasher: &mut StateHasher) {
        match kind {
            Kind::Int => hasher.int(slot),
            Kind::Float => hasher.float(f64::from_bits(slot)),
            Kind::Object => hasher.int((self.number)(OwnerKey::from_slot(slot))),
            Kind::Text if self.heap.text(slot).len() < Self::LONG_TEXT => hasher.text(self.heap.text(slot)),
            Kind::List(_) if self.heap.length(slot) == 0 => hasher.int(0),
            Kind::Text | Kind::List(_) => hasher.int(self.digest(kind, slot)),
        }
    }

    fn digest(&mut self, kind: Kind, slot: Slot) -> u64 {
        if let Some(&digest) = self.known.get(&(kind, slot)) {
            return digest;
        }
        let (heap, mut hasher) = (self.heap, StateHasher::default());
        if let Kind::List(layout) = kind {
            for (&slot, &kind) in heap.slots(slot).iter().zip(heap.program.layout(layout).slots.iter().cycle()) {
                self.hash(kind, slot, &mut hasher);
            }
        } else {
            hasher.text(heap.text(slot));
        }
        *self.known.entry((kind, slot)).or_insert(hasher.finish())
    }
}
