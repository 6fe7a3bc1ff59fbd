//! Crowds that are large enough for two threads.

use fastrand::Rng;
use spindle_test_kit::{Play, Sketch, seeds};

/// Enough to do that a crowd of a thousand is worth dividing.
fn work() -> String {
    "angle = sin(angle + id) + cos(angle * 90 + game.x);".repeat(20)
}

/// `WORK` in the script stands for that.
fn crowd(script: &str, objects: impl Iterator<Item = String>) -> Sketch {
    let (mut sketch, script) = (Sketch::new(), script.replace("WORK", &work()));
    sketch.shared("let n: int; let x: float = 2; let word: text = \"w\"; let row: list<int> = [1, 2];");
    sketch.graph("g", &format!("let id: int; let angle: float; let word: text; let pal: object; {script}"));
    sketch.scene("a", &Vec::from_iter(objects));
    sketch
}

fn member(id: usize) -> String {
    format!("u{id}: position = [{id}, 0]; behaviors.g.with = {{ id = {id}, pal = 'u0' }}")
}

/// How many would be, on a machine that has a second core.
fn assert_divided(play: &Play, expected: u64) {
    let has_two_cores = std::thread::available_parallelism().is_ok_and(|cores| cores.get() > 1);
    assert_eq!(play.run.counters().divided, if has_two_cores { expected } else { 0 });
}

#[test]
fn the_whole_blocks_of_a_large_crowd_that_keeps_to_itself_are_divided() {
    let script = r#"on_tick(|delta| { WORK me.position += [1, id]; word = game.word; pal = me; if id % 3 == 0 { id += 3; } });
        on_key.pressed(key = "a", || if me.position.x % 600 == 2 { log("{pal} {id} {me.position} {word}"); });"#;
    let mut play = crowd(script, (0..1300).map(member)).play();
    play.ticks(2);
    assert_divided(&play, 2 * 1280);
    assert_eq!(play.run.counters().batched, 2 * 1300);
    assert_eq!(play.tap("a").ticks(1), ["u0 6 (2, 3) w", "u600 606 (602, 1203) w", "u1200 1206 (1202, 2403) w"]);
}

#[test]
fn a_crowd_whose_order_could_show_stays_on_one_thread() {
    for body in [
        "game.n += 1;",
        "angle += pal.rotation;",
        r#"angle += pal["g.id"];"#,
        "while id > 5000 { id -= 1; }",
        "if id == 7 { log(id); }",
        "angle += game.row[id % 2];",
        "angle += me.world_position.x;",
    ] {
        let mut play = crowd(&format!("on_tick(|| {{ WORK {body} }});"), (0..1300).map(member)).play();
        play.ticks(1);
        assert_divided(&play, 0);
    }
}

#[test]
fn so_does_one_with_too_little_to_do() {
    let mut play = crowd("on_tick(|| id += 1);", (0..1300).map(member)).play();
    play.ticks(1);
    assert_divided(&play, 0);
}

#[test]
fn a_message_to_a_tag_reaches_only_those_who_have_it() {
    let script = r#"on_start(|| if id == 0 { send_to_tag("odd", message = "poke"); });
        on_message(message = "poke", || { WORK me.rotation = 1; });
        on_key.pressed(key = "a", || if id < 2 { log(me.rotation); });"#;
    let tagged = |id| member(id) + if id % 2 == 1 { "; tags = ['odd']" } else { "" };
    let mut play = crowd(script, (0..1300).map(tagged)).message("poke", "").play();
    play.ticks(2);
    assert_eq!(play.tap("a").ticks(1), ["0", "1"]);
}

#[test]
fn physics_follows_what_either_thread_has_moved() {
    for mover in [200, 1100] {
        let script = format!(
            r#"on_tick(|| {{ WORK if id == game.n {{ me.position = [5000, 5000]; }} }});
            on_key.pressed(key = "a", || if id == 1 {{ game.n = {mover}; }});
            on_key.pressed(key = "b", || if id == 1 {{ let ray = cast_ray(from = [5000, 4000], to = [5000, 6000]); log(ray.other); }});
            on_start(|| game.n = -1);"#
        );
        let solid = |id| member(id) + "; colliders.main = { shape = 'circle', radius = 0.25 }";
        let mut play = crowd(&script, (0..1300).map(solid)).play();
        play.ticks(2);
        play.tap("a").ticks(1);
        assert_eq!(play.tap("b").ticks(1), [format!("u{mover}")]);
    }
}

#[test]
fn dividing_does_not_show_among_gaps_sleepers_and_both_clocks() {
    for (seed, work) in seeds(3).flat_map(|seed| [(seed, "WORK"), (seed, "angle = sin(id);")]) {
        let mut rng = Rng::with_seed(seed);
        let (count, strangers, doomed) = (rng.usize(1500..2200), [0, 1, 30][seed as usize % 3], rng.usize(5..500));
        let script = format!(
            r#"on_tick(|delta| {{ {work} if angle > 0.5 {{ me.rotation += delta; }} else {{ me.position += [angle, delta]; }} }});
            on_tick(|| if random_float(0, 1) < 0.3 {{ id += 1; me.scale = [angle, 1]; }});
            on_key.pressed(key = "a", || if id % {doomed} == 0 {{ destroy(me); }});
            on_key.pressed(key = "b", || set_time_scale(0.5));"#
        );
        let object = |id| match rng.usize(..200) {
            roll if roll < strangers && id > 0 => format!("u{id}: z = 1"),
            190..195 => member(id) + "; enabled = false",
            195.. => member(id) + "; runs_while_paused = true",
            _ => member(id),
        };
        let mut play = crowd(&script, (0..count).map(object)).play();
        for key in ["a", "b", "a"] {
            play.tap(key).ticks(2);
        }
        let has_two_cores = std::thread::available_parallelism().unwrap().get() > 1;
        assert_eq!(play.run.counters().divided > 0, has_two_cores && work == "WORK");
    }
}
