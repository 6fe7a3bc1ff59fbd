//! Giving the generic nodes their types, and checking every input against its own.
//!
//! Types flow along the wires, forwards only: a node's follow from what comes into it. A choice among written texts
//! is a text, but may end where those could be written as ids.

use spindle_formats::{Diagnostic, Place, Type, Value};

use super::given::{Given, common_type, converts};
use super::{CheckedNode, Checker, Control, Meaning, NodeId, Source};
use crate::graphs::language::{Construct, ControlWord, Overload};

/// Of more texts than these, a choice is a plain text.
const MOST_CHOICES: usize = 64;

impl<'a> Checker<'a, '_> {
    pub(super) fn infer(&mut self, nodes: &mut [CheckedNode<'a>], index: NodeId) {
        let node = &nodes[index];
        if matches!(node.meaning, Meaning::Broken) {
            return;
        }
        let mut given: smallvec::SmallVec<[_; 4]> =
            (0..node.inputs.len()).map(|it| Given::at(nodes, index, it)).collect();
        let node = &mut nodes[index];
        match node.meaning {
            Meaning::Plain(Construct::Operator(overloads)) => self.choose_overload(node, overloads, &given),
            Meaning::Call { signatures: all @ [_, ..], .. } => self.choose_signature(node, all, &mut given),
            Meaning::Plain(Construct::Equal | Construct::NotEqual) => {
                self.unify(node, 0, &given);
                node.outputs[0].ty = Some(Type::Bool);
            }
            Meaning::Plain(Construct::Select) => {
                node.outputs[0].ty = self.unify(node, 1, &given[1..]);
                self.note_choice(node, index, &given);
            }
            Meaning::Plain(Construct::Collection(word)) => self.infer_collection_node(word, node, &given),
            // What is left open takes any type, and turns it into text.
            _ => {
                for (input, given) in node.inputs.iter_mut().zip(&given).filter(|(input, _)| input.generic) {
                    input.ty = given.own_type().or((!matches!(given, Given::Unknown)).then_some(Type::Text));
                }
            }
        }
        for (input, given) in given.iter().enumerate() {
            self.settle(node, input, given);
        }
        if let Meaning::Control(Control::Word(ControlWord::Switch)) = node.meaning {
            self.check_switch(node);
        }
        self.check_shapes(node);
    }

    fn note_choice(&mut self, node: &CheckedNode, index: NodeId, given: &[Given<'a>]) {
        let texts = |arm: usize| match (&given[arm], &node.inputs[arm].source) {
            (Given::Written(text @ Value::Text(_)), _) => Some(vec![*text]),
            (Given::Wire(_), Source::Wire { node, .. }) => self.choices.get(node).cloned(),
            _ => None,
        };
        let all = texts(1).and_then(|first| Some([first, texts(2)?].concat()));
        self.choices.extend(all.filter(|it| it.len() <= MOST_CHOICES && !node.disabled).map(|it| (index, it)));
    }

    fn choose_overload(&mut self, node: &mut CheckedNode, overloads: &'static [Overload], given: &[Given]) {
        if overloads.iter().all(|overload| overload.output == overloads[0].output) {
            node.outputs[0].ty = Some(overloads[0].output.clone());
        }
        let Some(index) = self.first_fit(node, overloads.iter().map(|it| it.inputs), given) else { return };
        let overload = &overloads[index];
        node.inputs.iter_mut().zip(overload.inputs).for_each(|(input, ty)| input.ty = Some(ty.clone()));
        node.outputs[0].ty = Some(overload.output.clone());
        node.meaning = Meaning::Operator(overload);
    }

    /// Gives the input at `first` and the next one the same type.
    fn unify(&mut self, node: &mut CheckedNode, first: usize, pair: &[Given]) -> Option<Type> {
        if pair.iter().any(|given| matches!(given, Given::Unknown)) {
            return None;
        }
        let ty = common_type(pair);
        if ty.is_none() {
            let [a, b] = [pair[0].describe(), pair[1].describe()];
            self.problems.push(self.at_input(
                node,
                first + 1,
                format!("`a` and `b` must be of one type, not {a} and {b}"),
            ));
        }
        node.inputs[first..].iter_mut().for_each(|input| input.ty.clone_from(&ty));
        ty
    }

    /// Checks what an input is given, now that its type is known, and notes where its value comes from.
    pub(super) fn settle(&mut self, node: &mut CheckedNode, input: usize, given: &Given) {
        let (name, Some(ty)) = (node.inputs[input].name, &node.inputs[input].ty) else { return };
        node.inputs[input].source = match given {
            Given::Wire(Type::Text)
                if ty.is_id()
                    && let Source::Wire { node: far, .. } = node.inputs[input].source
                    && let Some(texts) = self.choices.get(&far) =>
            {
                let file = self.symbol.file;
                let place = || Place::file(file).key("nodes").key(node.id).key("from").key(name);
                return texts
                    .iter()
                    .for_each(|text| _ = self.symbols.sceneless_constant(ty, text, place, self.problems));
            }
            Given::Wire(wired) if !converts(wired, ty) => {
                let error = self.at_input(node, input, format!("`{name}` takes {ty}, but this wire carries {wired}"));
                return self.problems.push(match (wired, ty) {
                    (Type::Float, Type::Int) => error.help("a `floor` node makes an int of a float"),
                    (_, Type::Text) => error.help("a `format` node makes text of anything"),
                    _ => error,
                });
            }
            Given::Wire(_) | Given::Items(_) | Given::Unknown => return,
            Given::Written(value) => {
                let file = self.symbol.file;
                let place = || Place::file(file).key("nodes").key(node.id).key("with").key(name);
                let constant = self.symbols.sceneless_constant(ty, value, place, self.problems);
                constant.map_or(Source::Unknown, Source::Constant)
            }
            Given::Nothing if let Some(declared) = node.inputs[input].declared => Source::Constant(declared.clone()),
            Given::Nothing if *ty == Type::Object && name == "object" => Source::SelfObject,
            Given::Nothing => Source::Constant(ty.default_value().to_constant()),
        };
    }

    pub(super) fn at_input(&self, node: &CheckedNode, input: usize, message: String) -> Diagnostic {
        let name = node.inputs[input].name;
        let side = if node.document.from.contains_key(name) { "from" } else { "with" };
        self.place(node.id).key(side).key(name).error(message)
    }
}
