//! Ticks, clocks, waits, timers, pause and keys.

use spindle_runtime::InputEvent;
use spindle_test_kit::{Play, Sketch};

/// One object with this behavior.
fn play(script: &str) -> Play {
    let mut sketch = Sketch::new();
    sketch.graph("g", script);
    sketch.scene("a", &["box: behaviors.g = {}"]).play()
}

#[test]
fn a_tick_goes_through_its_phases_in_order() {
    let mut play = play(
        r#"on_destroy(|| log("destroy"));
           on_late_tick(|| { log("late"); destroy(me); });
           on_tick(|| log("tick"));
           on_key.pressed(key = "a", || log("key"));
           on_start(|| { log("start in {time().ticks}"); wait(0); log("wait"); });"#,
    );
    assert_eq!(play.key("a", true).ticks(2), ["start in 0", "key", "wait", "tick", "late", "destroy"]);
}

#[test]
fn a_time_scale_counts_from_the_next_tick() {
    let mut play = play(r#"on_tick(|delta| { set_time_scale(3); log("{delta * 60} {time().seconds * 60}"); });"#);
    assert_eq!(play.ticks(3), ["1 1", "3 4", "3 7"]);
}

#[test]
fn a_time_scale_that_makes_no_sense_is_refused() {
    let mut play = play("on_tick(|delta| { set_time_scale(-1); set_time_scale(0.0 / 0.0); log(delta * 60); });");
    assert_eq!(play.ticks(2), ["1", "1"]);
    assert_eq!(play.problems().len(), 2);
}

#[test]
fn rounding_adds_no_tick_to_a_wait() {
    let mut play = play(
        "on_start(|| {
            wait(0.5); log(time().ticks); wait(3 * 0.1); log(time().ticks);
            wait(0); log(time().ticks); wait(-1); log(time().ticks); wait(0.0 / 0.0); log(time().ticks);
            wait(0.01667); log(time().ticks); wait(1.0 / 0.0); log(0);
        });",
    );
    assert_eq!(play.ticks(100), ["30", "48", "49", "50", "51", "53"]);
}

#[test]
fn a_wait_that_begins_with_the_input_ends_in_a_later_tick() {
    let mut play = play(r#"on_key.pressed(key = "a", || { wait(0); log(time().ticks); });"#);
    assert_eq!(play.key("a", true).ticks(3), ["2"]);
}

#[test]
fn waits_end_earliest_first_and_then_in_the_order_they_began() {
    let mut sketch = Sketch::new();
    sketch.graph("g", "let first: float; let second: float; on_start(|| { wait(first); wait(second); log(me); });");
    let waits = [("late", 0.1, 0.2), ("tied-second", 0.2, 0.095), ("tied-first", 0.1, 0.195), ("early", 0.1, 0.19)];
    let objects = waits.map(|(id, a, b)| format!("{id}: behaviors.g.with = {{ first = {a}, second = {b} }}"));
    let mut play = sketch.scene("a", &objects).play();
    assert!(play.ticks(17).is_empty());
    assert_eq!(play.ticks(1), ["early", "tied-first", "tied-second", "late"]);
}

#[test]
fn pause_stops_all_but_what_runs_while_paused() {
    let mut sketch = Sketch::new();
    sketch.graph(
        "g",
        r#"
        on_start(|| { wait(3 / 60); log("{me} woke in {time().ticks}"); });
        on_tick(|delta| log("{me} {time().ticks} {delta * 60} {time().seconds * 60}"));
        on_key.pressed(key = "a", || log("{me} heard"));"#,
    );
    sketch.graph("menu", "on_start(|| set_time_scale(2)); on_tick(|| pause_game(time().ticks < 3));");
    let objects = [
        "game: behaviors.g = {}",
        "menu: runs_while_paused = true; behaviors.menu = {}",
        "ui: parent = 'menu'; behaviors.g = {}",
    ];
    let mut play = sketch.scene("a", &objects).play();
    assert_eq!(play.ticks(1), ["game 1 2 2", "ui 1 1 2"]);
    assert_eq!(play.key("a", true).ticks(2), ["ui heard", "ui 2 1 2", "ui woke in 3", "ui 3 1 2"]);
    assert_eq!(play.ticks(1), ["game woke in 4", "game 4 2 4", "ui 4 1 4"]);
}

#[test]
fn start_and_destroy_are_heard_while_paused() {
    let mut sketch = Sketch::new();
    sketch.graph("life", r#"on_start(|| { log("start"); destroy(me); }); on_destroy(|| log("destroy"));"#);
    sketch.graph("menu", r#"on_start(|| { pause_game(true); wait(0.1); log(is_paused()); spawn("spark"); });"#);
    sketch.asset("spark", "behaviors.life = {}").scene("a", &["menu: runs_while_paused = true; behaviors.menu = {}"]);
    assert_eq!(sketch.play().ticks(6), ["true", "start", "destroy"]);
}

#[test]
fn a_wait_keeps_its_time_left_when_its_object_changes_clocks() {
    let mut play = play(
        "on_start(|| { set_time_scale(0.5); wait(1); log(time().ticks); });
         on_tick(|| if time().ticks == 60 { me.runs_while_paused = true; });",
    );
    assert_eq!(play.ticks(130), ["90"]);
}

#[test]
fn a_timer_repeats_without_drift_until_it_is_cancelled() {
    let mut play = play(
        r#"on_start(|| { start_timer("beat", 0.025, true); start_timer("end", 0.11); });
           on_timer(name = "beat", || log(time().ticks));
           on_timer(name = "end", || { log("end"); cancel_timer("beat"); });"#,
    );
    assert_eq!(play.ticks(30), ["2", "3", "5", "6", "end"]);
}

#[test]
fn starting_a_running_timer_starts_it_anew_and_one_that_nobody_hears_warns() {
    let mut play = play(
        r#"on_tick(|| if time().ticks < 5 { start_timer("t", 0.1); start_timer("typo"); });
           on_timer(name = "t", || log(time().ticks));"#,
    );
    assert_eq!(play.ticks(30), ["10"]);
    assert_eq!(
        play.problems(),
        ["warning in g.graph.toml, start_timer-2: this graph has no wired `on_timer` with that name"]
    );
}

#[test]
fn a_press_shorter_than_a_tick_counts_for_one_and_losing_focus_lets_go() {
    let mut play = play(
        r#"on_key.released(key = "left", || log("up"));
           on_tick(|| { let held = key_held("right"); log("{key_axis()} {held}"); });"#,
    );
    assert_eq!(play.key("right", true).key("right", false).ticks(2), ["1 true", "0 false"]);
    assert_eq!(play.key("left", true).ticks(2), ["-1 false", "-1 false"]);
    assert_eq!(play.input(InputEvent::ReleaseAll).ticks(1), ["up", "0 false"]);
}
