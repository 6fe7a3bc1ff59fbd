//! The Scene tab's tools, and several objects at once.

use glam::Vec2;
use sdl2::keyboard::Mod;
use sdl2::mouse::MouseButton;
use spindle_formats::Type;
use spindle_formats::schema::{Component, Property};
use spindle_formats::tiles::Cell;

use crate::driver::{DELETE, Driver, UNDO};

const SCENE: &str = "scenes/main.scene.toml";
const BOXES: &str = r#"
    [[objects]]
    id = "a"
    position = [100, 100]
    box = {}
    [[objects]]
    id = "b"
    position = [200, 130]
    box = {}
    [[objects]]
    id = "c"
    position = [500, 160]
    box.size = [64, 64]
"#;

/// What each object of the start scene stores under some keys.
fn stored(driver: &Driver, keys: &[&str]) -> Vec<String> {
    let objects = driver.documents().scenes[SCENE].objects.iter();
    objects.map(|it| it.values.get(keys).map_or(String::new(), |it| it.to_toml())).collect()
}

fn pull(driver: &mut Driver, pattern: &str, shift: [f32; 2]) {
    driver.hover(pattern);
    driver.drag_by(MouseButton::Left, shift.into());
}

#[test]
fn a_box_selects_several_which_are_moved_snapped_aligned_edited_and_deleted_together() {
    let mut driver = Driver::with_scene(BOXES, &[]);
    driver.move_to(driver.find("Scene/a").rect.center() - 50.0);
    driver.drag_by(MouseButton::Left, Vec2::new(200.0, 120.0));
    pull(&mut driver, "Scene/b", [10.0, 20.0]);
    assert_eq!(stored(&driver, &["position"]), ["[110, 120]", "[210, 150]", "[500, 160]"]);
    driver.click("Scene/Tools/Snap*");
    pull(&mut driver, "Scene/Gizmo/x", [21.0, 30.0]);
    assert_eq!(stored(&driver, &["position"]), ["[128, 120]", "[228, 150]", "[500, 160]"]);

    driver.holding(Mod::LSHIFTMOD, |driver| driver.click("Scene/c"));
    driver.screenshot("several");
    driver.choose("Scene/Tools/Align", "Bottom");
    driver.choose("Scene/Tools/Align", "Spread across");
    assert_eq!(stored(&driver, &["position"]), ["[128, 176]", "[314, 176]", "[500, 160]"]);
    assert!(driver.shows("Inspector/Position/Mixed") && !driver.shows("Inspector/Rotation/Mixed"));
    driver.fill("Inspector/Position/y", "300");
    assert_eq!(stored(&driver, &["position"]), ["[128, 300]", "[314, 300]", "[500, 300]"]);
    driver.click("Scene/a");
    driver.press(DELETE);
    assert_eq!((stored(&driver, &["position"]).len(), driver.project().undo_name()), (0, Some("Delete objects")));
}

#[test]
fn the_gizmos_turn_and_scale() {
    let mut driver = Driver::with_scene(BOXES, &[]);
    driver.click("Scene/a");
    driver.click("Scene/Tools/Rotate*");
    pull(&mut driver, "Scene/Gizmo/Ring", [-64.0, 64.0]);
    driver.click("Scene/Tools/Scale*");
    pull(&mut driver, "Scene/Gizmo/x", [64.0, 0.0]);
    let (turn, scale) = (driver.text("Inspector/Rotation"), driver.text("Inspector/Scale/x"));
    assert!(
        (turn.parse::<f64>().unwrap() - 90.0).abs() <= 1.0 && (scale.parse::<f64>().unwrap() - 2.0).abs() < 0.03,
        "{turn} {scale}"
    );
    assert_eq!(driver.text("Inspector/Scale/y"), "1");
}

#[test]
fn handles_size_a_collider_and_add_move_and_remove_the_points_of_a_path() {
    let object =
        "[[objects]]\nid = 'raft'\nposition = [300, 200]\ncolliders.main = {}\nbehaviors.stock-follow-path = {}";
    let mut driver = Driver::with_scene(object, &[]);
    driver.click("Hierarchy/raft");
    driver.click("Scene/Tools/Shapes*");
    driver.click("Scene/Tools/Snap*");
    driver.fill("Scene/Tools/Grid", "4");
    pull(&mut driver, "Scene/Handles/colliders.main.size", [24.0, -8.0]);
    assert_eq!(stored(&driver, &["colliders", "main", "size"]), ["[80, 16]"]);
    let (path, keys) =
        ("Scene/Handles/behaviors.stock-follow-path.with.points", ["behaviors", "stock-follow-path", "with", "points"]);
    pull(&mut driver, &format!("{path}/before 1"), [0.0, 48.0]);
    assert_eq!(stored(&driver, &keys), ["[[0, 0], [64, 48], [128, 0]]"]);
    driver.screenshot("handles");
    driver.right_click(&format!("{path}/2"));
    assert_eq!(stored(&driver, &keys), ["[[0, 0], [64, 48]]"]);
    (0..2).for_each(|_| driver.ctrl(UNDO));
    assert_eq!(stored(&driver, &keys), [""]);
}

#[test]
fn copies_go_into_another_scene_with_their_children_and_refer_to_each_other() {
    let objects = "[[objects]]\nid = 'gun'\nbehaviors.g.with.tip = 'tip'\n[[objects]]\nid = 'tip'\nparent = 'gun'";
    let files =
        [("g.graph.toml", "id = 'g'\nvariables.tip.type = 'object'"), ("scenes/cave.scene.toml", "id = 'cave'")];
    let mut driver = Driver::with_scene(objects, &files);
    driver.click("Hierarchy/gun");
    driver.shortcut("D");
    driver.shortcut("X");
    assert_eq!(stored(&driver, &["name"]).len(), 2);
    driver.click("Assets/Scene/cave");
    driver.choose("Menu/Edit", "Paste");
    let [gun, tip] = &driver.documents().scenes["scenes/cave.scene.toml"].objects[..] else { panic!() };
    assert_eq!(
        (tip.parent.as_ref(), gun.values.get(&["behaviors", "g", "with", "tip"])),
        (Some(&gun.id), Some(&tip.id.as_str().into()))
    );
    assert_eq!(driver.text("Inspector/Name"), "gun");
}

