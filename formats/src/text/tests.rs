//! Reading, saving and formatting: examples first, then properties over random tables in random spellings.

mod data;
mod random;

use std::sync::Arc;

use super::*;
use crate::documents::{Node, PlacedObject, Scene};

const GRAPH: &str = "a.graph.toml";
const SCENE: &str = "a.scene.toml";

fn kind(file: &str) -> &'static Kind {
    Kind::of(file).unwrap()
}

fn read(file: &str, text: &str) -> (Documents, Vec<Diagnostic>) {
    let mut documents = Documents::default();
    let (Ok(problems) | Err(problems)) = kind(file).read(file, text, &mut documents);
    (documents, problems)
}

/// Each problem as `line: message`.
fn problems(file: &str, text: &str) -> Vec<String> {
    let mut report = Report::new(|_| Some(text));
    let line =
        |problem: &Diagnostic| format!("{}: {}", report.position(&problem.place).unwrap().line, problem.summary());
    read(file, text).1.iter().map(line).collect()
}

fn saved(file: &str, text: &str, change: impl FnOnce(&mut Documents)) -> String {
    let (mut documents, _) = read(file, text);
    let old = kind(file).table(&documents, file);
    change(&mut documents);
    kind(file).rewrite(file, text, old.as_ref(), &kind(file).table(&documents, file).unwrap()).unwrap()
}

fn scene(documents: &mut Documents) -> &mut Scene {
    Arc::make_mut(documents.scenes.get_mut(SCENE).unwrap())
}

#[test]
fn every_mistake_in_a_file_is_found_with_its_line() {
    let text = "id = \"a b\"\nordr = 1\n[variables]\nn = { type = \"int\", local = 1 }\n[nodes.x]\nfrom.a = 3\n";
    let expected = [
        "1: `a b` cannot be an id",
        "4: expected true or false, but this is a whole number",
        "5: node `x`: `type` is missing",
        "6: node `x`, port `a`: expected text in quotes, but this is a whole number",
        "2: unknown key `ordr`",
    ];
    assert_eq!(problems(GRAPH, text), expected);
    assert_eq!(read(GRAPH, text).1[4].help.as_deref(), Some("did you mean `order`?"));
}

#[test]
fn a_machine_is_saved_with_its_transitions_in_their_order() {
    let keys = "start = \"a\"\nstates = [\"a\", \"b\"]\n";
    let [first, second] = ["z = { from = \"a\", to = \"b\", after = nan }\n", "y = { to = \"a\", on = \"hit\" }\n"];
    let local = format!("id = \"g\"\n\n[machines.m]\n{keys}transitions.{first}transitions.{second}");
    let global = format!("id = \"m\"\n{keys}\n[transitions]\n{first}{second}");
    for (file, text) in [(GRAPH, local), ("m.machine.toml", global)] {
        let (documents, problems) = read(file, &text);
        assert_eq!(problems, []);
        assert_eq!(
            print::file(&kind(file).table(&documents, file).unwrap(), kind(file).style, Default::default()),
            text
        );
        assert_eq!(saved(file, &text, |_| ()), text);
    }
}

#[test]
fn functions_and_notes_are_saved_as_they_read_and_moving_a_note_changes_one_line() {
    let text = "id = \"a\"\nlibrary = true\n\n[functions.twice]\npure = true\npublic = true\n\
                inputs.n = { type = \"int\", value = 1 }\noutputs.n = { type = \"int\" }\n\n[functions.idle]\n\n\
                [nodes.x]\ntype = \"log\"\ndisabled = true\n\n[frames]\nall = { title = \"All\", color = \"#ff8800\" }\n\n\
                [comments]\nwhy = { text = \"Because\" }\n\n[areas]\nframes.all = { position = [0, 8], size = [400, 200] }\n\
                comments.why = { position = [16, 32], size = [200, 64] }\n";
    let (documents, problems) = read(GRAPH, text);
    assert_eq!(problems, []);
    let graph = &documents.graphs[GRAPH];
    assert!(graph.library && graph.functions["twice"].pure && graph.nodes["x"].disabled);
    assert_eq!(kind(GRAPH).write(&kind(GRAPH).table(&documents, GRAPH).unwrap()), text);
    let after = saved(GRAPH, text, |documents| {
        Arc::make_mut(documents.graphs.get_mut(GRAPH).unwrap()).comments.areas["why"].position[0] = 24.0;
    });
    assert_eq!(after, text.replace("[16, 32]", "[24, 32]"));
}

