use spindle_formats::schema::Property;
use spindle_runtime::{InputEvent, Paint, Picture, Run};
use spindle_test_kit::Play;

use super::{rectangle, sketch, vec2};

/// A row or a column at the screen's corner, with three elements of 10 by 10 that have some keys more.
fn three(root: &str, keys: [&str; 3]) -> Play {
    let root = format!("root: ui.anchor = 'top_left'; behaviors.g.with.a = 'b'; {root}");
    let children =
        ["a", "b", "c"].iter().zip(keys).map(|(id, keys)| format!("{id}: parent = 'root'; ui.size = [10, 10]; {keys}"));
    sketch(
        r#"on_key.pressed(key = "a", || a.enabled = false);"#,
        &[root].into_iter().chain(children).collect::<Vec<_>>(),
    )
    .play()
}

fn lefts(play: &Play) -> [f64; 3] {
    ["a", "b", "c"].map(|name| rectangle(play, name)[0])
}

#[test]
fn an_anchor_holds_an_element_to_the_screen_or_to_the_element_above_it() {
    let objects = [
        "eye: camera = {}; position = [5000, 0]",
        "folder: position = [7, 7]",
        "corner: parent = 'folder'; ui = { anchor = 'bottom_right', size = [100, 50], margin = 10 }",
        "badge: parent = 'corner'; ui = { anchor = 'top', size = [20, 20], offset = [0, -10] }",
        "strip: ui = { anchor = 'top', size = [0, 30], fill_x = true, margin = 5 }",
        "free: position = [40, 40]; ui.size = [2, 2]",
    ];
    let play = sketch("", &objects).play();
    let expected =
        [[850.0, 480.0, 100.0, 50.0], [890.0, 470.0, 20.0, 20.0], [5.0, 5.0, 950.0, 30.0], [39.0, 39.0, 2.0, 2.0]];
    assert_eq!(["corner", "badge", "strip", "free"].map(|name| rectangle(&play, name)), expected);
    assert_eq!(
        ["corner", "free"].map(|name| play.get(name, Property::OnScreen)),
        [true, false].map(spindle_formats::Datum::Bool)
    );
}

#[test]
fn anchors_follow_the_part_of_the_screen_that_the_window_shows() {
    let mut play = sketch("", &["o: ui = { anchor = 'right', size = [10, 10] }"]).play();
    play.input(InputEvent::Visible { min: [100.0, 0.0], max: [860.0, 540.0] }).ticks(1);
    assert_eq!(rectangle(&play, "o"), [850.0, 265.0, 10.0, 10.0]);
}

#[test]
fn a_layout_fits_around_what_is_in_it_and_closes_up_when_that_is_disabled() {
    let mut play = three("layout = { gap = 4, padding = 3 }", ["", "ui.margin = 1", ""]);
    assert_eq!(
        ["root", "a", "b", "c"].map(|it| rectangle(&play, it)),
        [[0.0, 0.0, 18.0, 46.0], [4.0, 3.0, 10.0, 10.0], [4.0, 18.0, 10.0, 10.0], [4.0, 33.0, 10.0, 10.0]]
    );
    play.tap("a").ticks(1);
    assert_eq!([rectangle(&play, "root")[3], rectangle(&play, "c")[1]], [30.0, 17.0]);
}

#[test]
fn spare_room_goes_to_those_that_fill_or_else_where_justify_says() {
    let row = |justify, keys| {
        three(&format!("ui.size = [100, 30]; layout = {{ direction = 'row', gap = 0, justify = '{justify}' }}"), keys)
    };
    let expected = [[0.0, 10.0, 20.0], [35.0, 45.0, 55.0], [70.0, 80.0, 90.0], [0.0, 45.0, 90.0]];
    assert_eq!(["start", "center", "end", "spread"].map(|justify| lefts(&row(justify, [""; 3]))), expected);
    let play = row("end", ["ui.fill_x = true", "ui.fill_y = true", "ui.fill_x = true"]);
    assert_eq!((lefts(&play), rectangle(&play, "b")[3]), ([0.0, 45.0, 55.0], 30.0));
}

#[test]
fn align_says_where_elements_lie_across_a_layout() {
    let column = |align: &str| {
        let root = format!("root: ui = {{ anchor = 'top_left', size = [300, 0] }}; layout.align = '{align}'");
        let [left, _, width, _] =
            rectangle(&sketch("", &[root.as_str(), "bar: parent = 'root'; bar = {}"]).play(), "bar");
        [left, width]
    };
    assert_eq!(
        ["stretch", "start", "center", "end"].map(column),
        [[0.0, 300.0], [0.0, 200.0], [50.0, 200.0], [100.0, 200.0]]
    );
}

