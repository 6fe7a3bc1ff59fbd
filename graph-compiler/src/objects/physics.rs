//! Checks an object's colliders, hitbox and joints once its layers are merged, since one key's sense depends on the others.

use spindle_formats::containers::Expanded;
use spindle_formats::diagnostic::Step;
use spindle_formats::documents::Settings;
use spindle_formats::pack::{Object, Part};
use spindle_formats::physics::{self, Collider, Flaw, Joint, Layering};
use spindle_formats::schema::{Component, Property};
use spindle_formats::{Datum, Diagnostic};

/// `index` is the object's own in its tree. Only what `file` has a say in is reported.
pub(super) fn check(
    file: &str,
    index: usize,
    object: &Object,
    expanded: &Expanded,
    settings: &Settings,
    problems: &mut Vec<Diagnostic>,
) {
    for part in &*object.parts {
        let flaw = match part.component {
            Component::Collider => Collider::read(part, settings).err().map(|flaw| (flaw, true)).or(unused_key(part)),
            Component::Joint => joint(index, object, part).err().map(|flaw| (flaw, true)),
            Component::Tiles => tiles(part, settings).map(|flaw| (flaw, true)),
            Component::Hitbox => {
                Layering::of_hitbox(object, settings).and_then(Result::err).map(|it| (it, true)).or(unused_key(part))
            }
            _ => None,
        };
        let Some((Flaw { property, message }, is_error)) = flaw else { continue };
        let table = [part.component.spec().key, &part.name];
        let table = &table[..1 + usize::from(part.component.spec().named)];
        let keys = [table, &[property.spec().key]].concat();
        let writer = |keys| expanded.layers.iter().rfind(|layer| layer.values.get(keys).is_some());
        // A flaw that the asset has by itself is reported there, and not again for each object that is placed.
        let shape = [table, &[if part.component == Component::Joint { "kind" } else { "shape" }]].concat();
        if let Some(layer) =
            [&keys[..], &shape].into_iter().filter_map(writer).find(|layer| layer.file == file).or_else(|| {
                expanded.layers.iter().find(|layer| layer.values.get(table).is_some()).filter(|it| it.file == file)
            })
        {
            let place = keys.iter().fold(layer.place(), |place, key| place.key(key));
            problems.push(if is_error { place.error(message) } else { place.warning(message) });
        }
    }
}

/// A shape that is given the measure of another, and not its own, is not what its designer meant.
fn unused_key(part: &Part) -> Option<(Flaw, bool)> {
    let keys = || Property::stored_in(Some(part.component));
    let Datum::Text(shape) = part.get(keys().next()?) else { return None };
    let is_stored = |property| part.values.iter().any(|&(stored, _)| stored == property);
    let own = keys().find(|measure| measure.spec().only.contains(&shape))?;
    let property = keys().find(|&it| !it.spec().only.is_empty() && is_stored(it)).filter(|_| !is_stored(own))?;
    let message = format!("a {shape} takes `{}`, so `{}` does nothing", own.spec().key, property.spec().key);
    Some((Flaw { property, message }, false))
}

fn tiles(part: &Part, settings: &Settings) -> Option<Flaw> {
    let Datum::Text(layer) = part.get(Property::TilesLayer) else { return None };
    physics::mask([layer].into_iter(), settings).err().map(|message| Flaw { property: Property::TilesLayer, message })
}

fn joint(index: usize, object: &Object, part: &Part) -> Result<(), Flaw> {
    let flaw = |property, message: &str| Err(Flaw { property, message: message.to_owned() });
    if part.get(Property::JointOther) == Datum::Object(Some(index as u32)) {
        return flaw(Property::JointOther, "a joint cannot tie an object to itself");
    }
    if !object.parts.iter().any(|part| part.component == Component::Body) {
        return flaw(Property::JointKind, "an object with a joint needs a `body`");
    }
    Joint::read(part).map(drop)
}

/// Has each problem of a collider or a joint say whose it is: a scene has many lines that look alike.
pub(super) fn name_object(object: &Object, problems: &mut [Diagnostic]) {
    for problem in problems {
        let part = problem.place.path.windows(2).find_map(|steps| match steps {
            [Step::Key(key), Step::Key(name)] => Some((Component::stored_as(key).filter(|it| it.spec().named)?, name)),
            _ => None,
        });
        if let Some((component @ (Component::Collider | Component::Joint), name)) = part {
            let what = component.spec().label.to_lowercase();
            problem.message = format!("{what} `{name}` of `{}`: {}", object.name, problem.message);
        }
    }
}