#[test]
fn each_broken_line_is_reported_once() {
    let lines: Vec<_> =
        problems(GRAPH, "id = a b c\nname = \"fine\"\norder = = 1\n").iter().map(|it| it[..1].to_owned()).collect();
    assert_eq!(lines, ["1", "3"]);
}

#[test]
fn a_character_that_only_looks_right_is_named() {
    for (line, what) in [("name = “A”", "curly quote"), ("order\u{a0}= 1", "like a space"), ("order = −1", "long dash")]
    {
        let problems = read(GRAPH, &format!("id = 'a'\n{line}")).1;
        assert!(problems[0].help.as_ref().is_some_and(|help| help.contains(what)), "{problems:?}");
    }
}

#[test]
fn a_merge_conflict_is_named_as_such() {
    let text = "id = \"a\"\n<<<<<<< HEAD\norder = 1\n=======\norder = 2\n>>>>>>> theirs\n";
    assert_eq!(problems(GRAPH, text), ["2: this file has a merge conflict that is not resolved"]);
}

#[test]
fn values_that_a_document_cannot_hold_are_refused() {
    let nested = |depth| format!("id = \"a\"\nx = {}{}", "[".repeat(depth), "]".repeat(depth));
    assert_eq!(problems("a.object.toml", &nested(parse::DEEPEST)), [""; 0]);
    assert_eq!(problems("a.object.toml", &nested(parse::DEEPEST + 1)), ["2: tables and lists can lie 32 deep at most"]);
    assert_eq!(problems("a.object.toml", &nested(100_000)), ["2: tables and lists can lie 32 deep at most"]);
    assert_eq!(problems(GRAPH, "order = 9223372036854775808\nname = 2024-01-01\nid = 1e999").len(), 3);
}

#[test]
fn a_setting_is_taken_up_to_its_limit_and_not_past_it() {
    let settings = |rate| read("spindle.toml", &format!("format = 1\ntime.ticks_per_second = {rate}"));
    assert_eq!((settings(1000).0.settings.ticks_per_second, settings(1000).1), (1000, vec![]));
    assert_eq!(settings(1001).1[0].message, "expected 1 to 1000, not 1001");
    assert_eq!(settings(0).0.settings.ticks_per_second, 60);
}

#[test]
fn a_byte_order_mark_and_crlf_make_no_difference() {
    let text = "id = \"a\"\nname = \"\"\"\ntwo\nlines\"\"\"\nwhat = 1\n";
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    assert_eq!(read(GRAPH, &windows), read(GRAPH, text));
    assert_eq!(problems(GRAPH, &windows), ["5: unknown key `what`"]);
    assert_eq!(kind(GRAPH).format(GRAPH, &windows), kind(GRAPH).format(GRAPH, text));
}

#[test]
fn a_problem_shows_its_line_or_is_one_line_itself() {
    let problem = Place::file(GRAPH).key("nodes").key("sum").key("with").key("b").warning("odd\n").help("mend it");
    let shown = Report::new(|_| Some("[nodes.sum]\nwith.b = 1\n")).render(&problem, false);
    assert!(shown.starts_with("warning: node `sum`, port `b`: odd") && shown.contains("a.graph.toml:2:6"), "{shown}");
    assert!(shown.contains("2 | with.b = 1") && shown.contains("help: mend it"), "{shown}");
    let bare = Report::new(|_| None).render(&problem, false);
    assert_eq!(bare, "warning: a.graph.toml: node `sum`, port `b`: odd\\n (mend it)\n");
}

