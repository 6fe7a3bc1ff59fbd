//! What recording costs a tick and the memory, and how long a seek and a hot swap take.

use std::path::Path;
use std::sync::Arc;

use spindle_formats::input::{InputEvent, Key};
use spindle_formats::recording::{Beginning, Recorder};
use spindle_formats::{Documents, Value};
use spindle_graph_compiler::{Compiler, Options as Flavor};
use spindle_project::{Live, Project};
use spindle_runtime::debug::{Change, Debugger, Past};
use spindle_runtime::{Game, Options, Registry, Run};
use spindle_test_kit::Sketch;

use crate::timing::{best_of, resident, seconds};

/// Ten minutes, which the rivals play in turns.
const TICKS: u64 = 36_000;
const TURN: u64 = 300;

fn crowd() -> Documents {
    let mut sketch = Sketch::new();
    let script = "let speed: vec2 = [40, 25]; let naps: int;
        on_start(|| while true { wait(random_float(5, 15)); naps += 1; });
        on_tick(|delta| { me.position += speed * delta; if length(me.position) > 500 { speed = speed * -1; } });";
    sketch.graph("unit", script);
    let units = (0..10_000)
        .map(|it| format!("u{it}: position = [{}, {}]; box = {{}}; behaviors.unit = {{}}", it % 100, it / 100));
    let balls = (0..200).map(|it| {
        format!(
            "b{it}: position = [{}, {}]; body = {{}}; colliders.main = {{ shape = 'circle', radius = 8 }}",
            it % 20 * 18 - 170,
            it / 20 * 18
        )
    });
    let sides =
        [[0, 300, 700, 100], [0, -300, 700, 100], [300, 0, 100, 700], [-300, 0, 100, 700]].into_iter().enumerate();
    let walls = sides.map(|(it, [x, y, width, height])| {
        format!("; colliders.w{it} = {{ offset = [{x}, {y}], size = [{width}, {height}] }}")
    });
    let drum = format!("drum: body = {{ kind = 'kinematic', spin = 20 }}{}", String::from_iter(walls));
    sketch.scene("a", &Vec::from_iter(units.chain(balls).chain([drum]))).documents.clone()
}

/// A player who begins the game, runs and jumps about, and tries again when it is lost.
fn input(tick: u64) -> Vec<InputEvent> {
    let name = ["enter", "right", "right", "space", "right", "left", "space"][(tick / 40 % 7) as usize];
    let key = Key::named(name).expect("there is such a key");
    Vec::from_iter([1, 39].contains(&(tick % 40)).then_some(InputEvent::Key { key, down: tick % 40 == 1 }))
}

/// Changes a number that is written on a node.
fn edit(documents: &mut Documents) {
    let values = documents
        .graphs
        .values_mut()
        .flat_map(|graph| Arc::make_mut(graph).nodes.values_mut())
        .flat_map(|it| it.with.values_mut());
    let mut numbers = values.filter_map(|it| if let Value::Int(number) = it { Some(number) } else { None });
    *numbers.next().expect("there is a number") += 1;
}

fn measure(name: &str, mut documents: Documents) {
    let (registry, mut compiler) = (Registry::default(), Compiler::default());
    let library = spindle_project::library(&registry);
    let [shipped, probed] = [Flavor::SHIPPED, Flavor::DEBUGGED].map(|flavor| {
        Game::load(compiler.compile(&documents, &library, flavor).pack, &registry).expect("it has no errors")
    });
    let [mut plain, mut filed] = [(); 2].map(|()| Run::start(&shipped, &Options::default()).expect("there is a scene"));
    let mut recorder = Recorder::new(&Beginning::default(), 60, 0);
    let (mut times, before) = ([0.0; 3], resident());
    let mut debugger = Debugger::new(&probed, Past::default()).expect("there is a scene");
    debugger.start();
    for first in (1..=TICKS).step_by(TURN as usize) {
        let inputs = Vec::from_iter((first..first + TURN).map(input));
        times[0] += seconds(|| inputs.iter().for_each(|it| plain.tick(it)));
        times[1] += seconds(|| inputs.iter().for_each(|it| debugger.play(it)));
        times[2] += seconds(|| {
            for input in &inputs {
                filed.tick(input);
                recorder.record(input, || filed.state_hash());
            }
        });
    }
    let grown = resident() - before;
    assert_eq!((debugger.timeline().tick(), debugger.run().state_hash()), (TICKS, plain.state_hash()));

    let mut random = fastrand::Rng::with_seed(1);
    let mut seek = |tick| {
        seconds(|| {
            debugger.go_to(tick, None);
            while debugger.work() {}
        })
    };
    let slowest_seek = (0..10).map(|_| seek(random.u64(..TICKS))).fold(0.0, f64::max);
    seek(TICKS);

    let mut live = Live::new(probed, &documents, Flavor::DEBUGGED);
    let [swap] = best_of(10, || {
        edit(&mut documents);
        let time = seconds(|| {
            let build = compiler.compile(&documents, &library, Flavor::DEBUGGED);
            live.follow(&documents, build, &library, &registry);
            debugger.change(Change::Swap(live.game().clone()));
        });
        [time]
    });
    assert_eq!(live.game().pack().program, compiler.compile(&documents, &library, Flavor::DEBUGGED).pack.program);
    let [tick, in_play, to_file] = [times[0] * 1e6 / TICKS as f64, times[1] / times[0], times[2] / times[0]];
    let (file, seek, swap) = (recorder.finish(0).len() / 1000, slowest_seek * 1e3, swap * 1e3);
    println!("| {name} | {tick:.0} | {in_play:.2}× | {to_file:.2}× | {grown:.0} | {file} | {seek:.0} | {swap:.1} |");
}

pub(crate) fn run() {
    println!(
        "| game | µs a tick | in Play | with `--record` | timeline, MB | file, kB | slowest seek, ms | hot swap, ms |"
    );
    println!("|---|---|---|---|---|---|---|---|");
    let sample =
        Project::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("games/lamplighter")).expect("it is a sample game");
    measure("Lamplighter", sample.documents().clone());
    measure("10,000 scripted objects and 200 bodies", crowd());
}
