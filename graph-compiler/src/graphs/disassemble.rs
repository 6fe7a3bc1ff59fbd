//! Bytecode as text.

use std::fmt::Write;

use spindle_vm::{Frame, Graph, Instruction, Kind, Op, Operand, Program, Register};

/// A graph's bytecode as text, with the node that each instruction came from. The program must pass the verifier.
pub fn disassemble(program: &Program, graph: &str) -> Option<String> {
    let graph = program.graphs.iter().find(|it| it.id == graph)?;
    let mut text = String::new();
    let (instructions, registers) = (graph.code.len(), graph.registers.len());
    writeln!(text, "graph {}: {instructions} instructions, {registers} registers", graph.id).ok()?;
    for (index, handler) in graph.handlers.iter().enumerate() {
        let event = &program.events[handler.event.0 as usize];
        let topic = if event.topic.is_empty() { String::new() } else { format!(" {:?}", event.topic) };
        writeln!(text, "\n{}{topic} ({})", event.name, graph.nodes[handler.node as usize]).ok()?;
        for pc in graph.code_of(index) {
            let instruction = graph.code[pc];
            let (op, operands) = (format!("{:?}", instruction.op()?), operands(program, graph, instruction));
            writeln!(text, "{pc:>5}  {op:<20} {operands:<32} ; {}", graph.node_at(pc)).ok()?;
        }
    }
    Some(text)
}

fn operands(program: &Program, graph: &Graph, instruction: Instruction) -> String {
    let register = |&register: &Register| register_name(program, graph, register);
    let registers = |list: &[Register]| list.iter().map(register).collect::<Vec<_>>().join(", ");
    let list = instruction.values().last().map_or(0, |(_, value)| value as usize);
    let mut owner = None;
    let shown = instruction.values().filter_map(|(operand, value)| {
        let index = value as usize;
        Some(match operand {
            Operand::Read(_) | Operand::Write(_) => register(&(value as Register)),
            Operand::Argument => format!("argument {index}"),
            Operand::Graph => {
                owner = Some(&program.graphs[index]);
                return (instruction.op() == Some(Op::IsRunning)).then(|| program.graphs[index].id.clone());
            }
            Operand::Variable => match owner {
                Some(owner) => format!("{}.{}", owner.id, owner.variables[index].id),
                None => graph.variables[index].id.clone(),
            },
            Operand::Shared => program.shared[index].id.clone(),
            Operand::Field => program.fields[index].name.clone(),
            Operand::Target => format!("@{index}"),
            Operand::Import => {
                let import = &program.imports[index];
                let [inputs, outputs] = graph.call_registers(import, list).map(registers);
                format!("{}({inputs}){}{outputs}", import.name, if outputs.is_empty() { "" } else { " -> " })
            }
            Operand::Count => {
                let pieces = graph.lists[list..][..2 * index].as_chunks().0;
                format!("[{}]", registers(&pieces.iter().map(|&[_, register]| register).collect::<Vec<_>>()))
            }
            Operand::Frame => {
                let Frame { live, arguments, results, .. } = &graph.frames[index];
                let live = live.iter().map(|it| match it.name.as_str() {
                    "" => register(&it.register),
                    name => format!("{name} in {}", register(&it.register)),
                });
                let given = if arguments.is_empty() { String::new() } else { format!("({}) ", registers(arguments)) };
                let taken = if results.is_empty() { String::new() } else { format!("-> {} ", registers(results)) };
                format!("{given}{taken}keeps [{}]", live.collect::<Vec<_>>().join(", "))
            }
            Operand::Reads | Operand::Writes => format!("({})", registers(graph.listed(index))),
            Operand::Sides => format!("{index} sides"),
            Operand::Part => format!("slot {index}"),
            Operand::Event => program.events[index].topic.clone(),
            Operand::Function => program.events[graph.handlers[index].event.0 as usize].topic.clone(),
            Operand::List => return None,
        })
    });
    shown.collect::<Vec<_>>().join(", ")
}

fn register_name(program: &Program, graph: &Graph, register: Register) -> String {
    let Some(constant) = graph.constant(register) else { return format!("r{register}") };
    match constant.kind {
        Kind::Int => (constant.bits as i64).to_string(),
        Kind::Float => format!("{:?}", f64::from_bits(constant.bits)),
        Kind::Text => format!("{:?}", program.texts[constant.bits as usize]),
        Kind::Object => "none".into(),
        Kind::List(_) if constant.bits == 0 => "[]".into(),
        Kind::List(_) => format!("list {}", constant.bits),
    }
}
