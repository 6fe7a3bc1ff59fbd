//! `*.tilemap.toml`: one layer of tiles on a grid. An object shows it, and a level has an object for each layer.

use serde::{Deserialize, Serialize};

use super::is_id;
use super::tile_set::{LARGEST_TILE, require_pixels};
use crate::diagnostic::{Diagnostic, Place};
use crate::text::{Document, Entries, Field, Fields, Style};
use crate::tiles::{Cells, Grid, MOST_SETS, Orientation, Tile, read_row, write_rows};
use crate::value::{Table, Value};
use crate::words::words;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TileMap {
    pub id: String,
    pub name: Option<String>,
    /// Their ids. A tile names its set by an index here.
    pub tile_sets: Vec<String>,
    pub grid: Grid,
    pub order: DrawingOrder,
    pub cells: Cells,
    /// They are drawn over the cells, in this order.
    pub loose: Vec<LooseTile>,
}

words! {
    /// In which order an orthogonal map's cells are drawn: along a row, and then from row to row.
    DrawingOrder "drawing order" {
        RightDown = "right_down",
        RightUp = "right_up",
        LeftDown = "left_down",
        LeftUp = "left_up",
    }
}

/// A tile in no cell: one that is stacked on another, off the grid or translucent. It is only drawn.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct LooseTile {
    pub tile: Tile,
    /// It is drawn as it would be in a cell whose box has its top left corner here.
    pub position: [f64; 2],
    pub opacity: f64,
}

impl TileMap {
    /// What is wrong with it, whatever else the project holds.
    pub fn flaws(&self, file: &Place) -> Vec<Diagnostic> {
        let mut flaws = Vec::new();
        let Grid { orientation, cell_size, hex_side, .. } = self.grid;
        if !cell_size.iter().all(|side| (1..=LARGEST_TILE).contains(side)) {
            flaws.push(file.key("cell_size").error(format!("a cell's side has 1 to {LARGEST_TILE} pixels")));
        }
        let longest = cell_size[usize::from(!self.grid.shifts_columns())];
        if orientation == Orientation::Hexagonal && hex_side > longest {
            flaws.push(file.key("hex_side").error(format!("a side of these hexagons has {longest} pixels at most")));
        }
        if self.tile_sets.len() > MOST_SETS {
            flaws.push(file.key("tile_sets").error(format!("a map can use {MOST_SETS} tile sets at most")));
        }
        for (index, loose) in self.loose.iter().enumerate() {
            let place = |key: &str| file.key("loose").index(index).key(key);
            require_pixels(&loose.position, || place("position"), &mut flaws);
            if !(0.0..=1.0).contains(&loose.opacity) {
                flaws.push(place("opacity").error("an opacity lies between 0 and 1"));
            }
        }
        flaws
    }
}

impl Document for TileMap {
    fn read(fields: &mut Fields) -> Self {
        let mut map = Self { id: fields.id(is_id), name: fields.text("name"), ..Self::default() };
        fields.set("tile_sets", &mut map.tile_sets, |mut sets| sets.references(MOST_SETS));
        fields.require("cell_size", "[16, 16]");
        fields.set("cell_size", &mut map.grid.cell_size, |size| size.size(LARGEST_TILE));
        fields.set("grid", &mut map.grid.orientation, |word| word.word());
        fields.set("stagger", &mut map.grid.stagger, |word| word.word());
        fields.set("hex_side", &mut map.grid.hex_side, |side| side.int(0..=LARGEST_TILE.into()));
        fields.set("order", &mut map.order, |word| word.word());
        let loose = |it: &mut Fields| {
            it.require("tile", "\"12\"");
            let tile = it.get("tile", |tile| tile.parsed(str::parse));
            let position = it.get("position", |position| position.vec2()).unwrap_or_default();
            let opacity = it.get("opacity", |opacity| opacity.float()).unwrap_or(1.0);
            Some(LooseTile { tile: tile?, position, opacity })
        };
        map.loose = fields.get("loose", |list| list.list(loose)).into_iter().flatten().flatten().collect();
        let mut row = |key: &str, row: Field| row.parsed(|text| read_row(&mut map.cells, key, text));
        fields.get("rows", |rows| rows.keyed(&mut row));
        map
    }

    fn table(&self) -> Table {
        let loose = |it: &LooseTile| {
            let placed = Entries::default().text("tile", Some(&it.tile.to_string()));
            placed
                .maybe("position", Some(Value::vec2(it.position)))
                .unless("opacity", it.opacity, 1.0, Value::number)
                .into()
        };
        let rows = write_rows(&self.cells).into_iter().map(|(y, row)| (y.to_string(), Value::Text(row)));
        Entries::id(&self.id)
            .text("name", self.name.as_deref())
            .list("tile_sets", &self.tile_sets, |id| id.as_str().into())
            .maybe("cell_size", Some(Value::vec2(self.grid.size().into())))
            .word("grid", self.grid.orientation)
            .word("stagger", self.grid.stagger)
            .unless("hex_side", i64::from(self.grid.hex_side), 0, Value::Int)
            .word("order", self.order)
            .list("loose", &self.loose, loose)
            .section("rows", Entries(rows.collect()))
            .0
    }

    fn style(keys: &[&str]) -> Style {
        match keys {
            ["rows"] => Style::Section,
            ["loose"] => Style::Lines,
            _ => Style::Inline,
        }
    }
}
