//! From checked nodes to the intermediate form.
//!
//! What happens when a flow runs out of wires depends on the loops and sequences that it is in. Here that is settled
//! before the game runs: a flow node gets a block for each such scope that it can be reached in, nearly always one. So
//! only calls that are not inlined need a stack, and a waiting flow is its place in the code and a few values.

mod access;
mod collections;
mod compare;
mod control;
mod flow;
mod functions;
mod items;
mod latches;
mod loops;
mod machines;
mod messages;
mod places;
mod probes;
mod random;
mod read_ahead;
mod records;
mod text;
mod values;
mod visits;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spindle_formats::{Constant, Type};
use spindle_vm::{Graph, Kind, MAX_INSTRUCTIONS, Op, Scope, Variable};

use super::check::{CheckedNode, FunctionUse, NodeId, Reach};
use super::ir::{BlockId, Detail, Exit, Function, Inst, Probed, Reg, Role, TooLarge};
use super::pools::Pools;
use crate::Options;
use functions::{EvaluatedWithin, WayOut};

/// The registers of one value.
type Slots = SmallVec<[Reg; 2]>;

/// An index in the graph's scopes, or none at the top of a flow.
type ScopeId = Option<u32>;

/// How many instructions and nodes a graph may take before it is optimised.
const MOST_WORK: usize = 2 * MAX_INSTRUCTIONS;

/// For each pure node, its outputs and the moment that they are from.
type Evaluated = Vec<(usize, SmallVec<[Slots; 1]>)>;

/// Lowers the event nodes and functions of one graph.
pub(super) struct Lowerer<'a> {
    graphs: Reach<'a>,
    graph: u16,
    /// Those of the graph, or of the library whose function is being lowered.
    nodes: &'a [CheckedNode<'a>],
    pools: &'a mut Pools,
    scopes: Vec<Scope>,
    /// For each scope, what it is and where a flow goes on that runs out of wires in it.
    regions: Vec<(Region, BlockId)>,
    /// For each origin, whether its node has ever opened a scope.
    has_scopes: Vec<bool>,
    /// For each stretch of the graph's own nodes, whether it has been read ahead.
    is_fetched: Vec<bool>,
    evaluated: Evaluated,
    evaluated_within: EvaluatedWithin,
    /// Counts the runs of flow nodes. Each evaluates its pure nodes anew.
    moment: usize,
    work: usize,
    flow: Flow<'a>,
    /// The graph's, with the hidden ones so far, which are found by name.
    variables: Vec<Variable>,
    hidden: FxHashMap<String, u16>,
    /// The nodes of libraries that code has been made for. As origins they follow the graph's nodes and machines.
    borrowed: IndexSet<(usize, &'a str)>,
    options: Options,
    /// The functions that are being inlined, outermost first, and how many more nodes that may come to.
    inlined: Vec<(usize, usize)>,
    allowance: usize,
    /// The functions that need code of their own.
    apart: IndexMap<(usize, usize), FunctionUse<'a>>,
}

#[derive(Clone, Copy)]
enum Region {
    /// A flow output of this loop or sequence. Unlike the others, it can be left by a wire.
    Within(NodeId),
    Side,
    Function,
}

/// The state for one event node, or one function that is not inlined.
#[derive(Default)]
struct Flow<'a> {
    function: Function,
    block: BlockId,
    /// The node that instructions are being made for.
    node: u32,
    call: Activation<'a>,
    /// The results of `and` and `or`, which a branch can take apart.
    logic: FxHashMap<Reg, (Op, [Reg; 2])>,
}

/// The state for one call of a function, or for an event's own nodes.
#[derive(Default)]
struct Activation<'a> {
    /// The graph that its nodes are from, unless that is the one being lowered.
    library: Option<usize>,
    /// The object whose behavior's function it is, if that is called through a reference.
    object: Option<Reg>,
    blocks: FxHashMap<(NodeId, ScopeId), BlockId>,
    pending: Vec<(NodeId, ScopeId, BlockId)>,
    /// The scope of each side and task, by its node and output.
    sides: FxHashMap<(NodeId, usize), u32>,
    /// By node and port, or for a local variable by its id alone.
    named: FxHashMap<(Option<NodeId>, &'a str), Slots>,
    /// The block that gives those their first values, and what their names begin with.
    prologue: BlockId,
    prefix: String,
    root: ScopeId,
    way_out: Option<WayOut>,
    /// Only with probes: the calls that it is inlined in, its probes that show locals, and those locals.
    calls: Vec<u32>,
    steps: Vec<usize>,
    locals: Vec<Probed>,
}

