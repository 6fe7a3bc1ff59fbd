//! Pure nodes: evaluating what a flow node's inputs are wired to.

use smallvec::{SmallVec, smallvec};
use spindle_formats::Type;
use spindle_vm::{Import, Kind, Op};

use super::{Lowerer, Slots, checked};
use crate::graphs::check::{Control, Meaning, NodeId, Piece, Source};
use crate::graphs::ir::{Detail, Reg, Role, TooLarge};
use crate::graphs::language::{Construct, Operands, Overload};

pub(super) type Values = SmallVec<[Slots; 1]>;

impl Lowerer<'_> {
    /// Evaluates a flow node's inputs from the values of this moment, each pure node once.
    pub(super) fn inputs_now(&mut self, root: NodeId) -> Result<Values, TooLarge> {
        self.moment += 1;
        let inputs = self.inputs_of(root, 0..self.nodes[root].inputs.len())?;
        self.probe_node(root);
        Ok(inputs)
    }

    /// Evaluates some inputs of a node, and no pure node that has been evaluated in this moment.
    pub(super) fn inputs_of(&mut self, root: NodeId, inputs: impl Iterator<Item = usize>) -> Result<Values, TooLarge> {
        let inputs: SmallVec<[usize; 4]> = inputs.collect();
        let mut path = SmallVec::<[(NodeId, usize); 16]>::new();
        self.spend(1)?;
        for &input in &inputs {
            path.extend(self.unevaluated(root, input).map(|far| (far, 0)));
            while let Some((node, input)) = path.pop() {
                self.spend(1)?;
                self.read_ahead(node);
                if input < self.nodes[node].inputs.len() {
                    path.push((node, input + 1));
                    path.extend(self.unevaluated(node, input).map(|far| (far, 0)));
                    continue;
                }
                self.flow.node = node as u32;
                let inputs: Values = (0..input).map(|input| self.input(node, input)).collect();
                let outputs = self.evaluate(node, &inputs)?;
                self.probe_outputs(node, &outputs);
                self.evaluated[node] = (self.moment, outputs);
            }
        }
        self.flow.node = root as u32;
        Ok(inputs.into_iter().map(|input| self.input(root, input)).collect())
    }

    /// The pure node that an input is wired to, if it has no values of this moment.
    fn unevaluated(&self, node: NodeId, input: usize) -> Option<NodeId> {
        let Source::Wire { node: far, .. } = self.nodes[node].inputs[input].source else { return None };
        (self.nodes[far].is_pure() && self.evaluated[far].0 != self.moment).then_some(far)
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

    pub(super) fn self_object(&mut self) -> Slots {
        smallvec![self.flow.call.object.unwrap_or_else(|| self.compute(Op::LoadSelf, Kind::Object, &[], Detail::None))]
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
            &Meaning::Plain(Construct::Collection(word)) => self.collection_value(id, word, inputs)?,
            &Meaning::Data(word, subject) => return Ok(self.data_values(word, subject, inputs)),
            Meaning::Format(pieces) => smallvec![self.format(id, pieces, inputs)?],
            Meaning::Get(storage) => self.get_variable(id, *storage, inputs),
            &Meaning::Machine(word, Some(used)) => return Ok(self.read_machine(id, word, used, inputs)),
            Meaning::Properties { get, .. } => return self.get_properties(id, get, inputs),
            &Meaning::Control(Control::Call(used)) => return self.call_function(id, used, inputs, None),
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
