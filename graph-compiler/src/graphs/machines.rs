//! Declaring state machines: checking their definitions, and giving them their hidden variables.

use std::collections::BTreeSet;

use indexmap::{IndexMap, IndexSet};
use spindle_formats::documents::{self, is_id};
use spindle_formats::machines::{Cell, Machine, Progress, Transition, state_code};
use spindle_formats::{Constant, Diagnostic, Place, Type};
use spindle_vm::{Kind, Literal, Slot, Variable};

/// By how much a machine may fall short of `after`, so that rounding adds no tick.
const LENIENCE: f64 = 1e-6;

/// A machine whose definition is wrong is there as none, so that its uses are not reported as well.
pub(crate) type Machines<'a> = IndexMap<&'a str, Option<MachineSymbol<'a>>>;

pub(crate) struct MachineSymbol<'a> {
    pub id: &'a str,
    place: Place,
    scope: Scope,
    start: Slot,
    pub states: IndexSet<&'a str>,
    pub triggers: IndexSet<&'a str>,
    /// The ids of the transitions in `compiled`.
    pub transitions: IndexSet<&'a str>,
    /// Every transition of a global machine has a guard's flag here, whether any graph guards it or not.
    pub compiled: Machine,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scope {
    Local,
    Global,
}

/// The transitions that have a guard, each by its machine's id and its index.
pub(super) type Guarded = BTreeSet<(String, usize)>;

impl<'a> MachineSymbol<'a> {
    /// Takes the slots from `next_slot` on, unless the definition has errors.
    pub(crate) fn declare(
        id: &'a str,
        definition: &'a documents::Machine,
        place: Place,
        scope: Scope,
        next_slot: &mut u16,
        problems: &mut Vec<Diagnostic>,
    ) -> Option<Self> {
        let before = problems.len();
        let mut reader = Reader { states: states(definition, &place, problems)?, problems };
        let start = reader.required_state(definition.start.as_deref(), &place, "start");
        let triggers: IndexSet<_> = definition.transitions.iter().filter_map(|(_, it)| it.on.as_deref()).collect();

        let guards = if scope == Scope::Global { definition.transitions.len() } else { 0 };
        let first = *next_slot;
        let Ok(end) = u16::try_from(usize::from(first) + Cell::ALL.len() + triggers.len() + guards) else {
            let error = place.error(format!("there is room for {} variables at most", u16::MAX));
            problems.push(error.help("a machine takes a few, one for each trigger, and if global each transition"));
            return None;
        };
        let flags = first + Cell::ALL.len() as u16..end;
        let flag = |index: usize| flags.start + index as u16;
        let transitions = definition.transitions.iter().enumerate().map(|(index, (id, written))| Transition {
            trigger: written.on.as_deref().and_then(|name| triggers.get_index_of(name)).map(flag),
            guard: (scope == Scope::Global).then(|| flag(triggers.len() + index)),
            ..reader.transition(written, &place.key("transitions").key(id))
        });
        let compiled = Machine { first, transitions: transitions.collect(), flags };
        let states = reader.states;
        if problems.len() > before {
            return None;
        }
        *next_slot = end;
        let transitions = definition.transitions.iter().map(|(id, _)| id.as_str()).collect();
        Some(Self { id, place, scope, start, states, triggers, transitions, compiled })
    }

    /// The flag of the trigger with this index.
    pub(super) fn trigger(&self, index: usize) -> u16 {
        self.compiled.flags.start + index as u16
    }

    /// Its hidden variables. The `:` keeps their ids apart from any that a designer can write.
    pub(super) fn slots(&self) -> impl Iterator<Item = Variable> {
        let cells = Cell::ALL.into_iter().map(|cell| {
            let (kind, bits) = match cell {
                Cell::State | Cell::Next => (Kind::Int, self.start),
                Cell::Progress => (Kind::Int, Progress::Left as Slot),
                Cell::Seconds => (Kind::Float, 0),
                Cell::Heard | Cell::Asked => (Kind::Int, 0),
            };
            (format!("{cell:?}").to_lowercase(), Literal { kind, bits })
        });
        let triggers = self.triggers.iter().map(|name| format!("on:{name}"));
        let guards = self.transitions.iter().filter(|_| self.scope == Scope::Global).map(|id| format!("guard:{id}"));
        let flags = triggers.chain(guards).map(|name| (name, Literal { kind: Kind::Int, bits: 0 }));
        cells.chain(flags).map(|(name, initial)| Variable { id: format!("{}:{name}", self.id), initial })
    }

