//! The verifier.
//!
//! A program that passes cannot make an interpreter index out of range, read a slot as the wrong kind, write a
//! constant, run off its code or loop without counting. It takes one pass, because each register has one kind.

use super::layout::FIXED_LAYOUTS;
use super::*;
use crate::MAX_LIST_SLOTS;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}: {flaw}")]
pub struct VerifyError {
    pub place: String,
    pub flaw: &'static str,
}

type Check<T = ()> = Result<T, &'static str>;

fn require(holds: bool, flaw: &'static str) -> Check {
    if holds { Ok(()) } else { Err(flaw) }
}

pub(crate) fn verify(program: &Program) -> Result<(), VerifyError> {
    declarations(program).map_err(|flaw| VerifyError { place: "the program".into(), flaw })?;
    for graph in &program.graphs {
        tables(program, graph).map_err(|flaw| VerifyError { place: format!("graph `{}`", graph.id), flaw })?;
        for (index, handler) in graph.handlers.iter().enumerate() {
            let code = graph.code_of(index);
            let (event, is_function) = (&program.events[handler.event.0 as usize], graph.is_function(handler));
            let verifier = Verifier { program, graph, event, is_function, code };
            for pc in verifier.code.clone() {
                let fail = |flaw| VerifyError { place: format!("graph `{}`, instruction {pc}", graph.id), flaw };
                verifier.instruction(pc).map_err(fail)?;
            }
        }
    }
    Ok(())
}

fn declarations(program: &Program) -> Check {
    require(program.graphs.len() <= usize::from(u16::MAX), "too many graphs")?;
    require(program.texts.first().is_some_and(String::is_empty), "the first text is not the empty one")?;
    layouts(program)?;
    for Event { arguments, results, .. } in &program.events {
        require(arguments.len().max(results.len()) <= MAX_ARGUMENTS, "too many arguments")?;
        arguments.iter().chain(results).try_for_each(|&it| kind(program, it))?;
    }
    let fits = |import: &Import| import.inputs.len().max(import.outputs.len()) <= MAX_CALL_SLOTS;
    require(program.imports.iter().all(fits), "an import with too many inputs or outputs")?;
    variables(program, &program.shared)
}

fn layouts(program: &Program) -> Check {
    let is_fixed = |(layout, slots): (&Layout, &[Kind])| layout.slots == slots && layout.key == 0;
    let fixed = program.layouts.iter().zip(FIXED_LAYOUTS).filter(|&pair| is_fixed(pair)).count();
    require(fixed == FIXED_LAYOUTS.len(), "the first layouts are not the fixed ones")?;
    let mut depths = Vec::with_capacity(program.layouts.len());
    for Layout { slots, key } in &program.layouts {
        require((1..=MAX_ARGUMENTS).contains(&slots.len()) && usize::from(*key) <= slots.len(), "an odd layout")?;
        let mut depth = 1;
        for kind in slots {
            if let Kind::List(inner) = kind {
                depth = depth.max(1 + depths.get(usize::from(inner.0)).ok_or("a layout before one that it holds")?);
            }
        }
        require(depth <= MAX_NESTING, "lists that nest too deep")?;
        depths.push(depth);
    }
    for (index, ConstantList { layout, slots }) in program.constant_lists.iter().enumerate() {
        kind(program, Kind::List(*layout))?;
        let kinds = &program.layouts[usize::from(layout.0)].slots;
        require(slots.len().is_multiple_of(kinds.len()) && slots.len() <= MAX_LIST_SLOTS, "a list of odd length")?;
        for (&bits, &kind) in slots.iter().zip(kinds.iter().cycle()) {
            require(!matches!(kind, Kind::List(_)) || bits <= index as u64, "a list before one that it holds")?;
            literal(program, Literal { kind, bits })?;
        }
    }
    Ok(())
}

fn kind(program: &Program, kind: Kind) -> Check {
    require(!matches!(kind, Kind::List(it) if usize::from(it.0) >= program.layouts.len()), "no such layout")
}

fn variables(program: &Program, variables: &[Variable]) -> Check {
    require(variables.len() <= usize::from(u16::MAX), "too many variables")?;
    variables.iter().try_for_each(|variable| literal(program, variable.initial))
}

fn literal(program: &Program, Literal { kind, bits }: Literal) -> Check {
    match kind {
        Kind::Int | Kind::Float => Ok(()),
        Kind::Text => require(bits < program.texts.len() as u64, "no such text"),
        Kind::Object => require(bits == 0, "a constant names an object"),
        Kind::List(_) if bits == 0 => self::kind(program, kind),
        Kind::List(layout) => {
            let list = usize::try_from(bits - 1).ok().and_then(|index| program.constant_lists.get(index));
            require(list.is_some_and(|list| list.layout == layout), "no such list")
        }
    }
}

