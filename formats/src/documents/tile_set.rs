//! `*.tileset.toml`: the pictures of tiles, and what else is known of each.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::is_id;
use crate::diagnostic::{Diagnostic, Place};
use crate::physics::{self, LARGEST};
use crate::text::{Document, Entries, Field, Fields, Style};
use crate::tiles::{Compass, MOST_TILES};
use crate::types::{Color, Constant};
use crate::value::{Table, Value};
use crate::words::{Word, words};

/// The longest side of a tile or a cell, in pixels.
pub const LARGEST_TILE: u32 = 8192;
/// How many polygons one tile can collide with.
pub const MOST_TILE_SHAPES: usize = 32;
const MOST_COST: f64 = 1000.0;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TileSet {
    pub id: String,
    pub name: Option<String>,
    /// An image that is cut into tiles, numbered from 0 at the top left, row by row.
    pub image: Option<String>,
    /// Of a tile in `image`. Without it, a tile there is as large as a cell of the map.
    pub tile_size: Option<[u32; 2]>,
    /// The pixels of `image` left of and above the first tile.
    pub margin: u32,
    /// The pixels between two tiles.
    pub spacing: u32,
    /// Moves each tile's picture from its place, which is the bottom left corner of its cell's box.
    pub offset: [f64; 2],
    pub fit: TileFit,
    /// Whether a tile blocks its whole cell, unless it says otherwise.
    pub solid: bool,
    /// Whether all its tiles that block are one-way.
    pub one_way: bool,
    /// By number. A tile of `image` need not be listed.
    pub tiles: BTreeMap<u32, TileKind>,
}

words! {
    /// How large a tile's picture is drawn.
    TileFit "way to fit" {
        OwnSize = "own_size",
        /// As large as the cell's box.
        Stretch = "stretch",
        /// As large as fits into that in its own proportions, and centered.
        Contain = "contain",
    }
}

/// What a tile set says of one tile.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TileKind {
    /// What graphs can know it by. Several tiles may have one.
    pub name: Option<String>,
    /// An image of its own.
    pub image: Option<String>,
    /// Left, top, width and height in its own image, or else in the set's.
    pub region: Option<[u32; 4]>,
    /// Multiplies its picture. Without a picture, it fills the cell's box.
    pub color: Option<Color>,
    /// The tiles that it shows in turn, for ever.
    pub frames: Vec<TileFrame>,
    /// Whether it blocks. Without this it does if the set is solid, or it has shapes or is one-way.
    pub solid: Option<bool>,
    /// Polygons that block in place of the whole cell, in pixels from the top left of its picture.
    pub shapes: Vec<Vec<[f64; 2]>>,
    /// It blocks only what comes down on it: with its shapes, or else its whole cell.
    pub one_way: bool,
    /// How many times as long a path through it counts.
    pub cost: f64,
    pub terrain: Option<String>,
    /// A [`Compass::bit`] for each way in which its picture goes on into more of its terrain.
    pub joins: u8,
    /// Its weight among the tiles of its terrain that fit a cell equally well.
    pub chance: f64,
    /// Each a bool, an int, a float or a text.
    pub properties: BTreeMap<String, Constant>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TileFrame {
    pub tile: u32,
    pub seconds: f64,
}

impl Default for TileKind {
    fn default() -> Self {
        Self {
            name: None,
            image: None,
            region: None,
            color: None,
            frames: Vec::new(),
            solid: None,
            shapes: Vec::new(),
            one_way: false,
            cost: 1.0,
            terrain: None,
            joins: 0,
            chance: 1.0,
            properties: BTreeMap::new(),
        }
    }
}

impl TileSet {
    /// How many columns and rows of tiles an image of this size holds, in a map with cells of `cell_size`.
    pub fn cut(&self, image: [u32; 2], cell_size: [u32; 2]) -> [u32; 2] {
        let size = self.tile_size.unwrap_or(cell_size);
        [0, 1].map(|axis| {
            image[axis].saturating_add(self.spacing).saturating_sub(self.margin) / (size[axis] + self.spacing)
        })
    }

    /// The image with a tile's picture, and the picture's left, top, width and height there.
    pub fn picture(
        &self,
        number: u32,
        cell_size: [u32; 2],
        size_of: impl Fn(&str) -> Option<[u32; 2]>,
    ) -> Option<(&str, [u32; 4])> {
        let kind = self.tiles.get(&number);
        let own = kind.and_then(|kind| kind.image.as_deref());
        let image = own.or(self.image.as_deref())?;
        let size @ [width, height] = size_of(image)?;
        if let Some(region) = kind.and_then(|kind| kind.region).or(own.map(|_| [0, 0, width, height])) {
            return Some((image, region));
        }
        Some((image, self.region(number, size, cell_size)?))
    }

