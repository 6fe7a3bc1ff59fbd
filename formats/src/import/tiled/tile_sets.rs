//! Tilesets, within a map or in files of their own, and the images of those and of image layers.

use std::collections::{BTreeMap, HashMap};

use glam::DVec2;
use serde_json::Value as Json;

use super::data::{GlobalId, base64};
use super::node::Node;
use super::properties::{Blocking, Fields};
use super::shapes::{Outline, Projection, sound};
use super::{Map, terrains};
use crate::diagnostic::Place;
use crate::documents::{LARGEST_TILE, MOST_TILE_SHAPES, TileFit, TileFrame, TileKind, TileSet};
use crate::import::{BroughtImage, FieldValue, Import, Result, Source};
use crate::tiles::{Grid, MOST_TILES, Orientation};
use crate::types::{Color, Constant};

const TILE_SET: &str = ".tileset.toml";

#[derive(Default)]
pub(super) struct TileSets<'a> {
    pub all: Vec<Set<'a>>,
    /// By the file and the part of it.
    known: HashMap<(Source, String), usize>,
    /// For the map and each template: the first global id of each of its sets, with the set's index in `all`.
    firsts: HashMap<&'a Source, BTreeMap<u32, usize>>,
}

pub(super) struct Set<'a> {
    pub node: Node<'a>,
    pub document: TileSet,
    /// Which part of its file it is.
    pub part: String,
    /// What the file says of some tiles, by number.
    pub tiles: BTreeMap<u32, Node<'a>>,
    /// Those of its images, by id.
    sizes: HashMap<String, [u32; 2]>,
}

impl Set<'_> {
    pub(super) fn picture(&self, number: u32) -> Option<(&str, [u32; 4])> {
        self.document.picture(number, [1; 2], |id| self.sizes.get(id).copied())
    }

    pub(super) fn is_whole_image(&self, id: &str, region: [u32; 4]) -> bool {
        self.sizes.get(id).is_some_and(|&[width, height]| region == [0, 0, width, height])
    }
}

impl TileSets<'_> {
    /// Those of a map or a template, in their order.
    pub(super) fn of(&self, file: &Source) -> impl Iterator<Item = usize> {
        self.firsts.get(file).into_iter().flat_map(|firsts| firsts.values().copied())
    }

    /// The set and the number of the tile that a file means, if it has a picture.
    pub(super) fn find(&self, file: &Source, id: GlobalId) -> Option<(usize, u32)> {
        let (first, &index) = self.firsts.get(file)?.range(..=id.number()).next_back()?;
        let number = id.number() - first;
        (number < MOST_TILES && self.all[index].picture(number).is_some()).then_some((index, number))
    }
}

impl<'a> Map<'a, '_, '_> {
    pub(super) fn open_tile_sets(&mut self) -> Result<()> {
        self.root.list("tilesets", "tileset")?.into_iter().try_for_each(|entry| self.open_tile_set(entry))
    }

    /// `entry` is the set itself, or names its file.
    pub(super) fn open_tile_set(&mut self, entry: Node<'a>) -> Result<()> {
        let first = entry.whole("firstgid", 1..=(1 << 28) - 1)?.ok_or_else(|| entry.lacks("firstgid"))?;
        let (node, part) = match entry.path("source") {
            Some(file) => (self.files.open(self.import, &file, "tileset")?, String::new()),
            None if self.sets.firsts.get(entry.file).is_some_and(|it| it.contains_key(&first)) => return Ok(()),
            None => {
                let is_taken = |part: &str| self.sets.known.contains_key(&(entry.file.clone(), part.to_owned()));
                (entry, crate::documents::numbered(&format!("tileset {}", entry.name()), " ", is_taken))
            }
        };
        let index = *self.sets.known.entry((node.file.clone(), part.clone())).or_insert(self.sets.all.len());
        if index == self.sets.all.len() {
            let set = read(self.import, node, part)?;
            self.import.add(TILE_SET, &set.document);
            self.sets.all.push(set);
        }
        self.sets.firsts.entry(entry.file).or_default().insert(first, index);
        Ok(())
    }

    /// The id of a set for a layer. Whether a tile blocks is for its set to say, so a layer that blocks gets a copy.
    pub(super) fn tile_set_id(&mut self, index: usize, Blocking { solid, one_way }: Blocking) -> String {
        let Set { node, document, part, .. } = &self.sets.all[index];
        if solid != Some(true) {
            return document.id.clone();
        }
        let one_way = one_way.unwrap_or(document.one_way);
        let word = if one_way { "one-way" } else { "solid" };
        let id =
            self.import.asset_id(TILE_SET, node.file, &format!("{part}/{word}"), &format!("{}-{word}", document.id));
        self.import.add(TILE_SET, &TileSet { id: id.clone(), solid: true, one_way, ..document.clone() });
        id
    }
}

