//! What a script can say about functions, and about nodes with many flow ports.

use spindle_formats::Value;
use spindle_formats::documents::{Function, Variable};
use syn::{Expr, ExprCall, ExprMatch, FnArg, ItemFn, Lit, Pat, ReturnType};

use super::{Term, Writer, bound, name, spelled, wire};

fn typed(ty: &syn::Type) -> Variable {
    Variable { ty: spelled(ty), ..Variable::default() }
}

impl Writer<'_> {
    /// `const` makes it pure. Its output is `result`, or for a tuple `r0`, `r1` and so on.
    pub(super) fn declare_function(&mut self, it: &ItemFn) {
        let input = |input: &FnArg| {
            if let FnArg::Typed(it) = input { (bound(&it.pat), typed(&it.ty)) } else { panic!("no `self`") }
        };
        let outputs = match &it.sig.output {
            ReturnType::Default => Vec::new(),
            ReturnType::Type(_, ty) => match &**ty {
                syn::Type::Tuple(all) => {
                    all.elems.iter().enumerate().map(|(at, ty)| (format!("r{at}"), typed(ty))).collect()
                }
                ty => vec![("result".into(), typed(ty))],
            },
        };
        let function = Function {
            name: None,
            pure: it.sig.constness.is_some(),
            public: matches!(it.vis, syn::Visibility::Public(_)),
            inputs: it.sig.inputs.iter().map(input).collect(),
            outputs: outputs.into_iter().collect(),
        };
        self.graph.functions.insert(it.sig.ident.to_string(), function);
    }

    pub(super) fn function(&mut self, it: &ItemFn) {
        self.function = it.sig.ident.to_string();
        self.exits.clear();
        let node = self.node("on_call", &[("function", self.function.as_str().into())], Vec::new());
        self.names =
            self.graph.functions[&self.function].inputs.keys().map(|it| (it.clone(), wire(&node, it))).collect();
        self.arm(&node, "out", &it.block.stmts);
    }

    pub(super) fn give_back(&mut self, value: Option<&Expr>) {
        let values = match value {
            Some(Expr::Tuple(all)) => all.elems.iter().map(|value| self.term(value)).collect(),
            value => Vec::from_iter(value.map(|value| self.term(value))),
        };
        let inputs = self.graph.functions[&self.function].outputs.keys().cloned().zip(values).collect();
        let node = self.node("return", &[("function", self.function.as_str().into())], inputs);
        self.lead_to(&node);
    }

    /// Ends the flow that is being written with a wire.
    pub(super) fn lead_to(&mut self, target: &str) {
        for (from, flow) in std::mem::take(&mut self.exits) {
            self.graph.nodes[&from].then.insert(flow, target.into());
        }
    }

    /// `twice(1)` for a function of the script, and `maths::twice(x = 1)` or `pure::maths::twice(x = 1)` for another's.
    pub(super) fn call_function(&mut self, call: &ExprCall) -> Option<Term> {
        let Expr::Path(path) = &*call.func else { return None };
        let path: Vec<_> = path.path.segments.iter().map(|it| it.ident.to_string()).collect();
        let own = self.graph.functions.get(&path[0]).filter(|_| path.len() == 1).cloned();
        if own.is_none() && path.len() == 1 {
            return None;
        }
        let is_pure = own.as_ref().map_or(path[0] == "pure", |own| own.pure);
        let input = |(index, argument): (usize, &Expr)| match (argument, &own) {
            (Expr::Assign(named), _) => (name(&named.left), self.term(&named.right)),
            (_, own) => {
                (own.as_ref().expect("another's inputs go by name").inputs.keys()[index].clone(), self.term(argument))
            }
        };
        let inputs = call.args.iter().enumerate().map(input).collect();
        let exits = is_pure.then(|| std::mem::take(&mut self.exits));
        let node =
            self.node("call", &[("function", Value::Text(path[usize::from(path[0] == "pure")..].join(".")))], inputs);
        exits.into_iter().for_each(|exits| self.exits = exits);
        Some(wire(&node, "result"))
    }

    /// `match node(…) { output => …, }`. What follows comes after all arms, or at the `done` of sides and the `out` of a task.
    pub(super) fn outputs(&mut self, it: &ExprMatch) {
        let Term::Wire(from) = self.term(&it.expr) else { panic!("`match` takes a node") };
        let mut after = Vec::new();
        for arm in &it.arms {
            let output = match &arm.pat {
                Pat::Lit(literal) => match &literal.lit {
                    Lit::Int(int) => int.base10_digits().into(),
                    Lit::Str(text) => text.value(),
                    Lit::Bool(bool) => bool.value.to_string(),
                    _ => panic!("no output is written like this"),
                },
                pattern => bound(pattern),
            };
            self.exits = vec![(from.node.clone(), output)];
            self.statement(&arm.body);
            after.append(&mut self.exits);
        }
        self.exits = match self.graph.nodes[&from.node].kind.as_str() {
            "side_by_side" | "race" => vec![(from.node, "done".into())],
            "start_task" => vec![(from.node, "out".into())],
            _ => after,
        };
    }
}
