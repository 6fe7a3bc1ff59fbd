//! Random games of two sides that share their graphs and animations, and never touch.
//!
//! Our side begins in scene `a` and is kept, and its names begin with `our`. Theirs fills the scenes `a`, `b` and `c`,
//! each of which is loaded by the key of that name.

use std::fmt;

use fastrand::Rng;
use spindle_runtime::{InputEvent, Key};
use spindle_test_kit::Sketch;

use super::{TONE, animation};

pub(super) const GRAPHS: [&str; 3] = ["g0", "g1", "g2"];
pub(super) const OUR_SOUND: &str = "our.flac";

const VARIABLES: &str = "let ours: bool; let mate: object; let brood: asset; let tune: sound; let tangled: bool;
    let lasting: bool;
    let child: object; let count: int; let note: text; let voice: int; #[local] let held: text;";

/// Only what was spawned is destroyed: a placed object would be built anew when its scene is. Only our side calls the
/// nodes of physics, each of which has it take in all objects that are new or switched, in the order of that moment.
const DEEDS: &[&str] = &[
    r#"held = "{count} at {me.position}"; wait(SECONDS); note = held"#,
    "for i in 0..3 { wait(SECONDS); count += i; }",
    r#"start_timer("t", SECONDS, FLAG)"#,
    r#"cancel_timer("t")"#,
    r#"trigger(machine = "mood", name = "poke")"#,
    r#"set_state(machine = "mood", state = "b")"#,
    r#"if ours { trigger(machine = "day", name = "poke"); }"#,
    "if ours { game.score += count; set_time_scale(0.5 + count % 3 * 0.5); }",
    r#"tween(property = "position", to = me.position + [20, -9], seconds = SECONDS, wait = FLAG)"#,
    r#"tween(property = "z", object = mate, to = count, seconds = SECONDS, easing = "back_out", wait = FLAG)"#,
    r#"play_animation(animation = "sway", speed = 4 * SECONDS, restart = FLAG)"#,
    r#"play_animation(mate, "flash", wait = FLAG)"#,
    r#"pause_animation(mate, paused = FLAG)"#,
    "stop_sound(voice); voice = play_sound(tune, r#loop = FLAG, fade_in = SECONDS, range = 900)",
    "set_sound_pitch(voice, 0.5, SECONDS)",
    "stop_sound(voice, SECONDS)",
    "me.velocity = [count % 7 * 20 - 60, -150]; me.spin += 40",
    "if ours { apply_impulse(me, [30, -90], [1, 2]); }",
    "if ours { apply_force(mate, [900, 0], torque = 500); }",
    "if ours && tangled && is_valid(mate) { remove_joints(); add_spring_joint(me, mate); }",
    "teleport(me, [count % 5 * 30, -40])",
    "if !lasting { destroy(child); child = spawn(brood, me.position + [0, -40]); child.keep_on_scene_load = ours; }",
    "if !lasting { destroy(child); child = spawn(brood, me.position + [0, -40]); set_parent(child, me); }",
    "set_parent(me); me.keep_on_scene_load = ours",
    "if !lasting { mate.enabled = false; wait(SECONDS); mate.enabled = true; }",
    "me.runs_while_paused = FLAG",
];

const EVENTS: &[&str] = &[
    "on_start(",
    "on_start(",
    r#"on_timer(name = "t", "#,
    r#"on_animation_marker(name = "beat", "#,
    "on_animation_finished(",
    r#"on_state.enter(machine = "mood", state = "a", "#,
    r#"on_state.exit(machine = "mood", state = "b", "#,
    r#"on_state.enter(machine = "day", state = "b", "#,
];

/// Logs what only a graph can ask about.
const REPORT: &str = r#"on_late_tick(|| if ours {
    let mood = get_state(machine = "mood"); let day = get_state(machine = "day");
    let shown = animation_state(); let heard = sound_state(voice); let moving = is_tweening(property = "position");
    log("{me} {mood} {mood.seconds} {day} {day.seconds} {shown} {shown.seconds} {heard} {heard.seconds} {moving}");
    log("{me} {game.score} {time().seconds} {mate} {child}");
});
on_destroy(|| log("{me} goes"));"#;

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

