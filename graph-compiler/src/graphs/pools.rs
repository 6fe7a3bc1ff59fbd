//! What all graphs of a program share: its texts, lists, events and imports, each held once.

use indexmap::IndexSet;
use smallvec::{SmallVec, smallvec};
use spindle_formats::{Constant, Type};
use spindle_vm::{ConstantList, Event, EventId, Import, Kind, Layouts, Literal};

use super::ir::TooLarge;

pub(super) struct Pools {
    pub texts: IndexSet<String>,
    pub layouts: Layouts,
    pub lists: IndexSet<ConstantList>,
    pub events: IndexSet<Event>,
    pub imports: IndexSet<Import>,
}

impl Pools {
    pub(super) fn new() -> Self {
        Self {
            texts: IndexSet::from([String::new()]),
            layouts: Layouts::default(),
            lists: IndexSet::new(),
            events: IndexSet::new(),
            imports: IndexSet::new(),
        }
    }

    pub(super) fn text(&mut self, text: &str) -> Literal {
        let index = self.texts.get_index_of(text).unwrap_or_else(|| self.texts.insert_full(text.to_owned()).0);
        Literal { kind: Kind::Text, bits: index as u64 }
    }

    #[allow(dead_code)]
    pub(super) fn list(&mut self, list: ConstantList) -> Literal {
        let kind = Kind::List(list.layout);
        Literal { kind, bits: if list.slots.is_empty() { 0 } else { self.lists.insert_full(list).0 as u64 + 1 } }
    }

    /// The kinds of the slots that a value of this type takes.
    pub(super) fn kinds(&mut self, ty: &Type) -> Vec<Kind> {
        ty.slots()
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
            Constant::List(_) => smallvec![int(0)],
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
