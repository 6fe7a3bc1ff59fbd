//! What takes two, and has only one: a message and its hearer, a function and its caller, a task and its `cancel`.

use rustc_hash::FxHashSet;
use spindle_formats::{Diagnostic, Place, Value, stock};

use super::{Drawing, place};
use crate::graphs::check::{Control, Meaning, among};
use crate::graphs::language::ControlWord;
use crate::symbols::Symbols;

/// What some node of the project does.
#[derive(PartialEq, Eq, Hash)]
enum Deed {
    Sends(String),
    Hears(String),
    /// By the index of its graph, and its own.
    Calls((usize, usize)),
    /// A task of this name.
    Starts(String, Scope),
}

/// A library runs as the behavior that calls it, so its tasks can be any behavior's.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Scope {
    Behavior(usize),
    Libraries,
    Anywhere,
}

#[derive(Default)]
pub(super) struct Partners {
    done: FxHashSet<Deed>,
    /// What the node with this graph and id is of no use without.
    needed: Vec<(Deed, usize, String)>,
}

impl Partners {
    pub(super) fn note(&mut self, graph: usize, &Drawing { symbol, nodes, rare, .. }: &Drawing) {
        let (own, reach) = match Scope::Behavior(graph) {
            _ if symbol.document.library => (Scope::Libraries, Scope::Anywhere),
            own => (own, own),
        };
        for (_, node) in among(nodes, rare) {
            let document = node.document;
            let setting = |name| document.settings.get(name).and_then(Value::as_text).unwrap_or_default();
            let hears = |message: &str| (Some(Deed::Hears(message.into())), Some(Deed::Sends(message.into())));
            let (done, needed) = match node.meaning {
                Meaning::Control(Control::Send(_, message)) => {
                    (Some(Deed::Sends(message.into())), Some(Deed::Hears(message.into())))
                }
                Meaning::Control(Control::Listen(message)) => hears(message),
                Meaning::Event { .. } if document.kind == "on_message" => hears(setting("message")),
                Meaning::Control(Control::Call(used) | Control::CallOn(used)) => (Some(Deed::Calls(used.place)), None),
                Meaning::Control(Control::Word(ControlWord::StartTask)) => {
                    self.done.insert(Deed::Starts(setting("name").into(), Scope::Anywhere));
                    (Some(Deed::Starts(setting("name").into(), own)), None)
                }
                Meaning::Control(Control::Word(ControlWord::Cancel)) if !setting("name").is_empty() => {
                    (None, Some(Deed::Starts(setting("name").into(), reach)))
                }
                _ => continue,
            };
            self.done.extend(done);
            self.needed.extend(needed.filter(|_| !node.disabled).map(|deed| (deed, graph, node.id.into())));
        }
    }

    pub(super) fn find_lonely(&self, symbols: &Symbols, found: &mut Vec<Diagnostic>) {
        for (deed, graph, node) in self.needed.iter().filter(|(deed, ..)| !self.done.contains(deed)) {
            let (cause, help) = match deed {
                // A stock behavior tells of what happens, whether or not this game cares.
                Deed::Hears(message) | Deed::Sends(message) if message.starts_with(stock::PREFIX) => continue,
                Deed::Hears(message) => (format!("no graph hears the message `{message}`"), "add an `on_message` node"),
                Deed::Sends(message) => (format!("no graph sends the message `{message}`"), "add a `send` node"),
                Deed::Starts(name, _) if !self.done.contains(&Deed::Starts(name.clone(), Scope::Libraries)) => {
                    (format!("this behavior starts no task `{name}`"), "give a `start_task` node that name")
                }
                Deed::Starts(..) | Deed::Calls(_) => continue,
            };
            found.push(place(&symbols.graphs[*graph], node).warning(cause).help(help));
        }
        // Nobody needs all that a library offers.
        for (graph, symbol) in symbols.graphs.values().enumerate().filter(|(_, it)| !it.document.library) {
            for (index, (id, function)) in symbol.document.functions.iter().enumerate() {
                if !function.public && !self.done.contains(&Deed::Calls((graph, index))) {
                    let cause = format!("the function `{}` is never called", function.name.as_ref().unwrap_or(id));
                    let warning = Place::file(symbol.file).key("functions").key(id).warning(cause);
                    found.push(warning.help("add a `call` node, or remove it"));
                }
            }
        }
    }
}
