use super::*;

/// Has the message `hit`, and `ear`, a behavior that logs it.
fn game(script: &str, objects: &[&str]) -> Sketch {
    let mut sketch = Sketch::new();
    sketch.message("hit", r#"let damage: int = 1; let words: list<text>;"#).message("ping", "");
    sketch.graph("ear", r#"on_message(message = "hit", |damage| log("{me}:{damage}"));"#);
    sketch.graph("g", &format!("let pal: object; {script}"));
    sketch.asset("ear", "behaviors.ear = {}").scene("a", objects);
    sketch
}

#[test]
fn a_message_is_heard_when_its_phase_ends_with_its_sender_and_the_values_that_it_was_sent_with() {
    let script = r#"let all: list<text>; let junk: text;
        on_tick(|| {
            list_add(all, "t{time().ticks}");
            send(message = "hit", object = pal, words = all);
            list_clear(all);
            for i in 0..2000 { junk = "junk{i}"; }
            log("sent");
        });
        on_late_tick(|| log("late"));
        on_message(message = "hit", |sender, damage, words| log("{sender}>{me}:{damage}{words}"));"#;
    let mut play = game(script, &["x: behaviors.g.with.pal = 'y'", "y: behaviors.g.with.pal = 'x'"]).play();
    assert_eq!(said(&mut play, 1), "sent sent x>y:1[t1] y>x:1[t1] late late");
}

#[test]
fn messages_and_the_starts_of_spawned_objects_come_in_the_order_that_they_were_caused() {
    let script = r#"on_tick(|| {
        send_to_all(message = "hit", damage = 1);
        send(message = "hit", object = spawn("ear"), damage = 2);
        send_to_all(message = "hit", damage = 3);
    });"#;
    assert_eq!(
        said(&mut game(script, &["old: behaviors.ear = {}; behaviors.g = {}"]).play(), 1),
        "old:1 ear:2 old:3 ear:3"
    );
}

#[test]
fn a_message_to_a_tag_or_to_all_passes_by_those_that_are_disabled_or_destroyed() {
    let script = r#"on_start(|| { send_to_tag("foe", message = "hit"); send_to_all(message = "hit", damage = 2); destroy(pal); });"#;
    let objects = [
        "a: asset = 'ear'; name = 'a'; tags = ['foe']",
        "b: behaviors.ear = {}; tags = ['friend']; behaviors.g.with.pal = 'd'",
        "c: behaviors.ear = {}; tags = ['foe']; enabled = false",
        "d: behaviors.ear = {}; tags = ['foe']",
    ];
    assert_eq!(said(&mut game(script, &objects).play(), 1), "a:1 a:2 b:2");
}

