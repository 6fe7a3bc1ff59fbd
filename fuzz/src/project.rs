//! A project in memory: as the bytes of its files, and as the plain keys and values that those spell.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use spindle_formats::diagnostic::Step;
use spindle_formats::documents::SETTINGS_FILE;
use spindle_formats::text::Kind;
use spindle_formats::{Diagnostic, Documents, Table, Value};
use spindle_graph_compiler::compile;
use walkdir::WalkDir;

use crate::dice::Dice;
use crate::generator;
use crate::play::library;

/// Begins a line that names the next file.
const DIVIDER: &[u8] = b"\n=== ";

/// By their paths from the project folder.
#[derive(Clone, Debug, Default, Hash)]
pub struct Files(pub BTreeMap<String, Vec<u8>>);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Project {
    pub tables: BTreeMap<String, Table>,
    pub media: BTreeMap<String, Vec<u8>>,
}

/// What a file can spell.
pub(crate) trait Spell {
    fn spell(self) -> Value;
}

macro_rules! spell {
    ($($ty:ty = $spell:expr;)+) => {$(
        impl Spell for $ty {
            fn spell(self) -> Value {
                $spell(self)
            }
        }
    )+};
}

spell! {
    bool = Value::Bool;
    i64 = Value::Int;
    f64 = Value::Float;
    &str = Value::from;
    String = Value::Text;
    Table = Value::Table;
    Value = Value::from;
}

impl<T: Spell> Spell for Vec<T> {
    fn spell(self) -> Value {
        Value::List(self.into_iter().map(T::spell).collect())
    }
}

macro_rules! table {
    ($($key:expr => $value:expr),* $(,)?) => {
        spindle_formats::Table::from([$((String::from($key), $crate::project::Spell::spell($value))),*])
    };
}
pub(crate) use table;

impl Files {
    /// Reads any bytes as files. What comes before the first `=== name` line is an expression in a graph of its own.
    pub(crate) fn split(mut input: &[u8]) -> Self {
        let mut parts = Vec::new();
        while let Some(at) = input.windows(DIVIDER.len()).rposition(|window| window == DIVIDER) {
            parts.push(&input[at + DIVIDER.len()..]);
            input = &input[..at];
        }
        let mut files = crate::text::around_expression(&String::from_utf8_lossy(input));
        for part in parts {
            let (name, content) = part.split_at(part.iter().position(|&byte| byte == b'\n').unwrap_or(part.len()));
            files.0.insert(plain_name(name), content.get(1..).unwrap_or_default().into());
        }
        files.0.entry(SETTINGS_FILE.into()).or_insert_with(|| b"format = 1\n".into());
        files
    }

    /// Those in and below a folder, by their names alone.
    pub(crate) fn documents_in(folder: &Path) -> Self {
        let files = WalkDir::new(folder).sort_by_file_name().into_iter().flatten().filter_map(|entry| {
            let name = entry.file_name().to_str().filter(|name| Kind::of(name).is_some())?;
            Some((name.to_owned(), fs::read(entry.path()).ok()?))
        });
        Self(files.collect())
    }

    pub(crate) fn of_documents(documents: &Documents) -> Self {
        Project::of_documents(documents).files()
    }

    pub(crate) fn join(&self) -> Vec<u8> {
        self.0.iter().flat_map(|(name, content)| [DIVIDER, name.as_bytes(), b"\n", content].concat()).collect()
    }

    pub fn write(&self, folder: &Path) -> io::Result<()> {
        self.0.iter().try_for_each(|(name, content)| {
            let path = folder.join(name);
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            fs::write(path, content)
        })
    }
}

/// A name that stays in its folder, and is not hidden there.
fn plain_name(name: &[u8]) -> String {
    let plain = |&byte: &u8| if byte.is_ascii_alphanumeric() || b"-.".contains(&byte) { char::from(byte) } else { '_' };
    let name: String = name.iter().rev().take(100).rev().map(plain).collect();
    if name.is_empty() || name.starts_with('.') { format!("_{name}") } else { name }
}

impl Project {
    pub fn generated(seed: u64) -> Self {
        generator::project(&mut Dice::seeded(seed))
    }

    /// Without the media.
    pub(crate) fn of_documents(documents: &Documents) -> Self {
        let files = documents.changed_files(&Documents::default()).into_iter();
        let tables = files.filter_map(|file| Some((file.clone(), Kind::of(&file)?.table(documents, &file)?)));
        Self { tables: tables.collect(), ..Self::default() }
    }

    pub fn compiles(&self) -> bool {
        let (documents, problems) = self.documents();
        !problems.iter().any(Diagnostic::is_error) && !compile(&documents, library()).has_errors()
    }

    pub fn files(&self) -> Files {
        let texts =
            self.tables.iter().filter_map(|(file, table)| Some((file.clone(), Kind::of(file)?.write(table).into())));
        Files(texts.chain(self.media.clone()).collect())
    }

