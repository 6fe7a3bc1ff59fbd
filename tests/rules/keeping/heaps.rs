//! Travellers that lie on and hang from each other, while scenes full of other bodies come and go.

use spindle_formats::Datum;
use spindle_formats::schema::Property;
use spindle_runtime::{Options, Run};

use super::worlds::press;
use super::{KEPT, Sketch};

/// A floor with towers of three boxes on it, and a swinging chain of four links.
fn rig(name: &str, keys: &str, y: i32, towers: i32) -> Vec<String> {
    let body = format!("{keys}; body = {{}}; colliders.main.size = [16, 16]");
    let floor = format!("{name}-floor: {keys}; position = [0, {}]; colliders.main.size = [9000, 20]", y + 10);
    let boxes = (0..towers * 3)
        .map(|it| format!("{name}-box-{it}: {body}; position = [{}, {}]", it / 3 * 40 + it % 3, y - 9 - it % 3 * 18));
    let links = (0..4).map(|it| {
        let other = if it == 0 { format!("{name}-floor") } else { format!("{name}-link-{}", it - 1) };
        let joint = format!("joints.main = {{ other = '{other}', anchor = [-2, -20] }}");
        format!("{name}-link-{it}: {body}; position = [{}, {}]; {joint}", it * 2, y + 60 + it * 20)
    });
    [floor].into_iter().chain(boxes).chain(links).collect()
}

/// How far any traveller strays from where it is in a run without loads, in pixels. In tick 20, `deed` is done.
fn straying(their_towers: i32, deed: &str) -> f64 {
    let mut sketch = Sketch::new();
    sketch.graph(
        "door",
        r#"on_key.pressed(key = "a", || load_scene("a")); on_key.pressed(key = "b", || load_scene("b"));"#,
    );
    sketch.graph("deed", &format!("on_tick(|| if time().ticks == 20 {{ {deed} }});"));
    sketch.asset("our-new", &format!("{KEPT}; body = {{}}; colliders.main.size = [16, 16]"));
    let others = vec!["door: behaviors.door = {}".into(), format!("doer: {KEPT}; behaviors.deed = {{}}")];
    sketch.scene("a", &[rig("their", "", 500, 1), rig("our", KEPT, 0, 2), others.clone()].concat());
    let game = sketch.scene("b", &[rig("their", "", 500, their_towers), others[..1].into()].concat()).game();
    let places = |run: &Run| -> Vec<_> {
        let ours = run.objects().filter_map(|key| run.object(key)).filter(|it| it.name().starts_with("our"));
        ours.map(|it| if let Some(Datum::Vec2(place)) = it.get(Property::Position) { place } else { unreachable!() })
            .collect()
    };
    let [mut home, mut away] = [(); 2].map(|()| Run::start(&game, &Options::default()).unwrap());
    let mut farthest = 0.0_f64;
    for tick in 1..=240 {
        home.tick(&[]);
        away.tick(&if tick % 15 == 2 { press(if tick % 45 == 2 { "a" } else { "b" }) } else { Vec::new() });
        let [stayed, travelled] = [&home, &away].map(places);
        assert_eq!(stayed.len(), travelled.len());
        farthest = stayed.iter().zip(travelled).map(|(a, b)| (a[0] - b[0]).hypot(a[1] - b[1])).fold(farthest, f64::max);
    }
    farthest
}

#[test]
fn towers_and_chains_swing_settle_and_fall_asleep_bit_for_bit_as_without_loads() {
    assert_eq!(straying(3, "log(0);"), 0.0);
}

#[test]
fn among_hundreds_of_contacts_or_with_new_bodies_they_stay_within_a_tenth_of_a_pixel() {
    let tower = r#"for i in 0..3 { spawn("our-new", make_vec2(i - 200, -9 - i * 18)); }"#;
    for (towers, deed) in [(140, "log(0);"), (3, tower)] {
        let strayed = straying(towers, deed);
        assert!(strayed < 0.1, "{strayed} pixels among {towers} towers");
    }
}
