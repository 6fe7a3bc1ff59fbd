//! Small projects as text, and the trees that they compile to.

use std::ptr;

use spindle_formats::containers::{DEEPEST, MOST_INSTANCES};
use spindle_formats::pack::{Object, Tree};
use spindle_formats::schema::{Component, Property};
use spindle_formats::text::Kind;
use spindle_formats::{Constant, Documents};

use crate::Build;

const FOLLOW: (&str, &str) = (
    "follow.graph.toml",
    "id = 'follow'
     variables.offset = { type = 'vec2' }
     variables.target = { type = 'object' }
     variables.gap = { type = 'float', local = true }",
);

/// A car with a wheel, and a driver who is a container too.
const CAR: [(&str, &str); 4] = [
    FOLLOW,
    ("wheel.object.toml", "id = 'wheel'\nz = 1\nrotation = 1\nscale = [1, 1]\nposition = [1, 1]\nbox = {}"),
    (
        "person.container.toml",
        "id = 'person'
         objects = [{ id = 'hat', asset = 'wheel', rotation = 2, scale = [2, 2], position = [2, 2], behaviors.follow.with.target = '.' }]",
    ),
    (
        "car.container.toml",
        "id = 'car'
         keep_on_scene_load = true
         behaviors.follow.with.target = 'driver/hat'
         objects = [
             { id = 'cap', parent = 'wheel' },
             { id = 'driver', asset = 'person', content.hat = { scale = [3, 3], position = [3, 3] } },
             { id = 'wheel', asset = 'wheel' },
         ]",
    ),
];

fn build<T: AsRef<str>>(files: impl IntoIterator<Item = (T, T)>) -> Build {
    let mut documents = Documents::default();
    for (file, text) in files {
        assert_eq!(Kind::of(file.as_ref()).unwrap().read(file.as_ref(), text.as_ref(), &mut documents), Ok(vec![]));
    }
    crate::compile(&documents, &Default::default())
}

/// The project of `files` and one scene with these objects.
fn scene(files: &[(&str, &str)], objects: &str) -> Build {
    let scene = format!("id = 'a'\ngroups = {{ on = {{}}, off = {{ enabled = false }} }}\nobjects = [{objects}]");
    build(files.iter().copied().chain([("a.scene.toml", scene.as_str())]))
}

fn problems(build: &Build) -> Vec<String> {
    build.problems.iter().map(|it| format!("{}: {}: {}", it.severity, it.place.file, it.message)).collect()
}

/// Each object as `parent > id`.
fn outline(tree: &Tree) -> Vec<String> {
    let parent = |object: &Object| object.parent.map(|parent| format!("{} > ", tree.objects[parent as usize].id));
    tree.objects.iter().map(|object| parent(object).unwrap_or_default() + &object.id).collect()
}

fn object<'a>(build: &'a Build, id: &str) -> &'a Object {
    build.pack.scenes[0].objects.iter().find(|object| object.id == id).unwrap()
}

fn value(build: &Build, id: &str, property: Property) -> Option<Constant> {
    object(build, id).values.iter().find(|(it, _)| *it == property).map(|(_, value)| value.clone())
}

fn target<'a>(tree: &'a Tree, id: &str) -> Option<&'a str> {
    let object = tree.objects.iter().find(|object| object.id == id).unwrap();
    let Some((2, Constant::Object(index))) = object.behaviors[0].values.last() else { panic!("{object:?}") };
    index.map(|index| tree.objects[index as usize].id.as_str())
}

#[test]
fn world_order_is_depth_first_with_siblings_as_listed() {
    let build = scene(
        &[],
        "{ id = 'c', parent = 'b' }, { id = 'z' }, { id = 'b' }, { id = 'd', parent = 'z' }, { id = 'a', parent = 'b' }",
    );
    assert_eq!(outline(&build.pack.scenes[0]), ["z", "z > d", "b", "b > c", "b > a"]);
}

#[test]
fn a_chain_or_a_cycle_of_any_length_needs_no_stack() {
    let chain: String = (1..50_000).map(|n| format!("{{ id = 'o{n}', parent = 'o{}' }},", n - 1)).collect();
    let build = scene(&[], &(chain + "{ id = 'o0', parent = 'o49999' }"));
    assert_eq!(problems(&build), ["error: a.scene.toml: `o1` is below itself"]);
    assert_eq!(build.pack.scenes[0].objects.last().unwrap().parent, Some(49_998));
}

