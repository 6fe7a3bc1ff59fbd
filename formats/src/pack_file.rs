//! A pack as bytes: a first line that names Spindle's version, a checksum, and MessagePack.

use crate::binary::{decode, first_line, large_message_pack, seal, unseal};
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
        frame(&large_message_pack(self))
    }

    /// Whether the indexes and the bytecode in the pack make sense is for whoever loads it to verify.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, PackError> {
        let (version, rest) = first_line(bytes, MAGIC).ok_or_else(|| match bytes.starts_with(MAGIC.as_bytes()) {
            true => PackError::Damaged("it has no version".to_owned()),
            false => PackError::NoPack,
        })?;
        if version != VERSION.as_bytes() {
            return Err(PackError::OtherVersion(version.escape_ascii().to_string()));
        }
        unseal(rest).and_then(|body| decode(body, DEEPEST)).map_err(PackError::Damaged)
    }
}

/// A pack's file, given its MessagePack.
pub fn frame(body: &[u8]) -> Vec<u8> {
    seal(&format!("{MAGIC}{VERSION}"), body)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Constant;
    use crate::pack::{Image, Object, Tree};
    use crate::schema::Property;

    fn pack() -> Pack {
        let values = vec![(Property::Position, Constant::Vec2([0.1, -2.0]))];
        let objects =
            vec![Object { id: "hero".into(), values, tags: vec!["friend".into()].into(), ..Object::default() }];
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
        let trailing = [large_message_pack(&pack()), vec![0]].concat();
        let deep = [&b"\x81\xa1x"[..], &[0x91; 100_000]].concat();
        let huge_list = b"\x81\xa6scenes\xdd\xff\xff\xff\xff".to_vec();
        let huge_text = b"\x81\xa6scenes\x91\x81\xa2id\xdb\xff\xff\xff\xff".to_vec();
        for body in [trailing, deep, huge_list, huge_text] {
            assert!(matches!(Pack::from_bytes(&frame(&body)), Err(PackError::Damaged(_))));
        }
    }
}
