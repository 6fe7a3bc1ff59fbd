//! Turning an `expression` node into the nodes that a designer would otherwise have drawn.
//!
//! They are hidden behind the graph's own, bear the expression's id, and are resolved, inferred and lowered like any
//! other. What `.name` and `[key]` mean depends on types, so this happens once the inputs have theirs.

use smallvec::SmallVec;
use spindle_formats::diagnostic::did_you_mean;
use spindle_formats::documents::Node;
use spindle_formats::nodes::{Lowering, NodeSpec};
use spindle_formats::schema::Property;
use spindle_formats::{Constant, Diagnostic, Table, Type, Value};

use super::resolve::input;
use super::wires::listing;
use super::{CheckedNode, Checker, Input, Meaning, NodeId, Source};
use crate::graphs::expression::{Expression, Form, Mistake, Span, Term, parse, whereabouts};
use crate::graphs::mentions::{Mention, Mentioned};

const SETTING: &str = "expression";

/// What is said of a hidden node, and what to say to someone who sees only the expression.
const REWORDINGS: [(&str, &str); 4] = [
    ("this wire carries", "this is"),
    ("`a` and `b` must be", "both values must be"),
    ("the setting `item` names the type", "a `make_list` node can be told the type"),
    ("a `format` node", "`text(…)`"),
];

/// The value of a term.
#[derive(Clone, Copy)]
enum Operand<'a> {
    Wire(NodeId, usize),
    /// A value that has no type until it is used, and is that type's default if none is written.
    Written(Option<&'a Value>),
    /// A mistake has been reported.
    Unknown,
}

struct Expander<'a, 'e, 'p> {
    checker: &'e mut Checker<'a, 'p>,
    nodes: &'e mut Vec<CheckedNode<'a>>,
    drawn: NodeId,
    expression: &'e Expression<'a>,
    /// For each term so far.
    values: Vec<Operand<'a>>,
}

impl<'a> Checker<'a, '_> {
    /// Gives the node an input for each free name. One that has a wire stays when its name goes, so that no wire is
    /// lost while the text is being typed.
    pub(super) fn expression(&mut self, node: &mut CheckedNode<'a>) -> Option<Meaning<'a>> {
        let text = self.text_setting(node, SETTING)?.unwrap_or_default();
        let parsed = match text.trim() {
            "" => Err(self.at(node, SETTING, "no expression is written".into()).help("write one, as in `a + b`")),
            _ => parse(text).map_err(|mistake| self.in_expression(node.id, text, mistake)),
        };
        let Some(expression) = self.or_report(parsed) else {
            let Node { from, with, .. } = node.document;
            let in_use = from.keys().chain(with.keys().filter(|name| !from.contains_key(*name)));
            node.inputs.extend(in_use.map(|name| input(name, None)));
            return None;
        };
        node.inputs.extend(expression.inputs.iter().map(|name| input(name, None)));
        for name in node.document.from.keys().filter(|name| !expression.inputs.contains(name.as_str())) {
            let error = self.place(node.id).key("from").key(name).error(format!("the expression has no `{name}`"));
            self.problems.push(error.help("move or remove its wire").suggest(name, expression.inputs.iter().copied()));
            node.inputs.push(input(name, None));
        }
        Some(Meaning::Expression(Box::new(expression)))
    }

    fn in_expression(&self, id: &str, text: &str, Mistake { span, cause, help }: Mistake) -> Diagnostic {
        Diagnostic { help, ..self.place(id).key(SETTING).error(format!("{}: {cause}", whereabouts(text, &span))) }
    }

    /// Adds the hidden nodes, and gives the output that stands for the result.
    pub(super) fn expand(
        &mut self,
        nodes: &mut Vec<CheckedNode<'a>>,
        drawn: NodeId,
        expression: &Expression<'a>,
    ) -> Option<(NodeId, usize)> {
        let values = Vec::with_capacity(expression.terms.len());
        let mut expander = Expander { checker: self, nodes, drawn, expression, values };
        for term in &expression.terms {
            let value = expander.term(term).unwrap_or_else(|mistake| expander.report(mistake));
            expander.values.push(value);
        }
        match expander.result() {
            Operand::Wire(node, output) => Some((node, output)),
            _ => None,
        }
    }
}

