//! The values that are written on a node: its settings, and its inputs that have no wire.

use spindle_formats::documents::Node;
use spindle_formats::nodes::{DataSetting, NodeSpec, SettingKind};
use spindle_formats::{Type, Value};
use spindle_graph_compiler::NodePorts;
use spindle_project::edits::nodes::Slot;
use spindle_project::edits::reroutes::is_reroute;

use crate::fields::Field;

#[derive(Clone)]
pub(crate) struct Written {
    pub slot: Slot,
    pub field: Field,
    /// What the file says, or else the default.
    pub value: Value,
    pub is_stored: bool,
}

impl Written {
    /// Whether it is text whose names are the node's inputs, and so needs room to be read.
    pub(crate) fn is_formula(&self) -> bool {
        matches!(&self.slot, Slot::Setting(name) if name == "expression" || name == "template")
    }
}

pub(crate) fn written_on(node: &Node, spec: &NodeSpec, ports: &NodePorts) -> Vec<Written> {
    let settings = spec.settings.iter().map(|setting| {
        let (field, default) = match setting.kind {
            SettingKind::Value(ref ty) => (Field::Typed(ty.clone()), ty.default_written()),
            SettingKind::Function => (Field::Function, "".into()),
            SettingKind::OwnFunction => (Field::OwnFunction, "".into()),
            SettingKind::Cases => (Field::Cases, Value::List(Vec::new())),
            SettingKind::Variable => (Field::Variable, "".into()),
            SettingKind::AnimatedProperty => (Field::AnimatedProperty, "".into()),
            SettingKind::Machine(setting) => (Field::Machine(setting), "".into()),
            SettingKind::Data(setting @ DataSetting::Fields) => (Field::Data(setting), Value::List(Vec::new())),
            SettingKind::Data(setting) => (Field::Data(setting), "".into()),
            SettingKind::Properties => (Field::Properties, Value::List(Vec::new())),
        };
        (Slot::Setting(setting.name.to_owned()), field, default)
    });
    // A graph is in no scene, so there is no object that it could name.
    let inputs = ports.inputs.iter().filter(|_| !is_reroute(node));
    let open = inputs.filter(|port| !node.from.contains_key(&port.name) && port.ty != Some(Type::Object));
    let inputs = open.map(|port| {
        let field = port.ty.clone().filter(|_| !port.generic).map_or(Field::Literal, Field::Typed);
        let default = port.default.clone().unwrap_or_else(|| port.ty.as_ref().unwrap_or(&Type::Int).default_written());
        (Slot::Input(port.name.clone()), field, default)
    });
    let written = settings.chain(inputs).map(|(slot, field, default)| {
        let stored = slot.value(node);
        Written { value: stored.cloned().unwrap_or(default), is_stored: stored.is_some(), slot, field }
    });
    written.collect()
}
