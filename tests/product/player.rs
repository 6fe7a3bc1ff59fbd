//! `spindle run`: its flags, its files, its exit status and its window.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use spindle_test_kit::Sketch;

#[cfg(target_os = "linux")]
use crate::desktop::Desktop;
use crate::desktop::Running;
use crate::folder::{Folder, Outcome, program};

const LOG_TICKS: &str = "on_tick(|| log(time().ticks));";

/// An 8 by 4 view of a red box on blue, with a behavior of this script.
fn game(script: &str) -> Folder {
    let mut sketch = Sketch::new();
    sketch.settings("name = 'Window test'; window = { size = [8, 4], background = '#0000ff' }").graph("act", script);
    sketch.scene("a", &["it: box = { size = [4, 4], color = '#ff0000' }; behaviors.act = {}"]).scene("b", &[""; 0]);
    Folder::of(&sketch)
}

fn stats(folder: &Folder, flags: &[&str]) -> serde_json::Value {
    let file = folder.path("stats.json");
    folder.spindle("run", &[&["--headless", "--stats", file.to_str().unwrap()], flags].concat()).ends(0, &[]);
    serde_json::from_str(&folder.read("stats.json")).unwrap()
}

#[cfg(target_os = "linux")]
impl Desktop {
    /// Starts a game that logs `ready`, and gives its window's id too. The ticks only end one that has missed a key.
    fn play(&self, folder: &Folder) -> (Running, String) {
        let mut command = program();
        command.env("DISPLAY", &self.display).arg("run").arg(folder.path("")).args(["--ticks", "3600"]);
        let mut game = Running::start(&mut command);
        assert_eq!(game.line(), "ready");
        (game, self.xdotool("search --sync --name Window.test").trim().to_owned())
    }
}

#[test]
fn a_run_ends_after_its_ticks_which_a_restart_does_not_reset() {
    let folder = game(&format!("{LOG_TICKS} on_start(|| {{ wait(0.05); restart_game(); }});"));
    assert_eq!(folder.spindle("run", &["--headless", "--ticks", "5"]).ends(0, &[]).lines(), ["1", "2", "3", "1", "2"]);
    assert_eq!(stats(&folder, &["--ticks", "5"])["ticks"], 5);
}

#[test]
fn the_stats_tell_of_the_scene_and_seed_that_were_asked_for() {
    let folder = game(LOG_TICKS);
    let plain = stats(&folder, &["--ticks", "9"]);
    assert!(plain["scene"] == "a" && plain["objects"] == 1 && plain["seed"] == 0, "{plain}");
    let [slowest, all] = ["slowest_tick_seconds", "tick_seconds"].map(|key| plain[key].as_f64().unwrap());
    assert!(0.0 < slowest && slowest < all, "{plain}");

    assert_eq!(stats(&folder, &["--ticks", "9", "--no-batch"])["state_hash"], plain["state_hash"]);
    assert_ne!(stats(&folder, &["--ticks", "9", "--seed", "1"])["state_hash"], plain["state_hash"]);
    let other = stats(&folder, &["--ticks", "0", "--scene", "b"]);
    assert!(other["scene"] == "b" && other["objects"] == 0 && other["ticks"] == 0, "{other}");
}

#[test]
fn a_screenshot_shows_the_last_tick_without_a_display() {
    let folder = game("on_tick(|| me.position = [6, 0]);");
    let file = folder.path("shot.png");
    folder.spindle("run", &["--headless", "--ticks", "1", "--screenshot", file.to_str().unwrap()]).ends(0, &[]);
    let colors = |x, y| image::Rgba(if x >= 4 && y < 2 { [255, 0, 0, 255] } else { [0, 0, 255, 255] });
    assert_eq!(image::open(file).unwrap().into_rgba8(), image::RgbaImage::from_fn(8, 4, colors));
}

