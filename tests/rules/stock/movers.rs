//! The behaviors that take an object somewhere.

use spindle_runtime::InputEvent;

use super::*;

const WALL: &str = "wall: position = [58, 0]; colliders.main.size = [20, 400]";

#[test]
fn a_top_down_mover_is_no_faster_on_a_diagonal_never_falls_and_slides_along_walls_with_a_body() {
    for (body, end) in [("", [71, 71]), (CHARACTER, [37, 71])] {
        let mut play = play(&[&with("x", "top-down", "speed = 100, acceleration = 1e6, turn_speed = 90", body), WALL]);
        play.key("right", true).key("down", true).ticks(60);
        assert_eq!((place(&play, "x"), rounded(&play, "x", Property::Rotation)), (end, [45, 0]));
    }
}

#[test]
fn a_path_is_followed_from_where_the_object_lies_and_ends_in_one_of_three_ways() {
    for (ending, xs, arrivals) in [
        ("turn_back", [101, 102, 103, 102, 101, 100, 101], 2),
        ("loop", [101, 102, 103, 102, 101, 100, 101], 1),
        ("stop", [101, 102, 103, 103, 103, 103, 103], 1),
    ] {
        let values = format!("points = [[5, 5], [8, 5]], speed = 60, ending = '{ending}'");
        let objects = [with("x", "follow-path", &values, "position = [100, 0]")];
        assert_eq!(trail(&mut play(&objects), "x", 7), xs.map(|x| [x, 0]), "{ending}");
        assert_eq!(play(&objects).ticks(7), ["x arrived"].repeat(arrivals), "{ending}");
    }
    let mut play =
        play(&[with("x", "follow-path", "points = [[0, 0], [0, 9], [9, 9]], ending = 'loop', turns = true", "")]);
    play.ticks(18);
    assert_eq!(rounded(&play, "x", Property::Rotation), [-135, 0]);
}

#[test]
fn a_patrol_turns_at_its_reach_and_as_a_character_at_walls_and_ledges() {
    let ground = floor("floor", [-60, 200], "");
    for (values, body, span) in [("reach = 30", "", [-30, 30]), ("", CHARACTER, [-44, 40])] {
        let mut play = play(&[&with("x", "patrol", values, body), &ground, WALL]);
        let trail = trail(&mut play, "x", 260);
        assert_eq!([trail.iter().min(), trail.iter().max()].map(|end| *end.unwrap()), span.map(|x| [x, 0]));
    }
}

#[test]
fn a_chaser_goes_for_the_nearest_in_sight_or_its_target_and_stops_short_and_one_that_falls_only_walks() {
    let others = ["near: tags = ['player']; position = [0, -60]", "far: tags = ['player']; position = [40, -80]"];
    for (values, body, end) in [
        ("", "", [0, -50]),
        ("sight = 50", "", [0, 0]),
        ("target = 'far'", "", [36, -72]),
        ("target = 'far'", CHARACTER, [40, 0]),
    ] {
        let chaser = with(
            "x",
            "chase",
            &format!("speed = 60, acceleration = 1e6, gap = 10.5{}{values}", if values.is_empty() { "" } else { ", " }),
            body,
        );
        let mut play = play(&[&chaser, others[0], others[1], &floor("floor", [-100, 100], "")]);
        play.ticks(400);
        let [x, y] = place(&play, "x");
        assert!((x - end[0]).abs() <= 1 && (y - end[1]).abs() <= 1, "{values}: {x}, {y}");
    }
}

#[test]
fn at_the_edge_of_the_screen_it_wraps_stays_or_goes_but_not_before_it_has_come_in() {
    let run = |rule: &str, x: i32, ticks| {
        let mut sketch = sketch("on_tick(|| { me.position += [10, 0]; });");
        let object = with(
            "x",
            "screen-edge",
            &format!("rule = '{rule}', margin = 5"),
            &format!("behaviors.g = {{}}; position = [{x}, 50]"),
        );
        let mut play = sketch.settings("window.size = [100, 100]").scene("a", &[object]).play();
        play.ticks(ticks);
        (!play.names().is_empty()).then(|| place(&play, "x")[0])
    };
    assert_eq!([run("wrap", 90, 2), run("stay", 90, 5)], [Some(0), Some(105)]);
    assert_eq!([run("destroy", -50, 15), run("destroy", -50, 16)], [Some(100), None]);
}

#[test]
fn a_draggable_follows_the_pointer_by_where_it_was_taken_and_is_dropped_on_its_grid() {
    for (values, held, dropped) in
        [("", [143, 127], [143, 127]), ("moves_y = false, grid = [50, 0]", [143, 100], [150, 100])]
    {
        let mut play = play(&[with("x", "draggable", values, "position = [100, 100]; box = {}")]);
        let finger = |position, down| InputEvent::Touch { finger: 0, position, down };
        play.input(finger([110.0, 110.0], true)).input(finger([153.0, 137.0], true)).ticks(1);
        assert_eq!(place(&play, "x"), held);
        assert_eq!(play.input(finger([153.0, 137.0], false)).ticks(1), ["x dropped"]);
        assert_eq!(place(&play, "x"), dropped);
    }
}
