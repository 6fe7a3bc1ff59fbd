//! The engine's nodes, called for the lanes of a block. Each play compares that with calling them one by one.

use spindle_runtime::Counters;

use super::{crowd_with_pals, numbered_crowd};

const ALL_BATCHED: Counters = Counters { batched: 200, divided: 0, tails: 0, scalar: 0 };

#[test]
fn a_formula_gives_each_running_lane_its_own_result_and_leaves_the_others_theirs() {
    // All lanes, the first ones, the last ones, and every third.
    for (lanes, expected) in [
        ("id >= 0", ["(0, 0)", "(50, 0)", "(75, 15)", "(75, 40)"]),
        ("id < 100", ["(0, 0)", "(50, 0)", "(100, 0)", "(150, 0)"]),
        ("id >= 100", ["(0, 0)", "(50, 0)", "(75, 15)", "(75, 40)"]),
        ("id % 3 == 0", ["(0, 0)", "(50, 0)", "(100, 0)", "(75, 40)"]),
    ] {
        let script = format!(
            r#"#[local] let spot: vec2;
            on_tick(|| {{
                spot = me.position;
                if {lanes} {{ spot = clamp(spot, [0, max(id - 70, 0) / 2], [75, 99]); sum += 1; }}
                me.scale = spot;
            }});
            on_key.pressed(key = "a", || if id % 50 == 0 {{ log(me.scale); }});"#
        );
        let mut play = numbered_crowd(&script).play();
        play.ticks(1);
        assert_eq!(play.run.counters(), ALL_BATCHED);
        assert_eq!(play.tap("a").ticks(1), expected, "{lanes}");
    }
}

#[test]
fn one_lane_with_another_object_than_all_the_rest_gets_its_own_answers() {
    let script = r#"let seen: vec2; on_tick(|| { seen = [pal.position.x, pal.world_position.x]; sum = round(pal.position.x); });
        on_key.pressed(key = "a", || if sum != 7 || seen != [7, 7] { log("{id} {seen} {sum}"); });"#;
    for odd in [1, 127, 199] {
        let mut play = crowd_with_pals(script, |id| if id == odd { 9 } else { 7 }).play();
        play.ticks(1);
        assert_eq!(play.run.counters(), ALL_BATCHED);
        assert_eq!(play.tap("a").ticks(1), [format!("{odd} (9, 9) 9")]);
    }
}
