//! A sprite's frames as Aseprite shows them: its visible layers, laid over each other.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io::Read;
use std::ops::Range;
use std::rc::Rc;

use aseprite_loader::binary::blend_mode::BlendMode;
use aseprite_loader::binary::chunks::cel::{CelChunk, CelContent};
use aseprite_loader::binary::chunks::layer::{LayerChunk, LayerType};
use aseprite_loader::binary::chunks::tileset::TilesetFlags;
use flate2::read::ZlibDecoder;
use image::RgbaImage;

use super::blend::{Pixel, blend, times};
use super::file::Sprite;
use crate::image::LONGEST_SIDE;

// The loader's names for a layer's flags have wrong values.
const VISIBLE: u16 = 1;
const BACKGROUND: u16 = 8;
const REFERENCE: u16 = 64;

// The header's flags.
const LAYERS_HAVE_OPACITY: u32 = 1;
const GROUPS_ARE_COMPOSED: u32 = 2;

const DEEPEST_GROUP: u16 = 16;
/// How many pixels are unpacked and blended for one sprite, in all its layers and frames. A small file can ask for any.
const MOST_WORK: u64 = 1 << 30;

type Result<T> = std::result::Result<T, String>;

pub(super) struct Renderer<'a> {
    sprite: &'a Sprite<'a>,
    bytes_per_pixel: usize,
    /// The frame that is rendered next.
    frame: usize,
    palette: [Pixel; 256],
    tilesets: HashMap<u32, Rc<[u8]>>,
    work: u64,
}

/// What is drawn in one go.
enum Item<'a> {
    Cel(&'a CelChunk<'a>),
    /// The layers in it.
    Group(Range<usize>),
}

/// Whether a layer is part of the picture, if its groups are.
pub(super) fn is_shown(layer: &LayerChunk) -> bool {
    layer.flags.bits() & (VISIBLE | REFERENCE) == VISIBLE
}

impl<'a> Renderer<'a> {
    pub(super) fn new(sprite: &'a Sprite<'a>) -> Result<Self> {
        let depth = sprite.header.color_depth;
        let bytes_per_pixel =
            depth.pixel_size().ok_or_else(|| format!("no sprite has {} bits a pixel", depth.bpp()))?;
        crate::image::within_limit([sprite.header.width, sprite.header.height].map(u32::from))
            .map_err(|it| it.to_string())?;
        if sprite.layers.iter().any(|layer| layer.child_level > DEEPEST_GROUP) {
            return Err(format!("groups of layers can lie {DEEPEST_GROUP} deep in each other at most"));
        }
        Ok(Self { sprite, bytes_per_pixel, frame: 0, palette: [[0; 4]; 256], tilesets: HashMap::new(), work: 0 })
    }

    pub(super) fn next_frame(&mut self) -> Result<RgbaImage> {
        for &(index, color) in &self.sprite.frames[self.frame].colors {
            self.palette.get_mut(index).into_iter().for_each(|entry| *entry = color);
        }
        let canvas = self.layers(0..self.sprite.layers.len());
        self.frame += 1;
        let mut canvas = canvas.map_err(|cause| format!("in frame {}, {cause}", self.frame))?;
        // What is clear in an indexed sprite still has the color of its index, as in Aseprite's own export.
        if self.bytes_per_pixel == 1 {
            let [red, green, blue, _] = self.palette[usize::from(self.sprite.header.transparent_index)];
            canvas.pixels_mut().filter(|pixel| pixel[3] == 0).for_each(|pixel| pixel.0 = [red, green, blue, 0]);
        }
        Ok(canvas)
    }

    fn spend(&mut self, pixels: u64) -> Result<()> {
        self.work += pixels;
        if self.work > MOST_WORK { Err(format!("its layers come to more than {MOST_WORK} pixels")) } else { Ok(()) }
    }