/// The entry is the outermost prologue, and the flow ends in the block after it.
const ENTRY: BlockId = 0;
const END: BlockId = 1;

impl<'a> Lowerer<'a> {
    pub(super) fn new(graphs: Reach<'a>, variables: Vec<Variable>, options: Options, pools: &'a mut Pools) -> Self {
        let (graph, nodes) = (graphs.own.index as u16, &graphs.own.nodes);
        Self {
            graphs,
            graph,
            nodes,
            pools,
            scopes: Vec::new(),
            regions: Vec::new(),
            has_scopes: Vec::new(),
            evaluated: vec![Default::default(); nodes.len()],
            is_fetched: vec![false; nodes.len().div_ceil(read_ahead::STRETCH)],
            evaluated_within: Default::default(),
            moment: 0,
            work: 0,
            flow: Flow::default(),
            variables,
            hidden: FxHashMap::default(),
            borrowed: IndexSet::new(),
            options,
            inlined: Vec::new(),
            allowance: 0,
            apart: IndexMap::new(),
        }
    }

    /// Fills in all of a graph that its code refers to by number.
    pub(super) fn describe(self, graph: &mut Graph) {
        let own = self.graphs.own;
        graph.nodes = own.nodes.iter().map(|node| node.id.to_owned()).collect();
        graph.nodes.extend(own.symbol.machines.keys().map(|machine| format!("machines.{machine}")));
        for (library, node) in self.borrowed {
            let file = self.graphs.get(library).symbol.file;
            if graph.borrowed.last().is_none_or(|(_, last)| last != file) {
                graph.borrowed.push((graph.nodes.len() as u32, file.into()));
            }
            graph.nodes.push(node.into());
        }
        (graph.scopes, graph.variables, graph.stream) =
            (self.scopes, self.variables, self.hidden.get(random::STREAM).copied());
    }

    /// A node's index among those that the graph's code names.
    fn origin(&mut self, node: NodeId) -> u32 {
        let Some(library) = self.flow.call.library else { return node as u32 };
        let own = self.graphs.own;
        (own.nodes.len() + own.symbol.machines.len() + self.borrowed.insert_full((library, self.nodes[node].id)).0)
            as u32
    }

    pub(super) fn output_kinds(&mut self, node: NodeId) -> Vec<Kind> {
        self.nodes[node].outputs.iter().flat_map(|output| &output.ty).flat_map(|ty| self.pools.kinds(ty)).collect()
    }

    /// The flow that begins at `first` when the event node `event` is heard.
    pub(super) fn lower(&mut self, event: NodeId, first: NodeId) -> Result<Function, TooLarge> {
        self.begin(event);
        self.go_on(event, first)
    }

    /// Begins a flow, which has no instructions yet.
    fn begin(&mut self, event: NodeId) {
        self.begin_with(event, Activation::default());
    }

    fn begin_with(&mut self, event: NodeId, call: Activation<'a>) {
        self.flow = Flow { node: event as u32, call, ..Flow::default() };
        let ([_, _, arguments], origin) = ([(); 3].map(|()| self.flow.function.block()), self.origin(event));
        self.flow.function.blocks.iter_mut().for_each(|block| block.node = origin);
        self.flow.function.blocks[ENTRY].exit = Exit::jump(arguments);
        self.flow.block = arguments;
    }

    /// Reads the event's arguments, and goes on with the flow at `first`.
    fn go_on(&mut self, event: NodeId, first: NodeId) -> Result<Function, TooLarge> {
        let slots: Vec<_> = (0..self.nodes[event].outputs.len()).flat_map(|port| self.given_by(event, port)).collect();
        for (index, &slot) in slots.iter().enumerate() {
            self.push(Op::LoadArgument, &[slot], &[], Detail::Index(index as u16));
        }
        self.probe_beginning(event);
        self.go_to(Some(first), None)?;
        self.run_pending()?;
        Ok(std::mem::take(&mut self.flow.function))
    }

