//! A program that is verified, bound to its host, and planned for batching.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use crate::batch::{Analysis, Plan, Unbatched};
use crate::bytecode::{Decoded, verify};
use crate::machine::{Reach, reaches};
use crate::scalar::{Site, Threaded, sites, thread};
use crate::{
    Binding, EventId, Field, Formula, Graph, GraphId, Handler, Import, Layout, LayoutId, Op, Program, Register,
    VerifyError,
};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LinkError {
    #[error("the bytecode is damaged: {0}")]
    Verify(#[from] VerifyError),
    #[error("the bytecode needs `{0}`, which this engine does not have in that form")]
    Import(String),
    #[error("the bytecode was made for objects with other fields")]
    Fields,
}

/// An event node of a graph, as an index in its handlers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HandlerId(pub(crate) u32);

#[derive(Debug)]
pub struct Linked {
    program: Program,
    pub(crate) bindings: Vec<Binding>,
    pub(crate) formulas: Vec<Option<Formula>>,
    pub(crate) graphs: Vec<LinkedGraph>,
    /// For each event, the graphs that hear it, in order.
    listeners: Vec<Vec<GraphId>>,
}

#[derive(Debug)]
pub(crate) struct LinkedGraph {
    pub code: Vec<Decoded>,
    pub threaded: Vec<Threaded>,
    /// Made when one of its flows is first watched.
    for_stepping: OnceLock<Vec<Threaded>>,
    pub sites: Vec<Site>,
    /// Where its registers begin among those of all graphs.
    pub window: usize,
    /// Whether any graph reaches its variables through an object, or sends to one what it hears.
    pub reached: bool,
    /// Sorted by event.
    routines: Vec<Routine>,
}

/// All that a graph does on one event.
#[derive(Debug)]
pub(crate) struct Routine {
    event: EventId,
    pub handlers: Vec<HandlerId>,
    /// Whether a flow can wait for it.
    pub awaited: bool,
    /// Only for events that are swept.
    pub plan: Option<Result<Plan, Unbatched>>,
    /// About how long an instance takes, if it has a plan and keeps to its own values.
    pub weight_apart: Option<usize>,
    /// Those of its first handler, where it has a plan.
    pub reaches: Vec<Reach>,
}

impl Routine {
    pub(crate) fn usable_plan(&self) -> Option<&Plan> {
        self.plan.as_ref()?.as_ref().ok()
    }
}

impl Linked {
    /// Verifies and links a program.
    ///
    /// `bind` finds a host function, or gives none where name or signature are unknown. `swept` says whether an event
    /// of that name goes to whole tables at once, and so is worth a plan for batching.
    pub fn new(
        program: Program,
        fields: &[Field],
        bind: impl Fn(&Import) -> Option<(Binding, Option<Formula>)>,
        swept: impl Fn(&str) -> bool,
    ) -> Result<Self, LinkError> {
        verify(&program)?;
        if program.fields != fields {
            return Err(LinkError::Fields);
        }
        let bind = |import: &Import| bind(import).ok_or_else(|| LinkError::Import(import.name.clone()));
        let (bindings, formulas): (Vec<_>, Vec<_>) = program.imports.iter().map(bind).collect::<Result<_, _>>()?;

        let mut listeners = vec![Vec::new(); program.events.len()];
        let mut graphs = Vec::new();
        let mut window = 0;
        for (index, graph) in program.graphs.iter().enumerate() {
            let id = GraphId(index as u16);
            let code: Vec<_> = graph.code.iter().filter_map(|instruction| instruction.decode()).collect();
            let mut routines = routines(graph, &code);
            for routine in &mut routines {
                listeners[routine.event.0 as usize].push(id);
                if !routine.awaited && swept(&program.events[routine.event.0 as usize].name) {
                    let analysis = Analysis::new(&program, &bindings, &formulas, id, &code);
                    routine.plan = Some(Plan::new(&analysis, &routine.handlers));
                    routine.weight_apart = analysis.weight_apart(&routine.handlers);
                    routine.reaches = reaches(&code[graph.handlers[routine.handlers[0].0 as usize].entry as usize..]);
                }
            }
            let (threaded, sites) = (thread(index, &code, false), sites(graph, &code));
            let for_stepping = OnceLock::new();
            graphs.push(LinkedGraph { threaded, for_stepping, sites, code, window, reached: false, routines });
            window += graph.registers.len() + graph.constants.len();
        }
        for instruction in program.graphs.iter().flat_map(|graph| &graph.code) {
            if matches!(instruction.op(), Some(Op::LoadVariableOf | Op::StoreVariableOf | Op::IsRunning)) {
                graphs[usize::from(instruction.operands[2])].reached = true;
            }
        }
        let sends = program.graphs.iter().flat_map(|graph| &graph.code).filter(|it| it.op() == Some(Op::SendTo));
        let sent: BTreeSet<_> = sends.map(|send| usize::from(send.operands[1])).collect();
        sent.into_iter().flat_map(|event| &listeners[event]).for_each(|it| graphs[usize::from(it.0)].reached = true);
        Ok(Self { program, bindings, formulas, graphs, listeners })
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    pub fn graph(&self, graph: GraphId) -> &Graph {
        &self.program.graphs[usize::from(graph.0)]
    }

    #[inline]
    pub fn layout(&self, layout: LayoutId) -> &Layout {
        &self.program.layouts[usize::from(layout.0)]
    }

    /// The graphs that hear an event, in the order in which they do.
    pub fn listeners(&self, event: EventId) -> &[GraphId] {
        &self.listeners[event.0 as usize]
    }

    /// A graph's nodes for an event, in the order in which they run.
    pub fn handlers(&self, graph: GraphId, event: EventId) -> &[HandlerId] {
        self.routine(graph, event).map_or(&[], |routine| &routine.handlers)
    }

    /// The index of an event node among its graph's nodes.
    pub fn node_of(&self, graph: GraphId, handler: HandlerId) -> u32 {
        self.graph(graph).handlers[handler.0 as usize].node
    }

    /// Whether a graph is batched when an event is swept, or why not. None where the question does not arise.
    pub fn batching(&self, graph: GraphId, event: EventId) -> Option<Result<(), Unbatched>> {
        Some(self.routine(graph, event)?.plan.as_ref()?.as_ref().map(drop).map_err(|&reason| reason))
    }

    /// The instructions of a graph's nodes for an event that keep instances out of blocks when they come to them.
    pub fn obstacles(&self, graph: GraphId, event: EventId) -> Vec<Unbatched> {
        let analysis = Analysis::new(&self.program, &self.bindings, &self.formulas, graph, &self.linked(graph).code);
        analysis.obstacles(self.handlers(graph, event), self.routine(graph, event).and_then(Routine::usable_plan))
    }

    pub(crate) fn for_stepping(&self, graph: GraphId) -> &[Threaded] {
        let linked = self.linked(graph);
        linked.for_stepping.get_or_init(|| thread(graph.0.into(), &linked.code, true))
    }

    pub(crate) fn linked(&self, graph: GraphId) -> &LinkedGraph {
        &self.graphs[usize::from(graph.0)]
    }

    pub(crate) fn entry(&self, graph: GraphId, handler: HandlerId) -> usize {
        self.graph(graph).handlers[handler.0 as usize].entry as usize
    }

    /// The registers of a call's inputs, and those of its outputs.
    pub(crate) fn call_registers(&self, graph: GraphId, call: &Decoded) -> [&[Register]; 2] {
        self.graph(graph).call_registers(&self.program.imports[call.at(0)], call.wide())
    }

    /// A graph's function for the event of its call.
    pub(crate) fn function(&self, graph: GraphId, event: EventId) -> Option<HandlerId> {
        let is_function = |&handler: &HandlerId| self.linked(graph).code[self.entry(graph, handler)].op == Op::Enter;
        self.handlers(graph, event).first().copied().filter(is_function)
    }

    #[inline]
    pub(crate) fn routine(&self, graph: GraphId, event: EventId) -> Option<&Routine> {
        let routines = &self.linked(graph).routines;
        routines.binary_search_by_key(&event.0, |routine| routine.event.0).ok().map(|index| &routines[index])
    }
}

fn routines(graph: &Graph, code: &[Decoded]) -> Vec<Routine> {
    let mut routines = BTreeMap::new();
    let new = |event| Routine {
        event: EventId(event),
        handlers: Vec::new(),
        awaited: false,
        plan: None,
        weight_apart: None,
        reaches: Vec::new(),
    };
    for (index, Handler { event, .. }) in (0..).zip(&graph.handlers) {
        routines.entry(event.0).or_insert_with_key(|&event| new(event)).handlers.push(HandlerId(index));
    }
    for listen in code.iter().filter(|instruction| instruction.op == Op::Listen) {
        routines.entry(listen.operands[0].into()).or_insert_with_key(|&event| new(event)).awaited = true;
    }
    routines.into_values().collect()
}
