//! Functions: which one a node names, which nodes belong to each, and what may not lie in them.

use spindle_formats::documents::Node;
use spindle_formats::nodes::Library;
use spindle_formats::{Diagnostic, Place, Type};

use super::control::{Control, field_inputs};
use super::resolve::{flow, input, output};
use super::{CheckedNode, Checker, Meaning, NodeId, Source, Storage, among, way_to_place};
use crate::graphs::language::{CollectionWord, Construct, ControlWord, Visit};
use crate::symbols::{FunctionSymbol, GraphSymbol};

#[derive(Clone, Copy)]
pub(in crate::graphs) struct FunctionUse<'a> {
    /// The index of its graph, and its own among that graph's functions.
    pub place: (usize, usize),
    pub symbol: &'a FunctionSymbol<'a>,
}

/// The nodes of a function.
#[derive(Clone, Copy, Default)]
pub(in crate::graphs) struct Body {
    /// Its `on_call`, unless that is disabled.
    pub begin: Option<NodeId>,
    /// How many nodes it runs and evaluates.
    pub size: usize,
    /// Whether it needs to run as its own behavior. Else a caller on another object can do its work through references.
    pub is_bound: bool,
}

/// Whose flows reach a node.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Owner {
    Events,
    Function(usize),
}

impl<'a> Checker<'a, '_> {
    pub(super) fn function_node(&mut self, word: ControlWord, node: &mut CheckedNode<'a>) -> Option<Control<'a>> {
        let (used, through_object) = self.function(word, node)?;
        let FunctionSymbol { inputs, outputs, document, .. } = used.symbol;
        let (takes, gives) = match word {
            ControlWord::OnCall => (&[][..], &inputs[..]),
            ControlWord::Return => (&outputs[..], &[][..]),
            _ => (&inputs[..], &outputs[..]),
        };
        node.inputs.extend(field_inputs(takes));
        node.outputs.extend(gives.iter().map(|field| output(&field.id, Some(field.ty.clone()))));
        Some(match word {
            ControlWord::OnCall => Control::Begin(used),
            ControlWord::Return => Control::Return(used),
            _ if through_object => {
                node.inputs.push(input("object", Some(Type::Object)));
                node.flows.push(flow("failed"));
                Control::CallOn(used)
            }
            _ => {
                node.flows.retain(|_| !document.pure);
                Control::Call(used)
            }
        })
    }

    /// Also says whether it is that of a behavior on an object.
    fn function(&mut self, word: ControlWord, node: &CheckedNode<'a>) -> Option<(FunctionUse<'a>, bool)> {
        let Some(name) = self.text_setting(node, "function")?.filter(|name| !name.is_empty()) else {
            return self.or_report(Err(self.at(node, "function", "no function is chosen".into())));
        };
        let (graphs, elsewhere) = (&self.symbols.graphs, name.split_once('.').filter(|_| word == ControlWord::Call));
        let (owner, id) = elsewhere.unwrap_or((&self.graph.id, name));
        let Some((graph, _, symbol)) = graphs.get_full(owner) else {
            let error = self.at(node, "function", format!("there is no graph `{owner}`"));
            return self.or_report(Err(error.suggest(owner, graphs.keys().copied())));
        };
        let missing = || {
            let whose = elsewhere.map_or("this graph".into(), |_| format!("`{owner}`"));
            let error = self.at(node, "function", format!("{whose} has no function `{id}`"));
            match graphs.iter().find(|(_, other)| word == ControlWord::Call && other.functions.contains_key(id)) {
                Some((other, _)) => error.help(format!("did you mean `{other}.{id}`?")),
                None => error.suggest(id, symbol.functions.keys().copied()),
            }
        };
        let (index, _, function) = self.or_report(symbol.functions.get_full(id).ok_or_else(missing))?;
        let (function, through_object) = (function.as_ref()?, elsewhere.is_some() && !symbol.document.library);
        if through_object && !function.document.public {
            let error = self.at(node, "function", format!("`{id}` is private to `{owner}`"));
            return self.or_report(Err(error.help("with `public = true`, it can be called through an object")));
        }
        Some((FunctionUse { place: (graph, index), symbol: function }, through_object))
    }

    /// Sees that each function has one `on_call`, and leads it to the only `return` if it has no wire.
    pub(super) fn begin_functions(&mut self, nodes: &mut [CheckedNode<'a>], rare: &[NodeId]) {
        let functions = &self.symbol.functions;
        if functions.is_empty() && !self.graph.library {
            return;
        }
        let mut found = vec![(None, Vec::new()); functions.len()];
        for (index, node) in among(nodes, rare) {
            let Node { kind, settings, disabled, .. } = node.document;
            let function = || functions.get_index_of(settings.get("function")?.as_text()?);
            match (kind.as_str(), node.meaning.is_event()) {
                ("return", _) if !disabled => function().into_iter().for_each(|it| found[it].1.push(index)),
                ("on_call", _) => {
                    let Some(begin) = function().map(|function| &mut found[function].0) else { continue };
                    match begin.filter(|&first: &NodeId| !nodes[first].disabled) {
                        Some(first) => {
                            let cause = format!("this function begins at `{}` already", nodes[first].id);
                            self.problems.push(self.at(node, "function", cause));
                        }
                        None => *begin = Some(index),
                    }
                }
                (_, true) if self.graph.library => {
                    let error = self.place(node.id).error("a library is on no object, so it hears no events");
                    self.problems.push(error.help("move this into a behavior, which can call the library's functions"));
                }
                _ => {}
            }
        }
        for (&id, (begin, returns)) in functions.keys().zip(found) {
            match (begin, &returns[..]) {
                (None, _) => {
                    let error =
                        Place::file(self.symbol.file).key("functions").key(id).error("this function has no beginning");
                    self.problems.push(error.help(format!("add an `on_call` node with `function = \"{id}\"`")));
                }
                (Some(begin), &[only]) if nodes[begin].document.then.is_empty() => {
                    nodes[begin].flows.iter_mut().for_each(|it| it.target = Some(only))
                }
                _ => {}
            }
        }
    }
}

/// Finds the nodes of each function, among those that are to be lowered, and reports the ones that lie where they cannot.
pub(super) fn bodies(
    library: &Library,
    symbol: &GraphSymbol,
    (nodes, rare): (&[CheckedNode], &[NodeId]),
    problems: &mut Vec<Diagnostic>,
) -> Vec<Body> {
    let place = |node: NodeId| Checker::place_in(symbol, nodes[node].id);
    let name = |owner| match owner {
        Owner::Events => "an event".into(),
        Owner::Function(function) => format!("the function `{}`", symbol.functions.keys()[function]),
    };
    let mut bodies = vec![Body::default(); symbol.functions.len()];
    let (mut owners, mut pending) = (vec![None; nodes.len()], Vec::new());
    // Without a function, all flows belong to the events.
    let is_of_function =
        |node: &CheckedNode| matches!(node.meaning, Meaning::Control(Control::Begin(_) | Control::Return(_)));
    let has_functions = among(nodes, rare).any(|(_, node)| is_of_function(node));
    for (index, node) in among(nodes, rare).rev().filter(|(_, node)| has_functions && node.meaning.is_event()) {
        let owner = if let Meaning::Control(Control::Begin(used)) = node.meaning {
            Owner::Function(used.place.1)
        } else {
            Owner::Events
        };
        if let Owner::Function(function) = owner {
            bodies[function].begin = Some(index);
        }
        owners[index] = Some(owner);
        pending.push((index, owner));
    }
    // For each pure node, the last function that was found to evaluate it.
    let (mut counted, mut evaluated) = (vec![usize::MAX; nodes.len()], Vec::new());
    while let Some((index, owner)) = pending.pop() {
        let node = &nodes[index];
        for next in node.flows.iter().filter_map(|flow| flow.target) {
            match owners[next].replace(owner) {
                None => pending.push((next, owner)),
                Some(other) if other != owner => {
                    let error =
                        place(next).error(format!("both {} and {} lead to this node", name(other), name(owner)));
                    problems.push(error.help("a function's nodes are its own: reach them with a `call`"));
                }
                Some(_) => {}
            }
        }
        if let Meaning::Control(Control::Return(used)) = node.meaning
            && owner != Owner::Function(used.place.1)
        {
            problems.push(place(index).error(format!(
                "this returns from `{}`, but lies in the flow of {}",
                used.symbol.id,
                name(owner)
            )));
        }
        let Owner::Function(function) = owner else { continue };
        if symbol.functions[function].as_ref().is_some_and(|it| it.document.pure) && has_effect(nodes, index) {
            let error =
                place(index).error(format!("{} is pure, so it cannot have a `{}`", name(owner), node.document.kind));
            problems.push(error.help("a pure function changes only its local variables, and does not wait"));
        }
        evaluated.push(index);
        while let Some(node) = evaluated.pop() {
            bodies[function].size += 1;
            bodies[function].is_bound |= needs_its_behavior(library, &nodes[node]);
            for input in &nodes[node].inputs {
                if let Source::Wire { node: far, .. } = input.source
                    && nodes[far].is_pure()
                    && std::mem::replace(&mut counted[far], function) != function
                {
                    evaluated.push(far);
                }
            }
        }
    }
    let stray = |node| place(node).error("a flow can come to this `break` outside any loop");
    let help = "it leaves a `while`, `for_range` or `for_each` of the same function, side or task";
    problems.extend(stray_breaks(nodes, rare).into_iter().map(|node| stray(node).help(help)));
    bodies
}

/// Whether a node waits, remembers, calls, or otherwise needs more of its behavior than the variables.
fn needs_its_behavior(library: &Library, node: &CheckedNode) -> bool {
    use Control::{AddTo, Begin, Return, Send, Word};
    match node.meaning {
        Meaning::Control(control) => !matches!(
            control,
            Begin(_) | Return(_) | AddTo(_) | Send(..) | Word(ControlWord::Break | ControlWord::Switch)
        ),
        Meaning::Call { waits, .. } => waits || library.get(&node.document.kind).is_none_or(|spec| spec.knows_caller),
        Meaning::Plain(Construct::Wait) => true,
        _ => node.is_random(),
    }
}

fn has_effect(nodes: &[CheckedNode], index: NodeId) -> bool {
    let is_local = |storage| matches!(storage, Storage::Local { .. });
    match nodes[index].meaning {
        Meaning::Set(storage) | Meaning::Control(Control::AddTo(storage)) => !is_local(storage),
        Meaning::Control(control) => !matches!(
            control,
            Control::Begin(_) | Control::Return(_) | Control::Word(ControlWord::Break | ControlWord::Switch)
        ),
        Meaning::Plain(Construct::Branch | Construct::Sequence | Construct::While | Construct::ForRange) => false,
        _ if nodes[index].is_random() => true,
        Meaning::Plain(Construct::Collection(CollectionWord::Visit(_))) => false,
        _ if nodes[index].changes_place() => way_to_place(nodes, index)
            .is_ok_and(|way| matches!(nodes[way.variable].meaning, Meaning::Get(storage) if !is_local(storage))),
        _ => true,
    }
}

/// The `break` nodes that a flow can reach without going into a loop's body.
fn stray_breaks(nodes: &[CheckedNode], rare: &[NodeId]) -> Vec<NodeId> {
    let is_break = |node: &CheckedNode| matches!(node.meaning, Meaning::Control(Control::Word(ControlWord::Break)));
    if !among(nodes, rare).any(|(_, node)| is_break(node)) {
        return Vec::new();
    }
    // For each node, whether it has been reached outside a loop, and whether inside one.
    let mut reached = vec![[false; 2]; nodes.len()];
    let mut pending: Vec<_> =
        among(nodes, rare).filter(|(_, node)| node.meaning.is_event()).map(|(it, _)| (it, false)).collect();
    while let Some((index, in_loop)) = pending.pop() {
        let node = &nodes[index];
        for flow in &node.flows {
            let in_loop = (in_loop && !node.starts_flow_at(&flow.name)) || (node.is_loop() && flow.name == "body");
            let next = flow.target.filter(|&next| !std::mem::replace(&mut reached[next][usize::from(in_loop)], true));
            pending.extend(next.map(|next| (next, in_loop)));
        }
    }
    rare.iter().copied().filter(|&node| reached[node][0] && is_break(&nodes[node])).collect()
}

impl CheckedNode<'_> {
    /// Its flows are `body` and `done`.
    pub(in crate::graphs) fn is_loop(&self) -> bool {
        use Construct::{Collection, ForRange, While};
        matches!(self.meaning, Meaning::Plain(While | ForRange | Collection(CollectionWord::Visit(Visit::ForEach))))
    }

    /// Whether a side or a task begins at this output.
    pub(in crate::graphs) fn starts_flow_at(&self, output: &str) -> bool {
        use ControlWord::{Race, SideBySide, StartTask};
        matches!(self.meaning, Meaning::Control(Control::Word(SideBySide | Race | StartTask)))
            && !matches!(output, "done" | "out")
    }

    fn is_random(&self) -> bool {
        use crate::graphs::language::Change::Shuffle;
        matches!(self.collection_word(), Some(CollectionWord::Visit(Visit::Pick) | CollectionWord::Change(Shuffle)))
    }
}
