//! What a saved game holds, and what loading it does.

use spindle_formats::saves::{SaveFile, SaveFiles};

use super::{MENU, press, session, sketch};

#[test]
fn a_load_restarts_at_the_saved_scene_and_entrance_with_what_was_saved_and_remembered() {
    let mut sketch = sketch(&[
        r#"game.gold = 5; game.combo = 9; first_named("hero")["hero.hp"] = 1; first_named("hero")["hero.mana"] = 1;
            destroy(first_named("coin")); load_scene("b", "gate");"#,
        r#"destroy(first_named("gem"));"#,
        r#"load_scene("a");"#,
    ]);
    sketch.shared("#[saved] let gold: int; let combo: int;");
    sketch.graph(
        "hero",
        r#"#[saved] let hp: int = 3; let mana: int = 3;
        on_start(|| log("{me.position} {hp} {mana} {game.gold} {game.combo} {time().ticks}"));
        on_scene_loaded(|| log("arrived"));"#,
    );
    sketch.scene("a", &[MENU, "coin: remember = true", "hero: keep_on_scene_load = true; behaviors.hero = {}"]);
    sketch.scene("b", &[MENU, "gate: position = [7, 8]", "gem: remember = true"]);
    let files = &mut SaveFiles::new();
    session(&sketch, files, "01s");

    let (mut play, lines) = session(&sketch, files, "l");
    assert_eq!(lines, ["(7, 8) 1 3 5 0 0", "arrived"]);
    assert_eq!((play.run.scene(), play.names()), ("b", vec!["menu", "gate", "hero"]));
    press(&mut play, "2");
    assert_eq!(play.names(), ["menu", "hero"]);
    assert_eq!(play.problems(), [""; 0]);
}

#[test]
fn travellers_come_back_with_what_they_carry_and_name_and_without_what_they_have_lost() {
    let mut sketch = sketch(&[
        r#"let hero = first_named("hero"); hero.position = [10, 0]; destroy(first_named("hat"));
        set_parent(first_named("key"), hero); first_named("key").enabled = false;
        let pet = spawn("pet", [3, 3]); pet["ref.count"] = 4; pet["ref.to"] = first_named("rock");"#,
        r#"log(first_named("key").world_position); log(parent_of(first_named("key"))); log(first_named("key").enabled);"#,
    ]);
    sketch.graph("ref", r#"#[saved] let count: int; #[saved] let to: object; let mate: object; on_start(|| log("{me} {count} {to} {mate}"));"#);
    sketch.asset("pet", "keep_on_scene_load = true; behaviors.ref = {}");
    sketch.scene(
        "a",
        &[
            MENU,
            "rock",
            "key: position = [12, 1]",
            "hero: keep_on_scene_load = true; behaviors.ref.with.mate = 'rock'",
            "hat: parent = 'hero'",
            "boots: parent = 'hero'",
            "hud: keep_on_scene_load = true; behaviors.ref.with.mate = 'hero'",
        ],
    );
    let files = &mut SaveFiles::new();
    session(&sketch, files, "0s");
    for keys in ["l1", "lsl1"] {
        let (play, lines) = session(&sketch, files, keys);
        let expected = ["hero 0 none rock", "hud 0 none hero", "pet 4 rock none", "(12, 1)", "hero", "false"];
        assert_eq!(lines[lines.len() - 6..], expected);
        assert_eq!(play.names(), ["menu", "rock", "key", "hero", "boots", "hud", "pet"]);
    }
}

#[test]
fn a_save_goes_on_at_a_checkpoint_and_after_a_load_was_asked_for_at_where_that_leads() {
    let mut sketch = sketch(&[
        r#"set_entrance(first_named("flag")); save_game();"#,
        r#"load_scene("b", "gate", "fade"); save_game();"#,
        r#"log(first_named("hero").position);"#,
    ]);
    sketch.scene("a", &[MENU, "flag: position = [1, 0]", "hero: keep_on_scene_load = true"]);
    sketch.scene("b", &[MENU, "gate: position = [2, 0]"]);
    let (_, lines) = session(&sketch, &mut SaveFiles::new(), "0l21l2");
    assert_eq!(lines, ["(1, 0)", "(2, 0)"]);
}

#[test]
fn a_save_holds_the_values_of_its_moment_and_is_written_though_the_game_quits() {
    let mut sketch = sketch(&["game.gold = 1; save_game(); game.gold = 2; quit_game();", "log(game.gold);"]);
    sketch.shared("#[saved] let gold: int;").scene("a", &[MENU]);
    let files = &mut SaveFiles::new();
    session(&sketch, files, "0");
    assert_eq!(session(&sketch, files, "l1").1, ["1"]);
}

#[test]
fn settings_outlast_restarts_loads_and_the_run_and_are_written_only_when_they_change() {
    let mut sketch = sketch(&[
        r#"game.hard = true; set_volume_setting("music", 0.25); set_bindings("jump", ["j"]);"#,
        r#"log(game.hard); log(volume_setting("music")); log(volume_setting("all")); log(bindings("jump"));"#,
        "restart_game();",
    ]);
    sketch.shared("#[setting] let hard: bool;").scene("a", &[MENU]);
    let (files, chosen) = (&mut SaveFiles::new(), ["true", "0.25", "1", "[j]"]);
    session(&sketch, files, "1");
    assert!(files.is_empty());
    assert_eq!(session(&sketch, files, "s02l1").1, chosen);
    let (mut play, lines) = session(&sketch, files, "1");
    assert_eq!((lines, play.run.settings_command()), (chosen.map(String::from).into(), None));

    files.insert(SaveFile::Settings, b"junk"[..].into());
    let (play, lines) = session(&sketch, files, "1");
    assert_eq!(lines[..2], ["false", "1"]);
    assert!(matches!(play.problems(), [it] if it.contains("the player's settings are not used")));
}
