//! Random projects and packs, and what must hold for them. Internal to Spindle.
//!
//! Each [`Target`] is a property of any bytes. libFuzzer steers those by coverage, and the tests and the `search`
//! example make them from seeds.

mod dice;
mod edits;
mod evaluator;
mod failure;
mod folders;
mod generator;
mod graphs;
mod imports;
mod media;
mod merges;
mod packs;
mod play;
mod project;
mod recordings;
mod saves;
mod shrink;
mod text;
mod timeline;
mod types;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{fmt, io};

pub use failure::Failure;
pub use play::library;
pub use project::{Files, Project};
pub use shrink::shrink_project;

/// How many inputs a fuzzer begins with.
const FIRST_INPUTS: u64 = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// Any bytes as project files give problems or a pack.
    Text,
    /// A generated project does the same however it is run.
    Graphs,
    /// A damaged pack is refused, or runs within its budget.
    Packs,
    /// Any bytes as outside files are refused, or give documents that can be saved and imported over.
    Imports,
    /// A generated project does the same under a debugger, through hot swaps and after any seek.
    Timeline,
    /// A damaged recording is refused, or plays.
    Recordings,
    /// A damaged saved game is refused, or loads and can be saved again.
    Saves,
    /// Saving and merging versions of a file loses no change.
    Merges,
    /// Any bytes as an image, a sound or a font are refused, or can be decoded.
    Media,
    /// Any bytes as a journal, unsaved work or a snapshot's list lose nothing, and stay in the project.
    Folders,
    /// A generated project that is edited again and again gives errors, or does the same however it is run.
    Edits,
}

/// How far a case has come: `compiles`, `runs blocks` and the like.
#[derive(Debug, Default)]
pub struct Marks(BTreeSet<String>);

/// How many cases there were, and how many had each mark.
#[derive(Debug, Default)]
pub struct Tally {
    pub cases: u64,
    marks: BTreeMap<String, u64>,
}

impl Marks {
    fn add(&mut self, mark: impl Into<String>) {
        self.0.insert(mark.into());
    }
}

impl Tally {
    pub fn add(&mut self, marks: Marks) {
        self.cases += 1;
        marks.0.into_iter().for_each(|mark| *self.marks.entry(mark).or_default() += 1);
    }

    /// The share of the cases that had a mark, from 0 to 1.
    pub fn share(&self, mark: &str) -> f64 {
        self.marks.get(mark).map_or(0.0, |&count| count as f64 / self.cases as f64)
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} cases", self.cases)?;
        self.marks.keys().try_for_each(|mark| writeln!(f, "{:6.1}%  {mark}", 100.0 * self.share(mark)))
    }
}

impl Target {
    pub const ALL: [Self; 11] = [
        Self::Text,
        Self::Graphs,
        Self::Packs,
        Self::Imports,
        Self::Timeline,
        Self::Recordings,
        Self::Saves,
        Self::Merges,
        Self::Media,
        Self::Folders,
        Self::Edits,
    ];

