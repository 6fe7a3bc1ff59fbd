//! Any bytes as project files: they give problems that can be shown, or a pack that loads and runs. Formatting and
//! saving them changes nothing that they say.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, LazyLock};

use spindle_formats::documents::media_kind;
use spindle_formats::schema::Property;
use spindle_formats::text::{Kind, Report, decode};
use spindle_formats::{Diagnostic, Documents};
use spindle_graph_compiler::{compile, disassemble, media_damage, ports};
use spindle_runtime::debug::Condition;

use crate::dice::Dice;
use crate::failure::{Failure, Outcome, same};
use crate::play::{self, library};
use crate::project::{Files, Keys, Project, table};
use crate::{Marks, generator};

/// What TOML, types and expressions are made of, and values at the edges.
#[rustfmt::skip]
const TOKENS: &[&str] = &[
    "\n", "\r\n", "\u{feff}", " = ", "\"", "'", "\"\"\"", "'''", "\\", "\\u0000", "# ", "[", "]", "[[", "]]", "{", "}", "{{", ",", ".",
    "(", ")", " + ", " - ", "-", " * ", " / ", " // ", " % ", "^", " < ", " <= ", " == ", " != ", "!", " and ", " or ", "not ", "?", ":",
    "[]", "{}", "\"\"", "true", "nan", "-inf", "-0.0", "0", "-1", "1e308", "1e-320", "0x10", "1_000", "65536", "4294967296",
    "9223372036854775807", "-9223372036854775808", "1979-05-27", "é", "漢", "\u{1f41b}", "list<", "map<", "row<", ">", "\n=== ",
];

/// The documents of the sample game.
static SAMPLE: LazyLock<Files> = LazyLock::new(|| Files::documents_in(&crate::repository().join("games/firefly")));

/// The tokens, and every word of the node library, the schema, the sample game and some generated projects.
pub(crate) fn words() -> &'static [String] {
    static WORDS: LazyLock<Vec<String>> = LazyLock::new(|| {
        let generated = (0..20).map(|seed| Project::generated(seed).files().join());
        let text =
            String::from_iter(generated.chain([SAMPLE.join()]).map(|it| String::from_utf8_lossy(&it).into_owned()));
        let written =
            text.split(|c: char| !c.is_ascii_alphabetic() && c != '_').filter(|word| (2..40).contains(&word.len()));
        let nodes = library().iter().flat_map(|node| node.inputs.iter().map(|port| port.name).chain([node.kind]));
        let properties = Property::ALL.iter().flat_map(|property| [property.spec().key, property.spec().port]);
        let known = BTreeSet::from_iter(nodes.chain(properties).chain(TOKENS.iter().copied()).map(String::from));
        known
            .into_iter()
            .chain(written.map(String::from))
            .filter(|it| !it.is_empty())
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect()
    });
    &WORDS
}

/// An expression, a part of the sample game or a generated project, with a few slips of the pen.
pub(crate) fn input(seed: u64) -> Vec<u8> {
    let dice = &mut Dice::seeded(seed);
    let mut input = match dice.below(4) {
        0 => generator::expression(dice).into_bytes(),
        1 => generator::project(dice).files().join(),
        _ => {
            let (mut part, rarity) = (SAMPLE.clone(), dice.pick(&[1, 4, 16]));
            part.0.retain(|_, _| dice.one_in(rarity));
            part.join()
        }
    };
    for _ in 0..dice.below(4) {
        let start = dice.below(input.len());
        let in_word = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_';
        let word = start - input[..start].iter().rev().take_while(in_word).count()
            ..start + input[start..].iter().take_while(in_word).count();
        let (place, new) = match dice.below(6) {
            0 => (start..input.len().min(start + dice.below(40)), Vec::new()),
            1 => (start..start, vec![dice.below(256) as u8]),
            2 => (start..start, dice.pick(TOKENS).repeat(dice.pick(&[1, 1, 1, 2, 40, 3000])).into()),
            3 => (word, dice.pick(TOKENS).into()),
            _ => (word, dice.pick(words()).into()),
        };
        input.splice(place, new);
    }
    input
}

