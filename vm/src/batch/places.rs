//! Where a block's own variables and fields lie, and taking back what it wrote there.

use std::ops::Range;

use super::{Access, LANES};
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
    /// The indexes of the first one's owner and the last one's.
    owners: [u32; 2],
}

/// The slots of one place, for the lanes of a block.
pub(super) enum Slots<'a> {
    /// From the first lane's on, with room for whole groups.
    Adjacent(&'a mut [Slot]),
    Scattered(Scattered<'a>),
}

/// A field whose owners do not lie side by side, as a crowd's mostly do.
pub(super) struct Scattered<'a> {
    /// From the first lane's on.
    slots: &'a mut [Slot],
    indexes: &'a [u32],
}

impl Scattered<'_> {
    #[inline(always)]
    pub(super) fn lane(&mut self, lane: usize) -> &mut Slot {
        &mut self.slots[(self.indexes[lane] - self.indexes[0]) as usize]
    }
}

impl Rows {
    pub(super) fn new(graph: GraphId, block: usize, access: &Access) -> Self {
        let (graph, first) = (usize::from(graph.0), block * LANES);
        let owners = &access.surroundings(graph).owners[first..];
        let count = owners.len().min(LANES);
        Self { graph, first, count, owners: [owners[0], owners[count - 1]] }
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

    /// Tells the host that the owners' fields have been written.
    #[inline(always)]
    pub(super) fn note_written(&self, access: &mut Access) {
        access.note_written(self.owners);
    }

    #[inline(always)]
    pub(super) fn slots<'a>(&self, place: Place, access: &'a mut Access) -> Slots<'a> {
        match place {
            Place::Variable(_) => Slots::Adjacent(access.column(self.graph, place, self.first).0),
            Place::Field(_) => {
                let [first, last] = self.owners.map(|index| index as usize);
                if last + 1 - first == self.count {
                    return Slots::Adjacent(access.column(self.graph, place, first).0);
                }
                let (slots, owners) = access.column(self.graph, place, first);
                Slots::Scattered(Scattered { slots, indexes: &owners[self.first..][..self.count] })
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
    pub(super) fn save(&mut self, place: Place, rows: &Rows, access: &mut Access) {
        if self.places.contains(&place) {
            return;
        }
        if self.values.len() == self.places.len() {
            self.values.push([0; LANES]);
        }
        let values = &mut self.values[self.places.len()];
        self.places.push(place);
        match rows.slots(place, access) {
            Slots::Adjacent(slots) => values[..rows.count].copy_from_slice(&slots[..rows.count]),
            Slots::Scattered(mut slots) => (0..rows.count).for_each(|lane| values[lane] = *slots.lane(lane)),
        }
    }

    /// What a lane had in a place before the block, if the block has written there.
    pub(super) fn saved(&self, place: Place, lane: usize) -> Option<Slot> {
        Some(self.values[self.places.iter().position(|&it| it == place)?][lane])
    }

    /// Swaps these lanes' saved values with those in their places: once to undo, and once more to redo.
    pub(super) fn exchange(&mut self, lanes: Range<usize>, rows: &Rows, access: &mut Access) {
        let lanes = lanes.start.min(rows.count)..lanes.end.min(rows.count);
        for (&place, values) in self.places.iter().zip(&mut self.values) {
            let values = &mut values[lanes.clone()];
            if let Place::Field(_) = place {
                rows.note_written(access);
            }
            match rows.slots(place, access) {
                Slots::Adjacent(slots) => values.swap_with_slice(&mut slots[lanes.clone()]),
                Slots::Scattered(mut slots) => {
                    lanes.clone().zip(values).for_each(|(lane, value)| std::mem::swap(value, slots.lane(lane)));
                }
            }
        }
    }
}
