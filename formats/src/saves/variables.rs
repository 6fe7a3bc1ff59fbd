//! The saved variables of one owner.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize, Serializer};

use super::Saved;

/// By their names in other graphs: `game.score`, `health.points`. A file has them as a map.
///
/// They lie in a sorted list, since a tree would take some 600 bytes for each of thousands of objects with one variable.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(from = "BTreeMap<String, Saved>")]
pub struct Variables(Vec<(String, Saved)>);

impl Variables {
    pub fn get(&self, name: &str) -> Option<&Saved> {
        self.0.binary_search_by(|(own, _)| own.as_str().cmp(name)).ok().map(|index| &self.0[index].1)
    }

    pub fn retain(&mut self, keep: impl Fn(&str, &Saved) -> bool) {
        self.0.retain(|(name, value)| keep(name, value));
    }
}

/// No name may come twice.
impl FromIterator<(String, Saved)> for Variables {
    fn from_iter<I: IntoIterator<Item = (String, Saved)>>(entries: I) -> Self {
        let mut entries = Vec::from_iter(entries);
        entries.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        entries.shrink_to_fit();
        Self(entries)
    }
}

impl From<BTreeMap<String, Saved>> for Variables {
    fn from(map: BTreeMap<String, Saved>) -> Self {
        Self(map.into_iter().collect())
    }
}

impl Serialize for Variables {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}