#[test]
fn a_save_keeps_comments_spelling_and_what_it_did_not_understand() {
    let text = "# Counts.\nid='a'\nfuture = 0x10\n\n[nodes.sum] # adds\nwith.a = 1.50\ntype = \"add\"\nwith.b=2 # step\n\
                from.c = 7\n\n# Logs.\n[nodes.log]\ntype = \"log\"\n\n[layout]\nsum = [0.0, 0.0]";
    let after = saved(GRAPH, text, |documents| {
        let graph = Arc::make_mut(documents.graphs.get_mut(GRAPH).unwrap());
        graph.nodes["sum"].with["b"] = Value::Int(3);
        graph.nodes["sum"].from.insert("a".into(), "new.result".into());
        graph.nodes.shift_remove("log");
        graph.nodes.insert("new".into(), Node { kind: "abs".into(), ..Node::default() });
        graph.layout.insert("new".into(), [5.0, 0.5]);
    });
    let expected = "# Counts.\nid='a'\nfuture = 0x10\n\n[nodes.sum] # adds\nwith.a = 1.50\ntype = \"add\"\nwith.b=3 # step\n\
                    from.c = 7\nfrom.a = \"new.result\"\n\n[nodes.new]\ntype = \"abs\"\n\n[layout]\nsum = [0.0, 0.0]\nnew = [5, 0.5]\n";
    assert_eq!(after, expected);
}

#[test]
fn objects_take_their_comments_along_and_new_lines_end_like_the_old() {
    let crlf = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let text = crlf("id = \"a\"\n\n# One\n[[objects]]\nid = \"one\"\n\n# Two\n[[objects]]\nid = \"two\"\nz = 1\n");
    let after = saved(SCENE, &text, |documents| {
        scene(documents).objects.swap(0, 1);
        scene(documents).objects[0].values.set(&["position"], Value::vec2([1.0, 2.0]));
        scene(documents).objects.insert(1, PlacedObject { id: "new".into(), ..PlacedObject::default() });
    });
    let expected = "id = \"a\"\n\n# Two\n[[objects]]\nid = \"two\"\nposition = [1, 2]\nz = 1\n\n[[objects]]\nid = \"new\"\n\n\
                    # One\n[[objects]]\nid = \"one\"\n";
    assert_eq!(after, crlf(expected));
}

#[test]
fn a_list_over_several_lines_changes_by_the_line() {
    let text = "id = \"a\"\nobjects = [\n  {id='one'}, # first\n  {id='two'},\n  {id='three'} # last\n]\n";
    let after = saved(SCENE, text, |documents| {
        scene(documents).objects.remove(1);
        scene(documents).objects.push(PlacedObject { id: "four".into(), ..PlacedObject::default() });
    });
    assert_eq!(
        after,
        "id = \"a\"\nobjects = [\n  {id='one'}, # first\n  {id='three'}, # last\n  { id = \"four\" },\n]\n"
    );
}

#[test]
fn the_canonical_form_is_what_new_files_get_and_what_formatting_leaves_alone() {
    let graph = "id = \"counter\"\norder = 2\n\n[variables]\ncount = { type = \"int\", value = 0 }\n\n[nodes.store]\n\
                 type = \"set_variable\"\nvariable = \"count\"\nfrom.value = \"sum.result\"\nwith.b = 1.0\nthen.out = \"log\"\n\n\
                 [layout]\nstore = [0, 0]\n";
    let asset = "id = \"player\"\nkeep_on_scene_load = true\nbox = { size = [16, 16] }\n\n[behaviors.counter]\nwith.count = 5\n";
    let scene = "id = \"level\"\n\n[groups]\nfoes = {}\n\n[[objects]]\nid = \"hero\"\nasset = \"car\"\nposition = [10, 20]\n\
                 behaviors.counter.with.count = 7\nbehaviors.spin = {}\ncontent.\"driver/hat\".box = { size = [1, 1] }\n";
    let settings = "format = 1\nname = \"Counter\"\n\n[input.actions]\ndash = { bindings = [\"x\"], gamepad = 2 }\n\n\
                    [ui]\ntext_size = 8\naccent_color = \"#ffd866\"\n\n[physics]\ngravity = [0, 100]\n";
    for (file, text) in [(GRAPH, graph), ("a.object.toml", asset), (SCENE, scene), ("spindle.toml", settings)] {
        assert_eq!(kind(file).write(&kind(file).table(&read(file, text).0, file).unwrap()), text);
        assert_eq!(kind(file).format(file, text).unwrap(), text);
    }
}

