//! What a command says, and the status that it ends with.

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::process::ExitCode;

use spindle_formats::Diagnostic;
use spindle_formats::diagnostic::did_you_mean;
use spindle_project::Project;
use spindle_project::import::Refused;

pub(crate) enum Failure {
    /// The problems have been printed already.
    Problems,
    Error(String),
    /// An argument names nothing.
    WrongCall(String),
}

impl Failure {
    pub(crate) fn of(error: impl std::error::Error) -> Self {
        Self::Error(error.to_string())
    }
}

impl From<spindle_project::Error> for Failure {
    fn from(error: spindle_project::Error) -> Self {
        let is_wrong_call = matches!(error, spindle_project::Error::NoProject(_));
        if is_wrong_call { Self::WrongCall(error.to_string()) } else { Self::of(error) }
    }
}

impl From<Refused> for Failure {
    fn from(refused: Refused) -> Self {
        let is_wrong_call = matches!(refused, Refused::NoSuchImport { .. });
        if is_wrong_call { Self::WrongCall(refused.to_string()) } else { Self::of(refused) }
    }
}

pub(crate) fn no_such<'a>(what: &str, id: &str, known: impl Iterator<Item = &'a str>) -> Failure {
    let hint = did_you_mean(id, known).map(|hint| format!(": {hint}")).unwrap_or_default();
    Failure::WrongCall(format!("there is no {what} `{id}`{hint}"))
}

/// Writes to standard output. A reader that has seen enough, as `head` does, is no failure.
pub(crate) fn print(text: &str) -> Result<(), Failure> {
    let mut out = io::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(Failure::Error(format!("cannot print: {error}"))),
        _ => Ok(()),
    }
}

/// Writes to standard error. If that fails, there is nowhere left to say so.
pub(crate) fn complain(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}

pub(crate) fn show(project: &Project, problems: &[Diagnostic]) {
    let color = io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|it| it.is_empty());
    complain(&project.render(problems, color));
    // Only the parser knows a span before it is shown.
    let unparsed = problems.iter().find(|it| it.is_error() && it.place.span.is_some()).map(|it| &it.place.file);
    if let Some(file) = unparsed.filter(|&file| problems.iter().any(|it| it.place.file != *file)) {
        complain(&format!("note: {file} cannot be read. Fix that first: other problems may follow from it.\n"));
    }
}

pub(crate) fn verdict(problems: &[Diagnostic]) -> Result<(), Failure> {
    if problems.iter().any(Diagnostic::is_error) { Err(Failure::Problems) } else { Ok(()) }
}

pub(crate) fn finish(result: Result<(), Failure>) -> ExitCode {
    if let Err(Failure::Error(message) | Failure::WrongCall(message)) = &result {
        complain(&format!("error: {message}\n"));
    }
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(Failure::Problems | Failure::Error(_)) => ExitCode::FAILURE,
        Err(Failure::WrongCall(_)) => ExitCode::from(2),
    }
}
