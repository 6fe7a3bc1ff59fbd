//! The members of a declaration that graphs know by their ids: fields, a function's ports, an enum's values and a table's rows.

use indexmap::IndexMap;
use spindle_formats::documents::{Function, Graph, SavedNames, Variable, is_id};
use spindle_formats::nodes::Library;
use spindle_formats::{Documents, Table, Type, Value};
use spindle_graph_compiler::{Mentioned, mentions};

use super::typed::{self, all_ports};
use super::variables::Variables;
use super::{Refusal, document, fresh_id, label, nodes, numbered, rename_key, uses, wires};

/// Whose members are meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner<'a> {
    /// The record, message, enum or table in this file.
    Asset(&'a str),
    /// Of a graph's file and its function.
    Inputs(&'a str, &'a str),
    Outputs(&'a str, &'a str),
}

impl Owner<'_> {
    /// Those that have a type: all but an enum's values and a table's rows.
    pub fn declared(self, documents: &Documents) -> Option<&Variables> {
        Some(match self {
            Self::Asset(file) => &documents.records.get(file).or(documents.messages.get(file))?.fields,
            Self::Inputs(file, id) => &documents.graphs.get(file)?.functions.get(id)?.inputs,
            Self::Outputs(file, id) => &documents.graphs.get(file)?.functions.get(id)?.outputs,
        })
    }

    pub fn declared_mut(self, documents: &mut Documents) -> Option<&mut Variables> {
        Some(match self {
            Self::Asset(file) => {
                &mut document(&mut documents.records, file).or(document(&mut documents.messages, file))?.fields
            }
            Self::Inputs(file, id) => &mut document(&mut documents.graphs, file)?.functions.get_mut(id)?.inputs,
            Self::Outputs(file, id) => &mut document(&mut documents.graphs, file)?.functions.get_mut(id)?.outputs,
        })
    }

    pub fn ids(self, documents: &Documents) -> Vec<String> {
        let file = self.file();
        let values = documents.enums.get(file).into_iter().flat_map(|it| &it.values);
        let rows = documents.tables.get(file).into_iter().flat_map(|it| &it.rows).map(|(id, _)| id);
        self.declared(documents).into_iter().flat_map(IndexMap::keys).chain(values).chain(rows).cloned().collect()
    }

    fn file(&self) -> &str {
        let (Self::Asset(file) | Self::Inputs(file, _) | Self::Outputs(file, _)) = self;
        file
    }

    /// Adds one behind the others, and gives its id.
    pub fn add(self, documents: &mut Documents, wanted: &str) -> String {
        let ids = self.ids(documents);
        let id = numbered(wanted, "_", |id| ids.iter().any(|it| it == id));
        if let Some(declared) = self.declared_mut(documents) {
            declared.insert(id.clone(), Variable { ty: Type::Int.to_string(), ..Variable::default() });
        } else if let Some(enumeration) = document(&mut documents.enums, self.file()) {
            enumeration.values.push(id.clone());
        } else if let Some(table) = document(&mut documents.tables, self.file()) {
            table.rows.push((id.clone(), Table::new()));
        }
        id
    }

    /// [`uses::mend`] is to follow.
    pub fn remove(self, documents: &mut Documents, id: &str) {
        if let Some(declared) = self.declared_mut(documents) {
            declared.shift_remove(id);
            if let Some(record) = documents.records.get(self.file()).map(|it| it.id.clone()) {
                listed_fields(documents, &record, |fields| fields.retain(|it| it.as_text() != Some(id)));
            }
        } else if let Some(enumeration) = document(&mut documents.enums, self.file()) {
            enumeration.values.retain(|it| it != id);
            enumeration.saved_as.shift_remove(id);
        } else if let Some(table) = document(&mut documents.tables, self.file()) {
            table.rows.retain(|(it, _)| it != id);
            table.saved_as.shift_remove(id);
        }
    }

    /// Lets the member with this index change places with the one before it.
    pub fn raise(self, documents: &mut Documents, index: usize) {
        if !(1..self.ids(documents).len()).contains(&index) {
            return;
        }
        if let Some(declared) = self.declared_mut(documents) {
            declared.swap_indices(index - 1, index);
        } else if let Some(enumeration) = document(&mut documents.enums, self.file()) {
            enumeration.values.swap(index - 1, index);
        } else if let Some(table) = document(&mut documents.tables, self.file()) {
            table.rows.swap(index - 1, index);
        }
    }

    /// Changes a member's id, and every use of it. Saved games go on calling it by the old one.
    pub fn rename(self, documents: &mut Documents, library: &Library, old: &str, new: &str) -> Result<(), Refusal> {
        if old == new {
            return Ok(());
        }
        check_id(new, self.ids(documents).iter().any(|it| it == new))?;
        let (before, file) = (documents.clone(), self.file());
        let was = all_ports(&before, library);
        let is_its = |ty: &Type| match ty {
            Type::Record(it) => before.records.get(file).is_some_and(|own| own.id == it.id),
            Type::Enum(it) => before.enums.get(file).is_some_and(|own| own.id == it.id),
            Type::Row(it) => before.tables.get(file).is_some_and(|own| *own.id == **it),
            _ => false,
        };
        typed::retain(documents, &before, &was, &mut |ty, value| {
            typed::walk(ty, value, &mut |ty, value| match value {
                Value::Text(id) if id == old && is_its(ty) => new.clone_into(id),
                Value::Table(fields) if is_its(ty) => rename_key(fields, old, new),
                _ => {}
            });
            true
        });
        typed::each(&mut documents.graphs, |_, graph| {
            self.rename_in_expressions(graph, &before, library, is_its, [old, new])
        });
        self.rename_declaration(documents, old, new);

        let is = all_ports(documents, library);
        typed::each(&mut documents.graphs, |file, graph| {
            if let (Some(was), Some(is)) = (was.get(file), is.get(file)) {
                uses::follow_port(graph, [was, is], [old, new]);
            }
        });
        Ok(())
    }

    fn rename_declaration(self, documents: &mut Documents, old: &str, new: &str) {
        let keep_saved = |names: &mut SavedNames| {
            let saved = names.shift_remove(old).unwrap_or_else(|| old.to_owned());
            names.extend((saved != new).then(|| (new.to_owned(), saved)));
        };
        let record = documents.records.get(self.file()).map(|it| it.id.clone());
        if let Some(declared) = self.declared_mut(documents) {
            if let Some(field) = declared.get_mut(old).filter(|_| record.is_some()) {
                field.saved_as = field.saved_as.take().or(label(old)).filter(|it| it != new);
            }
            rename_key(declared, old, new);
        } else if let Some(enumeration) = document(&mut documents.enums, self.file()) {
            enumeration.values.iter_mut().filter(|id| *id == old).for_each(|id| new.clone_into(id));
            keep_saved(&mut enumeration.saved_as);
        } else if let Some(table) = document(&mut documents.tables, self.file()) {
            table.rows.iter_mut().filter(|(id, _)| id == old).for_each(|(id, _)| new.clone_into(id));
            keep_saved(&mut table.saved_as);
        }
        if let Some(record) = record {
            let rename = |it: &mut Value| *it = if it.as_text() == Some(old) { new.into() } else { it.clone() };
            listed_fields(documents, &record, |fields| fields.iter_mut().for_each(rename));
        }
    }

    fn rename_in_expressions(
        self,
        graph: &mut Graph,
        before: &Documents,
        library: &Library,
        is_its: impl Fn(&Type) -> bool,
        [old, new]: [&str; 2],
    ) {
        let mut found = mentions(before, library, &graph.id);
        // From the end, so that the spans before stay right.
        found.sort_by_key(|it| std::cmp::Reverse((it.node, it.span.start)));
        found.dedup_by_key(|it| (it.node, it.span.clone()));
        for mention in found {
            let record_of = |table: &str| before.type_named(&before.tables.values().find(|it| it.id == table)?.record);
            let (is_meant, inset) = match (&mention.what, self) {
                (Mentioned::Field(Type::Row(table)), _) => (record_of(table).is_some_and(|it| is_its(&it)), 0),
                (Mentioned::Field(ty), _) => (is_its(ty), 0),
                (Mentioned::Text(ty), _) => (is_its(ty), 1),
                (Mentioned::Output(called), Self::Outputs(file, id)) => {
                    let owner = before.graphs.get(file).map_or("", |it| &it.id);
                    (*called == format!("{owner}.{id}") || (called == id && graph.id == owner), 0)
                }
                _ => (false, 0),
            };
            let span = mention.span.start + inset..mention.span.end - inset;
            if let Some(Value::Text(text)) = graph.nodes[mention.node].settings.get_mut("expression")
                && is_meant
                && text.get(span.clone()) == Some(old)
            {
                text.replace_range(span, new);
            }
        }
    }
}

