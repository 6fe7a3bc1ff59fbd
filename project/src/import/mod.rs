//! Importing an outside file into an open project, as one undo step.

mod apply;
mod outside;

use std::fmt;
use std::path::Path;

use spindle_formats::diagnostic::did_you_mean;
use spindle_formats::import::{Request, Source, Summary, import};
use spindle_formats::nodes::Library;
use spindle_formats::{Diagnostic, Documents, Place};
use spindle_graph_compiler::compile;

use crate::project::Project;
pub use apply::apply;
use outside::Outside;

/// What an import has done.
#[derive(Debug)]
pub struct Outcome {
    pub summary: Summary,
    /// The project's files that come from the imported one.
    pub files: Vec<String>,
    /// Those of the project's files that have been added, changed or removed.
    pub changed: Vec<String>,
    pub is_update: bool,
    /// Warnings: what was not carried over, and where the designer's edit has won.
    pub notes: Vec<Diagnostic>,
}

/// Why nothing was imported.
#[derive(Debug, thiserror::Error)]
pub enum Refused {
    /// The imported file, or one that it refers to.
    #[error("{file}: {cause}")]
    File { file: String, cause: String },
    #[error("there is no import `{id}`{}", .hint.iter().flat_map(|hint| [": ", hint]).collect::<String>())]
    NoSuchImport { id: String, hint: Option<String> },
    #[error("{file}: nothing was imported, since {} would have this mistake: {}", .mistake.place.file, .mistake.message)]
    Mistake { file: String, mistake: Box<Diagnostic> },
}

impl Project {
    /// Brings in `file` and what it refers to, or updates what came from it before. Nothing is saved.
    ///
    /// `update` is the id of the earlier import that `file` is a new version of, where its path does not tell.
    pub fn import(&mut self, file: &Path, update: Option<&str>, library: &Library) -> Result<Outcome, Refused> {
        let outside = Outside::new(file, self.folder())?;
        let mut documents = self.documents().clone();
        apply::forget_deleted(&mut documents);
        let records = || documents.imports.values();
        let earlier = match update {
            None => outside.earlier(&documents),
            Some(id) => Some(&**records().find(|record| record.id == id).ok_or_else(|| Refused::NoSuchImport {
                id: id.to_owned(),
                hint: did_you_mean(id, records().map(|it| it.id.as_str())),
            })?),
        };
        let request = Request { project: &documents, path: outside.path(), earlier, read: &|file| outside.read(file) };
        let mut imported =
            import(request).map_err(|error| Refused::File { file: outside.shown(&error.file), cause: error.cause })?;

        let mut notes = std::mem::take(&mut imported.notes);
        notes.iter_mut().for_each(|note| note.place.file = outside.shown(&Source::new(&note.place.file)));
        let (shown, is_update) = (file.display().to_string(), earlier.is_some());
        if let Some(namesake) = outside.namesakes(&documents).next().filter(|_| !is_update) {
            let message = format!("this is imported beside {}, which has the same name", namesake.source);
            let help = format!("a new version of that one is imported with `--update {}`", namesake.id);
            notes.push(Place::file(&shown).warning(message).help(help));
        }
        let (summary, files) = (imported.summary.clone(), Vec::from_iter(imported.record.made.keys().cloned()));
        notes.extend(apply(&mut documents, imported));
        for mistake in new_mistakes(self.documents(), &documents, library) {
            if files.contains(&mistake.place.file) {
                return Err(Refused::Mistake { file: shown, mistake: Box::new(mistake) });
            }
            notes.push(mistake.place.clone().warning(format!("this no longer fits the import: {}", mistake.message)));
        }
        let changed = documents.changed_files(self.documents());
        self.edit(&format!("Import {}", Source::new(&shown).name()), |own| *own = documents);
        Ok(Outcome { summary, files, changed, is_update, notes })
    }
}

/// The errors that the project has only after the change.
fn new_mistakes(before: &Documents, after: &Documents, library: &Library) -> Vec<Diagnostic> {
    let errors =
        |documents| Vec::from_iter(compile(documents, library).problems.into_iter().filter(|it| it.is_error()));
    let mut new = errors(after);
    if !new.is_empty() {
        let old = errors(before);
        new.retain(|new| !old.iter().any(|old| (&old.place.file, &old.message) == (&new.place.file, &new.message)));
    }
    new
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verb = match (self.changed.is_empty(), self.is_update) {
            (true, _) => "Nothing has changed in",
            (_, true) => "Updated",
            _ => "Imported",
        };
        writeln!(f, "{verb} {}", self.summary)?;
        self.changed.iter().try_for_each(|file| writeln!(f, "  {file}"))
    }
}
