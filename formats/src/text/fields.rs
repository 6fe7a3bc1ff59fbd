//! Takes a file's table apart into the fields of a document, and notes what does not fit.

use std::ops::RangeInclusive;

use indexmap::IndexMap;

use crate::Word;
use crate::diagnostic::{Diagnostic, Place};
use crate::documents::is_id;
use crate::types::{Color, Constant, Type};
use crate::value::{Table, Value};

/// The way to a value. It lives on the stack, and becomes a [`Place`] only for a problem.
#[derive(Clone, Copy)]
enum Trail<'a> {
    File(&'a str),
    Key(&'a Trail<'a>, &'a str),
    Index(&'a Trail<'a>, usize),
}

impl Trail<'_> {
    fn place(&self) -> Place {
        match *self {
            Self::File(file) => Place::file(file),
            Self::Key(table, key) => table.place().key(key),
            Self::Index(list, index) => list.place().index(index),
        }
    }
}

/// One value of a file. Each way to read it gives none, and notes a problem, where the value is of another kind.
pub(crate) struct Field<'a> {
    value: Value,
    trail: Trail<'a>,
    problems: &'a mut Vec<Diagnostic>,
}

/// A table of a file. Keys that nobody asks for are reported as unknown.
pub(crate) struct Fields<'a> {
    table: Table,
    known: Vec<&'static str>,
    trail: Trail<'a>,
    problems: &'a mut Vec<Diagnostic>,
}

impl<'a> Field<'a> {
    pub(super) fn file(file: &'a str, table: Table, problems: &'a mut Vec<Diagnostic>) -> Self {
        Self { value: Value::Table(table), trail: Trail::File(file), problems }
    }

    pub(crate) fn value(self) -> Value {
        self.value
    }

    pub(crate) fn refuse<T>(&mut self, message: String) -> Option<T> {
        self.problems.push(self.trail.place().error(message));
        None
    }

    fn expected<T>(&mut self, what: &str) -> Option<T> {
        self.refuse(format!("expected {what}, but this is {}", self.value.describe()))
    }

    fn typed(&mut self, ty: Type) -> Option<Constant> {
        ty.read(&self.value).map_or_else(|message| self.refuse(message), Some)
    }

    pub(crate) fn text(mut self) -> Option<String> {
        if let Value::Text(text) = self.value { Some(text) } else { self.expected("text in quotes") }
    }

    pub(crate) fn texts(mut self) -> Option<Vec<String>> {
        let texts = self.value.as_list().and_then(|list| list.iter().map(|it| Some(it.as_text()?.into())).collect());
        texts.or_else(|| self.refuse("expected a list of texts in quotes, as in [\"a\", \"b\"]".to_owned()))
    }

    pub(crate) fn bool(mut self) -> Option<bool> {
        if let Value::Bool(bool) = self.value { Some(bool) } else { self.expected("true or false") }
    }

    pub(crate) fn color(mut self) -> Option<Color> {
        if let Constant::Color(color) = self.typed(Type::Color)? { Some(color) } else { None }
    }

    pub(crate) fn int<T: TryFrom<i64>>(mut self, range: RangeInclusive<i64>) -> Option<T> {
        match self.value {
            Value::Int(int) if range.contains(&int) => T::try_from(int).ok(),
            Value::Int(int) => self.refuse(format!("expected {} to {}, not {int}", range.start(), range.end())),
            _ => self.expected("a whole number"),
        }
    }

    pub(crate) fn number(mut self, range: RangeInclusive<f64>) -> Option<f64> {
        match self.value.as_number() {
            Some(number) if range.contains(&number) => Some(number),
            Some(number) => self.refuse(format!("expected {} to {}, not {number}", range.start(), range.end())),
            None => self.expected("a number"),
        }
    }

    pub(crate) fn vec2(mut self) -> Option<[f64; 2]> {
        match self.typed(Type::Vec2)? {
            Constant::Vec2(vec2) if vec2.iter().all(|half| half.is_finite()) => Some(vec2),
            _ => self.refuse("expected two finite numbers".to_owned()),
        }
    }

    pub(crate) fn float(self) -> Option<f64> {
        self.shaped(|value| value.as_number().filter(|number| number.is_finite()), "a finite number")
    }

    pub(crate) fn word<W: Word>(mut self) -> Option<W> {
        if let Constant::Text(word) = self.typed(W::TYPE)? { W::named(&word) } else { None }
    }

    /// What `read` makes of it. Where that is nothing, `expected` says what it should have been.
    pub(crate) fn shaped<T>(mut self, read: impl FnOnce(&Value) -> Option<T>, expected: &str) -> Option<T> {
        read(&self.value).or_else(|| self.refuse(format!("expected {expected}")))
    }

    /// A text with a grammar of its own.
    pub(crate) fn parsed<T>(mut self, parse: impl FnOnce(&str) -> Result<T, String>) -> Option<T> {
        let Value::Text(text) = &self.value else { return self.expected("text in quotes") };
        parse(text).map_or_else(|message| self.refuse(message), Some)
    }

    /// A width and a height in whole pixels.
    pub(crate) fn size(mut self, greatest: u32) -> Option<[u32; 2]> {
        let fits = |half: &f64| half.fract() == 0.0 && (1.0..=greatest.into()).contains(half);
        match self.value.as_vec2() {
            Some(size) if size.iter().all(fits) => Some(size.map(|half| half as u32)),
            _ => self.refuse(format!("expected two whole numbers from 1 to {greatest}, as in [960, 540]")),
        }
    }

