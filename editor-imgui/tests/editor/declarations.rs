//! Functions, records, enums, messages, tables and input actions, made and changed in the editor.

use crate::driver::{Driver, ENTER, ESCAPE, UNDO, named};

const FILES: &[(&str, &str)] = &[
    ("element.enum.toml", "id = 'element'\nvalues = ['ice', 'fire']"),
    (
        "card.record.toml",
        "id = 'card'\nfields.cost = { type = 'int' }\nfields.kind = { type = 'element', value = 'fire' }",
    ),
    ("cards.table.toml", "id = 'cards'\nrecord = 'card'\nrows.bolt = { cost = 3, kind = 'fire' }"),
    ("hit.message.toml", "id = 'hit'\nfields.power = { type = 'int' }"),
    (
        "g.graph.toml",
        r#"id = "g"
        variables.hand = { type = "list<card>", value = [{ cost = 1 }] }
        variables.best = { type = "row<cards>", value = "bolt" }
        nodes.start = { type = "on_start", then.out = "tell" }
        nodes.best = { type = "get_variable", variable = "best" }
        nodes.hand = { type = "get_variable", variable = "hand" }
        nodes.sum = { type = "expression", expression = "best.cost + (best.kind == 'fire' ? hand[0].cost : 0)", from = { best = "best.value", hand = "hand.value" } }
        nodes.tell = { type = "send", message = "hit", from.power = "sum.result", then.out = "pick" }
        nodes.made = { type = "make_record", record = "card", with = { cost = 7, kind = "fire" } }
        nodes.parts = { type = "split_record", record = "card", from.record = "made.result" }
        nodes.pick = { type = "switch", from.value = "parts.kind", then.fire = "burn" }
        nodes.burn = { type = "log", from.value = "parts.cost" }
        nodes.hear = { type = "on_message", message = "hit", then.out = "say" }
        nodes.say = { type = "log", from.value = "hear.power" }"#,
    ),
];

fn with_cards() -> Driver {
    Driver::with_scene("[[objects]]\nid = 'x'\nbehaviors.g.with.hand = [{ cost = 10, kind = 'fire' }]", FILES)
}

fn played(driver: &mut Driver) -> Vec<String> {
    driver.click("Menu/Play");
    driver.press(ESCAPE);
    [driver.problems(), driver.log()].concat()
}

#[test]
fn a_renamed_field_value_or_row_changes_every_use_and_keeps_its_name_in_saves() {
    let mut driver = with_cards();
    assert_eq!(played(&mut driver), ["7", "13"]);
    for (asset, field, new) in [
        ("Record/card", "Inspector/Fields/cost/Name", "price"),
        ("Enum/element", "Inspector/Values/fire/Name", "flame"),
        ("Message/hit", "Inspector/Fields/power/Name", "force"),
        ("Table/cards", "Asset/bolt/Id", "spark"),
    ] {
        driver.click(&format!("Assets/{asset}"));
        driver.fill(field, new);
        assert_eq!(played(&mut driver), ["7", "13"], "{asset}");
    }
    let graph = driver.saved("g.graph.toml");
    assert!(["cost", "fire", "power", "bolt"].iter().all(|old| !graph.contains(old)), "{graph}");
    assert!(driver.saved("card.record.toml").contains("saved_as = \"cost\""));
    assert!(driver.saved("element.enum.toml").contains("flame = \"fire\""));

    driver.click("Assets/Record/card");
    driver.screenshot("record");
    driver.click("Inspector/Fields/price/More");
    driver.fill("Inspector/Fields/price/More/Label", "Price in gold");
    driver.press(ESCAPE);
    assert!(driver.saved("card.record.toml").contains("name = \"Price in gold\""));
    for wrong in ["kind", "two words"] {
        driver.fill("Inspector/Fields/price/Name", wrong);
        assert!(!driver.project().is_modified() && driver.shows("Status/Notice"));
    }
}

