//! `spindle test`.

use spindle_test_kit::Sketch;

use crate::folder::Folder;

fn game(script: &str, test: &str) -> Folder {
    let mut sketch = Sketch::new();
    sketch.settings("[input.actions.jump]; bindings = ['space']").shared("let score: int;").graph("g", script);
    let folder =
        Folder::of(sketch.scene("a", &["hero: behaviors.g = {}", "coin"]).scene("b", &["z"]).scene("secret", &["z"]));
    folder.write("tests/t.test.toml", format!("id = 't'\n{test}"));
    folder
}

const WALKER: &str = r#"let steps: int;
    on_tick(|| if key_held("d") { steps += 1; me.position += [0.1, 0]; });
    on_action.pressed(action = "jump", || { game.score += 10; assert(game.score < 30, "too many"); });
    on_key.pressed(key = "l", || load_scene("b"));
    on_key.pressed(key = "q", || quit_game());"#;

#[test]
fn typed_input_is_played_and_expectations_hold_in_their_ticks() {
    let game = game(
        WALKER,
        r#"asserts = ["g.assert-1"]
        input = [{ tick = 9, tap = "jump" }, { tick = 2, press = "d", for = 3 }, { tick = 20, tap = "l" }]
        [[expect]]
        tick = 9
        within = 0.001
        values = { game.score = 10, "hero.g.steps" = 3, "hero.position" = [0.3, 0], "hero.position.y" = 0 }
        [[expect]]
        scene = "b"
        gone = ["coin"]"#,
    );
    assert_eq!(
        game.spindle("test", &[]).ends(0, &[]).lines(),
        ["passed  tests/t.test.toml (20 ticks)", "1 test passed."]
    );
    game.spindle("test", &["tt"]).ends(2, &["there is no test `tt`"]);
    game.spindle("fmt", &[]).ends(0, &[]);
    game.spindle("test", &["t"]).ends(0, &[]);
}

#[test]
fn each_difference_is_shown_at_its_line() {
    for (test, said) in [
        ("[[expect]]\nvalues.game.score = 5", "after tick 0, `game.score` is 0, not 5"),
        ("[[expect]]\ntick = 3\nscene = 'b'", "after tick 3, the scene is `a`, not `b`"),
        ("[[expect]]\nvalues.'hero.g.stpes' = 0", "there is no `hero.g.stpes`"),
        ("[[expect]]\ngone = ['coin']", "`coin` is still there"),
        ("[[expect]]\ngone = ['cion']", "the project has no such object"),
        ("asserts = ['g.assert-1']", "no flow came to the assert"),
        ("asserts = ['g.add-1']", "there is no assert"),
        ("scene = 'c'", "there is no scene `c`"),
        ("input = [{ tick = 1, press = 'jmup' }]", "`jump`"),
        ("input = [{ tick = 2, tap = 'q' }]\n[[expect]]\ntick = 9", "the game quit in tick 2"),
    ] {
        let outcome = game(WALKER, test).spindle("test", &[]).ends(1, &[said, "t.test.toml:"]);
        assert_eq!(outcome.lines()[1], "1 test failed, and 0 passed.");
    }
    let jumps = "input = [{ tick = 1, tap = 'jump' }, { tick = 2, tap = 'jump' }, { tick = 7, tap = 'jump' }]";
    game(WALKER, jumps).spindle("test", &[]).ends(1, &["in tick 7, this assert failed: too many", "g.graph.toml"]);
}

#[test]
fn the_monkey_reports_what_it_never_reached_and_keeps_a_recording_that_shows_each_fault() {
    let walker = WALKER.replace("< 30", "< 20");
    let game = game(&format!(r#"{walker} on_start(|| if game.score > 0 {{ load_scene("secret"); }});"#), "");
    let outcome = game.spindle("test", &["--monkey", "40"]).ends(1, &["too many", "kept as"]);
    assert!(outcome.lines()[0].starts_with("Played 40 runs") && outcome.lines()[0].ends_with("found 1 fault."));
    assert_eq!(
        outcome.lines()[1..],
        ["Scenes never reached: secret", "Nodes never reached:", "  g.graph.toml: load_scene-2"]
    );
    assert_eq!(game.spindle("test", &["--monkey", "40"]).stdout, outcome.stdout);

    let [kept] = &Vec::from_iter(std::fs::read_dir(game.path("faults")).unwrap())[..] else { panic!("not one file") };
    let replayed = game.spindle("run", &["--headless", "--replay", kept.as_ref().unwrap().path().to_str().unwrap()]);
    assert_eq!(replayed.ends(1, &["too many"]).stderr.matches("error").count(), 1);
}
