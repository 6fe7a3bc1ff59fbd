use std::collections::BTreeMap;
use std::sync::Arc;

use fastrand::Rng;
use glam::DVec2;

use super::*;
use crate::Word;
use crate::documents::{Documents, TileKind, TileMap, TileSet};
use crate::text::Kind;

const MAP: &str = "a.tilemap.toml";
const SET: &str = "a.tileset.toml";

fn tile(number: u32) -> Option<Tile> {
    Tile::new(0, number)
}

fn read(file: &str, text: &str) -> (Documents, Vec<String>) {
    let mut documents = Documents::default();
    let problems = Kind::of(file).unwrap().read(file, text, &mut documents).unwrap();
    (documents, problems.into_iter().map(|problem| problem.message).collect())
}

fn written(documents: &Documents, file: &str) -> String {
    let kind = Kind::of(file).unwrap();
    kind.write(&kind.table(documents, file).unwrap())
}

fn grids() -> impl Iterator<Item = Grid> {
    Orientation::ALL.iter().flat_map(|&orientation| {
        Stagger::ALL.iter().map(move |&stagger| Grid { orientation, cell_size: [30, 20], stagger, hex_side: 8 })
    })
}

/// Cells after random changes, and what they should hold, by row and column.
fn scribbled(rng: &mut Rng) -> (Cells, BTreeMap<[i32; 2], Tile>) {
    let (mut cells, mut model) = (Cells::default(), BTreeMap::new());
    let reach = rng.choice([3, 70, 300, FARTHEST_CELL]).unwrap();
    for _ in 0..rng.usize(..60) {
        let cell = Cell::new(rng.i32(-reach..=reach), rng.i32(-reach.min(40)..=reach.min(40)));
        let flips = Flips { diagonal: rng.bool(), x: rng.bool(), y: rng.bool(), sixths: rng.u8(..4) };
        let tile = Tile::new(rng.usize(..MOST_SETS), rng.u32(..MOST_TILES)).filter(|_| rng.u8(..4) > 0);
        let tile = tile.map(|tile| tile.flipped(flips));
        assert!(tile.is_none_or(|tile| tile.flips() == flips));
        cells.set(cell, tile).unwrap();
        model.remove(&[cell.y, cell.x]);
        model.extend(tile.map(|tile| ([cell.y, cell.x], tile)));
    }
    (cells, model)
}

#[test]
fn cells_give_the_tiles_of_any_region_row_by_row_and_their_bounds() {
    for seed in 0..100 {
        let rng = &mut Rng::with_seed(seed);
        let (cells, model) = scribbled(rng);
        let all = || model.iter().map(|(&[y, x], &tile)| (Cell::new(x, y), tile));
        let [a, b] = [(); 2].map(|()| Cell::new(rng.i32(-200..200), rng.i32(-50..50)));
        let inside = Vec::from_iter(all().filter(|&(cell, _)| Region::between(a, b).contains(cell)));
        assert_eq!(Vec::from_iter(cells.by_rows(Region::between(a, b))), inside, "seed {seed}");
        assert_eq!(cells.bounds(), all().map(|(cell, _)| Region::between(cell, cell)).reduce(Region::union));
        assert_eq!(cells.count(), model.len());
    }
}

#[test]
fn cells_come_back_the_same_from_their_text_and_from_a_pack_however_they_were_made() {
    for seed in 0..50 {
        let map = TileMap { id: "a".into(), cells: scribbled(&mut Rng::with_seed(seed)).0, ..TileMap::default() };
        assert_eq!(rmp_serde::from_slice::<TileMap>(&rmp_serde::to_vec_named(&map).unwrap()).unwrap(), map);
        let documents = Documents { tile_maps: [(MAP.into(), Arc::new(map))].into(), ..Documents::default() };
        assert_eq!(read(MAP, &written(&documents, MAP)), (documents, Vec::new()), "seed {seed}");
    }
}

#[test]
fn a_map_has_room_up_to_its_farthest_cell_and_its_last_chunk() {
    let mut cells = Cells::default();
    assert_eq!(cells.set(Cell::new(FARTHEST_CELL + 1, 0), tile(0)), Err(Crowded::TooFar));
    assert_eq!(cells.set(Cell::splat(-FARTHEST_CELL), tile(0)), Ok(true));
    (1..MOST_CHUNKS as i32).for_each(|chunk| assert_eq!(cells.set(Cell::new(chunk * 32, 0), tile(0)), Ok(true)));
    assert_eq!(cells.set(Cell::ZERO, tile(0)), Err(Crowded::TooMany));
    assert_eq!(cells.set(Cell::new(33, 0), tile(0)), Ok(true));
    assert_eq!(cells.set(Cell::splat(-FARTHEST_CELL), None), Ok(true));
    assert_eq!(cells.set(Cell::ZERO, tile(0)), Ok(true));
}

