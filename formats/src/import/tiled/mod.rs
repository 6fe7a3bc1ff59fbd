//! Tiled maps as scenes: an object for each tile layer and image layer, and a group for each object layer.
//!
//! Both of Tiled's formats are read into the shape of its JSON, so that all else is written once. The `tiled` crate would
//! not do: it reads no JSON, refuses older XML that Tiled still opens, and unpacks a layer without a limit.

mod data;
mod layers;
mod node;
mod objects;
mod properties;
mod shapes;
mod terrains;
mod tile_objects;
mod tile_sets;
mod xml;

use glam::DVec2;
use typed_arena::Arena;

use super::scenes::{point, tidy};
use super::{Import, Result, Summary};
use crate::Word;
use crate::documents::{DrawingOrder, LARGEST_TILE, ObjectValues, PlacedObject, Scene};
use crate::tiles::{Cell, Grid, Orientation, Region, Stagger};
use crate::value::Value;
use node::{Files, Node};
use shapes::Projection;
use tile_sets::TileSets;

/// Tile sets and templates are among them, to be told what to import instead.
pub(super) const ENDINGS: &[&str] = &["tmx", "tmj", "json", "tsx", "tsj", "tx", "tj"];

const SCENE: &str = ".scene.toml";

/// A map on its way to a scene.
struct Map<'a, 'i, 'p> {
    import: &'i mut Import<'p>,
    files: Files<'a>,
    root: Node<'a>,
    grid: Grid,
    order: DrawingOrder,
    projection: Projection,
    sets: TileSets<'a>,
    scene: Scene,
    /// The least and the greatest corner of what is shown.
    shown: Option<[DVec2; 2]>,
    /// How many cells the layers so far have, and how many of them hold a tile.
    cells: u64,
    tiles: usize,
}

pub(super) fn import(import: &mut Import) -> Result<Summary> {
    let (arena, source) = (Arena::new(), import.source());
    let mut files = Files::new(&arena);
    let root = files.open(import, &source, "map")?;
    let grid = grid(root)?;
    let order = root.word("renderorder", |word| DrawingOrder::named(&word.replace('-', "_")))?.unwrap_or_default();
    let projection = Projection::of(&grid, DVec2::new(f64::from(root.count("height")?) * grid.size().x / 2.0, 0.0));
    let scene = Scene { id: import.asset_id(SCENE, &source, "", source.stem()), ..Scene::default() };
    let sets = TileSets::default();
    let mut map = Map { import, files, root, grid, order, projection, sets, scene, shown: None, cells: 0, tiles: 0 };

    let layers = map.layers()?;
    map.open_tile_sets()?;
    let objects = map.add_layers(&layers)?;
    map.add_own_objects(layers.len())?;
    map.import.add(SCENE, &map.scene);
    Ok(Summary::Tiled {
        orientation: grid.orientation.word().into(),
        tiles: map.tiles,
        objects,
        scenes: vec![map.scene.id],
    })
}

fn grid(root: Node) -> Result<Grid> {
    let written = root.required_text("orientation")?;
    let orientation = Orientation::named(written).ok_or_else(|| {
        root.error(format!(
            "is `{written:.40}`, and only orthogonal, isometric, staggered and hexagonal ones can be imported"
        ))
    })?;
    let side = |key| root.whole(key, 1..=LARGEST_TILE.into())?.ok_or_else(|| root.lacks(key));
    let mut grid = Grid { orientation, ..Grid::orthogonal([side("tilewidth")?, side("tileheight")?]) };
    if matches!(orientation, Orientation::Staggered | Orientation::Hexagonal) {
        grid.stagger = match (root.text("staggeraxis"), root.text("staggerindex")) {
            (Some("x"), Some("even")) => Stagger::EvenColumns,
            (Some("x"), _) => Stagger::OddColumns,
            (_, Some("even")) => Stagger::EvenRows,
            _ => Stagger::OddRows,
        };
        let along = usize::from(!grid.shifts_columns());
        if orientation == Orientation::Hexagonal {
            grid.hex_side = root.whole("hexsidelength", 0..=grid.cell_size[along].into())?.unwrap_or(0);
        }
        // Tiled keeps the halves of these cells on whole pixels.
        grid.cell_size[along] = (grid.hex_side + ((grid.cell_size[along] - grid.hex_side) & !1)).max(1);
        grid.cell_size[1 - along] = (grid.cell_size[1 - along] & !1).max(1);
    }
    Ok(grid)
}

impl ObjectValues {
    /// Sets a value unless it is the one that goes without saying.
    fn set_unless(&mut self, keys: &[&str], value: Value, default: Value) {
        if value != default {
            self.set(keys, value);
        }
    }
}

impl Map<'_, '_, '_> {
    /// A new object, which the map knows by `key`.
    fn object(&mut self, key: &str, name: &str) -> PlacedObject {
        PlacedObject { id: self.import.object_id(&self.scene.id, key, name), ..PlacedObject::default() }
    }

    fn show(&mut self, points: impl IntoIterator<Item = DVec2>) {
        let boxes = points.into_iter().map(|point| [point; 2]).chain(self.shown);
        self.shown = boxes.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
    }

    /// The map's background, what its class and properties make, and a camera that yields to any other.
    fn add_own_objects(&mut self, layers: usize) -> Result<()> {
        let (root, size) = (self.root, [self.root.count("width")?, self.root.count("height")?]);
        let paper = self.paper(size.map(|side| side.max(1)));
        let [least, most] = self.shown.unwrap_or(paper);
        if let Some(color) = root.color("backgroundcolor")? {
            let [least, most] = [least.min(paper[0]), most.max(paper[1])];
            let mut background = self.object("background", "background");
            background.values.set(&["position"], point(least.midpoint(most)));
            background.values.set(&["z"], Value::Int(-1 - layers as i64));
            background.values.set(&["box", "size"], point(most - least));
            background.values.set(&["box", "color"], Value::Text(color.to_string()));
            self.scene.objects.insert(0, background);
        }
        let mut own = self.object("map", "map");
        self.import.classify(root.file, &mut own, root.class(), &root.properties(&|_| None)?)?;
        self.scene.objects.extend(Some(own).filter(|own| own.asset.is_some()));

        self.import.add_camera(&mut self.scene, [least, most], self.grid.size());
        Ok(())
    }

    /// The corners of the map's own rectangle.
    fn paper(&self, size: [u32; 2]) -> [DVec2; 2] {
        let most = Cell::from(size.map(|side| side as i32 - 1));
        self.grid.bounds(Region { least: Cell::ZERO, most }).map(|it| it + self.projection.origin)
    }
}
