//! The files that a played game keeps its saves in.

use std::fs;

use spindle_test_kit::Sketch;

use crate::folder::{Folder, Outcome, program};

/// A game that logs its slots and how often it has been run, and saves into `slot`.
fn game(slot: &str) -> Folder {
    let mut sketch = Sketch::new();
    sketch.settings("name = 'Ünder the Sea!'").shared("#[setting] let runs: int;");
    let script = r#"on_start(|| { game.runs += 1; log(game.runs); log(saved_slots()); log(save_game(SLOT)); });
        on_save_failed(|| log("failed"));"#;
    sketch.graph("g", &script.replace("SLOT", &format!("{slot:?}")));
    Folder::of(sketch.scene("a", &["x: behaviors.g = {}"]))
}

fn play(game: &Folder) -> Outcome {
    game.spindle("run", &["--headless", "--ticks", "1", "--saves", game.path(".saves").to_str().unwrap()])
}

fn files(game: &Folder, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(game.path(folder)).into_iter().flatten();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn a_slot_of_any_name_and_the_settings_are_there_in_the_next_run_and_nothing_lies_outside_the_folder() {
    let game = game("../É\\:");
    assert_eq!(play(&game).ends(0, &[]).lines(), ["1", "[]", "true"]);
    assert_eq!(files(&game, ".saves"), ["settings.save", "slot-%2E%2E%2F%C3%89%5C%3A.save"]);
    game.write(".saves/slot-Stray.save", "");
    assert_eq!(play(&game).ends(0, &[]).lines(), ["2", "[../É\\:]", "true"]);
}

#[test]
fn a_damaged_slot_stays_as_it_is_and_damaged_settings_are_put_aside() {
    let game = game("main");
    game.write(".saves/slot-main.save", "slot");
    game.write(".saves/settings.save", "settings");
    assert_eq!(play(&game).ends(0, &["settings are not used", "cannot be used"]).lines(), ["1", "[main]", "false"]);
    assert_eq!([game.read(".saves/slot-main.save"), game.read(".saves/settings.damaged")], ["slot", "settings"]);
    assert_eq!(play(&game).lines()[0], "2");
}

#[test]
#[cfg(unix)]
fn a_file_that_cannot_be_written_is_reported_to_the_graph_and_a_folder_that_cannot_be_read_stops_the_game() {
    let game = game("main");
    std::os::unix::fs::symlink(game.path("nowhere"), game.path(".saves")).unwrap();
    assert_eq!(play(&game).ends(0, &["cannot write", "slot-main.save"]).lines(), ["1", "[]", "true", "failed"]);
    fs::remove_file(game.path(".saves")).unwrap();
    game.write(".saves", "a file");
    play(&game).ends(1, &["cannot read the saved games"]);
}

#[test]
#[cfg(target_os = "linux")]
fn only_a_run_in_a_window_uses_the_users_data_folder() {
    let game = game("main");
    for (flags, expected) in [(&["--headless"][..], &[][..]), (&[], &["settings.save", "slot-main.save"])] {
        let mut command = program();
        command.env("XDG_DATA_HOME", game.path(".data")).env("SDL_VIDEODRIVER", "offscreen");
        Outcome::of(command.arg("run").arg(game.path("")).args(["--ticks", "1"]).args(flags)).ends(0, &[]);
        assert_eq!(files(&game, ".data/spindle/saves/ünder-the-sea"), expected);
    }
}
