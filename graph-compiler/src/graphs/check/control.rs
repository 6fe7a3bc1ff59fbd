//! What the nodes of `language/control.rs` mean: their functions, messages, cases and further flow inputs.

use std::borrow::Cow;

use indexmap::IndexSet;
use spindle_formats::types::Field;
use spindle_formats::{Type, Value};

use super::functions::FunctionUse;
use super::resolve::{flow, input, output, steps};
use super::{CheckedNode, Checker, FlowOutput, Input, Meaning, NodeId, Storage};
use crate::graphs::language::{Audience, ControlWord, Random};

#[derive(Clone, Copy)]
pub(in crate::graphs) enum Control<'a> {
    /// One that needs nothing but its ports and plain settings.
    Word(ControlWord),
    /// A hidden node, for a further flow input of another. The flow runs out of wires there.
    Entry(NodeId, &'static str),
    AddTo(Storage<'a>),
    Change(Storage<'a>),
    Begin(FunctionUse<'a>),
    Return(FunctionUse<'a>),
    Call(FunctionUse<'a>),
    /// The last input is the object.
    CallOn(FunctionUse<'a>),
    /// The first input is the address, unless it is for all.
    Send(Audience, &'a str),
    Listen(&'a str),
}

/// An input for each field.
pub(super) fn field_inputs(fields: &[Field]) -> impl Iterator<Item = Input<'_>> {
    // An object has no written value, and so an input `object` means the own one here too.
    fields.iter().map(|Field { id, ty, value }| Input {
        declared: (*ty != Type::Object).then_some(value),
        ..input(id, Some(ty.clone()))
    })
}

impl<'a> Checker<'a, '_> {
    pub(super) fn control_node(&mut self, word: ControlWord, node: &mut CheckedNode<'a>) -> Option<Meaning<'a>> {
        Some(Meaning::Control(match word {
            ControlWord::OnCall | ControlWord::Return | ControlWord::Call => self.function_node(word, node)?,
            ControlWord::Send(audience) => {
                let (id, fields) = self.message(node)?;
                node.inputs.extend(field_inputs(fields));
                Control::Send(audience, id)
            }
            ControlWord::OnMessage | ControlWord::WaitForMessage => {
                let (id, fields) = self.message(node)?;
                node.outputs.extend(fields.iter().map(|field| output(&field.id, Some(field.ty.clone()))));
                if word == ControlWord::OnMessage {
                    return Some(Meaning::Event { topic: id.into() });
                }
                Control::Listen(id)
            }
            ControlWord::AddToVariable => {
                static ONE: Value = Value::Int(1);
                let (storage, ty) = self.variable(node)?;
                if !matches!(ty, Type::Int | Type::Float | Type::Vec2) {
                    let error =
                        self.at(node, "variable", format!("nothing can be added to a variable of the type {ty}"));
                    return self.or_report(Err(error.help("it takes an int, a float or a vec2")));
                }
                node.inputs[0] = Input { default: (ty != Type::Vec2).then_some(&ONE), ..input("amount", Some(ty)) };
                Control::AddTo(storage)
            }
            ControlWord::OnChange => {
                let (storage, ty) = self.variable(node)?;
                if !matches!(storage, Storage::Own { .. } | Storage::Shared { .. }) {
                    let error = self.at(
                        node,
                        "variable",
                        "`on_change` watches a stored variable of this graph, or a shared one".into(),
                    );
                    return self.or_report(Err(error.help("another behavior can tell of its changes with a message")));
                }
                node.outputs.iter_mut().for_each(|it| *it = output(it.name, Some(ty.clone())));
                Control::Change(storage)
            }
            _ => self.complete(word, node).map(|()| Control::Word(word))?,
        }))
    }

    /// Checks plain settings, and adds the ports that the wires and settings ask for.
    fn complete(&mut self, word: ControlWord, node: &mut CheckedNode<'a>) -> Option<()> {
        match word {
            ControlWord::Switch => {
                let cases = self.cases(node)?;
                node.flows.splice(..0, cases);
            }
            ControlWord::SideBySide | ControlWord::Race => node.flows.splice(..2, steps(node.document)).for_each(drop),
            ControlWord::StartTask | ControlWord::Cancel => drop(self.text_setting(node, "name")?),
            ControlWord::Random(Random::Weighted) => node.inputs[0] = input("weights", Some(Type::list(Type::Float))),
            ControlWord::Latch(_) => {
                let read = node.document.settings.get("starts_closed").map(|value| Type::Bool.read(value)).transpose();
                self.or_report(read.map_err(|cause| self.at(node, "starts_closed", cause)))?;
            }
            _ => {}
        }
        Some(())
    }

    fn message(&mut self, node: &CheckedNode<'a>) -> Option<(&'a str, &'a [Field])> {
        let (id, messages) = (self.text_setting(node, "message")?.unwrap_or_default(), &self.symbols.messages);
        let missing = || match id {
            "" => self.at(node, "message", "no message is chosen".into()),
            id => (self.at(node, "message", format!("there is no message `{id}`")))
                .help(format!("declare it in a file such as `{id}.message.toml`"))
                .suggest(id, messages.keys().copied()),
        };
        Some((id, self.or_report(messages.get(id).ok_or_else(missing))?.fields.as_deref()?))
    }

    /// Those that are listed, and then those that are only wired.
    fn cases(&mut self, node: &CheckedNode<'a>) -> Option<Vec<FlowOutput<'a>>> {
        let name = |case: &'a Value| match case {
            Value::Int(int) => Some(Cow::from(int.to_string())),
            case => case.as_text().filter(|&text| text != "default").map(Cow::from),
        };
        let listed = node.document.settings.get("cases").map_or(Some(&[][..]), Value::as_list);
        let listed = listed.and_then(|cases| cases.iter().map(name).collect::<Option<IndexSet<_>>>());
        let cause = "expected a list of whole numbers or texts, as in [1, 2]; `default` is no case";
        let mut names = self.or_report(listed.ok_or_else(|| self.at(node, "cases", cause.into())))?;
        names.extend(node.document.then.keys().filter(|&key| key != "default").map(Cow::from));
        Some(names.into_iter().map(|name| FlowOutput { name, ..flow("") }).collect())
    }

    /// Once the type of its value is known. An enum's values all become cases.
    pub(super) fn check_switch(&mut self, node: &mut CheckedNode<'a>) {
        let Some(ty) = node.inputs[0].ty.clone() else { return };
        if !matches!(ty, Type::Int | Type::Text | Type::Enum(_) | Type::Asset(_) | Type::Choice(_) | Type::Row(_)) {
            let error = self.at_input(node, 0, format!("`switch` takes an int, a text or an enum, not {ty}"));
            return self.problems.push(if ty == Type::Bool { error.help("use a `branch`") } else { error });
        }
        for case in node.flows.iter().map(|flow| &*flow.name).filter(|&name| name != "default") {
            let key = if node.document.then.contains_key(case) { &["then", case][..] } else { &["cases"] };
            let place = || key.iter().fold(Checker::place_in(self.symbol, node.id), |place, key| place.key(key));
            self.symbols.sceneless_constant(&ty, &case_value(&ty, case), place, self.problems);
        }
        if let Type::Enum(enumeration) = &ty {
            let known: IndexSet<_> = node.flows.iter().map(|flow| flow.name.to_string()).collect();
            let unwired = enumeration.values.iter().filter(|&value| !known.contains(value));
            node.flows.extend(unwired.map(|value| FlowOutput { name: value.clone().into(), ..flow("") }));
            let place = |name: &str| enumeration.values.get_index_of(name).filter(|_| name != "default");
            node.flows.sort_by_cached_key(|flow| place(&flow.name).unwrap_or(usize::MAX));
        }
    }
}

/// What the name of a switch's output stands for. A number counts only in its plainest spelling, so that none is there twice.
pub(in crate::graphs) fn case_value(ty: &Type, case: &str) -> Value {
    let int = case.parse::<i64>().ok().filter(|int| *ty == Type::Int && int.to_string() == case);
    int.map_or_else(|| case.into(), Value::Int)
}

/// Makes each wire to a further flow input end at a hidden node for it.
pub(super) fn add_entries(nodes: &mut Vec<CheckedNode>) {
    for index in 0..nodes.len() {
        for output in 0..nodes[index].flows.len() {
            let FlowOutput { target: Some(target), entry: Some(entry), .. } = nodes[index].flows[output] else {
                continue;
            };
            let (id, document, meaning) =
                (nodes[target].id, nodes[target].document, Meaning::Control(Control::Entry(target, entry)));
            nodes[index].flows[output].target = Some(nodes.len());
            let node = CheckedNode::new(id, document, meaning, nodes[target].flows.bump());
            nodes.push(CheckedNode { entries: &["in"], ..node });
        }
    }
}
