//! `spindle snapshot` and `spindle release`.

use std::path::Path;

use spindle_formats::nodes::Library;
use spindle_project::Project;
use spindle_project::export::{Target, installed_programs};
use spindle_project::versions::{Id, VersionError, Versions};
use spindle_runtime::Registry;

use crate::arguments::{ExportFlags, ReleaseCommand, SnapshotCommand};
use crate::terminal::{Failure, print};
use crate::{commands, shipping};

pub(crate) fn snapshot(command: SnapshotCommand) -> Result<(), Failure> {
    match command {
        SnapshotCommand::Take { dir, name } => print(&format!("Took {}.\n", Versions::of(&dir)?.take(&name)?)),
        SnapshotCommand::List { dir } => list(&dir, false, "There are no snapshots.\n"),
        SnapshotCommand::Diff { dir, from, to } => diff(&Versions::of(&dir)?, &from, to.as_deref()),
        SnapshotCommand::Restore { dir, snapshot } => {
            let versions = Versions::of(&dir)?;
            let id = versions.find(&snapshot)?;
            print(&format!("Restored {id}. What was there before is {}.\n", versions.restore(id)?))
        }
        SnapshotCommand::Delete { dir, snapshot } => {
            let versions = Versions::of(&dir)?;
            let id = versions.find(&snapshot)?;
            versions.delete(id)?;
            print(&format!("Deleted {id}.\n"))
        }
    }
}

pub(crate) fn release(command: ReleaseCommand, library: &Library, registry: &Registry) -> Result<(), Failure> {
    match command {
        ReleaseCommand::Make { dir, notes } => {
            let (pack, player) = (shipping::pack(&Project::open(&dir)?, library)?, installed_programs());
            print(&format!(
                "Made {}.\n",
                Versions::of(&dir)?.release(&notes, &pack, &Target::Native.player_in(&player))?
            ))
        }
        ReleaseCommand::List { dir } => list(&dir, true, "There are no releases.\n"),
        ReleaseCommand::Play { dir, number, flags } => {
            let versions = Versions::of(&dir)?;
            let recording =
                flags.replay.as_deref().map(spindle_player::read_recording).transpose().map_err(Failure::of)?;
            let maker = recording.and_then(|it| versions.release_with(it.beginning.fingerprint));
            let id = chosen(&versions, number.or(maker.map(Id::number)))?;
            commands::run(versions.open(id)?, &flags, false, library, registry)
        }
        ReleaseCommand::Export { dir, number, flags } => {
            let versions = Versions::of(&dir)?;
            let id = chosen(&versions, number)?;
            match flags {
                ExportFlags { target: Target::Native, player: None, preview: false, out } => {
                    print(&format!("{}\n", versions.export(id, &out, &mut |_, _| {})?))
                }
                _ => shipping::export(&versions.open(id)?, &flags, library),
            }
        }
    }
}

/// The release with this number, or without one the latest.
fn chosen(versions: &Versions, number: Option<u32>) -> Result<Id, Failure> {
    let latest = versions.list()?.into_iter().map(|it| it.id).filter(|id| id.is_release()).max();
    let id =
        number.map(Id::Release).or(latest).ok_or_else(|| Failure::WrongCall("there are no releases".to_owned()))?;
    Ok(versions.find(&id.to_string())?)
}

/// A stranger's text cannot steer the terminal.
fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

fn list(dir: &Path, releases: bool, if_none: &str) -> Result<(), Failure> {
    let versions = Versions::of(dir)?.list()?.into_iter().filter(|it| it.id.is_release() == releases);
    let lines: String = versions.map(|it| format!("{:12} {}  {}\n", it.id, it.date(), one_line(&it.text))).collect();
    print(if lines.is_empty() { if_none } else { &lines })
}

fn diff(versions: &Versions, from: &str, to: Option<&str>) -> Result<(), Failure> {
    let mut text = String::new();
    for it in versions.compare(versions.find(from)?, to.map(|to| versions.find(to)).transpose()?)? {
        text += &format!("{:7} {}\n", it.change, one_line(&it.file));
        text.extend(it.details.iter().map(|(change, what)| format!("  {change:7} {}\n", one_line(what))));
    }
    print(if text.is_empty() { "Nothing differs.\n" } else { &text })
}

impl From<VersionError> for Failure {
    fn from(error: VersionError) -> Self {
        let is_wrong_call = matches!(error, VersionError::Unknown(_) | VersionError::Ambiguous(_));
        if is_wrong_call { Self::WrongCall(error.to_string()) } else { Self::of(error) }
    }
}
