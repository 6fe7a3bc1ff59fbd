//! The table of instructions.
//!
//! It gives [`Op`], the operands that the verifier, the disassembler and the compiler go by, the arithmetic that both
//! interpreters and constant folding share, and the dispatch to an [`Interpreter`]. Bools are ints that are 0 or 1.

use fearless_simd::prelude::*;
use fearless_simd::{Select as _, f64x8, i64x8, mask64x8, u64x8};

use super::Class::{Any, Collection, Float, Int, Items, Object, Ordered, Text, Texts};
use super::Operand::{self, *};
use super::word::Word;
use super::{Arithmetic, Comparison, Kernel, Operands, SideEffect, Slot, Visitor};
use crate::Obstacle;

macro_rules! instructions {
    (
        arithmetic { $(
            $(#[$doc:meta])* $name:ident($($input:ident: $ty:ty),+) -> $output:ty = $scalar:expr
            $(, vector $vector:expr)?;
        )+ }
        comparisons { $(
            $(#[$test_doc:meta])* $test:ident, $jump:ident, $repeat:ident($a:ident, $b:ident: $tested:ty)
            = $holds:expr, $sense:ident $mask:expr;
        )+ }
        others { $($(#[$other_doc:meta])* $other:ident($($operand:expr),*) => $method:ident;)+ }
        alone { $(
            $(#[$lone_doc:meta])* $lone:ident($($lone_operand:expr),*) => $lone_method:ident, $obstacle:ident;
        )+ }
    ) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[repr(u16)]
        pub enum Op {
            $($(#[$doc])* $name,)+
            $(
                $(#[$test_doc])* $test,
                /// Jumps forward if the test holds.
                $jump,
                /// Counts a loop round and jumps, either way, if the test holds.
                $repeat,
            )+
            $($(#[$other_doc])* $other,)+
            $($(#[$lone_doc])* $lone,)+
        }

        impl Op {
            pub const ALL: &[Op] = &[
                $(Self::$name,)+ $(Self::$test, Self::$jump, Self::$repeat,)+ $(Self::$other,)+ $(Self::$lone,)+
            ];

            pub fn operands(self) -> &'static [Operand] {
                match self {
                    $(Self::$name => &[Write(<$output>::CLASS), $(Read(<$ty>::CLASS)),+],)+
                    $(
                        Self::$test => &[Write(Int), Read(<$tested>::CLASS), Read(<$tested>::CLASS)],
                        Self::$jump | Self::$repeat => &[Read(<$tested>::CLASS), Read(<$tested>::CLASS), Target],
                    )+
                    $(Self::$other => &[$($operand),*],)+
                    $(Self::$lone => &[$($lone_operand),*],)+
                }
            }

            /// Why a lane must leave its block before this instruction, whatever its operands are.
            pub(crate) fn obstacle(self) -> Option<Obstacle> {
                match self {
                    $(Self::$lone => Some(Obstacle::$obstacle),)+
                    _ => None,
                }
            }

            /// The result of an instruction that depends on nothing but the registers it reads.
            pub fn evaluate(self, inputs: [Slot; 3]) -> Option<Slot> {
                self.evaluate_inline(inputs)
            }

            #[inline(always)]
            pub(crate) fn evaluate_inline(self, inputs: [Slot; 3]) -> Option<Slot> {
                match self {
                    $(Self::$name => Some($name::scalar(inputs)),)+
                    $(Self::$test => Some($test::scalar(inputs[0], inputs[1]).into()),)+
                    _ => None,
                }
            }

            /// For a comparison, the instruction that jumps on it and the one that loops on it.
            pub fn branches(self) -> Option<[Op; 2]> {
                match self {
                    $(Self::$test => Some([Self::$jump, Self::$repeat]),)+
                    _ => None,
                }
            }

            /// Whether it counts against the flow's budget when it jumps. Only these may jump backwards.
            pub fn is_loop(self) -> bool {
                matches!(self, Self::Loop $(| Self::$repeat)+)
            }
        }

        $(
            struct $name;

            impl Arithmetic for $name {
                const INPUTS: usize = [$(stringify!($input)),+].len();
                const VECTOR: bool = !concat!($(stringify!($vector))?).is_empty();

                #[inline(always)]
                fn scalar([$($input,)+ ..]: [Slot; 3]) -> Slot {
                    $(let $input = <$ty>::from_slot($input);)+
                    <$output>::to_slot($scalar)
                }

                instructions!(@vector ($($input: $ty),+) -> $output $(, $vector)?);
            }
        )+

        $(
            struct $test;

            impl Comparison for $test {
                const INVERTED: bool = instructions!(@is_inverted $sense);

                #[inline(always)]
                fn scalar(a: Slot, b: Slot) -> bool {
                    let ($a, $b) = (<$tested>::from_slot(a), <$tested>::from_slot(b));
                    $holds
                }

                #[inline(always)]
                fn vector<S: Simd>(a: u64x8<S>, b: u64x8<S>) -> mask64x8<S> {
                    let ($a, $b) = (<$tested>::from_slots(a), <$tested>::from_slots(b));
                    $mask
                }
            }
        )+

        /// What it takes to run bytecode: a method for each kind of instruction.
        pub(crate) trait Interpreter {
            type Step;

            fn arithmetic<A: Arithmetic>(&mut self, operands: &Operands) -> Self::Step;
            fn compare<C: Comparison>(&mut self, operands: &Operands) -> Self::Step;
            fn jump_if<C: Comparison>(&mut self, operands: &Operands) -> Self::Step;
            fn repeat_if<C: Comparison>(&mut self, operands: &Operands) -> Self::Step;
            fn side_effect<E: SideEffect>(&mut self, operands: &Operands) -> Self::Step;
            $(fn $method(&mut self, operands: &Operands) -> Self::Step;)+
        }

        /// What it takes to run the instructions that have an obstacle, too.
        pub(crate) trait Alone: Interpreter {
            $(fn $lone_method(&mut self, operands: &Operands) -> Self::Step;)+
        }

        /// A type for each instruction.
        pub(crate) mod kernels {
            $(pub(crate) struct $name;)+
            $(pub(crate) struct $test; pub(crate) struct $jump; pub(crate) struct $repeat;)+
            $(pub(crate) struct $other;)+
            $(pub(crate) struct $lone;)+
        }

        $(instructions!(@kernel $name, arithmetic::<$name>);)+
        $(
            instructions!(@kernel $test, compare::<$test>);
            instructions!(@kernel $jump, jump_if::<$test>);
            instructions!(@kernel $repeat, repeat_if::<$test>);
        )+
        $(instructions!(@kernel $other, $method);)+
        $(
            instructions!(@kernel $lone, side_effect::<Self>);

            impl SideEffect for kernels::$lone {
                #[inline(always)]
                fn run_alone<I: Alone>(interpreter: &mut I, operands: &Operands) -> I::Step {
                    interpreter.$lone_method(operands)
                }
            }
        )+

        /// Gives `visitor` the type of an instruction, so that what it does is compiled once for each.
        #[inline(always)]
        pub(crate) fn specialize<V: Visitor>(op: Op, visitor: V) -> V::Output {
            match op {
                $(Op::$name => visitor.visit::<kernels::$name>(),)+
                $(
                    Op::$test => visitor.visit::<kernels::$test>(),
                    Op::$jump => visitor.visit::<kernels::$jump>(),
                    Op::$repeat => visitor.visit::<kernels::$repeat>(),
                )+
                $(Op::$other => visitor.visit::<kernels::$other>(),)+
                $(Op::$lone => visitor.visit::<kernels::$lone>(),)+
            }
        }
    };
    (@is_inverted vector) => { false };
    (@is_inverted inverse) => { true };
    (@kernel $op:ident, $($method:tt)+) => {
        impl Kernel for kernels::$op {
            #[inline(always)]
            fn run<I: Interpreter>(interpreter: &mut I, operands: &Operands) -> I::Step {
                interpreter.$($method)+(operands)
            }
        }
    };
    (@vector ($($input:ident: $ty:ty),+) -> $output:ty, $vector:expr) => {
        #[inline(always)]
        fn vector<S: Simd>(_: S, [$($input,)+ ..]: [u64x8<S>; 3]) -> u64x8<S> {
            $(let $input = <$ty>::from_slots($input);)+
            <$output>::to_slots::<S>($vector)
        }
    };
    (@vector ($($input:ident: $ty:ty),+) -> $output:ty) => {
        fn vector<S: Simd>(simd: S, inputs: [u64x8<S>; 3]) -> u64x8<S> {
            u64x8::from_fn(simd, |lane| Self::scalar(inputs.map(|input| input[lane])))
        }
    };
}

macro_rules! mix {
    ($bits:expr, $multiply:expr) => {{
        let bits = $bits;
        let bits = $multiply(bits ^ (bits >> 30), 0xbf58_476d_1ce4_e5b9);
        let bits = $multiply(bits ^ (bits >> 27), 0x94d0_49bb_1331_11eb);
        bits ^ (bits >> 31)
    }};
}

const LEAST_FRACTION: f64 = 1.0 / (1_u64 << 53) as f64;

instructions! {
    arithmetic {
        Move(a: Slot) -> Slot = a, vector a;
        /// `a` where the condition is not 0, else `b`.
        Select(condition: i64, a: Slot, b: Slot) -> Slot = std::hint::select_unpredictable(condition != 0, a, b),
            vector condition.simd_eq(0).select(b, a);

        AddInt(a: i64, b: i64) -> i64 = a.wrapping_add(b), vector a + b;
        SubtractInt(a: i64, b: i64) -> i64 = a.wrapping_sub(b), vector a - b;
        MultiplyInt(a: i64, b: i64) -> i64 = a.wrapping_mul(b), vector a * b;
        MultiplyAddInt(a: i64, b: i64, c: i64) -> i64 = a.wrapping_mul(b).wrapping_add(c), vector a * b + c;
        /// Rounds down, and gives 0 for a divisor of 0.
        FloorDivideInt(a: i64, b: i64) -> i64 = floor_divide(a, b);
        /// Has the divisor's sign, and is 0 for a divisor of 0.
        ModuloInt(a: i64, b: i64) -> i64 = modulo(a, b);
        MinInt(a: i64, b: i64) -> i64 = a.min(b), vector b.simd_lt(a).select(b, a);
        MaxInt(a: i64, b: i64) -> i64 = a.max(b), vector b.simd_gt(a).select(b, a);
        AbsInt(a: i64) -> i64 = a.wrapping_abs(), vector a.abs();
        And(a: i64, b: i64) -> i64 = a & b, vector a & b;
        Or(a: i64, b: i64) -> i64 = a | b, vector a | b;
        /// Keeps the sign. Only the low six bits of `b` count.
        ShiftRight(a: i64, b: i64) -> i64 = a >> (b & 63), vector a >> (b & 63);

        AddFloat(a: f64, b: f64) -> f64 = a + b, vector a + b;
        SubtractFloat(a: f64, b: f64) -> f64 = a - b, vector a - b;
        MultiplyFloat(a: f64, b: f64) -> f64 = a * b, vector a * b;
        /// Rounds after each of the two, as they would apart.
        MultiplyAddFloat(a: f64, b: f64, c: f64) -> f64 = a * b + c, vector a * b + c;
        DivideFloat(a: f64, b: f64) -> f64 = a / b, vector a / b;
        FloorDivideFloat(a: f64, b: f64) -> f64 = libm::floor(a / b), vector (a / b).floor();
        ModuloFloat(a: f64, b: f64) -> f64 = float_modulo(a, b);
        /// Spelled out, because what `f64::min` makes of zeros differs between processors.
        MinFloat(a: f64, b: f64) -> f64 = if b < a { b } else { a }, vector b.simd_lt(a).select(b, a);
        MaxFloat(a: f64, b: f64) -> f64 = if b > a { b } else { a }, vector b.simd_gt(a).select(b, a);
        NegateFloat(a: f64) -> f64 = -a, vector -a;
        AbsFloat(a: f64) -> f64 = a.abs(), vector a.abs();
        Sqrt(a: f64) -> f64 = a.sqrt(), vector a.sqrt();
        /// Saturates, and gives 0 for NaN.
        Floor(a: f64) -> i64 = floor(a), vector a.floor().to_int_precise::<i64x8<_>>();
        IntToFloat(a: i64) -> f64 = a as f64, vector a.to_float::<f64x8<_>>();

        /// Scrambles a counter into 64 random bits, as SplitMix64 does.
        Mix(a: i64) -> i64 = mix!(a as u64, u64::wrapping_mul) as i64,
            vector mix!(a.bitcast::<u64x8<_>>(), |a: u64x8<_>, b: u64| a * b).bitcast();
        /// Random bits as a float from 0 up to but without 1.
        Fraction(a: i64) -> f64 = (a as u64 >> 11) as f64 * LEAST_FRACTION,
            vector (a.bitcast::<u64x8<_>>() >> 11).to_float::<f64x8<_>>() * LEAST_FRACTION;
        /// Random bits as an int below `b`. Both count as unsigned, and 0 stands for 2⁶⁴.
        Below(a: i64, b: i64) -> i64 = if b == 0 { a } else { ((u128::from(a as u64) * u128::from(b as u64)) >> 64) as i64 };
    }
    comparisons {
        /// Whether two ints, or two objects, are the same.
        Equal, JumpIfEqual, LoopIfEqual(a, b: Slot) = a == b, vector a.simd_eq(b);
        NotEqual, JumpIfNotEqual, LoopIfNotEqual(a, b: Slot) = a != b, inverse a.simd_eq(b);
        LessInt, JumpIfLessInt, LoopIfLessInt(a, b: i64) = a < b, vector a.simd_lt(b);
        AtMostInt, JumpIfAtMostInt, LoopIfAtMostInt(a, b: i64) = a <= b, vector a.simd_le(b);
        EqualFloat, JumpIfEqualFloat, LoopIfEqualFloat(a, b: f64) = a == b, vector a.simd_eq(b);
        NotEqualFloat, JumpIfNotEqualFloat, LoopIfNotEqualFloat(a, b: f64) = a != b, inverse a.simd_eq(b);
        LessFloat, JumpIfLessFloat, LoopIfLessFloat(a, b: f64) = a < b, vector a.simd_lt(b);
        AtMostFloat, JumpIfAtMostFloat, LoopIfAtMostFloat(a, b: f64) = a <= b, vector a.simd_le(b);
        /// Unlike `b <= a`, this holds where either is NaN.
        NotLessFloat, JumpIfNotLessFloat, LoopIfNotLessFloat(a, b: f64) = !a.lt(&b), inverse a.simd_lt(b);
        NotAtMostFloat, JumpIfNotAtMostFloat, LoopIfNotAtMostFloat(a, b: f64) = !a.le(&b), inverse a.simd_le(b);
    }
    others {
        /// Jumps forward.
        Jump(Target) => jump;
        /// Counts a loop round and jumps, either way.
        Loop(Target) => repeat;
        /// Ends the flow.
        End() => end;
        /// Reads an argument of the event. After a wait, all are 0.
        LoadArgument(Write(Any), Argument) => load_argument;
        /// The object that the instance is on.
        LoadSelf(Write(Object)) => load_self;
        /// The seconds on the clock that the instance follows.
        LoadClock(Write(Float)) => load_clock;
        LoadVariable(Write(Any), Variable) => load_variable;
        StoreVariable(Read(Any), Variable) => store_variable;
        /// Adds to an int variable: a counter in one dispatch.
        AddToVariable(Read(Int), Variable) => add_to_variable;
        LoadShared(Write(Any), Shared) => load_shared;
        LoadField(Write(Any), Field) => load_field;
        StoreField(Read(Any), Field) => store_field;
        /// Where there is no such object or instance, the `Of` loads give 0 and the stores do nothing, with a warning.
        LoadVariableOf(Write(Any), Read(Object), Graph, Variable) => load_variable_of;
        LoadFieldOf(Write(Any), Read(Object), Field) => load_field_of;
        /// Whether an object has a started instance of a graph, on either clock.
        IsRunning(Write(Int), Read(Object), Graph) => is_running;
        EqualText(Write(Int), Read(Text), Read(Text)) => equal_text;
        /// Calls the host. The list holds the registers of the inputs, then those of the outputs.
        Call(Import, List) => call;

        Length(Write(Int), Read(Collection)) => length;
        /// One slot of the item at an index. Where there is none it gives 0, with a warning.
        GetItem(Write(Any), Read(Collection), Read(Int), Part) => get_item;
        /// The index of a map's item with this key, or -1.
        FindKey(Write(Int), Read(Collection), Reads) => find_key;
        /// Compares by content, in order. NaN is equal to itself here.
        EqualList(Write(Int), Read(Collection), Read(Collection)) => equal_list;
        /// Copies a handle that is to be kept, and marks its list, so that nobody changes it in place any more.
        Share(Write(Collection), Read(Collection)) => share;
    }
    alone {
        StoreShared(Read(Any), Shared) => store_shared, SharedVariable;
        StoreVariableOf(Read(Any), Read(Object), Graph, Variable) => store_variable_of, OtherObject;
        StoreFieldOf(Read(Any), Read(Object), Field) => store_field_of, OtherObject;
        /// Joins pieces into a text. The list holds a [`Style`](super::Style) and a register for each.
        Format(Write(Text), Count, List) => format, Text;
        /// Joins texts, with a separator between them.
        Join(Write(Text), Read(Texts), Read(Text)) => join, Text;

        /// Gives a list that may be changed in place: this one, or a copy if it is shared. The instructions from here to
        /// `Sort` take only such lists.
        Own(Write(Collection), Read(Collection)) => own, Collection;
        /// Sets one slot of the item at an index, not of its key. Where there is none it warns.
        SetItem(Read(Any), Read(Collection), Read(Int), Part) => set_item, Collection;
        /// Adds an item with this first slot. Its others are 0.
        Append(Read(Any), Read(Items)) => append, Collection;
        /// Puts a number of blank items before an index, which may be the length. With any other it warns.
        Insert(Read(Items), Read(Int), Read(Int)) => insert, Collection;
        /// Takes out up to a number of items from an index on. It warns if that is above 0, and there is no such item.
        Remove(Read(Collection), Read(Int), Read(Int)) => remove, Collection;
        /// Adds the items of a second list from one index up to another, as far as it has them.
        Extend(Read(Items), Read(Items), Read(Int), Read(Int)) => extend, Collection;
        /// Like `FindKey`, but a missing key is added, with a blank value.
        AddKey(Write(Int), Read(Collection), Reads) => add_key, Collection;
        /// Sorts stably by a list of as many keys, downwards unless the last operand is 0.
        Sort(Read(Items), Read(Ordered), Read(Int)) => sort, Collection;

        /// Begins a function, and names the registers in which its caller puts the arguments.
        Enter(Writes) => enter, Function;
        /// Counts a round, and calls a function of the same graph. The frame's live registers are kept for it.
        CallFunction(Function, Frame) => call_function, Function;
        /// Calls the function of whichever behavior on an object has it, as a flow of that behavior. The first result
        /// is 1 if it came to its end, and else all are 0.
        CallOn(Read(Object), Event, Frame) => call_on, Behaviors;
        Return(Reads) => give_back, Function;

        /// Suspends the flow for a number of seconds.
        Wait(Read(Float), Frame) => wait, Wait;
        /// Suspends the flow until the host gives a signal, unless that is 0.
        WaitFor(Read(Int), Frame) => wait_for, Wait;
        /// Suspends the flow until its instance gets a message, whose arguments are the results.
        Listen(Event, Frame) => listen, Wait;
        /// Starts copies of the flow from here, one after another, whose result is their number. When all have ended,
        /// the flow itself goes on with -1.
        Split(Sides, Frame) => split, Flows;
        /// Like `Split`, but when the first has ended the others do too, and the flow goes on with -1 less its number.
        Race(Sides, Frame) => race, Flows;
        /// Starts a copy of the flow with a name, whose result is 0. When that waits or ends, the flow goes on with -1.
        Fork(Read(Text), Frame) => fork, Flows;
        /// Ends the instance's waiting flows of a name, or with the empty one all.
        Cancel(Read(Text)) => cancel, Flows;

        /// Posts an event with its arguments, for the host to have delivered.
        SendTo(Read(Object), Event, Reads) => send_to, Message;
        SendToTag(Read(Text), Event, Reads) => send_to_tag, Message;
        SendToAll(Event, Reads) => send_to_all, Message;
    }
}

impl Op {
    /// Whether it reads a variable or a field through an object.
    pub(crate) fn reads_another(self) -> bool {
        matches!(self, Op::LoadVariableOf | Op::LoadFieldOf)
    }

    /// For a comparison, the one that holds exactly when it does not, and whether that takes the operands swapped.
    pub fn opposite(self) -> Option<(Op, bool)> {
        const PAIRS: [(Op, Op, bool); 5] = [
            (Op::Equal, Op::NotEqual, false),
            (Op::LessInt, Op::AtMostInt, true),
            (Op::EqualFloat, Op::NotEqualFloat, false),
            (Op::LessFloat, Op::NotLessFloat, false),
            (Op::AtMostFloat, Op::NotAtMostFloat, false),
        ];
        let &(a, b, swapped) = PAIRS.iter().find(|pair| pair.0 == self || pair.1 == self)?;
        Some((if a == self { b } else { a }, swapped))
    }
}

#[inline(always)]
fn floor_divide(a: i64, b: i64) -> i64 {
    if b == 0 {
        return 0;
    }
    let rounded_up = a.wrapping_rem(b) != 0 && (a < 0) != (b < 0);
    a.wrapping_div(b) - i64::from(rounded_up)
}

#[inline(always)]
fn modulo(a: i64, b: i64) -> i64 {
    // Most are small and positive, which takes a shorter division.
    if let Some(rest) = ((a | b) as u64 >> 32 == 0).then(|| (a as u32).checked_rem(b as u32)).flatten() {
        return rest.into();
    }
    std::hint::cold_path();
    let rest = a.checked_rem(b).unwrap_or(0);
    if rest != 0 && (rest < 0) != (b < 0) { rest + b } else { rest }
}

fn float_modulo(a: f64, b: f64) -> f64 {
    // Most have gone around once at most, and then the difference is exact.
    if a > 0.0 && a - b < b {
        return if a < b { a } else { a - b };
    }
    let rest = libm::fmod(a, b);
    if rest != 0.0 && (rest < 0.0) != (b < 0.0) { rest + b } else { rest.copysign(b) }
}

#[inline(always)]
fn floor(a: f64) -> i64 {
    let truncated = a as i64;
    truncated.saturating_sub(i64::from(truncated as f64 > a))
}

#[cfg(test)]
mod tests;
