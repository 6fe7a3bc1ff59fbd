//! Finding the objects of a list by their ids.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxBuildHasher;

/// It holds indexes alone, so that a large scene's fits the processor's cache. `id_at` gives the id at an index.
#[derive(Debug, Default)]
pub(super) struct Ids(HashTable<u32>);

impl Ids {
    pub(super) fn with_capacity(capacity: usize) -> Self {
        Self(HashTable::with_capacity(capacity))
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    /// Returns whether it is the first with its id. Any other is left out.
    pub(super) fn add<'a>(&mut self, index: usize, id_at: impl Fn(usize) -> &'a str) -> bool {
        let (id, hash) = (id_at(index), |&it: &u32| FxBuildHasher.hash_one(id_at(it as usize)));
        match self.0.entry(FxBuildHasher.hash_one(id), |&it| id_at(it as usize) == id, hash) {
            Entry::Occupied(_) => false,
            Entry::Vacant(entry) => {
                entry.insert(index as u32);
                true
            }
        }
    }

    pub(super) fn find<'a>(&self, id: &str, id_at: impl Fn(usize) -> &'a str) -> Option<usize> {
        self.0.find(FxBuildHasher.hash_one(id), |&it| id_at(it as usize) == id).map(|&it| it as usize)
    }
}
