//! Any bytes as outside files: they are refused, or give documents that can be saved, and that a second import leaves
//! as they are.

use std::io::ErrorKind;

use spindle_formats::Documents;
use spindle_formats::documents::ImportRecord;
use spindle_formats::import::{Imported, Request, Source, import};
use spindle_formats::text::Kind;
use spindle_graph_compiler::compile;
use spindle_project::import::apply;
use spindle_test_kit::outside;

use crate::Marks;
use crate::dice::Dice;
use crate::failure::{Failure, Outcome, same};
use crate::play::{self, library};
use crate::project::Files;

/// What takes the place of a number or a word.
#[rustfmt::skip]
const TOKENS: &[&str] = &[
    "0", "1", "-1", "3", "17", "0.5", "4096", "8193", "65536", "4294967295", "9223372036854775807", "1e308", "-1e308", "1e-320",
    "null", "true", "[]", "{}", "", "\"", ",", ";", "\t", "\n", "\r", "é", "..", "id", "1,234", "Repeat", "Cover", "Cross",
];

/// A file of one of the formats, and those that it refers to, with a few slips in them.
pub(crate) fn input(seed: u64) -> Vec<u8> {
    let dice = &mut Dice::seeded(seed);
    let mut files = Vec::from_iter([dice.pick(&outside::samples())].into_iter().chain(outside::companions()));
    for _ in 0..dice.below(4) {
        let chosen = if files[0].0 == "a.tmx" { dice.pick(&[0, 0, 0, 1, 2]) } else { 0 };
        let bytes = &mut files[chosen].1;
        if str::from_utf8(bytes).is_ok() {
            mistype(bytes, dice);
        } else {
            let (at, any) = (dice.below(bytes.len()), dice.below(256) as u8);
            bytes[at] = dice.pick(&[0, 1, 2, 3, 8, 127, 255, any]);
        }
    }
    Files(files.into_iter().map(|(name, bytes)| (name.to_owned(), bytes)).collect()).join()
}

/// Replaces a number or a word, or says a line twice.
fn mistype(text: &mut Vec<u8>, dice: &mut Dice) {
    let stretch = |dice: &mut Dice, is_wanted: fn(&u8) -> bool| {
        let from = dice.below(text.len());
        let inside = from + text[from..].iter().take_while(|byte| !is_wanted(byte)).count();
        inside - text[..inside].iter().rev().take_while(|byte| is_wanted(byte)).count()
            ..inside + text[inside..].iter().take_while(|byte| is_wanted(byte)).count()
    };
    let is_wanted = dice.pick(&[u8::is_ascii_digit, u8::is_ascii_digit, u8::is_ascii_alphanumeric]);
    let (place, new) = match dice.below(6) {
        0 => {
            let line = stretch(dice, |&byte| byte != b'\n');
            (line.end..line.end, [b"\n", &text[line]].concat())
        }
        1 | 2 => (stretch(dice, is_wanted), text[stretch(dice, is_wanted)].into()),
        _ => (stretch(dice, is_wanted), dice.pick(TOKENS).into()),
    };
    text.splice(place, new);
}

fn imported(files: &Files, project: &Documents, earlier: Option<&ImportRecord>) -> Option<Imported> {
    let read = |file: &Source| files.0.get(file.as_str()).cloned().ok_or(ErrorKind::NotFound.into());
    import(Request { project, path: &format!("../{}", files.0.keys().next()?), earlier, read: &read }).ok()
}

pub(crate) fn check(files: &Files, marks: &mut Marks) -> Outcome {
    let Some(first) = imported(files, &Documents::default(), None) else {
        marks.add("is refused");
        return Ok(());
    };
    let (mut documents, mut saved) = (Documents::default(), Documents::default());
    apply(&mut documents, first);
    saved.media = documents.media.clone();
    for (file, kind) in documents.changed_files(&saved).iter().filter_map(|file| Some((file, Kind::of(file)?))) {
        let text = kind.write(&kind.table(&documents, file).unwrap_or_default());
        let (Ok(problems) | Err(problems)) = kind.read(file, &text, &mut saved);
        if let Some(problem) = problems.first() {
            return Err(Failure::new("what is imported cannot be read", problem));
        }
    }
    same("what is imported changes when it is saved", Vec::new(), saved.changed_files(&documents))?;
    let build = compile(&saved, library());
    if build.has_errors() {
        return Ok(());
    }
    marks.add("compiles");
    play::preview(&play::load_compiled(&build.pack)?);

    let again = imported(files, &saved, saved.imports.values().next().map(|record| &**record));
    let again = again.ok_or_else(|| Failure::new("a second import is refused", ""))?;
    let mut twice = saved.clone();
    apply(&mut twice, again);
    same("a second import changes files", Vec::new(), twice.changed_files(&saved))
}
