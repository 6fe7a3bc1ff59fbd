//! What each command prints, and the status that it ends with.

use serde_json::{Value, json};

use crate::folder::{Folder, Outcome, program};

#[test]
fn a_new_project_has_no_problems_and_is_canonical() {
    let folder = Folder::empty();
    folder.spindle("new", &[]).ends(0, &[]);
    let settings = "format = 1\nname = \"my gäme\"\nstart_scene = \"main\"\n\n[saves]\nfolder = \"my-gäme-";
    assert!(folder.read("spindle.toml").starts_with(settings), "{}", folder.read("spindle.toml"));
    assert_eq!(folder.spindle("check", &[]).ends(0, &[]).lines(), ["Found no problems."]);
    assert_eq!(folder.spindle("fmt", &[]).ends(0, &[]).stdout, "");
}

#[test]
fn each_template_has_no_problems_is_canonical_and_plays() {
    for template in ["platformer", "top-down", "shooter", "puzzle"] {
        let folder = Folder::empty();
        folder.spindle("new", &["--template", template]).ends(0, &[]);
        assert_eq!(folder.spindle("check", &[]).ends(0, &[]).lines(), ["Found no problems."]);
        assert_eq!(folder.spindle("fmt", &[]).ends(0, &[]).stdout, "");
        folder.spindle("run", &["--headless", "--ticks", "300"]).ends(0, &[]);
    }
    Folder::empty().spindle("new", &["--template", "chess"]).ends(2, &["platformer, top-down, shooter"]);
}

#[test]
fn new_refuses_a_folder_with_files_but_not_one_with_only_hidden_ones() {
    let folder = Folder::empty();
    folder.write(".git/HEAD", "");
    folder.spindle("new", &[]).ends(0, &[]);
    folder.write("spindle.toml", "mine");
    folder.spindle("new", &[]).ends(1, &["error", "is not empty"]);
    assert_eq!(folder.read("spindle.toml"), "mine");
}

#[test]
fn a_wrong_call_ends_with_2() {
    Outcome::of(program().arg("chek")).ends(2, &["check"]);
    Outcome::of(program().arg("check")).ends(2, &["<DIR>"]);
    Folder::empty().spindle("check", &[]).ends(2, &["is no Spindle project"]);
    Folder::with(&[("walk.graph.toml", "id = 'walk'")]).spindle("disasm", &["wakl"]).ends(2, &["did you mean `walk`?"]);
}

#[test]
fn warnings_leave_the_status_0() {
    let folder = Folder::with(&[("a.scene.toml", "id = 'a'\n[[objects]]\nid = 'x'\nasset = 'gone'")]);
    let outcome = folder.spindle("check", &[]).ends(0, &["warning: there is no asset `gone`", "a.scene.toml:4:1"]);
    assert_eq!(outcome.lines(), ["Found 1 warning."]);
}

#[test]
fn check_as_json_gives_each_problems_place() {
    let folder = Folder::with(&[("a.graph.toml", "id = 'a'\n[nodes.x]\ntype = 'log'\nthen = { out = 1 }")]);
    let problems: Value = serde_json::from_str(&folder.spindle("check", &["--json"]).ends(1, &[]).stdout).unwrap();
    let expected = json!({
        "severity": "error", "file": "a.graph.toml", "line": 4, "column": 10, "node": "x", "port": "out",
        "message": "expected text in quotes, but this is a whole number", "help": null,
    });
    assert_eq!(problems[0], expected);
}

#[test]
fn fmt_rewrites_what_it_can_read_and_leaves_the_rest() {
    let folder = Folder::with(&[("a.scene.toml", "objects=[{z=1,id='x'}]\nid='a' # mine"), ("b.scene.toml", "id = ")]);
    assert_eq!(folder.spindle("fmt", &[]).ends(1, &["b.scene.toml:1"]).lines(), ["Formatted a.scene.toml"]);
    assert_eq!(folder.read("a.scene.toml"), "id = \"a\" # mine\n\n[[objects]]\nid = \"x\"\nz = 1\n");
    assert_eq!(folder.read("b.scene.toml"), "id = ");
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(Outcome::of(program().args(["nodes", "--json"]).stdout(writer)).ends(0, &[]).stderr, "");
}

