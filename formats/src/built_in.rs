//! What `build.rs` has deflated.

use std::io::Read;
use std::sync::LazyLock;

use flate2::bufread::DeflateDecoder;

fn inflate(deflated: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    DeflateDecoder::new(deflated).read_to_end(&mut bytes).expect("it was deflated when this was built");
    bytes
}

/// The file of the font that a game has without one of its own.
pub fn built_in_font() -> &'static [u8] {
    static FONT: LazyLock<Vec<u8>> = LazyLock::new(|| inflate(include_bytes!(concat!(env!("OUT_DIR"), "/font"))));
    &FONT
}

pub(crate) fn notices_of_the_player() -> String {
    String::from_utf8_lossy(&inflate(include_bytes!(concat!(env!("OUT_DIR"), "/notices")))).into_owned()
}