pub(super) fn check_id(id: &str, is_taken: bool) -> Result<(), Refusal> {
    match id {
        _ if !is_id(id) => Err("This name can have letters, digits, `-` and `_`, and no spaces.".into()),
        _ if is_taken => Err(Refusal(format!("There is a `{id}` already."))),
        _ => Ok(()),
    }
}

/// Changes the setting `fields` of each node on this record.
fn listed_fields(documents: &mut Documents, record: &str, mut change: impl FnMut(&mut Vec<Value>)) {
    typed::each(&mut documents.graphs, |_, graph| {
        for node in graph.nodes.values_mut().filter(|it| it.settings.get("record") == Some(&record.into())) {
            if let Some(Value::List(fields)) = node.settings.get_mut("fields") {
                change(fields);
            }
        }
    });
}

/// Declares a function, with its `on_call` and `return` nodes at a place. Gives its id and theirs.
pub fn add_function(graph: &mut Graph, name: &str, [x, y]: [f64; 2]) -> [String; 3] {
    let name = numbered(name, " ", |name| graph.functions.values().any(|it| it.name.as_deref() == Some(name)));
    // An expression calls it by its id, where a `-` would subtract.
    let id = fresh_id(&name, |id| graph.functions.contains_key(&id.replace('-', "_"))).replace('-', "_");
    graph.functions.insert(id.clone(), Function { name: label(&name), ..Function::default() });
    let settings = Table::from([("function".to_owned(), id.as_str().into())]);
    let [begin, end] =
        [("on_call", x), ("return", x + 480.0)].map(|(kind, x)| nodes::add(graph, kind, settings.clone(), [x, y]));
    wires::connect(graph, &wires::Wire::flow(&begin, "out", &end));
    [id, begin, end]
}

/// Removes a function with its `on_call` and `return` nodes. The calls of it stay, and say what they miss.
pub fn remove_function(graph: &mut Graph, id: &str) {
    graph.functions.shift_remove(id);
    let is_its = |node: &spindle_formats::documents::Node| {
        ["on_call", "return"].contains(&&*node.kind) && node.settings.get("function") == Some(&id.into())
    };
    let doomed: Vec<_> = graph.nodes.iter().filter(|(_, node)| is_its(node)).map(|(id, _)| id.clone()).collect();
    nodes::remove(graph, |id| doomed.iter().any(|it| it == id));
}

/// A place on the canvas below all nodes that have one.
pub fn free_place(graph: &Graph) -> [f64; 2] {
    let left = graph.layout.values().map(|at| at[0]).reduce(f64::min);
    [left.unwrap_or_default(), graph.layout.values().map(|at| at[1] + 220.0).fold(0.0, f64::max)]
}
