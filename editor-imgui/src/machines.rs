//! What the settings of a state machine's nodes can be set to.

use std::collections::BTreeSet;

use spindle_formats::documents::Machine;
use spindle_formats::nodes::MachineSetting;

use crate::fields::{Choice, Surroundings};

pub(crate) fn choices(setting: MachineSetting, around: &Surroundings) -> Vec<Choice> {
    let mut machines = machines(around, setting != MachineSetting::Nearby).into_iter();
    let chosen = around.node.and_then(|node| node.settings.get("machine")?.as_text());
    let mut of_chosen = |names: fn(&Machine) -> BTreeSet<&String>| {
        let found = machines.find(|(choice, _)| Some(choice.id.as_str()) == chosen);
        found.into_iter().flat_map(|(_, machine)| names(machine)).map(|name| Choice::new(name, name)).collect()
    };
    match setting {
        MachineSetting::State => of_chosen(|it| it.states.iter().collect()),
        MachineSetting::Trigger => of_chosen(|it| it.transitions.iter().flat_map(|(_, it)| &it.on).collect()),
        MachineSetting::Transition => of_chosen(|it| it.transitions.iter().map(|(id, _)| id).collect()),
        MachineSetting::Nearby | MachineSetting::Anywhere => machines.map(|(choice, _)| choice).collect(),
    }
}

/// What to say where there is no choice.
pub(crate) fn hint(setting: MachineSetting) -> &'static str {
    match setting {
        MachineSetting::Nearby | MachineSetting::Anywhere => {
            "There are no machines yet. Add one in the graph's inspector, or in Assets with New."
        }
        _ => "Choose a machine that has one first.",
    }
}

/// The graph's own machines, then the global ones that those do not hide, then those of behaviors on any object.
fn machines<'a>(around: &Surroundings<'a>, on_objects: bool) -> Vec<(Choice, &'a Machine)> {
    let documents = around.documents;
    let label = |id: &'a str, name: &'a Option<String>| name.as_deref().unwrap_or(id);
    let offer = |id, machine: &'a Machine, detail: &str| {
        (Choice { detail: detail.into(), ..Choice::new(id, label(id, &machine.name)) }, machine)
    };
    let own = around.graph.and_then(|file| documents.graphs.get(file)).map(|graph| &graph.machines);
    let mut found: Vec<_> = own.into_iter().flatten().map(|(id, machine)| offer(id, machine, "local")).collect();
    let globals = documents.machines.values().filter(|it| own.is_none_or(|own| !own.contains_key(&it.id)));
    found.extend(globals.map(|it| offer(&it.id, &it.machine, "global")));
    for graph in documents.graphs.values().filter(|_| on_objects) {
        found.extend(graph.machines.iter().map(|(id, machine)| {
            let label = format!("{}.{}", label(&graph.id, &graph.name), label(id, &machine.name));
            (Choice { id: format!("{}.{id}", graph.id), label, detail: "on an object".into() }, machine)
        }));
    }
    found
}
