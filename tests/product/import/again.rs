//! Importing a file again, after the artist and the designer have both worked.

use std::fs;

use serde_json::{Value as Json, json};
use spindle_test_kit::outside::ldtk::{DECOR, ENTITIES, bat, project, tile};
use spindle_test_kit::outside::{BLUE, GREEN, RED, png, tiles};

use super::OUTSIDE;
use super::ldtk::{CAVE, part};
use crate::folder::Folder;

fn imported() -> (Folder, Json) {
    let folder = Folder::with(&[]);
    folder.outside("tiles.png", tiles()).imports("world.ldtk", project().to_string(), &[]);
    (folder, project())
}

fn bats(world: &mut Json) -> &mut Vec<Json> {
    part(world, ENTITIES)["entityInstances"].as_array_mut().unwrap()
}

#[test]
fn the_same_file_changes_nothing() {
    let (folder, _) = imported();
    folder.replace(CAVE, "[20, 4]", "[0, 0]   # by the door");
    let before = folder.contents();
    assert!(folder.import_with("world.ldtk", &[]).ends(0, &[]).stdout.starts_with("Nothing has changed in 2 levels"));
    assert!(folder.contents() == before);
}

#[test]
fn the_project_follows_the_file_and_keeps_the_designers_work_and_all_ids() {
    let (folder, mut world) = imported();
    let moved = "levels/first.scene.toml";
    folder.replace(CAVE, "id = \"giantbat-2\"", "id = \"giantbat-2\"\nrotation = 45 # asleep");
    folder.write(moved, folder.read(CAVE) + "\n[[objects]]\nid = 'giantbat-3'\nname = 'mine'\n");
    fs::remove_file(folder.path(CAVE)).unwrap();

    world["levels"][0]["identifier"] = json!("Grotto");
    *bats(&mut world) = vec![bat("new", [4, 16], &[]), bat("b", [12, 16], &[])];
    assert_eq!(folder.imports("world.ldtk", world.to_string(), &[])["scenes"], json!(["cave", "attic"]));
    let ids = Vec::from_iter(folder.documents().scenes[moved].objects.iter().map(|object| object.id.clone()));
    assert_eq!(ids[4..], ["giantbat-4", "giantbat-2", "camera", "giantbat-3"]);
    let values = ["name", "objects.giantbat-2.position", "objects.giantbat-3.name"].map(|path| folder.at(moved, path));
    assert_eq!(values, ["'Grotto'", "[12, 12]", "'mine'"]);
    assert!(folder.read(moved).contains("rotation = 45 # asleep") && !folder.path(CAVE).exists());
}

#[test]
fn where_both_have_changed_one_value_the_designer_wins_and_is_told_once() {
    let (folder, mut world) = imported();
    folder.replace(CAVE, "[20, 4]", "[1, 1]");
    bats(&mut world)[0]["px"] = json!([12, 16]);
    let said = "warning: scenes/cave.scene.toml: `objects.giantbat.position` is now [12, 12] in the imported file";
    folder.imports("world.ldtk", world.to_string(), &[said]);
    assert!(!folder.import_with("world.ldtk", &[]).stderr.contains("giantbat.position"));
    assert_eq!(folder.at(CAVE, "objects.giantbat.position"), "[1, 1]");
}

#[test]
fn a_removed_object_stays_for_what_the_designer_has_put_below_it() {
    let (folder, mut world) = imported();
    folder.write(CAVE, folder.read(CAVE) + "\n[[objects]]\nid = 'hat'\nparent = 'giantbat-2'\n");
    bats(&mut world).clear();
    folder.imports("world.ldtk", world.to_string(), &["`giantbat-2` is gone from the imported file, and stays"]);
    let left =
        ["objects.giantbat.id", "objects.giantbat-2.group", "groups.actors.name"].map(|path| folder.at(CAVE, path));
    assert_eq!(left, ["", "'actors'", "'Actors'"]);
}

