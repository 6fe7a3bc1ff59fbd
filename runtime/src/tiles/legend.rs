//! What each tile of a map looks like and how it blocks, worked out once when the game is loaded.
//!
//! Points here are in pixels from the top left corner of a cell's box, unless they are said to be a picture's.

use std::sync::Arc;

use glam::{DAffine2, DMat2, DVec2};
use smallvec::SmallVec;
use spindle_formats::Color;
use spindle_formats::documents::{TileFit, TileKind, TileMap, TileSet};
use spindle_formats::pack::Pack;
use spindle_formats::tiles::{Flips, Grid, Orientation, Terrains, Tile};

use super::{bounds_of, transformed};
use crate::physics::convex_parts;
use crate::world::direction;

#[derive(Debug)]
pub(crate) struct Legend {
    pub map: Arc<TileMap>,
    /// For each of the map's sets, unless it is missing.
    sheets: Vec<Option<Arc<Sheet>>>,
    pub terrains: Arc<Terrains>,
    /// The corners of a cell.
    outline: Vec<DVec2>,
    /// A box that holds any tile's picture, however it is flipped.
    pub picture_reach: [DVec2; 2],
    /// Likewise for what a tile blocks, if any does.
    pub solid_reach: Option<[DVec2; 2]>,
}

/// A tile set on a grid. Maps with both in common share it.
#[derive(Debug)]
struct Sheet {
    set: Arc<TileSet>,
    grid: Grid,
    /// The set's image by its index in the pack, and its size.
    image: Option<(u32, [u32; 2])>,
    /// Sorted by number.
    listed: Vec<Listed>,
    picture_reach: [DVec2; 2],
    solid_reach: Option<[DVec2; 2]>,
}

