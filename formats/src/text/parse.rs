//! TOML text to a plain table.

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::Unreadable;
use crate::diagnostic::{Diagnostic, Place};
use crate::value::{Table, Value};

/// How deep tables and lists may lie in each other. All code that walks a [`Value`] recurses, and relies on this.
pub(super) const DEEPEST: usize = 32;

/// After so many mistakes in its syntax, a file is probably no TOML at all.
const MOST_SYNTAX_ERRORS: usize = 20;

pub(super) fn table(file: &str, text: &str) -> Result<Table, Unreadable> {
    let mut parser = Parser { file, text, problems: Vec::new() };
    let (root, errors) = DeTable::parse_recoverable(text);
    if !errors.is_empty() {
        return Err(parser.conflict().map_or_else(|| parser.syntax_errors(&errors), |conflict| vec![conflict]));
    }
    let table = parser.table(root.into_inner(), 0);
    if parser.problems.is_empty() { Ok(table) } else { Err(parser.problems) }
}

fn too_deep() -> String {
    format!("tables and lists can lie {DEEPEST} deep at most")
}

/// What chats and word processors put in place of the character that was typed.
fn lookalike(found: char) -> Option<&'static str> {
    match found {
        '“' | '”' | '„' | '‘' | '’' => Some("this is a curly quote: type a plain \" in its place"),
        '−' | '–' => Some("this is a long dash: type a plain - in its place"),
        _ if found.is_whitespace() && !found.is_ascii() => Some("this only looks like a space: type a plain one"),
        _ => None,
    }
}

struct Parser<'a> {
    file: &'a str,
    text: &'a str,
    problems: Vec<Diagnostic>,
}

impl Parser<'_> {
    fn place(&self, span: Option<Range<usize>>) -> Place {
        Place { span, ..Place::file(self.file) }
    }

    fn conflict(&self) -> Option<Diagnostic> {
        let starts_line = |at: usize| matches!(&self.text[..at], "" | "\u{feff}") || self.text[..at].ends_with('\n');
        let (at, marker) = self.text.match_indices("<<<<<<<").find(|&(at, _)| starts_line(at))?;
        let error =
            self.place(Some(at..at + marker.len())).error("this file has a merge conflict that is not resolved");
        Some(error.help("keep the lines that you want, and remove those with <<<<<<<, ======= and >>>>>>>"))
    }

    /// The first error of each line: the others mostly follow from it.
    fn syntax_errors(&self, errors: &[toml::de::Error]) -> Vec<Diagnostic> {
        let start = |error: &toml::de::Error| error.span().map_or(0, |span| span.start);
        let mut errors: Vec<_> = errors.iter().collect();
        errors.sort_by_key(|error| start(error));
        let mut line_end = None;
        let first_of_lines = errors.into_iter().filter(|error| {
            let first = line_end < Some(start(error));
            if first {
                let rest = self.text.bytes().skip(start(error));
                line_end = Some(start(error) + rest.take_while(|&byte| byte != b'\n').count());
            }
            first
        });
        let explain = |error| Diagnostic {
            help: self.text.get(start(error)..).and_then(|rest| lookalike(rest.chars().next()?)).map(Into::into),
            // The parser has a limit of its own, which lies above ours.
            ..self.place(error.span()).error(if error.message().contains("recursion") {
                too_deep()
            } else {
                error.message().into()
            })
        };
        first_of_lines.take(MOST_SYNTAX_ERRORS).map(explain).collect()
    }

    fn table(&mut self, table: DeTable, depth: usize) -> Table {
        let mut converted = Table::with_capacity(table.len());
        for (key, value) in table {
            converted.extend(self.value(value, depth + 1).map(|value| (key.into_inner().into_owned(), value)));
        }
        converted
    }

    fn value(&mut self, value: Spanned<DeValue>, depth: usize) -> Option<Value> {
        let span = value.span();
        let converted = match value.into_inner() {
            _ if depth > DEEPEST => Err(too_deep()),
            DeValue::Boolean(bool) => Ok(Value::Bool(bool)),
            DeValue::Integer(int) => i64::from_str_radix(int.as_str(), int.radix())
                .map(Value::Int)
                .map_err(|_| "this whole number does not fit in 64 bits".to_owned()),
            DeValue::Float(float) => (float.as_str().parse().ok())
                .filter(|number: &f64| !number.is_infinite() || float.as_str().contains("inf"))
                .map(Value::Float)
                .ok_or_else(|| "this number is too large".to_owned()),
            DeValue::String(text) if self.text[span.clone()].contains('\r') => {
                Ok(Value::Text(text.replace("\r\n", "\n")))
            }
            DeValue::String(text) => Ok(Value::Text(text.into_owned())),
            DeValue::Datetime(_) => Err("nothing in a project is a date or a time: put text in quotes".to_owned()),
            DeValue::Array(items) => {
                Ok(Value::List(items.into_iter().filter_map(|item| self.value(item, depth + 1)).collect()))
            }
            DeValue::Table(table) => Ok(Value::Table(self.table(table, depth))),
        };
        converted.map_err(|message| self.problems.push(self.place(Some(span)).error(message))).ok()
    }
}
