//! The trace, breakpoints, hot swaps, the timeline, Why, the profiler and tests.

use glam::Vec2;
use sdl2::event::Event;
use sdl2::mouse::MouseButton;
use spindle_formats::recording::{Beginning, Recorder};
use spindle_runtime::{InputEvent, Key};

use crate::driver::{Driver, ENTER, ESCAPE, SPACE};

const GRAPH: &str = r#"id = "game"
variables = { count.type = "int", jumps.type = "int" }
machines.mood = { start = "calm", states = ["calm", "wild"], transitions.go = { from = "calm", to = "wild", after = 0.5 } }
[nodes]
tick = { type = "on_tick", then.out = "store" }
old = { type = "get_variable", variable = "count" }
sum = { type = "add", from.a = "old.value", with.b = 1 }
store = { type = "set_variable", variable = "count", from.value = "sum.result" }
key = { type = "on_key", key = "space", then.pressed = "jump" }
jump = { type = "set_variable", variable = "jumps", with.value = 7, then.out = "say" }
say = { type = "log", with.value = "jump", then.out = "rest" }
rest = { type = "wait", with.seconds = 2, then.out = "end" }
end = { type = "destroy" }
"#;

/// `hero` and `twin` count ticks. Space makes them jump, and two seconds later they are gone.
fn playing() -> Driver {
    let object = |id| format!("[[objects]]\nid = '{id}'\nbox = {{}}\nbehaviors.game = {{}}\n");
    let shared = "id = 'world'\nvariables.gravity = { type = 'int', value = 9 }";
    let mut driver = Driver::with_scene(
        &(object("hero") + &object("twin")),
        &[("game.graph.toml", GRAPH), ("world.variables.toml", shared)],
    );
    driver.click("Hierarchy/hero");
    driver.click("Menu/Play");
    driver
}

fn tick(driver: &Driver) -> u64 {
    driver.text("Timeline/Clock").rsplit(' ').next().unwrap().parse().unwrap()
}

fn value(driver: &Driver, name: &str) -> String {
    driver.editor.run().unwrap().look_up(None, name).unwrap().text
}

/// Plays a while, jumps, plays on, pauses, and gives the tick of the jump.
fn jump(driver: &mut Driver) -> u64 {
    driver.frames(40);
    driver.press(SPACE);
    driver.frames(20);
    driver.click("Menu/Pause");
    driver.text("Timeline/Log").parse().unwrap()
}

fn set_step(driver: &mut Driver, step: &str) {
    driver.click("Assets/Graph/game");
    driver.click("Graph/sum");
    driver.fill("Inspector/Node/B", step);
}

#[test]
fn the_graph_shows_the_chosen_object_at_work() {
    let mut driver = playing();
    driver.click("Assets/Graph/game");
    assert_eq!([driver.text("Graph/tick/then.out/wire"), driver.text("Graph/key/then.pressed/wire")], ["lit", ""]);
    jump(&mut driver);
    driver.click("Tabs/Debugger");
    driver.screenshot("trace");
    assert_eq!(driver.text("Graph/key/then.pressed/wire"), "lit");
    assert_eq!(driver.text("Graph/sum/last.result"), tick(&driver).to_string());
    assert_eq!(driver.text("Graph/tick/last.delta"), "0.016");
    assert!(driver.text("Graph/rest/Waiting").starts_with("waiting, 1."));
    assert_eq!(driver.text("Graph/Caption"), "Running on “hero”.  mood: wild.");
    assert_eq!(driver.texts("Debugger/Trace/Event"), ["On key", "On tick"]);
    driver.choose("Debugger/Trace/Object", "twin");
    assert!(driver.text("Graph/Caption").contains("twin") && driver.shows("Graph/sum/last.result"));
}

#[test]
fn a_breakpoint_halts_and_the_editor_steps_watches_and_goes_on() {
    let mut driver = playing();
    driver.click("Assets/Graph/game");
    driver.right_click("Graph/jump");
    driver.click("Graph/Menu/Toggle breakpoint");
    driver.click("Tabs/Debugger");
    driver.fill("Debugger/Watches/Add", "jumps");
    driver.choose("Debugger/Breakpoints/jump/For", "hero");
    driver.fill("Debugger/Breakpoints/jump/Condition", "count > 5");
    driver.click("Tabs/Game");
    driver.press(SPACE);
    let halted_in = tick(&driver);
    driver.frames(20);
    driver.screenshot("halt");
    assert!(driver.shows("Graph/jump/Halted") && driver.text("Menu/State").starts_with("Halted"));
    assert_eq!(driver.texts("Debugger/Halt/Call"), ["Set variable", "On key"]);
    for (step, node, jumps) in
        [("Step over", "say", "7"), ("Step back", "jump", "0"), ("Step into", "say", "7"), ("Step over", "rest", "7")]
    {
        assert_eq!(driver.log(), [""; 0]);
        driver.click(&format!("Debugger/Halt/{step}"));
        assert!(driver.shows(&format!("Graph/{node}/Halted")), "{step}");
        assert_eq!(driver.text("Debugger/Watches/jumps/Value"), jumps);
    }
    assert_eq!((driver.log(), tick(&driver)), (vec!["jump".into()], halted_in));
    driver.click("Debugger/Halt/Step over");
    driver.frames(130);
    assert!(driver.shows("Graph/end/Halted") && tick(&driver) == halted_in + 120);
    driver.click("Debugger/Halt/Continue");
    driver.frames(3);
    assert!(driver.text("Menu/State").starts_with("Playing") && driver.editor.run().unwrap().object_count() == 0);
}

