//! The comments of a file, each with the value that it is about, so that it can follow when that value moves.

use std::collections::BTreeMap;

use toml::Spanned;
use toml::de::{DeTable, DeValue};
use toml_parser::Source;
use toml_parser::lexer::TokenKind;

use crate::diagnostic::Step;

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
