//! The events that the graph language itself makes, as the compiler and the runtime name them.

/// The call of a function. Its topic is `graph.function`.
pub const CALL: &str = "on_call.out";
/// Its topic is the message's id. The first argument is the sender.
pub const MESSAGE: &str = "on_message.out";
/// Goes to all behaviors once a tick, for their `on_change` nodes to look at their variables.
pub const CHANGE: &str = "on_change.out";
/// Goes to a behavior just before it starts, for those nodes to take their first look.
pub const FIRST_LOOK: &str = "on_change.start";
