//! Calls within a graph.
//!
//! All its flows and functions use the same registers. A call pushes those that its caller still needs, and then the
//! number of its site. So the stack is a row of frame maps, and can be collected, hashed and put to sleep by them.

use std::ops::ControlFlow::Break;

use super::{Scalar, Step, Stop};
use crate::bytecode::Decoded;
use crate::machine::Window;
use crate::{Graph, MAX_DEPTH, Op, Register, Slot};

/// How many values the callers of a function may be keeping.
const MOST_STACKED: usize = 1 << 22;

/// This many values are moved without a loop, whether there are so many or not. Most calls have no more.
const FEW: usize = 4;

/// An instruction that calls a function, with all that it needs at hand.
#[derive(Debug)]
pub(crate) struct Site {
    pub pc: usize,
    /// The instruction after the function's `Enter`.
    body: usize,
    /// How many registers its frame map has.
    kept: usize,
    /// The last of them, padded with register 0, which takes no harm from getting its value back. And the others.
    live: [Register; FEW],
    more_live: Box<[Register]>,
    /// Each argument, and the register that the function takes it in, after padding that moves register 0 to itself.
    arguments: [[Register; 2]; FEW],
    /// All of them, if there are more.
    many_arguments: Box<[[Register; 2]]>,
    results: Box<[Register]>,
}

/// A graph's calls, in the order of its code.
pub(crate) fn sites(graph: &Graph, code: &[Decoded]) -> Vec<Site> {
    let site = |(pc, call): (usize, &Decoded)| {
        let (frame, entry) = (graph.frame_at(pc), graph.handlers[call.at(0)].entry as usize);
        let live: Vec<_> = frame.live.iter().map(|saved| saved.register).collect();
        let (more_live, live) = live.split_at(live.len().saturating_sub(FEW));
        let moves = frame.arguments.iter().zip(graph.listed(code[entry].wide())).map(|(&from, &to)| [from, to]);
        let (few, many): (Vec<_>, Vec<_>) = moves.partition(|_| frame.arguments.len() <= FEW);
        Site {
            pc,
            body: entry + 1,
            kept: frame.live.len(),
            live: std::array::from_fn(|index| live.get(index).copied().unwrap_or(0)),
            more_live: more_live.into(),
            arguments: std::array::from_fn(|index| (index + few.len()).checked_sub(FEW).map_or([0; 2], |it| few[it])),
            many_arguments: many.into(),
            results: frame.results[..].into(),
        }
    };
    code.iter().enumerate().filter(|(_, it)| it.op == Op::CallFunction).map(site).collect()
}

/// The calls on a stack, innermost first: where each is, and the values of its frame map.
pub(crate) fn callers<'a>(sites: &'a [Site], mut stack: &'a [Slot]) -> impl Iterator<Item = (usize, &'a [Slot])> {
    std::iter::from_fn(move || {
        let (&site, below) = stack.split_last()?;
        let site = &sites[site as usize];
        let (rest, live) = below.split_at(below.len() - site.kept.max(FEW));
        stack = rest;
        Some((site.pc, &live[..site.kept]))
    })
}

/// Adds the call at `pc` to a stack, with the values of its frame map.
pub(crate) fn push_caller(sites: &[Site], pc: usize, values: &[Slot], stack: &mut Vec<Slot>) {
    let index = sites.partition_point(|site| site.pc < pc);
    let of_register_0 = sites[index].live.iter().zip(values).find(|(register, _)| **register == 0);
    stack.extend(values);
    stack.extend(std::iter::repeat_n(of_register_0.map_or(0, |(_, &slot)| slot), FEW.saturating_sub(values.len())));
    stack.push(index as Slot);
}

impl Scalar<'_, '_> {
    #[inline(always)]
    pub(super) fn push_call(&mut self, index: usize) -> Step {
        let (context, registers) = (&mut *self.context, &mut *self.registers);
        let (site, stack) = (&context.setting.sites[index], &mut *context.stack);
        if context.fuel == 0 {
            return Break(Stop::OutOfFuel);
        }
        if context.depth >= MAX_DEPTH || stack.len() > MOST_STACKED {
            return Break(Stop::TooDeep);
        }
        (context.fuel, context.depth) = (context.fuel - 1, context.depth + 1);
        if !site.more_live.is_empty() {
            push_all(stack, &site.more_live, registers);
        }
        let [a, b, c, d] = site.live.map(|register| registers[usize::from(register)]);
        stack.extend([a, b, c, d, index as Slot]);

        // One argument may lie where another goes, so all are read first.
        let values = site.arguments.map(|[from, _]| registers[usize::from(from)]);
        site.arguments.iter().zip(values).for_each(|(&[_, to], slot)| registers[usize::from(to)] = slot);
        if !site.many_arguments.is_empty() {
            move_all(stack, &site.many_arguments, registers);
        }
        self.go_to(site.body)
    }

    #[inline(always)]
    pub(super) fn pop_call(&mut self, results: &[Register]) -> Step {
        let (context, registers) = (&mut *self.context, &mut *self.registers);
        let stack = &mut *context.stack;
        let Some(&[a, b, c, d, index]) = stack.last_chunk() else { return Break(Stop::Return) };
        let site = &context.setting.sites[index as usize];
        if results.len() > 1 || !site.more_live.is_empty() {
            return_many(stack, site, results, registers);
        } else {
            let result = results.first().map(|&result| registers[usize::from(result)]);
            site.live.iter().zip([a, b, c, d]).for_each(|(&to, slot)| registers[usize::from(to)] = slot);
            site.results.first().zip(result).into_iter().for_each(|(&to, slot)| registers[usize::from(to)] = slot);
            stack.truncate(stack.len() - FEW - 1);
        }
        context.depth -= 1;
        self.go_to(site.pc + 1)
    }
}

#[inline(never)]
fn push_all(stack: &mut Vec<Slot>, from: &[Register], registers: &Window) {
    stack.extend(from.iter().map(|&register| registers[usize::from(register)]));
}

#[inline(never)]
fn move_all(stack: &mut Vec<Slot>, moves: &[[Register; 2]], registers: &mut Window) {
    let top = stack.len();
    stack.extend(moves.iter().map(|&[from, _]| registers[usize::from(from)]));
    moves.iter().zip(stack.drain(top..)).for_each(|(&[_, to], slot)| registers[usize::from(to)] = slot);
}

#[inline(never)]
fn return_many(stack: &mut Vec<Slot>, site: &Site, results: &[Register], registers: &mut Window) {
    stack.pop();
    let base = stack.len() - site.more_live.len() - FEW;
    push_all(stack, results, registers);
    let targets = site.more_live.iter().chain(&site.live).chain(&site.results);
    targets.zip(stack.drain(base..)).for_each(|(&to, slot)| registers[usize::from(to)] = slot);
}
