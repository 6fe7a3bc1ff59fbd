//! Web exports, played in Chromium.

use std::fs;
use std::time::Duration;

use sdl2::event::Event;
use sdl2::keyboard::{Keycode, Mod};
use serde_json::json;
use spindle_editor_imgui::{Editor, Home};
use spindle_formats::recording::Recording;
use spindle_project::Project;
use spindle_runtime::Registry;
use spindle_test_kit::Sketch;

use crate::browser::Browser;
use crate::desktop::Desktop;
use crate::folder::{Folder, Outcome, without_display};
use crate::games::{GAMES, copy_of};
use crate::sound::wav;

/// A kept red box, which fills the middle of a blue screen in `a`, and lies before a green one in `b`.
fn game(script: &str) -> Sketch {
    let mut sketch = Sketch::new();
    sketch.settings("name = 'Shipped <b>&'; window = { size = [64, 48], background = '#0000ff' }");
    sketch.media("beep.wav", &wav(&[16_000; 48_000])).shared("#[saved] let best: int;").graph("g", script);
    let hero =
        "hero: keep_on_scene_load = true; position = [32, 24]; z = 1; box = { size = [16, 16], color = '#ff0000' }";
    sketch.scene("a", &[format!("{hero}; behaviors.g = {{}}")]);
    sketch.scene("b", &["lawn: position = [32, 12]; box = { size = [64, 24], color = '#00ff00' }"]);
    sketch
}

#[test]
#[ignore = "needs scripts/web-player and Chromium"]
fn a_kept_object_crosses_a_load_and_its_save_is_there_after_a_reload() {
    let game = Folder::of(&game(
        r#"let presses: int; on_start(|| log("slots {saved_slots()}"));
        on_key.pressed(key = "a", || { presses += 1; log(presses); });
        on_key.pressed(key = "n", || load_scene("b"));
        on_scene_loaded(|| log("arrived with {presses} and {game.best}"));
        on_key.pressed(key = "s", || { game.best = 7; save_game(); wait(0.5); log("saved"); });
        on_key.pressed(key = "l", || load_game());"#,
    ));
    let browser = Browser::open(&game, &[]);
    assert_eq!((browser.line(), browser.evaluate("document.title")), ("slots []".into(), json!("Shipped <b>&")));
    for (key, expected) in [("a", "1"), ("n", "arrived with 1 and 0"), ("a", "2"), ("s", "saved")] {
        browser.press(key);
        assert_eq!(browser.line(), expected);
    }
    browser.resize([400, 240]);
    let picture = browser.screenshot("game");
    let colors = [(200, 120), (60, 20), (60, 220), (20, 120)].map(|(x, y)| picture.get_pixel(x, y).0);
    assert_eq!(colors, [[255, 0, 0], [0, 255, 0], [0, 0, 255], [0, 0, 0]]);

    browser.post("/refresh", json!({}));
    assert_eq!(browser.line(), "slots [main]");
    browser.press("l");
    assert_eq!([browser.line(), browser.line()], ["slots [main]", "arrived with 0 and 7"]);
}

#[test]
#[ignore = "needs scripts/web-player and Chromium"]
fn mouse_touch_and_gamepad_are_heard_sound_follows_a_click_and_a_click_plays_again() {
    let game = Folder::of(&game(
        r#"let presses: int; on_start(|| { log("ready {presses}"); play_sound("beep.wav", r#loop = true); });
        on_pointer.pressed(|| { presses += 1; log(pointer().screen_position); });
        on_action.pressed(action = "jump", || log("jump"));
        on_key.pressed(key = "f", || set_fullscreen(true));
        on_key.pressed(key = "q", || quit_game());"#,
    ));
    let browser = Browser::open(&game, &[]);
    assert_eq!(browser.line(), "ready 0");
    browser.resize([320, 240]);
    assert_eq!(browser.evaluate("loudest"), 0);
    for (kind, place, expected) in [("mouse", [160, 120], "(32, 24)"), ("touch", [150, 100], "(30, 20)")] {
        browser.click(kind, place);
        assert_eq!(browser.line(), expected);
    }
    browser.wait_for("loudest > 0.3");
    browser.evaluate("pads.push({ buttons: [{ value: 1, pressed: true }], axes: [0, 0, 0, 0] })");
    assert_eq!(browser.line(), "jump");
    browser.evaluate("pads.pop()");

    browser.press("q");
    browser.cover("Click to play again");
    browser.screenshot("again");
    browser.click("mouse", [10, 10]);
    assert_eq!(browser.line(), "ready 0");
    browser.press("f");
    browser.wait_for("!!document.fullscreenElement");
}

#[test]
#[ignore = "needs scripts/web-player and Chromium"]
fn a_browser_without_webgl_is_told_so() {
    let browser = Browser::open(&Folder::of(&game("")), &["--disable-3d-apis"]);
    assert!(browser.cover("needs WebGL 2").starts_with("Shipped <b>&"));
    browser.screenshot("no-webgl");
}

