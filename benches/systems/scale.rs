//! What ten times as much costs, and a million objects.

use std::cell::RefCell;
use std::fs::{self, File};
use std::time::Duration;

use rapier2d::prelude::{ColliderBuilder, IntegrationParameters, PhysicsWorld, RigidBodyBuilder, Vector};
use spindle_formats::pack::Pack;
use spindle_project::Project;
use spindle_runtime::{Game, InputEvent, Key, Options, Registry, Run};
use spindle_test_kit::{Sketch, outside};
use tempfile::TempDir;

use crate::timing::{best_of, resident, seconds};

const MOVER: &str = "let speed: vec2 = [40, 25]; on_tick(|delta| { me.position += speed * delta; if me.position.x > 900 { speed = speed * -1; } });";
const SLEEPER: &str = "on_start(|| wait(1000));";
const SIZES: [usize; 2] = [10_000, 100_000];

/// Keys spawn `count` units, destroy them, load the scene again and save the game. `placed` are in the scene.
fn sketch(script: &str, count: usize, placed: usize) -> Sketch {
    let mut sketch = Sketch::new();
    sketch.graph("unit", script);
    sketch.asset("unit", "tags = ['unit']; behaviors.unit = {}");
    sketch.graph(
        "keys",
        &format!(
            r#"on_key.pressed(key = "a", || for n in 0..{count} {{ spawn("unit", [n % 900, 0]); }});
            on_key.pressed(key = "d", || for unit in objects_with_tag("unit") {{ destroy(unit); }});
            on_key.pressed(key = "l", || load_scene("field"));
            on_key.pressed(key = "s", || assert(save_game()));"#
        ),
    );
    let units = (0..placed).map(|it| format!("u{it}: asset = 'unit'; remember = true"));
    sketch.scene("field", &Vec::from_iter(units.chain(["keys: behaviors.keys = {}".into()])));
    sketch
}

fn tap(run: &mut Run, key: &str) {
    run.tick(&[true, false].map(|down| InputEvent::Key { key: Key::named(key).expect("it is a key"), down }));
    assert!(!run.has_faulted(), "{:?}", Vec::from_iter(run.output()));
}

fn start(game: &Game) -> Run {
    Run::start(game, &Options::default()).expect("there is a scene")
}

fn million() {
    let (game, before) = (sketch(MOVER, 1_000_000, 0).game(), resident());
    let mut run = start(&game);
    tap(&mut run, "a");
    let [tick] = best_of(300, || [seconds(|| run.tick(&[]))]);
    // As a player does in every second.
    std::thread::sleep(Duration::from_secs(2));
    spindle_player::give_back_memory();
    println!(
        "A million moving objects: {:.1} ms a tick, and {:.0} MB more in the process.\n",
        tick * 1e3,
        resident() - before
    );
}

/// `time` is given 0 for the small size, and 1 for the large.
///
/// A round has the mean of ten small ones. One alone would fit into a quiet moment of the machine more often than a large one.
fn report(work: &str, time: &dyn Fn(usize) -> f64) {
    let [small, large] = best_of(7, || [(0..10).map(|_| time(0)).sum::<f64>() / 10.0, time(1)]);
    println!("| {work} | {:.3} | {:.3} | {:.1} |", small * 1e3, large * 1e3, large / small);
}

fn load(bytes: &[u8]) -> Game {
    Game::load(Pack::from_bytes(bytes).expect("it is whole"), &Registry::default()).expect("it loads")
}

