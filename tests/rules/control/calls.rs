//! Calling the public function of a behavior on another object.

use super::*;

const DOOR: &str = r#"let uses: int;
    pub fn open(seconds: float) -> (text, int) { uses += 1; if seconds > 0 { wait(seconds); log("opened"); } return ("{me}", uses); }"#;

/// `user` has the variable `door`, and `boss` has both.
fn game(user: &str, boss: &str) -> Sketch {
    let mut sketch = Sketch::new();
    sketch.graph("door", DOOR);
    sketch.graph("user", &format!("let door: object; {user}"));
    sketch.graph("boss", &format!("let door: object; let user: object; {boss}"));
    let boss = "boss: behaviors.boss.with = { door = 'gate', user = 'user' }; runs_while_paused = true";
    sketch
        .asset("door", "behaviors.door = {}")
        .scene("a", &["user: behaviors.user.with.door = 'gate'", "gate: asset = 'door'; name = 'gate'", boss]);
    sketch
}

/// A script that calls `open`, and logs what comes of it.
fn open(object: &str, ticks: u32) -> String {
    format!(
        r#"let it = door::open(object = {object}, seconds = {ticks} / 60);
           match it {{ out => log("{{it.r0}}{{it.r1}}@{{time().ticks}}"), failed => log("failed{{it.r0}}{{it.r1}}@{{time().ticks}}"), }}"#
    )
}

fn slow_call(boss: &str) -> String {
    said(&mut game(&format!("on_start(|| {{ {} }});", open("door", 3)), boss).play(), 9)
}

