//! The comments of a file, each with the value that it is about, so that it can follow when that value moves.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use toml::Spanned;
use toml::de::{DeTable, DeValue};
use toml_parser::Source;
use toml_parser::lexer::TokenKind;

use crate::diagnostic::Step;
use crate::merge::{Entries, by_id};
use crate::value::Table;

#[derive(Default)]
pub(super) struct Comments {
    /// The lines before the first value.
    pub opening: String,
    /// The lines after the last value.
    pub closing: String,
    by_value: BTreeMap<Vec<Step>, Vec<Comment>>,
    /// Those that the next line will get.
    held: Vec<Comment>,
}

#[derive(Clone, PartialEq)]
enum Comment {
    /// Whole lines, with the blank one that may follow.
    Above(String),
    /// The end of a line, with the space before the `#`.
    Beside(String),
}

impl Comments {
    /// The comments of text that is known to parse.
    pub(super) fn of(text: &str) -> Self {
        let text = text.trim_start_matches('\u{feff}');
        let tokens = Source::new(text).lex().filter(|token| token.kind() == TokenKind::Comment);
        let spans: Vec<_> = tokens.map(|token| token.span().start()..token.span().end()).collect();
        let mut comments = Self::default();
        if spans.is_empty() {
            return comments;
        }
        let mut values = Vec::new();
        gather_table(text, DeTable::parse_recoverable(text).0.get_ref(), &mut Vec::new(), &mut values);
        values.sort_by_key(|&(start, _)| start);

        for span in spans {
            let next = values.partition_point(|&(start, _)| start < span.start);
            let code = text[..span.start].trim_end_matches([' ', '\t']);
            if !code.is_empty() && !code.ends_with('\n') && next > 0 {
                let comment = Comment::Beside(text[code.len()..span.end].trim_end().to_owned());
                comments.by_value.entry(values[next - 1].1.clone()).or_default().push(comment);
                continue;
            }
            let blank_follows = text[span.end..].lines().nth(1).is_some_and(|line| line.trim().is_empty());
            let lines = format!("{}\n{}", text[span].trim_end(), if blank_follows { "\n" } else { "" });
            match values.get(next) {
                _ if next == 0 => comments.opening += &lines,
                Some((_, steps)) => comments.by_value.entry(steps.clone()).or_default().push(Comment::Above(lines)),
                None => comments.closing += &lines,
            }
        }
        comments
    }

    /// Gives the next line the comments about the value at `steps`.
    pub(super) fn hold(&mut self, steps: &[Step]) {
        self.held.extend(self.by_value.remove(steps).into_iter().flatten());
    }

    /// Gives the next line the comments about the value at `steps` and all that lies in it.
    pub(super) fn hold_all_within(&mut self, steps: &[Step]) {
        let later = self.by_value.range(steps.to_vec()..).map(|(steps, _)| steps);
        let within: Vec<_> = later.take_while(|other| other.starts_with(steps)).cloned().collect();
        within.iter().for_each(|steps| self.hold(steps));
    }

    /// What stands at the end of the next line. There is room for one comment.
    pub(super) fn take_beside(&mut self) -> String {
        let last = self.held.iter().rposition(|comment| matches!(comment, Comment::Beside(_)));
        last.map(|index| self.held.remove(index))
            .map_or_else(String::new, |(Comment::Above(it) | Comment::Beside(it))| it)
    }

    /// The lines above the next line.
    pub(super) fn take_waiting(&mut self) -> String {
        let lines = self.held.drain(..).map(|comment| match comment {
            Comment::Above(lines) => lines,
            Comment::Beside(end) => format!("{}\n", end.trim_start()),
        });
        lines.collect()
    }
}

