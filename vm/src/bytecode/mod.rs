//! Bytecode as data: the instruction set, the program that holds it, and the verifier.

mod instruction;
mod program;
mod table;
mod verify;
mod word;

pub use instruction::{Class, Instruction, Operand, Register};
pub use program::*;
pub use table::Op;
pub use verify::VerifyError;

pub(crate) use instruction::{Arithmetic, Comparison, Decoded, Kernel, Operands, OperandsExt, Visitor};
pub(crate) use table::{Interpreter, specialize};
pub(crate) use verify::verify;
