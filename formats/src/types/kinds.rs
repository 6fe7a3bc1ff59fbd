//! How the VM holds a value of each type: a record as its fields side by side, and a list or a map as one handle.

use std::collections::HashMap;

use spindle_vm::{Kind, Layout, LayoutId, Layouts, MAX_LIST_SLOTS, Program};

use super::{Constant, Type};

/// Gives the types of one program their slots, and the lists and maps among them their layouts.
#[derive(Default)]
pub struct Kinds {
    pub layouts: Layouts,
    /// Whether a layout has found no room. The program is then of no use.
    pub is_overfull: bool,
    known: HashMap<Type, LayoutId>,
}

impl Kinds {
    pub fn of(&mut self, ty: &Type) -> Vec<Kind> {
        ty.kinds(&mut |collection| self.layout(collection))
    }

    /// That of a list or a map.
    pub fn layout(&mut self, collection: &Type) -> LayoutId {
        if let Some(&known) = self.known.get(collection) {
            return known;
        }
        let slots = collection.item_parts().iter().flat_map(|part| self.of(part)).collect();
        let layout = self.layouts.intern(Layout { slots, key: collection.key_width() as u16 });
        self.is_overfull |= layout.is_none();
        *self.known.entry(collection.clone()).or_insert(layout.unwrap_or_default())
    }
}

impl Type {
    /// The slots of a type that an engine's node or a property has. Its lists are those that every program knows.
    pub fn slots(&self) -> Vec<Kind> {
        self.kinds(&mut |collection| Kinds::default().layout(collection))
    }

    fn kinds(&self, layout: &mut dyn FnMut(&Self) -> LayoutId) -> Vec<Kind> {
        vec![match self {
            Self::Bool | Self::Int | Self::Color | Self::Enum(_) => Kind::Int,
            Self::Float => Kind::Float,
            Self::Vec2 => return vec![Kind::Float; 2],
            Self::Text | Self::Asset(_) | Self::Choice(_) | Self::Row(_) => Kind::Text,
            Self::Object => Kind::Object,
            Self::List(_) | Self::Map(_) => Kind::List(layout(self)),
            Self::Record(record) => return record.fields.iter().flat_map(|field| field.ty.kinds(layout)).collect(),
        }]
    }

    /// Whether these slots of a program could be those of this type. Of a list, only the width of its items counts.
    pub fn has_slots(&self, program: &Program, slots: &[Kind]) -> bool {
        let mut layouts =
            slots.iter().filter_map(|kind| if let &Kind::List(layout) = kind { Some(layout) } else { None });
        let mut fits = true;
        let own = self.kinds(&mut |collection| {
            let found = layouts.next().unwrap_or_default();
            let widths = program.layouts.get(usize::from(found.0)).map(|it| (it.slots.len(), usize::from(it.key)));
            fits &= widths == Some((collection.item_width(), collection.key_width()));
            found
        });
        fits && own == slots
    }

    /// How many slots each item of a list or a map takes.
    pub fn item_width(&self) -> usize {
        self.item_parts().iter().map(Self::width).sum()
    }

    /// How many of those are the key.
    pub fn key_width(&self) -> usize {
        if let Self::Map(pair) = self { pair[0].width() } else { 0 }
    }
}

impl Constant {
    /// Takes the slots that this value needs from the start of `slots`, and says whether they are of the right kinds.
    pub fn takes(&self, program: &Program, slots: &mut dyn Iterator<Item = Kind>) -> bool {
        match self {
            Self::Record(fields) => !fields.is_empty() && fields.iter().all(|field| field.takes(program, slots)),
            Self::List(items) => {
                let Some(Kind::List(layout)) = slots.next() else { return false };
                let Some(Layout { slots, key }) = program.layouts.get(usize::from(layout.0)) else { return false };
                let is_whole = |item: &Self| {
                    let mut slots = slots.iter().copied();
                    item.takes(program, &mut slots) && slots.len() == 0 && (*key == 0 || item.parts().len() == 2)
                };
                items.len().saturating_mul(slots.len()) <= MAX_LIST_SLOTS && items.iter().all(is_whole)
            }
            plain => plain.datum().ty().iter().flat_map(Type::slots).all(|kind| slots.next() == Some(kind)),
        }
    }
}
