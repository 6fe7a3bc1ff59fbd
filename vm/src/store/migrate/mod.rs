//! Going on with another version of the program: a hot swap.
//!
//! Instances keep their keys and their rows. Graphs, variables and events are found again by their names, and texts and
//! lists are copied into a new heap. `points` finds where each waiting flow goes on.

mod flows;
mod points;

use std::collections::BTreeMap;
use std::sync::Arc;

use super::mail::Queue;
use super::{Address, Letter, Store, Table};
use crate::columns::Columns;
use crate::heap::Carrier;
use crate::{
    Event, EventId, Graph, GraphId, Heap, Instruction, Kind, Linked, Operand, Origin, OwnerKey, Program, Report,
    Variable,
};

/// Two programs, and what the numbers of the old one are in the new.
struct Versions<'a> {
    old: &'a Linked,
    new: &'a Linked,
    graphs: Vec<Option<GraphId>>,
    /// By name and topic.
    events: BTreeMap<[&'a str; 2], EventId>,
}

impl<'a> Versions<'a> {
    fn new(old: &'a Linked, new: &'a Linked) -> Self {
        let ids: BTreeMap<_, _> = new.program().graphs.iter().map(|it| &it.id).zip((0..).map(GraphId)).collect();
        let events = new.program().events.iter().map(|it| [&*it.name, &it.topic]).zip((0..).map(EventId)).collect();
        Self { old, new, graphs: old.program().graphs.iter().map(|it| ids.get(&it.id).copied()).collect(), events }
    }

    fn graph(&self, old: GraphId) -> GraphId {
        self.graphs[usize::from(old.0)].expect("every graph that has instances is in the new program")
    }

    fn event(&self, old: &Event) -> Option<EventId> {
        self.events.get(&[&*old.name, &old.topic]).copied()
    }
}

impl Store {
    /// Goes on with another program, between two ticks. It must have every graph that has instances.
    ///
    /// A variable keeps its value if it keeps its id and its kind. Gives the waiting flows that could not go on, each by
    /// its owner and its node in the old program.
    pub fn migrate(&mut self, heap: &mut Heap, program: &Arc<Linked>) -> Vec<(OwnerKey, Origin)> {
        let old = self.program.clone();
        let (versions, mut carrier) = (Versions::new(&old, program), Carrier::new(heap, program));
        let ended = self.migrate_sleepers(&versions, &mut carrier);
        self.migrate_tables(&versions, &mut carrier);
        let shared = &program.program().shared;
        let sources = sources(&old.program().shared, shared, &mut carrier);
        let value = |(it, source): (&Variable, Option<usize>)| {
            source.map_or(it.initial.bits, |slot| carrier.carry(it.initial.kind, self.shared[slot]))
        };
        self.shared = shared.iter().zip(sources).map(value).collect();
        for queue in [&mut self.mail.queue, &mut self.mail.held] {
            *queue = migrate_letters(queue, &versions, &mut carrier);
        }
        (*heap, self.program) = (carrier.new, program.clone());
        ended
    }

