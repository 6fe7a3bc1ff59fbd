//! Crowds whose objects read what others of them are changing.

use spindle_runtime::Counters;

use super::crowd_with_pals;

const PLACES: [(&str, &str); 2] = [("sum", r#"pal["g.sum"]"#), ("me.rotation", "pal.rotation")];

/// What objects 10, 60 and 110 read of their pals in the first tick, in which each sets its own to its id before or after.
fn reads(pal: fn(usize) -> usize, sets_first: bool) -> (Vec<String>, Counters) {
    let [variable, field] = PLACES.map(|(own, theirs)| {
        let [set, read] = [format!("{own} = id;"), format!("seen = {theirs};")];
        let body = if sets_first { set + &read } else { read + &set };
        let script = format!(
            r#"let seen: float; on_tick(|| {{ {body} }});
            on_key.pressed(key = "a", || if id % 50 == 10 && id < 150 {{ log(seen); }});"#
        );
        let mut play = crowd_with_pals(&script, pal).play();
        play.ticks(1);
        let counters = play.run.counters();
        (play.tap("a").ticks(1), counters)
    });
    assert_eq!(variable, field);
    variable
}

#[test]
fn a_later_object_is_read_as_it_was_without_leaving_the_block() {
    for sets_first in [false, true] {
        let (seen, counters) = reads(|id| (id + 3).min(199), sets_first);
        assert_eq!(seen, ["0"; 3]);
        assert_eq!(counters, Counters { batched: 200, divided: 0, tails: 0, scalar: 0 });
    }
}

#[test]
fn only_those_who_read_an_earlier_object_of_their_block_go_on_alone() {
    for sets_first in [false, true] {
        let (seen, counters) = reads(|id| if id % 50 == 10 { id - 2 } else { id }, sets_first);
        assert_eq!(seen, ["8", "58", "108"]);
        assert_eq!(counters, Counters { batched: 196, divided: 0, tails: 4, scalar: 0 });
    }
}

#[test]
fn an_object_reads_its_own_change_through_a_reference() {
    assert_eq!(reads(|id| id, true).0, ["10", "60", "110"]);
    assert_eq!(reads(|id| id, false).0, ["0"; 3]);
}

#[test]
fn a_chain_of_followers_runs_one_by_one() {
    let (seen, counters) = reads(|id| id.saturating_sub(1), false);
    assert_eq!(seen, ["9", "59", "109"]);
    assert_eq!(counters.scalar, 200);
}

#[test]
fn an_object_that_is_gone_is_warned_of_once_and_then_read_as_zero_in_the_block() {
    let script = r#"on_start(|| if id == 7 { destroy(me); }); on_tick(|| sum = pal["g.id"] + 1);
        on_key.pressed(key = "a", || if id == 9 { log(sum); });"#;
    let mut play = crowd_with_pals(script, |id| if id == 9 { 7 } else { id }).play();
    play.ticks(3);
    assert_eq!((play.problems().len(), play.run.counters().tails, play.run.counters().scalar), (1, 1, 0));
    assert_eq!(play.tap("a").ticks(1), ["1"]);
}