/// So many graphs, object assets and scenes. The first scene has one object of each asset, and all listen for each other.
fn kinds(count: usize) -> Sketch {
    let mut sketch = Sketch::new();
    let unit = |it: usize| format!("u{it}: asset = 'unit{it}'; position = {:?}", [it % 20 * 40, it / 20 * 40]);
    sketch.scene("all", &Vec::from_iter((0..count).map(unit)));
    for it in 0..count {
        let asks = format!(r#"on_start(|| me.z = count_with_tag("tag{it}")); on_overlap.enter(|| me.z += 1);"#);
        sketch.graph(&format!("unit{it}"), &format!("{MOVER} {asks}"));
        sketch.asset(&format!("unit{it}"), &format!("tags = ['tag{it}']; hitbox = {{}}; behaviors.unit{it} = {{}}"));
        sketch.scene(&format!("room{it}"), &[format!("u: asset = 'unit{it}'")]);
    }
    sketch
}

/// The seconds that it takes to have small files on the disk for good.
fn plain_files(count: usize) -> f64 {
    let folder = TempDir::new().expect("there is a folder for temporary files");
    let paths = Vec::from_iter((0..count).map(|it| folder.path().join(it.to_string())));
    let write = || {
        paths.iter().try_for_each(|path| fs::write(path, MOVER))?;
        paths.iter().try_for_each(|path| File::options().write(true).open(path)?.sync_all())
    };
    seconds(|| write().expect("the disk has room"))
}

fn assets() {
    println!("\n| graphs, object assets and scenes | 300 of each, ms | 3,000 of each, ms | ratio |\n|---|---|---|---|");
    const COUNTS: [usize; 2] = [300, 3000];
    let sketches = COUNTS.map(kinds);
    let save = |size: usize| {
        let folder = TempDir::new().expect("there is a folder for temporary files");
        Project::create(folder.path()).expect("the folder is new");
        let mut project = Project::open(folder.path()).expect("it opens");
        project.edit("Fill it", |documents| *documents = sketches[size].documents.clone());
        (seconds(|| project.save().expect("it is saved")), folder)
    };
    report("saving the project", &|size| save(size).0);
    report("the disk alone, writing as many files", &|size| plain_files(3 * COUNTS[size]));
    let folders = [0, 1].map(|size| save(size).1);
    report("opening it", &|size| seconds(|| Project::open(folders[size].path()).expect("it opens")));
    report("compiling it", &|size| seconds(|| sketches[size].build()));
    let packs = sketches.each_ref().map(|it| it.build().pack.to_bytes());
    report("loading its pack, and starting", &|size| seconds(|| start(&load(&packs[size]))));
    let runs = packs.each_ref().map(|it| start(&load(it)));
    report("ten ticks of one object of each", &|size| {
        let mut run = runs[size].clone();
        seconds(|| (0..10).for_each(|_| run.tick(&[])))
    });
}

fn scene_loads() {
    println!("\n| work | 1,000, ms | 10,000, ms | ratio |\n|---|---|---|---|");
    let first = start(&sketch(SLEEPER, 0, 20).game());
    report("scene loads in a row, of 20 remembered objects", &|size| {
        let mut run = first.clone();
        seconds(|| (0..SIZES[size] / 10).for_each(|_| tap(&mut run, "l")))
    });
}

/// What each object does in every tick. The first alone has the tag `chief`.
const CHATTER: [(&str, &str); 2] = [
    (
        "listens, and sends to a rare tag",
        r#"on_tick(|| send_to_tag(message = "news", tag = "chief")); on_message(message = "news", || me.z += 1);"#,
    ),
    (
        "moves by itself, and a few seek the nearest",
        r#"let turn: int; on_start(|| turn = random_int(0, 499)); on_tick(|| { me.z += 1; me.position += [1, 0];
        if turn == 0 { me.rotation = nearest_object(me.position).distance; } });"#,
    ),
];

fn chatter() {
    println!("\n| a tick in which each object | 10,000, ms | 100,000, ms | ratio |\n|---|---|---|---|");
    for (what, script) in CHATTER {
        let runs = SIZES.map(|count| {
            let mut sketch = Sketch::new();
            sketch.message("news", "").graph("unit", script);
            let unit = |it: usize| {
                let tag = if it == 0 { "chief" } else { "unit" };
                format!("u{it}: tags = ['{tag}']; position = {:?}; behaviors.unit = {{}}", [it % 300 * 9, it / 300 * 9])
            };
            RefCell::new(start(&sketch.scene("field", &Vec::from_iter((0..count).map(unit))).game()))
        });
        report(what, &|size| seconds(|| tap(&mut runs[size].borrow_mut(), "z")));
    }
}

