//! A project on disk, its edit operations and its undo history. Internal to Spindle.

pub mod containers;
pub mod edits;
mod error;
mod history;
mod project;
mod store;
#[cfg(test)]
mod tests;

pub use error::Error;
pub use project::Project;
pub use store::Formatted;