#[test]
fn formatting_moves_comments_with_their_values() {
    let text = "# Top\n\nid='a'\n# All\n[nodes]\n# Sum\nsum={with={b=1},type='add'}   # adds\n[nodes.log]\n\
                [nodes.log.with]\nvalue=[ # x\n1, # y\n2]\n# End\n";
    let expected = "# Top\n\nid = \"a\"\n\n# All\n# Sum\n[nodes.sum]\ntype = \"add\"   # adds\nwith.b = 1\n\n[nodes.log]\n\
                    # x\nwith.value = [1, 2] # y\n\n# End\n";
    assert_eq!(kind(GRAPH).format(GRAPH, text).unwrap(), expected);
}

/// Runs `check` on random tables, each spelled at random, as files of every kind.
fn for_random_files(check: impl Fn(&mut fastrand::Rng, &str, &Table, &str)) {
    for seed in 0..1500 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let file = rng.choice([GRAPH, SCENE, "a.container.toml", "spindle.toml"]).unwrap();
        let table = random::table(rng, 4);
        let text = random::spell(rng, &table);
        check(rng, file, &table, &text);
    }
}

#[test]
fn every_spelling_reads_the_same() {
    for_random_files(|_, file, table, text| assert_eq!(parse::table(file, text).as_ref(), Ok(table), "{text}"));
}

#[test]
fn patched_text_says_the_new_table() {
    for_random_files(|rng, file, table, text| {
        assert_eq!(patch::file(text, table, table, kind(file).style), text);
        let mut target = table.clone();
        (0..rng.usize(1..5)).for_each(|_| random::change(rng, &mut target));
        let patched = patch::file(text, table, &target, kind(file).style);
        assert_eq!(parse::table(file, &patched), Ok(target), "{text}\n=== became\n{patched}");
        assert!(!text.contains("\r\n") || !patched.replace("\r\n", "").contains('\n'), "{patched:?}");
    });
}

#[test]
fn changing_one_number_changes_one_line() {
    for_random_files(|rng, file, table, text| {
        let mut target = table.clone();
        let expected = usize::from(random::change_number(rng, &mut target));
        let patched = patch::file(text, table, &target, kind(file).style);
        let differing = text.split('\n').zip(patched.split('\n')).filter(|(old, new)| old != new).count();
        assert_eq!(
            (differing, patched.lines().count()),
            (expected, text.lines().count()),
            "{text}\n=== became\n{patched}"
        );
    });
}

#[test]
fn formatting_keeps_values_and_comments_and_is_idempotent() {
    let comments = |text: &str| {
        let mut comments: Vec<_> =
            text.lines().filter_map(|line| Some(line.split_once("# note")?.1.to_owned())).collect();
        comments.sort();
        comments
    };
    for_random_files(|_, file, table, text| {
        let formatted = kind(file).format(file, text).unwrap();
        assert_eq!(parse::table(file, &formatted).as_ref(), Ok(table), "{text}\n=== became\n{formatted}");
        assert_eq!(comments(&formatted), comments(text), "{text}\n=== became\n{formatted}");
        assert_eq!(kind(file).format(file, &formatted).unwrap(), formatted, "{text}");
    });
}

#[test]
fn a_saved_file_reads_as_the_document_that_was_saved() {
    for_random_files(|rng, file, table, text| {
        let mut changed = table.clone();
        (0..3).for_each(|_| random::change(rng, &mut changed));
        let (old, new) = (kind(file).understood(file, table), kind(file).understood(file, &changed));
        let saved = kind(file).rewrite(file, text, Some(&old), &new).unwrap();
        assert_eq!(kind(file).table(&read(file, &saved).0, file), Some(new), "{text}\n=== became\n{saved}");
    });
}

#[test]
fn damaged_text_gives_problems_that_can_be_shown() {
    for_random_files(|rng, file, _, text| {
        let mut letters: Vec<_> = text.chars().collect();
        for _ in 0..3 {
            let at = rng.usize(..=letters.len());
            letters.splice(
                at..(at + rng.usize(..3)).min(letters.len()),
                rng.choice(Vec::from_iter("[]{}=.,\"'#\n\r\\é\0".chars())),
            );
        }
        let text = String::from_iter(letters);
        let mut report = Report::new(|_| Some(&text));
        for problem in read(file, &text).1 {
            assert!(report.render(&problem, false).starts_with("error: "));
        }
        if let Ok(table) = parse::table(file, &text) {
            assert_eq!(parse::table(file, &kind(file).format(file, &text).unwrap()), Ok(table), "{text}");
        }
    });
}
