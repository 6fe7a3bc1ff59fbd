//! Small games for tests and benchmarks. Internal to Spindle. A mistake in a test's game is a panic that says which.
//!
//! A [`Sketch`] is a project in memory, whose graphs are written as scripts:
//!
//! ```
//! let mut sketch = spindle_test_kit::Sketch::new();
//! sketch.shared("let score: int = 0;");
//! sketch.graph("counter", r#"
//!     let count: int = 1;
//!     #[local] let twice: int;
//!     on_tick(|delta| {
//!         twice = count * 2;
//!         game.score += twice;
//!         if time().ticks == 2 { log("{me} has {game.score} at {me.position}"); }
//!     });
//!     on_key.pressed(key = "space", || { let shot = spawn("shot", [0, 0]); shot["counter.count"] = 9; });
//! "#);
//! sketch.asset("shot", "behaviors.counter = {}");
//! sketch.scene("a", &["box: position = [1, 2]; behaviors.counter.with.count = 3"]);
//! assert_eq!(sketch.play().ticks(2), ["box has 12 at (1, 2)"]);
//! ```
//!
//! A call is the node of that type, with its inputs in order or by name, and its settings by name. Its value is its
//! first output, and `.name` picks another. `if`, `while`, `for i in a..b` and `sequence({..}, {..})` are the flow
//! nodes. Brackets around plain values are a written list or vec2, and `item { count: 2 }` is a written record or map,
//! whatever word comes first. Nodes get the ids `type-1`, `type-2` and so on.
//!
//! `fn`, `const fn` (pure) and `pub fn` declare functions, with `return` and `break`. `match node(…) { output => … }`
//! wires any flow outputs, and `goto("gate-1.open")` any flow input.
//!
//! `list[index]` is `list_get` or `list_set`. `for item in list`, `for (item, index) in list.indexed()` and
//! `for (key, value) in map` are `for_each`. A closure is an input that is asked for each item, as in
//! `list_filter(list, |item, index| item > 2)`, and `if let (item, index) = list_find(..)` takes both its flows.

pub mod outside;
mod play;
mod script;
mod seeds;
mod sketch;

pub use play::Play;
pub use seeds::seeds;
pub use sketch::Sketch;
