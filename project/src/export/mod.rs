//! Giving a game to its players: as one program, or as a web page.

mod preview;
mod web;

use std::fmt;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use spindle_formats::nodes::Library;
use spindle_formats::pack::Pack;
use spindle_formats::pack_file::VERSION;
use spindle_formats::shipped::{self, PLAYER_MARK};
use spindle_formats::{Diagnostic, Place};
use spindle_graph_compiler::Build;

pub use preview::Preview;
pub use web::Site;

use crate::error::Error;
use crate::project::Project;
use crate::store::disk;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Target {
    #[default]
    Native,
    Web,
}

/// Hears what is being done, and how much of all is done, from 0 to 1.
pub type Progress<'a> = &'a mut dyn FnMut(&'static str, f32);

#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error("the player is missing: there is no {}. {}", .path.display(), .target.how_to_get_player())]
    NoPlayer { target: Target, path: PathBuf },
    #[error("{} is no Spindle player for this target", .0.display())]
    NotAPlayer(PathBuf),
    #[error("{} is an exported game, and no bare player", .0.display())]
    IsAGame(PathBuf),
    #[error("{} is the player of Spindle {found}, and this is Spindle {VERSION}", .path.display())]
    OtherVersion { path: PathBuf, found: String },
    #[error("{} is in the way: it is no earlier export for this target, and nothing else is overwritten", .0.display())]
    InTheWay(PathBuf),
    #[error(transparent)]
    Disk(#[from] Error),
}

/// What an export has written.
#[derive(Debug)]
pub struct Exported {
    /// The program, or the folder and its zip. Each has its size in bytes.
    paths: Vec<(PathBuf, usize)>,
    /// Of a web export.
    pub site: Site,
}

impl Target {
    /// Where its player lies among the programs that are installed with Spindle.
    pub fn player_in(self, programs: &Path) -> PathBuf {
        programs.join(match self {
            Self::Native => format!("spindle-player{}", std::env::consts::EXE_SUFFIX),
            Self::Web => "spindle-web-player".to_owned(),
        })
    }

    fn how_to_get_player(self) -> &'static str {
        match self {
            Self::Native => {
                "It comes with Spindle, and belongs beside it. In Spindle's source, `cargo build` makes it."
            }
            Self::Web => {
                "Copy that folder there from Spindle's release archive, or run `scripts/web-player` in Spindle's source \
                 with its place as the argument."
            }
        }
    }
}

/// The folder of the running program, with links followed.
pub fn installed_programs() -> PathBuf {
    let program = std::env::current_exe().and_then(fs::canonicalize).unwrap_or_default();
    program.parent().unwrap_or(&program).to_owned()
}

impl Project {
    /// Like [`Self::build`], but the pack is what players get: it has only what the game can reach, and its fingerprint.
    pub fn build_to_ship(&self, library: &Library) -> Build {
        let Build { mut problems, lints, pack } = self.build(library);
        if pack.scenes.is_empty() {
            problems.push(Place::default().error("the project has no scene"));
        }
        if problems.iter().any(Diagnostic::is_error) {
            return Build::new(pack, problems, lints);
        }
        // Its warnings are about what only unused graphs name.
        let lean = spindle_graph_compiler::compile(&self.documents().reachable(), library);
        problems.extend(lean.problems.into_iter().filter(Diagnostic::is_error));
        Build::new(Pack { fingerprint: self.documents().fingerprint(), ..lean.pack }, problems, lints)
    }
}

/// Writes a game to `out`. If that fails, what was there is left as it was.
pub fn export(
    pack: &Pack,
    target: Target,
    player: &Path,
    out: &Path,
    progress: Progress,
) -> Result<Exported, ExportError> {
    progress("Packing the game", 0.0);
    match target {
        Target::Native => write_program(&native_player(player)?, &pack.to_bytes(), out, progress),
        Target::Web => web::export(pack, player, out, progress),
    }
}

pub(crate) fn write_program(
    player: &[u8],
    pack: &[u8],
    out: &Path,
    progress: Progress,
) -> Result<Exported, ExportError> {
    require_replaceable(out, shipped::END)?;
    let game = shipped::attach(player, pack);
    progress("Writing the program", 0.5);
    disk::write_executable(out, &game)?;
    Ok(Exported { paths: vec![(out.to_owned(), game.len())], site: Site::new() })
}

pub(crate) fn native_player(path: &Path) -> Result<Vec<u8>, ExportError> {
    let player = read_player(Target::Native, path, path)?;
    match player {
        _ if player.ends_with(shipped::END) => Err(ExportError::IsAGame(path.to_owned())),
        _ if player.starts_with(b"\0asm") => Err(ExportError::NotAPlayer(path.to_owned())),
        _ => Ok(player),
    }
}

/// Reads the file of the player at `path` that has its code, and checks that it is of this version.
fn read_player(target: Target, path: &Path, file: &Path) -> Result<Vec<u8>, ExportError> {
    if !path.exists() {
        return Err(ExportError::NoPlayer { target, path: path.to_owned() });
    } else if !file.is_file() {
        return Err(ExportError::NotAPlayer(path.to_owned()));
    }
    let code = fs::read(file).map_err(Error::io("read", file))?;
    // Only the beginning of the mark is looked for, or this program would pass for a player itself.
    let beginning = const { *PLAYER_MARK.as_bytes().first_chunk::<16>().unwrap() };
    let version_at = |at: usize| {
        let rest = &code[at + beginning.len()..];
        let version = str::from_utf8(&rest[..rest.iter().take(40).position(|&byte| byte == b']')?]).ok()?;
        let is_version = version.starts_with(char::is_numeric) && version.bytes().all(|it| it.is_ascii_graphic());
        is_version.then(|| version.to_owned())
    };
    match memchr::memmem::find_iter(&code, &beginning).find_map(version_at) {
        Some(found) if found == VERSION => Ok(code),
        Some(found) => Err(ExportError::OtherVersion { path: path.to_owned(), found }),
        None => Err(ExportError::NotAPlayer(path.to_owned())),
    }
}

/// Refuses all but a missing file, an empty one, and one that ends as an export does.
fn require_replaceable(path: &Path, ending: &[u8]) -> Result<(), ExportError> {
    let ends_so = || -> io::Result<bool> {
        let (mut file, mut end) = (File::open(path)?, Vec::new());
        file.seek(SeekFrom::End(-(ending.len() as i64)))?;
        file.read_to_end(&mut end).map(|_| end == ending)
    };
    match path.symlink_metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        Err(error) => Err(Error::io("write", path)(error).into()),
        Ok(found) if found.is_file() && (found.len() == 0 || ends_so().unwrap_or(false)) => Ok(()),
        Ok(_) => Err(ExportError::InTheWay(path.to_owned())),
    }
}

/// A line for each thing written.
impl fmt::Display for Exported {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line =
            |(path, bytes): &(PathBuf, usize)| format!("Wrote {} ({:.1} MB)", path.display(), *bytes as f64 / 1e6);
        f.write_str(&Vec::from_iter(self.paths.iter().map(line)).join("\n"))
    }
}
