//! How an instruction is encoded, and what its operands can be.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Simd, mask64x8, u64x8};

use super::{Alone, Interpreter, Op, Slot};

pub type Register = u16;

/// Ten bytes: an opcode and four operands. A wide operand takes the last two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Instruction {
    pub opcode: u16,
    pub operands: [u16; 4],
}

/// An instruction whose opcode is known to exist.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Decoded {
    pub op: Op,
    pub operands: Operands,
}

pub(crate) type Operands = [u16; 4];

pub(crate) trait OperandsExt {
    /// The operand at `index`, as an index.
    fn at(&self, index: usize) -> usize;
    fn wide(&self) -> usize;
}

impl OperandsExt for Operands {
    #[inline(always)]
    fn at(&self, index: usize) -> usize {
        usize::from(self[index])
    }

    #[inline(always)]
    fn wide(&self) -> usize {
        self.at(2) | self.at(3) << 16
    }
}

/// What an operand means. [`Op::operands`] lists them for each instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    Write(Class),
    Read(Class),
    /// An argument of the event.
    Argument,
    /// A column of the graph's table: of the running one, unless a `Graph` operand comes before.
    Variable,
    Graph,
    Shared,
    /// A column of the host's [`Owners`](crate::Owners).
    Field,
    Import,
    /// How many pieces a list has.
    Count,
    /// How many flows are started.
    Sides,
    /// A slot of the items of the instruction's list.
    Part,
    Event,
    /// An index in the graph's handlers.
    Function,
    /// Wide: an index in the graph's code.
    Target,
    /// Wide: where a list begins in [`Graph::lists`](super::Graph::lists).
    List,
    /// Wide: like `List`, for a count and that many registers.
    Reads,
    Writes,
    /// Wide: an index in [`Graph::frames`](super::Graph::frames).
    Frame,
}

/// The registers that an operand accepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Int,
    Float,
    Text,
    Object,
    /// A list or map, of one layout for all such operands of the instruction.
    Collection,
    /// Like `Collection`, but no map.
    Items,
    Texts,
    /// A list whose items have an order.
    Ordered,
    /// Any kind, as long as the instruction's other `Any` operands, and the place it loads or stores, have it too.
    Any,
}

impl Operand {
    pub fn is_wide(self) -> bool {
        matches!(self, Self::Target | Self::List | Self::Reads | Self::Writes | Self::Frame)
    }
}

impl Instruction {
    /// Encodes `values`, one for each of the instruction's operands.
    pub fn new(op: Op, values: &[u32]) -> Self {
        let mut operands = [0; 4];
        for (index, (operand, &value)) in op.operands().iter().zip(values).enumerate() {
            if operand.is_wide() {
                operands[2..].copy_from_slice(&[value as u16, (value >> 16) as u16]);
            } else {
                operands[index] = value as u16;
            }
        }
        Self { opcode: op as u16, operands }
    }

    pub fn op(self) -> Option<Op> {
        Op::ALL.get(usize::from(self.opcode)).copied()
    }

    /// Each operand with its value. An unknown opcode has none.
    pub fn values(self) -> impl Iterator<Item = (Operand, u32)> {
        self.decode().into_iter().flat_map(Decoded::values)
    }

    pub(crate) fn decode(self) -> Option<Decoded> {
        Some(Decoded { op: self.op()?, operands: self.operands })
    }
}

impl Decoded {
    pub(crate) fn at(&self, index: usize) -> usize {
        self.operands.at(index)
    }

    pub(crate) fn wide(&self) -> usize {
        self.operands.wide()
    }

    pub(crate) fn values(self) -> impl Iterator<Item = (Operand, u32)> {
        let value = move |index, operand: Operand| if operand.is_wide() { self.wide() } else { self.at(index) };
        self.op.operands().iter().enumerate().map(move |(index, &operand)| (operand, value(index, operand) as u32))
    }

    pub(crate) fn target(self) -> Option<usize> {
        self.op.operands().contains(&Operand::Target).then(|| self.wide())
    }

    /// Where a flow can be after this instruction at `pc`.
    pub(crate) fn successors(self, pc: usize) -> impl Iterator<Item = usize> {
        let goes_on = !matches!(self.op, Op::Jump | Op::Loop | Op::End | Op::Return);
        goes_on.then_some(pc + 1).into_iter().chain(self.target())
    }
}

/// One instruction, as a type.
pub(crate) trait Kernel {
    fn run<I: Interpreter>(interpreter: &mut I, operands: &Operands) -> I::Step;
}

/// An instruction that no block runs, as a type.
pub(crate) trait SideEffect {
    fn run_alone<I: Alone>(interpreter: &mut I, operands: &Operands) -> I::Step;
}

pub(crate) trait Visitor {
    type Output;

    fn visit<K: Kernel>(self) -> Self::Output;
}

/// An instruction that computes one slot from up to three, and is defined for every bit pattern.
pub(crate) trait Arithmetic {
    const INPUTS: usize;
    /// Whether [`Self::vector`] is faster than [`Self::scalar`] for each lane that needs it.
    const VECTOR: bool;

    fn scalar(inputs: [Slot; 3]) -> Slot;
    fn vector<S: Simd>(simd: S, inputs: [u64x8<S>; 3]) -> u64x8<S>;
}

/// A test of two slots.
pub(crate) trait Comparison {
    /// Whether [`Self::vector`] gives the lanes in which it does not hold. A block then inverts them all at once.
    const INVERTED: bool;

    fn scalar(a: Slot, b: Slot) -> bool;
    fn vector<S: Simd>(a: u64x8<S>, b: u64x8<S>) -> mask64x8<S>;
}
