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
}

impl Template {
    pub const ALL: [Self; 3] = [
        Self { id: "platformer", about: "Run, jump, collect coins and reach the flag" },
        Self { id: "top-down", about: "Two rooms with a door, and a kept player" },
        Self { id: "shooter", about: "A ship that shoots at falling rocks" },
    ];

    /// What all templates have, and its own.
    pub(crate) fn documents(self) -> Documents {
        let mut documents = Documents::default();
        for root in ["common", self.id].into_iter().filter_map(|folder| FILES.get_dir(folder)) {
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
