//! The functions that graphs declare.

use indexmap::IndexMap;
use spindle_formats::documents::{Function, Graph};
use spindle_formats::types::Field;
use spindle_formats::{Diagnostic, Place};

use super::Symbols;

/// How many slots a function's inputs can take, and likewise its outputs and a message's fields.
const MOST_SLOTS: usize = 1000;

/// A function whose declaration is wrong is there as none, so that its uses are not reported as well.
pub(crate) type Functions<'a> = IndexMap<&'a str, Option<FunctionSymbol<'a>>>;

pub(crate) struct FunctionSymbol<'a> {
    pub id: &'a str,
    pub graph: &'a str,
    pub document: &'a Function,
    pub inputs: Vec<Field>,
    pub outputs: Vec<Field>,
}

/// Reports fields that are too many to hand over at once.
pub(super) fn fit(fields: Vec<Field>, place: &Place, problems: &mut Vec<Diagnostic>) -> Option<Vec<Field>> {
    if fields.iter().map(|field| field.ty.width()).sum::<usize>() > MOST_SLOTS {
        let error = place.clone().error(format!("these are more than {MOST_SLOTS} values"));
        problems.push(error.help("a vec2 counts as two, and a record as its fields, but a list or a map as one"));
        return None;
    }
    Some(fields)
}

impl<'a> Symbols<'a> {
    pub(super) fn functions(&self, file: &str, graph: &'a Graph, problems: &mut Vec<Diagnostic>) -> Functions<'a> {
        if graph.library {
            check_library(file, graph, problems);
        }
        let declare = |(id, document): (&'a String, &'a Function)| {
            let place = Place::file(file).key("functions").key(id);
            let [inputs, outputs] = [("inputs", &document.inputs), ("outputs", &document.outputs)]
                .map(|(key, it)| fit(self.fields(it, &place.key(key), problems)?, &place.key(key), problems));
            let is_taken = document.public && !graph.library && document.inputs.contains_key("object");
            if is_taken {
                let error =
                    place.key("inputs").key("object").error("a public function's input cannot be called `object`");
                problems.push(error.help("its `call` node has that input already, for whose function it is"));
            }
            let symbol = |(inputs, outputs)| FunctionSymbol { id, graph: &graph.id, document, inputs, outputs };
            (id.as_str(), inputs.zip(outputs).filter(|_| !is_taken).map(symbol))
        };
        graph.functions.iter().map(declare).collect()
    }
}

fn check_library(file: &str, graph: &Graph, problems: &mut Vec<Diagnostic>) {
    for (id, _) in graph.variables.iter().filter(|(_, variable)| !variable.local) {
        let error =
            Place::file(file).key("variables").key(id).error("a library is on no object, so it keeps no variables");
        problems.push(error.help("make this one `local`, or a shared variable"));
    }
    for id in graph.machines.keys() {
        let error = Place::file(file).key("machines").key(id).error("a library is on no object, so it has no machines");
        problems.push(error.help("make this one a global machine"));
    }
}