    fn layers(&mut self, range: Range<usize>) -> Result<RgbaImage> {
        let Sprite { header, layers, .. } = self.sprite;
        self.spend(u64::from(header.width) * u64::from(header.height) + range.len() as u64)?;
        let mut canvas = RgbaImage::new(header.width.into(), header.height.into());
        for (index, item) in self.items(range) {
            let layer = &layers[index];
            let is_plain = header.flags & LAYERS_HAVE_OPACITY == 0 || layer.flags.bits() & BACKGROUND != 0;
            let opacity = if is_plain { 255 } else { layer.opacity.into() };
            match item {
                Item::Group(inside) => {
                    let group = self.layers(inside)?;
                    let size = [header.width, header.height].map(i64::from);
                    let pixel = |x, y| group.get_pixel(x as u32, y as u32).0;
                    paint(&mut canvas, [0; 2], size, layer.blend_mode, opacity, pixel);
                }
                Item::Cel(cel) => {
                    self.cel(&mut canvas, layer, cel, opacity)
                        .map_err(|it| format!("the layer `{}` {it}", layer.name))?;
                }
            }
        }
        Ok(canvas)
    }

    /// The cels and composed groups of these layers from back to front, each after its layer's index.
    fn items(&self, range: Range<usize>) -> Vec<(usize, Item<'a>)> {
        let Sprite { header, layers, frames, .. } = self.sprite;
        let (mut items, mut index, mut place) = (Vec::new(), range.start, 0);
        while index < range.end {
            let layer = &layers[index];
            let inside = layers[index + 1..range.end].iter().take_while(|it| it.child_level > layer.child_level);
            let mut next = index + 1 + inside.count();
            match (layer.layer_type, frames[self.frame].cels.get(&index)) {
                _ if !is_shown(layer) => {}
                (LayerType::Group, _) if header.flags & GROUPS_ARE_COMPOSED == 0 => next = index + 1,
                (LayerType::Group, _) => items.push(((place, 0), index, Item::Group(index + 1..next))),
                (_, Some(cel)) => items.push(((place + i32::from(cel.z_index), cel.z_index), index, Item::Cel(cel))),
                (_, None) => {}
            }
            (index, place) = (next, place + 1);
        }
        items.sort_by_key(|&(depth, ..)| depth);
        items.into_iter().map(|(_, index, item)| (index, item)).collect()
    }

    fn cel(&mut self, canvas: &mut RgbaImage, layer: &LayerChunk, own: &'a CelChunk, opacity: i32) -> Result<()> {
        let (corner, opacity) = ([own.x, own.y].map(i64::from), times(opacity, own.opacity.into()));
        let cel = match own.content {
            CelContent::LinkedCel { frame_position } => (self.sprite.frames.get(usize::from(frame_position)))
                .and_then(|frame| frame.cels.get(&own.layer_index.into()))
                .ok_or("is linked to a cel that is not there")?,
            _ => own,
        };
        let painted = match cel.content {
            CelContent::Image(ref image) => {
                let size = [image.width, image.height].map(i64::from);
                let data = self.unpack(image.data, image.compressed, size[0] * size[1], self.bytes_per_pixel)?;
                paint(canvas, corner, size, layer.blend_mode, opacity, |x, y| self.color(layer, &data, y * size[0] + x))
            }
            // The loader has the two masks the wrong way round.
            CelContent::CompressedTilemap {
                width,
                height,
                bits_per_tile: 32,
                bitmask_tile_id: id_mask,
                bitmask_x_flip: y_mask,
                bitmask_y_flip: x_mask,
                bitmask_diagonal_flip: diagonal_mask,
                data,
            } => {
                let ([tile_width, tile_height], tiles, empty) = self.tileset(layer)?;
                let [columns, rows] = [width, height].map(i64::from);
                let cells = self.unpack(data, true, columns * rows, size_of::<u32>())?;
                let pixel = |x: i64, y: i64| {
                    let cell =
                        u32::from_le_bytes(cells.as_chunks().0[(y / tile_height * columns + x / tile_width) as usize]);
                    let flip =
                        |at: i64, side: i64, mask: u32| if cell & mask == 0 { at % side } else { side - 1 - at % side };
                    let (x, y) = (flip(x, tile_width, x_mask), flip(y, tile_height, y_mask));
                    let (x, y) = if cell & diagonal_mask == 0 { (x, y) } else { (y, x) };
                    let at = (i64::from(cell & id_mask) * tile_height + y).saturating_mul(tile_width).saturating_add(x);
                    if cell == empty || x >= tile_width || y >= tile_height {
                        [0; 4]
                    } else {
                        self.color(layer, &tiles, at)
                    }
                };
                paint(canvas, corner, [columns * tile_width, rows * tile_height], layer.blend_mode, opacity, pixel)
            }
            _ => return Err("has a kind of cel that is not known".to_owned()),
        };
        self.spend(painted)
    }

