//! Random crowds: batching never shows, a run is a value, and damaged bytecode is refused or harmless.

use fastrand::Rng;
use spindle_formats::pack::Pack;
use spindle_runtime::{Counters, Game, Options, Registry, Run};
use spindle_test_kit::{Sketch, seeds};

/// Writes scripts in which side effects are mostly rare, as they are in games, so that most lanes stay in their block.
struct Scribe {
    rng: Rng,
}

const VARIABLES: &str = "let i: int; let j: int; let f: float; let word: text; let pal: object;
                         #[local] let k: int = 3; #[local] let g: float; #[local] let v: vec2;";

impl Scribe {
    /// Picks a template, and fills in its capital letters.
    fn expand(&mut self, templates: &[&str], depth: u32) -> String {
        let template = templates[self.rng.usize(..templates.len())];
        let fill = |letter| match letter {
            'I' => self.int(depth),
            'F' => self.float(depth),
            'B' => self.bool(depth),
            'O' => self.expand(&["pal", "pal", "game.boss", "me"], 0),
            'N' => self.rng.i32(-3..9).to_string(),
            'S' => self.block(depth),
            'E' => self.effect(),
            other => other.to_string(),
        };
        template.chars().map(fill).collect()
    }

    fn expression(&mut self, leaves: &[&str], others: &[&str], depth: u32) -> String {
        let templates = if depth == 0 || self.rng.bool() { leaves } else { others };
        self.expand(templates, depth.saturating_sub(1))
    }

    fn int(&mut self, depth: u32) -> String {
        let leaves = ["i", "i", "j", "j", "k", "N", "N", "game.n", "time().ticks"];
        let others = [
            "(I + I)",
            "(I - I)",
            "(I * I + I)",
            "(I % I)",
            "(I % 4)",
            "floor_divide(I, I)",
            "min(I, I)",
            "abs(I)",
            "floor(F)",
            "select(B, I, I)",
            "(I + I)",
            "(I * N)",
            r#"O["a.j"]"#,
            r#"O["b.i"]"#,
            "O.z",
            r#"count_objects("extra")"#,
        ];
        self.expression(&leaves, &others, depth)
    }

    fn float(&mut self, depth: u32) -> String {
        let leaves = ["f", "f", "g", "v.x", "delta", "0.5", "me.position.x", "me.position.y", "me.rotation", "game.x"];
        let others = [
            "(F + F)",
            "(F - I)",
            "(F * F)",
            "(F / F)",
            "(F % 7.5)",
            "max(F, F)",
            "sqrt(abs(F))",
            "(-F)",
            "select(B, F, F)",
            "(F + F)",
            "(F * N)",
            "O.position.x",
            "O.rotation",
            "O.world_position.y",
            r#"O["a.f"]"#,
        ];
        self.expression(&leaves, &others, depth)
    }

    fn bool(&mut self, depth: u32) -> String {
        let leaves = ["(I < I)", "(I % 2 == 0)", "(F > F)", "(F <= I)", "(I != I)", "(F == F)"];
        let others =
            ["(B && B)", "(B || B)", "(!B)", "is_valid(O)", "(word == game.word)", "(pal == game.boss)", "O.enabled"];
        self.expression(&leaves, &others, depth)
    }

    fn effect(&mut self) -> String {
        let effects = [
            "game.n += 1;",
            "game.n = I;",
            "game.x = F;",
            r#"log("{game.tally} {game.mass}");"#,
            "game.tally = game.tally % 5 + game.tally % 3;",
            "game.boss = O;",
            r#"log("{me} {i} {k} {g} {v} {word}");"#,
            "log(F);",
            r#"word = "w{i % 3}";"#,
            "game.word = word;",
            "destroy(O);",
            r#"pal = spawn("extra", v);"#,
            r#"O["a.j"] = I;"#,
            r#"O["b.i"] = I;"#,
            r#"O["a.f"] = F;"#,
            "O.position = [F, F];",
            "O.rotation = F;",
            "O.z = I;",
            "O.enabled = B;",
            "O.runs_while_paused = B;",
            "set_parent(me, pal);",
            "O.world_position = v;",
            "wait(N / 60);",
            "set_time_scale(0.5);",
        ];
        self.expand(&effects, 1)
    }

    fn block(&mut self, depth: u32) -> String {
        let plain = [
            "i = I;",
            "j += I;",
            "k = I;",
            "f = F;",
            "g = F;",
            "v = [F, F];",
            "me.position += v;",
            "me.rotation = F;",
            "word = game.word;",
            "game.tally = (game.tally * N + I) % 1009;",
            "if B { game.mass += F; } else { game.last = I; game.tally -= I; }",
            "if B { k = I; } else { k = I; }",
            "if (me.z + time().ticks * 7 + N) % 41 == 0 { E E j += k; }",
            "if (me.z * 3 + time().ticks) % 59 == N { E }",
        ];
        let nested = [
            "if B { S }",
            "if B { S } else { S }",
            "for n in 0..I % 4 { k += n; S }",
            "while k % 5 > 1 { k -= 1; j += I; }",
            "sequence({ S }, { S });",
        ];
        let statement = |_| match depth > 0 && self.rng.u8(..3) == 0 {
            true => self.expand(&nested, depth - 1),
            false => self.expand(&plain, 2),
        };
        let count = 1 + depth as usize + usize::from(depth > 0);
        (0..count).map(statement).collect::<Vec<_>>().join(" ")
    }
}

