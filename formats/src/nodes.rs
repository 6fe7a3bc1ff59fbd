//! What the palette, the manual and the compiler know about a type of node.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::types::Type;
use crate::value::Value;

#[derive(Clone, Debug)]
pub struct NodeSpec {
    /// What a graph file has as the node's `type`.
    pub kind: &'static str,
    pub doc: &'static str,
    pub category: &'static str,
    /// Other words that people look for it by.
    pub search: &'static [&'static str],
    pub settings: Vec<SettingSpec>,
    /// The ports that every node of this type has. Settings can add more.
    pub inputs: Vec<PortSpec>,
    pub outputs: Vec<PortSpec>,
    /// The flow outputs. A node that has any has a flow input too, events aside.
    pub flows: &'static [&'static str],
    /// The flow inputs, where they are not as `flows` implies. The first is `in`.
    pub entries: &'static [&'static str],
    pub lowering: Lowering,
    /// Whether an engine node looks at which behavior runs it, as a timer does.
    pub knows_caller: bool,
    pub mark: Option<Mark>,
    /// For an engine node that takes several types. The first that the inputs without a type fit is used.
    pub signatures: Vec<Signature>,
}

/// What an engine node does, as far as the compiler warns of its misuse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// Its first input is the scene, and its second the id of the entrance.
    LoadsScene,
}

/// One set of types that a node's ports can have, in their order.
#[derive(Clone, Debug)]
pub struct Signature {
    /// The host function to call.
    pub function: String,
    pub inputs: Vec<Type>,
    pub defaults: Vec<Option<Value>>,
    pub outputs: Vec<Type>,
}

#[derive(Clone, Debug)]
pub struct PortSpec {
    pub name: &'static str,
    /// None where the type follows from the node's wires or settings.
    pub ty: Option<Type>,
    /// The value of an input that is given none, if not its type's default.
    pub default: Option<Value>,
}

/// A value that is fixed when the graph is compiled, and so has no wire.
#[derive(Clone, Debug)]
pub struct SettingSpec {
    pub name: &'static str,
    pub kind: SettingKind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum SettingKind {
    Value(Type),
    /// `count` for the graph's own variable, `game.score` for a shared one, `counter.count` for another behavior's.
    Variable,
    /// A list of the ports of [`Property`](crate::schema::Property).
    Properties,
    /// The port of one property that can be animated. It gives its type to the node's inputs that have none, and the
    /// node calls the host function that [`Property::function`](crate::schema::Property::function) names.
    AnimatedProperty,
    /// `heal` for the graph's own function, `maths.ease` for a library's, `health.damage` for another behavior's.
    Function,
    OwnFunction,
    /// A list of ints or texts, each of which names a flow output.
    Cases,
    Machine(MachineSetting),
    Data(DataSetting),
}

/// A setting that names something of a project's types and data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DataSetting {
    /// The spelling of any type.
    Type,
    Record,
    Enum,
    Table,
    Message,
    /// A list of fields of the record that the node's `record` names.
    Fields,
}

/// A setting that names a state machine, or a part of the one that the node's `machine` names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MachineSetting {
    /// `mood` for the graph's own machine, or else a global one.
    Nearby,
    /// Those, or `sentry.mood` for that of a behavior on an object.
    Anywhere,
    State,
    Trigger,
    Transition,
}

/// How a node becomes bytecode. These are all the compiler knows about the engine's nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lowering {
    /// Part of the graph language itself: arithmetic, variables, control flow.
    Language,
    /// Each flow output starts a flow on the event `type.output`. The value of the node's one setting, if it has one,
    /// is the event's topic, and the node's outputs are its arguments.
    Event,
    /// Calls the host function that is named like the node, with the inputs, for the outputs.
    Call,
    /// Like `Call`, and the function gives a signal after the outputs. The flow waits for that, unless it is 0.
    WaitingCall,
}

impl NodeSpec {
    /// What the editor calls it: `Load scene` for `load_scene`.
    pub fn title(&self) -> String {
        let mut title = self.kind.replace('_', " ");
        if let Some(first) = title.get_mut(..1) {
            first.make_ascii_uppercase();
        }
        title
    }
}

/// The types of node that a project can use, by name.
#[derive(Clone, Debug, Default)]
pub struct Library(IndexMap<&'static str, NodeSpec, FxBuildHasher>);

impl Library {
    pub fn get(&self, kind: &str) -> Option<&NodeSpec> {
        self.0.get(kind)
    }

    pub fn iter(&self) -> impl Iterator<Item = &NodeSpec> {
        self.0.values()
    }
}

impl FromIterator<NodeSpec> for Library {
    fn from_iter<I: IntoIterator<Item = NodeSpec>>(specs: I) -> Self {
        Self(specs.into_iter().map(|spec| (spec.kind, spec)).collect())
    }
}
