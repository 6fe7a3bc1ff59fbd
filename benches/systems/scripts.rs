//! Whole ticks of graphs beside their twins in `twins.lua`, which must come to the same checksum.

use std::process::Command;

use spindle_runtime::{Game, InputEvent, Key, Options, Output, Run};
use spindle_test_kit::Sketch;

use crate::timing::{best_of, seconds};

const TWINS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/twins.lua");
const TICKS: u32 = 300;

struct Workload {
    name: &'static str,
    count: u64,
    script: &'static str,
    /// What an instance adds to the checksum.
    sum: &'static str,
    place: fn(u64) -> String,
}

fn scatter(index: u64, salt: u64) -> u64 {
    ((index * 3571 + salt * 7717) % 46337).pow(2) % 46337
}

fn somewhere(index: u64) -> String {
    format!("position = [{}, {}]", scatter(index, 1) % 900, scatter(index, 2) % 500)
}

const PLACE: &str = "floor((me.position.x + me.position.y) * 1000)";

const WORKLOADS: &[Workload] = &[
    Workload {
        name: "sparks",
        count: 10_000,
        script: "let vx: float; let vy: float; #[local] let x: float; #[local] let y: float;
            on_tick(|delta| {
                vy += 600 * delta;
                x = me.position.x + vx * delta;
                y = me.position.y + vy * delta;
                if y > 500 { y = 1000 - y; vy *= -0.99; }
                if x > 900 { x -= 900; }
                me.position = [x, y];
            });",
        sum: PLACE,
        place: |i| format!("{}; behaviors.unit.with.vx = {}", somewhere(i), scatter(i, 3) % 200),
    },
    Workload {
        name: "hunters",
        count: 10_000,
        script: "let stamina: float; #[local] let to: vec2; #[local] let gap: float;
            on_tick(|delta| {
                to = [450, 250] - me.position;
                gap = sqrt(to.x * to.x + to.y * to.y);
                if gap < 20 {
                    game.score += 1;
                    me.position = [450 - to.y * 25 + 30, 250 + to.x * 25];
                } else if stamina > 0 {
                    stamina -= delta;
                    me.position += to * (70 * delta / gap);
                } else {
                    stamina -= delta;
                    me.position = [me.position.x - to.y * delta * 0.1, me.position.y + to.x * delta * 0.1];
                    if stamina < -1 { stamina = 3; }
                }
            });",
        sum: PLACE,
        place: |i| format!("{}; behaviors.unit.with.stamina = {}", somewhere(i), (scatter(i, 3) % 400) as f64 / 100.0),
    },
    Workload {
        name: "traders",
        count: 10_000,
        script: r#"let gold: int; let partner: object; #[local] let price: int;
            on_tick(|| {
                price = (gold + game.ticks) % 23;
                if partner["unit.gold"] >= price {
                    partner["unit.gold"] -= price;
                    gold += price;
                } else {
                    game.score += 1;
                    partner["unit.gold"] += 40;
                }
            });"#,
        sum: "gold % 1000",
        place: |i| {
            format!(
                "behaviors.unit.with = {{ gold = {}, partner = 'u{}' }}",
                scatter(i, 1) % 500,
                scatter(i, 2) % 10_000
            )
        },
    },
    Workload {
        name: "divisors",
        count: 1,
        script: "let total: int; #[local] let a: int; #[local] let b: int; #[local] let rest: int;
            on_tick(|| for n in 1..2001 {
                a = game.ticks * 7919 + 100000;
                b = n;
                while b != 0 { rest = a % b; a = b; b = rest; }
                total += a;
            });",
        sum: "total",
        place: |_| "behaviors.unit = {}".into(),
    },
];

impl Workload {
    /// A key press has it log its checksum.
    fn game(&self) -> Game {
        let mut sketch = Sketch::new();
        sketch.shared("let score: int; let ticks: int;");
        sketch.graph(
            "clock",
            r#"order = -1; on_tick(|| game.ticks += 1); on_key.released(key = "a", || log(game.score));"#,
        );
        sketch.graph("unit", &format!(r#"{} on_key.pressed(key = "a", || game.score += {});"#, self.script, self.sum));
        let units = (0..self.count).map(|index| format!("u{index}: {}", (self.place)(index)));
        sketch.scene("field", &units.chain(["clock: behaviors.clock = {}".into()]).collect::<Vec<_>>()).game()
    }
}

/// The seconds that the ticks take, and the checksum.
fn spindle(game: &Game, batch: bool) -> (f64, String) {
    let mut run = Run::start(game, &Options { batch, ..Options::default() }).expect("there is a scene");
    let time = seconds(|| (0..TICKS).for_each(|_| run.tick(&[])));
    let key = Key::named("a").expect("there is such a key");
    run.tick(&[true, false].map(|down| InputEvent::Key { key, down }));
    let Some(Output::Log(checksum)) = run.output().next() else { panic!("no checksum was logged") };
    (time, checksum.into())
}

fn luajit(workload: &str, compiler: &str) -> (f64, String) {
    let output = Command::new("luajit").args([compiler, TWINS, workload, &TICKS.to_string()]).output();
    let output = String::from_utf8(output.expect("luajit is installed").stdout).expect("the twin prints text");
    let (time, checksum) = output.trim().split_once(' ').expect("the twin prints two numbers");
    (time.parse().expect("the first is the time"), checksum.into())
}

pub(crate) fn run() {
    println!(
        "| workload | µs a tick | × LuaJIT | × its interpreter | × Spindle with `--no-batch` |\n|---|---|---|---|---|"
    );
    for workload in WORKLOADS {
        let (game, name) = (workload.game(), workload.name);
        let [ours, compiled, interpreted, scalar] = best_of(12, || {
            let results = [spindle(&game, true), luajit(name, "-jon"), luajit(name, "-joff"), spindle(&game, false)];
            assert!(results.iter().all(|(_, checksum)| *checksum == results[0].1), "{name}: {results:?}");
            results.map(|(time, _)| time)
        });
        let [compiled, interpreted, scalar] = [compiled, interpreted, scalar].map(|theirs| theirs / ours);
        println!("| {name} | {:.0} | {compiled:.2} | {interpreted:.1} | {scalar:.1} |", ours * 1e6 / f64::from(TICKS));
    }
}