#[test]
fn a_message_to_no_object_warns_once() {
    let mut play = game(r#"on_tick(|| send(message = "hit", object = pal));"#, &["x: behaviors.g = {}"]).play();
    play.ticks(3);
    assert!(trouble(&play).contains("send-1: there is no object here"));
}

#[test]
fn a_paused_object_gets_its_messages_in_order_when_the_pause_ends() {
    let script = r#"on_start(|| pause_game(true));
        on_tick(|| {
            let tick = time().ticks;
            if tick == 1 { send_to_all(message = "hit", damage = 1); send(message = "hit", object = pal, damage = 2); }
            if tick == 2 { log("on"); pause_game(false); }
            if tick == 3 { log("tick"); }
        });"#;
    let objects =
        ["menu: behaviors.g.with.pal = 'foe'; behaviors.ear = {}; runs_while_paused = true", "foe: behaviors.ear = {}"];
    assert_eq!(said(&mut game(script, &objects).play(), 3), "menu:1 on foe:1 foe:2 tick");
}

#[test]
fn the_flows_that_wait_for_a_message_get_it_first_and_once() {
    let script = r#"
        on_start(|| for i in 0..2 {
            match start_task() { task => while true { let it = wait_for_message(message = "hit"); log("w{i}:{it.damage}"); } }
        });
        on_message(message = "hit", |damage| log("on:{damage}"));
        on_tick(|| { send(message = "ping"); send(message = "hit", damage = 7); send_to_all(message = "hit", damage = 8); });"#;
    assert_eq!(said(&mut game(script, &["x: behaviors.g = {}"]).play(), 1), "w0:7 w1:7 on:7 w0:8 w1:8 on:8");
}

#[test]
fn a_message_that_is_sent_while_a_scene_unloads_reaches_the_next_after_its_start() {
    let script = r#"on_start(|| load_scene("b")); on_destroy(|| send_to_all(message = "hit"));"#;
    let mut sketch = game(script, &["x: behaviors.g = {}"]);
    sketch.graph("hello", r#"on_start(|| log("start"));"#);
    assert_eq!(said(&mut sketch.scene("b", &["y: behaviors.ear = {}; behaviors.hello = {}"]).play(), 1), "start y:1");
}

#[test]
fn a_crowd_hears_a_message_in_blocks() {
    let mut sketch = game(r#"on_start(|| send_to_tag("foe", message = "hit", damage = 4));"#, &["x"]);
    sketch.graph("health", r#"let left: int = 10; on_message(message = "hit", |damage| left -= damage);"#);
    let mut objects =
        crowd(300, |index| format!("behaviors.health = {{}}; tags = ['{}']", ["foe", "friend"][index % 2]));
    objects.push("x: behaviors.g = {}".into());
    let play = sketch.scene("a", &objects).play();
    assert_eq!(["o298", "o299"].map(|name| int(&play, name, "health", "left")), [6, 10]);
    assert_eq!(play.run.counters().batched, 150);
}

#[test]
fn a_message_to_a_rare_tag_comes_in_the_same_order_and_counts_only_for_its_bearers() {
    for listeners in [0, 100] {
        let script = r#"on_start(|| { spawn("boss"); destroy(pal); for i in 1..3 { send_to_tag("boss", message = "hit", damage = i); } });"#;
        let mut sketch = game(script, &["x"]);
        sketch.graph("late", r#"on_start(|| { wait_for_message(message = "hit"); log("late-{me}"); });"#);
        sketch.asset("boss", "tags = ['boss']; behaviors.ear = {}");
        let mut objects = crowd(listeners, |_| "behaviors.ear = {}".into());
        let bosses = ["a: behaviors.late = {}", "b: behaviors.late = {}", "c: enabled = false", "d: z = 1"];
        objects.extend(bosses.map(|it| format!("{it}; tags = ['boss']; behaviors.ear = {{}}")));
        objects.push("x: behaviors.g.with.pal = 'd'".into());
        let mut play = sketch.scene("a", &objects).settings("limits.messages = 8").play();
        assert_eq!(said(&mut play, 1), "a:1 b:1 boss:1 late-a late-b a:2 b:2 boss:2");
    }
}

#[test]
fn a_tick_can_have_as_many_messages_as_its_limit_and_runaway_ones_are_a_fault() {
    let heard = |count: u32, node: &str| {
        let script = format!(r#"on_tick(|| for i in 0..{count} {{ {node}(message = "hit"); }});"#);
        let mut sketch = game(&script, &["x: behaviors.g = {}; behaviors.ear = {}", "y: behaviors.ear = {}"]);
        let mut play = sketch.settings("limits.messages = 10").play();
        (play.ticks(2).len(), play.problems().len())
    };
    assert_eq!([heard(10, "send"), heard(11, "send")], [(20, 0), (10, 1)]);
    assert_eq!([heard(5, "send_to_all"), heard(6, "send_to_all")], [(20, 0), (10, 1)]);

    let script = r#"on_start(|| send(message = "ping")); on_message(message = "ping", || send(message = "ping")); on_tick(|| log("on"));"#;
    let mut play = game(script, &["x: behaviors.g = {}"]).settings("limits.messages = 1000").play();
    assert_eq!(play.ticks(1), ["on"]);
    assert!(trouble(&play).contains("send-2: more than 1000 messages would be heard in one tick"));
}

#[test]
fn a_message_must_be_declared_and_its_fields_are_typed() {
    let found = mistake(&game(r#"on_start(|| send(message = "hti"));"#, &["x"]));
    assert!(found.contains("there is no message `hti` (did you mean `hit`?)"), "{found}");
    assert!(mistake(&game(r#"on_start(|| send(message = "hit", damage = 1.5));"#, &["x"])).contains("send-1.damage"));
}

#[test]
fn on_change_runs_once_a_tick_for_whatever_has_changed_its_variable() {
    let mut sketch = game(
        r#"let hp: float = 3; let bag: list<int>;
           on_start(|| list_add(bag, 1));
           on_tick(|| match switch(time().ticks) {
               2 => { hp = 9; hp = 5; }
               3 => { hp = 6; hp = 5; list_add(bag, 2); list_pop(bag); }
               4 => { hp = 0.0 / 0; game.score += 1; }
               6 => list_add(bag, 3),
           });
           on_change(variable = "hp", |value, previous| log("{previous}>{value}"));
           on_change(variable = "bag", |value, previous| log("{previous}>{value}"));
           on_change(variable = "game.score", |value| log("score{value}"));
           on_late_tick(|| log("|"));"#,
        &["x: behaviors.g.with.hp = 4"],
    );
    let mut play = sketch.shared("let score: int = 7;").play();
    assert_eq!(said(&mut play, 6), "[]>[1] | 4>5 | | 5>NaN score8 | | [1]>[1, 3] |");
}

#[test]
fn on_change_watches_no_local_variable_and_costs_a_crowd_no_batching() {
    assert!(
        mistake(&alone(r#"#[local] let n: int; on_change(variable = "n", || {});"#))
            .contains("watches a stored variable")
    );
    let sketch = alone(r#"let n: int; on_change(variable = "n", |value| log(value));"#);
    assert_eq!(sketch.game().batching("g"), ["on_change.out is batched"]);
}
