//! Reading and changing cells from a graph, and the mistakes that a project's tiles can have.

use super::*;

const LAND: &str = "id = 'cave'\nimage = 'cave.png'\ntiles.0 = { terrain = 'land', joins = 'e' }\n\
    tiles.1 = { terrain = 'land', joins = 'e w' }\ntiles.2 = { terrain = 'land', joins = 'w' }\ntiles.3.terrain = 'land'";

#[test]
fn a_graph_reads_a_cells_tile_its_flips_and_its_properties() {
    let read = |cell: &str| {
        let script = format!(
            r#"let it = get_tile(map, {cell}); let info = tile_info(map, {cell});
            let hard = tile_flag(map, {cell}, "hard"); let life = tile_number(map, {cell}, "life", 9); let sound = tile_text(map, {cell}, "sound");
            log("{{it.tile}} {{it.solid}} {{it.flip_x}} {{it.flip_y}} {{it.flip_diagonal}}|{{info.name}}|{{info.tile_set}}|{{hard}} {{life}} {{sound}}");"#
        );
        answers("rows.-1 = '@-1 0xd 3y 2'", &script).concat()
    };
    assert_eq!(read("[-0.5, -1]"), "0 true true false true|wall|cave|true 3 clang");
    assert_eq!(read("[0, -1]"), "3 false false true false|mud|cave|false 0.5 ");
    assert_eq!(read("[1, -1]"), "2 false false false false||cave|false 9 ");
    assert_eq!(read("[1e300, -1]"), "-1 false false false false|||false 9 ");
}

#[test]
fn cells_and_places_convert_through_the_pose_of_the_maps_object() {
    let script = "log(cell_position(map, [1, -2])); log(cell_at(map, [148, 48])); log(cell_at(map, [101, -1]));";
    let pose = "position = [100, 0]; rotation = 90; scale = [2, 2]";
    assert_eq!(started("", pose, script).ticks(0), ["(148, 48)", "(1, -2)", "(-1, -1)"]);
    let script = "log(cell_position(map, [0, 1])); log(cell_at(map, [15, 13])); log(cell_neighbors(map, [0, 0]));";
    assert_eq!(answers("grid = 'isometric'", script), ["(-8, 16)", "(1, -1)", "[(0, -1), (1, 0), (0, 1), (-1, 0)]"]);
    assert_eq!(
        answers("grid = 'hexagonal'\nhex_side = 8", script),
        ["(16, 20)", "(0, 1)", "[(0, -1), (1, 0), (0, 1), (-1, 1), (-1, 0), (-1, -1)]"]
    );
}

#[test]
fn a_graph_sets_fills_erases_and_finds_tiles() {
    let script = r#"
        set_tile(map, [-40, 1], tile_named(map, "mud").tile, flip_y = true);
        fill_tiles(map, [1, 0], [2, 2], 3);
        set_tile(map, [2, 1], -1);
        fill_tiles(map, [0, 0], [0, 5], 3);
        log(find_tiles(map, "mud")); log(list_length(find_tiles(map))); log(get_tile(map, [-40, 1]).flip_y);
        let it = tile_bounds(map); log("{it.cell} {it.size} {it.top_left} {it.bottom_right}");"#;
    let expected = ["[(1, 0), (2, 0), (-40, 1), (1, 1)]", "5", "true", "(-40, 0) (43, 2) (-640, 0) (48, 32)"];
    assert_eq!(answers(&rows(&["##"]), script), expected);
}

#[test]
fn painting_a_terrain_fits_its_tiles_to_their_neighbors_and_so_does_erasing() {
    let script = r#"
        fn show() { log(list_transform([0, 1, 2, 3, 4], |x| get_tile(map, make_vec2(x, 0)).tile)); }
        on_start(|| {
            paint_terrain(map, [0, 0], [4, 1], "land"); show();
            paint_terrain(map, [1, 0]); show();
            log(tile_info(map, [0, 0]).terrain);
        });"#;
    let mut sketch = sketch("", script);
    let mut play = sketch.file("cave.tileset.toml", LAND).scene("a", &[MAP, "x: behaviors.g.with.map = 'map'"]).play();
    assert_eq!(play.ticks(0), ["[0, 1, 1, 2, -1]", "[3, -1, 0, 2, -1]", "land"]);
}

