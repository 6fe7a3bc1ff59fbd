//! Any bytes as what Spindle keeps beside a project's documents: a save's journal, unsaved work or a snapshot's list.
//!
//! An input's first byte says which of the three the rest is.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use rmpv::Value;
use spindle_project::Project;
use spindle_project::versions::{Id, Versions};
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::Marks;
use crate::dice::Dice;
use crate::failure::{Outcome, same};
use crate::packs::data;
use crate::play::library;
use crate::project::Files;

const JOURNAL: &str = ".spindle-saving";
const UNSAVED: &str = ".unsaved";
const LIST: &str = ".spindle/snapshot-1.json";
const KEPT: [&str; 3] = [JOURNAL, UNSAVED, LIST];

/// Each file as the snapshot has it, as the folder has it, and as it is edited. Empty where there is none.
const HISTORY: [(&str, [&str; 3]); 4] = [
    ("spindle.toml", ["format = 1\n", "format = 1\n", "format = 1\nname = \"New\"\n"]),
    ("a.object.toml", ["id = \"a\"\n", "id = \"a\"\nz = 1\n", "id = \"a\"\nz = 2\n"]),
    ("old/b.scene.toml", ["id = \"b\"\n", "", "id = \"b\"\n\n[[objects]]\nid = \"x\"\nasset = \"a\"\n"]),
    ("new/c.graph.toml", ["", "id = \"c\"\n", ""]),
];
/// The project lies two folders deep, so that a name which leads out of it is still seen.
const GAME: &str = "outer/game";
const ODD_NAMES: [&str; 9] = [
    "../d.object.toml",
    "new/../../d.png",
    ".git/d.object.toml",
    "new",
    "a.object.toml/d.png",
    "d//e.png",
    "d\0",
    "",
    "notes.txt",
];

/// The project with its snapshot.
static PROJECT: LazyLock<Files> = LazyLock::new(|| {
    let folder = TempDir::new().expect("there is a folder for temporary files");
    version(0).write(folder.path()).expect("the disk has room");
    Versions::of(folder.path()).ok().and_then(|it| it.take("").ok()).expect("it is a project");
    let hidden = contents(folder.path()).into_iter().filter(|(file, _)| file.starts_with(".spindle"));
    Files(hidden.map(|(file, bytes)| (file.to_string_lossy().into_owned(), bytes)).chain(version(1).0).collect())
});

fn version(age: usize) -> Files {
    Files(HISTORY.iter().filter(|it| !it.1[age].is_empty()).map(|it| (it.0.into(), it.1[age].into())).collect())
}

fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let read = |path: PathBuf| Some((path.strip_prefix(folder).ok()?.to_owned(), fs::read(&path).ok()?));
    WalkDir::new(folder).into_iter().flatten().filter_map(|entry| read(entry.into_path())).collect()
}

/// Those that are hidden, or those that are not.
fn contents_of(folder: &Path, hidden: bool) -> BTreeMap<PathBuf, Vec<u8>> {
    let is_hidden = |file: &Path| file.iter().any(|name| name.as_encoded_bytes().starts_with(b"."));
    contents(folder).into_iter().filter(|(file, _)| is_hidden(file) == hidden).collect()
}

pub(crate) fn input(seed: u64) -> Vec<u8> {
    let dice = &mut Dice::seeded(seed);
    let (kind, renamed, name) = (dice.below(KEPT.len()), dice.pick(&HISTORY).0, dice.pick(&ODD_NAMES));
    let name = if dice.flip() { name } else { renamed };
    let mut bytes = if KEPT[kind] == LIST {
        let list = String::from_utf8_lossy(&PROJECT.0[LIST]);
        list.replace(renamed, &name.replace('\0', "\\u0000")).into_bytes()
    } else {
        let content = |text: &str| if text.is_empty() { Value::Nil } else { text.as_bytes().into() };
        let entry = |(file, [_, old, new]): (&str, [&str; 3])| {
            let [file, old, new] =
                if file == renamed && file != name { [name, "", "id = 'd'"] } else { [file, old, new] };
            Value::Array(vec![file.into(), content(old), content(new)])
        };
        let whole = rmp_serde::to_vec(&HISTORY.map(entry)).expect("it is plain data");
        data::mutate(
            &whole,
            &mut Vec::from_iter((0..dice.below(3)).map(|_| Dice::seeded(dice.below(usize::MAX) as u64))),
        )
    };
    if dice.one_in(4) {
        let at = dice.below(bytes.len());
        bytes[at] = dice.below(128) as u8;
    }
    [vec![kind as u8], bytes].concat()
}

