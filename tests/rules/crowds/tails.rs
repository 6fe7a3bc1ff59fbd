//! Objects that leave their block for a side effect.

use spindle_runtime::Counters;
use spindle_test_kit::Sketch;

use super::numbered_crowd;

#[test]
fn a_rare_side_effect_leaves_the_common_path_batched() {
    for effect in [
        "game.score += game.score % 2 + 1",
        "destroy(me)",
        r#"spawn("spark", me.position)"#,
        "log(me)",
        "wait(1)",
        r#"boss["g.hp"] -= 1"#,
    ] {
        let mut sketch = Sketch::new();
        sketch.shared("let score: int;").asset("spark", "").graph(
            "g",
            &format!(
                "let hp: int; let boss: object;
             on_tick(|delta| {{
                 if is_valid(boss) {{ me.position += (boss.position - me.position) * delta; }}
                 hp -= 1;
                 if hp == 0 {{ {effect}; }}
             }});"
            ),
        );
        let units = (0..1000).map(|i| {
            format!("u{i}: position = [{i}, 0]; behaviors.g.with = {{ hp = {}, boss = 'boss' }}", 1 + i * 37 % 200)
        });
        let mut play = sketch.scene("a", &units.chain(["boss: behaviors.g = {}".into()]).collect::<Vec<_>>()).play();
        play.ticks(10);
        let Counters { batched, tails, scalar, .. } = play.run.counters();
        assert!(batched > 8500 && tails >= 40 && scalar < 1400, "{effect}: {:?}", play.run.counters());
    }
}

/// Random graphs seldom read just what a tail writes, so here each kind of write meets the read that it would spoil.
#[test]
fn what_a_tail_changes_is_seen_by_the_rest_of_its_block() {
    let cases = [
        ("game.n", "game.n += 1"),
        (r#"boss["b.n"]"#, r#"boss["b.n"] += 1"#),
        (r#"last["g.mark"]"#, r#"last["g.mark"] += 1"#),
        ("mark", r#"next["g.mark"] += 1"#),
        ("1", r#"next["g.sum"] *= 2"#),
        ("boss.rotation", "boss.rotation += 1"),
        ("me.rotation", "next.rotation += 1"),
        ("me.world_position.x", "teleport(next, [id, 0])"),
        ("boss.z", "boss.z += 1"),
        (r#"boss.z + bus_volume("music")"#, "boss.z += 1"),
        (r#"bus_volume("music") + boss.z"#, "boss.z += 1"),
        ("game.bag[0]", "game.bag[0] = id"),
        (r#"count_objects("spark")"#, r#"spawn("spark")"#),
        ("1", "destroy(next)"),
        ("1", "next.enabled = !next.enabled"),
        ("delta", "next.runs_while_paused = true"),
        ("1", "log(id); while id > 30 {}"),
    ];
    for (read, write) in cases {
        let mut sketch = Sketch::new();
        sketch.settings("limits.loop_rounds = 100").shared("let n: int; let bag: list<int> = [1];").asset("spark", "");
        sketch.graph("b", "let n: int; on_start(|| set_time_scale(0.5));");
        sketch.graph(
            "g",
            &format!(
                "let id: int; let mark: int; let sum: float; let boss: object; let next: object; let last: object;
                 on_tick(|delta| {{ sum += {read}; if id % 40 == 5 {{ {write}; }} }});"
            ),
        );
        let unit = |id| {
            format!(
                "u{id}: behaviors.g.with = {{ id = {id}, boss = 'boss', next = 'u{}', last = 'u199' }}",
                (id + 1) % 200
            )
        };
        let objects: Vec<_> = (0..200).map(unit).chain(["boss: behaviors.b = {}".into()]).collect();
        println!("{read} and {write}");
        let mut play = sketch.scene("a", &objects).play();
        play.ticks(3);
        assert!(play.run.counters().tails > 0, "{read} and {write} were not batched");
    }
}

#[test]
fn a_block_without_tails_that_uses_up_its_rounds_takes_back_what_it_wrote() {
    let texts =
        r#"let a: text; let b: text; on_start(|| { a = text_repeat("ab", 1000); b = text_repeat("abab", 500); });"#;
    for work in ["while id > 30 {}", "if a == b { sum += 1; }"] {
        let mut play = numbered_crowd(&format!("{texts} on_tick(|| {{ sum += 1; {work} }});")).play();
        play.ticks(2);
        assert!(play.run.counters().scalar > 0, "{work}");
    }
}

#[test]
fn a_tail_sends_what_its_lane_has_computed() {
    let script = r#"#[local] let n: int; on_message(message = "gift", |amount| log(amount));
        on_tick(|| { n = id * 3; if n % 300 == 30 { send(message = "gift", object = me, amount = n); } });"#;
    let mut play = numbered_crowd(script).play();
    assert_eq!(play.ticks(1), ["30", "330"]);
    assert_eq!(play.run.counters().tails, 2);
}

#[test]
fn a_function_of_numbers_gives_each_running_lane_its_own_result() {
    let script = "let way: vec2;
        on_tick(|| { if id % 3 != 1 { way = rotate([length([id * 3, id * 4]), 0], 90); } });
        on_late_tick(|| { if id == 2 || id == 4 || id == 5 || id == 198 { log(way); } });";
    let mut play = numbered_crowd(script).play();
    assert_eq!(play.ticks(1), ["(0, 10)", "(0, 0)", "(0, 25)", "(0, 990)"]);
    assert_eq!(play.run.counters().scalar, 0);
}
