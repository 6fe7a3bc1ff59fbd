//! Calls within a graph.
//!
//! All its flows and functions use the same registers. A call pushes those that its caller still needs, and then the
//! number of its site. So the stack is a row of frame maps, and can be collected, hashed and put to sleep by them.

use std::ops::ControlFlow::{Break, Continue};

use super::{Scalar, Step, Stop};
use crate::bytecode::Decoded;
use crate::{Graph, MAX_DEPTH, Op, Register, Slot};

/// How many values the callers of a function may be keeping.
const MOST_STACKED: usize = 1 << 22;

/// An instruction that calls a function, with all that it needs at hand.
#[derive(Debug)]
pub(crate) struct Site {
    pub pc: usize,
    /// The instruction after the function's `Enter`.
    body: usize,
    live: Box<[Register]>,
    /// Each argument, and the register that the function takes it in.
    arguments: Box<[[Register; 2]]>,
    results: Box<[Register]>,
}

/// A graph's calls, in the order of its code.
pub(crate) fn sites(graph: &Graph, code: &[Decoded]) -> Vec<Site> {
    let site = |(pc, call): (usize, &Decoded)| {
        let (frame, entry) = (graph.frame_at(pc), graph.handlers[call.at(0)].entry as usize);
        let arguments = frame.arguments.iter().zip(graph.listed(code[entry].wide()));
        Site {
            pc,
            body: entry + 1,
            live: frame.live.iter().map(|saved| saved.register).collect(),
            arguments: arguments.map(|(&from, &to)| [from, to]).collect(),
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
        let (rest, live) = below.split_at(below.len() - site.live.len());
        stack = rest;
        Some((site.pc, live))
    })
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
        for &register in &site.live {
            stack.push(registers[usize::from(register)]);
        }
        stack.push(index as Slot);
        if let [[from, to]] = *site.arguments {
            registers[usize::from(to)] = registers[usize::from(from)];
        } else {
            // One argument may lie where another goes, so all are read first.
            let top = stack.len();
            stack.extend(site.arguments.iter().map(|&[from, _]| registers[usize::from(from)]));
            site.arguments.iter().zip(&stack[top..]).for_each(|(&[_, to], &slot)| registers[usize::from(to)] = slot);
            stack.truncate(top);
        }
        self.go_to(site.body);
        Continue(())
    }

    #[inline(always)]
    pub(super) fn pop_call(&mut self, results: &[Register]) -> Step {
        let (context, registers) = (&mut *self.context, &mut *self.registers);
        let stack = &mut *context.stack;
        let Some(index) = stack.pop() else { return Break(Stop::Return) };
        let (site, top) = (&context.setting.sites[index as usize], stack.len());
        let only = results.first().map_or(0, |&result| registers[usize::from(result)]);
        if results.len() > 1 {
            stack.extend(results.iter().map(|&result| registers[usize::from(result)]));
        }
        let base = top - site.live.len();
        site.live.iter().zip(&stack[base..]).for_each(|(&to, &slot)| registers[usize::from(to)] = slot);
        match *site.results {
            [to] => registers[usize::from(to)] = only,
            _ => site.results.iter().zip(&stack[top..]).for_each(|(&to, &slot)| registers[usize::from(to)] = slot),
        }
        stack.truncate(base);
        context.depth -= 1;
        self.go_to(site.pc + 1);
        Continue(())
    }
}