#[test]
fn the_hierarchy_selects_spans_reorders_filters_hides_and_locks() {
    let mut driver = Driver::with_scene(BOXES, &[]);
    driver.click("Hierarchy/b");
    driver.holding(Mod::LSHIFTMOD, |driver| driver.click("Hierarchy/c"));
    driver.hold_over("Hierarchy/c", "Hierarchy/a");
    driver.move_to(driver.pointer - Vec2::Y * 8.0);
    driver.button(MouseButton::Left, false);
    assert_eq!(Vec::from_iter(driver.documents().scenes[SCENE].objects.iter().map(|it| &it.id)), ["b", "c", "a"]);

    driver.click("Hierarchy/a/Hide");
    driver.click("Hierarchy/b/Lock");
    assert!(!driver.shows("Scene/a"));
    driver.move_to(driver.find("Scene/b").rect.center());
    assert!(!driver.find("Scene/b").hovered);
    driver.shortcut("A");
    assert_eq!((&*driver.text("Inspector/Name"), driver.project().undo_name()), ("c", Some("Reorder")));
    driver.fill("Hierarchy/Filter", "B");
    assert!(driver.shows("Hierarchy/b") && !driver.shows("Hierarchy/c"));
}

#[test]
fn tiles_are_painted_with_each_tool_and_a_terrain_fits_its_neighbors() {
    let set = "id = 'cave'\nimage = 'cave.png'\ntiles.6 = { terrain = 'rock', joins = 'e' }\ntiles.7 = { terrain = 'rock', joins = 'w' }";
    let mut driver = Driver::with_files(&[("cave.tileset.toml", set)]);
    driver.add_image("cave.png", [4, 2]);
    driver.new_asset("Tile map", "Ground");
    driver.choose("Inspector/Tile set 1", "cave");
    driver.click("Inspector/Loose tiles/Add a loose tile");
    driver.fill("Inspector/Loose tiles/0/Tile", "3");
    driver.fill("Inspector/Loose tiles/0/Position/x", "200");
    assert!(driver.saved("tiles/ground.tilemap.toml").contains("tile = \"3\", position = [200, 0]"));
    driver.drag("Assets/Tile map/Ground", "Scene/View");
    driver.click("Scene/Tools/Paint*");
    let stroke = |driver: &mut Driver, tool: &str, from: [f32; 2], by: [f32; 2]| {
        driver.click(&format!("Scene/Palette/{tool}*"));
        driver.move_to(driver.find("Scene/Cell").rect.center() + Vec2::from(from) * 16.0);
        driver.drag_by(MouseButton::Left, Vec2::from(by) * 16.0);
    };
    let drawn = |driver: &Driver| {
        let cells = &driver.documents().tile_maps["tiles/ground.tilemap.toml"].cells;
        let row = |y| {
            String::from_iter(
                (0..6).map(|x| cells.get(Cell::new(x, y)).map_or(".".into(), |it| it.number().to_string())),
            )
        };
        Vec::from_iter((0..4).map(row)).join(" ")
    };
    driver.click("Scene/Palette/1");
    stroke(&mut driver, "Rectangle", [0.0, 0.0], [5.0, 2.0]);
    stroke(&mut driver, "Eraser", [2.0, 0.0], [0.0, 2.0]);
    driver.click("Scene/Palette/2");
    stroke(&mut driver, "Fill", [4.0, 1.0], [0.0, 0.0]);
    stroke(&mut driver, "Picker", [0.0, 0.0], [0.0, 0.0]);
    stroke(&mut driver, "Brush", [0.0, 3.0], [3.0, 0.0]);
    assert_eq!(drawn(&driver), "11.222 11.222 11.222 1111..");
    driver.screenshot("tiles");
    driver.ctrl(UNDO);
    driver.choose("Scene/Palette/Source", "rock");
    stroke(&mut driver, "Brush", [4.0, 3.0], [1.0, 0.0]);
    assert_eq!(drawn(&driver), "11.222 11.222 11.222 ....67");
}

/// A file's numbers have double precision, and the screen's single.
#[test]
fn an_object_with_any_number_beyond_single_precision_leaves_the_others_in_view() {
    let mut tried = 0;
    for spec in Property::ALL.iter().map(|it| it.spec()).filter(|it| it.range.is_none() && !it.key.is_empty()) {
        let value = match spec.ty {
            Type::Float => "1e300",
            Type::Vec2 => "[1e300, -1e300]",
            _ => continue,
        };
        let part = spec.component.map(Component::spec);
        let path = part.map_or(String::new(), |it| format!("{}.{}", it.key, if it.named { "main." } else { "" }));
        let eye = if path == "camera." { "" } else { "camera = {}" };
        let far = format!("[[objects]]\nid = 'far'\n{eye}\n{path}{} = {value}", spec.key);
        let mut driver = Driver::with_scene(&format!("{far}\n[[objects]]\nid = 'near'\nbox = {{}}"), &[]);
        if driver.problems().is_empty() {
            driver.click("Hierarchy/far");
            assert!(driver.shows("Scene/near"), "{far}");
            tried += 1;
        }
    }
    assert!(tried > 10, "{tried}");
}
