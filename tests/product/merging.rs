//! `spindle merge`, as git calls it.

use std::collections::BTreeMap;
use std::fs;

use spindle_formats::Documents;
use spindle_formats::text::Kind;
use spindle_project::merge_files;

use crate::folder::{Folder, Outcome, without_display};

const FILE: &str = "g.graph.toml";
const GRAPH: &str = r#"id = "g"

# Where it begins.
[nodes.start]
type = "on_start"

[nodes.say]
type = "log"
with.value = "hello"

[layout]
start = [0, 0]
say = [200, 0]
"#;

fn git(project: &Folder, words: &[&str]) -> Outcome {
    let driver = format!("merge.spindle.driver='{}' merge %O %A %B --path %P", env!("CARGO_BIN_EXE_spindle"));
    let mut command = without_display("git");
    command.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).env("GIT_CONFIG_NOSYSTEM", "1");
    command.args(["-c", &driver, "-c", "user.name=Test", "-c", "user.email=test@example.invalid"]);
    Outcome::of(command.current_dir(project.path("")).args(words))
}

/// Commits three versions of a file to a new project, and merges the last two.
fn merge(file: &str, [base, ours, theirs]: [&str; 3]) -> (Folder, Outcome) {
    let project = Folder::empty();
    project.spindle("new", &[]).ends(0, &[]);
    let branches: [&[&str]; 3] =
        [&["init", "--initial-branch", "ours"], &["checkout", "-b", "theirs"], &["checkout", "ours"]];
    for (words, text) in branches.into_iter().zip([base, theirs, ours]) {
        git(&project, words).ends(0, &[]);
        project.write(file, text);
        git(&project, &["add", "--all"]).ends(0, &[]);
        git(&project, &["commit", "--message", "Change"]).ends(0, &[]);
    }
    let outcome = git(&project, &["merge", "--no-edit", "theirs"]);
    (project, outcome)
}

fn with_node(graph: &str, id: &str) -> String {
    graph.replace("[layout]", &format!("# About {id}.\n[nodes.{id}]\ntype = \"on_tick\"\n\n[layout]"))
        + &format!("{id} = [0, 99]\n")
}

#[test]
fn two_people_add_nodes_and_move_the_same_one() {
    let [ours, theirs] =
        [("mine", "[1, 1]"), ("yours", "[2, 2]")].map(|(id, place)| with_node(GRAPH, id).replace("[0, 0]", place));
    for newline in ["\n", "\r\n"] {
        let (project, outcome) = merge(FILE, [GRAPH, &ours.replace('\n', newline), &theirs]);
        outcome.ends(0, &[]);
        project.spindle("check", &[]).ends(0, &[]);
        let merged = project.read(FILE);
        for line in [
            "# Where it begins.",
            "# About mine.",
            "[nodes.mine]",
            "# About yours.",
            "[nodes.yours]",
            "start = [1, 1]",
            "yours = [0, 99]",
        ] {
            assert!(merged.split(newline).any(|it| it == line), "{line} is not in {merged:?}");
        }
    }
}

#[test]
fn two_people_add_objects_to_one_scene() {
    let scene = |ids: &[&str]| {
        String::from_iter(
            ["id = 'main'\n".to_owned()]
                .into_iter()
                .chain(ids.iter().map(|id| format!("\n[[objects]]\nid = '{id}'\n"))),
        )
    };
    let file = "scenes/main.scene.toml";
    let (project, outcome) = merge(file, [&scene(&["a"]), &scene(&["a", "b"]), &scene(&["a", "c"])]);
    outcome.ends(0, &[]);
    let mut ids = Vec::from_iter(read(file, &project.read(file)).scenes[file].objects.iter().map(|it| it.id.clone()));
    ids.sort();
    assert_eq!(ids, ["a", "b", "c"]);
}

#[test]
fn a_true_conflict_is_named_and_keeps_both_sides() {
    let [ours, theirs] =
        ["ours", "theirs"].map(|word| with_node(GRAPH, word).replace("hello", &format!("hello {word}")));
    let (project, outcome) = merge(FILE, [GRAPH, &ours, &theirs]);
    outcome.ends(1, &[FILE, "nodes.say.with.value", "changed both ways"]);
    let merged = project.read(FILE);
    assert!(["hello ours", "hello theirs", "[nodes.ours]", "[nodes.theirs]"].iter().all(|it| merged.contains(it)));
    assert_eq!(merged.matches("<<<<<<<").count(), 1, "{merged}");
    project.spindle("check", &[]).ends(1, &["merge"]);

    let wired = GRAPH.replace("\"on_start\"", "\"on_start\"\nthen.out = \"say\"");
    let (project, outcome) = merge(FILE, [GRAPH, &wired, "id = 'g'\nnodes.start.type = 'on_start'\n"]);
    outcome.ends(1, &["nodes.start", "nodes.say", "removed"]);
    assert!(["then.out", "hello"].iter().all(|it| project.read(FILE).contains(it)));
}

