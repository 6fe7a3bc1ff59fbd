//! A project in a temporary folder, and the `spindle` program run on it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use spindle_formats::Documents;
use spindle_formats::text::Kind;
use spindle_test_kit::Sketch;
use tempfile::TempDir;

pub(crate) struct Folder(TempDir);

/// What the program printed, and how it ended.
#[derive(Debug)]
pub(crate) struct Outcome {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

/// The built program, with no input and no display.
pub(crate) fn program() -> Command {
    without_display(env!("CARGO_BIN_EXE_spindle"))
}

pub(crate) fn without_display(program: impl AsRef<Path>) -> Command {
    let mut command = Command::new(program.as_ref());
    command.stdin(Stdio::null()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command
}

impl Outcome {
    pub(crate) fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code().unwrap_or_else(|| panic!("ended by a signal: {stderr}")), stdout, stderr }
    }

    /// Asserts the exit status, and that each of `said` is on standard error.
    #[track_caller]
    pub(crate) fn ends(self, status: i32, said: &[&str]) -> Self {
        let as_expected = self.status == status && said.iter().all(|text| self.stderr.contains(text));
        assert!(as_expected, "expected {status} and {said:?}, got {}:\n{}{}", self.status, self.stdout, self.stderr);
        self
    }

    pub(crate) fn lines(&self) -> Vec<&str> {
        self.stdout.lines().collect()
    }
}

impl Folder {
    pub(crate) fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// A project of these files, with a plain `spindle.toml` unless they have one.
    pub(crate) fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self::empty();
        folder.write("spindle.toml", "format = 1\nname = \"Test\"\n");
        files.iter().for_each(|(file, text)| folder.write(file, text));
        folder
    }

    /// A sketch's files.
    pub(crate) fn of(Sketch { documents, .. }: &Sketch) -> Self {
        let folder = Self::with(&[]);
        for file in documents.changed_files(&Documents::default()) {
            match Kind::of(&file) {
                Some(kind) => folder.write(&file, kind.write(&kind.table(documents, &file).unwrap())),
                None => folder.write(&file, &documents.media[&file]),
            }
        }
        folder
    }

    /// The path of a file in the project. The project's own has a space and a letter that is not ASCII.
    pub(crate) fn path(&self, file: &str) -> PathBuf {
        self.0.path().join("my gäme").join(file)
    }

    /// A path beside the project.
    pub(crate) fn beside(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Runs `spindle export` to a path beside the project.
    pub(crate) fn export(&self, name: &str, flags: &[&str]) -> Outcome {
        self.spindle("export", &[&["--out", self.beside(name).to_str().unwrap()], flags].concat())
    }

    pub(crate) fn write(&self, file: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), content).unwrap();
    }

    pub(crate) fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    /// Runs `spindle COMMAND DIR FLAGS`.
    pub(crate) fn spindle(&self, command: &str, flags: &[&str]) -> Outcome {
        Outcome::of(program().arg(command).arg(self.path("")).args(flags))
    }
}
