//! Machines that belong to the run.

use spindle_runtime::{Game, LoadError, Registry};

use super::{BOX, sketch, witness};

#[test]
fn every_behavior_hears_a_global_machine() {
    let say = |flow, state| format!(r#"on_state.{flow}(machine = "m", state = "{state}", || log("{{me}} {flow}s"));"#);
    let mut sketch = sketch("m", "x = { to = 'b', on = 'go' }", &(say("exit", "a") + &say("enter", "b")));
    sketch.graph("driver", r#"on_start(|| trigger(machine = "m", name = "go"));"#);
    let mut play = sketch.scene("one", &["p: behaviors.g = {}", "q: behaviors = { g = {}, driver = {} }"]).play();
    assert_eq!(play.ticks(5), ["p exits", "q exits", "p enters", "q enters"]);
}

#[test]
fn it_stays_through_a_scene_load_with_no_new_entry() {
    let script = witness() + r#"on_state.tick(machine = "m", state = "a", || load_scene("one"));"#;
    let mut play = sketch("m", "x = { to = 'b', after = 0.1 }", &script).scene("one", &[BOX]).play();
    assert_eq!(play.ticks(20), ["enter a 1", "exit a 7", "enter b 7"]);
}

#[test]
fn it_goes_on_in_a_scene_that_does_not_hear_it() {
    let mut sketch = sketch("m", "x = { to = 'b', after = 0.1 }", r#"on_start(|| log(get_state(machine = "m")));"#);
    sketch.graph("door", r#"on_start(|| { wait(0.2); load_scene("two"); });"#);
    assert_eq!(sketch.scene("one", &["door: behaviors.door = {}"]).scene("two", &[BOX]).play().ticks(20), ["b"]);
}

#[test]
fn it_goes_on_in_a_pause_but_its_seconds_do_not() {
    let script = r#"
        on_start(|| pause_game(true));
        on_tick(|| if time().ticks == 30 { trigger(machine = "m", name = "go"); });"#;
    let transitions = "x = { from = 'a', to = 'b', after = 0.1 }; y = { to = 'c', on = 'go' }";
    let objects = [BOX, "menu: runs_while_paused = true; behaviors.g = {}"];
    let mut play = sketch("m", transitions, &(witness() + script)).scene("one", &objects).play();
    assert_eq!(play.ticks(40), ["enter a 1", "exit a 30", "enter c 30"]);
}

#[test]
fn a_guard_counts_only_on_a_behavior_that_is_awake() {
    for (objects, expected) in
        [(&["p: behaviors.judge = {}"][..], 3), (&["p: enabled = false; behaviors.judge = {}"], 1), (&[], 1)]
    {
        let mut sketch = sketch("m", "x = { to = 'b' }", &witness());
        sketch.graph("judge", r#"guard(true, machine = "m", transition = "x");"#);
        assert_eq!(sketch.scene("one", &[objects, &[BOX]].concat()).play().ticks(9).len(), expected);
    }
}

#[test]
fn a_crowd_guards_a_global_machine_in_blocks() {
    let script = r#"let due: int; guard(time().ticks >= due, machine = "m", transition = "x");"#;
    let mut sketch = sketch("m", "x = { from = 'a', to = 'b' }", script);
    sketch.graph("witness", &witness());
    let crowd = (0..512).map(|index| format!("u{index}: behaviors.g.with.due = {}", if index < 200 { 9 } else { 5 }));
    let mut play = sketch.scene("one", &crowd.chain(["w: behaviors.witness = {}".into()]).collect::<Vec<_>>()).play();
    assert_eq!(play.ticks(10), ["enter a 1", "exit a 5", "enter b 5"]);
    let counters = play.run.counters();
    assert_eq!((counters.batched, counters.tails), (512 * 10 - 1, 1));
}

#[test]
fn a_pack_whose_machine_lies_outside_its_slots_is_refused() {
    let pack = sketch("m", "x = { to = 'b', on = 'go' }", "").scene("one", &[BOX]).build().pack;
    let damages: [fn(&mut spindle_formats::machines::Machine); 3] =
        [|it| it.first = u16::MAX, |it| it.flags.end += 1, |it| it.transitions[0].trigger = Some(999)];
    for damage in damages {
        let mut pack = pack.clone();
        damage(&mut pack.machines[0]);
        assert!(matches!(Game::load(pack, &Registry::default()), Err(LoadError::Damaged(_))));
    }
}
