//! Damage to any part of a pack that leaves it well-formed MessagePack: tables, lists, frames, layouts, scenes and all.

use std::collections::BTreeMap;

use rmpv::Value;

use crate::dice::Dice;

/// The ways to a pack's values, by the field names on them. Choosing among those first gives rare fields their turn.
type Fields = BTreeMap<String, Vec<Vec<usize>>>;

pub(crate) fn mutate(mut body: &[u8], mutations: &mut [Dice]) -> Vec<u8> {
    if mutations.is_empty() {
        return body.into();
    }
    let mut pack = rmpv::decode::read_value(&mut body).expect("it is MessagePack");
    let mut fields = Fields::new();
    gather(&pack, "", &mut Vec::new(), &mut fields);
    for dice in mutations {
        let Some(ways) = dice.any(fields.values()) else { continue };
        let other = at(&mut pack, &ways[dice.below(ways.len())]).cloned();
        if let Some((value, other)) = at(&mut pack, &ways[dice.below(ways.len())]).zip(other) {
            damage(value, other, dice);
        }
    }
    let mut body = Vec::new();
    rmpv::encode::write_value(&mut body, &pack).expect("memory takes every write");
    body
}

fn gather(value: &Value, name: &str, way: &mut Vec<usize>, fields: &mut Fields) {
    let inner: Vec<_> = match value {
        Value::Array(items) => items.iter().map(|item| ("", item)).collect(),
        Value::Map(entries) => entries.iter().map(|(key, value)| (key.as_str().unwrap_or_default(), value)).collect(),
        _ => Vec::new(),
    };
    for (index, (key, value)) in inner.into_iter().enumerate() {
        let name = format!("{name}.{key}");
        way.push(index);
        gather(value, &name, way, fields);
        fields.entry(name).or_default().push(way.clone());
        way.pop();
    }
}

fn at<'a>(pack: &'a mut Value, way: &[usize]) -> Option<&'a mut Value> {
    way.iter().try_fold(pack, |value, &index| match value {
        Value::Array(items) => items.get_mut(index),
        Value::Map(entries) => entries.get_mut(index).map(|(_, value)| value),
        _ => None,
    })
}

/// `other` is the value of the same field somewhere.
fn damage(value: &mut Value, other: Value, dice: &mut Dice) {
    match value {
        _ if other != *value && dice.one_in(3) => *value = other,
        Value::Boolean(it) => *it = !*it,
        Value::Integer(it) if dice.flip() => {
            *it = it.as_i64().unwrap_or(0).saturating_add(dice.pick(&[-1, 1, 2])).into()
        }
        Value::Integer(_) => {
            *value = dice.pick(&[0, 1, 3, 255, 256, 0xffff, 1 << 31, 0xffff_ffff, 1 << 62, u64::MAX]).into()
        }
        Value::F64(it) => *it = dice.pick(&[0.0, -1.0, 1e-320, 1e18, f64::MAX, f64::NEG_INFINITY, f64::NAN]),
        Value::String(_) => {
            *value = dice.pick(&["", "a", "é", "Int", "Float", "Text", "Object", "0,0 1,1", "on_tick.out"]).into()
        }
        Value::Binary(bytes) if !bytes.is_empty() => {
            let at = dice.below(bytes.len());
            bytes[at] = dice.below(256) as u8;
        }
        Value::Array(items) if !items.is_empty() => {
            let [a, b] = [(); 2].map(|()| dice.below(items.len()));
            match dice.below(5) {
                0 => items.truncate(a),
                1 => drop(items.remove(a)),
                2 => items.swap(a, b),
                3 => items.insert(a, items[b].clone()),
                _ => items.extend(vec![items[b].clone(); dice.pick(&[8, 17, 40])]),
            }
        }
        Value::Nil => *value = dice.below(3).into(),
        _ => *value = other,
    }
}
