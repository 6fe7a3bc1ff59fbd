//! The nodes of the graph language itself: what each is called, which ports it has, and which construct it is.

mod collections;
mod control;
mod flow;
mod machines;
mod operators;
mod records;
mod text;
mod variables;
mod wiring;

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use spindle_formats::nodes::{Lowering, NodeSpec, PortSpec, SettingKind, SettingSpec};
use spindle_formats::{Type, Value};

pub(super) use collections::{Change, CollectionWord, Read, Visit};
pub(super) use control::{Audience, ControlWord, Latch, Random};
pub(super) use machines::MachineWord;
pub(super) use operators::{Operands, Overload};
pub(super) use records::DataWord;

/// The words of each topic, in the order of the palette.
#[rustfmt::skip]
static TOPICS: &[&[Word]] = &[
    flow::WORDS,
    variables::WORDS,
    control::WORDS,
    machines::WORDS,
    operators::WORDS,
    text::WORDS,
    wiring::WORDS,
    collections::WORDS,
    records::WORDS,
];

#[derive(Clone, Copy, Debug)]
pub(super) enum Construct {
    /// The first overload that the inputs fit is used.
    Operator(&'static [Overload]),
    Equal,
    NotEqual,
    Select,
    MakeVec2,
    SplitVec2,
    Format,
    Expression,
    Reroute,
    RerouteFlow,
    SelfObject,
    GetVariable,
    SetVariable,
    Properties,
    Branch,
    Sequence,
    While,
    ForRange,
    Wait,
    Control(ControlWord),
    Machine(MachineWord),
    Collection(CollectionWord),
    Data(DataWord),
}

/// A port's name, and its type unless that is inferred.
type Ports = &'static [(&'static str, Option<Type>)];

struct Word {
    kind: &'static str,
    construct: Construct,
    category: &'static str,
    search: &'static [&'static str],
    doc: &'static str,
    settings: &'static [(&'static str, SettingKind)],
    inputs: Ports,
    outputs: Ports,
    /// The numbers that inputs have unless they are given something.
    defaults: &'static [(&'static str, f64)],
    flows: &'static [&'static str],
    entries: &'static [&'static str],
}

/// Begins a node with the ports of most operators.
const fn word(category: &'static str, kind: &'static str, construct: Construct, doc: &'static str) -> Word {
    let (inputs, outputs): (Ports, Ports) = (&[("a", None), ("b", None)], &[("result", None)]);
    Word {
        kind,
        construct,
        category,
        search: &[],
        doc,
        settings: &[],
        inputs,
        outputs,
        defaults: &[],
        flows: &[],
        entries: &[],
    }
}

impl Word {
    const fn search(self, search: &'static [&'static str]) -> Self {
        Self { search, ..self }
    }

    const fn ports(self, inputs: Ports, outputs: Ports) -> Self {
        Self { inputs, outputs, ..self }
    }

    const fn unary(self) -> Self {
        Self { inputs: &[("a", None)], ..self }
    }

    const fn flows(self, flows: &'static [&'static str]) -> Self {
        Self { flows, ..self }
    }

    const fn entries(self, entries: &'static [&'static str]) -> Self {
        Self { entries, ..self }
    }

    const fn defaults(self, defaults: &'static [(&'static str, f64)]) -> Self {
        Self { defaults, ..self }
    }

    const fn settings(self, settings: &'static [(&'static str, SettingKind)]) -> Self {
        Self { settings, ..self }
    }
}

fn words() -> impl Iterator<Item = &'static Word> {
    TOPICS.iter().copied().flatten()
}

/// The nodes of the graph language itself, which need no engine.
pub fn language_nodes() -> Vec<NodeSpec> {
    let ports = |ports: Ports, defaults: &[(&str, f64)]| {
        let default = |name| defaults.iter().find(|it| it.0 == name).map(|it| Value::number(it.1));
        ports.iter().map(|(name, ty)| PortSpec { name, ty: ty.clone(), default: default(*name) }).collect()
    };
    let spec = |word: &Word| NodeSpec {
        kind: word.kind,
        doc: word.doc,
        category: word.category,
        search: word.search,
        settings: word.settings.iter().cloned().map(|(name, kind)| SettingSpec { name, kind }).collect(),
        inputs: ports(word.inputs, word.defaults),
        outputs: ports(word.outputs, &[]),
        flows: word.flows,
        entries: word.entries,
        knows_caller: false,
        mark: None,
        signatures: Vec::new(),
        lowering: match word.construct {
            Construct::Machine(MachineWord::OnState) => Lowering::Event,
            Construct::Control(control) if control.is_event() => Lowering::Event,
            _ => Lowering::Language,
        },
    };
    words().map(spec).collect()
}

pub(super) fn construct(kind: &str) -> Option<Construct> {
    static BY_KIND: LazyLock<FxHashMap<&str, Construct>> =
        LazyLock::new(|| words().map(|word| (word.kind, word.construct)).collect());
    BY_KIND.get(kind).copied()
}
