//! What a script can say about lists and maps.

use syn::{Expr, ExprClosure, ExprForLoop, ExprIf, ExprIndex, Pat};

use super::{Term, Writer, bound, name, wire};

impl Writer<'_> {
    /// Lets the names of a pattern stand for a node's outputs.
    fn bind<'p>(&mut self, patterns: impl IntoIterator<Item = &'p Pat>, node: &str, ports: &[&str]) {
        self.names.extend(patterns.into_iter().zip(ports).map(|(pattern, port)| (bound(pattern), wire(node, port))));
    }

    /// `for item in list`, `for (item, index) in list.indexed()`, `for (key, value) in map`, and that with an index.
    pub(super) fn for_each(&mut self, it: &ExprForLoop) {
        let (port, collection, outputs): (_, _, &[_]) = match (&*it.expr, &*it.pat) {
            (Expr::MethodCall(indexed), _) => ("list", &indexed.receiver, &["item", "index"]),
            (_, Pat::Tuple(_)) => ("map", &it.expr, &["key", "value", "index"]),
            _ => ("list", &it.expr, &["item"]),
        };
        let inputs = vec![(port.into(), self.term(collection))];
        let node = self.node("for_each", &[], inputs);
        self.bind(parts(&it.pat), &node, outputs);
        self.arm(&node, "body", &it.body.stmts);
        self.exits = vec![(node, "done".into())];
    }

    /// `|item, index| …` as an input that the node asks for each item.
    pub(super) fn ask_each(&mut self, node: &str, port: String, closure: &ExprClosure) {
        self.bind(&closure.inputs, node, &["item", "index"]);
        match self.term(&closure.body) {
            Term::Written(value) => drop(self.graph.nodes[node].with.insert(port, value)),
            Term::Wire(from) => drop(self.graph.nodes[node].from.insert(port, from)),
        }
    }

    /// `if let (item, index) = list_find(…) {…} else {…}`.
    pub(super) fn if_found(&mut self, it: &ExprIf) {
        let Expr::Let(search) = &*it.cond else { panic!("`if let` belongs here") };
        let Expr::Call(call) = &*search.expr else { panic!("`if let` takes a `list_find`") };
        let node = self.call(&name(&call.func), &call.args);
        self.bind(parts(&search.pat), &node, &["item", "index"]);
        let after_found = self.arm(&node, "found", &it.then_branch.stmts);
        self.exits = vec![(node, "missing".into())];
        it.else_branch.iter().for_each(|(_, otherwise)| self.statement(otherwise));
        self.exits.extend(after_found);
    }

    /// Reads `list[index]`, or sets it to `value`.
    pub(super) fn item(&mut self, it: &ExprIndex, value: Option<Term>) -> Term {
        let kind = if value.is_some() { "list_set" } else { "list_get" };
        let mut inputs = vec![("list".into(), self.term(&it.expr)), ("index".into(), self.term(&it.index))];
        inputs.extend(value.map(|value| ("item".into(), value)));
        wire(&self.node(kind, &[], inputs), "item")
    }
}

fn parts(pattern: &Pat) -> Vec<&Pat> {
    if let Pat::Tuple(tuple) = pattern { tuple.elems.iter().collect() } else { vec![pattern] }
}