#[test]
fn a_call_runs_at_once_on_the_other_object_even_before_that_has_started() {
    let user = format!("on_start(|| {{ {} {} {} }});", open("door", 0), open("door", 0), open(r#"spawn("door")"#, 0));
    assert_eq!(said(&mut game(&user, "").play(), 0), "gate1@0 gate2@0 door1@0");
}

#[test]
fn the_caller_goes_on_as_soon_as_the_function_has_waited() {
    assert_eq!(slow_call(r#"on_start(|| { wait(3 / 60); log("next"); });"#), "opened gate1@3 next");
}

#[test]
fn a_call_fails_on_an_object_that_is_none_disabled_destroyed_or_without_the_behavior() {
    let calls = [open("nobody", 0), open("me", 0), "door.enabled = false;".into(), open("door", 0)].concat();
    let user = format!(
        "let nobody: object; on_start(|| {{ {calls} door.enabled = true; destroy(door); {} }});",
        open("door", 0)
    );
    assert_eq!(said(&mut game(&user, "").play(), 0), ["failed0@0"; 4].join(" "));
}

#[test]
fn a_call_fails_in_the_next_tick_if_the_object_goes_meanwhile() {
    assert_eq!(slow_call("on_start(|| { wait(0); destroy(door); });"), "failed0@2");
    let mut sketch =
        game(&format!("on_start(|| {{ me.keep_on_scene_load = true; load_scene(\"b\"); {} }});", open("door", 3)), "");
    assert_eq!(said(&mut sketch.scene("b", &["x"]).play(), 9), "failed0@2");
}

#[test]
fn a_call_that_fails_meanwhile_comes_before_the_waits_that_began_after_it() {
    assert_eq!(slow_call(r#"on_start(|| { wait(0); destroy(door); wait(0); log("later"); });"#), "failed0@2 later");
}

#[test]
fn the_function_runs_on_if_its_caller_goes_or_loses_a_race() {
    assert_eq!(slow_call("on_start(|| { wait(0); destroy(user); });"), "opened");
    let user = format!(
        r#"on_start(|| {{ match race() {{ 0 => {{ {} }} 1 => wait(0), }} log("gave up"); }});"#,
        open("door", 3)
    );
    assert_eq!(said(&mut game(&user, "").play(), 9), "gave up opened");
}

#[test]
fn a_caller_that_is_disabled_gets_its_results_when_it_is_enabled_again() {
    assert_eq!(
        slow_call("on_start(|| { user.enabled = false; wait(5 / 60); user.enabled = true; });"),
        "opened gate1@6"
    );
}

#[test]
fn a_paused_object_answers_at_once_but_its_waits_stand_still() {
    let calls = [open("door", 0), open("door", 1)].concat();
    let boss = format!(
        "on_start(|| {{ pause_game(true); wait(0); {calls} }}); on_tick(|| if time().ticks == 5 {{ pause_game(false); }});"
    );
    assert_eq!(said(&mut game("", &boss).play(), 9), "gate1@1 opened gate2@6");
}

#[test]
fn a_fault_in_a_called_function_stops_its_callers_and_blames_the_outermost_event() {
    let mut sketch = game(
        &format!(r#"on_tick(|| while true {{ {} }});"#, "door::open(object = door);"),
        &format!("on_late_tick(|| {{ {} }});", open("door", 0)),
    );
    let mut play = sketch.settings("limits.loop_rounds = 100").play();
    assert_eq!(play.ticks(2), ["gate51@1", "gate52@2"]);
    assert!(trouble(&play).contains("`on_tick-1` is now off"));

    let mut sketch = alone(r#"pub fn again() { g::again(); log("never"); } on_start(|| other::begin());"#);
    sketch.graph("other", "pub fn begin() { g::again(); }");
    let mut play = sketch.scene("a", &["x: behaviors.g = {}; behaviors.other = {}"]).play();
    assert_eq!(play.ticks(2), [""; 0]);
    assert!(
        trouble(&play).contains("more than 10000 deep here; it was stopped, and its event `on_start-1` is now off")
    );
}

#[test]
fn what_a_rare_call_changes_is_seen_by_the_later_objects_of_its_block() {
    let mut sketch = alone(
        "let n: int; let seen: int; let pal: object;
         pub fn poke() { n += 1; me.position = [5, 0]; }
         on_tick(|| { seen = n + floor(me.position.x); if is_valid(pal) { g::poke(object = pal); } });",
    );
    let keys = |index| if index == 10 { "behaviors.g.with.pal = 'o50'" } else { "behaviors.g = {}" }.to_owned();
    let mut play = sketch.scene("a", &crowd(100, keys)).play();
    play.ticks(1);
    assert_eq!(int(&play, "o50", "g", "seen"), 6);
    assert!(batched_share(&play) > 0.9);
}

#[test]
fn asking_a_small_function_of_another_object_costs_a_crowd_no_batching() {
    let mut sketch = alone("let left: int = 10; pub const fn is_alive() -> bool { return left > 0; }");
    sketch.graph(
        "foe",
        "let target: object; let chased: int; let hides: int;
         on_tick(|| {
             if g::is_alive(object = target) { chased += 1; }
             if hides == time().ticks { target.enabled = false; }
         });",
    );
    let keys =
        |index| format!("behaviors.foe.with = {{ target = 'hero', hides = {} }}", if index == 20 { 2 } else { 0 });
    let mut play = sketch.scene("a", &[crowd(100, keys), vec!["hero: behaviors.g = {}".into()]].concat()).play();
    play.ticks(1);
    assert_eq!(batched_share(&play), 1.0);
    play.ticks(1);
    assert_eq!(["o20", "o21"].map(|name| int(&play, name, "foe", "chased")), [2, 1]);
}

#[test]
fn a_small_function_changes_its_own_object_whoever_calls_it() {
    let mut sketch = game(r#"on_tick(|| { do_once(); target::hurt(object = door, by = 3); log(me.position); });"#, "");
    sketch.message("ping", "").graph(
        "target",
        r#"let left: int = 10; let seen: list<text>;
           pub fn hurt(by: int) { left -= by; me.position += [1, 0]; list_add(seen, "{me}"); send(message = "ping"); }
           on_message(message = "ping", |sender| log("{sender} {left} {me.position} {seen}"));"#,
    );
    assert_eq!(said(&mut sketch.asset("door", "behaviors.target = {}").play(), 1), "(0, 0) gate 7 (1, 0) [gate]");
}
