//! Lists the variables with their types, for remembered objects, saved games and settings.

use std::collections::HashMap;

use spindle_formats::saves::{Catalog, Entry, Lifetime};

use crate::symbols::{Symbols, Variables};

/// `graphs` is how many of the graphs are in the program.
pub(crate) fn compile(symbols: &Symbols, graphs: usize) -> Catalog {
    let (mut catalog, mut known) = (Catalog::default(), HashMap::new());
    let mut entries = |owner: &str, variables: &Variables| {
        let entries = variables.iter().filter_map(|(id, variable)| {
            let variable = variable.as_ref()?;
            let (slot, shape) = (variable.slot?, catalog.add_shape(&variable.ty, &mut known));
            Some(Entry { id: format!("{owner}.{id}"), slot, shape, lifetime: variable.lifetime })
        });
        entries.collect::<Vec<_>>()
    };
    let graphs = symbols.graphs.iter().take(graphs).map(|(id, graph)| entries(id, &graph.variables)).collect();
    let shared = symbols.shared.iter().flat_map(|(id, variables)| entries(id, variables));
    let shared = shared.filter(|entry| entry.lifetime != Lifetime::Run).collect();
    Catalog { shared, graphs, ..catalog }
}
