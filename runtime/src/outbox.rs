//! What a run has to say: log lines, notes and problems. None of it is state, and nothing in a run can read it.

use std::fmt::{Arguments, Write};
use std::ops::Range;

use spindle_formats::Diagnostic;
use spindle_vm::{Origin, Trouble};

use crate::nodes::{AnyText, nodes};

/// How much one tick may log.
const MOST_BYTES: usize = 64 << 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Output<'a> {
    /// A line from a `log` node.
    Log(&'a str),
    /// Something that a designer may like to know, and a player has no use for.
    Note(&'a str),
    Problem(&'a Diagnostic),
}

#[derive(Clone, Debug)]
enum Entry {
    Log(Range<usize>, Option<Origin>),
    Note(Range<usize>),
    Problem(Box<Diagnostic>),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Outbox {
    /// All lines, one after another, so that logging allocates nothing once this has grown.
    text: String,
    entries: Vec<Entry>,
    /// How many entries have been handed out.
    taken: usize,
    logged_in_tick: usize,
    /// The node that is being called.
    pub speaker: Option<Origin>,
}

impl Outbox {
    pub(crate) fn begin_tick(&mut self) {
        self.logged_in_tick = 0;
        if self.taken == self.entries.len() {
            self.text.clear();
            self.entries.clear();
            self.taken = 0;
        }
    }

    fn write(&mut self, line: Arguments) -> Range<usize> {
        let start = self.text.len();
        self.text.write_fmt(line).expect("a string takes any text");
        start..self.text.len()
    }

    pub(crate) fn note(&mut self, line: Arguments) {
        let bytes = self.write(line);
        self.entries.push(Entry::Note(bytes));
    }

    pub(crate) fn problem(&mut self, problem: Diagnostic) {
        self.entries.push(Entry::Problem(Box::new(problem)));
    }

    /// For when nodes are numbered anew.
    pub(crate) fn forget_origins(&mut self) {
        for entry in &mut self.entries {
            if let Entry::Log(_, origin) = entry {
                *origin = None;
            }
        }
    }

    /// What has not been taken yet.
    pub(crate) fn pending(&self) -> usize {
        self.entries.len() - self.taken
    }

    pub(crate) fn last_problem(&self) -> Option<&Diagnostic> {
        self.entries.iter().rev().find_map(|it| if let Entry::Problem(problem) = it { Some(&**problem) } else { None })
    }

    /// A log line comes with its node.
    pub(crate) fn take(&mut self) -> impl Iterator<Item = (Output<'_>, Option<Origin>)> {
        let first = std::mem::replace(&mut self.taken, self.entries.len());
        self.entries[first..].iter().map(|entry| match entry {
            Entry::Log(bytes, origin) => (Output::Log(&self.text[bytes.clone()]), *origin),
            Entry::Note(bytes) => (Output::Note(&self.text[bytes.clone()]), None),
            Entry::Problem(problem) => (Output::Problem(problem), None),
        })
    }
}

nodes! {
    category "Debugging";

    /// Writes a value of any type as one line, to the editor's console or to standard output.
    #[search("print", "debug", "console")]
    fn log(outbox: &mut Outbox; value: AnyText) {
        let AnyText(line) = value;
        if outbox.logged_in_tick + line.len() >= MOST_BYTES {
            return Err(Trouble::Fault(format!("more than {} MiB were logged in one tick", MOST_BYTES >> 20)));
        }
        outbox.logged_in_tick += line.len() + 1;
        let bytes = outbox.write(format_args!("{line}"));
        outbox.entries.push(Entry::Log(bytes, outbox.speaker));
        Ok(())
    }

    /// Checks what should always hold. The first time that it does not, that is an error which names this node and has
    /// the `message`, and `spindle run` will exit with 1. The flow and the game go on.
    #[search("check", "test", "expect", "verify", "debug")]
    fn assert(; condition: bool, message: &str) {
        let colon = if message.is_empty() { "" } else { ": " };
        if condition { Ok(()) } else { Err(Trouble::Error(format!("this assert failed{colon}{message}"))) }
    }
}
