//! LDtk projects: what their levels show, and what their entities become.

use serde_json::{Value as Json, json};
use spindle_test_kit::outside::ldtk::{DECOR, ENTITIES, GROUND, field, project, tile};
use spindle_test_kit::outside::{Aseprite, BLUE, GREEN, RED, png, tiles};

use crate::folder::Folder;

pub(super) const CAVE: &str = "scenes/cave.scene.toml";

pub(super) fn part<'a>(world: &'a mut Json, path: &str) -> &'a mut Json {
    world.pointer_mut(path).unwrap()
}

fn folder(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::with(&[&[("spindle.toml", "format = 1\nwindow.size = [32, 16]")], files].concat());
    folder.outside("tiles.png", tiles());
    folder
}

/// The cave as two rows of letters, one for the color of each half of a cell.
#[track_caller]
fn shown(folder: &Folder, world: &Json) -> [String; 2] {
    folder.imports("world.ldtk", world.to_string(), &[]);
    let shot = folder.path("../shot.png");
    let flags = ["--scene", "cave", "--headless", "--ticks", "1", "--screenshot", shot.to_str().unwrap()];
    folder.spindle("run", &flags).ends(0, &[]);
    let picture = folder.picture("../shot.png");
    let letter = |x, y| match picture.get_pixel(x, y).0 {
        RED => 'r',
        GREEN => 'g',
        BLUE => 'b',
        [255, 0, 255, _] => 'M',
        [128, 64, 0, _] => '1',
        [255, 255, 0, _] => '2',
        [32, 32, 32, _] => '.',
        _ => '?',
    };
    [4, 12].map(|y| (0..8).map(|half| letter(4 * half + 2, y)).collect())
}

#[test]
fn a_level_shows_its_stacked_and_flipped_tiles_and_its_entities() {
    assert_eq!(shown(&folder(&[]), &project()), ["gb.gMMMM", "rrrr...."]);
}

#[test]
fn layers_keep_their_order_offset_visibility_and_opacity() {
    let mut world = project();
    part(&mut world, DECOR)["__pxTotalOffsetY"] = json!(8);
    part(&mut world, DECOR)["gridTiles"][0] = tile(2, [20, 0], 0);
    part(&mut world, ENTITIES)["visible"] = json!(false);
    assert_eq!(shown(&folder(&[]), &world), ["........", "grrg.bb."]);
    part(&mut world, GROUND)["__opacity"] = json!(0.5);
    part(&mut world, DECOR)["gridTiles"][0]["a"] = json!(0.5);
    assert_eq!(shown(&folder(&[]), &world)[1], "g??g.??.");
}

#[test]
fn a_layer_with_parallax_lags_behind_the_camera() {
    let (folder, mut world) = (folder(&[]), project());
    world["defs"]["layers"][2]["parallaxFactorX"] = json!(0.5);
    assert_eq!(shown(&folder, &world)[1], "rrrr....");
    folder.write(CAVE, folder.read(CAVE) + "\n[[objects]]\nid = 'eye'\nposition = [8, 8]\ncamera = {}\n");
    assert_eq!(shown(&folder, &world)[1], "?rrrr...");
}

#[test]
fn an_int_grid_without_rules_shows_its_colors_also_from_an_old_version() {
    let mut world = project();
    world["jsonVersion"] = json!("0.7.2");
    world["defs"]["layers"][2] = json!({ "uid": 3, "intGridValues": [{ "color": "#804000" }, { "color": "#ffff00" }] });
    let ground = part(&mut world, GROUND).as_object_mut().unwrap();
    ground.retain(|key, _| !["intGridCsv", "autoLayerTiles", "__tilesetDefUid"].contains(&key.as_str()));
    ground.insert("intGrid".into(), json!([{ "coordId": 4, "v": 1 }, { "coordId": 7, "v": 0 }]));
    let tile = json!({ "tilesetUid": 10, "srcRect": [16, 0, 8, 8] });
    part(&mut world, ENTITIES)["entityInstances"] =
        json!([{ "__identifier": "GiantBat", "defUid": 20, "px": [28, 8], "__tile": tile }]);
    assert_eq!(shown(&folder(&[]), &world), ["gb.g..bb", "22....11"]);
}

#[test]
fn a_background_is_cropped_and_scaled_or_repeated() {
    let mut world = project();
    let cave = &mut world["levels"][0];
    (cave["layerInstances"], cave["bgRelPath"]) = (json!([]), json!("tiles.png"));
    cave["__bgPos"] = json!({ "topLeftPx": [8, 0], "scale": [2, 1], "cropRect": [12, 0, 8, 8] });
    assert_eq!(shown(&folder(&[]), &world), ["..ggbb..", "........"]);
    world["levels"][0]["bgPos"] = json!("Repeat");
    assert_eq!(shown(&folder(&[]), &world), ["rr.gbbrr"; 2]);
}

