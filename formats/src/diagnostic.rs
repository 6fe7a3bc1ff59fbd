//! A problem in a project, and the place it is about.
//!
//! Documents carry no spans, because the editor makes and changes them without any text. A problem names its place by
//! the keys that lead to it, and whoever has the file's text turns those into a line.

use std::fmt::{self, Write};
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Warning,
    Error,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    pub place: Place,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Place {
    /// The file's path from the project folder, with `/`.
    pub file: String,
    /// The way from the top of the file to the value, as far as that exists.
    pub path: Vec<Step>,
    /// The bytes in question, where the file could not be read far enough to have keys.
    pub span: Option<Range<usize>>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Step {
    Key(String),
    Index(usize),
}

impl Place {
    pub fn file(file: &str) -> Self {
        Self { file: file.to_owned(), ..Self::default() }
    }

    #[must_use]
    pub fn key(&self, key: &str) -> Self {
        self.step(Step::Key(key.to_owned()))
    }

    #[must_use]
    pub fn index(&self, index: usize) -> Self {
        self.step(Step::Index(index))
    }

    fn step(&self, step: Step) -> Self {
        let mut place = self.clone();
        place.path.push(step);
        place
    }

    /// The id of the graph node that this place lies in.
    pub fn node(&self) -> Option<&str> {
        match &self.path[..] {
            [Step::Key(nodes), Step::Key(id), ..] if nodes == "nodes" => Some(id),
            _ => None,
        }
    }

    /// The port of [`Self::node`] that this place is the wire or value of.
    pub fn port(&self) -> Option<&str> {
        match &self.path[..] {
            [_, _, Step::Key(side), Step::Key(port), ..] if ["from", "with", "then"].contains(&side.as_str()) => {
                self.node().and(Some(port))
            }
            _ => None,
        }
    }

    pub fn error(self, message: impl Into<String>) -> Diagnostic {
        Diagnostic { severity: Severity::Error, message: message.into(), help: None, place: self }
    }

    pub fn warning(self, message: impl Into<String>) -> Diagnostic {
        Diagnostic { severity: Severity::Warning, ..self.error(message) }
    }
}

impl Diagnostic {
    #[must_use]
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Adds "did you mean …?" if one of `known` is close to `typed`.
    #[must_use]
    pub fn suggest<'a>(self, typed: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        Self { help: did_you_mean(typed, known).or(self.help), ..self }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// The message, after the node and port that it is about.
    pub fn summary(&self) -> String {
        match (self.place.node(), self.place.port()) {
            (Some(node), Some(port)) => format!("node `{node}`, port `{port}`: {}", self.message),
            (Some(node), None) => format!("node `{node}`: {}", self.message),
            _ => self.message.clone(),
        }
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Error { "error" } else { "warning" })
    }
}

/// The problem on one line, whatever the designer's text in it holds.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = if self.place.file.is_empty() { String::new() } else { format!("{}: ", self.place.file) };
        let help = self.help.as_ref().map(|help| format!(" ({help})")).unwrap_or_default();
        let line = format!("{}: {file}{}{help}", self.severity, self.summary());
        line.chars().try_for_each(|c| if c.is_control() { write!(f, "{}", c.escape_debug()) } else { f.write_char(c) })
    }
}

/// How many names a mistyped one is compared with, so that many mistakes among many names are not quadratic.
const MOST_CANDIDATES: usize = 500;

/// Asks about the name in `known` that is closest to `typed`, if any is a likely slip of the fingers.
pub fn did_you_mean<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let allowed = (typed.len() / 3).clamp(1, 4);
    let lower = typed.to_lowercase();
    known
        .into_iter()
        .take(10 * MOST_CANDIDATES)
        .filter(|name| name.len().abs_diff(typed.len()) <= allowed && name.len() <= 100)
        .take(MOST_CANDIDATES)
        .map(|name| (strsim::osa_distance(&lower, &name.to_lowercase()), name))
        .filter(|&(distance, name)| distance <= allowed && distance < name.len())
        .min()
        .map(|(_, name)| format!("did you mean `{name}`?"))
}
