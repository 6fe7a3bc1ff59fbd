//! A compiled program, as it is stored.

use serde::{Deserialize, Serialize};

use super::{ConstantList, Instruction, Layout, LayoutId, Op, Register};

/// Eight untagged bytes. All zeros is every kind's default: 0, 0.0, the empty text or list, no object.
pub type Slot = u64;

/// The most registers and constants that a graph can have, together.
pub const MAX_REGISTERS: usize = 1 << 16;
/// The most instructions that a graph can have.
pub const MAX_INSTRUCTIONS: usize = 1 << 20;
/// The most slots that an event's arguments can take, and likewise a function's results and a list's item.
pub const MAX_ARGUMENTS: usize = 1 << 10;
/// The most slots that a host function's inputs can take, and likewise its outputs.
pub const MAX_CALL_SLOTS: usize = 16;

/// What a slot holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Kind {
    /// Bools and colors too.
    Int,
    Float,
    /// A handle to the [`Heap`](crate::Heap). In a program, an index in [`Program::texts`].
    Text,
    /// An [`OwnerKey`](crate::OwnerKey). In a program, none.
    Object,
    /// A handle to a list or map on the [`Heap`](crate::Heap). In a program, 0 is the empty one, and the others count
    /// through [`Program::constant_lists`].
    List(LayoutId),
}

impl Kind {
    /// Whether it keeps something on the heap alive.
    pub fn is_handle(self) -> bool {
        matches!(self, Self::Text | Self::List(_))
    }
}

/// An index in [`Program::graphs`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct GraphId(pub u16);

/// An index in [`Program::events`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct EventId(pub u32);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Program {
    /// In the order in which they hear an event.
    pub graphs: Vec<Graph>,
    pub shared: Vec<Variable>,
    /// The constant texts. The first is the empty one.
    pub texts: Vec<String>,
    pub layouts: Vec<Layout>,
    pub constant_lists: Vec<ConstantList>,
    pub events: Vec<Event>,
    pub imports: Vec<Import>,
    /// The columns that the host must keep for each owner.
    pub fields: Vec<Field>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Graph {
    pub id: String,
    /// Where it came from, for messages.
    pub file: String,
    /// The columns of its table.
    pub variables: Vec<Variable>,
    /// The registers that instructions write.
    pub registers: Vec<Kind>,
    /// The registers after those, which are only read. So every instruction takes constant operands.
    pub constants: Vec<Literal>,
    #[serde(with = "words")]
    pub code: Vec<Instruction>,
    /// For each instruction, the node it came from, as an index in `nodes`.
    pub origins: Vec<u32>,
    pub nodes: Vec<String>,
    /// Operands that do not fit in their instruction.
    pub lists: Vec<u16>,
    /// Those of one event run in this order.
    pub handlers: Vec<Handler>,
    pub frames: Vec<Frame>,
    pub scopes: Vec<Scope>,
    /// The library graphs whose functions were compiled into this one: the first of their `nodes`, and their file.
    pub borrowed: Vec<(u32, String)>,
    /// The variable that holds the state of an instance's random numbers, if it draws any. The host seeds it.
    pub stream: Option<u16>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Literal {
    pub kind: Kind,
    pub bits: Slot,
}

/// One slot of a variable. A vec2 is two, `speed.x` and `speed.y`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variable {
    pub id: String,
    pub initial: Literal,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Field {
    pub name: String,
    pub kind: Kind,
}

/// Something that starts flows, or the call of a function. The topic tells apart events of one name, as the key does
/// for a key press.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Event {
    pub name: String,
    pub topic: String,
    pub arguments: Vec<Kind>,
    /// What a function gives back.
    pub results: Vec<Kind>,
}

/// A host function, found by name and signature when the program is linked.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Import {
    pub name: String,
    pub inputs: Vec<Kind>,
    pub outputs: Vec<Kind>,
}

/// An event node, or a function if it begins with [`Op::Enter`]. Its code reaches from `entry` to the next handler's, and no jump leaves it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Handler {
    pub event: EventId,
    pub node: u32,
    pub entry: u32,
}

/// What a flow is while it waits or calls at one point, in the graph's terms rather than the bytecode's.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    /// The innermost loop, sequence, side or inlined call that the point lies in.
    pub scope: Option<u32>,
    pub live: Vec<Saved>,
    /// What it hands to the function that it calls.
    pub arguments: Vec<Register>,
    /// What it is given when it goes on.
    pub results: Vec<Register>,
}

