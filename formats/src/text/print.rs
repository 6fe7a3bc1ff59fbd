//! A table as canonical TOML.

use toml_writer::{ToTomlKey, ToTomlValue};

use super::comments::Comments;
use crate::diagnostic::Step;
use crate::value::{Table, Value};

const INDENT: &str = "    ";

/// How a table is written.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Style {
    /// `box = { size = [8, 8] }`
    Inline,
    /// A list with each item inline on a line of its own.
    Lines,
    /// `from.a = "old.value"`
    Dotted,
    /// Under `[nodes.sum]`, or for a list of tables, each under `[[objects]]`.
    Section,
}

pub(super) type StyleOf = fn(&[&str]) -> Style;

pub(super) fn file(table: &Table, style: StyleOf, comments: Comments) -> String {
    let mut printer = Printer { comments, ..Printer::new(style, &[]) };
    printer.out = std::mem::take(&mut printer.comments.opening);
    printer.body(table);
    let closing = printer.comments.take_waiting() + &printer.comments.closing;
    printer.blank_line();
    format!("{}\n", (printer.out + &closing).trim_matches('\n'))
}

/// Sorts the keys of `table` as `model` has them, at every depth. Keys that it lacks come last.
pub(super) fn order_like(table: &mut Table, model: &Table) {
    table.sort_by_cached_key(|key, _| model.get_index_of(key).unwrap_or(usize::MAX));
    for (key, value) in table {
        let pairs: Vec<_> = match (value, model.get(key)) {
            (Value::List(items), Some(Value::List(models))) => items.iter_mut().zip(models).collect(),
            (value, model) => model.map(|model| (value, model)).into_iter().collect(),
        };
        for pair in pairs {
            if let (Value::Table(table), Value::Table(model)) = pair {
                order_like(table, model);
            }
        }
    }
}

pub(super) fn dotted(keys: &[&str]) -> String {
    keys.iter().map(|key| key.to_toml_key()).collect::<Vec<_>>().join(".")
}

pub fn inline(value: &Value) -> String {
    match value {
        Value::Bool(bool) => bool.to_string(),
        Value::Int(int) => int.to_string(),
        Value::Float(float) if float.is_finite() => format!("{float:?}"),
        Value::Float(float) => float.to_toml_value(),
        Value::Text(text) => text.to_toml_value(),
        Value::List(items) => format!("[{}]", items.iter().map(inline).collect::<Vec<_>>().join(", ")),
        Value::Table(table) if table.is_empty() => "{}".to_owned(),
        Value::Table(table) => {
            let pairs = table.iter().map(|(key, value)| format!("{} = {}", key.to_toml_key(), inline(value)));
            format!("{{ {} }}", pairs.collect::<Vec<_>>().join(", "))
        }
    }
}

/// The tables of a list that holds nothing else, and at least one.
pub(super) fn tables(value: &Value) -> Option<Vec<&Table>> {
    value.as_list().filter(|items| !items.is_empty())?.iter().map(Value::as_table).collect()
}

pub(super) struct Printer<'a> {
    pub out: String,
    style: StyleOf,
    /// The way to the table that is being written.
    keys: Vec<&'a str>,
    /// The same with the indexes in lists, by which comments are found.
    steps: Vec<Step>,
    comments: Comments,
}

impl<'a> Printer<'a> {
    /// A printer for what lies in the table at `keys`.
    pub(super) fn new(style: StyleOf, keys: &[&'a str]) -> Self {
        Self { out: String::new(), style, keys: keys.to_vec(), steps: Vec::new(), comments: Comments::default() }
    }

    fn within<R>(&mut self, key: &'a str, write: impl FnOnce(&mut Self) -> R) -> R {
        self.keys.push(key);
        self.steps.push(Step::Key(key.to_owned()));
        let result = write(self);
        self.keys.pop();
        self.steps.pop();
        result
    }

    pub(super) fn is_section(&mut self, key: &'a str, value: &Value) -> bool {
        matches!(value, Value::Table(_) | Value::List(_))
            && self.within(key, |printer| (printer.style)(&printer.keys) == Style::Section)
            && (value.as_table().is_some() || tables(value).is_some())
    }

    fn body(&mut self, table: &'a Table) {
        let (sections, pairs): (Vec<_>, Vec<_>) = table.iter().partition(|(key, value)| self.is_section(key, value));
        pairs.into_iter().for_each(|(key, value)| self.pair(key, value, self.keys.len()));
        sections.into_iter().for_each(|(key, value)| self.section(key, value));
    }

    /// Writes `key = value` lines, for a section whose header holds the first `header` keys.
    pub(super) fn pair(&mut self, key: &'a str, value: &'a Value, header: usize) {
        self.within(key, |printer| match value {
            Value::Table(table) if !table.is_empty() && (printer.style)(&printer.keys) != Style::Inline => {
                printer.comments.hold(&printer.steps);
                table.iter().for_each(|(key, value)| printer.pair(key, value, header));
            }
            Value::List(items) if !items.is_empty() && (printer.style)(&printer.keys) == Style::Lines => {
                printer.comments.hold(&printer.steps);
                printer.line(&format!("{} = [", dotted(&printer.keys[header..])));
                items.iter().enumerate().for_each(|(index, item)| printer.item_line(index, item));
                printer.line("]");
            }
            _ => {
                printer.comments.hold_all_within(&printer.steps);
                printer.line(&format!("{} = {}", dotted(&printer.keys[header..]), inline(value)));
            }
        });
    }

    /// Writes one item of the list that the printer is in, indented together with its comments.
    fn item_line(&mut self, index: usize, item: &Value) {
        self.comments.hold_all_within(&[&self.steps[..], &[Step::Index(index)]].concat());
        let beside = self.comments.take_beside();
        for line in self.comments.take_waiting().lines() {
            self.out.extend([if line.is_empty() { "" } else { INDENT }, line, "\n"]);
        }
        self.out.extend([INDENT, &inline(item), ",", &beside, "\n"]);
    }

    pub(super) fn section(&mut self, key: &'a str, value: &'a Value) {
        self.within(key, |printer| {
            printer.comments.hold(&printer.steps);
            if let Value::Table(table) = value {
                if table.is_empty() || !table.iter().all(|(key, value)| printer.is_section(key, value)) {
                    printer.header();
                }
                printer.body(table);
            }
            for (index, item) in tables(value).into_iter().flatten().enumerate() {
                printer.steps.push(Step::Index(index));
                printer.comments.hold(&printer.steps);
                printer.item(item);
                printer.steps.pop();
            }
        });
    }

    pub(super) fn header(&mut self) {
        self.blank_line();
        self.line(&format!("[{}]", dotted(&self.keys)));
    }

    /// Writes one table of the list that the printer is in.
    pub(super) fn item(&mut self, table: &'a Table) {
        self.blank_line();
        self.line(&format!("[[{}]]", dotted(&self.keys)));
        self.body(table);
    }

    /// The comments at the top of a file say themselves whether a blank line follows them.
    fn blank_line(&mut self) {
        if !self.out.lines().next_back().is_some_and(|line| line.is_empty() || line.starts_with('#')) {
            self.out.push('\n');
        }
    }

    fn line(&mut self, line: &str) {
        let beside = self.comments.take_beside();
        self.out.extend([&self.comments.take_waiting(), line, &beside, "\n"]);
    }
}
