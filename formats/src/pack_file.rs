//! A pack as bytes: a first line that names Spindle's version, a checksum, and MessagePack.

use rmp_serde::decode::Error::InvalidMarkerRead;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64;

use crate::pack::Pack;

/// What every pack begins with.
pub const MAGIC: &str = "Spindle pack ";
/// That of Spindle.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// No type in a pack holds itself, so this is ample, and it bounds the recursion over fields that are skipped.
const DEEPEST: usize = 32;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum PackError {
    #[error("this is no Spindle game")]
    NoPack,
    #[error("this game was built by Spindle {0}, and this is Spindle {VERSION}")]
    OtherVersion(String),
    #[error("this game is damaged: {0}")]
    Damaged(String),
}

impl Pack {
    /// The same pack always gives the same bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        frame(&rmp_serde::to_vec_named(self).expect("a pack is plain data, and memory takes every write"))
    }

    /// Whether the indexes and the bytecode in the pack make sense is for whoever loads it to verify.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, PackError> {
        let damaged = |cause: &str| PackError::Damaged(cause.to_owned());
        let rest = bytes.strip_prefix(MAGIC.as_bytes()).ok_or(PackError::NoPack)?;
        let end = rest.iter().take(64).position(|&byte| byte == b'\n').ok_or_else(|| damaged("it has no version"))?;
        if &rest[..end] != VERSION.as_bytes() {
            return Err(PackError::OtherVersion(rest[..end].escape_ascii().to_string()));
        }
        unseal(&rest[end + 1..], DEEPEST).map_err(PackError::Damaged)
    }
}

/// A pack's file, given its MessagePack.
pub fn frame(body: &[u8]) -> Vec<u8> {
    seal(&format!("{MAGIC}{VERSION}"), body)
}

pub(crate) fn seal(first_line: &str, body: &[u8]) -> Vec<u8> {
    [first_line.as_bytes(), b"\n", &xxh3_64(body).to_le_bytes(), body].concat()
}

/// Reads what follows the first line, or says how it is damaged.
pub(crate) fn unseal<T: DeserializeOwned>(rest: &[u8], deepest: usize) -> Result<T, String> {
    let (checksum, body) = rest.split_first_chunk().ok_or("it is cut short")?;
    if u64::from_le_bytes(*checksum) != xxh3_64(body) {
        return Err("it is cut short, or was changed".to_owned());
    }
    decode(body, deepest)
}

pub(crate) fn decode<T: DeserializeOwned>(body: &[u8], deepest: usize) -> Result<T, String> {
    let mut reader = rmp_serde::Deserializer::from_read_ref(body);
    reader.set_max_depth(deepest);
    let content = T::deserialize(&mut reader).map_err(|error| error.to_string())?;
    // Whatever else follows is a bool or a mismatch.
    match bool::deserialize(&mut reader) {
        Err(InvalidMarkerRead(_)) => Ok(content),
        _ => Err("something follows its end".to_owned()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Constant;
    use crate::pack::{Image, Object, Tree};
    use crate::schema::Property;

    fn pack() -> Pack {
        let values = vec![(Property::Position, Constant::Vec2([0.1, -2.0]))];
        let objects = vec![Object { id: "hero".into(), values, tags: vec!["friend".into()], ..Object::default() }];
        let images = vec![Image { id: "a.png".into(), size: [1, 2], bytes: [200; 9].into() }];
        Pack {
            scenes: vec![Tree { id: "level".into(), objects: objects.into(), groups: Vec::new() }],
            images,
            ..Pack::default()
        }
    }

    #[test]
    fn a_pack_comes_back_from_its_bytes() {
        assert_eq!(Pack::from_bytes(&pack().to_bytes()), Ok(pack()));
    }

    #[test]
    fn every_cut_and_every_changed_byte_is_refused() {
        let bytes = pack().to_bytes();
        for at in 0..bytes.len() {
            let mut changed = bytes.clone();
            changed[at] ^= 1;
            assert!(Pack::from_bytes(&bytes[..at]).is_err() && Pack::from_bytes(&changed).is_err(), "byte {at}");
        }
    }

    #[test]
    fn a_pack_of_another_version_says_which() {
        assert_eq!(Pack::from_bytes(b"Spindle pack 99.0.0\n"), Err(PackError::OtherVersion("99.0.0".into())));
    }

    #[test]
    fn a_right_checksum_does_not_excuse_trailing_bytes_deep_nesting_or_huge_lengths() {
        let trailing = [rmp_serde::to_vec_named(&pack()).unwrap(), vec![0]].concat();
        let deep = [&b"\x81\xa1x"[..], &[0x91; 100_000]].concat();
        let huge_list = b"\x81\xa6scenes\xdd\xff\xff\xff\xff".to_vec();
        let huge_text = b"\x81\xa6scenes\x91\x81\xa2id\xdb\xff\xff\xff\xff".to_vec();
        for body in [trailing, deep, huge_list, huge_text] {
            assert!(matches!(Pack::from_bytes(&frame(&body)), Err(PackError::Damaged(_))));
        }
    }
}