#[test]
fn changing_a_cell_rewrites_its_row_and_no_other() {
    let text = "id = 'a'\ncell_size = [8, 8]\n\n[rows]\n-1 = '@-2 1 2x'  # roof\n0 = '. 1:3'\n2 = '4 4'\n";
    let (old, kind) = (read(MAP, text).0, Kind::of(MAP).unwrap());
    let mut new = old.clone();
    let cells = &mut Arc::make_mut(new.tile_maps.get_mut(MAP).unwrap()).cells;
    assert_eq!([cells.get(Cell::new(-2, -1)), cells.get(Cell::X)], [tile(1), Tile::new(1, 3)]);
    cells.set(Cell::new(3, 0), tile(120)).unwrap();
    cells.set(Cell::new(100, 1), tile(7)).unwrap();
    let rewritten = kind.rewrite(MAP, text, kind.table(&old, MAP).as_ref(), &kind.table(&new, MAP).unwrap());
    assert_eq!(rewritten.unwrap(), text.replace("'. 1:3'", "\"  . 1:3   . 120\"\n1 = \"@96   .   .   .   .   7\""));
}

#[test]
fn a_wrong_row_or_tile_says_what_is_wrong() {
    let flaw = |file, text: &str| read(file, &format!("id = 'a'\n{text}")).1.join("; ");
    let row = |row: &str| flaw(MAP, &format!("cell_size = [8, 8]\nrows.{row}"));
    assert_eq!(row("0 = '1048575 126:0'"), "");
    assert!(row("0 = '1 wall'").starts_with("`wall` is no tile"));
    assert!(row("0 = '1048576'").starts_with("`1048576` is no tile") && row("0 = '127:0'").contains("no tile"));
    assert_eq!(row("0 = '1 2 @1 3'"), "`@1` leads back to a column that this row has passed");
    assert!(row("0 = '@1000000 1 2'").contains("must lie between") && row("0 = '@x'").starts_with("after `@`"));
    assert!(row("01 = '1'").starts_with("a row's key is") && row("1000001 = '1'").starts_with("a row's key is"));
    assert!(flaw(MAP, "cell_size = [8, 8]\ngrid = 'round'").contains("isometric, staggered"));
    assert!(flaw(SET, "tiles.first = {}").starts_with("a tile's key is its number"));
    assert!(flaw(SET, "tiles.0.joins = 'up'").contains("n ne e"));
    assert!(flaw(SET, "tiles.0.properties.at = [1, 2]").starts_with("expected true, false"));
}

#[test]
fn every_key_of_a_set_and_a_map_is_written_as_it_was_read() {
    let set = r##"id = "a"
name = "A"
image = "a.png"
tile_size = [16, 32]
margin = 1
spacing = 2
offset = [0, 4.5]
fit = "contain"
solid = true
one_way = true

[tiles]
2 = { name = "lava", image = "b.png", region = [0, 1, 2, 3], color = "#ff0000", frames = [{ tile = 3, seconds = 0.5 }] }
10 = { solid = false, shapes = [[[0, 16], [16, 0], [16, 16]]], one_way = true, cost = 2.5 }
11 = { terrain = "grass", joins = "n ne w", chance = 0.5, properties = { a = true, b = 1, c = 1.0, d = "e" } }
"##;
    let map = r#"id = "a"
name = "A"
tile_sets = ["a", "b"]
cell_size = [14, 12]
grid = "hexagonal"
stagger = "even_columns"
hex_side = 6
order = "left_up"
loose = [
    { tile = "1:2x", position = [3, -4], opacity = 0.5 },
]

[rows]
0 = "  1 2dxyst"
"#;
    for (file, text) in [(SET, set), (MAP, map)] {
        assert_eq!(written(&read(file, text).0, file), text);
    }
}

#[test]
fn a_set_cuts_its_image_within_its_margin_and_spacing() {
    let set = TileSet { tile_size: Some([4, 6]), margin: 1, spacing: 2, ..TileSet::default() };
    let regions = [0, 2, 3, 5, 6].map(|number| set.region(number, [17, 15], [1; 2]));
    assert_eq!(regions, [Some([1, 1, 4, 6]), Some([13, 1, 4, 6]), Some([1, 9, 4, 6]), Some([13, 9, 4, 6]), None]);
    assert_eq!(set.cut([16, 14], [1; 2]), [2, 1]);
}

