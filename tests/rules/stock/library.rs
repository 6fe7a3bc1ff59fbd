//! How a project comes by stock documents, and the nodes that were made for them.

use spindle_formats::stock::{self, FILES};
use spindle_formats::text::Kind;
use spindle_test_kit::Sketch;

use super::with;

fn graphs(sketch: &Sketch) -> Vec<String> {
    sketch.game().pack().program.graphs.iter().map(|graph| graph.id.clone()).collect()
}

#[test]
fn a_game_holds_only_the_stock_graphs_that_it_uses_and_those_that_these_use() {
    assert_eq!(graphs(Sketch::new().scene("a", &["stock-market"])), [""; 0]);
    assert_eq!(graphs(Sketch::new().asset("foe", "behaviors.stock-chase = {}")), ["stock-chase", "stock-motion"]);
    let mut sketch = Sketch::new();
    sketch.graph("g", r#"on_start(|| log(me["stock-health.points"]));"#);
    assert_eq!(graphs(&sketch), ["g", "stock-health"]);
}

#[test]
fn a_graph_of_the_project_takes_the_place_of_the_stock_one_with_its_id() {
    let mut sketch = Sketch::new();
    sketch.graph("stock-lifetime", r#"on_start(|| log("mine"));"#);
    assert_eq!(sketch.scene("a", &["x: behaviors.stock-lifetime = {}"]).play().ticks(200), ["mine"]);
}

#[test]
fn each_stock_file_is_canonical_laid_out_commented_and_free_of_warnings_also_as_a_copy() {
    let mut copies = Sketch::new();
    for &(name, text) in FILES {
        assert_eq!(Kind::of(name).unwrap().format(name, text).ok().as_deref(), Some(text), "{name}");
        copies.file(name, text);
    }
    assert_eq!((copies.problems(), copies.lints()), (vec![], vec![]));
    for graph in stock::all().graphs.values() {
        assert!(graph.nodes.keys().all(|node| graph.layout.contains_key(node)) && !graph.comments.written.is_empty());
        let mut tunable = graph.variables.values().filter(|variable| !variable.local && !variable.hidden);
        assert!(graph.tooltip.is_some() && tunable.all(|variable| variable.tooltip.is_some()), "{}", graph.id);
    }
}

#[test]
fn crowds_of_chasers_path_followers_and_bullets_that_ignore_colliders_are_batched() {
    for (behavior, values) in [("chase", ""), ("follow-path", ""), ("bullet", "solid = false")] {
        let crowd = (0..100).map(|index| with(&format!("o{index}"), behavior, values, ""));
        let objects: Vec<_> =
            crowd.chain(["hero: tags = ['player']; position = [0, 200]; hitbox = {}".into()]).collect();
        let mut play = super::play(&objects);
        play.ticks(3);
        assert_eq!((play.run.counters().batched, play.run.counters().tails), (300, 0), "{behavior}");
    }
}

#[test]
fn a_path_has_a_length_and_points_along_it_and_a_body_says_what_it_is() {
    let mut sketch = Sketch::new();
    let script = r#"let way: list<vec2> = [[0, 0], [3, 0], [3, 0], [3, 4]]; let none: list<vec2>; on_start(|| {
        log(path_length(way)); log(path_length(way, true)); log(path_length(none, true)); log(point_on_path(none, 1));
        for i in -1..3 { let at = point_on_path(way, i * 5); log("{at} {at.direction}"); }
        log(point_on_path(way, 12, true));
    });"#;
    sketch.graph("g", script);
    let lines = sketch.scene("a", &["x: behaviors.g = {}"]).play().ticks(0);
    assert_eq!(
        lines,
        ["7", "12", "0", "(0, 0)", "(0, 0) (1, 0)", "(0, 0) (1, 0)", "(3, 2) (0, 1)", "(3, 4) (0, 1)", "(0, 0)"]
    );

    sketch.graph("g", r#"on_start(|| { let it = body_info(); log("{it} {it.is_character} {it.gravity}"); });"#);
    let bodies = ["", "body.kind = 'kinematic'", "body = { kind = 'character', gravity_scale = 0.5 }"];
    let objects: Vec<_> =
        bodies.iter().enumerate().map(|(id, body)| format!("{id}: behaviors.g = {{}}; {body}")).collect();
    assert_eq!(
        sketch.scene("a", &objects).play().ticks(0),
        ["false false (0, 0)", "true false (0, 0)", "true true (0, 490)"]
    );
}

#[test]
fn a_map_of_records_can_be_given_a_table_of_them() {
    let game = |table: &str| {
        let mut sketch = Sketch::new();
        sketch.record("card", "let cost: int;").record("other", "let cost: int;");
        sketch.table("cards", "card", &["b: cost = 2", "a: cost = 1"]).table("others", "other", &["c"]);
        sketch.graph("g", "let deck: map<text, card>; on_start(|| log(deck));");
        sketch.scene("a", &[format!("x: behaviors.g.with.deck = '{table}'")]);
        sketch
    };
    assert_eq!(game("cards").play().ticks(0), ["{b: {cost: 2}, a: {cost: 1}}"]);
    assert_eq!(game("crds").problems(), ["warning in a.scene.toml: there is no table `crds` (did you mean `cards`?)"]);
    assert_eq!(game("others").problems(), ["error in a.scene.toml: the table `others` holds `other`, not `card`"]);
}