/// A project that logs an expression, or none if that is empty.
pub(crate) fn around_expression(expression: &str) -> Files {
    if expression.is_empty() {
        return Files::default();
    }
    let mut nodes = table!();
    *nodes.section("start") = table!("type" => "on_start", "then" => table!("out" => "log"));
    *nodes.section("log") = table!("type" => "log", "from" => table!("value" => "it.result"));
    *nodes.section("it") = table!("type" => "expression", "expression" => expression);
    let mut object = table!("id" => "it");
    object.section("behaviors").section("expression");
    let tables = [
        ("expression.graph.toml".into(), table!("id" => "expression", "nodes" => nodes)),
        ("expression.scene.toml".into(), table!("id" => "expression", "objects" => vec![object])),
    ];
    Project { tables: tables.into(), ..Project::default() }.files()
}

pub(crate) fn check(input: &[u8], marks: &mut Marks) -> Outcome {
    let first_line = input.split(|&byte| byte == b'\n').next().filter(|line| !line.is_empty());
    if first_line.is_some_and(|line| String::from_utf8_lossy(line).parse::<Condition>().is_ok()) {
        marks.add("is a breakpoint's condition");
    }
    let files = Files::split(input);
    let (mut documents, mut formatted) = (Documents::default(), Documents::default());
    let (mut texts, mut problems) = (BTreeMap::new(), Vec::new());
    for (file, bytes) in &files.0 {
        if let Some(kind) = Kind::of(file) {
            let Ok(text) = decode(file, bytes.clone()).map_err(|problem| problems.push(problem)) else { continue };
            let read = kind.read(file, &text, &mut documents);
            if read.is_ok() {
                keeps_its_meaning(kind, file, &text, &documents, &mut formatted)?;
            }
            let (Ok(found) | Err(found)) = read;
            problems.extend(found);
            texts.insert(file.as_str(), text);
        } else if media_kind(file).is_some() {
            let bytes: Arc<[u8]> = bytes[..].into();
            problems.extend(media_damage(file, &bytes));
            documents.media.insert(file.clone(), bytes);
        } else {
            problems.extend(Kind::near_miss(file));
        }
    }
    if !problems.iter().any(Diagnostic::is_error) {
        marks.add("is read");
    }

    let build = compile(&documents, library());
    problems.extend(build.problems);
    let mut report = Report::new(|file| texts.get(file).map(String::as_str));
    problems.iter().take(20).for_each(|problem| drop((report.render(problem, false), report.position(&problem.place))));
    for graph in documents.graphs.values().take(3) {
        drop((ports(&documents, library(), &graph.id), disassemble(&build.pack.program, &graph.id)));
    }
    // The editor shows the scenes of a project with errors too.
    let game = play::load_compiled(&build.pack)?;
    if problems.iter().any(Diagnostic::is_error) {
        play::preview(&game);
        return Ok(());
    }
    marks.add("compiles");
    formatted.media = documents.media;
    if compile(&formatted, library()).pack.to_bytes() != build.pack.to_bytes() {
        return Err(Failure::new("formatting changes the game", "the packs differ"));
    }
    play::alone(&game, marks);
    Ok(())
}

/// Formats and saves a file that has been read into `documents`, and reads its canonical form into `formatted`.
fn keeps_its_meaning(kind: &Kind, file: &str, text: &str, documents: &Documents, formatted: &mut Documents) -> Outcome {
    let unreadable = |what: &'static str| move |problems: Vec<Diagnostic>| Failure::new(what, &problems[0]);
    let table = kind.table(documents, file).unwrap_or_default();
    let canonical = kind.format(file, text).map_err(unreadable("what can be read cannot be formatted"))?;
    kind.read(file, &canonical, formatted).map_err(unreadable("what was formatted cannot be read"))?;
    same("formatting changes the meaning", Some(&table), kind.table(formatted, file).as_ref())?;
    same("formatting again changes the text", Some(&canonical), kind.format(file, &canonical).ok().as_ref())?;
    same(
        "saving no change changes the text",
        Some(text),
        kind.rewrite(file, text, Some(&table), &table).ok().as_deref(),
    )
}