/// Objects that have nothing to do, each kind with how many of it move.
const IDLERS: [(&str, &str, usize); 14] = [
    ("fixed colliders", "colliders.main = {}", 0),
    ("sensors that listen", "colliders.main.sensor = true; behaviors.ear = {}", 0),
    ("sleeping bodies", "body.gravity_scale = 0; colliders.main = {}", 0),
    ("sleeping bodies that listen", "body.gravity_scale = 0; colliders.main = {}; behaviors.ear = {}", 0),
    ("characters that stand", "body = { kind = 'character', gravity_scale = 0 }; colliders.main = {}", 0),
    ("cameras", "camera.smoothing = 0.2", 0),
    ("cameras, ten of which move", "camera.smoothing = 0.2", 10),
    ("buttons", "button.text = 'Go'", 0),
    ("buttons, ten of which move", "button.text = 'Go'", 10),
    ("hidden menus", "ui.menu = true; visible = false", 0),
    ("boxes that hear the mouse", "box = {}; behaviors.hover = {}", 0),
    ("emitters that are off", "particles.emitting = false", 0),
    ("hitboxes that listen", "hitbox = {}; behaviors.ear = {}", 0),
    ("hitboxes, ten of which move", "hitbox = {}", 10),
];

fn idlers() {
    println!("\n| 100 ticks in which one body roams among | 10,000, ms | 100,000, ms | ratio |\n|---|---|---|---|");
    for (what, keys, moving) in IDLERS {
        let runs = SIZES.map(|count| {
            let mut sketch = Sketch::new();
            sketch.graph("ear", "on_collision.enter(|| me.z += 1); on_overlap.enter(|| me.z += 1);");
            sketch.graph("hover", "on_hover.entered(|| me.z += 1);");
            sketch.graph("drift", "on_tick(|| me.position += [0, -1]);");
            let unit = |it: usize| {
                let drifts = if it < moving { "; behaviors.drift = {}" } else { "" };
                format!("u{it}: position = {:?}; {keys}{drifts}", [it % 300 * 80, it / 300 * 80])
            };
            let body = "body = { gravity_scale = 0, velocity = [0, 60] }; colliders.main = {}";
            let hero = format!("hero: position = [-99, 0]; {body}; hitbox = {{}}; behaviors.ear = {{}}");
            sketch.media("wall.png", &outside::png([16, 16], outside::RED));
            sketch.file("wall.tileset.toml", "id = 'wall'\nimage = 'wall.png'\ntiles.0.solid = true");
            sketch.file("map.tilemap.toml", "id = 'map'\ntile_sets = ['wall']\ncell_size = [16, 16]\nrows.0 = '0 0'");
            let map = "map: position = [-200, 0]; tiles.map = 'map'".to_owned();
            let mut run =
                start(&sketch.scene("field", &Vec::from_iter((0..count).map(unit).chain([hero, map]))).game());
            run.tick(&[InputEvent::MouseMoved { position: [40.0, 40.0] }]);
            (0..100).for_each(|_| run.tick(&[]));
            RefCell::new(run)
        });
        report(what, &|size| seconds(|| (0..100).for_each(|_| runs[size].borrow_mut().tick(&[]))));
    }
}

