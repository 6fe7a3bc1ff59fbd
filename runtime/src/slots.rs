//! Between the values of properties and variables, and the VM's slots.

use smallvec::{SmallVec, smallvec};
use spindle_formats::{Color, Datum, Type};
use spindle_vm::{Heap, Owners, Slot};

use crate::ObjectKey;

/// A list, a map or a record is left to [`Maker`](crate::compound::Maker), and has none here.
pub(crate) fn to_slots(value: Datum, heap: &mut Heap, owners: &Owners) -> SmallVec<[Slot; 2]> {
    smallvec![match value {
        Datum::Bool(value) => value.into(),
        Datum::Int(value) => value as Slot,
        Datum::Float(value) => value.to_bits(),
        Datum::Vec2(halves) => return halves.map(f64::to_bits).into(),
        Datum::Color(color) => color.to_slot(),
        Datum::Text(text) => heap.copy(text),
        Datum::Object(index) => index.and_then(|it| owners.keys().get(it as usize)).map_or(0, |key| key.to_slot()),
        Datum::List(_) | Datum::Record(_) => return SmallVec::new(),
    }]
}

/// `slots` must be as many as the type takes. A list, a map or a record comes back empty.
pub(crate) fn from_slots<'a>(ty: &Type, slots: &[Slot], heap: &'a Heap, owners: &Owners) -> Datum<'a> {
    match ty {
        Type::Bool => Datum::Bool(slots[0] != 0),
        Type::Int | Type::Enum(_) => Datum::Int(slots[0] as i64),
        Type::Float => Datum::Float(f64::from_bits(slots[0])),
        Type::Vec2 => Datum::Vec2([slots[0], slots[1]].map(f64::from_bits)),
        Type::Color => Datum::Color(Color::from_slot(slots[0])),
        Type::Text | Type::Asset(_) | Type::Choice(_) | Type::Row(_) => Datum::Text(heap.text(slots[0])),
        Type::Object => Datum::Object(owners.index(ObjectKey::from_slot(slots[0])).map(|index| index as u32)),
        Type::List(_) | Type::Map(_) | Type::Record(_) => Datum::List(&[]),
    }
}
