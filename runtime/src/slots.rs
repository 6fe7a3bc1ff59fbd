//! Between the values of properties and variables, and the VM's slots.

use smallvec::{SmallVec, smallvec};
use spindle_formats::{Color, Constant, Datum, Type};
use spindle_vm::{Heap, LayoutId, Owners, Slot, TEXT_OVERHEAD, Trouble};

use crate::ObjectKey;
use crate::nodes::Draft;

/// A list, a map or a record is left to [`Maker`](crate::compound::Maker), and has none here.
#[inline]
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
#[inline]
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

/// A property that is a list of names, which is the one kind of list that graphs can reach.
pub(crate) fn names_to_slot(names: &[Constant], heap: &mut Heap) -> Result<Slot, Trouble> {
    let text = |name: &Constant| if let Constant::Text(name) = name { heap.copy(name) } else { 0 };
    let texts: SmallVec<[Slot; 32]> = names.iter().map(text).collect();
    heap.new_list(LayoutId::TEXTS, &texts)
}

/// Fills `names` from a list of texts, in the room that it has. Together they may be as long as one text.
pub(crate) fn names_from_slot<'a>(list: Slot, heap: &Heap, names: &'a mut Vec<Constant>) -> Result<Datum<'a>, Trouble> {
    let texts = heap.slots(list).iter().map(|&text| heap.text(text));
    Draft::admit(texts.clone().fold(0, |bytes, text| bytes.saturating_add(text.len() + TEXT_OVERHEAD)))?;
    let count = texts.len();
    names.resize(count.max(names.len()), Constant::Text(String::new()));
    for (name, text) in names.iter_mut().zip(texts) {
        if let Constant::Text(name) = name {
            text.clone_into(name);
        }
    }
    Ok(Datum::List(&names[..count]))
}