#[test]
fn a_name_is_the_objects_own_else_one_written_in_its_asset_else_its_id() {
    let assets = [("n.object.toml", "id = 'n'\nname = 'Named'"), ("u.object.toml", "id = 'u'")];
    let build =
        scene(&assets, "{ id = 'a', asset = 'n', name = 'Own' }, { id = 'b', asset = 'n' }, { id = 'c', asset = 'u' }");
    let objects = build.pack.scenes.iter().chain(&build.pack.assets).flat_map(|tree| tree.objects.iter());
    assert_eq!(Vec::from_iter(objects.map(|object| &object.name)), ["Own", "Named", "c", "Named", "u"]);
}

#[test]
fn placed_values_are_laid_over_the_assets_key_by_key() {
    let asset = "id = 'x'\nbox = { size = [1, 2], color = '#000000' }\ntags = ['b', 'a', 'b']\nbehaviors.follow.with.offset = [1, 1]";
    let placed = "{ id = 'a', asset = 'x', box.size = [3, 4], behaviors.follow.with.target = 'b' }, { id = 'b', asset = 'x', tags = [] }";
    let build = scene(&[FOLLOW, ("x.object.toml", asset)], placed);
    let a = object(&build, "a");
    assert_eq!((a.parts[0].component, a.parts[0].values.len()), (Component::Box, 2));
    assert_eq!(a.parts[0].values[0], (Property::BoxSize, Constant::Vec2([3.0, 4.0])));
    assert_eq!(a.behaviors[0].values, [(0, Constant::Vec2([1.0, 1.0])), (2, Constant::Object(Some(1)))]);
    assert_eq!((&a.tags[..], &object(&build, "b").tags[..]), (&["a", "b"].map(String::from)[..], &[][..]));
}

#[test]
fn objects_share_the_lists_of_their_asset_that_they_leave_as_they_are() {
    let asset = "id = 'x'\nhitbox = {}\nbox = {}\ncolliders = { b = {}, a = {} }\ntags = ['t']\nbehaviors.follow = {}";
    let placed =
        "{ id = 'a', asset = 'x', z = 1 }, { id = 'b', asset = 'x', box.size = [3, 4] }, { id = 'c', asset = 'x' }";
    let build = scene(&[FOLLOW, ("x.object.toml", asset)], placed);
    let x = &build.pack.assets[0].objects[0];
    let shared = |it: &Object| {
        [ptr::eq(&*it.tags, &*x.tags), ptr::eq(&*it.parts, &*x.parts), ptr::eq(&*it.behaviors, &*x.behaviors)]
    };
    assert_eq!(["a", "b", "c"].map(|id| shared(object(&build, id))), [[true; 3], [true, false, true], [true; 3]]);
    assert!(x.parts.iter().all(|part| part.values.is_empty()));
    assert!(x.parts.is_sorted_by_key(|part| (part.component, &part.name)));
}

#[test]
fn each_kind_of_wrong_value_is_named() {
    for (keys, expected) in [
        ("postion = [0, 0]", "error: unknown key `postion`"),
        ("world_position = [0, 0]", "error: unknown key `world_position`"),
        ("box.colour = '#ffffff'", "error: unknown key `colour` in `box`"),
        ("box = 3", "error: expected a table, but this is a whole number"),
        ("z = 1.5", "error: expected a whole number, but this is a number with a fraction"),
        ("position = [0, nan]", "error: `position` must be a finite number, not NaN"),
        ("text.size = 0.5", "error: `size` must be at least 1, not 0.5"),
        ("text.size = 1001", "error: `size` must be at most 1000, not 1001"),
        ("tags = 'enemy'", "error: expected a list of tags, as in [\"enemy\", \"flying\"]"),
        ("parent = 'b'", "error: there is no object `b` to be the parent"),
        ("group = 'b'", "warning: this scene has no group `b`"),
        ("behaviors.folow = {}", "warning: there is no graph `folow`"),
        ("behaviors.follow.offset = [0, 0]", "error: unknown key `offset` in a behavior"),
        ("behaviors.follow.with.speed = 1", "error: the graph `follow` has no variable `speed`"),
        ("behaviors.follow.with.gap = 1", "error: `gap` is local to a flow, so an object cannot give it a value"),
        ("behaviors.follow.with.target = 'b'", "warning: this scene has no object `b`"),
    ] {
        let found = problems(&scene(&[FOLLOW], &format!("{{ id = 'a', {keys} }}")));
        assert_eq!(found, [expected.replacen(": ", ": a.scene.toml: ", 1)]);
    }
}

