//! Edits of any file, which take keys and values from the same sort of place in a peer.

use spindle_formats::{Table, Value};

use crate::dice::Dice;
use crate::project::{Spell, table};

/// Keys that change what the thing which has them is.
const SWITCHES: &[&str] = &[
    "disabled",
    "pure",
    "public",
    "local",
    "library",
    "saved",
    "setting",
    "keep_on_scene_load",
    "remember",
    "enabled",
];

/// Gives none where there was nothing to change in the way that was drawn.
pub(super) fn edit(own: &mut Table, peer: &Table, dice: &mut Dice) -> Option<()> {
    let (key, theirs) = dice.any(peer)?;
    let own_key = if own.contains_key(key) && !dice.one_in(4) { key.clone() } else { dice.any(own.keys())?.clone() };
    if !dice.one_in(5)
        && let (Some(own), Some(peer)) = (table_in(&mut own[&own_key], dice), peer_in(theirs, dice))
    {
        return edit(own, peer, dice);
    }
    match dice.below(8) {
        0 => own.shift_remove(&own_key).map(drop)?,
        1 => own.shift_remove(&own_key).map(|value| drop(own.insert(key.clone(), value)))?,
        2 => drop(own.insert(dice.pick(SWITCHES).into(), dice.flip().into())),
        3 => own[&own_key] = odd_value(&own[&own_key], dice),
        4 => own[&own_key] = theirs.clone(),
        5 => own.move_index(dice.below(own.len()), dice.below(own.len())),
        _ => drop(own.insert(key.clone(), theirs.clone())),
    }
    Some(())
}

fn table_in<'a>(value: &'a mut Value, dice: &mut Dice) -> Option<&'a mut Table> {
    match value {
        Value::Table(table) if !table.is_empty() => Some(table),
        Value::List(items) => table_in(dice.any(items)?, dice),
        _ => None,
    }
}

fn peer_in<'a>(value: &'a Value, dice: &mut Dice) -> Option<&'a Table> {
    value.as_list().map_or(Some(value), |items| dice.any(items))?.as_table()
}

/// Mostly one of the same kind, at its edge.
fn odd_value(old: &Value, dice: &mut Dice) -> Value {
    match old {
        _ if dice.one_in(5) => dice.pick(&[0.spell(), "".spell(), vec![old.clone()].spell(), table!().spell()]),
        Value::Bool(flag) => Value::Bool(!flag),
        Value::Int(_) => dice.pick(&[0, -1, 1, 255, 65_536, i64::MAX, i64::MIN]).spell(),
        Value::Float(_) => dice.pick(&[-0.0, 1e-320, 1e308, f64::NAN, f64::INFINITY, f64::NEG_INFINITY]).spell(),
        Value::Text(text) => {
            dice.pick(&[format!("list<{text}>"), format!("map<text, {text}>"), text.repeat(2)]).spell()
        }
        Value::List(items) => {
            Vec::from_iter((0..dice.below(2 * items.len() + 1)).flat_map(|_| dice.any(items).cloned())).spell()
        }
        Value::Table(_) => table!().spell(),
    }
}
