//! The registry of the engine's nodes. Each is declared once, beside the system it drives, with [`nodes!`] or
//! [`events!`]: that gives its palette entry, its manual page, its signature, its effects and its binding to the VM.

mod declare;
mod ports;

use std::collections::BTreeMap;

use spindle_formats::nodes::{Lowering, NodeSpec, PortSpec};
use spindle_formats::schema::Property;
use spindle_vm::{Binding, Call, Event, Import, Kind, Trouble};

pub(crate) use declare::{Access, Caller, Part, events, nodes, port_name};
pub(crate) use ports::*;

use crate::state::State;
use crate::world::World;

/// Everything that declares nodes.
const DECLARATIONS: &[fn() -> Vec<Declaration>] = &[
    crate::objects::events,
    crate::time::events,
    crate::scenes::events,
    crate::input::events,
    crate::timers::events,
    crate::objects::nodes,
    crate::time::nodes,
    crate::timers::nodes,
    crate::scenes::nodes,
    crate::input::nodes,
    crate::sound::nodes,
    crate::outbox::nodes,
];

pub(crate) struct Declaration {
    pub spec: NodeSpec,
    /// None for an event.
    pub function: Option<(Binding, Body)>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Body {
    Node(fn(&mut State, &mut Call) -> Result<(), Trouble>),
    Get(Property),
    Set(Property),
}

#[derive(Clone, Debug)]
pub(crate) struct Function {
    inputs: Vec<Kind>,
    outputs: Vec<Kind>,
    pub binding: Binding,
    pub body: Body,
}

/// The nodes that an engine offers.
#[derive(Clone, Debug)]
pub struct Registry {
    specs: Vec<NodeSpec>,
    functions: BTreeMap<String, Function>,
}

impl Default for Registry {
    fn default() -> Self {
        let mut registry = Self { specs: Vec::new(), functions: BTreeMap::new() };
        for Declaration { spec, function } in DECLARATIONS.iter().flat_map(|declare| declare()) {
            if let Some((binding, body)) = function {
                let (inputs, mut outputs) = (kinds(&spec.inputs), kinds(&spec.outputs));
                outputs.extend((spec.lowering == Lowering::WaitingCall).then_some(Kind::Int));
                registry.functions.insert(spec.kind.into(), Function { inputs, outputs, binding, body });
            }
            registry.specs.push(spec);
        }
        for property in Property::ports() {
            let (object, value) = (vec![Kind::Object], property.spec().ty.slots().to_vec());
            let both = [&object[..], &value].concat();
            let get =
                Function { inputs: object, outputs: value, binding: <&World>::BINDING, body: Body::Get(property) };
            let set =
                Function { inputs: both, outputs: vec![], binding: <&mut World>::BINDING, body: Body::Set(property) };
            registry.functions.extend([(property.getter(), get), (property.setter(), set)]);
        }
        registry
    }
}

impl Registry {
    pub fn specs(&self) -> impl Iterator<Item = NodeSpec> {
        self.specs.iter().cloned()
    }

    /// The function with this name and signature.
    pub(crate) fn function(&self, import: &Import) -> Option<&Function> {
        self.functions.get(&import.name).filter(|it| it.inputs == import.inputs && it.outputs == import.outputs)
    }

    /// Whether the engine sends an event of this name, with these arguments.
    pub(crate) fn sends(&self, event: &Event) -> bool {
        let Some((kind, flow)) = event.name.split_once('.') else { return false };
        let events = self.specs.iter().filter(|spec| spec.lowering == Lowering::Event && spec.kind == kind);
        events.filter(|spec| spec.flows.contains(&flow)).any(|spec| kinds(&spec.outputs) == event.arguments)
    }
}

/// The slots of some ports. One that takes any type gets it as text.
fn kinds(ports: &[PortSpec]) -> Vec<Kind> {
    ports.iter().flat_map(|port| port.ty.map_or(&[Kind::Text][..], |ty| ty.slots())).copied().collect()
}