    /// The size of a layer's tiles, their pixels one below the other, and the cell that is empty.
    fn tileset(&mut self, layer: &LayerChunk) -> Result<([i64; 2], Rc<[u8]>, u32)> {
        let set = layer.tileset_index.and_then(|id| self.sprite.tilesets.get(&id)).ok_or("has no tileset")?;
        let size = [set.width, set.height].map(i64::from);
        if !self.tilesets.contains_key(&set.id) {
            let tiles = set.tiles.as_ref().ok_or("has its tileset in another file, which is not read")?;
            let count = (size[0] * size[1]).saturating_mul(set.number_of_tiles.into());
            let pixels = self.unpack(tiles.data, true, count, self.bytes_per_pixel)?;
            self.tilesets.insert(set.id, pixels.into());
        }
        let empty = if set.flags.contains(TilesetFlags::TILE_0_EMPTY) { 0 } else { u32::MAX };
        Ok((size, self.tilesets[&set.id].clone(), empty))
    }

    /// Exactly `count` items of `size` bytes.
    fn unpack(&mut self, data: &'a [u8], is_packed: bool, count: i64, size: usize) -> Result<Cow<'a, [u8]>> {
        if count > i64::from(LONGEST_SIDE).pow(2) {
            return Err(format!("has more than {LONGEST_SIDE} × {LONGEST_SIDE} pixels"));
        }
        self.spend(count as u64)?;
        let (length, mut unpacked) = (count as usize * size, Vec::new());
        let bytes = if is_packed {
            ZlibDecoder::new(data).take(length as u64 + 1).read_to_end(&mut unpacked).ok().map(|_| unpacked.into())
        } else {
            data.get(..length).map(Cow::Borrowed)
        };
        bytes.filter(|bytes| bytes.len() == length).ok_or_else(|| "has damaged pixels".to_owned())
    }

    fn color(&self, layer: &LayerChunk, pixels: &[u8], at: i64) -> Pixel {
        let is_background = layer.flags.bits() & BACKGROUND != 0;
        match usize::try_from(at).ok().and_then(|at| pixels.chunks_exact(self.bytes_per_pixel).nth(at)) {
            Some(&[red, green, blue, alpha]) => [red, green, blue, alpha],
            Some(&[gray, alpha]) => [gray, gray, gray, alpha],
            Some(&[index]) if is_background || index != self.sprite.header.transparent_index => {
                self.palette[usize::from(index)]
            }
            _ => [0; 4],
        }
    }
}

/// Blends a rectangle of pixels onto the canvas, and gives how many of them lie on it.
fn paint(
    canvas: &mut RgbaImage,
    corner: [i64; 2],
    size: [i64; 2],
    mode: BlendMode,
    opacity: i32,
    pixel: impl Fn(i64, i64) -> Pixel,
) -> u64 {
    let along = |axis: usize, side: u32| corner[axis].max(0)..(corner[axis] + size[axis]).min(side.into());
    let (columns, rows) = (along(0, canvas.width()), along(1, canvas.height()));
    let mut painted = 0;
    for y in rows {
        for x in columns.clone() {
            let (front, back) = (pixel(x - corner[0], y - corner[1]), &mut canvas.get_pixel_mut(x as u32, y as u32).0);
            if front != [0; 4] {
                *back = blend(mode, *back, front, opacity);
            }
            painted += 1;
        }
    }
    painted
}
