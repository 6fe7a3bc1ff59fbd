//! Merging three versions of a document's text, with its comments.

use super::comments::Comments;
use super::{Kind, Unreadable, parse, print};
use crate::merge::{Conflict, Orphan, Side, three_way};
use crate::value::Table;

#[derive(Debug)]
pub struct MergedText {
    /// With every conflict settled our way, and with every one settled their way.
    pub texts: [String; 2],
    pub conflicts: Vec<Conflict>,
    pub orphans: Vec<Orphan>,
}

/// Merges the base, our and their text. If `file` has no known ending, the kind of document is told from its keys.
///
/// Our lines stay as they are spelled, unless they have changed a comment: then the result is in canonical form.
pub fn merge_texts(file: &str, texts @ [_, our_text, _]: [&str; 3]) -> Result<MergedText, Unreadable> {
    let [base, ours, theirs] = texts.map(|text| parse::table(file, text));
    let sides @ [_, ours, theirs] = [&base?, &ours?, &theirs?];
    let kind =
        Kind::of(file.rsplit(['/', '\\']).next().unwrap_or(file)).unwrap_or_else(|| Kind::fitting(&[ours, theirs]));
    let spell = |table: &Table| match Comments::merge([0, 1, 2].map(|side| (texts[side], sides[side])), table) {
        Some(comments) => Ok(spelled_like(&print::file(table, kind.style, comments), our_text)),
        None => kind.rewrite(file, our_text, Some(ours), table),
    };
    let [mut first, mut second] = [Side::Ours, Side::Theirs].map(|winner| three_way(kind, sides, winner));
    let mut orphans = first.adopt_orphans(sides, Side::Ours);
    let more = second.adopt_orphans(sides, Side::Theirs);
    let known: std::collections::HashSet<_> = orphans.iter().cloned().collect();
    orphans.extend(more.into_iter().filter(|it| !known.contains(it)));
    // What is in dispute itself has been named already.
    orphans.retain(|orphan| first.conflicts.iter().all(|it| it.path != orphan.removed && it.path != orphan.user));
    Ok(MergedText { texts: [spell(&first.table)?, spell(&second.table)?], conflicts: first.conflicts, orphans })
}

/// With the byte order mark and the line ends of a model.
fn spelled_like(text: &str, model: &str) -> String {
    let mark = if model.starts_with('\u{feff}') { "\u{feff}" } else { "" };
    let has_returns = model.split('\n').next().is_some_and(|line| line.ends_with('\r'));
    mark.to_owned() + &if has_returns { text.replace('\n', "\r\n") } else { text.to_owned() }
}
