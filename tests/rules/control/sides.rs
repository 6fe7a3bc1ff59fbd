use super::*;

#[test]
fn sides_start_in_order_and_done_follows_the_last_at_once() {
    let script = r#"on_start(|| {
        match side_by_side() {
            0 => { log("a"); wait(2 / 60); log("A{time().ticks}"); }
            1 => log("b"),
            5 => { log("c"); wait(0); log("C{time().ticks}"); }
        }
        log("done{time().ticks}");
        match side_by_side() { 0 => log("d"), 1 => log("e"), }
        match side_by_side() {}
        log("end");
    });"#;
    assert_eq!(says(script, 5), "a b c C1 A2 done2 d e end");
}

#[test]
fn a_side_has_a_copy_of_the_locals_and_the_flow_goes_on_in_its_loop() {
    let script = r#"#[local] let n: int = 5; #[local] let all: list<int>;
        on_start(|| for i in 0..2 {
            list_add(all, i);
            match side_by_side() {
                0 => { n += 10; list_add(all, 7); wait(0); log("{i}:{n}{all}"); }
                1 => { wait(0); log("{n}{all}"); }
            }
            n += 1;
        });"#;
    assert_eq!(says(script, 3), "0:15[0, 7] 5[0] 1:16[0, 1, 7] 6[0, 1]");
}

#[test]
fn a_race_ends_its_other_sides_with_theirs_and_starts_no_more() {
    let script = r#"on_start(|| {
        let first = race();
        match first {
            0 => match side_by_side() { 0 => { wait(3 / 60); log("never"); } 1 => { wait(0); log("early"); } }
            4 => wait(2 / 60),
            7 => { wait(2 / 60); log("too late"); }
        }
        log("{first.winner}@{time().ticks}");
        let second = race();
        match second { 0 => { wait(0); log("never"); } 1 => log("now"), 2 => log("unstarted"), }
        log(second.winner);
    });"#;
    assert_eq!(says(script, 9), "early 4@2 now 1");
}

#[test]
fn a_race_makes_a_timeout_for_a_message() {
    let script = r#"on_start(|| for i in 0..2 {
            let outcome = race();
            match outcome { 0 => wait_for_message(message = "ping"), 1 => wait(5 / 60), }
            log("{outcome.winner}@{time().ticks}");
        });
        on_tick(|| if time().ticks == 2 || time().ticks == 9 { send(message = "ping"); });"#;
    assert_eq!(says(script, 12), "0@2 1@7");
}

#[test]
fn a_task_runs_until_it_waits_and_cancel_ends_those_of_its_name() {
    let script = r#"on_start(|| {
        for i in 0..2 { match start_task(name = "x") { task => { log("x{i}"); wait(3 / 60); log("never"); } } }
        match start_task(name = "x") { task => match race() { 0 => { wait(3 / 60); log("never"); } } }
        match start_task(name = "y") { task => { wait(3 / 60); log("y"); } }
        log("on");
        wait(0);
        cancel(name = "x");
        wait(4 / 60);
        log("end");
    });"#;
    assert_eq!(says(script, 9), "x0 x1 on y end");
}

#[test]
fn cancel_without_a_name_spares_timers_and_the_flows_that_it_is_a_part_of() {
    let script = r#"on_timer(name = "t", || log("timer"));
        on_tick(|| { do_once(); wait(4 / 60); log("never"); });
        on_start(|| {
            start_timer("t", 6 / 60);
            wait(2 / 60);
            match side_by_side() {
                0 => { wait(0); log("sibling"); }
                1 => { match start_task() { task => { cancel(); wait(0); log("task"); } } log("starter"); }
            }
            log("done");
        });"#;
    assert_eq!(says(script, 9), "starter sibling done task timer");
}

#[test]
fn a_task_can_start_its_successor_for_ever() {
    let script = r#"let n: int;
        on_start(|| match start_task() { task => { wait(0); n += 1; if n == 10100 { log(n); } else { goto("start_task-1"); } } });"#;
    assert_eq!(says(script, 10_100), "10100");
}

#[test]
fn sides_and_tasks_that_start_themselves_without_waiting_are_a_fault() {
    for (node, output) in [("side_by_side", "0"), ("race", "0"), ("start_task", "task")] {
        let script = format!(
            r#"on_start(|| {{ match {node}() {{ {output} => goto("{node}-1"), }} log("never"); }}); on_tick(|| log("on"));"#
        );
        let mut play = alone(&script).play();
        assert_eq!(play.ticks(1), ["on"]);
        assert!(trouble(&play).contains("more than 10000 deep"), "{}", trouble(&play));
    }
}

#[test]
fn sides_end_with_their_object_stand_still_while_it_is_disabled_and_travel_with_it() {
    let mut sketch = alone(
        r#"on_start(|| { match side_by_side() { 0 => wait(2 / 60), 1 => wait(4 / 60), } log("{me}{time().ticks}"); });"#,
    );
    sketch.graph(
        "boss",
        r#"let gone: object; let off: object;
           on_start(|| { wait(0); destroy(gone); off.enabled = false; wait(2 / 60); off.enabled = true; load_scene("b"); });"#,
    );
    let kept = "behaviors.g = {}; keep_on_scene_load = true";
    let boss = "boss: behaviors.boss.with = { gone = 'gone', off = 'off' }";
    sketch.scene("a", &[&format!("gone: {kept}"), &format!("off: {kept}"), &format!("kept: {kept}"), boss]);
    assert_eq!(said(&mut sketch.scene("b", &["x"]).play(), 9), "kept4 off6");
}

#[test]
fn done_follows_at_once_a_side_that_has_destroyed_or_disabled_its_own_object() {
    for (node, end) in [("race", "destroy(me)"), ("side_by_side", "me.enabled = false")] {
        let script = format!(r#"on_start(|| {{ match {node}() {{ 0 => {{ wait(0); {end}; }} }} log("done"); }});"#);
        assert_eq!(says(&script, 3), "done", "{node}");
    }
}
