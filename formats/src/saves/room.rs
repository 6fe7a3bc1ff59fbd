//! What is remembered of one scene.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize, Serializer};

use super::Remembered;

/// Objects with their ids. A file has them as a map, in any order, so saving sorts nothing.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(from = "BTreeMap<String, Remembered>")]
pub struct Room(Vec<(String, Remembered)>);

impl Room {
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Remembered)> {
        self.0.iter().map(|(id, object)| (id.as_str(), object))
    }
}

/// No id may come twice.
impl FromIterator<(String, Remembered)> for Room {
    fn from_iter<I: IntoIterator<Item = (String, Remembered)>>(objects: I) -> Self {
        Self(objects.into_iter().collect())
    }
}

impl From<BTreeMap<String, Remembered>> for Room {
    fn from(map: BTreeMap<String, Remembered>) -> Self {
        map.into_iter().collect()
    }
}

impl Serialize for Room {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}
