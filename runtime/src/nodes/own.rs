//! The nodes that a game adds in Rust: functions from plain values to one.

use std::fmt;

use smallvec::SmallVec;
use spindle_formats::nodes::{Lowering, NodeSpec, PortSpec};
use spindle_formats::{Constant, Datum, Type};
use spindle_vm::{Binding, Call, Trouble};

use super::{Body, Draft, Function, Registry};
use crate::slots::{from_slots, to_slots};
use crate::state::State;

pub struct OwnNode {
    pub kind: &'static str,
    pub doc: &'static str,
    pub inputs: Vec<(&'static str, Type)>,
    pub result: Type,
    /// It is given values of the inputs' types, and gives one of the result's.
    pub compute: Compute,
}

type Compute = Box<dyn Fn(&[Datum]) -> Constant + Send + Sync>;

impl fmt::Debug for OwnNode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.kind)
    }
}

impl OwnNode {
    pub(crate) fn call(&self, state: &mut State, call: &mut Call) -> Result<(), Trouble> {
        let mut slots = &call.inputs[..];
        let read = |(_, ty): &(_, Type)| {
            from_slots(ty, slots.split_off(..ty.width()).unwrap_or_default(), &state.heap, &state.world.owners)
        };
        let result = (self.compute)(&self.inputs.iter().map(read).collect::<SmallVec<[_; 6]>>());
        if let Constant::Text(text) = &result {
            Draft::admit(text.len())?;
        }
        let slots = to_slots(result.datum(), &mut state.heap, &state.world.owners);
        call.outputs[..slots.len()].copy_from_slice(&slots);
        Ok(())
    }
}

impl Registry {
    /// A program adds each once, and it is never freed.
    pub fn add(&mut self, node: OwnNode) {
        let port = |(name, ty): &(&'static str, Type)| PortSpec { name, ty: Some(ty.clone()), default: None };
        let spec = NodeSpec {
            kind: node.kind,
            doc: node.doc,
            category: "This game",
            search: &[],
            settings: Vec::new(),
            inputs: node.inputs.iter().map(port).collect(),
            outputs: vec![port(&("result", node.result.clone()))],
            entries: &[],
            flows: &[],
            lowering: Lowering::Call,
            knows_caller: false,
            mark: None,
            signatures: Vec::new(),
        };
        let body = Body::Own(Box::leak(Box::new(node)));
        self.functions.insert(spec.kind.into(), Function::of(&spec, &Type::Text, Binding::default(), body));
        self.specs.push(spec);
    }
}
