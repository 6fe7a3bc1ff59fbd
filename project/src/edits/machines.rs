//! The states and transitions of a machine, local or global.

use spindle_formats::Documents;
use spindle_formats::documents::{Machine, Transition};

use super::members::check_id;
use super::{Refusal, document, fresh_id, label, numbered, rename_key, typed};

/// A global machine's file, or a graph's file and the id of a machine in it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Address {
    pub file: String,
    pub local: Option<String>,
}

impl Address {
    pub fn get<'a>(&self, documents: &'a Documents) -> Option<&'a Machine> {
        match &self.local {
            Some(id) => documents.graphs.get(&self.file)?.machines.get(id),
            None => Some(&documents.machines.get(&self.file)?.machine),
        }
    }

    pub fn get_mut<'a>(&self, documents: &'a mut Documents) -> Option<&'a mut Machine> {
        match &self.local {
            Some(id) => document(&mut documents.graphs, &self.file)?.machines.get_mut(id),
            None => Some(&mut document(&mut documents.machines, &self.file)?.machine),
        }
    }

    /// Changes a state's name, in the machine and in every node that names it.
    pub fn rename_state(&self, documents: &mut Documents, old: &str, new: &str) -> Result<(), Refusal> {
        let machine = self.get_mut(documents).ok_or("That machine is no longer there.")?;
        check_id(new, new != old && machine.states.iter().any(|it| it == new))?;
        let ends = machine.transitions.iter_mut().flat_map(|(_, it)| it.from.iter_mut().chain(&mut it.to));
        machine
            .states
            .iter_mut()
            .chain(&mut machine.start)
            .chain(ends)
            .filter(|it| *it == old)
            .for_each(|it| new.clone_into(it));
        rename_key(&mut machine.layout, old, new);

        let owner =
            documents.graphs.get(&self.file).map(|it| &it.id).or(documents.machines.get(&self.file).map(|it| &it.id));
        let owner = owner.cloned().unwrap_or_default();
        typed::each(&mut documents.graphs, |file, graph| {
            let is_meant = |named: &str| match &self.local {
                Some(id) => named == format!("{owner}.{id}") || (file == self.file && named == id),
                None => named == owner && !graph.machines.contains_key(named),
            };
            for settings in graph.nodes.values_mut().map(|node| &mut node.settings) {
                if settings.get("machine").and_then(|it| it.as_text()).is_some_and(is_meant)
                    && let Some(state) = settings.get_mut("state").filter(|it| it.as_text() == Some(old))
                {
                    *state = new.into();
                }
            }
        });
        Ok(())
    }
}

/// Declares a machine with one state in a graph.
pub fn add_local(documents: &mut Documents, file: &str, name: &str) -> Option<Address> {
    let machines = &mut document(&mut documents.graphs, file)?.machines;
    let name = numbered(name, " ", |name| machines.values().any(|it| it.name.as_deref() == Some(name)));
    let (id, mut machine) =
        (fresh_id(&name, |id| machines.contains_key(id)), Machine { name: label(&name), ..Machine::default() });
    add_state(&mut machine, "idle", [0.0; 2]);
    machines.insert(id.clone(), machine);
    Some(Address { file: file.to_owned(), local: Some(id) })
}

/// The first state is the one that the machine begins in.
pub fn add_state(machine: &mut Machine, wanted: &str, at: [f64; 2]) -> String {
    let state = numbered(wanted, "_", |name| machine.states.iter().any(|it| it == name));
    machine.states.push(state.clone());
    machine.start.get_or_insert_with(|| state.clone());
    place(machine, &state, at);
    state
}

pub fn place(machine: &mut Machine, state: &str, at: [f64; 2]) {
    machine.layout.insert(state.to_owned(), super::nodes::whole_pixels(at));
}

/// Removes a state with its transitions.
pub fn remove_state(machine: &mut Machine, state: &str) {
    machine.states.retain(|it| it != state);
    machine.layout.shift_remove(state);
    machine.transitions.retain(|(_, it)| ![&it.from, &it.to].iter().any(|end| end.as_deref() == Some(state)));
    machine.start = machine.start.take().filter(|it| it != state).or(machine.states.first().cloned());
}

/// Without `from`, it leaves every other state. Gives its id.
pub fn add_transition(machine: &mut Machine, from: Option<&str>, to: &str) -> String {
    let wanted = format!("{}-to-{to}", from.unwrap_or("any"));
    let id = numbered(&wanted, "-", |id| machine.transitions.iter().any(|(it, _)| it == id));
    machine
        .transitions
        .push((id.clone(), Transition { from: from.map(str::to_owned), to: label(to), ..Transition::default() }));
    id
}
