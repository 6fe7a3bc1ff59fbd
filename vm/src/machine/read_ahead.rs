//! Fetching what a block's instances are about to read from other objects, before they run one by one.
//!
//! A read through a reference waits for two loads from scattered memory, and an interpreter that has just mispredicted
//! a branch has nothing else to do meanwhile. A tight loop over the block has many such loads under way at once.

use std::ops::Range;

use crate::bytecode::Decoded;
use crate::{GraphId, Memory, Op, OwnerKey, Slot};

/// How many reads are fetched for a handler. More would push each other out of the nearest cache.
const MOST_REACHES: usize = 2;

/// A read that every run of a handler makes, from the object in one of the instance's variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Reach {
    variable: usize,
    target: Target,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Target {
    Variable { graph: usize, column: usize },
    Field(usize),
}

/// Those that come before the first jump of a handler's code.
pub(crate) fn reaches(code: &[Decoded]) -> Vec<Reach> {
    const LOOKED_AT: usize = 32;
    let is_straight = |it: &&Decoded| it.successors(0).eq([1]);
    let straight: Vec<_> = code.iter().take(LOOKED_AT).take_while(is_straight).collect();
    let reach = |(pc, read): (usize, &&Decoded)| {
        let target = match read.op {
            Op::LoadVariableOf => Target::Variable { graph: read.at(2), column: read.at(3) },
            Op::LoadFieldOf => Target::Field(read.at(2)),
            _ => return None,
        };
        let load = straight[..pc].iter().rfind(|it| it.op == Op::LoadVariable && it.at(0) == read.at(1))?;
        Some(Reach { variable: load.at(1), target })
    };
    straight.iter().enumerate().filter_map(reach).take(MOST_REACHES).collect()
}

impl Reach {
    /// Changes nothing but the processor's cache.
    pub(super) fn fetch(self, graph: GraphId, rows: Range<usize>, Memory { store, owners, .. }: Memory) {
        let objects = store.tables[usize::from(graph.0)].variables.column(self.variable);
        let objects = objects[rows.start..rows.end.min(objects.len())].iter().map(|&it| OwnerKey::from_slot(it));
        let sum: Slot = match self.target {
            Target::Variable { graph, column } => {
                let (table, slots) = (&store.tables[graph], store.tables[graph].variables.column(column));
                objects.filter_map(|it| slots.get(table.row_of(it)?)).fold(0, |sum, slot| sum ^ slot)
            }
            Target::Field(field) => {
                let slots = owners.fields.column(field);
                objects.filter_map(|it| slots.get(owners.index(it)?)).fold(0, |sum, slot| sum ^ slot)
            }
        };
        std::hint::black_box(sum);
    }
}
