//! Checkpoints, which hold a whole run in memory.

use spindle_formats::schema::Property;
use spindle_test_kit::{Play, Sketch};

const KEYS: &str = r#"on_key.pressed(key = "s", || save_checkpoint());
    on_key.pressed(key = "r", || { game.deaths += 1; restore_checkpoint(); });"#;

fn with(script: &str, objects: &[&str]) -> Play {
    let mut sketch = Sketch::new();
    sketch.shared("let score: int; #[keep_on_restore] let deaths: int; #[setting] let volume: int;");
    sketch.graph("g", &format!("{script}{KEYS}"));
    sketch.asset("shot", "").scene("a", &[&["x: behaviors.g = {}"], objects].concat());
    sketch.scene("b", &["y: behaviors.g = {}"]).play()
}

#[test]
fn a_restore_brings_back_objects_variables_and_waiting_flows_but_not_what_is_the_players() {
    let mut play = with(
        r#"on_start(|| { wait(0.1); log("woke with {game.score}"); });
        on_key.pressed(key = "a", || { game.score += 5; game.volume += 1; spawn("shot", [0, 0]); });
        on_checkpoint_restored(|| log("{game.score} {game.deaths} {game.volume}"));"#,
        &[],
    );
    play.tap("s").ticks(2);
    assert_eq!(play.tap("a").ticks(10), ["woke with 5"]);
    for deaths in 1..3 {
        assert_eq!(play.tap("r").ticks(1), [format!("0 {deaths} 1")]);
        assert_eq!(play.names(), ["x"]);
        assert_eq!([play.ticks(4), play.ticks(1)], [vec![], vec!["woke with 0"]]);
    }
}

#[test]
fn bodies_fall_after_a_restore_exactly_as_they_did_after_the_save() {
    let ball = |id, at| {
        format!("{id}: position = [{at}, -{at}0]; body = {{}}; colliders.main = {{ shape = 'circle', radius = 8 }}")
    };
    let mut play =
        with("", &["floor: position = [0, 20]; colliders.main = { size = [500, 10] }", &ball("a", 3), &ball("b", 5)]);
    let way = |play: &mut Play| {
        Vec::from_iter((0..60).map(|_| (play.ticks(1), format!("{:?}", play.get("b", Property::Position)))))
    };
    play.ticks(15);
    play.tap("s").ticks(1);
    let first = way(&mut play);
    play.tap("r").ticks(1);
    assert!(first[0] != first[59]);
    assert_eq!(way(&mut play), first);
}

#[test]
fn a_checkpoint_outlasts_its_scene_and_lasts_until_it_is_deleted_or_the_game_restarts() {
    let mut play = with(
        r#"on_key.pressed(key = "l", || load_scene("b"));
        on_key.pressed(key = "d", || delete_checkpoint());
        on_key.pressed(key = "n", || restart_game());
        on_key.pressed(key = "q", || log("{has_checkpoint()} {has_checkpoint(\"other\")}"));"#,
        &[],
    );
    play.tap("r").tap("s").ticks(1);
    play.tap("l").ticks(2);
    assert_eq!((play.tap("q").ticks(1), play.run.scene()), (vec!["true false".into()], "b"));
    play.tap("r").ticks(1);
    assert_eq!((play.run.scene(), play.names()), ("a", vec!["x"]));
    for key in ["d", "n"] {
        play.tap("s").ticks(1);
        play.tap(key).ticks(2);
        assert_eq!(play.tap("q").ticks(1), ["false false"], "{key}");
    }
}

#[test]
fn a_key_that_was_let_go_since_the_save_is_not_held_after_the_restore() {
    let mut play =
        with(r#"on_key.released(key = "a", || log("up")); on_key.pressed(key = "q", || log(key_held("a")));"#, &[]);
    play.key("a", true).tap("s").ticks(1);
    assert_eq!(play.key("a", false).ticks(1), ["up"]);
    play.tap("r").ticks(1);
    assert_eq!(play.tap("q").ticks(1).last().unwrap(), "false");
}

#[test]
fn one_checkpoint_too_many_is_a_warning() {
    let mut play = with(
        r#"on_start(|| for i in 0..17 { save_checkpoint("{i}"); }); on_tick(|| log("{has_checkpoint(\"15\")} {has_checkpoint(\"16\")}"));"#,
        &[],
    );
    assert_eq!(play.ticks(1), ["true false"]);
    assert!(play.problems()[0].contains("16 checkpoints already"));
}
