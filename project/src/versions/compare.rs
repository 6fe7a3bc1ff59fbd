//! What differs between two versions.

use std::collections::BTreeSet;

use spindle_formats::difference::{self, Change};
use spindle_formats::text::{Kind, decode};
use spindle_formats::{Documents, Table};

use super::{Id, VersionError, Versions, unreadable, vault};
use crate::store::disk;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileDifference {
    pub file: String,
    pub change: Change,
    /// Of a document that both have: the nodes, objects and values that differ.
    pub details: Vec<(Change, String)>,
}

impl Versions {
    /// What has changed from one version to another, or without that to the project's folder.
    pub fn compare(&self, from: Id, to: Option<Id>) -> Result<Vec<FileDifference>, VersionError> {
        let old = self.vault.manifest(from)?.files;
        let new = match to {
            Some(id) => self.vault.manifest(id)?.files,
            None => self.hashes(|bytes| Ok(vault::hash(bytes)))?,
        };
        let difference = |file: &String| {
            let (mut details, change) = (Vec::new(), Change::between(old.get(file), new.get(file)));
            if let (Some(kind), Change::Changed) = (Kind::of(file), change) {
                let now = to.map_or_else(
                    || disk::read_media(&self.folder, file).map_err(unreadable),
                    |id| self.vault.content(id, file, &new[file]),
                );
                details =
                    self::details([self.vault.content(from, file, &old[file])?, now?].map(|it| table(kind, file, it)));
            }
            Ok(FileDifference { file: file.clone(), change, details })
        };
        let files = BTreeSet::from_iter(old.keys().chain(new.keys()));
        files.into_iter().filter(|&file| old.get(file) != new.get(file)).map(difference).collect()
    }
}

/// None if the file has a mistake, since then the document lacks some of it.
fn table(kind: &Kind, file: &str, bytes: Vec<u8>) -> Option<Table> {
    let mut scratch = Documents::default();
    kind.read(file, &decode(file, bytes).ok()?, &mut scratch).ok().filter(Vec::is_empty)?;
    kind.table(&scratch, file)
}

fn details(tables: [Option<Table>; 2]) -> Vec<(Change, String)> {
    let [Some(old), Some(new)] = tables else { return Vec::new() };
    let lines = difference::between(&old, &new);
    if lines.is_empty() { vec![(Change::Changed, "only comments or spelling".to_owned())] } else { lines }
}
