//! The example of a game that adds nodes in Rust.

use std::env::consts::EXE_SUFFIX;
use std::panic::catch_unwind;
use std::path::{Path, PathBuf};

use spindle::Nodes;

use crate::folder::{Folder, Outcome, program, without_display};

const GAME: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/own-node/game");
const FLAGS: [&str; 3] = ["--headless", "--ticks", "2"];

fn example(name: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_BIN_EXE_spindle")).with_file_name(format!("examples/{name}{EXE_SUFFIX}"));
    assert!(path.is_file(), "a `cargo test` of all targets builds the examples");
    path
}

#[test]
fn they_run_in_its_own_spindle_and_its_own_player_and_are_missed_by_name_elsewhere() {
    let own = || without_display(example("own-node"));
    assert_eq!(Outcome::of(own().args(["run", GAME]).args(FLAGS)).ends(0, &[]).lines(), ["XLIX"]);
    Outcome::of(program().args(["check", GAME])).ends(1, &["my_roman"]);

    let folder = Folder::empty();
    let play_on = |player: &Path| {
        Outcome::of(own().args(["export", GAME, "--player"]).arg(player).arg("--out").arg(folder.beside("game")))
            .ends(0, &[]);
        Outcome::of(without_display(folder.beside("game")).args(FLAGS))
    };
    assert_eq!(play_on(&example("own-node-player")).ends(0, &[]).lines(), ["XLIX"]);
    play_on(env!("CARGO_BIN_EXE_spindle-player").as_ref()).ends(1, &["my_"]);
}

#[test]
fn a_name_that_could_clash_is_refused() {
    let add = |name, inputs| {
        let sum = |a: i64, b: i64| a + b;
        catch_unwind(|| Nodes::default().with("my_first", "", ["a", "b"], sum).with(name, "", inputs, sum)).is_ok()
    };
    assert!(add("my_second", ["a", "b"]));
    assert!(
        !add("second", ["a", "b"])
            && !add("my_first", ["a", "b"])
            && !add("my_second", ["a", "a"])
            && !add("my_x", ["a", "b.c"])
    );
    assert!(spindle_project::library(&Default::default()).iter().all(|it| !it.kind.starts_with("my_")));
}
