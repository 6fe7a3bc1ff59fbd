//! The nodes that a game adds in Rust.

use spindle_formats::{Constant, Datum, Type};
use spindle_runtime::{OwnNode, Registry};

/// What the name of each must begin with. None of Spindle's does, so no later version can clash with a game's.
const PREFIX: &str = "my_";

/// Spindle's nodes, and those that a game has added.
#[derive(Clone, Debug, Default)]
pub struct Nodes(pub(crate) Registry);

impl Nodes {
    /// Adds a node without flow ports, which has these `inputs` and gives what `function` returns as its `result`.
    ///
    /// The result must follow from the inputs alone, or runs cannot be replayed or rewound. The function may be called
    /// more or less often than the graph suggests.
    ///
    /// # Panics
    ///
    /// If `name` does not begin with `my_` or is taken, if two inputs have one name, or if a name has anything but small
    /// letters, digits and `_`.
    #[must_use]
    pub fn with<Inputs, const COUNT: usize>(
        mut self,
        name: &'static str,
        doc: &'static str,
        inputs: [&'static str; COUNT],
        function: impl Function<Inputs, COUNT>,
    ) -> Self {
        let is_name = |it: &str| {
            it.starts_with(char::is_alphabetic) && it.bytes().all(|it| matches!(it, b'a'..=b'z' | b'0'..=b'9' | b'_'))
        };
        assert!(name.starts_with(PREFIX) && is_name(name), "`{name}` is no name like `{PREFIX}node`");
        assert!(self.0.specs().all(|it| it.kind != name), "there is a node `{name}` already");
        for (index, input) in inputs.iter().enumerate() {
            assert!(is_name(input) && !inputs[..index].contains(input), "`{name}` cannot have the input `{input}`");
        }
        self.0.add(function.into_node(name, doc, inputs));
        self
    }
}

/// A type that a port can have: `bool`, `i64`, `f64`, `[f64; 2]` for a vec2, or `String`.
pub trait Value: sealed::Value {}

/// A function from one to six [`Value`]s to one.
pub trait Function<Inputs, const COUNT: usize>: sealed::Function<Inputs, COUNT> {}

mod sealed {
    use super::{Constant, Datum, OwnNode, Type};

    pub trait Value: Default {
        const TYPE: Type;

        fn read(datum: Datum) -> Self;

        fn write(self) -> Constant;
    }

    pub trait Function<Inputs, const COUNT: usize> {
        fn into_node(self, kind: &'static str, doc: &'static str, inputs: [&'static str; COUNT]) -> OwnNode;
    }
}

macro_rules! values {
    ($($rust:ty: $name:ident),+) => {$(
        impl Value for $rust {}

        impl sealed::Value for $rust {
            const TYPE: Type = Type::$name;

            fn read(datum: Datum) -> Self {
                if let Datum::$name(value) = datum { value.to_owned() } else { Self::default() }
            }

            fn write(self) -> Constant {
                Constant::$name(self)
            }
        }
    )+};
}

values!(bool: Bool, i64: Int, f64: Float, [f64; 2]: Vec2, String: Text);

macro_rules! functions {
    ($($count:literal: $($input:ident $index:literal)+;)+) => {$(
        impl<T, R: Value, $($input: Value),+> Function<($($input,)+), $count> for T
        where T: Fn($($input),+) -> R + Send + Sync + 'static {}

        impl<T, R: Value, $($input: Value),+> sealed::Function<($($input,)+), $count> for T
        where T: Fn($($input),+) -> R + Send + Sync + 'static {
            fn into_node(self, kind: &'static str, doc: &'static str, inputs: [&'static str; $count]) -> OwnNode {
                let compute = Box::new(move |values: &[Datum]| self($($input::read(values[$index])),+).write());
                OwnNode { kind, doc, inputs: vec![$((inputs[$index], $input::TYPE)),+], result: R::TYPE, compute }
            }
        }
    )+};
}

functions! {
    1: A 0;
    2: A 0 B 1;
    3: A 0 B 1 C 2;
    4: A 0 B 1 C 2 D 3;
    5: A 0 B 1 C 2 D 3 E 4;
    6: A 0 B 1 C 2 D 3 E 4 F 5;
}
