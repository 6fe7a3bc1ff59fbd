//! The things that instances are on, and the fields of theirs that bytecode uses without a call.
//!
//! The host makes and removes owners. Each has a key that is never issued again, and an index that is its place in the
//! host's order. A removal leaves a gap, so indexes change only when the host closes the gaps.

use std::ops::Range;

use slotmap::{Key, KeyData, SlotMap};

use crate::Slot;
use crate::columns::Columns;
use crate::writes::{WriteMark, Writes};

slotmap::new_key_type! {
    pub struct OwnerKey;
}

impl OwnerKey {
    /// The key that a slot holds. No object, which is 0, gives a key that names nothing.
    #[inline]
    pub fn from_slot(slot: Slot) -> Self {
        KeyData::from_ffi(slot ^ Self::null().0.as_ffi()).into()
    }

    #[inline]
    pub fn to_slot(self) -> Slot {
        self.0.as_ffi() ^ Self::null().0.as_ffi()
    }

    /// Its place in the slot map, and its version.
    #[inline(always)]
    pub(crate) fn parts(self) -> (usize, u32) {
        (self.0.as_ffi() as u32 as usize, (self.0.as_ffi() >> 32) as u32)
    }
}

#[derive(Clone, Debug)]
pub struct Owners {
    indexes: SlotMap<OwnerKey, u32>,
    /// Null in a gap.
    pub(crate) keys: Vec<OwnerKey>,
    pub(crate) fields: Columns,
    /// Whoever writes `fields` directly must note that here.
    pub(crate) writes: Writes,
}

/// Owners that keep their keys while they are out of the order. See [`Owners::release`].
#[derive(Debug)]
pub struct ReleasedOwners(Vec<OwnerKey>);

impl Owners {
    pub fn new(fields: usize) -> Self {
        Self { indexes: SlotMap::with_key(), keys: Vec::new(), fields: Columns::new(fields), writes: Writes::default() }
    }

    /// How many owners there are, gaps aside.
    pub fn count(&self) -> usize {
        self.indexes.len()
    }

    /// The key at each index, and the null key in a gap.
    pub fn keys(&self) -> &[OwnerKey] {
        &self.keys
    }

    #[inline]
    pub fn index(&self, key: OwnerKey) -> Option<usize> {
        self.indexes.get(key).map(|&index| index as usize)
    }

    #[inline]
    pub fn get(&self, field: u16, index: usize) -> Slot {
        self.fields.get(field.into(), index)
    }

    /// For a node that answers from a copy of these fields of the owners at these indexes, so that no block is ahead of it.
    pub fn note_read(&self, fields: Range<u16>, indexes: &Range<usize>) {
        self.fields.note_read(fields.map(usize::from), indexes);
    }

    /// One field of all owners, by index. A block's guard does not see this read, so it is not for a node's body.
    pub fn column(&self, field: u16) -> &[Slot] {
        self.fields.column(field.into())
    }

    #[inline]
    pub fn set(&mut self, field: u16, index: usize, slot: Slot) {
        self.fields.set(field.into(), index, slot);
        self.writes.note(index as u32, index as u32);
    }

    /// Has an owner count as written, for a change that those who follow its fields must hear of too.
    pub fn note_written(&mut self, key: OwnerKey) {
        self.indexes.get(key).into_iter().for_each(|&index| self.writes.note(index, index));
    }

    /// Stretches of indexes that hold every owner whose fields were written since `mark`, which is moved on to now. None
    /// if that is no longer known.
    pub fn written_since(&self, mark: &mut WriteMark) -> Option<impl Iterator<Item = Range<usize>> + Clone + use<'_>> {
        self.writes.since(mark)
    }

    /// Adds an owner behind all others.
    pub fn push(&mut self, fields: &[Slot]) -> OwnerKey {
        let key = self.indexes.insert(self.keys.len() as u32);
        self.keys.push(key);
        self.fields.push(fields.iter().copied());
        self.writes.make_room(self.keys.len());
        key
    }

    pub fn remove(&mut self, key: OwnerKey) {
        if let Some(index) = self.indexes.remove(key) {
            self.keys[index as usize] = OwnerKey::null();
        }
    }

    /// Closes the gaps. [`Store::renumber`](crate::Store::renumber) must follow.
    pub fn close_gaps(&mut self) {
        self.fields.retain(|index| !self.keys[index].is_null());
        self.keys.retain(|key| !key.is_null());
        self.number_from(0);
    }

    /// Takes all owners out of the order, so that others can come before them. Until they are adopted again, their
    /// keys must not be looked up.
    pub fn release(&mut self) -> ReleasedOwners {
        let count = self.count();
        ReleasedOwners(self.fields.park(&mut self.keys, count))
    }

    /// Puts released owners behind all others.
    pub fn adopt(&mut self, released: &ReleasedOwners) {
        let first = self.keys.len();
        self.keys.extend_from_slice(&released.0);
        self.fields.unpark();
        self.number_from(first);
    }

    fn number_from(&mut self, first: usize) {
        self.writes.forget();
        for (index, &key) in self.keys.iter().enumerate().skip(first) {
            self.indexes[key] = index as u32;
        }
    }
}
