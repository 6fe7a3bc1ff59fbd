//! The nodes that hear, read and drive state machines: which machine each means, and which part of it.

use indexmap::IndexSet;
use spindle_formats::Type;

use super::resolve::input;
use super::{CheckedGraph, CheckedNode, Checker, Meaning, Storage, among};
use crate::graphs::language::MachineWord;
use crate::graphs::machines::{MachineSymbol, Machines};

#[derive(Clone, Copy)]
pub(in crate::graphs) struct MachineUse<'a> {
    pub machine: &'a MachineSymbol<'a>,
    pub whose: Whose,
    /// The index of the state, trigger or transition that the node names, if it names one.
    pub part: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::graphs) enum Whose {
    Own,
    Global,
    /// Of this graph, on the object at the node's `object` input.
    Behavior(u16),
}

impl MachineUse<'_> {
    /// Where one of the machine's hidden variables is.
    pub(in crate::graphs) fn storage(self, slot: u16) -> Storage<'static> {
        match self.whose {
            Whose::Own => Storage::Own { column: slot },
            Whose::Global => Storage::Shared { slot },
            Whose::Behavior(graph) => Storage::Behavior { graph, column: slot },
        }
    }
}

/// The transitions of local or of global machines that these nodes guard.
pub(in crate::graphs) fn guarded(
    CheckedGraph { nodes, rare, .. }: &CheckedGraph,
    whose: Whose,
) -> impl Iterator<Item = (String, usize)> {
    among(nodes, rare).filter_map(move |(_, node)| match node.meaning {
        Meaning::Machine(MachineWord::Guard, Some(used)) if used.whose == whose => {
            Some((used.machine.id.into(), used.part))
        }
        _ => None,
    })
}

impl<'a> Checker<'a, '_> {
    /// Gives none after reporting why, or where the machine's definition is wrong.
    pub(super) fn machine_use(&mut self, word: MachineWord, node: &mut CheckedNode<'a>) -> Option<MachineUse<'a>> {
        let (machine, whose) = self.machine(word, node)?;
        let (setting, what, names) = match word {
            MachineWord::GetState => return Some(MachineUse { machine, whose, part: 0 }),
            MachineWord::OnState | MachineWord::SetState | MachineWord::InState => ("state", "state", &machine.states),
            MachineWord::Trigger => ("name", "trigger", &machine.triggers),
            MachineWord::Guard => ("transition", "transition", &machine.transitions),
        };
        let name = self.text_setting(node, setting)?.unwrap_or_default();
        let missing = || {
            let cause = match name {
                "" => format!("no {what} is chosen"),
                name => format!("`{}` has no {what} `{name}`", machine.id),
            };
            self.at(node, setting, cause).help(listing(names, what)).suggest(name, names.iter().copied())
        };
        let part = self.or_report(names.get_index_of(name).ok_or_else(missing))?;
        Some(MachineUse { machine, whose, part })
    }

    /// Finds the node's machine, and adds the `object` input where one is needed to say whose it is.
    fn machine(&mut self, word: MachineWord, node: &mut CheckedNode<'a>) -> Option<(&'a MachineSymbol<'a>, Whose)> {
        let Some(name) = self.text_setting(node, "machine")?.filter(|name| !name.is_empty()) else {
            return self.or_report(Err(self.at(node, "machine", "no machine is chosen".into())));
        };
        let (symbols, own) = (self.symbols, &self.symbol.machines);
        let Some((owner, id)) = name.split_once('.') else {
            let found = own.get(name).map(|it| (it, Whose::Own));
            let found = found.or_else(|| symbols.machines.get(name).map(|it| (it, Whose::Global)));
            let missing = || {
                let error = self.at(node, "machine", format!("there is no machine `{name}`, local or global"));
                let elsewhere = symbols.graphs.iter().find(|(_, graph)| graph.machines.contains_key(name));
                match elsewhere.filter(|_| word.reaches_objects()) {
                    Some((graph, _)) => error.help(format!("did you mean `{graph}.{name}`?")),
                    None => error.suggest(name, own.keys().chain(symbols.machines.keys()).copied()),
                }
            };
            let (machine, whose) = self.or_report(found.ok_or_else(missing))?;
            return Some((machine.as_ref()?, whose));
        };
        if !word.reaches_objects() {
            let cause = format!("`{}` takes a machine of this graph, or a global one", node.document.kind);
            let help = "`in_state` and `get_state` read the machines of other behaviors";
            return self.or_report(Err(self.at(node, "machine", cause).help(help)));
        }
        node.inputs.push(input("object", Some(Type::Object)));
        let Some((graph, _, symbol)) = symbols.graphs.get_full(owner) else {
            let error = self.at(node, "machine", format!("there is no graph `{owner}`"));
            return self.or_report(Err(error.suggest(owner, symbols.graphs.keys().copied())));
        };
        let machines: &'a Machines<'a> = &symbol.machines;
        let missing = || {
            self.at(node, "machine", format!("`{owner}` has no machine `{id}`")).suggest(id, machines.keys().copied())
        };
        Some((self.or_report(machines.get(id).ok_or_else(missing))?.as_ref()?, Whose::Behavior(graph as u16)))
    }
}

fn listing(names: &IndexSet<&str>, what: &str) -> String {
    const MOST_NAMED: usize = 12;
    let list: Vec<_> = names.iter().take(MOST_NAMED).map(|name| format!("`{name}`")).collect();
    match what {
        _ if !list.is_empty() => format!("it has {}", list.join(", ")),
        "trigger" => "it has none: a transition names its trigger with `on`".into(),
        _ => "it has none".into(),
    }
}
