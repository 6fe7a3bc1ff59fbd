//! The verifier.
//!
//! A program that passes cannot make an interpreter index out of range, read a slot as the wrong kind, write a
//! constant, run off its code or loop without counting. It takes one pass, because each register has one kind.

use super::*;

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
            let verifier = Verifier { program, graph, event: &program.events[handler.event.0 as usize], code };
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
    require(program.events.iter().all(|event| event.arguments.len() <= MAX_ARGUMENTS), "too many arguments")?;
    let fits = |import: &Import| import.inputs.len().max(import.outputs.len()) <= MAX_CALL_SLOTS;
    require(program.imports.iter().all(fits), "an import with too many inputs or outputs")?;
    variables(program, &program.shared)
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
    }
}

fn tables(program: &Program, graph: &Graph) -> Check {
    let node = |index: u32| require((index as usize) < graph.nodes.len(), "no such node");
    require(graph.code.len() <= MAX_INSTRUCTIONS, "too many instructions")?;
    require(graph.registers.len() + graph.constants.len() <= MAX_REGISTERS, "too many registers")?;
    require(graph.origins.len() == graph.code.len(), "an instruction without its node")?;
    graph.origins.iter().copied().try_for_each(node)?;
    variables(program, &graph.variables)?;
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
        let writable = |saved: &Saved| usize::from(saved.register) < graph.registers.len();
        require(frame.live.iter().all(writable), "a frame holds a register that cannot be written")?;
    }
    Ok(())
}

/// Checks the instructions of one handler.
struct Verifier<'a> {
    program: &'a Program,
    graph: &'a Graph,
    event: &'a Event,
    code: std::ops::Range<usize>,
}

impl Verifier<'_> {
    fn instruction(&self, pc: usize) -> Check {
        let instruction = self.graph.code[pc].decode().ok_or("no such opcode")?;
        require(instruction.successors(pc).all(|next| self.code.contains(&next)), "it leaves its handler")?;

        // The kind that the `Any` operands, and the place that is loaded or stored, must agree on.
        let mut common = (instruction.op == Op::AddToVariable).then_some(Kind::Int);
        let mut agree = |kind: Kind| require(*common.get_or_insert(kind) == kind, "operands of different kinds");
        let mut variables = &self.graph.variables;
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
                    }
                }
                Operand::Argument => agree(*self.event.arguments.get(index).ok_or("no such argument")?)?,
                Operand::Graph => variables = &self.program.graphs.get(index).ok_or("no such graph")?.variables,
                Operand::Variable => agree(variables.get(index).ok_or("no such variable")?.initial.kind)?,
                Operand::Shared => agree(self.program.shared.get(index).ok_or("no such variable")?.initial.kind)?,
                Operand::Field => agree(self.program.fields.get(index).ok_or("no such field")?.kind)?,
                Operand::Import => self.call(index, instruction.wide())?,
                Operand::Count => self.pieces(index, instruction.wide())?,
                Operand::Frame => require(index < self.graph.frames.len(), "no such frame")?,
                Operand::Target => require(index > pc || instruction.op.is_loop(), "a loop that is not counted")?,
                Operand::List => {}
            }
        }
        // A text's handle must not show, and a float's bits may differ between processors.
        let compares = instruction.op.branches().is_some() || instruction.target().is_some();
        require(!compares || !matches!(common, Some(Kind::Text | Kind::Float)), "it compares bits without meaning")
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
        let registers = self.list(list, inputs.len() + outputs.len())?;
        for (index, (&register, &kind)) in registers.iter().zip(inputs.iter().chain(outputs)).enumerate() {
            expect(self.register(register, index >= inputs.len())?, kind)?;
        }
        Ok(())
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