#[derive(Debug)]
struct Listed {
    number: u32,
    look: Look,
    /// Each frame's tile, and when in the loop it ends.
    frames: Vec<(u32, f64)>,
    /// Convex, in its picture's pixels.
    shapes: Vec<Vec<DVec2>>,
    is_whole: bool,
    one_way: bool,
    cost: f64,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Look {
    /// An image by its index in the pack, and the left, top, width and height in it.
    pub picture: Option<(u32, [u32; 4])>,
    pub color: Option<Color>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Block {
    Cell { one_way: bool },
    Shapes { one_way: bool },
}

impl Block {
    pub(crate) fn is_one_way(self) -> bool {
        let (Self::Cell { one_way } | Self::Shapes { one_way }) = self;
        one_way
    }
}

impl Legend {
    /// One for each of the pack's tile maps.
    pub(crate) fn all(pack: &Pack) -> Vec<Self> {
        let (mut legends, mut made) = (Vec::<Self>::new(), Vec::<Arc<Sheet>>::new());
        for map in &pack.tile_maps {
            let mut sheet = |id: &String| {
                let set = &pack.tile_sets[pack.tile_sets.binary_search_by_key(&id, |set| &set.id).ok()?];
                let known = made.iter().find(|sheet| Arc::ptr_eq(&sheet.set, set) && sheet.grid == map.grid).cloned();
                Some(known.unwrap_or_else(|| made.push_mut(Arc::new(Sheet::new(set, map.grid, pack))).clone()))
            };
            let sheets: Vec<_> = map.tile_sets.iter().map(&mut sheet).collect();
            let terrains = match legends.iter().find(|other| other.map.tile_sets == map.tile_sets) {
                Some(other) => other.terrains.clone(),
                None => Arc::new(Terrains::of(sheets.iter().map(|sheet| Some(&*sheet.as_ref()?.set)))),
            };
            let present = || sheets.iter().flatten();
            let picture_reach = bounds_of(present().flat_map(|sheet| sheet.picture_reach)).unwrap_or_default();
            let solid_reach = bounds_of(present().filter_map(|sheet| sheet.solid_reach).flatten());
            let outline = map.grid.outline();
            legends.push(Self { map: map.clone(), sheets, terrains, outline, picture_reach, solid_reach });
        }
        legends
    }

    fn sheet(&self, tile: Tile) -> Option<&Sheet> {
        self.sheets.get(tile.set())?.as_deref()
    }

    /// The map's sets that are there, each with its index among them.
    pub(super) fn sets(&self) -> impl Iterator<Item = (usize, &TileSet)> {
        self.sheets.iter().enumerate().filter_map(|(index, sheet)| Some((index, &*sheet.as_ref()?.set)))
    }

    pub(super) fn has(&self, tile: Tile) -> bool {
        let number = tile.number();
        self.sheet(tile).is_some_and(|sheet| sheet.listed(number).is_some() || sheet.cut(number).is_some())
    }

    pub(super) fn kind(&self, tile: Tile) -> Option<&TileKind> {
        self.sheet(tile)?.set.tiles.get(&tile.number())
    }

    pub(super) fn cost(&self, tile: Tile) -> f64 {
        self.sheet(tile).and_then(|sheet| sheet.listed(tile.number())).map_or(1.0, |listed| listed.cost)
    }

    pub(crate) fn block(&self, tile: Tile) -> Option<Block> {
        let sheet = self.sheet(tile)?;
        match sheet.listed(tile.number()) {
            Some(listed) if listed.is_whole => Some(Block::Cell { one_way: listed.one_way }),
            Some(listed) => (!listed.shapes.is_empty()).then_some(Block::Shapes { one_way: listed.one_way }),
            None => (sheet.set.solid && self.has(tile)).then_some(Block::Cell { one_way: sheet.set.one_way }),
        }
    }

    pub(super) fn is_solid(&self, tile: Tile) -> bool {
        self.block(tile).is_some_and(|block| !block.is_one_way())
    }

    /// The convex polygons that a tile blocks with. Their corners go either way around.
    pub(crate) fn solids(&self, tile: Tile) -> impl Iterator<Item = SmallVec<[DVec2; 4]>> {
        let whole = matches!(self.block(tile), Some(Block::Cell { .. })).then(|| self.outline[..].into());
        let shaped = self.sheet(tile).and_then(|sheet| Some((sheet, sheet.listed(tile.number())?)));
        whole.into_iter().chain(shaped.into_iter().flat_map(move |(sheet, listed)| sheet.shapes(listed, tile.flips())))
    }

    /// What a tile shows at a time, and the transform from the unit square to where it shows that.
    pub(crate) fn look(&self, tile: Tile, seconds: f64) -> Option<(Look, DAffine2)> {
        let sheet = self.sheet(tile)?;
        let (mut number, mut listed) = (tile.number(), sheet.listed(tile.number()));
        if let Some(frames @ [.., (_, length)]) = listed.map(|listed| &listed.frames[..]) {
            // A microsecond short counts, as it does for waits.
            let time = (seconds + 1e-6).rem_euclid(*length);
            number = frames[frames.partition_point(|&(_, end)| end <= time).min(frames.len() - 1)].0;
            listed = sheet.listed(number);
        }
        let look = listed.map_or_else(|| Look { picture: sheet.cut(number), color: None }, |listed| listed.look);
        (look.picture.is_some() || look.color.is_some()).then(|| (look, sheet.place(sheet.size(look), tile.flips())))
    }
}

impl Sheet {
    fn new(set: &Arc<TileSet>, grid: Grid, pack: &Pack) -> Self {
        let find = |id: &str| {
            let index = pack.images.binary_search_by_key(&id, |image| &image.id).ok()?;
            Some((index as u32, pack.images[index].size))
        };
        let listed = set.tiles.iter().map(|(&number, kind)| {
            let picture = set.picture(number, grid.cell_size, |id| Some(find(id)?.1));
            let ends = kind.frames.iter().scan(0.0, |end, frame| {
                *end += frame.seconds;
                Some((frame.tile, *end))
            });
            let blocks = kind.solid.unwrap_or(set.solid || kind.one_way || !kind.shapes.is_empty());
            Listed {
                number,
                look: Look { picture: picture.and_then(|(id, region)| Some((find(id)?.0, region))), color: kind.color },
                frames: ends.collect(),
                shapes: kind.shapes.iter().filter(|_| blocks).flat_map(|points| convex_parts(points)).collect(),
                is_whole: blocks && kind.shapes.is_empty(),
                one_way: kind.one_way || set.one_way,
                cost: kind.cost,
            }
        });
        let (image, listed) = (set.image.as_deref().and_then(find), listed.collect());
        let mut sheet =
            Self { set: set.clone(), grid, image, listed, picture_reach: [DVec2::ZERO; 2], solid_reach: None };
        (sheet.picture_reach, sheet.solid_reach) = (sheet.picture_reach(), sheet.solid_reach());
        sheet
    }

    fn all_flips(&self) -> impl Iterator<Item = Flips> + use<> {
        (0..if self.grid.orientation == Orientation::Hexagonal { 32 } else { 8 }).map(|bits| Flips {
            diagonal: bits & 1 != 0,
            x: bits & 2 != 0,
            y: bits & 4 != 0,
            sixths: bits >> 3,
        })
    }

    fn picture_reach(&self) -> [DVec2; 2] {
        let looks = self.listed.iter().map(|listed| listed.look).chain([Look { picture: self.cut(0), color: None }]);
        let mut sizes: Vec<_> = looks.map(|look| self.size(look)).collect();
        sizes.dedup();
        let places = sizes.into_iter().flat_map(|size| self.all_flips().map(move |flips| self.place(size, flips)));
        bounds_of(places.flat_map(|place| transformed(&place, [DVec2::ZERO, DVec2::ONE]))).unwrap_or_default()
    }

    fn solid_reach(&self) -> Option<[DVec2; 2]> {
        let whole =
            (self.set.solid || self.listed.iter().any(|it| it.is_whole)).then(|| [DVec2::ZERO, self.grid.size()]);
        let shaped = self.listed.iter().filter(|listed| !listed.shapes.is_empty());
        let shapes = shaped.flat_map(|listed| self.all_flips().flat_map(|flips| self.shapes(listed, flips)));
        bounds_of(shapes.flatten().chain(whole.into_iter().flatten()))
    }

    fn listed(&self, number: u32) -> Option<&Listed> {
        Some(&self.listed[self.listed.binary_search_by_key(&number, |listed| listed.number).ok()?])
    }

    /// The picture of a tile of the set's image.
    fn cut(&self, number: u32) -> Option<(u32, [u32; 4])> {
        let (image, size) = self.image?;
        Some((image, self.set.region(number, size, self.grid.cell_size)?))
    }

    fn size(&self, look: Look) -> DVec2 {
        look.picture.map_or(self.grid.size(), |(_, [.., width, height])| DVec2::new(width.into(), height.into()))
    }

    fn shapes(&self, listed: &Listed, flips: Flips) -> impl Iterator<Item = SmallVec<[DVec2; 4]>> {
        listed.shapes.iter().map(move |shape| {
            let size = self.size(listed.look);
            let place = self.place(size, flips) * DAffine2::from_scale(size.recip());
            shape.iter().map(|&point| place.transform_point2(point)).collect()
        })
    }

    /// From the unit square to where a picture of this size is drawn.
    fn place(&self, size: DVec2, flips: Flips) -> DAffine2 {
        let cell = self.grid.size();
        let (room, drawn) = match self.set.fit {
            TileFit::OwnSize => (size, size),
            TileFit::Stretch => (cell, cell),
            TileFit::Contain => (cell, size * (cell / size).min_element()),
        };
        let (mut axes, mut room) = (DMat2::from_diagonal(drawn), room);
        if flips.diagonal {
            (axes, room) = (DMat2::from_cols(DVec2::Y * drawn.x, DVec2::X * drawn.y), DVec2::new(room.y, room.x));
        }
        let sign = |is_flipped| if is_flipped { -1.0 } else { 1.0 };
        axes = DMat2::from_diagonal(DVec2::new(sign(flips.x), sign(flips.y))) * axes;
        if flips.sixths > 0 && self.grid.orientation == Orientation::Hexagonal {
            let turn = direction(f64::from(flips.sixths) * 60.0);
            axes = DMat2::from_cols(turn, turn.perp()) * axes;
        }
        let center = DVec2::new(room.x / 2.0, cell.y - room.y / 2.0) + DVec2::from(self.set.offset) * (drawn / size);
        DAffine2::from_mat2_translation(axes, center - axes * DVec2::splat(0.5))
    }
}
