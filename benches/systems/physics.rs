//! A tick of 2,000 bodies that never rest, against rapier stepping the same world by itself; characters; and rays.

use rapier2d::prelude::{
    CoefficientCombineRule, ColliderBuilder, IntegrationParameters, PhysicsWorld, RigidBodyBuilder, Vector,
};
use spindle_formats::Datum;
use spindle_formats::schema::Property;
use spindle_runtime::{Options, Run};
use spindle_test_kit::Sketch;

use crate::timing::{best_of, seconds};

const BODIES: u16 = 2000;
/// In one round. Rivals take short turns, so that a busy machine disturbs them alike.
const TICKS: u32 = 10;
/// The center and the size of each side of a square drum.
const WALLS: [[[f32; 2]; 2]; 4] = [
    [[0.0, 550.0], [1200.0, 100.0]],
    [[0.0, -550.0], [1200.0, 100.0]],
    [[550.0, 0.0], [100.0, 1200.0]],
    [[-550.0, 0.0], [100.0, 1200.0]],
];
/// In degrees a second.
const SPIN: f32 = 10.0;

fn place(index: u16) -> [f32; 2] {
    [f32::from(index % 50) * 18.0 - 440.0, f32::from(index / 50) * 18.0 - 250.0]
}

/// Boxes and balls that tumble in a turning drum. `keys` are given to each.
fn drum(keys: &str) -> Run {
    let mut sketch = Sketch::new();
    sketch.graph("count", "let hits: int; on_collision.enter(|| hits += 1);");
    let walls = WALLS
        .iter()
        .enumerate()
        .map(|(it, [at, size])| format!("; colliders.w{it} = {{ offset = {at:?}, size = {size:?} }}"));
    let drum = format!("drum: body = {{ kind = 'kinematic', spin = {SPIN} }}{}", walls.collect::<String>());
    let bodies = (0..BODIES).map(|index| {
        let shape = if index % 2 == 0 { "size = [16, 16]" } else { "shape = 'circle', radius = 8" };
        format!("b{index}: position = {:?}; body = {{}}; colliders.main = {{ {shape} }}; {keys}", place(index))
    });
    start(sketch.scene("drum", &[drum].into_iter().chain(bodies).collect::<Vec<_>>()))
}

fn bare_drum() -> PhysicsWorld {
    let integration_parameters = IntegrationParameters { length_unit: 50.0, ..IntegrationParameters::default() };
    let mut world = PhysicsWorld { gravity: Vector::Y * 980.0, integration_parameters, ..PhysicsWorld::default() };
    let drum = world.insert_body(RigidBodyBuilder::kinematic_velocity_based().angvel(SPIN.to_radians()));
    for [center, [width, height]] in WALLS {
        world
            .insert_collider(ColliderBuilder::cuboid(width / 2.0, height / 2.0).translation(center.into()), Some(drum));
    }
    for index in 0..BODIES {
        let shape = if index % 2 == 0 { ColliderBuilder::cuboid(8.0, 8.0) } else { ColliderBuilder::ball(8.0) };
        let body = RigidBodyBuilder::dynamic().translation(place(index).into());
        world.insert(body, shape.mass(1.0).friction_combine_rule(CoefficientCombineRule::Min));
    }
    world
}

/// 2,000 fixed tiles in a row, and 200 objects with these keys above them.
fn level(keys: &str) -> Run {
    let mut sketch = Sketch::new();
    sketch.graph("walk", "on_tick(|| if character_state().on_floor { me.velocity = [60, -100]; });");
    sketch.graph("look", "on_tick(|| { cast_ray(from = me.position, to = me.position + [200, 100]); });");
    let tiles = (0..2000).map(|index| format!("t{index}: position = [{}, 32]; colliders.main = {{}}", index * 32));
    let others = (0..200).map(|index| format!("o{index}: position = [{}, 0]; {keys}", index * 100));
    start(sketch.scene("level", &tiles.chain(others).collect::<Vec<_>>()))
}

fn start(sketch: &Sketch) -> Run {
    Run::start(&sketch.game(), &Options::default()).expect("there is a scene")
}

fn milliseconds(mut tick: impl FnMut()) -> f64 {
    seconds(|| (0..TICKS).for_each(|_| tick())) * 1e3 / f64::from(TICKS)
}

pub(crate) fn run() {
    let (mut bare, mut runs) = (bare_drum(), [drum(""), drum("behaviors.count = {}")]);
    let mut round = || {
        let [plain, listening] = runs.each_mut().map(|run| milliseconds(|| run.tick(&[])));
        [milliseconds(|| bare.step()), plain, listening]
    };
    // The bodies have yet to land, which is not what is measured.
    best_of(18, &mut round);
    let [step, plain, listening] = best_of(48, round);
    assert!(bare.bodies.iter().filter(|(_, body)| body.is_sleeping()).count() < usize::from(BODIES / 20));
    let at_rest = |run: &Run, key| run.object(key).and_then(|it| it.get(Property::Spin)) == Some(Datum::Float(0.0));
    assert!(runs.iter().all(|run| run.objects().filter(|&key| at_rest(run, key)).count() < usize::from(BODIES / 20)));

    println!("| work | ms a tick | against rapier |\n|---|---|---|");
    println!("| rapier's step alone, 2,000 tumbling bodies | {step:.2} | |");
    println!("| a tick of the same | {plain:.2} | {:.2}× |", plain / step);
    println!("| the same, each hearing `on_collision` | {listening:.2} | {:.2}× |", listening / step);
    for (what, keys) in [
        ("200 hopping characters", "body.kind = 'character'; colliders.main = {}; behaviors.walk = {}"),
        ("200 rays", "behaviors.look = {}"),
    ] {
        let mut run = level(keys);
        let [best] = best_of(30, || [milliseconds(|| run.tick(&[]))]);
        println!("| {what} among 2,000 fixed boxes | {best:.2} | |");
    }
}