    /// Lowers all nodes that the activation's flow has been found to come to.
    fn run_pending(&mut self) -> Result<(), TooLarge> {
        while let Some((node, scope, block)) = self.flow.call.pending.pop() {
            (self.flow.block, self.flow.node) = (block, node as u32);
            self.read_ahead(node);
            self.run(node, scope)?;
        }
        self.show_locals();
        Ok(())
    }

    fn spend(&mut self, work: usize) -> Result<(), TooLarge> {
        self.work += work;
        if self.work > MOST_WORK {
            return Err(TooLarge("it takes too many instructions"));
        }
        Ok(())
    }

    fn push(&mut self, op: Op, outputs: &[Reg], inputs: &[Reg], detail: Detail) {
        self.work += 1;
        let origin = self.origin(self.flow.node as usize);
        self.flow.function.blocks[self.flow.block].code.push(Inst::new(op, outputs, inputs, detail, origin));
    }

    /// Adds an instruction that writes a new temporary.
    fn compute(&mut self, op: Op, kind: Kind, inputs: &[Reg], detail: Detail) -> Reg {
        let result = self.flow.function.register(kind, Role::Temporary);
        self.push(op, &[result], inputs, detail);
        result
    }

    fn leave(&mut self, exit: Exit) {
        let origin = self.origin(self.flow.node as usize);
        let block = &mut self.flow.function.blocks[self.flow.block];
        (block.exit, block.node) = (exit, origin);
    }

    fn constant(&mut self, ty: &Type, constant: &Constant) -> Slots {
        self.pools.literals(ty, constant).into_iter().map(|literal| self.flow.function.constant(literal)).collect()
    }

    /// The registers of a local variable or a node's port, which hold `initial` when the flow or call begins, or else the
    /// type's default.
    fn named(&mut self, node: Option<NodeId>, name: &'a str, ty: &Type, initial: Option<&Constant>) -> Slots {
        if let Some(slots) = self.flow.call.named.get(&(node, name)) {
            return slots.clone();
        }
        let initial = self.constant(ty, initial.unwrap_or(&ty.default_value().to_constant()));
        let Activation { prologue, ref prefix, .. } = self.flow.call;
        let label =
            node.map_or_else(|| format!("{prefix}{name}"), |node| format!("{prefix}{}.{name}", self.nodes[node].id));
        let function = &mut self.flow.function;
        let mut slots = Slots::new();
        for (value, name) in initial.into_iter().zip(ty.slot_names(&label)) {
            let slot = function.register(function.kind(value), Role::Named(name));
            function.registers[slot.index()].initial = function.bits(value).unwrap_or(0);
            let origin = function.blocks[prologue].node;
            function.blocks[prologue].code.push(Inst::new(Op::Move, &[slot], &[value], Detail::None, origin));
            slots.push(slot);
        }
        self.note_local(node, name, ty, &slots);
        self.flow.call.named.insert((node, name), slots.clone());
        slots
    }

    /// The registers that hold what a flow node last gave at an output.
    fn given_by(&mut self, node: NodeId, output: usize) -> Slots {
        let output = &self.nodes[node].outputs[output];
        self.named(Some(node), output.name, checked(output.ty.as_ref()), None)
    }

    /// Sets named registers.
    fn assign(&mut self, targets: &[Reg], values: &[Reg]) {
        let values = self.shared(values);
        self.assign_unshared(targets, &values);
    }

    /// The value may be made of the targets, as when a vec2's halves change places.
    fn assign_unshared(&mut self, targets: &[Reg], values: &[Reg]) {
        let mut values = Slots::from(values);
        for value in values.iter_mut().skip(1).filter(|value| targets.contains(value)) {
            *value = self.compute(Op::Move, self.flow.function.kind(*value), &[*value], Detail::None);
        }
        for (&target, value) in targets.iter().zip(values) {
            self.push(Op::Move, &[target], &[value], Detail::None);
        }
    }
}

/// What checking has made sure of.
fn checked<T>(fact: Option<T>) -> T {
    fact.expect("only graphs without errors are lowered")
}
