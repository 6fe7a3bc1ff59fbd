//! Tile sets: one for each of LDtk's tilesets that is used, and one for the values of each int grid.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use super::World;
use super::json::{Layer, LayerDefinition, Tileset, Uid};
use crate::documents::{LARGEST_TILE, TileKind, TileSet, slug};
use crate::import::classes::loose;
use crate::import::{BroughtImage, Result};
use crate::tiles::{MOST_TILES, Tile};
use crate::types::{Color, Constant};

const TILE_SET: &str = ".tileset.toml";

// LDtk does not say what blocks. These parts of the names of a value, its group and its layer do.
const SOLID_WORDS: &[&str] = &["wall", "solid", "colli", "block"];
const PASSABLE_WORDS: &[&str] = &["ladder", "water", "lava", "spike", "nonsolid", "nocolli", "background"];
const ONE_WAY_WORDS: &[&str] = &["oneway"];

pub(super) struct Tilesets<'a> {
    definitions: &'a [Tileset],
    /// Those that layers or entities use.
    used: HashSet<Uid>,
    cut: IndexMap<Uid, Cut>,
    /// The ids of the sets of values, by their layer's definition.
    values: HashMap<Uid, String>,
}

/// A tile set that is being made.
pub(super) struct Cut {
    set: TileSet,
    image_size: [u32; 2],
}

impl<'a> Tilesets<'a> {
    pub(super) fn of(definitions: &'a [Tileset]) -> Self {
        Self { definitions, used: HashSet::new(), cut: IndexMap::new(), values: HashMap::new() }
    }
}

impl Cut {
    pub(super) fn id(&self) -> &str {
        &self.set.id
    }

    pub(super) fn side(&self) -> u32 {
        self.set.tile_size.unwrap_or_default()[0]
    }

    /// The tile whose picture has this corner in the image, and that picture's height. LDtk also has tiles that the
    /// image's edge cuts short: these get numbers behind all whole ones.
    pub(super) fn tile_at(&mut self, corner: [u32; 2]) -> Option<(Tile, u32)> {
        let (side, [columns, rows]) = (self.side(), self.set.cut(self.image_size, [1; 2]));
        let [width, height] = [0, 1].map(|axis| self.image_size[axis].saturating_sub(corner[axis]).min(side));
        let [column, row] = corner.map(|at| at.saturating_sub(self.set.margin) / (side + self.set.spacing));
        if column < columns && row < rows {
            return Some((Tile::new(0, row * columns + column)?, side));
        }
        let number =
            Some(columns * rows).filter(|_| width > 0 && height > 0)? + if row < rows { row } else { rows + column };
        let tile = Tile::new(0, number)?;
        self.set.tiles.entry(number).or_default().region = Some([corner[0], corner[1], width, height]);
        Some((tile, height))
    }

    /// What the set says of the tile that LDtk counts so.
    fn kind(&mut self, definition: &Tileset, id: u32) -> Option<&mut TileKind> {
        let step = definition.tile_grid_size + definition.spacing;
        let columns = definition.px_wid.saturating_sub(2 * definition.padding).div_ceil(step);
        let corner = [id.checked_rem(columns)?, id / columns]
            .map(|it| it.saturating_mul(step).saturating_add(definition.padding));
        let (tile, _) = self.tile_at(corner)?;
        Some(self.set.tiles.entry(tile.number()).or_default())
    }
}

