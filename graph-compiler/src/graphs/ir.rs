//! The intermediate form of one event node's flow: blocks of the VM's instructions over unlimited registers.
//!
//! A register is a constant, a temporary that is written once, or a named variable of the flow: a local, or what a
//! flow node last gave. Only named ones hold values from one flow node to the next, so only they can be in a frame map.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spindle_formats::Type;
use spindle_formats::probes::Point;
use spindle_vm::{Kind, Literal, Op, Style};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Reg(pub u32);

impl Reg {
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

/// An index in a function's blocks. The first is the entry.
pub(super) type BlockId = usize;

#[derive(Debug, Default)]
pub(super) struct Function {
    pub blocks: Vec<Block>,
    pub registers: Vec<RegisterInfo>,
    pub probes: Vec<Probe>,
    constants: FxHashMap<Literal, Reg>,
}

#[derive(Debug)]
pub(super) struct RegisterInfo {
    pub kind: Kind,
    pub role: Role,
    /// The bits that a named one has when its flow or call begins.
    pub initial: u64,
}

/// A [`Probe`](spindle_formats::probes::Probe) before it has its place in the code.
#[derive(Debug)]
pub(super) struct Probe {
    pub point: Point,
    pub calls: Vec<u32>,
    pub object: Option<Reg>,
    pub values: Vec<Probed>,
}

#[derive(Clone, Debug)]
pub(super) struct Probed {
    pub name: String,
    pub ty: Type,
    pub slots: SmallVec<[Reg; 2]>,
}

#[derive(Debug)]
pub(super) enum Role {
    Constant(u64),
    Temporary,
    Named(String),
}

#[derive(Debug, Default)]
pub(super) struct Block {
    pub code: Vec<Inst>,
    pub exit: Exit,
    /// The node that the exit came from.
    pub node: u32,
}

#[derive(Clone, Debug)]
pub(super) struct Inst {
    pub op: Op,
    pub outputs: SmallVec<[Reg; 2]>,
    pub inputs: SmallVec<[Reg; 4]>,
    pub detail: Detail,
    pub node: u32,
}

/// The operands that are no registers.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Detail {
    None,
    /// An argument, a variable, a shared variable, a field, a slot of an item, or an event.
    Index(u16),
    Behavior {
        graph: u16,
        column: u16,
    },
    /// A pure call changes nothing, so it can be dropped or shared.
    Call {
        import: u16,
        pure: bool,
    },
    Format(Box<[Style]>),
    /// Other flows or functions may run meanwhile, so it has a frame map. The inputs that are no operands are handed
    /// over, and the outputs given back. `index` is its event, function or count of sides.
    Wait {
        scope: Option<u32>,
        index: u16,
    },
    /// This and the next become no instruction, and only keep their inputs alive. This one follows a wait.
    Keep,
    /// An index in the function's probes. The inputs are its object, and then its values.
    Probe(u32),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Exit {
    #[default]
    /// Ends the flow, or with `Return` as the block's last instruction, the function.
    End,
    /// With `round`, taking it begins a round of a loop node, and counts against the flow's budget.
    Jump { to: BlockId, round: bool },
    /// `round` is about the way to `yes`.
    Branch { test: Op, operands: [Reg; 2], yes: BlockId, no: BlockId, round: bool },
}

/// The graph needs more room than the VM, or the compiler's patience, has.
#[derive(Debug)]
pub(super) struct TooLarge(pub &'static str);

impl Function {
    pub(super) fn register(&mut self, kind: Kind, role: Role) -> Reg {
        self.registers.push(RegisterInfo { kind, role, initial: 0 });
        Reg(self.registers.len() as u32 - 1)
    }

    pub(super) fn constant(&mut self, literal: Literal) -> Reg {
        if let Some(&register) = self.constants.get(&literal) {
            return register;
        }
        let register = self.register(literal.kind, Role::Constant(literal.bits));
        self.constants.insert(literal, register);
        register
    }

    pub(super) fn int(&mut self, int: i64) -> Reg {
        self.constant(Literal { kind: Kind::Int, bits: int as u64 })
    }

    pub(super) fn kind(&self, register: Reg) -> Kind {
        self.registers[register.index()].kind
    }

    /// The bits of a register that is a constant.
    pub(super) fn bits(&self, register: Reg) -> Option<u64> {
        if let Role::Constant(bits) = self.registers[register.index()].role { Some(bits) } else { None }
    }

    pub(super) fn is_temporary(&self, register: Reg) -> bool {
        matches!(self.registers[register.index()].role, Role::Temporary)
    }

    pub(super) fn block(&mut self) -> BlockId {
        self.blocks.push(Block::default());
        self.blocks.len() - 1
    }

    /// How many ways lead into each block. The start of the flow is one.
    pub(super) fn ways_in(&self) -> Vec<u32> {
        let mut counts = vec![0; self.blocks.len()];
        self.blocks.iter().flat_map(|block| block.exit.targets()).chain([0]).for_each(|block| counts[block] += 1);
        counts
    }
}

impl Inst {
    pub(super) fn new(op: Op, outputs: &[Reg], inputs: &[Reg], detail: Detail, node: u32) -> Self {
        Self { op, outputs: SmallVec::from_slice(outputs), inputs: SmallVec::from_slice(inputs), detail, node }
    }

    /// One that becomes no instruction.
    pub(super) fn mark(detail: Detail, inputs: &[Reg], node: u32) -> Self {
        Self::new(Op::Jump, &[], inputs, detail, node)
    }

    pub(super) fn is_mark(&self) -> bool {
        matches!(self.detail, Detail::Keep | Detail::Probe(_))
    }

    /// Whether it does more than write its outputs.
    pub(super) fn has_effect(&self) -> bool {
        match self.detail {
            Detail::Call { pure, .. } => !pure,
            Detail::Wait { .. } => true,
            _ => self.outputs.is_empty() || matches!(self.op, Op::Own | Op::AddKey | Op::Enter),
        }
    }

    /// Whether its result follows from its inputs alone.
    pub(super) fn is_arithmetic(&self) -> bool {
        self.op.evaluate([0; 3]).is_some()
    }
}

impl Exit {
    pub(super) fn jump(to: BlockId) -> Self {
        Self::Jump { to, round: false }
    }

    pub(super) fn targets(self) -> impl DoubleEndedIterator<Item = BlockId> {
        match self {
            Self::End => [None, None],
            Self::Jump { to, .. } => [Some(to), None],
            Self::Branch { yes, no, .. } => [Some(yes), Some(no)],
        }
        .into_iter()
        .flatten()
    }

    pub(super) fn retarget(&mut self, mut new: impl FnMut(BlockId) -> BlockId) {
        match self {
            Self::End => {}
            Self::Jump { to, .. } => *to = new(*to),
            Self::Branch { yes, no, .. } => (*yes, *no) = (new(*yes), new(*no)),
        }
    }

    pub(super) fn inputs(&self) -> &[Reg] {
        if let Self::Branch { operands, .. } = self { operands } else { &[] }
    }
}
