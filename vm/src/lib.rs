//! Spindle's virtual machine. Internal to Spindle.
//!
//! A [`Program`] is verified and bound to its host's functions once, which gives a [`Linked`] program. All that changes
//! while it runs lies in the host's hands: the [`Store`] of instances and waiting flows, the [`Heap`], and the
//! [`Owners`] that instances are on. Those can be cloned and hashed. A [`Machine`] holds only scratch registers, and
//! runs flows over that state with one of two interpreters: `scalar`, an instance at a time, or `batch`, an
//! instruction at a time for a block of instances. Which of the two ran never shows.

mod batch;
mod bytecode;
mod columns;
mod digits;
mod format;
mod hash;
mod heap;
mod host;
mod link;
mod machine;
mod owners;
mod scalar;
mod store;
mod watch;
mod writes;

pub use batch::{Obstacle, Unbatched};
pub use bytecode::{
    Class, ConstantList, Event, EventId, Field, Frame, Graph, GraphId, Handler, Import, Instruction, Kind, Layout,
    LayoutId, Layouts, Literal, MAX_ARGUMENTS, MAX_CALL_SLOTS, MAX_INSTRUCTIONS, MAX_NESTING, MAX_REGISTERS, Op,
    Operand, Program, Register, Saved, Scope, Slot, Style, Variable, VerifyError,
};
pub use digits::{Decimals, MAX_DIGITS};
pub use hash::StateHasher;
pub use heap::{Heap, MAX_HEAP_BYTES, MAX_LIST_SLOTS, MAX_TEXT_BYTES, TEXT_OVERHEAD};
pub use host::{Binding, Call, Effects, Formula, Host, Memory, Origin, Report, Sheet, Slots, Trouble};
pub use link::{HandlerId, LinkError, Linked};
pub use machine::{Arguments, Counters, Limits, MAX_DEPTH, Machine};
pub use owners::{OwnerKey, Owners, ReleasedOwners};
pub use store::{Clock, InstanceKey, Released, Store, Waiting};
pub use watch::{Occasion, Position, Sight, Watch, WatchedGraph};
pub use writes::WriteMark;