fn seconds(rng: &mut Rng) -> String {
    format!("{:?}", f64::from(rng.u8(3..40)) / 100.0)
}

fn deeds(rng: &mut Rng) -> String {
    let deed = |_| {
        let deed = pick(rng, DEEDS).replace("SECONDS", &seconds(rng));
        deed.replace("FLAG", &rng.bool().to_string()) + ";"
    };
    (0..2).map(deed).collect()
}

fn script(rng: &mut Rng) -> String {
    let mut script = format!("{VARIABLES} {REPORT}");
    for (index, event) in EVENTS.iter().enumerate() {
        script += &format!(r#"{event}|| {{ count += 1; log("{{me}} hears {index}"); {} }});"#, deeds(rng));
    }
    script + &format!("on_tick(|| if time().ticks % {} == 1 {{ {} }});", rng.u8(5..20), deeds(rng))
}

fn machine(rng: &mut Rng) -> String {
    format!(
        "start = 'a'; states = ['a', 'b']; [transitions]
         poke = {{ to = 'a', on = 'poke' }}; go = {{ to = 'b', after = {} }}; back = {{ to = 'a', after = {} }}",
        seconds(rng),
        seconds(rng)
    )
}

/// Both sides lie in one place, on layers that do not meet.
#[derive(Clone, Copy)]
struct Side {
    name: &'static str,
    ties: Ties,
}

/// The solver takes contacts in the order of their bodies' slots, and the order shows in the result. Which slot a new body
/// gets depends on all others. So our side both touches and makes new bodies only in a game in which theirs is bare.
#[derive(Clone, Copy, PartialEq)]
enum Ties {
    /// No bodies, colliders or joints.
    Bare,
    /// Colliders that meet nothing, and one joint in each cart.
    Loose,
    /// Contacts and joints of every kind.
    Tangled,
    /// Tangled, but with no body that comes or goes.
    Lasting,
}

impl Side {
    fn is_tangled(self) -> bool {
        matches!(self.ties, Ties::Tangled | Ties::Lasting)
    }

    fn physics(self, body: &str, collider: &str) -> String {
        let mask = match self.ties {
            Ties::Bare => return String::new(),
            Ties::Loose => "default",
            Ties::Tangled | Ties::Lasting => self.name,
        };
        format!("{body}; colliders.main = {{ layer = '{self}', mask = ['{mask}'], {collider} }}")
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

/// The keys of an object with a body and a behavior, which may spawn `brood`.
fn actor(rng: &mut Rng, side: Side, mate: &str, brood: &str) -> String {
    let kind = pick(rng, &["dynamic", "dynamic", "dynamic", "kinematic", "character"]);
    let shape = pick(rng, &["size = [14, 10]", "shape = 'circle', radius = 6", "shape = 'capsule', size = [8, 16]"]);
    let links = format!("mate = '{mate}', brood = '{side}-{brood}', tune = '{side}.flac'");
    format!(
        "position = [{}, {}]; box = {{}}; animator.autoplay = '{}'; {}
         behaviors.drift = {{}}
         behaviors.{}.with = {{ ours = {}, tangled = {}, lasting = {}, {links} }}",
        rng.i32(-90..90),
        rng.i32(-60..40),
        pick(rng, &["sway", "flash"]),
        side.physics(&format!("body = {{ kind = '{kind}', spin = {} }}", rng.i32(-90..90)), shape),
        pick(rng, &GRAPHS),
        side.name == "our",
        side.is_tangled(),
        side.ties == Ties::Lasting,
    )
}

fn joint(rng: &mut Rng, other: &str) -> String {
    format!("joints.main = {{ kind = '{}', other = '{other}' }}", pick(rng, &["pin", "slider", "spring"]))
}

/// A side's container `cart`, whose objects spawn `crumb`s, and its sound.
fn assets(sketch: &mut Sketch, rng: &mut Rng, side: Side) {
    let wheel = format!("{side}-wheel");
    let [root, below] = [&wheel, "."].map(|mate| actor(rng, side, mate, "crumb"));
    let axle = if side.ties == Ties::Bare { String::new() } else { joint(rng, ".") };
    let cart = format!("id = '{side}-cart'; {root}; [[objects]]; id = '{wheel}'; {below}; {axle}");
    sketch.file(&format!("{side}-cart.container.toml"), &cart.replace(';', "\n"));
    let crumb = side.physics("body = {}", "size = [4, 4], bounce = 0.5");
    sketch.asset(&format!("{side}-crumb"), &format!("{crumb}; behaviors.drift = {{}}"));
    sketch.media(&format!("{side}.flac"), TONE);
}

/// A side's objects in one scene, in trees.
fn trees(rng: &mut Rng, side: Side) -> Vec<String> {
    let (count, keep) = (rng.usize(2..5), format!("keep_on_scene_load = {}", side.name == "our"));
    let floor = side.physics("", "size = [2000, 20]");
    let mut objects = vec![
        format!("{side}-floor: {keep}; position = [0, 70]; {floor}"),
        format!("{side}-placed: {keep}; asset = '{side}-cart'; position = [150, -30]"),
    ];
    for index in 0..count {
        let mate = format!("{side}-{}", (index + rng.usize(1..count)) % count);
        let mut keys = vec![format!("{side}-{index}: {keep}"), actor(rng, side, &mate, "cart")];
        keys.extend((index > 0 && rng.bool()).then(|| format!("parent = '{side}-{}'", rng.usize(..index))));
        keys.extend((side.is_tangled() && rng.bool()).then(|| joint(rng, &mate)));
        objects.push(keys.join("; "));
    }
    objects
}

pub(super) fn random_game(rng: &mut Rng) -> Sketch {
    let mut sketch = Sketch::new();
    sketch.settings("physics.layers = ['our', 'their']").shared("let score: int;").machine("day", &machine(rng));
    for graph in GRAPHS {
        sketch.graph(graph, &script(rng));
        sketch.machine(&format!("{graph}.mood"), &machine(rng));
    }
    sketch.graph("drift", "let age: float; on_tick(|delta| age += delta);");
    let doors = ["a", "b", "c"].map(|key| format!(r#"on_key.pressed(key = "{key}", || load_scene("{key}"));"#));
    sketch.graph("doors", &(doors.concat() + r#"on_key.pressed(key = "r", || restart_game());"#));
    animation(
        &mut sketch,
        "sway",
        "repeat = 'ping_pong'; markers = [{ time = 0.2, name = 'beat' }]
         rows.r = { property = 'box_size', keys = [{ time = 0, value = [1, 1] }, { time = 0.3, value = [9, 5] }] }",
    );
    animation(
        &mut sketch,
        "flash",
        "channel = 'glow'
         rows.r = { variable = 'drift.age', keys = [{ time = 0, value = 0 }, { time = 0.25, value = 7 }] }",
    );
    let ties =
        [[Ties::Tangled, Ties::Bare], [Ties::Loose, Ties::Tangled], [Ties::Lasting, Ties::Tangled]][rng.usize(..3)];
    let [ours, theirs] = [Side { name: "our", ties: ties[0] }, Side { name: "their", ties: ties[1] }];
    for side in [ours, theirs] {
        assets(&mut sketch, rng, side);
    }
    for scene in ["a", "b", "c"] {
        let mut objects = trees(rng, theirs);
        objects.extend((0..rng.u8(..40)).map(|index| format!("their-crowd-{index}: behaviors.drift = {{}}")));
        objects.push("doors: behaviors.doors = {}".into());
        objects.extend(if scene == "a" { trees(rng, ours) } else { Vec::new() });
        rng.shuffle(&mut objects);
        sketch.scene(scene, &objects);
    }
    sketch
}

/// A key goes down and up.
pub(super) fn press(key: &str) -> Vec<InputEvent> {
    [true, false].map(|down| InputEvent::Key { key: Key::named(key).unwrap(), down }).into()
}

/// Presses one of these keys in about one tick of six.
pub(super) fn random_input(rng: &mut Rng, keys: &[&str]) -> Vec<InputEvent> {
    if rng.u8(..6) == 0 { press(pick(rng, keys)) } else { Vec::new() }
}
