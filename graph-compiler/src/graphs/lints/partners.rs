//! What takes two, and has only one: a message and its hearer, a function and its caller, a task and its `cancel`.

use rustc_hash::FxHashSet;
use spindle_formats::{Diagnostic, Place, Value, stock};

use super::{Drawing, place};
use crate::graphs::check::{Control, Meaning, among};
use crate::graphs::language::ControlWord;
use crate::symbols::{GraphSymbol, Symbols};

/// What some node of the project does.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Deed<'a> {
    Sends(&'a str),
    Hears(&'a str),
    /// By the index of its graph, and its own.
    Calls((usize, usize)),
    /// A task of this name.
    Starts(&'a str, Scope<'a>),
}

/// A library runs as the behavior that calls it, so its tasks can be any behavior's.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Scope<'a> {
    Behavior(&'a str),
    Libraries,
    Anywhere,
}

#[derive(Default)]
pub(super) struct Partners<'a> {
    done: FxHashSet<Deed<'a>>,
    /// What the node with this id is of no use without.
    needed: Vec<(Deed<'a>, &'a GraphSymbol<'a>, &'a str)>,
}

impl<'a> Partners<'a> {
    pub(super) fn note(&mut self, &Drawing { symbol, nodes, rare, .. }: &Drawing<'a, '_>) {
        let (own, reach) = match Scope::Behavior(&symbol.document.id) {
            _ if symbol.document.library => (Scope::Libraries, Scope::Anywhere),
            own => (own, own),
        };
        for (_, node) in among(nodes, rare) {
            let document = node.document;
            let setting = |name| document.settings.get(name).and_then(Value::as_text).unwrap_or_default();
            let hears = |message| (Some(Deed::Hears(message)), Some(Deed::Sends(message)));
            let (done, needed) = match node.meaning {
                Meaning::Control(Control::Send(_, message)) => (Some(Deed::Sends(message)), Some(Deed::Hears(message))),
                Meaning::Control(Control::Listen(message)) => hears(message),
                Meaning::Event { .. } if document.kind == "on_message" => hears(setting("message")),
                Meaning::Control(Control::Call(used) | Control::CallOn(used)) => (Some(Deed::Calls(used.place)), None),
                Meaning::Control(Control::Word(ControlWord::StartTask)) => {
                    self.done.insert(Deed::Starts(setting("name"), Scope::Anywhere));
                    (Some(Deed::Starts(setting("name"), own)), None)
                }
                Meaning::Control(Control::Word(ControlWord::Cancel)) if !setting("name").is_empty() => {
                    (None, Some(Deed::Starts(setting("name"), reach)))
                }
                _ => continue,
            };
            self.done.extend(done);
            self.needed.extend(needed.filter(|_| !node.disabled).map(|deed| (deed, symbol, node.id)));
        }
    }

    pub(super) fn find_lonely(&self, symbols: &Symbols, found: &mut Vec<Diagnostic>) {
        for &(deed, symbol, node) in self.needed.iter().filter(|(deed, ..)| !self.done.contains(deed)) {
            let (cause, help) = match deed {
                // A stock behavior tells of what happens, whether or not this game cares.
                Deed::Hears(message) | Deed::Sends(message) if message.starts_with(stock::PREFIX) => continue,
                Deed::Hears(message) => (format!("no graph hears the message `{message}`"), "add an `on_message` node"),
                Deed::Sends(message) => (format!("no graph sends the message `{message}`"), "add a `send` node"),
                Deed::Starts(name, _) if !self.done.contains(&Deed::Starts(name, Scope::Libraries)) => {
                    (format!("this behavior starts no task `{name}`"), "give a `start_task` node that name")
                }
                Deed::Starts(..) | Deed::Calls(_) => continue,
            };
            found.push(place(symbol, node).warning(cause).help(help));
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
