//! What all graphs of a program share: its texts, lists, events and imports, each held once.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};
use spindle_formats::types::Kinds;
use spindle_formats::{Constant, Type};
use spindle_vm::{ConstantList, Event, EventId, Import, Kind, Literal};

use super::ir::TooLarge;

pub(super) struct Pools {
    pub texts: IndexSet<String>,
    pub kinds: Kinds,
    pub lists: IndexSet<ConstantList>,
    pub events: IndexSet<Event>,
    pub imports: IndexSet<Import>,
    listings: FxHashMap<(Listing, Type), Literal>,
}

/// A constant list about an enum or a table.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Listing {
    Values,
    Names,
    Rows,
}

impl Pools {
    pub(super) fn new() -> Self {
        Self {
            texts: IndexSet::from([String::new()]),
            kinds: Kinds::default(),
            lists: IndexSet::new(),
            events: IndexSet::new(),
            imports: IndexSet::new(),
            listings: FxHashMap::default(),
        }
    }

    pub(super) fn text(&mut self, text: &str) -> Literal {
        let index = self.texts.get_index_of(text).unwrap_or_else(|| self.texts.insert_full(text.to_owned()).0);
        Literal { kind: Kind::Text, bits: index as u64 }
    }

    /// A list or a map.
    fn list(&mut self, ty: &Type, items: &[Constant]) -> Literal {
        let mut list = ConstantList { layout: self.kinds.layout(ty), slots: Vec::new() };
        for item in items {
            let parts = if let Type::Map(_) = ty { item.parts() } else { std::slice::from_ref(item) };
            for (ty, part) in ty.item_parts().iter().zip(parts) {
                list.slots.extend(self.literals(ty, part).iter().map(|literal| literal.bits));
            }
        }
        let kind = Kind::List(list.layout);
        Literal { kind, bits: if list.slots.is_empty() { 0 } else { self.lists.insert_full(list).0 as u64 + 1 } }
    }

    /// A list of the type `list`, whose items are made only when it is first asked for.
    pub(super) fn listing(
        &mut self,
        what: Listing,
        list: &Type,
        about: &Type,
        items: impl FnOnce() -> Vec<Constant>,
    ) -> Literal {
        let key = (what, about.clone());
        let literal = self.listings.get(&key).copied().unwrap_or_else(|| self.list(list, &items()));
        *self.listings.entry(key).or_insert(literal)
    }

    /// The kinds of the slots that a value of this type takes.
    pub(super) fn kinds(&mut self, ty: &Type) -> Vec<Kind> {
        self.kinds.of(ty)
    }

    /// A constant, slot by slot.
    pub(super) fn literals(&mut self, ty: &Type, constant: &Constant) -> SmallVec<[Literal; 2]> {
        let int = |bits| Literal { kind: Kind::Int, bits };
        let float = |float: f64| Literal { kind: Kind::Float, bits: float.to_bits() };
        match *constant {
            Constant::Bool(value) => smallvec![int(value.into())],
            Constant::Int(value) => smallvec![int(value as u64)],
            Constant::Color(color) => smallvec![int(color.to_slot())],
            Constant::Float(value) => smallvec![float(value)],
            Constant::Vec2(halves) => halves.map(float).into(),
            Constant::Text(ref text) => smallvec![self.text(text)],
            Constant::Object(_) => smallvec![Literal { kind: Kind::Object, bits: 0 }],
            Constant::List(ref items) => smallvec![self.list(ty, items)],
            Constant::Record(ref values) => {
                let fields = if let Type::Record(record) = ty { &record.fields[..] } else { &[] };
                fields.iter().zip(values).flat_map(|(field, value)| self.literals(&field.ty, value)).collect()
            }
        }
    }

    pub(super) fn event(&mut self, event: Event) -> EventId {
        EventId(self.events.insert_full(event).0 as u32)
    }

    pub(super) fn import(&mut self, import: Import) -> Result<u16, TooLarge> {
        u16::try_from(self.imports.insert_full(import).0).map_err(|_| TooLarge("it uses too many types of node"))
    }
}
