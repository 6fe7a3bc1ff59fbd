//! What a block can get at: all memory, or only a stretch of its table, so that another thread can have the rest.

use std::ops::Range;

use smallvec::SmallVec;

use super::LANES;
use super::places::Place;
use crate::columns::Columns;
use crate::store::{Awake, Store};
use crate::{GraphId, Memory, OwnerKey, Owners, Slot};

pub(crate) enum Access<'a, 'b> {
    All(&'a mut Memory<'b>),
    Stretch(&'a mut Stretch<'b>),
}

/// What the lanes of a table read, and never write.
#[derive(Clone, Copy)]
pub(crate) struct Surroundings<'a> {
    /// The index of each row's owner.
    pub owners: &'a [u32],
    pub awake: &'a Awake,
    pub silenced: &'a [bool],
    pub keys: &'a [OwnerKey],
    pub shared: &'a [Slot],
    pub now: [f64; 2],
}

/// The variables of some whole blocks, and the fields of their owners.
pub(crate) struct Stretch<'a> {
    pub blocks: Range<usize>,
    /// The owners whose fields have been written lie among these.
    pub written: Option<[u32; 2]>,
    surroundings: Surroundings<'a>,
    variables: Pieces<'a>,
    fields: Pieces<'a>,
}

#[derive(Clone, Copy)]
pub(crate) enum End {
    Front,
    Back,
}

/// The same rows of each column.
struct Pieces<'a> {
    first: usize,
    columns: SmallVec<[&'a mut [Slot]; 64]>,
}

impl<'a> Pieces<'a> {
    #[inline(never)]
    fn new(columns: &'a mut Columns) -> Self {
        Self { first: 0, columns: columns.columns_mut().collect() }
    }

    /// Takes the rows before this one, or those from it on.
    #[inline(never)]
    fn split_off(&mut self, end: End, row: usize) -> Self {
        let (first, before) = (self.first, row - self.first);
        let columns = self.columns.iter_mut().map(|column| {
            let (front, back) = std::mem::take(column).split_at_mut(before);
            let taken;
            (taken, *column) = match end {
                End::Front => (front, back),
                End::Back => (back, front),
            };
            taken
        });
        let mut taken = Self { first, columns: columns.collect() };
        match end {
            End::Front => self.first = row,
            End::Back => taken.first = row,
        }
        taken
    }
}

impl<'a> Stretch<'a> {
    pub(crate) fn new(memory: Memory<'a>, graph: GraphId, blocks: Range<usize>) -> Self {
        let (Store { tables, shared, sleepers, .. }, Owners { keys, fields, .. }) = (memory.store, memory.owners);
        let table = &mut tables[usize::from(graph.0)];
        let (owners, awake, silenced) = (&table.owners, &table.awake, &table.silenced);
        let surroundings = Surroundings { owners, awake, silenced, keys, shared, now: sleepers.now };
        let (variables, fields) = (Pieces::new(&mut table.variables), Pieces::new(fields));
        Self { blocks, written: None, surroundings, variables, fields }
    }

    /// Takes some of the blocks from one end, but not all.
    pub(crate) fn split_off(&mut self, end: End, count: usize) -> Self {
        let Range { start: first, end: last } = self.blocks;
        let (blocks, cut);
        (blocks, self.blocks, cut) = match end {
            End::Front => (first..first + count, first + count..last, first + count),
            End::Back => (last - count..last, first..last - count, last - count),
        };
        let variables = self.variables.split_off(end, cut * LANES);
        let fields = self.fields.split_off(end, self.surroundings.owners[cut * LANES] as usize);
        Self { blocks, written: None, surroundings: self.surroundings, variables, fields }
    }
}

impl<'b> Access<'_, 'b> {
    #[inline(always)]
    pub(super) fn all(&mut self) -> &mut Memory<'b> {
        match self {
            Self::All(memory) => memory,
            Self::Stretch(_) => unreachable!("a stretch runs only code that keeps to itself"),
        }
    }

    #[inline(always)]
    pub(crate) fn surroundings(&self, graph: usize) -> Surroundings<'_> {
        match self {
            Self::All(Memory { store, owners, .. }) => {
                let table = &store.tables[graph];
                Surroundings {
                    owners: &table.owners,
                    awake: &table.awake,
                    silenced: &table.silenced,
                    keys: owners.keys(),
                    shared: &store.shared,
                    now: store.sleepers.now,
                }
            }
            Self::Stretch(stretch) => stretch.surroundings,
        }
    }

    /// A place's column from one index on, with room for whole groups, and the index of each row's owner.
    #[inline(always)]
    pub(super) fn column(&mut self, graph: usize, place: Place, from: usize) -> (&mut [Slot], &[u32]) {
        match self {
            Self::All(Memory { store, owners, .. }) => {
                let table = &mut store.tables[graph];
                let (columns, column) = match place {
                    Place::Variable(column) => (&mut table.variables, column),
                    Place::Field(field) => (&mut owners.fields, field),
                };
                (&mut columns.padded(column.into())[from..], &table.owners)
            }
            Self::Stretch(stretch) => {
                let (pieces, column) = match place {
                    Place::Variable(column) => (&mut stretch.variables, column),
                    Place::Field(field) => (&mut stretch.fields, field),
                };
                (&mut pieces.columns[usize::from(column)][from - pieces.first..], stretch.surroundings.owners)
            }
        }
    }

    /// Notes that fields were written of owners from the first of these indexes to the last.
    #[inline(always)]
    pub(super) fn note_written(&mut self, [first, last]: [u32; 2]) {
        match self {
            Self::All(memory) => memory.owners.writes.note(first, last),
            Self::Stretch(stretch) => {
                let [least, most] = stretch.written.unwrap_or([first, last]);
                stretch.written = Some([least.min(first), most.max(last)]);
            }
        }
    }
}
