//! The small games that a new project can begin as. They are built into the program.

use include_dir::{Dir, DirEntry, include_dir};
use spindle_formats::Documents;
use spindle_formats::text::Kind;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/../templates");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Template {
    /// Its folder, and what the command line calls it.
    pub id: &'static str,
    pub about: &'static str,
    /// Whether it gets the score, the HUD and the pickups that several have.
    has_common: bool,
}

impl Template {
    pub const ALL: [Self; 4] = [
        Self { id: "platformer", about: "Run, jump, collect coins and reach the flag", has_common: true },
        Self { id: "top-down", about: "Two rooms with a door, and a kept player", has_common: true },
        Self { id: "shooter", about: "Hold out against ever larger swarms", has_common: true },
        Self { id: "puzzle", about: "Push things around a grid, with undo", has_common: false },
    ];

    pub(crate) fn documents(self) -> Documents {
        let mut documents = Documents::default();
        for root in
            self.has_common.then_some("common").into_iter().chain([self.id]).filter_map(|folder| FILES.get_dir(folder))
        {
            let mut pending: Vec<&DirEntry> = root.entries().iter().collect();
            while let Some(entry) = pending.pop() {
                pending.extend(entry.children());
                let names: Vec<_> = entry.path().iter().skip(1).map(|name| name.to_string_lossy()).collect();
                let (file, text) = (names.join("/"), entry.as_file().and_then(|file| file.contents_utf8()));
                if let Some((kind, text)) = Kind::of(&file).zip(text) {
                    kind.read(&file, text, &mut documents).expect("a template's files are TOML");
                }
            }
        }
        documents
    }
}
