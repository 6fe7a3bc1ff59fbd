//! A tile set as a sheet to pick tiles from, and the inspector of tiles, sets and maps.

use glam::Vec2;
use spindle_formats::documents::{DrawingOrder, LARGEST_TILE, LooseTile, TileFit, TileSet};
use spindle_formats::tiles::{MOST_SETS, MOST_TILES, Orientation, Stagger, Tile};
use spindle_formats::{AssetKind, Documents, Table, Type, Value, Word};
use spindle_project::edits::{document, keys};

use super::Part;
use crate::fields::{Field, Surroundings};
use crate::forms::{Keyed, choice_row, next_button, number, row, whole};
use crate::gui::fonts::Icon;
use crate::gui::{Gui, Rect, theme};
use crate::literal;
use crate::session::Session;
use crate::sheets::{Sheet, Tiles};

const WAYS: [&str; 9] = ["nw", "n", "ne", "w", "", "e", "sw", "s", "se"];

/// That of the first map which uses the set.
fn cell_size(documents: &Documents, set: &TileSet) -> [u32; 2] {
    documents.tile_maps.values().find(|map| map.tile_sets.contains(&set.id)).map_or([16; 2], |map| map.grid.cell_size)
}

pub(super) fn show(gui: &Gui, session: &mut Session, file: &str) -> Option<()> {
    let compiled = session.compiled.clone();
    let set = compiled.documents.tile_sets.get(file)?;
    let tiles = Tiles::of(gui, &compiled.documents, set, cell_size(&compiled.documents, set));
    gui.hint(match set.image {
        Some(_) => "Click a tile to say how it blocks. Green marks what blocks, and a gold dot a terrain.",
        None => "Choose an image in the inspector, or add tiles and give each a color or an image.",
    });
    if set.image.is_none() && gui.action(Some(Icon::Add), "Add tile", 0.0) {
        let (next, grey) = (tiles.count.to_string(), Some("#8890a8".into()));
        session.attempt("Add tile", |documents| keys::set(documents, file, &["tiles", &next, "color"], grey));
    }
    let (_scope, selected) = (gui.scope("Tiles"), session.part.clone());
    let side = (gui.room() / tiles.columns as f32 - 4.0).clamp(32.0, 72.0).floor();
    let paint = |number, area: Rect| {
        tiles.paint(gui, number, area);
        let kind = set.tiles.get(&number).cloned().unwrap_or_default();
        let scale = area.size() / tiles.sheet.map_or(Vec2::splat(16.0), Sheet::frame_size);
        for shape in &kind.shapes {
            gui.line(
                shape.iter().chain(shape.first()).map(|&it| area.min + glam::DVec2::from(it).as_vec2() * scale),
                theme::SCENE,
                2.0,
            );
        }
        if kind.shapes.is_empty() && (kind.one_way || kind.solid.unwrap_or(set.solid)) {
            let height = if kind.one_way || set.one_way { 6.0 } else { side };
            gui.outline(Rect::sized(area.min, Vec2::new(side, height)).grown(-1.0), theme::SCENE, 0.0, 2.0);
        }
        kind.terrain.inspect(|_| gui.disc(area.center(), 4.0, theme::GOLD));
        if selected == Some(Part::Tile(number)) {
            gui.outline(area, theme::ACCENT, 0.0, 3.0);
        }
    };
    let clicked = gui
        .child_window("tiles")
        .horizontal_scrollbar(true)
        .build(|| gui.cells(tiles.count, tiles.columns, side, paint));
    clicked.flatten().inspect(|&number| session.select_part(Some(Part::Tile(number))));
    Some(())
}

fn word_row<W: Word>(gui: &Gui, label: &str, tip: &str, now: W) -> Option<W> {
    choice_row(gui, label, tip, now.word(), W::CHOICES.options).map(|index| W::ALL[index])
}

fn size_field() -> Field {
    Field::Ranged(Type::Vec2, [1.0, LARGEST_TILE.into()])
}