impl<'a> World<'a, '_> {
    fn tileset(&self, uid: Uid) -> Result<&'a Tileset> {
        let found = self.tilesets.definitions.iter().find(|it| it.uid == uid);
        found.ok_or_else(|| self.file.error(format!("the tileset with the uid {uid} has no definition")))
    }

    /// Brings in the image of a tileset, if it has one.
    pub(super) fn image(&mut self, uid: Uid) -> Result<Option<BroughtImage>> {
        let Tileset { identifier, rel_path, .. } = self.tileset(uid)?;
        if self.tilesets.used.insert(uid) && rel_path.is_none() {
            let instead = "its tiles are left out, and entities are colored shapes";
            self.note(format!("the tileset `{identifier}` has no image file, as LDtk's own icons have not: {instead}"));
        }
        rel_path.as_ref().map(|path| self.import.image(&self.file.beside(path))).transpose()
    }

    pub(super) fn tile_set(&mut self, uid: Uid) -> Result<Option<&mut Cut>> {
        if !self.tilesets.cut.contains_key(&uid) {
            let Some(image) = self.image(uid)? else { return Ok(None) };
            let cut = self.cut(self.tileset(uid)?, image)?;
            self.tilesets.cut.insert(uid, cut);
        }
        Ok(self.tilesets.cut.get_mut(&uid))
    }

    fn cut(&mut self, definition: &Tileset, image: BroughtImage) -> Result<Cut> {
        let &Tileset { uid, ref identifier, tile_grid_size: side, spacing, padding: margin, .. } = definition;
        if side == 0 || side.max(spacing).max(margin) > LARGEST_TILE {
            return Err(self
                .file
                .error(format!("the tiles of `{identifier}` can have 1 to {LARGEST_TILE} pixels a side")));
        }
        let id = self.import.asset_id(TILE_SET, &self.file, &uid.to_string(), identifier);
        let (name, tile_size) = (Some(identifier.clone()), Some([side; 2]));
        let set = TileSet { id, name, image: Some(image.id), tile_size, margin, spacing, ..TileSet::default() };
        let mut cut = Cut { set, image_size: image.size };
        for (tag, &tile) in definition.enum_tags.iter().flat_map(|tag| tag.tile_ids.iter().map(move |id| (tag, id))) {
            let Some(kind) = cut.kind(definition, tile) else { continue };
            kind.name.get_or_insert_with(|| slug(&tag.enum_value_id));
            kind.properties.insert(slug(&tag.enum_value_id), Constant::Bool(true));
        }
        for custom in &definition.custom_data {
            let Some(kind) = cut.kind(definition, custom.tile_id) else { continue };
            kind.properties.insert("data".to_owned(), Constant::Text(custom.data.clone()));
        }
        Ok(cut)
    }

    /// The id of the set that has a tile of one color for each value of an int grid.
    pub(super) fn value_set(&mut self, layer: &Layer, definition: &LayerDefinition) -> String {
        if let Some(id) = self.tilesets.values.get(&definition.uid) {
            return id.clone();
        }
        let name = format!("{} values", layer.identifier);
        let id = self.import.asset_id(TILE_SET, &self.file, &format!("values {}", definition.uid), &name);
        let (mut set, mut blocking) = (TileSet { id: id.clone(), ..TileSet::default() }, Vec::new());
        for (turn, value) in (1..).zip(&definition.int_grid_values) {
            let group = definition.int_grid_values_groups.iter().find(|group| Some(group.uid) == value.group_uid);
            let names =
                [value.identifier.as_ref(), group.and_then(|it| it.identifier.as_ref()), Some(&layer.identifier)];
            let says =
                |words: &[&str]| names.iter().flatten().any(|name| words.iter().any(|it| loose(name).contains(it)));
            let (number, one_way) = (value.value.unwrap_or(turn).min(MOST_TILES - 1), says(ONE_WAY_WORDS));
            let solid = (says(SOLID_WORDS) && !says(PASSABLE_WORDS) && !one_way).then_some(true);
            let name = value.identifier.as_deref().map(slug);
            if solid.is_some() || one_way {
                blocking.push(format!("`{}`", name.clone().unwrap_or_else(|| number.to_string())));
            }
            let color = Some(Color::parse(&value.color).unwrap_or_default());
            set.tiles.insert(number, TileKind { name, color, solid, one_way, ..TileKind::default() });
        }
        self.import.add(TILE_SET, &set);
        let blocking = if blocking.is_empty() { "none".to_owned() } else { blocking.join(", ") };
        let layer = &layer.identifier;
        self.note(format!(
            "of the values of `{layer}`, these block by their names: {blocking}; the tile set `{id}` says so"
        ));
        self.tilesets.values.insert(definition.uid, id.clone());
        id
    }

    pub(super) fn add_tile_sets(&mut self) {
        self.tilesets.cut.values().for_each(|cut| self.import.add(TILE_SET, &cut.set));
        for unused in self.tilesets.definitions.iter().filter(|it| it.rel_path.is_some()) {
            if !self.tilesets.used.contains(&unused.uid) {
                self.note(format!("the tileset `{}` is left out, since no level shows it", unused.identifier));
            }
        }
    }
}
