//! A page downloads its player packed, because a plain file server would send all four times as many bytes.

#![cfg(target_family = "wasm")]

use std::io::Read;

use wasm_bindgen::prelude::*;

/// Gives the content of an xz stream, or nothing if that is damaged.
#[wasm_bindgen]
pub fn unpack(packed: &[u8]) -> Option<Vec<u8>> {
    let mut content = Vec::new();
    lzma_rust2::XzReader::new(packed, false).read_to_end(&mut content).ok().map(|_| content)
}