/// The image of a tileset, a tile or a layer. `part` tells an image within the file from its others.
pub(super) fn image(import: &mut Import, node: Node, part: &str) -> Result<Option<BroughtImage>> {
    let clear = node.color("transparentcolor")?;
    let (mut pixels, file, part) = match (node.path("image"), node.text("imagedata"), clear) {
        (Some(file), _, None) => return import.image(&file).map(Some),
        (Some(file), _, Some(clear)) => (import.pixels(&file)?, file, format!("without {clear}")),
        (None, Some(text), _) => {
            let damaged = |cause: &dyn std::fmt::Display| node.error(format!("holds a damaged image: {cause}"));
            let bytes = base64(text).map_err(|error| damaged(&error))?;
            let pixels = crate::image::decode(&bytes).map_err(|error| damaged(&error))?.into_rgba8();
            (pixels, node.file.clone(), format!("image of {part}"))
        }
        (None, None, _) => return Ok(None),
    };
    if let Some(Color(clear)) = clear {
        pixels.pixels_mut().filter(|pixel| pixel.0[..3] == clear[..3]).for_each(|pixel| pixel.0 = [0; 4]);
    }
    import.add_image(&file, &part, file.stem(), &pixels).map(Some)
}

fn read<'a>(import: &mut Import, node: Node<'a>, part: String) -> Result<Set<'a>> {
    let name = Some(node.name()).filter(|name| !name.is_empty()).unwrap_or(node.file.stem());
    let pixels = |key, least| node.whole(key, least..=LARGEST_TILE.into());
    let mut document = TileSet { id: import.asset_id(TILE_SET, node.file, &part, name), ..TileSet::default() };
    let mut sizes = HashMap::new();
    if let Some(image) = image(import, node, &part)? {
        let side = |key| pixels(key, 1)?.ok_or_else(|| node.lacks(key));
        document.tile_size = Some([side("tilewidth")?, side("tileheight")?]);
        (document.margin, document.spacing) = (pixels("margin", 0)?.unwrap_or(0), pixels("spacing", 0)?.unwrap_or(0));
        document.image = Some(image.id.clone());
        sizes.insert(image.id, image.size);
    }
    if let Some(offset) = node.child("tileoffset", "tile offset") {
        document.offset = offset.pair(["x", "y"], 0.0)?.into();
    }
    document.fit = match (node.text("tilerendersize"), node.text("fillmode")) {
        (Some("grid"), Some("preserve-aspect-fit")) => TileFit::Contain,
        (Some("grid"), _) => TileFit::Stretch,
        _ => TileFit::OwnSize,
    };
    let mut fields = node.properties(&|_| None)?;
    let Blocking { solid, one_way } = Blocking::take(&mut fields, &[]);
    (document.solid, document.one_way) = (solid == Some(true), one_way == Some(true));
    note_fields(import, node, &fields);

    let tiles = tiles(node)?;
    let mut set = Set { node, document, part, tiles: tiles.iter().copied().collect(), sizes };
    tiles.iter().try_for_each(|&(number, tile)| set.read_tile(import, number, tile))?;
    // So JSON had the tiles' properties before Tiled 1.2.
    for (number, values) in node.json["tileproperties"].as_object().into_iter().flatten() {
        let tile = Json::from_iter([
            ("properties", values.clone()),
            ("propertytypes", node.json["tilepropertytypes"][number].clone()),
        ]);
        let kind = set.document.tiles.entry(tile_number(node, number)?).or_default();
        add_properties(import, node.file, kind, node.beside(&tile, "tile").properties(&|_| None)?);
    }
    terrains::read(import, node, &tiles, &mut set.document)?;
    set.document.tiles.retain(|_, kind| *kind != TileKind::default());
    match set.document.flaws(&Place::default()).first() {
        Some(flaw) => Err(node.error(format!("cannot be imported: {}", flaw.message))),
        None => Ok(set),
    }
}

fn tile_number(set: Node, key: &str) -> Result<u32> {
    let number = key.parse().ok().filter(|&number| number < MOST_TILES);
    number.ok_or_else(|| set.error(format!("has a tile `{key:.20}`, which is no number below {MOST_TILES}")))
}

/// Before Tiled 1.2, JSON had them by their numbers.
fn tiles(set: Node) -> Result<Vec<(u32, Node)>> {
    if let Some(by_number) = set.json["tiles"].as_object() {
        return by_number.iter().map(|(key, tile)| Ok((tile_number(set, key)?, set.beside(tile, "tile")))).collect();
    }
    let number = |tile: Node| tile.whole("id", 0..=i64::from(MOST_TILES) - 1)?.ok_or_else(|| tile.lacks("id"));
    set.list("tiles", "tile")?.into_iter().map(|tile| Ok((number(tile)?, tile))).collect()
}

/// Lists the properties of something that has no place for any.
pub(super) fn note_fields(import: &mut Import, owner: Node, fields: &Fields) {
    let names: Vec<_> = fields.iter().map(|(name, _)| format!("`{name}`")).collect();
    if !names.is_empty() {
        import.note(owner.file, format!("the properties {} of {} are left out", names.join(", "), owner.called()));
    }
}