fn tables(program: &Program, graph: &Graph) -> Check {
    let node = |index: u32| require((index as usize) < graph.nodes.len(), "no such node");
    require(graph.code.len() <= MAX_INSTRUCTIONS, "too many instructions")?;
    require(graph.registers.len() + graph.constants.len() <= MAX_REGISTERS, "too many registers")?;
    require(graph.origins.len() == graph.code.len(), "an instruction without its node")?;
    graph.origins.iter().copied().try_for_each(node)?;
    variables(program, &graph.variables)?;
    let is_int = |column: u16| graph.variables.get(usize::from(column)).is_some_and(|it| it.initial.kind == Kind::Int);
    require(graph.stream.is_none_or(is_int), "no variable for the random numbers")?;
    graph.registers.iter().try_for_each(|&it| kind(program, it))?;
    graph.constants.iter().try_for_each(|&constant| literal(program, constant))?;

    let first = graph.handlers.first().map_or(graph.code.len(), |handler| handler.entry as usize);
    require(first == 0, "code that belongs to no handler")?;
    for (index, handler) in graph.handlers.iter().enumerate() {
        node(handler.node)?;
        require((handler.event.0 as usize) < program.events.len(), "no such event")?;
        require(!graph.code_of(index).is_empty(), "a handler without code")?;
    }
    for (index, scope) in graph.scopes.iter().enumerate() {
        node(scope.node)?;
        require(scope.parent.is_none_or(|parent| (parent as usize) < index), "a scope before its parent")?;
    }
    for frame in &graph.frames {
        require(frame.scope.is_none_or(|scope| (scope as usize) < graph.scopes.len()), "no such scope")?;
        let mut written = frame.live.iter().map(|saved| &saved.register).chain(&frame.results);
        require(frame.live.len() <= graph.registers.len(), "a frame holds a register twice")?;
        require(
            written.all(|&register| usize::from(register) < graph.registers.len()),
            "a frame holds a register that cannot be written",
        )?;
        for saved in &frame.live {
            literal(program, Literal { kind: graph.registers[usize::from(saved.register)], bits: saved.initial })?;
        }
    }
    Ok(())
}

/// Checks the instructions of one handler.
struct Verifier<'a> {
    program: &'a Program,
    graph: &'a Graph,
    event: &'a Event,
    is_function: bool,
    code: std::ops::Range<usize>,
}

