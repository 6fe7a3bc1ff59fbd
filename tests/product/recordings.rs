//! `--record`, `--replay` and `--watch`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use spindle_formats::input::{InputEvent, Key};
use spindle_formats::recording::{Recorder, Recording};
use spindle_test_kit::Sketch;

use crate::folder::{Folder, Outcome, program};

const DICE: &str = r#"let sum: int; on_tick(|| sum += random_int(1, 6));
    on_start(|| { log(saved_slots()); save_game(); wait(11); log(sum); });
    on_key.pressed(key = "a", || log("a in {time().ticks}"));"#;

fn game(name: &str, script: &str) -> Folder {
    let mut sketch = Sketch::new();
    sketch.settings(&format!("name = '{name}'; version = '1.2'")).graph("g", script);
    Folder::of(sketch.scene("a", &["x"]).scene("b", &["x: behaviors.g = {}"]))
}

fn record(game: &Folder, more: &[&str]) -> (Outcome, Vec<u8>) {
    let file = game.path("run.recording");
    let flags = ["--headless", "--ticks", "700", "--seed", "77", "--scene", "b", "--record", file.to_str().unwrap()];
    (game.spindle("run", &[&flags, more].concat()).ends(0, &[]), fs::read(file).unwrap())
}

fn replay(game: &Folder, recording: &[u8]) -> Outcome {
    game.write("sent.recording", recording);
    game.spindle("run", &["--headless", "--replay", game.path("sent.recording").to_str().unwrap()])
}

#[test]
fn a_replay_has_the_scene_the_seed_and_the_saves_of_its_run_and_writes_none() {
    let game = game("Dice", DICE);
    let saves = game.path(".saves");
    record(&game, &["--saves", saves.to_str().unwrap()]);
    let (played, recording) = record(&game, &["--saves", saves.to_str().unwrap()]);
    assert!(played.lines()[0] == "[main]" && played.lines().len() == 2 && recording.len() < 2000);
    fs::remove_dir_all(&saves).unwrap();
    let replayed = replay(&game, &recording).ends(0, &[]);
    assert_eq!((replayed.stdout, replayed.stderr), (played.stdout, String::new()));
    game.spindle("run", &["--replay", "x", "--saves", "y"]).ends(2, &["cannot be used with"]);
}

#[test]
fn input_is_replayed_in_its_tick() {
    let game = game("Dice", DICE);
    let Recording { beginning, hashes, .. } = Recording::from_bytes(&record(&game, &[]).1).unwrap();
    let mut recorder = Recorder::new(&beginning, 60, hashes[&0]);
    let press = [InputEvent::Key { key: Key::named("a").unwrap(), down: true }];
    (1..=120).for_each(|tick| recorder.record(if tick == 61 { &press } else { &[] }, || 0));
    assert_eq!(replay(&game, &recorder.take_bytes()).ends(0, &["cut short", "120 ticks"]).lines(), ["[]", "a in 61"]);
}

#[test]
fn a_replay_on_another_version_says_so_and_about_when_it_diverges() {
    let recording = record(&game("Dice", DICE), &[]).1;
    let later = game("Dice", &DICE.replace("wait(11); log(sum)", "wait(11); sum = 0"));
    replay(&later, &recording).ends(1, &["another version", "\"1.2\"", "diverges", "between 0:10 and 0:11"]);
}

#[test]
fn a_damaged_recording_or_one_of_another_game_is_refused_with_its_cause() {
    let game = self::game("Dice", DICE);
    let mut recording = record(&game, &[]).1;
    assert_eq!(replay(&self::game("Chess", DICE), &recording).ends(1, &["another game, \"Dice\""]).stdout, "");
    replay(&game, b"PK\x03\x04").ends(1, &["sent.recording", "no recording"]);
    recording[300] ^= 4;
    replay(&game, &recording).ends(1, &["damaged"]);
    game.spindle("run", &["--headless", "--replay", "nowhere"]).ends(1, &["cannot read nowhere"]);
}

#[test]
fn watch_swaps_in_what_has_no_errors_and_says_what_cannot_change() {
    let game = self::game("Dice", "let n: int; on_start(|| { n = 41; assert(false); });");
    let command = &mut program();
    command.arg("run").arg(game.path("")).args(["--headless", "--watch", "--scene", "b"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut said = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    let mut wait_for = |text: &str| assert!(said.any(|line| line.contains(text)), "it has ended without {text:?}");
    wait_for("assert failed");
    game.write("g.graph.toml", "id = 'g'\nnodes.a.type = 'nonsense'");
    wait_for("goes on with the last code");
    game.write("b.scene.toml", game.read("b.scene.toml") + "\n[[objects]]\nid = 'new'\n");
    game.write(
        "g.graph.toml",
        self::game("Dice", "let n: int; on_tick(|| { log(n + 1); quit_game(); });").read("g.graph.toml"),
    );
    wait_for("the scene `b` cannot change");
    assert_eq!(child.wait_with_output().unwrap().stdout, b"42\n");
}
