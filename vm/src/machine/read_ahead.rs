//! Fetching what a block's instances are about to read from other objects, before they run one by one.
//!
//! A read through a reference waits for two loads from scattered memory, and an interpreter that has just mispredicted
//! a branch has nothing else to do meanwhile. A tight loop over the block has many such loads under way at once.

use crate::batch::LANES;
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

/// The rows of the objects that a block's lanes are about to read, in the lanes' own table. With it a read is one load
/// from the nearest cache, and the branch that follows is decided that much sooner.
#[derive(Debug)]
pub(crate) struct Leads {
    /// None unless that block is running.
    graph: Option<GraphId>,
    lanes: [Lead; LANES],
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Lead {
    pub object: Slot,
    pub row: usize,
}

/// No key has these bits.
const NO_LEAD: Lead = Lead { object: Slot::MAX, row: 0 };

impl Default for Leads {
    fn default() -> Self {
        Self { graph: None, lanes: [NO_LEAD; LANES] }
    }
}

impl Leads {
    #[inline]
    pub(super) fn of(&self, graph: GraphId) -> &[Lead; LANES] {
        if self.graph == Some(graph) { &self.lanes } else { &[NO_LEAD; LANES] }
    }

    /// For when rows may move.
    pub(super) fn forget(&mut self) {
        self.graph = None;
    }
}

impl Reach {
    /// Changes nothing but the processor's cache and the leads.
    pub(super) fn fetch(self, own: GraphId, block: usize, leads: &mut Leads, Memory { store, owners, .. }: Memory) {
        let objects = &store.tables[usize::from(own.0)].variables.column(self.variable)[block * LANES..];
        let objects = &objects[..objects.len().min(LANES)];
        let keys = objects.iter().map(|&it| OwnerKey::from_slot(it));
        let sum: Slot = match self.target {
            Target::Variable { graph, column } => {
                let (rows, slots) = (store.tables[graph].rows.all(), store.tables[graph].variables.column(column));
                if graph == usize::from(own.0) && leads.graph.replace(own).is_none() {
                    let lead = |object| Some(Lead { object, row: rows.of(OwnerKey::from_slot(object))? });
                    leads.lanes.iter_mut().zip(objects).for_each(|(it, &object)| *it = lead(object).unwrap_or(NO_LEAD));
                    leads.lanes[objects.len()..].fill(NO_LEAD);
                    leads.lanes.iter().filter_map(|lead| slots.get(lead.row)).fold(0, |sum, slot| sum ^ slot)
                } else {
                    keys.filter_map(|it| slots.get(rows.of(it)?)).fold(0, |sum, slot| sum ^ slot)
                }
            }
            Target::Field(field) => {
                let slots = owners.fields.column(field);
                keys.filter_map(|it| slots.get(owners.index(it)?)).fold(0, |sum, slot| sum ^ slot)
            }
        };
        std::hint::black_box(sum);
    }
}
