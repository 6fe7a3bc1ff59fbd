//! State machines: what local and global ones have in common.

mod global;
mod local;
mod mistakes;
mod model;

use spindle_test_kit::{Play, Sketch};

const BOX: &str = "box: behaviors.g = {}";

/// Logs each `enter` and `exit` of the machine `m`, with the tick.
fn witness() -> String {
    let line = |state, flow| {
        format!(r#"on_state.{flow}(machine = "m", state = "{state}", || log("{flow} {state} {{time().ticks}}"));"#)
    };
    ["a", "b", "c"].map(|state| line(state, "enter") + &line(state, "exit")).concat()
}

/// The graph `g`, and a machine with the states `a`, `b` and `c`: `g.m` is local, and `m` global.
fn sketch(machine: &str, transitions: &str, script: &str) -> Sketch {
    let mut sketch = Sketch::new();
    sketch.graph("g", script);
    sketch.machine(machine, &format!("start = 'a'; states = ['a', 'b', 'c']; [transitions]; {transitions}"));
    sketch
}

/// The same game with a local machine and with a global one.
fn both(transitions: &str, script: &str) -> [Play; 2] {
    ["g.m", "m"].map(|machine| sketch(machine, transitions, script).scene("one", &[BOX]).play())
}

#[test]
fn machines_run_between_the_tick_and_the_late_tick() {
    let script = r#"
        on_late_tick(|| log("late"));
        on_state.tick(machine = "m", state = "b", |delta| log("in b for {delta * 60}"));
        on_state.tick(machine = "m", state = "a", || log("in a"));
        on_tick(|| log("tick"));"#;
    for mut play in both("go = { from = 'a', to = 'b', after = 0 }", &(witness() + script)) {
        assert_eq!(play.ticks(0), [""; 0]);
        assert_eq!(play.ticks(1), ["tick", "enter a 1", "in a", "late"]);
        assert_eq!(play.ticks(1), ["tick", "exit a 2", "enter b 2", "in b for 1", "late"]);
        assert_eq!(play.ticks(1), ["tick", "in b for 1", "late"]);
    }
}

#[test]
fn rounding_adds_no_tick_to_a_state() {
    let transitions = "x = { from = 'a', to = 'b', after = 0.5 }; y = { from = 'b', to = 'c', after = 0.50001 }";
    for mut play in both(transitions, &witness()) {
        assert_eq!(play.ticks(99), ["enter a 1", "exit a 31", "enter b 31", "exit b 62", "enter c 62"]);
    }
}

#[test]
fn the_first_open_transition_is_taken_and_only_one_a_tick() {
    let transitions = "z = { from = 'a', to = 'c', after = 0 }; y = { from = 'a', to = 'b', after = 0 }
                       x = { from = 'c', to = 'b', after = 0 }";
    for mut play in both(transitions, &witness()) {
        assert_eq!(play.ticks(9), ["enter a 1", "exit a 2", "enter c 2", "exit c 3", "enter b 3"]);
    }
}

#[test]
fn a_trigger_counts_for_one_decision() {
    let script = r#"on_key.pressed(key = "a", || trigger(machine = "m", name = "go"));"#;
    for mut play in both("x = { from = 'a', to = 'b', on = 'go', after = 0.05 }", &(witness() + script)) {
        play.ticks(1);
        assert_eq!(play.key("a", true).ticks(9), [""; 0], "it came too early");
        assert_eq!(play.key("a", false).key("a", true).ticks(9), ["exit a 11", "enter b 11"]);
    }
}

#[test]
fn what_is_asked_during_the_phase_or_before_the_start_waits_for_the_next_decision() {
    let script = r#"
        on_start(|| trigger(machine = "m", name = "go"));
        on_state.exit(machine = "m", state = "a", || set_state(machine = "m", state = "c"));"#;
    for mut play in both("x = { to = 'b', on = 'go' }", &(witness() + script)) {
        assert_eq!(play.ticks(9), ["enter a 1", "exit a 2", "enter b 2", "exit b 3", "enter c 3"]);
    }
}

#[test]
fn only_a_transition_from_a_state_to_itself_enters_it_again() {
    let script = r#"
        on_tick(|| {
            set_state(machine = "m", state = "a");
            trigger(machine = "m", name = "any");
            if time().ticks == 5 { trigger(machine = "m", name = "again"); }
        });"#;
    let transitions = "x = { to = 'a', on = 'any' }; y = { from = 'a', to = 'a', on = 'again' }";
    for mut play in both(transitions, &(witness() + script)) {
        assert_eq!(play.ticks(9), ["enter a 1", "exit a 5", "enter a 5"]);
    }
}

#[test]
fn one_of_a_transitions_guards_is_enough() {
    let script = r#"
        guard(time().ticks == 3 || time().ticks == 4, machine = "m", transition = "x");
        guard(time().ticks > 7 && time().ticks < 9, machine = "m", transition = "x");"#;
    let transitions = "x = { from = 'a', to = 'b' }; y = { from = 'b', to = 'a', after = 0 }";
    for mut play in both(transitions, &(witness() + script)) {
        let mut lines = play.ticks(20);
        lines.retain(|line| line.starts_with("enter b"));
        assert_eq!(lines, ["enter b 3", "enter b 8"]);
    }
}

#[test]
fn a_machine_is_in_the_old_state_while_that_exits() {
    let say = r#"{ let it = get_state(machine = "m"); let b = in_state(machine = "m", state = "b");
                   log("{it} {floor(it.seconds * 60 + 0.5)} {b}"); }"#;
    let script = format!(
        r#"on_start(|| {say});
           on_state.exit(machine = "m", state = "a", || {say});
           on_state.enter(machine = "m", state = "b", || {say});"#
    );
    for mut play in both("x = { to = 'b', after = 0.5 }", &script) {
        assert_eq!(play.ticks(40), ["a 0 false", "a 30 false", "b 0 true"]);
    }
}

