//! The chunks of an Aseprite file, gathered into layers, frames, tags and slices. No pixel is decoded here.

use std::collections::{BTreeMap, BTreeSet};

use aseprite_loader::binary::chunks::cel::{CelChunk, parse_cel_chunk};
use aseprite_loader::binary::chunks::layer::{LayerChunk, parse_layer_chunk};
use aseprite_loader::binary::chunks::old_palette::parse_old_palette_chunk;
use aseprite_loader::binary::chunks::palette::parse_palette_entry;
use aseprite_loader::binary::chunks::slice::{SliceChunk, parse_slice_chunk};
use aseprite_loader::binary::chunks::tags::{Tag, parse_tags_chunk};
use aseprite_loader::binary::chunks::tileset::{TilesetChunk, parse_tileset_chunk};
use aseprite_loader::binary::header::{Header, parse_header};
use aseprite_loader::binary::scalars::{dword, parse_string, word};

use super::blend::Pixel;

const FRAME_MARK: u16 = 0xf1fa;
const OLD_PALETTE: u16 = 0x0004;
const OLDEST_PALETTE: u16 = 0x0011;
const LAYER: u16 = 0x2004;
const CEL: u16 = 0x2005;
const COLOR_PROFILE: u16 = 0x2007;
const TAGS: u16 = 0x2018;
const PALETTE: u16 = 0x2019;
const USER_DATA: u16 = 0x2020;
const SLICE: u16 = 0x2022;
const TILESET: u16 = 0x2023;

const HAS_TEXT: u32 = 1;
const HAS_PROPERTIES: u32 = 4;
const ICC_PROFILE: u16 = 2;

pub(super) struct Sprite<'a> {
    pub header: Header,
    /// From the bottom up, a group before what is in it.
    pub layers: Vec<LayerChunk<'a>>,
    pub frames: Vec<Frame<'a>>,
    pub tags: Vec<Tag<'a>>,
    pub slices: Vec<SliceChunk<'a>>,
    pub tilesets: BTreeMap<u32, TilesetChunk<'a>>,
    /// What it holds that has no place in a project.
    pub left_out: BTreeSet<&'static str>,
}

pub(super) struct Frame<'a> {
    pub milliseconds: u16,
    /// By their layer.
    pub cels: BTreeMap<usize, CelChunk<'a>>,
    /// The colors that the palette gets from this frame on.
    pub colors: Vec<(usize, Pixel)>,
    /// The user data of its cels.
    pub texts: Vec<&'a str>,
}

/// Takes a frame or a chunk, which begins with its own length, from the start of `bytes`.
fn block<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let (whole, rest) = bytes.split_at_checked(dword(bytes).ok()?.1 as usize)?;
    *bytes = rest;
    whole.get(size_of::<u32>()..)
}

impl<'a> Sprite<'a> {
    /// The loader's own walk over a file is not used: it refuses palettes of more than 256 colors and those that change
    /// between frames, and recurses into user data.
    pub(super) fn read(bytes: &'a [u8]) -> Result<Self, String> {
        let (mut rest, header) = parse_header(bytes).map_err(|_| "this is no Aseprite file")?;
        let (layers, frames, tags, slices, tilesets, left_out) = <_>::default();
        let mut sprite = Self { header, layers, frames, tags, slices, tilesets, left_out };
        for number in 1..=header.frames.max(1) {
            let frame = block(&mut rest).and_then(|frame| sprite.frame(frame));
            sprite.frames.push(frame.ok_or_else(|| format!("frame {number} of this sprite is damaged or cut short"))?);
        }
        Ok(sprite)
    }

    fn frame(&mut self, bytes: &'a [u8]) -> Option<Frame<'a>> {
        let (head, mut chunks) = bytes.split_at_checked(12)?;
        word(head).ok().filter(|&(_, mark)| mark == FRAME_MARK)?;
        // Old files have one duration for all frames.
        #[allow(deprecated)]
        let milliseconds = Some(word(&head[4..]).ok()?.1).filter(|&own| own > 0).unwrap_or(self.header.speed).max(1);
        let mut frame = Frame { milliseconds, cels: BTreeMap::new(), colors: Vec::new(), texts: Vec::new() };
        let (mut previous, mut has_palette) = (0, false);
        while !chunks.is_empty() {
            let (data, kind) = word(block(&mut chunks)?).ok()?;
            match kind {
                LAYER => self.layers.push(parse_layer_chunk(data).ok()?.1),
                CEL => {
                    let cel = parse_cel_chunk(data).ok()?.1;
                    frame.cels.insert(cel.layer_index.into(), cel);
                }
                TAGS => self.tags.extend(parse_tags_chunk(data).ok()?.1.tags),
                SLICE => self.slices.push(parse_slice_chunk(data).ok()?.1),
                TILESET => {
                    let tileset = parse_tileset_chunk(data).ok()?.1;
                    self.tilesets.insert(tileset.id, tileset);
                }
                PALETTE => {
                    has_palette = true;
                    frame.colors.extend(palette(data)?);
                }
                OLD_PALETTE | OLDEST_PALETTE if !has_palette => frame.colors.extend(old_palette(data, kind)?),
                COLOR_PROFILE if word(data).ok()?.1 == ICC_PROFILE => {
                    self.left_out.insert("its color profile is left out: its colors are taken as sRGB");
                }
                USER_DATA => {
                    let (text, flags) = dword(data).ok()?;
                    let text = if flags & HAS_TEXT == 0 { "" } else { parse_string(text).ok()?.1.trim() };
                    let is_marker = !text.is_empty() && previous == CEL;
                    frame.texts.extend(is_marker.then_some(text));
                    if flags & HAS_PROPERTIES != 0 || !text.is_empty() && !is_marker {
                        self.left_out.insert("its user data is left out, but for the texts of cels");
                    }
                }
                _ => continue,
            }
            previous = kind;
        }
        Some(frame)
    }
}

fn palette(chunk: &[u8]) -> Option<Vec<(usize, Pixel)>> {
    let (head, mut entries) = chunk.split_at_checked(20)?;
    let (first, last) = (dword(&head[4..]).ok()?.1, dword(&head[8..]).ok()?.1);
    let color = |index| {
        let (rest, entry) = parse_palette_entry(entries).ok()?;
        entries = rest;
        Some((index as usize, [entry.color.red, entry.color.green, entry.color.blue, entry.color.alpha]))
    };
    (first..=last).map(color).collect()
}

fn old_palette(chunk: &[u8], kind: u16) -> Option<Vec<(usize, Pixel)>> {
    let widen = |channel: u8| if kind == OLDEST_PALETTE { channel << 2 | channel >> 4 } else { channel };
    let (mut colors, mut first) = (Vec::new(), 0);
    for packet in parse_old_palette_chunk(chunk).ok()?.1.packets {
        first += usize::from(packet.entries_to_skip);
        colors.extend(
            (first..).zip(packet.colors.iter().map(|it| [widen(it.red), widen(it.green), widen(it.blue), 255])),
        );
    }
    Some(colors)
}
