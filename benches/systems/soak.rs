//! A million ticks of random input on each sample game, with ten thousand scene loads and restarts among them.

use std::path::Path;
use std::sync::Arc;

use spindle_project::Project;
use spindle_runtime::{Game, InputEvent, Key, Options, Registry, Run};
use spindle_test_kit::Sketch;

use crate::timing::resident;

const QUARTER: u32 = 250_000;
const KEYS: [&str; 10] = ["left", "right", "right", "up", "down", "space", "enter", "escape", "z", "r"];

/// In each scene, F1 loads any scene and F2 restarts. No button quits.
fn game(name: &str) -> Game {
    let project = Project::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("games").join(name)).expect("it opens");
    let (mut sketch, registry) = (Sketch::new(), Registry::default());
    let scenes = Vec::from_iter(project.documents().scenes.values().map(|it| &it.id));
    let script = format!(
        r#"let scenes: list<scene> = {scenes:?}; on_start(|| me.runs_while_paused = true);
        on_key.pressed(key = "f1", || load_scene(random_pick(scenes))); on_key.pressed(key = "f2", || restart_game());"#
    );
    sketch.graph("soak", &script);
    sketch.scene("soak", &["soak: behaviors.soak = {}"]);
    let (added, mut documents) = (&sketch.documents, project.documents().clone());
    documents.graphs.extend(added.graphs.clone());
    for scene in documents.scenes.values_mut().map(Arc::make_mut) {
        scene.objects.retain(|it| it.id != "quit");
        scene.objects.extend(added.scenes.values().flat_map(|it| it.objects.clone()));
    }
    Game::load(spindle_graph_compiler::compile(&documents, &spindle_project::library(&registry)).pack, &registry)
        .expect("it loads")
}

pub(crate) fn run() {
    println!(
        "| game | MB after each quarter | most voices in each | most objects in each | faults |\n|---|---|---|---|---|"
    );
    for name in ["acorns", "firefly", "lamplighter"] {
        let (mut run, mut random) =
            (Run::start(&game(name), &Options::default()).expect("it starts"), fastrand::Rng::with_seed(1));
        let mut faults = 0;
        let quarters = [(); 4].map(|()| {
            let (mut voices, mut objects) = (0, 0);
            for tick in 0..QUARTER {
                let key = |name, down| InputEvent::Key { key: Key::named(name).expect("it is a key"), down };
                let mut input =
                    Vec::from_iter((tick % 6 == 0).then(|| key(KEYS[random.usize(..KEYS.len())], random.bool())));
                // Loads come in bursts, which leave time to play in between.
                if tick % 2500 < 250 && tick % 10 == 0 {
                    let name = if random.u8(..5) == 0 { "f2" } else { "f1" };
                    input.extend([key(name, true), key(name, false)]);
                }
                run.tick(&input);
                faults += run
                    .output()
                    .filter(|it| matches!(it, spindle_runtime::Output::Problem(it) if it.is_error()))
                    .count();
                run.slot_commands().for_each(drop);
                (voices, objects) = (voices.max(run.cues().count()), objects.max(run.object_count()));
            }
            [resident().round() as usize, voices, objects]
        });
        let [memory, voices, objects] = [0, 1, 2].map(|figure| quarters.map(|it| it[figure].to_string()).join(", "));
        println!("| {name} | {memory} | {voices} | {objects} | {faults} |");
    }
}