impl<'a> Expander<'a, '_, '_> {
    fn report(&mut self, mistake: Mistake) -> Operand<'a> {
        let problem = self.checker.in_expression(self.nodes[self.drawn].id, self.expression.text, mistake);
        self.checker.problems.push(problem);
        Operand::Unknown
    }

    fn mention(&mut self, span: Span, what: Mentioned) {
        self.checker.mentions.push(Mention { node: self.drawn, span, what });
    }

    fn keep(&self, value: Value) -> Operand<'a> {
        Operand::Written(Some(self.checker.arenas.values.alloc(value)))
    }

    /// A lone literal or unwired name needs a node to come out of: a choice between it and itself.
    fn result(&mut self) -> Operand<'a> {
        let whole = self.values.len() - 1;
        if !matches!(self.values[whole], Operand::Written(_)) {
            return self.values[whole];
        }
        let span = self.expression.terms[whole].span.clone();
        let choice = Term { form: Form::Item, operands: [whole; 3].into(), span };
        let mut node = self.resolved("select", None, &choice);
        node.inputs[0].source = Source::Constant(Constant::Bool(true));
        self.wired(node, 1, &choice.operands[1..], &choice)
    }

    fn term(&mut self, term: &Term<'a>) -> Result<Operand<'a>, Mistake> {
        let is_text = |&operand: &usize| match self.values[operand] {
            Operand::Written(value) => value.is_some_and(|value| value.as_text().is_some()),
            _ => self.type_of(operand) == Some(&Type::Text),
        };
        let is_open = |&operand: &usize| matches!(self.values[operand], Operand::Written(None));
        Ok(match term.form {
            Form::Literal(ref value) => self.keep(value.clone()),
            Form::Input(index) => self.input(index),
            Form::Operator { kind: "add", .. } if term.operands.iter().any(is_text) => {
                if let Some(&odd) = term.operands.iter().find(|it| !is_text(it) && !is_open(it))
                    && !matches!(self.values[odd], Operand::Unknown)
                {
                    let mistake = Mistake::new(self.span(odd), "`+` joins a text only to another text");
                    return Err(mistake.help("`text(…)` makes text of anything"));
                }
                self.node("format", Some(("template", "{a}{b}".into())), term)
            }
            Form::Operator { kind, .. } => self.node(kind, None, term),
            Form::Call(name) => self.call(name, term)?,
            Form::Member(name) => self.member(name, term)?,
            Form::Item => match (self.type_of(term.operands[0]), self.values[term.operands[0]]) {
                (Some(Type::List(_)), _) | (_, Operand::Written(Some(Value::List(_)))) => {
                    self.node("list_get", None, term)
                }
                (Some(Type::Map(_)), _) | (_, Operand::Written(Some(Value::Table(_)))) => {
                    self.node("map_get", None, term)
                }
                _ => self.lacks(term, "items")?,
            },
            Form::List => {
                // It has the inputs that its document has wires at.
                let from = (0..term.operands.len()).map(|item| (item.to_string(), "".into())).collect();
                let node = self.resolved_from(Node { kind: "make_list".into(), from, ..Node::default() }, term);
                self.wired(node, 0, &term.operands, term)
            }
        })
    }

    fn span(&self, term: usize) -> Span {
        self.expression.terms[term].span.clone()
    }

    fn type_of(&self, term: usize) -> Option<&Type> {
        let Operand::Wire(node, output) = self.values[term] else { return None };
        self.nodes[node].outputs[output].ty.as_ref()
    }

    fn input(&mut self, index: usize) -> Operand<'a> {
        let drawn = &self.nodes[self.drawn];
        let (name, written) = (drawn.inputs[index].name, &drawn.document.with);
        let value = match drawn.inputs[index].source {
            Source::Wire { node, output } => Operand::Wire(node, output),
            Source::Loose => Operand::Unknown,
            _ if name == "object" && !written.contains_key(name) => {
                let span = 0..self.expression.text.len();
                self.node("self", None, &Term { form: Form::Input(index), operands: SmallVec::new(), span })
            }
            _ => Operand::Written(written.get(name)),
        };
        let Operand::Wire(node, output) = value else { return value };
        self.nodes[self.drawn].inputs[index].ty = self.nodes[node].outputs[output].ty.clone();
        if self.nodes[node].outputs[output].ty.is_some() { value } else { Operand::Unknown }
    }

    fn call(&mut self, name: &'a str, term: &Term<'a>) -> Result<Operand<'a>, Mistake> {
        let mistake = |cause: String| Mistake::new(term.span.start..term.span.start + name.len(), cause);
        let (library, functions) = (self.checker.library, &self.checker.symbol.functions);
        let (kind, setting) = match (name, library.get(name)) {
            _ if functions.contains_key(name) || name.contains('.') => ("call", Some(("function", name.into()))),
            ("vec2", _) => ("make_vec2", None),
            ("text", _) => ("format", Some(("template", "{a}".into()))),
            (_, Some(spec)) => match unfit_to_call(spec) {
                Some(why) => return Err(mistake(format!("an expression cannot call this node: {why}"))),
                None => (name, None),
            },
            (_, None) => {
                let known = library.iter().filter(|spec| unfit_to_call(spec).is_none()).map(|spec| spec.kind);
                let help = did_you_mean(name, known.chain(functions.keys().copied()).chain(["vec2", "text"]));
                return Err(Mistake { help, ..mistake("there is no such node or function".into()) });
            }
        };
        if kind == "call" {
            self.mention(term.span.clone(), Mentioned::Call(name.into()));
        }
        let node = self.resolved(kind, setting, term);
        if matches!(node.meaning, Meaning::Broken) {
            return Ok(Operand::Unknown);
        } else if !node.is_pure() || node.outputs.is_empty() {
            let cause = "an expression can call only a pure function that has an output, of this graph or a library";
            return Err(mistake(cause.into()).help("add a `call` node to the graph, and wire its output here"));
        }
        let is_optional = |it: &&Input| it.default.is_some() || it.name == "object";
        let (most, given) = (node.inputs.len(), term.operands.len());
        let least = most - node.inputs.iter().rev().take_while(is_optional).count();
        if !(least..=most).contains(&given) {
            let wanted = if least == most { most.to_string() } else { format!("{least} to {most}") };
            let cause = format!("`{name}` takes {wanted} value{}, not {given}", if wanted == "1" { "" } else { "s" });
            let names: Vec<_> = node.inputs.iter().map(|input| input.name).collect();
            return Err(Mistake::new(term.span.clone(), cause).help(format!("write `{name}({})`", names.join(", "))));
        }
        Ok(self.wired(node, 0, &term.operands, term))
    }

    /// Another output of a call, half of a vec2, a field of a record or a row, or a property of an object.
    fn member(&mut self, name: &str, term: &Term<'a>) -> Result<Operand<'a>, Mistake> {
        let (whole, span) = (term.operands[0], term.span.end - name.len()..term.span.end);
        if let (&Form::Call(called), Operand::Wire(node, _)) = (&self.expression.terms[whole].form, self.values[whole])
            && let Some(output) = self.nodes[node].outputs.iter().position(|output| output.name == name)
        {
            self.mention(span, Mentioned::Output(called.into()));
            return Ok(Operand::Wire(node, output));
        }
        if let Some(ty @ (Type::Record(_) | Type::Row(_))) = self.type_of(whole).cloned() {
            self.mention(span, Mentioned::Field(ty));
        }
        let is_unwired = matches!(self.values[whole], Operand::Written(_));
        let is_property = Property::with_port(name).is_some();
        let parts = match self.type_of(whole).cloned() {
            Some(Type::Vec2) => self.node("split_vec2", None, term),
            Some(Type::Record(record)) => self.node("split_record", Some(("record", record.id.as_str().into())), term),
            Some(Type::Row(table)) => self.node("get_row", Some(("table", (*table).into())), term),
            None if is_unwired && matches!(name, "x" | "y") => self.node("split_vec2", None, term),
            ty if is_property && (is_unwired || ty == Some(Type::Object)) => {
                self.node("properties", Some(("get", Value::List(vec![name.into()]))), term)
            }
            Some(Type::Object) => {
                let help = did_you_mean(name, Property::ports().map(|it| it.spec().port));
                return Err(Mistake {
                    help,
                    ..Mistake::new(term.span.clone(), format!("there is no property `{name}`"))
                });
            }
            _ => self.lacks(term, &format!("`{name}`"))?,
        };
        let Operand::Wire(node, _) = parts else { return Ok(parts) };
        let names = self.nodes[node].outputs.iter().map(|output| output.name);
        match names.clone().rposition(|known| known == name) {
            Some(output) => Ok(Operand::Wire(node, output)),
            None => self.lacks(term, &format!("`{name}`")).map_err(|mistake| mistake.help(listing(names.clone()))),
        }
    }

    /// The mistake of asking a term's first operand for what it does not have.
    fn lacks(&self, term: &Term, what: &str) -> Result<Operand<'a>, Mistake> {
        let whole = term.operands[0];
        let cause = match (self.values[whole], self.type_of(whole), &self.expression.terms[whole].form) {
            (Operand::Written(_), _, &Form::Input(index)) => {
                format!("`{}` needs a wire, to know what it is", self.expression.inputs[index])
            }
            (Operand::Written(_), ..) => format!("this value has no {what}"),
            (_, Some(ty), _) => format!("{ty} has no {what}"),
            (_, None, _) => return Ok(Operand::Unknown),
        };
        Err(Mistake::new(term.span.clone(), cause))
    }

    /// Adds a node with the term's operands as its first inputs, and gives its first output.
    fn node(&mut self, kind: &str, setting: Option<(&str, Value)>, term: &Term) -> Operand<'a> {
        let node = self.resolved(kind, setting, term);
        self.wired(node, 0, &term.operands, term)
    }

    fn resolved(&mut self, kind: &str, setting: Option<(&str, Value)>, term: &Term) -> CheckedNode<'a> {
        let settings = Table::from_iter(setting.map(|(name, value)| (name.to_owned(), value)));
        self.resolved_from(Node { kind: kind.into(), settings, ..Node::default() }, term)
    }

    fn resolved_from(&mut self, document: Node, term: &Term) -> CheckedNode<'a> {
        let before = self.checker.problems.len();
        let node = self.checker.resolve(self.nodes[self.drawn].id, self.checker.arenas.nodes.alloc(document));
        self.reword(before, &node, &[], term);
        node
    }

    fn wired(&mut self, mut node: CheckedNode<'a>, first: usize, operands: &[usize], term: &Term) -> Operand<'a> {
        for (input, &operand) in node.inputs.iter_mut().skip(first).zip(operands) {
            match self.values[operand] {
                Operand::Wire(node, output) => input.source = Source::Wire { node, output },
                Operand::Written(value) => (input.default, input.declared) = (value, None),
                Operand::Unknown => input.source = Source::Loose,
            }
        }
        let (index, before) = (self.nodes.len(), self.checker.problems.len());
        self.nodes.push(CheckedNode { expression: Some(self.drawn as u32), ..node });
        self.checker.infer(self.nodes, index);
        let [drawn, node] = self.nodes.get_disjoint_mut([self.drawn, index]).expect("hidden nodes come last");
        for (input, &operand) in node.inputs.iter_mut().skip(first).zip(operands) {
            input.mean_none_for_self();
            if let Term { form: Form::Literal(Value::Text(_)), span, .. } = &self.expression.terms[operand]
                && let Some(ty) = input.ty.clone()
            {
                self.checker.mentions.push(Mention { node: self.drawn, span: span.clone(), what: Mentioned::Text(ty) });
            }
            // An input without a wire shows the type that its first use asks for.
            if let Form::Input(name) = self.expression.terms[operand].form
                && drawn.inputs[name].ty.is_none()
            {
                drawn.inputs[name].ty.clone_from(&input.ty);
            }
        }
        let is_wrong = self.checker.problems[before..].iter().any(Diagnostic::is_error);
        let node = self.nodes.pop().expect("it was just added");
        self.reword(before, &node, operands, term);
        let has_type =
            !matches!(node.meaning, Meaning::Broken) && node.outputs.first().is_some_and(|output| output.ty.is_some());
        self.nodes.push(node);
        if has_type && !is_wrong { Operand::Wire(index, 0) } else { Operand::Unknown }
    }

    /// Moves the problems from `first` on, which are a hidden node's, to their place in the expression.
    fn reword(&mut self, first: usize, node: &CheckedNode, operands: &[usize], term: &Term) {
        for index in first..self.checker.problems.len() {
            let Diagnostic { severity, message, help, place } = self.checker.problems[index].clone();
            let port = place
                .port()
                .filter(|port| message.starts_with(&format!("`{port}` takes")) || message.starts_with("expected"));
            let operand = node.inputs.iter().zip(operands).find(|(input, _)| Some(input.name) == port);
            let span = operand.map_or(term.span.clone(), |(_, &operand)| self.span(operand));
            let reworded = |text: String| {
                let text = REWORDINGS.iter().fold(text, |text, (drawn, written)| text.replace(drawn, written));
                let kind = &node.document.kind;
                let (Form::Operator { sign: spelled, .. } | Form::Call(spelled)) = term.form else { return text };
                text.replace(&format!("`{kind}` cannot"), &format!("`{spelled}` cannot"))
            };
            let mistake = Mistake { span, cause: reworded(message), help: help.map(reworded) };
            self.checker.problems[index] =
                Diagnostic { severity, ..self.checker.in_expression(node.id, self.expression.text, mistake) };
        }
    }
}

/// Puts the drawn node in the place of its hidden ones among the origins of instructions, so that it warns only once.
pub(in crate::graphs) fn credit_expressions(nodes: &[CheckedNode], origins: &mut [u32]) {
    for origin in origins {
        *origin = nodes.get(*origin as usize).and_then(|node| node.expression).unwrap_or(*origin);
    }
}

/// Why an expression cannot call this type of node, if it cannot.
fn unfit_to_call(spec: &NodeSpec) -> Option<&'static str> {
    if !spec.flows.is_empty() || spec.lowering == Lowering::Event {
        Some("it is part of a flow, so add it to the graph and wire its output here")
    } else if !spec.settings.is_empty() {
        Some("it needs a setting, so add it to the graph and wire its output here")
    } else if spec.outputs.is_empty() || spec.kind == "reroute" {
        Some("it computes nothing")
    } else {
        None
    }
}
