//! Fails each system call that changes a file, in turn, by means of strace. What is left must be the old state or the new.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use spindle_project::Project;
use spindle_project::versions::Versions;
use spindle_test_kit::Sketch;

use crate::export::add_small_players;
use crate::folder::{Folder, Outcome, without_display};

const CALLS: [&str; 6] =
    ["openat", "write", "fsync", "?mkdir,?mkdirat", "?rename,?renameat,?renameat2", "?unlink,?unlinkat"];
/// An error, a full disk and a kill. Each is followed by the number of the call, and then by its second part.
const FAULTS: [[&str; 2]; 3] = [["error=EIO:when=", ""], ["error=ENOSPC:when=", "+"], ["signal=KILL:when=", ""]];

/// The files in and beside the project that are not hidden, and the snapshots, once it has been opened again.
fn state(game: &Folder) -> BTreeMap<PathBuf, Vec<u8>> {
    Project::open(&game.path("")).unwrap();
    let names = Vec::from_iter(fs::read_dir(game.path("")).unwrap().map(|it| it.unwrap().file_name()));
    assert!(!names.iter().any(|it| it.to_string_lossy().starts_with(".spindle-stage")), "{names:?}");
    let (root, versions) = (game.beside(""), Versions::of(&game.path("")).unwrap());
    versions.list().unwrap().iter().for_each(|it| drop(versions.open(it.id).unwrap()));
    let is_seen = |it: &walkdir::DirEntry| it.depth() == 0 || !it.file_name().to_string_lossy().starts_with('.');
    let files =
        walkdir::WalkDir::new(&root).into_iter().filter_entry(is_seen).flatten().filter(|it| it.path().is_file());
    let read = |path: &Path| (path.strip_prefix(&root).unwrap().to_owned(), fs::read(path).unwrap());
    let mut files = BTreeMap::from_iter(files.map(|it| read(it.path())));
    // Of a web export, only the page counts with what it leads to. The zip is a second export, which must be whole.
    if let Some(zip) = files.remove(Path::new("game.zip")) {
        zip::ZipArchive::new(Cursor::new(zip)).unwrap().extract(tempfile::tempdir().unwrap()).unwrap();
        let page = fs::read_to_string(root.join("game/index.html")).unwrap();
        let is_linked = |build: &OsStr| page.contains(build.to_str().unwrap());
        files.retain(|path, _| {
            path.parent().and_then(|it| it.strip_prefix("game").ok()?.file_name()).is_none_or(is_linked)
        });
    }
    files
}

/// `words` are run beside the project, which is `@` in them.
fn survives(words: &str, prepare: impl Fn() -> Folder) {
    let run = |game: &Folder, calls: &str, fault: &str| {
        let mut command = without_display("strace");
        command.args(["-o", ".trace", "-e", &format!("trace={calls}"), "-e", &format!("inject={calls}:{fault}")]);
        command.arg(env!("CARGO_BIN_EXE_spindle")).args(words.split(' ').map(|it| it.replace('@', "my gäme")));
        let output = command.current_dir(game.beside("")).env_remove("LD_LIBRARY_PATH").output().unwrap();
        (output, fs::read_to_string(game.beside(".trace")).unwrap())
    };
    let (old, mut tried) = (state(&prepare()), 0);
    for calls in CALLS {
        let game = prepare();
        let (output, trace) = run(&game, calls, "error=EIO:when=60000");
        let new = state(&game);
        assert!(output.status.success() && (new != old || words.starts_with("snapshot take")), "{output:?}");
        let changes = (1..)
            .zip(trace.lines())
            .filter(|(_, it)| !it.starts_with("+++") && !it.contains("O_RDONLY") && !it.starts_with("write(1,"));
        for (number, [before, after]) in changes.flat_map(|(number, _)| FAULTS.iter().map(move |it| (number, it))) {
            // To rename a file over another takes no room.
            if *after == "+" && calls.contains("rename") {
                continue;
            }
            let (game, fault) = (prepare(), format!("{before}{number}{after}"));
            let (output, trace) = run(&game, calls, &fault);
            let left = state(&game);
            let is_told = !output.status.success() || !output.stderr.is_empty() || after == &"+";
            assert!(left == new || left == old && is_told, "{words}, {calls}:{fault}: {output:?}\n{trace}");
            assert_ne!(output.status.code(), Some(101), "{output:?}");
            tried += 1;
        }
    }
    assert!(tried >= 4 * FAULTS.len());
}

fn project() -> Folder {
    let mut sketch = Sketch::new();
    sketch
        .shared("#[saved] let luck: int;")
        .graph("g", "on_start(|| { game.luck = random_int(1, 999); save_game(); });");
    let game = Folder::of(sketch.scene("a", &["x: behaviors.g = {}"]));
    game.write("one.object.toml", "id='one'");
    game.write("more/two.object.toml", "id='two'");
    game
}

#[test]
fn a_save_of_several_files() {
    survives("fmt @", project);
}

#[test]
fn an_import() {
    survives("import cards.csv --into @", || {
        let game = project();
        fs::write(game.beside("cards.csv"), "id,cost\nace,1\n").unwrap();
        game
    });
}

#[test]
fn taking_and_restoring_a_snapshot() {
    survives("snapshot take @", project);
    survives("snapshot restore @ 1", || {
        let game = project();
        Versions::of(&game.path("")).unwrap().take("").unwrap();
        game.write("one.object.toml", "id='other'");
        fs::rename(game.path("more"), game.path("else")).unwrap();
        game
    });
}

#[test]
fn an_export_over_an_earlier_one() {
    for flags in ["--player player", "--target web --player web"] {
        let words = format!("export @ --out game {flags}");
        survives(&words, || {
            let game = project();
            add_small_players(&game);
            let words = words.split(' ').map(|it| it.replace('@', "my gäme"));
            Outcome::of(crate::folder::program().current_dir(game.beside("")).args(words)).ends(0, &[]);
            game.write("b.scene.toml", "id = 'b'");
            game
        });
    }
}

#[test]
fn a_saved_game_over_an_earlier_one() {
    survives("run @ --headless --ticks 1 --seed 1 --saves saves", || {
        let game = project();
        game.spindle("run", &["--headless", "--ticks", "1", "--saves", game.beside("saves").to_str().unwrap()])
            .ends(0, &[]);
        game
    });
}
