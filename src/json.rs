//! What `--json` prints. Programs rely on these keys.

use serde_json::{Value, json};
use spindle_formats::Diagnostic;
use spindle_formats::nodes::{NodeSpec, PortSpec};
use spindle_formats::text::Position;
use spindle_project::import::Outcome;

pub(crate) fn array(items: impl Iterator<Item = Value>) -> String {
    format!("{:#}\n", Value::from_iter(items))
}

pub(crate) fn problem(problem: &Diagnostic, position: Option<Position>) -> Value {
    json!({
        "severity": problem.severity.to_string(),
        "file": problem.place.file,
        "line": position.map(|position| position.line),
        "column": position.and_then(|position| position.column),
        "node": problem.place.node(),
        "port": problem.place.port(),
        "message": problem.message,
        "help": problem.help,
    })
}

pub(crate) fn import(outcome: &Outcome) -> String {
    let mut object = json!(outcome.summary);
    object["files"] = json!(outcome.files);
    object["notes"] =
        outcome.notes.iter().map(|note| json!({ "file": note.place.file, "message": note.message })).collect();
    format!("{object:#}\n")
}

pub(crate) fn node(node: &NodeSpec) -> Value {
    let port = |port: &PortSpec| json!({ "name": port.name, "type": port.ty.as_ref().map(ToString::to_string) });
    json!({
        "type": node.kind,
        "doc": node.doc,
        "category": node.category,
        "settings": Value::from_iter(node.settings.iter().map(|setting| setting.name)),
        "inputs": Value::from_iter(node.inputs.iter().map(port)),
        "outputs": Value::from_iter(node.outputs.iter().map(port)),
        "flows": node.flows,
    })
}
