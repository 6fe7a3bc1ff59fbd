//! Writes Aseprite files, chunk by chunk.

use std::io::Write;

use flate2::Compression;
use flate2::write::ZlibEncoder;

pub struct Aseprite {
    size: [u16; 2],
    bits: u16,
    /// The header's: 1 if layers have an opacity, and 2 if groups are composed by themselves.
    pub flags: u32,
    /// Each with its milliseconds and its chunks.
    frames: Vec<(u16, Vec<Vec<u8>>)>,
}

fn words(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn dwords(dwords: &[u32]) -> Vec<u8> {
    dwords.iter().flat_map(|dword| dword.to_le_bytes()).collect()
}

fn string(text: &str) -> Vec<u8> {
    [&words(&[text.len() as u16]), text.as_bytes()].concat()
}

fn packed(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// The parts behind their length, which counts itself.
fn block(parts: &[Vec<u8>]) -> Vec<u8> {
    [dwords(&[parts.concat().len() as u32 + 4]), parts.concat()].concat()
}

impl Aseprite {
    /// One frame of 100 milliseconds, with so many bits a pixel. Index 0 is clear.
    pub fn new(size: [u16; 2], bits: u16) -> Self {
        Self { size, bits, flags: 1, frames: vec![(100, Vec::new())] }
    }

    pub fn frame(&mut self, milliseconds: u16) -> &mut Self {
        self.frames.push((milliseconds, Vec::new()));
        self
    }

    fn chunk(&mut self, kind: u16, parts: &[Vec<u8>]) -> &mut Self {
        self.frames.last_mut().unwrap().1.push(block(&[words(&[kind]), parts.concat()]));
        self
    }

    /// `head` is its flags, its type, how deep it lies in groups and its blend mode.
    pub fn any_layer(&mut self, name: &str, [flags, kind, level, blend]: [u16; 4], opacity: u8) -> &mut Self {
        let head = words(&[flags, kind, level, 0, 0, blend]);
        self.chunk(0x2004, &[head, vec![opacity, 0, 0, 0], string(name), dwords(&[0])])
    }

    pub fn layer(&mut self, name: &str, level: u16, blend: u16, opacity: u8) -> &mut Self {
        self.any_layer(name, [1, 0, level, blend], opacity)
    }

    pub fn group(&mut self, level: u16, opacity: u8) -> &mut Self {
        self.any_layer("group", [1, 1, level, 0], opacity)
    }

    /// A layer with a tileset of these pixels, whose first tile is the empty one.
    pub fn tile_layer(&mut self, size: [u16; 2], pixels: &[u8]) -> &mut Self {
        let count = pixels.len() as u32 * 8 / u32::from(size[0] * size[1] * self.bits);
        let head = [dwords(&[0, 2 | 4, count]), words(&size), vec![0; 16], string("")].concat();
        self.chunk(0x2023, &[head, dwords(&[packed(pixels).len() as u32]), packed(pixels)]);
        self.any_layer("tiles", [1, 2, 0, 0], 255)
    }

    fn any_cel(&mut self, layer: u16, [x, y]: [i16; 2], kind: u16, z: i16, content: &[Vec<u8>]) -> &mut Self {
        let head = [words(&[layer, x as u16, y as u16]), vec![255], words(&[kind, z as u16]), vec![0; 5]];
        self.chunk(0x2005, &[head.concat(), content.concat()])
    }

    pub fn cel(&mut self, layer: u16, corner: [i16; 2], width: u16, pixels: &[u8]) -> &mut Self {
        self.cel_at_depth(layer, corner, 0, width, pixels)
    }

    pub fn cel_at_depth(&mut self, layer: u16, corner: [i16; 2], z: i16, width: u16, pixels: &[u8]) -> &mut Self {
        let height = pixels.len() as u16 / (width * self.bits / 8);
        self.any_cel(layer, corner, 2, z, &[words(&[width, height]), packed(pixels)])
    }

    pub fn link(&mut self, layer: u16, frame: u16) -> &mut Self {
        self.any_cel(layer, [0, 0], 1, 0, &[words(&[frame])])
    }

    /// The three highest bits of a cell flip x, flip y and swap the two.
    pub fn tiles(&mut self, layer: u16, columns: u16, cells: &[u32]) -> &mut Self {
        let size = words(&[columns, cells.len() as u16 / columns, 32]);
        let masks = dwords(&[0x1fff_ffff, 0x8000_0000, 0x4000_0000, 0x2000_0000]);
        self.any_cel(layer, [0, 0], 3, 0, &[size, masks, vec![0; 10], packed(&dwords(cells))])
    }

    pub fn palette(&mut self, first: u32, colors: &[[u8; 4]]) -> &mut Self {
        let end = first + colors.len() as u32;
        let entries = colors.iter().flat_map(|color| [&[0, 0], &color[..]].concat()).collect();
        self.chunk(0x2019, &[dwords(&[end, first, end - 1, 0, 0]), entries])
    }

    /// Each with its name, its first and last frame, its direction and its repeats.
    pub fn tags(&mut self, tags: &[(&str, [u16; 2], u8, u16)]) -> &mut Self {
        let tag = |&(name, frames, direction, repeats): &(&str, [u16; 2], u8, u16)| {
            [words(&frames), vec![direction], words(&[repeats]), vec![0; 10], string(name)].concat()
        };
        self.chunk(0x2018, &[words(&[tags.len() as u16]), vec![0; 8], tags.iter().flat_map(tag).collect()])
    }

    /// `bounds` and `center` are left, top, width and height.
    pub fn slice(
        &mut self,
        name: &str,
        bounds: [u32; 4],
        center: Option<[u32; 4]>,
        pivot: Option<[u32; 2]>,
    ) -> &mut Self {
        let flags = u32::from(center.is_some()) | u32::from(pivot.is_some()) << 1;
        let more = Vec::from_iter(center.into_iter().flatten().chain(pivot.into_iter().flatten()));
        self.chunk(0x2022, &[dwords(&[1, flags, 0]), string(name), dwords(&[0]), dwords(&bounds), dwords(&more)])
    }

    /// It belongs to the chunk before it.
    pub fn user_data(&mut self, text: &str) -> &mut Self {
        self.chunk(0x2020, &[dwords(&[1]), string(text)])
    }

    pub fn bytes(&self) -> Vec<u8> {
        let [width, height] = self.size;
        let head =
            [words(&[0xa5e0, self.frames.len() as u16, width, height, self.bits]), dwords(&[self.flags]), vec![0; 110]];
        let frame = |(milliseconds, chunks): &(u16, Vec<Vec<u8>>)| {
            block(&[
                words(&[0xf1fa, chunks.len() as u16, *milliseconds, 0]),
                dwords(&[chunks.len() as u32]),
                chunks.concat(),
            ])
        };
        block(&[head.concat(), self.frames.iter().flat_map(frame).collect()])
    }
}