#[test]
fn a_tileset_can_be_a_sprite_and_have_tiles_that_its_edge_cuts_short() {
    let (folder, mut world) = (folder(&[]), project());
    let row = [[RED; 8], [GREEN; 8], [BLUE; 8]].concat()[..20].concat();
    folder.outside(
        "Art/Rocks.ase",
        Aseprite::new([20, 8], 32).layer("a", 0, 0, 255).cel(0, [0, 0], 20, &row.repeat(8)).bytes(),
    );
    world["defs"]["tilesets"][0]["relPath"] = json!("levels\\..\\art\\ROCKS.ASE");
    part(&mut world, DECOR)["gridTiles"][1] = tile(1, [8, 0], 0);
    assert_eq!(shown(&folder, &world)[0], "b.ggMMMM");
}

#[test]
fn the_values_of_an_int_grid_block_by_their_names_and_tiles_keep_their_tags() {
    let folder = folder(&[]);
    let said = ["of the values of `Collisions`, these block by their names: `dirt`;", "without the rules"];
    let json = folder.imports("world.ldtk", project().to_string(), &said);
    assert_eq!(
        json!(["kind", "levels", "entities", "scenes"].map(|key| &json[key])),
        json!(["ldtk", 2, 3, ["cave", "attic"]])
    );
    let values =
        "{ 1 = { name = 'dirt', color = '#804000', solid = true }, 2 = { name = 'ladder', color = '#ffff00' } }";
    assert_eq!(folder.at("tiles/collisions-values.tileset.toml", "tiles"), values);
    assert_eq!(folder.at("tiles/cave-collisions.tilemap.toml", "rows"), "{ 1 = '  1   1   2' }");
    let tags = "{ 1 = { properties = { data = 'moss' } }, 2 = { name = 'angry', properties = { angry = true } } }";
    assert_eq!(folder.at("tiles/rocks.tileset.toml", "tiles"), tags);
}

#[test]
fn levels_in_several_worlds_and_in_files_of_their_own_are_all_found() {
    let (folder, mut world) = (folder(&[]), project());
    let [mut cave, attic] = [0, 1].map(|index| world["levels"][index].take());
    folder.outside("world/0 Cave.ldtkl", cave.to_string());
    (cave["layerInstances"], cave["externalRelPath"]) = (Json::Null, json!("world/0 Cave.ldtkl"));
    world["levels"] = json!([]);
    world["worlds"] =
        json!([{ "identifier": "Below", "levels": [cave] }, { "identifier": "Above", "levels": [attic] }]);
    let json = folder.imports("world.json", format!("\u{feff}{world}"), &[]);
    assert_eq!((&json["scenes"], &json["entities"]), (&json!(["below-cave", "above-attic"]), &json!(3)));
}

#[test]
fn an_entity_becomes_the_asset_of_its_name_once_there_is_one() {
    let (folder, mut world) = (folder(&[]), project());
    let said =
        "no asset is named `GiantBat`, so that class becomes the tag `giantbat`, and its fields `MaxHealth`, `friend`";
    folder.imports("world.ldtk", world.to_string(), &[said]);
    assert_eq!(folder.at(CAVE, "objects.giantbat.tags"), "['giantbat', 'enemy']");

    let declared = "max_health: float, friend: object, mood: mood, path: list<vec2>, glow: color, home: scene, skin: image, \
        loot: asset, wings: int, label: text";
    let variables = declared.split(", ").map(|it| it.replace(": ", " = { type = '") + "' }\n");
    folder.write("fly.graph.toml", format!("id = 'fly'\n[variables]\n{}", String::from_iter(variables)));
    folder.write("bat.object.toml", "id = 'bat-x7k2'\nname = 'Giant bat'\nsprite.pivot = [0, 1]\nbehaviors.fly = {}");
    folder.outside("skin.png", png([1, 1], RED));
    world["defs"]["enums"][0]["values"][0]["id"] = json!("Very_Tired");
    let bat = &mut part(&mut world, ENTITIES)["entityInstances"][0];
    bat["width"] = json!(16);
    bat["fieldInstances"].as_array_mut().unwrap().extend([
        field("Mood", "LocalEnum.Mood", json!("Very_Tired")),
        field("path", "Array<Point>", json!([{ "cx": 1, "cy": 0 }])),
        field("glow", "Color", json!("#FF8800")),
        field("home", "EntityRef", json!({ "entityIid": "c" })),
        field("skin", "FilePath", json!("skin.png")),
        field("loot", "String", json!("giant_bat")),
        field("wings", "Float", json!(2.5)),
        field("label", "String", Json::Null),
        field("Enabled", "Bool", json!(false)),
        field("speed", "Int", json!(1)),
    ]);
    let said = ["`wings` of `GiantBat` is left out: it does not fit `fly.wings`", "the fields `speed` are left out"];
    folder.imports("world.ldtk", world.to_string(), &said);
    let values = ["asset", "position", "scale", "enabled", "shape", "tags"]
        .map(|key| folder.at(CAVE, &format!("objects.giantbat.{key}")));
    assert_eq!(values, ["'bat-x7k2'", "[12, 8]", "[2, 1]", "false", "", ""]);
    let with = "{ max_health = 3, friend = 'giantbat-2', mood = 'very_tired', path = [[12, 4]], glow = '#ff8800', \
        home = 'attic', skin = 'images/skin.png', loot = 'bat-x7k2' }";
    assert_eq!(folder.at(CAVE, "objects.giantbat.behaviors.fly.with"), with);
}