#[test]
fn an_edited_graph_runs_from_the_next_tick_and_one_with_errors_does_not() {
    let mut driver = playing();
    driver.click("Menu/Pause");
    let count: u64 = value(&driver, "hero.game.count").parse().unwrap();
    set_step(&mut driver, "100");
    driver.click("Menu/Step one tick");
    assert_eq!(value(&driver, "hero.game.count"), (count + 100).to_string());
    driver.click("Inspector/Variables/jumps/Remove");
    assert!(driver.text("Status/Notice").contains("last graphs that had no errors"));
    driver.click("Menu/Step one tick");
    assert_eq!(value(&driver, "hero.game.count"), (count + 200).to_string());
}

#[test]
fn stop_offers_the_edits_to_graphs_and_values() {
    for (choice, unticked, [has_graph, has_count, has_gravity]) in [
        ("Keep these", None, [true; 3]),
        ("Keep these", Some("Graphs"), [false, true, true]),
        ("Keep these", Some("hero: count"), [true, false, true]),
        ("Discard all", None, [false; 3]),
    ] {
        let mut driver = playing();
        driver.click("Menu/Pause");
        driver.fill("Inspector/game/count", "5000");
        driver.click("Assets/Shared variables/world");
        driver.fill("Inspector/Running/gravity", "20");
        assert_eq!(value(&driver, "world.gravity"), "20");
        set_step(&mut driver, "100");
        driver.press(ESCAPE);
        driver.screenshot("keep");
        driver.press(ESCAPE);
        assert!(driver.editor.run().is_some() && !driver.shows("Dialog/Keep these"));
        driver.click("Menu/Stop");
        unticked.inspect(|name| driver.click(&format!("Dialog/{name}")));
        driver.click(&format!("Dialog/{choice}"));
        assert!(driver.editor.run().is_none());
        assert_eq!(driver.project().is_modified(), choice == "Keep these");
        assert_eq!(driver.saved("game.graph.toml").contains("100"), has_graph);
        assert_eq!(driver.saved("scenes/main.scene.toml").contains("5000"), has_count);
        assert_eq!(driver.saved("world.variables.toml").contains("20"), has_gravity);
    }
}

#[test]
fn every_panel_follows_the_timeline_and_the_input_is_replayed_against_an_edit() {
    let mut driver = playing();
    let (jumped, end) = (jump(&mut driver), tick(&driver));
    driver.click("Timeline/Log");
    assert_eq!(
        (tick(&driver), driver.log(), driver.text("Inspector/game/jumps")),
        (jumped, vec!["jump".into()], "7".into())
    );
    driver.click("Timeline/One tick back");
    assert_eq!((driver.log(), driver.text("Inspector/game/jumps")), (vec![], "0".into()));
    driver.hover("Timeline/Track");
    driver.drag_by(MouseButton::Left, Vec2::X * -150.0);
    let from = tick(&driver);
    assert!(from < jumped - 5 && driver.text("Inspector/game/count") == from.to_string());
    driver.screenshot("timeline");

    set_step(&mut driver, "1000");
    driver.click("Timeline/Replay");
    driver.frames(100);
    assert_eq!((tick(&driver), driver.log()), (end, vec!["jump".into()]));
    assert_eq!(value(&driver, "hero.game.count"), (from + 1000 * (end - from)).to_string());

    driver.click("Timeline/To the beginning");
    driver.click("Timeline/Play from here");
    driver.frames(100);
    assert!(tick(&driver) > end && driver.log().is_empty() && !driver.shows("Timeline/Log"));
}