    /// A list of different ids.
    pub(crate) fn ids(mut self, most: usize) -> Option<Vec<String>> {
        let ids = self.references(most)?;
        match (1..ids.len()).find(|&index| ids[..index].contains(&ids[index])) {
            Some(index) => self.refuse(format!("`{}` is in this list twice", ids[index])),
            None => Some(ids),
        }
    }

    /// A list of ids, in which one may come again.
    pub(crate) fn references(&mut self, most: usize) -> Option<Vec<String>> {
        let id = |item: &Value| item.as_text().filter(|id| is_id(id)).map(str::to_owned);
        let Some(ids) = self.value.as_list().and_then(|items| items.iter().map(id).collect::<Option<Vec<_>>>()) else {
            return self.refuse("expected a list of names in quotes, made of letters, digits, `-` and `_`".to_owned());
        };
        if ids.len() > most {
            return self.refuse(format!("there is room for {most} names here, not for {}", ids.len()));
        }
        Some(ids)
    }

    /// A table with fixed keys.
    pub(crate) fn fields<T>(mut self, read: impl FnOnce(&mut Fields) -> T) -> Option<T> {
        let Value::Table(table) = self.value else { return self.expected("a table") };
        let mut fields = Fields { table, known: Vec::with_capacity(8), trail: self.trail, problems: self.problems };
        let result = read(&mut fields);
        for key in fields.table.keys() {
            let error = fields.trail.place().key(key).error(format!("unknown key `{key}`"));
            let error = error.help(format!("the keys here are {}", fields.known.join(", ")));
            fields.problems.push(error.suggest(key, fields.known.iter().copied()));
        }
        Some(result)
    }

    /// A table whose keys are the designer's.
    pub(crate) fn map<T>(self, mut read: impl FnMut(Field) -> Option<T>) -> Option<IndexMap<String, T>> {
        self.keyed(|_, entry| read(entry))
    }

    /// Like [`Self::map`], for entries that are read together with their key.
    pub(crate) fn keyed<T>(mut self, mut read: impl FnMut(&str, Field) -> Option<T>) -> Option<IndexMap<String, T>> {
        let Value::Table(table) = self.value else { return self.expected("a table") };
        let entries = table.into_iter().filter_map(|(key, value)| {
            let entry = read(&key, Field { value, trail: Trail::Key(&self.trail, &key), problems: self.problems })?;
            Some((key, entry))
        });
        Some(entries.collect())
    }

    /// A table whose keys are ids, of tables with fixed keys.
    pub(crate) fn by_id<T>(self, read: impl Fn(&mut Fields) -> T) -> Option<IndexMap<String, T>> {
        for id in self.value.as_table().into_iter().flat_map(Table::keys).filter(|id| !is_id(id)) {
            self.problems.push(invalid_id(self.trail.place().key(id), id));
        }
        self.map(|entry| entry.fields(&read))
    }

    /// A list of tables. An item that is no table becomes a default one, so that the others keep their indexes.
    pub(crate) fn list<T: Default>(mut self, read: impl Fn(&mut Fields) -> T) -> Option<Vec<T>> {
        let Value::List(items) = self.value else {
            return self.expected("a list of tables, each under [[two brackets]]");
        };
        let items = items.into_iter().enumerate().map(|(index, value)| {
            let item = Field { value, trail: Trail::Index(&self.trail, index), problems: self.problems };
            item.fields(&read).unwrap_or_default()
        });
        Some(items.collect())
    }
}

impl Fields<'_> {
    pub(crate) fn get<T>(&mut self, key: &'static str, read: impl FnOnce(Field) -> Option<T>) -> Option<T> {
        self.known.push(key);
        let value = self.table.shift_remove(key)?;
        read(Field { value, trail: Trail::Key(&self.trail, key), problems: self.problems })
    }

    /// Changes `value` only if the key is there and right.
    pub(crate) fn set<T>(&mut self, key: &'static str, value: &mut T, read: impl FnOnce(Field) -> Option<T>) {
        if let Some(read) = self.get(key, read) {
            *value = read;
        }
    }

    pub(crate) fn text(&mut self, key: &'static str) -> Option<String> {
        self.get(key, |field| field.text())
    }

    /// A bool that is false unless the file says otherwise.
    pub(crate) fn flag(&mut self, key: &'static str) -> bool {
        self.get(key, |field| field.bool()).unwrap_or_default()
    }

    pub(crate) fn section(&mut self, key: &'static str, read: impl FnOnce(&mut Fields)) {
        self.get(key, |field| field.fields(read));
    }

    /// Notes a problem if `key` is missing. `example` is a value for it, as TOML.
    pub(crate) fn require(&mut self, key: &str, example: &str) {
        if !self.table.contains_key(key) {
            let error = self.trail.place().key(key).error(format!("`{key}` is missing"));
            self.problems.push(error.help(format!("add a line such as: {key} = {example}")));
        }
    }

    /// The `id`, which is empty if there is none.
    pub(crate) fn id(&mut self, is_valid: fn(&str) -> bool) -> String {
        self.require("id", "\"my-id\"");
        let id = self.text("id");
        if let Some(id) = id.as_ref().filter(|id| !is_valid(id)) {
            self.problems.push(invalid_id(self.trail.place().key("id"), id));
        }
        id.unwrap_or_default()
    }

    /// All that has not been asked for, for the compiler to judge.
    pub(crate) fn rest(&mut self) -> Table {
        std::mem::take(&mut self.table)
    }
}

fn invalid_id(place: Place, id: &str) -> Diagnostic {
    place.error(format!("`{id}` cannot be an id")).help("an id is made of letters, digits, `-` and `_`")
}
