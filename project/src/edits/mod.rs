//! The operations that designers perform, as functions on [`Documents`](spindle_formats::Documents).
//!
//! None of them knows a panel or keeps an inverse: run one inside [`Project::edit`](crate::Project::edit) and it can be
//! undone. A document is named by its file, which is unique even in a project whose ids are not. An operation on
//! something that is not there changes nothing.

pub mod animations;
pub mod assets;
pub mod cuttings;
pub mod keys;
pub mod layers;
pub mod machines;
pub mod members;
pub mod nodes;
pub mod notes;
pub mod objects;
pub mod reroutes;
pub mod stock;
pub mod tiles;
pub mod tuning;
mod typed;
pub mod uses;
pub mod values;
pub mod variables;
pub mod wires;

#[cfg(test)]
mod tests;

use std::sync::Arc;

use indexmap::IndexMap;
use spindle_formats::documents::Files;
pub use spindle_formats::documents::{numbered, slug};

/// Why an operation was not done, as a sentence for the designer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub String);

impl From<&str> for Refusal {
    fn from(reason: &str) -> Self {
        Self(reason.to_owned())
    }
}

/// An id from a name and a random tail, so that two branches of a project do not make the same one.
pub(crate) fn fresh_id(name: &str, taken: impl Fn(&str) -> bool) -> String {
    loop {
        let tail: String = (0..4).map(|_| fastrand::digit(36)).collect();
        let id = format!("{}-{tail}", slug(name));
        if !taken(&id) {
            return id;
        }
    }
}

/// The document in a file, parted from the undo steps that share it.
pub fn document<'a, T: Clone>(files: &'a mut Files<T>, file: &str) -> Option<&'a mut T> {
    files.get_mut(file).map(Arc::make_mut)
}

/// A label as documents store it: an empty one is none, so that the id shows.
fn label(name: &str) -> Option<String> {
    (!name.is_empty()).then(|| name.to_owned())
}

/// Gives an entry another key, in its place.
fn rename_key<T>(map: &mut IndexMap<String, T>, old: &str, new: &str) {
    if let Some(index) = map.get_index_of(old) {
        map.replace_index(index, new.to_owned()).ok();
    }
}