#[test]
fn an_asset_named_level_gets_a_levels_fields_and_neighbors() {
    let mut world = project();
    world["levels"][0]["fieldInstances"] = json!([field("Music", "String", json!("drip"))]);
    world["levels"][0]["__neighbours"] = json!([{ "dir": "n", "levelIid": "level 101" }]);
    folder(&[]).imports("world.ldtk", world.to_string(), &["a level's `Music`, neighbors are left out"]);
    let graph = "id = 'room'\nvariables = { music.type = 'text', north.type = 'scene', size.type = 'vec2' }";
    let folder = folder(&[("room.graph.toml", graph), ("level.object.toml", "id = 'level'\nbehaviors.room = {}")]);
    folder.imports("world.ldtk", world.to_string(), &[]);
    assert_eq!(
        folder.at(CAVE, "objects.level.behaviors.room.with"),
        "{ size = [32, 16], north = 'attic', music = 'drip' }"
    );
}

#[test]
fn the_levels_of_a_linear_world_lie_side_by_side_in_their_order() {
    let variables = "east.type = 'scene', west.type = 'scene', north.type = 'scene', world_position.type = 'vec2'";
    let graph = format!("id = 'room'\nvariables = {{ {variables} }}");
    let folder = folder(&[("room.graph.toml", &graph), ("level.object.toml", "id = 'level'\nbehaviors.room = {}")]);
    let with = |scene| folder.at(scene, "objects.level.behaviors.room.with");
    let mut world = project();
    world["worldLayout"] = json!("LinearHorizontal");
    folder.imports("world.ldtk", world.to_string(), &[]);
    assert_eq!(with(CAVE), "{ world_position = [0, 0], east = 'attic' }");
    assert_eq!(with("scenes/attic.scene.toml"), "{ world_position = [32, 0], west = 'cave' }");
    let levels = std::mem::replace(&mut world["levels"], json!([]));
    world["worlds"] = json!([{ "identifier": "Tower", "worldLayout": "LinearVertical", "levels": levels }]);
    folder.imports("world.ldtk", world.to_string(), &[]);
    assert_eq!(with("scenes/attic.scene.toml"), "{ world_position = [0, 16], north = 'cave' }");
}

#[test]
fn a_project_with_a_part_missing_or_too_large_is_refused() {
    let folder = folder(&[]);
    let mut widest = project();
    part(&mut widest, DECOR)["__cWid"] = json!(4096);
    folder.imports("world.ldtk", widest.to_string(), &[]);
    for (path, value, said) in [
        ("/defs/tilesets/0/relPath", json!("art/gone.png"), "art/gone.png: this file cannot be read"),
        ("/defs/tilesets", json!([]), "the tileset with the uid 10 has no definition"),
        ("/levels/1/layerInstances", Json::Null, "the level `Attic` has no layers"),
        ("/levels/0/pxWid", json!("wide"), "world.ldtk: this is no LDtk file, or a damaged one: invalid type"),
        ("/jsonVersion", json!("0.5.2"), "LDtk 0.5.2, which is too old"),
        (&format!("{DECOR}/__cWid"), json!(4097), "the layer `Decor` of `Cave` can have 4096 cells a side"),
        (&format!("{GROUND}/__cHei"), json!(1), "has more values than cells"),
    ] {
        let mut world = project();
        *part(&mut world, path) = value;
        folder.refuses("world.ldtk", world.to_string(), &[said]);
    }
}
