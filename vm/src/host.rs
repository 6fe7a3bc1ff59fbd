//! What the VM asks of the program that embeds it.

use std::borrow::Cow;
use std::ops::BitOr;

use crate::batch::LANES;
use crate::{GraphId, Heap, InstanceKey, MAX_CALL_SLOTS, MAX_TEXT_BYTES, OwnerKey, Owners, Sight, Slot, Store};

pub trait Host {
    fn memory(&mut self) -> Memory<'_>;

    /// Runs the function that the program imports at this index. It must not remove owners or instances.
    fn call(&mut self, import: usize, call: &mut Call) -> Result<(), Trouble>;

    /// Appends what an owner is called as text.
    fn write_name(&self, owner: OwnerKey, text: &mut String);

    fn has_tag(&self, owner: OwnerKey, tag: Slot) -> bool;

    /// How many owners have a tag, and have not been destroyed.
    fn count_with_tag(&self, tag: Slot) -> usize;

    /// Appends those.
    fn list_with_tag(&self, tag: Slot, owners: &mut Vec<OwnerKey>);

    /// Takes a fault, or a warning that this node has not given before.
    fn report(&mut self, report: Report);

    /// Is shown flows, while the machine has a [`Watch`](crate::Watch).
    fn see(&mut self, _sight: &Sight) {}

    /// Is told which graph's work begins, likewise.
    fn turn_to(&mut self, _graph: GraphId) {}
}

/// The state that bytecode works on.
pub struct Memory<'a> {
    pub store: &'a mut Store,
    pub heap: &'a mut Heap,
    pub owners: &'a mut Owners,
}

/// The inputs of a function, or its outputs.
pub type Slots = [Slot; MAX_CALL_SLOTS];

/// The [`Slots`] of many flows, as a column for each slot. A loop over the flows then compiles to vector code.
pub type Sheet = [[Slot; LANES]; MAX_CALL_SLOTS];

/// A host function of numbers alone, which has no trouble with any. It replaces its inputs by its outputs, on any thread.
#[derive(Clone, Copy, Debug)]
pub struct Formula {
    pub for_one: fn(&mut Slots),
    /// For so many flows.
    pub for_many: fn(&mut Sheet, usize),
}

pub struct Call {
    pub inputs: Slots,
    /// All 0 when the call begins, so a function that gives up gives defaults.
    pub outputs: Slots,
    pub instance: InstanceKey,
    pub origin: Origin,
    /// What the function has done beyond reading and giving texts and lists, as that many bytes moved.
    pub work: usize,
}

impl Call {
    pub(crate) fn new(instance: InstanceKey, origin: Origin) -> Self {
        Self { inputs: [0; MAX_CALL_SLOTS], outputs: [0; MAX_CALL_SLOTS], instance, origin, work: 0 }
    }
}

/// A node of the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Origin {
    pub graph: GraphId,
    /// An index in the graph's nodes.
    pub node: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trouble {
    /// The flow goes on. Each node gives each warning once.
    Warning(Cow<'static, str>),
    /// The flow goes on. Each node gives only its first, whatever the others say.
    Error(String),
    /// The flow is stopped, and its event node is switched off.
    Fault(String),
}

impl Trouble {
    pub const NO_OBJECT: Self = Self::warning("there is no object here: it is none, or it is gone");
    pub(crate) const NO_INSTANCE: Self =
        Self::warning("there is no such behavior here: the object is none, is gone, or does not have it");
    pub const NO_ITEM: Self = Self::warning("there is no such item: the index is out of range, or the key is missing");

    #[cold]
    pub fn text_too_long() -> Self {
        Self::Fault(format!("this text grew longer than {} MiB", MAX_TEXT_BYTES >> 20))
    }

    pub const fn warning(message: &'static str) -> Self {
        Self::Warning(Cow::Borrowed(message))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Report {
    pub origin: Origin,
    pub trouble: Trouble,
}

impl Report {
    /// What it is remembered as, so that it is given only once.
    pub(crate) fn gist(&self) -> Cow<'_, Self> {
        match self.trouble {
            Trouble::Error(_) => Cow::Owned(Self { origin: self.origin, trouble: Trouble::Error(String::new()) }),
            _ => Cow::Borrowed(self),
        }
    }
}

/// A set of the parts that the host has divided its state into, one bit each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effects(pub u32);

impl Effects {
    pub const NONE: Self = Self(0);
    /// The [`Store`]. The VM cannot watch what a function reads there, so such a function is never batched.
    pub const STORE: Self = Self(1);
    /// Not state, but a mark among the reads: the function looks at [`Call::instance`].
    pub const CALLER: Self = Self(2);

    /// The host's own part with this number.
    pub const fn part(number: u32) -> Self {
        Self(4 << number)
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for Effects {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// What a host function touches. Batching relies on this being the whole truth.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Binding {
    pub reads: Effects,
    pub writes: Effects,
}

impl BitOr for Binding {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self { reads: self.reads | other.reads, writes: self.writes | other.writes }
    }
}
