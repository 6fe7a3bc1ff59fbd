//! The nodes that drive no system: they compute a value from their inputs, or look something up.
//!
//! Each gives an answer for every input, NaN and absurd counts too, and the same one on every machine.

mod angles;
mod assets;
mod bits;
mod blends;
mod colors;
mod directory;
mod noise;
mod numbers;
mod numerals;
mod paths;
mod queries;
mod text;
mod vectors;

pub(crate) use directory::Directory;

use crate::nodes::Declaration;

pub(crate) fn nodes() -> Vec<Declaration> {
    let topics = [
        numbers::nodes,
        bits::nodes,
        blends::nodes,
        noise::nodes,
        angles::nodes,
        vectors::nodes,
        paths::nodes,
        colors::nodes,
        text::nodes,
        numerals::nodes,
        assets::nodes,
        queries::nodes,
    ];
    topics.into_iter().flat_map(|declare| declare()).collect()
}

/// What was read from a text, or else the type's default, and whether it is that.
fn or_failed<T: Default>(read: Option<T>) -> (T, bool) {
    let failed = read.is_none();
    (read.unwrap_or_default(), failed)
}