fn crowd(seed: u64) -> Sketch {
    let mut scribe = Scribe { rng: Rng::with_seed(seed) };
    let mut sketch = Sketch::new();
    sketch
        .settings("limits.loop_rounds = 2000")
        .shared("let n: int; let x: float = 2; let word: text; let boss: object; let tally: int; let mass: float; let last: int;");
    for graph in ["a", "b"] {
        let events = ["on_tick(|delta| { S });", "on_tick(|delta| { S }); on_tick(|delta| { S });"];
        sketch.graph(graph, &format!("{VARIABLES} {}", scribe.expand(&events, 2)));
    }
    let rng = &mut scribe.rng;
    // With few pals, most blocks never read one of their own lanes. With gaps, fields must be gathered.
    let (count, pals, gaps) = (rng.usize(20..300), [1, 3, 1000][rng.usize(..3)], rng.bool());
    let object = |index| {
        let mut values = || {
            format!(
                "{{ i = {}, f = {}.5, pal = 'u{}' }}",
                rng.i32(-9..99),
                rng.i32(-9..9),
                rng.usize(..pals) * 7 % count
            )
        };
        let (a, b) = (format!("behaviors.a.with = {};", values()), format!("behaviors.b.with = {}", values()));
        let a = if gaps && index % 5 == 4 { "" } else { &a };
        format!("u{index}: z = {index}; position = [{index}, {}]; {a} {b}", index % 7)
    };
    let objects: Vec<_> = (0..count).map(object).collect();
    sketch.asset("extra", "behaviors.a = {}").scene("s", &objects);
    sketch
}

#[test]
fn the_batch_and_scalar_interpreters_agree_on_random_graphs() {
    let mut total = Counters::default();
    for seed in seeds(150) {
        println!("seed {seed}");
        let sketch = crowd(seed);
        seed.is_multiple_of(3).then(|| sketch.play().ignoring_problems().ticks(5));
        let mut play = spindle_test_kit::Play::new(&sketch.game());
        play.ticks(5);
        let Counters { batched, tails, scalar, .. } = play.run.counters();
        total = Counters {
            batched: total.batched + batched,
            divided: 0,
            tails: total.tails + tails,
            scalar: total.scalar + scalar,
        };
    }
    println!("{total:?}");
    assert!(total.batched > total.scalar / 2 && total.tails > total.batched / 200, "this proves too little: {total:?}");
}

#[test]
fn a_run_that_is_halted_and_cloned_anywhere_goes_on_the_same() {
    for seed in seeds(20) {
        let mut rng = Rng::with_seed(seed);
        let mut whole = Run::start(&crowd(seed).game(), &Options::default()).unwrap();
        let mut halted = whole.clone();
        for _ in 0..4 {
            whole.tick(&[]);
            halted.begin_tick(&[]);
            let before = halted.state_hash();
            for _ in 0..rng.usize(1..300) {
                halted.step();
            }
            let hash = halted.state_hash();
            halted = halted.clone();
            assert!(hash == halted.state_hash() && hash != before, "seed {seed}");
            halted.finish_tick();
            assert_eq!(halted.state_hash(), whole.state_hash(), "seed {seed}");
            assert!(halted.output().eq(whole.output()), "seed {seed}");
        }
    }
}

#[test]
fn damaged_bytecode_is_refused_or_runs_within_its_budget() {
    let (registry, mut outcomes) = (Registry::default(), [0; 2]);
    for seed in seeds(12) {
        let (mut rng, pack) = (Rng::with_seed(seed), crowd(seed).build().pack);
        for _ in 0..60 {
            let mut pack = pack.clone();
            let graph = &mut pack.program.graphs[rng.usize(..2)];
            let (pc, list) = (rng.usize(..graph.code.len()), rng.usize(..graph.lists.len().max(1)));
            let word = match rng.u8(..6) {
                0 => &mut graph.code[pc].opcode,
                1 if !graph.lists.is_empty() => &mut graph.lists[list],
                _ => &mut graph.code[pc].operands[rng.usize(..4)],
            };
            *word = [rng.u16(..), rng.u16(..100), word.wrapping_add(1), word.wrapping_sub(1)][rng.usize(..4)];
            let game = Game::load(pack, &registry);
            outcomes[usize::from(game.is_ok())] += 1;
            if let Ok(game) = game {
                Run::start(&game, &Options::default()).unwrap().tick(&[]);
            }
        }
    }
    assert!(outcomes.iter().all(|&count| count > 100), "{outcomes:?}");
}

#[test]
fn a_pack_comes_back_from_its_bytes_and_always_has_the_same_ones() {
    let (pack, again) = (crowd(1).build().pack, crowd(1).build().pack);
    assert_eq!(pack.to_bytes(), again.to_bytes());
    assert_eq!(Pack::from_bytes(&pack.to_bytes()).unwrap(), pack);
}