#[test]
fn why_leads_to_the_node_that_changed_a_variable_or_destroyed_an_object() {
    let mut driver = playing();
    let jumped = jump(&mut driver);
    driver.right_click("Inspector/game/jumps label");
    driver.click("Inspector/game/jumps menu/Why is it so?");
    driver.screenshot("why");
    assert_eq!(
        driver.text("Debugger/Why/Answer"),
        format!("In tick {jumped} (0:00), Set variable (game: jump) on “hero” changed it from 0 to 7.")
    );
    driver.click("Menu/Resume");
    driver.frames(130);
    driver.click("Tabs/Inspector");
    driver.click("Inspector/Why is it gone?");
    assert!(driver.text("Debugger/Why/Answer").ends_with("Destroy (game: end) on “hero” removed it."));
    driver.click("Debugger/Why/Go there");
    driver.frames(3);
    assert!(driver.shows("Graph/end/Halted") && driver.shows("Hierarchy/hero") && tick(&driver) == jumped + 120);
}

#[test]
fn the_profiler_names_the_node_that_keeps_a_graph_from_being_batched() {
    let graph = r#"id = "chatter"
        nodes.tick = { type = "on_tick", then.out = "say" }
        nodes.say = { type = "log", with.value = "hello" }"#;
    let crowd = String::from_iter(
        (0..40).map(|id| format!("[[objects]]\nid = 'o{id}'\nbehaviors = {{ game = {{}}, chatter = {{}} }}\n")),
    );
    let mut driver = Driver::with_scene(&crowd, &[("game.graph.toml", GRAPH), ("chatter.graph.toml", graph)]);
    driver.click("Menu/Play");
    driver.click("Tabs/Profiler");
    driver.frames(30);
    driver.click("Menu/Pause");
    assert!(driver.shows("Profiler/Graphs/game/Batched") && driver.shows("Profiler/Systems/Graphs"));
    driver.click("Profiler/Graphs/chatter");
    driver.screenshot("profiler");
    assert_eq!(
        driver.text("Profiler/Graphs/chatter/Batching"),
        "Its objects run one by one from Log (say) on, which has an effect outside its own object."
    );
    driver.click("Profiler/Graphs/chatter/Show that node");
    assert_eq!(driver.text("Inspector/Node/Title"), "Log");
}

#[test]
fn a_run_is_saved_as_a_test_that_passes_until_the_graph_changes() {
    let mut driver = playing();
    let jumped = jump(&mut driver);
    driver.click("Timeline/Save as test");
    driver.type_text("One jump");
    driver.press(ENTER);
    let file = driver.documents().tests.keys().next().unwrap().clone();
    assert_eq!(driver.text("Status/Notice"), format!("Added {file}."));
    driver.click("Menu/Stop");
    let text = driver.saved(&file);
    let said =
        [&format!("{{ tick = {jumped}, press = \"space\", for = "), "\"hero.game.jumps\" = 7", "\"world.gravity\" = 9"];
    assert!(said.iter().all(|it| text.contains(it)), "{text}");
    driver.click("Tests/Run all");
    assert!(driver.shows("Tests/One jump/Passed"));
    set_step(&mut driver, "2");
    driver.click("Tests/Run all");
    driver.screenshot("tests");
    assert!(driver.text("Tests/Difference").contains("`hero.game.count` is"));

    for opener in ["Tests/One jump", "Tests/Open the last run"] {
        driver.click(opener);
        driver.click("Timeline/Replay");
        driver.frames(100);
        assert_eq!(value(&driver, "hero.game.jumps"), "7", "{opener}");
        driver.click("Menu/Stop");
    }
}

#[test]
fn a_players_recording_opens_on_the_timeline_and_says_where_it_diverges() {
    let mut driver = playing();
    let beginning = Beginning::new(driver.editor.run().unwrap().game().pack(), "", 0, &<_>::default());
    driver.click("Menu/Stop");
    let (mut recorder, press) =
        (Recorder::new(&beginning, 60, 1), [InputEvent::Key { key: Key::named("space").unwrap(), down: true }]);
    (1..=90).for_each(|tick| recorder.record(if tick == 30 { &press } else { &[] }, || 0));
    let file = driver.folder().join("bug.recording");
    for (bytes, opens) in [(b"nonsense".to_vec(), false), (recorder.finish(0), true)] {
        std::fs::write(&file, bytes).unwrap();
        driver.send(Event::DropFile { timestamp: 0, window_id: 0, filename: file.to_str().unwrap().into() });
        assert_eq!(driver.editor.run().is_some(), opens);
        assert!(driver.text("Status/Notice").contains(if opens { "another version" } else { "no recording" }));
    }
    driver.click("Timeline/Track");
    assert_eq!((tick(&driver), value(&driver, "twin.game.jumps")), (45, "7".into()));
    assert!(driver.texts("Console/Line").iter().any(|it| it.contains("diverges")));
}
