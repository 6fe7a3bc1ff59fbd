//! Machines that belong to a behavior on one object.

use spindle_formats::Datum;
use spindle_formats::schema::Property;
use spindle_runtime::Counters;

use super::{BOX, sketch, witness};

const TO_B: &str = "x = { from = 'a', to = 'b', after = 0.1 }";

#[test]
fn a_crowds_machines_are_batched() {
    let script = r#"
        let heat: int;
        guard(heat >= 10, machine = "m", transition = "boil");
        on_state.tick(machine = "m", state = "a", || heat += 1);
        on_state.exit(machine = "m", state = "a", || heat = 0);
        on_state.enter(machine = "m", state = "b", || trigger(machine = "m", name = "vent"));
        on_state.tick(machine = "m", state = "c", || if get_state(machine = "m").seconds > 0 { me.rotation += 1; });"#;
    let transitions = "boil = { from = 'a', to = 'b' }; vent = { to = 'c', on = 'vent' }
                       cool = { from = 'c', to = 'a', after = 0.1 }";
    let crowd: Vec<_> = (0..512).map(|index| format!("u{index}: behaviors.g.with.heat = {}", index % 11)).collect();
    let mut play = sketch("g.m", transitions, script).scene("one", &crowd).play();
    play.ticks(40);
    assert_eq!(play.run.counters(), Counters { batched: 4 * 512 * 40, divided: 0, tails: 0, scalar: 0 });
    let rotation = |name| play.get(name, Property::Rotation);
    assert_eq!([rotation("u0"), rotation("u9")], [10.0, 13.0].map(Datum::Float));
}

#[test]
fn all_machines_decide_before_any_exits_and_exit_before_any_enters() {
    let script = r#"
        let other: object;
        guard(in_state(machine = "g.m", state = "a", object = other), machine = "m", transition = "x");
        on_state.exit(machine = "m", state = "a", || log("{me} exits"));
        on_state.enter(machine = "m", state = "b", || log("{me} enters"));"#;
    let objects = ["p: behaviors.g.with.other = 'q'", "q: behaviors.g.with.other = 'p'"];
    let mut play = sketch("g.m", "x = { to = 'b' }", script).scene("one", &objects).play();
    assert_eq!(play.ticks(5), ["p exits", "q exits", "p enters", "q enters"]);
}

#[test]
fn another_behavior_reads_and_drives_a_machine_through_its_object() {
    let mut sketch = sketch("g.m", "x = { to = 'b', on = 'hit' }", "");
    let script = r#"
        let target: object;
        on_start(|| {
            trigger(machine = "g.m", name = "hit", object = target);
            wait(0.1);
            log(get_state(machine = "g.m", object = target));
            set_state(machine = "g.m", state = "c", object = target);
            wait(0.1);
            log(in_state(machine = "g.m", state = "c", object = target));
        });"#;
    sketch.graph("boss", script);
    let mut play =
        sketch.scene("one", &[BOX, "p: behaviors.boss.with.target = 'box'", "q: behaviors.boss = {}"]).play();
    assert_eq!(play.ticks(20), ["b", "", "true", "false"]);
    assert_eq!(play.problems().len(), 4, "each node warns once that `q` has no target");
}

#[test]
fn a_graph_can_have_several_machines_and_its_own_hides_a_global_one() {
    let script = r#"on_state.enter(machine = "n", state = "a", || log("n"));"#;
    let mut sketch = sketch("g.m", TO_B, &(witness() + script));
    sketch.machine("g.n", "start = 'z'; states = ['a', 'z']; transitions.x = { to = 'a', after = 0.05 }");
    sketch.machine("m", "start = 'c'; states = ['c']");
    assert_eq!(sketch.scene("one", &[BOX]).play().ticks(9), ["enter a 1", "n", "exit a 7", "enter b 7"]);
}

