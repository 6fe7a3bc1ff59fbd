use spindle_runtime::{LoadError, Output, Registry};

use super::*;

/// Plays a tick with one script, and gives what some ticks with another then say.
fn swapped(before: &str, after: &str, ticks: u32) -> Vec<String> {
    let mut sketch = sketch(before);
    sketch.scene("a", &["x: behaviors.g = {}"]);
    let mut debugger = started(&sketch, &[]);
    play(&mut debugger, 1);
    sketch.graph("g", after);
    debugger.offer(sketch.debugged(Some(debugger.newest())));
    play(&mut debugger, ticks)
}

#[test]
fn variables_keep_their_values_by_id_and_new_ones_start_as_declared() {
    let before = r#"let gone: int; let n: int; let bag: list<text>; on_tick(|| { n += 7; list_add(bag, "a{n}"); });"#;
    let after =
        r#"let bag: list<text>; let fresh: text = "new"; let n: int = 100; on_tick(|| log("{n} {bag} {fresh}"));"#;
    assert_eq!(swapped(before, after, 1), ["7 [a7] new"]);
}

#[test]
fn a_variable_of_another_type_keeps_what_fits() {
    let before = "let a: int; let b: int; on_tick(|| { a = 3; b = 4; });";
    assert_eq!(swapped(before, r#"let a: float; let b: list<int>; on_tick(|| log("{a + 0.5} {b}"));"#, 1), ["3.5 []"]);
}

#[test]
fn a_waiting_flow_goes_on_in_the_new_code_with_its_loop_and_its_time_left() {
    let script =
        |word| format!(r#"on_start(|| for i in 4..6 {{ wait(0.05); log("{word} {{i}} {{time().ticks}}"); }});"#);
    assert_eq!(swapped(&script("old"), &script("new"), 10), ["new 4 3", "new 5 6"]);
}

#[test]
fn a_value_that_a_waiting_flow_was_not_going_to_read_is_as_in_a_new_flow() {
    let script = |text| format!(r#"#[local] let n: int = 2; on_start(|| {{ n = 7; wait(0.05); log("{text}"); }});"#);
    assert_eq!(swapped(&script("done"), &script("{n}"), 10), ["2"]);
}

#[test]
fn a_flow_that_waits_within_a_function_returns_into_the_new_code() {
    let script = |word| {
        format!(r#"fn nap(n: int) -> int {{ wait(0.05); return n + 1; }} on_start(|| log("{word} {{nap(8)}}"));"#)
    };
    assert_eq!(swapped(&script("old"), &script("new"), 10), ["new 9"]);
}

#[test]
fn a_flow_whose_node_is_gone_ends_with_a_note() {
    let said = swapped("on_start(|| { wait(0.05); log(1); });", "on_start(|| log(1));", 10);
    assert_eq!(said, ["A flow of `x` has ended, because no flow can wait at `wait-1` of g.graph.toml any more"]);
}

#[test]
fn a_new_event_is_heard_but_a_new_on_change_takes_no_old_value_for_a_change() {
    let after = r#"let n: int; on_change(variable = "n", || log("changed")); on_late_tick(|| if time().ticks == 3 { log("late"); n = 1; });"#;
    assert_eq!(swapped("let n: int; on_tick(|| n = 5);", after, 4), ["late", "changed"]);
}

#[test]
fn a_machine_stays_in_its_state_unless_that_is_gone() {
    let mut sketch = sketch("");
    sketch.machine("m", "start = 'a'; states = ['a', 'b']; transitions.x = { from = 'a', to = 'b', after = 0.02 }");
    let mut debugger = started(&sketch, &[]);
    play(&mut debugger, 5);
    for (states, expected) in [("'c', 'b', 'a'", "b"), ("'c', 'a'", "c")] {
        sketch.machine("m", &format!("start = 'c'; states = [{states}]"));
        debugger.offer(sketch.debugged(Some(debugger.newest())));
        play(&mut debugger, 2);
        assert_eq!(debugger.run().machine_states(None), [["m", expected]]);
    }
}

#[test]
fn a_checkpoint_from_before_a_swap_is_restored_with_the_new_code() {
    let before = "let n: int; on_start(|| { n = 4; save_checkpoint(); wait(0.1); log(\"old\"); }); on_tick(|| n += 1);";
    let after = r#"let m: int; let n: int; on_start(|| { n = 4; save_checkpoint(); wait(0.1); log("new {n}"); });
        on_tick(|| if n > 4 { restore_checkpoint(); });"#;
    assert_eq!(swapped(before, after, 12), ["new 4"]);
}

#[test]
fn another_scene_is_no_hot_swap() {
    let mut sketch = sketch("");
    let game = sketch.game();
    let refusal = game.successor(sketch.scene("a", &["z"]).build().pack, &Registry::default()).unwrap_err();
    assert!(matches!(&refusal, LoadError::Misfit(what) if what == "the scene `a`"), "{refusal}");
}

#[test]
fn an_object_whose_graph_has_come_to_hear_the_mouse_does() {
    let mut sketch = sketch("");
    sketch.scene("a", &["x: position = [50, 50]; box = {}; behaviors.g = {}"]);
    let mut play = sketch.play();
    play.point([50.0, 50.0]).ticks(2);
    let mut run = play.run;
    sketch.graph("g", "on_hover.entered(|| log(me));");
    run.hot_swap(&sketch.debugged(Some(run.game())));
    run.tick(&[]);
    assert!(matches!(&Vec::from_iter(run.output())[..], [Output::Log(line)] if *line == "x"));
}
