use spindle_runtime::debug::{Condition, Only, Reason, Step};

use super::*;

const CALLS: &str = r#"let n: int; #[local] let mine: int;
    fn inner(a: int) { n += a; log("inner"); }
    fn outer(b: int) { inner(b + 1); log("outer"); }
    on_tick(|| { mine = 40; outer(mine + 1); log("done"); });"#;

/// The object, and the nodes of the stack.
fn stack(debugger: &Debugger) -> String {
    let Some(halt) = debugger.halt() else { return "running".into() };
    let nodes = Vec::from_iter(halt.stack.iter().map(|it| it.0.node.as_str()));
    format!("{}: {}", debugger.run().object(halt.stack[0].1).unwrap().name(), nodes.join(" "))
}

fn local(debugger: &Debugger, name: &str) -> String {
    let locals = &debugger.halt().unwrap().locals;
    locals.iter().find(|it| it.0 == name).unwrap_or_else(|| panic!("{locals:?}")).1.text.clone()
}

#[test]
fn a_breakpoint_halts_before_its_node_for_each_object_and_shows_that_moment() {
    let mut debugger = started(&sketch(CALLS), &[breakpoint("set_variable-1", "")]);
    debugger.play(&[]);
    assert_eq!(stack(&debugger), "x: set_variable-1 call-1 call-2 on_tick-1");
    assert_eq!([local(&debugger, "on_call-1.a"), value(&debugger, "x.g.n")], ["42", "0"]);
    debugger.resume();
    assert_eq!([&stack(&debugger)[..2], &value(&debugger, "x.g.n"), &value(&debugger, "y.g.n")], ["y:", "42", "0"]);
    assert_eq!(debugger.halt().unwrap().said, 3);
    debugger.resume();
    assert_eq!([stack(&debugger), value(&debugger, "y.g.n")], ["running", "42"]);
}

#[test]
fn steps_go_into_over_out_of_and_back_through_calls() {
    let mut debugger =
        started(&sketch(CALLS), &[Breakpoint { only: Some(Only::Placed("y".into())), ..breakpoint("call-2", "") }]);
    debugger.play(&[]);
    assert_eq!([stack(&debugger), local(&debugger, "mine")], ["y: call-2 on_tick-1", "40"]);
    for (step, expected) in [
        (Step::Into, "y: on_call-2 call-2 on_tick-1"),
        (Step::Over, "y: call-1 call-2 on_tick-1"),
        (Step::Over, "y: log-2 call-2 on_tick-1"),
        (Step::Back, "y: log-1 call-1 call-2 on_tick-1"),
        (Step::Out, "y: log-2 call-2 on_tick-1"),
        (Step::Out, "y: log-3 on_tick-1"),
        (Step::Over, "running"),
    ] {
        debugger.step(step);
        assert_eq!(stack(&debugger), expected, "{step:?}");
    }
    assert!(!debugger.is_stepping());
}

#[test]
fn a_step_over_a_wait_halts_in_the_tick_that_the_flow_goes_on_in() {
    let mut debugger = started(&sketch("on_start(|| { wait(0.05); log(1); });"), &[breakpoint("wait-1", "")]);
    debugger.breakpoints.clear();
    debugger.step(Step::Over);
    while debugger.is_stepping() {
        debugger.play(&[]);
    }
    assert_eq!((stack(&debugger), debugger.timeline().tick()), ("x: log-1 on_start-1".into(), 3));
}

#[test]
fn a_condition_reads_variables_properties_locals_and_other_objects() {
    let script =
        "let n: int; on_tick(|| { n += 1; me.position += [2, 0]; game.score += 1; for i in 0..3 { log(i); } });";
    for (condition, tick, object) in [
        ("n == 3", 3, "x"),
        ("game.score >= 4", 2, "y"),
        ("position.x > 7 and for_range-1.index = 2", 4, "x"),
        ("n > 99 or y.g.n == 5", 5, "y"),
    ] {
        let mut debugger = started(&sketch(script), &[breakpoint("log-1", condition)]);
        while debugger.halt().is_none() && debugger.timeline().tick() < 9 {
            debugger.play(&[]);
        }
        let halt = (debugger.timeline().tick(), &stack(&debugger)[..1], &debugger.halt().unwrap().reason);
        assert_eq!(halt, (tick, object, &Reason::Breakpoint), "{condition}");
    }
    let mut debugger = started(&sketch(script), &[breakpoint("log-1", "nonsense < 1")]);
    debugger.play(&[]);
    assert!(matches!(&debugger.halt().unwrap().reason, Reason::BrokenCondition(cause) if cause.contains("nonsense")));
    assert!(["n ==", "n == 1 and", "\"", "n + 1 > 2"].iter().all(|it| it.parse::<Condition>().is_err()));
}

#[test]
fn a_breakpoint_finds_its_one_object_in_a_batched_crowd() {
    let mut sketch = sketch("let n: int; on_tick(|| n += 1);");
    let objects = (0..200).map(|index| format!("o{index}: behaviors.g.with.n = {}", index * 10));
    sketch.scene("a", &Vec::from_iter(objects.chain(["x".into()])));
    let mut debugger = started(&sketch, &[breakpoint("set_variable-1", "n == 1371")]);
    play(&mut debugger, 2);
    assert_eq!(
        [stack(&debugger), value(&debugger, "o136.g.n"), value(&debugger, "o138.g.n")],
        ["o137: set_variable-1 on_tick-1", "1362", "1381"]
    );
}

#[test]
fn a_fault_halts_at_its_node_unless_faults_are_passed() {
    let mut sketch = sketch("on_tick(|| while true {});");
    sketch.settings("limits.loop_rounds = 1000");
    for (passes_faults, expected) in [(false, "x: while-1 on_tick-1"), (true, "running")] {
        let mut debugger = started(&sketch, &[]);
        debugger.passes_faults = passes_faults;
        debugger.trace_object(<_>::default());
        debugger.play(&[]);
        assert_eq!(stack(&debugger), expected);
        assert!(
            debugger.halt().is_none_or(|it| matches!(&it.reason, Reason::Fault(cause) if cause.contains("rounds")))
        );
    }
}
