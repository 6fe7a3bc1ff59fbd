//! From a script in Rust's syntax to a graph document.

mod control;
mod data;

use std::collections::HashMap;

use spindle_formats::Value;
use spindle_formats::documents::{Graph, Node, PortRef, Variable};
use spindle_formats::nodes::{Library, NodeSpec};
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::{BinOp, Block, Expr, Item, Lit, Local, Member, Pat, Stmt, Token, UnOp};

/// The id of the shared variables that scripts can name.
pub(crate) const SHARED: &str = "game";

#[derive(Clone)]
enum Term {
    Written(Value),
    Wire(PortRef),
}

/// Flow outputs that wait for the next node.
type Exits = Vec<(String, String)>;
type Arguments = Punctuated<Expr, Token![,]>;

struct Writer<'a> {
    library: &'a Library,
    graph: Graph,
    counts: HashMap<String, usize>,
    names: HashMap<String, Term>,
    exits: Exits,
    /// The one that is being written.
    function: String,
}

pub(crate) fn graph(library: &Library, id: &str, script: &str) -> Graph {
    let graph = Graph { id: id.into(), ..Graph::default() };
    let mut writer = Writer {
        library,
        graph,
        counts: HashMap::new(),
        names: HashMap::new(),
        exits: Vec::new(),
        function: String::new(),
    };
    let statements = Block::parse_within.parse_str(script).unwrap_or_else(|error| panic!("{error} in:\n{script}"));
    for statement in &statements {
        if let Stmt::Item(Item::Fn(function)) = statement {
            writer.declare_function(function);
        }
    }
    for statement in statements {
        match statement {
            Stmt::Item(Item::Fn(function)) => writer.function(&function),
            Stmt::Expr(word, _) if name(&word) == "library" => writer.graph.library = true,
            Stmt::Local(local) => writer.declare(&local),
            Stmt::Expr(Expr::Call(call), _) if name(&call.func) == "guard" => drop(writer.call("guard", &call.args)),
            Stmt::Expr(Expr::Call(call), _) => writer.event(&name(&call.func), "out", &call.args),
            Stmt::Expr(Expr::MethodCall(it), _) => writer.event(&name(&it.receiver), &it.method.to_string(), &it.args),
            Stmt::Expr(Expr::Assign(it), _) if name(&it.left) == "order" => {
                writer.graph.order = writer.written(&it.right).as_number().expect("a number") as i64;
            }
            _ => panic!("a script holds variables, functions, events, guards, `library` and `order = …`"),
        }
    }
    writer.graph
}

fn word(path: &syn::Path) -> String {
    path.segments[0].ident.to_string().trim_start_matches("r#").into()
}

/// A type as files spell it.
fn spelled(ty: &syn::Type) -> String {
    let syn::Type::Path(ty) = ty else { panic!("no type is written like this") };
    let syn::PathArguments::AngleBracketed(inner) = &ty.path.segments[0].arguments else { return word(&ty.path) };
    let part = |part: &_| if let syn::GenericArgument::Type(ty) = part { spelled(ty) } else { panic!("no type") };
    format!("{}<{}>", word(&ty.path), inner.args.iter().map(part).collect::<Vec<_>>().join(", "))
}

/// The name that an expression is, or nothing.
fn name(expr: &Expr) -> String {
    if let Expr::Path(path) = expr { word(&path.path) } else { String::new() }
}

fn bound(pattern: &Pat) -> String {
    if let Pat::Ident(it) = pattern { it.ident.to_string() } else { "_".into() }
}

fn member(member: &Member) -> String {
    if let Member::Named(name) = member { name.to_string() } else { panic!("a name belongs after a dot") }
}

fn wire(node: &str, port: &str) -> Term {
    Term::Wire(PortRef { node: node.into(), port: Some(port.into()) })
}