#[test]
fn a_flow_that_waits_holds_up_no_machine_and_outlasts_its_state() {
    let script = r#"on_state.enter(machine = "m", state = "a", || { wait(0.1); log(get_state(machine = "m")); });"#;
    for mut play in both("x = { to = 'b', after = 0 }", script) {
        assert_eq!(play.ticks(9), ["b"]);
    }
}

#[test]
fn seconds_in_a_state_follow_the_time_scale() {
    for mut play in both("x = { to = 'b', after = 1 }", &(witness() + "on_start(|| set_time_scale(4));")) {
        assert_eq!(play.ticks(20), ["enter a 1", "exit a 16", "enter b 16"]);
    }
}

#[test]
fn a_restart_begins_in_the_start_state() {
    let script =
        r#"on_state.enter(machine = "m", state = "b", || { set_state(machine = "m", state = "c"); restart_game(); });"#;
    for mut play in both("x = { to = 'b', after = 0.05 }", &(witness() + script)) {
        assert_eq!(play.ticks(8), ["enter a 1", "exit a 4", "enter b 4"].repeat(2));
    }
}

#[test]
fn a_run_that_is_cloned_in_the_middle_of_the_phase_goes_on_alike() {
    for play in both("x = { to = 'b', after = 0 }; y = { to = 'a', after = 0 }", &witness()) {
        let mut run = play.run;
        run.tick(&[]);
        let mut whole = run.clone();
        whole.tick(&[]);
        run.begin_tick(&[]);
        while run.step() {
            let mut clone = run.clone();
            clone.finish_tick();
            assert_eq!(clone.state_hash(), whole.state_hash());
        }
    }
}

#[test]
fn the_hash_goes_by_the_name_of_the_state() {
    for machine in ["g.m", "m"] {
        let hash = |definition| {
            let mut sketch = Sketch::new();
            sketch.graph("g", "");
            let mut play = sketch.machine(machine, definition).scene("one", &[BOX]).play();
            play.ticks(2);
            play.run.state_hash()
        };
        assert_eq!(hash("start = 'a'; states = ['a', 'b']"), hash("start = 'a'; states = ['b', 'a']"));
        assert_ne!(hash("start = 'a'; states = ['a', 'b']"), hash("start = 'b'; states = ['b', 'a']"));
    }
}