impl Verifier<'_> {
    fn instruction(&self, pc: usize) -> Check {
        let instruction = self.graph.code[pc].decode().ok_or("no such opcode")?;
        require(instruction.successors(pc).all(|next| self.code.contains(&next)), "it leaves its handler")?;

        let op = instruction.op;
        let in_place = match op {
            Op::Enter => pc == self.code.start,
            Op::Return => self.is_function,
            Op::LoadArgument => !self.is_function,
            _ => true,
        };
        require(in_place, "it cannot stand here")?;

        // The kind that the `Any` operands, and the place that is loaded or stored, must agree on.
        let mut common = (op == Op::AddToVariable).then_some(Kind::Int);
        let mut agree = |kind: Kind| require(*common.get_or_insert(kind) == kind, "operands of different kinds");
        // What the operands so far have named.
        let (mut variables, mut event, mut list) = (&self.graph.variables, self.event, None);
        for (operand, value) in instruction.values() {
            let index = value as usize;
            match operand {
                Operand::Write(class) | Operand::Read(class) => {
                    let kind = self.register(value as Register, matches!(operand, Operand::Write(_)))?;
                    match class {
                        Class::Any => agree(kind)?,
                        Class::Int => expect(kind, Kind::Int)?,
                        Class::Float => expect(kind, Kind::Float)?,
                        Class::Text => expect(kind, Kind::Text)?,
                        Class::Object => expect(kind, Kind::Object)?,
                        Class::Texts => expect(kind, Kind::List(LayoutId::TEXTS))?,
                        Class::Collection | Class::Items => {
                            expect(kind, *list.get_or_insert(kind))?;
                            let is_map = self.layout(list)?.key > 0;
                            require(!is_map || class == Class::Collection, "it would change a map's keys")?;
                        }
                        Class::Ordered => {
                            let has_order = |kind: &Kind| matches!(kind, Kind::Int | Kind::Float | Kind::Text);
                            require(self.layout(Some(kind))?.slots.iter().all(has_order), "keys without an order")?;
                        }
                    }
                }
                Operand::Part => {
                    let Layout { slots, key } = self.layout(list)?;
                    require(op != Op::SetItem || index >= usize::from(*key), "it would change a map's keys")?;
                    agree(*slots.get(index).ok_or("no such slot of an item")?)?;
                }
                Operand::Argument => agree(*self.event.arguments.get(index).ok_or("no such argument")?)?,
                Operand::Graph => variables = &self.program.graphs.get(index).ok_or("no such graph")?.variables,
                Operand::Variable => agree(variables.get(index).ok_or("no such variable")?.initial.kind)?,
                Operand::Shared => agree(self.program.shared.get(index).ok_or("no such variable")?.initial.kind)?,
                Operand::Field => agree(self.program.fields.get(index).ok_or("no such field")?.kind)?,
                Operand::Event => event = self.program.events.get(index).ok_or("no such event")?,
                Operand::Function => {
                    let handler = self.graph.handlers.get(index).filter(|it| self.graph.is_function(it));
                    event = &self.program.events[handler.ok_or("no such function")?.event.0 as usize];
                }
                Operand::Import => self.call(index, instruction.wide())?,
                Operand::Count => self.pieces(index, instruction.wide())?,
                Operand::Reads | Operand::Writes => {
                    let kinds = match op {
                        Op::FindKey | Op::AddKey => self.key(list)?,
                        Op::Return => &event.results,
                        _ => &event.arguments,
                    };
                    let registers = self.list(index.saturating_add(1), self.list(index, 1)?[0].into())?;
                    self.registers(registers, kinds, operand == Operand::Writes)?;
                }
                Operand::Frame => self.frame(op, self.graph.frames.get(index).ok_or("no such frame")?, event)?,
                Operand::Target => require(index > pc || op.is_loop(), "a loop that is not counted")?,
                Operand::List | Operand::Sides => {}
            }
        }
        if op == Op::Append {
            agree(self.layout(list)?.slots[0])?;
        }
        // A handle must not show, and a float's bits may differ between processors.
        let compares = op.branches().is_some() || instruction.target().is_some();
        require(
            !compares || matches!(common, None | Some(Kind::Int | Kind::Object)),
            "it compares bits without meaning",
        )
    }

    fn layout(&self, kind: Option<Kind>) -> Check<&Layout> {
        let Some(Kind::List(layout)) = kind else { return Err("a register of the wrong kind") };
        Ok(&self.program.layouts[usize::from(layout.0)])
    }

    fn key(&self, map: Option<Kind>) -> Check<&[Kind]> {
        let Layout { slots, key } = self.layout(map)?;
        require(*key > 0, "a list has no keys").map(|()| &slots[..usize::from(*key)])
    }

    fn frame(&self, op: Op, frame: &Frame, event: &Event) -> Check {
        let calls = matches!(op, Op::CallFunction | Op::CallOn);
        self.registers(&frame.arguments, if calls { &event.arguments } else { &[] }, false)?;
        let results = match op {
            Op::CallFunction => &event.results[..],
            Op::CallOn => &[&[Kind::Int], &event.results[..]].concat(),
            Op::Listen => &event.arguments,
            Op::Split | Op::Race | Op::Fork => &[Kind::Int],
            _ => &[],
        };
        self.registers(&frame.results, results, true)
    }

    fn registers(&self, registers: &[Register], kinds: &[Kind], written: bool) -> Check {
        require(registers.len() == kinds.len(), "too many or too few registers")?;
        registers.iter().zip(kinds).try_for_each(|(&register, &kind)| expect(self.register(register, written)?, kind))
    }

    fn register(&self, register: Register, written: bool) -> Check<Kind> {
        require(!written || usize::from(register) < self.graph.registers.len(), "it writes a constant")?;
        self.graph.kind_of(register).ok_or("no such register")
    }

    fn list(&self, start: usize, length: usize) -> Check<&[u16]> {
        self.graph.lists.get(start..).and_then(|rest| rest.get(..length)).ok_or("a list that ends too soon")
    }

    fn call(&self, import: usize, list: usize) -> Check {
        let Import { inputs, outputs, .. } = self.program.imports.get(import).ok_or("no such import")?;
        let (read, written) = self.list(list, inputs.len() + outputs.len())?.split_at(inputs.len());
        self.registers(read, inputs, false).and(self.registers(written, outputs, true))
    }

    fn pieces(&self, count: usize, list: usize) -> Check {
        for &[style, register] in self.list(list, 2 * count)?.as_chunks().0 {
            expect(self.register(register, false)?, Style::decode(style).ok_or("no such style")?.kind())?;
        }
        Ok(())
    }
}

fn expect(found: Kind, wanted: Kind) -> Check {
    require(found == wanted, "a register of the wrong kind")
}

#[cfg(test)]
mod tests;
