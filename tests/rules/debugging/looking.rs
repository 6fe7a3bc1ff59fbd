use std::cell::Cell;
use std::time::Duration;

use spindle_runtime::debug::Batching;

use super::*;

#[test]
fn a_trace_has_the_wires_values_waits_and_events_of_one_object() {
    let mut sketch = sketch(
        r#"let n: int = 1; on_tick(|| if n * 2 > 5 { log("big"); } else { log("small"); });
        on_key.pressed(key = "a", || { n += 1; wait(1); });"#,
    );
    sketch.scene("a", &["x: behaviors.g = {}", "y: behaviors.g.with.n = 50"]);
    let mut debugger = started(&sketch, &[]);
    play(&mut debugger, 2);
    debugger.play(&tap("a"));
    play(&mut debugger, 30);
    let (trace, x) = (debugger.trace(), debugger.trace().object());
    assert_eq!(trace.nodes[&node("branch-1")].wires, [("log-2".into(), 33)].into());
    assert_eq!(trace.nodes[&node("multiply-1")].outputs["result"], "4");
    assert_eq!(
        Vec::from_iter(trace.events.iter().map(|it| (&*it.node.node, it.ticks))),
        [("on_key-1", [3, 3]), ("on_tick-1", [1, 33])]
    );
    let [(at, Some(left))] = &debugger.run().waiting_flows(x)[..] else { panic!("one flow waits for a time") };
    assert!(*at == node("wait-1") && (left - 0.5).abs() < 0.02, "{left}");

    seek(&mut debugger, 2);
    assert_eq!(debugger.trace().nodes[&node("multiply-1")].outputs["result"], "2");
    assert_eq!(debugger.trace().events.len(), 1);
}

#[test]
fn a_profile_says_which_graphs_are_batched_and_which_node_keeps_one_from_it() {
    let mut sketch = sketch("on_tick(|| { game.score += 1; me.position += [game.score, 0]; });");
    sketch.graph("smooth", "on_tick(|| me.rotation += 1);");
    sketch.graph("lonely", "on_tick(|| me.rotation += 1);");
    let crowd = (0..100).map(|index| format!("o{index}: behaviors.g = {{}}; behaviors.smooth = {{}}"));
    sketch.scene("a", &Vec::from_iter(crowd.chain(["x: behaviors.lonely = {}".into()])));
    let (mut debugger, clock) = (started(&sketch, &[]), Cell::new(Duration::ZERO));
    debugger.set_stopwatch(Some(Box::new(move || clock.replace(clock.get() + Duration::from_micros(1)))));
    play(&mut debugger, 30);
    let profile = debugger.profile().unwrap();
    let of = |id: &str| profile.graphs.iter().find(|it| it.file == format!("{id}.graph.toml")).unwrap();
    assert_eq!([&of("smooth").batching, &of("lonely").batching], [&Batching::Batched, &Batching::TooFew]);
    assert_eq!(
        of("g").batching,
        Batching::Hindered {
            node: node("set_variable-1"),
            because: "sets a shared variable that it also reads".into()
        }
    );
    assert_eq!(of("g").instances, 100);
    assert!(of("g").nodes.iter().any(|it| it.0 == node("set_variable-1") && !it.1.is_zero()));
    assert!(of("g").nodes.iter().map(|it| it.1).sum::<Duration>().abs_diff(of("g").time) < Duration::from_nanos(20));
}

#[test]
fn where_most_of_a_crowd_leave_their_block_a_profile_names_the_node_that_they_leave_for() {
    let mut sketch = sketch(r#"on_tick(|| { game.score += 1; if me.position.x > 0 { log("away"); } });"#);
    let crowd = (0..100).map(|index| format!("o{index}: position = [{index}, 0]; behaviors.g = {{}}"));
    sketch.scene("a", &Vec::from_iter(crowd.chain(["x".into()])));
    let (mut debugger, clock) = (started(&sketch, &[]), Cell::new(Duration::ZERO));
    debugger.set_stopwatch(Some(Box::new(move || clock.replace(clock.get() + Duration::from_micros(1)))));
    play(&mut debugger, 30);
    assert_eq!(
        debugger.profile().unwrap().graphs[0].batching,
        Batching::Hindered { node: node("log-1"), because: "has an effect outside its own object".into() }
    );
}