#[test]
fn a_file_that_cannot_be_written_is_named() {
    let folder = game(LOG_TICKS);
    let file = folder.path("no folder/file");
    for flag in ["--stats", "--screenshot", "--audio-out"] {
        let flags = ["--headless", "--ticks", "1", flag, file.to_str().unwrap()];
        folder.spindle("run", &flags).ends(1, &["error: cannot write", "no folder/file"]);
    }
}

#[test]
fn after_a_fault_the_game_goes_on_and_ends_with_status_1() {
    let folder = game(&format!("{LOG_TICKS} on_start(|| while true {{}});"));
    let outcome =
        folder.spindle("run", &["--headless", "--ticks", "2"]).ends(1, &["error", "act.graph.toml", "while-1"]);
    assert_eq!(outcome.lines(), ["1", "2"]);
}

#[test]
fn an_endless_run_ends_when_nobody_reads_its_log() {
    let folder = game(LOG_TICKS);
    let mut child = program().arg("run").arg(folder.path("")).arg("--headless").stdout(Stdio::piped()).spawn().unwrap();
    assert_eq!(BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap(), "1");
    assert!(child.wait().unwrap().success());
}

#[test]
#[cfg(target_os = "linux")]
fn without_a_display_the_game_does_not_start_and_headless_is_suggested() {
    let folder = game(LOG_TICKS);
    // Wayland has a display by a default name in this folder, if it has any.
    let mut command = program();
    command.env("XDG_RUNTIME_DIR", folder.path("")).arg("run").arg(folder.path("")).args(["--ticks", "1"]);
    let outcome = Outcome::of(&mut command).ends(1, &["no display", "--headless"]);
    assert_eq!((outcome.stdout.as_str(), outcome.stderr.lines().count()), ("", 1));
}

#[test]
#[cfg(target_os = "linux")]
fn real_keys_reach_a_game_in_a_real_window_and_losing_the_focus_releases_them() {
    let folder = game(
        r#"on_start(|| log("ready"));
        on_key.pressed(key = "left", || log("down"));
        on_key.released(key = "left", || log("up"));
        on_action.pressed(action = "pause", || quit_game());"#,
    );
    let desktop = Desktop::start();
    let (mut game, window) = desktop.play(&folder);
    let (xdotool, focus) = (|words: &str| desktop.xdotool(words), format!("windowfocus --sync {window}"));

    xdotool(&format!("{focus} key --delay 0 Left"));
    assert_eq!([game.line(), game.line()], ["down", "up"], "the shortest tap");
    xdotool("keydown Left");
    assert_eq!(game.line(), "down");
    let root = xdotool("search --maxdepth 0 --name ^$");
    xdotool(&format!("windowfocus {}", root.trim()));
    assert_eq!(game.line(), "up");
    xdotool(&format!("keyup Left {focus} key Escape"));
    assert!(game.1.next().is_none() && game.0.wait().unwrap().success());
}

#[test]
#[cfg(target_os = "linux")]
fn a_real_mouse_and_keyboard_work_a_text_field_in_a_window_of_another_size() {
    let mut sketch = Sketch::new();
    sketch.settings("name = 'Window test'; window.size = [200, 100]").graph(
        "act",
        r#"on_start(|| log("ready"));
        on_focus.gained(|| { wait(0.2); log(pointer().screen_position); });
        on_text_field.submitted(|| { log(me.field_text); quit_game(); });"#,
    );
    let folder =
        Folder::of(sketch.scene("a", &["it: text_field = {}; ui.anchor = 'bottom_right'; behaviors.act = {}"]));
    let desktop = Desktop::start();
    let (mut game, window) = desktop.play(&folder);
    desktop.xdotool(&format!("windowsize --sync {window} 400 400 windowfocus --sync {window} sleep 0.5"));
    desktop.xdotool(&format!("mousemove --window {window} 380 290 sleep 0.1 click 1"));
    assert_eq!(game.line(), "(190, 95)");
    desktop.xdotool("key A space d x BackSpace Return");
    assert_eq!(game.line(), "A d");
}
