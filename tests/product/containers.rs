//! Containers and groups in a running game.

use crate::folder::Folder;

/// Logs `NAME: WORD TARGET` on start.
const GREET: &str = "id = 'greet'
    variables = { word = { type = 'text', value = 'hello' }, target = { type = 'object' } }
    [nodes]
    start = { type = 'on_start', then.out = 'say' }
    me = { type = 'self' }
    word = { type = 'get_variable', variable = 'word' }
    target = { type = 'get_variable', variable = 'target' }
    line = { type = 'format', template = '{a}: {b} {c}', from = { a = 'me.object', b = 'word.value', c = 'target.value' } }
    say = { type = 'log', from.value = 'line.result' }";

const PERSON: &str = "id = 'person'
    objects = [{ id = 'hat', behaviors.greet.with.target = '.' }]";

const CAR: &str = "id = 'car'
    behaviors.greet.with.target = 'driver/hat'
    objects = [{ id = 'driver', asset = 'person', content.hat.behaviors.greet.with.word = 'hi' }]";

fn log(objects: &str, more: &[(&str, &str)]) -> Vec<String> {
    let scene = format!("id = 'a'\ngroups.off.enabled = false\nobjects = [{objects}]");
    let files = [("greet.graph.toml", GREET), ("person.container.toml", PERSON), ("car.container.toml", CAR)];
    let folder = Folder::with(&[&files, more, &[("a.scene.toml", &scene)]].concat());
    let outcome = folder.spindle("run", &["--headless", "--ticks", "3"]).ends(0, &[]);
    assert_eq!(outcome.stderr, "");
    outcome.stdout.lines().map(str::to_owned).collect()
}

#[test]
fn each_placed_container_has_instances_of_its_own_with_its_edits() {
    let objects = "{ id = 'one', asset = 'car' },
        { id = 'two', asset = 'car', content = { driver.name = 'Ada', 'driver/hat' = { name = 'cap', behaviors.greet.with.word = 'yo' } } }";
    assert_eq!(log(objects, &[]), ["one: hello hat", "hat: hi driver", "two: hello cap", "cap: yo Ada"]);
}

#[test]
fn spawning_a_container_gives_its_whole_tree_with_its_references() {
    let maker = "id = 'make'
        nodes.start = { type = 'on_start', then.out = 'spawn' }
        nodes.spawn = { type = 'spawn', with.asset = 'car' }";
    let lines = log("{ id = 'maker', behaviors.make = {} }", &[("make.graph.toml", maker)]);
    assert_eq!(lines, ["car: hello hat", "hat: hi driver"]);
}

#[test]
fn a_kept_container_travels_whole_and_stands_in_for_the_next_scenes() {
    let leave = "id = 'leave'
        nodes.start = { type = 'on_start', then.out = 'load' }
        nodes.load = { type = 'load_scene', with.scene = 'b' }";
    let next = "id = 'b'
        objects = [{ id = 'double', asset = 'car', keep_on_scene_load = true }, { id = 'fan', behaviors.greet.with.target = 'double' }]";
    let objects = "{ id = 'one', asset = 'car', keep_on_scene_load = true }, { id = 'door', behaviors.leave = {} }";
    let lines = log(objects, &[("leave.graph.toml", leave), ("b.scene.toml", next)]);
    assert_eq!(lines, ["one: hello hat", "hat: hi driver", "fan: hello one"]);
}

#[test]
fn the_objects_of_a_group_that_is_off_do_not_start() {
    assert_eq!(
        log("{ id = 'one', asset = 'car', group = 'off' }, { id = 'two', asset = 'person' }", &[]),
        ["hat: hello two"]
    );
}