    pub fn name(self) -> &'static str {
        ["text", "graphs", "packs", "imports", "timeline", "recordings", "saves", "merges", "media", "folders", "edits"]
            [self as usize]
    }

    /// The input that a seed stands for.
    pub fn input(self, seed: u64) -> Vec<u8> {
        match self {
            Self::Text => text::input(seed),
            Self::Recordings => recordings::input(seed),
            Self::Graphs | Self::Timeline | Self::Edits => seed.to_le_bytes().into(),
            Self::Packs => packs::input(seed),
            Self::Imports => imports::input(seed),
            Self::Saves => saves::input(seed),
            Self::Merges => merges::input(seed),
            Self::Media => media::input(seed),
            Self::Folders => folders::input(seed),
        }
    }

    pub fn check(self, input: &[u8]) -> Result<Marks, Failure> {
        failure::guarded(|marks| match self {
            Self::Text => text::check(input, marks),
            Self::Graphs => graphs::check(&graphs::project(input, marks), marks),
            Self::Timeline => timeline::check(input, marks),
            Self::Recordings => recordings::check(input, marks),
            Self::Packs => packs::check(input, marks),
            Self::Imports => imports::check(&Files::split(input), marks),
            Self::Saves => saves::check(input, marks),
            Self::Merges => merges::check(&Files::split(input), marks),
            Self::Media => media::check(input, marks),
            Self::Folders => folders::check(input, marks),
            Self::Edits => edits::walk(input, marks).1,
        })
    }

    /// What an input stands for. But for [`Self::Edits`] nothing is run, so this also serves for one that hangs.
    pub fn files(self, input: &[u8]) -> Files {
        match self {
            Self::Text | Self::Imports | Self::Merges => Files::split(input),
            Self::Graphs => graphs::project(input, &mut Marks::default()).files(),
            Self::Timeline => timeline::project(input).files(),
            Self::Recordings => recordings::files(input),
            Self::Packs => packs::files(input),
            Self::Saves => saves::files(input),
            Self::Media => media::files(input),
            Self::Folders => folders::files(input),
            Self::Edits => edits::walk(input, &mut Marks::default()).0.files(),
        }
    }

    /// The smallest case that can be found which fails in the same way, and how it does.
    pub fn shrink(self, input: &[u8], mut failure: Failure) -> (Files, Failure) {
        let mut fails = |outcome: Result<Marks, Failure>| {
            outcome.err().filter(|it| it.kind == failure.kind).map(|same| failure = same).is_some()
        };
        let files = if self == Self::Graphs {
            let project = graphs::project(input, &mut Marks::default());
            shrink_project(project, |project| fails(failure::guarded(|marks| graphs::check(project, marks)))).files()
        } else if self == Self::Edits {
            let project = edits::walk(input, &mut Marks::default()).0;
            shrink_project(project, |project| fails(failure::guarded(|marks| edits::check(project, marks)))).files()
        } else {
            self.files(&shrink::shrink_bytes(input, |input| fails(self.check(input))))
        };
        (files, failure)
    }

    /// Writes a case as a project folder below `target/fuzz`, and says where.
    pub fn keep(self, files: &Files) -> io::Result<PathBuf> {
        let mut hasher = DefaultHasher::new();
        files.hash(&mut hasher);
        let folder = self.folder().join(format!("case-{:08x}", hasher.finish() as u32));
        files.write(&folder).map(|()| folder)
    }

    /// Shrinks a failure, keeps it, and tells of it.
    pub fn report(self, input: &[u8], failure: Failure) -> String {
        let (files, failure) = self.shrink(input, failure);
        match self.keep(&files) {
            Ok(folder) => format!("{failure}\nTo see it: spindle edit {}", folder.display()),
            Err(error) => format!("{failure}\nIt could not be written: {error}"),
        }
    }

    /// Writes the inputs that libFuzzer begins with, and its dictionary.
    pub fn prepare(self) {
        let first = (0..FIRST_INPUTS).map(|seed| {
            let room = if matches!(self, Self::Graphs | Self::Timeline | Self::Edits) { graphs::ROOM } else { 0 };
            (format!("corpus/seed-{seed}"), [self.input(seed), vec![0; room]].concat())
        });
        let words = if matches!(self, Self::Text | Self::Merges) { text::words() } else { &[] };
        let spell =
            |word: &String| format!("\"{}\"\n", String::from_iter(word.bytes().map(|it| format!("\\x{it:02x}"))));
        let dictionary =
            ("dictionary".into(), words.iter().map(spell).chain(["\"\\x01\"".into()]).collect::<String>().into());
        Files(first.chain([dictionary]).collect()).write(&self.folder()).expect("`target` can be written to");
    }

    /// Checks an input, and ends the process if it fails, which is how libFuzzer learns of that.
    ///
    /// Shrinking would outlast libFuzzer's patience, so it is left to a second process with `SPINDLE_SHRINK` set.
    pub fn fuzz(self, input: &[u8]) {
        thread_local! {
            static TALLY: RefCell<Tally> = RefCell::default();
        }
        let shrinks = std::env::var_os("SPINDLE_SHRINK").is_some();
        if shrinks && let Ok(folder) = self.keep(&self.files(input)) {
            eprintln!("As it was found: {}", folder.display());
        }
        let marks = self.check(input).unwrap_or_else(|failure| {
            eprintln!("{}", if shrinks { self.report(input, failure) } else { failure.to_string() });
            std::process::abort()
        });
        TALLY.with_borrow_mut(|tally| {
            tally.add(marks);
            if tally.cases.is_power_of_two() && tally.cases > FIRST_INPUTS {
                eprint!("{tally}");
            }
        });
    }

    fn folder(self) -> PathBuf {
        repository().join("target/fuzz").join(self.name())
    }
}

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("this crate lies in the repository")
}
