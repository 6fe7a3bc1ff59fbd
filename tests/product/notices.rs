//! `formats/notices.txt`, which is made from the licence files of the crates that go into the players.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::process::Command;

use spindle_test_kit::Sketch;

use crate::folder::{Folder, Outcome, without_display};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const PLAYERS: [(&str, &str); 6] = [
    ("spindle-player", "x86_64-unknown-linux-gnu"),
    ("spindle-player", "x86_64-pc-windows-msvc"),
    ("spindle-player", "aarch64-apple-darwin"),
    ("spindle-web-player", "wasm32-unknown-unknown"),
    ("spindle-unpacker", "wasm32-unknown-unknown"),
    ("epaint_default_fonts", "x86_64-unknown-linux-gnu"),
];
/// What some crates bring along from others.
const BUNDLED: [(&str, &str); 3] = [
    ("sdl2-sys", "SDL/LICENSE.txt"),
    ("libmimalloc-sys", "c_src/mimalloc/v3/LICENSE"),
    ("epaint_default_fonts", "fonts/UFL.txt"),
];

fn cargo(words: &str) -> String {
    Outcome::of(Command::new(env!("CARGO")).current_dir(ROOT).args(words.split(' ')).arg("--locked"))
        .ends(0, &[])
        .stdout
}

/// Of a choice of licences, MIT is taken if the crate has a file for it, and else Apache.
fn licence_files(folder: &Path, terms: &str) -> Vec<String> {
    let files = fs::read_dir(folder).unwrap().flatten().filter(|it| it.path().is_file());
    let names = BTreeSet::from_iter(files.map(|it| it.file_name().into_string().unwrap()));
    let beginning = |starts: &[&str]| {
        Vec::from_iter(names.iter().filter(|name| starts.iter().any(|it| name.to_uppercase().starts_with(it))).cloned())
    };
    let mut licences = beginning(&["LICENSE", "LICENCE", "COPYING"]);
    for choice in ["MIT", "APACHE"].into_iter().filter(|_| !terms.contains(" AND ")) {
        let is_chosen = |name: &String| name.to_uppercase().contains(choice);
        if licences.iter().any(is_chosen) {
            licences.retain(is_chosen);
        }
    }
    [licences, beginning(&["NOTICE"])].concat()
}

fn notices() -> String {
    let trees = PLAYERS.map(|(name, target)| {
        cargo(&format!("tree -p {name} --target {target} -e normal,no-proc-macro --prefix none"))
    });
    let linked = BTreeSet::from_iter(
        trees.iter().flat_map(|it| it.lines()).map(|it| Vec::from_iter(it.split(' ').take(2)).join(" ")),
    );
    let metadata: serde_json::Value = serde_json::from_str(&cargo("metadata --format-version 1")).unwrap();
    let (mut list, mut texts) = (String::new(), BTreeMap::<String, BTreeSet<String>>::new());
    let mut add = |name: &str, file: &Path| {
        let text = fs::read_to_string(file).unwrap_or_else(|error| panic!("{file:?}: {error}"));
        let lines = Vec::from_iter(text.trim().lines().map(str::trim));
        texts.entry(lines.join("\n")).or_default().insert(name.to_owned());
    };
    ["LICENSE-MIT", "LICENSE-APACHE"].iter().for_each(|file| add("Spindle", &Path::new(ROOT).join(file)));
    for package in metadata["packages"].as_array().unwrap().iter().filter(|it| !it["source"].is_null()) {
        let [name, version, terms, source, manifest] = ["name", "version", "license", "repository", "manifest_path"]
            .map(|key| package[key].as_str().unwrap_or_default());
        if linked.contains(&format!("{name} v{version}")) {
            list += &format!("{name} {version} ({terms}) {source}\n");
            let (folder, bundled) = (Path::new(manifest).parent().unwrap(), BUNDLED.iter().filter(|it| it.0 == name));
            licence_files(folder, terms)
                .into_iter()
                .chain(bundled.map(|it| it.1.into()))
                .for_each(|it| add(name, &folder.join(it)));
        }
    }
    let sections = BTreeSet::from_iter(
        texts.into_iter().map(|(text, names)| format!("\n==== {}\n\n{text}\n", Vec::from_iter(names).join(", "))),
    );
    let head = "This game is made with Spindle. Its player has parts of Rust's standard library (MIT OR Apache-2.0), the font \
        Ubuntu Light (Copyright 2011 Canonical Ltd., Ubuntu Font Licence 1.0), and those of these libraries that its system \
        needs. The source of each is at its address.";
    format!("{head}\n\n{list}{}", String::from_iter(sections))
}

#[test]
fn they_are_those_of_the_crates_that_the_players_use() {
    let (file, expected) = (Path::new(ROOT).join("formats/notices.txt"), notices());
    if std::env::var_os("SPINDLE_UPDATE").is_some() {
        fs::write(&file, &expected).unwrap();
    }
    assert!(fs::read_to_string(file).unwrap() == expected, "run this test with SPINDLE_UPDATE=1");
}

#[test]
fn an_exported_game_prints_them_with_those_of_its_own_fonts() {
    let game = Folder::of(Sketch::new().media("story.ttf", dejavu::serif::regular()).scene("a", &["x"]));
    game.export("game", &[]).ends(0, &[]);
    let printed = Outcome::of(without_display(game.beside("game")).arg("--licenses")).ends(0, &[]).stdout;
    for part in [
        "The font story.ttf",
        "Bitstream",
        "UBUNTU FONT LICENCE",
        "Sam Lantinga",
        "symphonia",
        "Mozilla Public License",
    ] {
        assert!(printed.contains(part), "{part}");
    }
}
