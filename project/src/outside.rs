//! Taking in what has changed in the project's folder since it was read, beside the edits that are not saved yet.

use spindle_formats::Documents;
use spindle_formats::merge::{Side, three_way};
use spindle_formats::text::Kind;

use crate::project::Project;
use crate::store::Store;

/// The folder as it is now.
pub struct Incoming {
    store: Store,
    /// The files that say something else than they did.
    pub files: Vec<String>,
    /// What was changed both there and by an unsaved edit, in different ways: a file, and perhaps a key of it.
    pub clashes: Vec<String>,
}

/// Whose change counts at a clash.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Winner {
    Edits,
    Files,
}

impl Project {
    /// None if no file has been touched. That takes one look at each file's time and size.
    pub fn look_outside(&self) -> Option<Incoming> {
        let store = self.store.reread()?;
        let files = store.saved().changed_files(self.store.saved());
        let clashes = merge(&mut self.documents().clone(), self.store.saved(), store.saved(), Winner::Edits);
        Some(Incoming { store, files, clashes })
    }

    /// It is one undo step.
    pub fn take_in(&mut self, incoming: Incoming, winner: Winner) {
        let before = std::mem::replace(&mut self.store, incoming.store);
        let now = self.store.saved().clone();
        self.edit("Reload changed files", |documents| merge(documents, before.saved(), &now, winner));
    }
}

/// Carries the changes from `base` to `theirs` into `ours`, and gives the clashes.
pub(crate) fn merge(ours: &mut Documents, base: &Documents, theirs: &Documents, winner: Winner) -> Vec<String> {
    let (edited, differing) = (ours.changed_files(base), ours.changed_files(theirs));
    let mut clashes = Vec::new();
    for file in theirs.changed_files(base).into_iter().filter(|file| differing.contains(file)) {
        let tables = |kind: &'static Kind| {
            Some((kind, kind.table(base, &file)?, kind.table(ours, &file)?, kind.table(theirs, &file)?))
        };
        if !edited.contains(&file) {
            copy_file(&file, theirs, ours);
        } else if let Some((kind, base, mine, other)) = Kind::of(&file).and_then(tables) {
            let side = if winner == Winner::Edits { Side::Ours } else { Side::Theirs };
            let merged = three_way(kind, [&base, &mine, &other], side);
            clashes.extend(merged.conflicts.iter().map(|key| format!("{file}: {key}")));
            kind.put(&file, merged.table, ours);
        } else {
            if winner == Winner::Files {
                copy_file(&file, theirs, ours);
            }
            clashes.push(file);
        }
    }
    clashes
}

/// Makes a file in some documents what it is in others, where it may be missing.
pub fn copy_file(file: &str, from: &Documents, to: &mut Documents) {
    match Kind::of(file).map(|kind| (kind, kind.table(from, file))) {
        Some((kind, Some(table))) => drop(kind.put(file, table, to)),
        Some((kind, None)) => kind.remove(to, file),
        None => {
            to.media.remove(file);
            to.media.extend(from.media.get(file).map(|bytes| (file.to_owned(), bytes.clone())));
        }
    }
}
