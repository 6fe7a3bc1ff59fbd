//! From the intermediate form to a graph's bytecode.

use std::collections::BTreeSet;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;
use spindle_formats::probes::{Probe, ProbedValue};
use spindle_vm::{
    EventId, Frame, Graph, Handler, Instruction, Literal, MAX_INSTRUCTIONS, MAX_REGISTERS, Op, Operand, Register, Saved,
};

use super::allocate::allocate;
use super::ir::{Block, BlockId, Detail, Exit, Function, Inst, Reg, Role, TooLarge};
use super::keep::{MOST_SAVED, TOO_MANY_SAVED};
use super::liveness::live_out;

/// The flow of one event node.
pub(super) struct Flow {
    pub event: EventId,
    pub node: u32,
    pub function: Function,
}

struct Emitter<'a> {
    graph: &'a mut Graph,
    constants: &'a mut IndexSet<Literal, FxBuildHasher>,
    saved: &'a mut usize,
    probes: &'a mut Vec<Probe>,
    function: &'a Function,
    assigned: &'a [Option<u32>],
    /// Each jump, with the block that it leads to.
    jumps: Vec<(usize, BlockId)>,
}

pub(super) fn emit(flows: &[Flow], graph: &mut Graph) -> Result<Vec<Probe>, TooLarge> {
    // Constants are numbered after the registers, so all of those must be known first.
    let mut allocations = Vec::new();
    for Flow { function, .. } in flows {
        let live = live_out(function)?;
        allocations.push((allocate(function, &live, &mut graph.registers), live));
        if graph.registers.len() * allocations.len() > MOST_SAVED * 16 {
            return Err(TooLarge("it needs too many values at once"));
        }
    }
    let (mut constants, mut saved, mut probes) = (IndexSet::default(), 0, Vec::new());
    for (Flow { event, node, function }, (assigned, live)) in flows.iter().zip(&allocations) {
        graph.handlers.push(Handler { event: *event, node: *node, entry: graph.code.len() as u32 });
        Emitter {
            graph,
            constants: &mut constants,
            saved: &mut saved,
            probes: &mut probes,
            function,
            assigned,
            jumps: vec![],
        }
        .emit(live)?;
    }
    graph.constants = constants.into_iter().collect();
    if graph.registers.len() + graph.constants.len() > MAX_REGISTERS {
        return Err(TooLarge("it has too many different values"));
    }
    if graph.code.len() > MAX_INSTRUCTIONS {
        return Err(TooLarge("it takes too many instructions"));
    }
    Ok(probes)
}

