//! Records, enums, tables and messages as text.

use super::*;

const TABLE: &str = "id = \"cards\"\nrecord = \"card\"\n\n[rows.two]\ncost = 2 # cheap\nnext = [{ to = \"ace\" }]\n\n\
                     [rows.blank]\n\n[rows.ace]\nprices = { z = 1, a = 2 }\n";

#[test]
fn each_kind_is_written_as_it_was_read() {
    let fields =
        "id = \"a\"\nname = \"A\"\n\n[fields]\nz = { type = \"list<int>\", value = [1] }\na = { type = \"int\" }\n";
    let values = "id = \"a\"\nvalues = [\"z\", \"a\"]\n";
    for (file, text) in
        [("a.record.toml", fields), ("a.message.toml", fields), ("a.enum.toml", values), ("a.table.toml", TABLE)]
    {
        let (documents, problems) = read(file, text);
        assert_eq!(problems, []);
        assert_eq!(kind(file).write(&kind(file).table(&documents, file).unwrap()), text.replace(" # cheap", ""));
        assert_eq!(kind(file).format(file, text).unwrap(), text);
    }
}

#[test]
fn a_changed_cell_is_one_changed_line_and_rows_count_in_their_order() {
    let file = "a.table.toml";
    let change = |documents: &mut Documents| {
        Arc::make_mut(documents.tables.get_mut(file).unwrap()).rows[0].1["cost"] = Value::Int(3);
    };
    assert_eq!(saved(file, TABLE, change), TABLE.replace("cost = 2", "cost = 3"));
    let [one, other] = ["a = {}, b = {}", "b = {}, a = {}"].map(|rows| read(file, &format!("rows = {{ {rows} }}")).0);
    assert_eq!(one.changed_files(&other), [file]);
}

#[test]
fn the_order_of_a_functions_ports_counts_and_that_of_the_functions_does_not() {
    let graph = |functions: [&str; 2]| read(GRAPH, &format!("id = 'a'\n[functions]\n{}", functions.join("\n"))).0;
    let (f, g) = ("f.inputs = { a = { type = 'int' }, b = { type = 'int' } }", "g.inputs.c = { type = 'int' }");
    assert_eq!(graph([f, g]).changed_files(&graph([g, f])), [""; 0]);
    let turned = "f.inputs = { b = { type = 'int' }, a = { type = 'int' } }";
    assert_eq!(graph([f, g]).changed_files(&graph([turned, g])), [GRAPH]);
}

#[test]
fn their_mistakes_are_found_with_their_lines() {
    assert_eq!(problems("a.enum.toml", "id = 'a'\nvalues = ['x', 'x']"), ["2: `x` is in this list twice"]);
    assert_eq!(problems("a.record.toml", "id = 'a'\n[fields]\nx = {}"), ["3: `type` is missing"]);
    let expected = ["1: `record` is missing", "3: `a b` cannot be an id"];
    assert_eq!(problems("a.table.toml", "id = 'a'\n\n[rows.'a b']"), expected);
}

#[test]
fn a_new_order_of_transitions_is_saved_in_a_machine_and_in_a_graph() {
    let machine = "states = ['p']\n[{at}transitions]\na = { to = 'p' } # first\nb = { to = 'p' }\n";
    let local = format!("id = 'g'\n[machines.m]\n{}", machine.replace("{at}", "machines.m."));
    for (file, text) in [("m.machine.toml", format!("id = 'm'\n{}", machine.replace("{at}", ""))), (GRAPH, local)] {
        let swapped = read(file, &text.replace("\na =", "\nc =").replace("\nb =", "\na =").replace("\nc =", "\nb =")).0;
        assert_ne!(swapped, read(file, &text).0);
        let saved = saved(file, &text, |documents| documents.clone_from(&swapped));
        assert!(read(file, &saved).0 == swapped && saved.contains("# first"), "{saved}");
    }
}

#[test]
fn what_is_deleted_goes_with_its_defaults_and_unknown_keys_and_its_holder_keeps_the_rest() {
    let machine = "[machines.m]\nstates = []\ntransitions.t = { to = 'p', odd = 1 }";
    for (file, things, rest) in [
        (GRAPH, "[functions.f]\npure = false", ""),
        (GRAPH, "[functions]\ng = 3\nf = { odd = 1 }", "[functions]\ng = 3\n"),
        (GRAPH, machine, ""),
        ("a.scene.toml", "groups.g.enabled = true", ""),
        ("a.tileset.toml", "tiles.3 = { terrain = 'rock', chance = 1 }", ""),
        ("a.animation.toml", "rows.r = { property = 'z', keys = [] }\nclip.odd = 1", ""),
    ] {
        let bare = read(file, "id = 'a'\n").0;
        let saved = saved(file, &format!("id = 'a'\n{things}\n"), |documents| documents.clone_from(&bare));
        assert_eq!(saved.trim_end(), format!("id = 'a'\n{rest}").trim_end());
    }
}
