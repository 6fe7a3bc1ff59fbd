//! Declaring, changing and removing the variables of a graph or of a shared set.

use indexmap::IndexMap;
use spindle_formats::documents::Variable;
use spindle_formats::{Documents, Type};

use super::{document, fresh_id, label, numbered, values};

pub type Variables = IndexMap<String, Variable>;

/// The variables that a file declares.
pub fn declared<'a>(documents: &'a Documents, file: &str) -> Option<&'a Variables> {
    let shared = || documents.variables.get(file).map(|set| &set.variables);
    documents.graphs.get(file).map(|graph| &graph.variables).or_else(shared)
}

fn declared_mut<'a>(documents: &'a mut Documents, file: &str) -> Option<&'a mut Variables> {
    let shared = document(&mut documents.variables, file).map(|set| &mut set.variables);
    document(&mut documents.graphs, file).map(|graph| &mut graph.variables).or(shared)
}

/// What the editor calls a variable.
pub fn name<'a>(id: &'a str, variable: &'a Variable) -> &'a str {
    variable.name.as_deref().unwrap_or(id)
}

/// What the editor says of a variable: its tooltip, and its range.
pub fn tooltip(variable: &Variable) -> String {
    let range = variable.range.map(|range| match range {
        [least, f64::INFINITY] => format!("At least {least}."),
        [f64::NEG_INFINITY, most] => format!("At most {most}."),
        [least, most] => format!("From {least} to {most}."),
    });
    variable.tooltip.iter().cloned().chain(range).collect::<Vec<_>>().join(" ")
}

/// Declares a variable, and gives its id.
pub fn add(documents: &mut Documents, file: &str, wanted: &str, ty: Type) -> Option<String> {
    let variables = declared_mut(documents, file)?;
    let free = numbered(wanted, " ", |it| variables.iter().any(|(id, variable)| name(id, variable) == it));
    let id = fresh_id(wanted, |id| variables.contains_key(id));
    variables.insert(id.clone(), Variable { name: label(&free), ty: ty.to_string(), ..Variable::default() });
    Some(id)
}

/// Changes a declaration. A local variable has no values on objects. After a change of type, [`mend`](super::uses::mend)
/// is to follow.
pub fn change(documents: &mut Documents, file: &str, id: &str, change: impl FnOnce(&mut Variable)) {
    let before = documents.clone();
    let Some(variable) = declared_mut(documents, file).and_then(|variables| variables.get_mut(id)) else { return };
    let old_type = variable.ty.clone();
    change(variable);
    variable.name.take_if(|name| name.is_empty());
    variable.tooltip.take_if(|tooltip| tooltip.is_empty());
    variable.saved &= !variable.local && !variable.setting;
    if variable.ty != old_type {
        let ty = before.type_named(&variable.ty);
        variable.range.take_if(|_| !ty.as_ref().is_some_and(Type::can_have_range));
        variable.value.take_if(|value| ty.as_ref().is_none_or(|ty| *ty == Type::Object || ty.read(value).is_err()));
    }
    if variable.local {
        drop_overrides(documents, file, id);
    }
}

/// Removes a variable, and the values that objects gave it. The nodes that used it stay, and say what they miss.
pub fn remove(documents: &mut Documents, file: &str, id: &str) {
    declared_mut(documents, file).and_then(|variables| variables.shift_remove(id));
    drop_overrides(documents, file, id);
}

fn drop_overrides(documents: &mut Documents, file: &str, id: &str) {
    if let Some(graph) = documents.graphs.get(file).map(|graph| graph.id.clone()) {
        values::remove_everywhere(documents, &values::variable_keys(&graph, id));
    }
}