    /// The left, top, width and height of the tile that is cut with this number from an image of this size.
    pub fn region(&self, number: u32, image: [u32; 2], cell_size: [u32; 2]) -> Option<[u32; 4]> {
        let ([columns, rows], [width, height]) = (self.cut(image, cell_size), self.tile_size.unwrap_or(cell_size));
        let row = number.checked_div(columns).filter(|&row| row < rows)?;
        let place = |index: u32, side: u32| self.margin + index * (side + self.spacing);
        Some([place(number % columns, width), place(row, height), width, height])
    }

    /// What is wrong with it, whatever else the project holds.
    pub fn flaws(&self, file: &Place) -> Vec<Diagnostic> {
        let mut flaws = Vec::new();
        let sides = self.tile_size.into_iter().flatten();
        if sides.clone().any(|side| side == 0) || sides.chain([self.margin, self.spacing]).any(|it| it > LARGEST_TILE) {
            flaws.push(file.key("tile_size").error(format!("a tile's side has 1 to {LARGEST_TILE} pixels")));
        }
        require_pixels(&self.offset, || file.key("offset"), &mut flaws);
        for (number, kind) in &self.tiles {
            let flaw = kind.flaw().or((*number >= MOST_TILES).then(|| ("", no_number())));
            flaws.extend(flaw.map(|(key, message)| file.key("tiles").key(&number.to_string()).key(key).error(message)));
        }
        flaws
    }
}

fn no_number() -> String {
    format!("a tile's key is its number, from 0 to {}", MOST_TILES - 1)
}

pub(super) fn require_pixels(pair: &[f64; 2], place: impl FnOnce() -> Place, flaws: &mut Vec<Diagnostic>) {
    if !pair.iter().all(|half| half.abs() <= LARGEST) {
        flaws.push(place().error(format!("expected two numbers from -{LARGEST} to {LARGEST}")));
    }
}

impl TileKind {
    /// The first key that is wrong, and why.
    fn flaw(&self) -> Option<(&'static str, String)> {
        let is_region = |region: [u32; 4]| region.iter().all(|&it| it <= LARGEST_TILE) && !region[2..].contains(&0);
        Some(if !self.region.is_none_or(is_region) {
            ("region", format!("a region has a width and a height, and no number above {LARGEST_TILE}"))
        } else if !self.frames.iter().all(|frame| (0.001..=LARGEST).contains(&frame.seconds)) {
            ("frames", format!("a frame lasts from 0.001 to {LARGEST} seconds"))
        } else if !(1.0..=MOST_COST).contains(&self.cost) {
            ("cost", format!("a cost lies between 1 and {MOST_COST}"))
        } else if !(0.0..=LARGEST).contains(&self.chance) {
            ("chance", format!("a chance lies between 0 and {LARGEST}"))
        } else if self.shapes.len() > MOST_TILE_SHAPES {
            ("shapes", format!("a tile can have {MOST_TILE_SHAPES} shapes at most"))
        } else {
            ("shapes", self.shapes.iter().find_map(|points| physics::check_polygon(points).err())?)
        })
    }

    fn read(fields: &mut Fields) -> Self {
        let number = |number: Field| number.int(0..=i64::from(MOST_TILES) - 1);
        let frame = |it: &mut Fields| {
            it.require("tile", "0");
            let tile = it.get("tile", number).unwrap_or_default();
            TileFrame { tile, seconds: it.get("seconds", |seconds| seconds.float()).unwrap_or(0.1) }
        };
        let region = |value: &Value| {
            let whole = |it: &Value| if let &Value::Int(int) = it { u32::try_from(int).ok() } else { None };
            value.as_list()?.iter().map(whole).collect::<Option<Vec<_>>>()?.try_into().ok()
        };
        let polygon = |value: &Value| value.as_list()?.iter().map(Value::as_vec2).collect();
        let shapes = |value: &Value| value.as_list()?.iter().map(polygon).collect();
        let joins = |value: &Value| {
            let mut words = value.as_text()?.split_whitespace();
            words.try_fold(0, |joins, word| Some(joins | Compass::named(word)?.bit()))
        };
        let property = |value: &Value| match value {
            &Value::Bool(bool) => Some(Constant::Bool(bool)),
            &Value::Int(int) => Some(Constant::Int(int)),
            &Value::Float(float) if float.is_finite() => Some(Constant::Float(float)),
            value => value.as_text().map(|text| Constant::Text(text.into())),
        };
        let mut kind = Self { name: fields.text("name"), image: fields.text("image"), ..Self::default() };
        kind.region =
            fields.get("region", |it| it.shaped(region, "left, top, width and height, as in [0, 32, 16, 16]"));
        kind.color = fields.get("color", |color| color.color());
        fields.set("frames", &mut kind.frames, |frames| frames.list(frame));
        kind.solid = fields.get("solid", |solid| solid.bool());
        let example = "a list of polygons, as in [[[0, 16], [16, 0], [16, 16]]]";
        fields.set("shapes", &mut kind.shapes, |it| it.shaped(shapes, example));
        kind.one_way = fields.flag("one_way");
        fields.set("cost", &mut kind.cost, |cost| cost.float());
        kind.terrain = fields.text("terrain");
        fields.set("joins", &mut kind.joins, |it| it.shaped(joins, "a text with some of \"n ne e se s sw w nw\""));
        fields.set("chance", &mut kind.chance, |chance| chance.float());
        let properties = |all: Field| all.map(|it| it.shaped(property, "true, false, a finite number or a text"));
        kind.properties = fields.get("properties", properties).into_iter().flatten().collect();
        kind
    }

