//! Saved games and a player's settings, as plain data and as bytes.
//!
//! These files outlive the game's version and Spindle's. So they name everything by id, every value says what it is,
//! and the names of the fields and variants here stay for good. A field may be added if it has a default.

mod catalog;
mod room;
mod variables;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

pub use catalog::{Catalog, Entry, Lifetime, MachineEntry, Shape};
pub use room::Room;
pub use variables::Variables;

use crate::binary::{decode_nested, format_line, message_pack, seal, unseal};

const MAGIC: &str = "Spindle save ";
/// The version of these files that this build writes, and the newest that it reads.
const FORMAT: u32 = 1;
/// Each list, map and record of a value is three levels at most.
const DEEPEST: usize = 3 * crate::types::DEEPEST_TYPE + 16;

/// The most bytes of one file.
pub const LARGEST_SAVE: usize = 8 << 20;
/// The most bytes of a slot's name.
pub const LONGEST_SLOT_NAME: usize = 64;
pub const MOST_SLOTS: usize = 100;

/// One of the files that a game keeps for its player.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum SaveFile {
    Settings,
    Slot(String),
}

/// All of them. One that could not be read is there and empty, and so counts as damaged.
pub type SaveFiles = BTreeMap<SaveFile, Arc<[u8]>>;

/// What a run asks of whoever keeps its files.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SaveCommand {
    pub file: SaveFile,
    /// None deletes it.
    pub content: Option<Arc<[u8]>>,
}

impl SaveCommand {
    /// Carries it out on files that lie in memory.
    pub fn apply(self, files: &mut SaveFiles) {
        match self.content {
            Some(content) => files.insert(self.file, content),
            None => files.remove(&self.file),
        };
    }
}

/// A variable's value. That of an enum is its name, and a reference to an asset or a row is its id.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Saved {
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(String),
    Vec2([f64; 2]),
    Color([u8; 4]),
    /// A placed object, by the id of its scene and its own.
    Object(Option<[String; 2]>),
    List(Vec<Saved>),
    Map(Vec<[Saved; 2]>),
    Record(BTreeMap<String, Saved>),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SavedGame {
    /// Counts the saves of all slots, so the highest is the latest.
    pub number: u64,
    pub label: String,
    /// How long the game clock has run, through all loads.
    pub seconds: f64,
    pub scene: String,
    /// Empty for none.
    pub entrance: String,
    pub shared: Variables,
    pub remembered: Memory,
    pub travellers: Vec<Party>,
}

/// What is remembered, by the id of the scene.
pub type Memory = BTreeMap<String, Room>;

/// How an object differs from what its scene stores. So what a new version changes of the rest takes effect.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Remembered {
    pub destroyed: bool,
    pub place: Option<Placement>,
    pub enabled: Option<bool>,
    pub variables: Variables,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Placement {
    pub position: [f64; 2],
    pub rotation: f64,
    /// It is not from its stored parent, because it had left that.
    pub in_world: bool,
}

/// The travellers that were placed in one scene, or that one spawn has made.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Party {
    /// The id of the scene, or of the asset if it was `spawned`.
    pub origin: String,
    pub spawned: bool,
    pub members: BTreeMap<String, Traveller>,
    /// What was stored below a member, and is no longer with it. What else is stored there is built.
    pub gone: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Traveller {
    /// None if it hangs below its stored parent.
    pub seat: Option<Seat>,
    pub variables: Variables,
}

/// Where a traveller is that is at the top level, or has been picked up by another.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Seat {
    /// The index of its parent's party, and its id there.
    pub parent: Option<(u32, String)>,
    pub position: [f64; 2],
    pub rotation: f64,
    pub scale: [f64; 2],
    pub enabled: bool,
}

/// Only what differs from the game's own choices.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PlayerSettings {
    pub variables: Variables,
    pub volumes: BTreeMap<String, f64>,
    /// The names of the controls of each action.
    pub bindings: BTreeMap<String, Vec<String>>,
}

/// How a player has left an exported game's window.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct WindowState {
    /// In points, while it is not fullscreen.
    pub size: [u32; 2],
    pub fullscreen: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SaveError {
    #[error("it was written by a newer version, in format {0}")]
    Newer(u32),
    #[error("{0}")]
    Damaged(String),
}

/// A file: a first line with the format's number, a checksum, and MessagePack.
pub fn to_bytes(content: &impl Serialize) -> Arc<[u8]> {
    seal(&format!("{MAGIC}{FORMAT}"), &message_pack(content)).into()
}

pub fn from_bytes<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, SaveError> {
    match format_line(bytes, MAGIC).filter(|_| bytes.len() <= LARGEST_SAVE) {
        Some((FORMAT, rest)) => unseal(rest).and_then(|body| decode_nested(body, DEEPEST)).map_err(SaveError::Damaged),
        Some((newer, _)) if newer > FORMAT => Err(SaveError::Newer(newer)),
        _ => Err(SaveError::Damaged("it cannot be read, or is no save".to_owned())),
    }
}

/// A hash of what a file would hold.
pub fn digest(content: &impl Serialize) -> u64 {
    xxh3_64(&message_pack(content))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn holding(value: Saved) -> SavedGame {
        SavedGame {
            scene: "cave".into(),
            shared: Variables::from_iter([("game.a".into(), value)]),
            ..SavedGame::default()
        }
    }

    #[test]
    fn a_save_with_the_deepest_value_comes_back_from_its_bytes() {
        let inner = Saved::Object(Some(["a".into(), "b".into()]));
        let deepest = (0..crate::types::DEEPEST_TYPE).fold(inner, |inner, _| Saved::Map(vec![[Saved::Int(1), inner]]));
        let members = [("hero".into(), Traveller { seat: None, variables: holding(deepest).shared })].into();
        let save = SavedGame { travellers: vec![Party { members, ..Party::default() }], ..SavedGame::default() };
        assert_eq!(from_bytes(&to_bytes(&save)), Ok(save));
    }

    #[test]
    fn every_cut_and_every_changed_byte_is_refused() {
        let bytes = to_bytes(&holding(Saved::Float(0.5))).to_vec();
        for at in 0..bytes.len() {
            let mut changed = bytes.clone();
            changed[at] ^= 1;
            assert!(
                from_bytes::<SavedGame>(&bytes[..at]).is_err() && from_bytes::<SavedGame>(&changed).is_err(),
                "{at}"
            );
        }
    }

    #[test]
    fn a_newer_format_and_endless_nesting_are_refused() {
        assert_eq!(from_bytes::<SavedGame>(b"Spindle save 2\n"), Err(SaveError::Newer(2)));
        let deep = [&b"\x81\xa6shared\x81\xa1a"[..], &b"\x81\xa4list\x91".repeat(100_000)].concat();
        assert!(matches!(from_bytes::<SavedGame>(&seal("Spindle save 1", &deep)), Err(SaveError::Damaged(_))));
    }
}