    /// With the problems of reading them.
    pub(crate) fn documents(&self) -> (Documents, Vec<Diagnostic>) {
        let (mut documents, mut problems) = (Documents::default(), Vec::new());
        for (file, table) in &self.tables {
            problems.extend(Kind::of(file).into_iter().flat_map(|kind| kind.put(file, table.clone(), &mut documents)));
        }
        documents.media.extend(self.media.iter().map(|(file, bytes)| (file.clone(), bytes[..].into())));
        (documents, problems)
    }

    /// The tables of the files with this ending, by their ids.
    pub(crate) fn assets(&self, ending: &'static str) -> impl Iterator<Item = (&str, &Table)> {
        self.tables.iter().filter(move |(file, _)| file.ends_with(ending)).map(|(_, table)| (table.text("id"), table))
    }

    /// The nodes of all graphs.
    pub fn nodes(&self) -> impl Iterator<Item = &Table> {
        self.assets(".graph.toml").flat_map(|(_, graph)| graph.tables("nodes")).map(|(_, node)| node)
    }

    /// The way to every value, each with its file. What holds a value comes before it, and a list goes backwards.
    pub(crate) fn places(&self) -> Vec<(String, Vec<Step>)> {
        let keys = |table: &Table| Vec::from_iter(table.keys().map(|key| Step::Key(key.clone())));
        let mut places = Vec::new();
        for (file, table) in &self.tables {
            let mut open = Vec::from_iter(keys(table).into_iter().map(|step| vec![step]).zip(table.values()));
            while let Some((path, value)) = open.pop() {
                let inner: Vec<(Step, &Value)> = match value {
                    Value::Table(table) => keys(table).into_iter().zip(table.values()).collect(),
                    Value::List(items) => (0..).map(Step::Index).zip(items).collect(),
                    _ => Vec::new(),
                };
                open.extend(inner.into_iter().map(|(step, value)| ([&path[..], &[step]].concat(), value)));
                places.push((file.clone(), path));
            }
        }
        places
    }

    pub(crate) fn at(&mut self, file: &str, path: &[Step]) -> Option<&mut Value> {
        let [Step::Key(first), rest @ ..] = path else { return None };
        rest.iter().try_fold(self.tables.get_mut(file)?.get_mut(first)?, |value, step| match (value, step) {
            (Value::Table(table), Step::Key(key)) => table.get_mut(key),
            (Value::List(items), &Step::Index(index)) => items.get_mut(index),
            _ => None,
        })
    }

    pub(crate) fn remove(&mut self, file: &str, path: &[Step]) -> Option<Value> {
        match path.split_last()? {
            (Step::Key(key), []) => self.tables.get_mut(file)?.shift_remove(key),
            (last, holder) => match (self.at(file, holder)?, last) {
                (Value::Table(table), Step::Key(key)) => table.shift_remove(key),
                (Value::List(items), &Step::Index(index)) => (index < items.len()).then(|| items.remove(index)),
                _ => None,
            },
        }
    }
}

/// Reading a table where what is missing, or of another kind, counts as empty.
pub(crate) trait Keys {
    fn text(&self, key: &str) -> &str;
    fn flag(&self, key: &str) -> Option<bool>;
    fn list(&self, key: &str) -> &[Value];
    fn entries(&self, key: &str) -> impl Iterator<Item = (&str, &Value)>;
    fn inner(&self, key: &str, inner: &str) -> Option<&Value>;
    /// The table at a key, which is made if there is none.
    fn section(&mut self, key: &str) -> &mut Table;
    fn set(&mut self, key: &str, value: impl Spell);

    fn tables(&self, key: &str) -> impl Iterator<Item = (&str, &Table)> {
        self.entries(key).filter_map(|(key, value)| Some((key, value.as_table()?)))
    }

    fn texts(&self, key: &str) -> impl Iterator<Item = &str> {
        self.list(key).iter().filter_map(Value::as_text)
    }
}

impl Keys for Table {
    fn text(&self, key: &str) -> &str {
        self.get(key).and_then(Value::as_text).unwrap_or_default()
    }

    fn flag(&self, key: &str) -> Option<bool> {
        self.get(key).map(|value| *value == Value::Bool(true))
    }

    fn list(&self, key: &str) -> &[Value] {
        self.get(key).and_then(Value::as_list).unwrap_or_default()
    }

    fn entries(&self, key: &str) -> impl Iterator<Item = (&str, &Value)> {
        self.get(key).and_then(Value::as_table).into_iter().flatten().map(|(key, value)| (key.as_str(), value))
    }

    fn inner(&self, key: &str, inner: &str) -> Option<&Value> {
        self.get(key)?.as_table()?.get(inner)
    }

    fn set(&mut self, key: &str, value: impl Spell) {
        self.insert(key.into(), value.spell());
    }

    fn section(&mut self, key: &str) -> &mut Table {
        let value = self.entry(key.into()).or_insert(Value::Bool(false));
        if value.as_table().is_none() {
            *value = Value::Table(Table::new());
        }
        let Value::Table(table) = value else { unreachable!("it has just been made one") };
        table
    }
}

/// The node and the port that a wire's far end names. The port is empty where it is left out.
pub(crate) fn far_end(wire: &Value) -> (&str, &str) {
    let wire = wire.as_text().unwrap_or_default();
    wire.split_once('.').unwrap_or((wire, ""))
}