    /// A global machine for the pack: a transition that no graph guards waits for no guard.
    pub(super) fn with_guards(&self, guarded: &Guarded) -> Machine {
        let mut machine = self.compiled.clone();
        for (index, transition) in machine.transitions.iter_mut().enumerate() {
            transition.guard.take_if(|_| !guarded.contains(&(self.id.into(), index)));
        }
        machine
    }

    /// A transition that waits for nothing has most likely lost its guard.
    pub(super) fn warn_of_open_transitions(&self, guarded: &Guarded, problems: &mut Vec<Diagnostic>) {
        for (index, (id, transition)) in self.transitions.iter().zip(&self.compiled.transitions).enumerate() {
            if transition.trigger.is_none()
                && transition.seconds.is_none()
                && !guarded.contains(&(self.id.into(), index))
            {
                let warning = format!("the transition `{id}` waits for nothing, so it is always taken");
                let help = "give it `on`, `after` or a `guard` node; `after = 0` says that you mean it";
                problems.push(self.place.key("transitions").key(id).warning(warning).help(help));
            }
        }
    }
}

/// The machines whose definitions are right, in the order of their slots.
pub(crate) fn declared<'m, 'a>(machines: &'m Machines<'a>) -> impl Iterator<Item = &'m MachineSymbol<'a>> {
    machines.values().flatten()
}

fn states<'a>(
    definition: &'a documents::Machine,
    place: &Place,
    problems: &mut Vec<Diagnostic>,
) -> Option<IndexSet<&'a str>> {
    let place = place.key("states");
    if definition.states.is_empty() {
        let help = "add a line such as: states = [\"idle\", \"walk\"]";
        problems.push(place.error("this machine has no states").help(help));
        return None;
    }
    let mut states = IndexSet::new();
    for (index, state) in definition.states.iter().enumerate() {
        if !states.insert(state.as_str()) {
            problems.push(place.index(index).error(format!("the state `{state}` is listed twice")));
        } else if !is_id(state) {
            problems.push(bad_name(place.index(index), state, "state"));
        }
    }
    Some(states)
}

fn bad_name(place: Place, name: &str, what: &str) -> Diagnostic {
    place.error(format!("`{name}` cannot name a {what}")).help("a name is made of letters, digits, `-` and `_`")
}

/// Reads what refers to a machine's states. What it gives after noting a problem is of no use.
struct Reader<'a, 'p> {
    states: IndexSet<&'a str>,
    problems: &'p mut Vec<Diagnostic>,
}

impl Reader<'_, '_> {
    fn state(&mut self, name: &str, place: Place) -> Slot {
        if !self.states.contains(name) {
            let error = place.error(format!("this machine has no state `{name}`"));
            self.problems.push(error.suggest(name, self.states.iter().copied()));
        }
        state_code(name)
    }

    fn required_state(&mut self, name: Option<&str>, table: &Place, key: &str) -> Slot {
        if name.is_none() {
            let help = format!("name one of the states, as in: {key} = {:?}", self.states[0]);
            self.problems.push(table.key(key).error(format!("`{key}` is missing")).help(help));
        }
        name.map_or(0, |name| self.state(name, table.key(key)))
    }

    fn transition(&mut self, written: &documents::Transition, place: &Place) -> Transition {
        let from = written.from.as_deref().map(|name| self.state(name, place.key("from")));
        let to = self.required_state(written.to.as_deref(), place, "to");
        if let Some(name) = written.on.as_deref().filter(|name| !is_id(name)) {
            self.problems.push(bad_name(place.key("on"), name, "trigger"));
        }
        let seconds = written.after.as_ref().and_then(|after| match Type::Float.read(after) {
            Ok(Constant::Float(seconds)) if seconds.is_finite() && seconds >= 0.0 => Some(seconds - LENIENCE),
            _ => {
                self.problems.push(place.key("after").error("expected a finite number of seconds, 0 or more"));
                None
            }
        });
        Transition { from, to, seconds, trigger: None, guard: None }
    }
}
