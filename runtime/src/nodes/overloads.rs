//! A node that takes several types is declared once for each, and offered as one.

use spindle_formats::nodes::{NodeSpec, PortSpec, Signature};

/// What the compiler needs to call the node as it is declared in `spec`.
fn signature(spec: &NodeSpec) -> Signature {
    let types = |ports: &[PortSpec]| ports.iter().filter_map(|port| port.ty.clone()).collect::<Vec<_>>();
    let inputs = types(&spec.inputs);
    let names: Vec<_> = inputs.iter().map(ToString::to_string).collect();
    Signature {
        function: format!("{}({})", spec.kind, names.join(", ")),
        inputs,
        outputs: types(&spec.outputs),
        defaults: spec.inputs.iter().map(|port| port.default.clone()).collect(),
    }
}

/// One node, whose ports have only the types and defaults that all its declarations agree on.
pub(super) fn merge<'a>(first: &NodeSpec, all: impl Iterator<Item = &'a NodeSpec>) -> NodeSpec {
    let mut merged = first.clone();
    for spec in all {
        let ports = merged.inputs.iter_mut().chain(&mut merged.outputs);
        for (port, other) in ports.zip(spec.inputs.iter().chain(&spec.outputs)) {
            port.ty.take_if(|ty| other.ty.as_ref() != Some(ty));
            port.default.take_if(|default| other.default.as_ref() != Some(default));
        }
        merged.signatures.push(signature(spec));
    }
    merged
}