pub(super) fn inspect_set(gui: &Gui, session: &mut Session, file: &str) -> Option<()> {
    let (set, values) = (session.compiled.documents.tile_sets.get(file)?.clone(), session.written(file));
    let cell = Value::vec2(cell_size(&session.compiled.documents, &set).map(f64::from));
    let mut form = Keyed { gui, session, file, values: &values, table: &[] };
    form.row("image", "It is cut into tiles.", Field::Typed(Type::Asset(AssetKind::Image)), "");
    form.row("tile_size", "Of a tile in the image. Unless you set it, it is the map's cell size.", size_field(), cell);
    form.row("margin", "The pixels before the first tile.", whole(0.0, 4096.0), Value::Int(0));
    form.row("spacing", "The pixels between two tiles.", whole(0.0, 4096.0), Value::Int(0));
    form.row("offset", "Moves each tile's picture and shapes.", Field::Typed(Type::Vec2), Value::vec2([0.0; 2]));
    word_row::<TileFit>(gui, "Fit", "How a tile of another size is put into a cell.", set.fit)
        .inspect(|fit| form.set("fit", Some(fit.word().into())));
    form.row("solid", "All its tiles block, unless one says otherwise.", Field::Typed(Type::Bool), false);
    form.row("one_way", "Its tiles block only what comes down on them.", Field::Typed(Type::Bool), false);
    Some(())
}

pub(super) fn inspect_tile(gui: &Gui, session: &mut Session, file: &str, tile: u32) -> Option<()> {
    let (compiled, values, key) = (session.compiled.clone(), session.written(file), tile.to_string());
    let (set, around) = (compiled.documents.tile_sets.get(file)?, Surroundings::of(&compiled.documents));
    let (kind, table) = (set.tiles.get(&tile).cloned().unwrap_or_default(), ["tiles", &key]);
    gui.section((Icon::TileSet, theme::SCENE), &format!("Tile {tile}"), "", None);
    let mut form = Keyed { gui, session, file, values: &values, table: &table };
    let (switch, empty) = (|| Field::Typed(Type::Bool), || Value::List(Vec::new()));
    form.row("name", "What graphs find it by.", Field::Typed(Type::Text), "");
    form.row("solid", "It blocks its whole cell.", switch(), set.solid || kind.one_way || !kind.shapes.is_empty());
    form.row("one_way", "It blocks only what comes down on it.", switch(), false);
    let [w, h] = set.tile_size.unwrap_or(cell_size(&compiled.documents, set)).map(f64::from);
    let presets = [
        ("Slope up", vec![[0.0, h], [w, 0.0], [w, h]]),
        ("Slope down", vec![[0.0, 0.0], [w, h], [0.0, h]]),
        ("Top half", vec![[0.0, 0.0], [w, 0.0], [w, h / 2.0], [0.0, h / 2.0]]),
        ("Bottom half", vec![[0.0, h / 2.0], [w, h / 2.0], [w, h], [0.0, h]]),
    ];
    if let Some(index) =
        choice_row(gui, "Make it a", "Gives it one of the usual shapes.", "Shape…", &presets.each_ref().map(|it| it.0))
    {
        form.set(
            "shapes",
            Some(Value::List(vec![Value::List(presets[index].1.iter().copied().map(Value::vec2).collect())])),
        );
    }
    form.row(
        "shapes",
        "Polygons that block, in pixels from its top left.",
        Field::Typed(Type::list(Type::list(Type::Vec2))),
        empty(),
    );
    form.row("cost", "How many times as long a path through it counts.", number(1.0, 1000.0), Value::Int(1));
    form.row("image", "An image of its own.", Field::Typed(Type::Asset(AssetKind::Image)), "");
    let (tip, list) =
        ("Its left, top, width and height in the image, if it is not on the grid.", Type::list(Type::Int));
    form.row("region", tip, Field::Typed(list), empty());
    form.row("color", "Multiplies its picture, or fills the cell.", Field::Typed(Type::Color), "#ffffff");

    let frames = Value::List(kind.frames.iter().map(|it| Value::Int(it.tile.into())).collect());
    let seconds = Value::number(kind.frames.first().map_or(0.2, |it| it.seconds));
    let listed =
        row(gui, "Frames", "The tiles that it shows in turn.", Field::Typed(Type::list(Type::Int)), &frames, &around);
    let timed = (!kind.frames.is_empty())
        .then(|| row(gui, "Seconds each", "", number(0.01, 100.0), &seconds, &around))
        .flatten();
    if listed.is_some() || timed.is_some() {
        let own = |index: usize| kind.frames.get(index).map(|it| Value::number(it.seconds));
        let frame = |(index, tile): (usize, &Value)| {
            let seconds = timed.clone().or(own(index)).unwrap_or(seconds.clone());
            Value::Table(Table::from([("tile".into(), tile.clone()), ("seconds".into(), seconds)]))
        };
        form.set(
            "frames",
            Some(Value::List(listed.unwrap_or(frames).as_list()?.iter().enumerate().map(frame).collect())),
        );
    }

    form.row(
        "terrain",
        "Painting a terrain picks those of its tiles that fit their neighbors.",
        Field::Typed(Type::Text),
        "",
    );
    if kind.terrain.is_some() {
        joins(&mut form);
        form.row("chance", "Its weight among the tiles that fit equally well.", number(0.001, 1000.0), Value::Int(1));
    }
    let table = ["tiles", &key, "properties"];
    form.table = &table;
    let _scope = gui.scope("Properties");
    for (name, value) in values.get(&table).and_then(Value::as_table).into_iter().flatten() {
        let _scope = gui.scope(name);
        gui.label(name, theme::LABEL, "");
        gui.word_field("Value", &literal::spell(value), "", gui.room_beside(1))
            .inspect(|it| form.set(name, Some(literal::parse(it))));
        next_button(gui, Icon::Remove, "Remove").then(|| form.set(name, None));
    }
    gui.word_field("New", "", "Name a property of your own, then Enter", gui.room())
        .map(|name| form.set(&name, Some(true.into())))
}

