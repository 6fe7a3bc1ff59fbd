//! Reading and writing a document by the keys that its file has, for the plain values that need no operation of their own.

use spindle_formats::diagnostic::Step;
use spindle_formats::documents::ObjectValues;
use spindle_formats::text::Kind;
use spindle_formats::{Documents, Value};

use super::Refusal;

/// All that a file says, without the keys that have their default.
pub fn of(documents: &Documents, file: &str) -> ObjectValues {
    ObjectValues(Kind::of(file).and_then(|kind| kind.table(documents, file)).unwrap_or_default())
}

/// Writes a value, or with none takes the key out. It refuses what the file could not say.
pub fn set(documents: &mut Documents, file: &str, keys: &[&str], value: Option<Value>) -> Result<(), Refusal> {
    let mut values = of(documents, file);
    let kind = Kind::of(file).filter(|_| !values.0.is_empty()).ok_or("That is no longer there.")?;
    match value {
        Some(value) => values.set(keys, value),
        None => drop(values.remove(keys)),
    }
    let mut changed = documents.clone();
    let is_here = |path: &[_]| path.first() == keys.first().map(|&key| Step::Key(key.into())).as_ref();
    if let Some(problem) = kind.put(file, values.0, &mut changed).into_iter().find(|it| is_here(&it.place.path)) {
        return Err(Refusal(problem.message));
    }
    *documents = changed;
    Ok(())
}
