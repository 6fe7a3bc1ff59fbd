//! Lists, maps and records that scenes give their objects, and that the run keeps.

use spindle_formats::Constant;
use spindle_formats::pack::Behavior;
use spindle_test_kit::Sketch;

use super::{mistake, project};

fn squad(script: &str) -> Sketch {
    let variables = "let team: list<object>; let ranks: map<object, int>; let post: post; let bag: bag;";
    let mut sketch = project(&format!("{variables} {script}"));
    sketch.record("post", r#"let title: text = "guard"; let who: object; let kind: element; let near: list<object>;"#);
    sketch
}

#[test]
fn an_override_replaces_the_whole_value_and_may_name_objects_anywhere_in_it() {
    let mut sketch = squad(r#"on_start(|| log("{team} {ranks} {post}"));"#);
    sketch.asset("unit", "behaviors.g.with = { post = { title = 'chief', kind = 'water' }, team = [''] }");
    let values = "team = ['b', 'a'], ranks = { b = 2, a = 1 }, post = { who = 'b', near = ['a'] }";
    sketch.scene("a", &[format!("a: asset = 'unit'; behaviors.g.with = {{ {values} }}"), "b: asset = 'unit'".into()]);
    let expected = [
        "[b, a] {b: 2, a: 1} {title: guard, who: b, kind: fire, near: [a]}",
        "[none] {} {title: chief, who: none, kind: water, near: []}",
    ];
    assert_eq!(sketch.play().ticks(0), expected);
}

#[test]
fn each_instance_of_a_container_names_its_own_objects() {
    let mut sketch = squad(r#"on_start(|| { team[1].name = "{team[0].position.x}"; log(team); });"#);
    sketch
        .file("car.container.toml", "id = 'car'\nbehaviors.g.with.team = ['.', 'wheel']\nobjects = [{ id = 'wheel' }]");
    sketch.graph("maker", r#"on_tick(|| spawn("car", [3, 0]));"#);
    sketch.scene(
        "a",
        &["c: asset = 'car'; position = [1, 0]", "d: asset = 'car'; position = [2, 0]", "m: behaviors.maker = {}"],
    );
    assert_eq!(sketch.play().ticks(1), ["[c, 1]", "[d, 2]", "[car, 3]"]);
}

#[test]
fn a_traveller_stands_in_inside_lists_and_takes_its_own_along() {
    let mut sketch = squad(r#"on_start(|| log("{team} {ranks} {map_get(ranks, team[0])}"));"#);
    sketch.graph(
        "hero",
        r#"let seen: list<text>; on_start(|| { me.name = "old"; list_add(seen, "a"); load_scene("b"); });
           on_scene_loaded(|| { list_add(seen, "b"); log(seen); });"#,
    );
    sketch.asset("hero", "keep_on_scene_load = true; behaviors.hero = {}").scene("a", &["h: asset = 'hero'"]);
    let watcher = "w: behaviors.g.with = { team = ['x', 'w'], ranks = { x = 1, w = 2, y = 3 } }";
    sketch.scene("b", &[watcher, "x: asset = 'hero'", "y: asset = 'hero'"]);
    assert_eq!(sketch.play().ticks(2), ["[old, w] {old: 1, w: 2} 1", "[a, b]"]);
}

#[test]
fn an_id_that_names_no_object_is_a_warning_and_reads_as_none() {
    let mut sketch = squad("on_start(|| log(team));");
    sketch.scene("a", &["box: behaviors.g.with.team = ['bxo', 'box']"]);
    assert_eq!(mistake(&sketch), "warning in a.scene.toml: this scene has no object `bxo` (did you mean `box`?)");
    assert_eq!(sketch.play().ticks(0), ["[none, box]"]);
}

#[test]
fn a_restart_gives_shared_collections_their_declared_values_but_spares_settings() {
    let mut sketch = project(
        r#"on_tick(|| {
            list_add(game.run, 2); list_add(game.best, 2); set_fields(game.thing, record = "item", count = 5, tags = ["x"]);
            restart_game();
        });
        on_start(|| log("{game.run} {game.best} {game.thing == item_default}")); let item_default: item;"#,
    );
    sketch.shared("let run: list<int> = [1]; #[setting] let best: list<int> = [1]; let thing: item;");
    assert_eq!(sketch.play().ticks(2), ["[1] [1] true", "[1] [1, 2] true", "[1] [1, 2, 2] true"]);
}

#[test]
fn the_editor_is_shown_a_variable_as_log_has_it() {
    let mut sketch = squad("on_start(|| { log(ranks); log(post); log(bag); });");
    let bag = "{ items = [{ at = [0.5, 2], tags = ['a', 'b'] }], prices = { egg = 2 } }";
    sketch.scene(
        "a",
        &[format!("box: behaviors.g.with = {{ ranks = {{ box = 1 }}, post.kind = 'earth', bag = {bag} }}")],
    );
    let mut play = sketch.play();
    let shown = |id, ty| play.object("box").variable_text("g", id, &sketch.documents.type_named(ty).unwrap());
    assert_eq!(shown("ranks", "list<int>"), None);
    let shown =
        [("ranks", "map<object, int>"), ("post", "post"), ("bag", "bag")].map(|(id, ty)| shown(id, ty).unwrap());
    assert_eq!(play.ticks(0), shown);
}

#[test]
fn a_pack_whose_values_do_not_fit_their_variables_is_refused() {
    let pack = squad("").scene("a", &["box: behaviors.g.with = { team = ['box'], post = {} }"]).build().pack;
    assert_eq!(pack.validate(), Ok(()));
    let objects = |items: &[Constant]| Constant::List(items.to_vec());
    for (column, value) in [
        (0, objects(&[Constant::Object(Some(1))])),
        (0, objects(&[Constant::Int(1)])),
        (0, objects(&[Constant::Record(vec![])])),
        (0, objects(&[Constant::Record(vec![Constant::Object(None); 2])])),
        (0, Constant::Int(0)),
        (1, objects(&[Constant::Object(None)])),
        (2, objects(&[])),
        (2, Constant::Record(vec![Constant::Text("a".into()), Constant::Float(1.0)])),
        (u16::MAX, objects(&[])),
    ] {
        let mut pack = pack.clone();
        let object = &mut std::sync::Arc::make_mut(&mut pack.scenes[0].objects)[0];
        object.behaviors = vec![Behavior { values: vec![(column, value.clone())], ..object.behaviors[0] }].into();
        assert!(pack.validate().is_err(), "{value:?}");
    }
}
