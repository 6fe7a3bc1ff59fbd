//! Making a project ill-formed, as slips of the hand and bad merges do.

use spindle_formats::Value;
use spindle_formats::diagnostic::Step;

use crate::dice::Dice;
use crate::play::library;
use crate::project::{Project, Spell, table};

/// Gives none where there was nothing to change in the way that was drawn.
pub(crate) fn spoil(project: &mut Project, dice: &mut Dice) -> Option<()> {
    let places = project.places();
    let ending = dice.pick(&[".graph.toml", ".graph.toml", ".graph.toml", ".toml", "d.toml"]);
    let (file, path) = dice.any(places.iter().filter(|(file, _)| file.ends_with(ending) && file != "spindle.toml"))?;
    // A value from the same sort of place makes a mistake that gets far: another wire, type, variable or function.
    let sort = |path: &[Step]| (path.len(), path.first().cloned(), path.get(2).cloned());
    let (other_file, other_path) = dice.any(places.iter().filter(|(_, other)| sort(other) == sort(path)))?;
    let other = project.at(other_file, other_path)?.clone();
    let new = match (dice.below(8), path.last()?) {
        (0, _) => return project.remove(file, path).map(drop),
        (1, _) => dice.pick(&[
            0.spell(),
            "".spell(),
            "n1".spell(),
            "n0.out".spell(),
            f64::NAN.spell(),
            vec![other].spell(),
            table!().spell(),
        ]),
        (2, Step::Key(_)) => {
            let (value, Step::Key(key)) = (project.remove(file, path)?, other_path.last()?) else { return None };
            let Value::Table(holder) = project.at(file, &path[..path.len() - 1])? else { return None };
            return holder.insert(key.clone(), value).map(drop);
        }
        (3..6, Step::Key(key)) if key == "type" && file.ends_with(".graph.toml") => {
            dice.any(library().iter())?.kind.into()
        }
        (3, _) if dice.flip() => {
            let Value::Table(table) = project.at(file, path)? else { return None };
            return table
                .insert(dice.pick(&["disabled", "pure", "public", "local"]).into(), dice.flip().into())
                .map(drop);
        }
        _ => other,
    };
    project.at(file, path).map(|value| *value = new)
}