#[test]
fn on_any_grid_a_point_lies_within_the_outline_of_the_cell_at_it() {
    let rng = &mut Rng::with_seed(1);
    for grid in grids() {
        for _ in 0..300 {
            let point = DVec2::new(rng.f64(), rng.f64()) * 400.0 - 200.0;
            let (cell, outline) = (grid.cell_at(point), grid.outline());
            let sides = outline.iter().zip(outline.iter().cycle().skip(1));
            let within = point - grid.corner(cell);
            assert!(sides.into_iter().all(|(&a, &b)| (b - a).perp_dot(within - a) >= 0.0), "{grid:?} {point}");
            assert!(grid.cornered_in([grid.corner(cell); 2]).contains(cell), "{grid:?} {cell}");
        }
    }
}

#[test]
fn on_any_grid_neighbors_share_a_side_or_a_corner_and_are_one_step_apart() {
    for (grid, cell) in
        grids().flat_map(|grid| Region::between(-Cell::ONE, Cell::ONE).cells().map(move |it| (grid, it)))
    {
        let corners = |cell| grid.outline().into_iter().map(move |it| it + grid.corner(cell));
        let neighbors = Vec::from_iter(Compass::all().filter_map(|way| Some((way, grid.neighbor(cell, way)?))));
        assert_eq!(neighbors.len(), if grid.orientation == Orientation::Hexagonal { 6 } else { 8 });
        for (way, next) in neighbors {
            let shared = corners(cell).filter(|&corner| corners(next).any(|it| it == corner)).count();
            assert_eq!(shared, if grid.is_diagonal(way) { 1 } else { 2 }, "{grid:?} {cell} {way:?}");
            assert_eq!(grid.neighbor(next, way.turned(4)), Some(cell));
            assert_eq!(grid.axial(cell, next).abs().max_element(), 1);
        }
    }
}

/// A terrain with a tile for each set of neighbors, which is also its number.
fn complete() -> Terrains {
    let kind = |joins| (u32::from(joins), TileKind { terrain: Some("land".into()), joins, ..TileKind::default() });
    Terrains::of([Some(&TileSet { tiles: (0..=255).map(kind).collect(), ..TileSet::default() })])
}

#[test]
fn a_painted_tile_joins_its_neighbors_and_a_corner_only_between_two_sides() {
    let mut cells = Cells::default();
    let stroke = [[0, 0], [1, 0], [0, 1], [1, 1], [2, 1], [-1, -1]].map(Cell::from);
    complete().paint(&Grid::default(), &mut cells, stroke.into_iter(), Some(0)).unwrap();
    let joins = |cell| {
        Compass::all()
            .filter(|way| cells.get(cell).unwrap().number() as u8 & way.bit() != 0)
            .map(Word::word)
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(stroke.map(joins), ["e se s", "s sw w", "n ne e", "n e w nw", "w", ""]);
}

#[test]
fn painting_and_erasing_cell_by_cell_gives_what_one_stroke_gives() {
    let terrains = complete();
    for (seed, grid) in (0..).zip(grids()) {
        let (rng, mut cells, mut at_once) = (&mut Rng::with_seed(seed), Cells::default(), Cells::default());
        for _ in 0..60 {
            let cell = Cell::new(rng.i32(-2..3), rng.i32(-2..3));
            terrains.paint(&grid, &mut cells, [cell].into_iter(), (rng.u8(..4) > 0).then_some(0)).unwrap();
        }
        let stroke = Vec::from_iter(cells.within(Region::ALL).map(|(cell, _)| cell));
        terrains.paint(&grid, &mut at_once, stroke.into_iter(), Some(0)).unwrap();
        assert_eq!(cells, at_once, "{grid:?}");
    }
}

#[test]
fn tiles_that_fit_equally_are_chosen_by_their_chances_and_one_placed_by_hand_stays() {
    let kind = |chance| TileKind { terrain: Some("land".into()), chance, ..TileKind::default() };
    let set = TileSet { tiles: (0..).zip([3.0, 1.0, 0.0].map(kind)).collect(), ..TileSet::default() };
    let (terrains, mut cells) = (Terrains::of([Some(&set)]), Cells::default());
    cells.set(Cell::NEG_X, tile(2)).unwrap();
    terrains
        .paint(&Grid::default(), &mut cells, Region::between(Cell::ZERO, Cell::splat(19)).cells(), Some(0))
        .unwrap();
    let count = |number| cells.within(Region::ALL).filter(|(_, tile)| tile.number() == number).count();
    assert!((70..130).contains(&count(1)) && count(2) == 1, "{} {}", count(1), count(2));
}
