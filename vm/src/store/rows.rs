//! Each owner's row in one table, which makes a variable of another object one lookup away.
//!
//! It is a slot map's secondary map, cut down to one comparison and laid open as a slice for the interpreter.

use crate::OwnerKey;

/// Kept only for the tables that bytecode ever asks of.
#[derive(Clone, Debug, Default)]
pub(crate) struct RowsOfOwners {
    is_kept: bool,
    entries: Vec<Entry>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Entry {
    /// That of the owner's key, which is odd. It is 0 in a vacant entry.
    version: u32,
    row: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct Rows<'a>(&'a [Entry]);

impl Rows<'_> {
    #[inline(always)]
    pub(crate) fn of(self, owner: OwnerKey) -> Option<usize> {
        let (index, version) = owner.parts();
        self.0.get(index).filter(|entry| entry.version == version).map(|entry| entry.row as usize)
    }
}

impl RowsOfOwners {
    pub(super) fn new(is_kept: bool) -> Self {
        Self { is_kept, entries: Vec::new() }
    }

    #[inline(always)]
    pub(crate) fn all(&self) -> Rows<'_> {
        Rows(&self.entries)
    }

    #[inline]
    pub(super) fn insert(&mut self, owner: OwnerKey, row: u32) {
        if self.is_kept {
            let (index, version) = owner.parts();
            self.entries.resize(self.entries.len().max(index + 1), Entry::default());
            self.entries[index] = Entry { version, row };
        }
    }

    pub(super) fn remove(&mut self, owner: OwnerKey) {
        if self.all().of(owner).is_some() {
            self.entries[owner.parts().0] = Entry::default();
        }
    }
}