    fn value(&self) -> Value {
        let whole = |number: u32| Value::Int(number.into());
        let frame = |it: &TileFrame| {
            let tile = Entries::default().maybe("tile", Some(whole(it.tile)));
            tile.maybe("seconds", Some(Value::number(it.seconds))).into()
        };
        let joins = |joins: u8| {
            let words = Compass::all().filter(|way| joins & way.bit() != 0).map(Word::word);
            Value::Text(words.collect::<Vec<_>>().join(" "))
        };
        let properties = self.properties.iter().filter_map(|(name, constant)| {
            let value = match *constant {
                Constant::Bool(bool) => bool.into(),
                Constant::Int(int) => int.into(),
                Constant::Float(float) => float.into(),
                Constant::Text(ref text) => Value::from(&**text),
                _ => return None,
            };
            Some((name.clone(), value))
        });
        Entries::default()
            .text("name", self.name.as_deref())
            .text("image", self.image.as_deref())
            .maybe("region", self.region.map(|region| Value::List(region.map(whole).into())))
            .maybe("color", self.color.map(|color| Value::Text(color.to_string())))
            .list("frames", &self.frames, frame)
            .maybe("solid", self.solid.map(Value::Bool))
            .list("shapes", &self.shapes, |points| Value::List(points.iter().copied().map(Value::vec2).collect()))
            .unless("one_way", self.one_way, false, Value::Bool)
            .unless("cost", self.cost, 1.0, Value::number)
            .text("terrain", self.terrain.as_deref())
            .unless("joins", self.joins, 0, joins)
            .unless("chance", self.chance, 1.0, Value::number)
            .section("properties", Entries(properties.collect()))
            .into()
    }
}

impl Document for TileSet {
    fn read(fields: &mut Fields) -> Self {
        let pixels = |pixels: Field| pixels.int(0..=LARGEST_TILE.into());
        let tile = |key: &str, mut tile: Field| match key
            .parse()
            .ok()
            .filter(|number: &u32| *number < MOST_TILES && number.to_string() == key)
        {
            Some(number) => Some((number, tile.fields(TileKind::read)?)),
            None => tile.refuse(no_number()),
        };
        Self {
            id: fields.id(is_id),
            name: fields.text("name"),
            image: fields.text("image"),
            tile_size: fields.get("tile_size", |size| size.size(LARGEST_TILE)),
            margin: fields.get("margin", pixels).unwrap_or_default(),
            spacing: fields.get("spacing", pixels).unwrap_or_default(),
            offset: fields.get("offset", |offset| offset.vec2()).unwrap_or_default(),
            fit: fields.get("fit", |fit| fit.word()).unwrap_or_default(),
            solid: fields.flag("solid"),
            one_way: fields.flag("one_way"),
            tiles: fields.get("tiles", |tiles| tiles.keyed(tile)).into_iter().flatten().map(|(_, it)| it).collect(),
        }
    }

    fn table(&self) -> Table {
        let tiles = self.tiles.iter().map(|(number, kind)| (number.to_string(), kind.value()));
        Entries::id(&self.id)
            .text("name", self.name.as_deref())
            .text("image", self.image.as_deref())
            .maybe("tile_size", self.tile_size.map(|size| Value::vec2(size.map(f64::from))))
            .unless("margin", i64::from(self.margin), 0, Value::Int)
            .unless("spacing", i64::from(self.spacing), 0, Value::Int)
            .unless("offset", self.offset, [0.0; 2], Value::vec2)
            .word("fit", self.fit)
            .unless("solid", self.solid, false, Value::Bool)
            .unless("one_way", self.one_way, false, Value::Bool)
            .section("tiles", Entries(tiles.collect()))
            .0
    }

    fn style(keys: &[&str]) -> Style {
        if keys == ["tiles"] { Style::Section } else { Style::Inline }
    }
}
