//! Maps: lists whose items begin with a key, and can be found by it. Their order is the list's, so no hash shows.

use std::ops::Range;

use hashbrown::HashTable;
use xxhash_rust::xxh3::xxh3_64;

use super::{Effort, Heap};
use crate::{Kind, Slot, Trouble};

const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
/// A larger table is given back to the allocator when its map is freed.
const LARGEST_SPARE: usize = 256;

/// Where a map's keys are. A list that is no map has none.
#[derive(Debug, Default)]
pub(super) struct Keys(HashTable<Entry>);

#[derive(Clone, Copy, Debug)]
struct Entry {
    hash: u32,
    item: u32,
}

fn spread(hash: u32) -> u64 {
    u64::from(hash).wrapping_mul(ODD)
}

impl Clone for Keys {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    /// Uses the table that is there, whatever its size.
    fn clone_from(&mut self, other: &Self) {
        self.0.clear();
        self.0.reserve(other.0.len(), |entry| spread(entry.hash));
        other.0.iter().for_each(|&entry| self.add(entry));
    }
}

impl Keys {
    /// What it is counted as: a table is about half full.
    pub(super) fn bytes(&self) -> usize {
        2 * size_of::<Entry>() * self.0.len()
    }

    fn add(&mut self, entry: Entry) {
        self.0.insert_unique(spread(entry.hash), entry, |entry| spread(entry.hash));
    }

    /// Forgets some items, and moves the later ones up.
    pub(super) fn remove(&mut self, items: Range<usize>) {
        self.0.retain(|entry| {
            let stays = !items.contains(&(entry.item as usize));
            entry.item -= if entry.item as usize >= items.end { items.len() as u32 } else { 0 };
            stays
        });
        // Walking a table takes as long as it is large, however few keys are left in it.
        if self.0.capacity() > LARGEST_SPARE.max(8 * self.0.len()) {
            self.0.shrink_to_fit(|entry| spread(entry.hash));
        }
    }

    /// Leaves no keys, and gives the emptied table if it is worth keeping for another map.
    pub(super) fn take_for_reuse(&mut self) -> Option<Self> {
        let mut table = std::mem::take(&mut self.0);
        table.clear();
        (1..=LARGEST_SPARE).contains(&table.capacity()).then_some(Self(table))
    }
}

impl Heap {
    #[inline]
    fn key_kinds(&self, map: Slot) -> &[Kind] {
        let layout = self.program.layout(self.list(map).layout);
        &layout.slots[..layout.key.into()]
    }

    /// Equal keys have equal hashes. Of a list, only the first slot counts beside its length.
    #[inline]
    fn hash_key(&self, kinds: &[Kind], key: &[Slot]) -> u32 {
        let hash = kinds
            .iter()
            .zip(key)
            .fold(0, |hash: u64, (&kind, &slot)| (hash.rotate_left(29) ^ self.hash_slot(kind, slot)).wrapping_mul(ODD));
        (hash >> 32) as u32
    }

    #[inline]
    fn hash_slot(&self, kind: Kind, slot: Slot) -> u64 {
        match kind {
            Kind::Int | Kind::Object => slot,
            Kind::Float if f64::from_bits(slot).is_nan() => 1,
            Kind::Float => (f64::from_bits(slot) + 0.0).to_bits().rotate_left(32),
            Kind::Text => xxh3_64(self.text(slot).as_bytes()),
            Kind::List(layout) => {
                let first =
                    self.slots(slot).first().map(|&it| self.hash_slot(self.program.layout(layout).slots[0], it));
                first.unwrap_or(0).wrapping_mul(ODD) ^ self.length(slot) as u64
            }
        }
    }

    #[inline]
    fn look_up(&self, map: Slot, key: &[Slot], effort: &mut Effort) -> Result<(u32, Option<usize>), Trouble> {
        let (list, kinds) = (self.list(map), self.key_kinds(map));
        effort.spend(self.weigh(kinds, key))?;
        let hash = self.hash_key(kinds, key);
        for entry in list.keys.0.iter_hash(spread(hash)).filter(|entry| entry.hash == hash) {
            let item = entry.item as usize;
            if self.same_slots(kinds, &list.slots[item * list.stride..][..kinds.len()], key, effort)? {
                return Ok((hash, Some(item)));
            }
        }
        Ok((hash, None))
    }

    /// The index of the item with this key, or -1.
    pub(crate) fn find_key(&self, map: Slot, key: &[Slot], effort: &mut Effort) -> Result<Slot, Trouble> {
        Ok(self.look_up(map, key, effort)?.1.map_or(Slot::MAX, |item| item as Slot))
    }

    /// The index of the item with this key, which is added with a blank value if need be.
    pub(crate) fn add_key(&mut self, map: Slot, key: &[Slot], effort: &mut Effort) -> Result<Slot, Trouble> {
        let (hash, found) = self.look_up(map, key, effort)?;
        if found.is_some() || self.list(map).shared {
            return Ok(found.map_or(Slot::MAX, |item| item as Slot));
        }
        let item = self.length(map);
        self.grow(map, 1)?.iter_mut().zip(key).for_each(|(slot, &key)| *slot = key);
        self.bytes += self.add_entry(map, Entry { hash, item: item as u32 });
        Ok(item as Slot)
    }

    /// Returns how many bytes more the map is counted as.
    fn add_entry(&mut self, map: Slot, entry: Entry) -> usize {
        let keys = &mut self.lists[map as usize].keys;
        let before = keys.bytes();
        keys.add(entry);
        keys.bytes() - before
    }

    /// Makes the items of a new map findable. Returns how many bytes more it is counted as.
    pub(super) fn index_keys(&mut self, map: Slot) -> usize {
        let items = if self.key_kinds(map).is_empty() { 0 } else { self.length(map) };
        let add = |item: usize| {
            let hash = self.hash_key(self.key_kinds(map), &self.slots(map)[item * self.list(map).stride..]);
            self.add_entry(map, Entry { hash, item: item as u32 })
        };
        (0..items).map(add).sum()
    }
}
