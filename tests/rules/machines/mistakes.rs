//! What the compiler says about wrong definitions and wrong nodes.

use spindle_formats::Place;
use spindle_runtime::{Game, Registry};
use spindle_test_kit::Sketch;

use super::{BOX, sketch, witness};

#[test]
fn a_wrong_definition_is_one_error_at_its_key() {
    let with = |transition: &str| format!("start = 'a'; states = ['a', 'b', 'c']; transitions.x = {{ {transition} }}");
    let seconds = "expected a finite number of seconds, 0 or more";
    let cases = [
        ("start = 'a'".into(), "states", "this machine has no states"),
        ("states = ['a']".into(), "start", "`start` is missing"),
        ("start = 'z'; states = ['a']".into(), "start", "this machine has no state `z`"),
        ("start = 'a'; states = ['a', 'a']".into(), "states.1", "the state `a` is listed twice"),
        ("start = 'a'; states = ['a', '']".into(), "states.1", "`` cannot name a state"),
        (with("from = 'z', to = 'a'"), "transitions.x.from", "this machine has no state `z`"),
        (with("to = 'z'"), "transitions.x.to", "this machine has no state `z`"),
        (with("from = 'a'"), "transitions.x.to", "`to` is missing"),
        (with("to = 'a', on = 'a b'"), "transitions.x.on", "`a b` cannot name a trigger"),
        (with("to = 'a', after = nan"), "transitions.x.after", seconds),
        (with("to = 'a', after = -1"), "transitions.x.after", seconds),
        (with("to = 'a', after = 'soon'"), "transitions.x.after", seconds),
    ];
    let local = Place::file("g.graph.toml").key("machines").key("m");
    for (machine, table) in [("g.m", local), ("m", Place::file("m.machine.toml"))] {
        for (definition, keys, message) in &cases {
            let mut sketch = Sketch::new();
            sketch.graph("g", &witness());
            let build = sketch.machine(machine, definition).scene("one", &[BOX]).build();
            let step = |place: Place, key: &str| key.parse().map_or(place.key(key), |index| place.index(index));
            let found: Vec<_> = build.problems.iter().map(|it| (it.is_error(), &it.place, &*it.message)).collect();
            assert_eq!(found, [(true, &keys.split('.').fold(table.clone(), step), *message)]);
            assert!(Game::load(build.pack, &Registry::default()).is_ok(), "the editor can still show the scene");
        }
    }
}

#[test]
fn a_node_that_names_nothing_says_what_there_is() {
    let problems = |statement: &str| {
        let mut sketch = sketch("g.mood", "wake = { to = 'b', on = 'noise' }", statement);
        sketch.graph("other", "");
        sketch.machine("other.brain", "start = 'a'; states = ['a']");
        sketch.problems().iter().map(|it| it.split_once(": ").unwrap().1.to_owned()).collect::<Vec<_>>()
    };
    for (node, expected) in [
        (r#"set_state()"#, "no machine is chosen"),
        (r#"set_state(machine = "mod")"#, "there is no machine `mod`, local or global (did you mean `mood`?)"),
        (
            r#"set_state(machine = "brain")"#,
            "there is no machine `brain`, local or global (did you mean `other.brain`?)",
        ),
        (r#"set_state(machine = "othr.brain", object = me)"#, "there is no graph `othr` (did you mean `other`?)"),
        (r#"set_state(machine = "other.brian")"#, "`other` has no machine `brian` (did you mean `brain`?)"),
        (r#"set_state(machine = "mood")"#, "no state is chosen (it has `a`, `b`, `c`)"),
        (r#"trigger(machine = "mood", name = "noize")"#, "`mood` has no trigger `noize` (did you mean `noise`?)"),
        (
            r#"trigger(machine = "other.brain", name = "go")"#,
            "`brain` has no trigger `go` (it has none: a transition names its trigger with `on`)",
        ),
        (r#"guard(machine = "mood", transition = "wak")"#, "`mood` has no transition `wak` (did you mean `wake`?)"),
        (
            r#"guard(machine = "other.brain")"#,
            "`guard` takes a machine of this graph, or a global one \
             (`in_state` and `get_state` read the machines of other behaviors)",
        ),
    ] {
        assert_eq!(problems(&format!("on_start(|| {node});")), [expected]);
    }
}

#[test]
fn a_transition_that_waits_for_nothing_is_a_warning() {
    for machine in ["g.m", "m"] {
        let problems = |script| sketch(machine, "x = { to = 'b' }", script).problems();
        assert!(
            matches!(&problems("")[..], [only] if only.starts_with("warning") && only.contains("`x` waits for nothing"))
        );
        assert_eq!(problems(r#"guard(false, machine = "m", transition = "x");"#), [""; 0]);
    }
}

#[test]
fn two_global_machines_cannot_have_one_id() {
    let mut sketch = sketch("m", "", "");
    let problems = sketch.file("copy.machine.toml", "id = 'm'\nstart = 'a'\nstates = ['a']").problems();
    assert!(matches!(&problems[..], [only] if only.contains("the id `m` is taken by copy.machine.toml")));
}
