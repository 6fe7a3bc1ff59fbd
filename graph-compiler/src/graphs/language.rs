//! The nodes of the graph language itself: what each is called, which ports it has, and which construct it is.

use spindle_formats::Type::{self, Bool, Float, Int, Object, Text, Vec2};
use spindle_formats::Value;
use spindle_formats::nodes::{Lowering, MachineSetting, NodeSpec, PortSpec, SettingKind, SettingSpec};
use spindle_vm::Op;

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
    SelfObject,
    GetVariable,
    SetVariable,
    Properties,
    Branch,
    Sequence,
    While,
    ForRange,
    Wait,
    Machine(MachineWord),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum MachineWord {
    OnState,
    Guard,
    Trigger,
    SetState,
    InState,
    GetState,
}

impl MachineWord {
    /// Whether its machine can be that of a behavior on another object.
    pub(super) fn reaches_objects(self) -> bool {
        !matches!(self, Self::OnState | Self::Guard)
    }
}

#[derive(Debug)]
pub(super) struct Overload {
    pub inputs: &'static [Type],
    pub output: Type,
    /// Applied to each half of a vec2. A float beside a vec2 counts for both halves.
    pub op: Op,
    pub operands: Operands,
}

/// What the instruction is given.
#[derive(Clone, Copy, Debug)]
pub(super) enum Operands {
    AsWired,
    Swapped,
    /// The int 0, then the input.
    AfterZero,
}

const fn on(inputs: &'static [Type], output: Type, op: Op) -> Overload {
    Overload { inputs, output, op, operands: Operands::AsWired }
}

/// The overloads of an operation on two ints, two floats or two vec2s, and then any others.
macro_rules! numbers {
    ($int:ident, $float:ident $(, $more:expr)*) => {
        Construct::Operator(&const {[
            on(&[Int, Int], Int, Op::$int),
            on(&[Float, Float], Float, Op::$float),
            $(on(&$more, Vec2, Op::$float),)*
            on(&[Vec2, Vec2], Vec2, Op::$float),
        ]})
    };
}

macro_rules! order {
    ($int:ident, $float:ident, $operands:ident) => {
        Construct::Operator(
            &const {
                [
                    Overload { operands: Operands::$operands, ..on(&[Int, Int], Bool, Op::$int) },
                    Overload { operands: Operands::$operands, ..on(&[Float, Float], Bool, Op::$float) },
                ]
            },
        )
    };
}

const DIVIDE: &[Overload] = &[
    on(&[Float, Float], Float, Op::DivideFloat),
    on(&[Vec2, Float], Vec2, Op::DivideFloat),
    on(&[Vec2, Vec2], Vec2, Op::DivideFloat),
];
const NEGATE: &[Overload] = &[
    Overload { operands: Operands::AfterZero, ..on(&[Int], Int, Op::SubtractInt) },
    on(&[Float], Float, Op::NegateFloat),
    on(&[Vec2], Vec2, Op::NegateFloat),
];
const ABS: &[Overload] =
    &[on(&[Int], Int, Op::AbsInt), on(&[Float], Float, Op::AbsFloat), on(&[Vec2], Vec2, Op::AbsFloat)];
const SQRT: &[Overload] = &[on(&[Float], Float, Op::Sqrt)];
const FLOOR: &[Overload] = &[on(&[Int], Int, Op::Move), on(&[Float], Int, Op::Floor)];
const AND: &[Overload] = &[on(&[Bool, Bool], Bool, Op::And)];
const OR: &[Overload] = &[on(&[Bool, Bool], Bool, Op::Or)];
const NOT: &[Overload] = &[Overload { operands: Operands::AfterZero, ..on(&[Bool], Bool, Op::Equal) }];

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
    flows: &'static [&'static str],
}

/// Begins a node with the ports of most operators.
const fn word(category: &'static str, kind: &'static str, construct: Construct, doc: &'static str) -> Word {
    let (inputs, outputs): (Ports, Ports) = (&[("a", None), ("b", None)], &[("result", None)]);
    Word { kind, construct, category, search: &[], doc, settings: &[], inputs, outputs, flows: &[] }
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

    const fn settings(self, settings: &'static [(&'static str, SettingKind)]) -> Self {
        Self { settings, ..self }
    }
}

const MACHINE: (&str, SettingKind) = ("machine", SettingKind::Machine(MachineSetting::Anywhere));
const NEARBY: (&str, SettingKind) = ("machine", SettingKind::Machine(MachineSetting::Nearby));
const STATE: (&str, SettingKind) = ("state", SettingKind::Machine(MachineSetting::State));
const TRIGGER: (&str, SettingKind) = ("name", SettingKind::Machine(MachineSetting::Trigger));
const TRANSITION: (&str, SettingKind) = ("transition", SettingKind::Machine(MachineSetting::Transition));

