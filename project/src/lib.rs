//! A project on disk, its edit operations and its undo history. Internal to Spindle.

pub mod containers;
pub mod edits;
mod error;
mod history;
pub mod import;
mod outside;
mod project;
mod recovery;
mod store;
mod templates;
#[cfg(test)]
mod tests;

use spindle_formats::nodes::Library;
use spindle_runtime::Registry;

pub use error::Error;
pub use outside::{Incoming, Winner};
pub use project::Project;
pub use recovery::Unsaved;
pub use store::Formatted;
pub use templates::Template;

/// Every type of node that a project can use: the language's, and the engine's.
pub fn library(registry: &Registry) -> Library {
    spindle_graph_compiler::language_nodes().into_iter().chain(registry.specs()).collect()
}