/// Two scenes, each with an object that logs its name on every tick.
fn talking() -> Folder {
    let graph = "id = 'talk'
        nodes.tick = { type = 'on_tick', then.out = 'say' }
        nodes.me = { type = 'self' }
        nodes.say = { type = 'log', from.value = 'me.object' }";
    let scene = |id: &str| format!("id = '{id}'\nobjects = [{{ id = 'in-{id}', behaviors.talk = {{}} }}]");
    Folder::with(&[("talk.graph.toml", graph), ("z.scene.toml", &scene("first")), ("a.scene.toml", &scene("second"))])
}

#[test]
fn run_begins_in_the_named_scene_else_the_start_scene_else_the_first_by_id() {
    let folder = talking();
    let run = |flags: &[&str]| folder.spindle("run", &[&["--headless", "--ticks", "2"], flags].concat());
    assert_eq!(run(&[]).ends(0, &[]).lines(), ["in-first"; 2]);
    folder.write("spindle.toml", "format = 1\nstart_scene = 'gone'");
    assert_eq!(run(&[]).ends(0, &["warning", "`gone`"]).lines(), ["in-first"; 2]);
    folder.write("spindle.toml", "format = 1\nstart_scene = 'second'");
    assert_eq!(run(&[]).ends(0, &[]).lines(), ["in-second"; 2]);
    assert_eq!(run(&["--scene", "first"]).ends(0, &[]).lines(), ["in-first"; 2]);
    run(&["--scene", "frist"]).ends(2, &["did you mean `first`?"]);
}

#[test]
fn run_refuses_a_project_with_an_error() {
    let folder = talking();
    folder.write("unused.object.toml", "id = 'unused'\nz = 'top'");
    assert_eq!(folder.spindle("run", &["--headless", "--ticks", "1"]).ends(1, &["unused.object.toml:2"]).stdout, "");
}

#[test]
fn a_failed_assert_makes_the_run_exit_with_1_when_it_has_gone_on_to_its_end() {
    let folder = talking();
    let graph = "id = 'talk'
        nodes.tick = { type = 'on_tick', then.out = 'sure' }
        nodes.sure = { type = 'assert', with.message = 'no gold', then.out = 'say' }
        nodes.say = { type = 'log', with.value = 'on' }";
    folder.write("talk.graph.toml", graph);
    let outcome = folder.spindle("run", &["--headless", "--ticks", "2"]);
    assert_eq!(outcome.ends(1, &["error", "talk.graph.toml", "sure", "no gold"]).lines(), ["on"; 2]);
}

#[test]
fn disasm_names_the_nodes_that_instructions_came_from() {
    assert!(talking().spindle("disasm", &["talk"]).ends(0, &[]).stdout.contains("say"));
}

#[test]
fn disasm_says_why_a_graph_is_not_batched() {
    let graph = "id = 'g'\n[nodes]\ntick = { type = 'on_tick', then.out = 'say' }\nsay = { type = 'log' }";
    let listing = Folder::with(&[("g.graph.toml", graph)]).spindle("disasm", &["g"]).ends(0, &[]).stdout;
    assert!(listing.contains("on_tick.out is not batched, because at `say` it always has an effect"), "{listing}");
}

#[test]
fn every_node_is_listed_with_its_doc() {
    let nodes: Vec<Value> = serde_json::from_str(&Outcome::of(program().args(["nodes", "--json"])).stdout).unwrap();
    let listing = Outcome::of(program().arg("nodes")).ends(0, &[]).stdout;
    assert!(nodes.iter().any(|node| node["type"] == "load_scene" && node["inputs"][0]["type"] == "scene"));
    for node in &nodes {
        assert!(node["doc"] != "" && listing.contains(&format!("  {} ", node["type"].as_str().unwrap())), "{node}");
    }
}

#[test]
fn without_a_display_the_editor_says_so_and_run_points_to_headless() {
    talking().spindle("edit", &[]).ends(1, &["the editor needs a window"]);
    talking().spindle("run", &["--ticks", "1"]).ends(1, &["--headless"]);
    Folder::empty().spindle("edit", &[]).ends(2, &["is no Spindle project"]);
}
