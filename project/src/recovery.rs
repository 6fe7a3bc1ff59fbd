//! Unsaved edits as one file, from which they come back after a crash.

use std::path::Path;

use serde_bytes::ByteBuf;
use spindle_formats::Documents;
use spindle_formats::documents::media_kind;
use spindle_formats::text::Kind;

use crate::error::Error;
use crate::outside::{Winner, merge};
use crate::project::Project;
use crate::store::{disk, journal};

/// The project as it was saved and as it is edited. It is cheap to take, and can be written on another thread.
pub struct Unsaved([Documents; 2]);

impl Unsaved {
    pub fn write(&self, path: &Path) -> Result<(), Error> {
        let [saved, edited] = &self.0;
        let entry = |file: String| (file.clone(), bytes_of(saved, &file), bytes_of(edited, &file));
        let bytes = journal::encode(&Vec::from_iter(edited.changed_files(saved).into_iter().map(entry)));
        disk::write_file(path, &bytes)
    }
}

impl Project {
    pub fn unsaved(&self) -> Unsaved {
        Unsaved([self.store.saved().clone(), self.documents().clone()])
    }

    /// Makes the edits that [`Unsaved::write`] wrote once more, as one undo step, and says whether there were any.
    /// What has changed in the folder since stays, unless the same value was edited.
    pub fn recover(&mut self, path: &Path) -> bool {
        let Some(entries) = std::fs::read(path).ok().and_then(|bytes| journal::decode(&bytes)) else { return false };
        let (mut base, mut edited) = (self.documents().clone(), self.documents().clone());
        for (file, old, new) in &entries {
            put(&mut base, file, old.as_ref());
            put(&mut edited, file, new.as_ref());
        }
        merge(&mut edited, &base, self.documents(), Winner::Edits);
        let revision = self.revision();
        self.edit("Recover unsaved work", |documents| *documents = edited);
        self.revision() != revision
    }
}

fn bytes_of(documents: &Documents, file: &str) -> Option<ByteBuf> {
    Some(match Kind::of(file) {
        Some(kind) => kind.write(&kind.table(documents, file)?).into_bytes().into(),
        None => documents.media.get(file)?.to_vec().into(),
    })
}

fn put(documents: &mut Documents, file: &str, bytes: Option<&ByteBuf>) {
    match (Kind::of(file), bytes) {
        (Some(kind), Some(text)) => drop(kind.read(file, &String::from_utf8_lossy(text), documents)),
        (Some(kind), None) => kind.remove(documents, file),
        (None, Some(bytes)) if media_kind(file).is_some() => {
            documents.media.insert(file.to_owned(), bytes.as_slice().into());
        }
        (None, _) => drop(documents.media.remove(file)),
    }
}
