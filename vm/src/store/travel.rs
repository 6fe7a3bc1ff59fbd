//! Carrying instances across a scene load.
//!
//! Only rows move. Keys stay as they are, so waiting flows and timers, which know their instance by its key, come
//! along without being touched.

use super::{InstanceKey, Store};
use crate::Owners;

/// The travellers' instances, graph by graph. Their rows are parked in their tables.
#[derive(Debug)]
pub struct Released(Vec<Vec<InstanceKey>>);

impl Store {
    /// Takes all rows that are left out of their tables' order, so that the next scene's can come before them.
    pub fn release(&mut self) -> Released {
        let ranges = self.tables.iter_mut().map(|table| {
            let count = table.instances.len() - table.gaps;
            table.forget_places();
            table.variables.park(&mut table.instances, count)
        });
        Released(ranges.collect())
    }

    /// Puts released rows behind all others, once their owners have been adopted.
    pub fn adopt(&mut self, released: &Released, owners: &Owners) {
        for (graph, keys) in released.0.iter().enumerate().filter(|(_, keys)| !keys.is_empty()) {
            self.tables[graph].instances.extend_from_slice(keys);
            self.tables[graph].variables.unpark();
            self.place_rows(graph, owners);
        }
    }
}
