//! Lists, maps, records, enums and tables.

use crate::driver::Driver;

const SCENE: &str = "scenes/main.scene.toml";
const FILES: &[(&str, &str)] = &[
    ("kind.enum.toml", "id = 'kind'\nvalues = ['fire', 'water']\n"),
    ("card.record.toml", "id = 'card'\nfields = { cost = { type = 'int', value = 1 }, kind.type = 'kind' }\n"),
    ("cards.table.toml", "id = 'cards'\nrecord = 'card'\nrows = { ace.cost = 9, two = {} }\n"),
    ("deck.graph.toml", "id = 'deck'\n[variables]\nhand.type = 'int'\nkind.type = 'kind'\ntop.type = 'row<cards>'\n"),
];

fn with_hand_of_cards() -> Driver {
    let mut driver = Driver::with_scene("[[objects]]\nid = 'hero'\nbehaviors.deck = {}\n", FILES);
    driver.click("Assets/Graph/deck");
    driver.choose("Inspector/Variables/hand/Holds", "A map");
    driver.choose("Inspector/Variables/hand/Key", "vec2");
    driver.choose("Inspector/Variables/hand/Type", "card");
    assert_eq!(driver.documents().graphs["deck.graph.toml"].variables["hand"].ty, "map<vec2, card>");
    driver.choose("Inspector/Variables/hand/Holds", "A list");
    driver
}

#[test]
fn an_object_is_given_a_list_as_toml_and_an_enum_and_a_row_from_lists() {
    let mut driver = with_hand_of_cards();
    driver.click("Hierarchy/hero");
    driver.fill("Inspector/deck/hand", "[{ cost = 2 }, { kind = 'water' }]");
    driver.fill("Inspector/deck/hand", "[{ cots = 2 }]");
    driver.choose("Inspector/deck/kind", "water");
    driver.choose("Inspector/deck/top", "two");
    let saved = driver.saved(SCENE);
    let lines = ["hand = [{ cost = 2 }, { kind = \"water\" }]", "kind = \"water\"", "top = \"two\""];
    assert!(lines.iter().all(|line| saved.contains(line)), "{saved}");

    driver.click("Menu/Play");
    assert_eq!(driver.text("Inspector/deck/hand"), "[{cost: 2, kind: fire}, {cost: 1, kind: water}]");
    driver.choose("Inspector/deck/kind", "fire");
    assert_eq!(driver.text("Inspector/deck/kind"), "fire");
}

#[test]
fn a_record_is_made_and_added_to_a_list_on_the_canvas() {
    let mut driver = with_hand_of_cards();
    driver.add_node("on start", [30.0, 20.0]);
    driver.add_node("list add", [300.0, 20.0]);
    driver.add_node("get hand", [30.0, 90.0]);
    driver.add_node("make record", [30.0, 190.0]);
    driver.choose("Inspector/Node/Record", "card");
    assert_eq!(driver.text("Inspector/Node/Cost"), "1");
    driver.choose("Inspector/Node/Kind", "water");
    driver.add_node("for each", [300.0, 160.0]);
    driver.add_node("log", [550.0, 160.0]);
    for (from, to) in [
        ("on_start-*/then.out", "list_add-*/in"),
        ("make_record-*/result", "list_add-*/from.item"),
        ("get_variable-*/value", "list_add-*/from.list"),
        ("list_add-*/then.out", "for_each-*/in"),
        ("get_variable-*/value", "for_each-*/from.list"),
        ("for_each-*/then.body", "log-*/in"),
        ("for_each-*/item", "log-*/from.value"),
    ] {
        driver.drag(&format!("Graph/{from}"), &format!("Graph/{to}"));
    }
    driver.click("Menu/Play");
    assert_eq!(driver.log(), ["{cost: 1, kind: water}"]);
}

#[test]
fn a_table_is_listed_renamed_and_deleted() {
    let mut driver = Driver::with_files(FILES);
    driver.click("Assets/Table/cards");
    driver.fill("Inspector/Name", "Deck");
    assert!(driver.saved("cards.table.toml").contains("name = \"Deck\""));
    driver.right_click("Assets/Table/Deck");
    driver.click("Assets/Table/Menu/Delete");
    driver.click("Assets/Dialog/Delete");
    assert!(driver.texts("Console/Problem").iter().any(|problem| problem.contains("there is no table `cards`")));
}
