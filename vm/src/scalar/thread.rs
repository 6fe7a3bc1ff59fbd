//! Threaded code: each instruction is a small function that ends by jumping to the next one's, which the processor
//! predicts far better than one shared `match`.
//!
//! Going from one to the next costs as much as a simple instruction does, so each two common ones that follow each
//! other share a function. The second keeps its own too, for the jumps that lead to it.

use std::ops::ControlFlow::{Break, Continue};

use super::{Context, Scalar, Stop};
use crate::Op;
use crate::bytecode::{Decoded, Kernel, Operands, Visitor, kernels, specialize};
use crate::machine::Window;

/// Rust does not promise to turn a last call into a jump. Returning after this many keeps the stack shallow where it
/// does not.
const MOST_HOPS: u32 = 512;

/// An instruction with the function that runs it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Threaded {
    run: Handler,
    operands: Operands,
}

/// Runs the first instruction of some code, and up to a number of further ones. None means that they are used up.
type Handler = for<'a> fn(&'a [Threaded], &mut Window, &mut Context<'a>, u32) -> Option<Stop>;

/// A spare instruction follows the code, so that one check finds both an instruction and the one after it. A call has
/// the number of its [`Site`](super::Site) in place of its frame's.
pub(crate) fn thread(code: &[Decoded]) -> Vec<Threaded> {
    let mut sites = 0_u32..;
    let threaded = |(pc, &Decoded { op, mut operands }): (usize, &Decoded)| {
        if let Some(site) = (op == Op::CallFunction).then(|| sites.next()).flatten() {
            operands[2..].copy_from_slice(&[site as u16, (site >> 16) as u16]);
        }
        let paired = code.get(pc + 1).and_then(|next| paired(op, next.op));
        Threaded { run: paired.unwrap_or_else(|| specialize(op, Single)), operands }
    };
    code.iter().chain(code.last()).enumerate().map(threaded).collect()
}

/// Runs from the context's next instruction until one stops.
#[inline(always)]
pub(super) fn run(registers: &mut Window, context: &mut Context) -> Stop {
    loop {
        if let Some(stop) = (context.ahead[0].run)(context.ahead, registers, context, MOST_HOPS) {
            return stop;
        }
    }
}

struct Single;

impl Visitor for Single {
    type Output = Handler;

    fn visit<K: Kernel>(self) -> Handler {
        single::<K>
    }
}

#[inline(always)]
fn single<'a, K: Kernel>(
    code: &'a [Threaded],
    registers: &mut Window,
    context: &mut Context<'a>,
    hops: u32,
) -> Option<Stop> {
    let [instruction, _, ..] = code else { unreachable!("verified code never reaches the spare instruction") };
    let mut scalar = Scalar { ahead: &code[1..], registers, context };
    let step = K::run(&mut scalar, &instruction.operands);
    let ahead = scalar.ahead;
    if let (Continue(()), Some(next), Some(hops)) = (step, ahead.first(), hops.checked_sub(1)) {
        return (next.run)(ahead, registers, context, hops);
    }
    std::hint::cold_path();
    context.ahead = ahead;
    step.break_value()
}

/// `First` must not jump.
fn pair<'a, First: Kernel, Second: Kernel>(
    code: &'a [Threaded],
    registers: &mut Window,
    context: &mut Context<'a>,
    hops: u32,
) -> Option<Stop> {
    let [instruction, _, _, ..] = code else { unreachable!("the spare instruction is in no pair") };
    let ahead = &code[1..];
    if let Break(stop) = First::run(&mut Scalar { ahead, registers, context }, &instruction.operands) {
        std::hint::cold_path();
        context.ahead = ahead;
        return Some(stop);
    }
    single::<Second>(ahead, registers, context, hops)
}

macro_rules! pairs {
    (first or second: $($straight:ident)+; only second: $($last:ident)+;) => {
        /// The function that runs both instructions, if there is one.
        fn paired(first: Op, second: Op) -> Option<Handler> {
            fn after<First: Kernel>(second: Op) -> Option<Handler> {
                match second {
                    $(Op::$straight => Some(pair::<First, kernels::$straight>),)+
                    $(Op::$last => Some(pair::<First, kernels::$last>),)+
                    _ => None,
                }
            }
            match first {
                $(Op::$straight => after::<kernels::$straight>(second),)+
                _ => None,
            }
        }
    };
}

// The short ones, which most code is made of. Each adds a few kilobytes to the player.
pairs! {
    first or second:
        Move AddInt SubtractInt MultiplyAddInt ModuloInt And AddFloat SubtractFloat MultiplyFloat MultiplyAddFloat
        LoadVariable StoreVariable LoadShared StoreShared LoadField LoadVariableOf Length GetItem;
    only second:
        Select StoreField StoreVariableOf AddToVariable CallFunction End Jump Loop
        JumpIfEqual JumpIfNotEqual JumpIfLessInt JumpIfAtMostInt JumpIfNotLessFloat
        LoopIfNotEqual LoopIfLessInt;
}