/// The node of an operator, and whether it assigns too.
fn operator(op: BinOp) -> (&'static str, bool) {
    let kind = match op {
        BinOp::Add(_) | BinOp::AddAssign(_) => "add",
        BinOp::Sub(_) | BinOp::SubAssign(_) => "subtract",
        BinOp::Mul(_) | BinOp::MulAssign(_) => "multiply",
        BinOp::Div(_) => "divide",
        BinOp::Rem(_) => "modulo",
        BinOp::And(_) => "and",
        BinOp::Or(_) => "or",
        BinOp::Eq(_) => "equal",
        BinOp::Ne(_) => "not_equal",
        BinOp::Lt(_) => "less",
        BinOp::Le(_) => "less_equal",
        BinOp::Gt(_) => "greater",
        BinOp::Ge(_) => "greater_equal",
        _ => panic!("no node is written with this operator"),
    };
    (kind, matches!(op, BinOp::AddAssign(_) | BinOp::SubAssign(_) | BinOp::MulAssign(_)))
}

impl<'a> Writer<'a> {
    fn spec(&self, kind: &str) -> &'a NodeSpec {
        self.library.get(kind).unwrap_or_else(|| panic!("there is no node `{kind}`"))
    }

    fn declare(&mut self, local: &Local) {
        let Pat::Type(typed) = &local.pat else { panic!("a variable needs a type") };
        let has = |mark| local.attrs.iter().any(|attribute| attribute.path().is_ident(mark));
        let value = local.init.as_ref().map(|init| self.written(&init.expr));
        let [local, setting, saved, keep_on_restore] = ["local", "setting", "saved", "keep_on_restore"].map(has);
        let variable =
            Variable { ty: spelled(&typed.ty), value, local, setting, saved, keep_on_restore, ..Variable::default() };
        self.graph.variables.insert(bound(&typed.pat), variable);
    }

    fn event(&mut self, kind: &str, flow: &str, arguments: &Arguments) {
        let Some(Expr::Closure(body)) = arguments.last() else { panic!("`{kind}` needs a closure") };
        self.exits.clear();
        let id = self.call(kind, arguments.iter().take(arguments.len() - 1));
        self.names = body.inputs.iter().map(bound).map(|port| (port.clone(), wire(&id, &port))).collect();
        self.exits = vec![(id, flow.into())];
        self.statement(&body.body);
    }

    fn node(&mut self, kind: &str, settings: &[(&str, Value)], inputs: Vec<(String, Term)>) -> String {
        let count = self.counts.entry(kind.into()).or_default();
        *count += 1;
        let (id, mut node) = (format!("{kind}-{count}"), Node { kind: kind.into(), ..Node::default() });
        node.settings.extend(settings.iter().map(|(name, value)| ((*name).into(), value.clone())));
        for (port, term) in inputs {
            match term {
                Term::Written(value) => drop(node.with.insert(port, value)),
                Term::Wire(from) => drop(node.from.insert(port, from)),
            }
        }
        if !self.spec(kind).flows.is_empty() || node.settings.contains_key("set") {
            for (from, flow) in std::mem::replace(&mut self.exits, vec![(id.clone(), "out".into())]) {
                self.graph.nodes[&from].then.insert(flow, id.as_str().into());
            }
        }
        self.graph.nodes.insert(id.clone(), node);
        id
    }

    fn call<'e>(&mut self, kind: &str, arguments: impl IntoIterator<Item = &'e Expr>) -> String {
        let spec = self.spec(kind);
        let (mut settings, mut inputs, mut asked) = (Vec::new(), Vec::new(), None);
        for (index, argument) in arguments.into_iter().enumerate() {
            let Expr::Assign(named) = argument else {
                let port = spec.inputs.get(index).map_or_else(|| index.to_string(), |input| input.name.into());
                match argument {
                    Expr::Closure(closure) => asked = Some((port, closure)),
                    _ => inputs.push((port, self.term(argument))),
                }
                continue;
            };
            match spec.settings.iter().find(|setting| setting.name == name(&named.left)) {
                Some(setting) => settings.push((setting.name, self.written(&named.right))),
                None => inputs.push((name(&named.left), self.term(&named.right))),
            }
        }
        let node = self.node(kind, &settings, inputs);
        asked.into_iter().for_each(|(port, closure)| self.ask_each(&node, port, closure));
        node
    }

    /// A node's first output.
    fn result<'e>(&mut self, kind: &str, arguments: impl IntoIterator<Item = &'e Expr>) -> Term {
        wire(&self.call(kind, arguments), self.spec(kind).outputs.first().map_or("", |output| output.name))
    }

    /// Writes a block behind one flow output, and gives the outputs that it ends with.
    fn arm(&mut self, node: &str, flow: &str, statements: &[Stmt]) -> Exits {
        self.exits = vec![(node.into(), flow.into())];
        self.statements(statements);
        std::mem::take(&mut self.exits)
    }

    fn statements(&mut self, statements: &[Stmt]) {
        for statement in statements {
            match statement {
                Stmt::Local(Local { pat, init: Some(init), .. }) => {
                    let term = self.term(&init.expr);
                    self.names.insert(bound(pat), term);
                }
                Stmt::Expr(expr, _) => self.statement(expr),
                _ => panic!("no node is written as this statement"),
            }
        }
    }

    fn statement(&mut self, expr: &Expr) {
        match expr {
            Expr::Block(block) => self.statements(&block.block.stmts),
            Expr::Assign(assign) => {
                let value = self.term(&assign.right);
                self.access(&assign.left, Some(value));
            }
            Expr::Binary(binary) if operator(binary.op).1 => {
                let value = self.term(expr);
                self.access(&binary.left, Some(value));
            }
            Expr::Match(it) => self.outputs(it),
            Expr::Return(it) => self.give_back(it.expr.as_deref()),
            Expr::Break(_) => {
                let node = self.node("break", &[], Vec::new());
                self.lead_to(&node);
            }
            Expr::Call(call) if name(&call.func) == "goto" => {
                let target = self.written(&call.args[0]);
                self.lead_to(target.as_text().expect("a node's id"));
            }
            Expr::If(it) if matches!(&*it.cond, Expr::Let(_)) => self.if_found(it),
            Expr::If(it) => {
                let branch = self.call("branch", [&*it.cond]);
                let after_true = self.arm(&branch, "true", &it.then_branch.stmts);
                self.exits = vec![(branch, "false".into())];
                it.else_branch.iter().for_each(|(_, otherwise)| self.statement(otherwise));
                self.exits.extend(after_true);
            }
            Expr::While(it) => {
                let node = self.call("while", [&*it.cond]);
                self.arm(&node, "body", &it.body.stmts);
                self.exits = vec![(node, "done".into())];
            }
            Expr::ForLoop(it) => {
                let Expr::Range(range) = &*it.expr else { return self.for_each(it) };
                let node = self.call("for_range", range.start.iter().chain(&range.end).map(|end| &**end));
                self.names.insert(bound(&it.pat), wire(&node, "index"));
                self.arm(&node, "body", &it.body.stmts);
                self.exits = vec![(node, "done".into())];
            }
            Expr::Call(call) if name(&call.func) == "sequence" => {
                let node = self.call("sequence", []);
                for (index, step) in call.args.iter().enumerate() {
                    self.exits = vec![(node.clone(), index.to_string())];
                    self.statement(step);
                }
            }
            _ => drop(self.term(expr)),
        }
    }

    /// Reads a variable or property, or sets it to `value`.
    fn access(&mut self, place: &Expr, value: Option<Term>) -> Term {
        let (variable, owner) = match place {
            Expr::Field(field) if name(&field.base) == SHARED => (format!("{SHARED}.{}", member(&field.member)), None),
            Expr::Field(field) => {
                let (property, setting) = (member(&field.member), if value.is_some() { "set" } else { "get" });
                let inputs =
                    self.owner(&field.base).into_iter().chain(value.map(|it| (property.clone(), it))).collect();
                let node = self.node("properties", &[(setting, Value::List(vec![property.as_str().into()]))], inputs);
                return wire(&node, &property);
            }
            Expr::Index(it) if !matches!(&*it.index, Expr::Lit(syn::ExprLit { lit: Lit::Str(_), .. })) => {
                return self.item(it, value);
            }
            Expr::Index(it) => (self.written(&it.index).as_text().expect("a name").into(), self.owner(&it.expr)),
            _ => (name(place), None),
        };
        let kind = if value.is_some() { "set_variable" } else { "get_variable" };
        let inputs = owner.into_iter().chain(value.map(|value| ("value".into(), value))).collect();
        wire(&self.node(kind, &[("variable", Value::Text(variable))], inputs), "value")
    }

    fn owner(&mut self, expr: &Expr) -> Option<(String, Term)> {
        (name(expr) != "me").then(|| ("object".into(), self.term(expr)))
    }

    fn written(&mut self, expr: &Expr) -> Value {
        if let Term::Written(value) = self.term(expr) { value } else { panic!("a plain value belongs here") }
    }

    fn term(&mut self, expr: &Expr) -> Term {
        match expr {
            Expr::Paren(inner) => self.term(&inner.expr),
            Expr::Lit(literal) => match &literal.lit {
                Lit::Bool(it) => Term::Written(Value::Bool(it.value)),
                Lit::Int(it) => Term::Written(Value::Int(it.base10_parse().expect("an int"))),
                Lit::Float(it) => Term::Written(Value::Float(it.base10_parse().expect("a float"))),
                Lit::Str(it) => self.text(&it.value()),
                _ => panic!("no value is written like this"),
            },
            Expr::Array(array) => {
                let items: Vec<_> = array.elems.iter().map(|item| self.term(item)).collect();
                let written = |item: &Term| if let Term::Written(value) = item { Some(value.clone()) } else { None };
                match items.iter().map(written).collect() {
                    Some(values) => Term::Written(Value::List(values)),
                    None => {
                        assert_eq!(items.len(), 2, "brackets around wires are a vec2: use `make_list`");
                        let inputs = ["x", "y"].map(String::from).into_iter().zip(items).collect();
                        wire(&self.node("make_vec2", &[], inputs), "result")
                    }
                }
            }
            Expr::Struct(record) => {
                let fields = record.fields.iter().map(|field| (member(&field.member), self.written(&field.expr)));
                Term::Written(Value::Table(fields.collect()))
            }
            Expr::Unary(unary) => match (unary.op, self.term(&unary.expr)) {
                (UnOp::Neg(_), Term::Written(Value::Int(int))) => Term::Written(Value::Int(-int)),
                (UnOp::Neg(_), Term::Written(Value::Float(float))) => Term::Written(Value::Float(-float)),
                (op, a) => {
                    let kind = if matches!(op, UnOp::Neg(_)) { "negate" } else { "not" };
                    wire(&self.node(kind, &[], vec![("a".into(), a)]), "result")
                }
            },
            Expr::Binary(binary) => self.result(operator(binary.op).0, [&*binary.left, &*binary.right]),
            Expr::Call(call) => self.call_function(call).unwrap_or_else(|| self.result(&name(&call.func), &call.args)),
            Expr::Field(field) => self.field(expr, &field.base, &member(&field.member)),
            Expr::Path(_) if name(expr) == "me" => self.result("self", []),
            _ => self.names.get(&name(expr)).cloned().unwrap_or_else(|| self.access(expr, None)),
        }
    }

    /// Another output of a node, half of a vec2, or else a property or shared variable.
    fn field(&mut self, whole: &Expr, base: &Expr, port: &str) -> Term {
        let kind = match (base, self.names.get(&name(base))) {
            (Expr::Call(call), _) => Some(name(&call.func)),
            (_, Some(Term::Wire(from))) => Some(self.graph.nodes[&from.node].kind.clone()),
            _ => None,
        };
        // What is no type of node is a function.
        let gives_fields = |kind: &str| {
            matches!(kind, "split_record" | "get_row" | "call" | "wait_for_message") || self.library.get(kind).is_none()
        };
        if kind.is_some_and(|kind| gives_fields(&kind) || self.spec(&kind).outputs.iter().any(|it| it.name == port))
            && let Term::Wire(from) = self.term(base)
        {
            return wire(&from.node, port);
        }
        if matches!(port, "x" | "y") && name(base) != SHARED {
            return wire(&self.call("split_vec2", [base]), port);
        }
        self.access(whole, None)
    }

    /// A text with expressions in braces is a `format` node.
    fn text(&mut self, text: &str) -> Term {
        let mut parts = text.split(['{', '}']);
        let (mut template, mut inputs) = (parts.next().unwrap_or_default().to_owned(), Vec::new());
        while let Some((hole, after)) = parts.next().zip(parts.next()) {
            let port = format!("v{}", inputs.len());
            let (hole, shape) = hole.split_at(hole.find(':').unwrap_or(hole.len()));
            template += &format!("{{{port}{shape}}}{after}");
            inputs.push((port, self.term(&syn::parse_str(hole).unwrap_or_else(|error| panic!("{error} in {text}")))));
        }
        if inputs.is_empty() {
            return Term::Written(text.into());
        }
        wire(&self.node("format", &[("template", Value::Text(template))], inputs), "result")
    }
}
