//! The sample games and templates as projects to edit. They have what no generated one has: tiles, UI, animation and more.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::sync::LazyLock;

use spindle_formats::documents::{SETTINGS_FILE, media_kind};
use spindle_formats::input::{InputEvent, MouseButton};
use spindle_formats::text::Kind;
use spindle_formats::{Documents, stock};
use spindle_graph_compiler::compile;
use spindle_runtime::{Key, Options, Picture, Run};
use walkdir::WalkDir;

use crate::dice::Dice;
use crate::failure::{Outcome, same};
use crate::project::{Project, table};
use crate::{Marks, play};

/// The folders of each.
const FOLDERS: [&[&str]; 7] = [
    &["games/acorns"],
    &["games/firefly"],
    &["games/lamplighter"],
    &["templates/common", "templates/platformer"],
    &["templates/common", "templates/shooter"],
    &["templates/common", "templates/top-down"],
    &["templates/puzzle"],
];
const KEYS: &[&str] = &["left", "right", "up", "down", "space", "enter", "e", "z"];
const TICKS: u32 = 150;

/// One of them, with any of its scenes as the first.
pub(super) fn project(dice: &mut Dice) -> Project {
    static ALL: LazyLock<[Project; FOLDERS.len()]> = LazyLock::new(|| FOLDERS.map(read));
    let mut project = dice.pick(&*ALL);
    let scene = dice.any(project.assets(".scene.toml")).map(|(id, _)| id.to_owned()).unwrap_or_default();
    project.tables.entry(SETTINGS_FILE.into()).or_default().extend(table!("name" => "Sample", "start_scene" => scene));
    project
}

/// With the stock documents that it uses as its own, so that those are edited too.
fn read(folders: &[&str]) -> Project {
    let (mut documents, mut media) = (Documents::default(), BTreeMap::new());
    for folder in folders.iter().map(|it| crate::repository().join(it)) {
        for entry in WalkDir::new(&folder).into_iter().flatten().filter(|it| it.file_type().is_file()) {
            let names = entry.path().strip_prefix(&folder).expect("it lies there").iter().flat_map(|it| it.to_str());
            let (file, bytes) = (Vec::from_iter(names).join("/"), fs::read(entry.path()).expect("it can be read"));
            match Kind::of(&file) {
                _ if file.starts_with('.') || file.starts_with("tests/") => {}
                Some(kind) => drop(kind.read(&file, &String::from_utf8_lossy(&bytes), &mut documents)),
                None => media.extend(media_kind(&file).map(|_| (file, bytes))),
            }
        }
    }
    let tables = Project::of_documents(&documents.with_stock()).tables.into_iter();
    Project { tables: tables.map(|(file, table)| (file.replace(stock::FOLDER, "stock/"), table)).collect(), media }
}

/// Plays it with the same random input in batches and one by one, and as a clone from halfway.
pub(super) fn play(documents: &Documents, marks: &mut Marks) -> Outcome {
    let game = play::load_compiled(&compile(documents, play::library()).pack)?;
    let start = |batch| Run::start(&game, &Options { batch, ..Options::default() });
    let (Ok(batched), Ok(scalar)) = (start(true), start(false)) else { return Ok(()) };
    marks.add("plays a sample");
    let (mut runs, mut picture) = (vec![batched, scalar], Picture::default());
    let (dice, mut held) = (&mut Dice::seeded(0), BTreeSet::new());
    for tick in 0..TICKS {
        let input = input(&mut held, game.pack().settings.window_size, dice);
        runs.extend((tick == TICKS / 2).then(|| runs[0].clone()));
        for run in &mut runs {
            run.tick(&input);
            run.output().for_each(drop);
            run.cues().for_each(drop);
        }
        picture.capture(&runs[0]);
        if runs.iter().any(Run::has_faulted) {
            marks.add("faults");
            break;
        }
        if tick % 25 == 24 {
            picture.draw(&runs[0], 0.5);
            let hashes = Vec::from_iter(runs.iter().map(Run::state_hash));
            same("batching shows", hashes[0], hashes[1])?;
            same("a clone goes another way", hashes[0], *hashes.get(2).unwrap_or(&hashes[0]))?;
        }
    }
    Ok(())
}

fn input(held: &mut BTreeSet<&str>, window: [u32; 2], dice: &mut Dice) -> Vec<InputEvent> {
    if dice.one_in(10) {
        let moved = InputEvent::MouseMoved { position: window.map(|side| dice.below(side as usize) as f32) };
        let [press, release] = [true, false].map(|down| InputEvent::Mouse { button: MouseButton::LEFT, down });
        return vec![moved, press, release];
    }
    let name = dice.pick(KEYS);
    let key = Key::named(name).filter(|_| dice.one_in(3));
    Vec::from_iter(key.map(|key| InputEvent::Key { key, down: !held.remove(name) && held.insert(name) }))
}
