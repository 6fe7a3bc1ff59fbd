//! Menus, their buttons and volume sliders.

use super::*;

/// Escape opens `first`, whose buttons open `second`, load and restart. That has a slider, and a button that closes it.
fn game() -> Play {
    let mut sketch = sketch(
        r#"on_action.pressed(action = "pause", || spawn("first"));
        on_key.pressed(key = "t", || log("playing at {volume_setting(music)}"));
        on_key.pressed(key = "k", || save_game());
        on_start(|| log("started")); let music: channel = "music";"#,
    );
    let button = |values| format!("button = {{}}\nbehaviors.stock-button.with = {{ {values} }}");
    let slider = "slider.step = 0.25\nbehaviors.stock-volume.with.channel = 'music'".to_owned();
    let first = vec![
        button("does = 'open', menu = 'second'"),
        button("does = 'load_game'"),
        button("does = 'restart', scene = 'b'"),
    ];
    for (z, (id, widgets)) in
        [("first", first), ("second", vec![slider, button("does = 'close'")])].into_iter().enumerate()
    {
        let widgets = widgets.iter().enumerate().map(|(n, it)| format!("[[objects]]\nid = 'w{n}'\nz = {z}\n{it}\n"));
        let root = format!("id = '{id}'\nz = {z}\nui.anchor = 'center'\nlayout = {{}}\nbehaviors.stock-menu = {{}}\n");
        sketch.file(&format!("{id}.container.toml"), &(root + &String::from_iter(widgets)));
    }
    let mut play = sketch.scene("a", &["x: behaviors.g = {}"]).scene("b", &["y"]).play();
    play.ticks(1);
    play
}

fn taps(play: &mut Play, keys: &str) -> Vec<String> {
    let said = keys.split(' ').flat_map(|key| [tap(play, key), play.ticks(2)].concat()).collect();
    assert_eq!(play.problems(), [""; 0]);
    said
}

#[test]
fn the_game_is_paused_until_the_last_menu_is_closed_and_escape_closes_only_the_one_in_front() {
    let mut play = game();
    assert_eq!(taps(&mut play, "escape t enter left t escape t"), [""; 0]);
    assert!(play.names().contains(&"first") && !play.names().contains(&"second"));
    assert_eq!(taps(&mut play, "enter left down enter t escape t"), ["playing at 0.5"]);
    assert_eq!(play.names(), ["x"]);
}

#[test]
fn the_button_that_loads_is_passed_over_until_there_is_a_saved_game() {
    let mut play = game();
    taps(&mut play, "escape down enter");
    assert_eq!(play.run.scene(), "b");
    assert_eq!(taps(&mut game(), "k escape down enter t"), ["started", "playing at 1"]);
}
