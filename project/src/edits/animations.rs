//! The rows, keys and frames of an animation.

use spindle_formats::animation::{Easing, FRAMES_PER_SECOND, LONGEST};
use spindle_formats::documents::Animation;
use spindle_formats::documents::animation::{Clip, Keyframe, Row};
use spindle_formats::schema::Property;
use spindle_formats::{Color, Documents, Type, Value, Word};

use super::{numbered, slug};

pub fn seconds(time: &Option<Value>) -> f64 {
    time.as_ref().and_then(Value::as_number).filter(|it| it.is_finite()).unwrap_or_default().clamp(0.0, LONGEST)
}

/// The type of what a row drives, and the value that this has by default.
pub fn driven(documents: &Documents, row: &Row) -> Option<(Type, Value)> {
    if let Some(port) = &row.property {
        let spec = Property::with_port(port)?.spec();
        return Some((spec.ty.clone(), spec.default.to_value()));
    }
    let (graph, id) = row.variable.as_ref()?.split_once('.')?;
    let variable = documents.graphs.values().find(|it| it.id == graph)?.variables.get(id)?;
    let ty = documents.type_named(&variable.ty)?;
    Some((ty.clone(), variable.value.clone().unwrap_or_else(|| ty.default_written())))
}

/// Adds a row with one key at the start, and gives its id.
pub fn add_row(animation: &mut Animation, mut row: Row, value: Value) -> String {
    let wanted = slug(row.property.as_ref().or(row.variable.as_ref()).map_or("row", String::as_str));
    let id = numbered(&wanted, "-", |id| animation.rows.contains_key(id));
    put_key(&mut row, Keyframe { value: Some(value), ..Keyframe::default() }, 0.0);
    animation.rows.insert(id.clone(), row);
    id
}

/// Puts a key among the others by its time, and gives its index.
pub fn put_key(row: &mut Row, key: Keyframe, time: f64) -> usize {
    let index = row.keys.iter().take_while(|it| seconds(&it.time) <= time).count();
    row.keys.insert(index, Keyframe { time: Some(Value::number(time)), ..key });
    index
}

pub fn move_key(row: &mut Row, index: usize, time: f64) -> usize {
    let key = row.keys.remove(index);
    put_key(row, key, time)
}

/// What a row gives at a time, as a file would spell it.
pub fn value_at(row: &Row, ty: &Type, time: f64) -> Option<Value> {
    let next = row.keys.iter().take_while(|it| seconds(&it.time) <= time).count();
    let (key, Some(next)) = (row.keys.get(next.saturating_sub(1))?, row.keys.get(next).filter(|_| next > 0)) else {
        return row.keys[next.saturating_sub(1)].value.clone();
    };
    let (from, to, start) = (key.value.as_ref()?, next.value.as_ref()?, seconds(&key.time));
    let easing = key.easing.as_ref().and_then(Value::as_text).and_then(Easing::named).unwrap_or_default();
    let part = spindle_runtime::ease(easing, (time - start) / (seconds(&next.time) - start));
    let mix = |a: f64, b: f64| a + (b - a) * part;
    Some(match ty {
        Type::Int => Value::Int(mix(from.as_number()?, to.as_number()?).round() as i64),
        Type::Float => Value::number(mix(from.as_number()?, to.as_number()?)),
        Type::Vec2 => {
            let [a, b] = [from.as_vec2()?, to.as_vec2()?];
            Value::vec2([mix(a[0], b[0]), mix(a[1], b[1])])
        }
        Type::Color => {
            let [a, b] = [Color::parse(from.as_text()?)?, Color::parse(to.as_text()?)?];
            Value::Text(Color(std::array::from_fn(|it| mix(a.0[it].into(), b.0[it].into()).round() as u8)).to_string())
        }
        _ => from.clone(),
    })
}

/// Each frame's number, and how long it is shown.
pub fn frames(clip: &Clip) -> Vec<(u32, f64)> {
    let numbers = |list: &Option<Value>| {
        Vec::from_iter(list.iter().flat_map(|it| it.as_list()).flatten().map(|it| seconds(&Some(it.clone()))))
    };
    let (durations, each) = (numbers(&clip.durations), clip.frames_per_second.as_ref().and_then(Value::as_number));
    let each = each.unwrap_or(FRAMES_PER_SECOND).max(0.01).recip();
    numbers(&clip.frames)
        .into_iter()
        .enumerate()
        .map(|(index, it)| (it as u32, *durations.get(index).unwrap_or(&each)))
        .collect()
}

/// Durations are written only where they differ. Without frames there is no clip.
pub fn set_frames(animation: &mut Animation, frames: &[(u32, f64)]) {
    let Some(&(_, first)) = frames.first() else { return animation.clip = None };
    let (clip, is_even) = (animation.clip.get_or_insert_default(), frames.iter().all(|it| it.1 == first));
    let rate = (1e6 / first).round() / 1e6;
    clip.frames = Some(Value::List(frames.iter().map(|it| Value::Int(it.0.into())).collect()));
    clip.frames_per_second = (is_even && rate != FRAMES_PER_SECOND).then(|| Value::number(rate));
    clip.durations = (!is_even).then(|| Value::List(frames.iter().map(|it| Value::number(it.1)).collect()));
}

pub fn length(animation: &Animation) -> f64 {
    let keys = animation.rows.values().flat_map(|row| &row.keys).map(|key| &key.time);
    let last = keys.chain(animation.markers.iter().map(|it| &it.time)).map(seconds).fold(0.0, f64::max);
    let clip: f64 = animation.clip.iter().flat_map(frames).map(|it| it.1).sum();
    if animation.length.is_some() { seconds(&animation.length) } else { last.max(clip) }
}
