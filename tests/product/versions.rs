//! `spindle snapshot` and `spindle release`.

use std::fs;

use spindle_test_kit::Sketch;

use crate::folder::{Folder, Outcome, program, without_display};

fn graph(word: &str) -> String {
    format!(
        "id = 'g'\nnodes.start = {{ type = 'on_start', then.out = 'say' }}\nnodes.say = {{ type = 'log', with.value = '{word}' }}"
    )
}

fn game() -> Folder {
    let game = Folder::of(Sketch::new().scene("a", &["x: behaviors.g = {}"]));
    game.write("g.graph.toml", graph("first"));
    game
}

/// Runs `spindle WORDS DIR MORE`.
fn call(game: &Folder, words: &str, more: &[&str]) -> Outcome {
    Outcome::of(program().args(words.split(' ')).arg(game.path("")).args(more))
}

#[test]
fn a_snapshot_is_taken_compared_restored_and_deleted_by_its_name_or_number() {
    let game = game();
    assert_eq!(call(&game, "snapshot take", &["Works"]).ends(0, &[]).lines(), ["Took snapshot-1."]);
    game.write("g.graph.toml", graph("second"));
    let difference = call(&game, "snapshot diff", &["Works"]).ends(0, &[]).stdout;
    assert!(
        ["changed g.graph.toml", "say", "first", "second"].iter().all(|it| difference.contains(it)),
        "{difference}"
    );

    call(&game, "snapshot restore", &["1"]).ends(0, &[]);
    assert_eq!(game.read("g.graph.toml"), graph("first"));
    assert_eq!(call(&game, "snapshot diff", &["1", "2"]).stdout, difference);
    call(&game, "snapshot delete", &["Works"]).ends(0, &[]);
    let left = call(&game, "snapshot list", &[]).stdout;
    assert!(left.lines().count() == 1 && left.contains("Before restoring snapshot-1"), "{left}");
    call(&game, "snapshot restore", &["Works"]).ends(2, &["no snapshot or release `Works`"]);
}

#[test]
fn a_release_stays_as_it_is_and_plays_its_players_recordings() {
    let game = game();
    call(&game, "release make", &["--notes", "The demo"]).ends(0, &[]);
    game.export("game", &[]).ends(0, &[]);
    let recording = game.beside("bug.recording");
    Outcome::of(without_display(game.beside("game")).args(["--headless", "--ticks", "9", "--record"]).arg(&recording))
        .ends(0, &[]);
    game.write("g.graph.toml", graph("second"));
    assert_eq!(call(&game, "release make", &[]).lines(), ["Made release-2."]);
    assert!(call(&game, "release list", &[]).lines()[0].ends_with("The demo"));

    let replay = ["--headless", "--replay", recording.to_str().unwrap()];
    let replayed = call(&game, "release play", &replay).ends(0, &[]);
    assert_eq!((&*replayed.stdout, &*replayed.stderr), ("first\n", ""));
    assert!(game.spindle("run", &replay).stderr.contains("release"));
    assert_eq!(call(&game, "release play", &["--headless", "--ticks", "1"]).lines(), ["second"]);

    call(&game, "release export", &["1", "--out", game.beside("again").to_str().unwrap()]).ends(0, &[]);
    assert!(fs::read(game.beside("again")).unwrap() == fs::read(game.beside("game")).unwrap());
    call(&game, "snapshot delete", &["release-1"]).ends(1, &["never changes"]);
    game.write("g.graph.toml", "id = 'g'\nnodes.a.type = 'nonsense'");
    call(&game, "release make", &[]).ends(1, &["nonsense"]);
    assert_eq!(call(&game, "release list", &[]).lines().len(), 2);
}
