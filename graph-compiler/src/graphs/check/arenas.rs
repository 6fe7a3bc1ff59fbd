//! What checked nodes lie in and borrow.

use bumpalo::Bump;
use spindle_formats::Value;
use spindle_formats::documents::Node;
use typed_arena::Arena;

/// The ports of all nodes lie in the order of the nodes, in which most passes go through them.
pub(super) type Ports<'a, T> = bumpalo::collections::Vec<'a, T>;

#[derive(Default)]
pub(in crate::graphs) struct Arenas {
    pub(super) ports: Bump,
    /// The documents of hidden nodes, where drawn ones borrow from their file.
    pub(super) nodes: Arena<Node>,
    pub(super) values: Arena<Value>,
}
