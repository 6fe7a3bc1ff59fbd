//! Programs that run beside a test, and a display for their windows.

use std::io::{BufRead, BufReader, Lines};
use std::process::{Child, ChildStdout, Command, Stdio};

#[cfg(target_os = "linux")]
use crate::folder::Outcome;

/// A process that is ended with the test, and the lines that it prints.
pub(crate) struct Running(pub Child, pub Lines<BufReader<ChildStdout>>);

impl Running {
    pub(crate) fn start(command: &mut Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        Self(child, lines)
    }

    pub(crate) fn line(&mut self) -> String {
        self.1.next().expect("it ended before it printed the line").unwrap()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

/// An X server of the test's own.
#[cfg(target_os = "linux")]
pub(crate) struct Desktop {
    pub display: String,
    _server: Running,
}

#[cfg(target_os = "linux")]
impl Desktop {
    pub(crate) fn start() -> Self {
        let mut server = Running::start(Command::new("Xvfb").args(["-displayfd", "1", "-nolisten", "tcp", "-noreset"]));
        Self { display: format!(":{}", server.line()), _server: server }
    }

    pub(crate) fn xdotool(&self, words: &str) -> String {
        Outcome::of(Command::new("xdotool").env("DISPLAY", &self.display).args(words.split(' '))).ends(0, &[]).stdout
    }
}
