//! A project as plain data: one document a file.
//!
//! Documents hold what their files say, right or wrong, so that a project with mistakes can be opened, mended and
//! saved. Whether names and values make sense is the compiler's question. Each lies behind an `Arc`, which makes a
//! copy of the whole project cheap enough to be an undo step.

mod graph;
mod object;
mod settings;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use graph::{Graph, Node, PortRef, SharedVariables, Variable};
pub use object::{ObjectAsset, ObjectValues, PlacedObject, Scene};
pub use settings::{FORMAT, SETTINGS_FILE, Settings};

/// The documents of one kind, by their path from the project folder, with `/`.
pub type Files<T> = BTreeMap<String, Arc<T>>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Documents {
    pub settings: Arc<Settings>,
    pub graphs: Files<Graph>,
    pub variables: Files<SharedVariables>,
    pub objects: Files<ObjectAsset>,
    pub scenes: Files<Scene>,
    /// Images and sounds as they lie on disk. A path is also the file's id.
    pub media: Files<[u8]>,
}

/// Whether `text` can be the id of an asset, an object, a node or a variable.
pub fn is_id(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || c == '-' || c == '_')
}
