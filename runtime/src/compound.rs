//! Lists, maps and records outside the VM: making them from a scene's values, and showing them to the editor.

use std::collections::HashSet;
use std::fmt::{self, Display, Formatter, Write};

use spindle_formats::{Constant, Datum, Type};
use spindle_vm::{Heap, Kind, Slot};

use crate::slots::{from_slots, to_slots};
use crate::state::State;
use crate::world::{ObjectKey, World};

/// How many bytes of a value are shown. Lists that share lists can be far longer as text than in memory.
const MOST_SHOWN: usize = 2000;

/// Makes the slots of values that a validated pack holds.
pub(crate) struct Maker<'a, F> {
    pub world: &'a World,
    pub heap: &'a mut Heap,
    /// The object for an index in the value's tree.
    pub find: F,
    /// What has been made, at its end.
    pub slots: &'a mut Vec<Slot>,
}

impl<F: Fn(u32) -> ObjectKey> Maker<'_, F> {
    /// `kind` gives the kind of each of the slots, by its index in `slots`.
    pub(crate) fn add(&mut self, value: &Constant, kind: &dyn Fn(usize) -> Kind) {
        match value {
            Constant::Record(fields) => fields.iter().for_each(|field| self.add(field, kind)),
            Constant::Object(index) => self.slots.push(self.object(*index)),
            Constant::List(items) => {
                let (first, program) = (self.slots.len(), self.world.game().program());
                let Kind::List(id) = kind(first) else { return };
                let layout = program.layout(id);
                // Two ids may come to name one traveller, or both none. Then the first is the key.
                let may_repeat = layout.slots[..layout.key.into()].iter().any(may_hold_objects);
                let mut keys = HashSet::new();
                for item in items {
                    if !may_repeat || keys.insert(item.parts()[0].identity(&|index| self.object(index))) {
                        self.add(item, &|slot| layout.slots[(slot - first) % layout.slots.len()]);
                    }
                }
                let list = self.heap.new_list(id, &self.slots[first..]).unwrap_or_default();
                self.slots.truncate(first);
                self.slots.push(list);
            }
            plain => self.slots.extend(to_slots(plain.datum(), self.heap, &self.world.owners)),
        }
    }

    fn object(&self, index: Option<u32>) -> Slot {
        index.map_or(0, |index| (self.find)(index).to_slot())
    }
}

fn may_hold_objects(kind: &Kind) -> bool {
    matches!(kind, Kind::Object | Kind::List(_))
}

/// A value as `log` has it, cut short if it is long. Its slots are as many as its type takes.
pub(crate) fn excerpt(state: &State, ty: &Type, slots: &[Slot]) -> String {
    let mut text = Excerpt::default();
    let is_whole = write!(text, "{}", Shown { state, ty, slots }).is_ok();
    text.0 + if is_whole { "" } else { "…" }
}

/// The start of a text. Writing more than that fails.
#[derive(Default)]
struct Excerpt(String);

impl fmt::Write for Excerpt {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let end = text.floor_char_boundary(MOST_SHOWN - self.0.len());
        self.0.push_str(&text[..end]);
        if end == text.len() { Ok(()) } else { Err(fmt::Error) }
    }
}

#[derive(Clone, Copy)]
struct Shown<'a> {
    state: &'a State,
    ty: &'a Type,
    slots: &'a [Slot],
}

impl<'a> Shown<'a> {
    /// The values of these types, which lie side by side in `slots`.
    fn parts(self, types: impl Iterator<Item = &'a Type>, mut slots: &'a [Slot]) -> impl Iterator<Item = Self> {
        types.map_while(move |ty| Some(Self { ty, slots: slots.split_off(..ty.width())?, ..self }))
    }
}

impl Display for Shown<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let State { heap, world, .. } = self.state;
        let comma = |index: usize| if index == 0 { "" } else { ", " };
        match (self.ty, from_slots(self.ty, self.slots, heap, &world.owners)) {
            (Type::Record(record), _) => {
                let values = self.parts(record.fields.iter().map(|field| &field.ty), self.slots);
                f.write_str("{")?;
                for (index, (field, value)) in record.fields.iter().zip(values).enumerate() {
                    write!(f, "{}{}: {value}", comma(index), field.id)?;
                }
                f.write_str("}")
            }
            (Type::Enum(enumeration), Datum::Int(index)) => f.write_str(enumeration.name(index)),
            (_, Datum::Bool(bool)) => bool.fmt(f),
            (_, Datum::Int(int)) => int.fmt(f),
            (_, Datum::Float(float)) => float.fmt(f),
            (_, Datum::Text(text)) => f.write_str(text),
            (_, Datum::Vec2([x, y])) => write!(f, "({x}, {y})"),
            (_, Datum::Color(color)) => color.fmt(f),
            (_, Datum::Object(_)) => f.write_str(world.name(ObjectKey::from_slot(self.slots[0])).unwrap_or("none")),
            (collection, Datum::List(_) | Datum::Record(_)) => {
                let (open, close) = if let Type::Map(_) = collection { ("{", "}") } else { ("[", "]") };
                let items = heap.slots(self.slots[0]).chunks_exact(collection.item_width());
                f.write_str(open)?;
                for (index, item) in items.enumerate() {
                    for (lead, part) in
                        [comma(index), ": "].iter().zip(self.parts(collection.item_parts().iter(), item))
                    {
                        write!(f, "{lead}{part}")?;
                    }
                }
                f.write_str(close)
            }
        }
    }
}