#[test]
fn a_label_that_lacks_room_breaks_its_lines_and_pushes_down_what_follows() {
    let with_width = |width| {
        let root = format!("root: ui = {{ anchor = 'top_left', size = [{width}, 0] }}; layout.gap = 0");
        let objects =
            [root.as_str(), "label: parent = 'root'; label.text = 'one two three'", "bar: parent = 'root'; bar = {}"];
        rectangle(&sketch("", &objects).play(), "bar")[1]
    };
    assert_eq!([0, 500, 80, 50].map(with_width), [24.0, 24.0, 46.0, 70.0]);
}

#[test]
fn sprites_boxes_and_spawned_widgets_take_their_place_in_a_layout() {
    let objects = [
        "root: ui.anchor = 'top_left'; layout = { direction = 'row', gap = 0 }; behaviors.g = {}",
        "icon: parent = 'root'; box.size = [10, 10]; scale = [2, 2]",
        "logic: parent = 'root'; position = [1, 1]",
    ];
    let mut sketch = sketch(r#"on_start(|| set_parent(spawn("item", [500, 500]), me));"#, &objects);
    let play = sketch.asset("item", "name = 'item'; ui.size = [30, 20]").play();
    assert_eq!(
        (vec2(&play, "icon", Property::WorldPosition), rectangle(&play, "item")),
        ([10.0; 2], [20.0, 0.0, 30.0, 20.0])
    );
    assert_eq!(vec2(&play, "logic", Property::Position), [1.0; 2]);
}

#[test]
fn the_theme_sizes_and_colors_the_widgets_also_in_a_preview() {
    let button = |settings| {
        let game = sketch("", &["b: button = {}; ui.anchor = 'center'"]).settings(settings).game();
        let mut picture = Picture::default();
        let quad = *picture.draw(&Run::preview(&game, "a").unwrap(), 1.0).quads().next().unwrap();
        assert_eq!(quad.paint, Paint::Rectangle);
        (quad.detail[1], quad.color)
    };
    assert_eq!([button("").0, button("window.size = [1920, 1080]").0], [40.0, 80.0]);
    assert_eq!(button("ui = { text_size = 8, control_color = '#102030' }"), (16.0, [0x10, 0x20, 0x30, 255]));
}

#[test]
fn any_numbers_from_a_graph_leave_the_sizes_finite() {
    let script = "let huge: float = 1e308; on_tick(|| {
        let odd = select(time().ticks % 2 == 0, huge * huge * 0.0, huge);
        me.ui_size = make_vec2(odd, -odd); me.ui_margin = odd; me.layout_gap = odd; me.layout_padding = odd; me.label_size = odd;
    });";
    let all = "layout = {}; label.text = 'a b'; slider = {}; text_field.text = 'a'; behaviors.g = {}";
    let mut play =
        sketch(script, &[format!("root: ui.anchor = 'center'; {all}"), format!("o: parent = 'root'; {all}")]).play();
    for _ in 0..2 {
        play.click([480.0, 270.0]).ticks(1);
        Picture::default().draw(&play.run, 1.0);
        assert!(rectangle(&play, "o").iter().all(|side| side.is_finite()));
    }
}

#[test]
fn a_layout_that_has_long_been_still_follows_each_change_to_what_is_in_it() {
    let cases = [
        ("set_shape_points(a, make_list([-15, 0], [15, 0], [0, 9]));", 40.0),
        ("a.scale = [2, 1];", 50.0),
        ("destroy(a);", 10.0),
        ("set_parent(a);", 10.0),
        (r#"set_parent(spawn("more"), me);"#, 37.0),
        ("a.position = [99, 99];", 30.0),
    ];
    for (steps, right) in cases {
        let objects = [
            "root: ui = { anchor = 'top_left', size = [99, 20] }; layout = { direction = 'row', gap = 0, justify = 'end' }
             behaviors.g.with.a = 'a'",
            "first: parent = 'root'; ui.size = [10, 10]",
            "a: parent = 'root'; shape = { kind = 'polygon', points = [[-10, 0], [10, 0], [0, 9]] }",
        ];
        let mut sketch = sketch(&format!(r#"on_key.pressed(key = "a", || {{ {steps} }});"#), &objects);
        let mut play = sketch.asset("more", "box.size = [7, 7]").play();
        play.ticks(9);
        play.tap("a").ticks(1);
        assert_eq!(rectangle(&play, "first")[0], 99.0 - right, "{steps}");
    }
}

#[test]
fn an_anchored_element_below_a_plain_object_stays_while_a_layout_moves_that() {
    let objects = [
        "root: ui.anchor = 'top_left'; layout = {}; behaviors.g.with.a = 'first'",
        "first: parent = 'root'; ui.size = [10, 10]",
        "picture: parent = 'root'; box = {}",
        "corner: parent = 'picture'; ui = { anchor = 'bottom_right', size = [20, 20] }",
    ];
    let mut play = sketch(r#"on_key.pressed(key = "a", || a.ui_size = [50, 50]);"#, &objects).play();
    play.ticks(9);
    play.tap("a").ticks(1);
    assert_eq!(rectangle(&play, "corner"), [940.0, 520.0, 20.0, 20.0]);
}
