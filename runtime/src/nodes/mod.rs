//! The registry of the engine's nodes. Each is declared once, beside the system it drives, with [`nodes!`] or
//! [`events!`]: that gives its palette entry, its manual page, its signature, its effects and its binding to the VM.

mod compute;
mod declare;
mod draft;
mod overloads;
mod own;
mod ports;

use std::collections::BTreeMap;

use spindle_formats::Type;
use spindle_formats::events;
use spindle_formats::machines::Stage;
use spindle_formats::nodes::{Lowering, NodeSpec, PortSpec, SettingKind, SettingSpec};
use spindle_formats::schema::Property;
use spindle_vm::{Binding, Call, Event, Formula, Import, Kind, Trouble};

pub(crate) use declare::{Access, Caller, Outline, Part, events, no_part, nodes};
pub(crate) use draft::*;
pub use own::OwnNode;
pub(crate) use ports::*;

use crate::state::State;
use crate::world::World;

/// Everything that declares nodes.
const DECLARATIONS: &[fn() -> Vec<Declaration>] = &[
    crate::objects::events,
    crate::time::events,
    crate::scenes::events,
    crate::saving::events,
    crate::checkpoints::events,
    crate::input::events,
    crate::ui::events,
    crate::timers::events,
    crate::physics::events,
    crate::overlaps::events,
    crate::animation::events,
    crate::objects::nodes,
    crate::time::nodes,
    crate::timers::nodes,
    crate::scenes::nodes,
    crate::world::group_nodes,
    crate::saving::nodes,
    crate::checkpoints::nodes,
    crate::input::nodes,
    crate::ui::nodes,
    crate::text::nodes,
    crate::physics::body_nodes,
    crate::physics::joint_nodes,
    crate::physics::query_nodes,
    crate::overlaps::nodes,
    crate::tiles::nodes,
    crate::sound::nodes,
    crate::sound::setting_nodes,
    crate::animation::nodes,
    crate::camera::nodes,
    crate::visuals::nodes,
    crate::library::nodes,
    crate::outbox::nodes,
];

pub(crate) struct Declaration {
    pub spec: NodeSpec,
    /// None for an event.
    pub function: Option<(Binding, Body)>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Body {
    Node {
        call: fn(&mut State, &mut Call) -> Result<(), Trouble>,
        /// The same, if the node takes no part of the run. See [`Function::formula`].
        formula: Option<Formula>,
        /// The node's setting, if it has one. It is put in front of the inputs.
        property: Option<Property>,
    },
    Get(Property),
    Set(Property),
    Own(&'static OwnNode),
}

#[derive(Clone, Debug)]
pub(crate) struct Function {
    inputs: Vec<Kind>,
    outputs: Vec<Kind>,
    pub binding: Binding,
    pub body: Body,
}

impl Function {
    /// The inputs that take any type get it as `open`.
    fn of(spec: &NodeSpec, open: &Type, binding: Binding, body: Body) -> Self {
        let (inputs, mut outputs) = (kinds(&spec.inputs, open), kinds(&spec.outputs, open));
        outputs.extend((spec.lowering == Lowering::WaitingCall).then_some(Kind::Int));
        Self { inputs, outputs, binding, body }
    }

    /// None where there are texts or lists, which lie in the run's heap.
    pub(crate) fn formula(&self) -> Option<Formula> {
        let Body::Node { formula, .. } = self.body else { return None };
        formula.filter(|_| !self.inputs.iter().chain(&self.outputs).any(|kind| kind.is_handle()))
    }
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
        let declarations: Vec<_> = DECLARATIONS.iter().flat_map(|declare| declare()).collect();
        for cases in declarations.chunk_by(|a, b| a.spec.kind == b.spec.kind) {
            let mut spec = cases[0].spec.clone();
            match cases[0].function {
                _ if cases.len() > 1 => {
                    spec = overloads::merge(&spec, cases.iter().map(|case| &case.spec));
                    registry.functions.extend(cases.iter().zip(&spec.signatures).filter_map(|(case, signature)| {
                        let (binding, body) = case.function?;
                        Some((signature.function.clone(), Function::of(&case.spec, &Type::Text, binding, body)))
                    }));
                }
                Some((binding, Body::Node { call, .. })) if spec.inputs.first().is_some_and(is_property) => {
                    let name = spec.inputs.remove(0).name;
                    spec.settings.push(SettingSpec { name, kind: SettingKind::AnimatedProperty });
                    for property in Property::animated() {
                        let body = Body::Node { call, formula: None, property: Some(property) };
                        let function = Function::of(&spec, &property.spec().ty, binding, body);
                        registry.functions.insert(property.function(spec.kind), function);
                    }
                }
                Some((binding, body)) => {
                    registry.functions.insert(spec.kind.into(), Function::of(&spec, &Type::Text, binding, body));
                }
                None => {}
            }
            registry.specs.push(spec);
        }
        for property in Property::ports() {
            let (object, value) = (vec![Kind::Object], property.spec().ty.slots());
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
        if Stage::ALL.iter().any(|stage| stage.event() == event.name) {
            return event.arguments == Stage::ARGUMENTS;
        }
        match event.name.as_str() {
            events::CALL | events::MESSAGE => return true,
            events::CHANGE | events::FIRST_LOOK => return event.arguments.is_empty(),
            _ => {}
        }
        let Some((kind, flow)) = event.name.split_once('.') else { return false };
        let events = self.specs.iter().filter(|spec| spec.lowering == Lowering::Event && spec.kind == kind);
        events
            .filter(|spec| spec.flows.contains(&flow))
            .any(|spec| kinds(&spec.outputs, &Type::Text) == event.arguments)
    }
}

fn is_property(port: &PortSpec) -> bool {
    port.ty == <Property as FromSlots>::ty()
}

/// The slots of some ports. One that takes any type gets it as `open`.
fn kinds(ports: &[PortSpec], open: &Type) -> Vec<Kind> {
    ports.iter().flat_map(|port| port.ty.as_ref().unwrap_or(open).slots()).collect()
}
