//! From a node's type and settings to its meaning and ports.

use spindle_formats::documents::Node;
use spindle_formats::nodes::{Lowering, Mark, NodeSpec, PortSpec, SettingKind};
use spindle_formats::schema::Property;
use spindle_formats::{Constant, Diagnostic, Type, Value};

use super::{CheckedNode, Checker, FlowOutput, Input, Meaning, Output, Source, Storage, at_port, template};
use crate::animations::animated_property;
use crate::graphs::language::{Construct, construct};
use crate::symbols::{VariableSymbol, Variables};

pub(super) fn input<'a>(name: &'a str, ty: Option<Type>) -> Input<'a> {
    Input { name, generic: ty.is_none(), ty, written: None, default: None, declared: None, source: Source::Unknown }
}

pub(super) fn output(name: &str, ty: Option<Type>) -> Output<'_> {
    Output { name, generic: ty.is_none(), ty }
}

pub(super) fn flow(name: &str) -> FlowOutput<'_> {
    FlowOutput { name: name.into(), target: None, entry: None }
}

impl<'a> Checker<'a, '_> {
    pub(super) fn resolve(&mut self, id: &'a str, document: &'a Node) -> CheckedNode<'a> {
        let mut node = CheckedNode::new(id, document, Meaning::Broken, &self.arenas.ports);
        let Some(spec) = self.library.get(&document.kind) else {
            let error = self.place(id).key("type").error(format!("there is no node type `{}`", document.kind));
            self.problems.push(error.suggest(&document.kind, self.library.iter().map(|spec| spec.kind)));
            return node;
        };
        for key in document.settings.keys().filter(|&key| spec.settings.iter().all(|setting| setting.name != key)) {
            let error = self.place(id).key(key).error(format!("`{}` has no setting `{key}`", spec.kind));
            self.problems.push(if spec.inputs.iter().any(|input| input.name == key) {
                error.help(format!("it is an input: write `with.{key}` for a value, or `from.{key}` for a wire"))
            } else {
                error.suggest(key, spec.settings.iter().map(|it| it.name).chain(["from", "with", "then"]))
            });
        }
        let with_default = |it: &'a PortSpec| Input { default: it.default.as_ref(), ..input(it.name, it.ty.clone()) };
        node.inputs.extend(spec.inputs.iter().map(with_default));
        node.outputs.extend(spec.outputs.iter().map(|it| output(it.name, it.ty.clone())));
        node.flows.extend(spec.flows.iter().map(|name| flow(name)));
        node.entries = spec.entries;
        node.meaning = self.meaning(spec, &mut node).unwrap_or(Meaning::Broken);
        node
    }

    /// Gives none after reporting why, or where the cause has been reported elsewhere.
    fn meaning(&mut self, spec: &'a NodeSpec, node: &mut CheckedNode<'a>) -> Option<Meaning<'a>> {
        Some(match spec.lowering {
            Lowering::Event if construct(spec.kind).is_none() => Meaning::Event { topic: self.topic(spec, node)? },
            Lowering::Call | Lowering::WaitingCall => Meaning::Call {
                waits: spec.lowering == Lowering::WaitingCall,
                loads_scene: spec.mark == Some(Mark::LoadsScene),
                property: self.property(spec, node)?,
                signatures: &spec.signatures,
                signature: None,
            },
            Lowering::Language | Lowering::Event => match construct(spec.kind)? {
                Construct::GetVariable => {
                    let (storage, ty) = self.variable(node)?;
                    node.outputs[0] = output("value", Some(ty));
                    Meaning::Get(storage)
                }
                Construct::SetVariable => {
                    let (storage, ty) = self.variable(node)?;
                    node.inputs[0] = input("value", Some(ty));
                    Meaning::Set(storage)
                }
                Construct::Format => {
                    let parsed = template::parse(self.text_setting(node, "template")?.unwrap_or(""));
                    let (pieces, names) = self.or_report(parsed.map_err(|cause| self.at(node, "template", cause)))?;
                    node.inputs.extend(names.into_iter().map(|name| input(name, None)));
                    Meaning::Format(pieces)
                }
                Construct::Expression => self.expression(node)?,
                Construct::Properties => {
                    let (get, set) = (self.properties(node, "get"), self.properties(node, "set"));
                    let (get, set) = get.zip(set)?;
                    node.outputs.extend(get.iter().map(|it| output(it.spec().port, Some(it.spec().ty.clone()))));
                    node.inputs.extend(set.iter().map(|it| input(it.spec().port, Some(it.spec().ty.clone()))));
                    node.flows.extend((!set.is_empty()).then(|| flow("out")));
                    Meaning::Properties { get, set }
                }
                Construct::Sequence => {
                    node.flows.splice(.., steps(node.document)).for_each(drop);
                    Meaning::Plain(Construct::Sequence)
                }
                Construct::Control(word) => self.control_node(word, node)?,
                Construct::Machine(word) => Meaning::Machine(word, self.machine_use(word, node)),
                Construct::Collection(word) => self.collection_node(word, node)?,
                Construct::Data(word) => self.data_node(word, node)?,
                construct => Meaning::Plain(construct),
            },
        })
    }

    pub(super) fn at(&self, node: &CheckedNode, setting: &str, message: String) -> Diagnostic {
        self.place(node.id).key(setting).error(message)
    }

    pub(super) fn or_report<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|problem| self.problems.push(problem)).ok()
    }

    pub(super) fn text_setting(&mut self, node: &CheckedNode<'a>, setting: &str) -> Option<Option<&'a str>> {
        let Some(value) = at_port(&node.document.settings, setting) else { return Some(None) };
        if value.as_text().is_none() {
            self.or_report(Type::Text.read(value).map_err(|cause| self.at(node, setting, cause)))?;
        }
        Some(value.as_text())
    }

    fn topic(&mut self, spec: &NodeSpec, node: &CheckedNode) -> Option<String> {
        let Some((name, SettingKind::Value(ty))) = spec.settings.first().map(|it| (it.name, &it.kind)) else {
            return Some(String::new());
        };
        let constant = match at_port(&node.document.settings, name) {
            Some(value) => {
                let place = self.place(node.id).key(name);
                self.symbols.sceneless_constant(ty, value, || place.clone(), self.problems)?
            }
            None => ty.default_value().to_constant(),
        };
        if let Constant::Text(topic) = constant { Some(topic) } else { Some(String::new()) }
    }

    /// Finds the node's variable, and adds the `object` input where one is needed to say whose it is.
    pub(super) fn variable(&mut self, node: &mut CheckedNode<'a>) -> Option<(Storage<'a>, Type)> {
        let Some(name) = self.text_setting(node, "variable")?.filter(|name| !name.is_empty()) else {
            return self.or_report(Err(self.at(node, "variable", "no variable is chosen".into())));
        };
        let symbols = self.symbols;
        let Some((owner, id)) = name.split_once('.') else {
            let variable = self.look_up(node, &self.symbol.variables, "this graph", name)?;
            let local = Storage::Local { id: name, ty: &variable.ty, initial: &variable.value };
            return Some((variable.slot.map_or(local, |column| Storage::Own { column }), variable.ty.clone()));
        };
        if let Some(variables) = symbols.shared.get(owner) {
            let variable = self.look_up(node, variables, &format!("`{owner}`"), id)?;
            return Some((Storage::Shared { slot: variable.slot? }, variable.ty.clone()));
        }
        let Some((graph, _, symbol)) = symbols.graphs.get_full(owner) else {
            let error = self.at(node, "variable", format!("there is no graph or set of shared variables `{owner}`"));
            let known = symbols.shared.keys().chain(symbols.graphs.keys()).copied();
            return self.or_report(Err(error.suggest(owner, known)));
        };
        let variable = self.look_up(node, &symbol.variables, &format!("`{owner}`"), id)?;
        let cause = || format!("`{name}` is local to a flow, so it cannot be reached through an object");
        let column = self.or_report(variable.slot.ok_or_else(|| self.at(node, "variable", cause())))?;
        node.inputs.push(input("object", Some(Type::Object)));
        Some((Storage::Behavior { graph: graph as u16, column }, variable.ty.clone()))
    }

    fn look_up(
        &mut self,
        node: &CheckedNode,
        variables: &'a Variables<'a>,
        owner: &str,
        id: &str,
    ) -> Option<&'a VariableSymbol> {
        let missing = || {
            let error = self.at(node, "variable", format!("{owner} has no variable `{id}`"));
            match self.symbols.shared.iter().find(|(_, variables)| variables.contains_key(id)) {
                Some((set, _)) => error.help(format!("did you mean `{set}.{id}`?")),
                None => error.suggest(id, variables.keys().copied()),
            }
        };
        self.or_report(variables.get(id).ok_or_else(missing))?.as_ref()
    }

    /// Finds the property that the node is about, if it is about one, and gives its type to the open inputs.
    fn property(&mut self, spec: &NodeSpec, node: &mut CheckedNode<'a>) -> Option<Option<Property>> {
        let Some(setting) = spec.settings.iter().find(|it| it.kind == SettingKind::AnimatedProperty) else {
            return Some(None);
        };
        let place = self.place(node.id).key(setting.name);
        let property = match self.text_setting(node, setting.name)?.filter(|name| !name.is_empty()) {
            Some(name) => animated_property(name, place),
            None => Err(place.error("no property is chosen")),
        };
        let property = self.or_report(property)?;
        for open in node.inputs.iter_mut().filter(|input| input.generic) {
            *open = input(open.name, Some(property.spec().ty.clone()));
        }
        Some(Some(property))
    }

    fn properties(&mut self, node: &CheckedNode, setting: &str) -> Option<Vec<Property>> {
        let names = at_port(&node.document.settings, setting).map_or(Some(&[][..]), Value::as_list);
        let names = names.and_then(|names| names.iter().map(Value::as_text).collect::<Option<Vec<_>>>());
        let cause = "expected a list of properties, as in [\"position\"]";
        let names = self.or_report(names.ok_or_else(|| self.at(node, setting, cause.into())))?;
        let (mut properties, before) = (Vec::new(), self.problems.len());
        for name in names {
            match Property::with_port(name) {
                Some(property) if properties.contains(&property) => {}
                Some(property) => properties.push(property),
                None => {
                    let error = self.at(node, setting, format!("there is no property `{name}`"));
                    self.problems.push(error.suggest(name, Property::ports().map(|it| it.spec().port)));
                }
            }
        }
        (self.problems.len() == before).then_some(properties)
    }
}

/// A sequence's outputs: the first two, those with wires, and one more to put the next wire on.
pub(super) fn steps(document: &Node) -> Vec<FlowOutput<'static>> {
    let wired = document.then.keys().filter_map(|key| key.parse::<u32>().ok().map(u64::from));
    let mut numbers: Vec<_> = wired.flat_map(|number| [number, number + 1]).chain([0, 1]).collect();
    numbers.sort_unstable();
    numbers.dedup();
    numbers.into_iter().map(|number| FlowOutput { name: number.to_string().into(), ..flow("") }).collect()
}
