//! The cells of a tile layer, in any of its encodings. No more is unpacked than the layer says that it has.

use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::read::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;
use serde_json::Value as Json;

use super::node::{Node, whole};
use crate::import::Result;
use crate::tiles::{Cell, FARTHEST_CELL, Flips, Region};

/// The most cells of one layer: 4,096 × 4,096.
const MOST_IN_LAYER: u64 = 1 << 24;
/// The most cells of all layers together.
const MOST_IN_MAP: u64 = 1 << 26;

/// A tile's number counted through all sets of its file, with its flips in the highest bits. 0 is none.
#[derive(Clone, Copy)]
pub(super) struct GlobalId(pub u32);

impl GlobalId {
    pub(super) fn number(self) -> u32 {
        self.0 << 4 >> 4
    }

    /// Among hexagons, two of the bits are turns.
    pub(super) fn flips(self, is_hexagon: bool) -> Flips {
        let [x, y, third, fourth] = [31, 30, 29, 28].map(|bit| self.0 >> bit & 1 == 1);
        let sixths = if is_hexagon { u8::from(third) + 2 * u8::from(fourth) } else { 0 };
        Flips { diagonal: third && !is_hexagon, x, y, sixths }
    }
}

/// The parts of a layer that hold cells, each with where it lies. `cells` counts those of the map.
pub(super) fn chunks<'a>(layer: Node<'a>, cells: &mut u64) -> Result<Vec<(Node<'a>, Region)>> {
    let mut parts = layer.list("chunks", "chunk")?;
    parts.extend(layer.has("data").then_some(layer));
    let mut chunks = Vec::new();
    for part in parts {
        let place = |key| Ok(part.whole(key, (-FARTHEST_CELL).into()..=FARTHEST_CELL.into())?.unwrap_or(0));
        let least = Cell::new(place("x")?, place("y")?);
        let size = Cell::new(part.count("width")? as i32, part.count("height")? as i32);
        if size.min_element() > 0 {
            chunks.push((part, Region { least, most: least + size - 1 }));
        } else if part.child("data", "").is_some_and(|data| data.json.as_array().is_none_or(|ids| !ids.is_empty())) {
            return Err(layer.error("has cells, but no width or no height"));
        }
    }
    let own = chunks.iter().map(|(_, region)| region.area()).fold(0, u64::saturating_add);
    *cells = cells.saturating_add(own);
    if own > MOST_IN_LAYER {
        Err(layer.error(format!("has {own} cells, and a layer can have {MOST_IN_LAYER} at most")))
    } else if *cells > MOST_IN_MAP {
        Err(layer.file.error(format!("the layers of a map can have {MOST_IN_MAP} cells together, and these have more")))
    } else {
        Ok(chunks)
    }
}

/// The `count` cells of one chunk of a layer, row by row.
pub(super) fn decode(layer: Node, chunk: Node, count: usize) -> Result<Vec<GlobalId>> {
    let damaged = |cause: &dyn std::fmt::Display| layer.error(format!("is damaged: {cause}"));
    let ids = match (chunk.child("data", "").map(|data| data.json), layer.text("encoding")) {
        (Some(Json::Array(ids)), _) => ids.iter().map(|id| u32::try_from(whole(id)?).ok()).collect(),
        (Some(Json::String(text)), Some("csv")) => {
            text.trim_end().trim_end_matches(',').split(',').map(|id| id.trim().parse().ok()).collect()
        }
        (Some(Json::String(text)), Some("base64")) => {
            let packed = base64(text).map_err(|error| damaged(&error))?;
            let unpacked: Box<dyn Read> = match layer.text("compression").unwrap_or_default() {
                "" => Box::new(&packed[..]),
                "zlib" => Box::new(ZlibDecoder::new(&packed[..])),
                "gzip" => Box::new(GzDecoder::new(&packed[..])),
                "zstd" => Box::new(StreamingDecoder::new(&packed[..]).map_err(|error| damaged(&error))?),
                other => return Err(layer.error(format!("is compressed with `{other:.40}`, not zlib, gzip or zstd"))),
            };
            let mut bytes = Vec::new();
            unpacked.take(4 * (count as u64 + 1)).read_to_end(&mut bytes).map_err(|error| damaged(&error))?;
            let (ids, rest) = bytes.as_chunks();
            rest.is_empty().then(|| ids.iter().map(|&id| u32::from_le_bytes(id)).collect())
        }
        (Some(_), encoding) => {
            return Err(
                layer.error(format!("has the encoding `{:.40}`, not csv or base64", encoding.unwrap_or_default()))
            );
        }
        (None, _) => Some(Vec::new()),
    };
    let ids: Vec<u32> = ids.ok_or_else(|| damaged(&"one of its cells is no tile's number"))?;
    if ids.len() != count {
        let found = if ids.len() < count { format!("only {}", ids.len()) } else { "more".to_owned() };
        return Err(damaged(&format!("its size is for {count} cells, and it has {found}")));
    }
    Ok(ids.into_iter().map(GlobalId).collect())
}

pub(super) fn base64(text: &str) -> std::result::Result<Vec<u8>, base64::DecodeError> {
    STANDARD.decode(text.split_ascii_whitespace().collect::<String>())
}
