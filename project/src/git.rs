//! Working together with git: the files that set a project up for it, and the merge driver.

use std::fs;
use std::path::Path;

use similar::{DiffTag, TextDiff};
use spindle_formats::difference::shown;
use spindle_formats::merge::{Conflict, Orphan};
use spindle_formats::text::{MergedText, merge_texts};

use crate::error::Error;
use crate::project::Project;
use crate::store::{disk, journal};
use crate::{testing, versions};

const ATTRIBUTES: &str = "\
# Spindle merges its files by their ids. Tell git how, once on each computer:
#   git config --global merge.spindle.driver \"spindle merge %O %A %B --path %P\"
*.*.toml merge=spindle
spindle.toml merge=spindle
";

impl Project {
    /// Adds the lines that are missing to `.gitattributes` and `.gitignore`.
    pub fn prepare_for_git(&self) -> Result<(), Error> {
        let ignored = format!("/{}/\n/{}\n/{}/\n", versions::FOLDER, journal::FILE, testing::FAULTS);
        for (file, wanted) in [(".gitattributes", ATTRIBUTES), (".gitignore", &ignored)] {
            let is_there = self.folder().join(file).symlink_metadata().is_ok();
            // One that cannot be read is somebody's own affair.
            let Ok(mut text) = (if is_there { disk::read_text(self.folder(), file) } else { Ok(String::new()) }) else {
                continue;
            };
            let is_missing = |line: &&str| text.lines().all(|own| own != line.trim_end());
            let missing: String = wanted.split_inclusive('\n').filter(is_missing).collect();
            text.extend((!text.is_empty() && !text.ends_with('\n')).then_some('\n'));
            disk::write(self.folder(), file, (text + &missing).as_bytes())?;
        }
        Ok(())
    }
}

/// Merges the changes from `base` to `theirs` into the file `ours`, which is called `name` in its project.
///
/// Gives a sentence for each conflict. The file then has both sides of each between git's markers.
pub fn merge_files([base, ours, theirs]: [&Path; 3], name: &str) -> Result<Vec<String>, Error> {
    let read = |path| fs::read_to_string(path).map_err(Error::io("read", path));
    let texts = [read(base)?, read(ours)?, read(theirs)?];
    let (text, conflicts) = match merge_texts(name, texts.each_ref().map(String::as_str)) {
        Ok(MergedText { texts: [ours, theirs], conflicts, orphans }) => {
            let sentences = conflicts.iter().map(of_conflict).chain(orphans.iter().map(of_orphan));
            (with_markers(&ours, &theirs), sentences.collect())
        }
        Err(_) if texts[2] == texts[0] || texts[2] == texts[1] => (texts[1].clone(), Vec::new()),
        Err(_) if texts[1] == texts[0] => (texts[2].clone(), Vec::new()),
        Err(problems) => {
            let cause = problems.first().map_or("", |problem| &problem.message);
            (
                with_markers(&texts[1], &texts[2]),
                vec![format!("one version cannot be read, so nothing is merged: {cause}")],
            )
        }
    };
    disk::write_file(ours, text.as_bytes()).map(|()| conflicts)
}

fn of_conflict(conflict: &Conflict) -> String {
    match [&conflict.ours, &conflict.theirs].map(|side| side.as_ref().map(shown)) {
        [Some(ours), Some(theirs)] => {
            format!("`{conflict}` was changed both ways: ours is {ours}, and theirs is {theirs}")
        }
        [None, _] => format!("`{conflict}` was removed in ours, and changed in theirs"),
        [_, None] => format!("`{conflict}` was changed in ours, and removed in theirs"),
    }
}

fn of_orphan(Orphan { user, removed }: &Orphan) -> String {
    format!("`{}` uses `{}`, which the other side has removed", user.join("."), removed.join("."))
}

/// The lines that the two share once, and the others between git's markers.
fn with_markers(ours: &str, theirs: &str) -> String {
    if ours == theirs {
        return ours.to_owned();
    }
    let newline = if ours.contains("\r\n") { "\r\n" } else { "\n" };
    let (mark, ours) = ours.split_at(ours.len() - ours.trim_start_matches('\u{feff}').len());
    let ended = |text: &str| text.to_owned() + if text.is_empty() || text.ends_with('\n') { "" } else { newline };
    let [ours, theirs] = [ours, theirs.trim_start_matches('\u{feff}')].map(ended);
    let [ours, theirs] = [&ours, &theirs].map(|text| Vec::from_iter(text.split_inclusive('\n')));
    let mut merged = mark.to_owned();
    for (tag, own, other) in TextDiff::from_slices(&ours, &theirs).ops().iter().map(|it| it.as_tag_tuple()) {
        let (own, other) = (ours[own].concat(), theirs[other].concat());
        merged += &match tag {
            DiffTag::Equal => own,
            _ => format!("<<<<<<< ours{newline}{own}======={newline}{other}>>>>>>> theirs{newline}"),
        };
    }
    merged
}
