//! From checked nodes to the intermediate form.
//!
//! What happens when a flow runs out of wires depends on the loops and sequences that it is in. Here that is settled
//! before the game runs: a flow node gets a block for each such scope that it can be reached in, nearly always one. So
//! the VM needs no stack, and a waiting flow is its place in the code and a few values.

mod access;
mod collections;
mod compare;
mod flow;
mod items;
mod loops;
mod machines;
mod places;
mod records;
mod text;
mod values;
mod visits;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spindle_formats::{Constant, Type};
use spindle_vm::{Kind, MAX_INSTRUCTIONS, Op, Scope};

use super::check::{CheckedNode, NodeId};
use super::ir::{BlockId, Detail, Exit, Function, Inst, Reg, Role, TooLarge};
use super::pools::Pools;

/// The registers of one value.
type Slots = SmallVec<[Reg; 2]>;

/// An index in the graph's scopes, or none at the top of a flow.
type ScopeId = Option<u32>;

/// How many instructions and nodes a graph may take before it is optimised.
const MOST_WORK: usize = 2 * MAX_INSTRUCTIONS;

/// Lowers the event nodes of one graph.
pub(super) struct Lowerer<'a> {
    nodes: &'a [CheckedNode<'a>],
    graph: u16,
    pools: &'a mut Pools,
    pub scopes: Vec<Scope>,
    /// For each scope, where a flow goes on that runs out of wires in it.
    continuations: Vec<BlockId>,
    /// For each node, whether it has ever opened a scope.
    has_scopes: Vec<bool>,
    /// For each pure node, its outputs and the moment that they are from.
    evaluated: Vec<(usize, SmallVec<[Slots; 1]>)>,
    /// Counts the runs of flow nodes. Each evaluates its pure nodes anew.
    moment: usize,
    work: usize,
    flow: Flow<'a>,
}

/// The state for one event node.
#[derive(Default)]
struct Flow<'a> {
    function: Function,
    block: BlockId,
    /// The node that instructions are being made for.
    node: u32,
    blocks: FxHashMap<(NodeId, ScopeId), BlockId>,
    pending: Vec<(NodeId, ScopeId, BlockId)>,
    /// By node and port, or for a local variable by its id alone.
    named: FxHashMap<(Option<NodeId>, &'a str), Slots>,
    /// The results of `and` and `or`, which a branch can take apart.
    logic: FxHashMap<Reg, (Op, [Reg; 2])>,
}

/// The entry gives the named registers their first values, and the flow ends in the block after it.
const ENTRY: BlockId = 0;
const END: BlockId = 1;

impl<'a> Lowerer<'a> {
    pub(super) fn new(nodes: &'a [CheckedNode<'a>], graph: u16, pools: &'a mut Pools) -> Self {
        Self {
            nodes,
            graph,
            pools,
            scopes: Vec::new(),
            continuations: Vec::new(),
            has_scopes: vec![false; nodes.len()],
            evaluated: vec![Default::default(); nodes.len()],
            moment: 0,
            work: 0,
            flow: Flow::default(),
        }
    }

    /// The flow that begins at `first` when the event node `event` is heard.
    pub(super) fn lower(&mut self, event: NodeId, first: NodeId) -> Result<Function, TooLarge> {
        self.begin(event);
        self.go_on(event, first)
    }

    /// Begins a flow, which has no instructions yet.
    fn begin(&mut self, event: NodeId) {
        self.flow = Flow { node: event as u32, ..Flow::default() };
        let [_, _, arguments] = [(); 3].map(|()| self.flow.function.block());
        self.flow.function.blocks.iter_mut().for_each(|block| block.node = event as u32);
        self.flow.function.blocks[ENTRY].exit = Exit::jump(arguments);
        self.flow.block = arguments;
    }

    /// Reads the event's arguments, and goes on with the flow at `first`.
    fn go_on(&mut self, event: NodeId, first: NodeId) -> Result<Function, TooLarge> {
        let slots: Vec<_> = (0..self.nodes[event].outputs.len()).flat_map(|port| self.given_by(event, port)).collect();
        for (index, &slot) in slots.iter().enumerate() {
            self.push(Op::LoadArgument, &[slot], &[], Detail::Index(index as u16));
        }
        let first = self.enter(Some(first), None);
        self.leave(Exit::jump(first));

        while let Some((node, scope, block)) = self.flow.pending.pop() {
            self.flow.block = block;
            self.run(node, scope)?;
        }
        Ok(std::mem::take(&mut self.flow.function))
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
        let Flow { function, block, node, .. } = &mut self.flow;
        function.blocks[*block].code.push(Inst::new(op, outputs, inputs, detail, *node));
    }

    /// Adds an instruction that writes a new temporary.
    fn compute(&mut self, op: Op, kind: Kind, inputs: &[Reg], detail: Detail) -> Reg {
        let result = self.flow.function.register(kind, Role::Temporary);
        self.push(op, &[result], inputs, detail);
        result
    }

    fn leave(&mut self, exit: Exit) {
        let block = &mut self.flow.function.blocks[self.flow.block];
        (block.exit, block.node) = (exit, self.flow.node);
    }

    fn constant(&mut self, ty: &Type, constant: &Constant) -> Slots {
        self.pools.literals(ty, constant).into_iter().map(|literal| self.flow.function.constant(literal)).collect()
    }

    /// The registers of a local variable or a node's port, which hold `initial` when the flow begins, or else the
    /// type's default.
    fn named(&mut self, node: Option<NodeId>, name: &'a str, ty: &Type, initial: Option<&Constant>) -> Slots {
        if let Some(slots) = self.flow.named.get(&(node, name)) {
            return slots.clone();
        }
        let initial = self.constant(ty, initial.unwrap_or(&ty.default_value().to_constant()));
        let label = node.map_or_else(|| name.to_owned(), |node| format!("{}.{name}", self.nodes[node].id));
        let function = &mut self.flow.function;
        let mut slots = Slots::new();
        for (value, name) in initial.into_iter().zip(ty.slot_names(&label)) {
            let slot = function.register(function.kind(value), Role::Named(name));
            let origin = function.blocks[ENTRY].node;
            function.blocks[ENTRY].code.push(Inst::new(Op::Move, &[slot], &[value], Detail::None, origin));
            slots.push(slot);
        }
        self.flow.named.insert((node, name), slots.clone());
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
