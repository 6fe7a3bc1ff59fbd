//! Makes a file's text say another table, and changes no line that it need not.
//!
//! The file is cut into entries. Each is kept, given another value or dropped, and what is new is written in canonical
//! form after the entry of its neighbor. A TOML editing library would not do: it regroups dotted keys and line endings.

use std::borrow::Cow;

use indexmap::IndexMap;

use super::merge::pair_up;
use super::outline::{Entry, Outline};
use super::print::{self, Printer, StyleOf};
use crate::value::{Table, Value};

/// `text`, which holds `stored`, changed to hold `target`.
pub(super) fn file(text: &str, stored: &Table, target: &Table, style: StyleOf) -> String {
    let outline = Outline::of_file(text);
    let mut header: &[Cow<str>] = &[];
    let lines = outline.entries.iter().enumerate().map(|(index, entry)| {
        let own = if entry.is_header() {
            header = &entry.keys;
            &[]
        } else {
            &entry.keys[..]
        };
        let keys = header.iter().chain(own).map(AsRef::as_ref).collect();
        Line { number: index + 1, entry, keys, header: header.len() }
    });
    let lines: Vec<_> = lines.collect();
    let newline = if text.split('\n').next().is_some_and(|line| line.ends_with('\r')) { "\r\n" } else { "\n" };
    let mut patcher = Patcher { pieces: Vec::new(), style, newline };
    patcher.push(0, Turn::Entry, outline.opening.to_owned());
    patcher.table(&[], &lines.iter().collect::<Vec<_>>(), stored, target);
    patcher.push(usize::MAX, Turn::Entry, outline.closing.to_owned());
    patcher.join(0)
}

/// An entry of the file, with the whole way to its value.
struct Line<'a> {
    /// From 1, so that 0 stands for the top of the file.
    number: usize,
    entry: &'a Entry<'a>,
    keys: Vec<&'a str>,
    /// How many of `keys` the header of its section spells.
    header: usize,
}

/// The order of what stands at one entry's place. A new pair must come before a new header ends the section.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Turn {
    Entry,
    NewPair,
    NewSection,
}

struct Patcher {
    pieces: Vec<(usize, Turn, String)>,
    style: StyleOf,
    newline: &'static str,
}

impl Patcher {
    fn push(&mut self, number: usize, turn: Turn, text: String) {
        if !text.is_empty() {
            self.pieces.push((number, turn, text));
        }
    }

    fn fresh(&self, text: &str) -> String {
        text.replace('\n', self.newline)
    }

