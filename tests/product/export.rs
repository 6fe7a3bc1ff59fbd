//! `spindle export`, and the program that it writes.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use spindle_formats::shipped::{self, PLAYER_MARK};
use spindle_test_kit::Sketch;

#[cfg(target_os = "linux")]
use crate::desktop::{Desktop, Running};
use crate::folder::{Folder, Outcome, without_display};
use crate::sound::wav;

const HELLO: &str = r#"on_start(|| log("hello {random_int(1, 1000000)}"));"#;

fn sketch(settings: &str, script: &str) -> Sketch {
    let mut sketch = Sketch::new();
    sketch.settings(&format!("name = 'Shipped'; window.size = [64, 48]; {settings}")).graph("g", script);
    sketch.scene("a", &["x: behaviors.g = {}"]);
    sketch
}

fn exported(settings: &str, script: &str) -> Folder {
    let game = Folder::of(&sketch(settings, script));
    game.export("game", &[]).ends(0, &[]);
    game
}

fn play(program: &Path) -> Outcome {
    Outcome::of(without_display(program).args(["--headless", "--ticks", "3"]))
}

/// Something that passes for a player of this version, at `player`, and for a web player, in `web`.
pub(crate) fn add_small_players(game: &Folder) -> [String; 2] {
    fs::write(game.beside("player"), format!("MZ{PLAYER_MARK}")).unwrap();
    fs::create_dir(game.beside("web")).unwrap();
    fs::write(game.beside("web/player.wasm"), format!("\0asm{PLAYER_MARK}")).unwrap();
    fs::write(game.beside("web/index.html"), include_str!("../../player/web/page/index.html")).unwrap();
    ["player", "web"].map(|name| game.beside(name).to_str().unwrap().to_owned())
}

#[test]
fn an_export_plays_as_its_project_does_when_that_is_gone_and_is_always_the_same() {
    let game = exported("", HELLO);
    let expected = game.spindle("run", &["--headless", "--ticks", "3"]).ends(0, &[]).stdout;
    let twin = exported("", HELLO);
    assert!(fs::read(game.beside("game")).unwrap() == fs::read(twin.beside("game")).unwrap());
    fs::remove_dir_all(game.path("")).unwrap();
    assert_eq!(play(&game.beside("game")).ends(0, &[]).stdout, expected);
}

