//! The instances of one graph: a row each, in their owners' order.

use slotmap::Key;

use super::rows::RowsOfOwners;
use super::{Clock, InstanceKey};
use crate::OwnerKey;
use crate::batch::{LANES, Mask};
use crate::columns::Columns;

#[derive(Clone, Debug)]
pub(crate) struct Table {
    pub variables: Columns,
    /// Null in a gap.
    pub instances: Vec<InstanceKey>,
    /// The index of each row's owner. They ascend, through gaps too.
    pub owners: Vec<u32>,
    pub awake: Awake,
    pub rows: RowsOfOwners,
    /// For each of the graph's handlers, whether a fault has switched it off.
    pub silenced: Vec<bool>,
    pub gaps: usize,
}

/// For each block of rows, the lanes that run on each clock.
#[derive(Clone, Debug, Default)]
pub(crate) struct Awake(Vec<[Mask; 2]>);

impl Awake {
    #[inline]
    pub(crate) fn on(&self, clock: Clock, block: usize) -> Mask {
        self.0.get(block).map_or(0, |masks| masks[clock as usize])
    }

    /// The lanes that hear events now.
    #[inline]
    pub(crate) fn lanes(&self, block: usize, paused: bool) -> Mask {
        self.on(Clock::Real, block) | if paused { 0 } else { self.on(Clock::Game, block) }
    }

    #[inline]
    pub(crate) fn has_clock(&self, row: usize) -> bool {
        self.lanes(row / LANES, false) >> (row % LANES) & 1 != 0
    }

    pub(super) fn set(&mut self, row: usize, clock: Option<Clock>) {
        let (block, lane) = (row / LANES, 1 << (row % LANES));
        if block >= self.0.len() {
            self.0.resize(block + 1, [0; 2]);
        }
        self.0[block] = self.0[block].map(|mask| mask & !lane);
        if let Some(clock) = clock {
            self.0[block][clock as usize] |= lane;
        }
    }

    pub(super) fn clear(&mut self) {
        self.0.clear();
    }
}

impl Table {
    pub(super) fn new(variables: usize, handlers: usize, reached: bool) -> Self {
        Self {
            variables: Columns::new(variables),
            instances: Vec::new(),
            owners: Vec::new(),
            awake: Awake::default(),
            rows: RowsOfOwners::new(reached),
            silenced: vec![false; handlers],
            gaps: 0,
        }
    }

    #[inline]
    pub(crate) fn row_of(&self, owner: OwnerKey) -> Option<usize> {
        self.rows.all().of(owner)
    }

    /// To a block that has run ahead, this is a write through a reference.
    pub(super) fn set_clock(&mut self, row: usize, clock: Option<Clock>) {
        self.awake.set(row, clock);
        self.variables.touch(row);
    }

    pub(super) fn remove(&mut self, row: usize, owner: OwnerKey) {
        self.instances[row] = InstanceKey::null();
        self.awake.set(row, None);
        self.gaps += 1;
        self.rows.remove(owner);
    }

    /// Drops the gaps, and with them all that says where a row is.
    pub(super) fn close_gaps(&mut self) {
        self.variables.retain(|row| !self.instances[row].is_null());
        self.instances.retain(|instance| !instance.is_null());
        self.forget_places();
    }

    pub(super) fn forget_places(&mut self) {
        self.owners.clear();
        self.awake.clear();
        self.gaps = 0;
    }
}
