//! What the settings that name a function can be set to.

use spindle_formats::documents::Function;

use crate::fields::{Choice, Surroundings};

fn choice(id: &str, function: &Function) -> Choice {
    let detail = if function.pure { "pure" } else { "" }.into();
    Choice { detail, ..Choice::new(id, function.name.as_deref().unwrap_or(id)) }
}

/// The functions of the graph that the setting is in.
pub(crate) fn own(around: &Surroundings) -> Vec<Choice> {
    let graph = around.graph.and_then(|file| around.documents.graphs.get(file));
    graph.iter().flat_map(|graph| &graph.functions).map(|(id, function)| choice(id, function)).collect()
}

/// The graph's own functions, then those of libraries and the public ones of behaviors, which take an object.
pub(crate) fn callable(around: &Surroundings) -> Vec<Choice> {
    let mut choices = own(around);
    for (file, graph) in &around.documents.graphs {
        let is_own = Some(file.as_str()) == around.graph;
        for (id, function) in graph.functions.iter().filter(|(_, it)| if graph.library { !is_own } else { it.public }) {
            let Choice { id, label, detail } = choice(id, function);
            let (id, owner) = (format!("{}.{id}", graph.id), graph.name.as_ref().unwrap_or(&graph.id));
            let detail = if graph.library { detail } else { "on an object".into() };
            choices.push(Choice { id, label: format!("{owner}.{label}"), detail });
        }
    }
    choices
}
