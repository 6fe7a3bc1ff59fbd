//! Whole ticks of graphs beside their twins in Lua, GDScript and Rust, which must come to the same checksum.

use std::process::Command;

use spindle_runtime::{Game, InputEvent, Key, Options, Output, Run};
use spindle_test_kit::Sketch;

use crate::timing::{best_of, seconds};

const TWINS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches");
const TICKS: u32 = 300;

struct Workload {
    name: &'static str,
    count: u64,
    script: &'static str,
    /// What an instance adds to the checksum.
    sum: &'static str,
    place: fn(u64) -> String,
}

pub(crate) fn scatter(index: u64, salt: u64) -> u64 {
    ((index * 3571 + salt * 7717) % 46337).pow(2) % 46337
}

fn somewhere(index: u64) -> String {
    format!("position = [{}, {}]", scatter(index, 1) % 900, scatter(index, 2) % 500)
}

fn with_partner(index: u64) -> String {
    let (gold, partner) = (scatter(index, 1) % 500, scatter(index, 2) % 10_000);
    format!("behaviors.unit.with = {{ gold = {gold}, partner = 'u{partner}' }}")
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
        name: "moths",
        count: 10_000,
        script: "let speed: vec2;
            on_tick(|delta| {
                speed = limit_length(speed + direction_to(me.position, [450, 250]) * (200 * delta), 120);
                me.position = clamp(me.position + speed * delta, [0, 0], [900, 500]);
            });",
        sum: PLACE,
        place: |i| format!("{}; behaviors.unit.with.speed = [{}, 0]", somewhere(i), scatter(i, 3) % 200),
    },
    Workload {
        name: "mimics",
        count: 10_000,
        script: r#"let gold: int; let partner: object; #[local] let gap: int;
            on_tick(|| {
                gap = partner["unit.gold"] - gold;
                if gap > 0 { gold += gap % 7; game.score += gap; } else { gold = (gold + 13) % 500; }
            });"#,
        sum: "gold % 1000",
        place: with_partner,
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
        place: with_partner,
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
    Workload {
        name: "calls",
        count: 1,
        script: "let total: int;
            const fn ways(n: int) -> int { if n < 2 { return 1; } return ways(n - 1) + ways(n - 2); }
            fn tower(n: int, from: int, to: int, by: int) {
                if n > 0 { tower(n - 1, from, by, to); total += from * to; tower(n - 1, by, to, from); }
            }
            on_tick(|| { total += ways(17 + game.ticks % 2); tower(11, 1, 2, 3); });",
        sum: "total",
        place: |_| "behaviors.unit = {}".into(),
    },
    Workload {
        name: "requests",
        count: 10_000,
        script: "let gold: int; let partner: object;
            pub fn pay(price: int) -> int {
                if gold < price { gold += 40; return 0; }
                gold -= price;
                return price;
            }
            on_tick(|| { let paid = unit::pay(object = partner, price = (gold + game.ticks) % 23); gold += paid; });",
        sum: "gold % 1000",
        place: with_partner,
    },
    Workload {
        name: "lists",
        count: 500,
        script: "let gold: int; let recent: list<int>; let counts: map<int, int>; #[local] let sum: int; #[local] let large: list<int>;
            on_tick(|| {
                gold = (gold * 31 + game.ticks) % 1009;
                list_add(recent, gold);
                if list_length(recent) > 20 { list_remove_at(recent, 0); }
                for value in recent { sum += value; if value > 700 { list_add(large, value); } }
                for at in 1..list_length(recent) { if recent[at] < recent[at - 1] { recent[at] = recent[at] + 1; } }
                map_set(counts, gold % 16, map_get_or(counts, gold % 16, 0) + 1);
                gold += sum + list_length(large) + map_get(counts, gold % 16);
            });",
        sum: "gold",
        place: |i| format!("behaviors.unit.with.gold = {}", scatter(i, 1) % 500),
    },
    Workload {
        name: "text",
        count: 1000,
        script: r#"let gold: int; let label: text;
            on_tick(|| {
                gold = (gold * 31 + game.ticks) % 100003;
                label = "Gold: {gold} of {game.ticks * 10}";
                if text_contains(label, "77") { label = upper_case(text_replace(label, "of", "out of")); }
                if label == "Gold: 1 of 10" { game.score += 1; }
                gold += text_length(label);
            });"#,
        sum: "gold",
        place: |i| format!("behaviors.unit.with.gold = {}", scatter(i, 1) % 500),
    },
    Workload {
        name: "messages",
        count: 10_000,
        script: r#"let gold: int; let partner: object;
            on_tick(|| send(message = "gift", object = partner, amount = (gold + game.ticks) % 23));
            on_message(message = "gift", |sender, amount| if amount > 20 {
                send(message = "gift", object = sender, amount = amount - 20);
            } else {
                gold += amount;
            });"#,
        sum: "gold % 1000",
        place: with_partner,
    },
];

impl Workload {
    /// A key press has it log its checksum.
    fn game(&self) -> Game {
        let mut sketch = Sketch::new();
        sketch.shared("let score: int; let ticks: int;").message("gift", "let amount: int;");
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

/// Runs a command among the twins. Its last line has the same two figures.
fn peer(command: &str) -> (f64, String) {
    let mut words =
        command.split(' ').map(|it| if it.starts_with("twins.") { format!("{TWINS}/{it}") } else { it.into() });
    // Godot leaves its logs where it is started.
    let (folder, program) = (tempfile::tempdir().expect("there is room"), words.next().expect("it has a word"));
    let output = Command::new(program).args(words).arg(TICKS.to_string()).current_dir(&folder).output();
    let output = String::from_utf8(output.expect("scripts/bench installs it").stdout).expect("the twin prints text");
    let (time, checksum) =
        output.lines().last().and_then(|it| it.split_once(' ')).expect("the twin prints two numbers");
    (time.parse().expect("the first is the time"), checksum.into())
}

pub(crate) fn run() {
    println!(
        "| workload | µs a tick | × `--no-batch` | × LuaJIT | × its interpreter | × Lua 5.4 | × GDScript | × Rust |"
    );
    println!("|---|---|---|---|---|---|---|---|");
    for workload @ &Workload { name, count, .. } in WORKLOADS {
        let game = workload.game();
        let (godot, checksum) = peer(&format!("godot3-server -s twins.gd {name} {count}"));
        let [ours, scalar, compiled, interpreted, lua, rust] = best_of(8, || {
            let lua = |program| peer(&format!("{program} twins.lua {name}"));
            let results = [
                spindle(&game, true),
                spindle(&game, false),
                lua("luajit -jon"),
                lua("luajit -joff"),
                lua("lua5.4"),
                crate::twins::run(name, count, TICKS.into()),
            ];
            assert!(results.iter().all(|it| it.1 == checksum), "{name}: {checksum} and {results:?}");
            results.map(|(time, _)| time)
        });
        let ratios = [scalar, compiled, interpreted, lua, godot, rust].map(|theirs| theirs / ours);
        let ratios = ratios.map(|it| format!("{it:.*}", if it < 3.0 { 2 } else { 1 })).join(" | ");
        println!("| {name} | {:.0} | {ratios} |", ours * 1e6 / f64::from(TICKS));
    }
}
