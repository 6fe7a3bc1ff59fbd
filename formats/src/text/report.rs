//! Shows problems with the lines that they are about.

use std::collections::HashMap;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use toml::de::{DeTable, DeValue};

use crate::diagnostic::{Diagnostic, Place, Step};

/// A longer line is not shown, so that many problems on one line do not each cost its length.
const LONGEST_SHOWN_LINE: usize = 1000;

type TextOf<'a> = dyn Fn(&str) -> Option<&'a str> + 'a;

/// Finds places in files. Each file is parsed once, when it is first asked about.
pub struct Report<'a> {
    text_of: Box<TextOf<'a>>,
    files: HashMap<String, Option<File<'a>>>,
}

/// Both count from 1. There is no column in a line that is too long to show.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Position {
    pub line: usize,
    pub column: Option<usize>,
}

struct File<'a> {
    text: &'a str,
    line_starts: Vec<usize>,
    root: DeValue<'a>,
}

/// A part of one line.
struct Excerpt<'a> {
    number: usize,
    line: &'a str,
    span: Range<usize>,
}

impl<'a> Report<'a> {
    /// `text_of` gives the text of a file, if it is at hand.
    pub fn new(text_of: impl Fn(&str) -> Option<&'a str> + 'a) -> Self {
        Self { text_of: Box::new(text_of), files: HashMap::new() }
    }

    pub fn position(&mut self, place: &Place) -> Option<Position> {
        let Excerpt { number, line, span } = self.excerpt(place)?;
        let column = (line.len() <= LONGEST_SHOWN_LINE).then(|| line[..span.start].chars().count() + 1);
        Some(Position { line: number, column })
    }

    /// The problem as whole lines. It is a single one where there is no text to show.
    pub fn render(&mut self, problem: &Diagnostic, color: bool) -> String {
        let Some(Excerpt { number, line, span }) = self.excerpt(&problem.place) else {
            return format!("{problem}\n");
        };
        let level = if problem.is_error() { Level::ERROR } else { Level::WARNING };
        let title = Group::with_title(level.primary_title(problem.summary()));
        let file = problem.place.file.as_str();
        let group = if line.len() > LONGEST_SHOWN_LINE {
            title.element(Origin::path(file).line(number))
        } else {
            let marked = AnnotationKind::Primary.span(span);
            title.element(Snippet::source(line).line_start(number).path(file).annotation(marked))
        };
        let group = group.elements(problem.help.as_ref().map(|help| Level::HELP.message(help)));
        let renderer = if color { Renderer::styled() } else { Renderer::plain() };
        renderer.render(&[group]) + "\n\n"
    }

    fn excerpt(&mut self, place: &Place) -> Option<Excerpt<'a>> {
        if place.span.is_none() && place.path.is_empty() {
            return None;
        }
        let file = self.files.entry(place.file.clone()).or_insert_with(|| (self.text_of)(&place.file).map(File::new));
        let file = file.as_ref()?;
        Some(file.excerpt(place.span.clone().unwrap_or_else(|| file.span(&place.path))))
    }
}

impl<'a> File<'a> {
    fn new(text: &'a str) -> Self {
        let first = text.len() - text.trim_start_matches('\u{feff}').len();
        let line_starts = [first].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Self { text, line_starts, root: DeValue::Table(DeTable::parse_recoverable(text).0.into_inner()) }
    }

    /// The key and value at the end of `path`, or as far along it as the file goes.
    fn span(&self, path: &[Step]) -> Range<usize> {
        let (mut value, mut span) = (&self.root, 0..0);
        for step in path {
            let found = match (step, value) {
                (Step::Key(key), DeValue::Table(table)) => {
                    table.get_key_value(key.as_str()).map(|(key, value)| (key.span().start, value))
                }
                (&Step::Index(index), DeValue::Array(items)) => items.get(index).map(|item| (item.span().start, item)),
                _ => None,
            };
            let Some((start, found)) = found else { break };
            (value, span) = (found.get_ref(), start.min(found.span().start)..found.span().end);
        }
        span
    }

    fn excerpt(&self, span: Range<usize>) -> Excerpt<'a> {
        let number = self.line_starts.partition_point(|&start| start <= span.start).max(1);
        let start = self.line_starts[number - 1];
        let end = self.line_starts.get(number).copied().unwrap_or(self.text.len());
        let line = self.text[start..end].trim_end_matches(['\r', '\n']);
        let within = |at: usize| line.floor_char_boundary(at.saturating_sub(start));
        Excerpt { number, line, span: within(span.start)..within(span.end) }
    }
}