impl Comments {
    /// Those of the base, our and their file, merged for a file that says `merged`. None if they are just ours.
    pub(super) fn merge(files: [(&str, &Table); 3], merged: &Table) -> Option<Self> {
        let [base, mut ours, theirs] = files.map(|(text, table)| {
            let it = Self::of(text);
            let mut renamer = Renamer::default();
            let by_value = it.by_value.into_iter().filter_map(|(steps, it)| Some((renamer.flip(&steps, table)?, it)));
            Self { by_value: by_value.collect(), ..it }
        });
        let said = |it: &Self| (it.opening.clone(), it.closing.clone(), it.by_value.clone());
        if said(&theirs) == said(&base) {
            return None;
        }
        let lines = |texts: [&String; 3]| {
            let [base, ours, theirs] = texts.map(|it| it.split_inclusive('\n').map(String::from).collect::<Vec<_>>());
            merge_lists(&base, ours, &theirs).concat()
        };
        let opening = lines([&base.opening, &ours.opening, &theirs.opening]);
        let closing = lines([&base.closing, &ours.closing, &theirs.closing]);
        let (mut all, mut renamer) = (Self { opening, closing, ..Self::default() }, Renamer::default());
        for steps in BTreeSet::from_iter(ours.by_value.keys().chain(theirs.by_value.keys()).cloned()) {
            let [was, other] = [&base, &theirs].map(|it| it.by_value.get(&steps).map_or(&[][..], Vec::as_slice));
            let comments = merge_lists(was, ours.by_value.remove(&steps).unwrap_or_default(), other);
            match renamer.flip(&steps, merged) {
                Some(steps) => drop(all.by_value.insert(steps, comments)),
                // What was written about something that has gone since is not lost with it.
                None => all.held.extend(comments.into_iter().filter(|it| !was.contains(it))),
            }
        }
        let homeless = all.take_waiting();
        Some(Self { closing: all.closing.clone() + &homeless, ..all })
    }
}

/// Ours, without what they have removed and with what they have added.
fn merge_lists<T: Clone + PartialEq>(base: &[T], mut ours: Vec<T>, theirs: &[T]) -> Vec<T> {
    if ours == base {
        return theirs.to_vec();
    }
    ours.retain(|it| theirs.contains(it) || !base.contains(it));
    let added = Vec::from_iter(theirs.iter().filter(|it| !base.contains(it) && !ours.contains(it)).cloned());
    [ours, added].concat()
}

/// Turns the places in lists of things with ids into those ids, and back. It is for one table.
#[derive(Default)]
struct Renamer<'a> {
    lists: HashMap<Vec<Step>, Option<Entries<'a>>>,
}

impl<'a> Renamer<'a> {
    /// None if the steps lead nowhere.
    fn flip(&mut self, steps: &[Step], table: &'a Table) -> Option<Vec<Step>> {
        let [Step::Key(first), rest @ ..] = steps else { return None };
        let (mut value, mut flipped) = (table.get(first)?, steps[..1].to_vec());
        for step in rest {
            let ids = value
                .as_list()
                .and_then(|items| self.lists.entry(flipped.clone()).or_insert_with(|| by_id(items)).as_ref());
            let (next, step) = match (step, ids) {
                (&Step::Index(index), Some(ids)) => {
                    ids.get_index(index).map(|(&id, &it)| (it, Step::Key(id.into())))?
                }
                (Step::Key(id), Some(ids)) => {
                    ids.get_full(id.as_str()).map(|(index, _, &it)| (it, Step::Index(index)))?
                }
                (&Step::Index(index), None) => (value.as_list()?.get(index)?, step.clone()),
                (Step::Key(key), None) => (value.as_table()?.get(key)?, step.clone()),
            };
            value = next;
            flipped.push(step);
        }
        Some(flipped)
    }
}

/// Where each value starts, with the way to it.
type Starts = Vec<(usize, Vec<Step>)>;

fn gather_table(text: &str, table: &DeTable, steps: &mut Vec<Step>, starts: &mut Starts) {
    for (key, value) in table {
        gather(text, Step::Key(key.get_ref().to_string()), value, steps, starts);
    }
}

fn gather(text: &str, step: Step, value: &Spanned<DeValue>, steps: &mut Vec<Step>, starts: &mut Starts) {
    steps.push(step);
    // A table that only a dotted key implies has no text of its own.
    if !value.get_ref().is_table() || text[value.span().start..].starts_with(['[', '{']) {
        starts.push((value.span().start, steps.clone()));
    }
    match value.get_ref() {
        DeValue::Table(table) => gather_table(text, table, steps, starts),
        DeValue::Array(items) => {
            items.iter().enumerate().for_each(|(index, item)| gather(text, Step::Index(index), item, steps, starts));
        }
        _ => {}
    }
    steps.pop();
}