#[test]
fn a_new_type_or_a_removed_field_takes_what_no_longer_fits_along_and_says_so() {
    let mut driver = with_cards();
    let before = driver.documents().clone();
    driver.click("Assets/Message/hit");
    driver.choose("Inspector/Fields/power/Type", "text");
    assert!(driver.text("Status/Notice").contains("removed 1 wire that"));
    driver.ctrl(UNDO);
    assert_eq!(*driver.documents(), before);

    driver.click("Assets/Record/card");
    driver.click("Inspector/Fields/cost/Remove");
    assert!(driver.text("Status/Notice").contains("1 wire and 4 values"), "{}", driver.text("Status/Notice"));
    assert_eq!(driver.problems().len(), 2, "only the two uses in the expression are left to mend");
    driver.ctrl(UNDO);
    assert_eq!(*driver.documents(), before);
}

#[test]
fn a_function_is_declared_wired_and_called() {
    let mut driver = Driver::with_scene("[[objects]]\nid = 'x'\nbehaviors.g = {}", &[("g.graph.toml", "id = 'g'")]);
    driver.click("Assets/Graph/g");
    driver.click("Inspector/Functions/Add function");
    driver.fill("Inspector/Functions/function_*/Name", "Echo");
    driver.click("Inspector/Functions/function_*/Inputs/Add input");
    driver.click("Inspector/Functions/function_*/Outputs/Add output");
    driver.click("Graph/Canvas");
    driver.press(named("F"));
    driver.drag("Graph/on_call-*/input", "Graph/return-*/from.output");
    driver.add_node("on start", [40.0, 40.0]);
    driver.add_node("call echo", [300.0, 40.0]);
    driver.add_node("log", [620.0, 40.0]);
    driver.drag("Graph/on_start-*/then.out", "Graph/call-*/in");
    driver.drag("Graph/call-*/then.out", "Graph/log-*/in");
    driver.drag("Graph/call-*/output", "Graph/log-*/from.value");
    driver.fill("Graph/call-*/with.input", "42");
    driver.fill("Inspector/Functions/function_*/Inputs/input/Name", "word");
    driver.fill("Inspector/Functions/function_*/Outputs/output/Name", "echo");
    driver.screenshot("function");
    assert_eq!(played(&mut driver), ["42"]);
}

#[test]
fn a_table_gets_columns_rows_and_cells_and_a_list_is_edited_by_its_parts() {
    let mut driver = Driver::with_files(&[]);
    driver.new_asset("Table", "Items");
    driver.click("Asset/Add row");
    driver.click("Asset/Add row");
    driver.fill("Asset/row_2/value", "5");
    driver.click("Asset/row_2/Move up");
    driver.click("Asset/Edit the columns");
    driver.click("Inspector/Fields/Add field");
    driver.click("Inspector/Fields/field/Type");
    driver.type_text("map<text, list<int>>");
    driver.press(ENTER);
    driver.click("Asset/row/field/Edit the parts");
    driver.click("Asset/row/field/Parts/Add");
    driver.fill("Asset/row/field/Parts/0/Key", "rolls");
    driver.click("Asset/row/field/Parts/0/Value/Edit the parts");
    driver.click("Asset/row/field/Parts/0/Value/Parts/Add");
    driver.fill("Asset/row/field/Parts/0/Value/Parts/0/Value", "6");
    driver.screenshot("table");
    (0..2).for_each(|_| driver.press(ESCAPE));
    let table = driver.saved("data/items.table.toml");
    assert!(table.ends_with("[rows.row_2]\nvalue = 5\n\n[rows.row]\nfield = { rolls = [6] }\n"), "{table}");
    assert_eq!(driver.problems(), [""; 0]);
}

#[test]
fn an_input_action_is_made_and_bound_and_the_rarer_settings_are_stored() {
    let mut driver = Driver::with_files(&[]);
    driver.fill("Inspector/Input actions/New", "dash");
    driver.click("Inspector/Input actions/dash/Bindings");
    driver.type_text("left_shift");
    driver.screenshot("settings");
    driver.press(ENTER);
    driver.scroll_to("Inspector/Limits/Objects");
    driver.fill("Inspector/Limits/Objects", "500");
    driver.fill("Inspector/Text and UI/Corner radius", "0");
    let settings = driver.saved("spindle.toml");
    assert!(
        ["[\"left_shift\"]", "objects = 500", "corner_radius = 0"].iter().all(|it| settings.contains(it)),
        "{settings}"
    );
}
