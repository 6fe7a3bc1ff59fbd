//! The operations on containers and overrides: apply, unpack, make container, copy and paste.
//!
//! They are used like the other [`edits`](crate::edits). Resetting an override is
//! [`remove`](crate::edits::values::remove).

mod apply;
mod clipboard;
mod references;
mod restructure;
#[cfg(test)]
mod tests;

pub use apply::{Base, BaseKind, apply, bases};
pub use clipboard::{copy, paste};
pub(crate) use references::{inherited, leaves};
pub use restructure::{make_container, unpack};