fn kept(input: &[u8]) -> (&'static str, &[u8]) {
    input.split_first().map_or((JOURNAL, &[]), |(&kind, bytes)| (KEPT[usize::from(kind) % KEPT.len()], bytes))
}

pub(crate) fn files(input: &[u8]) -> Files {
    let ((file, bytes), mut files) = (kept(input), PROJECT.clone());
    files.0.insert(file.into(), bytes.into());
    files
}

pub(crate) fn check(input: &[u8], marks: &mut Marks) -> Outcome {
    let root = TempDir::new().expect("there is a folder for temporary files");
    let game = root.path().join(GAME);
    files(input).write(&game).expect("the disk has room");
    let hidden = contents_of(&game, true);
    match kept(input).0 {
        JOURNAL => finish(&game, marks)?,
        UNSAVED => recover(&game, marks)?,
        _ => restore(&game, marks)?,
    }
    let strays = contents(root.path()).into_keys().filter(|file| !file.starts_with(GAME));
    let new = contents_of(&game, true).into_keys().filter(|it| !it.starts_with(".spindle") && !hidden.contains_key(it));
    same("a file is written where no document lies", Vec::from_iter(strays.chain(new)), Vec::new())
}

/// A journal is finished, passed over, or refused with nothing changed.
fn finish(game: &Path, marks: &mut Marks) -> Outcome {
    let before = contents_of(game, false);
    let Ok(project) = Project::open(game) else {
        marks.add("is refused");
        let is_whole = !game.join(JOURNAL).exists() || contents_of(game, false) == before;
        return same("a journal that fails has changed files", is_whole, true);
    };
    project.build(library());
    if contents_of(game, false) != before {
        marks.add("finishes a save");
    }
    Ok(())
}

/// Unsaved work comes back as one step, and can be saved.
fn recover(game: &Path, marks: &mut Marks) -> Outcome {
    let open = || Project::open(game).expect("it is a project");
    let mut project = open();
    let saved = project.documents().clone();
    if project.recover(&game.join(UNSAVED)) {
        marks.add("recovers work");
        project.build(library());
        project.undo();
        same("undoing leaves recovered work", project.documents(), &saved)?;
        project.redo();
    }
    let before = contents_of(game, false);
    match project.save() {
        Ok(()) => same("recovered work is saved otherwise", open().documents(), project.documents()),
        Err(_) => same("a save that fails has changed files", contents_of(game, false), before),
    }
}

/// A snapshot is restored whole, or not at all.
fn restore(game: &Path, marks: &mut Marks) -> Outcome {
    let (versions, id) = (Versions::of(game).expect("it is a project"), Id::Snapshot(1));
    let before = contents_of(game, false);
    versions.list().into_iter().flatten().for_each(|version| drop(version.date()));
    drop((versions.compare(id, None), versions.open(id).map(|project| project.build(library()))));
    if let Ok(earlier) = versions.restore(id) {
        marks.add("restores a snapshot");
        same("a restored snapshot differs", versions.compare(id, None).map(|it| it.len()).ok(), Some(0))?;
        same("restoring cannot be taken back", versions.restore(earlier).err().map(|it| it.to_string()), None)?;
    }
    same("files are not as before", contents_of(game, false), before)
}
