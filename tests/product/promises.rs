//! What later versions must keep: the names that projects and scripts use, and the files that format 1 has stored.
//!
//! Nothing in `format-1/` is ever changed, but that `SPINDLE_UPDATE=1` adds new names to the list.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use spindle_formats::schema::Property;
use spindle_formats::text::Kind;
use spindle_formats::{Type, stock};
use spindle_project::Template;
use spindle_test_kit::Sketch;

use crate::folder::{Folder, Outcome, program};

const FROZEN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/product/format-1");

/// A command with its flags, and those below it.
fn commands(words: &str, names: &mut BTreeSet<String>) {
    let help = Outcome::of(program().args(words.split(' ').skip(1)).arg("-h")).ends(0, &[]).stdout;
    let flags = help.lines().filter_map(|line| line.trim_start().strip_prefix("--")?.split(' ').next());
    names.extend(flags.map(|flag| format!("command {words} --{flag}")).chain([format!("command {words}")]));
    let below =
        help.lines().skip_while(|line| *line != "Commands:").skip(1).map_while(|it| it.split_whitespace().next());
    below.filter(|it| *it != "help").for_each(|it| commands(&format!("{words} {it}"), names));
}

fn names() -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    commands("spindle", &mut names);
    for node in Sketch::new().library().iter() {
        let ports = [("input", &node.inputs), ("output", &node.outputs)];
        let ports = ports.into_iter().flat_map(|(side, all)| all.iter().map(move |it| format!("{side} {}", it.name)));
        let flows =
            node.flows.iter().map(|it| format!("flow {it}")).chain(node.entries.iter().map(|it| format!("entry {it}")));
        let parts = ports.chain(flows).chain(node.settings.iter().map(|it| format!("setting {}", it.name)));
        names.extend(parts.map(|part| format!("node {} {part}", node.kind)).chain([format!("node {}", node.kind)]));
    }
    names.extend(Property::ports().map(|it| format!("property {}", it.getter())));
    names.extend(Type::DECLARABLE.iter().map(|it| format!("type {it}")));
    names.extend(Template::ALL.map(|it| format!("template {}", it.id)));
    for graph in stock::all().graphs.values() {
        let variables = graph.variables.iter().filter(|(_, it)| !it.local && !it.hidden).map(|it| it.0);
        let functions = graph.functions.iter().filter(|(_, it)| it.public).map(|it| it.0);
        names.extend(variables.chain(functions).map(|name| format!("stock {}.{name}", graph.id)));
    }
    names.extend(stock::all().messages.values().map(|it| format!("stock {}", it.id)));
    names
}

#[test]
fn no_command_flag_node_port_or_property_is_gone_or_renamed() {
    let (file, now) = (Path::new(FROZEN).join("names.txt"), names());
    let text = fs::read_to_string(&file).unwrap();
    let promised = BTreeSet::from_iter(text.lines().map(str::to_owned));
    assert_eq!(Vec::from_iter(promised.difference(&now)), [""; 0], "these are promised");
    if std::env::var_os("SPINDLE_UPDATE").is_some() {
        return fs::write(file, String::from_iter(now.iter().map(|it| format!("{it}\n")))).unwrap();
    }
    assert_eq!(Vec::from_iter(now.difference(&promised)), [""; 0], "to promise these, run this with SPINDLE_UPDATE=1");
}

#[test]
fn a_project_a_save_a_recording_and_a_snapshot_of_format_1_open_whole() {
    let (game, mut endings) = (Folder::empty(), BTreeSet::new());
    for file in walkdir::WalkDir::new(FROZEN).into_iter().flatten().filter(|it| it.file_type().is_file()) {
        let name = file.path().strip_prefix(FROZEN).unwrap().to_str().unwrap();
        endings.extend(Kind::of(name).map(|kind| std::ptr::from_ref(kind).addr()));
        game.write(name, fs::read(file.path()).unwrap());
    }
    assert_eq!(endings.len(), 16, "it has every kind of document");
    assert_eq!(game.spindle("check", &[]).ends(0, &[]).lines(), ["Found no problems."]);
    game.spindle("test", &[]).ends(0, &[]);

    let [saves, recording] = ["saves", "run.recording"].map(|it| game.path(it).to_str().unwrap().to_owned());
    let loaded =
        game.spindle("run", &["--headless", "--ticks", "9", "--scene", "loader", "--saves", &saves]).ends(0, &[]);
    assert_eq!(loaded.lines()[0], game.read("saved.txt").trim_end());
    assert_eq!(
        game.spindle("run", &["--headless", "--replay", &recording]).ends(0, &[]).stdout,
        game.read("replayed.txt")
    );

    let graph = game.read("hero.graph.toml");
    fs::remove_file(game.path("hero.graph.toml")).unwrap();
    Outcome::of(program().args(["snapshot", "restore"]).arg(game.path("")).arg("Frozen")).ends(0, &[]);
    assert_eq!(game.read("hero.graph.toml"), graph);
    game.spindle("test", &[]).ends(0, &[]);
}
