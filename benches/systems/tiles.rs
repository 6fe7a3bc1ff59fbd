//! What a tile map's size costs: a map of 1,000 × 1,000 cells beside one that is no larger than the screen.

use std::fmt::Write;

use spindle_runtime::{Options, Picture, Run};
use spindle_test_kit::Sketch;

use crate::timing::{best_of, seconds};

const SIDES: [usize; 2] = [64, 1000];
const ROUNDS: usize = 100;
const BODIES: usize = 100;

const SET: &str = "id = 'set'\nimage = 'tiles.png'\ntile_size = [4, 4]\nfit = 'stretch'\ntiles.0.solid = true";
const DIG: &str = "on_tick(|| set_tile(me, [20, 20], time().ticks % 2));";
const SEEK: &str = "on_tick(|| { if !find_path(me, [24, 24], [984, 984]).found { log(\"lost\"); } });";

/// Each cell has a tile, and every fifth is solid.
fn sketch(side: usize, script: &str, bodies: usize) -> Sketch {
    let mut map = "id = 'map'\ntile_sets = ['set']\ncell_size = [16, 16]\n[rows]\n".to_owned();
    for y in 0..side {
        let mut rng = fastrand::Rng::with_seed(y as u64);
        let row = (0..side).map(|x| if rng.u8(..5) == 0 && x % 4 != 1 { "0 " } else { ["1 ", "2 ", "3x "][x % 3] });
        _ = writeln!(map, "{y} = '{}'", String::from_iter(row));
    }
    let mut sketch = Sketch::new();
    sketch.media("tiles.png", include_bytes!("../../games/firefly/images/heart.png"));
    sketch.file("set.tileset.toml", SET).file("map.tilemap.toml", &map).graph("g", script);
    let body = |index: usize| {
        let position = [index % 10 * 64 + 56, index / 10 * 48 + 8];
        format!("b{index}: position = {position:?}; body.kind = 'character'; colliders.main.size = [12, 12]")
    };
    sketch
        .scene("a", &Vec::from_iter((0..bodies).map(body).chain(["map: tiles.map = 'map'; behaviors.g = {}".into()])));
    sketch
}

fn start(sketch: &Sketch) -> Run {
    Run::start(&sketch.game(), &Options::default()).expect("there is a scene")
}

pub(crate) fn run() {
    println!("| µs for | 64 × 64 cells | 1,000 × 1,000 cells |\n|---|---|---|");
    let row = |what: &str, [small, large]: [f64; 2]| println!("| {what} | {:.1} | {:.1} |", small * 1e6, large * 1e6);
    let each = |runs: &mut [Run; 2], work: &mut dyn FnMut(&mut Run)| {
        best_of(5, || runs.each_mut().map(|run| seconds(|| (0..ROUNDS).for_each(|_| work(run))) / ROUNDS as f64))
    };
    let crowded = SIDES.map(|side| sketch(side, "", BODIES));
    row("compiling", best_of(5, || crowded.each_ref().map(|sketch| seconds(|| sketch.build()))));
    let games = crowded.each_ref().map(Sketch::game);
    let begin = |game| Run::start(game, &Options::default()).map(|mut run| run.tick(&[]));
    row(
        "building the scene with 100 characters, and its first tick",
        best_of(5, || games.each_ref().map(|it| seconds(|| begin(it)))),
    );

    let (mut runs, mut picture) = (crowded.each_ref().map(start), Picture::default());
    row("a tick of those", each(&mut runs, &mut |run| run.tick(&[])));
    row("a copy of that run", each(&mut runs, &mut |run| drop(run.clone())));
    row("the draw list of 60 × 34 visible cells", each(&mut runs, &mut |run| _ = picture.draw(run, 1.0)));
    for (what, script, bodies) in
        [("a tick that also changes a tile", DIG, BODIES), ("a path across 60 × 60 cells", SEEK, 0)]
    {
        row(what, each(&mut SIDES.map(|side| start(&sketch(side, script, bodies))), &mut |run| run.tick(&[])));
    }
}
