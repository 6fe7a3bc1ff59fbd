//! Walking, jumping and dropping.

use super::*;

const JUMPED: [&str; 1] = ["hero jumped"];

/// The hero has settled on the floor, or is at `y` above it.
fn standing(values: &str, y: i32, floor: String) -> Play {
    let mut play = play(&[with("hero", "platformer", values, &format!("{CHARACTER}; position = [0, {y}]")), floor]);
    play.ticks(if y == 0 { 3 } else { 0 });
    play
}

fn wide() -> String {
    floor("floor", [-1000, 1000], "")
}

#[test]
fn it_walks_up_to_its_speed_looks_that_way_and_stops() {
    let mut play = standing("speed = 120", 0, wide());
    play.key("left", true).ticks(30);
    assert_eq!([Property::Velocity, Property::Scale].map(|it| rounded(&play, "hero", it)), [[-120, 0], [-1, 1]]);
    play.key("left", false).ticks(10);
    assert_eq!([Property::Velocity, Property::Scale].map(|it| rounded(&play, "hero", it)), [[0, 0], [-1, 1]]);

    let mut play = standing("controlled = false", 0, wide());
    play.key("left", true).key("space", true).ticks(10);
    assert_eq!(place(&play, "hero"), [0, 0]);
}

#[test]
fn a_held_jump_is_as_high_as_it_is_told_and_a_tap_far_lower_and_none_begins_in_the_air() {
    let top = |play: &mut Play| trail(play, "hero", 70).iter().map(|[_, y]| -y).max().unwrap();
    let mut play = standing("jump_height = 80", 0, wide());
    assert_eq!(top(play.key("space", true)), 80);
    play.key("space", false).ticks(1);
    assert!((15..30).contains(&top(play.key("space", true).key("space", false))));
    assert_eq!(tap(&mut play, "space"), JUMPED);
    assert_eq!([tap(&mut play, "space"), play.ticks(60)].concat(), [""; 0]);
}

#[test]
fn it_can_jump_just_after_a_ledge_and_no_later() {
    for (late, heard) in [(3, &JUMPED[..]), (8, &[])] {
        let mut play = standing("", 0, floor("ledge", [-20, 20], ""));
        play.key("right", true);
        while rounded(&play, "hero", Property::Velocity)[1] == 0 {
            play.ticks(1);
        }
        play.ticks(late);
        assert_eq!(tap(&mut play, "space"), heard);
    }
}

#[test]
fn a_press_just_before_it_lands_counts_and_an_earlier_one_does_not() {
    // It falls for half a second.
    for (ticks, heard) in [(25, &JUMPED[..]), (18, &[])] {
        let mut play = standing("", -122, wide());
        play.ticks(ticks);
        assert_eq!([tap(&mut play, "space"), play.ticks(30)].concat(), heard);
    }
}

#[test]
fn with_down_held_it_drops_through_a_one_way_platform_and_jumps_off_a_solid_one() {
    for (one_way, heard) in [(true, &[][..]), (false, &JUMPED)] {
        let mut play = standing("", 0, floor("floor", [-50, 50], &format!(", one_way = {one_way}")));
        assert_eq!(play.key("down", true).key("space", true).ticks(25), heard);
        assert_eq!(place(&play, "hero")[1] > 40, one_way);
    }
}