#[test]
fn a_mistake_in_an_asset_or_a_template_is_reported_once_at_its_file() {
    let container = "id = 'c'\nobjects = [{ id = 'i', asset = 'x', zz = 1, behaviors.follow.with.target = 'out' }]";
    let files = [FOLLOW, ("x.object.toml", "id = 'x'\nz = true"), ("c.container.toml", container)];
    let build = scene(&files, "{ id = 'out', asset = 'x' }, { id = 'b', asset = 'c' }, { id = 'c', asset = 'c' }");
    let files = Vec::from_iter(build.problems.iter().map(|problem| &problem.place.file));
    assert_eq!(files, ["c.container.toml", "c.container.toml", "x.object.toml"]);
    assert_eq!(target(&build.pack.scenes[0], "b/i"), None);
}

#[test]
fn a_start_scene_that_names_nothing_is_none() {
    let build = scene(&[("spindle.toml", "format = 1\nstart_scene = 'gone'")], "");
    assert_eq!(problems(&build), ["warning: spindle.toml: there is no scene `gone`"]);
    assert_eq!(build.pack.settings.start_scene, None);
}

#[test]
fn a_group_is_no_parent_and_holds_only_top_level_objects() {
    let build = scene(
        &[],
        "{ id = 'a', group = 'off', enabled = true }, { id = 'b', group = 'on' }, { id = 'c', parent = 'b', group = 'off' }",
    );
    assert_eq!(outline(&build.pack.scenes[0]), ["a", "b", "b > c"]);
    let group = |id| object(&build, id).group.map(|index| build.pack.groups[index as usize].as_str());
    assert_eq!(["a", "b", "c"].map(group), [Some("off"), Some("on"), None]);
    assert_eq!(problems(&build), ["warning: a.scene.toml: only a top-level object can be in a group"]);
}

#[test]
fn a_placed_container_is_one_root_with_its_instances_named_by_path() {
    let build = scene(&CAR, "{ id = 'flag', parent = 'c' }, { id = 'c', asset = 'car' }");
    assert_eq!(problems(&build), [""; 0]);
    let expected = ["c", "c > c/driver", "c/driver > c/driver/hat", "c > c/wheel", "c/wheel > c/cap", "c > flag"];
    assert_eq!(outline(&build.pack.scenes[0]), expected);
    let car = &build.pack.assets[object(&build, "c").asset.unwrap() as usize];
    assert_eq!((car.id.as_str(), car.objects.len(), car.objects[0].asset), ("car", 5, object(&build, "c").asset));
    assert_eq!(value(&build, "c", Property::KeepOnSceneLoad), Some(Constant::Bool(true)));
    assert_eq!(object(&build, "c/driver/hat").name, "hat");
}

#[test]
fn a_value_comes_from_the_placed_object_else_its_containers_else_its_asset() {
    let build =
        scene(&CAR, "{ id = 'c', asset = 'car', content.'driver/hat'.position = [4, 4] }, { id = 'd', asset = 'car' }");
    let of_hat = |property| value(&build, "c/driver/hat", property).unwrap();
    let expected = [Constant::Int(1), Constant::Float(2.0), Constant::Vec2([3.0; 2]), Constant::Vec2([4.0; 2])];
    assert_eq!([Property::Z, Property::Rotation, Property::Scale, Property::Position].map(of_hat), expected);
    assert_eq!(value(&build, "d/driver/hat", Property::Position), Some(Constant::Vec2([3.0; 2])));
}