/// What a scene load costs if each of its objects has this to do when it starts.
const ERRANDS: [(&str, &str); 8] = [
    ("finds another by its name", "me.rotation = first_named(next).rotation;"),
    ("destroys one and counts the rest", r#"destroy(spawn("bit")); me.z = count_with_tag("unit");"#),
    ("makes a joint and drives it", "add_pin_joint(position = me.position); set_joint_motor(me, 9);"),
    ("makes a joint and ends it", "add_pin_joint(position = me.position); remove_joints(me);"),
    ("steps towards the nearest", "me.position = move_toward(me.position, nearest_object(me.position).position, 1);"),
    ("counts its neighbors", r#"me.z = list_length(objects_within(me.position, 60, "unit"));"#),
    ("casts a ray", "me.visible = cast_ray(from = me.position, to = me.position + [0, 30]).hit;"),
    ("starts a timer and waits", r#"start_timer("t", 9); wait(9);"#),
];

/// The seconds that rapier takes by itself for a step, to replace its field of balls, and for the next step.
fn plain_bodies(count: usize) -> f64 {
    let integration_parameters = IntegrationParameters { length_unit: 50.0, ..IntegrationParameters::default() };
    let mut world = PhysicsWorld { gravity: Vector::Y * 980.0, integration_parameters, ..PhysicsWorld::default() };
    let fill = |world: &mut PhysicsWorld| {
        let body =
            |it| RigidBodyBuilder::dynamic().translation(Vector::new((it % 200) as f32, (it / 200) as f32) * 40.0);
        let bodies = Vec::from_iter((0..count).map(|it| world.insert(body(it), ColliderBuilder::ball(4.0)).0));
        world.step();
        bodies
    };
    let old = fill(&mut world);
    seconds(|| {
        world.step();
        old.into_iter().for_each(|body| drop(world.remove_body(body)));
        fill(&mut world)
    })
}

/// The seconds of a tick that ends with a scene load, and of the next, in which the new bodies have their first step.
fn load_of_bodies(run: &Run) -> f64 {
    let mut run = run.clone();
    run.tick(&[]);
    seconds(|| {
        tap(&mut run, "l");
        run.tick(&[]);
    })
}

/// A scene of bodies that take these steps when they start, and of one that may be kept.
fn field(count: usize, steps: &str, is_kept: bool) -> Run {
    let mut sketch = Sketch::new();
    sketch.graph("unit", &format!("let next: text; on_start(|| {{ {steps} }});"));
    sketch.graph("keys", r#"on_key.pressed(key = "l", || load_scene("field"));"#);
    sketch.asset("unit", "tags = ['unit']; body = {}; colliders.main = { shape = 'circle', radius = 4 }");
    let unit = |it: usize| {
        let (x, y, next) = (it % 200 * 40, it / 200 * 40, (it + 1) % count);
        format!("u{it}: asset = 'unit'; name = 'u{it}'; position = [{x}, {y}]; behaviors.unit.with.next = 'u{next}'")
    };
    let others = [
        "keys: behaviors.keys = {}".into(),
        format!("hero: body = {{}}; colliders.main = {{}}; position = [-99, 0]; keep_on_scene_load = {is_kept}"),
    ];
    start(&sketch.asset("bit", "").scene("field", &Vec::from_iter((0..count).map(unit).chain(others))).game())
}

fn errands() {
    const COUNTS: [usize; 2] = [2000, 20_000];
    println!("\n| a scene load, in which each body | 2,000, ms | 20,000, ms | ratio |\n|---|---|---|---|");
    report("is replaced by rapier alone", &|size| plain_bodies(COUNTS[size]));
    let rows = [("does nothing, while a kept one travels", "", true), ("does nothing", "", false)];
    for (errand, steps, is_kept) in rows.into_iter().chain(ERRANDS.map(|(errand, steps)| (errand, steps, false))) {
        let runs = COUNTS.map(|count| field(count, steps, is_kept));
        report(errand, &|size| load_of_bodies(&runs[size]));
    }
}

pub(crate) fn run() {
    million();
    objects();
    assets();
    scene_loads();
    chatter();
    idlers();
    errands();
}

fn objects() {
    println!("| work | 10,000, ms | 100,000, ms | ratio |\n|---|---|---|---|");
    let placed = SIZES.map(|size| sketch(MOVER, 0, size));
    report("compiling a scene", &|size| seconds(|| placed[size].build()));
    let packs = placed.each_ref().map(|it| it.build().pack.to_bytes());
    report("loading its pack, and starting", &|size| seconds(|| start(&load(&packs[size]))));
    let runs = placed.each_ref().map(|it| start(&it.game()));
    let of_key = |runs: &[Run; 2], size: usize, key| {
        let mut run = runs[size].clone();
        run.tick(&[]);
        seconds(|| tap(&mut run, key))
    };
    report("a scene load, with all remembered", &|size| of_key(&runs, size, "l"));
    // A save of all would be past its limit.
    let smaller = SIZES.map(|size| start(&sketch(MOVER, 0, size / 4).game()));
    report("saving a quarter of them", &|size| of_key(&smaller, size, "s"));
    for (script, what) in [(MOVER, "movers"), (SLEEPER, "sleepers")] {
        let mut runs = SIZES.map(|size| start(&sketch(script, size, 0).game()));
        report(&format!("spawning {what}"), &|size| of_key(&runs, size, "a"));
        runs.iter_mut().for_each(|run| tap(run, "a"));
        report(&format!("a tick of {what}"), &|size| of_key(&runs, size, "z"));
        report(&format!("destroying {what}"), &|size| of_key(&runs, size, "d"));
    }
}
