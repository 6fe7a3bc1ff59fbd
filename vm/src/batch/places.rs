//! Where a block's own variables and fields lie, and taking back what it wrote there.

use std::ops::Range;

use super::LANES;
use crate::{GraphId, Memory, Slot};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Place {
    Variable(u16),
    Field(u16),
}

/// The rows of a table that a block stands for.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Rows {
    pub graph: usize,
    pub first: usize,
    pub count: usize,
    /// Whether their owners lie side by side, as a crowd's do, so that fields need no gathering.
    adjacent: bool,
}

/// The slots of one place, for the lanes of a block.
pub(super) enum Slots<'a> {
    /// From the first lane's on, with room for whole groups.
    Adjacent(&'a mut [Slot]),
    /// A whole column, and each lane's index in it.
    Scattered(&'a mut [Slot], &'a [u32]),
}

impl Rows {
    pub(super) fn new(graph: GraphId, block: usize, memory: &Memory) -> Self {
        let (graph, first) = (usize::from(graph.0), block * LANES);
        let count = (memory.store.tables[graph].owners.len() - first).min(LANES);
        let mut rows = Self { graph, first, count, adjacent: false };
        rows.adjacent = rows.owners_from(0, memory).len() == count;
        rows
    }

    /// The stretch of indexes in which the owners of this lane and the later ones lie.
    pub(super) fn owners_from(&self, lane: usize, memory: &Memory) -> Range<usize> {
        match memory.store.tables[self.graph].owners[self.first..][..self.count].get(lane..) {
            Some(owners @ [first, ..]) => *first as usize..owners[owners.len() - 1] as usize + 1,
            _ => 0..0,
        }
    }

    /// The lane whose slot lies at this index of a place's column.
    pub(super) fn lane_of(&self, place: Place, index: usize, memory: &Memory) -> Option<usize> {
        let owners = &memory.store.tables[self.graph].owners[self.first..][..self.count];
        match place {
            Place::Variable(_) => index.checked_sub(self.first).filter(|&lane| lane < self.count),
            Place::Field(_) => owners.binary_search(&(index as u32)).ok(),
        }
    }

    #[inline(always)]
    pub(super) fn note_write(&self, place: Place, lanes: Range<usize>, memory: &mut Memory) {
        if let Place::Field(_) = place {
            memory.owners.writes.note_all(&memory.store.tables[self.graph].owners[self.first..][lanes]);
        }
    }

    #[inline(always)]
    pub(super) fn slots<'a>(&self, place: Place, memory: &'a mut Memory) -> Slots<'a> {
        let table = &mut memory.store.tables[self.graph];
        match place {
            Place::Variable(column) => Slots::Adjacent(&mut table.variables.padded(column.into())[self.first..]),
            Place::Field(field) => {
                let (column, owners) = (memory.owners.fields.padded(field.into()), &table.owners[self.first..]);
                match self.adjacent {
                    true => Slots::Adjacent(&mut column[owners[0] as usize..]),
                    false => Slots::Scattered(column, &owners[..self.count]),
                }
            }
        }
    }
}

/// For each place that the block has written, the values that are not in it now.
#[derive(Default)]
pub(super) struct Undo {
    places: Vec<Place>,
    /// At least as many as `places`. They are kept between blocks, so that none allocates.
    values: Vec<[Slot; LANES]>,
}

impl Undo {
    pub(super) fn clear(&mut self) {
        self.places.clear();
    }

    /// Saves a place's values, unless that has been done.
    #[inline(always)]
    pub(super) fn save(&mut self, place: Place, rows: &Rows, memory: &mut Memory) {
        if self.places.contains(&place) {
            return;
        }
        if self.values.len() == self.places.len() {
            self.values.push([0; LANES]);
        }
        let values = &mut self.values[self.places.len()];
        self.places.push(place);
        match rows.slots(place, memory) {
            Slots::Adjacent(slots) => values[..rows.count].copy_from_slice(&slots[..rows.count]),
            Slots::Scattered(column, indexes) => {
                values.iter_mut().zip(indexes).for_each(|(value, &index)| *value = column[index as usize]);
            }
        }
    }

    /// What a lane had in a place before the block, if the block has written there.
    pub(super) fn saved(&self, place: Place, lane: usize) -> Option<Slot> {
        Some(self.values[self.places.iter().position(|&it| it == place)?][lane])
    }

    /// Swaps these lanes' saved values with those in their places: once to undo, and once more to redo.
    pub(super) fn exchange(&mut self, lanes: Range<usize>, rows: &Rows, memory: &mut Memory) {
        let lanes = lanes.start.min(rows.count)..lanes.end.min(rows.count);
        for (&place, values) in self.places.iter().zip(&mut self.values) {
            let values = &mut values[lanes.clone()];
            rows.note_write(place, lanes.clone(), memory);
            match rows.slots(place, memory) {
                Slots::Adjacent(slots) => values.swap_with_slice(&mut slots[lanes.clone()]),
                Slots::Scattered(column, indexes) => {
                    for (value, &index) in values.iter_mut().zip(&indexes[lanes.clone()]) {
                        std::mem::swap(value, &mut column[index as usize]);
                    }
                }
            }
        }
    }
}
