//! A project on disk, its edits and undo history, its versions and its exports. Internal to Spindle.

pub mod containers;
pub mod edits;
mod error;
pub mod export;
mod git;
mod history;
pub mod import;
mod live;
mod outside;
mod project;
mod recovery;
mod store;
mod templates;
pub mod testing;
#[cfg(test)]
mod tests;
pub mod versions;

use spindle_formats::nodes::Library;
use spindle_runtime::Registry;

pub use error::Error;
pub use git::merge_files;
pub use live::Live;
pub use outside::{Incoming, Winner, copy_file};
pub use project::Project;
pub use recovery::Unsaved;
pub use store::Formatted;
pub use templates::Template;

/// Every type of node that a project can use: the language's, and the engine's.
pub fn library(registry: &Registry) -> Library {
    spindle_graph_compiler::language_nodes().into_iter().chain(registry.specs()).collect()
}
