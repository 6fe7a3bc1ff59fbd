//! Threaded code: each instruction is a small function that ends by jumping to the next one's, which the processor
//! predicts far better than one shared `match`.
//!
//! Going from one to the next costs as much as a simple instruction does, so each two common ones that follow each
//! other share a function. The second keeps its own too, for the jumps that lead to it. The common ones never panic, and
//! so need no stack frame: where an index that the verifier has checked is out of range, they stop as [`Stop::Damaged`].

use std::ops::ControlFlow::Break;

use super::{Context, Scalar, Step, Stop};
use crate::Op;
use crate::bytecode::{Decoded, Kernel, Operands, Visitor, kernels, specialize};
use crate::machine::Window;

/// Rust does not promise to turn a last call into a jump. Returning after this many hops keeps the stack shallow where
/// it does not. A hop is a jump that is taken, or one instruction in [`LONGEST_STRETCH`].
const MOST_HOPS: u32 = 128;
const LONGEST_STRETCH: usize = 16;

/// An instruction with the function that runs it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Threaded {
    run: Handler,
    operands: Operands,
}

/// Runs the first instruction of some code, and further ones. None means that the hops are used up.
type Handler = for<'a> fn(&'a [Threaded], &mut Window, &mut Context<'a>) -> Option<Stop>;

/// What an instruction does on this interpreter.
trait Act {
    fn act(scalar: &mut Scalar, operands: &Operands) -> Step;
}

impl<K: Kernel> Act for K {
    #[inline(always)]
    fn act(scalar: &mut Scalar, operands: &Operands) -> Step {
        K::run(scalar, operands)
    }
}

/// `LoadVariableOf` from another instance of the running graph, whose table is at hand.
struct LoadVariableOfPeer;

impl Act for LoadVariableOfPeer {
    #[inline(always)]
    fn act(scalar: &mut Scalar, operands: &Operands) -> Step {
        scalar.load_variable_of_peer(operands)
    }
}

/// The code of the graph with this index. A spare instruction follows it, so that one check finds both an instruction
/// and the one after it. A call has the number of its [`Site`](super::Site) in place of its frame's.
///
/// In code `for_stepping`, each instruction is a hop.
pub(crate) fn thread(graph: usize, code: &[Decoded], for_stepping: bool) -> Vec<Threaded> {
    let (mut sites, mut stretch) = (0_u32.., 0);
    let form = |it: &Decoded| Form { op: it.op, is_of_peer: it.op == Op::LoadVariableOf && it.at(2) == graph };
    let is_hop = code.iter().chain(code.last()).map(|it| {
        stretch = if matches!(it.op, Op::End | Op::Jump | Op::Loop | Op::Return) { 0 } else { stretch + 1 };
        for_stepping || stretch % LONGEST_STRETCH == LONGEST_STRETCH - 1
    });
    let is_hop: Vec<_> = is_hop.collect();
    let threaded = |(pc, instruction): (usize, &Decoded)| {
        let Decoded { op, mut operands } = *instruction;
        if let Some(site) = (op == Op::CallFunction).then(|| sites.next()).flatten() {
            operands[2..].copy_from_slice(&[site as u16, (site >> 16) as u16]);
        }
        let next = code.get(pc + 1).filter(|_| !is_hop[pc] && !is_hop[pc + 1]);
        let paired = next.and_then(|next| paired(form(instruction), form(next)));
        Threaded { run: paired.unwrap_or_else(|| specialize(op, Single { is_hop: is_hop[pc] })), operands }
    };
    code.iter().chain(code.last()).enumerate().map(threaded).collect()
}

/// Runs from the context's next instruction until one stops.
#[inline(always)]
pub(super) fn run(registers: &mut Window, context: &mut Context) -> Stop {
    loop {
        context.hops = MOST_HOPS;
        if let Some(stop) = (context.ahead[0].run)(context.ahead, registers, context) {
            return stop;
        }
    }
}

/// Like [`run`] on code for stepping, and also stops before the next instruction that is marked.
#[cold]
pub(super) fn step(registers: &mut Window, context: &mut Context, stops: &[bool]) -> Stop {
    loop {
        context.hops = 1;
        if let Some(stop) = (context.ahead[0].run)(context.ahead, registers, context) {
            return stop;
        } else if stops.get(context.code.len() - context.ahead.len()) == Some(&true) {
            return Stop::Watched;
        }
    }
}

struct Single {
    is_hop: bool,
}

impl Visitor for Single {
    type Output = Handler;

    fn visit<K: Kernel>(self) -> Handler {
        if self.is_hop { single::<K, true> } else { single::<K, false> }
    }
}

#[inline(always)]
fn single<'a, A: Act, const IS_HOP: bool>(
    code: &'a [Threaded],
    registers: &mut Window,
    context: &mut Context<'a>,
) -> Option<Stop> {
    let [instruction, next, ..] = code else { return damaged() };
    let mut scalar = Scalar { ahead: &code[1..], has_jumped: IS_HOP, registers, context };
    let step = A::act(&mut scalar, &instruction.operands);
    let Scalar { ahead, has_jumped, .. } = scalar;
    if step.is_continue() {
        if !has_jumped {
            return (next.run)(&code[1..], registers, context);
        }
        context.hops -= 1;
        if let Some(next) = ahead.first().filter(|_| context.hops > 0) {
            return (next.run)(ahead, registers, context);
        }
    }
    std::hint::cold_path();
    context.ahead = ahead;
    step.break_value()
}

#[inline(always)]
fn damaged() -> Option<Stop> {
    std::hint::cold_path();
    Some(Stop::Damaged)
}

/// `First` must not jump.
fn pair<'a, First: Act, Second: Act>(
    code: &'a [Threaded],
    registers: &mut Window,
    context: &mut Context<'a>,
) -> Option<Stop> {
    let [instruction, _, _, ..] = code else { return damaged() };
    let ahead = &code[1..];
    if let Break(stop) = First::act(&mut Scalar { ahead, has_jumped: false, registers, context }, &instruction.operands)
    {
        std::hint::cold_path();
        context.ahead = ahead;
        return Some(stop);
    }
    single::<Second, false>(ahead, registers, context)
}

/// What decides an instruction's function.
#[derive(Clone, Copy)]
struct Form {
    op: Op,
    is_of_peer: bool,
}

macro_rules! pairs {
    (first or second: $($straight:ident)+; only second: $($last:ident)+;) => {
        /// The function that runs both instructions, if there is one.
        fn paired(first: Form, second: Form) -> Option<Handler> {
            fn after<First: Act>(second: Form) -> Option<Handler> {
                match second.op {
                    _ if second.is_of_peer => Some(pair::<First, LoadVariableOfPeer>),
                    $(Op::$straight => Some(pair::<First, kernels::$straight>),)+
                    $(Op::$last => Some(pair::<First, kernels::$last>),)+
                    _ => None,
                }
            }
            match first.op {
                _ if first.is_of_peer => after::<LoadVariableOfPeer>(second),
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