#[rustfmt::skip]
static WORDS: &[Word] = &[
    word("Flow", "branch", Construct::Branch, "Goes on at `true` if the condition holds, and else at `false`.")
        .ports(&[("condition", Some(Bool))], &[]).flows(&["true", "false"]).search(&["if", "else", "condition"]),
    word("Flow", "sequence", Construct::Sequence, "Runs its outputs one after another, each to its end.")
        .ports(&[], &[]).flows(&["0", "1"]).search(&["then", "steps"]),
    word("Flow", "while", Construct::While, "Runs `body` for as long as the condition holds, and then `done`.")
        .ports(&[("condition", Some(Bool))], &[]).flows(&["body", "done"]).search(&["loop", "repeat"]),
    word("Flow", "for_range", Construct::ForRange,
        "Runs `body` for each index from `start` up to but without `end`, and then `done`. Both are read once.")
        .ports(&[("start", Some(Int)), ("end", Some(Int))], &[("index", Some(Int))])
        .flows(&["body", "done"]).search(&["loop", "repeat", "count"]),
    word("Flow", "wait", Construct::Wait, "Holds this flow for some seconds, and at least until the next tick.")
        .ports(&[("seconds", Some(Float))], &[]).flows(&["out"]).search(&["delay", "sleep"]),

    word("Variables", "get_variable", Construct::GetVariable,
        "Reads a variable: this graph's, a shared one, or that of a behavior on an object.")
        .settings(&[("variable", SettingKind::Variable)]).ports(&[], &[("value", None)]).search(&["read"]),
    word("Variables", "set_variable", Construct::SetVariable,
        "Changes a variable: this graph's, a shared one, or that of a behavior on an object.")
        .settings(&[("variable", SettingKind::Variable)]).ports(&[("value", None)], &[])
        .flows(&["out"]).search(&["write", "assign", "store"]),

    word("Machines", "on_state", Construct::Machine(MachineWord::OnState),
        "Runs when a machine enters the state, in every tick that it is in it, and when it leaves it.")
        .settings(&[NEARBY, STATE]).ports(&[], &[("delta", Some(Float))]).flows(&["enter", "tick", "exit"])
        .search(&["state machine", "fsm", "enter", "exit"]),
    word("Machines", "guard", Construct::Machine(MachineWord::Guard),
        "Lets a machine take the transition only while the condition holds. Of several guards, one is enough.")
        .settings(&[NEARBY, TRANSITION]).ports(&[("condition", Some(Bool))], &[])
        .search(&["state machine", "fsm", "transition", "when"]),
    word("Machines", "trigger", Construct::Machine(MachineWord::Trigger),
        "Opens the transitions that are `on` this name, for the machine's next decision.")
        .settings(&[MACHINE, TRIGGER]).ports(&[], &[]).flows(&["out"])
        .search(&["state machine", "fsm", "transition", "fire", "send"]),
    word("Machines", "set_state", Construct::Machine(MachineWord::SetState),
        "Has a machine go to the state at its next decision, whatever its transitions say, unless it is there.")
        .settings(&[MACHINE, STATE]).ports(&[], &[]).flows(&["out"]).search(&["state machine", "fsm", "go to", "change"]),
    word("Machines", "in_state", Construct::Machine(MachineWord::InState), "Whether a machine is in the state.")
        .settings(&[MACHINE, STATE]).ports(&[], &[("result", Some(Bool))]).search(&["state machine", "fsm", "is"]),
    word("Machines", "get_state", Construct::Machine(MachineWord::GetState),
        "The name of a machine's state, and for how many seconds it has been in it.")
        .settings(&[MACHINE]).ports(&[], &[("state", Some(Text)), ("seconds", Some(Float))])
        .search(&["state machine", "fsm", "current", "time"]),

    word("Objects", "self", Construct::SelfObject, "The object that this behavior is on.")
        .ports(&[], &[("object", Some(Object))]).search(&["me", "this", "owner"]),
    word("Objects", "properties", Construct::Properties,
        "Changes the properties listed in `set`, and then reads those listed in `get`.")
        .settings(&[("get", SettingKind::Properties), ("set", SettingKind::Properties)])
        .ports(&[("object", Some(Object))], &[])
        .search(&["position", "rotation", "scale", "enabled", "name", "color", "text", "move", "get", "set"]),

    word("Math", "add", numbers!(AddInt, AddFloat), "`a` plus `b`.").search(&["+", "plus", "sum"]),
    word("Math", "subtract", numbers!(SubtractInt, SubtractFloat), "`a` minus `b`.").search(&["-", "minus"]),
    word("Math", "multiply", numbers!(MultiplyInt, MultiplyFloat, [Vec2, Float], [Float, Vec2]), "`a` times `b`.")
        .search(&["*", "times", "scale"]),
    word("Math", "divide", Construct::Operator(DIVIDE), "`a` divided by `b`. Two ints give a float.").search(&["/"]),
    word("Math", "floor_divide", numbers!(FloorDivideInt, FloorDivideFloat, [Vec2, Float]),
        "`a` divided by `b`, rounded down. On ints, a divisor of 0 gives 0.").search(&["//", "quotient"]),
    word("Math", "modulo", numbers!(ModuloInt, ModuloFloat, [Vec2, Float]),
        "What is left of `a` after `floor_divide`. It has the sign of `b`.").search(&["%", "remainder", "wrap"]),
    word("Math", "min", numbers!(MinInt, MinFloat), "The smaller of `a` and `b`.").search(&["least", "smallest"]),
    word("Math", "max", numbers!(MaxInt, MaxFloat), "The larger of `a` and `b`.").search(&["greatest", "largest"]),
    word("Math", "negate", Construct::Operator(NEGATE), "`a` with the other sign.").unary().search(&["-", "minus"]),
    word("Math", "abs", Construct::Operator(ABS), "`a` without its sign.").unary().search(&["absolute"]),
    word("Math", "sqrt", Construct::Operator(SQRT), "The square root of `a`.").unary().search(&["root"]),
    word("Math", "floor", Construct::Operator(FLOOR), "`a` rounded down, as an int.").unary().search(&["round", "int"]),
    word("Math", "make_vec2", Construct::MakeVec2, "A vec2 from its `x` and `y`.")
        .ports(&[("x", Some(Float)), ("y", Some(Float))], &[("result", Some(Vec2))]).search(&["vector", "point"]),
    word("Math", "split_vec2", Construct::SplitVec2, "The `x` and `y` of a vec2.")
        .ports(&[("a", Some(Vec2))], &[("x", Some(Float)), ("y", Some(Float))]).search(&["vector", "break"]),

    word("Logic", "less", order!(LessInt, LessFloat, AsWired), "Whether `a` is below `b`.").search(&["<"]),
    word("Logic", "less_equal", order!(AtMostInt, AtMostFloat, AsWired), "Whether `a` is at most `b`.").search(&["<="]),
    word("Logic", "greater", order!(LessInt, LessFloat, Swapped), "Whether `a` is above `b`.").search(&[">"]),
    word("Logic", "greater_equal", order!(AtMostInt, AtMostFloat, Swapped), "Whether `a` is at least `b`.").search(&[">="]),
    word("Logic", "equal", Construct::Equal, "Whether `a` and `b` are the same.").search(&["==", "same"]),
    word("Logic", "not_equal", Construct::NotEqual, "Whether `a` and `b` differ.").search(&["!=", "different"]),
    word("Logic", "and", Construct::Operator(AND), "Whether both `a` and `b` hold.").search(&["&&", "both"]),
    word("Logic", "or", Construct::Operator(OR), "Whether `a` or `b` holds, or both.").search(&["||", "either"]),
    word("Logic", "not", Construct::Operator(NOT), "Whether `a` does not hold.").unary().search(&["!", "invert"]),
    word("Logic", "select", Construct::Select, "`a` if the condition holds, and else `b`.")
        .ports(&[("condition", Some(Bool)), ("a", None), ("b", None)], &[("result", None)]).search(&["if", "choose"]),

    word("Text", "format", Construct::Format,
        "Fills in a template, as in `{a} of {b}`. Each name becomes an input. `{{` and `}}` give braces.")
        .settings(&[("template", SettingKind::Value(Text))]).ports(&[], &[("result", Some(Text))])
        .search(&["string", "join", "concatenate"]),
];

/// The nodes of the graph language itself, which need no engine.
pub fn language_nodes() -> Vec<NodeSpec> {
    let ports = |ports: Ports| ports.iter().map(|&(name, ty)| PortSpec { name, ty, default: None::<Value> }).collect();
    let spec = |word: &Word| NodeSpec {
        kind: word.kind,
        doc: word.doc,
        category: word.category,
        search: word.search,
        settings: word.settings.iter().map(|&(name, kind)| SettingSpec { name, kind }).collect(),
        inputs: ports(word.inputs),
        outputs: ports(word.outputs),
        flows: word.flows,
        lowering: match word.construct {
            Construct::Machine(MachineWord::OnState) => Lowering::Event,
            _ => Lowering::Language,
        },
    };
    WORDS.iter().map(spec).collect()
}

pub(super) fn construct(kind: &str) -> Option<Construct> {
    WORDS.iter().find(|word| word.kind == kind).map(|word| word.construct)
}