#[test]
fn only_what_the_game_can_reach_goes_in_and_the_state_is_the_same_without_the_rest() {
    let mut sketch = sketch("", r#"on_start(|| { spawn(asset = "used"); play_sound("heard.wav"); });"#);
    sketch.media("a-never.wav", &wav(&[1; 9])).media("heard.wav", &wav(&[2; 9000]));
    sketch.graph("a-idle", r#"on_start(|| play_sound("a-never.wav"));"#);
    sketch.asset("a-spare", "behaviors.a-idle = {}").asset("used", "box = {}");
    let game = Folder::of(&sketch);
    game.export("game", &[]).ends(0, &[]);
    let pack = shipped::detach(&fs::read(game.beside("game")).unwrap()).unwrap();
    let ids = Vec::from_iter(pack.sounds.iter().map(|it| &it.id).chain(pack.assets.iter().map(|it| &it.id)));
    assert_eq!(ids, ["heard.wav", "used"]);

    let recording = game.beside("run.recording");
    game.spindle("run", &["--headless", "--ticks", "5", "--record", recording.to_str().unwrap()]).ends(0, &[]);
    let replayed = Outcome::of(without_display(game.beside("game")).args(["--headless", "--replay"]).arg(recording));
    assert_eq!(replayed.ends(0, &[]).stderr, "");
}

#[test]
fn what_a_formula_looks_up_goes_in() {
    let game = Folder::of(sketch("", "").media("far.wav", &wav(&[1; 9])));
    let say =
        "nodes.start = { type = 'on_start', then.out = 'say' }\nnodes.say = { type = 'log', from.value = 'it.result' }";
    let formula = r#"nodes.it = { type = 'expression', expression = "find_sound('far' + '.wav').found" }"#;
    game.write("g.graph.toml", format!("id = 'g'\n{say}\n{formula}"));
    game.export("game", &[]).ends(0, &[]);
    assert_eq!(play(&game.beside("game")).lines(), ["true"]);
}

#[test]
fn the_player_has_neither_editor_nor_compiler_nor_importers() {
    let [player, all] = [env!("CARGO_BIN_EXE_spindle-player"), env!("CARGO_BIN_EXE_spindle")]
        .map(|program| String::from_utf8_lossy(&fs::read(program).unwrap()).into_owned());
    for trace in ["imgui.cpp", "graph-compiler/src", "formats/src/import/"]
        .map(|it| it.replace('/', std::path::MAIN_SEPARATOR_STR))
    {
        assert!(all.contains(&trace) && !player.contains(&trace), "{trace}");
    }
}

#[test]
#[cfg(unix)]
fn a_truncated_or_altered_game_says_that_it_is_damaged() {
    let game = exported("", HELLO);
    let whole = fs::read(game.beside("game")).unwrap();
    for from_the_end in [1, 40, 200] {
        let (cut, mut altered) = (whole[..whole.len() - from_the_end].to_vec(), whole.clone());
        altered[whole.len() - from_the_end] ^= 1;
        for bytes in [cut, altered] {
            // A program cannot be started while any child of this process has it open for writing.
            fs::write(game.beside("bytes"), bytes).unwrap();
            Outcome::of(without_display("cp").args(["bytes", "game"].map(|it| game.beside(it)))).ends(0, &[]);
            assert_eq!(play(&game.beside("game")).ends(1, &["damaged"]).stdout, "");
        }
    }
}

#[test]
fn a_project_with_errors_leaves_the_last_export_as_it_was() {
    let game = exported("", HELLO);
    game.write("bad.graph.toml", "id = 'bad'\nnodes.a.type = 'nonsense'");
    game.export("game", &[]).ends(1, &["nonsense"]);
    assert!(play(&game.beside("game")).ends(0, &[]).stdout.starts_with("hello"));
}

#[test]
fn only_an_earlier_export_is_overwritten() {
    let game = Folder::of(&sketch("", HELLO));
    let [player, web] = add_small_players(&game);
    let (native, web) = (["--player", &player], ["--target", "web", "--player", &web]);
    fs::write(game.beside("letter"), "Dear all").unwrap();
    fs::write(game.beside("photos.zip"), "PK, and more than an export's mark is long").unwrap();
    for (name, flags) in
        [("letter", &native[..]), ("letter", &web), ("my gäme", &native), ("my gäme", &web), ("photos", &web)]
    {
        game.export(name, flags).ends(1, &["is in the way"]);
    }
    assert_eq!(fs::read_to_string(game.beside("letter")).unwrap(), "Dear all");
    assert!(!game.path("index.html").exists() && !game.beside("photos").exists());
    for _ in 0..2 {
        game.export("new/game", &native).ends(0, &[]);
        game.export("new/site", &web).ends(0, &[]);
    }
}

#[test]
fn a_player_for_another_system_is_taken_if_it_is_a_bare_one_of_this_version() {
    let game = Folder::of(&sketch("", HELLO));
    let [player, _] = add_small_players(&game);
    game.export("game.exe", &["--player", &player]).ends(0, &[]);
    let written = fs::read(game.beside("game.exe")).unwrap();
    assert!(written.starts_with(b"MZ") && shipped::detach(&written).unwrap().settings.name == "Shipped");

    fs::write(game.beside("old"), PLAYER_MARK.replace(env!("CARGO_PKG_VERSION"), "0.0.1")).unwrap();
    for (name, cause) in
        [("old", "Spindle 0.0.1"), ("game.exe", "no bare player"), ("my gäme/spindle.toml", "no Spindle player")]
    {
        game.export("other", &["--player", game.beside(name).to_str().unwrap()]).ends(1, &[cause]);
    }
    game.export("other", &["--player", env!("CARGO_BIN_EXE_spindle")]).ends(1, &["no Spindle player"]);
    game.export("other", &["--target", "web", "--player", "nowhere"]).ends(1, &["missing", "scripts/web-player"]);
}

#[test]
fn a_web_export_removes_the_earlier_one_and_leaves_what_else_lies_there() {
    let game = exported("", HELLO);
    let [_, web] = add_small_players(&game);
    let export = || {
        game.export("site", &["--target", "web", "--player", &web]).ends(0, &[]);
        BTreeSet::from_iter(fs::read_dir(game.beside("site")).unwrap().map(|it| it.unwrap().file_name()))
    };
    let first = export();
    fs::create_dir(game.beside("site/spindle-fan-art")).unwrap();
    game.write("b.scene.toml", "id = 'b'");
    let second = export();
    assert_eq!(Vec::from_iter(first.intersection(&second)), ["index.html"]);
    assert!(second.len() == 3 && game.beside("site/spindle-fan-art").is_dir());
}

#[test]
fn a_web_export_has_the_name_as_text_and_a_zip_with_the_page_at_its_top() {
    let game = Folder::of(&sketch("", HELLO));
    game.write("spindle.toml", "format = 1\nname = '</title><script>\"{{icon}}'");
    let [_, web] = add_small_players(&game);
    for name in ["site", "again"] {
        game.export(name, &["--target", "web", "--player", &web]).ends(0, &[]);
    }
    let page = fs::read_to_string(game.beside("site/index.html")).unwrap();
    assert!(page.contains("<title>&lt;/title&gt;&lt;script&gt;&quot;{{icon}}</title>") && !page.contains("<script>"));
    let [zip, again] = ["site.zip", "again.zip"].map(|name| fs::read(game.beside(name)).unwrap());
    assert_eq!(zip, again);
    let mut zip = zip::ZipArchive::new(std::io::Cursor::new(zip)).unwrap();
    assert_eq!(std::io::read_to_string(zip.by_name("index.html").unwrap()).unwrap(), page);
    let notices = page.split('"').find(|link| link.ends_with("/licenses.txt")).unwrap();
    assert!(zip.by_name(notices).unwrap().size() > 10_000);
    assert_eq!(
        zip.len(),
        walkdir::WalkDir::new(game.beside("site")).into_iter().flatten().filter(|it| it.path().is_file()).count()
    );
}

#[cfg(target_os = "linux")]
impl Desktop {
    /// Starts the exported game, which logs `ready`, from a folder that it cannot write to. Gives its window's id too.
    pub(crate) fn play_export(&self, game: &Folder, flags: &[&str]) -> (Running, String) {
        let mut command = without_display(game.beside("game"));
        command.env("DISPLAY", &self.display).env("XDG_DATA_HOME", game.beside("data")).current_dir("/");
        let mut running = Running::start(command.args(flags));
        assert_eq!(running.line(), "ready");
        let window = self.xdotool("search --sync --name Shipped").trim().to_owned();
        self.xdotool(&format!("windowfocus --sync {window}"));
        (running, window)
    }
}

#[cfg(target_os = "linux")]
const KEYS: &str = r#"let presses: int; on_start(|| log("ready"));
    on_key.pressed(key = "a", || { presses += 1; log(presses); });
    on_key.pressed(key = "q", || { log("bye"); quit_game(); });"#;

#[test]
#[cfg(target_os = "linux")]
fn the_window_opens_at_the_size_that_it_was_left_at() {
    let (game, desktop) = (exported("", KEYS), Desktop::start());
    let (mut running, window) = desktop.play_export(&game, &[]);
    desktop.xdotool(&format!("windowsize --sync {window} 300 200 sleep 0.2 key q"));
    assert!(running.line() == "bye" && running.0.wait().unwrap().success());
    let (_running, window) = desktop.play_export(&game, &[]);
    assert!(desktop.xdotool(&format!("getwindowgeometry {window}")).contains("300x200"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_click_plays_again_from_the_stored_scenes() {
    let (game, desktop) = (exported("window.after_quit = 'play_again'", KEYS), Desktop::start());
    let (mut running, window) = desktop.play_export(&game, &[]);
    for _ in 0..2 {
        desktop.xdotool("key a sleep 0.1 key q");
        assert_eq!([running.line(), running.line()], ["1", "bye"]);
        desktop.xdotool(&format!("mousemove --window {window} 9 9 sleep 0.2 click 1"));
        assert_eq!(running.line(), "ready");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn without_the_focus_a_game_stands_still_only_if_its_project_says_so() {
    let script = r#"on_start(|| { log("ready"); }); on_key.pressed(key = "w", || { log("waiting"); wait(1); log("later"); });
        on_key.pressed(key = "a", || log("back"));"#;
    let desktop = Desktop::start();
    let root = desktop.xdotool("search --maxdepth 0 --name ^$");
    for (pauses, expected) in [(true, ["back", "later"]), (false, ["later", "back"])] {
        let game = exported(&format!("window.pause_without_focus = {pauses}"), script);
        let (mut running, window) = desktop.play_export(&game, &[]);
        desktop
            .xdotool(&format!("key w sleep 0.1 windowfocus {} sleep 3 windowfocus --sync {window} key a", root.trim()));
        assert_eq!(running.line(), "waiting");
        assert_eq!([running.line(), running.line()], expected);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_game_that_was_killed_leaves_a_recording_of_its_run() {
    let script =
        r#"on_start(|| log("ready")); on_key.pressed(key = "a", || { log("pressed"); wait(1.5); log("on"); });"#;
    let (game, desktop) = (exported("", script), Desktop::start());
    let (mut running, _) = desktop.play_export(&game, &[]);
    desktop.xdotool("key a");
    assert_eq!([running.line(), running.line()], ["pressed", "on"]);
    drop(running);
    let _next = desktop.play_export(&game, &[]);
    let recording = game.beside("data/spindle/saves/shipped/crash.recording");
    let replayed = game.spindle("run", &["--headless", "--replay", recording.to_str().unwrap()]);
    assert_eq!(replayed.ends(0, &["cut short"]).lines()[..2], ["ready", "pressed"]);
}
