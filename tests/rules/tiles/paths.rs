//! Finding paths through cells.

use std::collections::BTreeMap;

use fastrand::Rng;
use spindle_formats::tiles::{Cell, Compass, Region};

use super::*;

/// A script that logs whether a path between two cells is found, and its cells.
fn search(from: [i32; 2], to: [i32; 2], options: &str) -> String {
    format!(
        "let it = find_path(map, cell_position(map, {from:?}), cell_position(map, {to:?}), {options});
        log(it.found); log(list_transform(it.points, |point| cell_at(map, point)));"
    )
}

#[track_caller]
fn path(drawing: &[&str], to: [i32; 2], options: &str) -> String {
    answers(&rows(drawing), &search([0, 0], to, options)).join(" ")
}

#[test]
fn a_path_goes_around_solid_tiles_and_cuts_no_corner() {
    let drawing = [",#,", ",=,", ",,,"];
    assert_eq!(path(&drawing, [2, 0], "on_tiles = true"), "true [(0, 1), (1, 1), (2, 1), (2, 0)]");
    assert_eq!(path(&[], [2, 2], ""), "true [(1, 1), (2, 2)]");
    assert_eq!(path(&[",,", ".,"], [1, 1], "diagonal = false, on_tiles = true"), "true [(1, 0), (1, 1)]");
    assert_eq!(path(&[], [0, 0], ""), "true []");
}

#[test]
fn a_path_takes_a_detour_that_costs_less() {
    let options = "diagonal = false, on_tiles = true";
    assert_eq!(path(&[",~,", ",,,"], [2, 0], options), "true [(0, 1), (1, 1), (2, 1), (2, 0)]");
    assert_eq!(path(&[",~,", ",#,", ",#,", ",,,"], [2, 0], options), "true [(1, 0), (2, 0)]");
}

#[test]
fn a_search_that_fails_or_reaches_its_limit_leads_as_near_as_it_has_come() {
    assert_eq!(path(&["...#"], [3, 0], "limit = 200"), "false [(1, 0), (2, 0)]");
    assert_eq!(path(&[",,.,"], [3, 0], "on_tiles = true"), "false [(1, 0)]");
    assert_eq!(path(&[], [3, 0], "limit = 2"), "false [(1, 0), (2, 0)]");
    assert_eq!(path(&[], [3, 0], "limit = 3"), "true [(1, 0), (2, 0), (3, 0)]");
    assert!(
        started("", "", "log(find_path(map, to = [1e300, 0]).found);").problems()[0].contains("too far from the map")
    );
}

#[test]
fn the_solid_tiles_of_other_maps_block_a_path_wherever_those_lie() {
    let script =
        format!("on_start(|| {{ let walls = make_list(other); {} }});", search([0, 0], [2, 0], "false, true, walls"));
    let mut sketch = sketch(&rows(&[",,,", ",,,"]), &script);
    sketch.file("walls.tilemap.toml", "id = 'walls'\ntile_sets = ['cave']\ncell_size = [16, 16]\nrows.0 = '0'");
    let objects = [
        MAP,
        "walls: position = [16, 0]; tiles.map = 'walls'",
        "x: behaviors.g.with = { map = 'map', other = 'walls' }",
    ];
    assert_eq!(sketch.scene("a", &objects).play().ticks(0), ["true", "[(0, 1), (1, 1), (2, 1), (2, 0)]"]);
}

#[test]
fn on_any_grid_no_path_is_cheaper_than_the_one_that_is_found() {
    let grids =
        ["", "grid = 'isometric'", "grid = 'staggered'", "grid = 'hexagonal'\nstagger = 'even_columns'\nhex_side = 8"];
    for seed in 0..24 {
        let (rng, diagonal) = (&mut Rng::with_seed(seed), seed / 4 % 2 == 0);
        let drawing =
            [(); 9].map(|()| String::from_iter((0..9).map(|_| char::from(*rng.choice(b",,,,,~~#").unwrap()))));
        let script = search([0, 0], [8, 8], &format!("{diagonal}, true"));
        let mut play = started(&format!("{}\n{}", grids[seed as usize % 4], rows(&drawing)), "", &script);
        let grid = play.run.game().pack().tile_maps[0].grid;

        let area = Region::between(Cell::ZERO, Cell::splat(8));
        let letter = |cell: Cell| area.contains(cell).then(|| drawing[cell.y as usize].as_bytes()[cell.x as usize]);
        let open = |cell, way| grid.neighbor(cell, way).filter(|&next| letter(next).is_some_and(|it| it != b'#'));
        let steps = |cell: Cell| {
            let is_free = move |way: Compass| diagonal && [1, 7].iter().all(|&it| open(cell, way.turned(it)).is_some());
            Compass::all().filter(move |&way| !grid.is_diagonal(way) || is_free(way)).filter_map(move |way| {
                let (next, length) = (open(cell, way)?, if grid.is_diagonal(way) { 1414 } else { 1000 });
                Some((next, length * if letter(next) == Some(b'~') { 5 } else { 1 }))
            })
        };
        let mut cheapest = BTreeMap::from([([0, 0], 0)]);
        for cell in (0..30).flat_map(|_| area.cells()) {
            for (spent, (next, cost)) in cheapest.get(&cell.to_array()).copied().into_iter().cycle().zip(steps(cell)) {
                cheapest.entry(next.into()).and_modify(|it| *it = (spent + cost).min(*it)).or_insert(spent + cost);
            }
        }

        let lines = play.ticks(0);
        let numbers = Vec::from_iter(lines[1].chars().filter_map(|digit| digit.to_digit(10)).map(|it| it as i32));
        let cells = Vec::from_iter([Cell::ZERO].into_iter().chain(numbers.chunks(2).map(Cell::from_slice)));
        let cost = cells.windows(2).map(|pair| steps(pair[0]).find(|it| it.0 == pair[1]).unwrap().1).sum();
        assert_eq!((lines[0] == "true").then_some(cost), cheapest.get(&[8, 8]).copied(), "seed {seed}");
    }
}
