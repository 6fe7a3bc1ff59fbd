//! Documents as TOML text: reading, saving, formatting, and showing where a problem lies.
//!
//! Text becomes a plain [`Table`] first, so that every spelling of it reads the same, and the table becomes a document.
//! A save goes the other way, but only for what changed: it lays the change over the file's table (`merge`), and then
//! rewrites the lines that no longer say what that table says (`patch`).

mod comments;
mod fields;
mod kinds;
mod merge;
mod outline;
mod parse;
mod patch;
mod print;
mod report;
#[cfg(test)]
mod tests;
mod three_way;

use std::borrow::Cow;

pub(crate) use fields::{Field, Fields};
pub use kinds::Kind;
pub(crate) use kinds::{Document, Entries};
pub(crate) use print::Style;
pub use print::inline;
pub use report::{Position, Report};
pub use three_way::{MergedText, merge_texts};

use crate::diagnostic::{Diagnostic, Place};
use crate::documents::{Documents, FORMAT};
use crate::value::{Table, Value};

/// Why a file gave no document at all.
pub type Unreadable = Vec<Diagnostic>;

/// The text of a file. A byte order mark stays in it, for a save to keep.
pub fn decode(file: &str, bytes: Vec<u8>) -> Result<String, Diagnostic> {
    String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = valid.iter().filter(|&&byte| byte == b'\n').count() + 1;
        Place::file(file).error(format!("line {line} is not UTF-8 text")).help("save the file with the encoding UTF-8")
    })
}

/// The `format` that the text of a `spindle.toml` states, if this build is too old for it.
pub fn newer_format(settings: &str) -> Option<i64> {
    match *parse::table("", settings).ok()?.get("format")? {
        Value::Int(format) if format > FORMAT => Some(format),
        _ => None,
    }
}

/// The ids of a file's rows, variables, fields, ports or transitions, in their order, each after the keys of the function
/// or machine and of the list that it is in.
fn listed(file: &Table) -> Vec<[&str; 3]> {
    fn keys<'a>(owner: &'a str, table: &'a Table, lists: &'a [&'a str]) -> impl Iterator<Item = [&'a str; 3]> {
        let ids = move |list: &str| table.get(list).and_then(Value::as_table).into_iter().flat_map(Table::keys);
        lists.iter().flat_map(move |&list| ids(list).map(move |id| [owner, list, id.as_str()]))
    }
    let own: &[&str] = if file.contains_key("record") { &["rows"] } else { &["variables", "fields", "transitions"] };
    let inner = |owners: &str, lists| {
        let owners = file.get(owners).and_then(Value::as_table).into_iter().flatten();
        owners.filter_map(move |(id, it)| Some(keys(id, it.as_table()?, lists))).flatten()
    };
    let (ports, transitions) = (inner("functions", &["inputs", "outputs"]), inner("machines", &["transitions"]));
    keys("", file, own).chain(ports).chain(transitions).collect()
}

impl Value {
    /// As TOML without a line break.
    pub fn to_toml(&self) -> String {
        print::inline(self)
    }

    /// Reads what could stand after the `=` of a file's line.
    pub fn from_toml(text: &str) -> Option<Self> {
        parse::table("", &format!("value = {text}")).ok().filter(|table| table.len() == 1)?.swap_remove("value")
    }
}

impl Kind {
    /// Puts what `text` says into `documents`, and gives the problems with the parts that had to be left out.
    pub fn read(&self, file: &str, text: &str, documents: &mut Documents) -> Result<Vec<Diagnostic>, Unreadable> {
        Ok(self.put(file, parse::table(file, text)?, documents))
    }

    /// Like [`Self::read`], for a file that is given as plain keys and values.
    pub fn put(&self, file: &str, table: Table, documents: &mut Documents) -> Vec<Diagnostic> {
        let mut problems = Vec::new();
        (self.insert)(documents, file, table, &mut problems);
        problems
    }

    /// The document at `file` as plain keys and values, in canonical order.
    pub fn table(&self, documents: &Documents, file: &str) -> Option<Table> {
        (self.table)(documents, file)
    }

    /// The text of a new file.
    pub fn write(&self, table: &Table) -> String {
        print::file(table, self.style, comments::Comments::default())
    }

    /// Carries the change from `old` to `new` into `text`, and leaves all else in it as it is.
    ///
    /// `text` may have been changed by someone else since `old` was read from it. Without `old`, it is made to say `new`.
    pub fn rewrite(&self, file: &str, text: &str, old: Option<&Table>, new: &Table) -> Result<String, Unreadable> {
        let stored = parse::table(file, text)?;
        let before = old.map_or_else(|| Cow::Owned(self.understood(file, &stored)), Cow::Borrowed);
        let mut target = merge::tables(&stored, &before, new);
        while target != *new {
            let read = self.understood(file, &target);
            if !merge::remove_revived(&mut target, [&before, new, &read]) {
                break;
            }
        }
        let patched = patch::file(text, &stored, &target, self.style);
        // A patch moves no key, and only among rows, declarations and transitions does their order mean something.
        let wanted = indexmap::IndexSet::<_>::from_iter(listed(new));
        let is_reordered = !listed(old.unwrap_or(&stored)).iter().eq(&wanted);
        let is_in_order = |table: &Table| {
            let lists = listed(table);
            let mut lists = lists.chunk_by(|a, b| a[..2] == b[..2]);
            lists.all(|list| list.iter().filter_map(|id| wanted.get_index_of(id)).is_sorted())
        };
        if is_reordered && !is_in_order(&parse::table(file, &patched)?) {
            print::order_like(&mut target, new);
            return Ok(print::file(&target, self.style, comments::Comments::of(&patched)));
        }
        Ok(patched)
    }

    /// The canonical form of `text`, with the same keys, values and comments.
    pub fn format(&self, file: &str, text: &str) -> Result<String, Unreadable> {
        let mut table = parse::table(file, text)?;
        let model = self.understood(file, &table);
        print::order_like(&mut table, &model);
        Ok(print::file(&table, self.style, comments::Comments::of(text)))
    }

    /// The part of a file's table that a document holds.
    fn understood(&self, file: &str, stored: &Table) -> Table {
        let mut scratch = Documents::default();
        (self.insert)(&mut scratch, file, stored.clone(), &mut Vec::new());
        self.table(&scratch, file).unwrap_or_default()
    }
}
