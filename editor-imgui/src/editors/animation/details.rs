//! The inspector of an animation, and of the key, row, marker or frame that is selected in it.

use spindle_formats::animation::{Easing, FRAMES_PER_SECOND, LONGEST, Repeat};
use spindle_formats::{AssetKind, Type, Value, Word};
use spindle_project::edits::animations::{self, seconds};

use super::{edit, remove};
use crate::editors::Part;
use crate::fields::{Field, Surroundings};
use crate::forms::{Keyed, number, row, whole};
use crate::gui::fonts::Icon;
use crate::gui::{Gui, theme};
use crate::session::Session;

pub(crate) fn inspect(gui: &Gui, session: &mut Session, file: &str) -> Option<()> {
    let (animation, values) = (session.compiled.documents.animations.get(file)?.clone(), session.written(file));
    let mut form = Keyed { gui, session, file, values: &values, table: &[] };
    form.row("repeat", "What it does at its end.", Field::Typed(Repeat::TYPE), "once");
    form.row(
        "length",
        "In seconds. At 0, it ends with its last key, frame or marker.",
        number(0.0, LONGEST),
        Value::Int(0),
    );
    form.row("channel", "An object plays one animation on each channel.", Field::Typed(Type::Text), "");
    form.row(
        "scene",
        "With one, it moves that scene's objects, and is played on none.",
        Field::Typed(Type::Asset(AssetKind::Scene)),
        "",
    );
    if animation.scene.is_some() {
        form.row("autoplay", "It begins with its scene.", Field::Typed(Type::Bool), false);
    }
    if animation.clip.as_ref()?.durations.is_none() {
        form.table = &["clip"];
        form.row("frames_per_second", "", number(0.01, 1000.0), Value::number(FRAMES_PER_SECOND));
    }
    Some(())
}

pub(crate) fn inspect_part(gui: &Gui, session: &mut Session, file: &str, part: &Part) -> Option<()> {
    let compiled = session.compiled.clone();
    let (old, around) = (compiled.documents.animations.get(file)?, Surroundings::of(&compiled.documents));
    let (mut new, mut selected) = (old.as_ref().clone(), part.clone());
    let section = |icon, title| gui.section((icon, theme::ANIMATION), title, "", Some((Icon::Remove, "Remove")));
    let time = |now| row(gui, "Time", "In seconds.", number(0.0, LONGEST), &Value::number(seconds(now)), &around);
    let word = |label, tip, word: &mut Option<String>| {
        if let Some(Value::Text(text)) =
            row(gui, label, tip, Field::Typed(Type::Text), &word.as_deref().unwrap_or_default().into(), &around)
        {
            *word = Some(text).filter(|it| !it.is_empty());
        }
    };
    let object =
        "The id of an object of the scene, or of one below that which plays it. Without one, it is that itself.";
    let removes;
    match *part {
        Part::Marker(index) => {
            let marker = new.markers.get_mut(index)?;
            removes = section(Icon::Marker, "Marker");
            word("Name", "Graphs hear it by this.", &mut marker.name);
            marker.time = time(&old.markers[index].time).or(marker.time.take());
        }
        Part::Frame(index) => {
            let mut frames = animations::frames(old.clip.as_ref()?);
            let (frame, duration) = *frames.get(index)?;
            removes = section(Icon::Image, "Frame");
            let changed =
                |label, field, now: f64| row(gui, label, "", field, &Value::number(now), &around)?.as_number();
            let (number, seconds) =
                (changed("Frame", whole(0.0, 1e6), frame.into()), changed("Seconds", number(0.001, 100.0), duration));
            word("Object", object, &mut new.clip.as_mut()?.object);
            if number.or(seconds).is_some() {
                frames[index] = (number.map_or(frame, |it| it as u32), seconds.unwrap_or(duration));
                animations::set_frames(&mut new, &frames);
            }
        }
        Part::Row(ref id, index) => {
            let lane = new.rows.get_mut(id)?;
            let index = index.filter(|&it| it < lane.keys.len());
            removes = section(Icon::Key, if index.is_some() { "Key" } else { "Row" });
            if let Some((index, (ty, default))) = index.zip(animations::driven(&compiled.documents, lane)) {
                let (key, moved) = (&mut lane.keys[index], time(&old.rows[id].keys[index].time));
                key.value = row(gui, "Value", "", Field::Typed(ty), key.value.as_ref().unwrap_or(&default), &around)
                    .or(key.value.take());
                let (easing, tip) = (key.easing.clone().unwrap_or("linear".into()), "Shapes the way to the next key.");
                if let Some(easing) = row(gui, "Easing", tip, Field::Typed(Easing::TYPE), &easing, &around) {
                    key.easing = Some(easing).filter(|it| *it != "linear".into());
                }
                if moved.is_some() {
                    selected = Part::Row(id.clone(), Some(animations::move_key(lane, index, seconds(&moved))));
                }
            }
            let (scene, now) = (old.scene.as_deref(), lane.object.as_deref().unwrap_or_default().into());
            match session.tree().filter(|it| compiled.documents.scenes.get(it).map(|it| it.id.as_str()) == scene) {
                Some(_) => {
                    let (outline, field) = (session.outline.clone(), Field::Typed(Type::Object));
                    let tip = "One of the open scene or container. Without one, it is the object that plays it.";
                    if let Some(Value::Text(id)) =
                        row(gui, "Object", tip, field, &now, &Surroundings { objects: Some(&outline), ..around })
                    {
                        lane.object = Some(id).filter(|it| !it.is_empty());
                    }
                }
                None => word("Object", object, &mut lane.object),
            }
        }
        _ => return None,
    }
    if removes {
        remove(session, file, part);
    } else if new != **old {
        edit(session, file, "Change animation", |animation| {
            *animation = new;
            Some(selected)
        });
    }
    Some(())
}
