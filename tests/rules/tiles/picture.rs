//! Which tiles are drawn, where, and in which order.

use spindle_runtime::{Picture, Quad};

use super::*;

fn quads(play: &Play) -> Vec<Quad> {
    Picture::default().draw(&play.run, 1.0).quads().copied().collect()
}

/// The quads of a map with these keys, whose set has those.
fn drawn(set: &str, keys: &str, objects: &[&str]) -> Vec<Quad> {
    let mut sketch = sketch(keys, "");
    sketch.file("cave.tileset.toml", &format!("id = 'cave'\nimage = 'cave.png'\n{set}"));
    quads(&sketch.settings("drawing.layers = [{ id = 'sorted', y_sort = true }]").scene("a", objects).play())
}

fn centers(quads: &[Quad]) -> Vec<[f32; 2]> {
    quads.iter().map(|quad| quad.center().into()).collect()
}

#[test]
fn only_the_tiles_in_sight_are_drawn_also_those_that_reach_in_from_outside() {
    let wide = rows(&vec![",".repeat(200); 100]);
    assert_eq!(drawn("", &wide, &[&format!("{MAP}; position = [-800, -800]")]).len(), 60 * 34);
    let beside = "rows.34 = '@-2 0 0'\nrows.35 = '0'";
    assert_eq!(centers(&drawn("tile_size = [32, 32]", beside, &[MAP])), [[0.0, 544.0]]);
}

#[test]
fn a_tile_stands_on_the_bottom_left_of_its_cell_however_it_is_cut_fitted_and_flipped() {
    let one = |set: &str, tile: &str| drawn(set, &format!("rows.2 = '. {tile}'"), &[MAP])[0];
    let cut = one("tile_size = [8, 10]\nmargin = 1\nspacing = 2\noffset = [3, 1]", "7");
    assert_eq!((cut.source, cut.corners[0], cut.corners[3]), ([11, 13, 8, 10], [19.0, 39.0], [27.0, 49.0]));
    let tall = "tile_size = [16, 32]";
    assert_eq!(one(tall, "0x").corners, [[32.0, 16.0], [16.0, 16.0], [32.0, 48.0], [16.0, 48.0]]);
    assert_eq!(one(tall, "0dx").corners, [[48.0, 32.0], [48.0, 48.0], [16.0, 32.0], [16.0, 48.0]]);
    assert_eq!(one(&format!("{tall}\nfit = 'stretch'"), "0").size().to_array(), [16.0, 16.0]);
    let contained = one(&format!("{tall}\nfit = 'contain'"), "0");
    assert_eq!([contained.corners[0], contained.corners[3]], [[20.0, 32.0], [28.0, 48.0]]);
    assert_eq!(one("tiles.90 = { image = 'cave.png', region = [5, 6, 7, 8] }", "90").source, [5, 6, 7, 8]);
    let turned = drawn("", "grid = 'hexagonal'\nrows.0 = '0st'", &[MAP])[0];
    assert_eq!([turned.corners[0], turned.corners[3]], [[16.0, 16.0], [0.0, 0.0]]);
}

#[test]
fn neighbors_share_their_corners_exactly_at_any_zoom() {
    let tiles =
        drawn("", &rows(&[",".repeat(40)]), &[MAP, "eye: position = [300.3, 0.7]; rotation = 3; camera.zoom = 1.37"]);
    assert_eq!(tiles.len(), 40);
    assert!(tiles.windows(2).all(|it| [it[0].corners[1], it[0].corners[3]] == [it[1].corners[0], it[1].corners[2]]));
}

#[test]
fn tiles_that_overlap_are_drawn_in_the_maps_order_also_across_chunks() {
    let order = |keys: &str| {
        let keys = format!("{keys}\nrows.0 = '@31 0 1'\nrows.1 = '@31 2 3'");
        Vec::from_iter(drawn("offset = [1, 0]", &keys, &[MAP]).iter().map(|quad| quad.source[0] / 16))
    };
    assert_eq!(order(""), [0, 1, 2, 3]);
    assert_eq!(order("order = 'left_up'"), [3, 2, 1, 0]);
    assert_eq!(order("grid = 'isometric'"), [0, 2, 1, 3]);
    assert_eq!(order("grid = 'staggered'\nstagger = 'odd_columns'"), [1, 0, 3, 2]);
}

#[test]
fn on_a_layer_with_y_sorting_an_object_stands_between_the_rows() {
    let objects = ["x: layer = 'sorted'; position = [0, 20]; box = {}", &format!("{MAP}; layer = 'sorted'")];
    assert_eq!(centers(&drawn("", &rows(&["#", "#"]), &objects)), [[8.0, 8.0], [0.0, 20.0], [8.0, 24.0]]);
}

#[test]
fn loose_tiles_lie_over_the_cells_and_all_take_the_objects_tint_and_parallax() {
    let keys = "loose = [{ tile = '1', position = [3, 4], opacity = 0.5 }]\nrows.0 = '0'";
    let objects = [
        &format!("{MAP}; tiles.tint = '#ff8000'; tiles.parallax = [0.5, 1]"),
        "eye: position = [380, 270]; camera = {}",
    ];
    let tiles = drawn("tiles.0.color = '#80ffff'", keys, &objects);
    assert_eq!(centers(&tiles), [[58.0, 8.0], [61.0, 12.0]]);
    assert_eq!([tiles[0].color, tiles[1].color], [[128, 128, 0, 255], [255, 128, 0, 128]]);
    let sprite = "x: sprite = { image = 'cave.png', parallax = [0.5, 1] }";
    assert_eq!(centers(&drawn("", "", &[sprite, objects[1]])), [[50.0, 0.0]]);
}

#[test]
fn an_animated_tile_shows_its_frames_in_turn_and_stands_still_while_paused() {
    let mut sketch = sketch("rows.0 = '0'", "on_tick(|| if time().ticks == 7 { pause_game(true); });");
    let frames = "tiles.0.frames = [{ tile = 1, seconds = 0.05 }, { tile = 2, seconds = 0.0333333 }]";
    sketch.file("cave.tileset.toml", &format!("id = 'cave'\nimage = 'cave.png'\n{frames}"));
    let mut play = sketch.scene("a", &[format!("{MAP}; behaviors.g = {{}}")]).play();
    let shown = [(); 9].map(|()| {
        play.ticks(1);
        quads(&play)[0].source[0] / 16
    });
    assert_eq!(shown, [1, 1, 2, 2, 1, 1, 1, 1, 1]);
}
