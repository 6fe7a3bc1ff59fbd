//! What packs, saves and recordings share as files: a first line that says what they are, checksums and MessagePack.

use std::io::{self, Write};

use rmp_serde::decode::Error::InvalidMarkerRead;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

pub(crate) fn message_pack(content: &impl Serialize) -> Vec<u8> {
    rmp_serde::to_vec_named(content).expect("it is plain data, and memory takes every write")
}

/// The same in two passes, so that it takes no more memory than its length. A pack holds all of a game's media.
pub(crate) fn large_message_pack(content: &impl Serialize) -> Vec<u8> {
    let mut length = Length(0);
    rmp_serde::encode::write_named(&mut length, content).expect("it is plain data");
    let mut bytes = Vec::with_capacity(length.0);
    rmp_serde::encode::write_named(&mut bytes, content).expect("it is plain data, and memory takes every write");
    bytes
}

struct Length(usize);

impl Write for Length {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 += bytes.len();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// What the first line has after `magic`, and all that follows that line.
pub(crate) fn first_line<'a>(file: &'a [u8], magic: &str) -> Option<(&'a [u8], &'a [u8])> {
    let rest = file.strip_prefix(magic.as_bytes())?;
    let end = rest.iter().take(64).position(|&byte| byte == b'\n')?;
    Some((&rest[..end], &rest[end + 1..]))
}

/// Like [`first_line`], where that ends in the number of a format.
pub(crate) fn format_line<'a>(file: &'a [u8], magic: &str) -> Option<(u32, &'a [u8])> {
    let (format, rest) = first_line(file, magic)?;
    Some((str::from_utf8(format).ok()?.parse().ok()?, rest))
}

pub(crate) fn seal(first_line: &str, body: &[u8]) -> Vec<u8> {
    [first_line.as_bytes(), b"\n", &xxh3_64(body).to_le_bytes(), body].concat()
}

/// The body in what follows the first line, or how that is damaged.
pub(crate) fn unseal(rest: &[u8]) -> Result<&[u8], String> {
    let (checksum, body) = rest.split_first_chunk().ok_or("it is cut short")?;
    if u64::from_le_bytes(*checksum) == xxh3_64(body) {
        Ok(body)
    } else {
        Err("it is cut short, or was changed".into())
    }
}

/// Like [`decode`], for types that hold themselves. The limit on depth does not reach into enums, but holds for all
/// where nothing is looked at.
pub(crate) fn decode_nested<T: DeserializeOwned>(body: &[u8], deepest: usize) -> Result<T, String> {
    decode::<IgnoredAny>(body, deepest).and_then(|_| decode(body, deepest))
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
