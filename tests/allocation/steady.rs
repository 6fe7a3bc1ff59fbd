//! A steady tick allocates nothing.

use allocation_counter::measure;
use spindle_runtime::{InputEvent, Key, Options, Picture, Run};
use spindle_test_kit::Sketch;

/// A game in which objects move, wait, are animated, spawned and destroyed, and texts and sounds are made, every tick.
fn busy_game() -> Sketch {
    let mut sketch = Sketch::new();
    sketch.shared("let score: int;");
    sketch.graph("unit", r#"
        let speed: vec2 = [30, 10]; let charge: int; let target: object;
        on_tick(|delta| {
            me.position += (speed + (target.position - me.position) * 0.1) * delta;
            charge += 1;
            if charge % 100 == 0 { game.score += 1; let shot = spawn("shot", me.position); shot["shot.power"] = charge; }
        });"#);
    sketch.graph(
        "shot",
        r#"
        let power: int; #[local] let a: vec2; #[local] let b: vec2; #[local] let name: text;
        on_start(|| {
            set_sound_pan(play_sound("shot.flac", range = 500), 1, 0.1);
            start_timer("blink", 0.05, true);
            a = me.position; b = me.scale; name = "shot {power % 10}";
            wait(0.2);
            me.position = a + b;
            if name != "" { destroy(me); }
        });
        on_animation_marker(name = "puff", || tween(property = "rotation", to = 9, seconds = 0.1, wait = true));
        on_timer(name = "blink", || me.z += 1);
        on_destroy(|| game.score += 1);"#,
    );
    sketch.graph(
        "hud",
        r#"
        on_tick(|| { me.name = "Score {game.score % 1000} at {key_axis()}"; me.text = "Unchanged"; log(time().ticks % 10); });
        on_key.pressed(key = "space", || game.score += 1);
        on_state.enter(machine = "day", state = "b", || game.score += 1);"#,
    );
    for name in ["unit.mood", "day"] {
        sketch.machine(name, "start = 'a'; states = ['a', 'b']; transitions = { x = { to = 'a', after = 0.1 }, y = { to = 'b', after = 0.2 } }");
    }
    let units = (0..500).map(|i| format!("u{i}: box = {{}}; behaviors.unit.with = {{ charge = {i}, target = 'hud' }}"));
    sketch.media("shot.flac", include_bytes!("../../formats/src/sound/tone.flac"));
    sketch.file(
        "fly.animation.toml",
        "id = 'fly'\nrepeat = 'loop'\nmarkers = [{ time = 0, name = 'puff' }]\nlength = 0.05\nclip.frames = [0]",
    );
    sketch.asset("shot", "box = {}; sprite = {}; animator.autoplay = 'fly'; behaviors.shot = {}");
    sketch.scene("a", &units.chain(["hud: text = {}; behaviors.hud = {}".into(), EYE.into()]).collect::<Vec<_>>());
    sketch
}

const EYE: &str =
    "eye: z = -1; camera = { target = 'u1', smoothing = 0.2 }; particles.rate = 900; shape.kind = 'polygon'";

#[test]
fn a_steady_tick_allocates_nothing() {
    let (game, key) = (busy_game().game(), Key::named("space").unwrap());
    for batch in [true, false] {
        let mut run = Run::start(&game, &Options { batch, ..Options::default() }).unwrap();
        let mut picture = Picture::default();
        let mut play = |ticks: u32| {
            for tick in 0..ticks {
                run.tick(&[InputEvent::Key { key, down: tick % 2 == 0 }]);
                assert_eq!(run.output().count(), 1);
                assert!(tick < 10 || run.cues().last().is_some());
                picture.capture(&run);
                picture.draw(&run, 0.5);
            }
        };
        assert!(measure(|| play(400)).count_total > 0);
        assert_eq!(measure(|| play(200)).count_total, 0, "with batch = {batch}");
    }
}

#[test]
fn a_steady_tick_with_lists_maps_and_records_allocates_nothing() {
    let mut sketch = Sketch::new();
    sketch
        .record("hit", "let at: vec2; let by: list<object>;")
        .asset("spark", "behaviors.spark.with.path = [[1, 2], [3, 4]]");
    sketch.graph(
        "spark",
        "let path: list<vec2>; on_tick(|| { me.position = list_pop(path); if list_is_empty(path) { destroy(me); } });",
    );
    sketch.graph(
        "unit",
        r#"let trail: list<int>; let seen: map<int, list<hit>>; let old: map<int, list<hit>>; let label: text; let sum: int;
        on_tick(|| {
            let tick = time().ticks;
            list_add(trail, tick * 7 % 13);
            if list_length(trail) > 20 { list_remove_at(trail, 0); }
            for it in list_filter(trail, |it| it > 3) { sum += it; }
            if !map_has(seen, tick % 5) { map_set(seen, tick % 5); }
            list_add(map_get(seen, tick % 5), make_record(record = "hit", at = me.position, by = make_list(me)));
            if tick % 20 == 0 { old = seen; map_clear(seen); list_sort(trail, |it| -it); label = "{list_slice(trail, 0, 5)}"; spawn("spark"); }
        });"#,
    );
    let units = Vec::from_iter((0..20).map(|i| format!("u{i}: behaviors.unit = {{}}")));
    let game = sketch.scene("a", &units).game();
    for batch in [true, false] {
        let mut run = Run::start(&game, &Options { batch, ..Options::default() }).unwrap();
        let mut play = |ticks| (0..ticks).for_each(|_| run.tick(&[]));
        play(1500);
        assert_eq!(measure(|| play(500)).count_total, 0, "with batch = {batch}");
        assert_eq!(run.output().count(), 0);
    }
}

#[test]
fn nodes_that_make_texts_and_lists_allocate_nothing_in_a_steady_tick() {
    let mut sketch = Sketch::new();
    sketch.graph(
        "g",
        r#"let count: int;
        on_tick(|| {
            destroy(first_with_tag("foe"));
            spawn("orc", [9, 0]);
            count = list_length(objects_within(me.position, tag = "foe")) + list_length(children_of(me, true));
            count += list_length(text_split(upper_case(format_number(time().ticks, 2, 6, ",")), "."));
            me.name = text_replace("{nearest_object(me.position).distance:08.2}", "0", " ");
        });"#,
    );
    sketch.asset("orc", "tags = ['foe']");
    let game = sketch.scene("a", &["me: behaviors.g = {}", "hat: parent = 'me'", "orc: asset = 'orc'"]).game();
    let mut run = Run::start(&game, &Options::default()).unwrap();
    let mut play = |ticks: u32| (0..ticks).for_each(|_| run.tick(&[]));
    play(1000);
    assert_eq!(measure(|| play(1000)).count_total, 0);
    assert_eq!(run.output().count(), 0);
}

#[test]
fn overlaps_that_begin_and_end_allocate_nothing_in_a_steady_tick() {
    let mut sketch = Sketch::new();
    sketch.graph("gun", r#"on_tick(|| spawn("shot", [0, 0]));"#);
    let script = "let near: bool; on_tick(|| { me.position += [9, 0]; near = is_overlapping(); });";
    sketch.graph("shot", &format!(r#"{script} on_overlap.exit(tag = "foe", || destroy());"#));
    sketch.asset("shot", "hitbox = {}; behaviors.shot = {}");
    let game =
        sketch.scene("a", &["gun: behaviors.gun = {}", "foe: tags = ['foe']; position = [99, 0]; hitbox = {}"]).game();
    let mut run = Run::start(&game, &Options::default()).unwrap();
    let mut play = |ticks: u32| (0..ticks).for_each(|_| run.tick(&[]));
    play(200);
    assert_eq!(measure(|| play(200)).count_total, 0);
    assert!(run.object_count() < 20);
}

#[test]
fn a_steady_tick_with_a_menu_the_pointer_and_actions_allocates_nothing() {
    let mut sketch = Sketch::new();
    sketch.graph(
        "g",
        r#"on_hover.entered(|| me.z += 1); on_pointer.clicked(|| me.z += 1); on_button.clicked(|| me.z += 1);
           on_action.pressed(action = "action", || consume_input()); on_tick(|| me.rotation = action_axis());"#,
    );
    let widgets = ["button.text = 'Go'", "slider = {}", "toggle.text = 'On'", "label.text = 'Some words'", "bar = {}"];
    let widgets = widgets.iter().zip(0..).map(|(keys, index)| format!("w{index}: parent = 'menu'; {keys}"));
    let others = [
        "o: box = {}; behaviors.g = {}",
        "menu: ui = { anchor = 'center', menu = true }; layout = {}; behaviors.g = {}",
    ];
    let game = sketch.scene("a", &others.map(String::from).into_iter().chain(widgets).collect::<Vec<_>>()).game();
    let mut events = Vec::new();
    for position in [[0.0, 0.0], [480.0, 200.0]] {
        events.push(InputEvent::MouseMoved { position });
        events.extend([true, false].map(|down| InputEvent::Mouse { button: Default::default(), down }));
    }
    for key in ["down", "right", "space", "e"].map(|name| Key::named(name).unwrap()) {
        events.extend([true, false].map(|down| InputEvent::Key { key, down }));
    }
    let (mut run, mut picture) = (Run::start(&game, &Options::default()).unwrap(), Picture::default());
    let mut play = || {
        for event in events.iter().cycle().take(100) {
            run.tick(&[*event]);
            picture.draw(&run, 1.0);
        }
    };
    play();
    assert_eq!(measure(play).count_total, 0);
}
