//! Three versions of a file: saving one over another gives that one, and a merge loses no side's change.

use std::sync::LazyLock;

use spindle_formats::diagnostic::Step;
use spindle_formats::text::{Kind, merge_texts};
use spindle_formats::{Diagnostic, Documents, Table, Value};

use crate::dice::Dice;
use crate::failure::{Failure, Outcome, same};
use crate::graphs::spoil::spoil;
use crate::project::{Files, Project};
use crate::{Marks, generator, repository};

/// Documents of every kind, and small ones, since the fuzzer has three of each.
static SAMPLES: LazyLock<Vec<(String, Vec<u8>)>> = LazyLock::new(|| {
    let folders = ["tests/product/format-1", "games/lamplighter"].map(|it| Files::documents_in(&repository().join(it)));
    folders.into_iter().flat_map(|files| files.0).filter(|(_, text)| text.len() < 6000).collect()
});

/// The base, our and their version, each after a line with its number and the file's name.
pub(crate) fn input(seed: u64) -> Vec<u8> {
    let dice = &mut Dice::seeded(seed);
    let generated = dice.one_in(3).then(|| generator::project(dice).files().0);
    let generated =
        dice.any(generated.into_iter().flatten().filter(|it| Kind::of(&it.0).is_some() && it.1.len() < 6000));
    let (file, base) = generated.unwrap_or_else(|| dice.pick(&SAMPLES));
    let kind = Kind::of(&file).expect("it is a document");
    let base = commented(&String::from_utf8_lossy(&base), dice);
    let old = read(kind, &file, &base).and_then(|it| kind.table(&it, &file)).unwrap_or_default();
    let [ours, theirs] = [(); 2].map(|()| {
        let mut project = Project { tables: [(file.clone(), old.clone())].into(), ..Project::default() };
        (0..=dice.below(4)).for_each(|_| change(&mut project, dice).unwrap_or_default());
        let new = &project.tables[&file];
        let patched = dice.flip().then(|| kind.rewrite(&file, &base, Some(&old), new).ok()).flatten();
        commented(&patched.unwrap_or_else(|| kind.write(new)), dice)
    });
    Files((0..).zip([base, ours, theirs]).map(|(side, text)| (format!("{side}-{file}"), text.into())).collect()).join()
}

fn commented(text: &str, dice: &mut Dice) -> String {
    let rarity = dice.pick(&[4, 20, usize::MAX]);
    let line = |line: &str| match dice.one_in(rarity).then(|| dice.below(3)) {
        Some(0) => format!("# above {}\n{line}\n", dice.below(9)),
        Some(1) => format!("{line} # beside {}\n", dice.below(9)),
        Some(_) => format!("\n{line}\n"),
        None => format!("{line}\n"),
    };
    text.lines().map(line).collect()
}

/// Moves, copies or spoils a value.
fn change(project: &mut Project, dice: &mut Dice) -> Option<()> {
    let depth = dice.pick(&[2, 2, 3, 4]);
    let (file, path) = dice.any(project.places().into_iter().filter(|(_, path)| path.len() == depth))?;
    let (value, (last, holder)) = (project.at(&file, &path)?.clone(), path.split_last()?);
    match (dice.below(4), project.at(&file, holder)?, last) {
        (0, Value::Table(table), Step::Key(key)) => table.move_index(table.get_index_of(key)?, dice.below(table.len())),
        (0, Value::List(items), &Step::Index(index)) => items.swap(index, 0),
        (1, Value::Table(table), _) => {
            drop(table.shift_insert(dice.below(table.len()), format!("new{}", dice.below(3)), value))
        }
        (2, ..) => drop(project.remove(&file, &path)),
        _ => spoil(project, dice)?,
    }
    Some(())
}

/// None if the text has any mistake: what is not understood stays in a file, and may be understood after a change.
fn read(kind: &Kind, file: &str, text: &str) -> Option<Documents> {
    let mut documents = Documents::default();
    kind.read(file, text, &mut documents).ok().filter(Vec::is_empty).map(|_| documents)
}

pub(crate) fn check(files: &Files, marks: &mut Marks) -> Outcome {
    let version =
        |side| files.0.iter().find_map(|(name, it)| Some((name.strip_prefix(side)?, str::from_utf8(it).ok()?)));
    let [Some((file, base)), Some((_, ours)), Some((_, theirs))] = ["0-", "1-", "2-"].map(version) else {
        return Ok(());
    };
    let Some((kind, merged)) = Kind::of(file).zip(merge_texts(file, [base, ours, theirs]).ok()) else {
        marks.add("is refused");
        return Ok(());
    };
    let unreadable = |what: &'static str| move |problems: Vec<Diagnostic>| Failure::new(what, &problems[0]);
    for text in &merged.texts {
        kind.read(file, text, &mut Documents::default()).map_err(unreadable("what was merged cannot be read"))?;
    }
    if merged.conflicts.is_empty() && merged.orphans.is_empty() {
        marks.add("merges");
        same("a merge without conflicts has two results", &merged.texts[0], &merged.texts[1])?;
    }

    let [Some(old), Some(new)] = [base, theirs].map(|text| read(kind, file, text)) else { return Ok(()) };
    marks.add("has no mistakes");
    let table = |documents: &Documents| kind.table(documents, file).unwrap_or_default();
    let saved = kind.rewrite(file, base, Some(&table(&old)), &table(&new)).map_err(unreadable("it cannot be saved"))?;
    says("a save differs from the document", (kind, file), &saved, &new)?;
    for sides in [[base, base, theirs], [base, theirs, base], [base, theirs, theirs]] {
        let merged = merge_texts(file, sides).map_err(unreadable("one side's change cannot be merged"))?;
        same("one side's change is a conflict", 0, merged.conflicts.len())?;
        // A merge forgets where a node lay that is gone.
        let mut wanted = table(&new);
        let layout = read(kind, file, &merged.texts[0]).and_then(|it| table(&it).swap_remove("layout"));
        wanted.shift_remove("layout");
        wanted.extend(Table::from_iter(layout.map(|it| ("layout".into(), it))));
        let mut new = Documents::default();
        kind.put(file, wanted, &mut new);
        says("a merge loses a change", (kind, file), &merged.texts[0], &new)?;
    }
    Ok(())
}

/// Fails unless a text reads as a document, with what is ordered in its order.
fn says(what: &str, (kind, file): (&Kind, &str), text: &str, wanted: &Documents) -> Outcome {
    let is_same = |it: Documents| it.changed_files(wanted).is_empty();
    let canonical = || kind.write(&kind.table(wanted, file).unwrap_or_default());
    // A NaN equals nothing.
    let holds = read(kind, file, text).is_some_and(is_same) || text.contains("nan");
    if holds { Ok(()) } else { Err(Failure::new(what, format!("\n{text}\ninstead of\n{}", canonical()))) }
}