impl Emitter<'_> {
    fn emit(mut self, live_out: &[Vec<Reg>]) -> Result<(), TooLarge> {
        let mut starts = Vec::with_capacity(live_out.len());
        for (index, (block, live)) in self.function.blocks.iter().zip(live_out).enumerate() {
            starts.push(self.graph.code.len() as u32);
            let mut frames = self.frames(block, live)?;
            for inst in &block.code {
                self.instruction(inst, &mut frames);
            }
            self.exit(index, block);
        }
        for &(pc, target) in &self.jumps {
            self.graph.code[pc].operands[2..].copy_from_slice(&[starts[target] as u16, (starts[target] >> 16) as u16]);
        }
        Ok(())
    }

    fn register(&mut self, register: Reg) -> u32 {
        self.assigned[register.index()].unwrap_or_else(|| {
            let literal =
                Literal { kind: self.function.kind(register), bits: self.function.bits(register).unwrap_or(0) };
            (self.graph.registers.len() + self.constants.insert_full(literal).0) as u32
        })
    }

    /// The frame maps of a block's waits, from the last to the first.
    fn frames(&mut self, block: &Block, live_out: &[Reg]) -> Result<Vec<Frame>, TooLarge> {
        let mut frames = Vec::new();
        let Some(first) = block.code.iter().position(|inst| matches!(inst.detail, Detail::Wait { .. })) else {
            return Ok(frames);
        };
        let written = |register: &&Reg| self.function.bits(**register).is_none();
        let mut live: BTreeSet<Reg> = live_out.iter().chain(block.exit.inputs()).filter(written).copied().collect();
        let mut read = &[][..];
        for inst in block.code[first..].iter().rev() {
            if inst.detail == Detail::Keep {
                read = &inst.inputs;
            }
            inst.outputs.iter().for_each(|output| _ = live.remove(output));
            if let Detail::Wait { scope, .. } = inst.detail {
                *self.saved += live.len();
                if *self.saved > MOST_SAVED {
                    return Err(TOO_MANY_SAVED);
                }
                // Temporaries live only across the call of a pure function, where no flow waits.
                let saved = live.iter().map(|register| Saved {
                    register: self.assigned[register.index()].unwrap_or(0) as Register,
                    name: match &self.function.registers[register.index()].role {
                        Role::Named(name) => name.clone(),
                        _ => String::new(),
                    },
                    initial: self.function.registers[register.index()].initial,
                    is_read: read.binary_search(register).is_ok(),
                });
                let mut live: Vec<_> = saved.collect();
                live.sort_by(|a, b| a.name.cmp(&b.name));
                frames.push(Frame { scope, live, ..Frame::default() });
            }
            live.extend(inst.inputs.iter().filter(written));
        }
        Ok(frames)
    }

    fn instruction(&mut self, inst: &Inst, frames: &mut Vec<Frame>) {
        let outputs: SmallVec<[_; 4]> = inst.outputs.iter().map(|&output| self.register(output)).collect();
        let inputs: SmallVec<[_; 4]> = inst.inputs.iter().map(|&input| self.register(input)).collect();
        if inst.op == Op::Move && outputs == inputs {
            return;
        }
        let list = self.graph.lists.len() as u32;
        let others: [u32; 2] = match inst.detail {
            Detail::Keep => return,
            Detail::Probe(index) => return self.probe(index, inst.node, &inputs),
            Detail::None => [0; 2],
            Detail::Index(index) => [index.into(), 0],
            Detail::Behavior { graph, column } => [graph.into(), column.into()],
            Detail::Call { import, .. } => {
                self.graph.lists.extend(inputs.iter().chain(&outputs).map(|&register| register as u16));
                [import.into(), list]
            }
            Detail::Format(ref styles) => {
                self.graph.lists.extend(styles.iter().zip(&inputs).flat_map(|(&style, &it)| [style as u16, it as u16]));
                [styles.len() as u32, list]
            }
            Detail::Wait { index, .. } => [index.into(), 0],
        };
        let (mut outputs, mut inputs, mut others) = (outputs.into_iter(), inputs.into_iter(), others.into_iter());
        let values = inst.op.operands().iter().filter_map(|operand| match operand {
            Operand::Write(_) => outputs.next(),
            Operand::Read(_) => inputs.next(),
            Operand::Reads | Operand::Writes => {
                let registers = if *operand == Operand::Reads { &mut inputs } else { &mut outputs };
                self.graph.lists.push(registers.len() as u16);
                self.graph.lists.extend(registers.map(|register| register as u16));
                Some(list)
            }
            Operand::Frame => {
                let [arguments, results] = [&mut inputs, &mut outputs].map(|it| it.map(|it| it as Register).collect());
                self.graph.frames.extend(frames.pop().map(|frame| Frame { arguments, results, ..frame }));
                Some(self.graph.frames.len() as u32 - 1)
            }
            _ => others.next(),
        });
        let values: SmallVec<[_; 4]> = values.collect();
        self.push(inst.op, &values, inst.node);
    }

    fn probe(&mut self, index: u32, node: u32, inputs: &[u32]) {
        let (probe, mut inputs) = (&self.function.probes[index as usize], inputs.iter().map(|&it| it as Register));
        let object = probe.object.and_then(|_| inputs.next());
        let values = probe.values.iter().map(|it| {
            let registers = inputs.by_ref().take(it.slots.len()).collect();
            ProbedValue { name: it.name.clone(), ty: it.ty.clone(), registers }
        });
        let (pc, calls) = (self.graph.code.len() as u32, probe.calls.clone());
        self.probes.push(Probe { pc, node, point: probe.point, calls, object, values: values.collect() });
    }

    fn push(&mut self, op: Op, values: &[u32], node: u32) {
        self.graph.code.push(Instruction::new(op, values));
        self.graph.origins.push(node);
    }

    fn exit(&mut self, index: BlockId, block: &Block) {
        let (to, round) = match block.exit {
            Exit::End if block.code.last().is_some_and(|last| last.op == Op::Return) => return,
            Exit::End => return self.push(Op::End, &[], block.node),
            Exit::Jump { to, round } => (to, round),
            Exit::Branch { mut test, mut operands, mut yes, mut no, round } => {
                if let Some((opposite, swapped)) = test.opposite().filter(|_| yes == index + 1 && !round) {
                    (test, yes, no) = (opposite, no, yes);
                    if swapped {
                        operands.reverse();
                    }
                }
                let operands = operands.map(|operand| self.register(operand));
                let ops = test.branches().expect("a branch tests with a comparison");
                self.jumps.push((self.graph.code.len(), yes));
                self.push(ops[usize::from(round || yes <= index)], &operands, block.node);
                (no, false)
            }
        };
        // A wire that leads back makes a loop too, and must be counted like one.
        // And a probe at the end of a block must not be passed by all that come to the next.
        let ends_in_probe = self.probes.last().is_some_and(|probe| probe.pc as usize == self.graph.code.len());
        if round || to != index + 1 || ends_in_probe {
            self.jumps.push((self.graph.code.len(), to));
            self.push(if round || to <= index { Op::Loop } else { Op::Jump }, &[], block.node);
        }
    }
}
