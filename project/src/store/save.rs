//! Saving: first work out every file's new content, and only then touch the folder.

use std::collections::BTreeMap;
use std::sync::Arc;

use spindle_formats::documents::media_kind;
use spindle_formats::text::{Kind, Unreadable};
use spindle_formats::{Diagnostic, Documents, Table};

use super::{Store, disk, journal};
use crate::error::Error;

/// Where moved documents came from, as [`Documents::files_left`] tells.
type Left<'a> = BTreeMap<[&'a str; 2], &'a str>;

/// What a save does to one file.
pub(super) struct Change {
    content: Content,
    /// What reading the new content finds wrong.
    pub problems: Vec<Diagnostic>,
}

enum Content {
    Text(String),
    Media(Arc<[u8]>),
    Removed,
}

impl Content {
    fn bytes(&self) -> Option<&[u8]> {
        match self {
            Self::Text(text) => Some(text.as_bytes()),
            Self::Media(bytes) => Some(bytes),
            Self::Removed => None,
        }
    }
}

impl Store {
    pub(crate) fn save(&mut self, documents: &Documents) -> Result<(), Error> {
        if self.is_frozen {
            return Err(Error::Frozen);
        }
        let files = documents.changed_files(&self.saved);
        let left = self.saved.files_left(documents);
        let plan = |file| Ok((file, self.plan(file, documents, &left)?));
        let mut changes = files.iter().map(|file| plan(file.as_str())).collect::<Result<Vec<_>, Error>>()?;
        // A file that moves is in its new place before it leaves the old one.
        changes.sort_by_key(|(_, change)| matches!(change.content, Content::Removed));
        journal::replace_all(
            &self.folder,
            &Vec::from_iter(changes.iter().map(|(file, it)| (*file, it.content.bytes()))),
        )?;
        for (file, Change { content, problems }) in changes {
            if let Content::Text(text) = content {
                self.texts.insert(file.to_owned(), text);
            }
            // It is read once more, since it may also hold what someone else has changed.
            self.stamps.insert(file.to_owned(), Some((std::time::UNIX_EPOCH, 0)));
            self.problems.remove(file);
            self.note(problems);
        }
        self.saved = documents.clone();
        Ok(())
    }

    pub(super) fn plan(&self, file: &str, documents: &Documents, left: &Left) -> Result<Change, Error> {
        if !disk::is_inside(&self.folder, file) {
            return Err(Error::Misplaced(file.to_owned()));
        }
        if let Some(bytes) = documents.media.get(file).filter(|_| media_kind(file).is_some()) {
            let problems = Vec::from_iter(spindle_graph_compiler::media_damage(file, bytes));
            return Ok(Change { content: Content::Media(bytes.clone()), problems });
        }
        let kind = Kind::of(file);
        let Some((kind, table)) = kind.and_then(|kind| Some((kind, kind.table(documents, file)?))) else {
            let was_saved =
                kind.map_or(self.saved.media.contains_key(file), |it| it.table(&self.saved, file).is_some());
            let removal = Change { content: Content::Removed, problems: Vec::new() };
            return if was_saved { Ok(removal) } else { Err(Error::Misplaced(file.to_owned())) };
        };
        let text = (self.new_text(kind, file, &table, left))
            .map_err(|problems| Error::Unreadable { file: file.to_owned(), cause: first_cause(problems) })?;
        let problems = (kind.read(file, &text, &mut Documents::default()))
            .map_err(|problems| Error::Unwritable { file: file.to_owned(), cause: first_cause(problems) })?;
        Ok(Change { content: Content::Text(text), problems })
    }

    fn new_text(&self, kind: &Kind, file: &str, table: &Table, left: &Left) -> Result<String, Unreadable> {
        // The file is read again, so that what someone else has changed in it since is not undone.
        if self.folder.join(file).symlink_metadata().is_ok() {
            let text = disk::read_text(&self.folder, file).map_err(|problem| vec![problem])?;
            return kind.rewrite(file, &text, kind.table(&self.saved, file).as_ref(), table);
        }
        let earlier = self.text(file).or_else(|| self.text(left.get(&[kind.ending, table.get("id")?.as_text()?])?));
        Ok(earlier.and_then(|text| kind.rewrite(file, text, None, table).ok()).unwrap_or_else(|| kind.write(table)))
    }
}

fn first_cause(problems: Unreadable) -> String {
    problems.into_iter().next().map(|problem| problem.message).unwrap_or_default()
}