impl Set<'_> {
    fn read_tile(&mut self, import: &mut Import, number: u32, tile: Node) -> Result<()> {
        let mut kind =
            TileKind { name: Some(tile.class().to_owned()).filter(|it| !it.is_empty()), ..TileKind::default() };
        if let Some(BroughtImage { id, size: [width, height] }) =
            image(import, tile, &format!("{} {number}", self.part))?
        {
            let side =
                |key, default| Ok(tile.whole(key, 0..=LARGEST_TILE.into())?.filter(|&it| it > 0).unwrap_or(default));
            let region = [side("x", 0)?, side("y", 0)?, side("width", width)?, side("height", height)?];
            kind.region = (region != [0, 0, width, height]).then_some(region);
            kind.image = Some(id.clone());
            self.sizes.insert(id, [width, height]);
        }
        for frame in tile.list("animation", "frame")? {
            let shown = frame.whole("tileid", 0..=i64::from(MOST_TILES) - 1)?.ok_or_else(|| frame.lacks("tileid"))?;
            kind.frames
                .push(TileFrame { tile: shown, seconds: frame.number("duration")?.unwrap_or(0.0).max(1.0) / 1000.0 });
        }
        kind.chance = tile.number("probability")?.unwrap_or(1.0).max(0.0);
        add_properties(import, tile.file, &mut kind, tile.properties(&|_| None)?);
        self.document.tiles.insert(number, kind);
        let Some((shapes, (_, [.., height]))) = tile.child("objectgroup", "tile").zip(self.picture(number)) else {
            return Ok(());
        };
        let projection = self.projection(height)?;
        let kind = self.document.tiles.entry(number).or_default();
        for object in shapes.list("objects", "object")? {
            kind.one_way |= Blocking::take(&mut object.properties(&|_| None)?, &[]).one_way == Some(true);
            let polygons = Outline::of(object, &projection)?.polygons();
            let why = match polygons.iter().map(|it| sound(it)).collect::<std::result::Result<Vec<_>, _>>() {
                Ok(polygons) if polygons.is_empty() => "it is a point".to_owned(),
                Ok(polygons) if kind.shapes.len() + polygons.len() > MOST_TILE_SHAPES => {
                    format!("a tile has room for {MOST_TILE_SHAPES}")
                }
                Ok(polygons) => {
                    kind.shapes.extend(polygons);
                    continue;
                }
                Err(why) => why,
            };
            import
                .note(tile.file, format!("a shape of the tile {number} of {} is left out: {why}", self.node.called()));
        }
        Ok(())
    }

    /// That of the shapes of a tile that is so high. An isometric cell lies at the bottom of its tile.
    fn projection(&self, height: u32) -> Result<Projection> {
        let Some(grid) = self.node.child("grid", "grid").filter(|it| it.text("orientation") == Some("isometric"))
        else {
            return Ok(Projection::FLAT);
        };
        let side = |key| grid.whole(key, 1..=LARGEST_TILE.into())?.ok_or_else(|| grid.lacks(key));
        let grid = Grid { orientation: Orientation::Isometric, ..Grid::orthogonal([side("width")?, side("height")?]) };
        Ok(Projection::of(&grid, DVec2::new(grid.size().x / 2.0, f64::from(height) - grid.size().y)))
    }
}

/// A tile's properties can also say that it blocks, and what it costs a path.
fn add_properties(import: &mut Import, file: &Source, kind: &mut TileKind, fields: Fields) {
    let Blocking { solid, one_way } = Blocking::take(&mut fields.clone(), &[]);
    // Tiled's `false` is what a tile has that nobody has ticked, and takes no shape away.
    (kind.solid, kind.one_way) = (solid.filter(|&solid| solid), kind.one_way || one_way == Some(true));
    let mut open = fields;
    while let Some((name, value)) = open.pop() {
        let constant = match value {
            FieldValue::Bool(bool) => Constant::Bool(bool),
            FieldValue::Int(int) => Constant::Int(int),
            FieldValue::Float(float) => Constant::Float(float),
            FieldValue::Text(text) => Constant::Text(text),
            FieldValue::Color(color) => Constant::Text(color.to_string()),
            FieldValue::File(file) => Constant::Text(file.to_string()),
            FieldValue::Record(members) => {
                open.extend(members.into_iter().map(|(member, value)| (format!("{name}.{member}"), value)));
                continue;
            }
            FieldValue::List(items) => {
                open.extend(items.into_iter().enumerate().map(|(index, value)| (format!("{name}.{index}"), value)));
                continue;
            }
            _ => continue,
        };
        if name.eq_ignore_ascii_case("cost") {
            match constant {
                Constant::Int(cost @ 1..=1000) => kind.cost = cost as f64,
                Constant::Float(cost @ 1.0..=1000.0) => kind.cost = cost,
                _ => import.note(file, "a tile's `cost` is no number from 1 to 1000, so paths take it for 1"),
            }
        }
        kind.properties.insert(name, constant);
    }
}
