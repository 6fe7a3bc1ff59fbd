//! The nodes of arithmetic and logic, with the types that each takes.

use spindle_formats::Type::{self, Bool, Float, Int, Vec2};
use spindle_vm::Op;

use super::{Construct, Word, word};

#[derive(Debug)]
pub(in crate::graphs) struct Overload {
    pub inputs: &'static [Type],
    pub output: Type,
    /// Applied to each half of a vec2. A float beside a vec2 counts for both halves.
    pub op: Op,
    pub operands: Operands,
}

/// What the instruction is given.
#[derive(Clone, Copy, Debug)]
pub(in crate::graphs) enum Operands {
    AsWired,
    Swapped,
    /// The int 0, then the input.
    AfterZero,
}

const fn on(inputs: &'static [Type], output: Type, op: Op) -> Overload {
    Overload { inputs, output, op, operands: Operands::AsWired }
}

impl Overload {
    const fn with(mut self, operands: Operands) -> Self {
        self.operands = operands;
        self
    }
}

/// The overloads of an operation on two ints, two floats or two vec2s, and then any others.
macro_rules! numbers {
    ($int:ident, $float:ident $(, $more:expr)*) => {
        Construct::Operator(const { &[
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
            const {
                &[
                    on(&[Int, Int], Bool, Op::$int).with(Operands::$operands),
                    on(&[Float, Float], Bool, Op::$float).with(Operands::$operands),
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
    on(&[Int], Int, Op::SubtractInt).with(Operands::AfterZero),
    on(&[Float], Float, Op::NegateFloat),
    on(&[Vec2], Vec2, Op::NegateFloat),
];
const ABS: &[Overload] =
    &[on(&[Int], Int, Op::AbsInt), on(&[Float], Float, Op::AbsFloat), on(&[Vec2], Vec2, Op::AbsFloat)];
const SQRT: &[Overload] = &[on(&[Float], Float, Op::Sqrt)];
const FLOOR: &[Overload] = &[on(&[Int], Int, Op::Move), on(&[Float], Int, Op::Floor)];
const AND: &[Overload] = &[on(&[Bool, Bool], Bool, Op::And)];
const OR: &[Overload] = &[on(&[Bool, Bool], Bool, Op::Or)];
const NOT: &[Overload] = &[on(&[Bool], Bool, Op::Equal).with(Operands::AfterZero)];

#[rustfmt::skip]
pub(super) static WORDS: &[Word] = &[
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
    word("Vectors", "make_vec2", Construct::MakeVec2, "A vec2 from its `x` and `y`.")
        .ports(&[("x", Some(Float)), ("y", Some(Float))], &[("result", Some(Vec2))]).search(&["vector", "point"]),
    word("Vectors", "split_vec2", Construct::SplitVec2, "The `x` and `y` of a vec2.")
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
];