#[test]
#[ignore = "needs scripts/web-player and Chromium"]
fn a_player_that_is_damaged_on_its_way_says_so() {
    let browser = Browser::open(&Folder::of(&game("")), &[]);
    let source = "const intact = fetch; fetch = async (file) => {
        const bytes = new Uint8Array(await (await intact(file)).arrayBuffer());
        if (file.endsWith('player.wasm')) bytes[bytes.length >> 1] ^= 1;
        return new Response(bytes);
    };";
    browser.devtools("Page.addScriptToEvaluateOnNewDocument", json!({ "source": source }));
    browser.post("/refresh", json!({}));
    browser.cover("player.wasm is damaged");
}

#[test]
#[ignore = "needs scripts/web-player and Chromium"]
fn one_recording_ends_in_the_same_state_in_the_native_export_the_browser_and_the_editor() {
    let mut sketch = game(
        r#"let sum: float; on_start(|| log("ready"));
        on_tick(|| { sum += sin(sum) + power(random_float(1, 2), 1.5); me.rotation = sum; });
        on_key.pressed(key = "a", || { spawn(asset = "crate", position = [random_float(20, 40), -20]); play_sound("beep.wav"); });
        on_key.pressed(key = "n", || { load_scene("pit"); wait(1.5); log(count_with_tag("crate")); });
        on_key.pressed(key = "q", || quit_game());"#,
    );
    let solid = "body.kind = 'dynamic'; colliders.main.size = [8, 6]; rotation = 20";
    sketch.asset("crate", &format!("keep_on_scene_load = true; tags = ['crate']; {solid}"));
    let pile = (0..20).map(|n| format!("o{n}: position = [{}, {}]; {solid}", 20 + n % 4 * 7, n * -9));
    let floor = "floor: position = [32, 900]; body.kind = 'fixed'; colliders.main.size = [900, 900]".to_owned();
    let game = Folder::of(sketch.scene("pit", &Vec::from_iter(pile.chain([floor]))));
    game.export("game", &[]).ends(0, &[]);
    let (file, desktop) = (game.beside("run.recording"), Desktop::start());
    let (mut running, _) = desktop.play_export(&game, &["--record", file.to_str().unwrap()]);
    desktop.xdotool("key a sleep 0.1 key a sleep 0.1 key n");
    assert_eq!(running.line(), "2");
    desktop.xdotool("key a sleep 0.5 key q");
    assert!(running.0.wait().unwrap().success());
    let bytes = fs::read(&file).unwrap();
    let (ticks, hash) = Recording::from_bytes(&bytes).unwrap().hashes.pop_last().unwrap();

    let replayed = Outcome::of(without_display(game.beside("game")).args(["--headless", "--replay"]).arg(&file));
    assert_eq!(replayed.ends(0, &[]).stderr, "");

    let browser = Browser::open(&game, &[]);
    browser.line();
    browser.drop_file("run.recording", &bytes);
    let verdict = browser.cover("The replay has ended");
    assert!(verdict.contains(&format!("as recorded, in the state {hash:016x}")), "{verdict}");

    let [settings, projects, programs] = ["settings", "projects", "programs"].map(|it| game.beside(it));
    let mut editor = Editor::new(Registry::default(), Home { settings, projects, programs });
    editor.open(Project::open(&game.path("")).unwrap());
    let (timestamp, window_id, keycode, scancode, keymod, repeat) = (0, 0, Some(Keycode::F8), None, Mod::NOMOD, false);
    for (event, frames) in [
        (Event::DropFile { timestamp, window_id, filename: file.to_str().unwrap().into() }, 3),
        (Event::KeyDown { timestamp, window_id, keycode, scancode, keymod, repeat }, 1),
        (Event::KeyUp { timestamp, window_id, keycode, scancode, keymod, repeat }, ticks + 9),
    ] {
        editor.handle(&event);
        for _ in 0..frames {
            editor.frame(Duration::from_nanos(16_666_667), [1280, 720], None);
        }
    }
    assert_eq!(editor.run().unwrap().state_hash(), hash);
}

#[test]
#[ignore = "needs scripts/web-player and Chromium"]
fn each_sample_game_begins_and_opens_its_menus_without_a_complaint() {
    const ESCAPE: &str = "\u{e00c}";
    for name in GAMES {
        let browser = Browser::open(&copy_of(name), &[]);
        browser.wait_for("document.querySelector('main').hidden");
        browser.resize([640, 360]);
        let mut last = browser.screenshot(&format!("{name}-title"));
        for (screen, keys) in [("game", &[" "][..]), ("pause", &[ESCAPE]), ("options", &["s", " "])] {
            for key in keys {
                browser.press(key);
                browser.evaluate("new Promise(function next(done, _, left = 45) { requestAnimationFrame(() => left ? next(done, _, left - 1) : done()); })");
            }
            let picture = browser.screenshot(&format!("{name}-{screen}"));
            let changed = picture.pixels().zip(last.pixels()).filter(|(new, old)| new != old).count();
            assert!(changed > picture.pixels().len() / 12, "{name} does not show its {screen}");
            last = picture;
        }
        assert_eq!(browser.evaluate("lines"), json!([]));
    }
}