    fn migrate_tables(&mut self, versions: &Versions, carrier: &mut Carrier) {
        let Versions { old, new, .. } = versions;
        let tables = std::mem::replace(&mut self.tables, Self::new_tables(new));
        let mut warned = std::mem::take(&mut self.warned);
        for ((before, table), id) in old.program().graphs.iter().zip(tables).zip((0..).map(GraphId)) {
            let Some(graph) = versions.graphs[usize::from(id.0)] else { continue };
            let (now, empty) = (new.graph(graph), &mut self.tables[usize::from(graph.0)]);
            let (sources, mut variables) =
                (sources(&before.variables, &now.variables, carrier), Columns::new(now.variables.len()));
            for row in 0..table.instances.len() {
                variables.push(now.variables.iter().zip(&sources).map(|(Variable { initial, .. }, source)| {
                    source.map_or(initial.bits, |it| carrier.carry(initial.kind, table.variables.peek(it, row)))
                }));
            }
            for (row, &key) in (0..).zip(&table.instances) {
                let Some(instance) = self.instances.get_mut(key) else { continue };
                instance.graph = graph;
                empty.rows.insert(instance.owner, row);
            }
            // What has been switched off or warned of in a graph stays so until that graph is edited.
            let reports: Vec<_> = warned.extract_if(.., |report| report.origin.graph == id).collect();
            if (!reports.is_empty() || table.silenced.contains(&true))
                && has_same_code([old.program(), new.program()], [before, now])
            {
                empty.silenced.clone_from(&table.silenced);
                let moved = |it: Report| Report { origin: Origin { graph, ..it.origin }, ..it };
                self.warned.extend(reports.into_iter().map(moved));
            }
            let (rows, silenced) = (std::mem::take(&mut empty.rows), std::mem::take(&mut empty.silenced));
            *empty = Table { variables, rows, silenced, ..table };
        }
        // From the last graph to the first, each instance goes in front of its owner's others.
        self.firsts.clear();
        for &key in self.tables.iter().rev().flat_map(|table| &table.instances) {
            if let Some(instance) = self.instances.get_mut(key) {
                instance.next = self.firsts.insert(instance.owner, key).unwrap_or_default();
            }
        }
    }
}

/// For each new variable, the old one whose value it takes.
fn sources(old: &[Variable], new: &[Variable], carrier: &mut Carrier) -> Vec<Option<usize>> {
    let slots: BTreeMap<_, _> = old.iter().map(|it| &it.id).zip(0..).collect();
    let source = |it: &Variable| {
        slots.get(&it.id).copied().filter(|&slot: &usize| carrier.fits(old[slot].initial.kind, it.initial.kind))
    };
    new.iter().map(source).collect()
}

/// A message whose fields have changed is dropped.
fn migrate_letters(old: &Queue, versions: &Versions, carrier: &mut Carrier) -> Queue {
    let mut queue = Queue::default();
    for (to, before, slots) in old.iter(&versions.old.program().events) {
        let Some(event) = versions.event(before) else { continue };
        let kinds = &versions.new.program().events[event.0 as usize].arguments;
        if carrier.all_fit(&before.arguments, kinds) {
            let to = if let Address::Tag(tag) = to { Address::Tag(carrier.carry(Kind::Text, tag)) } else { to };
            queue.push(Letter { event, to }, kinds.iter().zip(slots).map(|(&kind, &slot)| carrier.carry(kind, slot)));
        }
    }
    queue
}

/// Whether two graphs do the same, whatever numbers their programs have given to what they name.
fn has_same_code(programs: [&Program; 2], graphs @ [old, new]: [&Graph; 2]) -> bool {
    let constants = |side: usize| {
        graphs[side].constants.iter().map(move |it| match it.kind {
            Kind::Text => (0, &*programs[side].texts[it.bits as usize]),
            Kind::List(_) => (0, ""),
            _ => (it.bits, ""),
        })
    };
    let operand = |side: usize, (operand, value): (Operand, u32)| match operand {
        Operand::Import => (0, &*programs[side].imports[value as usize].name),
        Operand::Event => (0, &*programs[side].events[value as usize].topic),
        Operand::Graph => (0, &*programs[side].graphs[value as usize].id),
        Operand::Shared => (0, &*programs[side].shared[value as usize].id),
        _ => (value, ""),
    };
    let same = |(a, b): (&Instruction, &Instruction)| {
        a.opcode == b.opcode && a.values().map(|it| operand(0, it)).eq(b.values().map(|it| operand(1, it)))
    };
    (&old.nodes, &old.origins, &old.lists) == (&new.nodes, &new.origins, &new.lists)
        && old.handlers.len() == new.handlers.len()
        && constants(0).eq(constants(1))
        && old.code.iter().zip(&new.code).all(same)
}
