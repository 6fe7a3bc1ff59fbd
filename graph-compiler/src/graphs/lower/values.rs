//! Pure nodes: evaluating what a flow node's inputs are wired to.

use smallvec::{SmallVec, smallvec};
use spindle_formats::Type;
use spindle_vm::{Import, Kind, Op, Style};

use super::{Lowerer, Slots, checked};
use crate::graphs::check::{Meaning, NodeId, Piece, Source};
use crate::graphs::ir::{Detail, Reg, Role, TooLarge};
use crate::graphs::language::{Construct, Operands, Overload};

pub(super) type Values = SmallVec<[Slots; 1]>;

impl Lowerer<'_> {
    /// Evaluates a flow node's inputs from the values of this moment, each pure node once.
    pub(super) fn inputs_now(&mut self, root: NodeId) -> Result<Values, TooLarge> {
        self.moment += 1;
        let mut path: SmallVec<[(NodeId, usize); 16]> = smallvec![(root, 0)];
        loop {
            self.spend(1)?;
            let (node, next) = path.last_mut().expect("the root is taken last");
            let (node, input) = (*node, std::mem::replace(next, *next + 1));
            match self.nodes[node].inputs.get(input).map(|input| &input.source) {
                Some(&Source::Wire { node: far, .. }) => {
                    if self.nodes[far].is_pure() && self.evaluated[far].0 != self.moment {
                        path.push((far, 0));
                    }
                }
                Some(_) => {}
                None => {
                    self.flow.node = node as u32;
                    let inputs: Values = (0..input).map(|input| self.input(node, input)).collect();
                    path.pop();
                    if path.is_empty() {
                        return Ok(inputs);
                    }
                    self.evaluated[node] = (self.moment, self.evaluate(node, &inputs)?);
                }
            }
        }
    }

    fn input(&mut self, node: NodeId, input: usize) -> Slots {
        let input = &self.nodes[node].inputs[input];
        match input.source {
            Source::Wire { node: far, output } => {
                let pure = self.nodes[far].is_pure();
                let slots = if pure { self.evaluated[far].1[output].clone() } else { self.given_by(far, output) };
                match (&self.nodes[far].outputs[output].ty, &input.ty) {
                    (Some(Type::Int), Some(Type::Float)) => {
                        smallvec![self.compute(Op::IntToFloat, Kind::Float, &slots, Detail::None)]
                    }
                    _ => slots,
                }
            }
            Source::Constant(ref constant) => self.constant(checked(input.ty.as_ref()), constant),
            Source::SelfObject => self.self_object(),
            Source::Unknown | Source::Loose => checked(None),
        }
    }

    fn self_object(&mut self) -> Slots {
        smallvec![self.compute(Op::LoadSelf, Kind::Object, &[], Detail::None)]
    }

    fn evaluate(&mut self, id: NodeId, inputs: &[Slots]) -> Result<Values, TooLarge> {
        let node = &self.nodes[id];
        let value: Slots = match &node.meaning {
            Meaning::Operator(overload) => self.operator(overload, inputs),
            Meaning::Plain(Construct::Equal) => smallvec![self.equal(&inputs[0], &inputs[1])],
            Meaning::Plain(Construct::NotEqual) => {
                let operands = [self.equal(&inputs[0], &inputs[1]), self.flow.function.int(0)];
                smallvec![self.compute(Op::Equal, Kind::Int, &operands, Detail::None)]
            }
            Meaning::Plain(Construct::Select) => (inputs[1].iter().zip(&inputs[2]))
                .map(|(&a, &b)| {
                    self.compute(Op::Select, self.flow.function.kind(a), &[inputs[0][0], a, b], Detail::None)
                })
                .collect(),
            Meaning::Plain(Construct::MakeVec2) => smallvec![inputs[0][0], inputs[1][0]],
            Meaning::Plain(Construct::SplitVec2) => return Ok(inputs[0].iter().map(|&half| smallvec![half]).collect()),
            Meaning::Plain(Construct::SelfObject) => self.self_object(),
            Meaning::Format(pieces) => smallvec![self.format(id, pieces, inputs)?],
            Meaning::Get(storage) => self.get_variable(id, *storage, inputs),
            &Meaning::Machine(word, Some(used)) => return Ok(self.read_machine(id, word, used, inputs)),
            Meaning::Properties { get, .. } => return self.get_properties(id, get, inputs),
            Meaning::Call { .. } => return self.call_node(id, inputs, false),
            _ => unreachable!("every other node has flow outputs"),
        };
        Ok(smallvec![value])
    }

    fn operator(&mut self, overload: &Overload, inputs: &[Slots]) -> Slots {
        let kinds = self.pools.kinds(&overload.output);
        let half = |(slot, kind): (usize, Kind)| {
            let mut operands: Slots = inputs.iter().map(|input| input[slot.min(input.len() - 1)]).collect();
            match overload.operands {
                Operands::AsWired => {}
                Operands::Swapped => operands.reverse(),
                Operands::AfterZero => operands.insert(0, self.flow.function.int(0)),
            }
            let result = self.compute(overload.op, kind, &operands, Detail::None);
            if let (Op::And | Op::Or, &[a, b]) = (overload.op, &operands[..]) {
                self.flow.logic.insert(result, (overload.op, [a, b]));
            }
            result
        };
        kinds.into_iter().enumerate().map(half).collect()
    }

    fn equal(&mut self, a: &[Reg], b: &[Reg]) -> Reg {
        let op = match self.flow.function.kind(a[0]) {
            Kind::Int | Kind::Object => Op::Equal,
            Kind::Float => Op::EqualFloat,
            Kind::Text => Op::EqualText,
            Kind::List(_) => Op::EqualList,
        };
        let halves: Slots =
            a.iter().zip(b).map(|(&a, &b)| self.compute(op, Kind::Int, &[a, b], Detail::None)).collect();
        if let [only] = halves[..] { only } else { self.compute(Op::And, Kind::Int, &halves, Detail::None) }
    }

    fn format(&mut self, node: NodeId, pieces: &[Piece], inputs: &[Slots]) -> Result<Reg, TooLarge> {
        let mut parts = Vec::new();
        let mut text = |text: &str| (Style::Text, self.flow.function.constant(self.pools.text(text)));
        for &piece in pieces {
            let (slots, ty) = match piece {
                Piece::Text(piece) => {
                    parts.push(text(piece));
                    continue;
                }
                Piece::Input(input) => (&inputs[input], checked(self.nodes[node].inputs[input].ty.as_ref())),
            };
            let style = match ty {
                Type::Vec2 => {
                    parts.extend([
                        text("("),
                        (Style::Float, slots[0]),
                        text(", "),
                        (Style::Float, slots[1]),
                        text(")"),
                    ]);
                    continue;
                }
                Type::Bool => Style::Bool,
                Type::Int | Type::Enum(_) | Type::List(_) | Type::Map(_) => Style::Int,
                Type::Float => Style::Float,
                Type::Color => Style::Color,
                Type::Object => Style::Object,
                Type::Record(_) => continue,
                Type::Text | Type::Asset(_) | Type::Choice(_) | Type::Row(_) => Style::Text,
            };
            parts.push((style, slots[0]));
        }
        self.spend(parts.len())?;
        match parts[..] {
            [(Style::Text, text)] => return Ok(text),
            _ if parts.len() > usize::from(u16::MAX) => return Err(TooLarge("a template has too many pieces")),
            _ => {}
        }
        let (styles, registers): (Vec<_>, Vec<_>) = parts.into_iter().unzip();
        Ok(self.compute(Op::Format, Kind::Text, &registers, Detail::Format(styles.into())))
    }

    /// Calls the host function of an engine node. One that `waits` gives its signal as a last output.
    pub(super) fn call_node(&mut self, id: NodeId, inputs: &[Slots], waits: bool) -> Result<Values, TooLarge> {
        let node = &self.nodes[id];
        let mut arguments = Vec::new();
        for (index, input) in node.inputs.iter().enumerate() {
            if input.generic && !matches!(node.meaning, Meaning::Call { signature: Some(_), .. }) {
                arguments.push(self.format(id, &[Piece::Input(index)], inputs)?);
            } else {
                arguments.extend(&inputs[index]);
            }
        }
        let outputs = node.outputs.iter().map(|output| checked(output.ty.clone())).chain(waits.then_some(Type::Int));
        let name = match node.meaning {
            Meaning::Call { property: Some(property), .. } => property.function(&node.document.kind),
            Meaning::Call { signature: Some(signature), .. } => signature.function.clone(),
            _ => node.document.kind.clone(),
        };
        self.call(name, &arguments, outputs, node.is_pure())
    }

    pub(super) fn call(
        &mut self,
        name: String,
        inputs: &[Reg],
        outputs: impl IntoIterator<Item = Type>,
        pure: bool,
    ) -> Result<Values, TooLarge> {
        let function = &mut self.flow.function;
        let mut fresh =
            |ty: Type| self.pools.kinds(&ty).into_iter().map(|kind| function.register(kind, Role::Temporary)).collect();
        let values: Values = outputs.into_iter().map(&mut fresh).collect();
        let outputs: Vec<_> = values.iter().flatten().copied().collect();
        let kinds = |registers: &[Reg]| registers.iter().map(|&register| function.kind(register)).collect();
        let import = self.pools.import(Import { name, inputs: kinds(inputs), outputs: kinds(&outputs) })?;
        self.push(Op::Call, &outputs, inputs, Detail::Call { import, pure });
        Ok(values)
    }
}