/// A register that is needed after a wait.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Saved {
    pub register: Register,
    /// A local variable's id, or `node.port`.
    pub name: String,
    /// The bits of the [`Literal`] that it holds when a flow begins, for a flow from a program that did not keep it.
    pub initial: Slot,
    /// Whether the graph as it is drawn reads it again. If not, it is kept only for a debugger, and is not hashed.
    pub is_read: bool,
}

/// Being inside one flow output of a node, or inside the function that it calls.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scope {
    /// Always an earlier scope.
    pub parent: Option<u32>,
    pub node: u32,
    pub output: u32,
}

/// How `Format` writes a piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u16)]
pub enum Style {
    Text,
    Bool,
    Int,
    Float,
    /// Held as `0xrrggbbaa` with its bits flipped, so that the default is white.
    Color,
    Object,
    /// Writes nothing, but says how many decimals the next piece has, if that is a number.
    Decimals,
    /// These bring the piece before them to a width in characters: with spaces before it, with spaces after it, or with
    /// zeros before its digits.
    PadStart,
    PadEnd,
    PadZeros,
}

impl Style {
    pub fn decode(code: u16) -> Option<Self> {
        use Style::*;
        [Text, Bool, Int, Float, Color, Object, Decimals, PadStart, PadEnd, PadZeros].get(usize::from(code)).copied()
    }

    pub fn kind(self) -> Kind {
        match self {
            Self::Text => Kind::Text,
            Self::Bool | Self::Int | Self::Color => Kind::Int,
            Self::Decimals | Self::PadStart | Self::PadEnd | Self::PadZeros => Kind::Int,
            Self::Float => Kind::Float,
            Self::Object => Kind::Object,
        }
    }
}

impl Graph {
    pub fn kind_of(&self, register: Register) -> Option<Kind> {
        self.registers.get(usize::from(register)).copied().or_else(|| Some(self.constant(register)?.kind))
    }

    /// The value of a register that is a constant.
    pub fn constant(&self, register: Register) -> Option<Literal> {
        self.constants.get(usize::from(register).checked_sub(self.registers.len())?).copied()
    }

    /// The code of the handler with this index.
    pub fn code_of(&self, handler: usize) -> std::ops::Range<usize> {
        let end = self.handlers.get(handler + 1).map_or(self.code.len(), |next| next.entry as usize);
        self.handlers[handler].entry as usize..end
    }

    /// The registers of a call's inputs and those of its outputs, given where its list begins.
    #[inline]
    pub fn call_registers(&self, import: &Import, list: usize) -> [&[Register]; 2] {
        let (inputs, rest) = self.lists[list..].split_at(import.inputs.len());
        [inputs, &rest[..import.outputs.len()]]
    }

    /// The registers of a [`Reads`](super::Operand::Reads) or [`Writes`](super::Operand::Writes) operand.
    #[inline]
    pub fn listed(&self, list: usize) -> &[Register] {
        &self.lists[list + 1..][..self.lists[list].into()]
    }

    /// The style and register of each piece of a `Format`, given their count and where its list begins.
    #[inline]
    pub(crate) fn pieces(&self, count: usize, list: usize) -> &[[u16; 2]] {
        self.lists[list..][..2 * count].as_chunks().0
    }

    /// The frame map of the instruction at `pc`, which must have one.
    pub(crate) fn frame_at(&self, pc: usize) -> &Frame {
        let [.., low, high] = self.code[pc].operands.map(usize::from);
        &self.frames[low | high << 16]
    }

    pub fn is_function(&self, handler: &Handler) -> bool {
        self.code.get(handler.entry as usize).and_then(|first| first.op()) == Some(Op::Enter)
    }

    /// The file that a node is in.
    pub fn file_of(&self, node: u32) -> &str {
        self.borrowed.iter().rfind(|(first, _)| *first <= node).map_or(&self.file, |(_, file)| file)
    }

    /// The id of the node that the instruction at `pc` came from.
    pub fn node_at(&self, pc: usize) -> &str {
        &self.nodes[self.origins[pc] as usize]
    }
}

/// Stores code as one run of little-endian bytes.
mod words {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    use super::Instruction;

    pub(super) fn serialize<S: Serializer>(code: &[Instruction], serializer: S) -> Result<S::Ok, S::Error> {
        let words: &[u16] = bytemuck::cast_slice(code);
        serializer.serialize_bytes(&words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>())
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Instruction>, D::Error> {
        let bytes = serde_bytes::ByteBuf::deserialize(deserializer)?;
        if !bytes.len().is_multiple_of(size_of::<Instruction>()) {
            return Err(D::Error::custom("the code ends in the middle of an instruction"));
        }
        let words: Vec<u16> = bytes.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair)).collect();
        Ok(bytemuck::cast_slice(&words).to_vec())
    }
}