#[test]
fn a_spawned_object_enters_its_start_state_after_on_start() {
    let mut sketch = sketch("g.m", TO_B, &(witness() + r#"on_start(|| log("start {time().ticks}"));"#));
    sketch.graph("maker", r#"on_tick(|| if time().ticks == 3 { spawn("thing"); });"#);
    let mut play = sketch.asset("thing", "behaviors.g = {}").scene("one", &["p: behaviors.maker = {}"]).play();
    assert_eq!(play.ticks(5), ["start 3", "enter a 3"]);
}

#[test]
fn what_a_state_spawns_starts_when_the_whole_phase_is_over() {
    let script = r#"on_state.enter(machine = "m", state = "a", || spawn("thing"));
                    on_state.tick(machine = "m", state = "a", || log("tick"));"#;
    let mut sketch = sketch("g.m", TO_B, script);
    sketch.graph("thing", r#"on_start(|| log("start"));"#);
    assert_eq!(sketch.asset("thing", "behaviors.thing = {}").scene("one", &[BOX]).play().ticks(1), ["tick", "start"]);
}

/// Plays with a second object that enables `box` in tick 20.
fn with_a_waker(script: &str) -> Vec<String> {
    let mut sketch = sketch("g.m", TO_B, &(witness() + script));
    sketch.graph("waker", "let it: object; on_tick(|| if time().ticks == 20 { it.enabled = true; });");
    sketch.scene("one", &[BOX, "p: behaviors.waker.with.it = 'box'"]).play().ticks(40)
}

#[test]
fn the_machine_of_a_disabled_object_stands_still() {
    let lines = with_a_waker("on_tick(|| if time().ticks == 4 { me.enabled = false; });");
    assert_eq!(lines, ["enter a 1", "exit a 23", "enter b 23"]);
}

#[test]
fn a_change_of_state_that_is_cut_off_goes_on_when_the_object_is_enabled() {
    let disable = |flow, state| format!(r#"on_state.{flow}(machine = "m", state = "{state}", || me.enabled = false);"#);
    assert_eq!(with_a_waker(&disable("exit", "a")), ["enter a 1", "exit a 7", "enter b 20"]);
    assert_eq!(with_a_waker(&disable("enter", "b")), ["enter a 1", "exit a 7", "enter b 7"]);
}

#[test]
fn a_pause_stops_a_machine_unless_its_object_runs_while_paused() {
    let script = r#"on_start(|| pause_game(true));
                    on_state.enter(machine = "m", state = "b", || { log("{me} {time().ticks}"); pause_game(false); });"#;
    let objects = [BOX, "menu: runs_while_paused = true; behaviors.g = {}"];
    assert_eq!(sketch("g.m", TO_B, script).scene("one", &objects).play().ticks(20), ["menu 7", "box 14"]);
}

#[test]
fn a_travellers_machine_notices_no_scene_load() {
    let play = |door: &str| {
        let script = r#"on_late_tick(|| if time().ticks == 9 { trigger(machine = "m", name = "go"); });"#;
        let mut sketch = sketch("g.m", &format!("{TO_B}; y = {{ to = 'c', on = 'go' }}"), &(witness() + script));
        sketch.graph("door", door);
        sketch.scene("one", &["door: behaviors.door = {}", "box: keep_on_scene_load = true; behaviors.g = {}"]);
        sketch.play().ticks(20)
    };
    let lines = play(r#"on_tick(|| load_scene("one"));"#);
    assert_eq!(lines, ["enter a 1", "exit a 7", "enter b 7", "exit b 10", "enter c 10"]);
    assert_eq!(lines, play(""));
}

#[test]
fn a_game_without_local_machines_sweeps_nothing_for_them() {
    let mut sketch = sketch("m", TO_B, "let count: int; on_tick(|| count += 1);");
    let mut play = sketch.scene("one", &[BOX]).play();
    play.ticks(10);
    assert_eq!(play.run.counters(), Counters { batched: 0, divided: 0, tails: 0, scalar: 10 });
}
