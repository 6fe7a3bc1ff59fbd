//! Bytecode as data: the instruction set, the program that holds it, and the verifier.

mod instruction;
mod layout;
mod program;
mod table;
mod verify;
mod word;

pub use instruction::{Class, Instruction, Operand, Register};
pub use layout::{ConstantList, Layout, LayoutId, Layouts, MAX_NESTING};
pub use program::*;
pub use table::Op;
pub use verify::VerifyError;

pub(crate) use instruction::{Arithmetic, Comparison, Decoded, Kernel, Operands, OperandsExt, SideEffect, Visitor};
pub(crate) use table::{Alone, Interpreter, kernels, specialize};
pub(crate) use verify::verify;
