//! What the last run said.

use std::collections::VecDeque;

use spindle_formats::{Diagnostic, Place};
use spindle_runtime::Output;

/// A game that logs every tick must not fill the memory, so the oldest lines go.
const MOST_LINES: usize = 5000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tone {
    Log,
    Note,
    Warning,
    Error,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Line {
    pub tone: Tone,
    pub text: String,
    pub place: Option<Place>,
}

impl From<&Diagnostic> for Line {
    fn from(problem: &Diagnostic) -> Self {
        Self {
            tone: if problem.is_error() { Tone::Error } else { Tone::Warning },
            text: problem.help.iter().fold(problem.message.clone(), |message, help| format!("{message} ({help})")),
            place: Some(problem.place.clone()),
        }
    }
}

/// Each line with how many times in a row it was said.
#[derive(Default)]
pub(crate) struct Log(pub VecDeque<(Line, usize)>);

impl Log {
    /// `node` is the file and the id of the one that has logged it.
    pub(crate) fn hear(&mut self, output: Output, node: Option<[&str; 2]>) {
        let place = node.map(|[file, id]| Place::file(file).key("nodes").key(id));
        let plain = |tone, text: &str| Line { tone, text: text.to_owned(), place };
        let line = match output {
            Output::Log(text) => plain(Tone::Log, text),
            Output::Note(text) => plain(Tone::Note, text),
            Output::Problem(problem) => problem.into(),
        };
        match self.0.back_mut() {
            Some((last, count)) if *last == line => *count += 1,
            _ => self.0.push_back((line, 1)),
        }
        if self.0.len() > MOST_LINES {
            self.0.pop_front();
        }
    }
}