#[test]
fn an_id_names_an_object_of_the_file_that_it_is_written_in() {
    let objects = "{ id = 'c', asset = 'car' }, { id = 'wheel', behaviors.follow.with.target = 'c/wheel' },
                   { id = 'd', asset = 'car', content.'driver/hat'.behaviors.follow.with.target = 'wheel' }";
    let Build { pack, .. } = scene(&CAR, objects);
    let targets = ["c", "d", "c/driver/hat", "d/driver/hat", "wheel"].map(|id| target(&pack.scenes[0], id).unwrap());
    assert_eq!(targets, ["c/driver/hat", "d/driver/hat", "c/driver", "wheel", "c/wheel"]);
    assert_eq!(target(&pack.assets[0], "car"), Some("car/driver/hat"));
}

#[test]
fn an_instances_structure_cannot_be_edited() {
    let objects = "{ id = 'c', asset = 'car', content.wheel = { parent = 'c', camera = {}, behaviors.follow = {} } },
                   { id = 'x', parent = 'c/wheel' }, { id = 'c/cap' }";
    let build = scene(&CAR, objects);
    let expected = [
        "error: a.scene.toml: nothing can be put below `c/wheel`, since it is inside a container",
        "error: a.scene.toml: the id `c/cap` is taken both by an object and by an instance of a container",
        "error: a.scene.toml: an instance's `parent` cannot be edited, only its values",
        "warning: a.scene.toml: this instance has no `camera`, so the edit does nothing",
        "warning: a.scene.toml: this instance has no `behaviors.follow`, so the edit does nothing",
    ];
    assert_eq!(problems(&build), expected);
    assert_eq!((object(&build, "c/wheel").parts.len(), object(&build, "c/wheel").behaviors.len()), (1, 0));
}

#[test]
fn an_instance_cannot_take_the_id_of_an_earlier_object() {
    let build = scene(&CAR, "{ id = 'c/driver/hat' }, { id = 'c', asset = 'car' }");
    let cause = "the id `c/driver/hat` is taken both by an object and by an instance of a container";
    assert_eq!(problems(&build), [format!("error: person.container.toml: {cause}")]);
}

#[test]
fn an_edit_whose_target_is_gone_is_a_warning() {
    let build = scene(&CAR, "{ id = 'c', asset = 'car', content.weel.z = 2 }");
    assert_eq!(problems(&build), ["warning: a.scene.toml: `c` holds no object `weel`"]);
    assert_eq!(build.problems[0].help.as_deref(), Some("did you mean `wheel`?"));
}

/// Containers `c0`, `c1` and so on, each of which holds `width` of the next. The last holds `last`.
fn nest(depth: usize, width: usize, last: &str) -> Vec<(String, String)> {
    let container = |level: usize| {
        let inner = if level + 1 == depth { last.to_owned() } else { format!("c{}", level + 1) };
        let objects: String = (0..width).map(|n| format!("{{ id = 'o{n}', asset = '{inner}' }},")).collect();
        (format!("c{level}.container.toml"), format!("id = 'c{level}'\nobjects = [{objects}]"))
    };
    (0..depth).map(container).collect()
}

#[test]
fn a_container_that_holds_itself_is_an_error() {
    for depth in [1, 3, 2000] {
        assert_eq!(
            problems(&build(nest(depth, 2, "c0"))),
            ["error: c0.container.toml: the container `c0` holds itself"]
        );
    }
    assert_eq!(build(nest(2, 1, "c0")).problems[0].help.as_deref(), Some("it goes c0 → c1 → c0"));
}

#[test]
fn containers_nest_up_to_the_limit_and_no_deeper() {
    assert_eq!(build(nest(DEEPEST, 1, "")).pack.assets[0].objects.len(), DEEPEST + 1);
    let expected = ["error: c0.container.toml: containers can lie 32 deep at most, and `c0` goes deeper"];
    assert_eq!(problems(&build(nest(DEEPEST + 1, 1, ""))), expected);
}

#[test]
fn containers_that_multiply_past_the_limit_are_refused_unexpanded() {
    let build = build(nest(30, 10, ""));
    assert!(build.problems.len() == 1 && build.problems[0].message.contains(&MOST_INSTANCES.to_string()));
    assert_eq!(build.pack.assets[0].objects.len(), 11);
}
