//! Carrying instances across a scene load.
//!
//! Only rows move. Keys stay as they are, so waiting flows and timers, which know their instance by its key, come
//! along without being touched.

use slotmap::Key;

use super::{InstanceKey, Store};
use crate::Owners;
use crate::columns::Columns;

/// The rows of the travellers: one range for each graph.
#[derive(Debug)]
pub struct Released(Vec<(Vec<InstanceKey>, Columns)>);

impl Store {
    /// Takes all rows that are left out of their tables, so that the next scene's can come before them.
    pub fn release(&mut self) -> Released {
        let mut rows = Vec::new();
        let ranges = self.tables.iter_mut().map(|table| {
            rows.clear();
            rows.reserve(table.instances.len() - table.gaps);
            rows.extend((0..).zip(&table.instances).filter(|(_, key)| !key.is_null()).map(|(row, _)| row));
            let keys = rows.iter().map(|&row| table.instances[row as usize]).collect();
            let variables = table.variables.gather(&rows);
            table.instances.clear();
            table.variables.clear();
            table.forget_places();
            (keys, variables)
        });
        Released(ranges.collect())
    }

    /// Puts released rows behind all others, once their owners have been adopted.
    pub fn adopt(&mut self, released: &Released, owners: &Owners) {
        for (graph, (keys, variables)) in released.0.iter().enumerate().filter(|(_, (keys, _))| !keys.is_empty()) {
            self.tables[graph].instances.extend_from_slice(keys);
            self.tables[graph].variables.append(variables);
            self.place_rows(graph, owners);
        }
    }
}
