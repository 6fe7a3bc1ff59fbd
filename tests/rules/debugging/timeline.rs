use spindle_formats::Constant;
use spindle_runtime::System;
use spindle_runtime::debug::{Answer, Cause, Change, Mark, Subject};

use super::*;

const JUMPER: &str = r#"let height: int; on_key.pressed(key = "a", || { height += 3; log("jump to {height}"); });"#;

fn why(debugger: &mut Debugger, subject: Subject) -> Answer {
    debugger.ask_why(subject);
    while debugger.work() {}
    debugger.inquiry().unwrap().answer.clone().unwrap()
}

fn why_named(debugger: &mut Debugger, name: &str) -> Answer {
    why(debugger, debugger.run().subject(None, name).unwrap())
}

/// The tick, the object and the node.
fn blamed(Answer { tick, cause, .. }: &Answer) -> String {
    let Cause::Node { node, name, .. } = cause else { panic!("no node: {cause:?}") };
    format!("{tick} {name} {}", node.node)
}

#[test]
fn any_tick_can_be_gone_to_across_scene_loads_and_says_its_lines_once() {
    let mut sketch = sketch(
        r#"on_tick(|| game.score += random_int(0, 9)); on_key.pressed(key = "a", || { log("off"); load_scene("b"); });"#,
    );
    sketch.scene("b", &["z: behaviors.g = {}; body = {}"]);
    let mut debugger = started(&sketch, &[]);
    let mut hashes = vec![debugger.run().state_hash()];
    for tick in 1..=500 {
        debugger.play(&tap(if tick == 250 { "a" } else { "b" }));
        hashes.push(debugger.run().state_hash());
    }
    assert_eq!(play(&mut debugger, 0), ["off", "off"]);
    let marks = debugger.timeline().marks().iter().filter(|it| it.1 != Mark::Warning);
    assert_eq!(
        Vec::from_iter(marks.cloned()),
        [(0, Mark::Load("a".into())), (250, Mark::Load("b".into())), (250, Mark::Log)]
    );
    for tick in [0, 499, 249, 250, 240, 239, 1, 500] {
        seek(&mut debugger, tick);
        assert_eq!(debugger.run().state_hash(), hashes[tick as usize], "{tick}");
    }
    assert_eq!(play(&mut debugger, 0), [""; 0]);
}

#[test]
fn recorded_input_is_replayed_against_edited_graphs_and_playing_on_replaces_it() {
    let mut sketch = sketch(JUMPER);
    let mut debugger = started(&sketch, &[]);
    for _ in 0..2 {
        play(&mut debugger, 9);
        debugger.play(&tap("a"));
    }
    play(&mut debugger, 0);
    sketch.graph("g", &JUMPER.replace("+= 3", "+= 5"));
    debugger.offer(sketch.debugged(Some(debugger.newest())));
    for (from, height) in [(15, "8"), (0, "10")] {
        seek(&mut debugger, from);
        while debugger.replay() {}
        assert_eq!((debugger.timeline().tick(), value(&debugger, "x.g.height")), (20, height.into()));
    }
    seek(&mut debugger, 12);
    debugger.take_news();
    debugger.play(&[]);
    assert_eq!((debugger.take_news(), debugger.timeline().tape().ticks()), (vec![News::Rewritten { after: 12 }], 13));
}

#[test]
fn why_names_the_last_node_that_changed_a_value_and_leads_to_the_moment_before() {
    let mut debugger = started(
        &sketch(&format!("{JUMPER} on_tick(|| {{ height = height; if time().ticks == 7 {{ game.score += 1; }} }});")),
        &[],
    );
    play(&mut debugger, 20);
    debugger.play(&tap("a"));
    play(&mut debugger, 400);
    assert_eq!(blamed(&why_named(&mut debugger, "game.score")), "7 y set_variable-3");
    assert_eq!(why_named(&mut debugger, "x.position").cause, Cause::Nothing);
    let answer = why_named(&mut debugger, "y.g.height");
    assert_eq!(
        (blamed(&answer), &answer.values),
        ("21 y set_variable-1".into(), &[Some("0".into()), Some("3".into())])
    );
    assert_eq!(debugger.timeline().tick(), 421);

    let Cause::Node { spot, .. } = answer.cause else { unreachable!() };
    debugger.go_to(answer.tick, Some(spot));
    while debugger.work() {}
    assert_eq!(debugger.halt().unwrap().stack[0].0, node("set_variable-1"));
    assert_eq!([value(&debugger, "x.g.height"), value(&debugger, "y.g.height")], ["3", "0"]);
}

#[test]
fn why_knows_who_destroyed_an_object_and_when_it_was_the_engine_or_the_designer() {
    let mut sketch = sketch(r#"let victim: object; on_tick(|| if time().ticks == 5 { log(0); destroy(victim); });"#);
    sketch.scene("a", &["x: behaviors.g.with.victim = 'coin'", "coin", "ball: body = {}"]);
    let mut debugger = started(&sketch, &[]);
    let coin = debugger.run().find("coin").unwrap();
    play(&mut debugger, 8);
    debugger.change(Change::Shared { id: "game.score".into(), value: Constant::Int(9) });
    play(&mut debugger, 4);
    assert_eq!(blamed(&why(&mut debugger, Subject::Presence(coin))), "5 x destroy-1");
    let answers =
        ["ball.position", "game.score"].map(|name| why_named(&mut debugger, name)).map(|it| (it.tick, it.cause));
    assert_eq!(answers, [(12, Cause::System(System::Physics)), (8, Cause::Designer)]);
}
