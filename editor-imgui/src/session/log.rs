//! What the last run said.

use std::collections::VecDeque;
use std::ops::Range;

use spindle_formats::{Diagnostic, Place};
use spindle_runtime::debug::News;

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
            place: Some(problem.place.clone()).filter(|it| !it.file.is_empty()),
        }
    }
}

/// Lines are numbered as they are said. One that is said again right away is kept once.
#[derive(Default)]
pub(crate) struct Log {
    /// Each with the numbers that it has had.
    lines: VecDeque<(Line, Range<usize>)>,
    /// Each tick that has said something, with the number of its first line.
    ticks: VecDeque<(u64, usize)>,
}

impl Log {
    fn end(&self) -> usize {
        self.lines.back().map_or(0, |(_, numbers)| numbers.end)
    }

    fn first_of(&self, tick: u64) -> usize {
        self.ticks.get(self.ticks.partition_point(|it| it.0 < tick)).map_or(self.end(), |it| it.1)
    }

    /// What has been said by the end of a tick, or after so many lines of it, each with how often in a row.
    pub(crate) fn until(&self, moment: Option<(u64, Option<usize>)>) -> impl Iterator<Item = (&Line, usize)> {
        let end = moment.map_or(self.end(), |(tick, said)| {
            self.first_of(tick + 1).min(said.map_or(usize::MAX, |said| self.first_of(tick) + said))
        });
        self.lines
            .iter()
            .take_while(move |it| it.1.start < end)
            .map(move |(line, it)| (line, it.end.min(end) - it.start))
    }

    pub(crate) fn hear(&mut self, news: News) {
        match news {
            News::Log { tick, text, place } => self.add(tick, Tone::Log, &text, place),
            News::Note { tick, text } => self.add(tick, Tone::Note, &text, None),
            News::Problem { tick, problem } => self.add_problem(tick, &problem),
            News::Restarted => *self = Self::default(),
            News::Rewritten { after } => {
                let end = self.first_of(after + 1);
                self.ticks.retain(|it| it.0 <= after);
                self.lines.retain(|it| it.1.start < end);
                self.lines.back_mut().into_iter().for_each(|it| it.1.end = it.1.end.min(end));
            }
        }
    }

    pub(crate) fn add_problem(&mut self, tick: u64, problem: &Diagnostic) {
        let Line { tone, text, place } = problem.into();
        self.add(tick, tone, &text, place);
    }

    pub(crate) fn add(&mut self, tick: u64, tone: Tone, text: &str, place: Option<Place>) {
        let (line, end) = (Line { tone, text: text.to_owned(), place }, self.end());
        if self.ticks.back().is_none_or(|it| it.0 < tick) {
            self.ticks.push_back((tick, end));
        }
        match self.lines.back_mut() {
            Some((last, numbers)) if *last == line => numbers.end += 1,
            _ => self.lines.push_back((line, end..end + 1)),
        }
        if self.lines.len() > MOST_LINES {
            let oldest = self.lines.pop_front().map_or(0, |it| it.1.end);
            self.ticks.drain(..self.ticks.partition_point(|it| it.1 <= oldest).saturating_sub(1));
        }
    }
}
