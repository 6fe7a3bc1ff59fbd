//! What the items of lists and maps are made of.

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use super::{Kind, Slot};

/// How deep lists can lie in each other.
pub const MAX_NESTING: usize = 32;

/// An index in [`Program::layouts`](super::Program::layouts).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct LayoutId(pub u16);

/// Every program begins with these, so that a host can name them.
impl LayoutId {
    pub const INTS: Self = Self(0);
    pub const FLOATS: Self = Self(1);
    pub const TEXTS: Self = Self(2);
    pub const OBJECTS: Self = Self(3);
    pub const VEC2S: Self = Self(4);
}

pub(super) const FIXED_LAYOUTS: [&[Kind]; 5] =
    [&[Kind::Int], &[Kind::Float], &[Kind::Text], &[Kind::Object], &[Kind::Float, Kind::Float]];

/// The slots of one item. Lists among them have earlier layouts, so no list can come to hold itself.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Layout {
    /// At least one.
    pub slots: Vec<Kind>,
    /// How many of the first slots are the item's key. A map is a list that has one.
    pub key: u16,
}

/// A list that is known before the game runs.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ConstantList {
    pub layout: LayoutId,
    /// Item after item, each slot as the bits of a [`Literal`](super::Literal). The lists among them are earlier ones.
    pub slots: Vec<Slot>,
}

/// Numbers the layouts of a program that is being made.
#[derive(Clone, Debug)]
pub struct Layouts(IndexSet<Layout>);

impl Default for Layouts {
    fn default() -> Self {
        Self(FIXED_LAYOUTS.iter().map(|&slots| Layout { slots: slots.into(), key: 0 }).collect())
    }
}

impl Layouts {
    /// None where there is no room for another.
    pub fn intern(&mut self, layout: Layout) -> Option<LayoutId> {
        let index = u16::try_from(self.0.get_index_of(&layout).unwrap_or(self.0.len())).ok()?;
        self.0.insert(layout);
        Some(LayoutId(index))
    }

    pub fn get(&self, id: LayoutId) -> &Layout {
        &self.0[usize::from(id.0)]
    }

    pub fn into_vec(self) -> Vec<Layout> {
        self.0.into_iter().collect()
    }
}