    fn add<'a>(&mut self, after: usize, turn: Turn, keys: &[&'a str], write: impl FnOnce(&mut Printer<'a>)) {
        let mut printer = Printer::new(self.style, keys);
        write(&mut printer);
        self.push(after, turn, self.fresh(&printer.out));
    }

    fn keep(&mut self, line: &Line, value: &str) {
        self.push(line.number, Turn::Entry, [line.entry.lead, line.entry.head, value, line.entry.tail].concat());
    }

    fn keep_all(&mut self, lines: &[&Line]) {
        lines.iter().for_each(|line| self.keep(line, line.entry.value));
    }

    fn drop_all(&mut self, lines: &[&Line]) {
        lines.iter().for_each(|line| self.push(line.number, Turn::Entry, line.entry.remains().to_owned()));
    }

    /// Takes the pieces from `first` on, as text.
    fn join(&mut self, first: usize) -> String {
        self.pieces[first..].sort_by_key(|&(number, turn, _)| (number, turn));
        let mut text = String::new();
        for (_, _, piece) in self.pieces.drain(first..) {
            let last_line = text.rsplit('\n').next().unwrap_or_default();
            if !last_line.trim_start_matches([' ', '\t', '\u{feff}']).is_empty() {
                text += self.newline;
            }
            text += &piece;
        }
        text
    }

    /// Patches the table at `keys`, which `lines` spell.
    fn table(&mut self, keys: &[&str], lines: &[&Line], stored: &Table, target: &Table) {
        if stored == target {
            return self.keep_all(lines);
        }
        let depth = keys.len();
        let mut children = IndexMap::<_, Vec<_>>::new();
        for &line in lines {
            match line.keys.get(depth) {
                Some(&key) => children.entry(key).or_default().push(line),
                None => self.keep(line, ""),
            }
        }
        // The lines of the one section that this table's pairs can go in. A table that only longer headers imply has none.
        let home: Vec<_> = lines.iter().filter(|line| line.header <= depth).collect();
        let header = home.first().map_or(depth, |line| line.header);
        let end = |lines: &[&Line]| lines.last().map_or(0, |line| line.number);
        let home_end = home.last().map(|line| line.number).or((depth == 0).then_some(0));
        let mut after_pair = home.first().filter(|_| depth > 0).map_or(0, |line| line.number);
        let mut after_section = home_end.unwrap_or(end(lines));
        let mut homeless = Vec::new();

        for (key, value) in target {
            let child = children.swap_remove(key.as_str()).unwrap_or_default();
            let (pairs, sections): (Vec<&Line>, _) = child.iter().partition(|line| line.header <= depth);
            after_pair = after_pair.max(end(&pairs));
            after_section = after_section.max(end(&sections));
            if stored.get(key).is_some_and(|stored| self.child(&[keys, &[key]].concat(), &child, stored, value)) {
                continue;
            }
            if header == depth && Printer::new(self.style, keys).is_section(key, value) {
                self.add(after_section, Turn::NewSection, keys, |printer| printer.section(key, value));
            } else if home_end.is_some() {
                self.add(after_pair, Turn::NewPair, keys, |printer| printer.pair(key, value, header));
            } else {
                homeless.push((key, value));
            }
        }
        children.values().for_each(|child| self.drop_all(child));

        if home_end.is_none() && (target.is_empty() || !homeless.is_empty()) {
            self.add(end(lines), Turn::NewSection, keys, |printer| {
                printer.header();
                homeless.into_iter().for_each(|(key, value)| printer.pair(key, value, depth));
            });
        } else if target.is_empty() && header < depth {
            self.push(after_pair, Turn::NewPair, format!("{} = {{}}{}", print::dotted(&keys[header..]), self.newline));
        }
    }

    /// Patches the value at `keys`. Where its lines cannot say `target`, they are dropped and the answer is false.
    fn child(&mut self, keys: &[&str], lines: &[&Line], stored: &Value, target: &Value) -> bool {
        match (lines, stored, target) {
            ([line], ..) if line.keys.len() == keys.len() && !line.entry.is_header() => {
                self.keep(line, &self.value(line.entry.value, stored, target));
            }
            (_, Value::Table(stored), Value::Table(target)) => self.table(keys, lines, stored, target),
            (_, Value::List(stored), Value::List(items)) if print::tables(target).is_some() => {
                self.list(keys, lines, stored, items);
            }
            _ => {
                self.drop_all(lines);
                return false;
            }
        }
        true
    }

    /// Patches a list of tables that each have a `[[header]]`.
    fn list(&mut self, keys: &[&str], lines: &[&Line], stored: &[Value], target: &[Value]) {
        let mut items: Vec<_> = lines.chunk_by(|_, next| next.keys.len() > keys.len()).collect();
        let sources = pair_up(target, stored);
        let reordered = !sources.iter().flatten().is_sorted();
        let mut after = lines[0].number - 1;
        for (item, source) in target.iter().filter_map(Value::as_table).zip(sources) {
            let Some((source, stored)) = source.and_then(|source| Some((source, stored[source].as_table()?))) else {
                self.add(after, Turn::NewSection, keys, |printer| printer.item(item));
                continue;
            };
            let (lines, first) = (std::mem::take(&mut items[source]), self.pieces.len());
            self.table(keys, lines, stored, item);
            if reordered {
                let moved = self.join(first);
                self.push(after, Turn::NewSection, moved);
            } else {
                after = lines[lines.len() - 1].number;
            }
        }
        items.iter().for_each(|lines| self.drop_all(lines));
    }

    /// The text of a value. One that takes several lines keeps those that need not change.
    fn value(&self, text: &str, stored: &Value, target: &Value) -> String {
        let several_lines = text.contains('\n');
        match (stored, target) {
            _ if stored == target => text.to_owned(),
            (Value::List(stored), Value::List(target)) if several_lines => self.list_value(text, stored, target),
            (Value::Table(stored), Value::Table(target)) if several_lines => self.table_value(text, stored, target),
            _ => self.fresh(&print::inline(target)),
        }
    }

    fn list_value(&self, text: &str, stored: &[Value], target: &[Value]) -> String {
        let outline = Outline::of_brackets(text);
        let items = target.iter().zip(pair_up(target, stored)).map(|(item, source)| match source {
            Some(at) => (Some(&outline.entries[at]), self.value(outline.entries[at].value, &stored[at], item)),
            None => (None, self.fresh(&print::inline(item))),
        });
        format!("[{}]", self.between_brackets(&outline, items.collect()))
    }

    fn table_value(&self, text: &str, stored: &Table, target: &Table) -> String {
        let outline = Outline::of_brackets(text);
        let kept = outline.entries.iter().filter_map(|entry| {
            let value = self.value(entry.value, find(stored, &entry.keys)?, find(target, &entry.keys)?);
            Some((Some(entry), value))
        });
        let mut items: Vec<_> = kept.collect();
        let spelled = items.iter().filter_map(|&(entry, _)| Some(&entry?.keys[..])).collect();
        let mut added = Vec::new();
        unspelled(target, spelled, "", &mut added);
        items.extend(added.iter().map(|pair| (None, self.fresh(pair))));
        format!("{{{}}}", self.between_brackets(&outline, items))
    }

    /// Each item is an entry with its value, or else the text of a new one.
    fn between_brackets(&self, outline: &Outline, items: Vec<(Option<&Entry>, String)>) -> String {
        let indent = outline.entries.last().and_then(|entry| entry.lead.rsplit('\n').next()).unwrap_or("    ");
        let mut text = outline.opening.to_owned();
        for (index, (entry, value)) in items.iter().enumerate() {
            match entry {
                Some(entry) => {
                    let comma = if entry.has_comma || index + 1 == items.len() { "" } else { "," };
                    text.extend([entry.lead, entry.head, value, comma, entry.tail]);
                }
                None => text.extend([indent, value, ",", self.newline]),
            }
        }
        text + outline.closing
    }
}

fn find<'a>(table: &'a Table, keys: &[Cow<str>]) -> Option<&'a Value> {
    let (last, tables) = keys.split_last()?;
    tables.iter().try_fold(table, |table, key| table.get(&**key)?.as_table())?.get(&**last)
}

/// Adds a `key = value` for each part of `table` that none of the dotted keys in `spelled` leads to.
fn unspelled(table: &Table, spelled: Vec<&[Cow<str>]>, prefix: &str, pairs: &mut Vec<String>) {
    let mut by_key = IndexMap::<_, Vec<_>>::new();
    for (first, rest) in spelled.into_iter().filter_map(<[_]>::split_first) {
        by_key.entry(&**first).or_default().push(rest);
    }
    for (key, value) in table {
        let dotted = format!("{prefix}{}", print::dotted(&[key]));
        match (by_key.swap_remove(key.as_str()), value) {
            (None, _) => pairs.push(format!("{dotted} = {}", print::inline(value))),
            (Some(rest), Value::Table(inner)) if !rest[0].is_empty() => unspelled(inner, rest, &(dotted + "."), pairs),
            _ => {}
        }
    }
}