#[test]
fn tiles_that_both_have_painted_in_one_row_are_all_kept() {
    let ((folder, mut world), map) = (imported(), "tiles/cave-decor.tilemap.toml");
    folder.replace(map, "2   1\"", "2 1 . 0x\"");
    part(&mut world, DECOR)["gridTiles"][2] = tile(2, [16, 0], 0);
    folder.imports("world.ldtk", world.to_string(), &[]);
    assert_eq!(folder.at(map, "rows.0"), "'  2   .   2  0x'");
}

#[test]
fn what_is_gone_from_the_file_goes_unless_it_is_edited_or_used() {
    let ((plain, mut world), (edited, _), (used, _)) = (imported(), imported(), imported());
    edited.replace(CAVE, "[20, 4]", "[1, 1]");
    used.write("a.variables.toml", "id = 'a'\nvariables.next = { type = 'scene', value = 'cave' }");
    world["levels"].as_array_mut().unwrap().remove(0);
    for (folder, said) in [(plain, None), (edited, Some("since it was edited here")), (used, Some("may still use it"))]
    {
        folder.imports("world.ldtk", world.to_string(), said.as_slice());
        let files = [CAVE, "tiles/cave-decor.tilemap.toml", "tiles/rocks.tileset.toml", "images/tiles.png"];
        assert_eq!(files.map(|file| folder.path(file).exists()), [said.is_some(); 4], "{said:?}");
    }
}

#[test]
fn an_image_is_replaced_unless_it_was_painted_on_in_the_project() {
    let (folder, image) = (Folder::with(&[]), "images/coin.png");
    folder.imports("coin.png", png([1, 1], RED), &[]);
    folder.imports("coin.png", png([1, 1], GREEN), &[]);
    assert_eq!(folder.pixels(image), [GREEN]);
    folder.write(image, png([1, 1], BLUE));
    folder.imports("coin.png", png([1, 1], RED), &["has changed both here and outside"]);
    assert_eq!(folder.pixels(image), [BLUE]);
    fs::remove_file(folder.path(image)).unwrap();
    folder.imports("coin.png", png([1, 1], RED), &[]);
    assert_eq!(folder.pixels(image), [RED]);
}

#[test]
fn two_files_of_one_name_stay_two() {
    let folder = Folder::with(&[]);
    folder.write("images/COIN.png", png([1, 1], BLUE));
    assert_eq!(folder.imports("a/coin.png", png([1, 1], RED), &[])["id"], "images/coin-2.png");
    fs::remove_dir_all(folder.path(&format!("{OUTSIDE}/a"))).unwrap();
    assert_eq!(folder.imports("b/coin.png", png([1, 1], GREEN), &["--update coin-png"])["id"], "images/coin-3.png");
    let colors = ["COIN", "coin-2", "coin-3"].map(|name| folder.pixels(&format!("images/{name}.png"))[0]);
    assert_eq!(colors, [BLUE, RED, GREEN]);
}

#[test]
fn a_file_that_has_moved_or_has_a_new_name_can_update_its_import() {
    let folder = Folder::with(&[]);
    folder.imports("old/items/coin.png", png([1, 1], RED), &[]);
    fs::remove_dir_all(folder.path(&format!("{OUTSIDE}/old"))).unwrap();
    assert_eq!(folder.imports("new/items/coin.png", png([1, 1], GREEN), &[])["id"], "images/coin.png");
    folder.outside("final.png", png([1, 1], BLUE));
    folder.import_with("final.png", &["--update", "coin-pgn"]).ends(2, &["did you mean `coin-png`?"]);
    assert!(folder.import_with("final.png", &["--update", "coin-png"]).stdout.starts_with("Updated the image"));
    assert_eq!((folder.pixels("images/coin.png"), folder.documents().media.len()), (vec![BLUE], 1));
}

#[test]
fn two_maps_share_the_image_that_both_refer_to() {
    let (folder, mut world) = imported();
    world["defs"]["tilesets"][0]["relPath"] = json!("../tiles.png");
    folder.outside("tiles.png", png([24, 8], RED)).imports("more/other.ldtk", world.to_string(), &[]);
    folder.outside("tiles.png", png([24, 8], GREEN)).import_with("world.ldtk", &[]).ends(0, &[]);
    assert_eq!((folder.pixels("images/tiles.png")[0], folder.documents().media.len()), (GREEN, 1));
}