#[test]
fn what_a_map_cannot_take_is_a_warning_and_changes_nothing() {
    for (call, warning) in [
        ("set_tile(map, [0, 0], 8)", "the tile set `cave` has no tile 8"),
        (r#"set_tile(map, [0, 0], 1, "gone")"#, "there is no tile_set `gone`"),
        ("set_tile(map, [1000001, 0], 1)", "must lie between -1000000 and 1000000"),
        ("fill_tiles(map, [0, 0], [1024, 1025], 1)", "one node can change 1048576 cells at most"),
        (r#"paint_terrain(map, terrain = "sky")"#, "no tile of this map has the terrain `sky`"),
        (r#"log(tile_named(map, "sky").tile)"#, "no tile of this map is named `sky`"),
        ("set_tile(me, [0, 0], 1)", "the object shows no tile map"),
    ] {
        let mut play = started("", "", &format!("{call}; log(find_tiles(map));"));
        assert_eq!(play.ticks(0).last().unwrap(), "[]");
        assert!(play.problems().concat().contains(warning), "{call}: {:?}", play.problems());
    }
    assert_eq!(answers("", "fill_tiles(map, [0, 0], [1024, 1024], -1); set_tile(map, [1000000, 0], 7);"), [""; 0]);
}

#[test]
fn changed_tiles_belong_to_one_object_and_one_run_and_last_until_the_scene_or_the_map_changes() {
    let script = r#"on_tick(|| {
        let own = get_tile(map).tile;
        let others = get_tile(other).tile;
        log("{own} {others}");
        if time().ticks % 2 == 1 { set_tile(map, [0, 0], 3); }
        if time().ticks == 2 { load_scene("a"); }
        if time().ticks == 4 { map.tiles_map = ""; map.tiles_map = "map"; }
    });"#;
    let objects = [MAP, "twin: tiles.map = 'map'", "x: behaviors.g.with = { map = 'map', other = 'twin' }"];
    let mut play = sketch(&rows(&["#"]), script).scene("a", &objects).play();
    let mut copy = play.run.clone();
    assert_eq!(play.ticks(5), ["0 0", "3 0", "0 0", "3 0", "0 0"]);
    (0..5).for_each(|_| copy.tick(&[]));
    assert_eq!(copy.state_hash(), play.run.state_hash());
}

#[test]
fn the_hash_takes_what_the_cells_hold_and_not_how_they_came_to() {
    let hash = |tiles: [i32; 2]| {
        let script = format!("set_tile(map, [90, 0], {}); set_tile(map, [90, 0], {});", tiles[0], tiles[1]);
        started("", "", &script).run.state_hash()
    };
    assert_eq!(hash([1, -1]), hash([-1, -1]));
    assert_ne!(hash([1, 2]), hash([2, 1]));
}

#[test]
fn check_names_what_is_wrong_with_a_set_a_map_or_an_object() {
    let problems = |set: &str, map: &str, object: &str| {
        let mut sketch = sketch(map, "");
        sketch.file("cave.tileset.toml", &format!("id = 'cave'\n{set}")).scene("a", &[format!("{MAP}; {object}")]);
        sketch.problems().join("\n")
    };
    let image = "image = 'cave.png'";
    assert_eq!(problems(image, "rows.0 = '7'", ""), "");
    assert_eq!(
        problems(image, "rows.0 = '7 8'", ""),
        "warning in map.tilemap.toml: column 1: the tile set `cave` has no tile 8"
    );
    assert!(problems(image, "rows.0 = '1:0'", "").contains("is of a set that `tile_sets` does not list"));
    assert!(problems("image = 'cav.png'", "", "").contains("there is no image `cav.png` (did you mean `cave.png`?)"));
    assert!(problems("tiles.0.shapes = [[[0, 0], [1, 1]]]", "", "").contains("a polygon needs three or more points"));
    assert!(problems("tiles.0.cost = 0.5", "", "").contains("a cost lies between 1 and 1000"));
    assert!(problems("tiles.0.frames = [{ tile = 0, seconds = 0 }]", "", "").contains("a frame lasts"));
    assert!(problems("", "grid = 'hexagonal'\nhex_side = 17", "").contains("has 16 pixels at most"));
    assert!(problems("", "", "tiles.layer = 'walls'").contains("there is no physics layer `walls`"));
}