fn read(file: &str, text: &str) -> Documents {
    let mut documents = Documents::default();
    assert_eq!(Kind::of(file).unwrap().read(file, text, &mut documents).unwrap(), [], "{text}");
    documents
}

/// Each node's two inputs, and its place.
type Model = BTreeMap<u8, [u8; 3]>;

fn text_of(model: &Model) -> String {
    let nodes =
        model.iter().map(|(id, [a, b, _])| format!("\n[nodes.n{id}]\ntype = \"add\"\nwith.a = {a}\nwith.b = {b}\n"));
    let places = model.iter().map(|(id, [.., x])| format!("n{id} = [{x}, 0]\n"));
    format!("id = \"g\"\n{}\n[layout]\n{}", String::from_iter(nodes), String::from_iter(places))
}

/// Where both have changed a value in different ways, it is `first`'s, and that is noted unless it is a place.
fn merged_model(base: &Model, first: &Model, second: &Model, has_conflict: &mut bool) -> Model {
    let mut merged = first.clone();
    merged.extend(second.iter().filter(|(id, _)| !base.contains_key(id)));
    for (&id, old) in base {
        match (first.get(&id), second.get(&id)) {
            (Some(one), Some(other)) => {
                let clashes = |at: usize| one[at] != old[at] && other[at] != old[at] && one[at] != other[at];
                *has_conflict |= clashes(0) || clashes(1);
                merged.insert(id, std::array::from_fn(|at| if one[at] == old[at] { other[at] } else { one[at] }));
            }
            (Some(left), None) | (None, Some(left)) if left[..2] != old[..2] => *has_conflict = true,
            _ => drop(merged.remove(&id)),
        }
    }
    merged
}

#[test]
fn random_edits_conflict_only_where_they_must_and_either_side_can_then_be_taken() {
    let (folder, mut conflicts) = (Folder::with(&[]), 0);
    for seed in 0..300 {
        let mut random = fastrand::Rng::with_seed(seed);
        let base: Model = (0..6).map(|id| (id, [0; 3])).collect();
        let [ours, theirs] = [10, 20].map(|first_new| {
            let mut model = base.clone();
            for _ in 0..random.u8(..6) {
                match random.u8(..5) {
                    0 => drop(model.insert(first_new + random.u8(..9), [random.u8(..); 3])),
                    1 => drop(model.remove(&random.u8(..6))),
                    _ => drop(model.get_mut(&random.u8(..6)).map(|it| it[random.usize(..3)] = random.u8(..4))),
                }
            }
            model
        });
        let paths = ["base", "ours", "theirs"].map(|name| folder.beside(name));
        paths.iter().zip([&base, &ours, &theirs]).for_each(|(path, model)| fs::write(path, text_of(model)).unwrap());
        let said = merge_files(paths.each_ref().map(|it| it.as_path()), FILE).unwrap();
        let text = fs::read_to_string(&paths[1]).unwrap();
        let mut has_conflict = false;
        let expected = merged_model(&base, &ours, &theirs, &mut has_conflict);
        assert_eq!((!said.is_empty(), text.contains("<<<<<<<")), (has_conflict, has_conflict), "seed {seed}: {said:?}");
        if has_conflict {
            conflicts += 1;
            for (side, model) in [(1, &ours), (2, &theirs)] {
                let (taken, own) = (read(FILE, &take_side(&text, side)), read(FILE, &text_of(model)));
                let (taken, own) = (&taken.graphs[FILE].nodes, &own.graphs[FILE].nodes);
                for (id, values) in model.iter().filter(|(id, it)| base.get(id).is_none_or(|old| old[..2] != it[..2])) {
                    for (port, _) in ["a", "b"].into_iter().zip(values).filter(|(_, value)| **value != 0) {
                        let id = format!("n{id}");
                        assert_eq!(taken[&id].with[port], own[&id].with[port], "seed {seed}");
                    }
                }
            }
        } else {
            let [merged, expected] = [text, text_of(&expected)].map(|text| read(FILE, &text).graphs[FILE].clone());
            assert_eq!((&merged.nodes, &merged.layout), (&expected.nodes, &expected.layout), "seed {seed}");
        }
    }
    assert!((20..200).contains(&conflicts), "{conflicts}");
}

/// Resolves all markers for side 1, which is ours, or 2.
fn take_side(text: &str, side: u8) -> String {
    let mut within = 0;
    let keeps = |line: &&str| {
        let marker = [">>>>>>>", "<<<<<<<", "======="].iter().position(|it| line.starts_with(it));
        within = marker.map_or(within, |at| at as u8);
        marker.is_none() && [0, side].contains(&within)
    };
    text.split_inclusive('\n').filter(keeps).collect()
}
