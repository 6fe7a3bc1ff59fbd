use std::fs;

use spindle_formats::difference::Change;
use tempfile::TempDir;

use super::*;

const GRAPH: &str = "id = 'g'\nnodes.a = { type = 'log', with.value = 1 }\nnodes.b.type = 'on_tick'\nlayout.a = [0, 0]";

struct Game(TempDir, Versions);

impl Game {
    fn new() -> Self {
        let home = TempDir::new().unwrap();
        Project::create(&home.path().join("game")).unwrap();
        let versions = Versions::of(&home.path().join("game")).unwrap();
        let game = Self(home, versions);
        game.write("g.graph.toml", GRAPH);
        game.write("notes/todo.txt", "a boss");
        game
    }

    fn path(&self, file: &str) -> PathBuf {
        self.0.path().join("game").join(file)
    }

    fn write(&self, file: &str, text: &str) {
        disk::write_file(&self.path(file), text.as_bytes()).unwrap();
    }

    fn files(&self) -> Hashes {
        self.1.hashes(|bytes| Ok(vault::hash(bytes))).unwrap()
    }

    fn stored(&self) -> usize {
        fs::read_dir(self.path(".spindle/contents")).unwrap().count()
    }
}

#[test]
fn a_restore_brings_every_file_back_and_can_itself_be_taken_back() {
    let game = Game::new();
    let (first, before) = (game.1.take("first").unwrap(), game.files());
    game.write("g.graph.toml", "no TOML");
    game.write("new/deep/x.txt", "x");
    fs::remove_file(game.path("notes/todo.txt")).unwrap();
    fs::remove_file(game.path(SETTINGS_FILE)).unwrap();
    let after = game.files();

    let undo = Versions::of(&game.path("")).unwrap().restore(first).unwrap();
    assert_eq!((game.files(), game.path("new").exists()), (before, false));
    assert_eq!(game.1.find("Before restoring snapshot-1").unwrap(), undo);
    game.1.restore(undo).unwrap();
    assert_eq!(game.files(), after);
}

#[test]
fn an_unchanged_file_is_stored_once_and_goes_with_its_last_snapshot() {
    let game = Game::new();
    let (first, count) = (game.1.take("same").unwrap(), game.stored());
    game.write("notes/todo.txt", "two bosses");
    let second = game.1.take("same").unwrap();
    assert_eq!(game.stored(), count + 1);
    assert!(matches!(game.1.find("same"), Err(VersionError::Ambiguous(_))));
    game.1.delete(first).unwrap();
    assert_eq!((game.stored(), game.1.find("same").unwrap(), game.1.find("2").unwrap()), (count, second, second));
    assert_eq!(game.1.compare(second, None).unwrap(), []);
}

#[test]
fn differences_are_told_by_asset_object_and_node() {
    let game = Game::new();
    game.write("s.scene.toml", "id = 's'\nobjects = [{ id = 'a' }, { id = 'b' }, { id = 'c' }]");
    let first = game.1.take("").unwrap();
    game.write("g.graph.toml", &GRAPH.replace("= 1", "= 2").replace(".b.", ".c.").replace("[0, 0]", "[9, 0]"));
    game.write("s.scene.toml", "id = 's'\nobjects = [{ id = 'b', position = [1, 2] }, { id = 'a' }]");
    game.write("scenes/main.scene.toml", "id = 'main' # the first");
    fs::rename(game.path("notes/todo.txt"), game.path("todo.txt")).unwrap();

    let differences = game.1.compare(first, None).unwrap();
    assert_eq!(game.1.compare(first, Some(game.1.take("").unwrap())).unwrap(), differences);
    let lines = differences.into_iter().flat_map(|it| [vec![(it.change, it.file)], it.details].concat());
    let expected = [
        (Change::Changed, "g.graph.toml"),
        (Change::Changed, "node `a`: with.value from 1 to 2"),
        (Change::Added, "node `c`"),
        (Change::Removed, "node `b`"),
        (Change::Changed, "the layout"),
        (Change::Removed, "notes/todo.txt"),
        (Change::Changed, "s.scene.toml"),
        (Change::Changed, "the order of `objects`"),
        (Change::Changed, "object `b`: position from nothing to [1, 2]"),
        (Change::Removed, "object `c`"),
        (Change::Changed, "scenes/main.scene.toml"),
        (Change::Changed, "only comments or spelling"),
        (Change::Added, "todo.txt"),
    ];
    assert_eq!(Vec::from_iter(lines), expected.map(|(change, text)| (change, text.to_owned())));
}

#[test]
fn a_restore_that_cannot_be_finished_changes_nothing() {
    let game = Game::new();
    game.write("z", "last");
    let first = game.1.take("").unwrap();
    game.write("g.graph.toml", "edited");
    fs::remove_file(game.path("z")).unwrap();
    game.write("z/.hidden", "a folder is in the way");
    let before = game.files();
    assert!(game.1.restore(first).unwrap_err().to_string().contains("cannot write"));
    assert_eq!(game.files(), before);

    fs::remove_dir_all(game.path("z")).unwrap();
    game.write(&format!(".spindle/contents/{}", vault::hash(b"last")), "rotten");
    assert!(game.1.restore(first).unwrap_err().to_string().contains("snapshot-1 is damaged: its copy of \"z\""));
    assert_eq!(game.files(), before);
}

#[test]
fn a_list_from_a_stranger_reaches_nothing_outside_the_project() {
    let game = Game::new();
    let first = game.1.take("").unwrap();
    let (list, hash) = (fs::read_to_string(game.path(".spindle/snapshot-1.json")).unwrap(), vault::hash(b"a boss"));
    let outside = game.0.path().join("todo.txt");
    for file in ["../todo.txt", outside.to_str().unwrap(), ".git/hooks/pre-commit"] {
        game.write(".spindle/snapshot-1.json", &list.replace("\"notes/todo.txt\"", &format!("{file:?}")));
        assert!(game.1.restore(first).unwrap_err().to_string().contains("would lie outside"), "{file}");
    }
    game.write(".spindle/snapshot-1.json", &list.replace(&hash, "../../../todo.txt"));
    assert!(game.1.restore(first).unwrap_err().to_string().contains("is damaged"));
    game.write(".spindle/snapshot-1.json", "{ \"format\": 2 }");
    assert!(game.1.list().unwrap()[0].text.contains("newer Spindle") && !outside.exists());
    let count = game.stored();
    game.1.delete(game.1.take("").unwrap()).unwrap();
    assert_eq!(game.stored(), count, "what an unreadable list may need has stayed");
}

#[test]
#[cfg(unix)]
fn no_link_is_followed() {
    use std::os::unix::fs::symlink;
    let game = Game::new();
    let (first, outside) = (game.1.take("").unwrap(), game.0.path().join("outside"));
    disk::write(&outside, "secret.txt", b"secret").unwrap();
    fs::remove_dir_all(game.path("notes")).unwrap();
    symlink(&outside, game.path("notes")).unwrap();
    symlink(outside.join("secret.txt"), game.path("secret.txt")).unwrap();
    game.1.take("").unwrap();
    assert!(!game.path(".spindle/contents").join(vault::hash(b"secret")).exists());
    assert!(game.1.restore(first).is_err());
    assert!(Project::open(&game.path("")).unwrap().write_beside("notes/x", b"").is_err());
    fs::remove_dir_all(game.path(FOLDER)).unwrap();
    symlink(&outside, game.path(FOLDER)).unwrap();
    assert!(matches!(Versions::of(&game.path("")), Err(Error::Link(_))));
    assert_eq!(fs::read_dir(outside).unwrap().count(), 1);
}