/// Eight switches around the tile, for the neighbors toward which its picture goes on.
fn joins(form: &mut Keyed) {
    let (gui, _scope) = (form.gui, form.gui.scope("Joins"));
    let now = form.values.get(&[form.table, &["joins"]].concat()).and_then(Value::as_text).unwrap_or_default();
    let is_on = |way: &str| now.split_whitespace().any(|it| it == way);
    gui.label("Joins", theme::LABEL, "The neighbors toward which its picture goes on.");
    let paint = |index: u32, area: Rect| {
        let way = WAYS[index as usize];
        gui.fill(
            area.grown(-2.0),
            if way.is_empty() {
                theme::DIM
            } else if is_on(way) {
                theme::GOLD
            } else {
                theme::BUTTON
            },
            3.0,
        );
    };
    if let Some(clicked) = gui.cells(9, 3, 22.0, paint).map(|index| WAYS[index as usize]) {
        let ways = Vec::from_iter(WAYS.into_iter().filter(|&way| !way.is_empty() && is_on(way) != (way == clicked)));
        form.set("joins", Some(Value::Text(ways.join(" "))).filter(|_| !ways.is_empty()));
    }
}

pub(super) fn inspect_map(gui: &Gui, session: &mut Session, file: &str) -> Option<()> {
    let compiled = session.compiled.clone();
    let (old, around) = (compiled.documents.tile_maps.get(file)?, Surroundings::of(&compiled.documents));
    let (mut sets, mut grid) = (old.tile_sets.clone(), old.grid);
    // A tile names its set by its place in the list, so that only grows, and shrinks at its end.
    for index in 0..(old.tile_sets.len() + 1).min(MOST_SETS) {
        let (label, now) = (format!("Tile set {}", index + 1), old.tile_sets.get(index).map_or("", String::as_str));
        match row(gui, &label, "", Field::Typed(Type::Asset(AssetKind::TileSet)), &now.into(), &around) {
            Some(Value::Text(id)) if id.is_empty() => sets.truncate(sets.len() - usize::from(index + 1 == sets.len())),
            Some(Value::Text(id)) if index < sets.len() => sets[index] = id,
            Some(Value::Text(id)) => sets.push(id),
            _ => {}
        }
    }
    let size = row(gui, "Cell size", "", size_field(), &Value::vec2(grid.cell_size.map(f64::from)), &around);
    grid.cell_size = size.and_then(|it| it.as_vec2()).map_or(grid.cell_size, |size| size.map(|side| side as u32));
    grid.orientation = word_row(gui, "Grid", "", grid.orientation).unwrap_or(grid.orientation);
    if matches!(grid.orientation, Orientation::Staggered | Orientation::Hexagonal) {
        grid.stagger = word_row::<Stagger>(gui, "Stagger", "What is shifted by half a cell.", grid.stagger)
            .unwrap_or(grid.stagger);
    }
    if grid.orientation == Orientation::Hexagonal {
        let side =
            row(gui, "Hex side", "", whole(0.0, LARGEST_TILE.into()), &Value::Int(grid.hex_side.into()), &around);
        grid.hex_side = side
            .and_then(|it| it.as_number())
            .map_or(grid.hex_side, |side| side as u32)
            .min(grid.cell_size[0].min(grid.cell_size[1]));
    }
    let order =
        word_row::<DrawingOrder>(gui, "Order", "In which order its tiles overlap.", old.order).unwrap_or(old.order);
    if (&sets, grid, order) != (&old.tile_sets, old.grid, old.order) {
        session.edit("Change tile map", |documents| {
            document(&mut documents.tile_maps, file)
                .map(|map| (map.tile_sets, map.grid, map.order) = (sets, grid, order))
        });
    }
    gui.hint("Drag it from Assets into the scene, and paint it there.");
    loose_tiles(gui, session, file)
}

