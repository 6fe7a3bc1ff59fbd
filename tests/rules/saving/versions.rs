//! Loading a save in another version of the game, and of Spindle.

use std::sync::Arc;

use spindle_formats::saves::{SaveFile, SaveFiles};
use spindle_test_kit::Sketch;

use super::{MENU, session, with_menu};

/// A game whose shared variables are all saved, and which logs them on `0`.
fn version(values: &[&str], fields: &str, variables: &str) -> Sketch {
    let mut sketch = Sketch::new();
    sketch.enumeration("kind", values).record("item", fields).shared(&variables.replace("let", "#[saved] let"));
    let ids = sketch.documents.variables["game.variables.toml"].variables.keys();
    let show: String = ids.map(|id| format!("log(game.{id});")).collect();
    with_menu(&mut sketch, &[&show]);
    sketch.scene("a", &[MENU]);
    sketch
}

fn first_version() -> Sketch {
    version(
        &["axe", "bow", "club"],
        "let kind: kind; let count: int; let old: bool;",
        r##"let gone: int = 1; let whole: int = 2; let part: float = 2.6; let word: text = "club"; let lost: vec2 = [1, 2];
        let bag: list<item> = [item { kind: "bow", count: 3 }, item { kind: "axe", count: 4 }];
        let seen: map<kind, color> = seen { axe: "#ff0000", club: "#00ff00" }; let numbers: list<int> = [1];"##,
    )
}

fn second_version() -> Sketch {
    version(
        &["dart", "club", "bow"],
        "let new: int = 9; let count: float; let kind: kind;",
        r#"let added: int = 7; let numbers: list<text> = ["kept"]; let seen: map<kind, color>; let bag: list<item>;
        let lost: bool = true; let word: kind; let part: int; let whole: float;"#,
    )
}

const CARRIED_OVER: [&str; 8] = [
    "7",
    "[kept]",
    "{club: #00ff00}",
    "[{new: 9, count: 3, kind: bow}, {new: 9, count: 4, kind: dart}]",
    "true",
    "club",
    "3",
    "2",
];

#[test]
fn a_save_fits_a_version_that_adds_removes_reorders_retypes_and_renames_variables() {
    let (files, mut second) = (&mut SaveFiles::new(), second_version());
    session(&first_version(), files, "s");
    let shared = Arc::make_mut(second.documents.variables.values_mut().next().unwrap());
    shared.variables.values_mut().for_each(|variable| variable.name = Some("Renamed".into()));
    let (play, lines) = session(&second, files, "l0");
    assert_eq!((lines, play.problems()), (CARRIED_OVER.map(String::from).into(), &[][..]));
}

#[test]
fn a_save_fits_a_version_whose_ids_keep_their_old_names_for_saves() {
    let game = |[value, field, row, variable]: [&str; 4]| {
        let variables =
            format!(r#"let {variable}: item = item {{ {field}: "{value}" }}; let best: row<items> = "{row}";"#);
        let mut sketch = version(&["axe", value], &format!("let {field}: kind;"), &variables);
        sketch.table("items", "item", &[&format!("{row}: {field} = 'axe'")]);
        sketch
    };
    let (files, mut second) = (&mut SaveFiles::new(), game(["longbow", "sort", "gem", "held"]));
    session(&game(["bow", "kind", "stone", "hand"]), files, "s");
    let documents = &mut second.documents;
    fn only<T: Clone>(files: &mut spindle_formats::documents::Files<T>) -> &mut T {
        Arc::make_mut(files.values_mut().next().unwrap())
    }
    only(&mut documents.variables).variables.values_mut().for_each(|it| it.value = None);
    only(&mut documents.variables).variables["held"].saved_as = Some("hand".into());
    only(&mut documents.records).fields["sort"].saved_as = Some("kind".into());
    only(&mut documents.enums).saved_as.insert("longbow".into(), "bow".into());
    only(&mut documents.tables).saved_as.insert("gem".into(), "stone".into());
    assert_eq!(session(&second, files, "0l0").1, ["{sort: axe}", "", "{sort: longbow}", "gem"]);

    only(&mut second.documents.enums).saved_as.insert("axe".into(), "bow".into());
    assert!(format!("{:?}", second.build().problems).contains("saved games would call both `axe` and `longbow` `bow`"));
}

#[test]
fn a_file_of_the_first_format_still_loads() {
    let mut files = SaveFiles::from([(SaveFile::Slot("main".into()), include_bytes!("format-1.save")[..].into())]);
    assert_eq!(session(&second_version(), &mut files, "l0").1, CARRIED_OVER);
}

#[test]
fn a_save_fits_a_version_that_retunes_objects_and_loses_some_or_the_scene() {
    let game = |scene: &str, objects: &[&str]| {
        let mut sketch = Sketch::new();
        sketch.graph("g", r#"let hits: int; let speed: int; on_start(|| log("{me} {me.position} {hits} {speed}"));"#);
        let hit = r#"first_named("foe")["g.hits"] = 2; set_parent(first_named("key"), first_named("hero"));"#;
        with_menu(&mut sketch, &[hit]);
        sketch.scene(scene, &[&[MENU], objects].concat());
        sketch
    };
    let (files, hero) = (&mut SaveFiles::new(), "hero: keep_on_scene_load = true");
    session(&game("a", &["foe: remember = true; behaviors.g.with.speed = 1", hero, "key"]), files, "0s");

    let foe = "foe: remember = true; position = [4, 4]; behaviors.g.with.speed = 5";
    let (play, lines) = session(&game("a", &[hero, "cape: parent = 'hero'", foe]), files, "l");
    assert_eq!((play.names(), lines), (vec!["menu", "foe", "hero", "cape"], vec!["foe (4, 4) 2 5".to_owned()]));
    assert_eq!(session(&game("a", &["key"]), files, "l").0.names(), ["menu", "key"]);
    let (play, _) = session(&game("b", &[]), files, "l");
    assert!(matches!(play.problems(), [it] if it.contains("`a`, which is gone")));
}