fn loose_tiles(gui: &Gui, session: &mut Session, file: &str) -> Option<()> {
    let (compiled, _scope) = (session.compiled.clone(), gui.scope("Loose tiles"));
    let (loose, around) = (&compiled.documents.tile_maps.get(file)?.loose, Surroundings::of(&compiled.documents));
    let mut edit = |name, change: &dyn Fn(&mut Vec<LooseTile>)| {
        session.edit(name, |documents| document(&mut documents.tile_maps, file).map(|map| change(&mut map.loose)));
    };
    let tip = "Tiles in no cell, which are only drawn: each one's number, place and opacity.";
    if gui.section((Icon::TileMap, theme::SCENE), "Loose tiles", tip, Some((Icon::Add, "Add a loose tile"))) {
        let first = LooseTile { tile: Tile::new(0, 0)?, position: [0.0; 2], opacity: 1.0 };
        edit("Add loose tile", &|all| all.push(*all.last().unwrap_or(&first)));
    }
    let clipper = imgui::ListClipper::new(loose.len() as i32).items_height(gui.frame_height_with_spacing());
    for index in clipper.begin(gui).iter().map(|index| index as usize) {
        let (old, _scope, width) = (loose[index], gui.scope(&index.to_string()), gui.room_beside(1) / 4.0 - 4.0);
        let field = |name, field: Field, value, width: f32| {
            let changed = field.show(gui, name, &value, width.max(1.0), &around);
            gui.same_line_with_spacing(0.0, 4.0);
            changed
        };
        let tile = field("Tile", whole(0.0, MOST_TILES.into()), Value::Int(old.tile.number().into()), width);
        let position =
            field("Position", Field::Ranged(Type::Vec2, [-1e6, 1e6]), Value::vec2(old.position), 2.0 * width);
        let opacity = field("Opacity", number(0.0, 1.0), Value::number(old.opacity), width);
        let tile = tile.and_then(|it| Tile::new(old.tile.set(), it.as_number()? as u32));
        let new = LooseTile {
            tile: tile.map_or(old.tile, |it| it.flipped(old.tile.flips())),
            position: position.and_then(|it| it.as_vec2()).unwrap_or(old.position),
            opacity: opacity.and_then(|it| it.as_number()).unwrap_or(old.opacity),
        };
        if gui.icon_button(Icon::Remove, theme::DIM, "Remove") {
            edit("Remove loose tile", &|all| _ = all.remove(index));
        } else if new != old {
            edit("Change loose tile", &|all| all[index] = new);
        }
    }
    Some(())
}
